//! Joints among loose bodies, characters and moving walls.

use super::*;

in_both!(
    a_character_swings_on_a_rope_and_lets_go,
    a_leash_holds_a_walker_and_a_winch_lifts_it,
    a_character_tows_a_load_from_its_first_tick,
    a_character_walks_over_a_rope_bridge,
    a_character_pushes_a_flap_open,
    a_wrecking_ball_knocks_a_sleeping_stack_over,
    a_bullet_wakes_a_chain_and_gives_it_its_momentum,
    a_moving_anchor_wakes_and_carries_what_hangs_from_it,
    a_shot_at_a_crowd_keeps_its_line_and_stops_at_a_shield,
    a_shield_stands_between_two_bodies_of_one_assembly,
    a_car_crosses_seams_and_a_kerb,
    a_car_keeps_its_speed_through_valleys,
);

fn person<D: Space>(x: f64, feet: f64) -> BodyDef<D> {
    BodyDef::character(Shape::capsule(0.3, 1.8).unwrap()).at(v::<D>(x, feet + 0.9)).mass(80.0)
}

fn a_character_swings_on_a_rope_and_lets_go<D: Space>() {
    let mut world = world::<D>(10.0);
    let post = post(&mut world);
    let hero = world.add(person(-4.0, -3.9)).unwrap();
    let rope = world.add_joint(JointDef::rope(post, hero, [v::<D>(0.0, 0.0), v::<D>(-4.0, -3.0)])).unwrap();
    let mut furthest = f64::MIN;
    watch(&mut world, 300, |world| {
        assert!(at(world, hero).length() < 5.005);
        furthest = furthest.max(at(world, hero).at(0));
    });
    near(furthest, 4.0, 0.1);
    while at(&world, hero).at(0) < 0.0 {
        world.step();
    }
    world.remove_joint(rope).unwrap();
    run(&mut world, 30);
    near(velocity(&world, hero), v::<D>(40.0f64.sqrt(), -5.0), 0.3);
}

fn a_leash_holds_a_walker_and_a_winch_lifts_it<D: Space>() {
    let mut world = world::<D>(10.0);
    floor(&mut world);
    let post = post(&mut world);
    let hero = world.add(person(0.0, 0.0)).unwrap();
    let rope = world.add_joint(JointDef::rope(post, hero, [v::<D>(0.0, 3.9), v::<D>(0.0, 0.9)]).length(5.0)).unwrap();
    for (walk, x) in [(3.0, 4.0), (0.0, 4.0), (-2.0, 0.0)] {
        world.walk(hero, v::<D>(walk, 0.0)).unwrap();
        watch(&mut world, 120, |world| assert!(position(world, rope) < 5.01));
        near(at(&world, hero), v::<D>(x, 0.9), 0.3);
    }
    world.walk(hero, D::Vector::ZERO).unwrap();
    for tick in 0..240 {
        world.edit_joint(rope, |rope| rope.length(5.0 - f64::from(tick) / 60.0)).unwrap();
        world.step();
    }
    near(at(&world, hero).at(1), 2.9, 0.1);
}

fn a_character_walks_over_a_rope_bridge<D: Space>() {
    let mut world = world::<D>(10.0);
    let ends = [[-9.0, -4.0], [4.0, 9.0]].map(|x| world.add(BodyDef::fixed(slab(x, [-9.0, 0.03]))).unwrap());
    let deck = |index: i32| v::<D>(f64::from(index) / 2.0, 0.02 * (f64::from(index * index) / 4.0 - 16.0));
    let mut last = ends[0];
    for index in -8..8 {
        let way = deck(index + 1) - deck(index);
        let plank = BodyDef::dynamic(Shape::cuboid(D::lower(glam::DVec3::new(0.46, 0.06, 2.0))).unwrap())
            .mass(10.0)
            .linear_damping(2.0)
            .angular_damping(5.0);
        let plank = world
            .add(plank.at(deck(index) + way * 0.5).rotation(turned::<D>(libm::atan2(way.at(1), way.at(0)))))
            .unwrap();
        world.add_joint(JointDef::hinge(last, plank, deck(index))).unwrap();
        last = plank;
    }
    world.add_joint(JointDef::hinge(last, ends[1], deck(8))).unwrap();
    let hero = world.add(person(-5.0, 0.03)).unwrap();
    run(&mut world, 120);
    world.walk(hero, v::<D>(2.5, 0.0)).unwrap();
    let mut grounded = 0;
    watch(&mut world, 240, |world| {
        assert!(widest(world) < 0.005 && (0.3..1.2).contains(&at(world, hero).at(1)), "{:?}", at(world, hero));
        grounded += u32::from(world.body(hero).unwrap().character().unwrap().is_grounded());
    });
    near(at(&world, hero), v::<D>(5.0, 0.93), 0.3);
    assert!(grounded > 200, "{grounded}");
}

