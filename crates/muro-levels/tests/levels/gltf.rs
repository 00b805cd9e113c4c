use base64::Engine;
use glam::DVec3;
use muro_levels::Loader;
use serde_json::{Value, json};

use crate::{model, vector_areas};

/// A unit square in strip order as normalised bytes, four to the vertex, and then four indices.
const BUFFER: [u8; 20] = [0, 0, 0, 9, 255, 0, 0, 9, 0, 255, 0, 9, 255, 255, 0, 9, 0, 1, 3, 2];

pub fn square() -> Value {
    let uri = format!("data:application/octet-stream;base64,{}", base64::prelude::BASE64_STANDARD.encode(BUFFER));
    json!({
        "asset": { "version": "2.0" },
        "extensionsRequired": ["EXT_texture_webp"],
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "name": "square", "primitives": [{ "attributes": { "POSITION": 0 }, "mode": 5 }] }],
        "accessors": [
            { "bufferView": 0, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC3" },
            { "bufferView": 1, "componentType": 5121, "count": 4, "type": "SCALAR" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 16, "byteStride": 4 }, { "buffer": 0, "byteOffset": 16, "byteLength": 4 }],
        "buffers": [{ "uri": uri }, { "uri": "missing-images.bin" }],
    })
}

pub fn glb() -> Vec<u8> {
    let mut file = square();
    file["buffers"][0] = json!({});
    let text = file.to_string();
    let word = |number: usize| (number as u32).to_le_bytes();
    [
        &b"glTF"[..],
        &word(2),
        &word(48 + text.len()),
        &word(text.len()),
        b"JSON",
        text.as_bytes(),
        &word(20),
        b"BIN\0",
        &BUFFER,
    ]
    .concat()
}

#[test]
fn strips_fans_and_glb_give_the_same_square() {
    let mut fan = square();
    fan["meshes"][0]["primitives"] = json!([{ "attributes": { "POSITION": 0 }, "indices": 1, "mode": 6 }, { "attributes": { "POSITION": 0 }, "mode": 1 }]);
    let binary = Loader::new().load_bytes("A.GLB", &glb(), |_| None).unwrap();
    for model in
        [&model("a.gltf", &square().to_string()), &model("a.json", &fan.to_string()), binary.as_model().unwrap()]
    {
        assert_eq!(vector_areas(model), [DVec3::Z / 2.0; 2]);
    }
}

#[test]
fn nodes_place_instances_and_markers_and_mirrors_keep_their_front() {
    let mut file = square();
    file["nodes"] = json!([
        { "children": [1, 2, 3], "translation": [10, 0, 0], "rotation": [0, 0, 1, 0] },
        { "name": "mirrored", "mesh": 0, "scale": [-2, 1, 1] },
        { "mesh": 0, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 3, 1] },
        { "name": "spawn", "translation": [1, 2, 3] },
        { "name": "outside the scene", "mesh": 0 },
    ]);
    let model = model("a.gltf", &file.to_string());
    assert_eq!(vector_areas(&model), [1.0, 1.0, 0.5, 0.5].map(|area| DVec3::Z * area));
    assert_eq!(model.bounds().map(|corner| corner.to_array()), [[9.0, -1.0, 0.0], [12.0, 0.0, 3.0]]);
    assert_eq!([1, 2].map(|triangle| &*model.part_of(triangle).unwrap().name), ["mirrored", "square"]);
    assert_eq!(model.markers()[0].position.to_array(), [9.0, -2.0, 3.0]);
}

#[test]
fn sparse_values_morph_weights_and_gpu_instances_apply() {
    let mut file = square();
    let sparse = json!({ "count": 1, "indices": { "bufferView": 1, "byteOffset": 1, "componentType": 5121 }, "values": { "bufferView": 1, "byteOffset": 1 } });
    file["accessors"][1] = json!({ "componentType": 5121, "count": 4, "type": "VEC3", "sparse": sparse });
    file["meshes"][0]["primitives"][0]["targets"] = json!([{ "POSITION": 1 }]);
    file["meshes"][0]["weights"] = json!([2]);
    assert_eq!(model("a.gltf", &file.to_string()).vertices()[1].to_array(), [3.0, 6.0, 4.0]);
    file["nodes"][0] = json!({ "mesh": 0, "weights": [0], "extensions": { "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": 1 } } } });
    let model = model("a.gltf", &file.to_string());
    assert_eq!((model.triangles().len(), model.bounds()[1].to_array()), (8, [2.0, 4.0, 2.0]));
}

#[test]
fn integers_may_have_a_point_and_the_last_of_two_keys_counts() {
    let clean = square().to_string();
    for (old, new) in
        [(r#""count":4"#, r#""count":4.0"#), (r#""mode":5"#, r#""mode":0.5e1"#), (r#""mode""#, r#""mode":0,"mode""#)]
    {
        assert!(clean.contains(old));
        assert_eq!(model("a.gltf", &clean.replace(old, new)), model("a.gltf", &clean));
    }
}

#[test]
fn primitives_that_share_their_vertices_pay_for_them_once() {
    let mut file = square();
    file["accessors"][0] = json!({ "componentType": 5126, "count": 20_000, "type": "VEC3" });
    file["meshes"][0]["primitives"] =
        vec![json!({ "attributes": { "POSITION": 0 }, "indices": 1, "mode": 6 }); 100].into();
    let level =
        Loader::new().memory_limit(1 << 20).load_bytes("a.gltf", file.to_string().as_bytes(), |_| None).unwrap();
    let model = level.as_model().unwrap();
    assert_eq!((model.vertices().len(), model.triangles().len(), model.triangles()[2]), (400, 200, [5, 7, 4]));
}

#[test]
fn white_space_around_a_reference_is_ignored() {
    let mut file = square();
    file["buffers"][0]["uri"] = " sph%C3%A8re.bin\n".into();
    let resolve = |path: &str| (path == "sphère.bin").then(|| BUFFER.to_vec());
    assert!(Loader::new().load_bytes("a.gltf", file.to_string().as_bytes(), resolve).is_ok());
}
