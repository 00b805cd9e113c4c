//! Child colliders with settings and events of their own.

use crate::game::*;
use bevy::prelude::*;
use bevy_muro::d3::*;

fn listening(mut game: Game) -> Game {
    game.listen::<CollisionStart>();
    game.listen::<CollisionEnd>();
    game
}

fn starts(game: &mut Game) -> Vec<[Entity; 2]> {
    game.heard::<CollisionStart>().iter().map(|start| [start.entity, start.other]).collect()
}

fn ends(game: &mut Game) -> Vec<[Entity; 2]> {
    game.heard::<CollisionEnd>().iter().map(|end| [end.entity, end.other]).collect()
}

#[test]
fn a_shield_stops_only_what_is_on_its_layer_until_that_changes() {
    let mut game = Game::weightless();
    let body = game.spawn((RigidBody::Kinematic, cube()));
    let shield = game.spawn((cube(), CollisionLayers::new(1, 2), at(0.0, 3.0, 0.0), ChildOf(body)));
    let passes = |game: &mut Game, layer| {
        let motion = (at(3.0, 3.0, 0.0), LinearVelocity(Vec3::X * -64.0));
        let shot = game.spawn((ball(), CollisionLayers::new(layer, u64::MAX), motion));
        game.run(6);
        let passes = game.body_position(shot).x < 0.0;
        game.entity(shot).despawn();
        passes
    };
    assert_eq!([2, 4].map(|layer| passes(&mut game, layer)), [false, true]);
    game.entity(shield).insert(CollisionLayers::new(1, 4));
    assert_eq!([2, 4].map(|layer| passes(&mut game, layer)), [true, false]);
    game.entity(shield).insert(BodyDisabled);
    assert!(passes(&mut game, 4));
    game.entity(shield).remove::<(BodyDisabled, CollisionLayers)>();
    assert_eq!([2, 4].map(|layer| passes(&mut game, layer)), [false, false]);
    game.assert_no_refusals();
}

#[test]
fn a_childs_density_counts_as_it_comes_changes_and_goes() {
    let mut game = Game::weightless();
    let body = game.spawn((RigidBody::Dynamic, cube(), Density(1.0)));
    let weigh = |game: &mut Game| {
        game.run(1);
        let body = game.muro().body(body).unwrap();
        [body.mass(), body.centre_of_mass().x].map(|number| (number * 100.0).round() / 100.0)
    };
    assert_eq!(weigh(&mut game), [1.0, 0.0]);
    let head = game.spawn((cube(), Density(3.0), at(2.0, 0.0, 0.0), ChildOf(body)));
    assert_eq!(weigh(&mut game), [4.0, 1.5]);
    game.entity(head).insert(Density(9.0));
    assert_eq!(weigh(&mut game), [10.0, 1.8]);
    game.entity(head).insert(Sensor);
    assert_eq!(weigh(&mut game), [1.0, 0.0]);
    game.entity(head).remove::<Sensor>();
    game.entity(body).remove::<Collider>();
    assert_eq!(weigh(&mut game), [9.0, 2.0]);
    game.assert_no_refusals();
}

#[test]
fn a_child_with_its_own_layers_has_its_own_material_too() {
    let mut game = Game::weightless();
    let bumper = (cube(), Restitution(1.0), CollisionLayers::new(2, 1), at(3.0, 0.0, 0.0));
    game.spawn((RigidBody::Kinematic, cube(), children![bumper]));
    let balls = [0.0, 3.0].map(|x| game.spawn((ball(), at(x, 2.0, 0.0), LinearVelocity(Vec3::Y * -10.0))));
    game.run(20);
    assert_near(game.get::<LinearVelocity>(balls[0]).y, 0.0);
    assert_near(game.get::<LinearVelocity>(balls[1]).y, 10.0);
}

