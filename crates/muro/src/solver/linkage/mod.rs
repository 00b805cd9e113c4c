//! Solves an assembly that has joints, so that they are closed at the end of its span, and not only to first order.
//!
//! The rows are those of the span's start, and each solve corrects their offsets by where the joints would really end. That is the
//! SHAKE method (Ryckaert, Ciccotti and Berendsen, 1977), which keeps a swing's energy. Tension makes a light link so stiff against
//! turning that no affordable span could follow it. That stiffness is therefore added to the link's inertia (Tournier and others,
//! 2015), but only where it is needed (Andrews, Teichmann and Kry, 2017).

mod rows;

use muro_geometry::glam::DMat3;
use muro_geometry::raw::Motion;
use muro_geometry::{Dim, Pose, Rotation, Vector};

use super::assembly::{Assembly, AssemblyBody, WALL};
use super::jam::{Jam, JamCheck};
use super::rigid::RigidSolver;
use crate::base::tolerance::{
    ANY_TURN, CLOSING_HASTE, CONTRADICTION, DEPENDENT, HARMLESS_STIFFNESS, JOINT_DRIFT, JOINT_DRIFT_SHARE,
    JOINT_ITERATIONS, NORMAL_ROUNDING, ROUND_TURN, STIFF_DAMPING, TINY, UNDAMPED_STIFFNESS,
};
use crate::base::{StepContext, Twist};
use crate::body::Coast;
use crate::guard::Leg;
use crate::joint::{AXES, Forces, Frames, Joint, JointAxis};
use rows::{Label, RowMaker};

/// A joint in an assembly.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Coupling<D: Dim> {
    /// Its place among the world's joints.
    pub index: u32,
    /// Either may be [`WALL`]. That wall then has this slot, and these poses at the start and the end of the span.
    pub members: [u32; 2],
    pub wall_slot: u32,
    pub wall_poses: [Pose<D>; 2],
    /// Its twist, with whole turns, at about the start of the span.
    pub twist: f64,
    pub forces: Forces,
    /// Its impulse on its second body: before this span, and in it.
    pub borne: Twist<D>,
    pub impulse: Twist<D>,
    /// By axis, as `forces`.
    impulses: [[f64; 3]; AXES],
    frames: Frames<D>,
    start: [f64; AXES],
    /// Where it would end at the velocities so far.
    end: [f64; AXES],
}

impl<D: Dim> Coupling<D> {
    pub fn new(index: u32, joint: &Joint<D>, members: [u32; 2], wall_slot: u32) -> Self {
        Self {
            index,
            members,
            wall_slot,
            wall_poses: [Pose::IDENTITY; 2],
            twist: joint.position_along(JointAxis::AboutZ),
            forces: joint.forces,
            borne: Twist::ZERO,
            impulse: Twist::ZERO,
            impulses: [[0.0; 3]; AXES],
            frames: Frames([Pose::IDENTITY; 2]),
            start: [0.0; AXES],
            end: [0.0; AXES],
        }
    }

    /// Takes the last solve as done. Its forces acted for `driven` of its `seconds`, and the rest was a blow.
    pub fn conclude(&mut self, driven: f64, seconds: f64) {
        self.borne = self.borne + self.impulse;
        self.twist = self.end[JointAxis::AboutZ as usize];
        if driven > 0.5 * seconds {
            self.forces =
                self.impulses.map(|parts| parts.map(|impulse| ((impulse / driven) as f32).clamp(f32::MIN, f32::MAX)));
        }
    }

    /// How many times what it may bear in a step it has borne, with the last solve.
    fn overload(&self, joint: &Joint<D>, seconds: f64) -> f64 {
        let Twist { linear, angular } = self.borne + self.impulse;
        let [force, torque] = joint.rules.strength.map(|strength| (strength * seconds).max(TINY));
        f64::max(linear.length() / force, angular.length() / torque)
    }
}

/// What has come of a span.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Progress<D: Dim> {
    Solved,
    /// The bodies turn too far in it.
    TooLong,
    /// This coupling bears more than it may.
    Broken(usize),
    Jammed(Jam<D>),
}

