//! What the keys of a scene mean.

use muro_scene::SceneFile;
use serde_json::json;

use crate::{Trace, assert_near, distance, numbers, speed};

const CROWD: &str = r#"
dimensions = 2
ticks = 30
world = { bounds = [[-4, 0], [4, 8]] }
[[body]]
name = "rain"
kind = "dynamic"
shape = { type = "ball", radius = 0.3 }
layers = ["wet"]
scatter = { count = 30, within = [[-4, 0], [4, 8]] }
random_speed = 20
[[body]]
name = "crate"
kind = "Dynamic"
shape = { type = "box", size = 1 }
layers = ["dry"]
position = [-2, 0.5]
grid = { count = [3, 2], spacing = [2, 1] }
[[body]]
name = "bar"
kind = "kinematic"
shape = { type = "capsule", from = [-1, 0], to = [1, 0], radius = 0.1 }
collides_with = ["wet"]
position = [0, 5]
angular_velocity = 90
"#;

#[test]
fn the_order_of_bodies_and_the_file_format_change_nothing() {
    let mut file = SceneFile::from_text("a.toml", CROWD).unwrap();
    let trace = Trace::of(&file);
    file.scene_mut().body.reverse();
    let json = SceneFile::from_text("a.json", &serde_json::to_string(file.scene()).unwrap()).unwrap();
    assert_eq!(json.scene(), file.scene());
    assert!(Trace::of(&json) == trace);
    assert_near(&[trace.last("bar")["rotation"].as_f64().unwrap()], &[45.0], 1e-6);
}

#[test]
fn copies_fill_a_grid_or_scatter_apart_by_their_seed() {
    let trace = Trace::of_text(CROWD);
    let start = |trace: &Trace, name: &str| trace.route(name).swap_remove(0);
    assert_eq!((trace.names().len(), start(&trace, "crate.4")), (37, vec![0.0, 1.5]));
    let drops: Vec<_> = (0..30).map(|copy| start(&trace, &format!("rain.{copy}"))).collect();
    assert!((0..30).all(|a| drops[..a].iter().all(|other| distance(&drops[a], other) > 0.6)));
    assert_near(&[speed(&trace.0[0]["bodies"]["rain.7"])], &[20.0], 1e-9);
    assert_ne!(start(&Trace::of_text(&CROWD.replace("random_speed", "seed = 1\nrandom_speed")), "rain.0"), drops[0]);
}

