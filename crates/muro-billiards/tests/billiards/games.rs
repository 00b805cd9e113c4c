//! Racks, strikes, previews and trying many shots.

use muro_billiards::{DVec3, Error, Game, Strike};

use super::*;

fn break_off(game: Game, gap: f64) -> (Simulator, Vec<Ball>) {
    let simulator = Simulator::new(game.table(), game.physics()).unwrap();
    let mut balls = simulator.rack(game, gap, 5).unwrap();
    let strike = Strike::new(8.0, xy(0.004, 1.0)).with_offset(0.1, -0.2).with_elevation(0.05);
    balls[0] = simulator.strike(balls[0], strike).unwrap();
    (simulator, balls)
}

#[test]
fn every_game_racks_its_named_balls_and_plays() {
    for (game, count) in [(Game::EightBall, 16), (Game::NineBall, 10), (Game::Snooker, 22), (Game::Carom, 3)] {
        let (simulator, balls) = break_off(game, 1e-4);
        assert_eq!((balls.len(), game.ball_names().len()), (count, count));
        assert!(play(&simulator, &balls).is_finished());
        assert_ne!(simulator.rack(game, 1e-4, 1), simulator.rack(game, 1e-4, 2));
    }
    let rack = break_off(Game::EightBall, 0.0).1;
    near_point(rack[1].position, xy(0.635, 1.905), 1e-12);
    near_point(rack[8].position, xy(0.635, 1.905 + 2.0 * R * 3f64.sqrt()), 1e-12);
    near_point(break_off(Game::Snooker, 0.0).1[6].position, xy(0.889, 3.569 - 0.324), 1e-12);
}

#[test]
fn the_tip_s_place_gives_stun_roll_draw_and_side() {
    let simulator = open_table(Physics::pool());
    let hit = |side, height| {
        simulator.strike(ball(0.0, 0.0), Strike::new(2.0, xy(0.0, 7.0)).with_offset(side, height)).unwrap()
    };
    near_point(hit(0.0, 0.0).velocity, xy(0.0, 2.0 * 1.75 * 0.54 / (0.54 + 0.170097)), 1e-12);
    assert_eq!(hit(0.0, 0.0).spin, DVec3::ZERO);
    assert!(hit(0.0, 0.4).spin.abs_diff_eq(hit(0.0, 0.4).rolling(R).spin, 1e-12));
    assert!(hit(0.0, -0.4).spin.abs_diff_eq(-hit(0.0, 0.4).spin, 1e-12));
    near(hit(0.4, 0.0).spin.z, hit(0.4, 0.0).velocity.y / R, 1e-12);
}

#[test]
fn an_elastic_tip_loses_no_energy() {
    let strike = Strike::new(3.0, DVec2::X).with_offset(0.3, -0.4).with_cue_mass(0.5).with_tip_restitution(1.0);
    let physics = Physics::pool();
    let struck = open_table(physics).strike(ball(0.0, 0.0), strike).unwrap();
    let cue_speed = 3.0 - struck.velocity.x * physics.mass / 0.5;
    near(physics.energy(&struck) + 0.25 * cue_speed * cue_speed, 0.25 * 9.0, 1e-12);
}

#[test]
fn a_raised_cue_swerves_the_ball_towards_its_side() {
    let simulator = open_table(Physics::pool());
    let drift = |side, elevation| {
        let strike = Strike::new(1.5, DVec2::Y).with_offset(side, 0.0).with_elevation(elevation);
        play(&simulator, &[simulator.strike(ball(0.0, 0.0), strike).unwrap()]).final_balls()[0].position.x
    };
    assert!(drift(0.4, 0.5) > 0.1 && drift(-0.4, 0.5) < -0.1);
    near(drift(0.4, 0.0), 0.0, 1e-12);
    near(drift(0.0, 0.5), 0.0, 1e-12);
}

#[test]
fn a_preview_is_the_beginning_of_the_shot() {
    let (simulator, balls) = break_off(Game::EightBall, 1e-4);
    let (shot, preview) = (play(&simulator, &balls), simulator.preview(&balls, 1).unwrap());
    assert_eq!((preview.first_hit(0), preview.first_hit(1), preview.is_finished()), (Some(1), Some(0), false));
    assert_eq!(preview.events(), &shot.events()[..1]);
    assert_eq!(preview.final_balls(), shot.balls_at(preview.duration()));
    near(preview.path(0, 1e-3).last().unwrap().distance(balls[1].position), 2.0 * R, 1e-12);
}

#[test]
fn many_strikes_give_the_same_results_on_any_number_of_threads() {
    let (simulator, balls) = break_off(Game::NineBall, 1e-4);
    let mut strikes: Vec<Strike> = (0..60).map(|aim| Strike::new(4.0, xy(f64::from(aim) * 1e-3, 1.0))).collect();
    strikes[7] = Strike::new(4.0, DVec2::ZERO);
    let one_by_one = strikes.iter().map(|&strike| {
        let mut balls = balls.clone();
        balls[0] = simulator.strike(balls[0], strike)?;
        Ok(simulator.simulate(&balls)?.final_balls())
    });
    let wanted: Vec<Result<_, Error>> = one_by_one.collect();
    assert_eq!(wanted.iter().filter(|result| result.is_ok()).count(), 59);
    for threads in [0, 1, 3] {
        assert_eq!(simulator.try_strikes(&balls, 0, &strikes, threads, |shot| shot.final_balls()), wanted);
    }
    assert_eq!(simulator.try_strikes(&balls, 10, &strikes[..1], 1, drop), [Err(Error::NoBallToStrike)]);
}

#[test]
fn a_break_has_the_same_bits_on_every_platform() {
    let hashes = [0.0, 1e-4].map(|gap| {
        let (simulator, balls) = break_off(Game::EightBall, gap);
        let shot = play(&simulator, &balls);
        let mut numbers: Vec<f64> = shot.events().iter().flat_map(|event| [event.time, event.ball as f64]).collect();
        for ball in [shot.balls_at(0.5), shot.final_balls()].concat() {
            numbers.extend([ball.position, ball.velocity].iter().flat_map(DVec2::to_array));
            numbers.extend(ball.spin.to_array().into_iter().chain(ball.orientation.to_array()));
        }
        let bytes = numbers.into_iter().flat_map(f64::to_le_bytes);
        bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
    });
    assert_eq!(hashes.map(|hash| format!("{hash:016x}")), ["059b19b0e6997aaf", "878f2fbf778d8982"]);
}
