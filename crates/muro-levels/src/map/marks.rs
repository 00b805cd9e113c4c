//! What the names and custom properties in a map say about being solid or one-way.

use crate::{Properties, Property};

const SOLID_PROPERTIES: &[&str] = &["solid", "issolid", "collides", "collide", "collision", "collider", "collidable"];
const SENSOR_PROPERTIES: &[&str] = &["sensor", "issensor", "trigger", "istrigger"];
const WALKABLE_PROPERTIES: &[&str] = &["walkable", "passable", "traversable", "canwalk"];
const BLOCKED_PROPERTIES: &[&str] = &["blocked", "blocking", "blocks", "impassable", "unwalkable", "obstacle", "wall"];
const ONE_WAY_NAMES: &[&str] = &["oneway", "jumpthrough", "jumpthru", "semisolid"];

/// What custom properties say.
#[derive(Clone, Copy, Default)]
pub(crate) struct Marks {
    pub solid: Option<bool>,
    pub one_way: Option<bool>,
    /// It counts only with [`Convention::Walkable`](crate::Convention::Walkable).
    pub walkable: Option<bool>,
}

impl Marks {
    pub fn of(properties: &Properties) -> Self {
        let (mut marks, mut passable) = (Self::default(), false);
        for (name, value) in properties {
            match (words(name).concat().as_str(), value) {
                ("bodytype", Property::Text(kind)) => {
                    marks.solid = marks.solid.or(Some(kind.eq_ignore_ascii_case("static")))
                }
                (name, _) if SOLID_PROPERTIES.contains(&name) => marks.solid = value.as_flag().or(marks.solid),
                (name, _) if SENSOR_PROPERTIES.contains(&name) => passable |= value.as_flag() == Some(true),
                (name, _) if is_one_of(name, WALKABLE_PROPERTIES) => {
                    marks.walkable = value.as_flag().or(marks.walkable)
                }
                (name, _) if is_one_of(name, BLOCKED_PROPERTIES) => {
                    marks.walkable = value.as_flag().map(|blocked| !blocked).or(marks.walkable)
                }
                _ if says_one_way(name) => marks.one_way = value.as_flag().or(marks.one_way),
                _ => {}
            }
        }
        Self { solid: if passable { Some(false) } else { marks.solid }, ..marks }
    }

    /// Falls back on what an enclosing layer or group says.
    pub fn or(self, outer: Self) -> Self {
        Self {
            solid: self.solid.or(outer.solid),
            one_way: self.one_way.or(outer.one_way),
            walkable: self.walkable.or(outer.walkable),
        }
    }
}

fn is_one_of(name: &str, list: &[&str]) -> bool {
    list.contains(&name.strip_prefix("is").unwrap_or(name))
}

/// The lower-case words of `oneWay_platforms2` and the like.
pub(crate) fn words(name: &str) -> Vec<String> {
    let (mut words, mut previous) = (Vec::<String>::new(), ' ');
    for letter in name.chars() {
        if letter.is_alphabetic() {
            match words.last_mut() {
                Some(word) if previous.is_alphabetic() && !(previous.is_lowercase() && letter.is_uppercase()) => {
                    word.extend(letter.to_lowercase());
                }
                _ => words.push(letter.to_lowercase().collect()),
            }
        }
        previous = letter;
    }
    words
}

pub(crate) fn says_one_way(name: &str) -> bool {
    let letters = words(name).concat();
    ONE_WAY_NAMES.iter().any(|one_way| letters.contains(one_way))
}
