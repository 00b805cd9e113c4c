//! Adding, changing and removing bodies.

use super::characters::Controller;
use super::colliders::ColliderDef;
use super::prelude::*;
use muro::{Combine, WhenBlocked};

definition! {
    /// What a body is like, besides its kind and its shape. By default it is at the origin and at rest.
    BodyDef {}
    for engine::BodyDef as def {
        id: BodyId,
        /// Where its shape's origin is.
        position: Vector => def.at(position),
        rotation: Rotation,
        velocity: Vector,
        angular_velocity: Angular,
        density: f64,
        mass: f64,
        centre_of_mass: Vector,
        inertia: Angular,
        /// Whether a dynamic body is kept from turning at all.
        lock_rotation: bool => if lock_rotation { def.lock_rotation() } else { def },
        /// The world's axes along which a dynamic body cannot move: 0 is x.
        lock_translation: Vec<usize> => lock_translation.into_iter().fold(def, engine::BodyDef::lock_translation),
        /// The world's axes about which a dynamic body cannot turn: 0 is x. In 2D there is only 2, z.
        lock_rotation_about: Vec<usize> => lock_rotation_about.into_iter().fold(def, engine::BodyDef::lock_rotation_about),
        friction: f64,
        restitution: f64,
        combine_friction: Combine,
        combine_restitution: Combine,
        rolling_resistance: f64,
        surface_velocity: Vector,
        /// The parts that have a friction and a restitution of their own.
        part_materials: Vec<PartMaterial> => {
            part_materials.iter().fold(def, |def, own| def.part_material(own.part, own.friction, own.restitution))
        },
        linear_damping: f64,
        angular_damping: f64,
        ground_friction: f64,
        gravity_scale: f64,
        layers: Bits,
        collides_with: Bits,
        group: u32,
        /// The bodies that it does not meet, such as the one that shot it. It does not enter their sensors either.
        ignore: Vec<BodyId> => ignore.into_iter().fold(def, engine::BodyDef::ignore),
        sensor: bool,
        /// Makes a static or kinematic body solid only to bodies that come from this side, in its own frame.
        one_way: Vector,
        when_blocked: WhenBlocked,
        crushable: bool,
        controller: Controller => def.controller(controller.apply(engine::Controller::new())?),
        /// Its further shapes, which are numbered from 1.
        colliders: Vec<ColliderDef> => {
            colliders.iter().try_fold(def, |def, collider| collider.build().map(|collider| def.collider(collider)))?
        },
        report_contacts: bool,
        report_impulses: bool,
        can_sleep: bool,
        user_data: u64,
        streamed: BodyId,
    }
}

impl BodyDef {
    fn build(&self, kind: BodyKind, shape: Option<Shape>) -> Result<engine::BodyDef> {
        self.apply(shape.map_or_else(|| engine::BodyDef::shapeless(kind), |shape| engine::BodyDef::new(kind, shape)))
    }
}

/// Adds a body. It is refused if it would be more than a skin deep in a wall, or be a wall with a body that deep in it.
/// A body without a shape only carries colliders or hitboxes.
pub fn add(world: &mut World, kind: BodyKind, shape: Option<Shape>, options: BodyDef) -> Result<BodyId> {
    Ok(world.add(options.build(kind, shape)?)?)
}

/// Adds a dynamic body or a character at the nearest place where it has room, `within` a distance of its position. It is
/// never moved across a wall.
pub fn add_near(
    world: &mut World,
    kind: BodyKind,
    shape: Option<Shape>,
    within: f64,
    options: BodyDef,
) -> Result<BodyId> {
    Ok(world.add_near(options.build(kind, shape)?, within)?)
}

pub fn add_forced(world: &mut World, kind: BodyKind, shape: Option<Shape>, options: BodyDef) -> Result<BodyId> {
    Ok(world.add_forced(options.build(kind, shape)?)?)
}

/// Adds a body that is as another is now, apart from these changes.
pub fn add_copy(world: &mut World, body: BodyId, changes: BodyDef) -> Result<BodyId> {
    Ok(world.add(changed(world, body, &changes)?)?)
}

/// Changes what is given and keeps the rest, if there is room. Lists add to what the body has, and a controller replaces
/// its own. To take a lock or a side away, use `redefine`. Like a teleport, this is not swept.
pub fn edit(world: &mut World, body: BodyId, changes: BodyDef) -> Result<()> {
    Ok(world.redefine(body, changed(world, body, &changes)?)?)
}

fn changed(world: &World, id: BodyId, changes: &BodyDef) -> Result<engine::BodyDef> {
    let body = world.body(id)?;
    if changes.lock_rotation == Some(false) && (0..3).any(|axis| body.is_rotation_locked(axis)) {
        return Err(Failure::in_field("LOCK_STAYS", "lock_rotation", "can be taken away only by `redefine`"));
    }
    changes.apply(body.definition())
}

