//! When two moving bodies first meet on their paths.

use super::contacts::{Contact, Contacts, find};
use super::path::{Paths, Stretch};
use super::plan::Plans;
use super::{Env, Stage};
use crate::guard::Leg;
use crate::hooks::{meet, surface};
use crate::tolerance::INTERVALS;
use crate::{Body, BodyId, Dim, Pose, Vector};
use muro_geometry::raw::simd::prefetch;
use muro_geometry::raw::{
    GO_ON, Motion, Moving, Piece, Probe, first_touch, first_within, probe_of, search_moving, separation,
};

/// Meetings after which a body's touching pairs are left to the next step's solver: an inelastic collapse would go on
/// for ever. Bouncing pairs come apart by themselves, and get more.
const STRICT_MEETINGS: [u32; 2] = [4, 32];

/// How deep touching bodies may sink into each other at speed, in the smaller one's inradii. Their middles pass at 2.
const DEEPEST: f64 = 1.25;

/// How much nearer two bodies with a contact of this `gap` may come in a step without being swept. Some is always
/// left, or an overloaded pile would stall.
#[inline]
pub(super) fn unwatched_room<D: Dim>([a, b]: [&Body<D>; 2], gap: f64) -> f64 {
    let inradius = Vector::min(a.collider.inradius, b.collider.inradius);
    Vector::min(Vector::max(DEEPEST * inradius + gap, 0.02 * inradius), inradius)
}

/// How deep two bodies without a contact may come before their first sweep finds a meeting, rounded well down.
#[inline]
pub(super) fn leeway<D: Dim>([a, b]: [&Body<D>; 2], env: &Env<D>) -> f64 {
    let rigid = a.character.is_none() && b.character.is_none() && !env.discrete;
    let lenient = rigid && (a.memory.crowded || b.memory.crowded) && !a.may_bounce() && !b.may_bounce();
    if lenient { 0.85 * f64::min(a.collider.skin, b.collider.skin) } else { 0.0 }
}

/// Visits the pairs of parts that may be within `reach` of each other.
pub(crate) fn for_part_pairs<D: Dim>(
    [a, b]: [&Body<D>; 2],
    poses: [&Pose<D>; 2],
    reach: f64,
    visit: &mut impl FnMut([u64; 2], &Piece<D>, &Piece<D>),
) {
    for (part, own) in a.collider.solid().parts().iter().zip(0..).map(|(own, part)| (part, own.at(poses[0]))) {
        b.collider.solid().search(poses[1], &Probe::of(&own, Vector::ZERO).grown(reach), GO_ON, &mut |found| {
            visit([part, found.part], &own, &found.piece);
            GO_ON
        });
    }
}

/// A lower bound on two bodies' distance, or `reach` if it is at least that.
pub(super) fn distance_at_least<D: Dim>(a: &Body<D>, b: &Body<D>, reach: f64) -> f64 {
    let mut least = reach;
    for_part_pairs([a, b], [&a.pose, &b.pose], reach, &mut |_, a, b| least = least.min(separation(a, b).distance));
    least
}

/// Ordered by time, and then by id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Meeting {
    /// The bits of a fraction, which order as the fractions do.
    pub time: u64,
    ids: [BodyId; 2],
    pub slots: [u32; 2],
    /// How often each had met others when this was found. It is void once either has met another.
    pub meetings: [u32; 2],
}

/// Every body's path as it stands.
pub(super) struct Routes<'a, D: Dim> {
    pub stage: Stage<'a, D>,
    pub plans: &'a Plans<D>,
    pub contacts: &'a Contacts,
    pub paths: &'a Paths<D>,
}

