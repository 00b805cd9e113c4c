//! When two moving bodies first meet on their paths.

use super::path::{Path, Paths};
use crate::base::tolerance::{
    BARELY_APART, CHARACTER_SLACK, CURVING_DIP, DEEP_LENIENCE, DEEPEST, FEW_PARTS, FURTHER_SINKING, INTERVALS,
    LEAST_UNWATCHED, LENIENT_DEPTH, MEETINGS_BEFORE_CURVING, MOST_CLUSTERS_JOINED, PAIR_PRECISION, SAME_NORMAL,
};
use crate::base::{BodyId, StepContext};
use crate::body::{Body, mixed_surface};
use crate::contact::{
    Contact, Contacts, Plans, find_contact, for_part_pairs, is_with_character, pair_depth, pair_separation, pair_skin,
    unwatched_clearance,
};
use crate::guard::{Leg, StepView, Stretch};
use muro_geometry::raw::simd::prefetch;
use muro_geometry::raw::{GO_ON, Motion, Moving, Piece, first_within, probe_of, search_moving, separation};
use muro_geometry::{Dim, Pose, Vector};

/// Ordered by time, and then by id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Meeting {
    /// The bits of a fraction, which order as the fractions do.
    pub time: u64,
    ids: [BodyId; 2],
    pub slots: [u32; 2],
    /// Those of both paths when this was found. It is void once either has been made again.
    pub revisions: [u32; 2],
}

/// Every body's path as it stands.
pub(super) struct Routes<'a, D: Dim> {
    pub view: StepView<'a, D>,
    pub plans: &'a Plans<D>,
    pub contacts: &'a Contacts,
    pub paths: &'a Paths<D>,
}

impl<D: Dim> Routes<'_, D> {
    /// Has all that is read of each pair's second body fetched at once. Meetings come in no order of place.
    pub fn prefetch(&self, pairs: &[[u32; 2]]) {
        pairs.iter().for_each(|&[_, slot]| prefetch(Some(self.view.body(slot)), Body::<D>::SHAPE_END));
        for rank in pairs.iter().filter_map(|&[_, slot]| self.plans.rank(slot)) {
            self.paths.tracks.prefetch(rank);
            self.contacts.of(rank).iter().for_each(|contact| prefetch(Some(&contact.other), usize::MAX));
        }
    }

    /// The two bodies' first meeting from `from` on.
    pub fn first_meeting(&self, mut slots: [u32; 2], from: f64) -> Option<Meeting> {
        if self.view.body(slots[0]).id > self.view.body(slots[1]).id {
            slots.reverse();
        }
        let bodies = slots.map(|slot| self.view.body(slot));
        let ranks = slots.map(|slot| self.plans.rank(slot));
        let frozen_from = ranks.map(|rank| rank.map_or(f64::INFINITY, |rank| self.paths.list[rank].frozen_from));
        let both_frozen = f64::max(frozen_from[0], frozen_from[1]);
        if !bodies[0].meets(bodies[1], self.view.hooks) || both_frozen <= from {
            return None;
        }
        let asleep = ranks.iter().position(Option::is_none).map(|side| Stretch::passive(Leg::resting(bodies[side])));
        let paths = ranks.map(|rank| rank.map_or(asleep.as_slice(), |rank| self.paths.stretches(rank)));
        let counts =
            |count: fn(&Path<D>) -> u32| ranks.map(|rank| rank.map_or(0, |rank| count(&self.paths.list[rank])));
        let meetings = counts(|path| path.meetings);
        let clusters = ranks.map(|rank| self.paths.list[rank?].cluster);
        let clustered = clusters[0].is_some() && clusters[0] == clusters[1];
        let contacts = ranks[0].map_or(&[][..], |rank| self.contacts.of(rank));
        let is_tangled = counts(|path| path.clusters).iter().any(|&clusters| clusters > MOST_CLUSTERS_JOINED / 2);
        let pair = SweptPair { bodies, paths, contacts, meetings: meetings[0].max(meetings[1]), clustered, is_tangled };
        let time = pair.first_meeting(&self.view, from).filter(|&time| time < both_frozen)?;
        Some(Meeting {
            time: time.abs().to_bits(),
            ids: bodies.map(|body| body.id),
            slots,
            revisions: counts(|path| path.revision),
        })
    }
}

