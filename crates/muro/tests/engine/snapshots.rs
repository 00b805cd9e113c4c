//! Checkpoints as bytes and files.

use crate::playground::{self, Random, Space, TILES, block, describe, describe_tick, play};
use crate::rollback::{assert_same_lines, playground};
use muro::{
    Animation, BodyDef, BodyId, BodyKind, Checkpoint, ColliderDef, Combine, Controller, D2, D3, Error, HitboxDef,
    JointDef, JointId, Keyframe, Motor, Pose, Settings, Shape, SnapshotError, TileKind, Tiles, World,
};
use std::fs;
use std::path::Path;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// Gives bytes that were tampered with the CRC-32 that they should have.
fn sealed(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(bytes.len() - 4);
    let divide = |sum: u32, _| (sum >> 1) ^ ((sum & 1) * 0xedb8_8320);
    let sum = bytes.iter().fold(u32::MAX, |sum, &byte| (0..8).fold(sum ^ u32::from(byte), divide));
    [bytes, (!sum).to_le_bytes().to_vec()].concat()
}

fn resume_again_and_again<D: Space>(seed: u64) -> Outcome {
    let (mut undisturbed, mut resumed) = (playground::<D>(), playground::<D>());
    let level = || if seed.is_multiple_of(2) { playground::<D>().save() } else { Checkpoint::default() };
    let random = &mut Random(seed);
    for tick in 0..200 {
        if random.below(8) == 0 {
            let bytes = resumed.save().to_snapshot(&level());
            resumed = if random.below(2) == 0 { World::new() } else { playground() };
            resumed.restore(&Checkpoint::from_snapshot(&bytes, &level())?);
        }
        assert_same_lines(&describe(&resumed), &describe(&undisturbed), format_args!("seed {seed}, tick {tick}"));
        assert_eq!(resumed.state_hash(), undisturbed.state_hash(), "seed {seed}, tick {tick}");
        play(&mut undisturbed, seed);
        play(&mut resumed, seed);
        assert_eq!(describe_tick(&resumed), describe_tick(&undisturbed), "seed {seed}, tick {tick}");
    }
    Ok(())
}

#[test]
fn resuming_at_random_ticks_changes_nothing() -> Outcome {
    (0..4).try_for_each(|seed| resume_again_and_again::<D2>(seed).and(resume_again_and_again::<D3>(seed)))
}

#[test]
fn a_snapshot_leaves_out_the_level_even_when_it_was_moved_or_dug_into() -> Outcome {
    let (mut world, mut tiles) = (World::<D2>::new(), Tiles::<D2>::new([1.0, 1.0])?);
    (0..10_000).try_for_each(|index| tiles.set([index % 100, index / 100], TileKind::SOLID))?;
    let grid = world.add(BodyDef::fixed(tiles.into()))?;
    let hills = world.add(BodyDef::fixed(Shape::<D2>::height_field(&[1.0; 1000], 1.0)?))?;
    let level = world.save();
    world.set_tile(grid, [3, 4], TileKind::EMPTY)?;
    world.teleport(hills, [0.0, -9.0])?;
    assert!(world.save().to_snapshot(&level).len() < 2000);
    assert!(world.save().to_snapshot(&Checkpoint::default()).len() > 50_000);
    Ok(())
}

fn busy_snapshot<D: Space>(level: &Checkpoint<D>) -> Vec<u8> {
    let mut world = playground::world_of(Settings::new().history(1), playground::cast::<D>().unwrap()).unwrap();
    (0..50).for_each(|_| _ = play(&mut world, 1));
    world.save().to_snapshot(level)
}

#[test]
fn every_flipped_bit_and_every_cut_is_refused() {
    let level = playground::<D2>().save();
    let bytes = busy_snapshot(&level);
    for place in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[place] ^= 1 << (place % 8);
        for bad in [&flipped, &bytes[..place]] {
            match Checkpoint::from_snapshot(bad, &level) {
                Err(SnapshotError::NotASnapshot) if place < 8 => {}
                Err(SnapshotError::Damaged) if place >= 8 => {}
                other => panic!("byte {place}: {other:?}"),
            }
        }
    }
}

