//! Finds the wall pieces near a motion. Nothing is ever left out to save work.

use super::drives::Drives;
use super::leg::Leg;
use super::nearby::Nearby;
use crate::base::StepContext;
use crate::base::tolerance::{FLAT_TOP_TILT, INSTANT, MOST_UNDERFOOT, ONE_WAY_FACING};
use crate::body::{Body, Hooks, Surface, mixed_surface};
use crate::index::Indexes;
use arrayvec::ArrayVec;
use muro_geometry::raw::{Found, GO_ON, Motion, Moving, Probe, STOP, search_moving, separation};
use muro_geometry::{Aabb, BroadPhase, Dim, Pose, Rotation, Vector};
use std::cell::{Cell, RefCell};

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

    /// Its passage, if it is one-way and a part of `body`, at `distance` from it, is on its way through: the guard
    /// shape is in it. A corner gets deeper than the skin before that is so.
    #[inline(always)]
    pub fn passage(&self, body: &Body<D>, part: usize, pose: &Pose<D>, distance: f64) -> Option<Passage> {
        let side = self.found.one_way.filter(|_| distance <= -body.form.skin_of(part))?;
        let whole = body.form.solid().parts()[part].at(pose);
        let is_in = separation(&body.form.guard_part(part, &whole, pose), &self.found.piece).distance <= 0.0;
        is_in.then(|| Passage(self.found.piece.reach(side)))
    }
}

/// Takes each piece found, and returns the fraction of the probe's shift that is still of interest.
type WallVisit<'v, 'w, D> = &'v mut dyn FnMut(&WallPiece<'w, D>) -> f64;

/// What every thread may read during a step.
#[derive(Clone, Copy)]
pub(crate) struct StepView<'w, D: Dim> {
    pub context: &'w StepContext<D>,
    pub bodies: &'w [Body<D>],
    pub indexes: &'w Indexes<D>,
    pub drives: &'w Drives<D>,
    pub hooks: &'w dyn Hooks<D>,
}

impl<'w, D: Dim> StepView<'w, D> {
    #[inline(always)]
    pub fn body(&self, slot: u32) -> &'w Body<D> {
        &self.bodies[slot as usize]
    }

    pub fn walls(self) -> Walls<'w, D> {
        Walls {
            view: self,
            nearby: RefCell::default(),
            keeping: Cell::new(0.0),
            standing_in: None,
            underfoot: RefCell::default(),
            dropping: Cell::new(false),
            passage: Cell::new(None),
            met_drive: Cell::new(false),
            met_hooks: Cell::new(false),
        }
    }
}

/// Proof that a body is on its way through a one-way piece, with that piece's height.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) struct Passage(f64);

/// What the searches for a track have come across.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sightings {
    pub moving_wall: bool,
    /// A pair in which hooks have a say.
    pub hooks: bool,
}

/// Movers that count as ground for a character, each on the course that it is expected to take.
pub(crate) type Underfoot<D> = ArrayVec<(u32, Leg<D>), MOST_UNDERFOOT>;

/// The walls of a world during one step, as one thread sees them. Code outside the guard can add obstacles to them,
/// but cannot take any away.
pub(crate) struct Walls<'w, D: Dim> {
    pub(super) view: StepView<'w, D>,
    /// See [`Self::keep_nearby`].
    nearby: RefCell<Nearby<'w, D>>,
    /// If positive, a search looks this much wider and leaves what it finds in `nearby`.
    keeping: Cell<f64>,
    /// Bodies that are not walls but count as such, standing still.
    standing_in: Option<&'w BroadPhase<D>>,
    underfoot: RefCell<Underfoot<D>>,
    /// The character under way is dropping through one-way surfaces.
    dropping: Cell<bool>,
    passage: Cell<Option<Passage>>,
    met_drive: Cell<bool>,
    met_hooks: Cell<bool>,
}

