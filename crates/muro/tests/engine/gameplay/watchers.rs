//! Sensors and hitboxes see a body that takes the short way through a step just as one that takes the long way.

use muro::HitboxDef;

use super::*;

in_both!(lone_bullets_are_seen_as_any_others_are);

/// The events of bullets between two walls. With `company`, a body far away can meet them, so that none flies alone.
fn events<D: Space>(company: bool, substeps: u32) -> Vec<String> {
    let mut world = World::with_settings(settings::<D>(0.0).substeps(substeps)).unwrap();
    for side in [[-41.0, -40.0], [40.0, 41.0]] {
        world.add(BodyDef::fixed(slab(side, [-900.0, 900.0]))).unwrap();
    }
    let gate = world.add(BodyDef::fixed(slab([-3.0, 3.0], [-900.0, 900.0])).sensor(true)).unwrap();
    world.add_hitbox(gate, HitboxDef::hit(brick(0.1, 200.0))).unwrap();
    let scanner = BodyDef::kinematic(brick(0.2, 200.0)).at(v::<D>(30.0, 0.0)).velocity(v::<D>(-25.0, 0.0));
    world.add(scanner.sensor(true)).unwrap();
    let random = &mut Random(4);
    for row in 0..40 {
        let bullet = free(ball(0.1), random.between(-35.0, -5.0), f64::from(row)).restitution(1.0).layers(2);
        let velocity = v::<D>(random.between(30.0, 90.0), 0.0);
        let id = world.add(bullet.collides_with(1).velocity(velocity)).unwrap();
        world.add_hitbox(id, HitboxDef::hurt(ball(0.2))).unwrap();
    }
    if company {
        world.add(free(ball(0.1), 0.0, 500.0)).unwrap();
    }
    let mut all = Vec::new();
    for tick in 0..120 {
        if tick == 40 {
            world.remove(gate).unwrap();
        }
        world.step();
        let is_of_a_bullet = |event: &&muro::Event<D>| event.point.at(1) < 400.0;
        all.extend(world.events().iter().filter(is_of_a_bullet).map(|event| format!("{event:?}")));
    }
    all
}

fn lone_bullets_are_seen_as_any_others_are<D: Space>() {
    for substeps in [1, 3] {
        let alone = events::<D>(false, substeps);
        assert_eq!(alone, events::<D>(true, substeps));
        let count = |kind: &str| alone.iter().filter(|event| event.contains(kind)).count();
        assert!(count("SensorEnter") > 60 && count("SensorExit") > 60 && count("kind: Hit") > 20, "{alone:#?}");
    }
}
