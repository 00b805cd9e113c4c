//! The cheap way past the guard: a body remembers a corridor that is proven free of static walls, and a motion that
//! stays inside it needs no search. A corridor only ever saves a search that would find nothing, so it is no part of
//! the simulated state.

use super::leg::Leg;
use super::track::ClearStep;
use super::walls::Walls;
use crate::base::tolerance::{INTERVALS, SAME_WAY};
use crate::body::{Body, PairKey};
use muro_geometry::raw::{Core, GO_ON, Motion, Moving, Piece, Probe, STOP, Whereabouts, first_touch, separation};
use muro_geometry::{Dim, Vector};

/// No static wall that may meet `key` comes within `radius` of a line.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Corridor<D: Dim> {
    from: D::Vector,
    /// A unit vector, or zero.
    along: D::Vector,
    length: f64,
    /// Zero if nothing is proven.
    radius: f64,
    /// It ends at a wall.
    blocked: bool,
    end: Whereabouts,
    key: PairKey,
    /// The [`Indexes::epoch`](crate::index::Indexes::epoch) of the proof.
    epoch: u64,
}

impl<D: Dim> Corridor<D> {
    /// Looks from the point `from` along `way`, with `slack` to spare on every side of the body.
    pub fn survey(walls: &Walls<D>, body: &Body<D>, from: D::Vector, way: D::Vector, slack: f64) -> Self {
        let radius = body.form.extent + slack;
        // A search along NaN finds no wall, which would pass for a proof.
        if !(way.length_squared() + from.length_squared() + radius).is_finite() {
            return Self::default();
        }
        let ball = Piece { core: Core::Point(from), radius };
        let motion = Motion::straight(way);
        let own = Moving::new(&ball, &motion);
        let mut clear = GO_ON;
        let mut end = Whereabouts::default();
        let probe = Probe::ball(from, radius, way);
        let still = Motion::STILL;
        walls.static_along(&probe, |_, wall| {
            // The proof must outlast a joint that spares the pair.
            if !(body.pair_key().may_meet(wall.pair_key()) && clear > 0.0) {
                return clear;
            }
            match wall.form.shape.clear_way(&wall.pose, &probe, clear) {
                Some((fraction, facet)) if fraction < clear => (clear, end) = (fraction, facet),
                Some(_) => {}
                None => wall.form.shape.search(&wall.pose, &probe, clear, &mut |found| {
                    let other = Moving::new(&found.piece, &still);
                    let normal = separation(&ball, &found.piece).normal;
                    clear = first_touch(&own, &other, normal, 0.0, clear, INTERVALS)
                        .map_or(clear, |touch| touch.fraction.min(clear));
                    if clear > 0.0 { clear } else { STOP }
                }),
            }
            clear
        });
        let along = way.unit().unwrap_or(Vector::ZERO);
        let radius = if clear > 0.0 { radius } else { 0.0 };
        Self {
            from,
            along,
            length: way.length() * clear,
            radius,
            blocked: clear < 1.0,
            end,
            key: body.pair_key(),
            epoch: walls.view.indexes.epoch,
        }
    }

    /// Whether the body may be at `centre`, however it is turned, and still touch nothing.
    #[inline(always)]
    fn holds(&self, body: &Body<D>, centre: D::Vector) -> bool {
        let offset = centre - self.from;
        let slack = self.radius - body.form.extent - body.form.skin;
        let ahead = offset.dot(self.along);
        let nearest = if ahead < 0.0 { 0.0 } else { ahead.min(self.length) };
        slack > 0.0 && (offset - self.along * nearest).length_squared() < slack * slack
    }

    /// Has the facet that ends it fetched.
    #[inline(always)]
    pub fn prefetch_end(&self) {
        if self.blocked {
            self.end.prefetch();
        }
    }

    /// Whether a motion goes on along the corridor into the wall that ends it, so that a new one would not help.
    #[inline]
    pub fn is_dead_end(&self, body: &Body<D>, motion: &Motion<D>) -> bool {
        self.blocked
            && self.holds(body, motion.pivot)
            && motion.shift.dot(self.along) > SAME_WAY * motion.shift.length()
    }

    /// Clears a motion from the body's pose through the whole step, if it turns about the body's centre, stays in the
    /// corridor, and is nowhere near a kinematic wall. The corridor is convex, so it is enough that both ends lie in it.
    #[inline(always)]
    pub fn admit(&self, walls: &Walls<D>, body: &Body<D>, motion: Motion<D>) -> Option<ClearStep<D>> {
        let Motion { pivot, shift, turn } = motion;
        let indexes = walls.view.indexes;
        let proven = self.epoch == indexes.epoch && self.key == body.pair_key() && turn.is_finite();
        if !(proven && pivot == body.centre_of_mass() && self.holds(body, pivot + shift) && self.holds(body, pivot)) {
            return None;
        }
        (!walls.is_near_kinematic(body, shift))
            .then(|| ClearStep { body: body.id, leg: Leg::new(*body.pose, motion, [0.0, 1.0]) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::d3::{BodyDef, Shape, World};
    use crate::glam::DVec3;
    use crate::guard::Drives;

    /// Whether a rod that stands `gap` from a wall may turn over, by a corridor that was surveyed along `way`.
    fn may_turn(gap: f64, way: DVec3) -> bool {
        let mut world = World::new();
        let wall = Shape::mesh([[0.0, -9.0, -9.0], [0.0, -9.0, 9.0], [0.0, 9.0, 0.0]], [[0, 1, 2]]).unwrap();
        world.add(BodyDef::fixed(wall)).unwrap();
        let rod = world.add(BodyDef::dynamic(Shape::capsule(0.05, 1.0).unwrap()).at([gap, 0.0, 0.0])).unwrap();
        let (context, drives) = (world.context(), Drives::default());
        let (walls, body) = (world.view(&context, &drives, &()).walls(), world.body(rod).unwrap());
        let motion = Motion { pivot: body.centre_of_mass(), shift: DVec3::ZERO, turn: DVec3::Z * 3.0 };

        Corridor::survey(&walls, body, motion.pivot, way, 0.1).admit(&walls, body, motion).is_some()
    }

    #[test]
    fn a_survey_along_nonsense_proves_nothing() {
        for length in [0.0, 1.0, 1e30, 1e150, 1e300, f64::INFINITY, f64::NAN] {
            assert!(!may_turn(0.1, DVec3::new(0.0, length, 0.0)), "{length}");
        }
        assert!(may_turn(2.0, DVec3::Y));
    }
}