impl<D: Dim> Routes<'_, D> {
    /// Has all that is read of each pair's second body fetched at once. Meetings come in no order of place.
    pub fn prefetch(&self, pairs: &[[u32; 2]]) {
        pairs.iter().for_each(|&[_, slot]| prefetch(Some(self.stage.body(slot)), Body::<D>::SHAPE_END));
        for rank in pairs.iter().filter_map(|&[_, slot]| self.plans.rank(slot)) {
            self.paths.prefetch(rank);
            self.contacts.of(rank).iter().for_each(|contact| prefetch(Some(&contact.other), usize::MAX));
        }
    }

    /// The two bodies' first meeting from `from` on.
    pub fn first_meeting(&self, mut slots: [u32; 2], from: f64) -> Option<Meeting> {
        if self.stage.body(slots[0]).id > self.stage.body(slots[1]).id {
            slots.reverse();
        }
        let (bodies, ranks) = (slots.map(|slot| self.stage.body(slot)), slots.map(|slot| self.plans.rank(slot)));
        let frozen_from = ranks.map(|rank| rank.map_or(f64::INFINITY, |rank| self.paths.list[rank].frozen_from));
        let both_frozen = f64::max(frozen_from[0], frozen_from[1]);
        if !meet(self.stage.hooks, bodies[0], bodies[1]) || both_frozen <= from {
            return None;
        }
        let asleep = ranks.iter().position(Option::is_none).map(|side| Stretch::passive(Leg::resting(bodies[side])));
        let paths = ranks.map(|rank| rank.map_or(asleep.as_slice(), |rank| self.paths.stretches(rank)));
        let meetings = ranks.map(|rank| rank.map_or(0, |rank| self.paths.list[rank].meetings));
        let contacts = ranks[0].map_or(&[][..], |rank| self.contacts.of(rank));
        let pair = Pair { bodies, paths, contacts, meetings: meetings[0].max(meetings[1]) };
        let time = pair.first_meeting(&self.stage, from).filter(|&time| time < both_frozen)?;
        Some(Meeting { time: time.abs().to_bits(), ids: bodies.map(|body| body.id), slots, meetings })
    }
}

