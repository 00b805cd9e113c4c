//! What the conventions of other engines and of glTF say about the parts of a model.

use std::collections::{BTreeMap, BTreeSet};

use super::draft::{Group, ModelDraft, PartDraft, Role};
use super::solidity::Verdict;
use crate::warning::listed;
use crate::{Convention, Reason, Warning, WarningKind};

const SOLID: Verdict = Verdict { solid: true, as_hull: false, reason: Reason::Convention };
const HULL: Verdict = Verdict { as_hull: true, ..SOLID };
const PASSABLE: Verdict = Verdict { solid: false, ..SOLID };

/// Godot makes moving bodies of `rigid`, `vehicle` and `wheel`, and those are no part of a level.
const GODOT_SUFFIXES: [(&str, Verdict); 10] = [
    ("noimp", PASSABLE),
    ("navmesh", PASSABLE),
    ("occonly", PASSABLE),
    ("rigid", PASSABLE),
    ("vehicle", PASSABLE),
    ("wheel", PASSABLE),
    ("colonly", SOLID),
    ("convcolonly", HULL),
    ("col", SOLID),
    ("convcol", HULL),
];
const UNREAL_PREFIXES: [&str; 4] = ["ucx_", "ubx_", "usp_", "ucp_"];

/// What one convention says.
pub(super) struct Reading {
    pub convention: Convention,
    /// For each part, if the convention marks it.
    pub verdicts: Vec<Option<Verdict>>,
    /// Whether the meshes that it does not mark are passable.
    pub is_exclusive: bool,
    /// What shows that the file uses it, as the start of a warning.
    pub signs: String,
    /// What is still amiss when it is followed.
    pub shortfall: Option<Warning>,
}

impl Reading {
    fn new(convention: Convention, verdicts: Vec<Option<Verdict>>, signs: String) -> Self {
        Self { convention, verdicts, is_exclusive: false, signs, shortfall: None }
    }
}

/// The conventions of which the model shows signs. Where two disagree, the earlier counts.
pub(super) fn read(model: &ModelDraft) -> Vec<Reading> {
    [extras(model), godot(model), unreal(model), colliders(model)].into_iter().flatten().collect()
}

/// For each group, what it or else the nearest group above it says.
fn inherited<T: Copy>(model: &ModelDraft, says: impl Fn(&Group) -> Option<T>) -> Vec<Option<T>> {
    let mut all = Vec::<Option<T>>::new();
    for group in &model.groups {
        all.push(says(group).or_else(|| all[group.parent?]));
    }
    all
}

fn extras(model: &ModelDraft) -> Option<Reading> {
    let marked = inherited(model, |group| group.marked);
    let says = |part: &PartDraft| marked[part.group].map(|solid| if solid { SOLID } else { PASSABLE });
    let signs = "extras such as `solid` and `sensor` are not followed".into();
    Some(Reading::new(Convention::Extras, model.parts.iter().map(says).collect(), signs))
}

fn colliders(model: &ModelDraft) -> Option<Reading> {
    let signs = "the file has physics colliders, and may mean its other meshes to be passable".into();
    let reading = Reading::new(Convention::Colliders, vec![None; model.parts.len()], signs);
    model.parts.iter().any(|part| part.role != Role::Mesh).then_some(Reading { is_exclusive: true, ..reading })
}

/// A suffix follows `-` or `_` at the end of the name, before any number, or follows `$` anywhere.
fn godot_suffix(name: &str) -> Option<(&'static str, Verdict)> {
    let name = name.to_lowercase();
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit() || matches!(letter, '.' | '_' | ' '));
    GODOT_SUFFIXES.into_iter().find(|(suffix, _)| {
        stem.strip_suffix(suffix).is_some_and(|rest| rest.ends_with(['-', '_']))
            || stem.split('$').skip(1).any(|rest| rest.starts_with(suffix))
    })
}

fn godot(model: &ModelDraft) -> Option<Reading> {
    let of_group = |group: &Group| godot_suffix(group.names.first()?);
    let removed = inherited(model, |group| of_group(group).filter(|(suffix, _)| *suffix == "noimp"));
    let mut examples = BTreeMap::new();
    let mut says = |part: &PartDraft| {
        let found = [&part.name, &part.mesh].into_iter().find_map(|name| Some((name.clone(), godot_suffix(name)?)));
        let (name, (suffix, verdict)) = removed[part.group].map(|removed| ("-noimp".into(), removed)).or(found)?;
        // A `cart_wheel` is no sign of Godot.
        if !matches!(suffix, "rigid" | "vehicle" | "wheel") {
            examples.entry((verdict.solid, suffix)).or_insert(name);
        }
        Some(verdict)
    };
    let verdicts: Vec<_> = model.parts.iter().map(&mut says).collect();
    let is_exclusive = verdicts.iter().flatten().any(|verdict| verdict.solid);
    let empty = model.markers.iter().filter(|marker| godot_suffix(&marker.name).is_some_and(|(_, own)| own.solid));
    let shortfall = listed(empty.map(|marker| &marker.name)).map(|names| {
        WarningKind::Unread.warning(format!("nodes with a collision suffix have no mesh, and block nothing ({names})"))
    });
    let signs = format!("Godot's suffixes ({}) are not followed", listed(examples.values())?);
    Some(Reading { is_exclusive, shortfall, ..Reading::new(Convention::Godot, verdicts, signs) })
}

/// The name without a number that follows `separator` at its end, and that number.
fn split_number<'a>(name: &'a str, separator: &str) -> Option<(&'a str, u32)> {
    let (stem, digits) = name.rsplit_once(separator)?;
    Some((stem, digits.parse().ok()?))
}

fn unreal(model: &ModelDraft) -> Option<Reading> {
    // Blender numbers copies as `.001`.
    let plain = |part: &PartDraft| split_number(&part.name, ".").map_or(&*part.name, |(stem, _)| stem).to_lowercase();
    let names: Vec<_> = model.parts.iter().map(plain).collect();
    let target = |name: &str| UNREAL_PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix)).map(String::from);
    let mut replaced = BTreeSet::new();
    for name in names.iter().filter_map(|name| target(name)) {
        replaced.extend(split_number(&name, "_").map(|(stem, _)| stem.to_owned()));
        replaced.insert(name);
    }
    let mut examples = BTreeMap::new();
    let says = |(name, part): (&String, &PartDraft)| {
        let (stem, detail) = split_number(name, "_lod").unwrap_or((name, 0));
        let is_collision = target(name).is_some();
        if is_collision || detail > 0 {
            examples.entry(!is_collision).or_insert_with(|| part.name.clone());
            return Some(if is_collision { SOLID } else { PASSABLE });
        }
        (replaced.contains(stem) || replaced.contains(name)).then_some(PASSABLE)
    };
    let verdicts = names.iter().zip(&model.parts).map(says).collect();
    let signs = format!("Unreal's names for collision and LODs ({}) are not followed", listed(examples.values())?);
    Some(Reading::new(Convention::Unreal, verdicts, signs))
}
