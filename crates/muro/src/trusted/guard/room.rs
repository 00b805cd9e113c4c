//! Whether there is room for a body where it is, and how it could make some.

use super::drives::Drives;
use super::entrant::Entry;
use super::walls::StepView;
use crate::base::tolerance::{CLEARANCE, ROOM_ROUNDS};
use crate::base::{BodyId, Constraint, Error, StepContext, project};
use crate::body::{Bodies, Body, Hooks, parts_meet};
use crate::index::Indexes;
use muro_geometry::raw::{Core, Found, GO_ON, Motion, Moving, Piece, Probe, query_touch, separation};
use muro_geometry::{Aabb, Dim, Pose, Shape, Vector};

/// Which wall pieces count.
pub(super) type Counts<'a, D> = &'a dyn Fn(&Found<D>) -> bool;

pub(super) fn is_two_way<D: Dim>(found: &Found<D>) -> bool {
    found.one_way.is_none()
}

/// Whether a piece is two-way, or has all of a mover on its solid side.
pub(super) fn is_solid_to<D: Dim>(mover: &Body<D>, found: &Found<D>) -> bool {
    let is_above = |side: D::Vector, own: Piece<D>| -own.reach(-side) > found.piece.reach(side);
    found.one_way.is_none_or(|side| mover.form.guard(&mover.pose).all(|own| is_above(side, own)))
}

/// A world between steps, or at the end of one, for asking whether a body has room.
#[derive(Clone, Copy)]
pub(crate) struct Room<'w, D: Dim> {
    pub context: &'w StepContext<D>,
    pub bodies: &'w Bodies<D>,
    pub indexes: &'w Indexes<D>,
}

