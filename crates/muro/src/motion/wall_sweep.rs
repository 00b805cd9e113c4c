//! Sweeps a body's whole shape against the walls, and has the guard certify the way to the first real hit.
//!
//! A hit is real if the motion would go on to sink deeper than a small allowance, and it happens where the pieces
//! first touch. So a body slides over seams and past exact corners, and still bounces at the exact moment.

use super::path::Outcome;
use crate::base::tolerance::{ALREADY_TOUCHING, DEEP, INTERVALS, LEAST_SINKING, SINKING_SHARE, WALL_HIT_PRECISION};
use crate::body::Body;
use crate::contact::{Contact, find_contact};
use crate::guard::{Adviser, Blockage, Heading, Proposal, Track, Verdict, WallPiece, Walls};
use muro_geometry::raw::{
    Motion, Moving, Need, Separation, Touch, clear_until, first_touch, first_within, gap_at, separation_for,
};
use muro_geometry::{Dim, Pose, Vector};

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

struct WallHit<'w, D: Dim> {
    touch: Touch<D>,
    part: usize,
    wall: WallPiece<'w, D>,
    start: Separation<D>,
}

struct Lookout<'a, 'w, D: Dim> {
    walls: &'a Walls<'w, D>,
    body: &'w Body<D>,
    pose: Pose<D>,
    motion: &'a Motion<D>,
    allowance: &'a Allowance<'a>,
    first: Option<WallHit<'w, D>>,
}

/// The least that a piece which starts at `distance` must sink further to count as a hit. It shrinks as the guard
/// comes near, so that it is seldom the guard that ends a leg.
#[inline]
fn slack(distance: f64, skin: f64, graze: f64) -> f64 {
    if distance + skin > 0.0 { (SINKING_SHARE * (distance + skin)).clamp(LEAST_SINKING * graze, graze) } else { graze }
}

impl<D: Dim> Lookout<'_, '_, D> {
    #[inline(always)]
    fn graze(&self, part: usize) -> f64 {
        self.walls.context().tolerances.graze(self.body.form.skin_of(part))
    }
}

impl<'w, D: Dim> Adviser<'w, D> for Lookout<'_, 'w, D> {
    fn advise(
        &mut self,
        part: usize,
        [own, other]: [&Moving<D>; 2],
        wall: &WallPiece<'w, D>,
        limit: f64,
    ) -> (f64, D::Vector) {
        #[cfg(test)]
        if let Some(nonsense) = crate::base::sabotage::nonsense::<D>(crate::base::sabotage::Proposer::Lookout) {
            return (nonsense.angular.length(), nonsense.linear.unit().unwrap_or(nonsense.linear));
        }

        let skin = self.body.form.skin_of(part);
        let graze = self.graze(part);
        let Allowance { sunk, solved, patient } = *self.allowance;
        let key = |part: usize, wall: &WallPiece<D>| (self.walls.body(wall.slot).id, [part as u64, wall.found.part]);
        let (id, parts) = key(part, wall);
        let contact = find_contact(solved, id, parts);
        // Mostly the solver has done its work, and the contact's own normal shows it.
        if let Some(normal) = contact.and_then(Contact::unit_normal::<D>) {
            let room = gap_at(own, other, normal, 0.0) + DEEP * skin;
            if room > 0.0 && clear_until(own, other, normal, 0.0, -DEEP * skin, room) >= 1.0 {
                return (limit, normal);
            }
        }
        let within = (own.motion.shift - other.motion.shift).abs().dot(Vector::splat(1.0)) + own.arc() + other.arc();
        let start = separation_for(own.piece, other.piece, &Need { within, slack: 0.0 }, None);
        if start.distance > within || wall.passage(self.body, part, &self.pose, start.distance).is_some() {
            return (limit, start.normal);
        }
        let trusted = (patient && start.distance <= graze) || contact.is_some();
        let depth = if trusted { DEEP * skin } else { f64::min(sunk + graze, DEEP * skin) };
        let target = f64::min(-depth, start.distance - slack(start.distance, skin, graze));
        // Where a turning piece gets this deep only tells that it hits. When it does is found exactly, once it is the first.
        let leeway = if own.swing > 0.0 { WALL_HIT_PRECISION * (start.distance.min(0.0) - target) } else { 0.0 };
        let Some(touch) = first_within(own, other, start.normal, [target, leeway], limit, INTERVALS) else {
            return (limit, start.normal);
        };
        let order = |wall_hit: &WallHit<D>| (wall_hit.touch.fraction, key(wall_hit.part, &wall_hit.wall));
        let sooner = self.first.as_ref().is_none_or(|first| (touch.fraction, (id, parts)) < order(first));
        if !sooner || self.walls.surface(self.body, part, wall, touch.normal).is_none() {
            return (limit, start.normal);
        }
        self.first = Some(WallHit { touch, part, wall: *wall, start });
        (touch.fraction, if own.swing == 0.0 && !wall.motion.turns() { touch.normal } else { start.normal })
    }

