//! The system parameter for queries.

use crate::game::*;
use bevy::prelude::*;
use bevy_muro::d3::*;

fn first(game: &mut Game, filter: SpatialQueryFilter) -> Option<Entity> {
    game.ask(move |query| query.cast_ray(Vec3::ZERO, Dir3::X, 100.0, &filter).unwrap()).map(|hit| hit.collider)
}

#[test]
fn filters_choose_what_a_ray_meets() {
    let mut game = Game::weightless();
    let sensor = game.spawn((cube(), Sensor, at(2.0, 0.0, 0.0)));
    let level = game.spawn(RigidBody::Static);
    let wall = game.spawn((cube(), at(4.0, 0.0, 0.0), ChildOf(level)));
    let foe = game.spawn((ball(), CollisionLayers::new(2, 2), at(6.0, 0.0, 0.0)));
    let head = game.spawn((Hitbox::hurt(Collider::sphere(0.1)), ChildOf(foe)));
    game.run(1);
    let all = SpatialQueryFilter::default;
    assert_eq!(first(&mut game, all()), Some(wall));
    assert_eq!(first(&mut game, all().with_sensors()), Some(sensor));
    assert_eq!(first(&mut game, all().with_mask(2)), Some(foe));
    assert_eq!(first(&mut game, all().with_excluded_entities([level])), Some(foe));
    assert_eq!(first(&mut game, all().with_excluded_entities([wall]).with_hurtboxes()), Some(head));
    assert_eq!(first(&mut game, all().with_excluded_entities([wall, foe])), None);
}

#[test]
fn shapes_and_points_find_bodies() {
    let mut game = Game::weightless();
    let [near, far] = [3.0, 6.0].map(|x| game.spawn((cube(), at(x, 0.0, 0.0))));
    game.run(1);
    let long = Transform::from_scale(Vec3::new(3.0, 1.0, 1.0));
    let hit = game.ask(move |query| query.cast_shape(&cube(), long, Vec3::X, 9.0, &default())).unwrap().unwrap();
    assert_eq!((hit.entity, hit.distance, hit.normal), (near, 1.0, -Vec3::X));
    let all = game.ask(|query| query.ray_hits(Vec3::X * 9.0, -Vec3::X, 9.0, &default())).unwrap();
    assert_eq!(all.iter().map(|hit| hit.entity).collect::<Vec<_>>(), [far, near]);
    let nearest = game.ask(|query| query.project_point(Vec3::X * 5.0, 9.0, &default())).unwrap().unwrap();
    assert_eq!((nearest.entity, nearest.point), (far, Vec3::X * 5.5));
    let past = SpatialQueryFilter::default().at_tick(0.0);
    assert_says(game.ask(move |query| query.project_point(Vec3::ZERO, 9.0, &past)).unwrap_err(), "past ticks");
    let between = long.with_translation(Vec3::X * 4.5);
    assert_eq!(game.ask(move |query| query.shape_intersections(&cube(), between, &default())), Ok(vec![near, far]));
    assert_eq!(game.ask(|query| query.point_intersections(Vec3::X * 6.4, &default())), Ok(vec![far]));
    assert_eq!(game.ask(|query| query.point_intersections(Vec3::X * 6.6, &default())), Ok(vec![]));
    assert_eq!(game.ask(|query| query.cast_ray(Vec3::X * 3.0, Vec3::ZERO, 1.0, &default())), Ok(None));
    assert_says(game.ask(|query| query.cast_ray(Vec3::ZERO, Vec3::NAN, 1.0, &default())).unwrap_err(), "direction");
}

#[test]
fn a_ray_can_be_cast_into_the_past() {
    let mut game = Game::with(|app| _ = app.add_plugins(MuroPlugin::new(Settings::new().history(20)).unwrap()));
    let runner = game.spawn((RigidBody::Kinematic, cube(), at(5.0, -3.0, 0.0), LinearVelocity(Vec3::Y * 64.0)));
    game.run(10);
    assert_eq!(first(&mut game, default()), None);
    assert_eq!(first(&mut game, SpatialQueryFilter::default().at_tick(3.0)), Some(runner));
}

#[test]
fn a_cast_shape_lists_every_body_on_its_way() {
    let mut game = Game::weightless();
    let [far, near] = [6.0, 3.0].map(|x| game.spawn((cube(), at(x, 0.9, 0.0))));
    game.run(1);
    let hits = game.ask(|query| query.shape_hits(&cube(), Transform::IDENTITY, Vec3::X, 9.0, &default())).unwrap();
    assert_eq!(hits.iter().map(|hit| (hit.entity, hit.distance)).collect::<Vec<_>>(), [(near, 2.0), (far, 5.0)]);
}

#[test]
fn a_filter_can_leave_overlaps_pass_one_way_walls_and_skip_touching() {
    let mut game = Game::weightless();
    let around = game.spawn(cube());
    let ledge = game.spawn((cube(), OneWay(Vec3::X), at(3.0, 0.0, 0.0)));
    let wall = game.spawn((cube(), at(6.0, 0.0, 0.0)));
    game.run(1);
    let all = SpatialQueryFilter::default;
    assert_eq!(first(&mut game, all()), Some(around));
    assert_eq!(first(&mut game, all().leave_overlaps()), Some(ledge));
    assert_eq!(first(&mut game, all().leave_overlaps().pass_one_way()), Some(wall));
    let beside = |filter| move |query: &SpatialQuery| query.shape_intersections(&cube(), at(7.0, 0.0, 0.0), &filter);
    assert_eq!(game.ask(beside(all())), Ok(vec![wall]));
    assert_eq!(game.ask(beside(all().skip_touching())), Ok(vec![]));
}

#[test]
fn a_child_sensor_is_named_and_left_out_by_itself() {
    let mut game = Game::weightless();
    let body = game.spawn((ball(), at(5.0, 0.0, 0.0)));
    let aura = game.spawn((Collider::sphere(2.0), Sensor, ChildOf(body)));
    game.run(1);
    let all = || SpatialQueryFilter::default().with_sensors();
    let hit = game.ask(move |query| query.cast_ray(Vec3::ZERO, Dir3::X, 9.0, &all())).unwrap().unwrap();
    assert_eq!((hit.entity, hit.collider, hit.distance), (aura, aura, 3.0));
    assert_eq!(game.ask(move |query| query.point_intersections(Vec3::X * 5.0, &all())), Ok(vec![body, aura]));
    assert_eq!(first(&mut game, all().with_excluded_entities([aura])), Some(body));
    assert_eq!(first(&mut game, all().with_excluded_entities([body])), None);
    game.entity(aura).despawn();
    assert_eq!(game.ask(move |query| query.point_intersections(Vec3::X * 4.0, &all())), Ok(vec![]));
}
