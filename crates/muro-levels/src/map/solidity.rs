//! Chooses what is solid. Neither editor has a standard way to say so, so the default follows common habits.

use super::draft::{Item, LayerDraft};
use super::marks::{Marks, says_one_way};
use super::names::{COLLISION_WORDS, GROUND_WORDS, Says, first_says, has_word};
use super::{LayerKind, Reason};
use crate::error::Result;
use crate::selection::{Choices, Picked};
use crate::{Convention, Loader};

#[derive(Clone, Copy)]
pub(super) struct Verdict {
    pub solid: bool,
    pub one_way: bool,
    pub sensor: bool,
    pub reason: Reason,
    /// Whether names decided, which point both ways.
    pub is_contested: bool,
}

/// For each layer, a verdict for its tiles, followed by its objects.
pub(super) type Verdicts = Vec<Vec<Verdict>>;

pub(super) fn choose(layers: &[LayerDraft], options: &Loader) -> Result<Verdicts> {
    let (mut verdicts, mut choices) = (by_default(layers, &options.follow), Choices::new(options));
    if choices.is_empty() {
        return Ok(verdicts);
    }
    for (layer, verdicts) in layers.iter().zip(&mut verdicts) {
        let whole = layer.path.join("/");
        let in_layer = choices.pick(&layer.names().chain([&whole]).collect::<Vec<_>>(), Picked::default());
        for ((value, item), verdict) in layer.items().zip(verdicts) {
            let picked = choices.pick(&item_names(layer, &whole, value, item), in_layer);
            let chosen = Verdict { reason: Reason::Chosen, is_contested: false, ..*verdict };
            if picked.sensor {
                *verdict = Verdict { solid: false, one_way: false, sensor: !picked.ignored, ..chosen };
            } else if picked.solid || picked.ignored || picked.one_way {
                *verdict = Verdict { solid: !picked.ignored, one_way: verdict.one_way || picked.one_way, ..chosen };
            } else if !options.solid.is_empty() {
                verdict.solid = false;
                if verdict.reason != Reason::Elsewhere {
                    verdict.reason = Reason::Unmarked;
                }
            }
        }
    }
    choices.finish().map(|()| verdicts)
}

fn item_names(layer: &LayerDraft, whole: &str, value: Option<u32>, item: &Item) -> Vec<String> {
    let own = [&item.name, &item.class].into_iter().chain(&item.tags);
    let mut names: Vec<String> = own.filter(|name| !name.is_empty()).cloned().collect();
    for name in names.clone().into_iter().chain(value.map(|value| value.to_string())) {
        names.push(format!("{whole}/{name}"));
        names.extend(layer.path.last().map(|own| format!("{own}/{name}")));
    }
    names
}

/// The verdicts before any name is picked by an option.
pub(super) fn by_default(layers: &[LayerDraft], follow: &[Convention]) -> Verdicts {
    let of_map = |layers: &[LayerDraft]| {
        let mut verdicts: Verdicts = layers.iter().map(|layer| marked(layer, follow)).collect();
        if !has_collision_layer(layers, &verdicts) {
            add_ground_under_platforms(layers, &mut verdicts);
        } else if follow.contains(&Convention::Collision) {
            remove_art(layers, &mut verdicts);
        }
        guess(layers, &mut verdicts);
        if follow.contains(&Convention::Tags) || !verdicts.iter().flatten().any(|verdict| verdict.solid) {
            add_tagged(layers, &mut verdicts);
        }
        verdicts
    };
    layers.chunk_by(|a, b| a.file == b.file).flat_map(of_map).collect()
}

/// The verdicts from what the layer itself says.
fn marked(layer: &LayerDraft, follow: &[Convention]) -> Vec<Verdict> {
    let layer_one_way = layer.names().any(|name| says_one_way(name));
    // An IntGrid with `wall` and `dirt` is a collision layer, whatever its own name.
    let has_solid_value = layer.kind == LayerKind::IntGrid
        && layer.items().any(|(_, item)| first_says([&item.name]) == Some(Says::Solid));
    let layer_says = first_says(layer.names()).or(has_solid_value.then_some(Says::Solid));
    let judge = |(value, item): (Option<u32>, &Item)| {
        let marks = Marks::of(&item.properties).or(layer.marks);
        let one_way = marks.one_way.unwrap_or(layer_one_way || says_one_way(&item.name) || says_one_way(&item.class));
        let (by_name, is_contested) = match (first_says([&item.class, &item.name]), layer_says) {
            (Some(Says::Passable), _) | (_, Some(Says::Passable)) => (Some(false), false),
            (_, Some(Says::Both)) => (Some(false), true),
            (Some(Says::Describes), Some(Says::Solid)) => (Some(value.is_none()), true),
            (Some(Says::Both), _) => (Some(false), value.is_some() || layer_says == Some(Says::Solid)),
            (Some(Says::Describes), _) | (_, Some(Says::Describes)) => (Some(false), false),
            // An object named `Platform` outside a solid layer is more likely one that the game moves.
            (Some(Says::Solid), None) if value.is_none() && !one_way => (None, false),
            (own, inherited) => (own.or(inherited).map(|_| true), false),
        };
        // A tile object with a name or class is an entity, whose shapes are its own hitbox.
        let is_scenery = value.is_some() || (item.name.is_empty() && item.class.is_empty());
        let walkable = marks.walkable.filter(|_| follow.contains(&Convention::Walkable));
        let rules = [
            (layer.set_aside.map(|_| false), layer.set_aside.unwrap_or(Reason::Unmarked)),
            ((item.outline.is_none() || layer.kind == LayerKind::Art).then_some(false), Reason::Unmarked),
            (marks.solid.or(marks.one_way.filter(|&one_way| one_way)), Reason::Property),
            (walkable.map(|walkable| !walkable), Reason::Convention),
            (by_name, Reason::Name),
            ((item.shapes.is_some() && is_scenery).then_some(true), Reason::TileShapes),
        ];
        let (solid, reason) =
            rules.into_iter().find_map(|(says, reason)| Some((says?, reason))).unwrap_or((false, Reason::Unmarked));
        Verdict { solid, one_way, sensor: false, reason, is_contested: is_contested && reason == Reason::Name }
    };
    layer.items().map(judge).collect()
}

