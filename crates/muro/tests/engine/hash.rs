//! The state hash: what it ignores, and what it must not.

use crate::playground::{self, Random, Space, TILES, block, describe, describe_tick, play};
use crate::rollback::{assert_same_lines, stack, throw_at};
use muro::{
    BodyDef, BodyId, BroadPhaseKind, Controller, D2, D3, Dim, Error, GridOptions, HitboxDef, HitboxId, Pose, TileKind,
    World,
};
use std::collections::BTreeSet;

fn try_every_order<D: Dim>() {
    let expected = throw_at(&mut stack::<D>([1, 2, 3, 4, 5]), 20.0, 600);
    assert!(expected.iter().flat_map(|tick| &tick.1).any(|event| event.bodies.contains(&BodyId(6))));
    for number in 0..120 {
        let (mut left, mut rest) = (vec![1, 2, 3, 4, 5], number);
        let order = [5, 4, 3, 2, 1].map(|choices| {
            let choice = rest % choices;
            rest /= choices;
            left.remove(choice)
        });
        assert!(throw_at(&mut stack::<D>(order), 20.0, 600) == expected, "{order:?}");
    }
}

#[test]
fn every_order_of_adding_a_stack_gives_the_same_hashes_and_events() {
    try_every_order::<D2>();
    try_every_order::<D3>();
}

fn vary_the_set_up<D: Space>(seed: u64) -> Result<(), Error> {
    let kinds = [BroadPhaseKind::Grid(GridOptions::default()), BroadPhaseKind::Tree, BroadPhaseKind::Octree];
    let mut plain = playground::world_of::<D>(playground::settings(), playground::cast()?)?;
    let mut shuffled = playground::cast()?;
    Random(seed).shuffle(&mut shuffled);
    let settings = playground::settings().broad_phase(kinds[seed as usize % 3]).threads(1 + seed as usize % 4);
    let mut varied = playground::world_of::<D>(settings, shuffled)?;
    for tick in 0..200 {
        let [got, wanted] = [&varied, &plain].map(|world| describe(world) + &describe_tick(world));
        assert_same_lines(&got, &wanted, format_args!("seed {seed}, tick {tick}"));
        assert_eq!(varied.state_hash(), plain.state_hash(), "seed {seed}, tick {tick}");
        play(&mut plain, seed);
        play(&mut varied, seed);
    }
    Ok(())
}

#[test]
fn the_hash_is_the_same_for_any_order_thread_count_and_broad_phase() -> Result<(), Error> {
    (0..6).try_for_each(|seed| vary_the_set_up::<D2>(seed).and(vary_the_set_up::<D3>(seed)))
}

#[test]
fn every_change_shows_in_the_hash_at_once_and_restoring_takes_it_back() -> Result<(), Error> {
    type Change = fn(&mut World<D2>) -> Result<(), Error>;
    const WALL: BodyId = BodyId(4);
    const LIFT: BodyId = BodyId(6);
    const WALKER: BodyId = BodyId(15);
    const CRATE: BodyId = BodyId(17);
    let changes: &[Change] = &[
        |world| world.remove(WALL),
        |world| world.set_enabled(WALL, false),
        |world| world.teleport(WALL, [-6.0, 2.5_f64.next_up()]),
        |world| world.set_shape(WALL, block(2.0, 0.1_f64.next_up())?),
        |world| world.set_layers(WALL, 3, u64::MAX),
        |world| world.set_material(WALL, 0.6, 0.0),
        |world| world.set_tile(TILES, [-2, -1], TileKind::EMPTY),
        |world| world.set_tile(TILES, [-1, -1], TileKind::EMPTY),
        |world| world.set_tile(TILES, [-1, -1], TileKind::from_index(2)),
        |world| world.set_target(LIFT, Pose::at([7.0, 1.0])),
        |world| world.walk(WALKER, [1.0, 0.0]),
        |world| world.drop_through(WALKER),
        |world| world.set_controller(WALKER, Controller::new().snap(0.2)),
        |world| world.apply_force(CRATE, [1e-9, 0.0]),
        |world| world.set_gravity_scale(CRATE, 2.0),
        |world| world.wake(CRATE),
        |world| world.set_hitbox_active(HitboxId { body: WALKER, number: 1 }, false),
        |world| world.set_hitbox_pose(HitboxId { body: WALKER, number: 1 }, Pose::at([0.0, 1e-9]), 1.0),
        |world| world.add_hitbox(WALL, HitboxDef::hurt(block(1.0, 1.0)?)).map(drop),
        |world| world.set_gravity([0.0, -9.0]),
        |world| world.add(BodyDef::fixed(block(1.0, 1.0)?).at([99.0, 0.0])).and_then(|id| world.remove(id)),
    ];
    let mut world = playground::world_of::<D2>(playground::settings(), playground::cast()?)?;
    (0..5).for_each(|_| world.step());
    let (checkpoint, before) = (world.save(), world.state_hash());
    let mut seen = BTreeSet::from([before]);
    for (index, change) in changes.iter().enumerate() {
        change(&mut world)?;
        assert!(seen.insert(world.state_hash()), "change {index}");
        world.restore(&checkpoint);
        assert_eq!(world.state_hash(), before, "change {index}");
    }
    world.set_user_data(WALL, 7)?;
    world.set_user_data(CRATE, 7)?;
    assert_eq!(world.state_hash(), before);
    Ok(())
}

fn event_kinds<D: Space>() -> Result<BTreeSet<String>, Error> {
    let (mut world, mut kinds) =
        (playground::world_of::<D>(playground::settings(), playground::cast()?)?, BTreeSet::new());
    for _ in 0..400 {
        play(&mut world, 0);
        let name = |event: &muro::Event<D>| format!("{:?}", event.kind).split(' ').next().map(String::from);
        kinds.extend(world.events().iter().filter_map(name));
    }
    Ok(kinds)
}

#[test]
fn the_scene_of_the_golden_hashes_gives_contacts_crushes_crossings_and_blows() -> Result<(), Error> {
    for kinds in [event_kinds::<D2>()?, event_kinds::<D3>()?] {
        for kind in "ContactBegin ContactEnd Impulse SensorEnter SensorExit Hit Clash Blocked Crush".split(' ') {
            assert!(kinds.contains(kind), "no {kind} among {kinds:?}");
        }
    }
    Ok(())
}
