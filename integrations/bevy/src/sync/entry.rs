//! The changes that need room: as asked, [nearby](crate::PlaceNearby), or else [forced](crate::Forced).

use super::options::Options;
use crate::Dim;
use muro::{BodyDef, BodyId, Error, Pose, Shape, World};

/// Whether a change that was tried nearby is settled, and is not to be forced.
fn is_final<T>(result: &Result<T, Error>, forced: bool) -> bool {
    !(forced && matches!(result, Err(Error::NoRoom { .. })))
}

pub(crate) fn add<D: Dim>(engine: &mut World<D>, def: BodyDef<D>, options: &Options<D>) -> Result<BodyId, Error> {
    // A level must not go missing because something stands in it. What it buries reports that.
    let forced = options.forced || options.disabled || !options.fixed.kind.has_mass();
    let nearby = options.nearby.map(|within| engine.add_near(def.clone(), within.into()));
    let id = match nearby.filter(|result| is_final(result, forced)) {
        Some(result) => result?,
        None if forced => engine.add_forced(def)?,
        None => engine.add(def)?,
    };
    engine.set_enabled(id, !options.disabled).map(|()| id)
}

pub(crate) fn place<D: Dim>(engine: &mut World<D>, id: BodyId, pose: Pose<D>, own: &Options<D>) -> Result<(), Error> {
    let nearby = own.nearby.map(|within| engine.set_pose_near(id, pose, within.into()));
    match nearby.filter(|result| is_final(result, own.forced)) {
        Some(result) => result,
        None if own.forced => engine.set_pose_forced(id, pose),
        None => engine.set_pose(id, pose),
    }
}

pub(crate) fn reshape<D: Dim>(
    engine: &mut World<D>,
    id: BodyId,
    shape: Shape<D>,
    own: &Options<D>,
) -> Result<(), Error> {
    let is_in_the_air = engine.body(id)?.character().is_some_and(|character| character.ground().is_none());
    if own.crouches_from_top && is_in_the_air {
        // The engine keeps the head in place only where there is room.
        let result = engine.set_shape_from_top(id, shape.clone());
        if is_final(&result, own.forced || own.nearby.is_some()) {
            return result;
        }
    }
    let nearby = own.nearby.map(|within| engine.set_shape_near(id, shape.clone(), within.into()));
    match nearby.filter(|result| is_final(result, own.forced)) {
        Some(result) => result,
        None if own.forced => engine.set_shape_forced(id, shape),
        None => engine.set_shape(id, shape),
    }
}
