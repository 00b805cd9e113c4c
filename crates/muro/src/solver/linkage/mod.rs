//! Solves an assembly that has joints, so that they are closed at the end of its span, and not only to first order.
//!
//! The rows are those of the span's start, and each solve corrects their offsets by where the joints would really end. That is the
//! SHAKE method (Ryckaert, Ciccotti and Berendsen, 1977), which takes little of a swing's energy, and adds none.

mod coupling;
mod rows;
mod tension;

pub(crate) use coupling::{Borne, Coupling};

use muro_geometry::raw::Motion;
use muro_geometry::{Dim, Pose, Rotation, Vector};

use super::assembly::{Assembly, AssemblyBody, WALL};
use super::jam::{Jam, JamCheck};
use super::rigid::RigidSolver;
use crate::base::tolerance::{
    ANY_TURN, CLOSING_HASTE, CONTRADICTION, FINEST_JOINT, JOINT_DRIFT, JOINT_DRIFT_SHARE, JOINT_ITERATIONS,
    NORMAL_ROUNDING, ROUND_GAIN, ROUND_TURN,
};
use crate::base::{StepContext, Twist};
use crate::contact::Contact;
use crate::guard::Leg;
use crate::joint::{AXES, Forces, Joint, JointAxis};
use crate::solver::Link;
use crate::solver::assembly::BondLaw;
use rows::{Label, RowMaker};
use tension::Tension;

/// What has come of a span.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Progress<D: Dim> {
    Solved,
    /// The bodies turn too far in it, or their joints cannot be followed.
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
    tension: Tension,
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
        self.begin(joints, assembly, driven);
        for _ in 0..JOINT_ITERATIONS {
            self.tension.stiffen(&self.plain, &mut assembly.bodies);
            let speed = self.make_bonds(context, joints, assembly, driven);
            self.solver.find_motion(context, assembly);
            // Only a whole solve shows a jam, and easing that changes the motion.
            let known_closed = (!assembly.has_moving_wall()).then(|| self.ends_closed(joints, assembly));
            self.solver.conclude(assembly, known_closed != Some(false));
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
            let is_closed = known_closed.unwrap_or_else(|| self.ends_closed(joints, assembly));
            let is_stiff_enough = self.tension.weigh(&self.couplings, &self.plain, assembly.seconds);
            let is_done = is_stiff_enough && is_closed;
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
                return if self.gains_energy(context, assembly) { Progress::TooLong } else { Progress::Solved };
            }
        }
        Progress::TooLong
    }

    /// Only makes the bonds of an assembly, for another solver. [`Self::settle`] takes their impulses.
    pub(super) fn draft(&mut self, context: &StepContext<D>, joints: &[Joint<D>], assembly: &mut Assembly<D>) {
        self.begin(joints, assembly, assembly.seconds);
        self.tension.stiffen(&self.plain, &mut assembly.bodies);
        self.make_bonds(context, joints, assembly, assembly.seconds);
    }

    pub(super) fn settle(&mut self, assembly: &mut Assembly<D>) {
        self.take_impulses(assembly);
        let seconds = assembly.seconds;
        self.couplings.iter_mut().for_each(|coupling| coupling.conclude(seconds, seconds, seconds));
    }

    fn begin(&mut self, joints: &[Joint<D>], assembly: &mut Assembly<D>, driven: f64) {
        self.plain.clone_from(&assembly.bodies);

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
        self.tension.begin(&self.couplings, &self.plain, assembly.seconds);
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

    /// Finds where the joints would end. True if none is further open there than it began, or if they may give way.
    fn ends_closed(&mut self, joints: &[Joint<D>], assembly: &Assembly<D>) -> bool {
        self.predict(joints, assembly);
        if self.is_strained {
            return true;
        }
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

    /// Whether the bodies end with more energy than forces, motors, springs and walls have given them. That comes of a blow that
    /// bends a taut line further than its rows can tell.
    fn gains_energy(&self, context: &StepContext<D>, assembly: &Assembly<D>) -> bool {
        let pairs = || self.plain.iter().zip(&assembly.bodies);
        let free: f64 = self.plain.iter().map(|body| body.energy(body.free.end).max(body.energy(body.before))).sum();
        let gain = pairs().map(|(plain, body)| plain.energy(body.course.end)).sum::<f64>() - free;
        let speed = context.tolerances.sleep_speed(false);
        let slack = ROUND_GAIN * free + pairs().map(|(plain, _)| 0.5 * plain.mass * speed * speed).sum::<f64>();
        if gain <= slack {
            return false;
        }
        let drives = assembly.bonds.iter().filter(|bond| !matches!(bond.law, BondLaw::Hold | BondLaw::Push));
        let end = |member: u32| assembly.bodies.get(member as usize).map(|body| body.course.end);
        let by_drives: f64 = drives.map(|bond| (bond.impulse * bond.speed(end)).abs()).sum();
        let by_wall = |link: &Link<D>| {
            let Contact { total_normal_impulse, friction_impulse, surface_velocity, .. } = link.contact;
            let speed = assembly.bodies[link.members[0] as usize].surface_speed(link.wall.mean)
                + f64::from(surface_velocity.length());
            f64::from(total_normal_impulse + friction_impulse.length()) * speed
        };
        let by_anchor = |coupling: &Coupling<D>| {
            let [from, to] = coupling.wall_poses;
            let turn = to.rotation.after(from.rotation.inverse()).to_radians().length();
            let way = (to.position - from.position).length()
                + turn * (coupling.frames.0[1].position - from.position).length();
            (coupling.impulse.linear.length() * way + coupling.impulse.angular.length() * turn) / assembly.seconds
        };
        gain > slack
            + by_drives
            + assembly.links.iter().map(by_wall).sum::<f64>()
            + self.couplings.iter().map(by_anchor).sum::<f64>()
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

/// The length by which a joint's angles are measured, and its graze.
fn sizes<D: Dim>(bodies: &[AssemblyBody<D>], members: [u32; 2]) -> (f64, f64) {
    let own = members.into_iter().filter_map(|member| bodies.get(member as usize));
    let (reach, graze) =
        own.fold((0.0, f64::INFINITY), |(reach, graze), body| (body.extent.max(reach), body.graze.min(graze)));
    (reach, graze.min(FINEST_JOINT * reach))
}