#[derive(Debug, Default)]
pub(crate) struct Linkage<D: Dim> {
    pub couplings: Vec<Coupling<D>>,
    /// By body of the assembly, at the start of the span.
    pub poses: Vec<Pose<D>>,
    /// The joints contradict each other or a wall, and give way.
    pub is_strained: bool,
    pub check: JamCheck<D>,
    solver: RigidSolver,
    /// The bodies before they were stiffened, and where they would end.
    plain: Vec<AssemblyBody<D>>,
    ends: Vec<Pose<D>>,
    /// By body: the inertia that tension calls for, its longest arm, and the inertia that it has been given.
    stiffness: Vec<[f64; 3]>,
    /// By bond.
    labels: Vec<Label<D>>,
}

impl<D: Dim> Linkage<D> {
    /// The longest span in which bodies of these velocities turn no further than their joints allow.
    pub fn longest_span(
        &self,
        joints: &[Joint<D>],
        centre: impl Fn(usize) -> D::Vector,
        spin: impl Fn(usize) -> D::Angular,
    ) -> f64 {
        let mut haste: f64 = 0.0;
        for coupling in &self.couplings {
            let joint = &joints[coupling.index as usize];
            for (member, frame) in coupling.members.into_iter().zip(&joint.frames).filter(|&(member, _)| member != WALL)
            {
                let spin = spin(member as usize);
                let frame = self.poses[member as usize].compose(frame);
                let arm = frame.position - centre(member as usize);
                // A wheel has no arm but for rounding, and may spin fast.
                let is_axle = arm.length()
                    <= NORMAL_ROUNDING * (joint.frames[0].position.length() + joint.frames[1].position.length());
                let swinging = if is_axle { 0.0 } else { D::swing(spin, arm).length() / arm.length() };
                let leaning =
                    if D::N == 3 { D::swing(spin, frame.rotation.apply(Vector::axis(2))).length() } else { 0.0 };
                haste = haste.max(swinging.max(leaning) / ROUND_TURN).max(spin.length() / ANY_TURN);
            }
        }
        1.0 / haste
    }

    /// Solves an assembly that has its bodies and links. Motors and springs act for `driven` seconds of its span.
    pub fn solve(
        &mut self,
        context: &StepContext<D>,
        joints: &[Joint<D>],
        assembly: &mut Assembly<D>,
        driven: f64,
    ) -> Progress<D> {
        self.plain.clone_from(&assembly.bodies);
        self.stiffness.clear();
        self.stiffness.resize(self.plain.len(), [0.0; 3]);
        assembly.haste = CLOSING_HASTE
            * self.plain.iter().map(|body| body.before.angular.length() * body.extent).fold(0.0, f64::max);
        assembly.bodies.iter_mut().for_each(|body| body.course.mean = body.before);
        for coupling in &mut self.couplings {
            let poses =
                coupling.members.map(|member| self.poses.get(member as usize).unwrap_or(&coupling.wall_poses[0]));
            coupling.frames = joints[coupling.index as usize].frames_at(poses);
            coupling.start = coupling.frames.positions(coupling.twist);
            coupling.impulses = coupling.forces.map(|parts| parts.map(|force| f64::from(force) * driven));
            coupling.impulse = Twist::ZERO;
        }
        self.predict(joints, assembly);
        self.weigh_tension(assembly.seconds);
        for _ in 0..JOINT_ITERATIONS {
            self.stiffen(assembly);
            let speed = self.make_bonds(context, joints, assembly, driven);
            self.solver.solve(context, assembly);
            assembly.is_warm = true;
            self.take_impulses(assembly);
            if !assembly.is_sound() {
                return Progress::TooLong;
            }
            if let Some(jam) = self.solver.ease_jam(context, assembly, &mut self.check) {
                return Progress::Jammed(jam);
            }
            let mass: f64 = self.plain.iter().map(|body| body.mass).sum();
            let contradicts = assembly.bonds.iter().any(|bond| bond.impulse.abs() > CONTRADICTION * mass * speed);
            let spin = |member: usize| (assembly.bodies[member].course.mean - assembly.bodies[member].parting).angular;
            if 2.0 * self.longest_span(joints, |member| self.plain[member].centre, spin) < assembly.seconds
                && !contradicts
            {
                return Progress::TooLong;
            }
            self.predict(joints, assembly);
            let is_stiff_enough = self.weigh_tension(assembly.seconds);
            let is_done = is_stiff_enough && (self.is_strained || self.are_closed(joints, assembly));
            if (is_done || contradicts)
                && let Some(broken) = self.weakest(joints, context.seconds)
            {
                return Progress::Broken(broken);
            }
            if contradicts && !self.is_strained {
                self.is_strained = true;
                self.couplings.iter_mut().for_each(|coupling| coupling.forces = Forces::default());
                assembly.bodies.clone_from(&self.plain);
                assembly.is_warm = false;
                return self.solve(context, joints, assembly, driven);
            }
            if is_done {
                return Progress::Solved;
            }
        }
        Progress::TooLong
    }

