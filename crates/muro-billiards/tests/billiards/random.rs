//! Seeded random shots before the referee. The `soak` example plays many more.

use muro_billiards::{DVec3, Game, MotionModel};

use super::shots::{Random, random_shot, scatter};
use super::*;

fn judged(seed: u64, simulator: &Simulator, balls: &[Ball]) -> Shot {
    let shot = simulator.simulate(balls).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
    referee::judge(simulator, balls, &shot).unwrap_or_else(|fault| panic!("seed {seed}: {fault}"));
    shot
}

#[test]
fn random_shots_on_pocketed_tables_end_with_no_overlap_and_no_energy_gain() {
    let (mut pots, mut jams) = (0, 0);
    for seed in 0..1000 {
        let (simulator, balls) = random_shot(seed);
        let shot = judged(seed, &simulator, &balls);
        assert!(shot.is_finished());
        pots += shot.potted().count();
        jams += usize::from(referee::jammed(&shot));
    }
    assert!(pots > 200 && jams <= 1, "{pots} pots, {jams} jams");
}

#[test]
fn a_thousand_breaks_scatter_the_rack_and_never_overlap() {
    let simulator = Simulator::new(Game::EightBall.table(), Physics::pool()).unwrap();
    for seed in 0..1000 {
        let random = &mut Random::new(seed);
        let mut balls = simulator.rack(Game::EightBall, random.pick(&[0.0, 1e-9, 1e-6, 1e-4]), seed).unwrap();
        balls[0].velocity = xy(random.between(-0.02, 0.02), 1.0) * random.between(4.0, 14.0);
        let shot = judged(seed, &simulator, &balls);
        let moved = (1..16).filter(|&ball| shot.position_at(ball, 1e9) != Some(balls[ball].position));
        assert!(moved.count() >= 5 && !referee::jammed(&shot), "seed {seed}");
    }
}

#[test]
fn crowded_star_shaped_tables_hold_under_extreme_physics() {
    let mut hits = 0;
    for seed in 0..200 {
        let random = &mut Random::new(seed);
        let corner = |index: u32| {
            let (sine, cosine) = libm::sincos(f64::from(index) * std::f64::consts::TAU / 9.0);
            xy(cosine, sine) * random.between(0.15, 0.6)
        };
        let corners: Vec<DVec2> = (0..9).map(corner).collect();
        let table = Table::polygon(&corners, random.pick(&[0.0, 0.01])).unwrap();
        let mut physics = Physics::pool();
        physics.motion = random.pick(&[MotionModel::Spin, MotionModel::Spin, MotionModel::Simple]);
        physics.cushion = random.pick(&[CushionModel::Han, CushionModel::Mirror]);
        [physics.ball_restitution, physics.cushion_restitution] = [(); 2].map(|()| random.pick(&[0.0, 0.3, 1.0]));
        [physics.ball_friction, physics.cushion_friction] = [(); 2].map(|()| random.pick(&[0.0, 0.2, 3.0]));
        physics.cushion_height = Some(R * random.pick(&[0.5, 1.0, 1.9]));
        let physics = random.pick(&[physics, physics, physics, without_cloth(physics)]);
        let simulator = Simulator::new(table, physics).unwrap().with_time_limit(3.0).unwrap();
        let mut balls = scatter(&simulator, 8, random);
        for ball in &mut balls {
            ball.velocity = random.direction() * random.pick(&[0.0, 1e-4, 0.1, 5.0]);
            ball.spin = random.direction().extend(random.between(-1.0, 1.0)) * random.pick(&[0.0, 100.0]);
        }
        hits += impacts(&judged(seed, &simulator, &balls)).len();
    }
    assert!(hits > 2000, "{hits} impacts");
}

#[test]
fn the_referee_sees_overlap_and_energy_gain() {
    let with_radius = |radius| {
        let mut physics = ideal();
        physics.radius = radius;
        small_table(physics)
    };
    let verdict = |start: &[Ball], played: &[Ball], radius| {
        referee::judge(&with_radius(R), start, &with_radius(radius).simulate(played).unwrap()).unwrap_err()
    };
    let cue = ball(0.2, 0.2).with_velocity(xy(0.0, 0.5));
    // Slightly smaller balls miss by a hair, between two events, where those of full size would have hit.
    let passing = [cue, ball(0.2 + 2.0 * R - 1e-8, 0.6)];
    assert!(verdict(&passing, &passing, R - 1e-8).contains("overlap"));
    let banking = [cue.with_velocity(xy(-0.5, 0.0))];
    assert!(verdict(&banking, &banking, R - 1e-8).contains("cushion"));
    assert!(verdict(&[cue], &[cue.with_spin(DVec3::Z * 0.01)], R).contains("energy"));
}
