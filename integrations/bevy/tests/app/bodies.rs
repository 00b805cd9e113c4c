//! Spawning, changing and despawning bodies.

use crate::game::*;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_muro::d3::*;
use bevy_muro::muro;

#[test]
fn a_bullet_reaches_a_thin_wall_and_does_not_pass() {
    let mut game = Game::weightless();
    game.spawn((Collider::cuboid(0.01, 10.0, 10.0), at(5.0, 0.0, 0.0)));
    let bullet = game.spawn((RigidBody::Dynamic, Collider::sphere(0.05), LinearVelocity(Vec3::X * 6000.0)));
    game.run(3);
    assert_near(game.position(bullet).x, 4.945);
    assert_near(game.get::<LinearVelocity>(bullet).x, 0.0);
    game.assert_no_refusals();
}

#[test]
fn a_body_falls_rests_and_then_leaves_its_transform_alone() {
    let (mut game, _) = Game::with_floor();
    let body = game.spawn((RigidBody::Dynamic, cube(), at(0.0, 2.0, 0.0)));
    game.run(150);
    assert_at(game.position(body), [0.0, 0.5, 0.0]);
    assert!(game.muro().body(body).unwrap().is_sleeping());
    let last_change = |game: &mut Game| game.entity(body).get_ref::<Transform>().unwrap().last_changed();
    let before = last_change(&mut game);
    (0..5).for_each(|_| game.frame(0.7));
    assert_eq!(last_change(&mut game), before);
}

#[test]
fn a_body_spawned_in_a_wall_is_reported_once_and_enters_when_there_is_room() {
    let mut game = Game::new();
    let body = game.spawn((ball(), LinearVelocity(Vec3::X)));
    let wall = game.spawn(cube());
    game.run(5);
    assert_eq!(obstacle(game.refusal(body, Change::Spawn)), Some(wall));
    assert_eq!(game.muro().unmet(body).count(), 1);
    assert_eq!(game.position(body), Vec3::ZERO);
    game.entity(wall).despawn();
    game.run(33);
    assert_near(game.position(body).x, 0.5);
    assert_eq!(game.muro().unmet(body).count(), 0);
}

#[test]
fn a_forced_body_enters_a_wall_and_works_its_way_out() {
    let (mut game, floor) = Game::with_floor();
    game.listen::<Trouble>();
    let body = game.spawn((ball(), Forced, at(0.0, 0.2, 0.0)));
    game.run(120);
    let first = game.heard::<Trouble>()[0];
    assert_eq!((first.entity, first.other, first.kind), (body, floor, TroubleKind::Buried));
    assert_near(game.position(body).y, 0.5);
    game.assert_no_refusals();
}

#[test]
fn a_wall_spawned_on_a_body_is_there_and_the_body_is_reported() {
    let mut game = Game::weightless();
    game.listen::<Trouble>();
    let body = game.spawn(ball());
    game.run(1);
    let wall = game.spawn((cube(), at(0.5, 0.0, 0.0)));
    game.run(1);
    assert_eq!(game.ray(Vec3::X * 5.0, -Vec3::X).unwrap().entity, wall);
    let trouble = game.heard::<Trouble>()[0];
    assert_eq!((trouble.entity, trouble.other, trouble.kind), (body, wall, TroubleKind::Buried));
}

#[test]
fn bad_input_is_refused_with_its_cause_and_can_be_put_right() {
    type Spoil = fn(&mut EntityWorldMut);
    let cases: [(Spoil, &str); 8] = [
        (|body| _ = body.insert(Collider::sphere(-1.0)), "radius"),
        (|body| _ = body.insert(Collider::convex_hull([Vec3::X, Vec3::Y, Vec3::Z])), "enclose nothing"),
        (|body| _ = body.insert(Collider::trimesh([Vec3::X, Vec3::Y, Vec3::Z], [[0, 1, 2]])), "convex"),
        (|body| _ = body.insert(at(f32::NAN, 0.0, 0.0)), "position"),
        (|body| _ = body.insert(Transform::from_scale(Vec3::ZERO)), "scale"),
        (|body| _ = body.insert(Transform::from_scale(Vec3::new(1.0, f32::INFINITY, 1.0))), "scale"),
        (|body| _ = body.insert(Mass(0.0)), "mass"),
        (|body| _ = body.insert(Friction(f32::NAN)), "friction"),
    ];
    let mut game = Game::weightless();
    for (spoil, words) in cases {
        let body = game.spawn(ball());
        spoil(&mut game.entity(body));
        game.run(3);
        assert_says(game.refusal(body, Change::Spawn), words);
        assert!(game.muro().body(body).is_none());
        game.entity(body).insert((ball(), Transform::IDENTITY)).remove::<(Mass, Friction)>();
        game.run(1);
        assert!(game.muro().body(body).is_some(), "{words}");
        game.entity(body).despawn();
    }
}

