//! Bodies that use up their budget.

use super::kit::*;

fn corridor<D: Space>(budget: u32, half: f64) -> World<D> {
    let mut world = World::with_settings(settings(0.0).budget(budget)).unwrap();
    let corner = D::lower(glam::DVec3::new(half, 1.0, 1.0));
    world.add_bounds(-corner, corner).unwrap();
    world
}

fn bodies_that_would_run_out_later_in_the_step_still_meet<D: Space>() {
    for (budget, speed, half) in [(64, 10_000.0, 1.0), (0, 200.0, 2.0)] {
        for kind in [BodyKind::Dynamic, BodyKind::Character] {
            let mut world = corridor::<D>(budget, half);
            let [left, right] = [-1.0, 1.0].map(|side| {
                let body = BodyDef::new(kind, ball(0.1)).at(v::<D>(0.5 * side, 0.0)).restitution(1.0).friction(0.0);
                world.add(body.velocity(v::<D>(-speed * side, 0.0))).unwrap()
            });
            for _ in 0..20 {
                world.step();
                assert!(at(&world, left).at(0) < at(&world, right).at(0), "{kind:?} at {speed}");
            }
            assert_ne!(at(&world, left), v::<D>(-0.5, 0.0));
        }
    }
}

fn a_ball_that_would_run_out_later_in_the_step_still_strikes<D: Space>() {
    let mut world = corridor::<D>(64, 1.0);
    world.add(free(ball(0.1), -0.5, 0.0).velocity(v::<D>(10_000.0, 0.0)).restitution(1.0)).unwrap();
    let target = world.add(free(ball(0.2), 0.3, 0.05)).unwrap();
    world.step();
    assert!((at(&world, target) - v::<D>(0.3, 0.05)).length() > 0.1);
}

fn a_box_that_peaks_in_a_one_way_platform_lands_on_it_or_falls_back<D: Space>() {
    let mut landed = 0;
    for throw in 0..200 {
        let mut world = world::<D>(9.81);
        world.add(BodyDef::fixed(slab([-9.0, 9.0], [-0.1, 0.0])).one_way(v::<D>(0.0, 1.0))).unwrap();
        let thrown = free(brick(1.0, 1.0), 0.0, -1.0).rotation(turned::<D>(0.7));
        let thrown = world.add(thrown.velocity(v::<D>(0.0, 5.65 + 0.001 * f64::from(throw)))).unwrap();
        assert_eq!(only(&run(&mut world, 70), EventKind::Stall), [], "throw {throw}");
        landed += u32::from(at(&world, thrown).at(1) > 0.4);
    }
    assert!((1..200).contains(&landed), "{landed}");
}

in_both!(
    bodies_that_would_run_out_later_in_the_step_still_meet,
    a_ball_that_would_run_out_later_in_the_step_still_strikes,
    a_box_that_peaks_in_a_one_way_platform_lands_on_it_or_falls_back
);
