//! The makers of each kind of [`Joint`], under the names that Bevy's other physics plugins use.

// There is one component for every kind, so that one query reaches them all.
#![allow(clippy::new_ret_no_self)]

use crate::{Dim, Joint};
use bevy_ecs::prelude::*;
use muro::{JointKind, Spring};
use std::marker::PhantomData;

macro_rules! makers {
    ($($(#[$words:meta])+ $name:ident $(=> $kind:ident)?;)+) => {$(
        $(#[$words])+
        #[derive(Debug)]
        pub struct $name<D: Dim>(PhantomData<D>);

        $(impl<D: Dim> $name<D> {
            /// Such a joint between two bodies. A child collider stands for its body.
            pub fn new(first: Entity, second: Entity) -> Joint<D> {
                Joint::new(JointKind::$kind, [first, second])
            }
        })?
    )+};
}

makers! {
    /// Makes a [`Joint`] by which two bodies move as one.
    FixedJoint => Weld;
    /// Makes a [`Joint`] by which two bodies turn about an anchor, and in 3D about one axis.
    RevoluteJoint => Hinge;
    /// Makes a [`Joint`] by which the second body slides along an axis of the first, without turning.
    PrismaticJoint => Slider;
    /// Makes a [`Joint`] by which two bodies turn about an anchor in any way.
    SphericalJoint => Ball;
    /// Makes a [`Joint`] that keeps a point of each body at a distance from the other: a rod, a rope or a spring.
    DistanceJoint => Rod;
    /// Makes a [`Joint`] by which the second body turns about an axle that slides along a suspension. Give that a spring or
    /// limits, or it slides freely.
    WheelJoint => Wheel;
    /// Makes a [`Joint`] with every axis locked until it is given a [freedom](Joint::with_freedom). Its axes are the
    /// world's as the bodies stand when they are joined.
    GeneralJoint => General;
    /// Makes a [`Joint`] that pulls a point of one body towards a [target](Joint::target), as the mouse does.
    GrabJoint;
}

impl<D: Dim> DistanceJoint<D> {
    /// A joint that may be shorter than its length, and no longer. The rope itself meets nothing.
    pub fn rope(first: Entity, second: Entity) -> Joint<D> {
        Joint::new(JointKind::Rope, [first, second])
    }

    /// A joint that a spring draws towards its length.
    pub fn spring(first: Entity, second: Entity, spring: Spring) -> Joint<D> {
        Joint::new(JointKind::Spring, [first, second]).with_spring(spring)
    }
}

impl<D: Dim> GrabJoint<D> {
    /// Takes hold of a body at a point of the world, and pulls with at most this force.
    pub fn new(body: Entity, point: D::Vec, max_force: f32) -> Joint<D> {
        Joint { max_force, ..Joint::new(JointKind::Grab, [body; 2]).with_anchor(point) }
    }
}
