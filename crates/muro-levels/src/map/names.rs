//! What the name of a layer, tile or object says about being solid.

use super::marks::{says_one_way, words};

pub(super) const COLLISION_WORDS: &[&str] = &["collision", "collider"];
pub(super) const GROUND_WORDS: &[&str] = &["ground", "terrain"];
const SOLID_WORDS: &[&str] = &["solid", "wall", "obstacle", "platform", "block", "blocked", "static"];
/// These tell what a thing is for, wherever they stand: `background walls` are background.
#[rustfmt::skip]
const ROLE_WORDS: &[&str] =
    &["background", "backdrop", "bg", "deco", "decor", "decoration", "shadow", "overlay", "trigger", "sensor"];
const NEGATIONS: &[&str] = &["no", "non"];
/// These are passable, but may also describe something that is not: `water` against `water tower`.
const MATTER_WORDS: &[&str] = &["sky", "cloud", "air", "water", "lava", "rope"];
/// These describe only a thing that is itself called solid: `spawn wall` against `spawn east`.
const ITEM_WORDS: &[&str] = &["ladder", "empty", "spawn", "coin", "pickup", "walkable"];
/// At the end of a name, these leave it about the word before.
#[rustfmt::skip]
const VAGUE_WORDS: &[&str] = &[
    "layer", "tile", "object", "area", "zone", "region", "volume", "point", "box", "rect", "body", "top", "bottom", "left",
    "right", "middle", "end", "edge", "surface", "deep", "shallow", "pool", "pit", "fall", "current", "copy",
];

/// What a name says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Says {
    /// `Walls`, `Sky Temple Collision`.
    Solid,
    /// `Water`, `Wall shadows`, `no collision`.
    Passable,
    /// `Water Collision`, `Walls Sky`: it is taken as passable, with a warning.
    Both,
    /// `water tower`: it is passable, unless it is an object in a solid layer.
    Describes,
}

fn is_in(word: &str, list: &[&str]) -> bool {
    list.contains(&word) || list.contains(&word.trim_end_matches('s'))
}

pub(super) fn has_word(name: &str, list: &[&str]) -> bool {
    words(name).iter().any(|word| is_in(word, list))
}

/// What the first name that says anything says.
pub(super) fn first_says<'a>(names: impl IntoIterator<Item = &'a String>) -> Option<Says> {
    names.into_iter().find_map(|name| says(name))
}

/// In English a name is about its last word, and those before it describe that.
fn says(name: &str) -> Option<Says> {
    let mut words = words(name);
    // In `Collision No 2`, it stands for a number.
    let is_numbered = name.ends_with(|letter: char| letter.is_ascii_digit());
    words.pop_if(|last| is_numbered && last == "no");
    while words.pop_if(|last| last.len() == 1 || is_in(last, VAGUE_WORDS)).is_some() {}
    let has = |list| words.iter().any(|word| is_in(word, list));
    let ends_in = |list| words.last().is_some_and(|word| is_in(word, list));
    let is_called_solid = has(COLLISION_WORDS) || has(SOLID_WORDS) || says_one_way(name);
    if has(NEGATIONS) {
        return Some(Says::Passable);
    }
    if has(ROLE_WORDS) {
        return Some(if ends_in(COLLISION_WORDS) { Says::Both } else { Says::Passable });
    }
    let is_passable = |word: &String| is_in(word, MATTER_WORDS) || is_in(word, ITEM_WORDS);
    // `Water Collision` is the shape of the water.
    let is_subject = words.last().is_some_and(is_passable)
        || words.windows(2).any(|pair| is_passable(&pair[0]) && is_in(&pair[1], COLLISION_WORDS));
    match (is_called_solid, is_subject) {
        (true, true) => Some(Says::Both),
        (true, false) => Some(Says::Solid),
        _ if is_subject || has(ITEM_WORDS) => Some(Says::Passable),
        _ => has(MATTER_WORDS).then_some(Says::Describes),
    }
}
