//! Hitboxes against hurtboxes, each other and walls.

use crate::allocations::allocated_by;
use crate::playground::{Random, at, block};
use crate::staging::*;
use muro::debug::{Layer, LineKind, Options};
use muro::glam::{DQuat, DVec3};
use muro::{
    Aabb, Animation, BodyDef, BodyId, BodyKind, Dim, Error, Event, EventKind, Filter, HitboxDef, HitboxId, Keyframe,
    Pose, Rotation, Shape, Vector, World,
};

in_both_dimensions!(
    a_swing_hits_once_at_the_same_angle_at_any_speed,
    poses_given_each_tick_are_swept_and_jumps_are_not,
    a_duck_by_two_millimetres_within_a_tick_is_a_dodge,
    each_window_and_each_repeat_is_a_swing,
    a_target_is_hit_once_until_the_box_is_rearmed,
    teams_owners_and_disabled_bodies_are_spared,
    blades_clash_and_a_parry_ends_the_swing,
    walls_block_only_the_boxes_that_ask,
    a_box_follows_its_body_through_a_bounce,
    a_shapeless_body_meets_nothing_until_it_has_a_shape,
    boxes_are_listed_and_drawn_where_they_are,
    bad_boxes_are_refused_and_change_nothing,
    a_millimetre_decides_as_dense_sampling_says,
    a_steady_fight_allocates_nothing_and_rolls_back,
);

fn fighter<D: Dim>(world: &mut World<D>, x: f64, y: f64, def: HitboxDef<D>) -> HitboxId {
    let body = world.add(BodyDef::shapeless(BodyKind::Kinematic).at(xy::<D>(x, y))).unwrap();
    world.add_hitbox(body, def).unwrap()
}

fn blade<D: Dim>() -> HitboxDef<D> {
    HitboxDef::hit(Shape::capsule_between(xy::<D>(0.0, 0.0), xy::<D>(1.5, 0.0), 0.02).unwrap())
}

fn head<D: Dim>() -> HitboxDef<D> {
    HitboxDef::hurt(Shape::ball(0.05).unwrap())
}

fn turning<D: Dim>(from: f64, to: f64, ticks: f64) -> Animation<D> {
    let key = |time, angle| Keyframe::new(time).rotation(degrees::<D>(angle));
    Animation::new([key(0.0, from), key(ticks / 60.0, to)]).unwrap()
}

fn run<D: Dim>(world: &mut World<D>, ticks: u32) -> Vec<Event<D>> {
    let mut events = Vec::new();
    for _ in 0..ticks {
        world.step();
        events.extend_from_slice(world.events());
    }
    events
}

/// The share of a swing from −60° to 60° at which the blade meets the head 1.2 away.
fn first_touch() -> f64 {
    0.5 - libm::asin(0.07 / 1.2).to_degrees() / 120.0
}

fn a_swing_hits_once_at_the_same_angle_at_any_speed<D: Dim>() -> Outcome {
    for (ticks, substeps, far) in [(1, 1, 0.0), (2, 1, 0.0), (4, 3, 0.0), (16, 1, 0.0), (1, 1, 1e5)] {
        let mut world = World::<D>::with_settings(weightless().substeps(substeps))?;
        let sword = fighter(&mut world, far, 0.0, blade().animation(turning(-60.0, 60.0, ticks.into())));
        let foe = fighter(&mut world, far + 1.2, 0.0, head());
        fighter(&mut world, far + 1.571, 0.0, head());
        let [hit] = run(&mut world, ticks + 2)[..] else { panic!("not one hit in {ticks} ticks") };
        assert!(matches!(hit.kind, EventKind::Hit { hitbox, hurtbox, .. } if [hitbox, hurtbox] == [sword, foe]));
        assert_eq!(hit.bodies, [sword.body, foe.body]);
        assert_near(hit.time * 60.0 / f64::from(ticks), 0.472132, 1e-6);
        assert_near(hit.normal.at(0), 0.07 / 1.2, 1e-5);
        assert_near((hit.point + hit.normal * 0.05 - xy::<D>(far + 1.2, 0.0)).length(), 0.0, 1e-6);
    }
    Ok(())
}

