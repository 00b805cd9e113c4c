//! Explosions, and the walls that shield from them.

use super::*;

in_both!(
    a_cube_is_thrown_as_the_formula_says,
    walls_shield_wholly_or_in_part,
    a_sleeping_heap_is_woken_and_bad_explosions_change_nothing,
);

fn a_cube_is_thrown_as_the_formula_says<D: Space>() {
    let mut world = world::<D>(0.0);
    let ids = [2.25, -4.25, 9.0].map(|x| world.add(prop(brick(0.5, 0.5), x, 0.0).density(100.0)).unwrap());
    let blasts = world.explode(Explosion::new(D::Vector::ZERO, 6.0, 500.0).core(2.0), Filter::new()).unwrap();
    assert_eq!(
        blasts.iter().map(|blast| (blast.body, blast.distance)).collect::<Vec<_>>(),
        [(ids[0], 2.0), (ids[1], 4.0)]
    );
    near(blasts[1].strength, 0.5, 1e-12);
    near(velocity(&world, ids[0]), v::<D>(10.0, 0.0), 1e-9);
    near(velocity(&world, ids[1]), v::<D>(-5.0, 0.0), 1e-9);
    near(world.body(ids[0]).unwrap().angular_velocity(), D::Angular::ZERO, 1e-9);

    let dust = world.add(prop(ball(0.001), 0.0, 1.0)).unwrap();
    world.explode(Explosion::new(D::Vector::ZERO, 6.0, 500.0).max_speed(20.0), Filter::new().except(ids[0])).unwrap();
    near(velocity(&world, dust), v::<D>(0.0, 20.0), 1e-9);
    near(velocity(&world, ids[0]), v::<D>(10.0, 0.0), 1e-9);
}

fn walls_shield_wholly_or_in_part<D: Space>() {
    let mut world = world::<D>(9.81);
    floor(&mut world);
    world.add(BodyDef::fixed(D::sheet(&[[-1.0, 0.0], [-1.0, 9.0]]))).unwrap();
    world.add(BodyDef::kinematic(slab([2.5, 2.6], [0.0, 1.0]))).unwrap();
    let [hidden, open, peeking] = [-1.3, 1.0, 3.0].map(|x| world.add(person(x, 0.0)).unwrap());
    let ghost = world.add(prop(ball(0.2), -2.0, 2.0).collides_with(0).gravity_scale(0.0)).unwrap();
    run(&mut world, 5);
    let blasts = world.explode(Explosion::new(D::Vector::ZERO, 9.0, 300.0), Filter::new()).unwrap();
    assert_eq!(blasts.iter().map(|blast| blast.body).collect::<Vec<_>>(), [open, peeking, ghost]);
    assert!(blasts[0].exposure > 0.99 && (0.1..0.5).contains(&blasts[1].exposure), "{blasts:?}");
    run(&mut world, 10);
    assert!(at(&world, open).at(0) > 1.1 && at(&world, hidden).at(0) == -1.3);
}

fn a_sleeping_heap_is_woken_and_bad_explosions_change_nothing<D: Space>() {
    let mut world = world::<D>(9.81);
    world.add(BodyDef::fixed(D::sheet(&[[-20.0, 0.0], [20.0, 0.0]]))).unwrap();
    let ids = [0.25, 0.75].map(|y| world.add(prop(brick(0.5, 0.5), 1.0, y)).unwrap());
    run(&mut world, 90);
    let beside = v::<D>(0.0, 0.01);
    for (explosion, code) in [
        (Explosion::new(D::Vector::ZERO, 3.0, 1.0), "EXPLOSION_ON_SHEET"),
        (Explosion::new(beside, 0.0, 1.0), "NOT_POSITIVE"),
        (Explosion::new(beside, 3.0, f64::NAN), "OUT_OF_RANGE"),
        (Explosion::new(beside, 3.0, 1.0).core(4.0), "CORE_BEYOND_RADIUS"),
    ] {
        assert_eq!(refusal(&mut world, |world| world.explode(explosion, Filter::new())), code);
    }
    assert_eq!(world.explode(Explosion::new(beside, 3.0, 0.0), Filter::new()).unwrap().len(), 2);
    assert!(world.body(ids[0]).unwrap().is_sleeping());
    world.explode(Explosion::new(beside, 3.0, 4000.0), Filter::new()).unwrap();
    run(&mut world, 30);
    assert!(ids.iter().all(|&id| at(&world, id).at(0) > 2.0));
}
