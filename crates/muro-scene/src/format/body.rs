//! Bodies.

use super::{Axis, Collider, Hitbox, Numbers, Rotation, Shape};

table! {
    /// A body, or many alike. See [`muro::BodyDef`].
    Body {
        /// Unique in the scene.
        name: String,
        /// What moves it.
        kind: Kind;
        /// Its shape. A body that carries colliders or hitboxes needs none.
        shape: Option<Shape>,
        /// Of the shape's origin.
        position: Option<Vec<f64>>,
        /// About the shape's origin.
        rotation: Option<Rotation>,
        /// At the start.
        velocity: Option<Vec<f64>>,
        /// Degrees a second.
        angular_velocity: Option<Numbers>,
        /// In place of a density.
        mass: Option<f64>,
        /// Mass for each unit of volume, or in 2D of area.
        density: Option<f64>,
        /// In its own frame.
        centre_of_mass: Option<Vec<f64>>,
        /// Its moments about its own axes.
        inertia: Option<Numbers>,
        /// Zero or more. Above 1 it adds energy.
        restitution: Option<f64>,
        /// Zero or more.
        friction: Option<f64>,
        /// How its friction and another body's make that of their contact.
        combine_friction: Option<Combine>,
        /// The same for restitution.
        combine_restitution: Option<Combine>,
        /// Zero or more.
        rolling_resistance: Option<f64>,
        /// The velocity at which its surface carries what touches it, in its own frame.
        surface_velocity: Option<Vec<f64>>,
        /// For top-down games.
        ground_friction: Option<f64>,
        /// The rate at which it loses speed.
        linear_damping: Option<f64>,
        /// The rate at which it loses spin.
        angular_damping: Option<f64>,
        /// How strongly gravity acts on it.
        gravity_scale: Option<f64>,
        /// The axes along which it cannot move.
        lock_translation: Vec<Axis>,
        /// The axes about which it cannot turn.
        lock_rotation: Vec<Axis>,
        /// Whether it may sleep when at rest.
        can_sleep: Option<bool>,
        /// The layers that it is on.
        layers: Option<Vec<String>>,
        /// The layers that it meets.
        collides_with: Option<Vec<String>>,
        /// Movers with the same number above zero never meet.
        group: Option<u32>,
        /// Whether it only reports overlaps.
        sensor: Option<bool>,
        /// The side from which alone it is solid.
        one_way: Option<Vec<f64>>,
        /// What a kinematic body does when it squeezes another.
        when_blocked: Option<WhenBlocked>,
        /// Whether a moving wall disables it rather than halt for it.
        crushable: Option<bool>,
        /// How a character walks.
        controller: Option<Controller>,
        /// Its hitboxes and hurtboxes.
        hitbox: Vec<Hitbox>,
        /// Whether it takes part from the start.
        enabled: Option<bool>,
        /// Whether its contacts give an `impulse` event in every step.
        report_impulses: Option<bool>,
        /// Makes copies in rows and columns.
        grid: Option<Grid>,
        /// Makes copies at random free places.
        scatter: Option<Scatter>,
        /// Adds this speed in a random direction to the velocity of each copy.
        random_speed: Option<f64>,
        /// Picks the random places and directions, together with the name.
        seed: Option<u64>,
        /// Its further shapes, and its kinds of tile that have settings of their own.
        collider: Vec<Collider>,
        /// The bodies that it does not meet.
        ignore: Vec<String>,
        /// How far from its position it may be put, to have room.
        within: Option<f64>,
        /// Whether snapshots and the hash leave it out. See [`muro::BodyDef::streamed`].
        streamed: Option<bool>,
    }
}

words! {
    /// See [`muro::BodyKind`].
    Kind {
        /// A wall.
        Static = "static",
        /// A wall that moves.
        Kinematic = "kinematic",
        /// A rigid body.
        Dynamic = "dynamic",
        /// A body that walks.
        Character = "character",
    }
}

words! {
    /// See [`muro::WhenBlocked`].
    WhenBlocked {
        /// It halts.
        Stop = "stop",
        /// It goes on, and the squeezed body is disabled.
        Crush = "crush",
    }
}

words! {
    /// See [`muro::Combine`].
    Combine {
        /// The root of the product.
        GeometricMean = "geometric_mean",
        /// Half the sum.
        Average = "average",
        /// The smaller.
        Min = "min",
        /// The product.
        Multiply = "multiply",
        /// The larger.
        Max = "max",
    }
}

table! {
    /// See [`muro::Controller`].
    Controller {
        ;
        /// Degrees.
        max_slope: Option<f64>,
        /// The highest step that it climbs.
        step_height: Option<f64>,
        /// How far it reaches down to stay on the ground.
        snap: Option<f64>,
        /// What it does about walls.
        response: Option<Response>,
        /// The share of its speed that the `bounce` response keeps.
        bounce: Option<f64>,
        /// How hard it pushes, as a multiple of its weight.
        strength: Option<f64>,
        /// Which way is up.
        up: Option<Vec<f64>>,
        /// How fast a knock wears off on the ground.
        braking: Option<f64>,
        /// How fast a knock wears off in the air.
        air_braking: Option<f64>,
        /// The speed beyond which gravity does not make it fall.
        max_fall_speed: Option<f64>,
        /// How far it may be moved aside to get past a corner.
        corner_correction: Option<f64>,
        /// Whether it pushes and is pushed by others that jostle.
        jostles: Option<bool>,
        /// Whether no other mover can move it.
        immovable: Option<bool>,
        /// Whether its walk also goes up and down, without gravity.
        flying: Option<bool>,
    }
}

words! {
    /// See [`muro::Response`].
    Response {
        /// It goes on along the wall.
        Slide = "slide",
        /// It halts.
        Stop = "stop",
        /// Its walk is reflected.
        Bounce = "bounce",
    }
}

table! {
    /// Copies of a body in rows and columns, the first at its position.
    Grid {
        /// How many along each axis.
        count: Vec<usize>,
        /// From one to the next.
        spacing: Numbers;
    }
}

table! {
    /// Copies of a body at random places where they touch nothing.
    Scatter {
        /// How many.
        count: usize,
        /// Two corners of the region, relative to the body's position.
        within: [Vec<f64>; 2];
    }
}
