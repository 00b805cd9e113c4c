//! Tests of the engine through its public API.

/// Makes a test for each dimension of each generic function.
macro_rules! in_both {
    ($($name:ident),+ $(,)?) => {
        mod in_2d {
            $(#[test] fn $name() { super::$name::<muro::D2>() })+
        }
        mod in_3d {
            $(#[test] fn $name() { super::$name::<muro::D3>() })+
        }
    };
}

mod allocations;
mod bodies;
mod characters;
mod errors;
mod gameplay;
mod hash;
mod hitboxes;
mod joints;
#[path = "../../../muro-golden/src/playground.rs"]
mod playground;
mod rewinding;
mod rollback;
mod sensors;
#[cfg(feature = "snapshot")]
mod snapshots;
mod staging;
#[expect(dead_code, reason = "the tests play the game without its `main`")]
mod tutorial;

/// The body and the obstacle of a refusal for lack of room.
#[track_caller]
fn lack_of_room(error: muro::Error) -> [muro::BodyId; 2] {
    let muro::Error::NoRoom { body, obstacle, .. } = error else { panic!("{error}") };
    [body, obstacle]
}
