//! The shapes that a body carries besides its own, as a game describes and reads them.

use super::filter::Layers;
use super::material::Material;
use crate::base::{ColliderId, Error};
use muro_geometry::raw::check;
use muro_geometry::{Dim, IntoRotation, IntoVector, Pose, Shape, TileKind};

/// What a collider takes up.
#[derive(Clone, Debug)]
pub(crate) enum Region<D: Dim> {
    Shape(Shape<D>),
    /// In the body's own grid.
    Tiles(TileKind),
}

/// The description of a further shape on a body, for [`BodyDef::collider`](crate::BodyDef::collider) or
/// [`World::add_collider`](crate::World::add_collider), which check it. What it does not set is as the body has it.
///
/// ```
/// use muro::d2::{BodyDef, ColliderDef, Shape, World};
///
/// let head = ColliderDef::new(Shape::cuboid([0.2, 0.1])?).at([0.0, 0.45]).density(8000.0);
/// let mut world = World::new();
/// let hammer = world.add(BodyDef::dynamic(Shape::cuboid([0.04, 0.8])?).collider(head))?;
/// assert!(world.body(hammer)?.centre_of_mass().y > 0.3);
/// # Ok::<(), muro::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct ColliderDef<D: Dim> {
    pub(crate) region: Region<D>,
    pub(crate) pose: Pose<D>,
    pub(crate) layers: Option<u64>,
    pub(crate) collides_with: Option<u64>,
    pub(crate) friction: Option<f64>,
    pub(crate) restitution: Option<f64>,
    pub(crate) density: Option<f64>,
    pub(crate) sensor: Option<bool>,
    pub(crate) user_data: u64,
}

impl<D: Dim> ColliderDef<D> {
    /// A collider of any shape but a grid, at its body's origin. A solid one on a dynamic body or a character must be convex or
    /// a compound.
    pub fn new(shape: Shape<D>) -> Self {
        Self::of(Region::Shape(shape))
    }

    /// All tiles of one kind in the body's own grid, now and later. So one map can have ice, spikes and water.
    pub fn tiles(kind: TileKind) -> Self {
        Self::of(Region::Tiles(kind))
    }

    fn of(region: Region<D>) -> Self {
        Self {
            region,
            pose: Pose::IDENTITY,
            layers: None,
            collides_with: None,
            friction: None,
            restitution: None,
            density: None,
            sensor: None,
            user_data: 0,
        }
    }

    /// Gives it another shape.
    pub fn shape(self, shape: Shape<D>) -> Self {
        Self { region: Region::Shape(shape), ..self }
    }

    /// Where its shape's origin is, in the body's frame.
    pub fn at(self, position: impl IntoVector<D::Vector>) -> Self {
        Self { pose: Pose { position: position.into_vector(), ..self.pose }, ..self }
    }

    /// How it is turned, in the body's frame.
    pub fn rotation(self, rotation: impl IntoRotation<D::Rotation>) -> Self {
        Self { pose: Pose { rotation: rotation.into_rotation(), ..self.pose }, ..self }
    }

    /// Its position and rotation at once.
    pub fn pose(self, pose: impl Into<Pose<D>>) -> Self {
        Self { pose: pose.into(), ..self }
    }

    /// The layers that it is on.
    pub fn layers(self, layers: u64) -> Self {
        Self { layers: Some(layers), ..self }
    }

    /// The layers that it meets.
    pub fn collides_with(self, layers: u64) -> Self {
        Self { collides_with: Some(layers), ..self }
    }

    /// Its friction.
    pub fn friction(self, friction: f64) -> Self {
        Self { friction: Some(friction), ..self }
    }

    /// Its restitution.
    pub fn restitution(self, restitution: f64) -> Self {
        Self { restitution: Some(restitution), ..self }
    }

    /// Its density. If the body's mass is given, this only says how that is spread. A sensor weighs nothing.
    pub fn density(self, density: f64) -> Self {
        Self { density: Some(density), ..self }
    }

    /// A sensor reports what overlaps it and blocks nothing. It moves exactly with its body, and never reports that.
    pub fn sensor(self, sensor: bool) -> Self {
        Self { sensor: Some(sensor), ..self }
    }

    /// A number for the game's own use, which events carry as `collider_data`. It is zero by default.
    pub fn user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }

    pub(crate) fn build(mut self, id: ColliderId) -> Result<Collider<D>, Error> {
        self.pose = check::pose(self.pose)?;
        self.material_over(Material { friction: 0.0, restitution: 0.0 }).checked()?;
        self.density.map(|density| check::positive("density", density)).transpose()?;
        let is_moved = self.pose != Pose::IDENTITY;
        let placed = match &self.region {
            Region::Shape(shape) if shape.tiles().is_some() => return Err(Error::GRID_AS_COLLIDER),
            Region::Shape(shape) if is_moved => Some(Shape::compound([(shape.clone(), self.pose)])?),
            Region::Shape(shape) => Some(shape.clone()),
            Region::Tiles(_) if is_moved => return Err(Error::TILES_WITH_POSE),
            Region::Tiles(_) => None,
        };
        Ok(Collider { id, def: self, placed })
    }

    pub(super) fn material_over(&self, body: Material) -> Material {
        Material {
            friction: self.friction.unwrap_or(body.friction),
            restitution: self.restitution.unwrap_or(body.restitution),
        }
    }

    pub(super) fn layers_over(&self, body: Layers) -> Layers {
        Layers { own: self.layers.unwrap_or(body.own), collides_with: self.collides_with.unwrap_or(body.collides_with) }
    }
}

/// A further shape on a body, to read. A setting that reads `None` is as the body has it.
#[derive(Clone, Debug)]
pub struct Collider<D: Dim> {
    pub(crate) id: ColliderId,
    pub(crate) def: ColliderDef<D>,
    /// Its shape in the body's frame.
    pub(super) placed: Option<Shape<D>>,
}

impl<D: Dim> Collider<D> {
    /// Its id.
    pub fn id(&self) -> ColliderId {
        self.id
    }

    /// Its shape, unless it is of tiles.
    pub fn shape(&self) -> Option<&Shape<D>> {
        if let Region::Shape(shape) = &self.def.region { Some(shape) } else { None }
    }

    /// Its kind of tile, if it is of tiles.
    pub fn tile_kind(&self) -> Option<TileKind> {
        if let Region::Tiles(kind) = self.def.region { Some(kind) } else { None }
    }

    /// Where its shape is in the body's frame.
    pub fn pose(&self) -> Pose<D> {
        self.def.pose
    }

    /// The layers that it is on.
    pub fn layers(&self) -> Option<u64> {
        self.def.layers
    }

    /// The layers that it meets.
    pub fn collides_with(&self) -> Option<u64> {
        self.def.collides_with
    }

    /// Its friction.
    pub fn friction(&self) -> Option<f64> {
        self.def.friction
    }

    /// Its restitution.
    pub fn restitution(&self) -> Option<f64> {
        self.def.restitution
    }

    /// Its density.
    pub fn density(&self) -> Option<f64> {
        self.def.density
    }

    /// Whether it only reports overlaps.
    pub fn sensor(&self) -> Option<bool> {
        self.def.sensor
    }

    /// The game's own number.
    pub fn user_data(&self) -> u64 {
        self.def.user_data
    }

    /// A description of it, for a copy.
    pub fn definition(&self) -> ColliderDef<D> {
        self.def.clone()
    }
}
