use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use serde_json::{Value, json};

use crate::scratch;

const MAP: &str = r#"<map tilewidth="8" tileheight="8">
  <layer name="Walls" width="2" height="1"><data encoding="csv">1,1</data></layer>
  <objectgroup name="Actors"><object name="Hero" x="4" y="-2"><point/></object></objectgroup>
</map>"#;

fn inspect(folder: &Path, arguments: &[&str]) -> Output {
    fs::write(folder.join("a.tmx"), MAP).unwrap();
    Command::new(env!("CARGO_BIN_EXE_muro")).current_dir(folder).arg("inspect").args(arguments).output().unwrap()
}

#[test]
fn inspect_shows_layers_points_and_a_picture() {
    let folder = scratch("inspect");
    let report: Value = serde_json::from_slice(&inspect(&folder, &["a.tmx", "--json"]).stdout).unwrap();
    assert_eq!((&report["cells"], &report["bounds"]), (&json!(2), &json!([[0.0, -8.0], [16.0, 2.0]])));
    let text = String::from_utf8(inspect(&folder, &["a.tmx", "--picture", "a.SVG"]).stdout).unwrap();
    assert!(text.contains("solid (by name)") && text.contains("(4, 2)"), "{text}");
    assert!(fs::read_to_string(folder.join("a.SVG")).unwrap().contains(">Hero</text>"));
}

#[test]
fn bad_input_exits_with_2_and_keeps_the_old_picture() {
    let folder = scratch("inspect-refused");
    fs::write(folder.join("a.png"), "old").unwrap();
    let output = inspect(&folder, &["a.tmx", "--solid", "Floor", "--picture", "a.png"]);
    assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0));
    assert!(String::from_utf8_lossy(&output.stderr).contains("a.tmx: solid: nothing in the level is named `Floor`"));
    assert_eq!(fs::read(folder.join("a.png")).unwrap(), b"old");
}

#[test]
fn the_picture_of_a_huge_map_grows_with_its_pixels_and_not_its_cells() {
    let folder = scratch("inspect-huge");
    let data = vec![[vec![1; 250], vec![0; 250]].concat(); 1000].concat();
    let layer = json!({ "type": "tilelayer", "name": "Walls", "width": 500, "height": 1000, "data": data });
    fs::write(folder.join("a.tmj"), json!({ "tilewidth": 8, "tileheight": 8, "layers": [layer] }).to_string()).unwrap();
    assert!(inspect(&folder, &["a.tmj", "--picture", "a.svg"]).status.success());
    let paths = fs::read_to_string(folder.join("a.svg")).unwrap().matches('Z').count();
    assert!((1000..1200).contains(&paths), "{paths}");
}

#[test]
fn colliders_are_counted_apart_from_meshes() {
    let folder = scratch("inspect-colliders");
    let node = json!({ "extensions": { "OMI_physics_body": { "collider": { "shape": 0 } } } });
    let file = json!({ "nodes": [node], "extensions": { "OMI_physics_shape": { "shapes": [{ "type": "box" }] } } });
    fs::write(folder.join("a.gltf"), file.to_string()).unwrap();
    let report: Value = serde_json::from_slice(&inspect(&folder, &["a.gltf", "--json"]).stdout).unwrap();
    assert_eq!([&report["triangles"], &report["collider_triangles"]], [0, 12]);
}