/// Replaces all that describes a body, if there is room. It keeps its id, joints and hitboxes, stays disabled if it is, and
/// a character keeps its walk. Like a teleport, this is not swept.
pub fn redefine(world: &mut World, body: BodyId, kind: BodyKind, shape: Option<Shape>, options: BodyDef) -> Result<()> {
    Ok(world.redefine(body, options.build(kind, shape)?)?)
}

forward! {
    World;
    fn add_bounds(world: &mut World, min: Vector, max: Vector) -> Result<BodyId, Error>;
    fn remove(world: &mut World, id: BodyId) -> Result<(), Error>;
    fn set_enabled(world: &mut World, id: BodyId, enabled: bool) -> Result<(), Error>;
    fn teleport(world: &mut World, id: BodyId, position: Vector) -> Result<(), Error>;
    fn teleport_near(world: &mut World, id: BodyId, position: Vector, within: f64) -> Result<(), Error>;
    fn teleport_forced(world: &mut World, id: BodyId, position: Vector) -> Result<(), Error>;
    fn set_pose(world: &mut World, id: BodyId, pose: Pose) -> Result<(), Error>;
    fn set_pose_near(world: &mut World, id: BodyId, pose: Pose, within: f64) -> Result<(), Error>;
    fn set_pose_forced(world: &mut World, id: BodyId, pose: Pose) -> Result<(), Error>;
    fn set_shape(world: &mut World, id: BodyId, shape: Shape) -> Result<(), Error>;
    fn set_shape_near(world: &mut World, id: BodyId, shape: Shape, within: f64) -> Result<(), Error>;
    fn set_shape_from_top(world: &mut World, id: BodyId, shape: Shape) -> Result<(), Error>;
    fn set_shape_forced(world: &mut World, id: BodyId, shape: Shape) -> Result<(), Error>;
    fn set_kind(world: &mut World, id: BodyId, kind: BodyKind) -> Result<(), Error>;
    fn set_ignored(world: &mut World, id: BodyId, others: &[BodyId]) -> Result<(), Error>;
    fn set_layers(world: &mut World, id: BodyId, layers: Bits, collides_with: Bits) -> Result<(), Error>;
    fn set_layers_forced(world: &mut World, id: BodyId, layers: Bits, collides_with: Bits) -> Result<(), Error>;
    fn set_tile(world: &mut World, id: BodyId, cell: Cell, kind: TileKind) -> Result<(), Error>;
    fn set_tile_forced(world: &mut World, id: BodyId, cell: Cell, kind: TileKind) -> Result<(), Error>;

    fn set_velocity(world: &mut World, id: BodyId, velocity: Vector) -> Result<(), Error>;
    fn set_angular_velocity(world: &mut World, id: BodyId, angular_velocity: Angular) -> Result<(), Error>;
    fn set_target(world: &mut World, id: BodyId, pose: Pose) -> Result<(), Error>;
    fn set_target_position(world: &mut World, id: BodyId, position: Vector) -> Result<(), Error>;
    fn target(world: &World, id: BodyId) -> Result<Option<Pose>, Error>;
    fn apply_impulse(world: &mut World, id: BodyId, impulse: Vector) -> Result<(), Error>;
    fn apply_impulse_at(world: &mut World, id: BodyId, impulse: Vector, point: Vector) -> Result<(), Error>;
    fn apply_angular_impulse(world: &mut World, id: BodyId, impulse: Angular) -> Result<(), Error>;
    fn apply_force(world: &mut World, id: BodyId, force: Vector) -> Result<(), Error>;
    fn apply_force_at(world: &mut World, id: BodyId, force: Vector, point: Vector) -> Result<(), Error>;
    fn apply_torque(world: &mut World, id: BodyId, torque: Angular) -> Result<(), Error>;

    fn set_material(world: &mut World, id: BodyId, friction: f64, restitution: f64) -> Result<(), Error>;
    fn set_rolling_resistance(world: &mut World, id: BodyId, rolling_resistance: f64) -> Result<(), Error>;
    fn set_surface_velocity(world: &mut World, id: BodyId, velocity: Vector) -> Result<(), Error>;
    fn set_mass(world: &mut World, id: BodyId, mass: f64) -> Result<(), Error>;
    fn set_damping(world: &mut World, id: BodyId, linear: f64, angular: f64) -> Result<(), Error>;
    fn set_gravity_scale(world: &mut World, id: BodyId, scale: f64) -> Result<(), Error>;
    fn set_user_data(world: &mut World, id: BodyId, user_data: u64) -> Result<(), Error>;
    fn wake(world: &mut World, id: BodyId) -> Result<(), Error>;
    /// Wakes a body, which may be a wall, and all that sleeps on or against it.
    fn wake_around(world: &mut World, id: BodyId) -> Result<(), Error>;
}
