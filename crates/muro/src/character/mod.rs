//! Characters: bodies that go where the game says, as far as the walls let them.

mod company;

mod footing;
mod meeting;
mod sensing;
mod stepping;
mod walk;

pub(crate) use footing::Plane;
pub(crate) use meeting::{Company, Encounters};
pub(crate) use walk::Walk;

use crate::base::tolerance::SAME_HIT;
use crate::body::{Body, CharacterHit};
use crate::motion::TouchNote;
use muro_geometry::{Dim, Vector};

/// The surfaces that a character's notes say it ran into, each once.
pub(crate) fn list_hits<D: Dim>(bodies: &[Body<D>], notes: &[TouchNote<D>], hits: &mut Vec<CharacterHit<D>>) {
    hits.clear();
    for &TouchNote { other, part, point, normal, .. } in notes.iter().filter(|note| note.impulse > 0.0) {
        let hit = CharacterHit { body: bodies[other as usize].id, part, point, normal: -normal };
        if !hits.iter().any(|known| known.body == hit.body && known.normal.dot(hit.normal) > SAME_HIT) {
            hits.push(hit);
        }
    }
}
