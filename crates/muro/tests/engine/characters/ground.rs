//! Slopes, steps, snapping, jumps and the way up.

use super::rig::*;
use muro::{BodyDef, Controller, D3, Rotation, Shape, Vector};

in_2d_and_3d!(
    it_stands_still_on_a_slope_and_keeps_its_speed_up_and_down,
    it_gains_no_height_on_a_steep_slope,
    it_slides_down_a_creased_cliff,
    the_slope_limit_is_a_setting,
    a_jump_has_the_same_height_at_any_tick_rate,
    it_climbs_steps_up_to_the_limit,
    a_low_roof_keeps_it_off_a_step,
    it_climbs_bevels_and_pipes_that_are_lower_than_a_step,
    it_walks_up_and_down_stairs_without_leaving_them,
    it_snaps_down_no_further_than_its_setting,
    it_jumps_out_of_a_steep_ditch,
    up_may_be_any_direction,
    without_an_up_the_floor_is_a_wall,
);

fn it_stands_still_on_a_slope_and_keeps_its_speed_up_and_down<D: Space>() {
    for setup in setups() {
        let mut rig = Rig::<D>::new(setup, 10.0);
        let hill = rig.sheet(&[[-20.0, 20.0 * slope(30.0)], [20.0, -20.0 * slope(30.0)]]);
        rig.spawn(0.0, 0.3);
        rig.run(0.5);
        let start = rig.at(rig.hero);
        near(rig.x(), 0.0, 1e-9);
        rig.watch(2.0, |rig| assert_eq!(rig.at(rig.hero), start));
        assert_eq!(rig.ground(), Some(hill));
        near(rig.state().ground().unwrap().normal.at(0), 0.5, 1e-9);
        for (speed, end) in [(6.0, xyz::<D>(6.0, -3.464102, 0.0)), (-6.0, Vector::ZERO)] {
            rig.walk(speed, 0.0);
            rig.run_grounded(1.0);
            near((rig.at(rig.hero) - start - end).length(), 0.0, 1e-6);
        }
        rig.jump(5.0);
        rig.tick();
        assert!(!rig.grounded());
    }
}

fn it_gains_no_height_on_a_steep_slope<D: Space>() {
    for (setup, pieces) in setups().flat_map(|setup| [(setup, 1), (setup, 50)]) {
        let mut rig = Rig::<D>::with_floor(setup);
        let along = (0..=pieces).map(|index| 5.0 * f64::from(index) / f64::from(pieces));
        rig.sheet(&along.map(|x| [2.0 + x, x * slope(50.0)]).collect::<Vec<_>>());
        rig.spawn(0.0, 0.0);
        rig.walk(4.0, 0.0);
        rig.run_grounded(1.0);
        let held = rig.at(rig.hero);
        rig.watch(1.0, |rig| assert_eq!(rig.at(rig.hero), held));
        near(rig.feet(), 0.0, 1e-3);
        assert!(rig.x() > 1.59 && rig.state().wall_normal().is_some());
    }
}

fn it_slides_down_a_creased_cliff<D: Space>() {
    for setup in setups() {
        let mut rig = Rig::<D>::with_floor(setup);
        rig.sheet(&[[0.0, 0.0], [0.2, 1.0], [1.0, 2.0], [1.2, 3.0], [2.0, 4.0], [2.2, 5.0], [5.0, 9.0]]);
        rig.spawn(2.5, 7.0);
        rig.walk(1.0, 0.0);
        rig.watch(3.0, |rig| assert!(!rig.grounded() || rig.feet() < 1e-3, "it stands at {}", rig.feet()));
        assert!(rig.grounded());
    }
}

fn the_slope_limit_is_a_setting<D: Space>() {
    for (limit, degrees, climbs) in [(45.0, 45.0, true), (60.0, 55.0, true), (20.0, 25.0, false)] {
        let mut rig = Rig::<D>::with_floor(USUAL);
        rig.sheet(&[[1.0, 0.0], [11.0, 10.0 * slope(degrees)]]);
        rig.spawn(0.0, 0.0);
        rig.control(Controller::new().max_slope(f64::to_radians(limit)));
        rig.walk(2.0, 0.0);
        rig.run_grounded(2.0);
        assert!(if climbs { rig.x() > 3.999 } else { rig.feet() < 1e-3 }, "{degrees}° under a limit of {limit}°");
    }
}

