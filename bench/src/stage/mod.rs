//! Small 3D scenes, described once and put on any engine.

mod on_box3d;
mod on_muro;
mod on_rapier;

use crate::level::Level;
use anyhow::Result;
use rapier3d::math::Vector as Vec3;

pub use on_box3d::box3d;
pub use on_muro::muro;
pub use on_rapier::rapier;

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
    /// Fixed, at the origin.
    Mesh(Level),
    /// An upright capsule that the engine's character controller walks at its velocity, without gravity.
    Walker,
}

pub struct Prop {
    pub kind: Kind,
    pub form: Form,
    pub position: Vec3,
    pub velocity: Vec3,
    pub spin: Vec3,
    pub density: f32,
}

impl Prop {
    pub fn new(kind: Kind, form: Form, position: Vec3, velocity: Vec3) -> Self {
        Self { kind, form, position, velocity, spin: Vec3::ZERO, density: 1000.0 }
    }

    pub fn fixed(form: Form, position: Vec3) -> Self {
        Self::new(Kind::Fixed, form, position, Vec3::ZERO)
    }
}

/// Every prop has the scene's material, so the engines' rules for mixing two make no difference.
#[derive(Default)]
pub struct Scene {
    pub props: Vec<Prop>,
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

/// A scene on an engine. Each call steps a tick, and gives the position of every prop.
pub type Stage = Box<dyn FnMut() -> Result<Vec<Vec3>>>;
