//! Bad scenes are refused, with the place of the mistake.

use muro_scene::{DocumentError, SceneFile};

use crate::Trace;

const SCENE: &str = r#"dimensions = 2
[world]
tick_rate = 60
[[body]]
name = "rock"
kind = "static"
shape = { type = "box", size = [2, 2] }
[[body]]
name = "miner"
kind = "dynamic"
shape = { type = "ball", radius = 0.5 }
position = [0, 3]
mass = 1
[[action]]
tick = 2
body = "miner"
velocity = [1, 0]
[[query]]
name = "look"
tick = 1
type = "ray"
origin = [0, 9]
direction = [0, -1]
"#;

fn run(text: &str) -> Result<Trace, DocumentError> {
    Trace::try_of(&SceneFile::from_text("bad.toml", text)?)
}

#[test]
fn each_mistake_names_its_key_line_and_cause() {
    assert_eq!(run(SCENE).unwrap().0.len(), 61);
    let scatter = |count| format!("scatter = {{ count = {count}, within = [[0, 0], [1, 1]] }}");
    for (old, new, key, line, words) in [
        ("dimensions = 2", "dimensions = 4", "dimensions", 1, "2 or 3"),
        ("tick_rate = 60", "tick_rate = 0", "world.tick_rate", 3, "0.01"),
        ("tick_rate = 60", "cell_size = 1", "world.cell_size", 3, "grid"),
        ("tick_rate = 60", "bounds = [[0, 0], [0, 1]]", "world.bounds", 3, "zero"),
        ("\"static\"", "\"fixed\"", "body[0].kind", 6, "static, kinematic"),
        ("[2, 2]", "[2, 2, 2]", "body[0].shape.size", 7, "needs 2 numbers"),
        ("\"box\", size = [2, 2]", "\"cylinder\"", "body[0].shape.type", 7, "3D shape"),
        ("\"rock\"", "\"miner\"", "body[1].name", 9, "named `miner` too"),
        ("0.5", "-0.5", "body[1].shape.radius", 11, "`miner`"),
        ("radius", "height", "body[1].shape.height", 11, "does not apply"),
        (", radius = 0.5", "", "body[1].shape.radius", 11, "missing"),
        ("[0, 3]", "[0, 1]", "body[1].position", 12, "inside `rock`"),
        ("[0, 3]", "[0, 1e300]", "body[1].position", 12, "1e15"),
        ("mass = 1", "mass = 0", "body[1].mass", 13, "zero"),
        ("mass = 1", "mas = 1", "body[1].mas", 13, "unknown"),
        ("mass = 1", "rotation = [0, 0, 0, 1]", "body[1].rotation", 13, "degrees in 2D"),
        ("mass = 1", "restitution = -2", "body[1].restitution", 13, "negative"),
        ("mass = 1", "rolling_resistance = -1", "body[1].rolling_resistance", 13, "negative"),
        ("mass = 1", "combine_friction = \"most\"", "body[1].combine_friction", 13, "max"),
        ("mass = 1", "controller = {}", "body[1].controller", 13, "a dynamic body"),
        ("mass = 1", &scatter(50), "body[1].scatter", 13, "room for only"),
        ("mass = 1", &scatter(i64::MAX), "body[1]", 8, "1,000,000"),
        ("body = \"miner\"", "body = \"minor\"", "action[0].body", 16, "no body named `minor`"),
        ("velocity", "walk", "action[0].walk", 17, "a dynamic body"),
        ("velocity = [1, 0]", "", "action[0]", 14, "does nothing"),
        ("velocity = [1, 0]", "shape = { type = \"room\", size = 1 }", "action[0].shape", 17, "convex"),
        ("[0, -1]", "[0, 0]", "query[0].direction", 23, "zero"),
        ("\"ray\"", "\"cast\"", "query[0].shape", 18, "missing"),
    ] {
        let error = run(&SCENE.replace(old, new)).map(drop).expect_err(new);
        assert_eq!((error.key(), error.line()), (Some(key), Some(line)), "{error}");
        assert!(error.message().contains(words) && error.to_string().starts_with("bad.toml"), "{error}");
    }
}

#[test]
fn a_refusal_of_the_engine_points_at_the_key_of_its_field() {
    let ball = r#""ball", radius = 0.5"#;
    for (old, new, key, line) in [
        ("tick_rate = 60", "substeps = 0", "world.substeps", 3),
        ("tick_rate = 60", "units_per_metre = 0", "world.units_per_metre", 3),
        ("tick_rate = 60", "history = 100001", "world.history", 3),
        ("tick_rate = 60", "budget = 10001", "world.budget", 3),
        ("tick_rate = 60", "broad_phase = \"grid\"\ncell_size = 0", "world.cell_size", 4),
        (ball, r#""capsule", radius = 1, height = 1"#, "body[1].shape.height", 11),
        (ball, r#""room", size = 1"#, "body[1].shape", 11),
        ("mass = 1", "mass = 1\ninertia = 0", "body[1].inertia", 14),
        ("mass = 1", "density = 0", "body[1].density", 13),
        ("mass = 1", "friction = 1\nground_friction = -1", "body[1].ground_friction", 14),
        ("mass = 1", "velocity = [1, 0]\nangular_velocity = 1e300", "body[1].angular_velocity", 14),
        ("mass = 1", "linear_damping = -1", "body[1].linear_damping", 13),
        ("\"static\"", "\"static\"\none_way = [0, 0]", "body[0].one_way", 7),
    ] {
        let error = run(&SCENE.replace(old, new)).map(drop).expect_err(new);
        assert_eq!((error.key(), error.line()), (Some(key), Some(line)), "{error}");
    }
}

#[test]
fn a_json_mistake_gives_its_line_once() {
    let error = SceneFile::from_text("bad.json", "{\n\"dimensions\": true}").map(drop).unwrap_err();
    assert_eq!(error.to_string(), "bad.json, line 2: dimensions: invalid type: boolean `true`, expected usize");
}

#[test]
fn the_order_of_bodies_does_not_choose_the_mistake() {
    let mut file = SceneFile::from_text("bad.toml", &SCENE.replace("0.5", "-0.5").replace("[2, 2]", "-2")).unwrap();
    let first = Trace::try_of(&file).unwrap_err();
    file.scene_mut().body.reverse();
    assert_eq!(Trace::try_of(&file).unwrap_err().message(), first.message());
}

#[test]
fn a_sixty_fifth_layer_is_refused() {
    let with = |count| {
        SCENE.replace("mass = 1", &format!("layers = {:?}", Vec::from_iter((0..count).map(|n: u8| n.to_string()))))
    };
    assert!(run(&with(63)).is_ok());
    assert!(run(&with(64)).unwrap_err().message().contains("63 layers"));
}
