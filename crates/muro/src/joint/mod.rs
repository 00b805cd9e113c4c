//! Joints: what they are, what they measure, and the store of them. `solver/linkage` makes them hold.
//!
//! Every kind is one general joint. It has a frame on each body, and a [`Freedom`] for each way in which the second frame can move
//! against the first.

mod def;
mod frames;
mod freedom;
mod store;

use std::sync::Arc;

use muro_geometry::{Dim, Pose};

pub use def::JointDef;
pub(crate) use def::Rules;
pub(crate) use frames::{AXES, Frames, seen_from};
pub use freedom::{Freedom, JointAxis, Motor, Spring};
pub(crate) use store::Joints;

use crate::base::{BodyId, JointId, Twist};

/// Which builder of [`JointDef`] made a joint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum JointKind {
    /// The two move as one.
    Weld,
    /// They turn about one axis.
    Hinge,
    /// They slide along one axis.
    Slider,
    /// They turn about one point.
    Ball,
    /// Two points keep their distance.
    Rod,
    /// Two points stay within a distance.
    Rope,
    /// Two points are drawn towards a distance.
    Spring,
    /// The second turns about an axle that slides along a suspension.
    Wheel,
    /// Each axis is free, limited or locked.
    General,
    /// A point of one body is pulled towards a target.
    Grab,
}

/// A joint in a [`World`](crate::World), to read. Changes go through the world, which checks them.
#[derive(Clone, Debug)]
pub struct Joint<D: Dim> {
    pub(crate) id: JointId,
    pub(crate) bodies: [BodyId; 2],
    /// Each in its body's own frame. A grab's first is its target, in the world.
    pub(crate) frames: [Pose<D>; 2],
    pub(crate) rules: Arc<Rules>,
    pub(crate) user_data: u64,
    /// By axis, as of the last step.
    pub(crate) positions: [f64; AXES],
    pub(crate) forces: Forces,
    /// On the second body, and about its anchor.
    pub(crate) reaction: Twist<D>,
}

/// By axis: the last force of its limits, of its motor and of its spring. A solve starts from them.
pub(crate) type Forces = [[f32; 3]; AXES];

impl<D: Dim> Joint<D> {
    /// Its id.
    pub fn id(&self) -> JointId {
        self.id
    }

    /// Its kind.
    pub fn kind(&self) -> JointKind {
        self.rules.kind
    }

    /// The bodies that it joins. A grab names its body twice.
    pub fn bodies(&self) -> [BodyId; 2] {
        self.bodies
    }

    /// Its frame on each body, in that body's own frame. A grab's first is its target, in the world.
    pub fn frames(&self) -> [Pose<D>; 2] {
        self.frames
    }

    /// Where it stood after the last step: a hinge's angle, a ball joint's twist, the offset along a slider or a wheel's
    /// suspension, or else the distance of its anchors. An angle counts whole turns.
    #[doc(alias("angle"))]
    pub fn position(&self) -> f64 {
        self.position_along(self.rules.kind.main_axis())
    }

    /// Where it stood after the last step, along any one axis.
    pub fn position_along(&self, axis: JointAxis) -> f64 {
        self.positions[axis as usize]
    }

    /// The mean force that it put on its second body in the last step, motors and springs included. It keeps that value in
    /// sleep.
    #[doc(alias("reaction"))]
    pub fn force(&self) -> D::Vector {
        self.reaction.linear
    }

    /// The mean torque that it put on its second body in the last step, about its anchor.
    pub fn torque(&self) -> D::Angular {
        self.reaction.angular
    }

    /// What it allows along one axis.
    pub fn freedom(&self, axis: JointAxis) -> Freedom {
        self.rules.freedoms[axis as usize]
    }

    /// The greatest angle of its [cone](JointDef::cone), if it has one.
    pub fn cone(&self) -> Option<f64> {
        Some(self.rules.freedoms[frames::CONE].limits[1]).filter(|angle| angle.is_finite())
    }

    /// The greatest force of a grab.
    pub fn max_pull(&self) -> f64 {
        self.rules.pull
    }

    /// The force above which it breaks, or infinity.
    pub fn break_force(&self) -> f64 {
        self.rules.strength[0]
    }

    /// The torque above which it breaks, or infinity.
    pub fn break_torque(&self) -> f64 {
        self.rules.strength[1]
    }

    /// Whether its two bodies [meet](JointDef::collide).
    pub fn collides(&self) -> bool {
        self.rules.collide
    }

    /// The game's own number.
    pub fn user_data(&self) -> u64 {
        self.user_data
    }

    /// Its frames in the world, given its bodies' poses.
    #[inline]
    pub(crate) fn frames_at(&self, poses: [&Pose<D>; 2]) -> Frames<D> {
        let first = if self.rules.kind == JointKind::Grab { self.frames[0] } else { poses[0].compose(&self.frames[0]) };
        Frames([first, poses[1].compose(&self.frames[1])])
    }
}

impl JointKind {
    /// The axis that its position and its limits go by.
    pub(crate) fn main_axis(self) -> JointAxis {
        match self {
            Self::Hinge | Self::Ball => JointAxis::AboutZ,
            Self::Slider | Self::Wheel => JointAxis::X,
            Self::Weld | Self::Rod | Self::Rope | Self::Spring | Self::General | Self::Grab => JointAxis::Distance,
        }
    }
}