fn a_character_pushes_a_flap_open<D: Space>() {
    let mut world = world::<D>(10.0);
    floor(&mut world);
    let post = post(&mut world);
    let flap = world
        .add(
            BodyDef::dynamic(Shape::cuboid(D::lower(glam::DVec3::new(0.05, 2.4, 2.0))).unwrap())
                .at(v::<D>(0.0, 1.6))
                .mass(10.0),
        )
        .unwrap();
    let hinge = world.add_joint(JointDef::hinge(post, flap, v::<D>(0.0, 2.8))).unwrap();
    let hero = world.add(person(-3.0, 0.0)).unwrap();
    run(&mut world, 60);
    assert!(all_sleep(&world));
    world.walk(hero, v::<D>(2.0, 0.0)).unwrap();
    let mut widest_angle: f64 = 0.0;
    watch(&mut world, 240, |world| widest_angle = widest_angle.max(position(world, hinge)));
    assert!(at(&world, hero).at(0) > 4.0 && widest_angle > 1.1 && widest(&world) < 0.002, "{widest_angle}");
}

fn a_wrecking_ball_knocks_a_sleeping_stack_over<D: Space>() {
    let mut world = world::<D>(10.0);
    floor(&mut world);
    let post = post(&mut world);
    let stack: Vec<_> = (0..8)
        .map(|row| {
            world
                .add(BodyDef::dynamic(brick(0.5, 0.5)).at(v::<D>(1.0, 0.25 + 0.5 * f64::from(row))).mass(20.0))
                .unwrap()
        })
        .collect();
    let links =
        chain(&mut world, post, &(0..=10).map(|index| v::<D>(-0.5 * f64::from(index), 7.0)).collect::<Vec<_>>());
    let weight = world.add(free(ball(0.5), -5.5, 7.0).mass(2000.0)).unwrap();
    world.add_joint(JointDef::ball(links[9], weight, v::<D>(-5.0, 7.0))).unwrap();
    let mut furthest: f64 = 0.0;
    watch(&mut world, 240, |world| {
        assert!(widest(world) < 0.01, "{}", widest(world));
        furthest = furthest.max(at(world, weight).at(0));
    });
    assert!(furthest > 5.0 && at(&world, stack[7]).at(1) < 2.0, "{furthest}");
}

fn a_bullet_wakes_a_chain_and_gives_it_its_momentum<D: Space>() {
    let mut world = world::<D>(0.0);
    let first = world.add(link(v::<D>(0.0, -0.5), v::<D>(0.0, 0.0), 0.05)).unwrap();
    let mut links =
        chain(&mut world, first, &(0..=4).map(|index| v::<D>(0.0, 0.5 * f64::from(index))).collect::<Vec<_>>());
    links.push(first);
    run(&mut world, 60);
    assert!(all_sleep(&world));
    links.push(world.add(free(ball(0.02), -3.0, 0.7).velocity(v::<D>(200.0, 0.0)).mass(0.1)).unwrap());
    watch(&mut world, 30, |world| assert!(widest(world) < 0.005, "{}", widest(world)));
    let momentum = links
        .iter()
        .map(|&id| world.body(id).unwrap())
        .fold(D::Vector::ZERO, |sum, body| sum + body.velocity() * body.mass());
    near(momentum, v::<D>(20.0, 0.0), 0.01);
    assert!(velocity(&world, first).length() > 0.1);
}

