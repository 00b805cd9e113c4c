//! A world that is only asked questions, and never stepped.

use super::kit::*;

fn rays_casts_and_overlaps_follow_the_bodies_and_the_filter<D: Space>() {
    let mut world = world::<D>(0.0);
    let wall = world.add(BodyDef::fixed(slab([10.0, 11.0], [-5.0, 5.0]))).unwrap();
    let agent = world.add(BodyDef::kinematic(ball(0.5)).at(v::<D>(5.0, 0.0)).layers(2)).unwrap();
    let zone = world.add(BodyDef::fixed(ball(1.0)).at(v::<D>(2.0, 0.0)).sensor(true)).unwrap();
    let ray = |world: &World<D>, filter: Filter| {
        world
            .cast_ray(v::<D>(0.0, 0.0), v::<D>(7.0, 0.0), f64::INFINITY, filter)
            .unwrap()
            .map(|hit| (hit.body, (hit.distance * 1e6).round() / 1e6))
    };
    assert_eq!(ray(&world, Filter::new()), Some((agent, 4.5)));
    assert_eq!(ray(&world, Filter::new().sensors(true)), Some((zone, 1.0)));
    assert_eq!(ray(&world, Filter::new().layers(1)), Some((wall, 10.0)));
    assert_eq!(ray(&world, Filter::new().except(wall).only(&|id| id != agent)), None);
    assert_eq!(ray(&world, Filter::new().except_all(&[agent, wall])), None);
    let all = world.cast_ray_all(v::<D>(0.0, 0.0), v::<D>(1.0, 0.0), 50.0, Filter::new().sensors(true)).unwrap();
    assert!(all.iter().map(|hit| hit.body).eq([zone, agent, wall]));
    let nearest = |x: f64, reach: f64| world.nearest(v::<D>(x, 0.0), reach, Filter::new()).unwrap();
    assert_eq!(
        [nearest(7.0, 2.0), nearest(8.0, 2.5), nearest(8.0, 1.9)].map(|hit| Some(hit?.body)),
        [Some(agent), Some(wall), None]
    );
    near(nearest(7.0, f64::INFINITY).unwrap().point, v::<D>(5.5, 0.0), 1e-9);
    let cast = world
        .cast_shape(&brick(1.0, 1.0), Pose::at(v::<D>(20.0, 0.0)), v::<D>(-1.0, 0.0), 8.5, Filter::new())
        .unwrap()
        .unwrap();
    assert_eq!((cast.body, cast.normal), (wall, v::<D>(1.0, 0.0)));
    near(cast.distance, 8.5, 1e-9);
    world.teleport(agent, v::<D>(10.0, 3.0)).unwrap();
    assert_eq!(ray(&world, Filter::new()), Some((wall, 10.0)));
    assert_eq!(world.overlapping(&ball(0.1), Pose::at(v::<D>(10.0, 3.0)), Filter::new()), Ok(vec![wall, agent]));
    assert_eq!(world.overlapping_pairs(Filter::new()), [[wall, agent]]);
    world.set_enabled(agent, false).unwrap();
    assert_eq!(world.overlapping(&ball(0.1), Pose::at(v::<D>(10.0, 3.0)), Filter::new()), Ok(vec![wall]));
}

fn a_grid_tells_who_is_in_and_around_a_cell<D: Space>() {
    let grid = BroadPhaseKind::Grid(GridOptions::new().cell_size(2.0).ignore_axis(1));
    let mut world = World::<D>::with_settings(settings(0.0).broad_phase(grid)).unwrap();
    let place = |x: f64, y: f64| D::lower(glam::DVec3::new(x, y, 1.0));
    let [here, above, beside, _] = [(-3.0, 0.0), (-3.0, 70.0), (-1.0, 0.0), (5.0, 0.0)]
        .map(|(x, y)| world.add(BodyDef::kinematic(ball(0.4)).at(place(x, y))).unwrap());
    let cell = world.cell_at(place(-3.0, -20.0)).unwrap();
    assert_eq!(cell.as_ref()[0], -2);
    assert_eq!(world.bodies_in_cell(cell), [here, above]);
    assert_eq!(world.bodies_around_cell(cell), [here, above, beside]);
    assert!(world.overlapping_pairs(Filter::new()).is_empty());
    world.teleport(beside, place(-2.5, 70.0)).unwrap();
    assert_eq!(world.overlapping_pairs(Filter::new()), [[above, beside]]);
}

in_both!(rays_casts_and_overlaps_follow_the_bodies_and_the_filter, a_grid_tells_who_is_in_and_around_a_cell);