#[test]
fn a_bad_velocity_or_force_is_refused_and_the_body_goes_on() {
    let mut game = Game::weightless();
    let body = game.spawn((ball(), LinearVelocity(Vec3::X)));
    game.run(1);
    game.edit::<LinearVelocity>(body).y = f32::NAN;
    game.run(2);
    assert_says(game.refusal(body, Change::Motion), "velocity");
    game.edit::<Forces>(body).apply_force(Vec3::INFINITY);
    game.run(2);
    assert_says(game.refusal(body, Change::Motion), "force");
    assert_eq!(game.get::<LinearVelocity>(body).0, Vec3::X);
}

#[test]
fn forces_last_one_tick_and_impulses_count_once() {
    let mut game = Game::weightless();
    let body = game.spawn((ball(), Mass(2.0)));
    game.edit::<Forces>(body).apply_force(Vec3::X * 128.0);
    game.edit::<Forces>(body).apply_linear_impulse_at_point(Vec3::Y * 6.0, Vec3::X * 0.1);
    game.run(4);
    assert_at(game.get::<LinearVelocity>(body).0, [1.0, 3.0, 0.0]);
    assert_at(game.get::<AngularVelocity>(body).0, [0.0, 0.0, 0.6 / (0.4 * 2.0 * 0.25)]);
}

#[test]
fn options_can_be_added_and_removed_in_flight() {
    let mut game = Game::new();
    let body = game.spawn((ball(), GravityScale(0.0), LinearVelocity(Vec3::X)));
    game.run(1);
    let id = game.muro().body_id(body);
    game.entity(body).insert((Mass(7.0), Friction(0.25), LockedAxes::new().lock_translation_y()));
    game.entity(body).remove::<GravityScale>();
    game.run(64);
    let found = game.muro().body(body).unwrap();
    assert_eq!((Some(found.id()), found.mass(), found.friction()), (id, 7.0, 0.25));
    assert_at(game.position(body), [1.0, 0.0, 0.0]);
    game.entity(body).remove::<LockedAxes>();
    // Frames without a tick must not lose the removal.
    (0..4).for_each(|_| game.frame(0.0));
    game.run(64);
    assert_near(game.get::<LinearVelocity>(body).y, -9.81);
    game.assert_no_refusals();
}

#[test]
fn a_kind_that_lacks_room_waits_and_the_old_body_stays() {
    let (mut game, floor) = Game::with_floor();
    let body = game.spawn((RigidBody::Kinematic, cube(), LinearVelocity(Vec3::Y)));
    game.run(1);
    game.entity(body).insert(RigidBody::Dynamic);
    game.run(5);
    assert_eq!(obstacle(game.refusal(body, Change::Options)), Some(floor));
    assert_eq!(game.muro().body(body).unwrap().kind(), muro::BodyKind::Kinematic);
    game.run(100);
    assert_eq!(game.muro().body(body).unwrap().kind(), muro::BodyKind::Dynamic);
    assert_near(game.position(body).y, 0.5);
}

#[test]
fn layers_let_a_body_through_and_cannot_trap_it() {
    let mut game = Game::weightless();
    let wall = game.spawn((cube(), at(1.0, 0.0, 0.0), CollisionLayers::new(2, u64::MAX)));
    let body = game.spawn((ball(), CollisionLayers::new(1, 1), LinearVelocity(Vec3::X)));
    game.run(64);
    game.entity(body).remove::<CollisionLayers>();
    game.run(80);
    assert_eq!(obstacle(game.refusal(body, Change::Layers)), Some(wall));
    game.entity(body).insert(LinearVelocity(-Vec3::X));
    game.run(64);
    assert_near(game.position(body).x, 2.0);
}

