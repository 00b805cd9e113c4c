//! What is particular to 2D.

use crate::game::{Game, assert_at, assert_near, assert_says, at};
use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy_muro::d2::*;
use bevy_muro::muro::d2::{Shape, TileKind, Tiles};

fn flat() -> Game {
    Game::with(|app| _ = app.add_plugins(MuroPlugin::default()))
}

#[test]
fn depth_and_flips_are_the_games() {
    let mut game = flat();
    let flipped = at(0.0, 0.0, 7.0).with_rotation(Quat::from_rotation_y(std::f32::consts::PI));
    let motion = (LinearVelocity(Vec2::X), AngularVelocity(1.0), GravityScale(0.0));
    let body = game.spawn((RigidBody::Dynamic, Collider::rectangle(1.0, 2.0), flipped, motion));
    for _ in 0..130 {
        game.edit::<Transform>(body).translation.z += 1.0;
        game.frame(0.5);
    }
    assert_at(game.position(body), [1.0, 0.0, 137.0]);
    assert_near(game.get::<Transform>(body).rotation.angle_between(Quat::from_rotation_z(1.0) * flipped.rotation), 0.0);
    game.assert_no_refusals();
}

#[test]
fn a_parent_needs_no_scale_in_depth() {
    let mut game = flat();
    let parent = game.spawn(Transform::from_scale(Vec3::new(2.0, 2.0, 0.0)));
    let motion = (LinearVelocity(Vec2::X), GravityScale(0.0));
    let body = game.spawn((RigidBody::Dynamic, Collider::circle(1.0), motion, ChildOf(parent)));
    game.run(65);
    assert_at(game.position(body), [1.0, 0.0, 0.0]);
}

#[test]
fn a_flipped_sprite_hits_on_its_other_side() {
    for (facing, expected) in [(1.0, 0), (-1.0, 1)] {
        let mut game = flat();
        game.listen::<Hit>();
        let spear = Hitbox::hit(Collider::capsule_endpoints(0.1, Vec2::ZERO, Vec2::X));
        let sprite = Transform::from_scale(Vec3::new(facing, 1.0, 0.0));
        game.spawn((
            CharacterController::default(),
            Collider::circle(0.3),
            sprite,
            children![(spear, at(1.0, 0.0, 0.0))],
        ));
        let targets = [1.9, -1.9].map(|x| game.spawn((Hitbox::hurt(Collider::circle(0.1)), at(x, 0.0, 0.0))));
        game.run(1);
        assert_eq!(game.heard::<Hit>().iter().map(|hit| hit.entity).collect::<Vec<_>>(), [targets[expected]]);
    }
}

#[test]
fn in_pixels_a_character_jumps_up_through_a_ledge_and_drops_back() {
    let mut game =
        Game::with(|app| _ = app.add_plugins(MuroPlugin::new(Settings::new().units_per_metre(32.0)).unwrap()));
    game.spawn(Collider::polyline([Vec2::X * -99.0, Vec2::X * 99.0]));
    let ledge = game.spawn((Collider::rectangle(64.0, 8.0), OneWay(Vec2::Y), at(0.0, 60.0, 0.0)));
    let hero = game.spawn((CharacterController::default(), Collider::rectangle(16.0, 32.0), at(0.0, 16.0, 0.0)));
    game.run(2);
    game.edit::<CharacterController>(hero).jump(250.0);
    game.run(100);
    assert_eq!(game.get::<CharacterState>(hero).ground.unwrap().entity, ledge);
    assert_near(game.position(hero).y / 32.0, 2.5);
    game.edit::<CharacterController>(hero).drop_through();
    game.run(64);
    assert_near(game.position(hero).y / 32.0, 0.5);
}

#[test]
fn tiles_are_dug_through_the_engine_and_stay_dug() {
    let mut tiles = Tiles::new([1.0, 1.0]).unwrap();
    [[0, 0], [0, -3]].into_iter().for_each(|cell| tiles.set(cell, TileKind::SOLID).unwrap());
    let mut game = flat();
    let map = game.spawn(Collider::from(Shape::from(tiles)));
    let body = game.spawn((RigidBody::Dynamic, Collider::circle(0.4), at(0.5, 1.4, 0.0)));
    game.run(20);
    assert_near(game.position(body).y, 1.4);
    let aim = |query: SpatialQuery| query.cast_ray(Vec2::new(-5.0, 0.5), Vec2::X, 9.0, &default());
    let hit = game.world().run_system_once(aim).unwrap().unwrap().unwrap();
    let mut world = game.world().resource_mut::<MuroWorld>();
    let id = world.body_id(hit.entity).unwrap();
    let cell = world.body(hit.entity).unwrap().shape().tiles().unwrap().cell_of_part(hit.part);
    world.engine_mut().set_tile(id, cell, TileKind::EMPTY).unwrap();
    game.entity(map).insert(CollisionEventsEnabled);
    game.run(80);
    assert_near(game.position(body).y, -1.6);
    game.edit::<Transform>(map).scale *= 2.0;
    game.run(1);
    game.assert_no_refusals();
    game.run(80);
    assert_near(game.position(body).y, -3.6);
    assert_eq!(game.world().run_system_once(aim).unwrap(), Ok(None));
}