    /// Finds where each joint would end, at the bodies' mean velocities so far.
    fn predict(&mut self, joints: &[Joint<D>], assembly: &Assembly<D>) {
        self.ends.clear();
        self.ends.extend(assembly.bodies.iter().zip(&self.poses).map(|(body, pose)| {
            let Twist { linear: shift, angular: turn } = (body.course.mean - body.parting) * assembly.seconds;
            Leg::new(*pose, Motion { pivot: body.centre, shift, turn }, [0.0, 1.0]).end()
        }));
        for coupling in &mut self.couplings {
            let poses =
                coupling.members.map(|member| self.ends.get(member as usize).unwrap_or(&coupling.wall_poses[1]));
            let axle =
                if D::N == 2 { Vector::splat(1.0) } else { D::lower_angular(D::lift(coupling.frames.direction(2))) };
            let spin = |side: usize| {
                assembly
                    .bodies
                    .get(coupling.members[side] as usize)
                    .map_or(0.0, |body| body.course.mean.angular.dot(axle))
            };
            let twist = coupling.start[JointAxis::AboutZ as usize] + (spin(1) - spin(0)) * assembly.seconds;
            coupling.end = joints[coupling.index as usize].frames_at(poses).positions(twist);
        }
    }

    /// Whether no joint would end further open than it began.
    fn are_closed(&self, joints: &[Joint<D>], assembly: &Assembly<D>) -> bool {
        let change = |body: &AssemblyBody<D>| body.surface_speed(body.course.mean - body.before);
        let leeway = JOINT_DRIFT_SHARE * assembly.seconds * assembly.bodies.iter().map(change).fold(0.0, f64::max);
        self.couplings.iter().all(|coupling| {
            let rules = &joints[coupling.index as usize].rules;
            let (reach, graze) = sizes(&self.plain, coupling.members);
            let [before, after] = [&coupling.start, &coupling.end].map(|positions| rules.errors::<D>(positions, reach));
            before
                .into_iter()
                .zip(after)
                .all(|(before, after)| after.abs() <= before.abs() + JOINT_DRIFT * graze + leeway)
        })
    }

    /// Finds the inertia that the joints' loads call for. True if each body has been given enough of it.
    fn weigh_tension(&mut self, seconds: f64) -> bool {
        self.stiffness.iter_mut().for_each(|own| own[0] = 0.0);
        for coupling in &self.couplings {
            let load = |angular: bool| {
                let axes = (0..AXES).filter(|&axis| Frames::<D>::is_angular(axis) == angular);
                let size = |axis: usize| {
                    let steady = coupling.forces[axis].iter().map(|&force| f64::from(force)).sum::<f64>() * seconds;
                    f64::max(steady.abs(), coupling.impulses[axis].iter().sum::<f64>().abs())
                };
                axes.map(|axis| size(axis) * size(axis)).sum::<f64>().sqrt()
            };
            let force = load(false);
            let torque = if D::N == 3 { load(true) } else { 0.0 };
            for (member, frame) in
                coupling.members.into_iter().zip(&coupling.frames.0).filter(|&(member, _)| member != WALL)
            {
                let arm = (frame.position - self.plain[member as usize].centre).length();
                let [needed, longest, _] = &mut self.stiffness[member as usize];
                *needed += seconds * (force * arm + torque);
                *longest = longest.max(arm);
            }
        }
        self.plain
            .iter()
            .zip(&self.stiffness)
            .all(|(body, &[needed, _, given])| needed <= 2.0 * (given + inertia_of(body)))
    }

