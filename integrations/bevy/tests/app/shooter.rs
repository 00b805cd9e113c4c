//! A small game: a hero with a magnet fires volleys of piercing shots, and its input arrives late and is rolled back.

use crate::game::*;
use bevy::app::FixedMain;
use bevy::prelude::*;
use bevy_muro::d3::*;

const WALLS: u64 = 1;
const FOES: u64 = 2;
const COINS: u64 = 4;
const OURS: u64 = 8;
const TICKS: u32 = 150;
/// By how many ticks the input is late.
const LAG: usize = 24;

#[derive(Component, Clone)]
struct Hero;

#[derive(Component, Clone)]
struct Shot;

#[derive(Component, Clone)]
struct Health(u32);

#[derive(Component, Clone)]
struct Coin;

#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
struct Score {
    tick: u32,
    kills: u32,
    coins: u32,
}

/// The tick before which the input is known. For later ones the game guesses that the hero stands and fires.
#[derive(Resource)]
struct Known(u32);

fn act(
    mut commands: Commands,
    mut score: ResMut<Score>,
    known: Res<Known>,
    hero: Single<(Entity, &Transform, &mut CharacterController), With<Hero>>,
) {
    let (hero, place, mut controller) = hero.into_inner();
    let walks = score.tick < known.0 && score.tick >= 40;
    controller.walk = if walks { Vec3::X * 6.0 } else { Vec3::ZERO };
    if !walks && score.tick % 16 == 4 {
        for side in [-1.0, 0.0, 1.0] {
            let motion = (*place, LinearVelocity(Vec3::new(90.0, 0.0, side * 30.0)), GravityScale(0.0));
            let rules = (CollisionLayers::new(OURS, WALLS), CollisionEventsEnabled, IgnoredEntities(vec![hero]));
            let tip = (Collider::sphere(0.1), Sensor, CollisionLayers::new(OURS, FOES));
            commands.spawn((Shot, RigidBody::Dynamic, Collider::sphere(0.05), motion, rules, children![tip]));
        }
    }
    score.tick += 1;
}

fn collide(
    start: On<CollisionStart>,
    mut commands: Commands,
    mut score: ResMut<Score>,
    mut foes: Query<(&mut Health, &Transform)>,
    shots: Query<(), With<Shot>>,
    coins: Query<(), With<Coin>>,
) {
    if shots.contains(start.entity) && !start.sensor {
        commands.entity(start.entity).try_despawn();
    } else if coins.contains(start.entity) && start.sensor {
        score.coins += 1;
        commands.entity(start.entity).despawn();
    } else if let Ok((mut health, place)) = foes.get_mut(start.entity)
        && shots.contains(start.other_body)
    {
        health.0 -= 1;
        if health.0 == 0 {
            score.kills += 1;
            commands.entity(start.entity).despawn();
            let beside = at(place.translation.x, 0.0, 1.5);
            let layers = CollisionLayers::new(COINS, WALLS | OURS);
            commands.spawn((Coin, RigidBody::Dynamic, Collider::sphere(0.2), layers, beside, PlaceNearby(1.0)));
        }
    }
}

fn start(known: u32) -> Game {
    let rollback = MuroRollbackPlugin::default()
        .with_component::<Hero>()
        .with_component::<Shot>()
        .with_component::<Health>()
        .with_component::<Coin>()
        .with_resource::<Score>();
    let mut game = Game::with(|app| {
        app.add_plugins((MuroPlugin::default(), rollback)).add_systems(FixedUpdate, act).add_observer(collide);
        app.init_resource::<Score>().insert_resource(Known(known));
    });
    let floor = (Collider::cuboid(100.0, 1.0, 100.0), at(0.0, -0.5, 0.0));
    game.spawn((Streamed(0), children![floor, (Collider::cuboid(0.01, 9.0, 100.0), at(12.0, 0.0, 0.0))]));
    let magnet = (Collider::sphere(2.0), Sensor, CollisionLayers::new(OURS, COINS));
    game.spawn((
        Hero,
        CharacterController::default(),
        Collider::capsule(0.3, 1.0),
        at(0.0, 0.8, 0.0),
        children![magnet],
    ));
    // The third survives only if the hero stops firing, and the last is behind the wall.
    for (x, health) in [(5.0, 1), (7.0, 3), (11.3, 4), (14.0, 1)] {
        let body = (CharacterController::default(), Collider::capsule(0.3, 1.0), CollisionLayers::new(FOES, u64::MAX));
        game.spawn((Health(health), body, at(x, 0.0, 0.0), PlaceNearby(1.0)));
    }
    game
}

fn outcome(game: &mut Game) -> (Score, u64) {
    game.assert_no_refusals();
    (*game.world().resource::<Score>(), game.muro().engine().state_hash())
}

#[test]
fn a_game_that_rolls_back_its_guesses_ends_as_one_that_knew_the_input() {
    let mut informed = start(TICKS);
    informed.run(TICKS as usize);
    let expected = outcome(&mut informed);
    assert_eq!(expected.0, Score { tick: TICKS, kills: 2, coins: 2 });

    let mut guessing = start(0);
    let mut confirmed = Checkpoint::save(guessing.world()).unwrap();
    let (mut respawned, mut most_kills) = (0, 0);
    for known in (0..TICKS).step_by(6) {
        guessing.run(LAG);
        most_kills = most_kills.max(guessing.world().resource::<Score>().kills);
        let world = guessing.world();
        respawned += confirmed.restore(world).unwrap().len();
        world.insert_resource(Known(known + 6));
        (0..6).for_each(|_| world.run_schedule(FixedMain));
        confirmed = Checkpoint::save(world).unwrap();
    }
    assert!(respawned > 20 && most_kills == 3, "{respawned} came back, and it guessed {most_kills} kills");
    assert_eq!(outcome(&mut guessing), expected);
}
