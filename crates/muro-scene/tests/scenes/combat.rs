//! Hitboxes and rewound queries.

use muro_scene::SceneFile;
use serde_json::json;

use crate::{Trace, assert_near};

const DUEL: &str = r#"dimensions = 2
ticks = 6
world = { history = 4 }
[[body]]
name = "knight"
kind = "kinematic"
[[body.hitbox]]
name = "blade"
role = "hit"
team = "blue"
shape = { type = "capsule", radius = 0.02, from = [0, 0], to = [1.5, 0] }
keys = [{ time = 0, rotation = -60 }, { time = 0.01, rotation = 60 }]
active = [[0, 0.01]]
[[body]]
name = "foe"
kind = "static"
position = [1.2, 0]
hitbox = [{ name = "head", role = "hurt", team = "red", shape = { type = "ball", radius = 0.05 } }]
[[action]]
tick = 3
body = "knight"
hitbox = { name = "blade", restart = true }
[[action]]
tick = 4
body = "foe"
teleport = [9, 9]
[[query]]
name = "shot"
tick = 6
type = "ray"
origin = [1.2, -1]
direction = [0, 1]
rewind_to = 2.5
"#;

#[test]
fn hits_and_rewound_shots_name_their_boxes() {
    let trace = Trace::of_text(DUEL);
    let [(1, hit), (4, _)] = trace.events("hit", "foe")[..] else { panic!("not one hit for each swing") };
    assert_eq!(
        [&hit["bodies"], &hit["hitbox"], &hit["hurtbox"]],
        [&json!(["knight", "foe"]), &json!("blade"), &json!("head")]
    );
    let shot = &trace.0[6]["queries"]["shot"];
    assert_eq!([&shot["body"], &shot["hurtbox"]], ["foe", "head"]);
    assert_near(&[&hit["time"], &shot["distance"]].map(|own| own.as_f64().unwrap()), &[0.00472132, 0.95], 1e-7);
    assert!(Trace::of_text(&DUEL.replace("red", "blue")).events("hit", "foe").is_empty());
}

#[test]
fn mistakes_in_boxes_name_their_key() {
    for (old, new, wanted) in [
        ("rewind_to = 2.5", "rewind_to = 1.5", "outside the history"),
        ("time = 0.01", "time = -1", "hitbox[0].keys"),
        ("time = 0,", "time = 0, scale = 0,", "keys[0].scale"),
        ("[[0, 0.01]]", "[[1, 0.01]]", "active[0]"),
        ("team = \"red\"", "clashes = true", "does not apply to a hurtbox"),
        ("team = \"red\"", "owner = \"nobody\"", "no body named `nobody`"),
        ("\"blade\", restart", "\"axe\", restart", "no hitbox named `axe`"),
    ] {
        let file = SceneFile::from_text("test.toml", &DUEL.replace(old, new)).unwrap();
        let message = Trace::try_of(&file).unwrap_err().to_string();
        assert!(message.contains(wanted), "{message}");
    }
}
