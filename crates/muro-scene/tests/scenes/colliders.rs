//! Colliders, and kinds of tile.

use muro_scene::SceneFile;
use serde_json::json;

use crate::{Trace, assert_mistake, assert_near, speed};

const CART: &str = r#"dimensions = 2
ticks = 30
world = { gravity = [0, 0] }
[[body]]
name = "wall"
kind = "static"
position = [5, 0]
collider = [{ name = "face", shape = { type = "box", size = [2, 9] }, position = [1, 0] }]
[[body]]
name = "cart"
kind = "dynamic"
shape = { type = "box", size = 1 }
velocity = [12, 0]
[[body.collider]]
name = "bumper"
shape = { type = "box", size = [0.5, 2] }
position = [1, 0]
rotation = 90
restitution = 1
density = 3000
"#;

#[test]
fn a_collider_has_its_own_place_material_and_mass_and_events_name_it() {
    let trace = Trace::of_text(CART);
    let hit = trace.events("contact_begin", "cart")[0].1;
    assert_eq!(hit["colliders"], json!(["bumper", "face"]));
    assert_near(&["time", "speed"].map(|key| hit[key].as_f64().unwrap()), &[0.25, 12.0], 1e-3);
    assert_near(&[hit["whole_impulse"].as_f64().unwrap() / 4000.0, speed(trace.last("cart"))], &[24.0, 12.0], 0.1);
}

