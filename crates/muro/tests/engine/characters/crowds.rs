//! Characters that jostle.

use super::rig::*;
use muro::{BodyDef, BodyId, Controller, Shape, Vector};

in_2d_and_3d!(
    two_go_on_at_the_mean_of_their_walks,
    one_that_blocks_or_is_immovable_is_not_pushed,
    they_slide_off_heads_and_part_gently,
    a_crowd_flows_through_a_door,
    a_glancing_touch_shoulders_the_other_aside,
);

fn jostler<D: Space>(rig: &mut Rig<D>, x: f64, feet: f64, mass: f64) -> BodyId {
    rig.add(rig.person(x, feet).mass(mass).controller(Controller::new().jostles(true)))
}

fn two_go_on_at_the_mean_of_their_walks<D: Space>() {
    for setup in setups() {
        for (mass, walk, mean) in [(80.0, 0.0, 1.0), (240.0, 0.0, 0.5), (20.0, -3.0, 1.0)] {
            let mut rig = Rig::<D>::with_floor(setup);
            rig.hero = jostler(&mut rig, -0.85, 0.0, 80.0);
            let other = jostler(&mut rig, 0.0, 0.0, mass);
            rig.run(0.1);
            rig.walk(2.0, 0.0);
            rig.world.walk(other, rig.xy(walk, 0.0)).unwrap();
            rig.run_grounded(1.0);
            let start = rig.x();
            rig.run_grounded(1.0);
            near(rig.x() - start, mean, 0.02);
            near(rig.at(other).at(0) - rig.x(), 0.8, 0.02);
            // Nothing of that is left once they part.
            rig.walk(-2.0, 0.0);
            rig.world.walk(other, D::Vector::ZERO).unwrap();
            rig.run_grounded(0.1);
            let stopped = rig.at(other);
            rig.run_grounded(0.5);
            assert_eq!(rig.at(other), stopped);
        }
    }
}

fn one_that_blocks_or_is_immovable_is_not_pushed<D: Space>() {
    for controller in [Controller::new(), Controller::new().jostles(true).immovable(true)] {
        let mut rig = Rig::<D>::with_floor(USUAL);
        rig.hero = jostler(&mut rig, -2.0, 0.0, 800.0);
        let other = rig.add(rig.person(0.0, 0.0).controller(controller));
        rig.walk(4.0, 0.0);
        rig.run_grounded(2.0);
        near(rig.at(other).at(0), 0.0, 1e-6);
        near(rig.x(), -0.8, 0.02);
    }
}

fn they_slide_off_heads_and_part_gently<D: Space>() {
    for setup in setups() {
        for (x, feet) in [(0.0, 0.0), (-0.2, 0.0), (0.0, 3.0), (0.1, 3.0)] {
            let mut rig = Rig::<D>::with_floor(setup);
            let other = jostler(&mut rig, 0.0, 0.0, 80.0);
            rig.hero = jostler(&mut rig, x, feet, 80.0);
            let level = D::Vector::splat(1.0) - D::Vector::axis(1);
            let mut last = rig.at(rig.hero);
            rig.watch(3.0, |rig| {
                let shift = rig.at(rig.hero) - std::mem::replace(&mut last, rig.at(rig.hero));
                assert!(
                    (shift * level).length() * setup.rate < 5.0 && rig.ground() != Some(other),
                    "{x}, {feet}: {shift:?}"
                );
            });
            near(rig.feet(), 0.0, 0.011);
            let apart = (last - rig.at(other)).length();
            assert!((0.78..1.6).contains(&apart), "{x}, {feet}: {apart}");
        }
    }
}

/// From above in 2D, and on a floor in 3D.
fn a_crowd_flows_through_a_door<D: Space>() {
    let setup = Setup { figure: if D::N == 2 { Figure::Ball } else { Figure::Capsule }, ..USUAL };
    let mut rig = if D::N == 2 { Rig::<D>::new(setup, 0.0) } else { Rig::with_floor(setup) };
    let place = |x: f64, across: f64, y: f64| if D::N == 2 { xyz::<D>(x, across, 0.0) } else { xyz::<D>(x, y, across) };
    for [from, to] in [[-20.0, -0.9], [0.9, 20.0]] {
        rig.add(muro::BodyDef::fixed(muro::Shape::aabb(place(0.0, from, 0.0), place(0.3, to, 3.0)).unwrap()));
    }
    let mut random = Random(2);
    let crowd: Vec<_> = (0..50)
        .map(|index| {
            let at = place(-2.0 - f64::from(index / 10), f64::from(index % 10) - 4.5 + random.range(-0.05, 0.05), 0.9);
            rig.add(rig.person(0.0, 0.0).at(at).controller(Controller::new().jostles(true)))
        })
        .collect();
    for _ in 0..1200 {
        for &id in &crowd {
            let goal = if rig.at(id).at(0) < 0.3 { place(1.0, 0.0, 0.9) - rig.at(id) } else { D::Vector::axis(0) };
            rig.world.walk(id, goal.unit().unwrap() * 3.0).unwrap();
        }
        rig.tick();
        assert!(D::N == 2 || crowd.iter().all(|&id| rig.at(id).at(1) < 0.91), "somebody is off the floor");
    }
    assert_eq!((crowd.iter().filter(|&&id| rig.at(id).at(0) > 0.3).count(), rig.troubles.len()), (50, 0));
}

fn a_glancing_touch_shoulders_the_other_aside<D: Space>() {
    let mut rig = Rig::<D>::new(USUAL, 0.0);
    let disc = BodyDef::character(Shape::ball(0.3).unwrap()).controller(Controller::new().jostles(true));
    rig.hero = rig.add(disc.clone().at(rig.xy(-1.0, 0.3)));
    let other = rig.add(disc);
    rig.walk(4.0, 0.0);
    rig.run(1.0);
    assert!(rig.at(other).at(1) < -0.05 && rig.x() > 2.0, "{:?}", rig.at(other));
}