    /// When the pieces of a hit first touched. Pieces that touched from the start keep the time of the hit, so that
    /// every leg makes headway.
    fn stop_at(&mut self, certified: f64) -> f64 {
        let Some(hit) = self.first.as_ref().filter(|hit| hit.touch.fraction <= certified) else { return certified };
        let fraction = hit.touch.fraction;
        if hit.start.distance <= ALREADY_TOUCHING * self.graze(hit.part) || hit.touch.gave_up {
            return fraction;
        }
        let piece = self.body.form.solid().parts()[hit.part].at(&self.pose);
        let own = Moving::new(&piece, self.motion);
        first_touch(&own, &hit.wall.moving(), hit.start.normal, 0.0, fraction, INTERVALS)
            .map_or(fraction, |touch| touch.fraction)
    }
}

/// Extends a track to the first hit of a proposal. Returns how much of the proposal that is, and why it ends there.
pub(crate) fn sweep_walls<D: Dim>(
    track: &mut Track<D>,
    proposal: &Proposal<D>,
    heading: Heading<D>,
    allowance: &Allowance,
) -> (f64, Stop) {
    let walls = track.walls();
    let body = track.body();

    let motion = &proposal.motion;
    let mut lookout = Lookout { walls, body, pose: *track.pose(), motion, allowance, first: None };
    let Verdict { certified, taken, obstacle } = track.extend(proposal, heading, &mut lookout);
    let stop = match (&lookout.first, obstacle) {
        (Some(hit), _) if hit.touch.fraction <= certified => {
            Stop::Hit { slot: hit.wall.slot, gave_up: hit.touch.gave_up }
        }
        (_, Some(obstacle)) => Stop::Hit { slot: obstacle.slot, gave_up: obstacle.gave_up },
        _ if certified < 1.0 => Stop::Paused,
        _ => Stop::Arrived,
    };
    (taken, stop)
}

/// Ends the track of a body that is out of budget: it stands still, or else moves rigidly with the wall that runs into
/// it. If neither is safe, that wall has to halt.
pub(crate) fn wait_out<D: Dim>(track: &mut Track<D>, cause: Option<u32>) -> Outcome<D> {
    let walls = track.walls();
    let body = track.body();
    let stalled = Outcome::Stalled(track.time(), cause);
    let mut carrier = None;
    loop {
        let pivot = body.form.centre_at(track.pose());
        let mut motion = carrier.map_or(Motion::STILL, |slot| walls.course(slot, [track.time(), 1.0]).1);
        if !motion.turns() || body.inertia.free.angular != Vector::splat(1.0) {
            let shift = if motion.turns() { motion.displacement(1.0).apply(pivot) - pivot } else { motion.shift };
            motion = Motion { pivot, shift: shift * body.inertia.free.linear, turn: Vector::ZERO };
        }
        let allowance = Allowance { patient: true, ..Allowance::default() };
        let (_, stop) = sweep_walls(track, &Proposal { motion, until: 1.0 }, Heading::default(), &allowance);
        let time = track.time();
        match (stop, carrier) {
            (Stop::Arrived, _) => return stalled,
            (Stop::Paused, _) => {}
            (Stop::Hit { slot, .. }, None) if walls.moves(slot, time) => carrier = Some(slot),
            (Stop::Hit { slot, .. }, _) => {
                if let Some(wall) = [carrier, Some(slot)].into_iter().flatten().find(|&slot| walls.moves(slot, time)) {
                    let blockage = Blockage { wall, time, point: pivot, normal: Vector::ZERO, squeeze: None };
                    return match body.crushable {
                        true => Outcome::Crushed(Blockage { squeeze: Some((slot, 0.0)), ..blockage }),
                        false => Outcome::Blocked(blockage),
                    };
                }
                // A wall has just halted, but another may yet come.
                carrier = None;
            }
        }
    }
}
