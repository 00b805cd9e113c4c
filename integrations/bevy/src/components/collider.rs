//! Shapes as components.

use super::stretch::{join, placed, stretched};
use crate::sync::tree::affine;
use crate::{Convert, Dim};
use bevy_ecs::prelude::*;
use bevy_math::{Vec2, Vec3};
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use muro::glam::{DAffine3, DMat3};
use muro::{D2, D3, Error, Pose, Shape, TileKind, Vector};
use std::sync::Arc;

/// A shape, which takes its entity's scale, even or not. Cloning one shares its data.
///
/// It belongs to the nearest [`RigidBody`](crate::RigidBody) on or above its entity. Without one it is a wall.
/// Constructors never fail: a shape that is not valid is [`Refused`](crate::Refused) when it is spawned, and
/// [`Self::shape`] says so beforehand.
#[derive(Component, Clone, Reflect)]
#[reflect(opaque, Component, Clone, Debug, type_path = false)]
#[require(Transform)]
#[must_use]
pub struct Collider<D: Dim>(Arc<Result<Shape<D>, Error>>);

impl<D: Dim> std::fmt::Debug for Collider<D> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_tuple("Collider").field(&self.shape()).finish()
    }
}

/// Any of the engine's shapes, such as a grid of tiles or a sprite's outline.
impl<D: Dim> From<Shape<D>> for Collider<D> {
    fn from(shape: Shape<D>) -> Self {
        Self(Arc::new(Ok(shape)))
    }
}

impl<D: Dim> Collider<D> {
    /// An upright capsule. `length` is between the centres of its round ends, as in Bevy's capsules.
    pub fn capsule(radius: f32, length: f32) -> Self {
        let half = D::Vector::axis(1) * (f64::from(length) / 2.0);
        Self::of(Shape::capsule_between(-half, half, radius.into()))
    }

    /// The capsule around the line between two points.
    pub fn capsule_endpoints(radius: f32, from: D::Vec, to: D::Vec) -> Self {
        Self::of(Shape::capsule_between(from.to_engine(), to.to_engine(), radius.into()))
    }

    /// The smallest convex shape that holds the points.
    pub fn convex_hull(points: impl IntoIterator<Item = D::Vec>) -> Self {
        Self::of(Shape::hull(points.into_iter().map(Convert::to_engine)))
    }

    /// Several shapes as one.
    pub fn compound(members: impl IntoIterator<Item = (Transform, Self)>) -> Self {
        let placed = members.into_iter().map(|(transform, member)| member.placed(affine(&transform)));
        Self::of(placed.collect::<Result<_, _>>().and_then(join))
    }

    /// The engine's shape at a scale of one, or what is wrong with it.
    pub fn shape(&self) -> Result<Shape<D>, Error> {
        (*self.0).clone()
    }

    pub(crate) fn of(shape: Result<Shape<D>, impl Into<Error>>) -> Self {
        Self(Arc::new(shape.map_err(Into::into)))
    }

    /// Whether both are clones of one collider.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(crate) fn is_grid(&self) -> bool {
        (*self.0).as_ref().is_ok_and(|shape| shape.tiles().is_some())
    }

    /// Its shape under any map, and the pose that it then needs.
    pub(crate) fn placed(&self, map: DAffine3) -> Result<(Shape<D>, Pose<D>), Error> {
        placed(&self.shape()?, map)
    }

    pub(crate) fn stretched(&self, stretch: DMat3) -> Result<Shape<D>, Error> {
        stretched(&self.shape()?, stretch)
    }

    fn ball(radius: f32) -> Self {
        Self::capsule_endpoints(radius, D::Vec::default(), D::Vec::default())
    }
}

impl Collider<D2> {
    /// A disc.
    pub fn circle(radius: f32) -> Self {
        Self::ball(radius)
    }

    /// A rectangle with sides of these full lengths.
    pub fn rectangle(width: f32, height: f32) -> Self {
        Self::of(Shape::cuboid(Vec2::new(width, height).to_engine()))
    }

    /// A solid polygon, which may be concave and may be a dynamic body. It has at most 1,000 points, in either direction, and
    /// its sides must not cross.
    pub fn polygon(points: impl IntoIterator<Item = Vec2>) -> Self {
        Self::of(Shape::polygon(points.into_iter().map(Convert::to_engine)))
    }

    /// A line through the points, without thickness and solid from both sides. For walls only.
    pub fn polyline(points: impl IntoIterator<Item = Vec2>) -> Self {
        Self::of(Shape::polyline(points.into_iter().map(Convert::to_engine), false))
    }
}

impl Collider<D3> {
    /// A sphere.
    pub fn sphere(radius: f32) -> Self {
        Self::ball(radius)
    }

    /// A box with sides of these full lengths.
    pub fn cuboid(x: f32, y: f32, z: f32) -> Self {
        Self::of(Shape::cuboid(Vec3::new(x, y, z).to_engine()))
    }

    /// An upright cylinder.
    pub fn cylinder(radius: f32, height: f32) -> Self {
        Self::of(Shape::cylinder(radius.into(), height.into()))
    }

    /// Triangles without thickness, solid from both sides. For walls only.
    pub fn trimesh(vertices: impl IntoIterator<Item = Vec3>, triangles: impl IntoIterator<Item = [u32; 3]>) -> Self {
        Self::of(Shape::mesh(vertices.into_iter().map(Convert::to_engine), triangles))
    }

    /// A closed mesh cut into convex parts, so that it can be a dynamic body. The work may take seconds, and its result may
    /// differ between platforms. For other settings, use `Collider::from` with a [`Decomposer`](muro_levels::Decomposer)'s shape.
    #[cfg(feature = "decompose")]
    pub fn convex_decomposition(
        vertices: impl IntoIterator<Item = Vec3>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Result<Self, muro_levels::LevelError> {
        muro_levels::Decomposer::new().mesh(vertices.into_iter().map(Convert::to_engine), triangles).map(Self::from)
    }
}

/// On a child of an entity whose [`Collider`] is a grid: all tiles of one kind, now and later, as a collider of their own.
///
/// The entity may have [`Friction`](crate::Friction), [`Restitution`](crate::Restitution),
/// [`CollisionLayers`](crate::CollisionLayers) and [`Sensor`](crate::Sensor), and collisions with those tiles name it. So one
/// grid can have ice, spikes and water.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(opaque, Component, Clone, Debug, PartialEq, no_auto_register)]
pub struct TileCollider(pub TileKind);