#[test]
fn another_level_dimension_or_version_is_refused() -> Outcome {
    let level = playground::<D2>().save();
    let mut bytes = busy_snapshot(&level);
    type Change = fn(&mut World<D2>) -> Result<(), Error>;
    let changes: [Change; 4] = [
        |world| world.set_tile(TILES, [0, -1], TileKind::EMPTY),
        |world| world.teleport(BodyId(3), [9.001, 0.0]),
        |world| world.set_shape(BodyId(4), block(2.0, 0.11)?),
        |world| world.remove(BodyId(4)),
    ];
    for change in changes {
        let mut other = playground::<D2>();
        change(&mut other)?;
        assert!(matches!(Checkpoint::from_snapshot(&bytes, &other.save()), Err(SnapshotError::DifferentLevel)));
    }
    let mut same = playground::<D2>();
    same.remove(BodyId(17))?;
    assert_eq!(Checkpoint::from_snapshot(&bytes, &same.save())?.ticks(), 50);
    let in_space = Checkpoint::<D3>::from_snapshot(&bytes, &Checkpoint::default());
    assert_eq!(in_space.unwrap_err().to_string(), "the snapshot is of a 2D world");
    bytes[8] = 99;
    assert!(Checkpoint::from_snapshot(&sealed(bytes), &level).unwrap_err().to_string().contains("version 99"));
    Ok(())
}

fn tamper<D: Space>(level: &Checkpoint<D>, seed: u64) {
    let (bytes, random, mut accepted) = (busy_snapshot(level), &mut Random(seed), 0);
    const TRIALS: usize = 400;
    for trial in 0..TRIALS {
        let mut crafted = bytes.clone();
        for _ in 0..=random.below(3) {
            let place = 12 + random.below(bytes.len() as u64 - 24) as usize;
            let extreme = [f64::NAN, f64::INFINITY, 1e300, 1e15, -1.0, 1e-300][random.below(6) as usize];
            match random.below(5) {
                0 => crafted[place..place + 8].copy_from_slice(&extreme.to_le_bytes()),
                1 => crafted[place] = random.below(256) as u8,
                _ => crafted[place] ^= 1 << random.below(7),
            }
        }
        let Ok(checkpoint) = Checkpoint::from_snapshot(&sealed(crafted), level) else { continue };
        let mut world = World::new();
        world.restore(&checkpoint);
        (0..2).for_each(|_| world.step());
        let seen = describe(&world);
        assert!(
            !seen.contains("NaN"),
            "seed {seed}, trial {trial}: {:?}",
            seen.lines().find(|line| line.contains("NaN"))
        );
        accepted += 1;
    }
    assert!((TRIALS / 10..TRIALS * 9 / 10).contains(&accepted), "{accepted} were accepted");
}

#[test]
fn a_crafted_snapshot_is_refused_or_gives_a_world_that_runs() {
    tamper(&playground::<D2>().save(), 0);
    tamper(&playground::<D3>().save(), 1);
    tamper(&Checkpoint::<D2>::default(), 2);
    tamper(&Checkpoint::<D3>::default(), 3);
}

#[test]
fn caches_of_another_release_are_dropped_and_the_rest_is_kept() -> Outcome {
    let mut world = playground::<D3>();
    let level = world.save();
    (0..90).for_each(|_| world.step());
    let bytes = world.save().to_snapshot(&level);
    // The caches' layout is followed by their length in groups of seven bits. They fill all but a small part of the rest.
    let may_be_layout = |&place: &usize| {
        let digits = &bytes[place + 1..][..=bytes[place + 1..].iter().take_while(|&&byte| byte > 127).count().min(3)];
        let length = digits.iter().rev().fold(0, |length, byte| length << 7 | usize::from(byte & 127));
        length > 1000 && (bytes.len() - place).checked_sub(length).is_some_and(|rest| rest < length)
    };
    let without_history = |place: usize| {
        let mut bytes = bytes.clone();
        bytes[place] = bytes[place].wrapping_add(1);
        let mut resumed = World::new();
        resumed.restore(&Checkpoint::from_snapshot(&sealed(bytes), &level).ok()?);
        (resumed.history_range() != world.history_range()).then_some(resumed)
    };
    let mut resumed = (0..bytes.len() - 9).filter(may_be_layout).find_map(without_history).unwrap();
    let state = |body: &muro::Body<D3>| (body.pose(), body.velocity(), body.is_sleeping());
    assert!(resumed.bodies().map(state).eq(world.bodies().map(state)));
    assert_eq!((resumed.history_range(), world.history_range()), (90..=90, 84..=90));
    resumed.wake(BodyId(21))?;
    (0..30).for_each(|_| resumed.step());
    assert!(resumed.body(BodyId(21))?.position().distance(world.body(BodyId(21))?.position()) < 0.05);
    Ok(())
}

