//! Messages and observers.

use crate::game::*;
use bevy::prelude::*;
use bevy_muro::d3::*;

#[derive(Resource, Default)]
struct Observed(Vec<CollisionStart>);

fn keep(start: On<CollisionStart>, mut observed: ResMut<Observed>) {
    observed.0.push(*start);
}

#[test]
fn a_landing_is_one_message_and_is_observed_from_both_sides() {
    let (mut game, floor) = Game::with_floor();
    game.listen::<CollisionStart>();
    game.world().init_resource::<Observed>();
    let body = game.spawn((ball(), CollidingEntities::default(), at(0.0, 1.0, 0.0)));
    game.spawn((ball(), at(5.0, 1.0, 0.0)));
    game.entity(body).observe(keep);
    game.entity(floor).observe(keep);
    game.run(40);
    let [start] = game.heard::<CollisionStart>()[..] else { panic!("not one message") };
    assert_eq!((start.entity, start.other, start.sensor, start.normal), (body, floor, false, -Vec3::Y));
    assert_at(start.point, [0.0; 3]);
    let sides: Vec<_> = game.world().resource::<Observed>().0.iter().map(|seen| (seen.entity, seen.normal)).collect();
    assert_eq!(sides, [(body, -Vec3::Y), (floor, Vec3::Y)]);
    assert_eq!(**game.get::<CollidingEntities>(body), [floor]);
}

#[test]
fn a_contact_outlasts_new_options_and_ends_with_a_despawn() {
    let (mut game, floor) = Game::with_floor();
    game.listen::<CollisionEnd>();
    let body = game.spawn((ball(), CollidingEntities::default(), at(0.0, 0.5, 0.0)));
    game.run(5);
    game.entity(body).insert(Mass(3.0));
    game.run(5);
    assert_eq!(game.heard::<CollisionEnd>(), []);
    game.entity(floor).despawn();
    game.run(1);
    let [end] = game.heard::<CollisionEnd>()[..] else { panic!("not one message") };
    assert_eq!((end.entity, end.other), (body, floor));
    assert!(game.get::<CollidingEntities>(body).is_empty());
}

#[test]
fn a_bullet_trips_a_thin_sensor_whose_observer_may_despawn_both() {
    let mut game = Game::weightless();
    game.listen::<CollisionStart>();
    game.listen::<CollisionEnd>();
    let sensor = game.spawn((Collider::cuboid(0.01, 4.0, 4.0), Sensor, at(5.0, 0.0, 0.0)));
    let bullet = game.spawn((ball(), LinearVelocity(Vec3::X * 6400.0)));
    game.entity(sensor).observe(|start: On<CollisionStart>, mut commands: Commands| {
        commands.entity(start.entity).despawn();
        commands.entity(start.other).despawn();
    });
    game.run(3);
    let ([start], [end]) = (&game.heard::<CollisionStart>()[..], &game.heard::<CollisionEnd>()[..]) else {
        panic!("not one of each")
    };
    assert_eq!((start.entity, start.other, start.sensor, end.entity), (bullet, sensor, true, bullet));
    assert_near(6400.0 * start.time as f32, 4.495);
    assert_eq!(game.muro().engine().bodies().len(), 0);
}

#[test]
fn a_carried_sensor_sweeps_along_but_not_across_a_teleport_and_ignores_its_carrier() {
    let mut game = Game::weightless();
    game.listen::<CollisionStart>();
    let body = game.spawn((ball(), LinearVelocity(Vec3::X * 640.0)));
    let reach = game.spawn((Collider::sphere(2.0), Sensor, ChildOf(body)));
    let [coin, _] = [15.0, 100.0].map(|x| game.spawn((ball(), at(x, 2.0, 0.0))));
    game.run(4);
    game.edit::<Transform>(body).translation.x = 200.0;
    game.run(4);
    let met: Vec<_> = game.heard::<CollisionStart>().iter().map(|start| (start.entity, start.other)).collect();
    assert_eq!(met, [(coin, reach)]);
    assert_eq!(*game.get::<Transform>(reach), Transform::IDENTITY);
    game.assert_no_refusals();
}

#[test]
fn a_resting_body_reports_its_weight() {
    let (mut game, _) = Game::with_floor();
    game.listen::<ContactImpulse>();
    game.spawn((ball(), Mass(64.0), ImpulseEventsEnabled, SleepingDisabled, at(0.0, 0.5, 0.0)));
    game.run(100);
    assert_near(game.heard::<ContactImpulse>()[98].impulse, 9.81);
}

#[test]
fn a_crushed_body_is_marked_and_can_come_back() {
    let (mut game, floor) = Game::with_floor();
    game.listen::<Trouble>();
    let slab = Collider::cuboid(4.0, 1.0, 4.0);
    let press = game.spawn((RigidBody::Kinematic, slab, Crushes, at(0.0, 2.0, 0.0), LinearVelocity(Vec3::Y * -4.0)));
    let body = game.spawn((RigidBody::Dynamic, cube(), at(0.0, 0.5, 0.0)));
    game.run(20);
    let trouble = game.heard::<Trouble>()[0];
    assert_eq!((trouble.entity, trouble.other), (body, press));
    assert!(matches!(trouble.kind, TroubleKind::Squeezed { against, .. } if against == floor));
    assert!(game.entity(body).take::<BodyDisabled>().is_some());
    game.run(2);
    assert_eq!(obstacle(game.refusal(body, Change::Enable)), Some(press));
    game.run(30);
    assert!(game.muro().body(body).unwrap().is_enabled());
}
