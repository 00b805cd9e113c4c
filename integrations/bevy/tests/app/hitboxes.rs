//! Hitboxes on bones.

use crate::game::*;
use bevy::prelude::*;
use bevy_muro::d3::*;

fn blade() -> Hitbox {
    Hitbox::hit(Collider::capsule_endpoints(0.01, Vec3::ZERO, Vec3::X))
}

/// A character, its raised shoulder bone, and the blade on that, which reaches 1.51 m.
fn knight(game: &mut Game, place: Transform, blade: Hitbox) -> [Entity; 3] {
    let knight = game.spawn((CharacterController::default(), Collider::sphere(0.2), place));
    let shoulder = game.spawn((Transform::from_rotation(Quat::from_rotation_z(1.2)), ChildOf(knight)));
    [knight, shoulder, game.spawn((blade, at(0.5, 0.0, 0.0), ChildOf(shoulder)))]
}

fn target(game: &mut Game, place: Transform) -> Entity {
    game.spawn((Hitbox::hurt(Collider::sphere(0.05)), place))
}

fn swing(game: &mut Game, shoulder: Entity, radians: f32) {
    game.edit::<Transform>(shoulder).rotation = Quat::from_rotation_z(radians);
    game.run(1);
}

fn arena() -> Game {
    let mut game = Game::weightless();
    game.listen::<Hit>();
    game
}

#[test]
fn a_blade_hits_what_lies_between_two_poses_and_misses_what_is_out_of_reach() {
    let mut game = arena();
    let [knight, shoulder, sword] = knight(&mut game, Transform::IDENTITY, blade());
    let near = target(&mut game, at(0.9, 0.0, 0.0));
    target(&mut game, at(0.9, 0.0, 0.07));
    target(&mut game, at(1.57, 0.0, 0.0));
    game.run(1);
    swing(&mut game, shoulder, -1.2);
    let [hit] = game.heard::<Hit>()[..] else { panic!("not one hit") };
    assert_eq!((hit.entity, hit.hurtbox, hit.attacker, hit.hitbox), (near, near, knight, sword));
    game.assert_no_refusals();
}

#[test]
fn a_swing_hits_once_until_it_is_rearmed_and_never_while_off_or_within_a_team() {
    let mut game = arena();
    let [_, shoulder, sword] = knight(&mut game, Transform::IDENTITY, blade());
    game.spawn((Hitbox::hurt(Collider::sphere(0.05)).with_team(1), at(0.9, 0.0, 0.0)));
    game.run(1);
    type Order = fn(&mut Hitbox);
    let orders: [(Order, usize); 6] = [
        (|_| {}, 1),
        (|_| {}, 0),
        (Hitbox::rearm, 1),
        (|sword| sword.active = false, 0),
        (|sword| sword.active = true, 1),
        (|sword| (sword.team = Some(1), sword.rearm()).0, 0),
    ];
    for ((order, hits), radians) in orders.into_iter().zip([-1.2, 1.2].into_iter().cycle()) {
        order(&mut game.edit::<Hitbox>(sword));
        swing(&mut game, shoulder, radians);
        assert_eq!(game.heard::<Hit>().len(), hits);
    }
    game.entity(sword).remove::<Hitbox>();
    game.run(1);
    assert_eq!(game.muro().engine().hitboxes().len(), 1);
}

#[test]
fn a_blade_takes_its_characters_facing_and_scale() {
    let mut game = arena();
    let place = Transform::from_rotation(Quat::from_rotation_y(std::f32::consts::FRAC_PI_2));
    let [_, shoulder, _] = knight(&mut game, place.with_scale(Vec3::splat(2.0)), blade());
    let ahead = target(&mut game, at(0.0, 0.0, -2.0));
    target(&mut game, at(2.0, 0.0, 0.0));
    game.run(1);
    swing(&mut game, shoulder, -1.2);
    assert_eq!(game.heard::<Hit>().iter().map(|hit| hit.entity).collect::<Vec<_>>(), [ahead]);
}

#[test]
fn walls_block_and_blades_clash() {
    let mut game = arena();
    game.listen::<Blocked>();
    game.listen::<Clash>();
    let [knight, shoulder, sword] =
        knight(&mut game, Transform::IDENTITY, blade().with_blocked_by(1).with_clashes(true));
    let guard = game.spawn((Hitbox::hit(Collider::sphere(0.05)).with_clashes(true), at(0.7, 0.7, 0.0)));
    let wall = game.spawn((Collider::cuboid(0.4, 0.01, 1.0), at(0.9, 0.0, 0.0)));
    target(&mut game, at(0.7, -0.7, 0.0));
    game.run(1);
    swing(&mut game, shoulder, -1.2);
    let ([clash], [blocked]) = (&game.heard::<Clash>()[..], &game.heard::<Blocked>()[..]) else {
        panic!("not one of each")
    };
    assert!([[sword, guard], [guard, sword]].contains(&[clash.hitbox, clash.other_hitbox]));
    assert_eq!((blocked.entity, blocked.hitbox, blocked.wall), (knight, sword, wall));
    assert_eq!(game.heard::<Hit>(), []);
}

#[test]
fn an_arrow_spares_its_archer() {
    let mut game = arena();
    let [archer, foe] = [1.0, 5.0].map(|x| target(&mut game, at(x, 0.0, 0.0)));
    let tip = Hitbox::hit(Collider::sphere(0.01)).with_owner(archer);
    game.spawn((RigidBody::Kinematic, tip, LinearVelocity(Vec3::X * 1000.0)));
    game.run(2);
    assert_eq!(game.heard::<Hit>().iter().map(|hit| hit.entity).collect::<Vec<_>>(), [foe]);
}

#[test]
fn a_bad_hitbox_is_reported_once() {
    let mut game = arena();
    let [.., sword] = knight(&mut game, Transform::IDENTITY, Hitbox::hit(Collider::sphere(0.0)));
    game.run(3);
    assert_says(game.refusal(sword, Change::Hitbox), "radius");
}

#[test]
fn a_swing_goes_on_through_new_options() {
    let mut game = arena();
    let [knight, ..] = knight(&mut game, Transform::IDENTITY, blade());
    target(&mut game, at(1.2f32.cos(), 1.2f32.sin(), 0.0));
    game.run(2);
    assert_eq!(game.heard::<Hit>().len(), 1);
    game.entity(knight).insert(CollisionEventsEnabled);
    game.run(2);
    assert_eq!(game.heard::<Hit>(), []);
}

#[test]
fn a_blade_stays_where_it_is_when_its_character_goes_limp() {
    let mut game = arena();
    let place = Transform::from_rotation(Quat::from_rotation_z(-1.2));
    let [knight, ..] = knight(&mut game, place, blade());
    target(&mut game, at(0.9, -0.6, 0.0));
    game.run(2);
    game.entity(knight).insert(RigidBody::Dynamic);
    game.run(2);
    assert_eq!(game.heard::<Hit>(), []);
    let ahead = target(&mut game, at(1.4, 0.0, 0.0));
    game.run(1);
    assert_eq!(game.heard::<Hit>().iter().map(|hit| hit.entity).collect::<Vec<_>>(), [ahead]);
}
