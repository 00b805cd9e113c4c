//! Hitboxes and hurtboxes.

use super::{Rotation, Shape};

table! {
    /// A hitbox or a hurtbox on a body. See [`muro::HitboxDef`].
    Hitbox {
        /// Unique on its body.
        name: String,
        /// What it is for.
        role: Role,
        /// Convex, or a compound.
        shape: Shape;
        /// Its animation, in order of time. Without keys it stays at the body's origin.
        keys: Vec<Key>,
        /// From when to when it is active, in seconds and in order. Each window is a swing. Always, by default.
        active: Vec<[f64; 2]>,
        /// Its animation starts again after this many seconds.
        repeat: Option<f64>,
        /// Whether it is switched on from the start.
        enabled: Option<bool>,
        /// Boxes of one team never meet.
        team: Option<String>,
        /// The body whose own it counts as.
        owner: Option<String>,
        /// Whether it meets other hitboxes that clash.
        clashes: Option<bool>,
        /// Whether a clash ends its swing.
        stops_on_clash: Option<bool>,
        /// The layers whose walls block it.
        blocked_by: Vec<String>,
    }
}

words! {
    /// See [`muro::Role`].
    Role {
        /// It deals hits.
        Hit = "hit",
        /// It takes them.
        Hurt = "hurt",
    }
}

table! {
    /// Where a box is on its body at one time. See [`muro::Keyframe`].
    Key {
        /// Seconds since the animation began.
        time: f64;
        /// In the body's frame.
        position: Option<Vec<f64>>,
        /// In the body's frame.
        rotation: Option<Rotation>,
        /// How many times its shape is grown.
        scale: Option<f64>,
    }
}

table! {
    /// A change to one of a body's boxes.
    HitboxChange {
        /// The box.
        name: String;
        /// Switches it on or off.
        enabled: Option<bool>,
        /// Starts its animation again.
        restart: Option<bool>,
        /// Lets it hit every target again.
        rearm: Option<bool>,
    }
}

words! {
    /// See [`muro::Targets`].
    Targets {
        /// Bodies' shapes and hurtboxes.
        All = "all",
        /// Bodies' shapes alone.
        Shapes = "shapes",
        /// Hurtboxes, and the shapes of bodies that have none.
        Hurtboxes = "hurtboxes",
    }
}
