//! The wall pieces that a body touches, without the ghosts among them.
//!
//! A floor of tiles or triangles has edges and sides that no body on top of it can really meet. Taken alone, such a
//! piece gives a slanted normal and so a bump. It is recognised by lying wholly behind the plane of another contact:
//! while the body stays in front of that plane, it cannot touch the piece. This needs no adjacency, so it works across
//! T-junctions and between separate bodies.

use super::record::{Contact, find_contact, widen};
use crate::base::tolerance::{GHOST_SLACK, NORMAL_EQUALITY, PRESSED, SAME_NORMAL, SLANTED};
use crate::body::{Body, Surface};
use crate::guard::{Passage, WallPiece, Walls};
use muro_geometry::raw::{
    Core, GO_ON, Manifold, Need, Piece, Probe, Separation, gap, manifold, manifold_along, separation, separation_for,
};
use muro_geometry::{Dim, Pose, Vector};

/// A wall piece near a part of a body.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Near<'w, D: Dim> {
    pub wall: WallPiece<'w, D>,
    pub part: usize,
    /// From the body to the wall.
    pub apart: Separation<D>,
    pub surface: Surface<D>,
    /// Its own normal was a ghost's, and it has taken that of the contact that hides it.
    pub ghost: bool,
}

impl<D: Dim> Near<'_, D> {
    /// Its points of contact with `body` at `pose`. A ghost may have none.
    pub fn manifold(&self, body: &Body<D>, pose: &Pose<D>, margin: f64) -> Manifold<D> {
        let own = body.form.solid().parts()[self.part].at(pose);
        let wall = &self.wall.found.piece;
        match self.ghost {
            true if matches!(own.core, Core::Point(_)) => Manifold::new(),
            true => manifold_along(&own, wall, self.apart.normal, margin),
            false => manifold(&own, wall, &self.apart, margin),
        }
    }

    fn hides(&self, other: &Self, slack: f64) -> bool {
        let outward = -self.apart.normal;
        self.part == other.part
            && self.apart.normal.dot(other.apart.normal) < 1.0 - NORMAL_EQUALITY
            && other.wall.found.piece.reach(outward) <= self.wall.found.piece.reach(outward) + slack
    }
}

/// Lists the wall pieces within `reach` of `body` at `pose`, at the step's fraction `time`, in order of id.
/// Returns its passage through the lowest one-way piece that it is in.
#[inline(always)]
pub(crate) fn gather<'w, D: Dim>(
    walls: &Walls<'w, D>,
    body: &Body<D>,
    pose: &Pose<D>,
    time: f64,
    reach: f64,
    near: &mut Vec<Near<'w, D>>,
) -> Option<Passage> {
    gather_again(walls, body, (pose, time), [reach; 2], &[], near)
}

/// The same for a body that had the contacts `old` in the last step. Their pieces count up to `lasting_reach`, which is no less
/// than `reach`, and those that bore a load are not in doubt.
pub(super) fn gather_again<'w, D: Dim>(
    walls: &Walls<'w, D>,
    body: &Body<D>,
    (pose, time): (&Pose<D>, f64),
    [reach, lasting_reach]: [f64; 2],
    old: &[Contact],
    near: &mut Vec<Near<'w, D>>,
) -> Option<Passage> {
    near.clear();
    let context = walls.context();
    let mut lowest = None::<Passage>;

    let parts = body.form.solid().parts();
    let graze = |part: usize| context.tolerances.graze(body.form.skin_of(part));
    let up = body.character.as_ref().and_then(|own| own.controller.up).unwrap_or(-context.gravity);
    for (part, own) in parts.iter().enumerate() {
        let own = own.at(pose);
        walls.search(body, &Probe::of(&own, Vector::ZERO).grown(lasting_reach), [time; 2], true, GO_ON, &mut |wall| {
            let old = find_contact(old, walls.body(wall.slot).id, [part as u64, wall.found.part]);
            let within = if old.is_some() { lasting_reach } else { reach };
            let apart = separation_for(&own, &wall.found.piece, &Need { within, slack: 0.0 }, None);
            let lasts = || {
                old.is_some_and(|old| old.last_load() > 0.0 && widen::<D>(old.normal).dot(apart.normal) > SAME_NORMAL)
            };
            let passage = wall.passage(body, part, pose, apart.distance);
            if passage.is_some() && (lowest.is_none() || passage < lowest) {
                lowest = passage;
            }
            if apart.distance <= within
                && passage.is_none()
                && let Some(apart) =
                    lasts().then_some(apart).or_else(|| past_corners(&own, &wall.found.piece, apart, graze(part), up))
                && let Some(surface) = walls.surface(body, part, wall, apart.normal)
            {
                near.push(Near { wall: *wall, part, apart, surface, ghost: false });
            }
            GO_ON
        });
    }
    if near.len() > 1 {
        near.sort_unstable_by_key(|one| (walls.body(one.wall.slot).id, one.part, one.wall.found.part));
        unmask_ghosts(near, |part| GHOST_SLACK * graze(part), |part| parts[part].at(pose));
    }
    lowest
}

