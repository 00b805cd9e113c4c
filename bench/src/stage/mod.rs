//! Scenes, described once and put on any engine. A 2D engine drops z.

mod joint;
mod on_box2d;
mod on_box3d;
mod on_muro;
mod on_rapier;
mod on_rapier2d;

use crate::level::Level;
use crate::race::Stopwatch;
use anyhow::Result;
use rapier3d::math::{Pose, Vector as Vec3};

pub use joint::{Joint, Swivel};
pub use on_box2d::box2d;
pub use on_box3d::box3d;
pub use on_muro::{Sleeping, muro};
pub use on_rapier::rapier;
pub use on_rapier2d::rapier2d;

/// The radius of a [`Form::Walker`].
pub const WALKER_RADIUS: f32 = 0.3;
/// Half the distance between the centres of its two ends.
const WALKER_HALF_HEIGHT: f32 = 0.5;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Fixed,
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
    /// The convex hull of some points. It is 3D only.
    Hull(Vec<Vec3>),
    /// Upright. It is 3D only, and a prism of 16 sides in Box3D.
    Cylinder { radius: f32, height: f32 },
    /// Several boxes as one body, each by its centre and its half size.
    Boxes(Vec<(Vec3, Vec3)>),
    /// No shape: something fixed to join to.
    Post,
    /// Fixed, at the origin. It is 3D only.
    Mesh(Level),
    /// An upright capsule that the engine's character controller walks at its velocity, without gravity. It is 3D only.
    Walker,
}

/// A body, which starts unturned.
pub struct Prop {
    pub kind: Kind,
    pub form: Form,
    pub position: Vec3,
    pub velocity: Vec3,
    pub spin: Vec3,
    pub density: f32,
    pub linear_damping: f32,
    pub angular_damping: f32,
    /// Free props of one group, from 1 to 31, do not meet each other. 0 is no group.
    pub group: u8,
}

impl Prop {
    pub fn new(kind: Kind, form: Form, position: Vec3, velocity: Vec3) -> Self {
        Self {
            kind,
            form,
            position,
            velocity,
            spin: Vec3::ZERO,
            density: 1000.0,
            linear_damping: 0.0,
            angular_damping: 0.0,
            group: 0,
        }
    }

    pub fn fixed(form: Form, position: Vec3) -> Self {
        Self::new(Kind::Fixed, form, position, Vec3::ZERO)
    }

    pub fn free(form: Form, position: Vec3) -> Self {
        Self::new(Kind::Free, form, position, Vec3::ZERO)
    }

    /// A capsule between two points of the world, with its origin midway.
    pub fn rod(kind: Kind, ends: [Vec3; 2], radius: f32) -> Self {
        let middle = ends[0].midpoint(ends[1]);
        Self::new(kind, Form::Capsule(ends.map(|end| end - middle), radius), middle, Vec3::ZERO)
    }
}

/// Every prop has the scene's material, so the engines' rules for mixing two make no difference.
#[derive(Default)]
pub struct Scene {
    pub props: Vec<Prop>,
    pub joints: Vec<Joint>,
    pub gravity: Vec3,
    pub friction: f32,
    pub restitution: f32,
}

/// How a peer treats fast bodies. Both peers always sweep them against static geometry.
#[derive(Clone, Copy, PartialEq)]
pub enum Sweeping {
    /// Only against that.
    Stock,
    /// With the flag for continuous collision on every free body.
    Flagged,
    /// Rapier's soft CCD, which looks as far ahead as two of the scene's fastest props close in a tick.
    Soft,
}

/// A scene after a tick.
pub struct Frame {
    /// One for each prop.
    pub poses: Vec<Pose>,
    /// How many bodies the engine reports as stalled. Only Muro reports any.
    pub stalls: usize,
}

impl FromIterator<Pose> for Frame {
    fn from_iter<I: IntoIterator<Item = Pose>>(poses: I) -> Self {
        Self { poses: poses.into_iter().collect(), stalls: 0 }
    }
}

/// A scene on an engine. Each call steps a tick, and times the engine's step alone.
pub type Stage = Box<dyn FnMut(&mut Stopwatch) -> Result<Frame>>;
