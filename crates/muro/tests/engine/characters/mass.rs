//! A character's mass: what it does to loose bodies, and they to it.

use super::rig::*;
use muro::{BodyDef, BodyId, BodyKind, Controller, EventKind, Pose, Shape, Vector};

in_2d_and_3d!(
    a_load_on_its_head_moves_nobody_and_is_carried_along,
    a_car_carries_it_off_unless_it_is_immovable,
    a_falling_pebble_is_no_ground,
    a_kicked_splinter_carries_nobody_off,
    litter_neither_speeds_it_nor_throws_it,
    cans_that_tumble_under_its_feet_never_speed_it_up,
    it_cannot_drive_the_cart_that_it_stands_in,
    it_tips_a_seesaw_as_it_walks_across,
    a_scale_reads_its_weight_and_a_blow_its_momentum,
    forces_and_damping_act_on_it,
    a_knock_wears_off_without_gravity,
    it_pushes_a_crate_of_its_own_size_at_any_gravity,
    it_keeps_its_whole_velocity_as_a_dynamic_body,
    it_lands_on_a_stack_and_jumps_off_again,
    a_jump_beside_a_crate_that_it_leans_on_is_no_knock,
);

fn prop<D: Space>(rig: &Rig<D>, [width, height]: [f64; 2], [x, y]: [f64; 2], mass: f64) -> BodyDef<D> {
    let shape = Shape::cuboid(xyz::<D>(width, height, width.min(2.0)) * rig.setup.metre).unwrap();
    BodyDef::dynamic(shape).at(rig.xy(x, y)).mass(mass)
}

fn speed_of<D: Space>(rig: &Rig<D>, id: BodyId) -> f64 {
    rig.world.body(id).unwrap().velocity().at(0) / rig.setup.metre
}

fn a_load_on_its_head_moves_nobody_and_is_carried_along<D: Space>() {
    for (mass, rate) in [(1.0, 60.0), (100.0, 30.0), (5000.0, 60.0), (100.0, 240.0)] {
        let mut rig = Rig::<D>::with_floor(Setup { rate, ..BOX });
        rig.spawn(0.0, 0.0);
        let load = rig.add(prop(&rig, [0.6, 0.3], [0.1, 2.0], mass));
        rig.run_grounded(2.0);
        near(rig.x(), 0.0, 1e-3);
        assert!(rig.world.body(load).unwrap().is_sleeping());
        rig.walk(0.5, 0.0);
        rig.run_grounded(2.0);
        near(rig.at(load).at(0) - rig.x(), 0.1, 0.05);
        near(rig.at(load).at(1), 1.95, 0.01);
        assert!(rig.x() > 0.9, "{}", rig.x());
    }
}

fn a_car_carries_it_off_unless_it_is_immovable<D: Space>() {
    for setup in setups() {
        for immovable in [false, true] {
            let mut rig = Rig::<D>::with_floor(setup);
            rig.spawn(0.0, 0.0);
            rig.control(Controller::new().immovable(immovable));
            let car = prop(&rig, [4.0, 2.4], [-3.0, 1.2], 1500.0).friction(0.0).lock_rotation();
            let car = rig.add(car.velocity(rig.xy(15.0, 0.0)));
            rig.run_grounded(0.5);
            // They share the momentum, and its braking then slows both.
            near(speed_of(&rig, car), if immovable { 0.0 } else { (22_500.0 - 1600.0 * 0.46) / 1580.0 }, 0.15);
            near(rig.x() - rig.at(car).at(0), 2.4, 0.02);
            assert!(!immovable || rig.x().abs() < 1e-3, "{}", rig.x());
        }
    }
}

