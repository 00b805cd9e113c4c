//! Hitboxes, hurtboxes and their animations.

use super::prelude::*;
use engine::Hitbox;
use muro::Role;

definition! {
    Keyframe {
        /// How far into the animation it is.
        seconds: f64,
    }
    for engine::Keyframe as key {
        /// Its position in the body's frame.
        position: Vector => key.at(position),
        rotation: Rotation,
        scale: f64,
    }
}

definition! {
    /// Keys for a hitbox to follow, and the windows in which it is active. Between keys, position and scale move linearly and
    /// rotation along the shorter arc. By default it plays once, and is active for ever.
    Animation {
        /// At least one key, in order of time.
        keys: Vec<Keyframe>,
    }
    for engine::Animation as animation {
        /// The windows within which alone it is active, in order, each from one time to another. Each is a swing of its own.
        active: Vec<[f64; 2]> => active.into_iter().try_fold(animation, |animation, [from, to]| animation.active(from, to))?,
        repeating: f64 => animation.repeating(repeating)?,
    }
}

impl Animation {
    fn build(&self) -> Result<engine::Animation> {
        let keys = self.keys.iter().map(|key| key.apply(engine::Keyframe::new(key.seconds)));
        self.apply(engine::Animation::new(keys.collect::<Result<Vec<_>>>()?)?)
    }
}

definition! {
    /// What a hitbox or a hurtbox is like, besides its shape. By default it is at its body's origin, and active.
    HitboxDef {}
    for engine::HitboxDef as def {
        pose: Pose,
        animation: Animation => def.animation(animation.build()?),
        active: bool,
        team: u32,
        owner: BodyId,
        clashes: bool,
        stops_on_clash: bool,
        blocked_by: Bits,
        user_data: u64,
    }
}

record! {
    Hitbox<'_> as hitbox {
        id: HitboxId,
        role: Role,
        pose: Pose,
        scale: f64,
        active: bool,
        team: Option<u32>,
        user_data: u64,
        owner: BodyId,
        clashes: bool,
        stops_on_clash: bool,
        blocked_by: Bits,
        switched_on: bool,
        seconds: f64,
    }
}

/// Attaches a hitbox or a hurtbox to a body of any kind. Its shape must be convex or a compound. It goes when the body is
/// removed.
pub fn add_hitbox(world: &mut World, body: BodyId, role: Role, shape: Shape, options: HitboxDef) -> Result<HitboxId> {
    if options.pose.is_some() && options.animation.is_some() {
        return Err(Failure::in_field("POSE_OR_ANIMATION", "pose", "and `animation` cannot both be given"));
    }
    Ok(world.add_hitbox(body, options.apply(engine::HitboxDef::new(role, shape))?)?)
}

pub fn play_hitbox(world: &mut World, id: HitboxId, animation: Animation) -> Result<()> {
    Ok(world.play_hitbox(id, &animation.build()?)?)
}

pub fn hitboxes(world: &World) -> Vec<Hitbox<'_>> {
    world.hitboxes().collect()
}

/// A box's shape, before scaling.
pub fn hitbox_shape(world: &World, id: HitboxId) -> Result<Shape, Error> {
    Ok(world.hitbox(id)?.shape.clone())
}

forward! {
    World;
    fn hitbox(world: &World, id: HitboxId) -> Result<Hitbox<'_>, Error>;
    fn remove_hitbox(world: &mut World, id: HitboxId) -> Result<(), Error>;
    fn set_hitbox_target(world: &mut World, id: HitboxId, pose: Pose, scale: f64) -> Result<(), Error>;
    fn set_hitbox_pose(world: &mut World, id: HitboxId, pose: Pose, scale: f64) -> Result<(), Error>;
    fn set_hitbox_active(world: &mut World, id: HitboxId, active: bool) -> Result<(), Error>;
    fn set_hitbox_team(world: &mut World, id: HitboxId, team: Option<u32>) -> Result<(), Error>;
    fn set_hitbox_user_data(world: &mut World, id: HitboxId, user_data: u64) -> Result<(), Error>;
    fn rearm(world: &mut World, id: HitboxId) -> Result<(), Error>;
}