    fn stiffen(&mut self, assembly: &mut Assembly<D>) {
        for ((body, plain), [needed, arm, given]) in
            assembly.bodies.iter_mut().zip(&self.plain).zip(&mut self.stiffness)
        {
            *given = given.max(*needed - HARMLESS_STIFFNESS * inertia_of(plain));
            if *given > 0.0 {
                let own = plain.mobility.angular;
                body.mobility.angular = own * (DMat3::IDENTITY + own * *given).inverse();
                let damped = *given * damping_of(*given / (inertia_of(plain) + plain.mass * *arm * *arm));
                let loss =
                    body.mobility.respond(Twist { linear: Vector::ZERO, angular: plain.before.angular * damped });
                body.free = Coast { mean: plain.free.mean - loss, end: plain.free.end - loss };
            }
        }
    }

    /// Returns the speed by which impulses are judged.
    fn make_bonds(
        &mut self,
        context: &StepContext<D>,
        joints: &[Joint<D>],
        assembly: &mut Assembly<D>,
        driven: f64,
    ) -> f64 {
        assembly.bonds.clear();
        self.labels.clear();
        let mass: f64 = self.plain.iter().map(|body| body.mass).sum();
        let fastest = self.plain.iter().map(|body| body.surface_speed(body.free.end)).fold(0.0, f64::max);
        let mut speed = context.tolerances.metre + fastest;
        for (coupling, number) in self.couplings.iter().zip(0..) {
            let (reach, graze) = sizes(&self.plain, coupling.members);
            let Self { ref plain, is_strained, .. } = *self;
            let labels = &mut self.labels;
            let maker = RowMaker {
                context,
                coupling,
                number,
                plain,
                assembly,
                labels,
                reach,
                graze,
                driven,
                mass,
                is_strained,
                speed: &mut speed,
            };
            maker.add_rows(&joints[coupling.index as usize].rules);
        }
        speed
    }

    fn take_impulses(&mut self, assembly: &mut Assembly<D>) {
        for coupling in &mut self.couplings {
            coupling.impulses = [[0.0; 3]; AXES];
            coupling.impulse = Twist::ZERO;
        }
        for (bond, label) in assembly.bonds.iter().zip(&self.labels) {
            let coupling = &mut self.couplings[label.coupling as usize];
            coupling.impulse = coupling.impulse + label.effect * bond.impulse;
            if let Some((axis, part)) = label.store {
                coupling.impulses[usize::from(axis)][part as usize] += bond.impulse * label.scale;
            }
        }
        assembly.anchors.clear();
        for Coupling { members, wall_slot, impulse, .. } in &self.couplings {
            match *members {
                [WALL, member] => assembly.anchors.push((member, *wall_slot, impulse.linear)),
                [member, WALL] => assembly.anchors.push((member, *wall_slot, -impulse.linear)),
                _ => {}
            }
        }
    }

    /// The coupling that is furthest beyond what it may bear in a step of `seconds`, if any is.
    fn weakest(&self, joints: &[Joint<D>], seconds: f64) -> Option<usize> {
        let overloads =
            self.couplings.iter().map(|coupling| coupling.overload(&joints[coupling.index as usize], seconds));
        overloads
            .enumerate()
            .filter(|&(_, overload)| overload > 1.0)
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(place, _)| place)
    }
}

/// The length by which a joint's angles are measured, and the least graze of its bodies.
fn sizes<D: Dim>(bodies: &[AssemblyBody<D>], members: [u32; 2]) -> (f64, f64) {
    let own = members.into_iter().filter_map(|member| bodies.get(member as usize));
    own.fold((0.0, f64::INFINITY), |(reach, graze), body| (body.extent.max(reach), body.graze.min(graze)))
}

/// A body's middle moment of inertia, roughly. A thin rod turns easily about its own axis, but tension does not turn it so.
fn inertia_of<D: Dim>(body: &AssemblyBody<D>) -> f64 {
    let DMat3 { x_axis: x, y_axis: y, z_axis: z } = body.mobility.angular;
    let pairs = x.x * y.y - x.y * y.x + y.y * z.z - y.z * z.y + x.x * z.z - x.z * z.x;
    let sum = x.x + y.y + z.z;
    if D::N == 3 && pairs > DEPENDENT * sum * sum { sum / pairs } else { 1.0 / sum }
}

/// The share of a motion that is damped in a span, if its stiffness is this many times its inertia.
fn damping_of(stiffness: f64) -> f64 {
    STIFF_DAMPING * f64::max(1.0 - UNDAMPED_STIFFNESS / stiffness, 0.0)
}
