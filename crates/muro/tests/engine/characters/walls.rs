//! Sliding, corners, responses, moves by hand and resizing.

use super::rig::*;
use muro::{Body, BodyDef, CharacterHit, Controller, D3, Error, EventKind, Hooks, Response, Shape, Vector};

in_2d_and_3d!(
    a_wedge_holds_without_shaking_and_lets_go,
    an_acute_corner_holds_at_any_speed,
    each_response_does_what_it_says,
    a_bounce_leaves_a_corner_within_the_tick,
    a_hook_chooses_the_response_for_each_wall,
    a_move_by_hand_lists_its_hits_in_order,
    a_move_by_hand_steps_and_snaps,
    a_corner_that_only_meets_a_corner_is_no_hit,
    wall_and_ceiling_flags_follow_what_it_touches,
    standing_up_needs_room,
    it_crouches_through_a_tunnel_and_stands_up_beyond,
    it_goes_no_deeper_into_a_wall_and_gets_out,
    bad_orders_are_refused,
);

#[test]
fn it_keeps_its_speed_along_a_wall() {
    for (setup, inward) in setups().flat_map(|setup| [(setup, 0.04), (setup, 4.0)]) {
        let mut rig = Rig::<D3>::with_floor(setup);
        let scaled = |x, y, z| xyz::<D3>(x, y, z) * setup.metre;
        rig.add(BodyDef::fixed(Shape::aabb(scaled(-5.0, 0.0, -0.1), scaled(5.0, 5.0, 0.0)).unwrap()));
        rig.hero = rig.add(rig.person(0.0, 0.0).at(scaled(-4.0, rig.height() / 2.0, 0.4)));
        rig.world.walk(rig.hero, scaled(4.0, 0.0, -inward)).unwrap();
        rig.watch(2.0, |rig| {
            near(rig.x(), -4.0 + 4.0 * rig.world.time(), 1e-9);
            near(rig.at(rig.hero).z, 0.4, 1e-9);
            near(rig.state().wall_normal().unwrap().z, 1.0, 1e-9);
        });
    }
}

fn a_wedge_holds_without_shaking_and_lets_go<D: Space>() {
    let mut rig = Rig::<D>::new(USUAL, 0.0);
    rig.sheet(&[[-20.0, 20.0 * slope(15.0)], [0.0, 0.0], [-20.0, -20.0 * slope(15.0)]]);
    rig.spawn_shape(Shape::ball(0.5).unwrap(), -5.0, 0.0);
    rig.walk(6.0, 0.0);
    rig.run(31.0 / 60.0);
    near(rig.x(), -1.931852, 1e-6);
    let held = rig.at(rig.hero);
    rig.watch(10.0, |rig| assert_eq!(rig.at(rig.hero), held));
    rig.walk(-6.0, 0.0);
    rig.tick();
    near(rig.x(), held.at(0) - 0.1, 1e-12);
}

fn an_acute_corner_holds_at_any_speed<D: Space>() {
    let mut random = Random(1);
    for figure in FIGURES.repeat(20) {
        let (tangent, speed) = (slope(random.log_range(0.5, 40.0)), random.log_range(5.0, 1e5));
        let mut rig = Rig::<D>::new(Setup { figure, ..USUAL }, 0.0);
        let (half, secant) = (rig.height() / 2.0, f64::sqrt(1.0 + tangent * tangent));
        let apex = if figure == Figure::Box { -half / tangent - 0.4 } else { -(half - 0.4 + 0.4 * secant) / tangent };
        rig.sheet(&[[apex - 1e4, (1e4 - apex) * tangent], [0.0, 0.0], [apex - 1e4, (apex - 1e4) * tangent]]);
        rig.spawn(apex - 2.0, -half);
        for _ in 0..8 {
            rig.walk(speed, speed * random.range(-0.5, 0.5));
            rig.watch(0.2, |rig| assert!((apex - rig.x()) * tangent - rig.y().abs() > -1e-3, "{figure:?} got in"));
        }
        rig.walk(speed, 0.0);
        rig.run(1.0);
        near(rig.x() * tangent, apex * tangent, 1e-3);
        let held = rig.at(rig.hero);
        rig.watch(0.2, |rig| assert_eq!(rig.at(rig.hero), held, "{figure:?} shakes"));
        rig.walk(-6.0, 0.0);
        rig.tick();
        near(rig.x(), held.at(0) - 0.1, 1e-3);
    }
}

