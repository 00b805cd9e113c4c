//! Further shapes on a body.

use super::prelude::*;
use engine::Collider;

definition! {
    /// A further shape on a body. It needs a `shape` or a `tile_kind`. What it does not set is as the body has it.
    ColliderDef {
        /// Makes it stand for all tiles of this kind in the body's own grid, now and later. So one map can have ice, spikes
        /// and water.
        tile_kind: Option<TileKind>,
    }
    for engine::ColliderDef as def {
        /// Any shape but a grid. A solid one on a dynamic body or a character must be convex or a compound.
        shape: Shape,
        /// Where its shape's origin is, in the body's frame.
        position: Vector => def.at(position),
        rotation: Rotation,
        layers: Bits,
        collides_with: Bits,
        friction: f64,
        restitution: f64,
        density: f64,
        sensor: bool,
        user_data: u64,
    }
}

impl ColliderDef {
    pub fn build(&self) -> Result<engine::ColliderDef> {
        match (&self.shape, self.tile_kind) {
            (Some(shape), None) => self.apply(engine::ColliderDef::new(shape.clone())),
            (None, Some(kind)) => self.apply(engine::ColliderDef::tiles(kind)),
            _ => Err(Failure::in_field("SHAPE_OR_TILES", "shape", "or `tile_kind` must be given, but not both")),
        }
    }
}

record! {
    /// A copy of what a collider is like now. A setting that it lacks is as the body has it.
    Collider as collider {
        id(): ColliderId,
        tile_kind(): Option<TileKind>,
        pose(): Pose,
        layers(): Option<Bits>,
        collides_with(): Option<Bits>,
        friction(): Option<f64>,
        restitution(): Option<f64>,
        density(): Option<f64>,
        sensor(): Option<bool>,
        user_data(): u64,
    }
}

forward! {
    World;
    fn collider(world: &World, id: ColliderId) -> Result<&Collider, Error>;
    fn remove_collider(world: &mut World, id: ColliderId) -> Result<(), Error>;
}

/// Gives a body a further shape, if there is room. A dynamic body is moved out of the walls that the collider reaches into,
/// but never through one. Its mass follows, unless that was given.
pub fn add_collider(world: &mut World, body: BodyId, collider: ColliderDef) -> Result<ColliderId> {
    Ok(world.add_collider(body, collider.build()?)?)
}

/// Changes what is given about a collider and keeps the rest, if there is room. Like a teleport, this is not swept.
pub fn edit_collider(world: &mut World, id: ColliderId, changes: ColliderDef) -> Result<()> {
    let collider = world.collider(id)?;
    if changes.tile_kind.is_some_and(|kind| Some(kind) != collider.tile_kind()) {
        return Err(Failure::in_field("TILE_KIND_STAYS", "tile_kind", "cannot be changed: add another collider"));
    }
    let def = changes.apply(collider.definition())?;
    Ok(world.edit_collider(id, |_| def)?)
}

/// The shapes that a body carries besides its own, in order of id.
pub fn colliders(world: &World, body: BodyId) -> Result<&[Collider], Error> {
    Ok(world.body(body)?.colliders())
}

/// A collider's shape, unless it is of tiles.
pub fn collider_shape(world: &World, id: ColliderId) -> Result<Option<Shape>, Error> {
    Ok(world.collider(id)?.shape().cloned())
}
