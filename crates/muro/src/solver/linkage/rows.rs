//! The rows of one joint. Those of angles are scaled by the joint's reach, so that every speed is a linear one.

use std::f64::consts::TAU;

use muro_geometry::{Dim, Vector};

use super::Coupling;
use super::tension::damping_of;
use crate::base::tolerance::{
    CLOSED_GAP, FAR_LIMIT, HARMLESS_STIFFNESS, JOINT_HARDNESS, JOINT_PLAY, SERVO_RATE, STRAINED_HARDNESS,
    STRONGEST_MOTOR, TINY, UNDAMPED_STIFFNESS,
};
use crate::base::{StepContext, Twist};
use crate::joint::{AXES, Frames, Freedom, JointAxis, Motor, Rules, Spring};
use crate::solver::assembly::{Assembly, AssemblyBody, Bond, BondLaw};

/// Which of an axis's forces a row gives.
#[derive(Clone, Copy, Debug)]
pub(super) enum Part {
    Limit,
    Motor,
    Spring,
}

/// What a bond stands for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Label<D: Dim> {
    pub coupling: u32,
    /// The axis and the force that it is kept as, after it has been multiplied by `scale`.
    pub store: Option<(u8, Part)>,
    pub scale: f64,
    /// A unit of its impulse on the second body, about the anchor.
    pub effect: Twist<D>,
}

/// One axis of a joint, in its scale.
#[derive(Clone, Copy)]
struct Line<D: Dim> {
    axis: usize,
    scale: f64,
    position: f64,
    /// How far it would go in the span, at the velocities so far.
    way: f64,
    effect: Twist<D>,
    /// A row whose speed is the mean at which the position really grows.
    bond: Bond<D>,
}

pub(super) struct RowMaker<'a, D: Dim> {
    pub context: &'a StepContext<D>,
    pub coupling: &'a Coupling<D>,
    pub number: u32,
    pub plain: &'a [AssemblyBody<D>],
    pub assembly: &'a mut Assembly<D>,
    pub labels: &'a mut Vec<Label<D>>,
    pub reach: f64,
    pub graze: f64,
    /// The seconds for which motors and springs act.
    pub driven: f64,
    /// Of the whole assembly.
    pub mass: f64,
    pub is_strained: bool,
    /// It is raised to the speed that any motor wants.
    pub speed: &'a mut f64,
}