impl<D: Dim> Room<'_, D> {
    /// The slots of the movers in `bounds` that `wall` is solid against and that pass `test`.
    pub(super) fn movers_in(&self, wall: &Body<D>, bounds: &Aabb<D>, test: impl Fn(&Body<D>) -> bool) -> Vec<u32> {
        let mut found = Vec::new();
        if wall.is_solid() && wall.one_way.is_none() {
            self.indexes.others(self.bodies).index.overlapping(bounds, |slot| {
                let mover = &self.bodies[slot as usize];
                found.extend(
                    (mover.is_mover()
                        && mover.is_solid()
                        && mover.id != wall.id
                        && mover.may_meet(wall)
                        && test(mover))
                    .then_some(slot),
                );
            });
        }
        found
    }

    /// Visits the wall pieces that `probe` may meet and that are solid to one part of a body, with their bodies' ids.
    pub(super) fn for_wall_pieces(
        &self,
        (body, part): (&Body<D>, usize),
        probe: &Probe<D>,
        hooks: &dyn Hooks<D>,
        counts: Counts<D>,
        visit: &mut dyn FnMut(BodyId, &Found<D>),
    ) {
        let Self { context, bodies, indexes } = *self;
        let drives = &Drives::default();
        let walls = StepView { context, bodies, indexes, drives, hooks }.walls();
        walls.search(body, probe, [0.0; 2], true, GO_ON, &mut |wall| {
            // A wall that is becoming a mover is not in its own way.
            let other = walls.body(wall.slot);
            if counts(&wall.found) && other.id != body.id && parts_meet([body, other], [part as u64, wall.found.part]) {
                visit(other.id, &wall.found);
            }
            GO_ON
        });
    }

    /// The wall of lowest id that a mover's guard shape is not clear of.
    pub fn wall_in_the_way(&self, body: &Body<D>, hooks: &dyn Hooks<D>) -> Option<BodyId> {
        self.first_in_the_way(body, hooks, &is_two_way)
    }

    pub(super) fn first_in_the_way(&self, body: &Body<D>, hooks: &dyn Hooks<D>, counts: Counts<D>) -> Option<BodyId> {
        let mut first: Option<BodyId> = None;
        for (part, own) in body.form.guard(&body.pose).enumerate().filter(|_| body.is_solid()) {
            self.for_wall_pieces(
                (body, part),
                &Probe::of(&own, Vector::ZERO).grown(body.form.skin),
                hooks,
                counts,
                &mut |id, found| {
                    if first.is_none_or(|first| id < first) && intrudes(body, part, &own, &found.piece) {
                        first = Some(id);
                    }
                },
            );
        }
        first
    }

    /// The wall of lowest id on the straight way from the middle of a body's old shape to that of any new part.
    pub(super) fn wall_between(&self, old: &Body<D>, new: &Body<D>) -> Option<BodyId> {
        let mut first: Option<BodyId> = None;
        let ends = pieces(new.form.solid(), &new.pose).map(|piece| piece.centre());
        for (part, to) in ends.enumerate().filter(|_| old.is_solid() && new.is_solid()) {
            let starts = pieces(old.form.solid(), &old.pose).map(|piece| piece.centre());
            let from = starts.min_by(|a, b| (*a - to).length().total_cmp(&(*b - to).length()))?;
            let point = Piece::from(Core::Point(from));
            let motion = Motion::straight(to - from);
            self.for_wall_pieces((new, part), &Probe::of(&point, motion.shift), &(), &is_two_way, &mut |id, found| {
                let crosses =
                    query_touch(&Moving::new(&point, &motion), &Moving::new(&found.piece, &Motion::STILL), GO_ON);
                if first.is_none_or(|first| id < first) && crosses.is_some() {
                    first = Some(id);
                }
            });
        }
        first
    }

    /// Moves a body out of the walls that it overlaps, as far as a few rounds of pushing can.
    pub(super) fn make_room(&self, body: &mut Body<D>, counts: Counts<D>) {
        let start = body.pose.position;
        for _ in 0..ROOM_ROUNDS {
            if self.first_in_the_way(body, &(), counts).is_none() {
                return;
            }
            let mut overlaps = Vec::new();
            for (own, part) in pieces(body.form.solid(), &body.pose).zip(0..) {
                self.for_wall_pieces((body, part), &Probe::of(&own, Vector::ZERO), &(), counts, &mut |id, found| {
                    let apart = separation(&own, &found.piece);
                    overlaps.extend((apart.distance < 0.0).then_some(((id, part, found.part), apart)));
                });
            }
            overlaps.sort_unstable_by_key(|overlap: &((BodyId, usize, u64), _)| overlap.0);
            let free = body.inertia.free.linear;
            let mut constraints: Vec<_> = overlaps
                .iter()
                .map(|(_, apart)| Constraint::new(-apart.normal, -apart.normal * free, -apart.distance))
                .collect();
            let mut shift = D::Vector::ZERO;
            if project(&mut constraints, &mut shift) > 0.0
                || (body.pose.position + shift - start).length() > 2.0 * body.form.extent
            {
                break;
            }
            body.pose.0.position += shift;
        }
        if self.first_in_the_way(body, &(), counts).is_some() {
            body.pose.0.position = start;
        }
    }

    /// Whether a mover is in a wall without thickness, which has no outside to move it to.
    pub(super) fn touches_a_sheet(&self, body: &Body<D>) -> bool {
        let mut touches = false;
        for (part, own) in body.form.guard(&body.pose).enumerate() {
            self.for_wall_pieces(
                (body, part),
                &Probe::of(&own, Vector::ZERO).grown(body.form.skin),
                &(),
                &is_two_way,
                &mut |_, found| {
                    touches |= found.piece.inradius() == 0.0 && intrudes(body, part, &own, &found.piece);
                },
            );
        }
        touches
    }

    /// Whether the movers that touch one which is to become a wall are no deeper in it than the bodies of a heap can be.
    pub fn only_bears_others(&self, body: &Body<D>) -> bool {
        let is_deep = |other: &Body<D>| {
            let depth = body.form.inradius.min(other.form.inradius).max(body.form.skin);
            is_buried(other, body) && body.placed().contact(&other.placed()).is_some_and(|own| own.distance < -depth)
        };
        self.movers_in(body, &body.bounds(), is_deep).is_empty()
    }

    /// Characters block one another, so one may not be moved or grown into another that it was clear of.
    pub fn check_other_characters(&self, body: &Body<D>, entry: Entry) -> Result<(), Error> {
        if body.character.is_none() || entry == Entry::Forced {
            return Ok(());
        }
        let old = self.bodies.by_id(body.id);
        let new_overlap = |other: &Body<D>| {
            other.character.is_some() && is_buried(other, body) && old.is_none_or(|old| !is_buried(other, old))
        };
        let first = self
            .movers_in(body, &body.bounds(), new_overlap)
            .into_iter()
            .map(|slot| self.bodies[slot as usize].id)
            .min();
        first.map_or(Ok(()), |obstacle| Err(Error::NoRoom { body: body.id, obstacle }))
    }
}

pub(super) fn pieces<'a, D: Dim>(shape: &'a Shape<D>, pose: &'a Pose<D>) -> impl Iterator<Item = Piece<'a, D>> {
    shape.parts().iter().map(|part| part.at(pose))
}

/// Whether a piece of a mover's guard shape is too near a wall's piece for the guard to take over.
pub(super) fn intrudes<D: Dim>(mover: &Body<D>, part: usize, guard: &Piece<D>, wall: &Piece<D>) -> bool {
    separation(guard, wall).distance < 0.5 * CLEARANCE * mover.form.skin_of(part)
}

pub(super) fn is_buried<D: Dim>(mover: &Body<D>, wall: &Body<D>) -> bool {
    let mut buried = false;
    for (part, own) in mover.form.guard(&mover.pose).enumerate() {
        let probe = Probe::of(&own, Vector::ZERO).grown(mover.form.skin);
        wall.form.solid().search(&wall.pose, &probe, GO_ON, &mut |found| {
            buried |= found.one_way.is_none()
                && parts_meet([mover, wall], [part as u64, found.part])
                && intrudes(mover, part, &own, &found.piece);
            GO_ON
        });
    }
    buried
}
