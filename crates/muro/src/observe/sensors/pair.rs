//! When one shape of a body enters and leaves one sensor.

use crate::base::tolerance::{EXIT_PRECISION, MOST_STAYS, SENSOR_SLACK, SENSOR_THICKNESS, SHORTEST_CHECK, Tolerances};
use crate::base::{ColliderId, Event, EventKind};
use crate::body::{Body, BodyKind, Member};
use crate::guard::Stretch;
use muro_geometry::raw::{
    GO_ON, Motion, Moving, Probe, QUERY_BUDGET, first_touch, probe_of, search_moving, separation, touch_point,
};
use muro_geometry::{Aabb, Dim, Pose, Shape, Vector};

/// A time for which two pieces overlap, in fractions of a leg.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stay<D: Dim> {
    enter: Crossing<D>,
    /// `None` if it outlasts the leg.
    exit: Option<Crossing<D>>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Crossing<D: Dim> {
    fraction: f64,
    parts: [u64; 2],
    point: D::Vector,
    normal: D::Vector,
}

impl<D: Dim> Crossing<D> {
    fn at(parts: [u64; 2], a: &Moving<D>, b: &Moving<D>, fraction: f64) -> Self {
        let a = a.at(fraction);
        let b = b.at(fraction);
        let apart = separation(&a, &b);
        Self { fraction, parts, point: touch_point(&a, &b, &apart), normal: apart.normal }
    }

    /// For a pair that is apart without having been seen to part.
    fn jump(point: D::Vector) -> Self {
        Self { point, ..Self::default() }
    }

    pub fn event(&self, kind: EventKind, time: f64, ids: [ColliderId; 2]) -> Event<D> {
        Event { normal: self.normal, parts: self.parts, ..Event::between(kind, time, ids, self.point) }
    }
}

/// Takes an entry or exit, with the step's fraction at which it happens.
type Report<'r, D> = &'r mut dyn FnMut(EventKind, f64, &Crossing<D>);

/// One of a body's shapes.
#[derive(Clone, Copy)]
pub(super) struct Party<'a, D: Dim> {
    body: &'a Body<D>,
    pub member: Member<'a, D>,
    shape: &'a Shape<D>,
}

impl<'a, D: Dim> Party<'a, D> {
    pub fn of(body: &'a Body<D>, member: Member<'a, D>) -> Self {
        let shape = body.colliders.as_ref().and_then(|_| body.makeup().shape_of(&member));
        Self { body, member, shape: shape.unwrap_or(body.form.solid()) }
    }

    /// Whether a sensor watches it.
    pub fn is_watched_by(&self, sensor: &Self) -> bool {
        sensor.member.sensor
            && sensor.body.enabled
            && self.body.enabled
            && self.body.kind != BodyKind::Static
            && self.body.id != sensor.body.id
            && self.body.may_meet_as(sensor.body, [self.member.layers, sensor.member.layers])
    }

    fn has(&self, part: u64) -> bool {
        self.body.makeup().has_part(&self.member, part)
    }
}

/// A box around a shape throughout a motion from `pose`.
pub(super) fn swept_bounds<D: Dim>(shape: &Shape<D>, pose: &Pose<D>, motion: &Motion<D>) -> Aabb<D> {
    let bounds = shape.bounds_at(pose);
    let reach = ((bounds.centre() - motion.pivot).abs() + bounds.half()).length();
    bounds.grown(reach * motion.turn.length().min(2.0)).swept(motion.shift)
}

/// A shape and a sensor.
pub(super) struct SensorPair<'a, D: Dim> {
    pub parties: [Party<'a, D>; 2],
    pub tolerances: Tolerances,
    pub inside: &'a mut bool,
    pub stays: &'a mut Vec<Stay<D>>,
}