fn each_response_does_what_it_says<D: Space>() {
    for setup in setups() {
        let down = Response::Redirect(xyz::<D>(0.0, -setup.metre, 0.0));
        let ends = [
            (Response::Slide, [1.5, 3.0]),
            (Response::Stop, [1.5, 1.5]),
            (Response::Bounce(1.0), [0.0, 3.0]),
            (Response::Bounce(0.5), [0.75, 3.0]),
            (down, [1.5, 1.0]),
        ];
        for (response, [x, y]) in ends {
            let mut rig = Rig::<D>::new(setup, 0.0);
            rig.block([1.9, 3.0], [-9.0, 9.0]);
            rig.spawn(0.0, -rig.height() / 2.0);
            rig.control(Controller::new().response(response));
            rig.walk(3.0, 3.0);
            rig.run(1.0);
            near(rig.x(), x, 1e-3);
            near(rig.y(), y, 1e-3);
            assert!(!rig.grounded(), "without gravity there is no ground");
        }
    }
}

fn a_bounce_leaves_a_corner_within_the_tick<D: Space>() {
    let mut rig = Rig::<D>::new(USUAL, 0.0);
    rig.sheet(&[[1.5, -9.0], [1.5, 1.5], [-9.0, 1.5]]);
    rig.spawn_shape(Shape::ball(0.5).unwrap(), 0.0, 0.0);
    rig.control(Controller::new().response(Response::Bounce(1.0)));
    rig.walk(180.0, 180.0);
    rig.tick();
    near(rig.x(), -1.0, 1e-3);
    near(rig.y(), -1.0, 1e-3);
}

fn a_hook_chooses_the_response_for_each_wall<D: Space>() {
    struct Rubber(muro::BodyId);
    impl<D: Space> Hooks<D> for Rubber {
        fn respond(&self, _: &Body<D>, hit: &CharacterHit<D>, usual: Response<D>) -> Response<D> {
            if hit.body == self.0 && hit.normal.at(0) < -0.99 { Response::Bounce(1.0) } else { usual }
        }
    }
    let mut rig = Rig::<D>::with_floor(USUAL);
    let rubber = Rubber(rig.block([2.4, 3.0], [0.0, 3.0]));
    rig.block([-3.0, -2.4], [0.0, 3.0]);
    rig.hero = rig.add(rig.person(0.0, 0.0).hooks(true));
    rig.walk(4.0, 0.0);
    (0..180).for_each(|_| rig.world.step_with(&rubber));
    near(rig.x(), -2.0, 1e-3);
    rig.world.move_character_with(rig.hero, rig.xy(5.0, 0.0), &rubber).unwrap();
    near(rig.x(), 1.0, 1e-3);
}

fn a_move_by_hand_lists_its_hits_in_order<D: Space>() {
    let mut rig = Rig::<D>::new(USUAL, 0.0);
    let (roof, wall) = (rig.block([-9.0, 9.0], [3.5, 4.0]), rig.block([1.5, 2.0], [-9.0, 9.0]));
    let crate_ = rig.add(BodyDef::dynamic(rig.cuboid(1.0, 1.0)).at(rig.xy(-3.0, 3.0)).mass(0.1));
    rig.spawn_shape(Shape::ball(0.5).unwrap(), 0.0, 0.0);
    assert_eq!(rig.shove(1e5, 1e5), [wall, roof]);
    near((rig.at(rig.hero) - rig.xy(1.0, 3.0)).length(), 0.0, 1e-6);
    let by = rig.xy(-9.0, 0.0);
    let hits = rig.world.move_character(rig.hero, by).unwrap().to_vec();
    assert_eq!(hits.iter().map(|hit| hit.body).collect::<Vec<_>>(), [crate_]);
    near((hits[0].point - rig.xy(-2.5, 3.0)).length() + (hits[0].normal - rig.xy(1.0, 0.0)).length(), 0.0, 1e-6);
    assert_eq!(rig.at(crate_), rig.xy(-3.0, 3.0));
    assert_eq!(rig.shove(0.0, 0.0), []);
}

fn a_move_by_hand_steps_and_snaps<D: Space>() {
    for setup in setups() {
        let mut rig = Rig::<D>::with_floor(setup);
        rig.block([1.0, 3.0], [0.0, 0.25]);
        rig.spawn(0.0, 0.0);
        let mut highest = 0.0;
        for _ in 0..50 {
            rig.shove(0.1, -0.01);
            assert!(rig.grounded());
            highest = rig.feet().max(highest);
        }
        near(highest, 0.25, 1e-3);
        near(rig.x(), 5.0, 0.01);
        rig.shove(0.0, 0.05);
        near(rig.feet(), 0.05, 1e-3);
        assert!(!rig.grounded());
    }
}

fn a_corner_that_only_meets_a_corner_is_no_hit<D: Space>() {
    for [x, y] in [[-1.0, -1.0], [1.0, 1.0], [0.0, -20.0], [20.0, 0.0]] {
        let mut rig = Rig::<D>::new(Setup { metre: 16.0, ..BOX }, 0.0);
        rig.block([1.0, 3.0], [0.0, 2.0]);
        rig.spawn_shape(rig.cuboid(1.0, 1.0), 0.5, 2.5);
        assert_eq!(rig.shove(x / 16.0, y / 16.0), []);
        near((rig.at(rig.hero) - xyz::<D>(0.5 + x / 16.0, 2.5 + y / 16.0, 0.0)).length(), 0.0, 1e-12);
    }
}

