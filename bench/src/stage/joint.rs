//! A joint of a scene, and how far it has opened.

use super::Scene;
use rapier3d::math::{Pose, Vector as Vec3};

#[derive(Clone, Copy)]
pub enum Swivel {
    /// It turns about its axis. With a torque, it is driven towards `speed`, in radians a second.
    Hinge { speed: f32 },
    /// It also swings away from its axis, by at most `cone` radians. It is 3D only.
    Ball { cone: Option<f32> },
}

/// Holds two props together at a point. The two do not meet each other.
#[derive(Clone, Copy)]
pub struct Joint {
    /// Their places in the scene's list.
    pub props: [usize; 2],
    /// In the world, at the start.
    pub anchor: Vec3,
    /// A unit vector, which is z in 2D.
    pub axis: Vec3,
    pub swivel: Swivel,
    /// The least and the greatest turn about the axis, in radians.
    pub limits: Option<[f32; 2]>,
    /// The torque of its motor. In a joint that is not driven, this is friction.
    pub torque: f32,
}

impl Joint {
    /// A free hinge about z.
    pub fn hinge(props: [usize; 2], anchor: Vec3) -> Self {
        Self { props, anchor, axis: Vec3::Z, swivel: Swivel::Hinge { speed: 0.0 }, limits: None, torque: 0.0 }
    }

    pub fn ball(props: [usize; 2], anchor: Vec3, cone: Option<f32>) -> Self {
        Self { swivel: Swivel::Ball { cone }, ..Self::hinge(props, anchor) }
    }

    /// The anchor in each prop's own frame.
    pub fn local_anchors(&self, scene: &Scene) -> [Vec3; 2] {
        self.props.map(|prop| self.anchor - scene.props[prop].position)
    }

    /// Where each prop has carried the anchor. Their distance is the joint's gap.
    pub fn anchors(&self, scene: &Scene, frame: &[Pose]) -> [Vec3; 2] {
        let local = self.local_anchors(scene);
        [0, 1].map(|side| frame[self.props[side]].transform_point(local[side]))
    }
}
