//! A character never goes further in a tick than its own velocity and what it touches explain.

use super::worlds::{Conditions, Rng, Space, Trial};
use super::{HARSH, TICKS, worlds_times};
use crate::{Body, BodyId, Controller, D2, D3, Vector};

/// The speed that a character has of its own, or that of a body's fastest point.
fn speed<D: Space>(body: &Body<D>) -> f64 {
    let spin = body.angular_velocity().length() * body.bounds().half().length();
    let own = body.character().map_or(0.0, |own| own.walk().length() + own.free_velocity().length());
    f64::max(own, body.velocity().length() + spin)
}

/// The longest stride over the ground, as a share of what is explained, and the whole way that characters have gone.
fn longest_stride<D: Space>(seed: u64, seams: bool) -> (f64, f64) {
    let mut rng = Rng(seed);
    let mut trial =
        Trial::<D>::new(&mut rng, Conditions { top_speed: 8.0, densest: 100.0, characters: 0.6, seams, ..HARSH });
    let ids: Vec<BodyId> = trial.world.bodies().filter(|body| body.character().is_some()).map(Body::id).collect();
    ids.iter()
        .for_each(|&id| trial.world.set_controller(id, Controller::new().jostles(rng.pick(&[true, false]))).unwrap());
    let (seconds, gravity) = (1.0 / trial.world.tick_rate(), trial.world.gravity());
    let (mut longest, mut way) = (0.0f64, 0.0);
    for _ in 0..TICKS {
        (0..5).for_each(|_| trial.meddle(&mut rng));
        let before: Vec<Body<D>> =
            trial.movers.iter().map(|mover| trial.world.body(mover.id).unwrap().clone()).collect();
        trial.world.step();
        let after = |old: &Body<D>| trial.world.body(old.id()).unwrap();
        let swept = |old: &Body<D>| old.bounds().union(&after(old).bounds()).grown(0.02);
        for old in before.iter().filter(|old| old.character().is_some()) {
            let others = before.iter().filter(|other| other.id() != old.id() && swept(other).overlaps(&swept(old)));
            let touching = others.map(|other| speed(other).max(speed(after(other)))).fold(0.0, f64::max);
            // An elastic blow gives twice its speed, and overlaps are parted at up to 3 m/s.
            let explained = (speed(old) + 2.0 * touching + gravity.length() * seconds + 3.0) * seconds;
            let stride =
                (after(old).position() - old.position()).across(gravity.unit().unwrap_or(Vector::ZERO)).length();
            longest = longest.max(stride / explained);
            way += stride;
        }
    }
    (longest, way)
}

#[test]
fn no_character_goes_further_than_its_velocity_and_its_contacts_explain() {
    let both = |seed, seams| [(longest_stride::<D2>(seed, seams), seed), (longest_stride::<D3>(seed, seams), seed)];
    let plain = (0..40 * worlds_times()).flat_map(|seed| both(seed, false));
    let all: Vec<_> = plain.chain((0..10 * worlds_times()).flat_map(|seed| both(seed, true))).collect();
    let longest = all.iter().map(|&((longest, _), _)| longest).fold(0.0, f64::max);
    println!("strides: {} worlds, at most {longest:.2} of what is explained", all.len());
    let too_long: Vec<_> = all.iter().filter(|((longest, _), _)| *longest > 1.0).collect();
    assert!(too_long.is_empty(), "{too_long:?}");
    assert!(all.iter().map(|((_, way), _)| way).sum::<f64>() > 10.0 * all.len() as f64);
}

#[test]
fn no_character_is_shot_out_from_between_a_body_and_a_wall() {
    for seed in [43, 79, 89, 188, 209] {
        let longest = longest_stride::<D2>(seed, false).0.max(longest_stride::<D3>(seed, false).0);
        assert!(longest <= 1.0, "seed {seed}: {longest}");
    }
}
