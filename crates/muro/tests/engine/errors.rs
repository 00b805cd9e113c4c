//! The codes and fields of errors, on which programs rely from one release to the next.

use muro::d2::{Animation, BodyDef, Controller, Keyframe, Settings, Shape, World};
use muro::{BodyId, Error, GeometryError};

#[track_caller]
fn assert_refused<T>(outcome: Result<T, impl Into<Error>>, code: &str, field: Option<&str>) {
    let error: Error = outcome.err().expect(code).into();
    assert_eq!((error.code(), error.field().as_deref()), (code, field), "{error}");
}

#[test]
fn a_broken_rule_has_a_code_and_a_field() -> Result<(), Error> {
    let ball = Shape::ball(0.5)?;
    let add = |def: BodyDef| World::new().add(def);
    let steep = BodyDef::character(ball.clone()).controller(Controller::new().max_slope(2.0));
    assert_refused(add(steep), "MAX_SLOPE_OUT_OF_RANGE", Some("max_slope"));
    assert_refused(add(BodyDef::fixed(ball.clone()).velocity([1.0, 0.0])), "STATIC_WITH_VELOCITY", Some("velocity"));
    assert_refused(add(BodyDef::dynamic(ball).one_way([0.0, 1.0])), "ONE_WAY_MOVER", Some("one_way"));
    assert_refused(add(BodyDef::dynamic(Shape::room([0.0; 2], [1.0; 2])?)), "MOVER_NOT_CONVEX", Some("shape"));
    assert_refused(World::with_settings(Settings::new().tick_rate(0.0)), "TICK_RATE_OUT_OF_RANGE", Some("tick_rate"));
    assert_refused(Animation::new([]), "NO_KEYS", Some("keys"));
    assert_refused(Shape::capsule(1.0, 1.0), "CAPSULE_TOO_SHORT", Some("height"));
    Ok(())
}

#[test]
fn a_bad_number_is_named_as_its_option_is() -> Result<(), Error> {
    let ball = Shape::ball(0.5)?;
    let add = |def: BodyDef| World::new().add(def);
    assert_refused(Shape::ball(0.0), "NOT_POSITIVE", Some("radius"));
    assert_refused(add(BodyDef::dynamic(ball.clone()).linear_damping(-1.0)), "NEGATIVE", Some("linear_damping"));
    assert_refused(add(BodyDef::fixed(ball).one_way([0.0; 2])), "ZERO", Some("one_way"));
    assert_refused(Animation::new([Keyframe::new(f64::NAN)]), "OUT_OF_RANGE", Some("time"));
    assert_refused(Shape::hull([[0.0; 2]]), "FLAT_HULL", Some("points"));
    assert_refused(Shape::polyline([[0.0; 2]], false), "EMPTY", None);
    assert_refused(muro::d3::Shape::mesh([[0.0; 3]], [[0, 0, 1]]), "BAD_INDEX", Some("triangles"));
    Ok(())
}

#[test]
fn a_refusal_that_depends_on_the_world_has_a_code() -> Result<(), Error> {
    let (mut world, ball) = (World::new(), Shape::ball(0.5)?);
    let wall = world.add(BodyDef::fixed(ball.clone()))?;
    assert_refused(world.add(BodyDef::fixed(ball.clone()).id(wall)), "ID_IN_USE", Some("id"));
    assert_refused(world.add(BodyDef::dynamic(ball)), "NO_ROOM", None);
    assert_refused(world.set_mass(wall, 1.0), "WRONG_KIND", None);
    assert_refused(world.wake(BodyId(99)), "NO_SUCH_BODY", None);
    assert_refused(world.rewind(5.0), "OUTSIDE_HISTORY", Some("tick"));
    Ok(())
}

#[test]
fn a_program_can_still_match_and_build_invalid() {
    let error = World::with_settings(Settings::new().substeps(0)).map(drop).unwrap_err();
    assert!(matches!(error, Error::Invalid(words) if words == error.to_string()));
    assert_refused::<()>(Err(Error::Invalid("the game's own words")), "INVALID", None);
    assert_refused::<()>(Err(GeometryError::Invalid("the game's own words")), "INVALID", None);
}