fn a_falling_pebble_is_no_ground<D: Space>() {
    for setup in setups() {
        let mut rig = Rig::<D>::new(setup, 10.0);
        rig.hero = rig.add(rig.person(0.0, 20.0).velocity(rig.xy(0.0, -15.0)));
        rig.add(BodyDef::dynamic(Shape::ball(0.03 * setup.metre).unwrap()).at(rig.xy(0.0, 19.0)).mass(0.01));
        rig.watch(0.5, |rig| assert!(!rig.grounded()));
        near(rig.feet(), 20.0 - 7.5 - 1.25, 0.1);
    }
}

fn a_kicked_splinter_carries_nobody_off<D: Space>() {
    for setup in setups() {
        let mut rig = Rig::<D>::with_floor(setup);
        let splinter = rig.add(prop(&rig, [0.35, 0.02], [0.0, 0.01], 0.5));
        rig.spawn(0.0, 0.02);
        rig.run(0.5);
        rig.world.apply_impulse(splinter, rig.xy(20.0, 0.0)).unwrap();
        rig.run(2.0);
        near(rig.x(), 0.0, 0.1);
    }
}

fn litter_neither_speeds_it_nor_throws_it<D: Space>() {
    let mut random = Random(7);
    for setup in setups() {
        let mut rig = Rig::<D>::with_floor(setup);
        for place in 2..8 {
            let (size, mass) = (random.range(0.03, 0.2), random.log_range(0.01, 2.0));
            let can = prop(&rig, [size, size], [place.into(), size / 2.0], mass);
            rig.add(if place % 2 == 0 {
                can
            } else {
                BodyDef::dynamic(Shape::ball(size / 2.0 * setup.metre).unwrap())
                    .at(rig.xy(place.into(), size / 2.0))
                    .mass(mass)
            });
        }
        rig.spawn(0.0, 0.0);
        rig.walk(4.0, 0.0);
        for _ in 0..(2.5 * setup.rate) as u32 {
            let before = rig.x();
            rig.tick();
            assert!(
                rig.x() - before < 4.0 / setup.rate + 0.01 && rig.feet() < 0.35,
                "{} at {}",
                rig.x() - before,
                rig.feet()
            );
        }
        assert!(rig.x() > 9.3, "{}", rig.x());
    }
}

/// Kicked cans pile up ahead of it, and it treads on them as they roll. Few rows come to that, so this tries many.
fn cans_that_tumble_under_its_feet_never_speed_it_up<D: Space>() {
    let mut random = Random(11);
    for trial in 0..if D::N == 2 { 400 } else { 40 } {
        let mut rig = Rig::<D>::with_floor(USUAL);
        for place in 2..8 {
            rig.add(prop(&rig, [0.08, 0.12], [place.into(), 0.06], random.log_range(0.05, 2.0)));
        }
        rig.hero = rig.add(BodyDef::character(Shape::capsule(0.35, 1.8).unwrap()).at(rig.xy(0.0, 0.9)).mass(80.0));
        rig.walk(4.0, 0.0);
        for _ in 0..150 {
            let before = rig.x();
            rig.tick();
            assert!((rig.x() - before) * 60.0 < 4.6, "{} m/s in trial {trial}", (rig.x() - before) * 60.0);
        }
        assert!(rig.x() > 9.5, "{} in trial {trial}", rig.x());
    }
}

fn it_cannot_drive_the_cart_that_it_stands_in<D: Space>() {
    for friction in [0.5, 0.0] {
        let mut rig = Rig::<D>::with_floor(USUAL);
        let parts = [([2.0, 0.1], [0.0, 0.05]), ([0.1, 1.0], [0.95, 0.6])];
        let parts = parts.map(|([w, h], [x, y])| (Shape::cuboid(xyz::<D>(w, h, 2.0)).unwrap(), Pose::at(rig.xy(x, y))));
        let cart = rig.add(BodyDef::dynamic(Shape::compound(parts).unwrap()).mass(40.0).friction(friction));
        rig.spawn(-0.3, 0.1);
        rig.walk(3.0, 0.0);
        rig.run(2.0);
        let early = speed_of(&rig, cart);
        rig.run(3.0);
        assert!(early.abs() < 2.1, "{early}");
        near(speed_of(&rig, cart), early, 0.02);
        assert_eq!(rig.ground(), Some(cart));
    }
}

