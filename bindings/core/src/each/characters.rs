//! Characters.

use super::prelude::*;
use engine::{Character, CharacterHit, Ground, Response};

choice! {
    Response {
        Slide,
        Stop,
        /// Its walk is reflected, until the game sets another.
        Bounce(1.0),
    }
}

definition! {
    /// How a character walks. Lengths that are given are in the world's units. By default it stands against gravity, walks
    /// up slopes of 45°, climbs steps of 0.3 m, reaches as far down, and slides along walls.
    Controller {}
    for engine::Controller as controller {
        up: Vector,
        max_slope: f64,
        step_height: f64,
        snap: f64,
        strength: f64,
        braking: f64,
        air_braking: f64,
        max_fall_speed: f64,
        response: Response,
        /// Makes it bounce off walls, and keep this share (0 to 1) of its speed into them.
        bounce: f64 => controller.response(Response::Bounce(bounce)),
        corner_correction: f64,
        jostles: bool,
        immovable: bool,
        flying: bool,
        pushes_by_hand: bool,
    }
}

record! {
    Ground as ground { body: BodyId, collider: ColliderId, part: u64, point: Vector, normal: Vector, velocity: Vector, }
}
record! { CharacterHit as hit { body: BodyId, collider: ColliderId, part: u64, point: Vector, normal: Vector, } }
record! {
    /// A copy of a character's state.
    Character as character {
        walk(): Vector,
        spin(): Angular,
        free_velocity(): Vector,
        is_grounded(): bool,
        ground(): Option<Ground>,
        wall_normal(): Option<Vector>,
        is_on_ceiling(): bool,
    }
}

forward! {
    World;
    fn walk(world: &mut World, id: BodyId, velocity: Vector) -> Result<(), Error>;
    fn jump(world: &mut World, id: BodyId, speed: f64) -> Result<(), Error>;
    fn drop_through(world: &mut World, id: BodyId) -> Result<(), Error>;
    fn move_character(world: &mut World, id: BodyId, by: Vector) -> Result<&[CharacterHit], Error>;
}

/// The ground and the walls that a character has found.
pub fn character(world: &World, id: BodyId) -> Result<&Character> {
    world.body(id)?.character().ok_or_else(|| Failure::wrong_kind(id, "a character"))
}

pub fn character_hits(world: &World, id: BodyId) -> Result<Vec<CharacterHit>, Error> {
    Ok(world.character_hits(id)?.collect())
}

/// Changes how a character walks. What is not given stays as it is.
pub fn edit_controller(world: &mut World, id: BodyId, changes: Controller) -> Result<()> {
    Ok(world.set_controller(id, changes.apply(character(world, id)?.controller())?)?)
}
