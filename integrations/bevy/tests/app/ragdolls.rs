//! Ragdolls as entities.

use crate::game::*;
use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy_muro::d3::*;
use bevy_muro::{Dim, muro};

pub fn spawn_ragdoll<D: Dim>(game: &mut Game, def: muro::RagdollDef<D>) -> Result<Vec<Entity>, muro::Error> {
    let spawn =
        move |world: Res<bevy_muro::MuroWorld<D>>, mut commands: Commands| world.spawn_ragdoll(&mut commands, &def);
    game.world().run_system_once::<_, Result<_, _>, _>(spawn).unwrap()
}

#[test]
fn a_ragdoll_falls_in_one_piece() {
    let (mut game, _) = Game::with_floor();
    let bones = spawn_ragdoll(&mut game, RagdollDef::humanoid(1.8).mass(80.0).velocity([0.0, 0.0, 3.0])).unwrap();
    game.run(192);
    assert_eq!(game.get::<Name>(bones[2]).as_str(), "head");
    let head = game.position(bones[2]);
    assert!(head.y < 0.5 && head.z > 1.0, "{head}");
    assert_near(bones.iter().map(|&bone| game.muro().body(bone).unwrap().mass() as f32).sum(), 80.0);
    for &bone in &bones[1..] {
        assert_near(game.muro().joint(bone).unwrap().position_along(JointAxis::Distance) as f32, 0.0);
    }
    game.assert_no_refusals();
}

#[test]
fn a_bone_is_driven_to_a_rotation_against_its_parent() {
    let mut game = Game::weightless();
    let bones = spawn_ragdoll(&mut game, RagdollDef::humanoid(1.8)).unwrap();
    let bend = Quat::from_rotation_x(-0.6);
    // The upper arm has three free axes, and the forearm is a hinge.
    for bone in [3, 4] {
        game.edit::<Joint>(bones[bone]).orientation = Some((bend, 200.0));
    }
    game.run(64);
    for [parent, bone] in [[1, 3], [3, 4]] {
        let [parent, bone] = [parent, bone].map(|index| game.get::<Transform>(bones[index]).rotation);
        assert_near((parent.inverse() * bone).angle_between(bend), 0.0);
    }
}

#[test]
fn a_bad_ragdoll_spawns_nothing() {
    let mut game = Game::new();
    assert_says(spawn_ragdoll(&mut game, RagdollDef::new([])).unwrap_err(), "bone");
    assert_eq!(game.world().query::<&RigidBody>().iter(game.app.world()).count(), 0);
}
