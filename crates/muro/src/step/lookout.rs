//! Sweeps a body's whole shape against the walls, and has the guard certify the way to the first real hit.
//!
//! A hit is real if the motion would go on to sink deeper than a small allowance, and it happens where the pieces
//! first touch. So a body slides over seams and past exact corners, and still bounces at the exact moment.

use super::Env;
use super::contacts::{Contact, find};
use super::path::{Block, Fate, Paths, Stretch};
use crate::guard::{Adviser, Leg, Proposal, WallPiece, Walls, certify};
use crate::tolerance::{DEEP, INTERVALS};
use crate::{Body, Dim, Pose, Vector};
use muro_geometry::raw::{Motion, Moving, Separation, Touch, first_touch, separation};

/// How far a body may sink into walls on one leg.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Allowance<'a> {
    /// How deep it is already in the walls that it touches.
    pub sunk: f64,
    /// The solver is looking after these contacts.
    pub solved: &'a [Contact],
    /// It has hit so much in this step that it is let sink as deep as is safe.
    pub patient: bool,
}

/// After this many hits a body's allowance is [`Allowance::patient`].
pub(crate) const HITS_BEFORE_PATIENCE: u32 = 8;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Stop {
    /// The whole proposal was made.
    Arrived,
    /// A wall nearby halts here, so the rest needs a sweep of its own.
    Paused,
    Hit {
        slot: u32,
        gave_up: bool,
    },
}

struct Strike<'w, D: Dim> {
    touch: Touch<D>,
    part: usize,
    wall: WallPiece<'w, D>,
    start: Separation<D>,
}

struct Lookout<'a, 'w, D: Dim> {
    walls: &'a Walls<'w, D>,
    body: &'w Body<D>,
    pose: &'a Pose<D>,
    allowance: &'a Allowance<'a>,
    graze: f64,
    first: Option<Strike<'w, D>>,
}

/// The least that a piece which starts at `distance` must sink further to count as a hit. It shrinks as the guard
/// comes near, so that it is seldom the guard that ends a leg.
#[inline]
fn slack(distance: f64, skin: f64, graze: f64) -> f64 {
    if distance + skin > 0.0 { (0.25 * (distance + skin)).clamp(0.05 * graze, graze) } else { graze }
}

impl<'w, D: Dim> Adviser<'w, D> for Lookout<'_, 'w, D> {
    fn advise(&mut self, part: usize, own: &Moving<D>, wall: &WallPiece<'w, D>, limit: f64) -> (f64, D::Vector) {
        let (start, skin) = (separation(own.piece, &wall.found.piece), self.body.collider.skin);
        if wall.is_being_passed(self.body, part, self.pose, start.distance) {
            return (limit, start.normal);
        }
        let Allowance { sunk, solved, patient } = *self.allowance;
        let key = |part: usize, wall: &WallPiece<D>| (self.walls.body(wall.slot).id, [part as u64, wall.found.part]);
        let (id, parts) = key(part, wall);
        let trusted = (patient && start.distance <= self.graze) || find(solved, id, parts).is_some();
        let depth = if trusted { DEEP * skin } else { f64::min(sunk + self.graze, DEEP * skin) };
        let target = f64::min(-depth, start.distance - slack(start.distance, skin, self.graze));
        let Some(touch) = first_touch(own, &wall.moving(), start.normal, target, limit, INTERVALS) else {
            return (limit, start.normal);
        };
        let order = |strike: &Strike<D>| (strike.touch.fraction, key(strike.part, &strike.wall));
        let sooner = self.first.as_ref().is_none_or(|first| (touch.fraction, (id, parts)) < order(first));
        if !sooner || self.walls.surface(self.body, part, wall, touch.normal).is_none() {
            return (limit, start.normal);
        }
        self.first = Some(Strike { touch, part, wall: *wall, start });
        (touch.fraction, if own.swing == 0.0 && !wall.motion.turns() { touch.normal } else { start.normal })
    }
}

