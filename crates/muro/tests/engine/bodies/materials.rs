//! What surfaces and the spread of mass do: rolling, belts, bumpers, the rules for combining, and tumbling.

use super::kit::*;

in_both! {
    rolling_resistance_stops_a_ball_where_the_formula_says,
    a_belt_wakes_and_carries_a_parcel,
    a_bumper_adds_speed_up_to_a_limit,
    each_rule_combines_as_it_says,
    a_weighted_ball_rocks_on_and_gains_nothing,
    bad_materials_are_refused_and_change_nothing,
}

fn rolling_resistance_stops_a_ball_where_the_formula_says<D: Space>() {
    let mut world = world::<D>(10.0);
    floor(&mut world);
    let rolling = BodyDef::dynamic(ball(0.2)).velocity(v::<D>(3.0, 0.0)).angular_velocity(about_z::<D>(-15.0));
    let [braked, free] = [(0.0, 0.05), (20.0, 0.0)]
        .map(|(x, resistance)| world.add(rolling.clone().at(v::<D>(x, 0.2)).rolling_resistance(resistance)).unwrap());
    run(&mut world, 720);
    let inertia = if D::N == 2 { 1.5 } else { 1.4 };
    near(at(&world, braked).at(0), inertia * 9.0 / (2.0 * 0.05 * 10.0), 0.1);
    assert!(world.body(braked).unwrap().is_sleeping());
    near(at(&world, free).at(0), 56.0, 0.01);
}

fn a_belt_wakes_and_carries_a_parcel<D: Space>() {
    for speed in [2.0, 0.01] {
        let mut world = world::<D>(10.0);
        let belt = floor(&mut world);
        let parcel = world.add(BodyDef::dynamic(brick(0.5, 0.5)).at(v::<D>(0.0, 0.25))).unwrap();
        run(&mut world, 60);
        assert!(world.body(parcel).unwrap().is_sleeping());
        world.set_surface_velocity(belt, v::<D>(speed, 0.0)).unwrap();
        run(&mut world, 300);
        near(velocity(&world, parcel), v::<D>(speed, 0.0), 0.001 * speed);
        near(at(&world, parcel).at(0), 5.0 * speed - speed * speed / 10.0, 0.02 * speed);
    }
}

/// The speed at which a ball comes back from a wall that it hits at 10 m/s.
fn rebound<D: Space>(wall: impl Fn(BodyDef<D>) -> BodyDef<D>, own: impl Fn(BodyDef<D>) -> BodyDef<D>) -> f64 {
    let mut world = world::<D>(0.0);
    world.add(wall(BodyDef::fixed(slab([1.0, 2.0], [-1.0, 1.0])))).unwrap();
    let ball = world.add(own(free(ball(0.1), 0.0, 0.0).velocity(v::<D>(10.0, 0.0)))).unwrap();
    run(&mut world, 10);
    -velocity(&world, ball).at(0)
}

fn a_bumper_adds_speed_up_to_a_limit<D: Space>() {
    near(rebound::<D>(|wall| wall.restitution(1.5), |ball| ball), 15.0, 1e-9);
    let mut world = world::<D>(0.0);
    for sides in [[-3.0, -2.0], [2.0, 3.0]] {
        world.add(BodyDef::fixed(slab(sides, [-1.0, 1.0])).restitution(2.0)).unwrap();
    }
    let ball = world.add(free::<D>(ball(0.1), 0.0, 0.0).velocity(v::<D>(10.0, 0.0))).unwrap();
    run(&mut world, 600);
    near(velocity(&world, ball).length(), 100.0, 1e-6);
}

