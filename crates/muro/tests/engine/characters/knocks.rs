//! Velocity that is not the character's own doing, and what it runs into.

use super::rig::{Space, near, xyz};
use muro::{BodyDef, BodyId, Controller, Settings, Shape, TileKind, Tiles, Vector, World};

/// A box that stands at the origin on a floor, 3 m from a wall at its left.
fn stage<D: Space>(rate: f64, controller: Controller<D>) -> (World<D>, BodyId) {
    let mut world = World::with_settings(Settings::new().tick_rate(rate)).unwrap();
    world.add_bounds(xyz::<D>(-3.5, 0.0, -9.0), xyz::<D>(90.0, 900.0, 9.0)).unwrap();
    let hero = BodyDef::character(Shape::cuboid(D::Vector::splat(1.0)).unwrap()).at(xyz::<D>(0.0, 0.5, 0.0));
    let hero = world.add(hero.controller(controller).mass(80.0).report_contacts(true)).unwrap();
    world.step();
    (world, hero)
}

fn a_knock_skids_as_far_at_any_tick_rate<D: Space>() {
    for rate in [30.0, 60.0, 240.0] {
        let (mut world, hero) = stage::<D>(rate, Controller::new().braking(10.0));
        world.apply_impulse(hero, xyz::<D>(800.0, 0.0, 0.0)).unwrap();
        for _ in 0..2 * rate as u32 {
            world.step();
            assert!(world.body(hero).unwrap().character().unwrap().is_grounded());
        }
        near(world.body(hero).unwrap().position().at(0), 5.0, 0.01);
        assert_eq!(world.body(hero).unwrap().velocity(), Vector::ZERO);
    }
}

fn a_wall_ends_a_skid<D: Space>() {
    let (mut world, hero) = stage::<D>(60.0, Controller::new().braking(1.0));
    world.set_velocity(hero, xyz::<D>(-500.0, 0.0, 0.0)).unwrap();
    world.step();
    world.walk(hero, xyz::<D>(6.0, 0.0, 0.0)).unwrap();
    (0..10).for_each(|_| world.step());
    near(world.body(hero).unwrap().position().at(0), -2.0, 0.01);
}

fn setting_the_free_velocity_that_it_has_changes_nothing<D: Space>() {
    let (mut world, hero) = stage::<D>(60.0, Controller::new());
    world.walk(hero, xyz::<D>(4.0, 0.0, 0.0)).unwrap();
    world.jump(hero, 3.0).unwrap();
    for _ in 0..60 {
        world.set_velocity(hero, world.body(hero).unwrap().character().unwrap().free_velocity()).unwrap();
        world.step();
    }
    near(world.body(hero).unwrap().position().at(0), 4.0, 0.01);
}

fn a_fall_gets_no_faster_than_its_limit<D: Space>() {
    let (mut world, hero) = stage::<D>(60.0, Controller::new().max_fall_speed(7.0));
    world.teleport(hero, xyz::<D>(0.0, 800.0, 0.0)).unwrap();
    for tick in 1..=120 {
        world.step();
        near(world.body(hero).unwrap().velocity().at(1), f64::max(-9.81 * f64::from(tick) / 60.0, -7.0), 1e-9);
    }
}

fn it_tells_which_tile_it_bumped_and_which_it_stands_on<D: Space>() {
    let (mut world, hero) = stage::<D>(60.0, Controller::new());
    let mut tiles = Tiles::<D>::new(D::Vector::splat(1.0)).unwrap();
    [0, 2].into_iter().for_each(|y| tiles.set(D::cell(5, y), TileKind::SOLID).unwrap());
    let map = world.add(BodyDef::fixed(tiles.clone().into())).unwrap();
    world.set_shape(hero, Shape::ball(0.3).unwrap()).unwrap();
    world.teleport(hero, xyz::<D>(5.5, 1.3, 0.5)).unwrap();
    world.step();
    let ground = world.body(hero).unwrap().character().unwrap().ground().unwrap();
    assert_eq!(tiles.cell_of_part(ground.part), D::cell(5, 0));
    world.jump(hero, 30.0).unwrap();
    world.step();
    let hits: Vec<_> =
        world.character_hits(hero).unwrap().map(|hit| (hit.body, tiles.cell_of_part(hit.part))).collect();
    assert_eq!(hits, [(map, D::cell(5, 2))]);
    assert!(world.character_hits(map).is_err());
}

in_2d_and_3d!(
    a_knock_skids_as_far_at_any_tick_rate,
    a_wall_ends_a_skid,
    setting_the_free_velocity_that_it_has_changes_nothing,
    a_fall_gets_no_faster_than_its_limit,
    it_tells_which_tile_it_bumped_and_which_it_stands_on,
);