fn a_moving_anchor_wakes_and_carries_what_hangs_from_it<D: Space>() {
    let mut world = world::<D>(10.0);
    let crane = world.add(BodyDef::kinematic(ball(0.1)).layers(0)).unwrap();
    let links =
        chain(&mut world, crane, &(0..=4).map(|index| v::<D>(0.0, -0.5 * f64::from(index))).collect::<Vec<_>>());
    run(&mut world, 60);
    assert!(all_sleep(&world));
    world.set_velocity(crane, v::<D>(0.0, 30.0)).unwrap();
    world.set_angular_velocity(crane, about_z::<D>(20.0)).unwrap();
    watch(&mut world, 60, |world| assert!(widest(world) < 0.001));
    near(at(&world, links[3]), v::<D>(0.0, 28.25), 0.01);
}

/// Its chassis and its wheels, whose motors drive it to the right at `speed`.
fn add_car<D: Space>(world: &mut World<D>, speed: f64) -> (BodyId, Vec<BodyId>) {
    let body = Shape::cuboid(D::lower(glam::DVec3::new(4.0, 0.5, 1.8))).unwrap();
    let car = world.add(BodyDef::dynamic(body).at(v::<D>(0.0, 0.9)).mass(1000.0)).unwrap();
    let spots =
        [[-1.3, -0.9], [1.3, -0.9], [-1.3, 0.9], [1.3, 0.9]].map(|[x, z]| D::lower(glam::DVec3::new(x, 0.4, z)));
    let count = 2 * D::N - 2;
    let wheels: Vec<_> = spots[..count]
        .iter()
        .map(|&spot| {
            let wheel = world.add(BodyDef::dynamic(ball(0.4)).at(spot).mass(20.0).friction(1.0)).unwrap();
            let def =
                JointDef::wheel(car, wheel, spot, v::<D>(0.0, 1.0)).sprung(Spring::new(8.0, 2.0)).limits(-0.3, 0.3);
            world.add_joint(def.motor(Motor::speed(-speed / 0.4, 2000.0 / count as f64))).unwrap();
            wheel
        })
        .collect();
    (car, wheels)
}

fn a_car_crosses_seams_and_a_kerb<D: Space>() {
    let mut world = world::<D>(10.0);
    let road: Vec<_> = (-5..200).map(|x| [f64::from(x), 0.0]).collect();
    world.add(BodyDef::fixed(D::sheet(&road)).friction(1.0)).unwrap();
    world.add(BodyDef::fixed(slab([5.0, 12.0], [-0.1, 0.12])).friction(1.0)).unwrap();
    let (car, wheels) = add_car(&mut world, 25.0);
    watch(&mut world, 480, |world| {
        let wheel = at(world, wheels[0]);
        assert!(at(world, car).at(1) < 1.15 && (wheel.at(0) < 30.0 || wheel.at(1) < 0.402), "{wheel:?}");
    });
    near(velocity(&world, car), v::<D>(25.0, 0.0), 0.3);
}

/// In a hollow, a wheel touches two pieces of the road at once, and must not be held by both.
fn a_car_keeps_its_speed_through_valleys<D: Space>() {
    for speed in [14.0, 17.0, 20.0] {
        let mut world = world::<D>(10.0);
        let height = |x: f64| if x < 100.0 { 0.0 } else { 0.5 - 0.5 * libm::cos((x - 100.0) / 10.0) };
        let road: Vec<_> = (-5..500).map(f64::from).map(|x| [x, height(x)]).collect();
        world.add(BodyDef::fixed(D::sheet(&road)).friction(1.0)).unwrap();
        let (car, _) = add_car(&mut world, speed);
        run(&mut world, 360);
        watch(&mut world, 900, |world| near(velocity(world, car).length(), speed, 0.5));
    }
}