/// Where sharp pieces meet at their corners, several normals are equally true. This takes the one that faces up more,
/// so that the tip of a ramp is no wall. `None` if either piece can slide past the other.
fn past_corners<D: Dim>(
    own: &Piece<D>,
    wall: &Piece<D>,
    apart: Separation<D>,
    graze: f64,
    up: D::Vector,
) -> Option<Separation<D>> {
    if own.radius + wall.radius > 0.0 || apart.distance <= -PRESSED * graze {
        return Some(apart);
    }
    let press = |along: D::Vector| {
        separation(&own.shifted(apart.normal * apart.distance + along * (2.0 * PRESSED * graze)), wall)
    };
    let pressed = Some(press(apart.normal)).filter(|pressed| pressed.distance <= -PRESSED * graze)?;
    let level = up
        .unit()
        .map(|up| apart.normal.across(up))
        .filter(|level| (SLANTED..1.0 - SLANTED).contains(&level.length_squared()));
    let normal = level.and_then(Vector::unit).map_or(pressed, press).normal;
    let other = Separation { distance: gap(own, wall, normal), normal };
    let better = normal.dot(up) < apart.normal.dot(up) && other.distance > apart.distance - graze;
    Some(if better { other } else { apart })
}

fn unmask_ghosts<'a, D: Dim>(near: &mut [Near<D>], slack: impl Fn(usize) -> f64, own: impl Fn(usize) -> Piece<'a, D>) {
    // Where two hide each other, as the faces of a ridge do, the deeper one is real.
    let beats = |near: &[Near<D>], i: usize, j: usize| {
        let one = &near[i];
        let other = &near[j];
        let slack = slack(one.part);
        one.hides(other, slack) && ((one.apart.distance, i) < (other.apart.distance, j) || !other.hides(one, slack))
    };
    for j in 0..near.len() {
        near[j].ghost = (0..near.len()).any(|i| beats(near, i, j));
    }
    for j in 0..near.len() {
        if near[j].ghost {
            match (0..near.len()).find(|&i| !near[i].ghost && near[i].hides(&near[j], slack(near[j].part))) {
                Some(i) => {
                    let normal = near[i].apart.normal;
                    let distance = gap(&own(near[j].part), &near[j].wall.found.piece, normal);
                    near[j].apart = Separation { distance, normal };
                }
                None => near[j].ghost = false,
            }
        }
    }
}

/// The velocity of a wall at `point`, at the step's fraction `time`. One that halts within a graze has none.
pub(crate) fn wall_velocity<D: Dim>(walls: &Walls<D>, slot: u32, point: D::Vector, time: f64) -> D::Vector {
    let Some(leg) = walls.leg(slot) else { return Vector::ZERO };
    let context = walls.context();
    let motion = leg.motion();
    let halt = leg.span()[1];
    let velocity = leg.rate(context.seconds).at(point - motion.pivot - motion.shift * leg.share(time));
    let left = velocity.length() * (halt - time) * context.seconds;
    if halt < 1.0 && left < context.tolerances.negligible() { Vector::ZERO } else { velocity }
}

/// An empty list with the memory of `near`, for pieces that are borrowed for another time.
pub(crate) fn recycled<'other, D: Dim>(near: Vec<Near<'_, D>>) -> Vec<Near<'other, D>> {
    // Collecting a vector's own iterator reuses its memory.
    near.into_iter().map_while(|_| None).collect()
}
