//! The scene format as plain data, to read, change and write. A [`Runner`](crate::Runner) checks what it means.
//!
//! Vectors have as many numbers as the scene has dimensions, and angles are degrees.
//!
//! ```
//! use muro_scene::format::{Body, Kind, Scene, Shape, ShapeType};
//!
//! let mut bullet = Body::new("bullet".into(), Kind::Dynamic);
//! bullet.shape = Some(Shape::new(ShapeType::Point));
//! bullet.velocity = Some(vec![900.0, 0.0]);
//! let mut scene = Scene::new(2);
//! scene.body.push(bullet);
//! assert!(serde_json::to_string(&scene).unwrap().contains(r#""shape":{"type":"point"}"#));
//! ```

#[macro_use]
mod macros;

mod body;
mod collider;
mod hitbox;
mod joint;
mod script;
mod shape;
mod values;

pub use body::{Body, Combine, Controller, Grid, Kind, Response, Scatter, WhenBlocked};
pub use collider::Collider;
pub use hitbox::{Hitbox, HitboxChange, Key, Role, Targets};
pub use joint::{Freedom, Joint, JointAxis, JointType, Motor, Orientation, Spring, Steering};
pub use script::{Action, Explosion, Query, QueryType, Target, TileChange};
pub use shape::{Part, Shape, ShapeType, TileKind};
pub use values::{Axis, Numbers, Rotation};

table! {
    /// A whole scene.
    Scene {
        /// 2 or 3.
        dimensions: usize;
        /// One line on what it shows.
        description: Option<String>,
        /// How many ticks it runs for: 60 by default.
        ticks: Option<u64>,
        /// The world's settings.
        world: Option<World>,
        /// Its bodies, in any order.
        body: Vec<Body>,
        /// Its joints, in any order.
        joint: Vec<Joint>,
        /// What is done to them. Those of one tick apply in this order.
        action: Vec<Action>,
        /// What is asked about them.
        query: Vec<Query>,
    }
}

table! {
    /// The settings of a scene's world. See [`muro::Settings`].
    World {
        ;
        /// Ticks a second.
        tick_rate: Option<f64>,
        /// Whole steps in each tick.
        substeps: Option<u32>,
        /// In the scene's units.
        gravity: Option<Vec<f64>>,
        /// How many of the scene's units make a metre.
        units_per_metre: Option<f64>,
        /// How bodies find what they run into.
        detection: Option<Detection>,
        /// How moving bodies are indexed.
        broad_phase: Option<BroadPhase>,
        /// The side of the grid's cells.
        cell_size: Option<f64>,
        /// The axis along which the grid's cells have no end.
        ignore_axis: Option<Axis>,
        /// How often a body may hit something within a step.
        budget: Option<u32>,
        /// Whether bodies at rest go to sleep.
        sleeping: Option<bool>,
        /// How many ticks back queries can rewind.
        history: Option<u32>,
        /// Two corners of a room that keeps everything in: a static body named `bounds`.
        bounds: Option<[Vec<f64>; 2]>,
    }
}

words! {
    /// See [`muro::Detection`].
    Detection {
        /// Every motion is swept.
        Continuous = "continuous",
        /// Only the end of each step is tested.
        Discrete = "discrete",
    }
}

words! {
    /// See [`muro::BroadPhaseKind`].
    BroadPhase {
        /// Whatever suits the bodies.
        Auto = "auto",
        /// A uniform grid.
        Grid = "grid",
        /// A bounding volume hierarchy.
        Tree = "tree",
        /// An octree; in 2D, a quadtree.
        Octree = "octree",
    }
}

/// The value of a key that may be left out.
pub(crate) trait Optional {
    fn is_left_out(&self) -> bool;
}

impl<T> Optional for Option<T> {
    fn is_left_out(&self) -> bool {
        self.is_none()
    }
}

impl<T> Optional for Vec<T> {
    fn is_left_out(&self) -> bool {
        self.is_empty()
    }
}

pub(crate) trait Table {
    /// Those of its optional keys that are there.
    fn given_keys(&self) -> Vec<&'static str>;
}