fn poses_given_each_tick_are_swept_and_jumps_are_not<D: Dim>() -> Outcome {
    let turned = |angle| Pose::<D> { rotation: degrees::<D>(angle), ..Pose::IDENTITY };
    let mut world = empty_space::<D>();
    let sword = fighter(&mut world, 0.0, 0.0, blade().pose(turned(60.0)));
    fighter(&mut world, 1.2, 0.0, head());
    world.set_hitbox_pose(sword, turned(-60.0), 1.0)?;
    assert_eq!(run(&mut world, 1), []);
    let mut hits = Vec::new();
    for angle in [-30.0, 0.0, 30.0, 60.0, -60.0] {
        world.set_hitbox_target(sword, turned(angle), 1.0)?;
        hits.extend(run(&mut world, 1));
    }
    assert_eq!(hits.len(), 1);
    assert_near(hits[0].time * 60.0, 1.0 + 4.0 * first_touch(), 1e-6);
    Ok(())
}

fn a_duck_by_two_millimetres_within_a_tick_is_a_dodge<D: Dim>() -> Outcome {
    let key = |time, x, y| Keyframe::<D>::new(time).at(xy::<D>(x, y));
    for (top, hits) in [(1.478, 0), (1.482, 1)] {
        let (upright, low) = (|time| key(time, 0.0, 1.5), |time| key(time, 0.0, top - 0.15).scale(0.5));
        let duck = Animation::new([upright(0.017), low(0.022), low(0.028), upright(0.033)])?;
        let thrust = Animation::new([key(0.02, -3.0, 1.5), key(0.03, 3.0, 1.5)])?;
        let mut world = empty_space::<D>();
        fighter(&mut world, 0.0, 0.0, HitboxDef::hit(Shape::ball(0.02)?).animation(thrust));
        fighter(&mut world, 0.0, 0.0, HitboxDef::hurt(Shape::ball(0.3)?).animation(duck));
        assert_eq!(run(&mut world, 3).len(), hits);
    }
    Ok(())
}

fn each_window_and_each_repeat_is_a_swing<D: Dim>() -> Outcome {
    let hits = |attack: Animation<D>, guard: Animation<D>| {
        let mut world = empty_space::<D>();
        fighter(&mut world, 0.0, 0.0, blade().animation(attack));
        fighter(&mut world, 1.2, 0.0, head().animation(guard));
        run(&mut world, 3).iter().map(|hit| (hit.time * 6e4).round() / 1e3).collect::<Vec<_>>()
    };
    let (slash, held, tick) = (turning::<D>(-60.0, 60.0, 1.0), turning::<D>(0.0, 0.0, 1.0), 1.0 / 60.0);
    assert_eq!(hits(slash.clone().active(0.0, 0.47 * tick)?.active(0.53 * tick, 1.0)?, held.clone()), [0.0; 0]);
    assert_eq!(hits(slash.clone().active(0.0, 0.48 * tick)?.active(0.52 * tick, 1.0)?, held.clone()), [0.472, 0.52]);
    assert_eq!(hits(slash.clone().repeating(0.75 * tick)?, held.clone()), [0.472, 1.222, 1.972, 2.722]);
    assert_eq!(hits(held.clone().active(0.0, 0.001)?.repeating(1.25 * tick)?, held.clone()), [0.0, 1.25, 2.5]);
    assert_eq!(hits(slash.clone(), held.clone().active(0.53 * tick, 1.0)?), [0.0; 0]);
    assert_eq!(hits(slash, held.active(0.5 * tick, 1.0)?), [0.5]);
    Ok(())
}

