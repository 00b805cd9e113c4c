//! Every public member of the engine's main types is in the description, or is left out for a reason that stands here.

use heck::ToSnakeCase;
use muro_generator::{Api, Result, Unit, description, engine::Engine};
use std::path::Path;

/// A type, and its members that other languages do without.
type Exceptions = (&'static str, &'static [&'static str]);

/// Hooks and filters that call back would run the game's code on any thread, in the middle of a step.
const ENGINE: &[Exceptions] = &[
    // The settings that can change have getters of their own.
    ("World", &["step_with", "step_by_with", "move_character_with", "settings"]),
    // The other constructors are `new` with a kind, and a pose is a position and a rotation.
    ("BodyDef", &["hooks", "fixed", "kinematic", "dynamic", "character", "pose"]),
    ("Body", &["has_hooks", "placed", "part_material", "is_translation_locked"]),
    ("Filter", &["only", "only_colliders", "except"]),
    ("Response", &["Redirect"]),
    ("ColliderDef", &["pose"]),
    ("Keyframe", &["pose"]),
    ("HitboxDef", &["hit", "hurt"]),
    // Equal limits lock an axis, and lines come with their colours.
    ("Freedom", &["locked"]),
    ("LineKind", &["colour"]),
    // These only give back what the game has just passed in.
    ("RagdollDef", &["bone_poses"]),
    ("Bone", &["name"]),
    ("Joint", &["freedom"]),
    ("Event", &["other"]),
    // A shape never changes, and `outline` serves for drawing.
    ("Shape", &["tiles_mut", "primitives"]),
];

const WHOLLY: &[&str] = &[
    "Animation",
    "Blast",
    "BodyContact",
    "BodyHit",
    "BodyKind",
    "BroadPhaseKind",
    "Character",
    "CharacterHit",
    "Checkpoint",
    "Clock",
    "Collider",
    "Combine",
    "Controller",
    "Detection",
    "EventKind",
    "Explosion",
    "Ground",
    "Hitbox",
    "JointAxis",
    "JointDef",
    "JointKind",
    "Layer",
    "Motor",
    "Overlapping",
    "Role",
    "Settings",
    "ShapeKind",
    "Spring",
    "Targets",
    "WhenBlocked",
];

const LEVELS: &[Exceptions] = &[("Loader", &[])];

fn checkout() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
}

fn read(units: &[Unit]) -> Result<(Engine, Vec<Api>)> {
    let apis = units.iter().map(|&unit| description::read(&checkout().join("bindings/core/src"), unit));
    Ok((Engine::read(checkout(), units[0])?, apis.collect::<Result<_>>()?))
}

/// The members that no item of the description names together with their type. The `get_` methods of builders do not count.
fn unexposed<'a>(engine: &'a Engine, apis: &[Api], owner: &'a str) -> Vec<&'a str> {
    assert!(engine.members(owner).next().is_some(), "the engine has no type {owner}");
    let items = apis.iter().flat_map(|api| &api.mentions);
    let items: Vec<_> = items.filter(|names| names.contains(owner) || names.contains(&owner.to_snake_case())).collect();
    let is_exposed = |member: &str| member.starts_with("get_") || items.iter().any(|names| names.contains(member));
    engine.members(owner).filter(|member| !is_exposed(member)).collect()
}

fn hold(units: &[Unit], types: impl IntoIterator<Item = Exceptions>) -> Result<()> {
    let (engine, apis) = read(units)?;
    let mut faults = Vec::new();
    for (owner, exceptions) in types {
        let lacking = unexposed(&engine, &apis, owner).into_iter().filter(|member| !exceptions.contains(member));
        faults.extend(lacking.map(|member| format!("{owner}::{member} is not in bindings/core/src")));
        let gone = exceptions.iter().filter(|&&exception| engine.members(owner).all(|member| member != exception));
        faults.extend(gone.map(|member| format!("{owner}::{member} is excepted, but does not exist")));
    }
    assert!(faults.is_empty(), "{}\nSee docs/bindings.md.", faults.join("\n"));
    Ok(())
}

#[test]
fn the_engine_is_exposed() -> Result<()> {
    hold(&[Unit::D2, Unit::D3], ENGINE.iter().copied().chain(WHOLLY.iter().map(|&owner| (owner, &[][..]))))
}

#[test]
fn the_loaders_options_are_exposed() -> Result<()> {
    hold(&[Unit::Levels], LEVELS.iter().copied())
}

#[test]
fn a_function_that_is_taken_out_of_the_description_is_noticed() -> Result<()> {
    let (engine, mut apis) = read(&[Unit::D2])?;
    assert!(!unexposed(&engine, &apis, "World").contains(&"drop_through"));
    apis[0].mentions.iter_mut().for_each(|names| _ = names.remove("drop_through"));
    assert!(unexposed(&engine, &apis, "World").contains(&"drop_through"));
    Ok(())
}

#[test]
fn everything_has_documentation() -> Result<()> {
    for unit in Unit::ALL {
        let (engine, mut apis) = read(&[unit])?;
        engine.lend_documentation(&mut apis[0])?;
    }
    Ok(())
}
