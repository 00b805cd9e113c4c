//! Queries about the past.

use crate::playground::{self, Space, at, cell};
use crate::staging::*;
use muro::{
    Animation, BodyDef, Dim, Error, Filter, HitboxDef, Keyframe, Pose, Settings, Shape, Targets, TileKind, Tiles, World,
};

in_both_dimensions!(
    a_shot_meets_the_target_where_it_was,
    a_tick_outside_the_history_is_an_error,
    walls_and_tiles_are_as_they_were,
    hurtboxes_are_as_they_were_between_ticks,
    a_character_that_is_moved_at_once_is_interpolated,
    every_answer_is_the_one_that_was_given_then,
);

/// How far a ray goes up from (x, 0) at a tick.
fn shot<D: Dim>(world: &World<D>, x: f64, tick: f64) -> Option<f64> {
    let hit = world.rewind(tick).unwrap().cast_ray(xy::<D>(x, 0.0), xy::<D>(0.0, 1.0), f64::INFINITY, Filter::new());
    hit.unwrap().map(|hit| (hit.distance * 1e6).round() / 1e6)
}

fn remembering<D: Dim>(ticks: u32) -> World<D> {
    World::with_settings(weightless().history(ticks)).unwrap()
}

fn a_shot_meets_the_target_where_it_was<D: Dim>() -> Outcome {
    let mut world = remembering::<D>(30);
    let runner =
        world.add(BodyDef::kinematic(Shape::ball(0.5)?).at(xy::<D>(0.0, 10.0)).velocity(xy::<D>(12.0, 0.0)))?;
    (0..12).for_each(|_| world.step());
    world.teleport(runner, xy::<D>(49.8, 10.0))?;
    (12..20).for_each(|_| world.step());
    world.remove(runner)?;
    let before = world.state_hash();
    assert_eq!([shot(&world, 1.55, 10.0), shot(&world, 1.55, 11.0)], [Some(9.782055), None]);
    assert_eq!([shot(&world, 0.0, 0.0), shot(&world, 2.1, 10.5), shot(&world, 2.4, 12.0)], [Some(9.5); 3]);
    assert_eq!([shot(&world, 26.0, 12.5), shot(&world, 49.9, 12.5)], [None, Some(9.5)]);
    let (then, ball) = (world.rewind(10.5)?, Shape::ball(0.25)?);
    let hit = then.cast_shape(&ball, Pose::at(xy::<D>(2.1, 0.0)), xy::<D>(0.0, 1.0), 20.0, Filter::new())?;
    assert_near(hit.unwrap().distance, 9.25, 1e-9);
    let found = |x, filter| then.overlapping(&ball, Pose::at(xy::<D>(x, 10.0)), filter).unwrap().len();
    assert_eq!(
        [found(2.849, Filter::new()), found(2.851, Filter::new()), found(2.1, Filter::new().except(runner))],
        [1, 0, 0]
    );
    assert_eq!(world.state_hash(), before);
    Ok(())
}

fn a_tick_outside_the_history_is_an_error<D: Dim>() -> Outcome {
    for (history, oldest) in [(0, 9), (4, 5), (30, 0)] {
        let mut world = remembering::<D>(history);
        assert!(world.rewind(0.0).is_ok() && world.rewind(0.5).is_err());
        (0..9).for_each(|_| world.step());
        assert!(world.rewind(oldest as f64).is_ok() && world.rewind(9.0).is_ok() && world.rewind(f64::NAN).is_err());
        for tick in [oldest as f64 - 0.01, 9.01, f64::INFINITY] {
            let error = world.rewind(tick).err();
            assert!(
                matches!(error, Some(Error::OutsideHistory { tick: asked, oldest: from, newest: 9, .. }) if (asked, from) == (tick, oldest))
            );
        }
        world.restart_history();
        assert_eq!(world.history_range(), 9..=9);
    }
    assert!(World::<D>::with_settings(Settings::new().history(100_001)).is_err());
    Ok(())
}

