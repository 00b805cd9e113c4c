//! Shapes as components.

use super::stretch::{Form, Recipe};
use crate::{Convert, Dim};
use bevy_ecs::prelude::*;
use bevy_math::{Vec2, Vec3};
use bevy_transform::components::Transform;
use muro::glam::{DAffine3, DVec2, DVec3};
use muro::{D2, D3, Error, Shape, Vector};
use std::sync::Arc;

/// A shape, which takes its entity's scale. Cloning one shares its data.
///
/// It belongs to the nearest [`RigidBody`](crate::RigidBody) on or above its entity. Without one it is a wall.
/// Constructors never fail: a shape that is not valid is [`Refused`](crate::Refused) when it is spawned, and
/// [`Self::shape`] says so beforehand.
#[derive(Component, Clone)]
#[require(Transform)]
#[must_use]
pub struct Collider<D: Dim>(pub(crate) Arc<Recipe<D>>);

impl<D: Dim> std::fmt::Debug for Collider<D> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_tuple("Collider").field(&self.shape()).finish()
    }
}

/// Any of the engine's shapes, such as a grid of tiles or a sprite's outline. It can only be scaled evenly.
impl<D: Dim> From<Shape<D>> for Collider<D> {
    fn from(shape: Shape<D>) -> Self {
        Self::of(Form::Given(shape))
    }
}

impl<D: Dim> Collider<D> {
    /// An upright capsule. `length` is between the centres of its round ends, as in Bevy's capsules.
    pub fn capsule(radius: f32, length: f32) -> Self {
        let half = D::Vector::axis(1) * (f64::from(length) / 2.0);
        Self::of(Form::Capsule([-half, half], radius.into()))
    }

    /// The capsule around the line between two points.
    pub fn capsule_endpoints(radius: f32, from: D::Vec, to: D::Vec) -> Self {
        Self::of(Form::Capsule([from.to_engine(), to.to_engine()], radius.into()))
    }

    /// The smallest convex shape that holds the points.
    pub fn convex_hull(points: impl IntoIterator<Item = D::Vec>) -> Self {
        Self::of(Form::Hull(points.into_iter().map(Convert::to_engine).collect()))
    }

    /// Several shapes as one.
    pub fn compound(members: impl IntoIterator<Item = (Transform, Self)>) -> Self {
        let placed = members.into_iter().map(|(transform, member)| (crate::sync::tree::affine(&transform), member));
        Self::of(Form::Compound(placed.collect()))
    }

    /// The engine's shape at a scale of one, or what is wrong with it.
    pub fn shape(&self) -> Result<Shape<D>, Error> {
        self.0.plain()
    }

    pub(crate) fn of(form: Form<D>) -> Self {
        Self(Arc::new(Recipe::new(form)))
    }

    /// Whether both are clones of one collider.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    fn ball(radius: f32) -> Self {
        Self::of(Form::Capsule([Vector::ZERO; 2], radius.into()))
    }
}

impl Collider<D2> {
    /// A disc.
    pub fn circle(radius: f32) -> Self {
        Self::ball(radius)
    }

    /// A rectangle with sides of these full lengths.
    pub fn rectangle(width: f32, height: f32) -> Self {
        Self::of(Form::Cuboid(Vec2::new(width, height).to_engine()))
    }

    /// A line through the points, without thickness and solid from both sides. For walls only.
    pub fn polyline(points: impl IntoIterator<Item = Vec2>) -> Self {
        let build = |points: Vec<DVec2>, _: &[[u32; 3]]| Shape::polyline(points, false);
        Self::of(Form::Sheet(points.into_iter().map(Convert::to_engine).collect(), Vec::new(), build))
    }
}

impl Collider<D3> {
    /// A sphere.
    pub fn sphere(radius: f32) -> Self {
        Self::ball(radius)
    }

    /// A box with sides of these full lengths.
    pub fn cuboid(x: f32, y: f32, z: f32) -> Self {
        Self::of(Form::Cuboid(Vec3::new(x, y, z).to_engine()))
    }

    /// An upright cylinder.
    pub fn cylinder(radius: f32, height: f32) -> Self {
        Self::of(Form::Cylinder([radius.into(), height.into()], Shape::cylinder))
    }

    /// Triangles without thickness, solid from both sides. For walls only.
    pub fn trimesh(vertices: impl IntoIterator<Item = Vec3>, triangles: impl IntoIterator<Item = [u32; 3]>) -> Self {
        let build = |points: Vec<DVec3>, triangles: &[[u32; 3]]| Shape::mesh(points, triangles.iter().copied());
        let vertices = vertices.into_iter().map(Convert::to_engine).collect();
        Self::of(Form::Sheet(vertices, triangles.into_iter().collect(), build))
    }
}

/// A collider, and the map from its own frame to its body's.
pub(crate) type Placed<D> = (DAffine3, Collider<D>);
