//! One bone of a ragdoll, and the joint that it hangs by.

use muro_geometry::glam::{DMat3, DQuat, DVec3};
use muro_geometry::raw::check;
use muro_geometry::{Dim, IntoVector, Pose, Rotation, Shape, Vector};

use crate::base::tolerance::{GREATEST_SWING, LEAST_AXLE_SINE};
use crate::base::{BodyId, Error};
use crate::joint::{Freedom, JointAxis, JointDef};

/// A capsule of a [`RagdollDef`](crate::RagdollDef), as the figure stands at rest. Its body has its origin where the bone begins,
/// which is also where it is joined to its parent, and is not turned at rest.
#[derive(Clone, Debug)]
#[must_use]
pub struct Bone<D: Dim> {
    name: String,
    pub(super) parent: Option<usize>,
    pub(super) from: D::Vector,
    to: D::Vector,
    radius: f64,
    shape: Option<Shape<D>>,
    axis: Option<D::Vector>,
    bend: [f64; 2],
    sideways: [f64; 2],
    twist: [f64; 2],
}

impl<D: Dim> Bone<D> {
    /// A bone between two points. It is stiff against its parent until it is given limits.
    pub fn new(
        name: impl Into<String>,
        from: impl IntoVector<D::Vector>,
        to: impl IntoVector<D::Vector>,
        radius: f64,
    ) -> Self {
        let [from, to] = [from.into_vector(), to.into_vector()];
        Self {
            name: name.into(),
            parent: None,
            from,
            to,
            radius,
            shape: None,
            axis: None,
            bend: [0.0; 2],
            sideways: [0.0; 2],
            twist: [0.0; 2],
        }
    }

    /// The place in the list of the earlier bone that it hangs from. Every bone but the first needs one.
    pub fn parent(self, index: usize) -> Self {
        Self { parent: Some(index), ..self }
    }

    /// A shape in place of its capsule, measured from where the bone begins.
    pub fn shape(self, shape: Shape<D>) -> Self {
        Self { shape: Some(shape), ..self }
    }

    /// How far it bends from rest, in radians about its [`axis`](Self::axis), or in 2D anticlockwise.
    pub fn bend(self, low: f64, high: f64) -> Self {
        Self { bend: [low, high], ..self }
    }

    /// In 3D, the axis about which it bends: x by default. Its part along the bone is dropped.
    pub fn axis(self, axis: impl IntoVector<D::Vector>) -> Self {
        Self { axis: Some(axis.into_vector()), ..self }
    }

    /// In 3D, how far it swings about the cross product of its direction and its axis.
    pub fn sideways(self, low: f64, high: f64) -> Self {
        Self { sideways: [low, high], ..self }
    }

    /// In 3D, how far it turns about its own direction.
    pub fn twist(self, low: f64, high: f64) -> Self {
        Self { twist: [low, high], ..self }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn solid(&self) -> Result<Shape<D>, Error> {
        Ok(self
            .shape
            .clone()
            .map_or_else(|| Shape::capsule_between(D::Vector::ZERO, self.to - self.from, self.radius), Ok)?)
    }

    /// Its joint, to a parent that begins at `origin`.
    pub(super) fn joint(&self, bodies: [BodyId; 2], origin: D::Vector, friction: f64) -> Result<JointDef<D>, Error> {
        let is_hinge = self.sideways == [0.0; 2] && self.twist == [0.0; 2];
        if D::N == 2 && !(is_hinge && self.axis.is_none()) {
            return Err(Error::BONE_IS_FLAT);
        }
        let freedom =
            |[low, high]: [f64; 2]| Freedom::limited(low, high).friction(if low < high { friction } else { 0.0 });
        let def = if is_hinge {
            JointDef::hinge(bodies[0], bodies[1], self.from).freedom(JointAxis::AboutZ, freedom(self.bend))
        } else {
            let def = JointDef::general(bodies[0], bodies[1], Pose::IDENTITY).cone(GREATEST_SWING);
            let def =
                def.freedom(JointAxis::AboutX, freedom(self.bend)).freedom(JointAxis::AboutY, freedom(self.sideways));
            def.freedom(JointAxis::AboutZ, freedom(self.twist))
        };
        let rotation = if D::N == 2 { Rotation::IDENTITY } else { self.heading(is_hinge)? };
        Ok(def.local_frames(Pose { position: self.from - origin, rotation }, Pose { position: Vector::ZERO, rotation }))
    }

    /// The rotation of a 3D joint's frames. A hinge has its axis along z, and any other joint the bone.
    fn heading(&self, is_hinge: bool) -> Result<D::Rotation, Error> {
        let along = D::lift(check::direction("a bone's length", self.to - self.from)?);
        let axis =
            self.axis.map(|axis| check::direction("axis", axis)).transpose()?.map_or(DVec3::X, D::lift).across(along);
        let axis = axis.unit().filter(|_| axis.length() > LEAST_AXLE_SINE).ok_or(Error::BEND_ALONG_BONE)?;
        let [x, z] = if is_hinge { [along, axis] } else { [axis, along] };
        Ok(D::Rotation::from_numbers(DQuat::from_mat3(&DMat3::from_cols(x, z.cross(x), z)).to_array()).normalized())
    }
}