fn a_jump_has_the_same_height_at_any_tick_rate<D: Space>() {
    for setup in setups() {
        let mut rig = Rig::<D>::with_floor(setup);
        rig.spawn(0.0, 0.0);
        rig.walk(3.0, 0.0);
        rig.run_grounded(0.5);
        rig.jump(5.0);
        rig.watch(0.5, |rig| assert!(!rig.grounded()));
        near(rig.feet(), 1.25, 1e-6);
        rig.run(1.0);
        assert!(rig.grounded());
        near(rig.x(), 6.0, 1e-6);
    }
}

fn it_climbs_steps_up_to_the_limit<D: Space>() {
    for setup in setups() {
        for (height, speed) in [0.02, 0.28, 0.3, 0.33].into_iter().flat_map(|h| [(h, 1.0), (h, 9.0), (h, 90.0)]) {
            let mut rig = Rig::<D>::with_floor(setup);
            rig.block([1.0, 99.0], [0.0, height]);
            rig.spawn(0.0, 0.0);
            rig.walk(speed, 0.0);
            rig.run_grounded(3.0 / speed);
            let stop = if setup.figure == Figure::Box { 0.6 } else { 0.606173 };
            let (x, feet) = if height > 0.3 { (stop, 0.0) } else { (speed * rig.world.time(), height) };
            near(rig.feet(), feet, 1e-3);
            near(rig.x(), x, 2e-3);
        }
    }
}

fn a_low_roof_keeps_it_off_a_step<D: Space>() {
    for (setup, room) in setups().flat_map(|setup| [(setup, 0.2), (setup, 0.29)]) {
        let mut rig = Rig::<D>::with_floor(setup);
        rig.block([1.0, 9.0], [0.0, 0.28]);
        rig.block([-9.0, 9.0], [rig.height() + room, 4.0]);
        rig.spawn(0.0, 0.0);
        rig.walk(1.0, 0.0);
        rig.run_grounded(3.0);
        assert!(if room > 0.28 { rig.x() > 2.99 } else { rig.x() < 1.0 }, "at {} with {room} to spare", rig.x());
    }
}

fn it_climbs_bevels_and_pipes_that_are_lower_than_a_step<D: Space>() {
    for (setup, height) in setups().flat_map(|setup| [(setup, 0.26), (setup, 0.5)]) {
        for pipe in [false, true] {
            let mut rig = Rig::<D>::with_floor(setup);
            if pipe {
                let ball = Shape::ball(height / 2.0 * setup.metre).unwrap();
                rig.add(BodyDef::fixed(ball).at(rig.xy(1.0, height / 2.0)));
            } else {
                rig.sheet(&[[1.0, 0.0], [1.0 + height / slope(55.0), height], [9.0, height]]);
            }
            rig.spawn(0.0, 0.0);
            rig.walk(1.0, 0.0);
            rig.run(3.0);
            assert!(if height < 0.3 { rig.x() > 2.95 } else { rig.x() < 1.0 }, "{} {height} {pipe}", rig.x());
        }
    }
}

#[test]
fn it_steps_onto_the_side_of_a_ramp_and_up_a_step_that_it_grazes() {
    for setup in setups() {
        for (tilt, [x, z]) in [(0.3, [0.0, 1.0]), (0.0, [3.0, 0.3])] {
            let mut rig = Rig::<D3>::with_floor(setup);
            let scaled = |x, y, z| xyz::<D3>(x, y, z) * setup.metre;
            let ramp = Shape::aabb(scaled(-20.0, -1.0, 0.5), scaled(20.0, 0.12, 9.0)).unwrap();
            let ramp =
                rig.add(BodyDef::fixed(ramp).rotation(muro::glam::DQuat::from_radians(xyz::<D3>(0.0, 0.0, tilt))));
            rig.spawn(0.0, 0.0);
            rig.world.walk(rig.hero, scaled(x, 0.0, z)).unwrap();
            rig.run_grounded(3.0);
            assert_eq!(rig.ground(), Some(ramp));
            near(rig.at(rig.hero).z, 3.0 * z, 0.02);
        }
    }
}