/// The certified way to the first hit of a proposal, how much of the proposal that is, and why it ends there.
pub(crate) fn sweep<'w, D: Dim>(
    (walls, env): (&Walls<'w, D>, &Env<D>),
    body: &'w Body<D>,
    proposal: &Proposal<D>,
    allowance: &Allowance,
) -> (Leg<D>, f64, Stop) {
    let graze = env.tolerances.graze(body.collider.skin);
    let mut lookout = Lookout { walls, body, pose: &proposal.pose, allowance, graze, first: None };
    let verdict = certify(walls, body, proposal, &mut lookout);
    let (leg, fraction) = (verdict.leg, verdict.fraction);
    match (&lookout.first, verdict.obstacle) {
        (Some(strike), _) if strike.touch.fraction <= fraction => {
            let touch = back_to_touch(body, proposal, strike, graze);
            let leg = if touch < fraction { leg.prefix(touch / fraction) } else { leg };
            (leg, touch.min(fraction), Stop::Hit { slot: strike.wall.slot, gave_up: strike.touch.gave_up })
        }
        (_, Some(obstacle)) => (leg, fraction, Stop::Hit { slot: obstacle.slot, gave_up: obstacle.gave_up }),
        _ => (leg, fraction, if fraction < 1.0 { Stop::Paused } else { Stop::Arrived }),
    }
}

/// When the pieces of a hit first touched. Pieces that touched from the start keep the time of the hit, so that
/// every leg makes headway.
fn back_to_touch<D: Dim>(body: &Body<D>, proposal: &Proposal<D>, strike: &Strike<D>, graze: f64) -> f64 {
    let hit = strike.touch.fraction;
    if strike.start.distance <= 0.01 * graze || strike.touch.gave_up {
        return hit;
    }
    let piece = body.collider.solid().parts()[strike.part].at(&proposal.pose);
    let own = Moving::new(&piece, &proposal.motion);
    first_touch(&own, &strike.wall.moving(), strike.start.normal, 0.0, hit, INTERVALS)
        .map_or(hit, |touch| touch.fraction)
}

/// Ends the path of a body that is out of budget at `time`: it stands still, or else moves rigidly with the wall
/// that runs into it. If neither is safe, that wall has to halt.
pub(crate) fn wait_out<'w, D: Dim>(
    (walls, env): (&Walls<'w, D>, &Env<D>),
    body: &'w Body<D>,
    mut pose: Pose<D>,
    mut time: f64,
    cause: Option<u32>,
    paths: &mut Paths<D>,
) -> Fate<D> {
    let (stalled, mut carrier) = (Fate::Stalled(time, cause), None);
    loop {
        let pivot = body.collider.centre_at(&pose);
        let mut motion = carrier.map_or(Motion::STILL, |slot| walls.course(slot, [time, 1.0]).1);
        if !motion.turns() || body.inertia.free.angular != Vector::splat(1.0) {
            let shift = if motion.turns() { motion.displacement(1.0).apply(pivot) - pivot } else { motion.shift };
            motion = Motion { pivot, shift: shift * body.inertia.free.linear, turn: Vector::ZERO };
        }
        let allowance = Allowance { patient: true, ..Allowance::default() };
        let (leg, _, stop) = sweep((walls, env), body, &Proposal { pose, motion, span: [time, 1.0] }, &allowance);
        paths.stretches.push(Stretch::passive(leg));
        (pose, time) = (leg.end(), leg.span()[1]);
        match (stop, carrier) {
            (Stop::Arrived, _) => return stalled,
            (Stop::Paused, _) => {}
            (Stop::Hit { slot, .. }, None) if walls.moves(slot, time) => carrier = Some(slot),
            (Stop::Hit { slot, .. }, _) => {
                if let Some(wall) = [carrier, Some(slot)].into_iter().flatten().find(|&slot| walls.moves(slot, time)) {
                    return Fate::Blocked(Block { wall, time, point: pivot, normal: Vector::ZERO, squeeze: None });
                }
                // A wall has just halted, but another may yet come.
                carrier = None;
            }
        }
    }
}
