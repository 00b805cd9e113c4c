//! Actions and queries.

use muro::d2::{BodyDef, Shape};
use muro_scene::{Runner, SceneFile};
use serde_json::json;

use crate::{Trace, assert_near, numbers};

fn with(script: &str) -> Trace {
    Trace::of_text(&format!(
        r#####"dimensions = 2
        ticks = 6
        world = {{ gravity = [0, 0] }}
        body = [
            {{ name = "maze", kind = "static", shape = {{ type = "tiles", size = 1, rows = ["####", "#..#", "####"] }} }},
            {{ name = "puck", kind = "dynamic", shape = {{ type = "ball", radius = 0.25 }}, position = [9, 9], mass = 2 }},
            {{ name = "lift", kind = "kinematic", shape = {{ type = "box", size = 1 }}, position = [20, 0] }},
            {{ name = "cart", kind = "kinematic", shape = {{ type = "box", size = 1 }}, position = [20.5, 0], layers = ["rail"] }},
        ]
        {script}"#####
    ))
}

#[test]
fn an_action_applies_after_its_ticks_line() {
    let trace = with(
        r#"action = [
            { tick = 2, body = "puck", impulse = [120, 0] },
            { tick = 0, body = "lift", target = { position = [20, 5], rotation = 30 } },
        ]"#,
    );
    assert_near(
        &trace.route("puck").iter().map(|at| at[0]).collect::<Vec<_>>(),
        &[9., 9., 9., 10., 11., 12., 13.],
        1e-9,
    );
    assert_near(&trace.route("lift")[1], &[20.0, 5.0], 1e-9);
    assert_near(&[trace.end("lift")[1], trace.last("lift")["rotation"].as_f64().unwrap()], &[5.0, 30.0], 1e-6);
}

#[test]
fn a_refused_action_changes_nothing() {
    let untouched = with("");
    for keys in ["teleport = [0.5, 0.5]", r#"teleport = [1.5, 1.5], shape = { type = "ball", radius = 0.9 }"#] {
        let trace = with(&format!(r#"action = [{{ tick = 2, body = "puck", velocity = [1, 0], {keys} }}]"#));
        let refusals = trace.events("refused", "puck");
        assert_eq!((refusals.len(), refusals[0].0, &refusals[0].1["bodies"]), (1, 3, &json!(["puck", "maze"])));
        assert!(trace.0.iter().zip(&untouched.0).all(|(a, b)| a["hash"] == b["hash"] && a["bodies"] == b["bodies"]));
    }
}

#[test]
fn an_action_with_room_is_done_whole() {
    let trace = with(
        r#"action = [
            { tick = 0, body = "maze", tile = { cell = [3, 1], solid = false } },
            { tick = 0, body = "puck", teleport = [1.5, 1.5], shape = { type = "ball", radius = 0.4 }, velocity = [60, 0] },
        ]"#,
    );
    assert!(trace.events("refused", "puck").is_empty());
    assert_near(&trace.end("puck"), &[7.5, 1.5], 1e-9);
}

#[test]
fn queries_answer_in_their_tick_and_obey_their_filters() {
    let trace = with(
        r#"query = [
            { name = "cast", tick = 3, type = "cast", shape = { type = "ball", radius = 1 }, origin = [30, 0], direction = [-5, 0] },
            { name = "past", tick = 3, type = "ray", origin = [30, 0], direction = [-1, 0], except = "cart" },
            { name = "short", tick = 3, type = "ray", origin = [30, 0], direction = [-1, 0], max_distance = 8 },
            { name = "near", tick = 3, type = "overlap", shape = { type = "point" }, origin = [20.2, 0], layers = ["rail"] },
            { name = "pairs", tick = 3, type = "pairs" },
        ]"#,
    );
    let answers = &trace.0[3]["queries"];
    assert_eq!((&answers["cast"]["body"], &answers["past"]["body"]), (&json!("cart"), &json!("lift")));
    assert_near(&[answers["cast"]["distance"].as_f64().unwrap()], &[8.0], 1e-6);
    assert_near(&numbers(&answers["cast"]["normal"]), &[1.0, 0.0], 1e-6);
    assert_eq!((answers.get("short"), &answers["near"]), (Some(&json!(null)), &json!(["cart"])));
    assert_eq!((&answers["pairs"], &trace.0[4]["queries"]), (&json!([["cart", "lift"]]), &json!({})));
}

#[test]
fn a_spent_budget_stalls_and_names_no_body_twice() {
    let trace = Trace::of_text(
        r#"dimensions = 2
        ticks = 2
        world = { budget = 2, bounds = [[-1, -1], [1, 1]] }
        body = [{ name = "shot", kind = "dynamic", shape = { type = "point" }, velocity = [9000, 10], restitution = 1 }]"#,
    );
    let stalls = trace.events("stall", "shot");
    assert!(!stalls.is_empty() && stalls.iter().all(|(_, stall)| stall["bodies"][0] != stall["bodies"][1]));
}

#[test]
fn a_body_added_from_outside_is_seen_by_queries_but_left_out_of_the_trace() {
    let text = r#"dimensions = 2
        query = [{ name = "look", tick = 1, type = "ray", origin = [-5, 0], direction = [1, 0] }]"#;
    let mut runner = Runner::<muro::D2>::new(&SceneFile::from_text("a.toml", text).unwrap()).unwrap();
    runner.world_mut().add(BodyDef::kinematic(Shape::ball(1.0).unwrap())).unwrap();
    runner.step();
    let line = serde_json::to_value(runner.trace_line()).unwrap();
    assert_near(&numbers(&line["queries"]["look"]["point"]), &[-1.0, 0.0], 1e-9);
    assert_eq!(line["bodies"], json!({}));
}

#[test]
fn a_belt_is_switched_on_and_a_rule_decides_the_friction() {
    let trace = Trace::of_text(
        r#"dimensions = 2
        ticks = 30
        world = { gravity = [0, -10] }
        body = [
            { name = "belt", kind = "static", shape = { type = "box", size = [20, 2] }, position = [0, -1], friction = 0.2 },
            { name = "parcel", kind = "dynamic", shape = { type = "box", size = 1 }, position = [0, 0.5], combine_friction = "min" },
        ]
        action = [{ tick = 0, body = "belt", surface_velocity = [5, 0], rolling_resistance = 0 }]"#,
    );
    let speed = numbers(&trace.0[30]["bodies"]["parcel"]["velocity"])[0];
    assert!((speed - 1.0).abs() < 1e-3, "{speed}");
}