impl<D: Dim> RowMaker<'_, D> {
    pub fn add_rows(mut self, rules: &Rules) {
        let turns = (0..AXES).any(|axis| Frames::<D>::is_angular(axis) && rules.freedoms[axis].acts());
        let gradients = if turns { self.coupling.frames.gradients() } else { [Vector::ZERO; AXES] };
        for (axis, freedom) in rules.freedoms.iter().enumerate().filter(|(_, freedom)| freedom.acts()) {
            let line = self.line(axis, gradients[axis]);
            self.add_limits(&line, freedom);
            if self.driven > 0.0 {
                freedom.motor.iter().for_each(|motor| self.add_motor(&line, motor, freedom.limits));
                freedom.spring.iter().for_each(|spring| self.add_spring(&line, spring));
                self.add_bounded(&line, 0.0, freedom.friction, None);
            }
            if axis == JointAxis::Distance as usize {
                self.add_tautness(&line);
            }
        }
        if rules.pull * self.driven > 0.0 {
            self.add_pull(rules.pull);
        }
    }

    fn line(&self, axis: usize, gradient: D::Angular) -> Line<D> {
        let Coupling { frames, start, end, .. } = self.coupling;
        let scale = if Frames::<D>::is_angular(axis) { self.reach } else { 1.0 };
        let (effect, points) = match Frames::<D>::is_angular(axis) {
            true => (Twist { linear: Vector::ZERO, angular: gradient * scale }, [Vector::ZERO; 2]),
            false if axis == JointAxis::Distance as usize => {
                (Twist::straight(frames.direction(axis)), frames.0.map(|own| own.position))
            }
            false => (Twist::straight(frames.direction(axis)), [frames.0[1].position; 2]),
        };
        let way = (end[axis] - start[axis]) * scale;
        let mut bond = self.bond(effect, points);
        let so_far =
            |member: u32| self.assembly.bodies.get(member as usize).map(|body| body.course.mean - body.parting);
        bond.offset = way / self.assembly.seconds - bond.speed(so_far);
        Line { axis, scale, position: start[axis] * scale, way, effect, bond }
    }

    /// A row that has this effect on the second body and the opposite on the first, at these points.
    fn bond(&self, effect: Twist<D>, points: [D::Vector; 2]) -> Bond<D> {
        let members = self.coupling.members;
        let measure = |side: usize| {
            let arm = self.plain.get(members[side] as usize).map_or(Vector::ZERO, |body| points[side] - body.centre);
            Twist { angular: effect.angular + D::cross(arm, effect.linear), ..effect }
        };
        let softness = 1.0 / (self.mass * if self.is_strained { STRAINED_HARDNESS } else { JOINT_HARDNESS });
        let measures = [measure(0) * -1.0, measure(1)];
        Bond { members, measures, offset: 0.0, law: BondLaw::Hold, softness, closing: 0.0, parting: 0.0, impulse: 0.0 }
    }

    /// `sign` is −1 if the row is its line turned round.
    fn add(&mut self, line: &Line<D>, mut bond: Bond<D>, part: Option<Part>, sign: f64) {
        bond.impulse = part.map_or(0.0, |part| self.coupling.impulses[line.axis][part as usize] * sign / line.scale);
        if bond.law == BondLaw::Push {
            bond.impulse = bond.impulse.max(0.0);
        }
        self.assembly.bonds.push(bond);
        let store = part.map(|part| (line.axis as u8, part));
        self.labels.push(Label { coupling: self.number, store, scale: sign * line.scale, effect: line.effect * sign });
    }

    /// The speed at which an error is made up.
    fn parting(&self, error: f64) -> f64 {
        let most = self.context.tolerances.push_out() + self.assembly.haste;
        if error.abs() > JOINT_PLAY * self.graze { (-error / self.assembly.seconds).clamp(-most, most) } else { 0.0 }
    }

    fn add_limits(&mut self, line: &Line<D>, freedom: &Freedom) {
        let [low, high] = freedom.limits.map(|limit| limit * line.scale);
        if freedom.is_locked() {
            return self.add(
                line,
                Bond { parting: self.parting(line.position - low), ..line.bond },
                Some(Part::Limit),
                1.0,
            );
        }
        for (sign, gap) in [(1.0, line.position - low), (-1.0, high - line.position)] {
            let bears = self.coupling.impulses[line.axis][Part::Limit as usize] * sign > 0.0;
            if gap.is_finite() && (bears || gap + 2.0 * f64::min(line.way * sign, 0.0) < FAR_LIMIT * self.reach) {
                let closing = if gap > CLOSED_GAP * self.graze { gap / self.assembly.seconds } else { 0.0 };
                let measures = line.bond.measures.map(|measure| measure * sign);
                let parting = self.parting(gap.min(0.0));
                let bond = Bond {
                    measures,
                    offset: line.bond.offset * sign,
                    law: BondLaw::Push,
                    closing,
                    parting,
                    ..line.bond
                };
                self.add(line, bond, Some(Part::Limit), sign);
            }
        }
    }

    /// The speed that a unit of impulse gives the two bodies alone. A body that turns about the joint has its whole weight to
    /// swing, and one that slides does not turn.
    fn yielding(&self, line: &Line<D>) -> f64 {
        let Coupling { members, frames, .. } = self.coupling;
        let of_side = |side: usize| {
            let body = self.plain.get(members[side] as usize)?;
            let own = line.effect.dot(&body.mobility.respond(line.effect));
            let square = line.effect.angular.length_squared();
            if square == 0.0 {
                return Some(own);
            }
            let swung = D::swing(line.effect.angular, frames.0[side].position - body.centre).length_squared();
            Some(own / (1.0 + own * body.mass * swung / (square * square)))
        };
        (0..2).filter_map(of_side).sum()
    }

    /// The speed with which a force that gives this `acceleration` makes up an error, and can still stop in time.
    fn homing(&self, error: f64, acceleration: f64) -> f64 {
        let rate = SERVO_RATE.min(0.5 / self.assembly.seconds);
        if error > 0.0 { f64::min(error * rate, (acceleration * error).sqrt()) } else { 0.0 }
    }

    fn add_motor(&mut self, line: &Line<D>, motor: &Motor, limits: [f64; 2]) {
        let most = motor.speed * line.scale;
        let speed = motor.target.map_or(most, |target| {
            let error = target * line.scale - line.position;
            self.homing(error.abs(), motor.max_force / line.scale * self.yielding(line)).min(most).copysign(error)
        });
        // It does not strain against its own limits.
        let [low, high] = limits.map(|limit| (limit * line.scale - line.position) / self.assembly.seconds);
        self.add_bounded(line, speed.max(low.min(0.0)).min(high.max(0.0)), motor.max_force, Some(Part::Motor));
    }

    /// The greatest impulse of a force that wants this speed.
    fn bound(&mut self, force: f64, speed: f64) -> f64 {
        *self.speed = self.speed.max(speed);
        let times = if self.is_strained { 1.0 } else { STRONGEST_MOTOR };
        f64::min(force * self.driven, times * self.mass * (self.context.tolerances.metre + speed))
    }

    fn add_bounded(&mut self, line: &Line<D>, speed: f64, force: f64, part: Option<Part>) {
        if force > 0.0 {
            let law = BondLaw::Bounded(self.bound(force / line.scale, speed.abs()));
            self.add(line, Bond { offset: line.bond.offset - speed, law, ..line.bond }, part, 1.0);
        }
    }

    /// The force is that at the start, less half of what the change of speed will add to it (Newmark, 1959). That is stable at
    /// any stiffness, and takes no energy.
    fn add_spring(&mut self, line: &Line<D>, spring: &Spring) {
        let seconds = self.assembly.seconds;
        let mass = 1.0 / self.yielding(line);
        if !mass.is_finite() {
            return;
        }
        let pulse = TAU * spring.hertz;
        let stiffness = mass * pulse * pulse;
        let inertia = 0.5 * stiffness * seconds;
        let drag = inertia + 2.0 * mass * spring.damping_ratio * pulse;
        let before =
            line.bond.offset + line.bond.speed(|member| self.plain.get(member as usize).map(|body| body.before));
        let kept = before * (1.0 - damping_of(pulse * pulse * seconds * seconds));
        let force = stiffness * (line.position - spring.rest.unwrap_or(0.0) * line.scale) - inertia * kept;
        let softness = line.bond.softness.max(1.0 / (drag * self.driven));
        let bond = Bond { offset: line.bond.offset + force / drag, law: BondLaw::Spring, softness, ..line.bond };
        self.add(line, bond, Some(Part::Spring), 1.0);
    }

    /// A taut rope is stiff across its length too. Between light bodies, that must be part of the solve.
    fn add_tautness(&mut self, line: &Line<D>) {
        let Coupling { frames, forces, impulses, .. } = self.coupling;
        let seconds = self.assembly.seconds;
        let steady = forces[line.axis].iter().map(|&force| f64::from(force)).sum::<f64>() * seconds;
        let pull = -f64::min(steady, impulses[line.axis].iter().sum());
        let mass = seconds * pull / line.position.max(self.graze);
        let stiffness = mass * self.yielding(line);
        if stiffness < HARMLESS_STIFFNESS * UNDAMPED_STIFFNESS {
            return;
        }
        let first = D::perpendicular(line.effect.linear);
        for across in [first, D::lower(D::lift(line.effect.linear).cross(D::lift(first)))].into_iter().take(D::N - 1) {
            let effect = Twist::straight(across);
            let bond = self.bond(effect, frames.0.map(|own| own.position));
            let before = bond.speed(|member| self.plain.get(member as usize).map(|body| body.before));
            let bond = Bond {
                offset: -before * (1.0 - damping_of(stiffness)) * (-steady / pull).max(0.0),
                law: BondLaw::Spring,
                softness: 1.0 / mass,
                ..bond
            };
            self.add(&Line { effect, ..*line }, bond, None, 1.0);
        }
    }

    /// A grab's rows share one bound, so that it pulls equally hard in every direction.
    fn add_pull(&mut self, force: f64) {
        let error = self.coupling.start[JointAxis::Distance as usize];
        let speed = self.homing(error, force * self.yielding(&self.line(0, Vector::ZERO)));
        let limit = self.bound(force, speed);
        for axis in 0..D::N {
            let line = self.line(axis, Vector::ZERO);
            let law = if axis + 1 < D::N { BondLaw::WithNext } else { BondLaw::Bounded(limit) };
            let offset = line.bond.offset + speed * line.position / error.max(TINY);
            self.add(&line, Bond { offset, law, ..line.bond }, Some(Part::Motor), 1.0);
        }
    }
}
