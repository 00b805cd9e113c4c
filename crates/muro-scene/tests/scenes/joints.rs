//! Joints in scenes: their keys, the actions on them, and the trace.

use muro_scene::SceneFile;
use serde_json::json;

use crate::{Trace, assert_near};

const SCENE: &str = r#"dimensions = 2
ticks = 120
[[joint]]
name = "elbow"
type = "hinge"
bodies = ["post", "arm"]
anchor = [0, 0]
motor = { target = 30, max_force = 500 }
[[action]]
tick = 60
joint = "elbow"
motor = { speed = 720, max_force = 1e5 }
[[body]]
name = "post"
kind = "static"
shape = { type = "ball", radius = 0.1 }
collides_with = []
[[body]]
name = "arm"
kind = "dynamic"
shape = { type = "box", size = [2, 0.1] }
position = [1, 0]
mass = 10
"#;

#[test]
fn a_motor_goes_by_degrees_and_the_trace_gives_the_load() {
    let trace = Trace::of_text(SCENE);
    let read = |tick: usize, key: &str| trace.0[tick]["joints"]["elbow"][key].as_f64().unwrap();
    assert_near(&["position", "force", "torque"].map(|key| read(60, key)), &[30.0, 98.1, 98.1 * 0.75f64.sqrt()], 0.5);
    assert_near(&[read(120, "position")], &[750.0], 5.0);
}

#[test]
fn a_broken_joint_leaves_the_trace_and_refuses_actions() {
    let trace = Trace::of_text(&SCENE.replace("anchor = [0, 0]", "anchor = [0, 0]\nbreak_torque = 50"));
    let (tick, event) = trace.events("joint_break", "arm")[0];
    assert_eq!((tick, &event["joint"], &trace.0[1]["joints"]), (1, &json!("elbow"), &json!(null)));
    assert_eq!([&trace.0[61]["events"][0]["type"], &trace.0[61]["events"][0]["joint"]], ["refused", "elbow"]);
    assert!(trace.end("arm")[1] < -15.0);
}

#[test]
fn each_mistake_names_its_key_line_and_cause() {
    for (old, new, key, line, words) in [
        ("\"hinge\"", "\"pin\"", "joint[0].type", 5, "weld"),
        ("\"post\", \"arm\"", "\"post\", \"leg\"", "joint[0].bodies", 6, "no body named `leg`"),
        ("\"post\", \"arm\"", "\"arm\", \"arm\"", "joint[0].bodies", 6, "`arm`"),
        ("\"post\", \"arm\"", "\"arm\"", "joint[0].bodies", 6, "needs 2"),
        ("anchor = [0, 0]", "anchor = [0, 0, 0]", "joint[0].anchor", 7, "needs 2 numbers"),
        ("anchor = [0, 0]", "", "joint[0].anchor", 3, "missing"),
        ("motor = { target = 30, max_force = 500 }", "length = 2", "joint[0].length", 8, "does not apply"),
        ("motor = { target = 30, max_force = 500 }", "limits = [9, 1]", "joint[0].limits", 8, "low"),
        ("max_force = 500", "max_force = -1", "joint[0].motor.max_force", 8, "negative"),
        ("joint = \"elbow\"", "joint = \"knee\"", "action[0].joint", 11, "no joint named `knee`"),
        ("motor = { speed = 720, max_force = 1e5 }", "length = 1", "action[0].length", 12, "rod"),
    ] {
        let file = SceneFile::from_text("bad.toml", &SCENE.replace(old, new));
        let error = file.and_then(|file| Trace::try_of(&file)).map(drop).expect_err(new);
        assert_eq!((error.key(), error.line()), (Some(key), Some(line)), "{error}");
        assert!(error.message().contains(words), "{error}");
    }
}
