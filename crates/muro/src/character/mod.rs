//! Characters: bodies that go where the game says, as far as the walls let them.

mod company;

mod dodging;
mod footing;
mod mass;
mod meeting;
mod momentum;
mod sensing;
mod stepping;
mod treading;
mod walk;

pub(crate) use footing::Plane;
pub(crate) use mass::{Pressures, Walker};
pub(crate) use meeting::{Company, Encounters};
pub(crate) use momentum::stance_after_shove;
pub(crate) use treading::{is_litter, tread};
pub(crate) use walk::Walk;

use crate::base::tolerance::SAME_HIT;
use crate::body::{Body, CharacterHit};
use crate::motion::TouchNote;
use muro_geometry::{Dim, Vector};

/// The surfaces that a character's notes say it ran into, and the bodies that press on it, each once.
pub(crate) fn list_hits<D: Dim>(
    bodies: &[Body<D>],
    notes: &[TouchNote<D>],
    pressed: Option<(&Pressures<D>, usize)>,
    hits: &mut Vec<CharacterHit<D>>,
) {
    hits.clear();
    let bumps = pressed.map_or(&[][..], |(pressures, rank)| pressures.bumps(rank));
    let held = bumps.iter().filter(|bump| matches!(bump.role, company::BumpRole::Held(_)));
    let struck = notes
        .iter()
        .filter(|note| note.impulse > 0.0)
        .map(|note| (note.other, note.parts[1], note.point, -note.normal));
    for (slot, part, point, normal) in held.map(|bump| (bump.slot, bump.part, bump.point, bump.normal)).chain(struck) {
        let other = &bodies[slot as usize];
        let hit = CharacterHit::on(other, part, point, normal);
        // The triangles of one face are one surface, but each tile counts.
        let is_known = |known: &CharacterHit<D>| {
            known.collider == hit.collider
                && known.normal.dot(normal) > SAME_HIT
                && (known.part == hit.part || other.shape().facet_count() > 0)
        };
        if !hits.iter().any(is_known) {
            hits.push(hit);
        }
    }
}