impl<D: Dim> SensorPair<'_, D> {
    /// Follows both through a step. A body that is crushed leaves at that moment.
    pub fn follow(&mut self, paths: [&[Stretch<D>]; 2], report: Report<D>) {
        let ([.., own], [.., theirs]) = (paths[0], paths[1]) else { return };
        self.sweep_legs(paths, report);
        let end = f64::min(own.leg.span()[1], theirs.leg.span()[1]);
        if end < 1.0 && std::mem::take(self.inside) {
            report(EventKind::SensorExit, end, &Crossing::jump(own.leg.end().position));
        }
    }

    /// Goes through the times in which both are on one leg. A leg may take no time, and is swept all the same.
    pub fn sweep_legs(&mut self, paths: [&[Stretch<D>]; 2], report: Report<D>) {
        let ([.., own], [.., theirs]) = (paths[0], paths[1]) else { return };
        let last = [own.leg, theirs.leg];
        let mut rest = paths;
        let mut time = 0.0;
        let leg_end = |legs: &[Stretch<D>]| legs.first().map_or(f64::INFINITY, |first| first.leg.span()[1]);
        let stop = f64::min(last[0].span()[1], last[1].span()[1]);
        while let end = f64::min(leg_end(rest[0]), leg_end(rest[1]))
            && end <= stop
        {
            let courses = [0, 1].map(|side| match rest[side] {
                [first, ..] => first.leg.between([time, end]),
                [] => (last[side].end(), Motion::STILL),
            });
            self.collect_stays(&courses);
            let origin = courses[0].0.position;
            self.merge_stays(origin, &mut |kind, share, at| report(kind, time + (end - time) * share, at));
            rest = rest.map(|legs| if leg_end(legs) <= end { &legs[1..] } else { legs });
            time = end;
        }
    }

    fn collect_stays(&mut self, [(pose, motion), (sensor_pose, sensor_motion)]: &[(Pose<D>, Motion<D>); 2]) {
        let [visitor, sensor] = self.parties;
        let margin = self.tolerances.touch();
        let zone = swept_bounds(sensor.shape, sensor_pose, sensor_motion).grown(margin);
        self.stays.clear();
        search_moving(visitor.shape, pose, motion, &Probe::covering(&zone), GO_ON, &mut |own| {
            let moving = Moving::new(&own.piece, motion);
            let probe = probe_of(&moving).grown(margin);
            search_moving(sensor.shape, sensor_pose, sensor_motion, &probe, GO_ON, &mut |found| {
                if visitor.has(own.part) && sensor.has(found.part) {
                    self.add_stays([own.part, found.part], &moving, &Moving::new(&found.piece, sensor_motion));
                }
                GO_ON
            });
            GO_ON
        });
        self.stays.sort_unstable_by(|Stay { enter: a, .. }, Stay { enter: b, .. }| {
            a.fraction.total_cmp(&b.fraction).then(a.parts.cmp(&b.parts))
        });
    }

    /// Reports where the union of the stays begins and ends.
    fn merge_stays(&mut self, origin: D::Vector, report: Report<D>) {
        let mut exit = Some(Crossing::jump(origin));
        for stay in self.stays.iter() {
            let Some(so_far) = exit else { break };
            if *self.inside && stay.enter.fraction > so_far.fraction {
                report(EventKind::SensorExit, so_far.fraction, &so_far);
                *self.inside = false;
            }
            if !std::mem::replace(self.inside, true) {
                report(EventKind::SensorEnter, stay.enter.fraction, &stay.enter);
            }
            exit = stay.exit.map(|own| if own.fraction > so_far.fraction { own } else { so_far });
        }
        if let Some(exit) = exit
            && std::mem::take(self.inside)
        {
            report(EventKind::SensorExit, exit.fraction, &exit);
        }
    }

    fn add_stays(&mut self, parts: [u64; 2], a: &Moving<D>, b: &Moving<D>) {
        // A piece with thickness enters by overlapping, so that sliding flush past a sensor is no entry. One without
        // enters by touching, or it would be outside at every seam. It leaves a little farther out than it enters.
        let band = self.tolerances.sensor_band();
        let enter_at = if a.piece.inradius() > SENSOR_THICKNESS * band { -2.0 * band } else { band };
        let exit_at = enter_at + band;
        let start = separation(a.piece, b.piece).distance;
        let closing = (a.motion.shift - b.motion.shift).length() + arc(a) + arc(b);
        // With this slack, rounding cannot change the verdict on a pair that has not moved since its last sweep.
        let starts_inside =
            start <= if *self.inside { exit_at + SENSOR_SLACK * band } else { enter_at - SENSOR_SLACK * band };
        if !starts_inside && (closing == 0.0 || start - closing > enter_at) {
            return;
        }
        let mut next = if starts_inside { Some(0.0) } else { next_entry(a, b, 0.0, enter_at) };
        for _ in 0..MOST_STAYS {
            let Some(from) = next else { return };
            let until = (closing > 0.0).then(|| next_exit(a, b, from, exit_at, self.tolerances.touch())).flatten();
            let enter = if from == 0.0 && *self.inside {
                Crossing { parts, ..Crossing::default() }
            } else {
                Crossing::at(parts, a, b, from)
            };
            self.stays.push(Stay { enter, exit: until.map(|fraction| Crossing::at(parts, a, b, fraction)) });
            // Convex pieces that go straight overlap only once.
            next = until.filter(|_| arc(a) + arc(b) > 0.0).and_then(|from| next_entry(a, b, from, enter_at));
        }
    }
}