fn a_target_is_hit_once_until_the_box_is_rearmed<D: Dim>() -> Outcome {
    let (mut world, slash) = (empty_space::<D>(), turning(-60.0, 0.0, 1.0));
    let sword = fighter(&mut world, 0.0, 0.0, blade().animation(slash.clone()));
    let foe = fighter(&mut world, 1.2, 0.0, head());
    let shin = world.add_hitbox(foe.body, head().pose(Pose::at(xy::<D>(0.0, -0.3))))?;
    let other = fighter(&mut world, 1.4, 0.0, head());
    let struck = |world: &mut World<D>| {
        let hurtbox =
            |event: &Event<D>| if let EventKind::Hit { hurtbox, .. } = event.kind { Some(hurtbox) } else { None };
        run(world, 5).iter().filter_map(hurtbox).collect::<Vec<_>>()
    };
    assert_eq!(struck(&mut world), [shin, other]);
    world.set_hitbox_active(sword, true)?;
    assert_eq!(struck(&mut world), []);
    world.rearm(sword)?;
    assert_eq!(struck(&mut world), [foe, other]);
    world.set_hitbox_active(sword, false)?;
    assert_eq!(struck(&mut world), []);
    world.set_hitbox_active(sword, true)?;
    assert_eq!(struck(&mut world), [foe, other]);
    world.remove_hitbox(shin)?;
    world.remove(other.body)?;
    world.play_hitbox(sword, &slash)?;
    assert_eq!(struck(&mut world), [foe]);
    assert_eq!(world.add_hitbox(foe.body, head())?.number, 2);
    Ok(())
}

fn teams_owners_and_disabled_bodies_are_spared<D: Dim>() -> Outcome {
    let mut world = empty_space::<D>();
    let [archer, friend, gone, foe, neutral] =
        [head(), head().team(1), head(), head().team(2), head()].map(|def| fighter(&mut world, 1.0, 0.0, def));
    let arrow = fighter(&mut world, 0.0, 0.0, blade().team(1).owner(archer.body));
    world.add_hitbox(arrow.body, head())?;
    world.set_enabled(gone.body, false)?;
    let struck = |world: &mut World<D>| run(world, 2).iter().map(|hit| hit.bodies[1]).collect::<Vec<_>>();
    assert_eq!(struck(&mut world), [foe.body, neutral.body]);
    world.set_hitbox_team(friend, None)?;
    assert_eq!(struck(&mut world), [friend.body]);
    Ok(())
}

fn blades_clash_and_a_parry_ends_the_swing<D: Dim>() -> Outcome {
    for (clashes, stops, wanted) in
        [(false, false, &[false][..]), (true, false, &[true, false]), (false, true, &[true])]
    {
        let mut world = empty_space::<D>();
        let attack = blade().clashes(clashes).stops_on_clash(stops).animation(turning(-60.0, 60.0, 1.0));
        fighter(&mut world, 0.0, 0.0, attack);
        fighter(&mut world, 2.7, 0.0, blade().clashes(true).animation(turning(190.0, 170.0, 1.0)));
        fighter(&mut world, 0.7, 0.7, head());
        let events = run(&mut world, 3);
        assert_eq!(Vec::from_iter(events.iter().map(|event| matches!(event.kind, EventKind::Clash { .. }))), wanted);
    }
    Ok(())
}

fn walls_block_only_the_boxes_that_ask<D: Dim>() -> Outcome {
    let thrust =
        |from| Animation::new([(0.0, from), (0.01, 3.0)].map(|(time, x)| Keyframe::new(time).at(xy::<D>(x, 0.0))));
    let outcome = |layers, from, wall: BodyDef<D>| -> Result<_, Error> {
        let mut world = empty_space::<D>();
        world.add(wall)?;
        fighter(&mut world, 0.0, 0.0, HitboxDef::hit(block(0.2, 0.2)?).blocked_by(layers).animation(thrust(from)?));
        fighter(&mut world, 2.0, 0.0, head());
        let summary =
            |event: &Event<D>| (matches!(event.kind, EventKind::Hit { .. }), (event.point.at(0) * 100.0).round());
        Ok(run(&mut world, 2).iter().map(summary).collect::<Vec<_>>())
    };
    let (hit, wall) = ([(true, 195.0)], BodyDef::fixed(slab(1.0, 1.01)));
    assert_eq!(outcome(1, 0.0, wall.clone())?, [(false, 100.0)]);
    assert_eq!(outcome(2, 0.0, wall.clone())?, hit);
    assert_eq!(outcome(1, 1.5, wall)?, [], "it began beyond the wall");
    assert_eq!(outcome(1, 0.0, BodyDef::fixed(slab(2.5, 2.6)))?, [hit[0], (false, 250.0)]);
    assert_eq!(
        outcome(1, 0.0, BodyDef::fixed(block(9.0, 1.0)?).at(xy::<D>(0.0, -0.6)))?,
        hit,
        "it runs flush on a floor"
    );
    let closing = BodyDef::kinematic(slab(3.1, 3.2)).velocity(xy::<D>(-300.0, 0.0));
    assert_eq!(outcome(1, 0.0, closing)?, [(false, 160.0)]);
    Ok(())
}

