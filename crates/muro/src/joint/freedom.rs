//! What a joint allows along one axis, and what drives it there.

use muro_geometry::GeometryError;
use muro_geometry::raw::check;

use crate::base::Error;
use crate::base::tolerance::GREATEST_SWING;

/// One way in which a joint's second frame can move against its first. A 2D joint has `X`, `Y`, `AboutZ` and `Distance`.
///
/// A turn is split into a *twist* about the second frame's z axis, and the *swing* that takes the one z axis to the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum JointAxis {
    /// Along the first frame's x axis. A slider and a wheel's suspension move along it.
    X,
    /// Along its y axis.
    Y,
    /// Along its z axis.
    Z,
    /// The part of the swing that is about its x axis. A wheel is steered about it.
    AboutX,
    /// The part of the swing that is about its y axis.
    AboutY,
    /// The twist, which counts whole turns. A hinge and a wheel turn about it.
    AboutZ,
    /// The distance between the two frames' origins.
    Distance,
}

/// Drives one axis of a joint, with a limited force. About an axis, speeds and targets are in radians and the force is a torque.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Motor {
    pub(crate) target: Option<f64>,
    /// With a target, the greatest speed.
    pub(crate) speed: f64,
    pub(crate) max_force: f64,
}

impl Motor {
    /// A motor that keeps up a speed. At a speed of zero it is a brake.
    pub fn speed(speed: f64, max_force: f64) -> Self {
        Self { target: None, speed, max_force }
    }

    /// A motor that goes to a position and holds it. It slows down in time not to overshoot.
    #[doc(alias("position"))]
    pub fn servo(target: f64, max_force: f64) -> Self {
        Self { target: Some(target), speed: f64::INFINITY, max_force }
    }

    /// The same servo, going no faster than this.
    pub fn max_speed(self, speed: f64) -> Self {
        Self { speed: if self.target.is_some() { speed } else { self.speed.min(speed).max(-speed) }, ..self }
    }

    fn check(&self) -> Result<(), Error> {
        match self.target {
            Some(target) => check::finite("target", target).and(not_negative_or_endless("max speed", self.speed))?,
            None => check::finite("speed", self.speed)?,
        };
        Ok(not_negative_or_endless("max force", self.max_force).map(drop)?)
    }
}

pub(super) fn not_negative_or_endless(what: &'static str, value: f64) -> Result<f64, GeometryError> {
    if value == f64::INFINITY { Ok(value) } else { check::not_negative(what, value) }
}

/// A damped spring along one axis of a joint. Its stiffness is that which makes the two bodies alone swing at its frequency.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Spring {
    pub(crate) hertz: f64,
    pub(crate) damping_ratio: f64,
    pub(crate) rest: Option<f64>,
}

impl Spring {
    /// A spring of this frequency. A damping ratio of 0 swings for ever, and one of 1 just does not overshoot.
    pub fn new(hertz: f64, damping_ratio: f64) -> Self {
        Self { hertz, damping_ratio, rest: None }
    }

    /// The position at which it has no force. By default that is 0, or the joint's length.
    pub fn rest(self, position: f64) -> Self {
        Self { rest: Some(position), ..self }
    }

    fn check(&self) -> Result<(), Error> {
        check::positive("hertz", self.hertz)?;
        check::not_negative("damping ratio", self.damping_ratio)?;
        check::finite("rest", self.rest.unwrap_or(0.0))?;
        Ok(())
    }
}

/// What a joint allows along one axis.
///
/// ```
/// use muro::{Freedom, Motor};
///
/// let drawer = Freedom::limited(0.0, 0.4).friction(5.0);
/// let turret = Freedom::free().motor(Motor::servo(1.0, 500.0));
/// assert_ne!(drawer, turret);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Freedom {
    pub(crate) limits: [f64; 2],
    pub(crate) motor: Option<Motor>,
    pub(crate) spring: Option<Spring>,
    pub(crate) friction: f64,
}

impl Freedom {
    /// Any position.
    pub const fn free() -> Self {
        Self::limited(f64::NEG_INFINITY, f64::INFINITY)
    }

    /// The position 0 alone.
    pub const fn locked() -> Self {
        Self::limited(0.0, 0.0)
    }

    /// The positions between these. Either may be infinite, and equal ones lock it there.
    pub const fn limited(low: f64, high: f64) -> Self {
        Self { limits: [low, high], motor: None, spring: None, friction: 0.0 }
    }

    /// With a motor, or with none.
    pub fn motor(self, motor: impl Into<Option<Motor>>) -> Self {
        Self { motor: motor.into(), ..self }
    }

    /// With a spring, or with none.
    pub fn spring(self, spring: impl Into<Option<Spring>>) -> Self {
        Self { spring: spring.into(), ..self }
    }

    /// With a force that resists any motion.
    pub fn friction(self, friction: f64) -> Self {
        Self { friction, ..self }
    }

    /// Its low and its high limit.
    pub fn limits(&self) -> [f64; 2] {
        self.limits
    }

    pub(crate) fn is_locked(&self) -> bool {
        self.limits[0] == self.limits[1]
    }

    /// Whether it does anything at all.
    #[inline]
    pub(crate) fn acts(&self) -> bool {
        self.limits[0].is_finite() || self.limits[1].is_finite() || self.is_driven()
    }

    fn is_driven(&self) -> bool {
        self.motor.is_some() || self.spring.is_some() || self.friction > 0.0
    }

    pub(super) fn check(&self, is_swing: bool) -> Result<(), Error> {
        let [low, high] = self.limits;
        if !(low <= high && low < f64::INFINITY && high > f64::NEG_INFINITY) {
            return Err(Error::LIMITS_OUT_OF_ORDER);
        }
        let bounds = self.limits.into_iter().filter(|limit| limit.is_finite());
        bounds.clone().try_for_each(|limit| check::finite("limits", limit).map(drop))?;
        self.motor.iter().try_for_each(Motor::check)?;
        self.spring.iter().try_for_each(Spring::check)?;
        check::not_negative("friction", self.friction)?;
        if self.is_locked() && self.is_driven() {
            return Err(Error::DRIVE_ON_LOCKED_AXIS);
        }
        let mut marks = bounds.chain(self.motor.and_then(|own| own.target)).chain(self.spring.and_then(|own| own.rest));
        if is_swing && marks.any(|mark| mark.abs() > GREATEST_SWING) { Err(Error::SWING_OUT_OF_RANGE) } else { Ok(()) }
    }
}

/// Reading a motor.
impl Motor {
    /// A servo's target.
    pub fn get_target(&self) -> Option<f64> {
        self.target
    }

    /// The speed that it tries for, or a servo's greatest.
    pub fn get_speed(&self) -> f64 {
        self.speed
    }

    /// Its greatest force.
    pub fn get_max_force(&self) -> f64 {
        self.max_force
    }
}

/// Reading a spring.
impl Spring {
    /// Its frequency.
    pub fn get_hertz(&self) -> f64 {
        self.hertz
    }

    /// Its damping ratio.
    pub fn get_damping_ratio(&self) -> f64 {
        self.damping_ratio
    }

    /// What [`Self::rest`] has set.
    pub fn get_rest(&self) -> Option<f64> {
        self.rest
    }
}

/// Reading what drives an axis.
impl Freedom {
    /// What [`Self::motor`] has set.
    pub fn get_motor(&self) -> Option<Motor> {
        self.motor
    }

    /// What [`Self::spring`] has set.
    pub fn get_spring(&self) -> Option<Spring> {
        self.spring
    }

    /// What [`Self::friction`] has set.
    pub fn get_friction(&self) -> f64 {
        self.friction
    }
}