impl<'w, D: Dim> Walls<'w, D> {
    #[inline(always)]
    pub fn context(&self) -> &'w StepContext<D> {
        self.view.context
    }

    #[inline(always)]
    pub fn hooks(&self) -> &'w dyn Hooks<D> {
        self.view.hooks
    }

    #[inline(always)]
    pub fn body(&self, slot: u32) -> &'w Body<D> {
        self.view.body(slot)
    }

    /// Has every solid mover in `others` count as a wall that stands still.
    pub fn with_stand_ins(self, others: &'w BroadPhase<D>) -> Self {
        Self { standing_in: Some(others), ..self }
    }

    /// Has these movers count as walls, until the next call or the end of the walk.
    pub fn set_underfoot(&self, underfoot: Underfoot<D>) {
        self.underfoot.replace(underfoot);
    }

    /// Keeps only some of them, by slot.
    pub fn retain_underfoot(&self, keep: impl Fn(u32) -> bool) {
        self.underfoot.borrow_mut().retain(|own| keep(own.0));
    }

    /// Runs a character's walk. If the game has told it to drop, one-way surfaces let it through meanwhile.
    #[inline(always)]
    pub fn during_walk<R>(&self, body: &Body<D>, walk: impl FnOnce() -> R) -> R {
        self.dropping.set(body.character().is_some_and(|own| own.stance.dropping));
        let result = walk();
        self.dropping.set(false);
        self.passage.set(None);
        self.underfoot.borrow_mut().clear();
        result
    }

    /// Lets the character under way drop through a one-way wall that moves, rather than be squeezed by it. False if that is not
    /// what `wall` is, or if it drops already.
    pub fn drop_through(&self, wall: u32, is_one_way_tile: bool) -> bool {
        let is_one_way = is_one_way_tile || self.body(wall).one_way.is_some();
        is_one_way && self.drive(wall).is_some() && !self.dropping.replace(true)
    }

    /// Says which one-way piece the character under way is passing through. True if that has changed.
    pub fn set_passage(&self, passage: Option<Passage>) -> bool {
        self.passage.replace(passage) != passage
    }

    /// Runs `work`, whose searches look wider by `margin` and keep the static pieces that they find for later ones.
    #[inline(always)]
    pub fn keeping_pieces<R>(&self, margin: f64, work: impl FnOnce() -> R) -> R {
        self.keeping.set(margin.max(0.0));
        let result = work();
        self.keeping.set(0.0);
        result
    }

    /// Whether a search for the track under way has come near a wall that moves.
    #[inline(always)]
    pub fn has_met_drive(&self) -> bool {
        self.met_drive.get()
    }

    #[inline(always)]
    pub(super) fn take_sightings(&self) -> Sightings {
        Sightings { moving_wall: self.met_drive.take(), hooks: self.met_hooks.take() }
    }

    /// The leg of a wall that moves in this step.
    #[inline]
    pub fn drive(&self, slot: u32) -> Option<&'w Leg<D>> {
        self.view.drives.leg(slot)
    }

    /// The leg of a wall that moves, or of a mover underfoot.
    #[inline]
    pub fn leg(&self, slot: u32) -> Option<Leg<D>> {
        let underfoot = || self.underfoot.borrow().iter().find(|own| own.0 == slot).map(|own| own.1);
        self.drive(slot).copied().or_else(|| underfoot().filter(|_| self.body(slot).is_mover()))
    }

    #[inline]
    pub fn are_all_static(&self) -> bool {
        self.view.indexes.driven.is_empty() && self.underfoot.borrow().is_empty() && self.standing_in.is_none()
    }

    /// Whether a kinematic wall may come near a body that shifts so from its pose, however it turns about its centre.
    #[inline(always)]
    pub fn is_near_kinematic(&self, body: &Body<D>, shift: D::Vector) -> bool {
        let mut is_near = false;
        if !self.view.indexes.driven.is_empty() {
            let reach = Vector::splat(body.form.extent + body.form.skin);
            self.view
                .indexes
                .driven
                .overlapping(&Aabb::around(body.centre_of_mass(), reach).swept(shift), |_| is_near = true);
        }
        is_near
    }

    /// Whether a wall is still moving at the step's fraction `time`.
    pub fn moves(&self, slot: u32, time: f64) -> bool {
        self.drive(slot).is_some_and(|leg| leg.span()[1] >= 1.0 || leg.span()[1] > time + INSTANT)
    }

    /// The next moment within `span` at which a wall near `bounds` halts, or else the span's end. Only up to that
    /// moment does every such wall move evenly.
    #[inline]
    pub fn steady_until(&self, span: [f64; 2], bounds: impl Fn() -> Aabb<D>) -> f64 {
        let near = |slot: u32| self.view.indexes.driven.get(slot).is_some_and(|own| own.overlaps(&bounds()));
        let halts = self
            .view
            .drives
            .halts()
            .iter()
            .filter(|&&(slot, halt)| halt > span[0] + INSTANT && halt < span[1] && near(slot));
        halts.fold(span[1], |first, &(_, halt)| first.min(halt))
    }

    /// Where a wall is at the start of `span`, and its motion over it if it does not halt on the way.
    #[inline]
    pub fn course(&self, slot: u32, span: [f64; 2]) -> (Pose<D>, Motion<D>) {
        let Some(leg) = self.leg(slot) else { return (*self.body(slot).pose, Motion::STILL) };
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
        visit: WallVisit<'_, 'w, D>,
    ) {
        let mut limit = if with_static { self.search_static(body, probe, limit, visit) } else { limit };
        if self.are_all_static() {
            return;
        }
        let bounds = probe.bounds().swept(probe.shift);
        let search_body: &mut dyn FnMut(_, _) = &mut |slot: u32, course: (Pose<D>, Motion<D>)| {
            let (pose, motion) = course;
            let wall = self.body(slot);
            if self.meets(body, wall) {
                let side = wall.one_way.map(|side| pose.rotation.apply(side));
                search_moving(wall.form.solid(), &pose, &motion, probe, limit, &mut |found| {
                    let found = Found { one_way: found.one_way.or(side), ..*found };
                    if wall.is_solid_at(found.part, body) {
                        limit = visit(&WallPiece { slot, found, motion, is_mover: wall.is_mover() });
                    }
                    limit
                });
            }
        };
        if !self.view.indexes.driven.is_empty() {
            self.view.indexes.driven.overlapping(&bounds, |slot| {
                self.met_drive.set(self.met_drive.get() || self.drive(slot).is_some());
                search_body(slot, self.course(slot, span));
            });
        }
        for &(slot, leg) in self.underfoot.borrow().iter() {
            self.met_drive.set(true);
            search_body(slot, leg.between(span));
        }
        if let Some(others) = self.standing_in {
            others.overlapping(&bounds, |slot| {
                let other = self.body(slot);
                if other.is_mover() && other.is_solid() && other.id != body.id {
                    search_body(slot, (*other.pose, Motion::STILL));
                }
            });
        }
    }

    #[inline(always)]
    fn meets(&self, body: &Body<D>, wall: &Body<D>) -> bool {
        if body.pair_key().asks_hooks(wall.pair_key()) {
            self.met_hooks.set(true);
        }
        body.meets(wall, self.view.hooks)
    }

    /// The static part of [`Self::search`]. Returns the new limit.
    #[inline(always)]
    fn search_static(&self, body: &Body<D>, probe: &Probe<D>, mut limit: f64, visit: WallVisit<'_, 'w, D>) -> f64 {
        let nearby = &mut *self.nearby.borrow_mut();
        if nearby.answers(body.id, probe) {
            nearby.pieces().for_each(|piece| limit = visit(piece));
            return limit;
        }
        let margin = self.keeping.get();
        let mut least = limit;
        let probe = probe.grown(margin);
        let mut keep = margin > 0.0 && !body.hooks;
        if keep {
            nearby.clear();
        }
        self.static_along(&probe, |slot, wall| {
            keep &= !wall.hooks;
            if self.meets(body, wall) {
                search_still(slot, (body, wall), &probe, limit, |piece| {
                    keep = keep && nearby.add(piece);
                    limit = visit(piece);
                    least = Vector::min(limit, least);
                    limit
                });
            }
            limit
        });
        if keep && least >= 0.0 {
            nearby.complete(body.id, Probe { shift: probe.shift * least.min(1.0), ..probe });
        }
        limit
    }

    /// Finds the static pieces that `probe` may meet, to answer the body's searches within it, unless they are many.
    pub fn keep_nearby(&self, body: &Body<D>, probe: &Probe<D>) {
        let nearby = &mut *self.nearby.borrow_mut();
        let mut complete = !body.hooks;
        nearby.clear();
        self.static_along(probe, |slot, wall| {
            complete &= !wall.hooks;
            if complete && body.may_meet(wall) {
                search_still(slot, (body, wall), probe, GO_ON, |piece| {
                    complete &= nearby.add(piece);
                    if complete { GO_ON } else { STOP }
                });
            }
            GO_ON
        });
        if complete {
            nearby.complete(body.id, *probe);
        }
    }

    /// Visits the static bodies that `probe` may meet, as [`BroadPhase::along`] does.
    #[inline(always)]
    pub fn static_along(&self, probe: &Probe<D>, mut visit: impl FnMut(u32, &'w Body<D>) -> f64) {
        let bounds = probe.bounds();
        // A level of one or two meshes is met by nearly every probe, so a close test would be wasted.
        if self.view.indexes.fixed.len() <= 2 {
            return self
                .view
                .indexes
                .fixed
                .overlapping(&bounds.swept(probe.shift), |slot| _ = visit(slot, self.body(slot)));
        }
        self.view.indexes.fixed.along(&bounds, probe.shift, |slot| visit(slot, self.body(slot)));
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
        mixed_surface(self.view.hooks, [body, self.body(wall.slot)], [part as u64, wall.found.part], normal)
    }

    /// Whether a one-way piece has a flat top that is level with the one being passed. A round foot that is halfway
    /// through one tile of a platform would catch on the corner of the next.
    fn is_passed(&self, body: &Body<D>, wall: &WallPiece<D>, side: D::Vector, normal: D::Vector) -> bool {
        let piece = &wall.found.piece;
        let skin = body.form.skin;
        self.passage.get().zip(normal.across(side).unit()).is_some_and(|(Passage(height), along)| {
            let width =
                (piece.support(side + along * FLAT_TOP_TILT) - piece.support(side - along * FLAT_TOP_TILT)).dot(along);
            (piece.reach(side) - height).abs() <= skin && width > skin
        })
    }
}

/// Visits the pieces of a static body that `probe` may meet, and that are solid to a mover.
#[inline(always)]
fn search_still<'w, D: Dim>(
    slot: u32,
    (mover, wall): (&Body<D>, &'w Body<D>),
    probe: &Probe<D>,
    mut limit: f64,
    mut visit: impl FnMut(&WallPiece<'w, D>) -> f64,
) {
    let side = wall.one_way.map(|side| wall.pose.rotation.apply(side));
    wall.form.shape.search(&wall.pose, probe, limit, &mut |found| {
        if wall.is_solid_at(found.part, mover) {
            let found = Found { one_way: found.one_way.or(side), ..*found };
            limit = visit(&WallPiece { slot, found, motion: Motion::STILL, is_mover: false });
        }
        limit
    });
}
