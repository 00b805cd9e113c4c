//! One-way platforms, still and moving, and dropping through them.

use super::rig::*;
use super::tiles::add_map;
use muro::{BodyDef, BodyId, Controller, Vector};

in_2d_and_3d!(
    it_is_never_lifted_and_lands_only_from_above,
    it_passes_a_platform_from_the_side,
    a_rising_platform_catches_a_fall,
    it_rides_and_drops_through_a_moving_platform,
    it_jumps_through_tiles_and_drops_one_storey_at_a_time,
    a_short_running_jump_does_not_catch_on_the_next_tile,
    dropping_on_solid_ground_is_forgotten,
);

/// A platform whose top is at y = 0, and a box of 0.5 by 1 with its feet here.
fn platform<D: Space>(speed: f64, x: f64, feet: f64) -> (Rig<D>, BodyId) {
    let mut rig = Rig::<D>::new(BOX, 0.0);
    let platform = rig.add(rig.mover([-2.0, 2.0], [-0.1, 0.0], [0.0, speed]).one_way(D::Vector::axis(1)));
    rig.spawn_shape(rig.cuboid(0.5, 1.0), x, feet + 0.5);
    rig.control(Controller::new().up(D::Vector::axis(1)));
    (rig, platform)
}

fn it_is_never_lifted_and_lands_only_from_above<D: Space>() {
    let (mut rig, platform) = platform::<D>(0.0, 0.0, -0.3);
    for feet in [-0.05, -0.3, 0.05] {
        assert_eq!(rig.shove(0.0, feet - rig.feet()), []);
        near(rig.feet(), feet, 1e-12);
        assert!(!rig.grounded());
    }
    assert_eq!(rig.shove(0.0, -0.3), [platform]);
    near(rig.feet(), 0.0, 1e-9);
    assert!(rig.grounded());
}

fn it_passes_a_platform_from_the_side<D: Space>() {
    let (mut rig, _) = platform::<D>(0.0, -3.0, -0.5);
    assert_eq!(rig.shove(6.0, 0.0), []);
    near(rig.x(), 3.0, 1e-12);
}

fn a_rising_platform_catches_a_fall<D: Space>() {
    let (mut rig, platform) = platform::<D>(30.0, 0.0, 0.2);
    rig.set_velocity(rig.hero, 0.0, -6.0);
    rig.tick();
    near(rig.feet(), 0.5, 1e-9);
    near(rig.world.waypoints(rig.hero).unwrap().next().unwrap().at(1), 0.5 + 0.5 / 3.0, 1e-9);
    assert_eq!(rig.ground(), Some(platform));
}

fn it_rides_and_drops_through_a_moving_platform<D: Space>() {
    for (setup, speed) in setups().flat_map(|setup| [(setup, 2.0), (setup, -2.0)]) {
        let mut rig = Rig::<D>::with_floor(setup);
        rig.add(rig.mover([-2.0, 2.0], [5.9, 6.0], [1.0, speed]).one_way(D::Vector::axis(1)));
        rig.hero = rig.add(rig.person(0.0, 6.0).velocity(rig.xy(1.0, speed)));
        rig.run_grounded(1.0);
        near(rig.feet(), 6.0 + speed, 1e-3);
        near(rig.x(), 1.0, 1e-6);
        rig.world.drop_through(rig.hero).unwrap();
        rig.watch(0.5, |rig| assert!(!rig.grounded()));
        rig.run(2.0);
        near(rig.feet(), 0.0, 1e-3);
    }
}

fn it_jumps_through_tiles_and_drops_one_storey_at_a_time<D: Space>() {
    for (setup, x) in setups().flat_map(|setup| [(setup, 2.0), (setup, 2.25)]) {
        let mut rig = Rig::<D>::new(setup, 10.0);
        add_map(&mut rig, &["=====", "=====", "#####"]);
        rig.spawn(x, 0.0);
        rig.jump(7.0);
        for storey in [2.0, 1.0, 0.0, 0.0] {
            rig.run(1.5);
            near(rig.feet(), storey, 1e-3);
            near(rig.x(), x, 1e-9);
            rig.world.drop_through(rig.hero).unwrap();
        }
    }
}

fn a_short_running_jump_does_not_catch_on_the_next_tile<D: Space>() {
    for setup in setups() {
        let mut rig = Rig::<D>::new(setup, 10.0);
        add_map(&mut rig, &["============", "############"]);
        rig.spawn(1.0, 0.0);
        rig.walk(8.0, 0.0);
        rig.jump(f64::sqrt(20.0 * 0.95));
        rig.watch(1.0, |rig| assert!(rig.feet() < 0.951));
        near(rig.x(), 9.0, 1e-6);
        near(rig.feet(), 0.0, 1e-3);
    }
}

fn dropping_on_solid_ground_is_forgotten<D: Space>() {
    let mut rig = Rig::<D>::new(BOX, 10.0);
    rig.block([-9.0, 0.0], [-1.0, 0.0]);
    rig.add(BodyDef::fixed(rig.slab([0.0, 9.0], [-0.1, 0.0])).one_way(D::Vector::axis(1)));
    rig.spawn(0.0, 0.0);
    rig.tick();
    rig.world.drop_through(rig.hero).unwrap();
    rig.run_grounded(0.1);
    rig.walk(2.0, 0.0);
    rig.run_grounded(1.0);
}
