//! Child colliders, parents and scale.

use crate::game::*;
use bevy::prelude::*;
use bevy_muro::d3::*;
use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

#[test]
fn child_colliders_make_one_body_and_can_be_moved_and_removed() {
    let mut game = Game::weightless();
    let body = game.spawn((RigidBody::Dynamic, cube(), Density(1.0)));
    let arm = game.spawn((at(2.0, 0.0, 0.0).with_rotation(Quat::from_rotation_z(FRAC_PI_2)), ChildOf(body)));
    let hand = game.spawn((cube(), at(0.0, -1.0, 0.0), ChildOf(arm)));
    game.run(1);
    let hit = game.ray(Vec3::X * 10.0, -Vec3::X).unwrap();
    assert_eq!((hit.entity, hit.collider, hit.distance), (body, hand, 6.5));
    assert_eq!(game.ray(Vec3::X * -10.0, Vec3::X).unwrap().collider, body);
    assert_near(game.muro().body(hand).unwrap().mass() as f32, 2.0);
    game.edit::<Transform>(arm).translation.x = 4.0;
    game.run(1);
    assert_near(game.ray(Vec3::X * 10.0, -Vec3::X).unwrap().distance, 4.5);
    game.entity(arm).despawn();
    game.run(1);
    assert_near(game.ray(Vec3::X * 10.0, -Vec3::X).unwrap().distance, 9.5);
    game.assert_no_refusals();
}

#[test]
fn a_collider_changes_hands_with_its_parent() {
    let mut game = Game::weightless();
    let [first, second] = [0.0, 10.0].map(|y| game.spawn((ball(), at(0.0, y, 0.0))));
    let part = game.spawn((cube(), at(2.0, 0.0, 0.0), ChildOf(first)));
    let owners = |game: &mut Game| {
        game.run(1);
        [0.0, 10.0].map(|y| game.ray(Vec3::new(2.0, y, 5.0), -Vec3::Z).map(|hit| hit.entity))
    };
    assert_eq!(owners(&mut game), [Some(first), None]);
    game.entity(part).insert(ChildOf(second));
    assert_eq!(owners(&mut game), [None, Some(second)]);
    game.entity(part).remove::<ChildOf>();
    assert_eq!(owners(&mut game), [Some(part), None]);
    game.entity(part).insert(ChildOf(first));
    assert_eq!(owners(&mut game), [Some(first), None]);
    game.entity(first).remove::<RigidBody>();
    assert_eq!(owners(&mut game), [Some(part), None]);
    game.assert_no_refusals();
}

#[test]
fn a_child_collider_has_its_own_material() {
    for kind in [RigidBody::Static, RigidBody::Kinematic] {
        let mut game = Game::weightless();
        game.spawn((kind, children![cube(), (cube(), Restitution(1.0), at(3.0, 0.0, 0.0))]));
        let balls = [0.0, 3.0].map(|x| game.spawn((ball(), at(x, 2.0, 0.0), LinearVelocity(Vec3::Y * -10.0))));
        game.run(20);
        assert_near(game.get::<LinearVelocity>(balls[0]).y, 0.0);
        assert_near(game.get::<LinearVelocity>(balls[1]).y, 10.0);
    }
}

#[test]
fn a_levels_colliders_take_its_layers_and_keep_them_when_it_moves() {
    let mut game = Game::new();
    let level = game.spawn((RigidBody::Static, CollisionLayers::new(4, 4)));
    let plain = game.spawn((cube(), ChildOf(level)));
    let special = game.spawn((cube(), CollisionLayers::new(8, 8), ChildOf(level)));
    game.run(1);
    assert_eq!([plain, special].map(|part| game.muro().body(part).unwrap().layers()), [4, 8]);
    game.entity(level).insert(RigidBody::Kinematic);
    game.run(2);
    let on_layer = |layer| {
        move |query: &SpatialQuery| {
            query
                .cast_ray(Vec3::X * 5.0, -Vec3::X, 9.0, &SpatialQueryFilter::default().with_mask(layer))
                .unwrap()
                .unwrap()
        }
    };
    assert_eq!(
        [4, 8].map(|layer| game.ask(on_layer(layer))).map(|hit| (hit.entity, hit.collider)),
        [(level, plain), (level, special)]
    );
    game.assert_no_refusals();
}

#[test]
fn a_body_under_a_turned_and_scaled_parent_falls_down_the_world() {
    let (mut game, _) = Game::with_floor();
    let frame = at(5.0, 1.0, 0.0).with_rotation(Quat::from_rotation_z(FRAC_PI_2)).with_scale(Vec3::splat(2.0));
    let parent = game.spawn(frame);
    let body = game.spawn((ball(), at(1.0, 0.0, 0.0), ChildOf(parent)));
    game.run(80);
    assert_at(game.position(body), [5.0, 1.0, 0.0]);
    game.edit::<Transform>(parent).translation.z = 7.0;
    game.run(2);
    assert_at(game.body_position(body), [5.0, 1.0, 7.0]);
    game.assert_no_refusals();
    game.edit::<Transform>(parent).scale.z = 3.0;
    game.run(2);
    assert_says(game.refusal(body, Change::Shape), "ancestors");
}

#[test]
fn a_body_below_a_body_moves_by_itself() {
    let mut game = Game::weightless();
    let parent = game.spawn((ball(), LinearVelocity(Vec3::X * 8.0), AngularVelocity(Vec3::Z * 3.0)));
    let child = game.spawn((ball(), at(0.0, 5.0, 0.0), ChildOf(parent)));
    (0..100).for_each(|_| game.frame(0.75));
    assert_near(game.position(parent).x, 74.0 / 8.0);
    assert_at(game.position(child), [0.0, 5.0, 0.0]);
    assert_eq!(game.body_position(child), Vec3::Y * 5.0);
}