fn walls_and_tiles_are_as_they_were<D: Dim>() -> Outcome {
    let (mut world, mut tiles) = (remembering::<D>(9), Tiles::<D>::new(at::<D>(1.0, 1.0, 1.0))?);
    tiles.set(cell::<D>(0, 8, 0), TileKind::SOLID)?;
    let level = world.add(BodyDef::fixed(tiles.into()).at(at::<D>(-0.5, 0.0, -0.5)))?;
    world.step();
    world.set_tile(level, cell::<D>(0, 6, 0), TileKind::SOLID)?;
    world.step();
    let door = world.add(BodyDef::fixed(Shape::ball(1.0)?).at(xy::<D>(0.0, 5.0)))?;
    world.step();
    world.teleport(door, xy::<D>(0.0, 3.0))?;
    world.step();
    world.remove(door)?;
    world.step();
    let found = [1.0, 1.5, 2.0, 2.5, 3.0, 4.0, 4.1].map(|tick| shot(&world, 0.0, tick));
    assert_eq!(found, [8.0, 6.0, 6.0, 4.0, 4.0, 2.0, 6.0].map(Some));
    Ok(())
}

fn hurtboxes_are_as_they_were_between_ticks<D: Dim>() -> Outcome {
    let mut world = remembering::<D>(9);
    let player = world.add(BodyDef::fixed(Shape::ball(2.0)?).at(xy::<D>(0.0, 10.0)))?;
    let keys = [(1.0, 1.0), (1.5, 3.0), (2.0, 1.0)].map(|(tick, scale)| Keyframe::new(tick / 60.0).scale(scale));
    let swell = Animation::new(keys)?.active(0.0, 2.5 / 60.0)?;
    let chest = world.add_hitbox(player, HitboxDef::hurt(Shape::ball(1.0)?).animation(swell))?;
    world.add_hitbox(player, HitboxDef::hit(Shape::ball(5.0)?))?;
    let met = |moment: muro::Moment<D>, targets| {
        let hit = moment.targets(targets).cast_ray(xy::<D>(0.0, 0.0), xy::<D>(0.0, 1.0), 20.0, Filter::new()).unwrap();
        hit.map(|hit| (hit.distance.round(), hit.hurtbox))
    };
    assert_eq!(met(world.present(), Targets::Hurtboxes), Some((9.0, Some(chest))));
    (0..4).for_each(|_| world.step());
    world.remove_hitbox(chest)?;
    assert_eq!(met(world.rewind(1.5)?, Targets::All), Some((7.0, Some(chest))));
    assert_eq!(met(world.rewind(1.5)?, Targets::Shapes), Some((8.0, None)));
    assert_eq!(met(world.rewind(2.0)?, Targets::All), Some((8.0, None)));
    assert_eq!(met(world.rewind(2.0)?, Targets::Hurtboxes), Some((9.0, Some(chest))));
    assert_eq!(met(world.rewind(3.0)?, Targets::Hurtboxes), None);
    assert_eq!(met(world.present(), Targets::Hurtboxes), Some((8.0, None)));
    Ok(())
}

fn a_character_that_is_moved_at_once_is_interpolated<D: Dim>() -> Outcome {
    let mut world = remembering::<D>(9);
    let hero = world.add(BodyDef::character(Shape::ball(0.5)?).at(xy::<D>(0.0, 10.0)))?;
    world.step();
    for _ in 0..2 {
        world.move_character(hero, xy::<D>(2.0, 0.0))?;
    }
    world.step();
    assert_eq!([shot(&world, 0.0, 1.0), shot(&world, 1.0, 1.25), shot(&world, 4.0, 2.0)], [Some(9.5); 3]);
    Ok(())
}

fn every_answer_is_the_one_that_was_given_then<D: Space>() -> Outcome {
    let (down, ball, filter) = (at::<D>(0.05, -1.0, 0.01), Shape::ball(0.7)?, Filter::new().sensors(true));
    let starts = || (-11..11).map(|x| at::<D>(f64::from(x) + 0.3, 7.0, -0.3));
    let mut world = playground::world_of::<D>(Settings::new().history(20), playground::cast()?)?;
    let mut answers = std::collections::BTreeMap::new();
    for _ in 0..60 {
        playground::play(&mut world, 22);
        world.step();
        let cast = |start| world.cast_shape(&ball, Pose::at(start), down, 20.0, filter);
        answers.insert(world.ticks(), starts().map(cast).collect::<Result<Vec<_>, _>>()?);
        for (&tick, wanted) in answers.range(world.history_range()).step_by(3) {
            let then = world.rewind(tick as f64)?.targets(Targets::Shapes);
            let found: Result<Vec<_>, _> =
                starts().map(|start| then.cast_shape(&ball, Pose::at(start), down, 20.0, filter)).collect();
            assert_eq!(&found?, wanted, "tick {tick}");
        }
    }
    Ok(())
}
