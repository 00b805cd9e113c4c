//! The wall pieces that a body touches, without the ghosts among them.
//!
//! A floor of tiles or triangles has edges and sides that no body on top of it can really meet. Taken alone, such a
//! piece gives a slanted normal and so a bump. It is recognised by lying wholly behind the plane of another contact:
//! while the body stays in front of that plane, it cannot touch the piece. This needs no adjacency, so it works across
//! T-junctions and between separate bodies.

use super::Env;
use crate::guard::{WallPiece, Walls};
use crate::hooks::Surface;
use crate::{Body, Dim, Pose, Vector};
use muro_geometry::raw::{Core, GO_ON, Manifold, Piece, Probe, Separation, gap, manifold, manifold_along, separation};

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
        let (own, wall) = (body.collider.solid().parts()[self.part].at(pose), &self.wall.found.piece);
        match self.ghost {
            true if matches!(own.core, Core::Point(_)) => Manifold::new(),
            true => manifold_along(&own, wall, self.apart.normal, margin),
            false => manifold(&own, wall, &self.apart, margin),
        }
    }

    fn hides(&self, other: &Self, slack: f64) -> bool {
        let outward = -self.apart.normal;
        self.part == other.part
            && self.apart.normal.dot(other.apart.normal) < 1.0 - 1e-15
            && other.wall.found.piece.reach(outward) <= self.wall.found.piece.reach(outward) + slack
    }
}

/// Lists the wall pieces within `reach` of `body` at `pose`, at the step's fraction `time`, in order of id.
/// Returns the height of the lowest one-way piece that the body is on its way through.
pub(crate) fn gather<'w, D: Dim>(
    (walls, env): (&Walls<'w, D>, &Env<D>),
    body: &Body<D>,
    pose: &Pose<D>,
    time: f64,
    reach: f64,
    near: &mut Vec<Near<'w, D>>,
) -> Option<f64> {
    near.clear();
    let mut passed = None::<f64>;
    let (skin, parts) = (body.collider.skin, body.collider.solid().parts());
    let graze = env.tolerances.graze(skin);
    let up = body.character.as_ref().and_then(|own| own.controller.up).unwrap_or(-env.gravity);
    for (part, own) in parts.iter().enumerate() {
        let own = own.at(pose);
        walls.search(body, &Probe::of(&own, Vector::ZERO).grown(reach), [time; 2], true, GO_ON, &mut |wall| {
            let apart = separation(&own, &wall.found.piece);
            let passing = wall.is_being_passed(body, part, pose, apart.distance);
            if let Some(height) = wall.found.one_way.filter(|_| passing).map(|side| wall.found.piece.reach(side)) {
                passed = Some(passed.map_or(height, |lowest| lowest.min(height)));
            }
            if apart.distance <= reach
                && !passing
                && let Some(apart) = past_corners(&own, &wall.found.piece, apart, graze, up)
                && let Some(surface) = walls.surface(body, part, wall, apart.normal)
            {
                near.push(Near { wall: *wall, part, apart, surface, ghost: false });
            }
            GO_ON
        });
    }
    if near.len() > 1 {
        near.sort_unstable_by_key(|one| (walls.body(one.wall.slot).id, one.part, one.wall.found.part));
        unmask_ghosts(near, 0.5 * graze, |part| parts[part].at(pose));
    }
    passed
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
    if own.radius + wall.radius > 0.0 || apart.distance <= -1.5 * graze {
        return Some(apart);
    }
    let press =
        |along: D::Vector| separation(&own.shifted(apart.normal * apart.distance + along * (3.0 * graze)), wall);
    let pressed = Some(press(apart.normal)).filter(|pressed| pressed.distance <= -1.5 * graze)?;
    let level =
        up.unit().map(|up| apart.normal.across(up)).filter(|level| (0.01..0.99).contains(&level.length_squared()));
    let normal = level.and_then(Vector::unit).map_or(pressed, press).normal;
    let other = Separation { distance: gap(own, wall, normal), normal };
    let better = normal.dot(up) < apart.normal.dot(up) && other.distance > apart.distance - graze;
    Some(if better { other } else { apart })
}

fn unmask_ghosts<'a, D: Dim>(near: &mut [Near<D>], slack: f64, own: impl Fn(usize) -> Piece<'a, D>) {
    // Where two hide each other, as the faces of a ridge do, the deeper one is real.
    let beats = |near: &[Near<D>], i: usize, j: usize| {
        let (one, other) = (&near[i], &near[j]);
        one.hides(other, slack) && ((one.apart.distance, i) < (other.apart.distance, j) || !other.hides(one, slack))
    };
    for j in 0..near.len() {
        near[j].ghost = (0..near.len()).any(|i| beats(near, i, j));
    }
    for j in 0..near.len() {
        if near[j].ghost {
            match (0..near.len()).find(|&i| !near[i].ghost && near[i].hides(&near[j], slack)) {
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
pub(crate) fn wall_velocity<D: Dim>(
    walls: &Walls<D>,
    env: &Env<D>,
    slot: u32,
    point: D::Vector,
    time: f64,
) -> D::Vector {
    let Some(leg) = walls.leg(slot) else { return Vector::ZERO };
    let (motion, halt) = (leg.motion(), leg.span()[1]);
    let velocity = leg.rate(env.seconds).at(point - motion.pivot - motion.shift * leg.share(time));
    let left = velocity.length() * (halt - time) * env.seconds;
    if halt < 1.0 && left < 0.05 * env.tolerances.touch() { Vector::ZERO } else { velocity }
}