fn it_tips_a_seesaw_as_it_walks_across<D: Space>() {
    for setup in setups() {
        let mut rig = Rig::<D>::with_floor(setup);
        rig.block([-0.05, 0.05], [0.0, 0.3]);
        let plank = rig.add(prop(&rig, [5.0, 0.1], [0.0, 0.35], 30.0).friction(1.0));
        let tilt =
            |rig: &Rig<D>| D::lift_angular(muro::Rotation::to_radians(rig.world.body(plank).unwrap().rotation())).z;
        rig.spawn(-1.5, 0.4);
        rig.run(1.5);
        near(tilt(&rig), 0.12, 0.01);
        rig.walk(1.5, 0.0);
        rig.run(2.0);
        rig.walk(0.0, 0.0);
        rig.run(1.5);
        near(tilt(&rig), -0.12, 0.01);
        near(rig.x(), 1.5, 0.2);
        assert_eq!(rig.ground(), Some(plank));
    }
}

fn a_scale_reads_its_weight_and_a_blow_its_momentum<D: Space>() {
    let mut rig = Rig::<D>::new(BOX, 10.0);
    let scale = rig.block([-9.0, 9.0], [-1.0, 0.0]);
    rig.add(prop(&rig, [2.0, 0.5], [0.0, 0.25], 20.0));
    rig.spawn(0.0, 0.5);
    let other = rig.add(rig.person(5.0, 0.0).report_contacts(true));
    for _ in 0..2 {
        rig.run(0.4);
        near(rig.world.load_on(scale).unwrap().at(1), -1800.0, 1.0);
    }
    let ball = BodyDef::dynamic(Shape::ball(0.1).unwrap()).at(rig.xy(7.0, 0.9)).velocity(rig.xy(-10.0, 0.0));
    let ball = rig.add(ball.mass(20.0).gravity_scale(0.0));
    let mut impulses = Vec::new();
    rig.watch(0.2, |rig| {
        let blows = rig
            .world
            .events()
            .iter()
            .filter(|event| event.kind == EventKind::ContactBegin && event.other(other) == Some(ball));
        impulses.extend(blows.map(|event| event.impulse));
    });
    // Its feet add their grip to its mass.
    assert!((160.0..166.0).contains(&impulses[0]), "{impulses:?}");
}

fn forces_and_damping_act_on_it<D: Space>() {
    for setup in setups() {
        let pushed = |force: [f64; 2], damping: f64| {
            let mut rig = Rig::<D>::with_floor(setup);
            rig.hero = rig.add(rig.person(0.0, 0.0).linear_damping(damping));
            rig.run(0.1);
            for _ in 0..setup.rate as u32 {
                rig.world.apply_force(rig.hero, rig.xy(80.0 * force[0], 80.0 * force[1])).unwrap();
                rig.tick();
            }
            [rig.x(), rig.feet()]
        };
        near(pushed([0.0, 20.0], 0.0)[1], 5.0, 0.01);
        near(pushed([0.0, 20.0], 2.0)[1], 2.5 * (1.0 + libm::exp(-2.0)), 0.1);
        assert_eq!(pushed([15.0, 9.0], 0.0)[0], 0.0);
        near(pushed([30.0, 0.0], 0.0)[0], 5.0, 0.02);
    }
}