fn a_box_follows_its_body_through_a_bounce<D: Dim>() -> Outcome {
    let mut world = empty_space::<D>();
    world.add(BodyDef::fixed(slab(5.05, 6.0)))?;
    let ball = world.add(BodyDef::dynamic(Shape::ball(0.05)?).velocity(xy::<D>(600.0, 0.0)).restitution(1.0))?;
    world.add_hitbox(ball, HitboxDef::hit(Shape::ball(0.45)?))?;
    let foes = [5.4, 5.6].map(|x| fighter(&mut world, x, 0.0, head()));
    let [hit] = run(&mut world, 1)[..] else { panic!("not one hit") };
    assert_eq!(hit.bodies, [ball, foes[0].body]);
    assert_near(hit.time * 60.0, 0.49, 1e-6);
    assert_near(world.body(ball)?.position().at(0), 0.0, 1e-3);
    Ok(())
}

fn a_shapeless_body_meets_nothing_until_it_has_a_shape<D: Dim>() -> Outcome {
    for kind in [BodyKind::Static, BodyKind::Kinematic, BodyKind::Dynamic, BodyKind::Character] {
        let mut world = empty_space::<D>();
        let ghost = world.add(BodyDef::shapeless(kind).at(xy::<D>(1.0, 0.0)))?;
        world.add(BodyDef::fixed(slab(0.5, 1.5)).sensor(true).collides_with(1))?;
        let ball = world.add(BodyDef::dynamic(Shape::ball(0.3)?).velocity(xy::<D>(60.0, 0.0)).layers(2))?;
        let found = |world: &World<D>| world.overlapping(&slab(0.0, 2.0), Pose::IDENTITY, Filter::new().sensors(true));
        assert!(run(&mut world, 3).is_empty() && !found(&world)?.contains(&ghost));
        assert_near(world.body(ball)?.position().at(0), 3.0, 1e-9);
        world.set_shape(ghost, Shape::ball(0.3)?)?;
        assert!(found(&world)?.contains(&ghost) && !world.body(ghost)?.is_sensor());
    }
    Ok(())
}

fn boxes_are_listed_and_drawn_where_they_are<D: Dim>() -> Outcome {
    let mut world = empty_space::<D>();
    let keys = [Keyframe::new(0.0), Keyframe::new(2.0 / 60.0).at(xy::<D>(0.0, 4.0)).scale(3.0)];
    let id = fighter(
        &mut world,
        5.0,
        0.0,
        HitboxDef::hit(block(1.0, 1.0)?).animation(Animation::new(keys)?.active(0.01, 0.02)?),
    );
    let kinds = |world: &World<D>| world.debug_lines(Options::only([Layer::Hitboxes, Layer::Bodies]))[0].kind;
    assert_eq!((kinds(&world), world.hitbox(id)?.active), (LineKind::Inactive, false));
    world.step();
    assert_eq!((kinds(&world), world.hitboxes().len()), (LineKind::Hitbox, 1));
    let lines = world.debug_lines(Options::new());
    let drawn = Aabb::<D>::of_points(lines.iter().flat_map(|line| [line.from, line.to]));
    assert_near(
        (drawn.min - at::<D>(4.0, 1.0, -1.0)).length() + (drawn.max - at::<D>(6.0, 3.0, 1.0)).length(),
        0.0,
        1e-9,
    );
    Ok(())
}