#[test]
fn a_body_of_several_colliders_lands_once_and_bears_one_load() {
    let (game, floor) = Game::with_floor();
    let mut game = listening(game);
    game.listen::<ContactImpulse>();
    let asks = (CollidingEntities::default(), ImpulseEventsEnabled, SleepingDisabled);
    let table = game.spawn((RigidBody::Dynamic, Mass(64.0), asks, at(0.0, 0.6, 0.0)));
    let legs = [-2.0, 0.0, 2.0].map(|x| game.spawn((cube(), Density(5.0), at(x, 0.0, 0.0), ChildOf(table))));
    game.run(100);
    let [start] = game.heard::<CollisionStart>()[..] else { panic!("not one message") };
    assert_eq!([start.entity, start.body, start.other, start.other_collider], [table, table, floor, floor]);
    assert!(legs.contains(&start.collider));
    game.heard::<ContactImpulse>();
    game.run(1);
    let [load] = game.heard::<ContactImpulse>()[..] else { panic!("not one message") };
    assert_near(load.impulse, 9.81);
    game.entity(legs[1]).despawn();
    game.run(5);
    assert_eq!((ends(&mut game), starts(&mut game)), (vec![], vec![]));
    assert_eq!(**game.get::<CollidingEntities>(table), [floor]);
    game.edit::<Transform>(table).translation.y = 9.0;
    game.run(1);
    assert_eq!(ends(&mut game), [[table, floor]]);
}

#[test]
fn a_child_that_asks_reports_for_itself_even_after_its_despawn() {
    let (game, floor) = Game::with_floor();
    let mut game = listening(game);
    let body = game.spawn((RigidBody::Dynamic, cube(), at(0.0, 0.6, 0.0)));
    let foot = game.spawn((cube(), CollidingEntities::default(), at(2.0, 0.0, 0.0), ChildOf(body)));
    game.run(60);
    let [start] = game.heard::<CollisionStart>()[..] else { panic!("not one message") };
    assert_eq!([start.entity, start.collider, start.body, start.other], [foot, foot, body, floor]);
    assert_eq!(**game.get::<CollidingEntities>(foot), [floor]);
    game.entity(foot).despawn();
    game.run(2);
    let [end] = game.heard::<CollisionEnd>()[..] else { panic!("not one message") };
    assert_eq!([end.entity, end.collider, end.body, end.other], [foot, foot, body, floor]);
}

#[test]
fn a_plain_child_is_named_as_the_collider() {
    let (game, floor) = Game::with_floor();
    let mut game = listening(game);
    let body = game.spawn((RigidBody::Dynamic, cube(), CollisionEventsEnabled, at(0.0, 2.6, 0.0)));
    let foot = game.spawn((cube(), at(0.0, -2.0, 0.0), ChildOf(body)));
    game.run(30);
    let [start] = game.heard::<CollisionStart>()[..] else { panic!("not one message") };
    assert_eq!([start.entity, start.collider, start.other], [body, foot, floor]);
}

#[test]
fn a_child_sensor_does_not_trail_its_body() {
    let mut game = listening(Game::weightless());
    let body = game.spawn((ball(), LinearVelocity(Vec3::X * 32.0)));
    let reach = game.spawn((Collider::sphere(2.0), Sensor, ChildOf(body)));
    let coin = game.spawn((ball(), at(10.0, 1.5, 0.0)));
    game.run(20);
    let [start] = game.heard::<CollisionStart>()[..] else { panic!("not one message") };
    assert_eq!([start.entity, start.other, start.other_body], [coin, reach, body]);
    assert_near(32.0 * start.time as f32, 8.0);
    game.entity(reach).despawn();
    game.run(1);
    assert_eq!(ends(&mut game), [[coin, reach]]);
}

#[test]
fn sensors_keep_their_visitors_when_their_body_is_made_again() {
    let mut game = listening(Game::weightless());
    let body = game.spawn(ball());
    let sensor = || (Collider::sphere(3.0), Sensor, ChildOf(body));
    let [first, second, third] = [(); 3].map(|()| game.spawn(sensor()));
    let visitor = game.spawn((ball(), at(2.0, 0.0, 0.0)));
    game.run(1);
    assert_eq!(starts(&mut game), [first, second, third].map(|sensor| [visitor, sensor]));
    game.entity(first).despawn();
    game.run(1);
    assert_eq!(ends(&mut game), [[visitor, first]]);
    // The next tick takes one away, adds one and redefines the body, all at once.
    game.entity(second).despawn();
    let fourth = game.spawn(sensor());
    game.entity(body).insert(LockedAxes::ROTATION_LOCKED);
    game.run(1);
    assert_eq!((ends(&mut game), starts(&mut game)), (vec![[visitor, second]], vec![[visitor, fourth]]));
    game.entity(body).remove::<LockedAxes>();
    game.run(1);
    assert_eq!((ends(&mut game), starts(&mut game)), (vec![], vec![]));
    assert_eq!(game.muro().body(body).unwrap().colliders().len(), 2);
    game.assert_no_refusals();
}

