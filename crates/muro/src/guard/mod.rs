//! The guard: the only code that makes a moving body's path, and only with a certificate.
//!
//! The solver, the impact handler and the character controller all *propose* a motion. [`certify`] gathers every
//! wall piece near it, proves for each how far the body's guard shape stays clear, and returns that much of the
//! motion as a [`Leg`]. Outside this module a leg can be shortened but not lengthened, and made only by
//! [`Leg::unguarded`] and its kin, for what the promise does not cover. So a fault in a proposer costs quality, never
//! safety.

mod corridor;
mod leg;
mod nearby;
mod walls;

pub(crate) use corridor::Corridor;
pub(crate) use leg::Leg;
pub(crate) use walls::{WallPiece, Walls};

use crate::tolerance::INTERVALS;
use crate::{Aabb, Body, Dim, Pose, Vector};
use muro_geometry::raw::{
    Motion, Moving, Piece, Touch, clear_until, first_touch, gap_at, probe_of, rounding, separation, tolerance,
};

/// The gap that a guard shape keeps from walls, as a share of the skin. Entry asks for half as much.
pub(crate) const CLEARANCE: f64 = 1e-3;

/// A motion that a body would like to make between two fractions of the step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Proposal<D: Dim> {
    pub pose: Pose<D>,
    pub motion: Motion<D>,
    pub span: [f64; 2],
}

/// Looks at a wall piece before the guard does, and may stop the body sooner. It is not trusted.
pub(crate) trait Adviser<'w, D: Dim> {
    /// Given part number `part` of the body and the fraction of the motion that is still open, returns the fraction
    /// to go to, and a direction from the body to the wall that is worth trying.
    fn advise(&mut self, part: usize, own: &Moving<D>, wall: &WallPiece<'w, D>, limit: f64) -> (f64, D::Vector);
}

/// What the guard found in the way of a motion.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Obstacle {
    pub fraction: f64,
    pub slot: u32,
    /// It was not the wall that ended the leg, but the budget for certificates.
    pub gave_up: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Verdict<D: Dim> {
    /// The certified part of the proposal.
    pub leg: Leg<D>,
    /// How much of the proposal that is.
    pub fraction: f64,
    /// What ended the leg, if the guard did.
    pub obstacle: Option<Obstacle>,
}

/// Certifies as much of a proposal as is safe.
pub(crate) fn certify<'w, D: Dim>(
    walls: &Walls<'w, D>,
    body: &'w Body<D>,
    proposal: &Proposal<D>,
    adviser: &mut impl Adviser<'w, D>,
) -> Verdict<D> {
    let Proposal { pose, motion, span } = proposal;
    let sound = motion.shift.is_finite() && motion.turn.is_finite() && motion.pivot.is_finite();
    let motion = if sound { motion } else { &Motion::STILL };
    let still = motion.shift == Vector::ZERO && !motion.turns();
    if still && walls.are_all_static() {
        return Verdict { leg: Leg::new(*pose, *motion, *span), fraction: 1.0, obstacle: None };
    }
    let reach = || Aabb::<D>::around(motion.pivot, Vector::splat(reach_from(body, pose, motion))).swept(motion.shift);
    let steady = walls.steady_until(*span, reach);
    let mut limit = if steady < span[1] { (steady - span[0]) / (span[1] - span[0]) } else { 1.0 };
    let mut obstacle = None::<Obstacle>;
    for (index, part) in body.collider.solid().parts().iter().enumerate() {
        let whole = part.at(pose);
        let own = Moving::new(&whole, motion);
        // Standing still beside a wall that stands still needs no proof.
        walls.search(body, &probe_of(&own), *span, !still, limit, &mut |wall| {
            if still && wall.motion.shift == Vector::ZERO && !wall.motion.turns() {
                return limit;
            }
            let (advised, hint) = adviser.advise(index, &own, wall, limit);
            limit = limit.min(advised).max(0.0);
            let guard = body.collider.guard_part(index, &whole, pose);
            if let Some(Touch { fraction, gave_up, .. }) =
                first_block(walls, body, (index, &guard), motion, wall, hint, limit)
            {
                let key = |slot: u32| walls.body(slot).id;
                if obstacle.is_none_or(|old| (fraction, key(wall.slot)) < (old.fraction, key(old.slot))) {
                    obstacle = Some(Obstacle { fraction, slot: wall.slot, gave_up });
                }
                limit = limit.min(fraction);
            }
            limit
        });
    }
    let leg = Leg::new(*pose, *motion, *span).prefix(limit);
    Verdict { leg, fraction: limit, obstacle: obstacle.filter(|obstacle| obstacle.fraction <= limit) }
}

/// How far from the motion's pivot the body extends.
fn reach_from<D: Dim>(body: &Body<D>, pose: &Pose<D>, motion: &Motion<D>) -> f64 {
    body.collider.extent + (body.collider.centre_at(pose) - motion.pivot).length()
}

/// Where the proof that a guard piece clears a wall piece ends, if that is within `limit`.
fn first_block<D: Dim>(
    walls: &Walls<D>,
    body: &Body<D>,
    (part, guard): (usize, &Piece<D>),
    motion: &Motion<D>,
    wall: &WallPiece<D>,
    hint: D::Vector,
    limit: f64,
) -> Option<Touch<D>> {
    let (own, other) = (Moving::new(guard, motion), wall.moving());
    let clearance = CLEARANCE * body.collider.skin;
    let mut normal = hint;
    let mut gap = gap_at(&own, &other, normal, 0.0);
    let hint_serves = gap > 2.0 * clearance && (normal.length_squared() - 1.0).abs() < 1e-14;
    if !hint_serves {
        normal = separation(guard, &wall.found.piece).normal;
        gap = gap_at(&own, &other, normal, 0.0);
    }
    if gap <= 0.0 && (body.memory.loose || wall.found.one_way.is_some() || wall.is_mover) {
        return None;
    }
    // A body that is already nearer than the clearance may still slide or leave.
    let tolerance = tolerance(&own, &other);
    let floor = f64::min(clearance, 0.9 * gap).max(0.0) + tolerance;
    // Most straight motions need only the certificate at hand.
    if own.swing + other.swing == 0.0 && gap - floor > tolerance {
        let clear = clear_until(&own, &other, normal, 0.0, floor, gap - floor);
        if clear >= 1.0 || clear > limit {
            return None;
        }
    }
    let touch = first_touch(&own, &other, normal, floor, limit, INTERVALS)?;
    // Even one that is as near as any sweep can bring it may leave.
    let least = rounding(&own, &other);
    if touch.fraction == 0.0
        && clear_until(&own, &other, normal, 0.0, least, gap - least) >= 1.0
        && gap_at(&own, &other, normal, 1.0) >= gap
    {
        return None;
    }
    walls.surface(body, part, wall, touch.normal).map(|_| touch)
}