#[test]
fn every_shape_has_its_top_where_the_keys_say() {
    for (dimensions, shape, top) in [
        (2, r#"type = "ball", radius = 1.3"#, 1.2),
        (2, r#"type = "box", size = [4, 6]"#, 3.0),
        (2, r#"type = "room", size = 5"#, 2.5),
        (2, r#"type = "capsule", radius = 1.3, height = 4.6"#, 2.2),
        (2, r#"type = "hull", points = [[0, 0], [2, 0], [2, 4]]"#, 1.0),
        (2, r#"type = "polyline", points = [[0, 2], [0, 0], [1, 0]], closed = true"#, 1.0),
        (2, r#"type = "height_field", heights = [1, 3], spacing = 2"#, 1.5),
        (2, r##"type = "tiles", size = 2, rows = [".#", "#."]"##, 2.0),
        (2, r##"type = "tiles", size = 2, rows = ["/", "#"]"##, 2.5),
        (2, r##"type = "tiles", size = 2, rows = ['\', "#"]"##, 3.5),
        (
            2,
            r#"type = "compound", parts = [{ shape = { type = "box", size = [6, 2] }, rotation = 90, position = [0, 1] }]"#,
            4.0,
        ),
        (3, r#"type = "cylinder", radius = 1, height = 3"#, 1.5),
        (3, r#"type = "mesh", vertices = [[0, 1, 0], [3, 1, 0], [0, 1, 3]], triangles = [[0, 1, 2]]"#, 1.0),
        (3, r#"type = "height_field", heights = [0, 0, 4, 4], columns = 2, spacing = [1, 2]"#, 1.0),
        (3, r###"type = "voxels", size = 1, slices = [["#"], ["#"], [".#", "##"]]"###, 2.0),
        (
            3,
            r#"type = "compound", parts = [{ shape = { type = "box", size = [2, 2, 8] }, rotation = { axis = [3, 0, 0], degrees = 90 } }]"#,
            4.0,
        ),
        (
            3,
            r#"type = "compound", parts = [{ shape = { type = "box", size = [8, 2, 2] }, rotation = [0, 0, 1, 1] }]"#,
            4.0,
        ),
    ] {
        let (origin, direction) = (&[0.5, 9.0, 0.5][..dimensions], &[0, -2, 0][..dimensions]);
        let trace = Trace::of_text(&format!(
            r#"dimensions = {dimensions}
            ticks = 0
            body = [{{ name = "it", kind = "static", shape = {{ {shape} }} }}]
            query = [{{ name = "down", tick = 0, type = "ray", origin = {origin:?}, direction = {direction:?} }}]"#
        ));
        let found = numbers(&trace.0[0]["queries"]["down"]["point"])[1];
        assert!((found - top).abs() < 1e-9, "{shape}: {found}");
    }
}

#[test]
fn parts_locks_damping_gravity_and_layers_act() {
    let trace = Trace::of_text(
        r#"dimensions = 2
        world = { gravity = [0, -10] }
        body = [
            { name = "floor", kind = "static", shape = { type = "compound", parts = [
                { shape = { type = "polyline", points = [[-9, 0], [-5, 0], [0, 0]] } },
                { shape = { type = "polyline", points = [[0, 0], [9, 0]] }, restitution = 1 },
            ] } },
            { name = "dull", kind = "dynamic", shape = { type = "point" }, position = [-2, 1], velocity = [0, -5], gravity_scale = 0 },
            { name = "lively", kind = "dynamic", shape = { type = "point" }, position = [2, 1], velocity = [0, -5], gravity_scale = 0 },
            { name = "ghost", kind = "dynamic", shape = { type = "point" }, position = [4, 1], collides_with = ["other"] },
            { name = "slider", kind = "dynamic", shape = { type = "point" }, position = [6, 1], velocity = [1, 0], lock_translation = ["Y"], linear_damping = 1 },
        ]"#,
    );
    assert_near(&trace.end("dull"), &[-2.0, 0.0], 0.01);
    assert_near(&trace.end("lively"), &[2.0, 4.0], 0.01);
    assert_near(&trace.end("ghost"), &[4.0, -4.0], 0.1);
    assert_near(&trace.end("slider"), &[6.63, 1.0], 0.02);
}

#[test]
fn a_level_from_memory_keeps_one_name_for_all_its_bodies() {
    let map = r#"<map tilewidth="1" tileheight="1">
        <layer name="Walls" width="2" height="1"><data encoding="csv">1,1</data></layer>
        <objectgroup name="More"><object x="4" y="0" width="2" height="1"/></objectgroup></map>"#;
    let text = r#"dimensions = 2
        body = [
            { name = "cave", kind = "static", position = [0, 1], shape = { type = "level", path = "./maps/cave.tmx", solid = ["*"] } },
            { name = "drop", kind = "dynamic", shape = { type = "point" }, position = [1, 2], grid = { count = [2, 1], spacing = 4 } },
        ]"#;
    let file = SceneFile::from_text("a.toml", text).unwrap();
    assert!(Trace::try_of(&file).unwrap_err().to_string().contains("cave.tmx was not given"));
    let trace = Trace::of(&file.with_file("maps/cave.tmx", map));
    for name in ["drop.0", "drop.1"] {
        assert_eq!(trace.events("contact_begin", name)[0].1["bodies"], json!([name, "cave"]));
        assert_near(&trace.end(name)[1..], &[1.0], 0.01);
    }
}
