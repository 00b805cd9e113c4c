//! The named places of a level, and which of them mark where the player starts.

use glam::DVec3;

use crate::map::marks::words;
use crate::{Level, Properties, Property, Reason};

const PLAYER_WORDS: &[&str] = &["player", "hero"];
const START_WORDS: &[&str] = &["spawner", "spawn", "starting", "start"];
/// Words that do not say whose start it is. A word comes before those that it begins with.
#[rustfmt::skip]
const NEUTRAL_WORDS: &[&str] = &[
    "point", "position", "pos", "location", "marker", "info", "node", "entity", "character", "default", "main", "level",
    "game", "team", "red", "blue", "deathmatch", "coop", "one", "two", "here", "re", "s",
];
/// Properties that say what a spawn point spawns.
const KIND_PROPERTIES: &[&str] = &["type", "kind", "item", "entity", "enemy", "monster", "prefab"];

/// A named place: an object of a [`Map`](crate::Map) that is not solid, or a [`Marker`](crate::Marker) that is no mere
/// group of meshes or collider.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Landmark {
    /// Its name, or its class if it has none.
    pub name: String,
    /// Its class; may be empty.
    pub class: String,
    /// Its middle. In 2D, z is zero.
    pub position: DVec3,
    /// Whether it marks where the player starts. `PlayerStart` and `spawn_point` do, and `potion_spawn` does not.
    pub is_start: bool,
}

impl Level {
    /// The named places. Those that mark the player's start come first, the likeliest of them at the front.
    pub fn landmarks(&self) -> Vec<Landmark> {
        let landmark = |name: &str, class: &str, position, properties| {
            let rank = start_rank(name, class, properties);
            let name = if name.is_empty() { class } else { name };
            (rank, Landmark { name: name.into(), class: class.into(), position, is_start: rank.is_some() })
        };
        let mut ranked: Vec<_> = match self {
            Self::Model(model) => {
                let all =
                    model.markers().iter().map(|own| (own, landmark(&own.name, "", own.position, &own.properties)));
                all.filter(|(own, (rank, _))| rank.is_some() || !own.holds_geometry).map(|(_, ranked)| ranked).collect()
            }
            Self::Map(map) => map
                .objects()
                .filter(|own| own.pieces.is_empty() && !matches!(own.reason, Reason::Elsewhere | Reason::Parallax))
                .map(|own| landmark(&own.name, &own.class, own.centre().extend(0.0), &own.properties))
                .collect(),
        };
        ranked.sort_by_key(|(rank, _)| rank.unwrap_or(u8::MAX));
        ranked.into_iter().map(|(_, own)| own).filter(|own| !own.name.is_empty()).collect()
    }
}

/// The less, the likelier it is the player's start.
fn start_rank(name: &str, class: &str, properties: &Properties) -> Option<u8> {
    let kinds = properties.iter().filter_map(|(key, value)| match value {
        Property::Text(kind) if words(key).last().is_some_and(|word| KIND_PROPERTIES.contains(&&**word)) => {
            Some(&**kind)
        }
        _ => None,
    });
    let labels: Vec<_> = [name, class].into_iter().chain(kinds).map(Label::of).collect();
    let has_start = labels.iter().flatten().any(|label| label.has_start);
    if labels.iter().flatten().any(|label| label.has_player) {
        return Some(u8::from(!has_start));
    }
    (has_start && labels.iter().all(Option::is_some)).then_some(2)
}

#[derive(Default)]
struct Label {
    has_player: bool,
    has_start: bool,
}

impl Label {
    /// `None` if the text has a word that is about something else, such as `potion`. Words may run together.
    fn of(text: &str) -> Option<Self> {
        let mut label = Self::default();
        for word in words(text).iter().filter(|word| word.len() > 1) {
            let mut rest = word.as_str();
            while !rest.is_empty() {
                let known = [PLAYER_WORDS, START_WORDS, NEUTRAL_WORDS].into_iter().flatten();
                let first = known.copied().find(|known| rest.starts_with(known))?;
                label.has_player |= PLAYER_WORDS.contains(&first);
                label.has_start |= START_WORDS.contains(&first);
                rest = &rest[first.len()..];
            }
        }
        Some(label)
    }
}