/// Two bodies, the lower id first, and what decides how closely they are watched.
struct SweptPair<'a, D: Dim> {
    bodies: [&'a Body<D>; 2],
    paths: [&'a [Stretch<D>]; 2],
    /// The first body's contacts in the solver.
    contacts: &'a [Contact],
    /// The most that either has met others in this step.
    meetings: u32,
    /// Both paths come from one cluster.
    clustered: bool,
    /// Either has been in many, which may be undoing each other.
    is_tangled: bool,
}

/// How deep two pieces must come to count as meeting, and when the meeting then is.
enum MeetingDepth {
    /// At their first touch.
    Exact(f64),
    /// At that depth.
    Deep(f64),
}

impl<D: Dim> SweptPair<'_, D> {
    /// The step's fraction at which they first meet from `from` on.
    fn first_meeting(&self, view: &StepView<D>, from: f64) -> Option<f64> {
        if view.context.discrete && !is_with_character(self.bodies) {
            return self.meeting_at_the_end();
        }
        let [mut own, mut theirs] = self.paths;
        let mut time = from;
        while let ([a, ..], [b, ..]) = (own, theirs) {
            let end = f64::min(a.leg.span()[1], b.leg.span()[1]);
            if end > time {
                let courses = [a.leg.between([time, end]), b.leg.between([time, end])];
                if let Some(fraction) = self.sweep(view, &courses) {
                    return Some(time + (end - time) * fraction);
                }
                time = end;
            }
            if a.leg.span()[1] <= end { own = &own[1..] } else { theirs = &theirs[1..] }
        }
        None
    }

    /// Whether the solver would see to their contacts.
    fn is_rigid(&self) -> bool {
        !self.bodies[0].blocks(self.bodies[1])
    }

    fn meeting_at_the_end(&self) -> Option<f64> {
        let [a, b] = [self.paths[0].last()?, self.paths[1].last()?];
        let closing = a.velocity_at(1.0).linear - b.velocity_at(1.0).linear;
        let mut meets = false;
        for_part_pairs(self.bodies, [&a.leg.end(), &b.leg.end()], 0.0, &mut |parts, a, b| {
            let apart = separation(a, b);
            meets |= apart.distance < 0.0
                && closing.dot(apart.normal) > 0.0
                && find_contact(self.contacts, self.bodies[1].id, parts).is_none();
        });
        (meets && !self.clustered).then_some(1.0)
    }

    /// The fraction of two simultaneous motions at which the bodies meet.
    fn sweep(
        &self,
        view: &StepView<D>,
        [(pose, motion), (other_pose, other_motion)]: &[(Pose<D>, Motion<D>); 2],
    ) -> Option<f64> {
        let [a, b] = self.bodies;
        let lever = |body: &Body<D>, pose, motion: &Motion<D>| (body.form.centre_at(pose) - motion.pivot).length();
        let levers = [lever(a, pose, motion), lever(b, other_pose, other_motion)];
        let offset = other_motion.pivot - motion.pivot;
        let closing = motion.shift - other_motion.shift;
        let nearest = if closing == Vector::ZERO {
            0.0
        } else {
            (offset.dot(closing) / closing.length_squared()).clamp(0.0, 1.0)
        };
        if (offset - closing * nearest).length() > a.form.extent + levers[0] + b.form.extent + levers[1] {
            return None;
        }
        let arc = |body: &Body<D>, lever: f64, motion: &Motion<D>| match body.form.swing + lever {
            0.0 => 0.0,
            swing => swing * f64::min(motion.turn.length(), 2.0),
        };
        let closing = closing.length() + arc(a, levers[0], motion) + arc(b, levers[1], other_motion);
        let mut first: Option<f64> = None;
        let mut sweep = |parts: [u64; 2], own: &Piece<D>, theirs: &Piece<D>| {
            let time = self.sweep_pieces(view, parts, [own, theirs], [motion, other_motion], closing);
            first = first.into_iter().chain(time).reduce(f64::min);
        };
        if b.form.true_parts().len() <= FEW_PARTS {
            for_part_pairs(self.bodies, [pose, other_pose], closing, &mut sweep);
            return first;
        }
        for (own, part) in a.form.true_parts().iter().zip(0..) {
            let piece = own.at(pose);
            let probe = probe_of(&Moving::new(&piece, motion));
            search_moving(b.form.solid(), other_pose, other_motion, &probe, GO_ON, &mut |found| {
                if b.form.origin(found.part) == found.part {
                    sweep([part, found.part], &piece, &found.piece);
                }
                GO_ON
            });
        }
        first
    }

    /// The same for two of their parts, which come nearer by at most `closing`.
    fn sweep_pieces(
        &self,
        view: &StepView<D>,
        parts: [u64; 2],
        pieces: [&Piece<D>; 2],
        motions: [&Motion<D>; 2],
        closing: f64,
    ) -> Option<f64> {
        let contact = find_contact(self.contacts, self.bodies[1].id, parts).filter(|_| self.is_rigid());
        // A walk has several legs even if nothing gets in its way.
        let is_plain =
            |side: usize| self.paths[side].len() == 1 || (self.bodies[side].character.is_some() && self.meetings == 0);
        let undisturbed = is_plain(0) && is_plain(1);
        let solved = contact.is_some();
        let room = contact.map_or(0.0, |contact| unwatched_clearance(self.bodies, parts, contact.least_gap()));
        if closing == 0.0 || (self.paths.iter().all(|path| path.len() == 1) && closing < room) {
            return None;
        }
        let start = pair_separation(pieces, pair_skin(self.bodies, parts), closing, contact);
        // No meeting is less deep than a touch.
        let shift = motions[0].shift - motions[1].shift;
        if start.distance > closing - shift.length() + shift.dot(start.normal).max(0.0) {
            return None;
        }
        let [a, b] = &[0, 1].map(|side| Moving::new(pieces[side], motions[side]));
        let dip = |one: &Moving<D>| one.arc() * f64::min(one.motion.turn.length(), 1.0);
        let inradius = pair_depth(self.bodies, parts);
        // Two that the game has put in each other did not get there by speed, and have no depth to be kept from.
        let is_placed = self.bodies.iter().any(|body| body.memory.edited);
        let meeting_depth =
            match is_placed && contact.is_some_and(|contact| contact.least_gap() < -LENIENT_DEPTH * inradius) {
                true => MeetingDepth::Deep(start.distance.min(0.0) - FURTHER_SINKING * inradius),
                false => self.meeting_depth(view.context, parts, start.distance, dip(a) + dip(b), solved, undisturbed),
            };
        let (MeetingDepth::Exact(target) | MeetingDepth::Deep(target)) = meeting_depth;
        if start.distance - closing > target {
            return None;
        }
        let hit = first_within(
            a,
            b,
            start.normal,
            [target, PAIR_PRECISION * (start.distance.min(0.0) - target)],
            1.0,
            INTERVALS,
        )?;
        mixed_surface(view.hooks, self.bodies, parts, hit.normal)?;
        // Pieces that touch from the start and close at once meet at once. Otherwise only turning brings them deeper.
        let walked_in = !self.is_rigid()
            && self.meetings <= MEETINGS_BEFORE_CURVING
            && (a.motion.shift - b.motion.shift).dot(start.normal) * hit.fraction > 0.5 * (start.distance - target);
        let straight = a.swing + b.swing == 0.0 || walked_in;
        match meeting_depth {
            MeetingDepth::Exact(_)
                if start.distance > BARELY_APART * view.context.tolerances.touch()
                    || (straight && hit.normal.dot(start.normal) > SAME_NORMAL) =>
            {
                let is_crowded = self.bodies.iter().any(|body| body.memory.crowded) && a.swing + b.swing > 0.0;
                let slack = if is_crowded { PAIR_PRECISION * view.context.tolerances.touch() } else { 0.0 };
                Some(
                    first_within(a, b, start.normal, [0.0, slack], hit.fraction, INTERVALS)
                        .map_or(hit.fraction, |touch| touch.fraction),
                )
            }
            _ => Some(hit.fraction),
        }
    }

    /// `dip` is how far turning may bend the pieces' ways into each other.
    fn meeting_depth(
        &self,
        context: &StepContext<D>,
        parts: [u64; 2],
        distance: f64,
        dip: f64,
        solved: bool,
        undisturbed: bool,
    ) -> MeetingDepth {
        let [a, b] = self.bodies;
        let skin = pair_skin(self.bodies, parts);
        let inradius = pair_depth(self.bodies, parts);
        let graze = context.tolerances.graze(skin);
        let is_busy = self.is_rigid() && self.meetings >= MEETINGS_BEFORE_CURVING;
        let headway = if is_busy { graze.max(LEAST_UNWATCHED * inradius) } else { graze };
        let bounded = |target: f64| {
            target.max(-DEEPEST * inradius).min(distance - if distance < -skin { headway } else { graze })
        };
        let touching = distance <= context.tolerances.touch();
        if !self.is_rigid() && self.clustered {
            return MeetingDepth::Deep(bounded(distance.min(0.0) - skin - dip));
        }
        if !self.is_rigid() && touching && dip > CURVING_DIP * graze && self.meetings >= MEETINGS_BEFORE_CURVING {
            // No change of velocity keeps one that turns from curving into the other again at once.
            return MeetingDepth::Deep(bounded(distance.min(0.0) - graze - dip));
        }
        if !self.is_rigid() {
            // The slack is tiny, or a character that leans gently on another would creep into it.
            return MeetingDepth::Exact(f64::min(-graze, distance - CHARACTER_SLACK * graze));
        }
        let bouncy = a.bounciness().max(b.bounciness()) > 0.0 && !(a.memory.loaded || b.memory.loaded);
        if (solved && undisturbed) || (self.clustered && (solved || touching)) {
            return MeetingDepth::Deep(bounded(f64::min(-inradius, distance - FURTHER_SINKING * inradius)));
        }
        let crowded = a.memory.crowded || b.memory.crowded || a.is_sleeping() || b.is_sleeping();
        let lenient = solved || self.clustered || (!bouncy && (crowded || self.meetings > 0));
        let has_room = distance > -LENIENT_DEPTH * inradius;
        let depth = if lenient { skin * if has_room { 1.0 } else { DEEP_LENIENCE } } else { graze };
        let target = bounded(distance.min(0.0) - depth);
        // Two that touch would meet at once, again and again, and time would stand still.
        if self.is_tangled && touching { MeetingDepth::Deep(target) } else { MeetingDepth::Exact(target) }
    }
}