fn wall_and_ceiling_flags_follow_what_it_touches<D: Space>() {
    for setup in setups() {
        let mut rig = Rig::<D>::with_floor(setup);
        rig.block([-9.0, 9.0], [rig.height() + 0.3, 4.0]);
        rig.block([1.0, 2.0], [0.0, 3.0]);
        rig.spawn(0.0, 0.0);
        rig.tick();
        assert!(rig.grounded() && rig.state().wall_normal().is_none() && !rig.state().is_on_ceiling());
        rig.jump(5.0);
        let mut bumps = 0;
        rig.watch(0.4, |rig| bumps += u32::from(rig.state().is_on_ceiling()));
        assert!(bumps > 0 && rig.grounded() && !rig.state().is_on_ceiling(), "the ceiling ends the jump");
        rig.walk(2.0, 0.0);
        rig.run_grounded(1.0);
        near(rig.state().wall_normal().unwrap().at(0), -1.0, 1e-9);
        rig.walk(-2.0, 0.0);
        rig.tick();
        assert_eq!(rig.state().wall_normal(), None);
    }
}

fn standing_up_needs_room<D: Space>() {
    for (underside, thickness, fits) in [(30.0, 16.0, false), (21.0, 0.01, false), (41.0, 16.0, true)] {
        let mut rig = Rig::<D>::with_floor(Setup { metre: 16.0, ..BOX });
        let roof = rig.block([-9.0, 9.0], [underside / 16.0, (underside + thickness) / 16.0]);
        rig.spawn_shape(rig.cuboid(1.25, 1.25), 0.0, 0.625);
        rig.run(0.1);
        let verdict = rig.world.set_shape(rig.hero, rig.cuboid(1.25, 2.5));
        assert_eq!(verdict.err().map(crate::lack_of_room), (!fits).then_some([rig.hero, roof]));
        rig.run_grounded(0.1);
        near(rig.y(), if fits { 1.25 } else { 0.625 }, 1e-9);
    }
}

fn it_crouches_through_a_tunnel_and_stands_up_beyond<D: Space>() {
    let mut rig = Rig::<D>::with_floor(USUAL);
    rig.block([1.0, 3.0], [1.2, 3.0]);
    rig.spawn(0.0, 0.0);
    rig.walk(2.0, 0.0);
    rig.run_grounded(1.0);
    near(rig.x(), 0.6, 1e-3);
    rig.world.set_shape(rig.hero, Shape::capsule(0.4, 1.1).unwrap()).unwrap();
    rig.run_grounded(0.3);
    while rig.world.set_shape(rig.hero, Shape::capsule(0.4, 1.8).unwrap()).is_err() && rig.x() < 5.0 {
        rig.run_grounded(1.0 / 60.0);
    }
    near(rig.x(), 3.4, 0.04);
    near(rig.feet(), 0.0, 1e-3);
}

fn it_goes_no_deeper_into_a_wall_and_gets_out<D: Space>() {
    let mut rig = Rig::<D>::new(BOX, 0.0);
    rig.block([-0.1, 0.0], [-5.0, 5.0]);
    let def = BodyDef::character(rig.cuboid(1.0, 1.0)).at(rig.xy(0.3, 0.0));
    assert!(rig.world.add(def.clone()).is_err());
    rig.hero = rig.world.add_forced(def).unwrap();
    rig.walk(-60.0, 0.0);
    rig.tick();
    assert!(rig.world.events().iter().any(|event| event.kind == EventKind::Overlap));
    rig.shove(-1.0, 0.0);
    assert!((0.3..=0.5).contains(&rig.x()), "{}", rig.x());
    rig.shove(1.0, 0.0);
    assert!(rig.x() >= 1.3);
}

fn bad_orders_are_refused<D: Space>() {
    let mut rig = Rig::<D>::new(USUAL, 0.0);
    let wall = rig.block([2.0, 3.0], [0.0, 1.0]);
    rig.spawn(0.0, 0.0);
    let (hero, before, nan) = (rig.hero, *rig.state(), xyz::<D>(f64::NAN, 0.0, 0.0));
    let plain = Controller::new();
    for controller in [plain.max_slope(2.0), plain.snap(-1.0), plain.up(nan), plain.response(Response::Bounce(2.0))] {
        assert!(rig.world.set_controller(hero, controller).is_err());
    }
    assert!(rig.world.walk(hero, nan).is_err() && rig.world.move_character(hero, nan).is_err());
    assert!(rig.world.jump(hero, 1.0).is_err(), "there is no up");
    assert!(matches!(rig.world.drop_through(wall), Err(Error::WrongKind { .. })));
    assert_eq!(*rig.state(), before);
}
