//! Finds the wall pieces near a motion. Nothing is ever left out to save work.

use super::Leg;
use crate::hooks::{self, Surface};
use crate::tolerance::INSTANT;
use crate::{Aabb, Body, Dim, Hooks, Pose, Rotation, Vector};
use muro_geometry::BroadPhase;
use muro_geometry::raw::{Found, Motion, Moving, Probe, search_moving};
use std::cell::Cell;

/// A one-way surface stops what meets it within about 73° of its side.
const ONE_WAY_FACING: f64 = 0.3;

/// A convex piece of a wall, where it is at the start of some span of the step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WallPiece<'w, D: Dim> {
    pub slot: u32,
    pub found: Found<'w, D>,
    pub motion: Motion<D>,
    /// It belongs to a dynamic body or a character, which stands in for a wall.
    pub is_mover: bool,
}

impl<D: Dim> WallPiece<'_, D> {
    #[inline(always)]
    pub fn moving(&self) -> Moving<'_, D> {
        Moving::new(&self.found.piece, &self.motion)
    }
}

/// The walls of a world during one step, as one thread sees them.
pub(crate) struct Walls<'w, D: Dim> {
    pub bodies: &'w [Body<D>],
    pub fixed: &'w BroadPhase<D>,
    /// Changes whenever a static wall does.
    pub epoch: u64,
    /// Kinematic bodies, by the box around their whole step.
    pub driven: &'w BroadPhase<D>,
    /// Bodies that are not walls but count as such, standing still.
    pub standing_in: Option<&'w BroadPhase<D>>,
    /// The kinematic bodies that move, by slot, each until it halts.
    pub drives: &'w [(u32, Leg<D>)],
    /// Those that halt before the step ends, and when.
    pub halts: &'w [(u32, f64)],
    pub hooks: &'w dyn Hooks<D>,
    /// The body is dropping through one-way surfaces.
    pub dropping: Cell<bool>,
    /// Set when a search meets a wall that moves.
    pub met_drive: Cell<bool>,
    /// Set when a search meets a pair that hooks have a say in.
    pub met_hooks: Cell<bool>,
}

impl<'w, D: Dim> Walls<'w, D> {
    #[inline(always)]
    pub fn body(&self, slot: u32) -> &'w Body<D> {
        &self.bodies[slot as usize]
    }

    /// The leg of a wall that moves in this step.
    #[inline]
    pub fn drive(&self, slot: u32) -> Option<&'w Leg<D>> {
        self.drives.binary_search_by_key(&slot, |drive| drive.0).ok().map(|index| &self.drives[index].1)
    }

    /// Whether a wall is still moving at the step's fraction `time`.
    pub fn moves(&self, slot: u32, time: f64) -> bool {
        self.drive(slot).is_some_and(|leg| leg.span()[1] >= 1.0 || leg.span()[1] > time + INSTANT)
    }

    /// The next moment within `span` at which a wall near `bounds` halts, or else the span's end. Only up to that
    /// moment does every such wall move evenly.
    #[inline]
    pub fn steady_until(&self, span: [f64; 2], bounds: impl Fn() -> Aabb<D>) -> f64 {
        let near = |slot: u32| self.driven.get(slot).is_some_and(|own| own.overlaps(&bounds()));
        let halts = self.halts.iter().filter(|&&(slot, halt)| halt > span[0] + INSTANT && halt < span[1] && near(slot));
        halts.fold(span[1], |first, &(_, halt)| first.min(halt))
    }

    /// Where a wall is at the start of `span`, and its motion over it if it does not halt on the way.
    #[inline]
    pub fn course(&self, slot: u32, span: [f64; 2]) -> (Pose<D>, Motion<D>) {
        let Some(leg) = self.drive(slot) else { return (self.body(slot).pose, Motion::STILL) };
        let halt = leg.span()[1];
        if halt < 1.0 && halt <= span[0] + INSTANT {
            return (leg.end(), Motion::STILL);
        }
        leg.between(span)
    }

    /// Visits every wall piece that `body` is solid against and that `probe` may meet during `span`, up to the
    /// fraction `limit` that `visit` keeps returning. Static walls are left out unless `with_static`.
    pub fn search(
        &self,
        body: &Body<D>,
        probe: &Probe<D>,
        span: [f64; 2],
        with_static: bool,
        limit: f64,
        visit: &mut dyn FnMut(&WallPiece<'w, D>) -> f64,
    ) {
        let (bounds, limit) = (probe.bounds(), Cell::new(limit));
        let search_body: &mut dyn FnMut(_, _) = &mut |slot: u32, (pose, motion): (Pose<D>, Motion<D>)| {
            let wall = self.body(slot);
            if body.hooks || wall.hooks {
                self.met_hooks.set(true);
            }
            if !hooks::meet(self.hooks, body, wall) {
                return;
            }
            let side = wall.one_way.map(|side| pose.rotation.apply(side));
            let mut report = |found: &Found<'w, D>| {
                let found = Found { one_way: found.one_way.or(side), ..*found };
                limit.set(visit(&WallPiece { slot, found, motion, is_mover: wall.is_mover() }));
                limit.get()
            };
            search_moving(wall.collider.solid(), &pose, &motion, probe, limit.get(), &mut report);
        };
        let standing = |slot: u32| (self.body(slot).pose, Motion::STILL);
        if with_static {
            self.fixed.along(&bounds, probe.shift, |slot| {
                search_body(slot, standing(slot));
                limit.get()
            });
        }
        if !self.driven.is_empty() {
            self.driven.overlapping(&bounds.swept(probe.shift), |slot| {
                self.met_drive.set(self.met_drive.get() || self.drive(slot).is_some());
                search_body(slot, self.course(slot, span));
            });
        }
        if let Some(others) = self.standing_in {
            others.overlapping(&bounds.swept(probe.shift), |slot| {
                let other = self.body(slot);
                if other.is_mover() && other.is_solid() && other.id != body.id {
                    search_body(slot, standing(slot));
                }
            });
        }
    }

    /// The surface between a part of `body` and a wall piece that it meets along `normal`, unless the piece is
    /// one-way the other way, or a hook vetoes the contact.
    #[inline]
    pub fn surface(&self, body: &Body<D>, part: usize, wall: &WallPiece<D>, normal: D::Vector) -> Option<Surface<D>> {
        if wall.found.one_way.is_some_and(|side| self.dropping.get() || -normal.dot(side) < ONE_WAY_FACING) {
            return None;
        }
        hooks::surface(self.hooks, [body, self.body(wall.slot)], [part as u64, wall.found.part], normal)
    }
}