#[test]
fn a_piece_of_a_moved_level_waits_for_room() {
    let mut game = Game::weightless();
    let level = game.spawn(Transform::IDENTITY);
    let piece = game.spawn((cube(), ChildOf(level)));
    let body = game.spawn((ball(), at(5.0, 0.0, 0.0), LinearVelocity(Vec3::Y * 4.0)));
    game.run(1);
    game.edit::<Transform>(level).translation.x = 5.0;
    game.run(3);
    assert_eq!(obstacle(game.refusal(piece, Change::Teleport)), Some(body));
    assert_eq!((game.body_position(piece).x, *game.get::<Transform>(piece)), (0.0, Transform::IDENTITY));
    game.run(20);
    assert_eq!(game.body_position(piece).x, 5.0);
}

#[test]
fn scale_may_be_uneven_mirrored_or_sheared() {
    let tip =
        || Collider::convex_hull([Vec3::X * 2.0, Vec3::new(0.0, 1.0, 0.0), -Vec3::ONE, Vec3::new(0.0, -1.0, 1.0)]);
    let sheet = Collider::trimesh([[1.0, -1.0, -1.0], [1.0, 2.0, 0.0], [1.0, -1.0, 1.0]].map(Vec3::from), [[0, 1, 2]]);
    let cases = [
        (cube(), Transform::IDENTITY, Vec3::new(4.0, 1.0, 2.0), 2.0),
        (Collider::sphere(1.0), at(1.0, 0.0, 0.0), Vec3::new(-2.0, 2.0, 2.0), 0.0),
        (Collider::sphere(1.0), Transform::IDENTITY, Vec3::new(3.0, 1.0, 2.0), 3.0),
        (Collider::capsule(1.0, 1.0), Transform::IDENTITY, Vec3::new(-3.0, 2.0, 1.0), 3.0),
        (Collider::cylinder(1.0, 1.0), Transform::IDENTITY, Vec3::new(3.0, 1.0, 1.0), 3.0),
        (Collider::from(tip().shape().unwrap()), Transform::IDENTITY, Vec3::new(2.0, -1.0, 3.0), 4.0),
        (Collider::cylinder(1.0, 1.0), Transform::IDENTITY, Vec3::new(3.0, 1.0, 3.0), 3.0),
        (tip(), Transform::from_scale(Vec3::new(-1.0, 1.0, 1.0)), Vec3::new(-3.0, 1.0, 1.0), 6.0),
        (sheet, at(1.0, 0.0, 0.0), Vec3::new(-2.0, 1.0, 1.0), -4.0),
        (cube(), Transform::from_rotation(Quat::from_rotation_z(FRAC_PI_4)), Vec3::new(4.0, 1.0, 1.0), 8f32.sqrt()),
        (Collider::compound([(at(1.0, 0.0, 0.0), cube())]), Transform::IDENTITY, Vec3::new(2.0, 1.0, 1.0), 3.0),
    ];
    let mut game = Game::new();
    for kind in [RigidBody::Static, RigidBody::Kinematic] {
        for (collider, local, scale, reach) in cases.clone() {
            let body = game.spawn((kind, children![(collider, local)]));
            game.run(1);
            game.edit::<Transform>(body).scale = scale;
            game.run(1);
            assert_near(game.ray(Vec3::X * 10.0, -Vec3::X).unwrap().point.x, reach);
            game.entity(body).despawn();
        }
    }
    game.assert_no_refusals();
}

#[test]
fn a_sheared_shape_has_its_corners_where_the_transforms_put_them() {
    let corners = [Vec3::X * 2.0, Vec3::Y, -Vec3::ONE, Vec3::new(0.0, -1.0, 1.0)];
    let local = at(1.0, 2.0, 3.0).with_rotation(Quat::from_euler(EulerRot::XYZ, 0.4, 1.1, -0.7));
    let mut game = Game::new();
    for scale in [Vec3::new(3.0, 1.0, 0.5), Vec3::new(1.0, -2.0, 4.0)] {
        let outer = Transform::from_scale(scale);
        let body = game.spawn((RigidBody::Kinematic, outer, children![(Collider::convex_hull(corners), local)]));
        game.run(1);
        let places = corners.map(|corner| outer * (local * corner));
        let middle = places.iter().sum::<Vec3>() / 4.0;
        for place in places {
            let nearest = game.ask(move |query| query.project_point(place, 9.0, &default())).unwrap().unwrap();
            assert_at(nearest.point, place.into());
            let beyond = place + (place - middle) * 0.05;
            assert_eq!(game.ask(move |query| query.point_intersections(beyond, &default())), Ok(vec![]));
        }
        game.entity(body).despawn();
    }
}

#[test]
fn noise_in_a_scale_leaves_a_ball_round() {
    let mut game = Game::weightless();
    let body = game.spawn((ball(), Transform::from_scale(Vec3::new(2.0, 2.00005, -1.99995))));
    game.run(1);
    let mut balls = 0;
    let shape = game.muro().body(body).unwrap().shape();
    shape.primitives(muro::Pose::IDENTITY, |_, part| balls += u32::from(matches!(part, muro::Primitive::Ball { .. })));
    assert_eq!(balls, 1);
}