#[test]
fn an_upright_characters_sensor_faces_where_it_does() {
    let (game, _) = Game::with_floor();
    let mut game = listening(game);
    let guard = game.spawn((CharacterController::default(), Collider::capsule(0.3, 1.0), at(0.0, 0.8, 0.0)));
    let sight = game.spawn((cube(), Sensor, at(3.0, 0.0, 0.0), ChildOf(guard)));
    let thief = game.spawn((ball(), at(-3.0, 0.5, 0.0)));
    game.run(3);
    assert!(starts(&mut game).is_empty());
    game.edit::<Transform>(guard).rotate_y(std::f32::consts::PI);
    game.run(1);
    assert_eq!(starts(&mut game), [[thief, sight]]);
    assert!(game.get::<CharacterState>(guard).is_grounded());
    game.assert_no_refusals();
}

#[test]
fn a_character_whose_only_collider_is_a_child_stands_up_on_its_feet() {
    let (mut game, _) = Game::with_floor();
    let hero = game.spawn((CharacterController::default(), at(0.0, 0.5, 0.0)));
    let own = (CollisionEventsEnabled, CollisionLayers::new(2, 1));
    let trunk = game.spawn((Collider::sphere(0.5), own, ChildOf(hero)));
    game.run(3);
    game.entity(trunk).insert(Collider::capsule(0.5, 1.0));
    game.run(1);
    assert_near(game.body_position(hero).y, 1.0);
    game.assert_no_refusals();
}

#[test]
fn a_child_without_room_waits_by_itself_unless_its_body_is_forced() {
    let mut game = Game::weightless();
    let body = game.spawn((RigidBody::Kinematic, cube()));
    let bystander = game.spawn((ball(), at(3.0, 0.0, 0.0)));
    game.run(1);
    let arm = game.spawn((cube(), CollisionLayers::new(2, 1), at(3.0, 0.0, 0.0), ChildOf(body)));
    let aura = game.spawn((Collider::sphere(1.0), Sensor, ChildOf(body)));
    game.run(3);
    assert_eq!(obstacle(game.refusal(arm, Change::Spawn)), Some(bystander));
    let count = |game: &Game| game.muro().body(body).unwrap().colliders().len();
    assert_eq!(count(&game), 1);
    game.entity(body).insert(Forced);
    game.run(1);
    assert_eq!((count(&game), game.muro().unmet(arm).count()), (2, 0));
    game.entity(aura).insert(Collider::sphere(-1.0));
    game.run(3);
    assert_says(game.refusal(aura, Change::Shape), "radius");
    assert_eq!(count(&game), 2);
}

#[test]
fn what_only_a_whole_body_can_have_is_refused_on_a_child() {
    let mut game = Game::weightless();
    let body = game.spawn((RigidBody::Kinematic, children![(cube(), OneWay(Vec3::Y))]));
    game.run(2);
    assert_says(game.refusal(body, Change::Spawn), "one-way");
    let body = game.spawn((ball(), children![(cube(), IgnoredEntities(vec![body]))]));
    game.run(2);
    assert_says(game.refusal(body, Change::Spawn), "IgnoredEntities");
}

#[test]
fn turning_their_sensors_in_every_tick_does_not_disturb_a_crowd_on_a_lift() {
    let [bare, sensing] = [false, true].map(|has_sensors| {
        let mut game = Game::new();
        let lift = (Collider::cuboid(20.0, 1.0, 20.0), at(0.0, -0.5, 0.0), LinearVelocity(Vec3::Y));
        game.spawn((RigidBody::Kinematic, lift));
        let crowd = [Vec3::X, -Vec3::X, Vec3::Z * 1.2].map(|place| {
            let controller = CharacterController::default().with_jostling(true).with_walk(place * -2.0);
            let body = game.spawn((controller, Collider::sphere(0.4), at(place.x, 0.4, place.z)));
            if has_sensors {
                game.spawn((cube(), Sensor, at(1.0, 0.0, 0.0), ChildOf(body)));
            }
            body
        });
        for _ in 0..40 {
            crowd.iter().for_each(|&body| game.edit::<Transform>(body).rotate_y(0.1));
            game.run(1);
        }
        game.assert_no_refusals();
        crowd.map(|body| game.body_position(body))
    });
    bare.into_iter().zip(sensing).for_each(|(bare, sensing)| assert_at(sensing, bare.into()));
}
