//! What is solid in a model: the options, the conventions and the warnings.

use base64::Engine;
use glam::DVec3;
use muro_levels::{Convention, ErrorKind, Level, Loader};
use serde_json::{Value, json};

use crate::gltf::square;
use crate::{load, obj, solid_parts, tiled, warnings};

fn read(loader: Loader, file: &Value) -> Level {
    load(&loader, &[("a.gltf", &file.to_string())]).unwrap()
}

fn with_nodes(nodes: Value) -> Value {
    let mut file = square();
    (file["nodes"], file["scenes"]) = (nodes, json!([]));
    file
}

fn squares(names: &[&str]) -> Value {
    with_nodes(names.iter().map(|name| json!({ "name": name, "mesh": 0 })).collect())
}

/// By default all is solid, with a warning that `follow` and `solid` each settle.
fn check(file: &Value, convention: Convention, sign: &str, wanted: &[&str]) {
    let plain = read(Loader::new(), file);
    assert!(plain.as_model().unwrap().parts().iter().all(|part| part.solid));
    assert!(
        warnings(&plain).contains(sign) && warnings(&plain).contains(&format!("`{convention}`")),
        "{}",
        warnings(&plain)
    );
    let followed = read(Loader::new().follow([convention]), file);
    assert_eq!((solid_parts(&followed), &*warnings(&followed)), (wanted.to_vec(), ""));
    assert_eq!(warnings(&read(Loader::new().solid([wanted[0]]), file)), "");
}

#[test]
fn godots_suffixes_choose_the_walls() {
    let file =
        squares(&["Floor-colonly", "Grass", "Nav-navmesh", "Rock_COL.001", "Door$col left", "protocol", "Box-rigid"]);
    check(&file, Convention::Godot, "Nav-navmesh", &["Floor-colonly", "Rock_COL.001", "Door$col left"]);
    let nodes = json!([{ "name": "Sketch-noimp", "children": [1] }, { "name": "Wall", "mesh": 0 }, { "name": "Floor", "mesh": 0 }]);
    check(&with_nodes(nodes), Convention::Godot, "-noimp", &["Floor"]);
    assert_eq!(warnings(&read(Loader::new(), &squares(&["cart_wheel", "protocol"]))), "");
}

#[test]
fn a_convex_suffix_fills_a_hollow() {
    let corner = "o ramp-convcol\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nusemtl other\nf 1 2 4\n";
    let level = load(&Loader::new().follow([Convention::Godot]), &[("a.obj", corner)]).unwrap();
    assert_eq!((level.as_model().unwrap().solid_triangles().len(), solid_parts(&level).len()), (4, 1));
}

#[test]
fn unreals_collision_replaces_its_mesh_and_lods_go() {
    let file = squares(&["SM_Arch_LOD0", "UCX_SM_Arch_00", "SM_Arch_LOD1", "SM_Rock", "SM_Box_01", "UBX_SM_Box_01"]);
    check(&file, Convention::Unreal, "UCX_SM_Arch_00", &["UCX_SM_Arch_00", "SM_Rock", "UBX_SM_Box_01"]);
}

#[test]
fn extras_pass_down_to_children() {
    let nodes = json!([
        { "name": "zone", "mesh": 0, "extras": { "sensor": true }, "children": [1, 2] },
        { "name": "mist", "mesh": 0 },
        { "name": "post", "mesh": 0, "extras": { "solid": 1 } },
    ]);
    check(&with_nodes(nodes), Convention::Extras, "sensor", &["post"]);
}

