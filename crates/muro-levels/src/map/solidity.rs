//! Chooses what is solid. Neither editor has a standard way to say so, so the default follows common habits.

use super::draft::{Item, LayerDraft};
use super::marks::{Marks, says_one_way, words};
use super::{LayerKind, Reason};
use crate::Loader;
use crate::error::Result;
use crate::selection::Selection;

const SOLID_WORDS: &[&str] =
    &["collision", "collider", "solid", "wall", "obstacle", "platform", "block", "blocked", "static"];
const GROUND_WORDS: &[&str] = &["ground", "terrain"];
#[rustfmt::skip]
const PASSABLE_WORDS: &[&str] = &[
    "background", "backdrop", "bg", "deco", "decor", "decoration", "shadow", "overlay", "sky", "cloud", "non", "no",
    "ladder", "rope", "water", "lava", "air", "empty", "trigger", "sensor", "spawn", "coin", "pickup", "walkable",
];

fn has_word(name: &str, list: &[&str]) -> bool {
    words(name).iter().any(|word| list.contains(&word.as_str()) || list.contains(&word.trim_end_matches('s')))
}

/// What the first name that says anything says. `Wall shadows` are shadows.
fn solid_by_name<'a>(names: impl IntoIterator<Item = &'a String>) -> Option<bool> {
    let says = |name: &String| {
        let solid = (has_word(name, SOLID_WORDS) || says_one_way(name)).then_some(true);
        if has_word(name, PASSABLE_WORDS) { Some(false) } else { solid }
    };
    names.into_iter().find_map(says)
}

#[derive(Clone, Copy)]
pub(super) struct Verdict {
    pub solid: bool,
    pub one_way: bool,
    pub sensor: bool,
    pub reason: Reason,
}

/// A verdict for each layer's tiles, followed by its objects.
pub(super) fn choose(layers: &[LayerDraft], options: &Loader) -> Result<Vec<Vec<Verdict>>> {
    let mut solid = Selection::new("solid", &options.solid);
    let mut ignore = Selection::new("ignore", &options.ignore);
    let mut one_way = Selection::new("one-way", &options.one_way);
    let mut sensors = Selection::new("sensors", &options.sensors);
    let mut verdicts: Vec<Vec<Verdict>> = layers.iter().map(defaults).collect();
    guess(layers, &mut verdicts);
    if solid.is_empty() && ignore.is_empty() && one_way.is_empty() && sensors.is_empty() {
        return Ok(verdicts);
    }
    for (layer, verdicts) in layers.iter().zip(&mut verdicts) {
        let whole = layer.path.join("/");
        let names: Vec<_> = layer.path.iter().chain([&whole, &layer.class]).collect();
        let in_layer = [&mut solid, &mut ignore, &mut one_way, &mut sensors].map(|selection| selection.matches(&names));
        for ((value, item), verdict) in items(layer).zip(verdicts) {
            let names = item_names(layer, &whole, value, item);
            let named =
                [&mut solid, &mut ignore, &mut one_way, &mut sensors].map(|selection| selection.matches(&names));
            let [is_solid, is_ignored, is_one_way, is_sensor] =
                [0, 1, 2, 3].map(|option| in_layer[option] || named[option]);
            if is_sensor {
                *verdict = Verdict { solid: false, one_way: false, sensor: !is_ignored, reason: Reason::Chosen };
            } else if is_solid || is_ignored || is_one_way {
                *verdict = Verdict {
                    solid: !is_ignored,
                    one_way: verdict.one_way || is_one_way,
                    sensor: false,
                    reason: Reason::Chosen,
                };
            } else if !solid.is_empty() {
                (verdict.solid, verdict.reason) = (false, Reason::Unmarked);
            }
        }
    }
    solid.finish().and(ignore.finish()).and(one_way.finish()).and(sensors.finish()).map(|()| verdicts)
}

