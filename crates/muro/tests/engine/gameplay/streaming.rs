//! Parts of a level that come and go, and bodies that do so in numbers.

use super::*;

in_both!(
    chunks_stay_out_of_saves_and_survive_a_restore,
    what_sleeps_on_a_chunk_waits_for_it_and_what_is_restored_into_one_is_reported,
    only_a_plain_wall_with_an_id_can_be_streamed,
    boxes_and_joints_come_and_go_in_any_order,
);

const FIRST: u64 = 1 << 63;

/// Ground from x = 10 × `index` on.
fn chunk<D: Space>(index: u32) -> BodyDef<D> {
    let points: Vec<_> = (0..=500).map(|step| [10.0 * f64::from(index) + 0.02 * f64::from(step), 0.0]).collect();
    BodyDef::fixed(D::sheet(&points)).streamed(BodyId(FIRST + u64::from(index)))
}

fn chunks_stay_out_of_saves_and_survive_a_restore<D: Space>() {
    let mut world = world::<D>(9.81);
    let first = world.add(prop(ball(0.5), 5.0, 1.0)).unwrap();
    let doomed = world.add(prop(ball(0.5), 15.0, 1.0)).unwrap();
    let (bare, hash) = (world.save(), world.state_hash());
    let near_chunk = world.add(chunk(0)).unwrap();
    assert_eq!(world.state_hash(), hash);
    #[cfg(feature = "snapshot")]
    assert!(world.save().to_snapshot(&Checkpoint::default()).len() < 3000);

    // The next chunk takes the place in memory of a body that the checkpoint holds.
    world.remove(doomed).unwrap();
    world.add(chunk(1)).unwrap();
    run(&mut world, 10);
    world.restore(&bare);
    assert_eq!((world.state_hash(), world.bodies().len()), (hash, 4));
    let mut copy = world.clone();
    for world in [&mut world, &mut copy] {
        run(world, 60);
        [first, doomed].into_iter().for_each(|id| near(at(world, id).at(1), 0.5, 1e-3));
    }
    assert_eq!(world.state_hash(), copy.state_hash());
    assert_eq!(world.add(prop(ball(0.5), 0.0, 9.0)), Ok(BodyId(2)));

    let with_chunk = world.save();
    world.remove(near_chunk).unwrap();
    world.restore(&with_chunk);
    assert!(world.body(near_chunk).is_err());
}

#[test]
fn rolling_back_at_random_while_chunks_come_and_go_changes_nothing() {
    type D = D2;
    // They are far from the action, so a world without them is the oracle.
    let far =
        |index: u64| BodyDef::fixed(ball(1.0)).at(v::<D>(500.0 + index as f64, 0.0)).streamed(BodyId(FIRST + index));
    let [mut plain, mut streaming] = [(); 2].map(|()| crate::rollback::playground::<D>());
    let (random, mut loaded, mut saves) = (&mut Random(5), [false; 8], Vec::new());
    for _ in 0..300 {
        let index = random.below(8);
        match std::mem::replace(&mut loaded[index as usize], false) {
            true => streaming.remove(BodyId(FIRST + index)).unwrap(),
            false => loaded[index as usize] = streaming.add(far(index)).is_ok(),
        }
        saves.push([plain.save(), streaming.save()]);
        if random.below(6) == 0 {
            let [own, theirs] = &saves[random.below(saves.len() as u64) as usize];
            plain.restore(own);
            streaming.restore(theirs);
        }
        assert_eq!(streaming.state_hash(), plain.state_hash());
        assert!((0..8).all(|index| streaming.body(BodyId(FIRST + index)).is_ok() == loaded[index as usize]));
        let seed = random.below(99);

        for world in [&mut plain, &mut streaming] {
            let (random, newest) =
                (&mut Random(seed), world.bodies().filter(|body| !body.is_streamed()).last().unwrap().id());
            _ = match random.below(3) {
                0 if newest.0 > 10 => world.remove(newest),
                1 => world.add(BodyDef::fixed(ball(0.1)).at([random.between(-9.0, 9.0), 7.0])).map(drop),
                _ => world.add(prop(ball(0.1), random.between(-9.0, 9.0), 6.0)).map(drop),
            };
            world.step();
        }
    }
}