#[test]
fn what_is_despawned_or_disabled_stops_holding_things_up() {
    type TakeAway = fn(EntityWorldMut);
    let ways: [TakeAway; 4] = [
        |floor| floor.despawn(),
        |mut floor| _ = floor.remove::<Collider>(),
        |mut floor| _ = floor.insert(BodyDisabled),
        |mut floor| _ = floor.insert(Disabled),
    ];
    for take_away in ways {
        let (mut game, floor) = Game::with_floor();
        let body = game.spawn((ball(), at(0.0, 0.5, 0.0)));
        game.run(80);
        assert_near(game.position(body).y, 0.5);
        take_away(game.entity(floor));
        game.run(64);
        assert!(game.position(body).y < -4.0);
        if let Ok(mut floor) = game.world().get_entity_mut(floor) {
            floor.remove::<(BodyDisabled, Disabled)>().insert(cube());
            game.run(1);
            assert_near(game.ray(Vec3::Y, -Vec3::Y).unwrap().distance, 1.0);
        }
    }
}

#[test]
fn despawning_leaves_nothing_behind() {
    let mut game = Game::new();
    let parts = children![cube(), (cube(), Sensor), Hitbox::hurt(cube())];
    let body = game.spawn((RigidBody::Dynamic, parts));
    game.run(2);
    assert_eq!((game.muro().engine().bodies().len(), game.muro().engine().hitboxes().len()), (1, 1));
    assert_eq!(game.muro().body(body).unwrap().colliders().len(), 1);
    let id = game.muro().body_id(body).unwrap();
    game.entity(body).despawn();
    assert_eq!((game.muro().engine().bodies().len(), game.muro().engine().hitboxes().len()), (0, 0));
    game.run(1);
    assert_eq!(game.muro().entity(id), None);
    game.assert_no_refusals();
}

#[test]
fn gravity_and_the_timestep_are_the_games() {
    let mut game = Game::with(|app| {
        app.add_plugins(MuroPlugin::default()).insert_resource(Time::<Fixed>::from_hz(50.0));
    });
    let body = game.spawn(ball());
    game.world().insert_resource(Gravity(Vec3::X));
    game.run(50);
    assert_at(game.get::<LinearVelocity>(body).0, [1.0, 0.0, 0.0]);
    game.world().insert_resource(Gravity(Vec3::NAN));
    game.run(2);
    assert_says(game.refusal(Entity::PLACEHOLDER, Change::Gravity), "gravity");
    game.world().resource_mut::<Time<Fixed>>().set_timestep_hz(1e7);
    game.run(1);
    assert_says(game.refusal(Entity::PLACEHOLDER, Change::Timestep), "tick rate");
    assert_eq!(game.world().resource::<Time<Fixed>>().timestep().as_millis(), 20);
    assert_says(MuroPlugin::new(Settings::new().substeps(0)).unwrap_err(), "substeps");
}

#[test]
fn the_engines_own_world_takes_walls_hooks_and_checkpoints() {
    struct Ghosts;
    impl muro::Hooks<muro::D3> for Ghosts {
        fn meets(&self, _: &muro::d3::Body, _: &muro::d3::Body) -> bool {
            false
        }
    }
    let mut game = Game::new();
    let mut world = game.world().resource_mut::<MuroWorld>();
    world.engine_mut().add_bounds([-3.0; 3], [3.0; 3]).unwrap();
    world.set_hooks(Ghosts);
    let [solid, ghost] = [game.spawn(ball()), game.spawn((ball(), HooksEnabled, at(2.0, 0.0, 0.0)))];
    game.run(1);
    let start = game.muro().engine().save();
    game.run(90);
    assert_near(game.position(solid).y, -2.5);
    assert!(game.position(ghost).y < -5.0);
    assert_eq!(game.ray(Vec3::Z, Vec3::Y).unwrap().entity, Entity::PLACEHOLDER);
    game.world().resource_mut::<MuroWorld>().engine_mut().restore(&start);
    game.run(1);
    assert_near(game.position(solid).y, 0.0);
}

#[test]
fn the_frame_rate_does_not_change_a_bit() {
    let hashes = [0.25, 1.0, 4.0].map(|ticks| {
        let (mut game, _) = Game::with_floor();
        for level in 0..4 {
            let place = at(0.3 * level as f32, 1.0 + 1.8 * level as f32, 0.0);
            game.spawn((RigidBody::Dynamic, cube(), place, AngularVelocity(Vec3::ONE)));
        }
        (0..(80.0 / ticks) as usize).for_each(|_| game.frame(ticks));
        assert_eq!(game.muro().engine().ticks(), 80);
        game.muro().engine().state_hash()
    });
    assert_eq!(hashes, [hashes[0]; 3]);
}

