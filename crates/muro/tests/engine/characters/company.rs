//! Characters among dynamic bodies and among one another.

use super::rig::*;
use muro::{BodyDef, BodyId, Controller, EventKind, Shape, Vector};

in_2d_and_3d!(
    two_meet_halfway_whichever_came_first,
    it_follows_a_slower_one_and_cannot_push_an_idle_one,
    neither_pushes_the_other_on_a_moving_floor,
    a_dense_crowd_neither_overlaps_nor_stalls,
    it_pushes_a_light_body_and_not_a_heavy_one,
    it_pushes_a_row_of_boxes_up_to_the_wall,
    it_wades_through_clutter,
    it_walks_over_a_row_of_crates,
    it_steps_onto_a_heavy_slab,
    it_rides_a_crate_that_rides_a_lift,
    it_stands_on_another_and_goes_along,
    a_pebble_does_not_move_it_and_a_boulder_does,
    touching_a_body_gives_one_contact,
);

fn crate_at<D: Space>(rig: &Rig<D>, x: f64, mass: f64) -> BodyDef<D> {
    BodyDef::dynamic(rig.cuboid(1.0, 1.0)).at(rig.xy(x, 0.5)).mass(mass)
}

fn two_meet_halfway_whichever_came_first<D: Space>() {
    for (speed, sides) in [(3.0, [-1.0, 1.0]), (3.0, [1.0, -1.0]), (3.3, [1.0, -1.0]), (1e4, [1.0, -1.0])] {
        let mut rig = Rig::<D>::new(USUAL, 0.0);
        let pair = sides.map(|side| {
            rig.spawn_shape(Shape::ball(0.5).unwrap(), 2.0 * side, 0.0);
            rig.walk(-speed * side, 0.0);
            (rig.hero, side)
        });
        rig.run(29.0 / 60.0);
        rig.watch(1.0, |rig| pair.iter().for_each(|&(id, side)| near(rig.at(id).at(0), 0.5 * side, 1e-9)));
    }
}

fn it_follows_a_slower_one_and_cannot_push_an_idle_one<D: Space>() {
    for setup in setups() {
        let mut rig = Rig::<D>::with_floor(setup);
        let leader = rig.add(rig.person(1.0, 0.0));
        rig.spawn(0.0, 0.0);
        rig.walk(5.0, 0.0);
        for (speed, end) in [(0.0, 1.0), (2.0, 3.0), (0.0, 3.0)] {
            rig.world.walk(leader, rig.xy(speed, 0.0)).unwrap();
            rig.run_grounded(1.0);
            near(rig.at(leader).at(0), end, 1e-9);
            near(rig.x(), end - 0.8, 1e-3);
        }
    }
}

fn neither_pushes_the_other_on_a_moving_floor<D: Space>() {
    for speed in [-3.0, 3.0] {
        let mut rig = Rig::<D>::new(USUAL, 10.0);
        rig.add(rig.mover([-9.0, 9.0], [-1.0, 0.0], [speed, 1.0]));
        let idle = rig.add(rig.person(1.0, 0.0));
        rig.spawn(0.0, 0.0);
        rig.walk(4.0, 0.0);
        rig.run_grounded(1.0);
        near(rig.at(idle).at(0), 1.0 + speed, 1e-6);
        near(rig.x(), 0.2 + speed, 1e-3);
    }
}

/// Sixty-four press towards one spot and then scatter: from above in 2D, on a floor in 3D.
fn a_dense_crowd_neither_overlaps_nor_stalls<D: Space>() {
    for (figure, speed) in [(Figure::Ball, 4.0), (Figure::Ball, 200.0), (Figure::Box, 4.0), (Figure::Capsule, 6.0)] {
        let (setup, mut random) = (Setup { figure, ..USUAL }, Random(3));
        let mut rig = if D::N == 2 { Rig::<D>::new(setup, 0.0) } else { Rig::with_floor(setup) };
        let (level, middle) = (D::Vector::splat(1.0) - xyz::<D>(0.0, (D::N - 2) as f64, 0.0), rig.height() / 2.0);
        let crowd: Vec<BodyId> = (0..64)
            .map(|index| {
                let [x, y] = [index % 8, index / 8].map(|place| 2.0 * f64::from(place) - 7.0 + random.range(0.0, 0.1));
                rig.add(rig.person(0.0, 0.0).at(xyz::<D>(x, if D::N == 2 { y } else { middle }, y)))
            })
            .collect();
        let gap = |offset: D::Vector| match figure {
            Figure::Box => (offset.abs() - xyz::<D>(0.8, 1.8, 0.8)).max_element(),
            _ => (offset.abs() - xyz::<D>(0.0, 2.0 * middle - 0.8, 0.0)).max(Vector::ZERO).length() - 0.8,
        };
        let spread = |rig: &Rig<D>| crowd.iter().map(|&id| (rig.at(id) * level).length()).sum::<f64>() / 64.0;
        for (pull, ticks) in [(-speed, 150), (4.0, 60)] {
            for _ in 0..ticks {
                for &id in &crowd {
                    rig.world.walk(id, (rig.at(id) * level).unit().unwrap() * pull).unwrap();
                }
                rig.tick();
                let places: Vec<_> = crowd.iter().map(|&id| rig.at(id)).collect();
                let gaps = (0..64).flat_map(|i| (0..i).map(move |j| (i, j))).map(|(i, j)| gap(places[i] - places[j]));
                let least = gaps.fold(f64::MAX, f64::min);
                assert!(least > -1e-3, "{figure:?}s overlap by {least}");
            }
            assert!(if pull < 0.0 { spread(&rig) < 4.5 } else { spread(&rig) > 5.5 }, "{figure:?} {}", spread(&rig));
        }
        assert_eq!(rig.troubles.len(), 0, "{figure:?}s at {speed} m/s");
    }
}