#[test]
fn a_skin_keeps_its_bind_pose_unless_it_is_followed() {
    let with = |shift: f64| {
        let mut file =
            with_nodes(json!([{ "name": "door", "mesh": 0, "skin": 0 }, { "translation": [shift, 0, 0] }, {}]));
        file["skins"] = json!([{ "joints": [1, 2] }]);
        let data = base64::prelude::BASE64_STANDARD.encode([0, 1, 0, 0, 51, 204, 0, 0].repeat(4));
        file["buffers"][1] = json!({ "uri": format!("data:;base64,{data}") });
        file["bufferViews"][1] = json!({ "buffer": 1, "byteLength": 32, "byteStride": 8 });
        let accessor = |offset| json!({ "bufferView": 1, "byteOffset": offset, "componentType": 5121, "normalized": offset > 0, "count": 4, "type": "VEC4" });
        file["accessors"] = json!([file["accessors"][0], accessor(0), accessor(4)]);
        file["meshes"][0]["primitives"][0]["attributes"] = json!({ "POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2 });
        file
    };
    let left = |level: &Level| level.as_model().unwrap().bounds()[0].x;
    let (plain, posed) =
        (read(Loader::new(), &with(10.0)), read(Loader::new().follow([Convention::Skins]), &with(10.0)));
    assert!(left(&plain) == 0.0 && warnings(&plain).contains("`door`") && warnings(&plain).contains("`skins`"));
    assert!((left(&posed) - 2.0).abs() < 1e-12 && warnings(&posed).is_empty());
    assert_eq!(warnings(&read(Loader::new(), &with(0.0))), "");
}

#[test]
fn only_extensions_that_may_hold_walls_are_a_warning() {
    let mut file = square();
    file["extensionsUsed"] = json!(["KHR_materials_unlit", "KHR_lights_punctual"]);
    assert_eq!(warnings(&read(Loader::new(), &file)), "");
    file["extensionsUsed"] = json!(["OMI_collider"]);
    assert!(warnings(&read(Loader::new(), &file)).contains("`OMI_collider`"));
}

#[test]
fn a_scene_is_picked_by_name_or_number() {
    let mut file = squares(&["hall", "cellar"]);
    file["scenes"] = json!([{ "nodes": [0] }, { "name": "Below", "nodes": [1] }]);
    assert!(warnings(&read(Loader::new(), &file)).contains("`Below`"));
    for name in ["below", "1"] {
        let level = read(Loader::new().scene(name), &file);
        assert_eq!((solid_parts(&level), &*warnings(&level)), (vec!["cellar"], ""));
    }
    let error = load(&Loader::new().scene("2"), &[("a.gltf", &file.to_string())]).unwrap_err();
    assert!(error.kind() == ErrorKind::BadOption && error.to_string().contains("`Below`"));
}

#[test]
fn z_up_turns_the_level_and_its_markers() {
    let turn = std::f64::consts::FRAC_1_SQRT_2;
    let file = with_nodes(
        json!([{ "mesh": 0 }, { "name": "spawn", "translation": [1, 2, 3], "rotation": [0, 0, turn, turn] }]),
    );
    let level = read(Loader::new().z_up(true), &file);
    let (model, spawn) = (level.as_model().unwrap(), &level.as_model().unwrap().markers()[0]);
    assert_eq!((crate::vector_areas(model), spawn.position), (vec![DVec3::Y / 2.0; 2], DVec3::new(1.0, 3.0, -2.0)));
    assert!((spawn.rotation * DVec3::X).abs_diff_eq(DVec3::NEG_Z, 1e-12));
}

#[test]
fn a_parent_picks_its_children_and_a_g_line_names_several_groups() {
    let nodes = json!([{ "name": "Foliage", "children": [1] }, { "children": [2] }, { "name": "bush", "mesh": 0 }, { "name": "floor", "mesh": 0 }]);
    assert_eq!(solid_parts(&read(Loader::new().ignore(["foliage"]), &with_nodes(nodes))), ["floor"]);
    let text = "v 0 0 0\nv 1 0 0\nv 0 0 1\ng walls collision\nf 1 2 3\ng deco\nf 3 2 1\n";
    for name in ["collision", "walls collision"] {
        assert_eq!(solid_parts(&load(&Loader::new().solid([name]), &[("a.obj", text)]).unwrap()), ["walls collision"]);
    }
}

#[test]
fn also_solid_overrules_a_convention() {
    let loader = Loader::new().follow([Convention::Godot]).also_solid(["grass"]);
    assert_eq!(solid_parts(&read(loader, &squares(&["a-col", "grass", "moss"]))), ["a-col", "grass"]);
}

#[test]
fn damage_that_no_triangle_needs_is_a_warning() {
    let clean = crate::model("a.obj", obj::ROOM);
    for (damage, words) in
        [("v nan 0 0", "line 11"), ("v 1 2", "line 11"), ("v 1e30 0 0", "beyond"), ("f 1 2", "line 11")]
    {
        let level = load(&Loader::new(), &[("a.obj", &format!("{}{damage}", obj::ROOM))]).unwrap();
        assert!(warnings(&level).contains(words), "{damage}: {}", warnings(&level));
        assert_eq!(level.as_model().unwrap().shape().unwrap().digest(), clean.shape().unwrap().digest());
    }
}

#[test]
fn an_option_for_another_kind_of_level_is_refused() {
    let map = tiled::tmx(&tiled::layer("Walls", "2"));
    for (loader, file) in [
        (Loader::new().follow([Convention::Walkable]), ("a.obj", obj::ROOM)),
        (Loader::new().scene("0"), ("a.obj", obj::ROOM)),
        (Loader::new().follow([Convention::Godot]), ("a.tmx", &map)),
        (Loader::new().z_up(true), ("a.tmx", &map)),
    ] {
        assert_eq!(load(&loader, &[file, ("set.tsx", tiled::TILESET)]).unwrap_err().kind(), ErrorKind::BadOption);
    }
}
