//! Ignoring, finding room, streaming, explosions and the tick rate.

use crate::{Trace, assert_mistake, assert_near, numbers, speed};

/// `@wall` and `@ball` stand for further keys of those bodies.
const SCENE: &str = "dimensions = 2
ticks = 10
world = { gravity = [0, 0] }
[[body]]
name = 'wall'
kind = 'static'
shape = { type = 'box', size = [2, 20] }
position = [3, 0]
@wall
[[body]]
name = 'ball'
kind = 'dynamic'
shape = { type = 'ball', radius = 0.5 }
@ball
";

fn scene(wall: &str, ball: &str, action: &str) -> String {
    let action = if action.is_empty() { String::new() } else { format!("[[action]]\ntick = 2\n{action}") };
    SCENE.replace("@wall", wall).replace("@ball", ball) + &action
}

fn run(wall: &str, ball: &str, action: &str) -> Trace {
    Trace::of_text(&scene(wall, ball, action))
}

#[test]
fn a_body_passes_what_it_ignores() {
    let end = |wall, action| run(wall, "velocity = [30, 0]", action).end("ball")[0];
    let ends = [end("", ""), end("ignore = ['ball']", ""), end("", "body = 'ball'\nignore = ['wall']")];
    assert_near(&ends, &[1.5, 5.0, 5.0], 0.02);
    assert_near(&[end("ignore = ['ball']", "body = 'wall'\nignore = []")], &[1.5], 0.02);
}

#[test]
fn a_body_is_placed_within_a_distance_or_refused() {
    assert_near(&run("", "position = [1.9, 0]\nwithin = 1", "").end("ball"), &[1.5, 0.0], 0.02);
    assert_mistake(
        &scene("", "position = [1.9, 0]\nwithin = 0.1", ""),
        "1.9",
        "body[1].position",
        "no room within 0.1",
    );
    for (change, x) in [("teleport = [1.9, 0]", 1.5), ("shape = { type = 'ball', radius = 2.4 }", -0.4)] {
        assert_near(&run("", "", &format!("body = 'ball'\n{change}\nwithin = 1")).end("ball"), &[x, 0.0], 0.02);
        assert_eq!(run("", "", &format!("body = 'ball'\n{change}\nwithin = 0.1")).events("refused", "wall").len(), 1);
    }
}

#[test]
fn a_streamed_wall_blocks_but_is_not_in_the_hash() {
    let hash = |keys: &str| Trace::of_text(&scene(keys, "", "")).0[0]["hash"].clone();
    assert_ne!(hash(""), hash("rotation = 5"));
    assert_eq!(hash("streamed = true"), hash("streamed = true\nrotation = 5"));
    assert_near(&run("streamed = true", "velocity = [30, 0]", "").end("ball"), &[1.5, 0.0], 0.02);
}

#[test]
fn an_explosion_throws_what_it_sees() {
    let blow = |keys: &str| run("", "", &format!("explosion = {{ radius = 9, impulse_per_area = 5000, {keys} }}"));
    let trace = blow("centre = [1, 0], core = 2");
    let (tick, blast) = trace.events("blast", "ball")[0];
    assert_eq!((tick, blast["strength"].as_f64()), (3, Some(1.0)));
    let velocity = -blast["impulse"].as_f64().unwrap() / (250.0 * std::f64::consts::PI);
    assert!(velocity < -4.0);
    assert_near(&numbers(&trace.last("ball")["velocity"]), &[velocity, 0.0], 1e-6);
    assert_near(&[speed(blow("centre = [1, 0], max_speed = 2").last("ball"))], &[2.0], 1e-6);
    for keys in ["centre = [5, 0]", "centre = [1, 0], except = 'ball'", "centre = [1, 0], layers = ['other']"] {
        assert_eq!(speed(blow(keys).last("ball")), 0.0, "{keys}");
    }
}

#[test]
fn time_goes_on_from_a_change_of_tick_rate() {
    let trace = run("", "velocity = [0, 1]", "tick_rate = 10");
    let time = 2.0 / 60.0 + 0.8;
    assert_near(&[trace.0[10]["time"].as_f64().unwrap(), trace.end("ball")[1]], &[time, time], 1e-12);
}

#[test]
fn what_would_not_be_obeyed_is_refused() {
    let explosion = |keys| format!("explosion = {{ centre = [0, 0], impulse_per_area = 1, {keys} }}");
    for (wall, ball, action, mark, key, words) in [
        ("within = 1", "", "", "within", "body[0].within", "a static body"),
        ("", "streamed = true", "", "streamed", "body[1].streamed", "a dynamic body"),
        ("", "ignore = ['ball']", "", "ignore", "body[1].ignore", "itself"),
        ("", "ignore = ['all']", "", "ignore", "body[1].ignore", "no body named `all`"),
        (
            "",
            "ignore = ['ball']\ngrid = { count = [50, 50], spacing = -2 }",
            "",
            "ignore",
            "body[1].ignore",
            "1,000,000",
        ),
        ("streamed = true", "", "body = 'wall'\nfriction = 1", "body = 'wall'", "action[0].body", "streamed"),
        ("", "", "body = 'ball'\nwithin = 1", "within", "action[0].within", "needs `teleport` or `shape`"),
        ("", "", "body = 'ball'\ntick_rate = 1", "body = 'ball'", "action[0].body", "whole world"),
        ("", "", "tick_rate = 0", "tick_rate", "action[0].tick_rate", "0.01"),
        ("", "", &explosion("radius = 0"), "explosion", "action[0].explosion.radius", "zero"),
        ("", "", &explosion("radius = 1, core = 2"), "explosion", "action[0].explosion.core", "radius"),
    ] {
        assert_mistake(&scene(wall, ball, action), mark, key, words);
    }
}