#[test]
fn a_file_is_replaced_whole_or_not_at_all() -> Outcome {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("snapshots");
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder)?;
    let (mut world, path) = (playground::<D2>(), folder.join("game"));
    let level = world.save();
    level.write_snapshot(&path, &level)?;
    // A second name for the old file sees any write that is made in place.
    fs::hard_link(&path, folder.join("old"))?;
    world.step();
    world.save().write_snapshot(&path, &level)?;
    assert_eq!(Checkpoint::read_snapshot(&path, &level)?.ticks(), 1);
    assert_eq!(Checkpoint::read_snapshot(folder.join("old"), &level)?.ticks(), 0);
    for bad in [folder.clone(), folder.join("absent/game"), folder.join("x".repeat(300))] {
        assert!(matches!(level.write_snapshot(&bad, &level), Err(SnapshotError::Io(_))), "{bad:?}");
        assert!(matches!(Checkpoint::read_snapshot(&bad, &level), Err(SnapshotError::Io(_))), "{bad:?}");
    }
    assert_eq!(fs::read_dir(&folder)?.count(), 2);
    Ok(())
}

#[cfg(unix)]
#[test]
fn a_new_file_has_the_usual_permissions_and_an_old_one_keeps_its_own() -> Outcome {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("snapshot-permissions");
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder)?;
    let state = Checkpoint::<D2>::default();
    let (plain, path, link) = (folder.join("plain"), folder.join("written"), folder.join("link"));
    fs::write(&plain, b"")?;
    state.write_snapshot(&path, &state)?;
    assert_eq!(fs::metadata(&path)?.permissions(), fs::metadata(&plain)?.permissions());
    fs::set_permissions(&plain, fs::Permissions::from_mode(0o750))?;
    symlink(&plain, &link)?;
    state.write_snapshot(&link, &state)?;
    assert!(link.is_symlink());
    assert_eq!(fs::read(&plain)?, fs::read(&path)?);
    assert_eq!(fs::metadata(&plain)?.permissions().mode() & 0o777, 0o750);
    Ok(())
}

/// The level of the committed file: a grid, a mesh, a hull and a ball. Like the file, it must never change.
fn fixture_level() -> Outcome<World<D3>> {
    let mut world = World::with_settings(Settings::new().tick_rate(50.0).gravity([0.0, -8.0, 0.0]).history(2))?;
    let mut tiles = Tiles::<D3>::new([4.0, 1.0, 4.0])?;
    tiles.add_one_way_kind(&Shape::cuboid([1.0, 0.25, 1.0])?, [0.0, 1.0, 0.0])?;
    (-2..2).try_for_each(|x| tiles.set([x, -1, 0], TileKind::SOLID))?;
    world.add(BodyDef::fixed(tiles.into()))?;
    world.add_bounds([-20.0; 3], [20.0; 3])?;
    world.add(BodyDef::fixed(pyramid()?).at([10.0, 0.0, 0.0]))?;
    world.add(BodyDef::fixed(Shape::ball(1.0)?).at([-10.0, 0.0, 0.0]))?;
    Ok(world)
}

fn pyramid() -> Outcome<Shape<D3>> {
    Ok(Shape::hull([[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]])?)
}

/// What the committed file was written from.
fn fixture_world() -> Outcome<World<D3>> {
    let mut world = fixture_level()?;
    let parts = [(pyramid()?, Pose::IDENTITY), (Shape::cylinder(0.5, 1.0)?, Pose::at([2.0, 0.5, 0.0]))];
    let cart = world.add(BodyDef::dynamic(Shape::compound(parts)?).at([1.0, 0.0, 1.0]).mass(30.0).friction(0.25))?;
    let hero = BodyDef::character(Shape::capsule(0.5, 2.0)?).controller(Controller::new().step_height(0.5));
    let hero = world.add(hero.at([-2.0, 1.0, 2.0]).user_data(77))?;
    let lift = world.add(BodyDef::kinematic(block(2.0, 0.5)?).at([0.0, 9.0, 0.0]).one_way([0.0, 1.0, 0.0]))?;
    world.add(BodyDef::fixed(Shape::ball(3.0)?).at([-2.0, 0.0, 2.0]).sensor(true).id(BodyId(40)))?;
    let thrust = Animation::new([Keyframe::new(0.0), Keyframe::new(1.0).at([5.0, 0.0, 0.0])])?.active(0.0, 1.0)?;
    world.add_hitbox(hero, HitboxDef::hit(Shape::ball(0.25)?).animation(thrust).team(3))?;
    (0..10).for_each(|_| world.step());
    world.remove(BodyId(3))?;
    world.set_tile(BodyId(0), [-2, -1, 0], TileKind::from_index(2))?;
    world.set_pose(cart, Pose::at([1.0, 4.0, 1.0]))?;
    world.set_velocity(cart, [1.5, -2.5, 0.125])?;
    world.walk(hero, [0.0, 0.0, -3.0])?;
    world.set_target(lift, Pose::at([0.0, 10.0, 0.0]))?;
    Ok(world)
}