#[test]
fn both_dimensions_share_an_app() {
    use bevy_muro::d3;
    let mut game = Game::with(|app| _ = app.add_plugins((MuroPlugin::default(), d3::MuroPlugin::default())));
    game.spawn((Collider::rectangle(9.0, 1.0), at(0.0, -2.0, 0.0)));
    let disc = game.spawn((RigidBody::Dynamic, Collider::circle(0.5)));
    let sphere = game.spawn((RigidBody::Dynamic, d3::Collider::sphere(0.5)));
    game.run(64);
    assert_near(game.position(disc).y, -1.0);
    assert!(game.position(sphere).y < -4.0);
    game.assert_no_refusals();
}

#[test]
fn a_cart_drives_on_its_wheels() {
    let mut game = flat();
    game.spawn((Collider::rectangle(100.0, 1.0), at(0.0, -0.5, 0.0)));
    let cart = game.spawn((RigidBody::Dynamic, Collider::rectangle(3.0, 0.2), at(0.0, 0.6, 0.0)));
    for x in [-1.0, 1.0] {
        let wheel = game.spawn((RigidBody::Dynamic, Collider::circle(0.5), at(x, 0.5, 0.0)));
        game.spawn(WheelJoint::new(cart, wheel).with_spring(Spring::new(5.0, 1.0)).with_motor(Motor::speed(-4.0, 1e4)));
    }
    game.run(192);
    assert!((game.get::<LinearVelocity>(cart).x - 2.0).abs() < 0.05);
    game.assert_no_refusals();
}

#[test]
fn joints_turn_and_slide_in_the_plane() {
    let mut game = flat();
    let post = game.spawn(RigidBody::Static);
    let [arm, slide] = [2.0, -2.0].map(|x| game.spawn((RigidBody::Dynamic, Collider::circle(0.5), at(x, 0.0, 0.0))));
    let hinge = game.spawn(RevoluteJoint::new(post, arm).with_anchor(Vec2::ZERO).with_angle_limits(-0.5, 0.0));
    game.spawn(PrismaticJoint::new(post, slide).with_axis(-Vec2::X).with_motor(Motor::servo(1.0, 1e5)));
    game.run(128);
    assert_near(game.get::<JointState>(hinge).position, -0.5);
    assert_at(game.position(slide), [-3.0, 0.0, 0.0]);
    game.edit::<Joint>(hinge).swing_limit = Some(1.0);
    game.run(2);
    assert_says(game.refusal(hinge, Change::Joint), "3D");
}

#[test]
fn each_ragdoll_is_a_group_of_its_own() {
    let mut game = flat();
    game.spawn((Collider::rectangle(100.0, 1.0), at(0.0, -0.5, 0.0)));
    let figures = [0.0, 9.0].map(|x| {
        crate::ragdolls::spawn_ragdoll(&mut game, RagdollDef::humanoid(1.8).pose([x, 0.0]).velocity([2.0, 0.0]))
            .unwrap()
    });
    game.run(192);
    let groups = figures.each_ref().map(|bones| *game.get::<CollisionGroup>(bones[0]));
    assert_ne!(groups[0], groups[1]);
    assert!(figures[0].iter().all(|&bone| *game.get::<CollisionGroup>(bone) == groups[0]));
    assert!(game.position(figures[0][2]).y < 0.6);
    game.assert_no_refusals();
}

#[test]
fn a_turnable_character_turns_in_the_plane() {
    let mut game = flat();
    let tank = (CharacterController::default().with_up(Vec2::ZERO), Turnable, GravityScale(0.0));
    let tank = game.spawn((tank, Collider::rectangle(2.0, 1.0), AngularVelocity(1.0)));
    game.run(65);
    assert_near(game.get::<Transform>(tank).rotation.angle_between(Quat::from_rotation_z(1.0)), 0.0);
}

#[test]
fn a_concave_polygon_is_a_dynamic_body_that_holds_a_ball() {
    let mut game = flat();
    game.spawn((Collider::rectangle(20.0, 1.0), at(0.0, -0.5, 0.0)));
    let outline = [[-1.0, 0.0], [1.0, 0.0], [1.0, 2.0], [0.8, 2.0], [0.8, 0.2], [-0.8, 0.2], [-0.8, 2.0], [-1.0, 2.0]];
    let cup = game.spawn((RigidBody::Dynamic, Collider::polygon(outline.map(Vec2::from)), at(0.0, 0.5, 0.0)));
    let ball = game.spawn((RigidBody::Dynamic, Collider::circle(0.3), at(0.0, 3.0, 0.0)));
    game.run(100);
    assert_at(game.position(cup), [0.0; 3]);
    assert_near(game.position(ball).y, 0.5);
    assert_says(Collider::polygon([Vec2::ZERO, Vec2::ONE, Vec2::X, Vec2::Y]).shape().unwrap_err(), "cross");
}