fn is_named(layer: &LayerDraft, words: &[&str]) -> bool {
    layer.names().any(|name| has_word(name, words))
}

/// Whether something is solid in a layer whose only job is to say so.
pub(super) fn has_collision_layer(layers: &[LayerDraft], verdicts: &[Vec<Verdict>]) -> bool {
    let mut all = layers.iter().zip(verdicts);
    all.any(|(layer, verdicts)| verdicts.iter().any(|verdict| verdict.solid) && is_named(layer, COLLISION_WORDS))
}

/// Seen from above, the ground is walked over. A map with platforms is seen from the side, where it is stood on.
fn add_ground_under_platforms(layers: &[LayerDraft], verdicts: &mut Verdicts) {
    let has_platforms = layers.iter().zip(&*verdicts).any(|(layer, verdicts)| {
        let in_layer = is_named(layer, &["platform"]);
        let mut solid = layer.items().zip(verdicts).filter(|(_, verdict)| verdict.solid);
        solid.any(|((_, item), _)| in_layer || has_word(&item.name, &["platform"]))
    });
    let words = [GROUND_WORDS, &["floor"]].concat();
    for (layer, verdicts) in layers.iter().zip(verdicts).filter(|_| has_platforms) {
        // Where some of its tiles have shapes or properties, the others were left passable on purpose.
        let is_unmarked = verdicts.iter().all(|own| own.one_way || !own.solid || own.reason == Reason::Name);
        let in_layer = is_named(layer, &words);
        widen(layer, verdicts, Reason::Name, |item| is_unmarked && (in_layer || has_word(&item.name, &words)));
    }
}

fn remove_art(layers: &[LayerDraft], verdicts: &mut Verdicts) {
    for (layer, verdicts) in layers.iter().zip(verdicts) {
        if layer.kind == LayerKind::Tiles && !is_named(layer, COLLISION_WORDS) {
            for verdict in verdicts.iter_mut().filter(|own| own.solid && own.reason == Reason::Name && !own.one_way) {
                (verdict.solid, verdict.reason) = (false, Reason::Convention);
            }
        }
    }
}

fn add_tagged(layers: &[LayerDraft], verdicts: &mut Verdicts) {
    let art =
        layers.iter().zip(verdicts).filter(|(layer, _)| layer.kind == LayerKind::Art && layer.set_aside.is_none());
    for ((_, item), verdict) in art.flat_map(|(layer, verdicts)| layer.items().zip(verdicts)) {
        if item.tags.iter().any(|tag| first_says([tag]) == Some(Says::Solid)) {
            (verdict.solid, verdict.reason) = (true, Reason::Name);
            verdict.one_way |= item.tags.iter().any(|tag| says_one_way(tag));
        }
    }
}

/// Widens the choice step by step until something is solid.
fn guess(layers: &[LayerDraft], verdicts: &mut Verdicts) {
    let steps: [fn(&LayerDraft) -> bool; 3] =
        [|layer| layer.path.iter().any(|name| has_word(name, GROUND_WORDS)), |layer| layer.grid.is_some(), |_| true];
    for takes in steps {
        // A few one-way platforms do not make a level, and leave its main ground still to be found.
        if verdicts.iter().flatten().any(|verdict| verdict.solid && !verdict.one_way) {
            return;
        }
        for (layer, verdicts) in layers.iter().zip(&mut *verdicts).filter(|(layer, _)| takes(layer)) {
            widen(layer, verdicts, Reason::Guess, |_| true);
        }
    }
}

/// Makes solid those of a layer's unmarked tiles and unnamed objects that `takes` accepts.
fn widen(layer: &LayerDraft, verdicts: &mut [Verdict], reason: Reason, takes: impl Fn(&Item) -> bool) {
    for ((_, item), verdict) in layer.items().zip(verdicts).filter(|_| layer.kind != LayerKind::Art) {
        let is_entity = layer.kind == LayerKind::Objects && !(item.name.is_empty() && item.class.is_empty());
        if verdict.reason == Reason::Unmarked && item.outline.is_some() && !is_entity && takes(item) {
            (verdict.solid, verdict.reason) = (true, reason);
        }
    }
}