fn bad_boxes_are_refused_and_change_nothing<D: Dim>() -> Outcome {
    let key = Keyframe::<D>::new;
    let bad_keys = [vec![], vec![key(1.0), key(0.0)], vec![key(f64::NAN)], vec![key(0.0).scale(0.0)]];
    assert!(bad_keys.into_iter().all(|keys| Animation::new(keys).is_err()));
    let still = || Animation::new([key(0.0)]).unwrap();
    assert!(still().active(1.0, 1.0).is_err() && still().active(0.0, 2.0)?.active(1.0, 3.0).is_err());
    assert!(still().repeating(0.0).is_err());
    let mut world = empty_space::<D>();
    let (id, nowhere) = (fighter(&mut world, 0.0, 0.0, blade()), Pose::at(xy::<D>(f64::NAN, 0.0)));
    let (before, room) = (world.state_hash(), Shape::room(at::<D>(0.0, 0.0, 0.0), at::<D>(1.0, 1.0, 1.0))?);
    for def in [HitboxDef::hit(room), head().clashes(true), head().blocked_by(1), head().pose(nowhere)] {
        assert!(world.add_hitbox(id.body, def).is_err());
    }
    assert_eq!(world.add_hitbox(BodyId(9), head()), Err(Error::NoSuchBody(BodyId(9))));
    assert!(
        world.set_hitbox_target(id, nowhere, 1.0).is_err() && world.set_hitbox_pose(id, Pose::IDENTITY, -1.0).is_err()
    );
    assert_eq!(world.state_hash(), before);
    world.remove(id.body)?;
    assert_eq!(world.rearm(id), Err(Error::NoSuchHitbox(id)));
    Ok(())
}

/// A box on a body that moves and turns, with three keys within one tick.
struct Dance {
    body: [DVec3; 3],
    keys: [(f64, DVec3, DVec3, f64); 3],
}

impl Dance {
    fn any<D: Dim>(random: &mut Random, grows: bool) -> Self {
        let body = [any_vector::<D>(random, 2.0), any_vector::<D>(random, 2.0), any_turn::<D>(random, 3.0)];
        let keys = [0.1, random.between(0.3, 0.7), 0.9].map(|time| {
            let scale = if grows { random.between(0.5, 1.5) } else { 1.0 };
            (time, any_vector::<D>(random, 0.7), any_turn::<D>(random, 1.7), scale)
        });
        Self { body, keys }
    }

    fn at(&self, time: f64) -> (DVec3, DQuat, f64) {
        let [from, to] =
            if time < self.keys[1].0 { [self.keys[0], self.keys[1]] } else { [self.keys[1], self.keys[2]] };
        let (share, [start, shift, turn]) = (((time - from.0) / (to.0 - from.0)).clamp(0.0, 1.0), self.body);
        let [carried, first, last] = [turn * time, from.2, to.2].map(DQuat::from_scaled_axis);
        let position = start + shift * time + carried * from.1.lerp(to.1, share);
        (position, carried * first.slerp(last, share).normalize(), from.3 + (to.3 - from.3) * share)
    }

    fn add_to<D: Dim>(&self, world: &mut World<D>, def: HitboxDef<D>) -> Outcome {
        let [start, shift, turn] = self.body;
        let body = BodyDef::shapeless(BodyKind::Kinematic).at(D::lower(start)).velocity(D::lower(shift * 60.0));
        let body = world.add(body.angular_velocity(D::lower_angular(turn * 60.0)))?;
        let keys = self.keys.map(|(time, position, turn, scale)| {
            let rotation = D::Rotation::from_radians(D::lower_angular(turn));
            Keyframe::new(time / 60.0).at(D::lower(position)).rotation(rotation).scale(scale)
        });
        world.add_hitbox(body, def.animation(Animation::new(keys)?)).map(drop)
    }
}