fn it_pushes_a_light_body_and_not_a_heavy_one<D: Space>() {
    for setup in setups() {
        for (mass, strength, pushes) in [(10.0, 1.0, true), (400.0, 1.0, false), (400.0, 50.0, true), (1.0, 0.0, false)]
        {
            let mut rig = Rig::<D>::with_floor(setup);
            let shape = Shape::cuboid(xyz::<D>(3.0, 1.0, 3.0) * setup.metre).unwrap();
            let load = rig.add(BodyDef::dynamic(shape).at(rig.xy(2.5, 0.5)).mass(mass));
            rig.spawn(0.0, 0.0);
            rig.control(Controller::new().strength(strength));
            rig.walk(2.0, 0.0);
            rig.run_grounded(2.0);
            // The first bump shares its momentum with the load, and friction then stops the two against its push.
            let bump = 160.0 * 160.0 / (80.0 + mass) / (2.0 * (5.0 * mass - 800.0));
            let held = if strength > 0.0 { 0.6 + bump } else { 0.6 };
            near(
                rig.x(),
                if pushes { 3.7 } else { held },
                if pushes {
                    0.301
                } else if strength > 0.0 {
                    0.012
                } else {
                    2e-3
                },
            );
            near(rig.at(load).at(0) - rig.x(), 1.9, 0.02);
        }
    }
}

fn it_pushes_a_row_of_boxes_up_to_the_wall<D: Space>() {
    for (setup, speed) in [(USUAL, 3.0), (BOX, 3.0), (USUAL, 300.0)] {
        let mut rig = Rig::<D>::with_floor(setup);
        rig.sheet(&[[6.0, 0.0], [6.0, 5.0]]);
        let row = [1.0, 2.2, 3.4].map(|x| rig.add(crate_at(&rig, x, 2.0).lock_rotation()));
        rig.spawn(0.0, 0.0);
        rig.walk(speed, 0.0);
        rig.run_grounded(3.0);
        near(rig.x(), 2.6, 0.04);
        near(rig.at(row[2]).at(0), 5.5, 0.011);
    }
}

fn it_wades_through_clutter<D: Space>() {
    let (mut random, mut stalls) = (Random(4), 0);
    for figure in FIGURES.repeat(3) {
        let mut rig = Rig::<D>::with_floor(Setup { figure, ..USUAL });
        for index in 0..12 {
            let size = random.range(0.1, 0.6);
            let shape = if index % 2 == 0 { rig.cuboid(size, size) } else { Shape::ball(size / 2.0).unwrap() };
            let place = xyz::<D>(1.0 + 0.7 * f64::from(index), size / 2.0, random.range(-0.4, 0.4));
            rig.add(BodyDef::dynamic(shape).at(place).mass(random.range(0.2, 3.0)));
        }
        rig.spawn(0.0, 0.0);
        rig.walk(3.0, 0.0);
        for _ in 0..240 {
            rig.tick();
            assert!((-1e-3..1.5).contains(&rig.feet()), "{figure:?} is at a height of {}", rig.feet());
        }
        assert!(rig.x() > 8.0, "{figure:?} only got to {}", rig.x());
        stalls += rig.troubles.len();
    }
    assert!(stalls <= 9, "{stalls} stalls");
}

