//! A joint while it is being solved.

use muro_geometry::{Dim, Pose, Vector};

use crate::base::Twist;
use crate::base::tolerance::TINY;
use crate::body::{Body, Tie};
use crate::guard::Drives;
use crate::joint::{AXES, Forces, Frames, Joint, JointAxis, Joints};
use crate::solver::assembly::WALL;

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
    /// Its forces have been applied in a soft heap, and what is solved now only corrects them.
    is_tethered: bool,
    /// By axis, as `forces`.
    pub(super) impulses: [[f64; 3]; AXES],
    pub(super) frames: Frames<D>,
    pub(super) start: [f64; AXES],
    /// Where it would end at the velocities so far.
    pub(super) end: [f64; AXES],
}

/// What a joint has borne in a whole step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Borne<D: Dim> {
    pub forces: Forces,
    pub impulse: Twist<D>,
}

impl<D: Dim> Coupling<D> {
    /// The joints of the member `own` with walls, and with later members. `place` finds the member at the far end of a tie.
    pub fn all_of(
        joints: &Joints<D>,
        bodies: &[Body<D>],
        body: &Body<D>,
        own: u32,
        place: impl Fn(&Tie) -> Option<usize>,
    ) -> impl Iterator<Item = Self> {
        body.ties().iter().filter_map(move |tie| {
            let other = &bodies[tie.other_slot as usize];
            let theirs = match place(tie) {
                _ if tie.other == body.id => WALL,
                Some(theirs) if theirs as u32 > own => theirs as u32,
                None if other.enabled && !other.is_mover() => WALL,
                _ => return None,
            };
            let index = joints.index(tie.joint)?;
            let joint = &joints.list[index];
            let members = if joint.bodies[1] == body.id { [theirs, own] } else { [own, theirs] };
            Some(Self::new(index as u32, joint, members, tie.other_slot))
        })
    }

    /// Finds where its wall is at two fractions of the step, if it has one.
    pub fn follow_wall(&mut self, bodies: &[Body<D>], drives: &Drives<D>, span: [f64; 2]) {
        if self.members.contains(&WALL) {
            let still = *bodies[self.wall_slot as usize].pose;
            self.wall_poses = span.map(|time| drives.leg(self.wall_slot).map_or(still, |leg| leg.until(time).end()));
        }
    }

    /// Starts it off with what a soft heap has had it bear.
    pub fn take_up(&mut self, borne: Borne<D>) {
        (self.forces, self.borne, self.is_tethered) = (borne.forces, borne.impulse, true);
    }

    fn new(index: u32, joint: &Joint<D>, members: [u32; 2], wall_slot: u32) -> Self {
        Self {
            index,
            members,
            wall_slot,
            wall_poses: [Pose::IDENTITY; 2],
            twist: joint.position_along(JointAxis::AboutZ),
            forces: joint.forces,
            borne: Twist::ZERO,
            impulse: Twist::ZERO,
            is_tethered: false,
            impulses: [[0.0; 3]; AXES],
            frames: Frames([Pose::IDENTITY; 2]),
            start: [0.0; AXES],
            end: [0.0; AXES],
        }
    }

    /// Takes the last solve as done. Its forces acted for `driven` of its `seconds`, and the rest was a blow. A whole step
    /// takes `step` seconds.
    pub fn conclude(&mut self, driven: f64, seconds: f64, step: f64) {
        self.borne = self.borne + self.impulse;
        self.twist = self.end[JointAxis::AboutZ as usize];
        let narrow = |force: f64| (force as f32).clamp(f32::MIN, f32::MAX);
        if driven > 0.5 * seconds {
            self.forces = self.impulses.map(|parts| parts.map(|impulse| narrow(impulse / driven)));
        } else if self.is_tethered {
            for (force, impulse) in self.forces.as_flattened_mut().iter_mut().zip(self.impulses.as_flattened()) {
                *force = narrow(f64::from(*force) + impulse / step);
            }
        }
    }

    /// How many times what it may bear in a step it has borne, with the last solve.
    pub(super) fn overload(&self, joint: &Joint<D>, seconds: f64) -> f64 {
        let Twist { linear, angular } = self.borne + self.impulse;
        let [force, torque] = joint.rules.strength.map(|strength| (strength * seconds).max(TINY));
        f64::max(linear.length() / force, angular.length() / torque)
    }
}
