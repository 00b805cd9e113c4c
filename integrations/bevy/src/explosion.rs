//! Explosions, which walls shield from.

use crate::{Convert, Dim, MuroWorld, SpatialQueryFilter};
use bevy_ecs::prelude::*;
use muro::Error;

/// The description of an explosion, for [`MuroWorld::explode`], which checks it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Explosion<D: Dim>(muro::Explosion<D>);

impl<D: Dim> Explosion<D> {
    /// An explosion whose strength falls evenly from its centre to nothing at `radius`.
    ///
    /// At full strength, a body gets `impulse_per_area` for each unit of the area that it shows to the centre, or in 2D of the
    /// width. A negative one draws bodies in, and with zero the explosion only tells who is exposed.
    pub fn new(centre: D::Vec, radius: f32, impulse_per_area: f32) -> Self {
        Self(muro::Explosion::new(centre.to_engine(), radius.into(), impulse_per_area.into()))
    }

    /// The distance within which it has its full strength, from 0 to its radius.
    pub fn with_core(self, radius: f32) -> Self {
        Self(self.0.core(radius.into()))
    }

    /// The most that it adds to any body's speed.
    pub fn with_max_speed(self, speed: f32) -> Self {
        Self(self.0.max_speed(speed.into()))
    }
}

/// What an explosion did to one body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Blast<D: Dim> {
    /// The body.
    pub entity: Entity,
    /// How far its nearest point is from the centre.
    pub distance: f32,
    /// The share of it that no wall hides, from above 0 to 1.
    pub exposure: f32,
    /// That share times the explosion's strength at that distance. It suits damage.
    pub strength: f32,
    /// The impulse that it was given.
    pub impulse: D::Vec,
}

impl<D: Dim> MuroWorld<D> {
    /// Throws the dynamic bodies and characters that `filter` sees away from a point, and returns those that it reached, the
    /// oldest first. Walls shield them. Their velocity components show the push after the next tick.
    pub fn explode(&mut self, explosion: Explosion<D>, filter: &SpatialQueryFilter) -> Result<Vec<Blast<D>>, Error> {
        filter.check_present()?;
        let (bodies, colliders) = (filter.excluded_bodies(self), filter.excluded_colliders(self));
        let is_wanted = |id| !colliders.contains(&id);
        let blasts = self.engine.explode(explosion.0, filter.plain().except_all(&bodies).only_colliders(&is_wanted))?;
        let named = blasts.into_iter().map(|blast| Blast {
            entity: self.name(blast.body),
            distance: blast.distance as f32,
            exposure: blast.exposure as f32,
            strength: blast.strength as f32,
            impulse: Convert::from_engine(blast.impulse),
        });
        Ok(named.collect())
    }
}