fn items(layer: &LayerDraft) -> impl Iterator<Item = (Option<u32>, &Item)> {
    let tiles = layer.grid.iter().flat_map(|grid| &grid.tiles).map(|(value, item)| (Some(*value), item));
    tiles.chain(layer.objects.iter().map(|object| (None, &object.item)))
}

fn item_names(layer: &LayerDraft, whole: &str, value: Option<u32>, item: &Item) -> Vec<String> {
    let mut names: Vec<String> =
        [&item.name, &item.class].into_iter().filter(|name| !name.is_empty()).cloned().collect();
    for name in names.clone().into_iter().chain(value.map(|value| value.to_string())) {
        names.push(format!("{whole}/{name}"));
        names.extend(layer.path.last().map(|own| format!("{own}/{name}")));
    }
    names
}

/// The verdicts from what the map itself says.
fn defaults(layer: &LayerDraft) -> Vec<Verdict> {
    let layer_names = || [&layer.class].into_iter().chain(layer.path.iter().rev());
    let layer_one_way = layer_names().any(|name| says_one_way(name));
    // An IntGrid with `wall` and `dirt` is a collision layer, whatever its own name.
    let has_solid_value =
        layer.kind == LayerKind::IntGrid && items(layer).any(|(_, item)| solid_by_name([&item.name]) == Some(true));
    let layer_says = solid_by_name(layer_names()).or(has_solid_value.then_some(true));
    let judge = |(value, item): (Option<u32>, &Item)| {
        let marks = Marks::of(&item.properties).or(layer.marks);
        let one_way = marks.one_way.unwrap_or(layer_one_way || says_one_way(&item.name) || says_one_way(&item.class));
        let by_name = match (solid_by_name([&item.class, &item.name]), layer_says) {
            (Some(false), _) | (_, Some(false)) => Some(false),
            // An object named `Platform` outside a solid layer is more likely one that the game moves.
            (Some(true), None) if value.is_none() && !one_way => None,
            (own, inherited) => own.or(inherited),
        };
        // A tile object with a name or class is an entity, whose shapes are its own hitbox.
        let is_scenery = value.is_some() || (item.name.is_empty() && item.class.is_empty());
        let rules = [
            (layer.set_aside.map(|_| false), layer.set_aside.unwrap_or(Reason::Unmarked)),
            (item.outline.is_none().then_some(false), Reason::Unmarked),
            (marks.solid.or(marks.one_way.filter(|&one_way| one_way)), Reason::Property),
            (by_name, Reason::Name),
            ((item.shapes.is_some() && is_scenery).then_some(true), Reason::TileShapes),
        ];
        let (solid, reason) =
            rules.into_iter().find_map(|(says, reason)| Some((says?, reason))).unwrap_or((false, Reason::Unmarked));
        Verdict { solid, one_way, sensor: false, reason }
    };
    items(layer).map(judge).collect()
}

/// Widens the choice step by step until something is solid.
fn guess(layers: &[LayerDraft], verdicts: &mut [Vec<Verdict>]) {
    let steps: [fn(&LayerDraft) -> bool; 3] =
        [|layer| layer.path.iter().any(|name| has_word(name, GROUND_WORDS)), |layer| layer.grid.is_some(), |_| true];
    for takes in steps {
        // A few one-way platforms do not make a level, and leave its main ground still to be found.
        if verdicts.iter().flatten().any(|verdict| verdict.solid && !verdict.one_way) {
            return;
        }
        for (layer, verdicts) in
            layers.iter().zip(&mut *verdicts).filter(|(layer, _)| layer.set_aside.is_none() && takes(layer))
        {
            for ((_, item), verdict) in items(layer).zip(verdicts) {
                let is_entity = layer.kind == LayerKind::Objects && !(item.name.is_empty() && item.class.is_empty());
                if verdict.reason == Reason::Unmarked && item.outline.is_some() && !is_entity {
                    (verdict.solid, verdict.reason) = (true, Reason::Guess);
                }
            }
        }
    }
}