fn what_sleeps_on_a_chunk_waits_for_it_and_what_is_restored_into_one_is_reported<D: Space>() {
    let mut world = world::<D>(9.81);
    let ground = world.add(chunk(0)).unwrap();
    let vase = world.add(prop(brick(0.5, 0.5), 5.0, 0.25)).unwrap();
    run(&mut world, 90);
    let rest = at(&world, vase);
    world.remove(ground).unwrap();
    run(&mut world, 30);
    world.add(chunk(0)).unwrap();
    assert_eq!(at(&world, vase), rest);
    world.wake(vase).unwrap();
    run(&mut world, 30);
    near(at(&world, vase), rest, 1e-3);

    let stray = world.add(prop(ball(0.5), 15.0, 0.2)).unwrap();
    let before = world.save();
    world.remove(stray).unwrap();
    world.add(chunk(1)).unwrap();
    world.restore(&before);
    assert_eq!(only(&run(&mut world, 1), EventKind::Overlap)[0].bodies[0], stray);
    run(&mut world, 60);
    near(at(&world, stray).at(1), 0.5, 0.011);
}

fn only_a_plain_wall_with_an_id_can_be_streamed<D: Space>() {
    let mut world = world::<D>(0.0);
    let early = world.add(BodyDef::fixed(ball(1.0)).streamed(BodyId(0))).unwrap();
    let lamp = world.add(prop(ball(0.1), 0.0, 5.0)).unwrap();
    assert_eq!(lamp, BodyId(1));
    let copy = world.body(early).unwrap().definition();
    assert_eq!(refusal(&mut world, |world| world.add(copy)), "STREAMED_WITHOUT_ID");
    assert_eq!(refusal(&mut world, |world| world.set_kind(early, BodyKind::Kinematic)), "ONLY_WALLS_STREAM");
    let joint = JointDef::weld(early, lamp, D::Vector::ZERO);
    assert_eq!(refusal(&mut world, |world| world.add_joint(joint)), "STREAMED_WITH_ATTACHMENTS");
    assert_eq!(
        refusal(&mut world, |world| world.add_hitbox(early, HitboxDef::hurt(ball(1.0)))),
        "STREAMED_WITH_ATTACHMENTS"
    );
}

/// The lists that these go into are settled only by the next step, and must read right before it.
fn boxes_and_joints_come_and_go_in_any_order<D: Space>() {
    let mut world = world::<D>(0.0);
    let mut ids: Vec<_> = (0..200).map(|index| world.add(prop(ball(0.1), f64::from(index), 0.0)).unwrap()).collect();
    let random = &mut Random(7);
    random.shuffle(&mut ids);
    for &id in &ids {
        world.add_hitbox(id, HitboxDef::hit(ball(0.6))).unwrap();
        world.add_hitbox(id, HitboxDef::hurt(ball(0.6))).unwrap();
        world.add_joint(JointDef::grab(id, at(&world, id), 1.0).id(JointId(id.0))).unwrap();
    }
    assert_eq!(run(&mut world, 1).len(), 2 * 199);
    let mut left = ids.split_off(70);
    ids.iter().for_each(|&id| world.remove(id).unwrap());
    left.sort();
    assert!(world.hitboxes().map(|own| own.id.body).step_by(2).eq(left.iter().copied()));
    assert!(world.joints().map(|joint| joint.bodies()[0]).eq(left.iter().copied()));
    // A body that comes back under its old id has not been hit yet.
    let back = *ids
        .iter()
        .find(|id| left.contains(&BodyId(id.0 + 1)) && !left.contains(&BodyId(id.0.wrapping_sub(1))))
        .unwrap();
    world.add(prop(ball(0.1), back.0 as f64, 0.0).id(back)).unwrap();
    world.add_hitbox(back, HitboxDef::hurt(ball(0.6))).unwrap();
    assert_eq!(run(&mut world, 1).iter().map(|event| event.bodies).collect::<Vec<_>>(), [[BodyId(back.0 + 1), back]]);
}