fn each_rule_combines_as_it_says<D: Space>() {
    use Combine::*;
    for (rule, mixed) in [(GeometricMean, 0.4), (Average, 0.5), (Min, 0.2), (Multiply, 0.16), (Max, 0.8)] {
        let bounce = rebound::<D>(|wall| wall.restitution(0.2).combine_restitution(rule), |ball| ball.restitution(0.8));
        near(bounce, 10.0 * mixed, 1e-9);
        let mut world = world::<D>(10.0);
        world.add(BodyDef::fixed(slab([-9.0, 99.0], [-1.0, 0.0])).friction(0.2)).unwrap();
        let puck = free::<D>(brick(1.0, 0.2), 0.0, 0.1).friction(0.8).combine_friction(rule);
        let puck = world.add(puck.velocity(v::<D>(10.0, 0.0))).unwrap();
        run(&mut world, 60);
        near(velocity(&world, puck).at(0), 10.0 - 10.0 * mixed, 0.05);
    }
    // Of two rules, the later in the list wins.
    let [wall, ball] = [(0.2, Min), (0.8, Average)]
        .map(|(own, rule)| move |def: BodyDef<D>| def.restitution(own).combine_restitution(rule));
    near(rebound::<D>(wall, ball), 2.0, 1e-9);
}

fn a_weighted_ball_rocks_on_and_gains_nothing<D: Space>() {
    let mut world = world::<D>(9.81);
    floor(&mut world);
    let toy = BodyDef::dynamic(ball(0.1)).at(v::<D>(0.0, 0.1)).centre_of_mass(v::<D>(0.0, -0.04));
    let toy = world.add(toy.rotation(turned::<D>(0.35))).unwrap();
    let mut lean = || {
        world.step();
        world.body(toy).unwrap().rotation().to_radians().length()
    };
    let leans: Vec<_> = (0..1200).map(|_| lean()).collect();
    assert!(leans.iter().all(|&lean| lean < 0.355) && leans[240..360].iter().any(|&lean| lean > 0.2));
}

fn bad_materials_are_refused_and_change_nothing<D: Space>() {
    let mut world = world::<D>(10.0);
    let id = floor(&mut world);
    let hash = world.state_hash();
    let refusals = [
        (world.set_rolling_resistance(id, -1.0).unwrap_err(), "rolling resistance"),
        (world.set_rolling_resistance(id, f64::NAN).unwrap_err(), "rolling resistance"),
        (world.set_surface_velocity(id, v::<D>(f64::INFINITY, 0.0)).unwrap_err(), "surface velocity"),
        (world.set_material(id, 0.5, f64::INFINITY).unwrap_err(), "restitution"),
        (world.add(BodyDef::fixed(ball(1.0)).crushable(true)).unwrap_err(), "crushable"),
    ];
    refusals.iter().for_each(|(error, cause)| assert!(error.to_string().contains(cause), "{error}"));
    assert_eq!(world.state_hash(), hash);
    world.set_rolling_resistance(id, 0.1).unwrap();
    assert_ne!(world.state_hash(), hash);
}

#[test]
fn a_tumbling_brick_keeps_its_angular_momentum_and_its_energy() {
    let mut world = world::<D3>(0.0);
    let size = glam::DVec3::new(1.0, 0.5, 0.2);
    let moments = glam::DVec3::splat(size.length_squared()) - size * size;
    let id = world.add(BodyDef::dynamic(Shape::cuboid(size).unwrap()).angular_velocity([2.6, 5.2, 1.7])).unwrap();
    let measure = |world: &World<D3>| {
        let body = world.body(id).unwrap();
        let momentum = body.rotation() * (moments * (body.rotation().inverse() * body.angular_velocity()));
        (momentum, momentum.dot(body.angular_velocity()), body.angular_velocity())
    };
    let (momentum, energy, spin) = measure(&world);
    let mut wander: f64 = 0.0;
    for _ in 0..600 {
        world.step();
        let now = measure(&world);
        near(now.0, momentum, 0.02 * momentum.length());
        near(now.1, energy, 1e-6 * energy);
        wander = wander.max(now.2.distance(spin));
    }
    assert!(wander > 2.0, "its spin must wander for its momentum to stay");
}