fn a_character_tows_a_load_from_its_first_tick<D: Space>() {
    let mut world = world::<D>(9.81);
    floor(&mut world);
    let hero = world.add(person(0.0, 0.0)).unwrap();
    let load = world.add(BodyDef::dynamic(brick(1.0, 1.0)).at(v::<D>(-2.0, 0.5)).mass(5.0)).unwrap();
    world.add_joint(JointDef::rope(hero, load, [at(&world, hero), at(&world, load)])).unwrap();
    world.walk(hero, v::<D>(2.0, 0.0)).unwrap();
    watch(&mut world, 120, |world| assert!(world.body(hero).unwrap().character().unwrap().is_grounded()));
    // Its own weight's worth of push gets 85 kg to 2 m/s in 0.22 s.
    near(at(&world, hero).at(0), 3.78, 0.05);
}

/// Slack ropes join three balls. One hits a wall early in the tick, so the shot meets the shield in a later round.
fn a_shield_stands_between_two_bodies_of_one_assembly<D: Space>() {
    for is_shielded in [true, false] {
        let mut world = World::<D>::with_settings(settings(0.0).sleeping(false)).unwrap();
        let places = [(0.0, 0.0), (2.0, 0.05), (0.0, 3.0)];
        let [shot, target, early] =
            places.map(|(x, y)| world.add(free(Shape::ball(0.1).unwrap(), x, y).mass(1.0)).unwrap());
        for (other, (x, y)) in [(target, places[1]), (early, places[2])] {
            world
                .add_joint(JointDef::rope(shot, other, [v::<D>(0.0, 0.0), v::<D>(x, y)]).length(20.0).collide(true))
                .unwrap();
        }
        world.add(BodyDef::fixed(slab([0.3, 0.4], [2.5, 3.5]))).unwrap();
        if is_shielded {
            world.add(BodyDef::fixed(slab([1.85, 1.86], [-1.0, 1.0]))).unwrap();
        }
        [shot, early].into_iter().for_each(|id| world.set_velocity(id, v::<D>(180.0, 0.0)).unwrap());
        run(&mut world, 1);
        let speed = velocity(&world, target).length();
        assert!(if is_shielded { speed == 0.0 } else { (80.0..90.0).contains(&speed) }, "{speed} m/s, {is_shielded}");
    }
}

/// A slanted plank floats behind the shield. It is hinged, or else touches another, and either gives it contacts in advance.
fn a_shot_at_a_crowd_keeps_its_line_and_stops_at_a_shield<D: Space>() {
    let cases = [(0.05, 400.0, 0.0), (0.05, 150.0, 2.5), (0.4, 40.0, 3.6)];
    for ((radius, speed, start), choices) in cases.into_iter().flat_map(|case| (0..4).map(move |bits| (case, bits))) {
        let (is_hinged, is_shielded) = (choices & 1 == 1, choices & 2 == 2);
        let mut world = World::<D>::with_settings(settings(0.0).sleeping(false)).unwrap();
        let slanted = |x: f64| free(brick(0.2, 0.4), x, 0.0).rotation(turned::<D>(0.3)).mass(1.0);
        let plank = world.add(slanted(4.4)).unwrap();
        if is_hinged {
            let post = world.add(BodyDef::fixed(ball(0.01)).at(v::<D>(9.0, 9.0))).unwrap();
            world.add_joint(JointDef::rope(post, plank, [v::<D>(9.0, 9.0), v::<D>(4.4, 0.0)]).length(20.0)).unwrap();
        } else {
            world.add(slanted(4.4 + 0.2 / libm::cos(0.3))).unwrap();
        }
        if is_shielded {
            world.add(BodyDef::fixed(slab([4.15, 4.16], [-0.03, 0.03]))).unwrap();
        }
        let shot = world.add(free(ball(radius), start, 0.0).mass(1.0).report_contacts(true)).unwrap();
        run(&mut world, 3);
        world.set_velocity(shot, v::<D>(speed, 0.0)).unwrap();
        let hit = only(&run(&mut world, 2), EventKind::ContactBegin)[0];
        let context = format!("{radius} m at {speed} m/s, choices {choices}: {hit:?}");
        assert_eq!(hit.bodies.contains(&plank), !is_shielded, "{context}");
        assert_eq!(velocity(&world, plank).length() > 1.0, !is_shielded, "{context}");
        assert!(hit.point.at(1).abs() < radius && hit.point.at(0) > 4.0, "{context}");
    }
}
