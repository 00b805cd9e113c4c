//! The cheap way past the guard: a body remembers a corridor that is proven free of static walls, and a motion that
//! stays inside it needs no search. A corridor only ever saves a search that would find nothing, so it is no part of
//! the simulated state.

use super::{Leg, Proposal, Walls};
use crate::body::Layers;
use crate::tolerance::INTERVALS;
use crate::{Aabb, Body, Dim, Vector};
use muro_geometry::raw::{Core, GO_ON, Motion, Moving, Piece, Probe, STOP, Whereabouts, first_touch, separation};

/// No static wall that is solid to `layers` comes within `radius` of a line.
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
    layers: Layers,
    /// The [`Walls::epoch`] of the proof.
    epoch: u64,
}

impl<D: Dim> Corridor<D> {
    /// Looks from the start of `proposal` along `way`, with `slack` to spare on every side of the body.
    pub fn survey(walls: &Walls<D>, body: &Body<D>, proposal: &Proposal<D>, way: D::Vector, slack: f64) -> Self {
        let (from, radius) = (proposal.motion.pivot, body.collider.extent + slack);
        // A search along NaN finds no wall, which would pass for a proof.
        if !(way.length_squared() + from.length_squared() + radius).is_finite() {
            return Self::default();
        }
        let (ball, motion) = (Piece { core: Core::Point(from), radius }, Motion::straight(way));
        let (own, mut clear, mut end) = (Moving::new(&ball, &motion), GO_ON, Whereabouts::default());
        let (probe, still) = (Probe::ball(from, radius, way), Motion::STILL);
        walls.static_along(&probe, |_, wall| {
            if !(wall.layers.accepts(body.layers) && clear > 0.0) {
                return clear;
            }
            match wall.collider.shape.clear_way(&wall.pose, &probe, clear) {
                Some((fraction, facet)) if fraction < clear => (clear, end) = (fraction, facet),
                Some(_) => {}
                None => wall.collider.shape.search(&wall.pose, &probe, clear, &mut |found| {
                    let (other, normal) = (Moving::new(&found.piece, &still), separation(&ball, &found.piece).normal);
                    clear = first_touch(&own, &other, normal, 0.0, clear, INTERVALS)
                        .map_or(clear, |touch| touch.fraction.min(clear));
                    if clear > 0.0 { clear } else { STOP }
                }),
            }
            clear
        });
        let (along, radius) = (way.unit().unwrap_or(Vector::ZERO), if clear > 0.0 { radius } else { 0.0 });
        Self {
            from,
            along,
            length: way.length() * clear,
            radius,
            blocked: clear < 1.0,
            end,
            layers: body.layers,
            epoch: walls.epoch,
        }
    }

    /// Whether the body may be at `centre`, however it is turned, and still touch nothing.
    #[inline(always)]
    fn holds(&self, body: &Body<D>, centre: D::Vector) -> bool {
        let (offset, slack) = (centre - self.from, self.radius - body.collider.extent - body.collider.skin);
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
        self.blocked && self.holds(body, motion.pivot) && motion.shift.dot(self.along) > 0.99 * motion.shift.length()
    }

    /// The whole proposal as a leg, if it turns about the body's centre, stays in the corridor, and is nowhere near a
    /// kinematic wall. The corridor is convex, so it is enough that both ends lie in it.
    #[inline(always)]
    pub fn admit(&self, walls: &Walls<D>, body: &Body<D>, proposal: &Proposal<D>) -> Option<Leg<D>> {
        let Motion { pivot, shift, turn } = proposal.motion;
        let proven = self.epoch == walls.epoch && self.layers == body.layers && turn.is_finite();
        if !(proven
            && pivot == body.collider.centre_at(&proposal.pose)
            && self.holds(body, pivot + shift)
            && self.holds(body, pivot))
        {
            return None;
        }
        let mut near_kinematic = false;
        if !walls.driven.is_empty() {
            let reach = Vector::splat(body.collider.extent + body.collider.skin);
            walls.driven.overlapping(&Aabb::around(pivot, reach).swept(shift), |_| near_kinematic = true);
        }
        (!near_kinematic).then(|| Leg::new(proposal.pose, proposal.motion, proposal.span))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::d3::{BodyDef, Shape, World};
    use crate::glam::DVec3;
    use crate::step::still_walls;

    /// Whether a rod that stands `gap` from a wall may turn over, by a corridor that was surveyed along `way`.
    fn may_turn(gap: f64, way: DVec3) -> bool {
        let mut world = World::new();
        let wall = Shape::mesh([[0.0, -9.0, -9.0], [0.0, -9.0, 9.0], [0.0, 9.0, 0.0]], [[0, 1, 2]]).unwrap();
        world.add(BodyDef::fixed(wall)).unwrap();
        let rod = world.add(BodyDef::dynamic(Shape::capsule(0.05, 1.0).unwrap()).at([gap, 0.0, 0.0])).unwrap();
        let (walls, body) = (still_walls(&world.bodies, &world.indexes, &()), world.body(rod).unwrap());
        let motion = Motion { pivot: body.centre_of_mass(), shift: DVec3::ZERO, turn: DVec3::Z * 3.0 };
        let proposal = Proposal { pose: body.pose, motion, span: [0.0, 1.0] };
        Corridor::survey(&walls, body, &proposal, way, 0.1).admit(&walls, body, &proposal).is_some()
    }

    #[test]
    fn a_survey_along_nonsense_proves_nothing() {
        for length in [0.0, 1.0, 1e30, 1e150, 1e300, f64::INFINITY, f64::NAN] {
            assert!(!may_turn(0.1, DVec3::new(0.0, length, 0.0)), "{length}");
        }
        assert!(may_turn(2.0, DVec3::Y));
    }
}
