//! Kinds of tile, and scaled grids.

use crate::game::{Game, assert_near, assert_says, at};
use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy_muro::d2::*;
use bevy_muro::muro::d2::{Shape, TileKind, Tiles};

const SPECIAL: TileKind = TileKind::from_index(2);

/// A row of four tiles below y = 0, of which the last two are special.
fn row() -> Collider {
    let mut tiles = Tiles::new([1.0, 1.0]).unwrap();
    tiles.add_kind(&Shape::aabb([0.0, 0.0], [1.0, 1.0]).unwrap()).unwrap();
    (0..4).for_each(|x| tiles.set([x, -1], if x < 2 { TileKind::SOLID } else { SPECIAL }).unwrap());
    Shape::from(tiles).into()
}

fn flat() -> Game {
    let mut game = Game::with(|app| _ = app.add_plugins(MuroPlugin::default()));
    game.listen::<CollisionStart>();
    game
}

fn drop_at(game: &mut Game, x: f32) -> Entity {
    let motion = (at(x, 1.0, 0.0), LinearVelocity(Vec2::Y * -8.0), GravityScale(0.0));
    game.spawn((RigidBody::Dynamic, Collider::circle(0.25), CollisionEventsEnabled, motion))
}

#[test]
fn a_kind_of_tile_has_its_own_material_and_is_named_with_its_cell() {
    let mut game = flat();
    let grid = game.spawn(row());
    let rubber = game.spawn((TileCollider(SPECIAL), Restitution(1.0), ChildOf(grid)));
    let balls = [0.5, 3.5].map(|x| drop_at(&mut game, x));
    game.run(10);
    assert_eq!(balls.map(|ball| game.get::<LinearVelocity>(ball).y.round()), [0.0, 8.0]);
    let starts = game.heard::<CollisionStart>();
    let met = balls.map(|ball| *starts.iter().find(|start| start.entity == ball).unwrap());
    assert_eq!(met.map(|start| [start.other, start.other_body]), [[grid, grid], [rubber, grid]]);
    let tiles = met.map(|start| game.world().resource::<MuroWorld>().tile(start.other_collider, start.other_part));
    assert_eq!(tiles, [Some(([0, -1], TileKind::SOLID)), Some(([3, -1], SPECIAL))]);
    assert_eq!(game.world().resource::<MuroWorld>().tile(balls[0], 0), None);
    game.assert_no_refusals();
}

#[test]
fn a_kind_of_tile_is_water_until_its_entity_goes() {
    let mut game = flat();
    let grid = game.spawn(row());
    game.run(1);
    let water = game.spawn((TileCollider(SPECIAL), Sensor, ChildOf(grid)));
    let diver = drop_at(&mut game, 2.5);
    game.run(32);
    let [start] = game.heard::<CollisionStart>()[..] else { panic!("not one message") };
    assert_eq!((start.entity, start.other, start.sensor), (diver, water, true));
    assert_eq!(game.world().resource::<MuroWorld>().tile(water, start.other_part), Some(([2, -1], SPECIAL)));
    assert!(game.position(diver).y < -2.0);
    game.entity(water).despawn();
    let walker = drop_at(&mut game, 2.5);
    game.run(32);
    assert_near(game.position(walker).y, 0.25);
    game.assert_no_refusals();
}

#[test]
fn a_kind_of_tile_needs_a_grid_that_has_it() {
    let mut game = flat();
    let stray = game.spawn(TileCollider(SPECIAL));
    game.run(2);
    assert_says(game.refusal(stray, Change::Spawn), "child of a grid");
    let grid = game.spawn(row());
    game.run(1);
    let unknown = game.spawn((TileCollider(TileKind::from_index(9)), ChildOf(grid)));
    game.run(2);
    assert_says(game.refusal(unknown, Change::Spawn), "kind");
}

#[test]
fn a_grid_is_stretched_and_mirrored_with_its_kinds() {
    let mut game = flat();
    let grid = game.spawn((row(), Transform::from_scale(Vec3::new(-2.0, -3.0, 1.0))));
    let special = game.spawn((TileCollider(SPECIAL), ChildOf(grid)));
    game.run(1);
    let cast = |query: SpatialQuery| query.cast_ray(Vec2::new(-7.0, 9.0), -Vec2::Y, 20.0, &default());
    let hit = game.world().run_system_once(cast).unwrap().unwrap().unwrap();
    assert_eq!((hit.entity, hit.collider, hit.point.y), (grid, special, 3.0));
    game.assert_no_refusals();
}
