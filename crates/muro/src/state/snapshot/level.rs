//! The static bodies that a snapshot leaves out.

use crate::base::BodyId;
use crate::body::{Body, Material};
use crate::state::hash::{with_attachments, with_finish};
use crate::state::statics::Statics;
use muro_geometry::Dim;
use muro_geometry::raw::Digest;
use std::collections::BTreeMap;

/// Bodies and their slots, by id.
pub type LevelBodies<'a, D> = BTreeMap<BodyId, (u32, &'a Body<D>)>;

pub fn level_bodies<D: Dim>(statics: &Statics<D>) -> LevelBodies<'_, D> {
    let mut level_bodies = LevelBodies::new();
    statics.differences(&Statics::Empty, &mut |slot| {
        level_bodies.extend(statics.get(slot).map(|body| (body.id, (slot, body))));
    });
    level_bodies
}

/// What tells one level from another. Files hold it, so unlike the state hash it must never change.
pub fn fingerprint<D: Dim>(level: &LevelBodies<D>) -> u64 {
    let with = |digest: Digest, material: Material| digest.number(material.friction).number(material.restitution);
    let of_body = |&(_, body): &(u32, &Body<D>)| {
        let digest = Digest::NEW.word(body.id.0).pose(&body.pose).word(body.shape().digest()).optional(body.one_way);
        let digest = digest.word(body.layers.own).word(body.layers.collides_with).flags([body.enabled, body.sensor]);
        let digest = body.finish.as_deref().map_or(digest, |finish| with_finish(digest, finish));
        let digest = with_attachments(digest, body);
        let parts = body.part_materials.as_deref().unwrap_or_default().iter();
        with(digest, body.material).set(parts.map(|&(part, material)| with(Digest::NEW.word(part), material)))
    };
    Digest::NEW.set(level.values().map(of_body)).finish()
}
