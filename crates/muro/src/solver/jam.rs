//! Tells whether a moving wall is blocked, from what a solver has made of its push.
//!
//! A wall is blocked when the bodies before it have no way left to give. Its impulse then no longer goes into their
//! weight and their momentum, but into other walls. So it is blocked when that impulse is many times what those two
//! explain, or when it would shoot a body out of a wedge at many times its own speed.

use crate::base::tolerance::{ALWAYS_RIGID, JAM_SHARE, JAM_SOFTNESS, JAMMED, LATEST_HALT};
use crate::base::{StepContext, Twist};
use crate::body::{Body, Coast, WhenBlocked};
use crate::contact::{Contact, widen};
use crate::guard::Blockage;
use muro_geometry::{Dim, Vector};

/// A moving wall that cannot go on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Jam<D: Dim> {
    /// The slot of the body on which it presses hardest.
    pub body: u32,
    /// Its time is a fraction of the span that was solved.
    pub blockage: Blockage<D>,
    /// The impulse from which a contact is part of the jam.
    threshold: f64,
    /// How soft those would have to be for the wall to go on, in speed for each unit of impulse.
    pub softness: f64,
}

impl<D: Dim> Jam<D> {
    /// Whether a contact with this impulse is part of it.
    pub fn includes(&self, impulse: f64) -> bool {
        impulse >= self.threshold
    }
}

/// A contact that bears a load.
#[derive(Clone, Copy, Debug)]
struct Load<D: Dim> {
    slots: [u32; 2],
    with_wall: bool,
    impulse: f64,
    point: D::Vector,
    normal: D::Vector,
    /// Of the wall there.
    velocity: D::Vector,
}

impl<D: Dim> Load<D> {
    /// The work that the wall does there.
    fn work(&self) -> f64 {
        -self.impulse * self.velocity.dot(self.normal)
    }
}

#[derive(Debug, Default)]
pub(crate) struct JamCheck<D: Dim> {
    loads: Vec<Load<D>>,
    /// The impulse that the bodies' weight and their changes of momentum explain.
    explained: f64,
    /// What their weight alone explains.
    weight: f64,
    /// The greatest speed of any body, before and after.
    fastest: [f64; 2],
    /// Each load times the gap that it closed, summed.
    gaps: f64,
    /// How many there are, and the speed at which one may be pushed out of a heap.
    bodies: usize,
    popping: f64,
}

impl<D: Dim> JamCheck<D> {
    pub(super) fn begin(&mut self) {
        self.loads.clear();
        self.explained = 0.0;
        self.weight = 0.0;
        self.fastest = [0.0; 2];
        self.gaps = 0.0;
        self.bodies = 0;
    }

    pub(super) fn add_body(&mut self, context: &StepContext<D>, mass: f64, before: D::Vector, course: Coast<D>) {
        let gain = context.heaviest_gravity() * context.seconds;
        self.explained += mass * (gain + (course.end.linear - before).length());
        self.weight += mass * gain;
        self.bodies += 1;
        self.popping = context.tolerances.push_out();
        self.fastest[0] = self.fastest[0].max(before.length() + gain);
        self.fastest[1] = self.fastest[1].max(course.end.linear.length());
    }

    /// `wall` is the other body's velocity at the owner's centre, if it is a wall.
    pub(super) fn add_contact(&mut self, owner: u32, centre: D::Vector, contact: &Contact, wall: Twist<D>) {
        let impulse = f64::from(contact.total_normal_impulse);
        if impulse > 0.0 {
            let arm = contact.load_arm::<D>();
            self.gaps += impulse * contact.least_gap().max(0.0);
            self.loads.push(Load {
                slots: [owner, contact.other_slot],
                with_wall: contact.with_wall,
                impulse,
                point: centre + arm,
                normal: widen::<D>(contact.normal),
                velocity: wall.at(arm),
            });
        }
    }

    /// A joint with a wall can hold a body against a moving one, as that wall itself would. It never halts its own wall.
    pub(super) fn add_anchor(&mut self, slots: [u32; 2], point: D::Vector, impulse: D::Vector) {
        let load = |normal: D::Vector| Load {
            slots,
            with_wall: true,
            impulse: impulse.length(),
            point,
            normal,
            velocity: Vector::ZERO,
        };
        self.loads.extend((-impulse).unit().map(load));
    }

    /// The jam in a span of `seconds`, if there is one.
    pub(super) fn verdict(&self, seconds: f64) -> Option<Jam<D>> {
        let walls = || self.loads.iter().filter(|load| load.with_wall);
        // Walls that only carry a load round, or hold it between them, do no work on it.
        let work: f64 = walls().map(Load::work).sum();
        let hardest = walls().max_by(|a, b| a.work().total_cmp(&b.work())).filter(|_| work > 0.0)?;
        let speed = hardest.velocity.length();
        let is_pressed = work > JAMMED * self.explained * speed;
        let fastest_wall = walls().map(|load| load.velocity.length()).fold(0.0, f64::max);
        // In a heap, a small body may well pop out from between two others.
        let pop = if self.bodies > ALWAYS_RIGID { self.popping } else { 0.0 };
        let is_shot = self.fastest[1] > JAMMED * fastest_wall + 2.0 * self.fastest[0] + pop;
        let opposition = |load: &&Load<D>| -load.impulse * load.normal.dot(hardest.normal);
        // No wall blocks itself: what is wedged between its own parts can go along with it.
        let others = walls().filter(|load| load.slots[1] != hardest.slots[1]);
        let against = others.max_by(|a, b| opposition(a).total_cmp(&opposition(b)))?;
        if !((is_pressed || is_shot) && opposition(&against) > 0.0) {
            return None;
        }
        // By virtual work, the wall can go on until the gaps between the loaded bodies have closed.
        let time = f64::min(self.gaps / (work * seconds), LATEST_HALT);
        let squeeze = Some((against.slots[1], (1.0 - time) * seconds * hardest.work() / hardest.impulse));
        let blockage = Blockage { wall: hardest.slots[1], time, point: hardest.point, normal: hardest.normal, squeeze };
        Some(Jam {
            body: hardest.slots[0],
            blockage,
            threshold: JAM_SHARE * hardest.impulse,
            softness: JAM_SOFTNESS * speed / self.weight,
        })
    }

    /// The slots of the bodies that are crushed so that the wall can go on, some of them more than once. If there are
    /// none, it has to halt.
    pub fn victims(&self, jam: &Jam<D>, bodies: &[Body<D>]) -> impl Iterator<Item = u32> {
        let Jam { blockage: Blockage { wall, .. }, threshold, .. } = *jam;
        let crushes = bodies[wall as usize].when_blocked == WhenBlocked::Crush;
        let loads = self.loads.iter().filter(move |load| load.impulse >= threshold);
        let pressed = loads.flat_map(move |load| load.slots.map(|slot| (slot, load.slots[1] == wall)));
        pressed.filter_map(move |(slot, by_wall)| {
            let body = &bodies[slot as usize];
            (body.is_mover() && (body.crushable || (crushes && by_wall))).then_some(slot)
        })
    }
}