#[test]
fn walls_can_be_given_to_the_engine_before_the_first_frame() {
    let mut game = Game::with(|app| {
        app.add_plugins(MuroPlugin::default());
        app.world_mut().resource_mut::<MuroWorld>().engine_mut().add_bounds([-3.0; 3], [3.0; 3]).unwrap();
    });
    game.run(2);
    assert_eq!((game.muro().engine().tick_rate(), game.muro().engine().bodies().len()), (64.0, 1));
    game.assert_no_refusals();
}

#[test]
fn mass_and_damping_need_no_room_and_a_forced_kind_does_not_wait() {
    let mut game = Game::weightless();
    let body = game.spawn((ball(), Mass(1.0), children![Hitbox::hurt(cube())]));
    game.run(1);
    game.spawn(Collider::cuboid(50.0, 50.0, 50.0));
    game.entity(body).insert((Mass(2.0), LinearDamping(3.0), AngularDamping(4.0)));
    game.run(1);
    let found = game.muro().body(body).unwrap();
    assert_eq!([found.mass(), found.linear_damping(), found.angular_damping()], [2.0, 3.0, 4.0]);
    game.entity(body).insert((RigidBody::Character, Forced));
    game.run(1);
    assert_eq!(game.muro().body(body).unwrap().kind(), muro::BodyKind::Character);
    assert_eq!(game.muro().engine().hitboxes().len(), 1);
    game.assert_no_refusals();
    game.entity(body).insert(Mass(-1.0));
    game.run(2);
    assert_says(game.refusal(body, Change::Options), "mass");
}

#[test]
fn a_belt_that_is_switched_on_carries_a_sleeper_and_resistance_stops_a_ball() {
    let (mut game, floor) = Game::with_floor();
    let parcel = game.spawn((RigidBody::Dynamic, cube(), at(0.0, 0.5, 0.0)));
    let rolling = (LinearVelocity(Vec3::X), RollingResistance(0.1));
    let ball = game.spawn((RigidBody::Dynamic, Collider::sphere(0.2), at(0.0, 0.2, 3.0), rolling));
    game.run(150);
    assert!([parcel, ball].iter().all(|&entity| game.muro().body(entity).unwrap().is_sleeping()));
    assert!(game.position(ball).x > 0.3);
    game.entity(floor).insert(SurfaceVelocity(Vec3::X * 2.0));
    game.run(60);
    assert_near(game.get::<LinearVelocity>(parcel).x, 2.0);
    game.assert_no_refusals();
}

#[test]
fn a_rule_decides_a_bounce_and_debris_does_not_hold_a_wall() {
    let mut game = Game::weightless();
    let rule = (Restitution(0.25), RestitutionCombine(Combine::Multiply), FrictionCombine(Combine::Min));
    game.spawn((Collider::cuboid(1.0, 20.0, 20.0), at(2.0, 0.0, 0.0), rule));
    let ball = game.spawn((RigidBody::Dynamic, Collider::sphere(0.1), LinearVelocity(Vec3::X * 8.0), Restitution(2.0)));
    let debris = game.spawn((RigidBody::Dynamic, cube(), at(1.0, 5.0, 0.0), Crushable));
    let ram = game.spawn((RigidBody::Kinematic, cube(), at(-0.1, 5.0, 0.0), LinearVelocity(Vec3::X)));
    game.run(30);
    assert_near(game.get::<LinearVelocity>(ball).x, -4.0);
    assert!(game.entity(debris).contains::<BodyDisabled>() && game.position(ram).x > 0.3);
    game.assert_no_refusals();
}

#[test]
fn bodies_of_one_group_pass_through_each_other() {
    for (group, passes) in [(7, true), (8, false)] {
        let mut game = Game::weightless();
        let mover = game.spawn((ball(), CollisionGroup(7), LinearVelocity(Vec3::X * 4.0)));
        let other = game.spawn((ball(), at(2.0, 0.0, 0.0)));
        game.run(1);
        game.entity(other).insert(CollisionGroup(group));
        game.run(64);
        assert_eq!(game.position(mover).x > game.position(other).x, passes);
    }
}
