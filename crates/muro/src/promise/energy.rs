//! Nothing gains energy: random worlds in which nothing but gravity does any work.

use super::worlds::{Conditions, Rng, Space, Trial};
use super::{HARSH, worlds_times};
use crate::{Body, D2, D3, Vector};

/// The kinetic energy of a body. Only its tensor of inertia is taken from the engine.
fn kinetic_energy<D: Space>(body: &Body<D>) -> f64 {
    let spin = D::lift_angular(body.angular_velocity());
    let inverse = body.inertia.mobility(&body.pose()).angular;
    let turning = match D::N {
        _ if inverse.z_axis.z == 0.0 => 0.0,
        2 => spin.z * spin.z / inverse.z_axis.z,
        _ => spin.dot(inverse.inverse() * spin),
    };
    0.5 * (body.mass() * body.velocity().length_squared() + turning)
}

/// The kinetic energy of all movers, and their potential energy above the room's middle.
fn energies<D: Space>(trial: &Trial<D>) -> [f64; 2] {
    let middle = trial.world.body(trial.walls[0].id).unwrap().position();
    let gravity = trial.world.gravity();
    trial.movers.iter().map(|mover| trial.world.body(mover.id).unwrap()).fold([0.0; 2], |sums, body| {
        [sums[0] + kinetic_energy(body), sums[1] - body.mass() * gravity.dot(body.centre_of_mass() - middle)]
    })
}

/// The greatest gain over any run of ticks, as a share of what the promise allows: 2% of the greatest kinetic energy
/// in that run, and what it takes to lift everything out of its overlaps: by 10 cm, or at 3 m/s for a tick.
fn greatest_gain<D: Space>(seed: u64, conditions: Conditions) -> f64 {
    let mut trial = Trial::<D>::new(&mut Rng(seed), conditions);
    let mass: f64 = trial.movers.iter().map(|mover| trial.world.body(mover.id).unwrap().mass()).sum();
    let lifting = mass * trial.world.gravity().length() * f64::max(0.1, 3.0 / trial.world.tick_rate());
    let mut history = vec![energies(&trial)];
    let mut greatest: f64 = 0.0;
    for _ in 0..200 {
        trial.world.step();
        let [kinetic, potential] = energies(&trial);
        let mut most = kinetic;
        for earlier in history.iter().rev() {
            most = most.max(earlier[0]);
            let gain = kinetic + potential - earlier[0] - earlier[1];
            greatest = greatest.max(gain / (0.02 * most + lifting));
        }
        history.push([kinetic, potential]);
    }
    greatest
}

fn survey(name: &str, worlds: u64, conditions: Conditions) {
    let conditions = Conditions { characters: 0.0, ..conditions };
    let both = |seed| [(greatest_gain::<D2>(seed, conditions), seed), (greatest_gain::<D3>(seed, conditions), seed)];
    let gains: Vec<_> = (0..worlds * worlds_times()).flat_map(both).collect();
    let greatest = gains.iter().map(|&(gain, _)| gain).fold(0.0, f64::max);
    println!("{name}: {} worlds, at most {greatest:.2} of the gain allowed", gains.len());
    let too_great: Vec<_> = gains.into_iter().filter(|&(gain, _)| gain > 1.0).collect();
    assert!(too_great.is_empty(), "gains and their seeds: {too_great:?}");
}

#[test]
fn nothing_gains_energy_at_everyday_speeds() {
    survey("everyday energy", 60, Conditions { top_speed: 20.0, densest: 10.0, ..HARSH });
}

#[test]
fn nothing_gains_energy_at_high_speeds_with_any_masses() {
    survey("energy at high speeds", 15, HARSH);
}

#[test]
fn nothing_gains_energy_from_parts_that_push_opposite_ways() {
    survey("energy with seams", 45, Conditions { top_speed: 20.0, densest: 10.0, seams: true, ..HARSH });
}

#[test]
fn nothing_gains_energy_with_joints() {
    survey("energy with joints", 10, Conditions { top_speed: 20.0, densest: 10.0, assemblies: 3, ..HARSH });
}

#[test]
fn the_judge_sees_the_energy_that_bumpers_add() {
    let bumpers = Conditions { top_speed: 20.0, densest: 10.0, bounciest: 1.5, characters: 0.0, ..HARSH };
    assert!((0..5).any(|seed| greatest_gain::<D2>(seed, bumpers) > 1.0));
}
