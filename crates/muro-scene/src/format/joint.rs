//! Joints.

use super::Rotation;

table! {
    /// A joint. Its type decides which of the other keys it takes. Points and directions are in the world, as the bodies stand at
    /// the start. See [`muro::JointDef`].
    Joint {
        /// Unique among joints.
        name: String,
        /// What it is.
        r#type: JointType,
        /// Two names, or for a grab one.
        bodies: Vec<String>;
        /// Where the bodies are joined.
        anchor: Option<Vec<f64>>,
        /// The point of each body, for a rod, a rope or a spring.
        anchors: Option<[Vec<f64>; 2]>,
        /// Of a hinge, a slider, a suspension or a cone.
        axis: Option<Vec<f64>>,
        /// Of a 3D wheel.
        axle: Option<Vec<f64>>,
        /// Of a general joint's frame.
        rotation: Option<Rotation>,
        /// The axes of a general joint that are not locked.
        freedom: Vec<Freedom>,
        /// Of a hinge's angle, a spring's length, or the offset along a slider or a suspension.
        limits: Option<[f64; 2]>,
        /// The greatest swing, in degrees.
        cone: Option<f64>,
        /// The limits of a ball joint's turn about its axis, in degrees.
        twist: Option<[f64; 2]>,
        /// Of a rod, a rope at most, or a spring at rest.
        length: Option<f64>,
        /// Of a spring, a hinge, a slider or a suspension.
        spring: Option<Spring>,
        /// On a hinge, a slider or a wheel's axle.
        motor: Option<Motor>,
        /// The force or torque that resists its motion.
        friction: Option<f64>,
        /// Turns a 3D wheel about its suspension.
        steer: Option<Steering>,
        /// Drives the second body to a rotation against the first.
        orientation: Option<Orientation>,
        /// The greatest force of a grab.
        max_force: Option<f64>,
        /// Where a grab pulls to: its anchor by default.
        target: Option<Vec<f64>>,
        /// Above this it breaks.
        break_force: Option<f64>,
        /// The same for its torque.
        break_torque: Option<f64>,
        /// Whether the two bodies meet.
        collide: Option<bool>,
    }
}

words! {
    /// See [`muro::JointKind`].
    JointType {
        /// The two move as one.
        Weld = "weld",
        /// They turn about one axis.
        Hinge = "hinge",
        /// They slide along one axis.
        Slider = "slider",
        /// 3D: they turn about one point.
        Ball = "ball",
        /// Two points keep their distance.
        Rod = "rod",
        /// Two points stay within a distance.
        Rope = "rope",
        /// Two points are drawn towards a distance.
        Spring = "spring",
        /// An axle on a suspension.
        Wheel = "wheel",
        /// Each axis is free, limited or locked.
        General = "general",
        /// A point is pulled towards a target.
        Grab = "grab",
    }
}

table! {
    /// One axis of a general joint that is not locked. See [`muro::Freedom`].
    Freedom {
        /// Which.
        axis: JointAxis;
        /// Without them it is free.
        limits: Option<[f64; 2]>,
        /// Drives it.
        motor: Option<Motor>,
        /// Draws it towards rest.
        spring: Option<Spring>,
        /// Resists its motion.
        friction: Option<f64>,
    }
}

words! {
    /// See [`muro::JointAxis`].
    JointAxis {
        /// Along x.
        X = "x",
        /// Along y.
        Y = "y",
        /// 3D: along z.
        Z = "z",
        /// 3D: the swing about x.
        AboutX = "about_x",
        /// 3D: the swing about y.
        AboutY = "about_y",
        /// The twist.
        AboutZ = "about_z",
        /// Between the frames.
        Distance = "distance",
    }
}

table! {
    /// See [`muro::Motor`]. About an axis, read degrees and torque for length and force.
    Motor {
        /// The greatest force.
        max_force: f64;
        /// The speed that it keeps up, or with a target its greatest.
        speed: Option<f64>,
        /// The position that it goes to.
        target: Option<f64>,
    }
}

table! {
    /// See [`muro::Spring`].
    Spring {
        /// Its frequency, for the two bodies alone.
        hertz: f64;
        /// 0 by default.
        damping_ratio: Option<f64>,
        /// The position at which it has no force.
        rest: Option<f64>,
    }
}

table! {
    /// See [`muro::JointDef::steer`].
    Steering {
        /// Degrees.
        angle: f64,
        /// The greatest torque.
        max_torque: f64;
    }
}

table! {
    /// See [`muro::JointDef::orientation`].
    Orientation {
        /// Of the joint's second frame against its first.
        rotation: Rotation,
        /// The greatest torque about each axis.
        max_torque: f64;
    }
}
