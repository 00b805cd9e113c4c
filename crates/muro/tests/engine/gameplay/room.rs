//! Placing at the nearest free spot.

use super::*;

in_both!(
    enemies_placed_at_floor_hits_stand_on_rough_ground,
    the_spot_is_the_nearest_that_can_be_seen,
    nothing_is_moved_across_a_wall_or_too_far,
    characters_that_are_added_at_one_point_spread_out,
    any_body_of_a_heap_can_be_frozen_and_thawed,
);

fn enemies_placed_at_floor_hits_stand_on_rough_ground<D: Space>() {
    let random = &mut Random(1);
    let points: Vec<_> = (0..60).map(|step| [0.5 * f64::from(step), random.between(0.0, 0.6)]).collect();
    let mut world = world::<D>(9.81);
    world.add(BodyDef::fixed(D::sheet(&points))).unwrap();
    for _ in 0..100 {
        let above = v::<D>(random.between(1.0, 28.0), 9.0);
        let hit = world.cast_ray(above, v::<D>(0.0, -1.0), 20.0, Filter::new()).unwrap().unwrap();
        let shape = if random.below(2) == 0 { Shape::capsule(0.3, 1.8).unwrap() } else { brick(0.8, 1.8) };
        let enemy = world.add_near(BodyDef::character(shape).at(hit.point), 2.0).unwrap();
        let shift = at(&world, enemy) - hit.point;
        assert!(shift.at(1) > 0.3 && shift.length() < 1.51, "{shift:?}");
        world.remove(enemy).unwrap();
    }
}

/// The oracle tries a fine lattice of places for a ball among boxes, with its own distances.
fn the_spot_is_the_nearest_that_can_be_seen<D: Space>() {
    let mut found = 0;
    for seed in 0..150 {
        let random = &mut Random(seed);
        let boxes: Vec<[f64; 4]> = (0..4)
            .map(|_| {
                [
                    random.between(-1.0, 1.0),
                    random.between(-1.0, 1.0),
                    random.between(0.01, 0.6),
                    random.between(0.01, 0.6),
                ]
            })
            .collect();
        let gap = |x: f64, y: f64| {
            let to = |&[cx, cy, hx, hy]: &[f64; 4]| {
                libm::hypot(((x - cx).abs() - hx).max(0.0), ((y - cy).abs() - hy).max(0.0))
            };
            boxes.iter().map(to).fold(f64::MAX, f64::min)
        };
        let is_seen =
            |x: f64, y: f64| (0..=300).all(|step| gap(x * f64::from(step) / 300.0, y * f64::from(step) / 300.0) > 0.0);
        if gap(0.0, 0.0) == 0.0 {
            continue;
        }
        let mut world = world::<D>(0.0);
        boxes.iter().for_each(|[x, y, hx, hy]| {
            _ = world.add(BodyDef::fixed(slab([x - hx, x + hx], [y - hy, y + hy]))).unwrap()
        });
        let mut lattice: Vec<_> =
            (0..6561).map(|index| [index % 81, index / 81].map(|at| f64::from(at - 40) * 0.02)).collect();
        lattice.sort_by(|a, b| libm::hypot(a[0], a[1]).total_cmp(&libm::hypot(b[0], b[1])));
        let best = lattice.iter().find(|&&[x, y]| gap(x, y) >= 0.4 && is_seen(x, y)).map(|&[x, y]| libm::hypot(x, y));
        let Ok(id) = world.add_near(prop(ball(0.4), 0.0, 0.0), 0.8) else {
            assert!(best.is_none_or(|best| best > 0.78), "seed {seed} has room at {best:?}");
            continue;
        };
        let place = at(&world, id);
        assert!(gap(place.at(0), place.at(1)) > 0.389 && is_seen(place.at(0), place.at(1)), "seed {seed}");
        assert!(place.length() <= best.unwrap_or(0.8).min(0.8) + 0.015, "seed {seed}: {place:?}, but {best:?}");
        found += usize::from(place.length() > 0.0);
    }
    assert!(found > 40, "{found}");
}

fn nothing_is_moved_across_a_wall_or_too_far<D: Space>() {
    let mut world = world::<D>(9.81);
    [0.0, 0.5].into_iter().for_each(|x| _ = world.add(BodyDef::fixed(D::sheet(&[[x, -50.0], [x, 50.0]]))).unwrap());
    let pea = world.add(prop(ball(0.05), 0.05, 0.0)).unwrap();
    assert_eq!(refusal(&mut world, |world| world.add_near(prop(ball(0.3), 0.01, 0.0), 5.0)), "NO_ROOM");
    assert_eq!(refusal(&mut world, |world| world.set_shape_near(pea, ball(0.3), 5.0)), "NO_ROOM");
    assert_eq!(refusal(&mut world, |world| world.set_shape_near(pea, ball(0.25), 0.1)), "NO_ROOM");
    assert_eq!(refusal(&mut world, |world| world.teleport_near(pea, v::<D>(0.0, 0.0), -1.0)), "NEGATIVE");
    assert_eq!(refusal(&mut world, |world| world.add_near(BodyDef::fixed(ball(1.0)), 1.0)), "WRONG_KIND");
    world.set_shape_near(pea, ball(0.25), 0.3).unwrap();
    near(at(&world, pea), v::<D>(0.25, 0.0), 1e-6);
    world.teleport_near(pea, v::<D>(-0.01, 3.0), 0.3).unwrap();
    near(at(&world, pea), v::<D>(-0.25, 3.0), 1e-6);
}

fn characters_that_are_added_at_one_point_spread_out<D: Space>() {
    let mut world = world::<D>(9.81);
    floor(&mut world);
    let places: Vec<_> =
        (0..12).map(|_| world.add_near(person(0.0, 0.0), 5.0).map(|id| at(&world, id)).unwrap()).collect();
    for (index, &one) in places.iter().enumerate() {
        assert!(places[..index].iter().all(|&other| (one - other).length() > 0.58) && one.at(1) > 0.89, "{places:?}");
    }
}

fn any_body_of_a_heap_can_be_frozen_and_thawed<D: Space>() {
    let mut world = world::<D>(9.81);
    world
        .add_bounds(D::lower(glam::DVec3::new(-1.0, 0.0, -0.25)), D::lower(glam::DVec3::new(1.0, 30.0, 0.25)))
        .unwrap();
    let random = &mut Random(2);
    let ids: Vec<_> = (0..300)
        .map(|index| {
            let radius = if index % 3 == 0 { 0.2 } else { random.between(0.02, 0.08) };
            world.add(prop(ball(radius), random.between(-0.8, 0.8), 0.2 + 0.08 * f64::from(index))).unwrap()
        })
        .collect();
    run(&mut world, 240);
    let (before, mut strict) = (world.save(), 0);
    for &id in &ids {
        let own = world.body(id).unwrap();
        strict += usize::from(world.redefine(id, BodyDef::kinematic(own.shape().clone()).pose(own.pose())).is_err());
        world.restore(&before);
        world.set_kind(id, BodyKind::Kinematic).unwrap();
        world.set_kind(id, BodyKind::Dynamic).unwrap();
        world.restore(&before);
    }
    assert!(strict > 0, "the heap is too loose to show anything");
    let core = world.add(prop(ball(0.01), 0.0, 20.0)).unwrap();
    let shell = world.add(prop(ball(0.2), 0.0, 20.0)).unwrap();
    assert_eq!(crate::lack_of_room(world.set_kind(shell, BodyKind::Static).unwrap_err()), [shell, core]);
}
