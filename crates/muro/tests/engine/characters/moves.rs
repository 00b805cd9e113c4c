//! What games need from a controller: corners, ladders, wall jumps, turning, and moving by hand.

use super::rig::*;
use muro::{BodyDef, Controller, Rotation, Shape, TileKind, Tiles, Vector};

in_2d_and_3d!(
    its_head_slips_past_a_near_corner,
    its_feet_slip_onto_a_near_ledge,
    it_climbs_a_ladder_and_steps_off_at_the_top,
    water_takes_the_speed_of_a_dive,
    a_wall_jump_neither_drifts_nor_skids,
    a_jump_up_a_slope_keeps_its_speed,
    crouching_in_the_air_lifts_its_feet,
    it_tells_of_both_tiles_overhead_and_of_the_one_under_its_middle,
    a_long_one_turns_where_there_is_room,
    a_move_by_hand_is_interpolated_and_has_a_velocity,
    a_move_by_hand_pushes_what_it_has_the_strength_for,
    a_one_way_lift_passes_through_a_rider_under_a_ceiling,
);

fn highest<D: Space>(rig: &mut Rig<D>, seconds: f64) -> f64 {
    let mut highest = f64::MIN;
    rig.watch(seconds, |rig| highest = rig.feet().max(highest));
    highest
}

fn its_head_slips_past_a_near_corner<D: Space>() {
    for setup in setups().filter(|setup| setup.figure == Figure::Box) {
        for (overlap, walk, passes) in [(0.1, 0.0, true), (0.2, 0.0, false), (0.1, 0.01, false)] {
            let mut rig = Rig::<D>::with_floor(setup);
            rig.block([0.4 - overlap, 3.0], [2.3, 2.6]);
            rig.spawn(0.0, 0.0);
            rig.control(Controller::new().corner_correction(0.15 * setup.metre));
            rig.run(0.1);
            rig.walk(walk, 0.0);
            rig.jump(6.0);
            near(highest(&mut rig, 1.0), if passes { 1.8 } else { 0.5 }, 0.02);
            near(rig.x(), if passes { -overlap } else { walk }, 1e-3);
        }
    }
}

fn its_feet_slip_onto_a_near_ledge<D: Space>() {
    for (short, passes) in [(0.1, true), (0.2, false)] {
        let mut rig = Rig::<D>::with_floor(BOX);
        rig.block([0.45, 9.0], [0.0, 2.0]);
        rig.spawn(0.0, 2.0 - short);
        rig.control(Controller::new().corner_correction(0.15));
        rig.walk(6.0, 0.0);
        rig.run(1.0);
        near(rig.feet(), if passes { 2.0 } else { 0.0 }, 1e-3);
    }
}

fn it_climbs_a_ladder_and_steps_off_at_the_top<D: Space>() {
    for setup in setups() {
        let mut rig = Rig::<D>::with_floor(setup);
        rig.block([0.4, 9.0], [0.0, 3.0]);
        rig.spawn(0.0, 0.0);
        rig.run(0.1);
        rig.control(Controller::new().flying(true));
        for (walk, feet) in [([0.0, 0.2], 0.2), ([0.0, 0.0], 0.2), ([0.0, -1.0], 0.0), ([0.0, 3.1], 3.1)] {
            rig.walk(walk[0], walk[1]);
            rig.run(1.0);
            near(rig.feet(), feet, 1e-3);
            assert_eq!(rig.grounded(), feet == 0.0);
        }
        rig.walk(2.0, 0.0);
        rig.run(0.5);
        rig.control(Controller::new());
        rig.run(0.5);
        near(rig.feet(), 3.0, 1e-3);
        assert!(rig.grounded());
    }
}

fn water_takes_the_speed_of_a_dive<D: Space>() {
    let mut rig = Rig::<D>::new(USUAL, 10.0);
    rig.hero = rig.add(rig.person(0.0, 0.0).velocity(rig.xy(0.0, -8.0)));
    rig.control(Controller::new().flying(true).air_braking(16.0));
    rig.run(1.0);
    near(rig.feet(), -2.0, 0.01);
    rig.walk(1.0, 1.0);
    rig.run(1.0);
    near(rig.feet(), -1.0, 0.01);
}

fn a_wall_jump_neither_drifts_nor_skids<D: Space>() {
    for setup in setups() {
        let mut rig = Rig::<D>::with_floor(setup);
        rig.spawn(0.0, 1.0);
        rig.control(Controller::new().air_braking(20.0 * setup.metre));
        rig.set_velocity(rig.hero, 8.0, 5.0);
        near(highest(&mut rig, 1.0), 2.25, 0.01);
        near(rig.x(), 1.6, 0.01);
        rig.run(1.0);
        near(rig.x(), 1.6, 0.01);
    }
}

fn a_jump_up_a_slope_keeps_its_speed<D: Space>() {
    for setup in setups() {
        for jump in [1.0, 4.0, 9.0] {
            let mut rig = Rig::<D>::new(setup, 10.0);
            rig.sheet(&[[-9.0, 0.0], [1.0, 0.0], [31.0, 30.0 * slope(44.0)]]);
            rig.spawn(0.0, 0.0);
            rig.walk(7.0, 0.0);
            rig.run(0.5);
            rig.jump(jump);
            rig.run(1.5);
            near(rig.x(), 14.0, 0.02);
        }
    }
}

fn crouching_in_the_air_lifts_its_feet<D: Space>() {
    let mut rig = Rig::<D>::with_floor(BOX);
    rig.spawn(0.0, 0.3);
    rig.world.set_shape_from_top(rig.hero, rig.cuboid(0.8, 1.0)).unwrap();
    near(rig.feet(), 1.1, 1e-9);
    rig.run(1.0);
    assert!(rig.world.set_shape_from_top(rig.hero, rig.cuboid(0.8, 1.8)).is_err());
    near(rig.feet(), 0.0, 1e-3);
}