fn it_walks_up_and_down_stairs_without_leaving_them<D: Space>() {
    for setup in setups() {
        for (tread, riser, speed) in [(0.28, 0.18, 4.0), (0.15, 0.2, 1.5), (0.5, 0.29, 8.0)] {
            let mut rig = Rig::<D>::with_floor(setup);
            let corner = |x: i32, y: i32| [1.0 + f64::from(x) * tread, f64::from(y) * riser];
            let profile = (0..10).flat_map(|step| [corner(step, step), corner(step, step + 1)]);
            rig.sheet(&profile.chain([[99.0, 10.0 * riser]]).collect::<Vec<_>>());
            rig.spawn(0.0, 0.0);
            for (way, x, feet) in [(1.0, 2.0 * speed, 10.0 * riser), (-1.0, 0.0, 0.0)] {
                rig.walk(way * speed, 0.0);
                rig.run_grounded(2.0);
                near(rig.x(), x, 0.02);
                near(rig.feet(), feet, 1e-3);
            }
        }
    }
}

fn it_snaps_down_no_further_than_its_setting<D: Space>() {
    for setup in setups() {
        for (snap, drop) in [(0.3, 0.29), (0.3, 0.45), (0.0, 0.2), (1.0, 0.9)] {
            let mut rig = Rig::<D>::with_floor(setup);
            rig.block([-9.0, 1.0], [0.0, drop]);
            rig.spawn(0.0, drop);
            rig.control(Controller::new().snap(snap * setup.metre));
            rig.walk(3.0, 0.0);
            let mut flew = false;
            rig.watch(1.5, |rig| flew |= !rig.grounded());
            assert_eq!(flew, drop > snap, "a drop of {drop} with a snap of {snap}");
            near(rig.feet(), 0.0, 1e-3);
        }
    }
}

fn it_jumps_out_of_a_steep_ditch<D: Space>() {
    for setup in setups() {
        let mut rig = Rig::<D>::new(setup, 10.0);
        rig.sheet(&[[-9.0, 2.0], [-1.0, 2.0], [0.0, 0.0], [1.0, 2.0], [19.0, 2.0]]);
        rig.spawn(0.1, 2.0);
        rig.run(1.5);
        rig.run_grounded(0.5);
        rig.jump(7.0);
        rig.walk(3.0, 0.0);
        rig.run(2.0);
        near(rig.feet(), 2.0, 1e-3);
    }
}

fn up_may_be_any_direction<D: Space>() {
    let mut random = Random(2);
    for setup in setups() {
        let turn = D::Rotation::from_radians(Vector::from_fn(|_| random.range(-3.0, 3.0)));
        let mut rig = Rig::<D>::new(setup, 0.0);
        rig.world.set_gravity(turn.apply(rig.xy(0.0, -10.0))).unwrap();
        for (x, top) in [(-9.0, 0.0), (1.0, 0.25), (3.4, 0.6)] {
            rig.add(BodyDef::fixed(rig.slab([x, 9.0], [-1.0, top])).rotation(turn));
        }
        rig.hero = rig.add(rig.person(0.0, 0.0).at(turn.apply(rig.xy(0.0, rig.height() / 2.0))).rotation(turn));
        rig.world.walk(rig.hero, turn.apply(rig.xy(2.0, 0.0))).unwrap();
        rig.run_grounded(2.0);
        near((rig.at(rig.hero) - turn.apply(xyz::<D>(3.0, 0.25 + rig.height() / 2.0, 0.0))).length(), 0.0, 5e-3);
        near(rig.state().ground().unwrap().normal.dot(turn.apply(Vector::axis(1))), 1.0, 1e-9);
    }
}

fn without_an_up_the_floor_is_a_wall<D: Space>() {
    let mut rig = Rig::<D>::with_floor(BOX);
    rig.block([1.0, 9.0], [0.0, 0.1]);
    rig.spawn(0.0, 0.5);
    rig.control(Controller::new().up(D::Vector::ZERO));
    rig.walk(1.0, 0.0);
    rig.watch(2.0, |rig| assert!(!rig.grounded()));
    near(rig.x(), 0.6, 1e-3);
    assert!(rig.state().wall_normal().is_some());
}