fn it_walks_over_a_row_of_crates<D: Space>() {
    for setup in setups() {
        let mut rig = Rig::<D>::with_floor(setup);
        let crates = [0.0, 1.02, 2.04, 3.06].map(|x| rig.add(crate_at(&rig, x, 5.0)));
        rig.spawn(0.0, 1.5);
        rig.run(0.5);
        rig.run_grounded(1.0);
        assert_eq!(rig.ground(), Some(crates[0]));
        rig.walk(3.0, 0.0);
        rig.run_grounded(1.0);
        assert_eq!(rig.ground(), Some(crates[3]));
        near(rig.x(), 3.0, 0.01);
        near(rig.at(crates[1]).at(0), 1.02, 1e-3);
        rig.jump(3.0);
        rig.run(1.5);
        near(rig.feet(), 0.0, 1e-3);
    }
}

fn it_steps_onto_a_heavy_slab<D: Space>() {
    for setup in setups() {
        let mut rig = Rig::<D>::with_floor(setup);
        let slab = rig.add(BodyDef::dynamic(rig.cuboid(4.0, 0.25)).at(rig.xy(3.0, 0.125)).mass(900.0));
        rig.spawn(0.0, 0.0);
        rig.walk(2.0, 0.0);
        rig.run_grounded(1.5);
        assert_eq!(rig.ground(), Some(slab));
        near(rig.x(), 3.0, 0.01);
        near(rig.at(slab).at(0), 3.0, 1e-3);
    }
}

fn it_rides_a_crate_that_rides_a_lift<D: Space>() {
    for setup in setups() {
        let mut rig = Rig::<D>::new(setup, 10.0);
        rig.block([-9.0, 9.0], [rig.height() + 4.0, 9.0]);
        let lift = rig.add(rig.mover([-2.0, 2.0], [-0.1, 0.0], [1.0, 2.0]));
        let load = rig.add(crate_at(&rig, 0.0, 20.0).velocity(rig.xy(1.0, 2.0)));
        rig.hero = rig.add(rig.person(0.0, 1.05).velocity(rig.xy(1.0, 2.0)));
        rig.run(0.2);
        rig.run_grounded(1.0);
        assert_eq!(rig.ground(), Some(load));
        near(rig.x(), rig.world.time(), 0.02);
        near(rig.feet(), 1.0 + 2.0 * rig.world.time(), 0.02);
        (0..setup.rate as u32).for_each(|_| rig.tick());
        near(rig.feet(), 4.0, 0.02);
        near(rig.at(lift).at(1), 3.0, 0.05);
    }
}

fn it_stands_on_another_and_goes_along<D: Space>() {
    for setup in setups() {
        let mut rig = Rig::<D>::with_floor(setup);
        let bearer = rig.add(rig.person(0.0, 0.0));
        rig.spawn(0.0, rig.height() + 0.2);
        rig.run(0.5);
        for speed in [1.0, 0.0] {
            rig.world.walk(bearer, rig.xy(speed, 0.0)).unwrap();
            rig.run_grounded(1.0);
        }
        near(rig.at(bearer).at(0), 1.0, 1e-6);
        near(rig.x(), 1.0, 0.01);
        rig.world.jump(bearer, 4.0 * setup.metre).unwrap();
        let mut highest = 0.0;
        rig.watch(1.2, |rig| highest = rig.feet().max(highest));
        near(highest, rig.height() + 0.8, 0.03);
        assert_eq!(rig.ground(), Some(bearer));
    }
}

fn a_pebble_does_not_move_it_and_a_boulder_does<D: Space>() {
    for (mass, height, moves) in [(0.01, 1.0, false), (0.01, 0.06, false), (5000.0, 1.0, true)] {
        let mut rig = Rig::<D>::with_floor(USUAL);
        let stone = BodyDef::dynamic(Shape::ball(0.05).unwrap()).mass(mass).gravity_scale(0.0);
        rig.add(stone.at(rig.xy(-1.0, height)).velocity(rig.xy(10.0, 0.0)));
        rig.spawn(0.0, 0.0);
        rig.run(0.5);
        assert!(if moves { rig.x() > 0.05 } else { rig.x() < 1e-3 }, "{mass} kg took it to {}", rig.x());
        near(rig.feet(), 0.0, 1e-3);
    }
}

fn touching_a_body_gives_one_contact<D: Space>() {
    for character in [false, true] {
        let mut rig = Rig::<D>::with_floor(USUAL);
        let other = if character { rig.person(2.0, 0.0) } else { crate_at(&rig, 2.0, 900.0) };
        rig.add(other.report_contacts(true));
        rig.spawn(0.0, 0.0);
        let mut kinds = Vec::new();
        for speed in [2.0, -2.0] {
            rig.walk(speed, 0.0);
            rig.watch(1.5, |rig| {
                let own = rig.world.events().iter().filter(|event| event.bodies.contains(&rig.hero));
                kinds.extend(own.map(|event| event.kind));
            });
        }
        assert_eq!(kinds, [EventKind::ContactBegin, EventKind::ContactEnd]);
    }
}