/// The longest way that the turn alone takes any point of the core.
fn arc<D: Dim>(one: &Moving<D>) -> f64 {
    one.swing * one.motion.turn.length()
}

/// The first fraction from `from` on at which the pieces' signed distance falls to `level`.
fn next_entry<D: Dim>(a: &Moving<D>, b: &Moving<D>, from: f64, level: f64) -> Option<f64> {
    let rest = |one: &Moving<D>| {
        let Motion { pivot, shift, turn } = *one.motion;
        Motion { pivot: pivot + shift * from, shift: shift * (1.0 - from), turn: turn * (1.0 - from) }
    };
    let pieces = [a.at(from), b.at(from)];
    let motions = [rest(a), rest(b)];
    let [a, b] = [0, 1].map(|side| Moving::new(&pieces[side], &motions[side]));
    let touch = first_touch(&a, &b, separation(a.piece, b.piece).normal, level, 1.0, QUERY_BUDGET)?;
    (!touch.gave_up).then_some(from + (1.0 - from) * touch.fraction)
}

/// The first fraction after `from` at which the pieces' signed distance exceeds `level`. It may overlook a parting
/// by less than `resolution`.
///
/// Without turns the distance is convex in time, so within an interval it is at most the larger of its end values.
/// Holding both pieces at their rotations of the interval's middle changes it by at most half of their arcs, at the
/// ends and within. So it is at most that larger value plus the arcs.
fn next_exit<D: Dim>(a: &Moving<D>, b: &Moving<D>, from: f64, level: f64, resolution: f64) -> Option<f64> {
    let distance = |fraction| separation(&a.at(fraction), &b.at(fraction)).distance;
    let mut inside = from;
    let mut known = distance(from);
    let mut length = 1.0 - from;
    let mut outside = f64::INFINITY;
    while inside < 1.0 && outside - inside > EXIT_PRECISION {
        let next = (inside + length.min(0.5 * (outside - inside))).min(1.0);
        let there = distance(next);
        let tried = next - inside;
        let doubt = (arc(a) + arc(b)) * tried;
        if there > level {
            outside = next;
        } else if known.max(there) + doubt <= level || doubt <= resolution || tried <= SHORTEST_CHECK {
            inside = next;
            known = there;
            length = f64::max(2.0 * tried, SHORTEST_CHECK);
        } else {
            length = 0.5 * tried;
        }
    }
    (outside <= 1.0).then_some(outside)
}
