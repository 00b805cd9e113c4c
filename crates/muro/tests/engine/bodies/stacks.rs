//! Things that are built up stand, at any size and under any load, and still fall when they should.

use super::kit::*;
use crate::playground::Random;

in_both! {
    columns_stand_from_a_centimetre_to_ten_metres,
    columns_stand_in_pixels,
    thin_plates_overlap_by_under_a_twentieth_of_their_thickness,
    a_column_and_a_pyramid_bear_a_thousand_times_their_weight,
    a_column_that_overhangs_falls,
    a_bouncy_column_lands_without_telescoping,
    a_ball_against_a_wall_returns_a_blow,
    bodies_that_are_added_in_each_other_part_gently,
}

/// `count` pieces, each up to 1% of its width off the middle, on a floor. They never sleep.
fn column<D: Space>(metre: f64, [width, height]: [f64; 2], count: u32) -> (World<D>, Vec<BodyId>) {
    let mut world = World::with_settings(settings::<D>(9.81 * metre).units_per_metre(metre).sleeping(false)).unwrap();
    world.add(BodyDef::fixed(brick(40.0 * width, 2.0 * width)).at(v::<D>(0.0, -width))).unwrap();
    let shape = Shape::cuboid(D::Vector::from_fn(|axis| if axis == 1 { height } else { width })).unwrap();
    let mut random = Random(count.into());
    let pieces = (0..count).map(|level| {
        let middle = (f64::from(level) + 0.5) * height;
        let place = D::Vector::from_fn(|axis| if axis == 1 { middle } else { random.between(-0.01, 0.01) * width });
        world.add(BodyDef::dynamic(shape.clone()).at(place)).unwrap()
    });
    let pieces = pieces.collect();
    (world, pieces)
}

/// How far the piece that moves most does so in ten seconds.
fn greatest_shift<D: Space>(world: &mut World<D>, pieces: &[BodyId]) -> f64 {
    let before: Vec<_> = pieces.iter().map(|&id| at(world, id)).collect();
    assert_eq!(only(&run(world, 600), EventKind::Stall).len(), 0);
    pieces.iter().zip(before).map(|(&id, before)| (at(world, id) - before).length()).fold(0.0, f64::max)
}

fn columns_stand_from_a_centimetre_to_ten_metres<D: Space>() {
    for (size, count) in [(0.01, 20), (0.1, 30), (1.0, 30), (10.0, 30)] {
        let (mut world, cubes) = column::<D>(1.0, [size; 2], count);
        let shift = greatest_shift(&mut world, &cubes);
        assert!(shift < 0.05 * size, "cubes of {size} m have moved by {shift} m");
    }
}

fn columns_stand_in_pixels<D: Space>() {
    let (mut world, cubes) = column::<D>(32.0, [8.0; 2], 25);
    near(greatest_shift(&mut world, &cubes), 0.0, 0.2);
}

fn thin_plates_overlap_by_under_a_twentieth_of_their_thickness<D: Space>() {
    for (width, height) in [(0.25, 0.01), (0.04, 0.003), (2.0, 0.02)] {
        let (mut world, plates) = column::<D>(1.0, [width, height], 15);
        run(&mut world, 600);
        for pair in plates.windows(2) {
            near(at(&world, pair[1]).at(1) - at(&world, pair[0]).at(1), height, 0.05 * height);
        }
    }
}

fn a_column_and_a_pyramid_bear_a_thousand_times_their_weight<D: Space>() {
    for (size, base) in [(0.05, 1), (1.0, 1), (0.2, 6), (1.0, 6)] {
        let mut world = World::<D>::with_settings(settings(9.81).sleeping(false)).unwrap();
        floor(&mut world);
        let rows = if base == 1 { [1, 1, 1, 1].to_vec() } else { (1..=base).rev().collect() };
        let mut cubes = Vec::new();
        let cube = |x: f64, row: usize| BodyDef::dynamic(brick(size, size)).at(v::<D>(x, row as f64 + 0.5) * size);
        for (row, &count) in rows.iter().enumerate() {
            let places = (0..count).map(|index| f64::from(index) - 0.5 * f64::from(count - 1));
            cubes.extend(places.map(|x| world.add(cube(x, row).mass(1.0)).unwrap()));
        }
        cubes.push(world.add(cube(0.05, rows.len()).mass(1000.0)).unwrap());
        near(greatest_shift(&mut world, &cubes), 0.0, 0.02 * size);
    }
}

/// Five bricks that each jut out by under a fifth of their length stand, and by more they cannot.
fn a_column_that_overhangs_falls<D: Space>() {
    for (step, stands) in [(0.19, true), (0.21, false)] {
        let mut world = world::<D>(9.81);
        floor(&mut world);
        let place = |level: u32| v::<D>(step * f64::from(level), 0.1 + 0.2 * f64::from(level));
        let bricks: Vec<_> =
            (0..5).map(|level| world.add(BodyDef::dynamic(brick(1.0, 0.2)).at(place(level))).unwrap()).collect();
        assert_eq!(greatest_shift(&mut world, &bricks) < 0.01, stands, "with a step of {step}");
    }
}

fn a_bouncy_column_lands_without_telescoping<D: Space>() {
    for restitution in [0.05, 0.5] {
        let mut world = world::<D>(9.81);
        floor(&mut world);
        let cube = |level: u32| BodyDef::dynamic(brick(0.4, 0.4)).at(v::<D>(0.0, 1.2 + 0.46 * f64::from(level)));
        let cubes: Vec<_> = (0..20).map(|level| world.add(cube(level).restitution(restitution)).unwrap()).collect();
        for _ in 0..90 {
            world.step();
            let distances = cubes.windows(2).map(|pair| (at(&world, pair[1]) - at(&world, pair[0])).length());
            let nearest = distances.fold(f64::MAX, f64::min);
            assert!(nearest > 0.375, "two centres are {nearest} m apart, at a restitution of {restitution}");
        }
        assert!(at(&world, cubes[19]).at(1) < 9.5, "the top has not come down");
    }
}

fn a_ball_against_a_wall_returns_a_blow<D: Space>() {
    let mut world = world::<D>(0.0);
    world.add(BodyDef::fixed(slab([0.0, 1.0], [-1.0, 1.0]))).unwrap();
    world.add(free::<D>(ball(0.25), -0.25, 0.0).restitution(1.0)).unwrap();
    let cue = world.add(free::<D>(ball(0.25), -1.3, 0.0).restitution(1.0).velocity(v::<D>(5.0, 0.0))).unwrap();
    run(&mut world, 30);
    near(velocity(&world, cue), v::<D>(-5.0, 0.0), 0.01);
}

fn bodies_that_are_added_in_each_other_part_gently<D: Space>() {
    let mut world = world::<D>(0.0);
    let balls: Vec<_> =
        (0..6).map(|index| world.add(free::<D>(ball(0.5), 0.3 * f64::from(index), 0.0)).unwrap()).collect();
    run(&mut world, 120);
    balls.iter().for_each(|&id| near(velocity(&world, id).length(), 0.0, 0.01));
    balls.windows(2).for_each(|pair| near((at(&world, pair[1]) - at(&world, pair[0])).length(), 1.0, 0.05));
}