#[test]
fn a_collider_meets_by_its_own_layers_or_only_senses() {
    let first_hit = |text: &str| Trace::of_text(text).events("contact_begin", "cart")[0].1["colliders"].clone();
    assert_eq!(first_hit(&format!("{CART}collides_with = []")), json!([null, "face"]));
    let picky = CART.replace(r#""face","#, r#""face", collides_with = ["default"],"#);
    assert_eq!(first_hit(&format!("{picky}layers = ['soft']")), json!([null, "face"]));
    let sensing = Trace::of_text(&CART.replace(r#""face","#, r#""face", sensor = true,"#));
    assert_eq!(sensing.events("sensor_enter", "cart")[0].1["colliders"], json!(["bumper", "face"]));
    assert!(sensing.events("contact_begin", "cart").is_empty());
}

#[test]
fn actions_add_and_remove_colliders_whole_or_not_at_all() {
    let run = |keys: &str| Trace::of_text(&format!("{CART}[[action]]\ntick = 1\nbody = 'cart'\n{keys}"));
    let first_hit = |trace: &Trace| trace.events("contact_begin", "cart")[0].1["colliders"][0].clone();
    let lance = |name| format!("add_collider = {{ name = '{name}', shape = {{ type = 'box', size = [6, 0.2] }} }}");
    assert_eq!(first_hit(&run("remove_collider = 'bumper'")), json!(null));
    assert_eq!(first_hit(&run(&lance("lance"))), "lance");
    assert!(run(&format!("remove_collider = 'bumper'\n{}", lance("bumper"))).events("refused", "cart").is_empty());
    for keys in [lance("bumper"), "remove_collider = 'face'".into()] {
        let trace = run(&format!("velocity = [0, 0]\n{keys}"));
        assert_eq!((trace.events("refused", "cart").len(), first_hit(&trace)), (1, json!("bumper")));
    }
}

#[test]
fn a_mistake_in_a_collider_names_its_key_and_line() {
    for (old, new, key, words) in [
        ("density = 3000", "density = -1", "density", "zero"),
        ("density = 3000", "density = 2\nsensor = true", "density", "weighs nothing"),
        ("restitution = 1", "friction = -1", "friction", "negative"),
        (r#""box", size = [0.5, 2]"#, r#""room", size = 3"#, "shape", "convex"),
        (r#""bumper""#, r#""""#, "name", "empty"),
    ] {
        assert_mistake(
            &CART.replace(old, new),
            new.lines().next().unwrap(),
            &format!("body[1].collider[0].{key}"),
            words,
        );
    }
    let more = |keys: &str| format!("{CART}{keys}");
    assert_mistake(&more("[[body.collider]]\nname = 'bumper'"), "'bumper'", "body[1].collider[1].name", "too");
    assert_mistake(
        &more("[[body.collider]]\nname = 'x'\ntiles = 'ice'"),
        "'ice'",
        "body[1].collider[1].tiles",
        "no kind",
    );
    let action = more("[[action]]\ntick = 0\nbody = 'cart'\nremove_collider = 'horn'");
    assert_mistake(&action, "horn", "action[0].remove_collider", "no collider named `horn`");
}

const RINK: &str = r#"dimensions = 2
[[body]]
name = "rink"
kind = "static"
shape = { type = "tiles", size = 1, rows = ["...~....", "========"], kinds = [
    { name = "ice", symbol = "=" },
    { name = "fog", symbol = "~", shape = { type = "box", size = 0.5 } },
] }
collider = [{ name = "slippery", tiles = "ice", friction = 0 }, { name = "mist", tiles = "FOG", sensor = true }]
[[body]]
name = "puck"
kind = "dynamic"
shape = { type = "box", size = 0.5 }
position = [1, 1.25]
velocity = [4, 0]
"#;

#[test]
fn kinds_of_tile_have_their_own_settings_and_events_name_the_tile() {
    let trace = Trace::of_text(RINK);
    assert_near(&trace.end("puck"), &[5.0, 1.25], 0.02);
    let entered = trace.events("sensor_enter", "puck")[0].1;
    assert_eq!(
        (&entered["tile"], &entered["colliders"][1]),
        (&json!({ "cell": [3, 1], "kind": "fog" }), &json!("mist"))
    );
    assert_near(&[entered["time"].as_f64().unwrap()], &[1.5 / 4.0], 1e-3);
    let action = "[[action]]\ntick = 0\nbody = 'rink'\ntile = { cell = [2, 1], solid = true, kind = 'fog' }";
    assert_eq!(
        Trace::of_text(&format!("{RINK}{action}")).events("sensor_enter", "puck")[0].1["tile"]["cell"],
        json!([2, 1])
    );
    assert_mistake(&RINK.replace(r#""=" }"#, "'#' }"), "'#'", "body[0].shape.kinds[0].symbol", "already has a meaning");
    assert_mistake(&RINK.replace("FOG", "ice"), "mist", "body[0].collider[0].tiles", "too");
}

#[test]
fn a_level_keeps_y_down_and_its_kinds() {
    let tmx = r#"<map width="1" height="4" tilewidth="1" tileheight="1">
        <tileset firstgid="1" tilewidth="1" tileheight="1"><tile id="0" type="water"/><tile id="1" type="rubber"/></tileset>
        <layer name="Walls" width="1" height="4"><data encoding="csv">0,0,1,2</data></layer></map>"#;
    let scene = r#"dimensions = 2
        world = { gravity = [0, 10] }
        [[body]]
        name = "ball"
        kind = "dynamic"
        shape = { type = "ball", radius = 0.2 }
        position = [0.5, 0.5]
        [[body]]
        name = "well"
        kind = "static"
        shape = { type = "level", path = "well.tmx", y_down = true, tile_kinds = true, sensors = ["water"] }
        collider = [{ name = "bed", tiles = "rubber", restitution = 1 }]"#;
    let run = |scene: &str| Trace::of(&SceneFile::from_text("a.toml", scene).unwrap().with_file("well.tmx", tmx));
    let trace = run(scene);
    assert_eq!(trace.events("sensor_enter", "ball")[0].1["tile"], json!({ "cell": [0, 2], "kind": "water" }));
    let bounce = trace.events("contact_begin", "ball")[0].1;
    assert_eq!((&bounce["tile"]["kind"], &bounce["colliders"][1]), (&json!("rubber"), &json!("bed")));
    assert!(trace.end("ball")[1] < 1.5);
    let mirrored = run(&scene.replace("y_down = true", "stretch = [1, -1]"));
    assert_near(&mirrored.end("ball"), &trace.end("ball"), 1e-6);
}
