//! Current contacts, the strength of a hit, and explosions.

use crate::game::*;
use bevy::prelude::*;
use bevy_muro::d3::*;

#[test]
fn a_sleeping_body_has_its_contacts_and_a_plate_its_load() {
    let (mut game, floor) = Game::with_floor();
    let body = game.spawn((RigidBody::Dynamic, Mass(10.0), at(0.0, 0.5, 0.0)));
    let feet = [-1.0, 1.0].map(|x| game.spawn((cube(), at(x, 0.0, 0.0), ChildOf(body))));
    assert_says(game.muro().contacts(body).unwrap_err(), "no body");
    game.run(150);
    assert!(game.muro().body(body).unwrap().is_sleeping());
    let contacts = game.muro().contacts(body).unwrap();
    let named: Vec<_> = contacts.iter().map(|contact| [contact.collider, contact.other]).collect();
    assert_eq!(named, feet.map(|foot| [foot, floor]));
    assert_at(contacts[0].normal, [0.0, -1.0, 0.0]);
    assert_near(contacts.iter().map(|contact| contact.force.y).sum::<f32>() / 10.0, 9.81);
    assert_eq!(game.muro().contacts(feet[1]).unwrap(), [contacts[1]]);
    let from_below = game.muro().contacts(floor).unwrap()[0];
    assert_eq!([from_below.other, from_below.other_collider, from_below.other_body], [body, feet[0], body]);
    assert_near(game.muro().load_on(floor).unwrap().y / 10.0, -9.81);
}

#[test]
fn a_plank_hits_as_hard_flat_as_tilted() {
    let [flat, tilted] = [0.0, 1f32.to_radians()].map(|tilt| {
        let mut game = Game::weightless();
        game.listen::<CollisionStart>();
        game.spawn((Collider::cuboid(100.0, 1.0, 100.0), at(0.0, -0.5, 0.0)));
        let motion = (at(0.0, 1.0, 0.0).with_rotation(Quat::from_rotation_z(tilt)), LinearVelocity(Vec3::Y * -5.0));
        game.spawn((RigidBody::Dynamic, Collider::cuboid(2.0, 0.1, 0.3), Mass(2.0), CollisionEventsEnabled, motion));
        game.run(20);
        game.heard::<CollisionStart>()[0]
    });
    for start in [flat, tilted] {
        assert_near(start.speed, 5.0);
        assert!((start.whole_impulse - 10.0).abs() < 1.0, "{start:?}");
    }
    assert!(tilted.impulse < 5.0, "{tilted:?}");
}

#[test]
fn an_explosion_throws_what_is_neither_behind_a_wall_nor_excluded() {
    let mut game = Game::weightless();
    game.spawn((Collider::cuboid(0.1, 4.0, 4.0), at(-1.0, 0.0, 0.0)));
    let [hidden, open, spared] =
        [at(-2.0, 0.0, 0.0), at(2.0, 0.0, 0.0), at(1.0, 2.0, 0.0)].map(|own| game.spawn((ball(), own)));
    game.run(1);
    let filter = SpatialQueryFilter::default().with_excluded_entities([spared]);
    let mut world = game.world().resource_mut::<MuroWorld>();
    let explosion = Explosion::new(Vec3::ZERO, 5.0, 1e6).with_core(2.0).with_max_speed(7.0);
    assert_says(world.explode(explosion.with_core(9.0), &filter).unwrap_err(), "core");
    assert_says(world.explode(explosion, &filter.clone().at_tick(0.0)).unwrap_err(), "past ticks");
    let [blast] = world.explode(explosion, &filter).unwrap()[..] else { panic!("not one body") };
    assert_eq!((blast.entity, blast.distance, blast.strength), (open, 1.5, 1.0));
    game.run(1);
    assert_at(game.get::<LinearVelocity>(open).0, [7.0, 0.0, 0.0]);
    assert_eq!([hidden, spared].map(|body| game.get::<LinearVelocity>(body).0), [Vec3::ZERO; 2]);
}