fn it_tells_of_both_tiles_overhead_and_of_the_one_under_its_middle<D: Space>() {
    for (x, under) in [(0.9, 0), (1.1, 1)] {
        let mut rig = Rig::<D>::new(BOX, 10.0);
        let mut tiles = Tiles::<D>::new(xyz::<D>(1.0, 1.0, 4.0)).unwrap();
        [(0, -1), (1, -1), (0, 2), (1, 2)]
            .into_iter()
            .for_each(|(x, y)| tiles.set(D::cell(x, y), TileKind::SOLID).unwrap());
        rig.add(BodyDef::fixed(tiles.clone().into()).at(xyz::<D>(0.0, 0.0, -2.0)));
        rig.hero = rig.add(rig.person(x, 0.0).report_contacts(true));
        rig.run(0.1);
        assert_eq!(tiles.cell_of_part(rig.state().ground().unwrap().part), D::cell(under, -1));
        rig.jump(30.0);
        rig.tick();
        let hits: Vec<_> =
            rig.world.character_hits(rig.hero).unwrap().map(|hit| tiles.cell_of_part(hit.part)).collect();
        assert_eq!(hits, [D::cell(0, 2), D::cell(1, 2)]);
    }
}

/// It is 4 m long, and seen from above in 2D.
fn a_long_one_turns_where_there_is_room<D: Space>() {
    for (corridor, turns) in [([-9.0, 9.0], true), ([-0.5, 9.0], true), ([-0.8, 0.8], false)] {
        let mut rig = if D::N == 2 { Rig::<D>::new(USUAL, 0.0) } else { Rig::with_floor(USUAL) };
        let place =
            |x: f64, across: f64, y: f64| if D::N == 2 { xyz::<D>(x, across, 0.0) } else { xyz::<D>(x, y, across) };
        for [from, to] in [[-20.0, corridor[0]], [corridor[1], 20.0]] {
            rig.add(BodyDef::fixed(Shape::aabb(place(-9.0, from, 0.0), place(9.0, to, 3.0)).unwrap()));
        }
        rig.hero = rig.add(BodyDef::character(Shape::cuboid(place(4.0, 1.0, 1.0)).unwrap()).at(place(0.0, 0.0, 0.5)));
        let axis = D::Angular::axis(D::N - 2);
        rig.world.set_angular_velocity(rig.hero, axis * 1.5).unwrap();
        rig.watch(1.0, |rig| {
            let bounds = rig.world.body(rig.hero).unwrap().bounds();
            assert!(
                bounds.min.at(D::N - 1) > corridor[0] - 0.015 && bounds.max.at(D::N - 1) < corridor[1] + 0.015,
                "{bounds:?}"
            );
        });
        let body = rig.world.body(rig.hero).unwrap();
        near(body.rotation().to_radians().dot(axis), if turns { 1.5 } else { 0.154 }, 0.03);
        near(body.angular_velocity().dot(axis), if turns { 1.5 } else { 0.0 }, 0.03);
        assert_eq!(rig.grounded(), D::N == 3);
    }
}

fn a_move_by_hand_is_interpolated_and_has_a_velocity<D: Space>() {
    let mut rig = Rig::<D>::with_floor(USUAL);
    rig.hero = rig.add(rig.person(0.0, 0.0).gravity_scale(0.0));
    for tick in 0..5 {
        rig.shove(0.04, -0.01);
        rig.shove(0.06, 0.0);
        for _ in 0..2 {
            let body = rig.world.body(rig.hero).unwrap();
            near(body.interpolated_pose(0.5).position.at(0), 0.1 * f64::from(tick) + 0.05, 1e-9);
            near(body.velocity().at(0), 6.0, 1e-9);
            if rig.world.ticks() == tick as u64 {
                rig.tick();
            }
        }
    }
    rig.tick();
    let body = rig.world.body(rig.hero).unwrap();
    assert_eq!((body.velocity(), body.interpolated_pose(0.0)), (Vector::ZERO, body.pose()));
}

fn a_move_by_hand_pushes_what_it_has_the_strength_for<D: Space>() {
    for (pushes, mass, end) in [(true, 20.0, 5.5..6.01), (true, 900.0, 0.59..0.7), (false, 20.0, 0.59..0.61)] {
        let mut rig = Rig::<D>::with_floor(BOX);
        rig.add(BodyDef::dynamic(rig.cuboid(2.0, 1.0)).at(rig.xy(2.0, 0.5)).mass(mass));
        rig.hero =
            rig.add(rig.person(0.0, 0.0).gravity_scale(0.0).controller(Controller::new().pushes_by_hand(pushes)));
        for _ in 0..180 {
            rig.shove(2.0 / 60.0, -0.01);
            rig.tick();
        }
        assert!(end.contains(&rig.x()), "{mass} kg let it get to {}", rig.x());
    }
}

fn a_one_way_lift_passes_through_a_rider_under_a_ceiling<D: Space>() {
    for setup in setups() {
        let mut rig = Rig::<D>::with_floor(setup);
        rig.block([-9.0, 9.0], [rig.height() + 2.0, 9.0]);
        let lift = rig.add(rig.mover([-2.0, 2.0], [0.9, 1.0], [0.0, 2.0]).one_way(rig.xy(0.0, 1.0)));
        rig.spawn(0.0, 1.0);
        near(highest(&mut rig, 2.0), 2.0, 0.02);
        near(rig.at(lift).at(1), 4.0, 1e-9);
        near(rig.feet(), 0.0, 1e-3);
    }
}