/// A growing box or hull against a ball whose radius is a millimetre more, or less, than their least distance.
fn a_millimetre_decides_as_dense_sampling_says<D: Dim>() -> Outcome {
    const SAMPLES: u32 = 20_000;
    let (random, mut twins) = (&mut Random(18), 0);
    for trial in 0..80 {
        let (dances, half) =
            ([true, false].map(|grows| Dance::any::<D>(random, grows)), any_vector::<D>(random, 0.6).abs() + 0.01);
        let arm = any_vector::<D>(random, 0.5);
        let distance = |time: f64| {
            let [(centre, rotation, scale), (other, its_rotation, _)] = [dances[0].at(time), dances[1].at(time)];
            distance_to_box(rotation.inverse() * (other + its_rotation * arm - centre), half * scale)
        };
        let times = (0..=SAMPLES)
            .map(|sample| f64::from(sample) / f64::from(SAMPLES))
            .chain(dances.iter().map(|own| own.keys[1].0));
        let distances: Vec<_> = times.map(|time| (time, distance(time))).collect();
        let least = distances.iter().map(|sample| sample.1).fold(f64::MAX, f64::min);
        let corners = (0..8).map(|bits| {
            D::lower(half * DVec3::from_array([1, 2, 4].map(|bit| if bits & bit == 0 { 1.0 } else { -1.0 })))
        });
        let shape = if trial % 2 == 0 { Shape::hull(corners)? } else { Shape::cuboid(D::lower(2.0 * half))? };
        for radius in [least - 1e-3, least + 1e-3, least + 0.2].into_iter().filter(|&radius| radius > 0.0) {
            let (mut world, ball) =
                (empty_space::<D>(), Shape::compound([(Shape::ball(radius)?, Pose::<D>::at(D::lower(arm)))])?);
            let roles =
                if trial % 4 < 2 { [HitboxDef::hit, HitboxDef::hurt] } else { [HitboxDef::hurt, HitboxDef::hit] };
            dances[0].add_to(&mut world, roles[0](shape.clone()))?;
            dances[1].add_to(&mut world, roles[1](ball))?;
            let hits = run(&mut world, 1);
            assert_eq!(hits.len(), usize::from(radius > least), "trial {trial}");
            twins += usize::from(hits.is_empty());
            for time in hits.iter().map(|hit| hit.time * 60.0).filter(|&time| time > 0.0) {
                assert_near(distance(time), radius, 1e-4);
                assert!(
                    distances.iter().all(|sample| sample.0 > time || sample.1 > radius - 1e-4),
                    "trial {trial} is late"
                );
            }
        }
    }
    assert!(twins > 40, "{twins}");
    Ok(())
}

fn a_steady_fight_allocates_nothing_and_rolls_back<D: Dim>() -> Outcome {
    let mut world = World::<D>::with_settings(weightless().history(8))?;
    let random = &mut Random(3);
    world.add(BodyDef::fixed(slab(3.0, 3.1)))?;
    world.add(BodyDef::fixed(slab(-0.5, 0.5)).sensor(true))?;
    let mut lump = |size| Shape::hull([(); 9].map(|()| D::lower(any_vector::<D>(random, size))));
    for y in 0..12 {
        let keys = [(0.0, -2.0, 0.5), (0.1, 2.0, 1.5)]
            .map(|(time, x, scale)| Keyframe::new(time).at(xy::<D>(x, 0.0)).scale(scale));
        let attack = Animation::new(keys)?.repeating(0.1)?;
        let body = BodyDef::kinematic(block(1.2, 0.1)?).at(xy::<D>(f64::from(y % 2), 0.3 * f64::from(y)));
        let body = world.add(body.angular_velocity(about_z::<D>(std::f64::consts::TAU * 2.0)))?;
        world.add_hitbox(
            body,
            HitboxDef::hit(lump(0.3)?).animation(attack).clashes(true).blocked_by(u64::from(y % 3 == 0)),
        )?;
        world.add_hitbox(body, HitboxDef::hurt(lump(0.3)?))?;
    }
    run(&mut world, 94);
    let (saved, events, hash) = (world.save(), run(&mut world, 30), world.state_hash());
    let kinds: std::collections::HashSet<_> = events.iter().map(|event| std::mem::discriminant(&event.kind)).collect();
    assert_eq!(kinds.len(), 5, "hits, clashes, blocked swings, entries and exits");
    assert_eq!(allocated_by(|| (0..60).for_each(|_| world.step())), 0);
    for mut world in [world, World::new()] {
        world.restore(&saved);
        assert_eq!(world.history_range(), 86..=94);
        assert_eq!((run(&mut world, 30), world.state_hash()), (events.clone(), hash));
    }
    Ok(())
}