fn a_knock_wears_off_without_gravity<D: Space>() {
    let ball = || BodyDef::<D>::character(Shape::ball(0.4).unwrap()).mass(80.0).velocity(xyz::<D>(5.0, 0.0, 0.0));
    let braked = ball().controller(Controller::new().air_braking(10.0));
    for (def, way) in
        [(ball().ground_friction(1.0), 25.0 / 19.62), (ball().linear_damping(5.0), 1.0), (braked, 1.25), (ball(), 15.0)]
    {
        let mut rig = Rig::<D>::new(USUAL, 0.0);
        rig.hero = rig.add(def);
        rig.run(3.0);
        near(rig.x(), way, 0.03);
    }
    // What a loose body gives wears off by itself, or any pebble would set it adrift.
    let mut rig = Rig::<D>::new(USUAL, 0.0);
    rig.hero = rig.add(ball().velocity(D::Vector::ZERO));
    rig.add(BodyDef::dynamic(Shape::ball(0.4).unwrap()).at(rig.xy(-1.0, 0.0)).velocity(rig.xy(10.0, 0.0)).mass(80.0));
    rig.run(2.0);
    near(rig.x(), 25.0 / 20.0, 0.1);
    assert!(speed_of(&rig, rig.hero).abs() < 1e-3);
}

fn it_pushes_a_crate_of_its_own_size_at_any_gravity<D: Space>() {
    for (gravity, metre) in [(1.6, 1.0), (9.81, 1.0), (56.25, 16.0), (200.0, 100.0)] {
        let mut rig = Rig::<D>::new(Setup { metre, ..BOX }, gravity);
        rig.block([-99.0, 99.0], [-1.0, 0.0]);
        let load = rig.add(BodyDef::dynamic(rig.cuboid(0.875, 0.875)).at(rig.xy(2.0, 0.4375)));
        rig.spawn_shape(rig.cuboid(0.75, 0.875), 0.0, 0.4375);
        rig.control(Controller::new().step_height(0.25 * metre));
        rig.walk(7.5, 0.0);
        rig.run_grounded(4.0);
        near(speed_of(&rig, load), 7.5, 0.1);
        near(rig.at(load).at(0) - rig.x(), 0.8125, 0.02);
    }
}

fn it_keeps_its_whole_velocity_as_a_dynamic_body<D: Space>() {
    let mut rig = Rig::<D>::with_floor(USUAL);
    rig.spawn(0.0, 0.0);
    rig.walk(4.0, 0.0);
    rig.run(0.1);
    rig.world.apply_impulse(rig.hero, rig.xy(80.0, 240.0)).unwrap();
    rig.world.set_kind(rig.hero, BodyKind::Dynamic).unwrap();
    assert_eq!(rig.world.body(rig.hero).unwrap().velocity(), rig.xy(5.0, 3.0));
}

fn it_lands_on_a_stack_and_jumps_off_again<D: Space>() {
    for setup in setups() {
        let mut rig = Rig::<D>::with_floor(setup);
        let stack = [0.25, 0.75, 1.25].map(|y| rig.add(prop(&rig, [1.5, 0.5], [0.0, y], 3.0)));
        rig.spawn(0.1, 5.0);
        rig.run(1.5);
        rig.run_grounded(1.0);
        near(rig.feet(), 1.5, 0.02);
        near(rig.x(), 0.1, 0.02);
        assert!(stack.iter().all(|&id| rig.world.body(id).unwrap().is_sleeping()));
        rig.jump(4.0);
        rig.run(0.4);
        near(rig.feet(), 2.3, 0.08);
    }
}

fn a_jump_beside_a_crate_that_it_leans_on_is_no_knock<D: Space>() {
    for setup in setups() {
        let mut rig = Rig::<D>::with_floor(setup);
        rig.block([2.4, 9.0], [0.0, 9.0]);
        rig.add(prop(&rig, [2.0, 4.0], [1.4, 2.0], 15.0));
        rig.spawn(0.0, 0.0);
        rig.walk(4.0, 0.0);
        rig.run(0.5);
        rig.jump(4.5);
        rig.run(0.2);
        rig.walk(0.0, 0.0);
        rig.run(1.0);
        near(rig.x(), 0.0, 0.02);
    }
}
