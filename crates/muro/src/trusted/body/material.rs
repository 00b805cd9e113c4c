//! What surfaces are made of.

use super::Body;
use crate::base::Error;
use muro_geometry::raw::check;
use muro_geometry::{Dim, Rotation, Vector};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Material {
    pub friction: f64,
    pub restitution: f64,
}

impl Material {
    pub fn checked(self) -> Result<Self, Error> {
        check::not_negative("friction", self.friction)?;
        check::not_negative("restitution", self.restitution)?;
        Ok(self)
    }
}

/// How the frictions or the restitutions of two bodies make that of their contact.
///
/// If only one of the two has chosen a rule, that holds. If both have, the one that is listed later here does.
///
/// ```
/// use muro::d2::{BodyDef, Combine, Shape, World};
///
/// // Nothing bounces on sand, however bouncy it is.
/// let sand = BodyDef::fixed(Shape::cuboid([9.0, 1.0])?).restitution(0.0).combine_restitution(Combine::Min);
/// World::new().add(sand)?;
/// # Ok::<(), muro::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Combine {
    /// The root of their product. It is the rule for friction where neither body has chosen one.
    GeometricMean,
    /// Half their sum.
    Average,
    /// The smaller.
    Min,
    /// Their product.
    Multiply,
    /// The larger. It is the rule for restitution where neither body has chosen one.
    Max,
}

impl Combine {
    #[inline(always)]
    fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Self::GeometricMean => (a * b).sqrt(),
            Self::Average => 0.5 * (a + b),
            Self::Min => a.min(b),
            Self::Multiply => a * b,
            Self::Max => a.max(b),
        }
    }
}

/// What few bodies have of a surface, besides their material.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Finish<D: Dim> {
    pub rolling_resistance: f64,
    /// In the body's own frame.
    pub velocity: D::Vector,
    pub friction_rule: Option<Combine>,
    pub restitution_rule: Option<Combine>,
}

impl<D: Dim> Finish<D> {
    /// As a body keeps it: the default takes no memory.
    pub fn checked(self) -> Result<Option<Arc<Self>>, Error> {
        check::not_negative("rolling resistance", self.rolling_resistance)?;
        check::finite("surface velocity", self.velocity)?;
        Ok((self != Self::default()).then(|| Arc::new(self)))
    }
}

/// How two touching pieces act on each other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Surface<D: Dim> {
    pub material: Material,
    pub rolling_resistance: f64,
    /// How fast the second surface slides by itself, against the first.
    pub surface_velocity: D::Vector,
}

impl<D: Dim> Surface<D> {
    #[inline]
    pub fn between(bodies: [&Body<D>; 2], parts: [u64; 2]) -> Self {
        let [a, b] = [0, 1].map(|side| bodies[side].material_of(parts[side]));
        let mix = |friction: Option<Combine>, restitution: Option<Combine>| Material {
            friction: friction.unwrap_or(Combine::GeometricMean).apply(a.friction, b.friction),
            restitution: restitution.unwrap_or(Combine::Max).apply(a.restitution, b.restitution),
        };
        if bodies[0].finish.is_none() && bodies[1].finish.is_none() {
            return Self { material: mix(None, None), rolling_resistance: 0.0, surface_velocity: Vector::ZERO };
        }
        let [own, other] = bodies.map(Body::finish);
        Self {
            material: mix(own.friction_rule.max(other.friction_rule), own.restitution_rule.max(other.restitution_rule)),
            rolling_resistance: own.rolling_resistance.max(other.rolling_resistance),
            surface_velocity: bodies[1].pose.rotation.apply(other.velocity)
                - bodies[0].pose.rotation.apply(own.velocity),
        }
    }
}
