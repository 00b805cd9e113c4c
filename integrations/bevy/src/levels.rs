//! Tiled and LDtk levels as entities.

use crate::{Collider, Convert, OneWay, RigidBody, Sensor, TileCollider};
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_transform::components::Transform;
use muro::D2;
use muro_levels::{Kind, LevelError, Map};

/// Spawns a [`RigidBody::Static`] with a child for each of a map's [colliders](Map::colliders), and returns it. Nothing is
/// spawned if the map has none. Each child has a `Name`, such as `Level_0/Walls`.
///
/// A grid has a [`TileCollider`] child for each of its [kinds](muro_levels::Loader::tile_kinds) of tile, named after that.
/// `dress` is called with each kind and its entity, to give that a material or the game's own components.
pub fn spawn_level(
    commands: &mut Commands,
    map: &Map,
    mut dress: impl FnMut(&Kind, &mut EntityCommands),
) -> Result<Entity, LevelError> {
    let colliders = map.colliders()?;
    let level = commands.spawn(RigidBody::Static).id();
    for own in colliders {
        let place = Transform::from_translation(Vec2::from_engine(own.position).extend(0.0));
        let mut wall = commands.spawn((Name::new(own.name), Collider::<D2>::from(own.shape), place, ChildOf(level)));
        if own.sensor {
            wall.insert(Sensor);
        }
        if let Some(side) = own.one_way {
            wall.insert(OneWay::<D2>(Vec2::from_engine(side)));
        }
        let wall = wall.id();
        for kind in &own.kinds {
            let tiles = |tiles| commands.spawn((Name::new(kind.name.clone()), TileCollider(tiles), ChildOf(wall))).id();
            // Tiles that no grid can hold are a wall of their own.
            let entity = kind.tile_kind.map_or(wall, tiles);
            dress(kind, &mut commands.entity(entity));
        }
    }
    Ok(level)
}