/// Two bodies, the lower id first, and what decides how closely they are watched.
struct Pair<'a, D: Dim> {
    bodies: [&'a Body<D>; 2],
    paths: [&'a [Stretch<D>]; 2],
    /// The first body's contacts in the solver.
    contacts: &'a [Contact],
    /// The most that either has met others in this step.
    meetings: u32,
}

/// How deep two pieces must come to count as meeting, and when the meeting then is.
enum Watch {
    /// At their first touch.
    Exact(f64),
    /// At that depth.
    Deep(f64),
}

impl<D: Dim> Pair<'_, D> {
    /// The step's fraction at which they first meet from `from` on.
    fn first_meeting(&self, stage: &Stage<D>, from: f64) -> Option<f64> {
        if stage.env.discrete && self.is_rigid() {
            return self.meeting_at_the_end();
        }
        let ([mut own, mut theirs], mut time) = (self.paths, from);
        while let ([a, ..], [b, ..]) = (own, theirs) {
            let end = f64::min(a.leg.span()[1], b.leg.span()[1]);
            if end > time {
                let courses = [a.leg.between([time, end]), b.leg.between([time, end])];
                if let Some(fraction) = self.sweep(stage, &courses) {
                    return Some(time + (end - time) * fraction);
                }
                time = end;
            }
            if a.leg.span()[1] <= end { own = &own[1..] } else { theirs = &theirs[1..] }
        }
        None
    }

    fn is_rigid(&self) -> bool {
        self.bodies.iter().all(|body| body.character.is_none())
    }

    fn meeting_at_the_end(&self) -> Option<f64> {
        let [a, b] = [self.paths[0].last()?, self.paths[1].last()?];
        let (closing, mut meets) = (a.velocity_at(1.0).linear - b.velocity_at(1.0).linear, false);
        for_part_pairs(self.bodies, [&a.leg.end(), &b.leg.end()], 0.0, &mut |parts, a, b| {
            let apart = separation(a, b);
            meets |= apart.distance < 0.0
                && closing.dot(apart.normal) > 0.0
                && find(self.contacts, self.bodies[1].id, parts).is_none();
        });
        (meets && self.meetings < STRICT_MEETINGS[0]).then_some(1.0)
    }

    /// The fraction of two simultaneous motions at which the bodies meet.
    fn sweep(
        &self,
        stage: &Stage<D>,
        [(pose, motion), (other_pose, other_motion)]: &[(Pose<D>, Motion<D>); 2],
    ) -> Option<f64> {
        let [a, b] = self.bodies;
        let reach = |body: &Body<D>, pose, motion: &Motion<D>| {
            body.collider.extent + (body.collider.centre_at(pose) - motion.pivot).length()
        };
        let (offset, closing) = (other_motion.pivot - motion.pivot, motion.shift - other_motion.shift);
        let nearest = if closing == Vector::ZERO {
            0.0
        } else {
            (offset.dot(closing) / closing.length_squared()).clamp(0.0, 1.0)
        };
        if (offset - closing * nearest).length() > reach(a, pose, motion) + reach(b, other_pose, other_motion) {
            return None;
        }
        let mut first: Option<f64> = None;
        for (own, part) in a.collider.solid().parts().iter().zip(0..) {
            let piece = own.at(pose);
            let own = Moving::new(&piece, motion);
            search_moving(b.collider.solid(), other_pose, other_motion, &probe_of(&own), GO_ON, &mut |found| {
                let time = self.sweep_pieces(stage, [part, found.part], &own, &Moving::new(&found.piece, other_motion));
                first = first.into_iter().chain(time).reduce(f64::min);
                GO_ON
            });
        }
        first
    }

    fn sweep_pieces(&self, stage: &Stage<D>, parts: [u64; 2], a: &Moving<D>, b: &Moving<D>) -> Option<f64> {
        let arc = |one: &Moving<D>| one.swing * f64::min(one.motion.turn.length(), 2.0);
        let closing = (a.motion.shift - b.motion.shift).length() + arc(a) + arc(b);
        let contact = find(self.contacts, self.bodies[1].id, parts).filter(|_| self.is_rigid());
        let undisturbed = self.paths.iter().all(|path| path.len() == 1);
        let (solved, room) =
            (contact.is_some(), contact.map_or(0.0, |contact| unwatched_room(self.bodies, contact.least_gap())));
        if closing == 0.0 || (undisturbed && closing < room) {
            return None;
        }
        let start = separation(a.piece, b.piece);
        let dip = |one: &Moving<D>| arc(one) * f64::min(one.motion.turn.length(), 1.0);
        let watch = self.watch(stage.env, [start.distance, dip(a) + dip(b)], solved, undisturbed);
        let (Watch::Exact(target) | Watch::Deep(target)) = watch;
        if start.distance - closing > target {
            return None;
        }
        let hit = first_within(a, b, start.normal, [target, 0.1 * (start.distance.min(0.0) - target)], 1.0, INTERVALS)?;
        surface(stage.hooks, self.bodies, parts, hit.normal)?;
        // Pieces that touch from the start and close at once meet at once. Otherwise only turning brings them deeper.
        let walked_in = !self.is_rigid()
            && self.meetings <= STRICT_MEETINGS[0]
            && (a.motion.shift - b.motion.shift).dot(start.normal) * hit.fraction > 0.5 * (start.distance - target);
        let straight = a.swing + b.swing == 0.0 || walked_in;
        match watch {
            Watch::Exact(_)
                if start.distance > 1e-3 * stage.env.tolerances.touch()
                    || (straight && hit.normal.dot(start.normal) > 0.999) =>
            {
                Some(
                    first_touch(a, b, start.normal, 0.0, hit.fraction, INTERVALS)
                        .map_or(hit.fraction, |touch| touch.fraction),
                )
            }
            _ => Some(hit.fraction),
        }
    }

    fn inradius(&self) -> f64 {
        f64::min(self.bodies[0].collider.inradius, self.bodies[1].collider.inradius)
    }

    /// `dip` is how far turning may bend the pieces' ways into each other.
    fn watch(&self, env: &Env<D>, [distance, dip]: [f64; 2], solved: bool, undisturbed: bool) -> Watch {
        let [a, b] = self.bodies;
        let skin = f64::min(a.collider.skin, b.collider.skin);
        let graze = env.tolerances.graze(skin);
        let bounded = |target: f64| target.max(-DEEPEST * self.inradius()).min(distance - graze);
        let touching = distance <= env.tolerances.touch();
        if !self.is_rigid() && touching && dip > 0.1 * graze && self.meetings >= STRICT_MEETINGS[0] {
            // No change of velocity keeps a spinning body from curving into a character again at once.
            return Watch::Deep(bounded(distance.min(0.0) - graze - dip));
        }
        if !self.is_rigid() {
            // The slack is tiny, or a character that leans gently on another would creep into it.
            let slack = if a.character.is_some() && b.character.is_some() { 0.01 * graze } else { graze };
            return Watch::Exact(f64::min(-graze, distance - slack));
        }
        let bouncy = a.may_bounce() || b.may_bounce();
        let weary = self.meetings >= STRICT_MEETINGS[usize::from(bouncy)];
        if (solved && undisturbed) || (weary && (solved || touching)) {
            return Watch::Deep(bounded(f64::min(-self.inradius(), distance - 0.25 * self.inradius())));
        }
        let crowded = a.memory.crowded || b.memory.crowded || a.is_sleeping() || b.is_sleeping();
        let lenient = solved || (!bouncy && (crowded || self.meetings > 0));
        Watch::Exact(bounded(distance.min(0.0) - if lenient { skin } else { graze }))
    }
}
