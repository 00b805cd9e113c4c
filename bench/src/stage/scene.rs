//! The description of a scene, which knows no engine.

use super::Joint;
use crate::level::Level;
use rapier3d::math::{Pose, Rotation, Vector as Vec3};

/// The radius of a [`Form::Walker`].
pub const WALKER_RADIUS: f32 = 0.3;
/// Half the distance between the centres of its two ends.
pub const WALKER_HALF_HEIGHT: f32 = 0.5;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Fixed,
    /// Fixed, and it only notices what enters it. In Muro it also carries a hitbox.
    Sensor,
    /// Kinematic: it keeps its velocity.
    Driven,
    Free,
}

pub enum Form {
    /// By its radius.
    Ball(f32),
    /// By its half size.
    Cuboid(Vec3),
    /// By the centres of its ends, and its radius.
    Capsule([Vec3; 2], f32),
    /// The convex hull of some points, of which there are at most eight in 2D.
    Hull(Vec<Vec3>),
    /// Upright. It is 3D only, and a prism of 16 sides in Box3D.
    Cylinder { radius: f32, height: f32 },
    /// Several boxes as one body, each by its pose and its half size.
    Boxes(Vec<(Pose, Vec3)>),
    /// No shape: something fixed to join to.
    Post,
    /// Fixed, at the origin. It is 3D only.
    Mesh(Level),
    /// A fixed, closed outline with open space on its right. It is 2D only.
    Outline(Vec<Vec3>),
    /// An upright capsule that the engine's character controller walks at its velocity, without gravity. It is 3D only.
    Walker,
}

/// A body.
pub struct Prop {
    pub kind: Kind,
    pub form: Form,
    pub position: Vec3,
    /// A prop with a joint starts unturned.
    pub rotation: Rotation,
    pub velocity: Vec3,
    pub spin: Vec3,
    pub density: f32,
    pub linear_damping: f32,
    pub angular_damping: f32,
    /// Free props of one group, from 1 to 30, do not meet each other. 0 is no group.
    pub group: u8,
    /// Solitary props do not meet each other either, and are on a collision layer of their own for it.
    pub is_solitary: bool,
    /// It cannot turn.
    pub is_upright: bool,
    /// How many ticks pass before it is added.
    pub entry_tick: usize,
}

impl Prop {
    pub fn new(kind: Kind, form: Form, position: Vec3, velocity: Vec3) -> Self {
        Self {
            kind,
            form,
            position,
            rotation: Rotation::IDENTITY,
            velocity,
            spin: Vec3::ZERO,
            density: 1000.0,
            linear_damping: 0.0,
            angular_damping: 0.0,
            group: 0,
            is_solitary: false,
            is_upright: false,
            entry_tick: 0,
        }
    }

    pub fn fixed(form: Form, position: Vec3) -> Self {
        Self::new(Kind::Fixed, form, position, Vec3::ZERO)
    }

    pub fn driven(form: Form, position: Vec3) -> Self {
        Self::new(Kind::Driven, form, position, Vec3::ZERO)
    }

    pub fn free(form: Form, position: Vec3) -> Self {
        Self::new(Kind::Free, form, position, Vec3::ZERO)
    }

    /// A capsule between two points of the world, with its origin midway.
    pub fn rod(kind: Kind, ends: [Vec3; 2], radius: f32) -> Self {
        let middle = ends[0].midpoint(ends[1]);
        Self::new(kind, Form::Capsule(ends.map(|end| end - middle), radius), middle, Vec3::ZERO)
    }

    /// The bits of its own collision layer, and of the layers that it meets.
    pub fn layers(&self) -> [u32; 2] {
        if self.is_solitary { [2, 1] } else { [1, u32::MAX] }
    }
}

#[derive(Clone, Copy)]
pub enum Order {
    /// Sets the velocity.
    Move(Vec3),
    /// Sets the velocity, but for its vertical part.
    Steer(Vec3),
}

/// An order to a prop, given once so many ticks have passed.
pub struct Cue {
    pub tick: usize,
    pub prop: usize,
    pub order: Order,
}

/// How a peer treats fast bodies. Muro has no such choice.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Sweeping {
    /// Box2D, Box3D and Rapier sweep them against static geometry, and Jolt does not.
    #[default]
    Stock,
    /// Every peer sweeps them against static geometry, which takes `LinearCast` in Jolt.
    Walls,
    /// With the flag for continuous collision on every free body.
    Flagged,
    /// Rapier's soft CCD, which looks as far ahead as two of the scene's fastest props close in a tick.
    Soft,
}

/// Every prop has the scene's material, so the engines' rules for mixing two make no difference.
#[derive(Default)]
pub struct Scene {
    /// In the order of their entry.
    pub props: Vec<Prop>,
    pub joints: Vec<Joint>,
    /// In the order of their ticks.
    pub cues: Vec<Cue>,
    pub gravity: Vec3,
    pub friction: f32,
    pub restitution: f32,
    pub sweeping: Sweeping,
    pub may_sleep: bool,
    /// In Muro, equal balls and boxes are clones of one shape.
    pub shares_shapes: bool,
}

impl Scene {
    /// Of values that stand for the props in turn, those of the free ones. They may go round the props several times.
    pub fn of_free<T>(&self, values: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
        let pairs = values.into_iter().zip(self.props.iter().cycle());
        pairs.filter(|(_, prop)| prop.kind == Kind::Free).map(|(value, _)| value)
    }

    /// Where the free props are in a frame.
    pub fn free_positions(&self, frame: &[Pose]) -> Vec<Vec3> {
        self.of_free(frame).map(|pose| pose.translation).collect()
    }

    pub fn has_sensor(&self) -> bool {
        self.props.iter().any(|prop| prop.kind == Kind::Sensor)
    }
}
