//! The options of queries.

use super::*;

in_both!(
    a_shape_cast_lists_every_body_once_nearest_first,
    a_cast_can_leave_what_it_starts_in_but_goes_no_deeper,
    a_cast_can_pass_a_one_way_surface_from_behind,
    overlaps_can_leave_out_what_only_touches,
    a_ray_of_no_length_is_a_miss,
);

fn a_shape_cast_lists_every_body_once_nearest_first<D: Space>() {
    let mut world = world::<D>(0.0);
    let aura = ColliderDef::new(ball(1.0)).sensor(true);
    let ids = [6.0, 3.0, 9.0]
        .map(|x| world.add(BodyDef::fixed(ball(0.5)).at(v::<D>(x, 0.0)).collider(aura.clone())).unwrap());
    for (filter, radius) in [(Filter::new(), 0.5), (Filter::new().sensors(true), 1.0)] {
        let hits = world.cast_shape_all(&ball(0.25), Pose::IDENTITY, v::<D>(1.0, 0.0), 7.0, filter).unwrap();
        assert_eq!(hits.iter().map(|hit| hit.body).collect::<Vec<_>>(), [ids[1], ids[0]]);
        near(hits[1].distance, 5.75 - radius, 1e-9);
    }
}

fn a_cast_can_leave_what_it_starts_in_but_goes_no_deeper<D: Space>() {
    let mut world = World::with_settings(settings::<D>(0.0).history(1)).unwrap();
    let ground = world.add(BodyDef::fixed(strip(&[1; 9]).into())).unwrap();
    let wall = world.add(BodyDef::fixed(slab([7.0, 8.0], [-0.5, 3.0]))).unwrap();
    world.step();
    let (sunk, leave) = (Pose::at(v::<D>(1.3, 0.495)), Filter::new().leave_overlaps(true));
    let cast = |x, y, filter| {
        let hit = world.cast_shape(&brick(1.0, 1.0), sunk, v::<D>(x, y), 20.0, filter).unwrap();
        assert_eq!(
            hit,
            world.rewind(0.5).unwrap().cast_shape(&brick(1.0, 1.0), sunk, v::<D>(x, y), 20.0, filter).unwrap()
        );
        hit.map(|hit| (hit.body, (hit.distance * 1e6).round() / 1e6))
    };
    assert_eq!(cast(1.0, 0.0, Filter::new()), Some((ground, 0.0)));
    assert_eq!(
        [cast(1.0, 0.0, leave), cast(0.0, 1.0, leave), cast(1.0, -0.1, leave)],
        [Some((wall, 5.2)), None, Some((ground, 0.0))]
    );
    let ray = |filter| world.cast_ray(v::<D>(7.5, 2.0), v::<D>(0.0, -1.0), 9.0, filter).unwrap().map(|hit| hit.body);
    assert_eq!([ray(Filter::new()), ray(leave)], [Some(wall), Some(ground)]);
}

fn a_cast_can_pass_a_one_way_surface_from_behind<D: Space>() {
    let mut tiles = Tiles::<D>::new(D::Vector::splat(1.0)).unwrap();
    let kind = tiles.add_one_way_kind(&slab([-9.0, 9.0], [-0.2, 0.0]), v::<D>(0.0, 1.0)).unwrap();
    tiles.set(D::Cell::default(), kind).unwrap();
    let body = BodyDef::fixed(slab([-9.0, 9.0], [-0.2, 0.0])).one_way(v::<D>(0.0, 1.0));
    for def in [body, BodyDef::fixed(tiles.into())] {
        let mut world = world::<D>(0.0);
        world.add(def).unwrap();
        let hits = |y: f64, way: f64, filter| {
            let (from, way) = (v::<D>(0.0, y), v::<D>(0.0, way));
            let shape = world.cast_shape(&ball(0.05), Pose::at(from), way, 9.0, filter).unwrap();
            [world.cast_ray(from, way, 9.0, filter).unwrap().is_some(), shape.is_some()]
        };
        let pass = Filter::new().pass_one_way(true);
        assert_eq!([hits(-1.0, 1.0, Filter::new()), hits(1.0, -1.0, pass), hits(0.049, -1.0, pass)], [[true; 2]; 3]);
        assert_eq!([hits(-1.0, 1.0, pass), hits(-0.05, -1.0, pass), hits(-0.05, 1.0, pass)], [[false; 2]; 3]);
    }
}

fn overlaps_can_leave_out_what_only_touches<D: Space>() {
    let mut world = world::<D>(9.81);
    let ground = floor(&mut world);
    let crates = [0.5, 1.5].map(|y| world.add(prop(brick(1.0, 1.0), 0.0, y)).unwrap());
    let skip = Filter::new().skip_touching(true);
    assert_eq!((world.overlapping_pairs(Filter::new()).len(), world.overlapping_pairs(skip).len()), (2, 0));
    run(&mut world, 60);
    let found = |y, filter| world.overlapping(&brick(1.0, 1.0), Pose::at(v::<D>(0.0, y)), filter).unwrap();
    assert!(found(0.5, Filter::new()).contains(&ground));
    assert_eq!([found(0.5, skip), found(0.47, skip)], [vec![crates[0]], vec![ground, crates[0]]]);
}

fn a_ray_of_no_length_is_a_miss<D: Space>() {
    let mut world = world::<D>(0.0);
    world.add(BodyDef::fixed(ball(1.0))).unwrap();
    let (zero, along) = (D::Vector::ZERO, v::<D>(1.0, 0.0));
    for (direction, length) in [(zero, 5.0), (zero, 0.0), (along, 0.0)] {
        assert_eq!(world.cast_ray(zero, direction, length, Filter::new()), Ok(None));
        assert_eq!(world.cast_ray_all(zero, direction, length, Filter::new()), Ok(vec![]));
        assert_eq!(world.present().cast_ray(zero, direction, length, Filter::new()), Ok(None));
    }
    assert!(world.cast_ray(zero, along, 1e-9, Filter::new()).unwrap().is_some());
    assert!(world.cast_ray(zero, zero, f64::NAN, Filter::new()).is_err());
}