fn assert_is_the_fixture_world(world: &mut World<D3>) -> Outcome {
    assert_eq!((world.ticks(), world.tick_rate(), world.gravity()), (10, 50.0, [0.0, -8.0, 0.0].into()));
    let walls = [0, 1, 2].map(|id| (id, BodyKind::Static)).into_iter();
    let others = [(4, BodyKind::Dynamic), (5, BodyKind::Character), (6, BodyKind::Kinematic), (40, BodyKind::Static)];
    assert!(world.bodies().map(|body| (body.id().0, body.kind())).eq(walls.chain(others)));
    let [grid, cart, hero, lift, zone] = [0, 4, 5, 6, 40].map(|id| world.body(BodyId(id)).unwrap());
    assert_eq!([-2, -1, 2].map(|x| grid.shape().tiles().unwrap().get([x, -1, 0]).index()), [2, 1, 0]);
    assert_eq!((cart.pose(), cart.velocity()), (Pose::at([1.0, 4.0, 1.0]), [1.5, -2.5, 0.125].into()));
    assert_eq!((cart.mass(), cart.friction()), (30.0, 0.25));
    assert!((cart.shape().volume() - 1.0 / 6.0 - std::f64::consts::FRAC_PI_4).abs() < 1e-12);
    let character = hero.character().unwrap();
    assert_eq!(
        (character.walk(), character.controller()),
        ([0.0, 0.0, -3.0].into(), Controller::new().step_height(0.5))
    );
    assert_eq!((character.ground().map(|ground| ground.body), hero.user_data()), (Some(grid.id()), 77));
    assert_eq!((lift.one_way(), zone.is_sensor()), (Some([0.0, 1.0, 0.0].into()), true));
    let spear = world.hitboxes().next().unwrap();
    assert_eq!((spear.id.body, spear.team, spear.active), (hero.id(), Some(3), true));
    assert!((spear.pose.position.x - hero.position().x - 1.0).abs() < 1e-12);
    assert_eq!(world.add(BodyDef::fixed(Shape::point()).at([0.0, 15.0, 0.0]))?, BodyId(41));
    Ok(())
}

/// The world in the committed file of a version of the format, which was written from `original`.
fn open_committed(version: u32, original: &World<D3>) -> Outcome<World<D3>> {
    let level = fixture_level()?.save();
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/engine/version-{version}.snapshot"));
    if !path.exists() {
        original.save().write_snapshot(&path, &level)?;
        panic!("{} was missing, and has been written anew", path.display());
    }
    let mut world = World::new();
    world.restore(&Checkpoint::read_snapshot(path, &level)?);
    Ok(world)
}

#[test]
fn the_committed_file_of_format_version_1_still_opens() -> Outcome {
    let mut original = fixture_world()?;
    let mut world = open_committed(1, &original)?;
    assert_is_the_fixture_world(&mut original)?;
    assert_is_the_fixture_world(&mut world)
}

#[test]
fn the_committed_file_of_format_version_2_still_opens() -> Outcome {
    let mut original = fixture_level()?;
    let knob = ColliderDef::new(Shape::ball(0.25)?).at([1.0, 0.0, 0.0]).friction(0.125).user_data(5);
    let flap = BodyDef::dynamic(block(2.0, 0.5)?).at([0.0, 9.0, 0.0]).collider(knob).ignore(BodyId(2)).group(7);
    let flap = flap.crushable(true).rolling_resistance(0.25).surface_velocity([1.0, 0.0, 0.0]);
    let flap = original.add(flap.combine_friction(Combine::Max))?;
    let hinge = JointDef::hinge(BodyId(3), flap, [0.0, 9.0, 0.0]).axis([0.0, 1.0, 0.0]);
    original.add_joint(hinge.limits(-1.0, 0.5).motor(Motor::speed(1.0, 1e6)).break_force(1e9))?;
    (0..10).for_each(|_| original.step());

    for mut world in [open_committed(2, &original)?, original] {
        let (body, joint) = (world.body(flap)?, world.joint(JointId(0))?);
        assert_eq!((body.is_crushable(), body.group(), body.ignored()), (true, 7, &[BodyId(2)][..]));
        assert_eq!((body.rolling_resistance(), body.surface_velocity()), (0.25, [1.0, 0.0, 0.0].into()));
        assert_eq!((body.friction_rule(), body.colliders().len()), (Some(Combine::Max), 1));
        assert_eq!((body.colliders()[0].friction(), body.colliders()[0].user_data()), (Some(0.125), 5));
        assert_eq!((joint.bodies(), joint.break_force()), ([BodyId(3), flap], 1e9));
        assert!((joint.position() - 0.2).abs() < 0.01, "{}", joint.position());
        (0..50).for_each(|_| world.step());
        assert!((world.joint(JointId(0))?.position() - 0.5).abs() < 0.01, "the motor turns it to its limit");
    }
    Ok(())
}
