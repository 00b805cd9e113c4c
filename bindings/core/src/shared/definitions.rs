//! Options without a vector in them.

use crate::failure::{Failure, Result};
use crate::values::Bits;
use muro::debug::{Layer, Options};
use muro::{BodyId, JointAxis, Targets};

definition! {
    /// Which bodies a query sees. By default, every enabled body that is not a sensor.
    Filter {
        /// None of these bodies, such as the one that shoots.
        exclude: Option<Vec<BodyId>>,
    }
    for muro::Filter<'static> as filter {
        layers: Bits,
        sensors: bool,
        leave_overlaps: bool,
        pass_one_way: bool,
        skip_touching: bool,
    }
}

impl Filter {
    pub fn build(&self) -> Result<muro::Filter<'_>> {
        Ok(self.apply(muro::Filter::new())?.except_all(self.exclude.as_deref().unwrap_or_default()))
    }
}

definition! {
    /// The moment at which a query sees the world, and what it meets there.
    Moment {
        /// How many ticks were done, which may be a fraction. It must be within the world's history. By default it is the
        /// present, which needs no history.
        tick: Option<f64>,
        /// Chooses between shapes and hurtboxes. By default it meets both.
        targets: Option<Targets>,
    }
}

definition! {
    /// Drives one axis of a joint, with a limited force. About an axis, speeds and targets are in radians and the force is
    /// a torque.
    Motor {
        /// Its greatest force.
        max_force: f64,
        /// The speed that it keeps up: zero by default, which makes it a brake. With a `target`, it is the greatest speed.
        speed: Option<f64>,
        /// Makes it a servo, which goes to this position and holds it.
        target: Option<f64>,
    }
}

impl Motor {
    pub fn build(&self) -> muro::Motor {
        match (self.target, self.speed) {
            (Some(target), Some(speed)) => muro::Motor::servo(target, self.max_force).max_speed(speed),
            (Some(target), None) => muro::Motor::servo(target, self.max_force),
            (None, speed) => muro::Motor::speed(speed.unwrap_or(0.0), self.max_force),
        }
    }
}

definition! {
    Spring {
        /// Its frequency.
        hertz: f64,
        /// A ratio of 0 swings for ever, and one of 1 just does not overshoot.
        damping_ratio: f64,
    }
    for muro::Spring as spring {
        rest: f64,
    }
}

impl Spring {
    pub fn build(&self) -> Result<muro::Spring> {
        self.apply(muro::Spring::new(self.hertz, self.damping_ratio))
    }
}

definition! {
    /// What a joint allows along one axis.
    Freedom {
        /// The axis.
        axis: JointAxis,
        /// The least and the greatest position. Either may be infinite, and equal ones lock it there. By default it is free.
        limits: Option<[f64; 2]>,
    }
    for muro::Freedom as freedom {
        /// A motor on it.
        motor: Motor => freedom.motor(motor.build()),
        /// A spring on it.
        spring: Spring => freedom.spring(spring.build()?),
        /// A force that resists any motion.
        friction: f64,
    }
}

impl Freedom {
    pub fn build(&self) -> Result<muro::Freedom> {
        self.apply(self.limits.map_or(muro::Freedom::free(), |[low, high]| muro::Freedom::limited(low, high)))
    }
}

definition! {
    /// The friction and the restitution of one part of a compound, or of one triangle or segment.
    PartMaterial {
        /// The part's number, as hits give it.
        part: u64,
        /// Its friction.
        friction: f64,
        /// Its restitution.
        restitution: f64,
    }
}

definition! {
    /// What to draw.
    DebugOptions {}
    for Options as options {
        /// These layers alone. By default all are drawn.
        layers: Vec<Layer> => Options::only(layers),
        /// The width of the crosses that mark contacts and points, in the world's units: 10 cm by default.
        marker_size: f64 => options.marker_size(finite_size("marker_size", marker_size)?),
    }
}

/// The engine would take its default in place of such a size.
fn finite_size(field: &str, size: f64) -> Result<f64> {
    let refusal = || Failure::in_field("OUT_OF_RANGE", field, "must be finite, and not negative");
    (0.0..f64::INFINITY).contains(&size).then_some(size).ok_or_else(refusal)
}

/// Refuses two lists that should have an item for each other's.
pub(crate) fn same_length<A, B>(field: &str, items: &[A], others: &[B]) -> Result<()> {
    let complaint = || format!("has {} items where {} are needed", items.len(), others.len());
    (items.len() == others.len()).then_some(()).ok_or_else(|| Failure::in_field("WRONG_LENGTH", field, &complaint()))
}
