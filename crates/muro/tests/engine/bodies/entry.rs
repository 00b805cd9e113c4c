//! Changes either keep the promise or are refused, and bad input changes nothing.

use super::kit::*;
use crate::lack_of_room;

/// Checks that a call is refused with this error, and leaves the world as it was.
#[track_caller]
fn refused<D: Dim, T: std::fmt::Debug>(
    world: &mut World<D>,
    call: impl FnOnce(&mut World<D>) -> Result<T, Error>,
) -> Error {
    let before = world.state_hash();
    let error = call(world).unwrap_err();
    assert_eq!(world.state_hash(), before);
    error
}

fn nothing_is_placed_in_a_wall_and_no_wall_on_a_body<D: Space>() {
    let mut world = world::<D>(0.0);
    let wall = world.add(BodyDef::fixed(slab([0.0, 1.0], [-5.0, 5.0]))).unwrap();
    let body = world.add(free(ball(0.5), -0.5 + 0.009, 0.0)).unwrap();
    let (in_wall, on_body) = ([body, wall], [wall, body]);
    assert!(matches!(refused(&mut world, |world| world.add(free(ball(0.5), -0.5 + 0.011, 3.0))), Error::NoRoom { .. }));
    assert!(matches!(refused(&mut world, |world| world.add(BodyDef::kinematic(ball(0.2)))), Error::NoRoom { .. }));
    assert_eq!(lack_of_room(refused(&mut world, |world| world.teleport(body, v::<D>(0.5, 0.0)))), in_wall);
    assert_eq!(lack_of_room(refused(&mut world, |world| world.teleport(wall, v::<D>(-1.0, 0.0)))), on_body);
    assert_eq!(lack_of_room(refused(&mut world, |world| world.set_shape(wall, ball(3.0)))), on_body);
    world.set_layers(body, 1, 0).unwrap();
    world.teleport(body, v::<D>(0.5, 0.0)).unwrap();
    assert_eq!(lack_of_room(refused(&mut world, |world| world.set_layers(body, 1, 1))), in_wall);
    world.set_enabled(body, false).unwrap();
    world.set_layers(body, 1, 1).unwrap();
    assert_eq!(lack_of_room(refused(&mut world, |world| world.set_enabled(body, true))), in_wall);
    world.teleport(body, v::<D>(2.0, 0.0)).unwrap();
    world.set_enabled(body, true).unwrap();
}

fn a_point_is_lifted_off_a_solid_and_refused_on_a_sheet<D: Space>() {
    let mut world = world::<D>(0.0);
    floor(&mut world);
    world.add(BodyDef::fixed(D::sheet(&[[-1.0, 3.0], [1.0, 3.0]]))).unwrap();
    let point = world.add(free(Shape::point(), 0.0, 0.0)).unwrap();
    near(at(&world, point), v::<D>(0.0, 2e-4), 1e-12);
    refused(&mut world, |world| world.add(free(Shape::point(), 0.0, 3.0)));
    refused(&mut world, |world| world.add(free(Shape::point(), 0.0, -0.01)));
}

fn a_body_grows_where_there_is_room_and_never_through_a_ceiling<D: Space>() {
    for size in [0.7, 0.98, 1.05, 1.5, 2.1, 3.0, 6.0] {
        for grown in [ball::<D>(size / 2.0), brick(0.6, size)] {
            let mut world = world::<D>(10.0);
            [0.0, 1.0]
                .into_iter()
                .for_each(|y| _ = world.add(BodyDef::fixed(D::sheet(&[[-50.0, y], [50.0, y]]))).unwrap());
            let blob = world.add(free(ball(0.3), 0.0, 0.3)).unwrap();
            run(&mut world, 60);
            assert_eq!(world.set_shape(blob, grown).is_ok(), size < 1.0, "{size}");
            run(&mut world, 60);
            near(at(&world, blob).at(1), if size < 1.0 { size / 2.0 } else { 0.3 }, 2e-3);
        }
    }
}

fn a_new_shape_cannot_sit_beyond_a_wall<D: Space>() {
    let mut world = world::<D>(0.0);
    let wall = world.add(BodyDef::fixed(D::sheet(&[[1.0, -5.0], [1.0, 5.0]]))).unwrap();
    let body = world.add(free(ball(0.3), 0.0, 0.0)).unwrap();
    let offset = |x: f64| Shape::compound([(ball::<D>(0.3), Pose::at(v::<D>(x, 0.0)))]).unwrap();
    assert_eq!(lack_of_room(refused(&mut world, |world| world.set_shape(body, offset(2.0)))), [body, wall]);
    world.set_shape(body, offset(-2.0)).unwrap();
}

fn a_forced_body_is_reported_goes_no_deeper_and_gets_out<D: Space>() {
    let mut world = world::<D>(0.0);
    let wall = world.add(BodyDef::fixed(slab([-0.1, 0.0], [-5.0, 5.0]))).unwrap();
    let body = world.add_forced(free(brick(1.0, 1.0), 0.3, 0.0).velocity(v::<D>(-60.0, 0.0))).unwrap();
    assert_eq!(only(&run(&mut world, 1), EventKind::Overlap)[0].bodies, [body, wall]);
    for _ in 0..60 {
        assert!(at(&world, body).at(0) >= 0.3 - 1e-3);
        world.step();
    }
    assert!(at(&world, body).at(0) > 0.49);
    world.set_velocity(body, v::<D>(-600.0, 0.0)).unwrap();
    assert_eq!(only(&run(&mut world, 10), EventKind::Overlap), []);
    assert!(at(&world, body).at(0) > 0.49);
}

