//! A ball against one other ball, or one cushion.

use muro_billiards::{DVec3, Phase};

use super::*;

#[test]
fn a_thin_cut_is_hit_and_a_near_miss_is_not() {
    let simulator = open_table(without_cloth(ideal())).with_time_limit(1.0).unwrap();
    let cue = ball(0.0, 0.0).with_velocity(xy(10.0, 0.0));
    let shot = play(&simulator, &[cue, ball(1.0, 0.057)]);
    let [hit] = shot.events() else { panic!("{:?}", shot.events()) };
    near(hit.time, 0.0995862, 1e-7);
    near_point(shot.final_balls()[0].velocity, xy(9.947575, -0.722148), 1e-6);
    near_point(shot.final_balls()[1].velocity, xy(0.052425, 0.722148), 1e-6);
    assert_eq!(play(&simulator, &[cue, ball(1.0, 0.0572)]).events(), []);
}

#[test]
fn a_tenth_of_a_nanometre_decides_a_cut_from_far_away() {
    for (offset, count) in [(2.0 * R - 1e-10, 1), (2.0 * R + 1e-10, 0)] {
        let balls = [ball(-50.0, 0.0).with_velocity(xy(6.0, 0.0)), ball(20.0, offset)];
        assert_eq!(impacts(&play(&open_table(ideal()), &balls)).len(), count);
    }
}

#[test]
fn a_curving_ball_that_first_moves_away_comes_back_to_hit() {
    let cue = ball(0.0, 0.0).with_velocity(xy(0.5, 0.0)).with_spin(DVec3::NEG_Y * 200.0);
    let shot = play(&open_table(ideal()), &[cue, ball(-2.0 * R, 0.0)]);
    near(impacts(&shot)[0].time, 2.0 * 0.5 / (0.2 * 9.81), 1e-12);
}

#[test]
fn stun_shots_part_at_ninety_degrees() {
    for offset in [0.2, 0.7, 1.0, 1.6, 1.9] {
        // Backspin that the cloth has just worn away on arrival.
        let travel = 0.3 - R * f64::sqrt(4.0 - offset * offset);
        let lost = 2.0 - (4.0 - 2.0 * 0.2 * 9.81 * travel).sqrt();
        let cue = ball(0.0, 0.0).with_velocity(xy(2.0, 0.0)).with_spin(DVec3::NEG_Y * (2.5 * lost / R));
        let shot = play(&open_table(ideal()), &[cue, ball(0.3, offset * R)]);
        let (contact, end) = (shot.balls_at(impacts(&shot)[0].time), shot.final_balls());
        let [cue, object] = [0, 1].map(|ball| end[ball].position - contact[ball].position);
        near(degrees_between(cue, object), 90.0, 1e-6);
    }
}

#[test]
fn rolling_shots_deflect_by_about_thirty_degrees() {
    for (offset, rule) in [(0.5, 27.3), (1.0, 33.7), (1.5, 27.3)] {
        let cue = ball(0.0, 0.0).with_velocity(xy(1.0, 0.0)).rolling(R);
        let shot = play(&open_table(ideal()), &[cue, ball(0.3, offset * R)]);
        let rolls = |event: &&Event| event.ball == 0 && event.kind == EventKind::PhaseChange(Phase::Rolling);
        let velocity = shot.ball_at(0, shot.events().iter().find(rolls).unwrap().time).unwrap().velocity;
        let (sine, deflection) = (offset / 2.0, degrees_between(velocity, DVec2::X));
        near(deflection, libm::atan2(sine * (1.0 - sine * sine).sqrt(), sine * sine + 0.4).to_degrees(), 1e-9);
        near(deflection, rule, 0.5);
    }
}

#[test]
fn exactly_head_on_follow_runs_through_and_draw_comes_back() {
    for (spin, sign) in [(150.0, 1.0), (-150.0, -1.0)] {
        let cue = ball(0.0, 0.0).with_velocity(xy(2.0, 0.0)).with_spin(DVec3::Y * spin);
        let shot = play(&open_table(ideal()), &[cue, ball(0.3, 0.0)]);
        let [hit] = impacts(&shot)[..] else { panic!("{:?}", shot.events()) };
        let contact = shot.balls_at(hit.time);
        near(contact[0].position.x, 0.3 - 2.0 * R, 1e-14);
        assert_eq!(contact[0].velocity, DVec2::ZERO);
        let end = shot.final_balls()[0].position;
        assert!((end.x - 0.3) * sign > 1.0 && end.y == 0.0, "{end}");
    }
}

#[test]
fn friction_throws_the_object_ball_and_passes_spin_on() {
    let simulator = open_table(without_cloth(Physics::pool())).with_time_limit(1.0).unwrap();
    let object = |side: f64| {
        let cue = ball(0.0, 0.0).with_velocity(xy(1.0, 0.0)).with_spin(DVec3::Z * side);
        play(&simulator, &[cue, ball(0.3, 0.0)]).final_balls()[1]
    };
    // Much side slips throughout, and a little grips. Right side throws to the left.
    near_point(object(100.0).velocity, xy(0.975, 0.05 * 0.975), 1e-12);
    near_point(object(2.0).velocity, xy(0.975, 2.0 * R / 7.0), 1e-12);
    near(object(2.0).spin.z, -2.0 * 5.0 / 14.0, 1e-12);
}

#[test]
fn a_slow_ball_bounces_off_a_mirror_cushion() {
    let simulator = small_table(without_cloth(ideal())).with_time_limit(1.0).unwrap();
    let start = xy(1.27 - R - 0.1, 1.0);
    let shot = play(&simulator, &[Ball::at(start).with_velocity(xy(0.2, 0.1))]);
    near(shot.events()[0].time, 0.5, 1e-12);
    assert!(matches!(shot.events()[0].kind, EventKind::CushionHit { cushion: 1, jaw: false, .. }));
    near_point(shot.final_balls()[0].position - start, xy(0.015, 0.1), 1e-12);
    near_point(shot.final_balls()[0].velocity, xy(-0.17, 0.1), 1e-12);
    assert!(!shot.is_finished());
}

#[test]
fn a_han_cushion_answers_to_side() {
    let rebound = |side: f64| {
        let cue = ball(0.6, 2.54 - R).with_velocity(xy(0.0, 2.0)).with_spin(DVec3::Z * side);
        small_table(Physics::pool()).preview(&[cue], 1).unwrap().final_balls()[0]
    };
    // Without spin the nose, at a sine of 0.28 and a cosine of 0.96, grips the ball.
    let (push, grip) = (1.85 * 2.0 * 0.96, 2.0 / 7.0 * 2.0 * 0.28);
    near_point(rebound(0.0).velocity, xy(0.0, 2.0 - push * 0.96 - grip * 0.28), 1e-12);
    near(rebound(0.0).spin.x, 2.5 * grip / R, 1e-9);
    near(rebound(30.0).velocity.x, 2.0 / 7.0 * 30.0 * R * 0.96, 1e-12);
    near(rebound(-30.0).velocity.x, -rebound(30.0).velocity.x, 1e-12);
}
