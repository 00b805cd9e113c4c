//! Finds the wall pieces near a motion. Nothing is ever left out to save work.

use super::Leg;
use super::nearby::Nearby;
use crate::hooks::{self, Surface};
use crate::tolerance::INSTANT;
use crate::{Aabb, Body, Dim, Hooks, Pose, Rotation, Vector};
use arrayvec::ArrayVec;
use muro_geometry::BroadPhase;
use muro_geometry::raw::{Found, GO_ON, Motion, Moving, Probe, STOP, search_moving, separation};
use std::cell::{Cell, RefCell};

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

    /// Whether it is one-way and a part of `body`, at `distance` from it, is on its way through: the guard shape is
    /// in it. A corner gets deeper than the skin before that is so.
    #[inline(always)]
    pub fn is_being_passed(&self, body: &Body<D>, part: usize, pose: &Pose<D>, distance: f64) -> bool {
        self.found.one_way.is_some() && distance <= -body.collider.skin && {
            let whole = body.collider.solid().parts()[part].at(pose);
            separation(&body.collider.guard_part(part, &whole, pose), &self.found.piece).distance <= 0.0
        }
    }
}

/// The walls of a world during one step, as one thread sees them.
pub(crate) struct Walls<'w, D: Dim> {
    pub bodies: &'w [Body<D>],
    pub fixed: &'w BroadPhase<D>,
    /// Changes whenever a static wall does.
    pub epoch: u64,
    /// See [`Self::keep_nearby`].
    pub nearby: RefCell<Nearby<'w, D>>,
    /// Kinematic bodies, by the box around their whole step.
    pub driven: &'w BroadPhase<D>,
    /// Bodies that are not walls but count as such, standing still.
    pub standing_in: Option<&'w BroadPhase<D>>,
    /// Movers that count as ground for the character under way, each on the course that it is expected to take.
    pub underfoot: RefCell<ArrayVec<(u32, Leg<D>), 6>>,
    /// The kinematic bodies that move, by slot, each until it halts.
    pub drives: &'w [(u32, Leg<D>)],
    /// Those that halt before the step ends, and when.
    pub halts: &'w [(u32, f64)],
    pub hooks: &'w dyn Hooks<D>,
    /// The body is dropping through one-way surfaces.
    pub dropping: Cell<bool>,
    /// The height of the one-way piece that a character is on its way through.
    pub passing: Cell<Option<f64>>,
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

    /// The leg of a wall that moves, or of a mover underfoot.
    #[inline]
    pub fn leg(&self, slot: u32) -> Option<Leg<D>> {
        self.drive(slot).copied().or_else(|| self.underfoot.borrow().iter().find(|own| own.0 == slot).map(|own| own.1))
    }

    #[inline]
    pub fn are_all_static(&self) -> bool {
        self.driven.is_empty() && self.underfoot.borrow().is_empty() && self.standing_in.is_none()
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
        let Some(leg) = self.leg(slot) else { return (self.body(slot).pose, Motion::STILL) };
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
        let (limit, nearby) = (Cell::new(limit), self.nearby.borrow());
        let is_known = with_static && nearby.answers(body.id, probe);
        if is_known {
            for &(slot, found) in nearby.pieces() {
                limit.set(visit(&WallPiece { slot, found, motion: Motion::STILL, is_mover: false }));
            }
        }
        let bounds = probe.bounds();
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
        if with_static && !is_known {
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
        for &(slot, leg) in self.underfoot.borrow().iter() {
            self.met_drive.set(true);
            search_body(slot, leg.between(span));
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

    /// Finds the static pieces that `probe` may meet, to answer the body's searches within it, unless they are many.
    pub fn keep_nearby(&self, body: &Body<D>, probe: &Probe<D>) {
        let (nearby, mut complete) = (&mut *self.nearby.borrow_mut(), !body.hooks);
        nearby.count = 0;
        self.fixed.along(&probe.bounds(), probe.shift, |slot| {
            let wall = self.body(slot);
            complete &= !wall.hooks;
            if complete && wall.layers.accepts(body.layers) {
                let side = wall.one_way.map(|side| wall.pose.rotation.apply(side));
                wall.collider.solid().search(&wall.pose, probe, GO_ON, &mut |found| {
                    complete &= nearby.add(slot, Found { one_way: found.one_way.or(side), ..*found });
                    if complete { GO_ON } else { STOP }
                });
            }
            GO_ON
        });
        nearby.searched = complete.then_some((body.id, *probe));
    }

    /// The surface between a part of `body` and a wall piece that it meets along `normal`, unless the piece is
    /// one-way the other way, or a hook vetoes the contact.
    #[inline]
    pub fn surface(&self, body: &Body<D>, part: usize, wall: &WallPiece<D>, normal: D::Vector) -> Option<Surface<D>> {
        if wall.found.one_way.is_some_and(|side| {
            self.dropping.get() || -normal.dot(side) < ONE_WAY_FACING || self.is_passed(body, wall, side, normal)
        }) {
            return None;
        }
        hooks::surface(self.hooks, [body, self.body(wall.slot)], [part as u64, wall.found.part], normal)
    }

    /// Whether a one-way piece has a flat top that is level with the one being passed. A round foot that is halfway
    /// through one tile of a platform would catch on the corner of the next.
    fn is_passed(&self, body: &Body<D>, wall: &WallPiece<D>, side: D::Vector, normal: D::Vector) -> bool {
        let (piece, skin) = (&wall.found.piece, body.collider.skin);
        self.passing.get().zip(normal.across(side).unit()).is_some_and(|(height, along)| {
            let width = (piece.support(side + along * 1e-3) - piece.support(side - along * 1e-3)).dot(along);
            (piece.reach(side) - height).abs() <= skin && width > skin
        })
    }
}
