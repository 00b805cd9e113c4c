//! What is done and asked as a scene runs.

use super::{Collider, Controller, HitboxChange, Numbers, Rotation, Shape, Targets};
use super::{Motor, Orientation, Spring, Steering};

table! {
    /// Changes to a body, a joint or the world. They are all made, or none is.
    Action {
        /// It applies when this many ticks are done.
        tick: u64,
        /// The body's name. The name that copies were made from stands for each of them. It is empty if the action
        /// names a joint, or is on the world.
        #[serde(default, skip_serializing_if = "String::is_empty")]
        body: String;
        /// Moves it here, if there is room.
        teleport: Option<Vec<f64>>,
        /// Turns it so, if there is room.
        rotation: Option<Rotation>,
        /// Changes its shape, if there is room.
        shape: Option<Shape>,
        /// Whether a character's head stays where it is when its shape changes, in place of its feet.
        from_top: Option<bool>,
        /// Puts it on these layers, if there is room.
        layers: Option<Vec<String>>,
        /// Has it meet these layers, if there is room.
        collides_with: Option<Vec<String>>,
        /// Fills or clears a cell of its grid, if there is room.
        tile: Option<TileChange>,
        /// Takes it out of play, or brings it back if there is room.
        enabled: Option<bool>,
        /// Sets its velocity.
        velocity: Option<Vec<f64>>,
        /// Sets its angular velocity, in degrees a second.
        angular_velocity: Option<Numbers>,
        /// Has a kinematic body sweep to a pose in the next tick, or moves the target of a grab.
        target: Option<Target>,
        /// Changes its momentum.
        impulse: Option<Vec<f64>>,
        /// Changes its angular momentum.
        angular_impulse: Option<Numbers>,
        /// Pushes it throughout the next tick.
        force: Option<Vec<f64>>,
        /// Turns it throughout the next tick.
        torque: Option<Numbers>,
        /// The point of the world at which `impulse` and `force` act.
        at: Option<Vec<f64>>,
        /// Sets its friction, or a joint's.
        friction: Option<f64>,
        /// Sets its restitution.
        restitution: Option<f64>,
        /// Sets its rolling resistance.
        rolling_resistance: Option<f64>,
        /// Sets the velocity of its surface.
        surface_velocity: Option<Vec<f64>>,
        /// Sets how strongly gravity acts on it.
        gravity_scale: Option<f64>,
        /// Replaces a character's controller.
        controller: Option<Controller>,
        /// Sets a character's wanted velocity.
        walk: Option<Vec<f64>>,
        /// Sends a character upward at this speed.
        jump: Option<f64>,
        /// Lets a character fall through the one-way platform underfoot.
        drop_through: Option<bool>,
        /// Changes one of its hitboxes or hurtboxes.
        hitbox: Option<HitboxChange>,
        /// Whether `teleport` and `rotation` take along all that is joined to it.
        with_assembly: Option<bool>,
        /// The name of a joint, in place of a body's.
        joint: Option<String>,
        /// Replaces the joint's motor.
        motor: Option<Motor>,
        /// Replaces its limits.
        limits: Option<[f64; 2]>,
        /// Replaces its length.
        length: Option<f64>,
        /// Replaces its spring.
        spring: Option<Spring>,
        /// Steers it.
        steer: Option<Steering>,
        /// Drives it to a rotation.
        orientation: Option<Orientation>,
        /// Removes it.
        remove: Option<bool>,
        /// How far `teleport` or `shape` may move the body aside, to have room.
        within: Option<f64>,
        /// Replaces the bodies that it does not meet, if there is room.
        ignore: Option<Vec<String>>,
        /// Takes off the collider of this name.
        remove_collider: Option<String>,
        /// Gives it a collider, if there is room.
        add_collider: Option<Collider>,
        /// Changes the world's ticks a second.
        tick_rate: Option<f64>,
        /// Sets off an explosion.
        explosion: Option<Explosion>,
    }
}

table! {
    /// See [`muro::Explosion`].
    Explosion {
        /// Where it is.
        centre: Vec<f64>,
        /// How far it reaches.
        radius: f64,
        /// At full strength, for each unit of the area that a body shows to it; in 2D, of the width.
        impulse_per_area: f64;
        /// The distance within which it has its full strength.
        core: Option<f64>,
        /// The most that it adds to a body's speed.
        max_speed: Option<f64>,
        /// Only bodies on these layers are thrown.
        layers: Option<Vec<String>>,
        /// A body that is spared.
        except: Option<String>,
    }
}

table! {
    /// Where a kinematic body is to be. What is left out stays as it is.
    Target {
        ;
        /// Of the shape's origin.
        position: Option<Vec<f64>>,
        /// Reached along the shorter arc.
        rotation: Option<Rotation>,
    }
}

table! {
    /// A change to one tile or voxel.
    TileChange {
        /// Counted from the grid's origin.
        cell: Vec<i32>,
        /// Whether to fill it or to clear it.
        solid: bool;
        /// The kind of tile to fill it with.
        kind: Option<String>,
    }
}

table! {
    /// A question about the world, whose answer goes into the trace.
    Query {
        /// The answer's key.
        name: String,
        /// It is asked when this many ticks are done.
        tick: u64,
        /// What is asked.
        r#type: QueryType;
        /// Where the ray or shape starts.
        origin: Option<Vec<f64>>,
        /// Of any length.
        direction: Option<Vec<f64>>,
        /// Without end by default.
        max_distance: Option<f64>,
        /// What is cast or tested.
        shape: Option<Shape>,
        /// How that is turned.
        rotation: Option<Rotation>,
        /// Only bodies on these layers are seen.
        layers: Option<Vec<String>>,
        /// Whether sensors are seen.
        sensors: Option<bool>,
        /// A body that is not seen.
        except: Option<String>,
        /// The tick, whole or not, as of which it is asked.
        rewind_to: Option<f64>,
        /// What it meets: `all` if it rewinds, and otherwise `shapes`.
        targets: Option<Targets>,
        /// Whether a ray or cast gives every body on its way.
        all: Option<bool>,
        /// See [`muro::Filter::leave_overlaps`].
        leave_overlaps: Option<bool>,
        /// See [`muro::Filter::pass_one_way`].
        pass_one_way: Option<bool>,
        /// See [`muro::Filter::skip_touching`].
        skip_touching: Option<bool>,
        /// Whose contacts are asked for.
        body: Option<String>,
    }
}

words! {
    /// The types of [`Query`].
    QueryType {
        /// The first body on a ray.
        Ray = "ray",
        /// The first body that a moved shape meets.
        Cast = "cast",
        /// The bodies that a shape touches.
        Overlap = "overlap",
        /// Every overlapping pair of bodies that are not static.
        Pairs = "pairs",
        /// Every place where a body touches another.
        Contacts = "contacts",
    }
}