fn tiles_are_edited_under_bodies_but_not_into_them<D: Space>() {
    let mut world = world::<D>(10.0);
    let mut tiles = Tiles::<D>::new(D::Vector::splat(1.0)).unwrap();
    let (under, inside) =
        (tiles.cell_at(D::Vector::splat(0.5)), tiles.cell_at(D::Vector::splat(0.5) + Vector::axis(1)));
    tiles.set(under, TileKind::SOLID).unwrap();
    let map = world.add(BodyDef::fixed(tiles.into())).unwrap();
    let body = world.add(BodyDef::dynamic(brick(0.5, 0.5)).at(D::Vector::splat(0.5) + Vector::axis(1))).unwrap();
    run(&mut world, 90);
    assert!(world.body(body).unwrap().is_sleeping());
    let error = refused(&mut world, |world| world.set_tile(map, inside, TileKind::SOLID));
    assert_eq!(lack_of_room(error), [map, body]);
    world.set_tile(map, under, TileKind::EMPTY).unwrap();
    run(&mut world, 60);
    assert!(at(&world, body).at(1) < -3.0);
}

fn bad_input_is_named_and_changes_nothing<D: Space>() {
    let mut world = world::<D>(10.0);
    let (wall, body, gone) = (
        floor(&mut world),
        world.add(free(ball(0.5), 0.0, 0.5)).unwrap(),
        world.add(free(ball(0.5), 9.0, 9.0)).unwrap(),
    );
    world.remove(gone).unwrap();
    run(&mut world, 90);
    let def = || free(ball::<D>(0.5), 5.0, 5.0);
    for bad in [f64::NAN, f64::INFINITY, -1e300] {
        let vector = v::<D>(0.0, bad);
        let defs = [
            (def().at(vector), "position"),
            (def().velocity(vector), "velocity"),
            (def().angular_velocity(about_z::<D>(bad)), "angular velocity"),
            (def().mass(bad), "mass"),
            (def().density(bad), "density"),
            (def().friction(bad), "friction"),
            (def().restitution(bad), "restitution"),
            (def().linear_damping(bad), "damping"),
            (def().gravity_scale(bad), "gravity scale"),
        ];
        for (def, word) in defs {
            assert!(refused(&mut world, |world| world.add(def)).to_string().contains(word), "{word}");
        }
        refused(&mut world, |world| world.teleport(body, vector));
        refused(&mut world, |world| world.set_velocity(body, vector));
        refused(&mut world, |world| world.apply_impulse_at(body, v::<D>(1.0, 0.0), vector));
        refused(&mut world, |world| world.apply_force(body, vector));
        refused(&mut world, |world| world.set_gravity(vector));
        refused(&mut world, |world| world.cast_ray(vector, v::<D>(1.0, 0.0), 1.0, Filter::new()));
        assert!(World::<D>::with_settings(Settings::new().tick_rate(bad)).is_err());
        assert!(World::<D>::with_settings(Settings::new().units_per_metre(bad)).is_err());
    }
    assert_eq!(refused(&mut world, |world| world.wake(gone)), Error::NoSuchBody(gone));
    assert_eq!(refused(&mut world, |world| world.add(def().id(body))), Error::IdInUse(body));
    assert!(matches!(refused(&mut world, |world| world.set_velocity(wall, v::<D>(1.0, 0.0))), Error::WrongKind { .. }));
    refused(&mut world, |world| world.add(BodyDef::dynamic(D::sheet(&[[0.0, 9.0], [1.0, 9.0]]))));
    assert!(world.add(def()).unwrap() > gone, "an id is never used again");
}

fn absurd_speeds_and_forces_give_no_nan_and_no_escape<D: Space>() {
    for (shape, speed) in solids::<D>(0.2).into_iter().flat_map(|shape| [1e8, 1e15].map(|speed| (shape.clone(), speed)))
    {
        let mut world = world::<D>(speed);
        world.add_bounds(D::Vector::splat(-2.0), D::Vector::splat(2.0)).unwrap();
        let wild = |x: f64| {
            free(shape.clone(), x, 0.0).velocity(D::Vector::splat(speed * x)).angular_velocity(D::Angular::splat(speed))
        };
        let ids = [-1.0, 0.6, 1.0].map(|x| world.add(wild(x).restitution(0.5).friction(1.0)).unwrap());
        run(&mut world, 4);
        assert!(ids.iter().all(|&id| at(&world, id).abs().max_element() < 1.82 && velocity(&world, id).is_finite()));
    }
}

in_both!(
    nothing_is_placed_in_a_wall_and_no_wall_on_a_body,
    a_point_is_lifted_off_a_solid_and_refused_on_a_sheet,
    a_body_grows_where_there_is_room_and_never_through_a_ceiling,
    a_new_shape_cannot_sit_beyond_a_wall,
    a_forced_body_is_reported_goes_no_deeper_and_gets_out,
    tiles_are_edited_under_bodies_but_not_into_them,
    bad_input_is_named_and_changes_nothing,
    absurd_speeds_and_forces_give_no_nan_and_no_escape,
);
