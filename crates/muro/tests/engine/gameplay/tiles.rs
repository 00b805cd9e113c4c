//! Kinds of tile as colliders.

use super::*;

in_both!(
    a_crate_slides_over_ice_and_stops_on_stone,
    a_character_knows_the_kind_underfoot_and_falls_into_water,
    a_sensor_grid_names_the_tile_entered_and_each_kind,
    water_may_flood_a_body_but_not_freeze_round_it,
);

const ICE: TileKind = TileKind::from_index(2);
const WATER: TileKind = TileKind::from_index(3);

fn map<D: Dim>(kinds: &[u16]) -> BodyDef<D> {
    let ice = ColliderDef::tiles(ICE).friction(0.0).user_data(20);
    BodyDef::fixed(strip(kinds).into()).collider(ice).collider(ColliderDef::tiles(WATER).sensor(true).user_data(30))
}

fn a_crate_slides_over_ice_and_stops_on_stone<D: Space>() {
    let mut world = world::<D>(9.81);
    let map = world.add(map(&[2, 2, 2, 2, 2, 1, 1, 1, 1])).unwrap();
    let puck = world.add(prop(brick(0.4, 0.1), 0.5, 0.05).velocity(v::<D>(3.0, 0.0)).report_contacts(true)).unwrap();
    let events = run(&mut world, 60);
    near(velocity(&world, puck), v::<D>(3.0, 0.0), 1e-3);
    assert_eq!(
        (events.len(), events[0].colliders[1], events[0].collider_data[1]),
        (1, ColliderId { body: map, number: 1 }, 20)
    );
    run(&mut world, 120);
    assert!(velocity(&world, puck).length() < 1e-3 && (5.2..6.3).contains(&at(&world, puck).at(0)));
}

fn a_character_knows_the_kind_underfoot_and_falls_into_water<D: Space>() {
    let mut world = world::<D>(9.81);
    let map = world.add(map(&[1, 2, 3, 3, 3, 3])).unwrap();
    let hero = world.add(person(0.5, 0.0)).unwrap();
    world.walk(hero, v::<D>(2.0, 0.0)).unwrap();
    let (mut grounds, mut events) = (Vec::new(), Vec::new());
    for _ in 0..100 {
        events.extend(run(&mut world, 1));
        grounds.push(world.body(hero).unwrap().character().unwrap().ground().map(|ground| ground.collider.number));
    }
    grounds.dedup();
    assert_eq!(grounds, [Some(0), Some(1), None]);
    assert_eq!(
        (events[0].kind, events[0].bodies, events[0].collider_data),
        (EventKind::SensorEnter, [hero, map], [0, 30])
    );
    let down = |filter| {
        world.cast_ray(v::<D>(5.5, 0.5), v::<D>(0.0, -1.0), 1.0, filter).unwrap().map(|hit| hit.collider.number)
    };
    assert_eq!((down(Filter::new()), down(Filter::new().sensors(true))), (None, Some(2)));
}

fn a_sensor_grid_names_the_tile_entered_and_each_kind<D: Space>() {
    let mut world = world::<D>(0.0);
    let tiles = strip::<D>(&[0, 1, 1, 2, 0, 0, 1]);
    world
        .add(BodyDef::fixed(tiles.clone().into()).sensor(true).collider(ColliderDef::tiles(ICE).user_data(20)))
        .unwrap();
    world.add(prop(ball(0.1), 0.0, -0.5).velocity(v::<D>(600.0, 0.0))).unwrap();
    let entered = only(&run(&mut world, 1), EventKind::SensorEnter);
    let named = entered.iter().map(|event| (tiles.cell_of_part(event.parts[1]).as_ref()[0], event.collider_data[1]));
    assert_eq!(named.collect::<Vec<_>>(), [(1, 0), (3, 20), (6, 0)]);
}

fn water_may_flood_a_body_but_not_freeze_round_it<D: Space>() {
    let mut world = world::<D>(0.0);
    let map = world.add(map(&[0, 1])).unwrap();
    let fish = world.add(prop(ball(0.2), 0.5, -0.5)).unwrap();
    run(&mut world, 60);
    world.set_tile(map, cell::<D>(0, -1, 0), WATER).unwrap();
    assert_eq!(run(&mut world, 1)[0].bodies, [fish, map]);
    assert_eq!(refusal(&mut world, |world| world.set_tile(map, cell::<D>(0, -1, 0), ICE)), "NO_ROOM");
    assert_eq!(refusal(&mut world, |world| world.remove_collider(ColliderId { body: map, number: 2 })), "NO_ROOM");
    for (def, code) in [
        (ColliderDef::tiles(ICE), "TILES_CLAIMED_TWICE"),
        (ColliderDef::tiles(TileKind::from_index(4)), "NO_TILES_OF_KIND"),
        (ColliderDef::tiles(TileKind::SOLID).at(v::<D>(1.0, 0.0)), "TILES_WITH_POSE"),
        (ColliderDef::new(ball(0.1)), "SOLID_BESIDE_GRID"),
        (ColliderDef::new(strip(&[1]).into()), "GRID_AS_COLLIDER"),
    ] {
        assert_eq!(refusal(&mut world, |world| world.add_collider(map, def)), code);
    }
}
