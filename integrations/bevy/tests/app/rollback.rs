//! Checkpoints, across spawns and despawns, and streamed chunks.

use crate::game::*;
use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy_muro::d3::*;

#[derive(Component, Clone, Debug, PartialEq)]
struct Aim(#[entities] Entity);

fn rolling() -> Game {
    let rollback = MuroRollbackPlugin::default().with_component::<Aim>();
    Game::with(|app| _ = app.add_plugins((MuroPlugin::default(), rollback)))
}

fn floor() -> impl Bundle {
    (Collider::cuboid(100.0, 1.0, 100.0), at(0.0, -0.5, 0.0))
}

fn save(game: &mut Game) -> Checkpoint {
    Checkpoint::save(game.world()).unwrap()
}

fn restore(game: &mut Game, checkpoint: &Checkpoint) -> EntityHashMap<Entity> {
    checkpoint.restore(game.world()).unwrap()
}

fn hashes(game: &mut Game, ticks: usize) -> Vec<u64> {
    let step = |_| {
        game.run(1);
        game.muro().engine().state_hash()
    };
    (0..ticks).map(step).collect()
}

fn exists(game: &mut Game, entity: Entity) -> bool {
    game.world().get_entity(entity).is_ok()
}

#[test]
fn a_despawned_body_comes_back_with_its_children_its_joint_and_its_boxes() {
    let mut game = rolling();
    game.listen::<Hit>();
    game.listen::<JointBreak>();
    let post = game.spawn((RigidBody::Static, at(0.0, 3.0, 0.0)));
    let body = game.spawn((ball(), Name::new("bob"), at(2.0, 3.0, 0.0)));
    let arm = game.spawn((at(1.0, 0.0, 0.0), ChildOf(body)));
    let hand = game.spawn((cube(), ChildOf(arm)));
    game.spawn((cube(), at(0.0, 0.0, 1.0), ChildOf(body)));
    game.spawn((Collider::sphere(2.0), Sensor, ChildOf(body)));
    let blade = game.spawn((Hitbox::hit(cube()), ChildOf(arm)));
    let hinge = game.spawn((RevoluteJoint::new(post, body).with_anchor(Vec3::Y * 3.0), ChildOf(body)));
    let dummy = game.spawn((Hitbox::hurt(cube()), Aim(body), at(0.0, 0.0, 0.0)));
    game.run(5);
    let checkpoint = save(&mut game);
    let expected = hashes(&mut game, 70);
    assert_eq!(game.heard::<Hit>().len(), 1);
    let mut now = body;
    for _ in 0..2 {
        game.entity(now).despawn();
        game.run(2);
        let new = restore(&mut game, &checkpoint);
        now = new[&body];
        assert_eq!((game.get::<Name>(now).as_str(), game.get::<Aim>(dummy)), ("bob", &Aim(now)));
        assert_eq!(game.get::<ChildOf>(new[&hand]).parent(), new[&arm]);
        assert_eq!(game.muro().body(new[&hand]).unwrap().user_data(), now.to_bits());
        assert_eq!(game.get::<Joint>(new[&hinge]).bodies(), [post, now]);
        assert_eq!(hashes(&mut game, 70), expected);
        let [hit] = game.heard::<Hit>()[..] else { panic!("not one hit") };
        assert_eq!([hit.attacker, hit.hitbox], [now, new[&blade]]);
        game.edit::<Joint>(new[&hinge]).break_force = 1.0;
        game.run(2);
        assert_eq!(game.heard::<JointBreak>()[0].entity, new[&hinge]);
    }
    game.assert_no_refusals();
}

#[test]
fn what_was_spawned_since_goes_and_what_was_there_stays() {
    let mut game = rolling();
    let [folder, camera, statue] = [(); 3].map(|()| game.spawn(Transform::IDENTITY));
    let checkpoint = save(&mut game);
    let shot = game.spawn((ball(), ChildOf(folder), children![Name::new("trail")]));
    let trail = game.get::<Children>(shot)[0];
    let spent = game.spawn((ball(), at(5.0, 0.0, 0.0)));
    let (spawner, menu) = (game.spawn(Rollback), game.spawn(Name::new("menu")));
    game.entity(camera).insert(ChildOf(shot));
    game.entity(statue).insert((cube(), at(9.0, 0.0, 0.0)));
    game.run(2);
    let later = save(&mut game);
    game.entity(spent).remove::<(RigidBody, Collider)>();
    game.entity(shot).observe(|_: On<Despawn>, mut commands: Commands| _ = commands.spawn(ball()));
    assert!(restore(&mut game, &checkpoint).is_empty());
    game.run(1);
    assert_eq!([shot, trail, spent, spawner].map(|entity| exists(&mut game, entity)), [false; 4]);
    assert_eq!([folder, camera, statue, menu].map(|entity| exists(&mut game, entity)), [true; 4]);
    assert_eq!(game.muro().engine().bodies().len(), 0);
    let new = restore(&mut game, &later);
    game.run(1);
    assert_eq!((new.len(), game.muro().engine().bodies().len()), (3, 3));
    assert_eq!(game.ray(Vec3::X * 20.0, -Vec3::X).unwrap().entity, statue);
    game.assert_no_refusals();
}

#[test]
fn changes_since_are_undone_and_those_that_were_pending_are_made_again() {
    let mut game = rolling();
    game.spawn(floor());
    let hero = game.spawn((CharacterController::default(), Collider::sphere(0.5), at(5.0, 0.5, 0.0)));
    game.spawn((RigidBody::Dynamic, cube(), at(6.0, 0.5, 0.0)));
    let body = game.spawn((ball(), Restitution(0.5), at(0.0, 0.5, 0.0)));
    game.run(100);
    game.edit::<Forces>(body).apply_linear_impulse(Vec3::Y * 2000.0);
    game.edit::<Transform>(body).translation.z = 3.0;
    game.spawn((ball(), at(0.2, 3.0, 3.0)));
    let checkpoint = save(&mut game);
    let expected = hashes(&mut game, 40);
    game.entity(body).remove::<Restitution>().insert((RigidBody::Kinematic, cube(), Friction(2.0)));
    game.edit::<CharacterController>(hero).walk = Vec3::X;
    game.world().insert_resource(Gravity(Vec3::X));
    game.world().insert_resource(TimeScale(0.5));
    game.world().resource_mut::<Time<Fixed>>().set_timestep_hz(128.0);
    game.run(10);
    restore(&mut game, &checkpoint);
    assert_eq!(hashes(&mut game, 40), expected);
    game.assert_no_refusals();
}

#[test]
fn a_checkpoint_from_between_ticks_is_no_teleport_within_one() {
    #[derive(Resource)]
    struct Due(Checkpoint);
    let mut game = rolling();
    let go_back = |world: &mut World| _ = world.remove_resource::<Due>().map(|due| due.0.restore(world).unwrap());
    game.app.add_systems(FixedUpdate, go_back);
    game.spawn((ball(), LinearVelocity(Vec3::X * 64.0)));
    game.frame(3.5);
    let checkpoint = save(&mut game);
    let expected = hashes(&mut game, 5);
    game.world().insert_resource(Due(checkpoint));
    assert_eq!(hashes(&mut game, 5), expected);
}

#[test]
fn a_collision_that_had_begun_ends_under_the_new_name() {
    let mut game = rolling();
    game.listen::<CollisionStart>();
    game.listen::<CollisionEnd>();
    let floor = game.spawn((floor(), CollidingEntities::default()));
    let body = game.spawn((ball(), at(0.0, 0.5, 0.0)));
    game.run(3);
    let checkpoint = save(&mut game);
    game.entity(body).despawn();
    game.run(2);
    let body = restore(&mut game, &checkpoint)[&body];
    assert_eq!((game.heard::<CollisionStart>().len(), game.heard::<CollisionEnd>().len()), (1, 1));
    assert_eq!(**game.get::<CollidingEntities>(floor), [body]);
    game.run(2);
    game.edit::<Transform>(body).translation.y = 5.0;
    game.run(1);
    assert_eq!(game.heard::<CollisionStart>(), []);
    assert_eq!(game.heard::<CollisionEnd>().iter().map(|end| end.entity).collect::<Vec<_>>(), [body]);
    assert!(game.get::<CollidingEntities>(floor).is_empty());
}

#[test]
fn streamed_chunks_stay_as_they_are_through_a_restore() {
    let mut game = rolling();
    let chunk = |number: u32| (Streamed(number), at(number as f32 * 100.0, 0.0, 0.0), children![floor()]);
    let [home, unloaded] = [0, 1].map(|number| game.spawn(chunk(number)));
    let body = game.spawn((ball(), at(0.0, 1.0, 0.0)));
    game.run(2);
    let checkpoint = save(&mut game);
    let expected = hashes(&mut game, 40);
    game.entity(unloaded).despawn();
    game.entity(home).despawn();
    game.run(1);
    let [loaded, home] = [2, 0].map(|number| game.spawn(chunk(number)));
    game.run(1);
    assert!(restore(&mut game, &checkpoint).is_empty());
    let walls = [home, loaded].map(|chunk| game.get::<Children>(chunk)[0]);
    let below = [5.0, 100.0, 200.0].map(|x| game.ray(Vec3::new(x, 1.0, 0.0), -Vec3::Y).map(|hit| hit.entity));
    assert_eq!(below, [Some(walls[0]), None, Some(walls[1])]);
    assert_eq!(hashes(&mut game, 40), expected);
    assert_near(game.body_position(body).y, 0.5);
    game.assert_no_refusals();
}

#[test]
fn a_wall_can_begin_and_cease_to_be_streamed_and_nothing_else_can() {
    let mut game = rolling();
    let wall = game.spawn((RigidBody::Static, floor()));
    let streamed = |game: &mut Game| {
        game.run(1);
        game.muro().engine().bodies().map(muro::Body::is_streamed).collect::<Vec<_>>()
    };
    assert_eq!(streamed(&mut game), [false]);
    let before = save(&mut game);
    game.entity(wall).insert(Streamed(7));
    assert_eq!(streamed(&mut game), [true]);
    restore(&mut game, &before);
    assert_eq!(streamed(&mut game), [false]);
    game.entity(wall).insert(Streamed(7));
    let pending = save(&mut game);
    game.run(1);
    restore(&mut game, &pending);
    assert_eq!(streamed(&mut game), [true]);
    let after = save(&mut game);
    game.entity(wall).remove::<Streamed>();
    assert_eq!(streamed(&mut game), [false]);
    restore(&mut game, &after);
    assert_eq!(streamed(&mut game), [false]);
    game.entity(wall).insert((Streamed(7), RigidBody::Kinematic));
    assert_eq!(streamed(&mut game), [false]);
    assert_says(game.refusal(wall, Change::Options), "static");
}

#[test]
fn a_checkpoint_needs_its_plugin_in_time_and_its_own_world() {
    assert_says(Checkpoint::save(Game::new().world()).unwrap_err(), "MuroRollbackPlugin");
    let mut late = Game::with(|app| {
        app.add_plugins(MuroPlugin::default()).world_mut().spawn(ball());
        app.add_plugins(MuroRollbackPlugin::default());
    });
    assert_says(Checkpoint::save(late.world()).unwrap_err(), "before any body");
    assert_says(save(&mut rolling()).restore(rolling().world()).unwrap_err(), "saved from");
}
