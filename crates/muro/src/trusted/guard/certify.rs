//! The proof that a motion is clear of the walls.

use super::leg::Leg;
use super::walls::{WallPiece, Walls};
use crate::base::tolerance::{CLEARANCE, INTERVALS, KEPT_GAP, UNIT_ROUNDING};
use crate::body::Body;
use muro_geometry::raw::{
    Motion, Moving, Touch, clear_until, first_touch, gap_at, probe_of, rounding, separation, tolerance,
};
use muro_geometry::{Aabb, Dim, Pose, Vector};

/// A motion that a body would like to make, from where its track ends until a fraction of the step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Proposal<D: Dim> {
    pub motion: Motion<D>,
    pub until: f64,
}

/// Looks at a wall piece before the guard does, and may stop the body sooner. It is not trusted.
pub(crate) trait Adviser<'w, D: Dim> {
    /// Given part number `part` of the body, that part and the wall piece in motion, and the fraction of the motion that is still open, returns the fraction
    /// to go to, and a direction from the body to the wall that is worth trying.
    fn advise(&mut self, part: usize, pair: [&Moving<D>; 2], wall: &WallPiece<'w, D>, limit: f64) -> (f64, D::Vector);

    /// Given the fraction that was certified in the end, returns the one to stop at. Only an earlier one counts.
    fn stop_at(&mut self, certified: f64) -> f64;
}

/// What the guard found in the way of a motion.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Obstacle {
    pub fraction: f64,
    pub slot: u32,
    /// It was not the wall that ended the leg, but the budget for certificates.
    pub gave_up: bool,
}

/// How much of a proposal was taken, and why no more.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Verdict {
    /// The fraction of it that is safe.
    pub certified: f64,
    /// The fraction at which the adviser had it stop.
    pub taken: f64,
    /// What ended the certified part, if the guard did.
    pub obstacle: Option<Obstacle>,
}

/// As much of the leg that a body wants to go as is safe.
pub(super) fn certify<'w, D: Dim>(
    walls: &Walls<'w, D>,
    body: &'w Body<D>,
    wanted: &Leg<D>,
    adviser: &mut impl Adviser<'w, D>,
) -> (Leg<D>, Verdict) {
    let pose = wanted.start();
    let motion = wanted.motion();
    let span = &wanted.span();
    let sound = motion.shift.is_finite() && motion.turn.is_finite() && motion.pivot.is_finite();
    let motion = if sound { motion } else { &Motion::STILL };
    let still = motion.shift == Vector::ZERO && !motion.turns();
    if still && walls.are_all_static() {
        return (Leg::new(*pose, *motion, *span), Verdict { certified: 1.0, taken: 1.0, obstacle: None });
    }
    let reach = || Aabb::<D>::around(motion.pivot, Vector::splat(reach_from(body, pose, motion))).swept(motion.shift);
    let steady = walls.steady_until(*span, reach);
    let mut limit = if steady < span[1] { (steady - span[0]) / (span[1] - span[0]) } else { 1.0 };
    let mut obstacle = None::<Obstacle>;
    for (index, part) in body.form.solid().parts().iter().enumerate() {
        let whole = part.at(pose);
        let own = Moving::new(&whole, motion);
        let mut eroded = None;
        // Standing still beside a wall that stands still needs no proof.
        walls.search(body, &probe_of(&own), *span, !still, limit, &mut |wall| {
            if still && wall.motion.shift == Vector::ZERO && !wall.motion.turns() {
                return limit;
            }
            let other = wall.moving();
            let (advised, hint) = adviser.advise(index, [&own, &other], wall, limit);
            limit = limit.min(advised).max(0.0);
            // The guard piece lies within the whole one, so it swings no farther.
            let piece = eroded.get_or_insert_with(|| body.form.guard_part(index, &whole, pose));
            let guard = GuardPiece { body, part: index, own: Moving { piece, ..own } };
            if let Some(Touch { fraction, gave_up, .. }) = first_block(walls, &guard, (wall, other), hint, limit) {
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
    let taken = limit.min(adviser.stop_at(limit)).max(0.0);
    let leg = if taken < limit { leg.prefix(taken / limit) } else { leg };
    (leg, Verdict { certified: limit, taken, obstacle: obstacle.filter(|obstacle| obstacle.fraction <= limit) })
}

/// How far from the motion's pivot the body extends.
fn reach_from<D: Dim>(body: &Body<D>, pose: &Pose<D>, motion: &Motion<D>) -> f64 {
    body.form.extent + (body.form.centre_at(pose) - motion.pivot).length()
}

/// One part of a body's guard shape, and the motion that it is to make.
struct GuardPiece<'a, D: Dim> {
    body: &'a Body<D>,
    part: usize,
    own: Moving<'a, D>,
}

/// Where the proof that a guard piece clears a wall piece ends, if that is within `limit`.
fn first_block<D: Dim>(
    walls: &Walls<D>,
    guard: &GuardPiece<D>,
    (wall, other): (&WallPiece<D>, Moving<D>),
    hint: D::Vector,
    limit: f64,
) -> Option<Touch<D>> {
    let &GuardPiece { body, part, own } = guard;
    let clearance = CLEARANCE * body.form.skin_of(part);
    let mut normal = hint;
    let mut gap = gap_at(&own, &other, normal, 0.0);
    let hint_serves = gap > 2.0 * clearance && (normal.length_squared() - 1.0).abs() < UNIT_ROUNDING;
    if !hint_serves {
        normal = separation(own.piece, &wall.found.piece).normal;
        gap = gap_at(&own, &other, normal, 0.0);
    }
    if gap <= 0.0 && (body.memory.overlaps_wall || wall.found.one_way.is_some() || wall.is_mover) {
        return None;
    }
    // A body that is already nearer than the clearance may still slide or leave.
    let tolerance = tolerance(&own, &other);
    let floor = f64::min(clearance, KEPT_GAP * gap).max(0.0) + tolerance;
    // Most motions need only the certificate at hand.
    if gap - floor > tolerance {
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
