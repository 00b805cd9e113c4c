//! The colliders of glTF's physics extensions.

use std::f64::consts::PI;

use glam::DVec3;
use muro_levels::{Convention, Level, Loader};
use serde_json::{Value, json};

use crate::gltf::square;
use crate::{load, solid_parts, warnings};

const KHR: [&str; 2] = ["KHR_physics_rigid_bodies", "KHR_implicit_shapes"];
const OMI: [&str; 2] = ["OMI_physics_body", "OMI_physics_shape"];

fn read(loader: Loader, [_, shapes]: [&str; 2], shape: &Value, nodes: Value) -> Level {
    let mut file = square();
    (file["nodes"], file["extensions"]) = (nodes, json!({ shapes: { "shapes": [shape] } }));
    file["extensionsRequired"] = json!([KHR, OMI].concat());
    load(&loader, &[("a.gltf", &file.to_string())]).unwrap()
}

/// The volume that the solid triangles enclose, which is negative if they face inwards.
fn volume(level: &Level) -> f64 {
    let model = level.as_model().unwrap();
    let corners = model.solid_triangles().iter().map(|triangle| triangle.map(|index| model.vertices()[index as usize]));
    corners.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

#[test]
fn each_shape_has_the_size_and_volume_that_its_specification_gives() {
    let ball = |radius: f64| 4.0 / 3.0 * PI * radius * radius * radius;
    let cone = json!({ "height": 3, "radiusBottom": 1, "radiusTop": 0 });
    for (extension, kind, keys, size, wanted) in [
        (KHR, "box", json!({ "size": [1, 2, 3] }), [1.0, 2.0, 3.0], 6.0),
        (OMI, "box", json!({}), [1.0; 3], 1.0),
        (KHR, "sphere", json!({ "radius": 2 }), [4.0; 3], ball(2.0)),
        (KHR, "capsule", json!({}), [0.5, 1.0, 0.5], ball(0.25) + PI / 32.0),
        (OMI, "capsule", json!({}), [1.0, 2.0, 1.0], ball(0.5) + PI / 4.0),
        (OMI, "capsule", json!({ "radius": 1, "height": 5 }), [2.0, 5.0, 2.0], ball(1.0) + 3.0 * PI),
        (KHR, "capsule", json!({ "height": 2, "radiusBottom": 1, "radiusTop": 0 }), [2.0, 3.0, 2.0], 1.5 * PI),
        (KHR, "cylinder", cone, [2.0, 3.0, 2.0], PI),
        (OMI, "cylinder", json!({}), [1.0, 2.0, 1.0], PI / 2.0),
    ] {
        let collider = if extension == KHR { json!({ "geometry": { "shape": 0 } }) } else { json!({ "shape": 0 }) };
        let node = json!({ "translation": [5, 0, 0], "scale": [-2, 2, 2], "extensions": { extension[0]: { "collider": collider } } });
        let level = read(Loader::new(), extension, &json!({ "type": kind, kind: keys }), json!([node]));
        let [min, max] = level.as_model().unwrap().bounds();
        assert!((max - min).abs_diff_eq(2.0 * DVec3::from(size), 0.03), "{kind} {keys}: {}", max - min);
        assert!((0.98..1.0001).contains(&(volume(&level) / (8.0 * wanted))), "{kind} {keys}: {}", volume(&level));
        assert_eq!((min.x.midpoint(max.x), &*warnings(&level)), (5.0, ""));
    }
}

#[test]
fn a_collider_may_be_a_mesh_or_the_hull_of_a_node_and_its_children() {
    let with = |geometry| {
        let wall = json!({ "name": "wall", "extensions": { KHR[0]: { "collider": { "geometry": geometry } } } });
        let others = [
            json!({ "mesh": 0, "children": [2], "translation": [9, 9, 9] }),
            json!({ "mesh": 0, "translation": [0, 0, 3] }),
        ];
        read(Loader::new(), KHR, &json!({}), json!([wall, others[0], others[1]]))
    };
    assert!((volume(&with(json!({ "node": 1, "convexHull": true }))) - 3.0).abs() < 1e-9);
    let counts = [json!({ "node": 1 }), json!({ "mesh": 0 }), json!({ "mesh": 0, "convexHull": true })];
    assert_eq!(counts.map(|geometry| with(geometry).as_model().unwrap().solid_triangles().len()), [4, 2, 2]);
}

#[test]
fn triggers_and_loose_bodies_are_no_walls_and_plain_meshes_are_in_doubt() {
    let body = |name, body| json!({ "name": name, "extensions": { OMI[0]: body } });
    let collider = json!({ "collider": { "shape": 0 } });
    let mut cart = body("cart", json!({ "motion": { "type": "dynamic" } }));
    cart["children"] = json!([4]);
    let nodes = json!([
        { "name": "picture", "mesh": 0, "children": [1, 2, 3] },
        body("wall", collider.clone()),
        body("goal", json!({ "trigger": { "shape": 0 } })),
        cart,
        body("axle", collider),
    ]);
    let with = |loader| read(loader, OMI, &json!({ "type": "box" }), nodes.clone());
    let (plain, followed) = (with(Loader::new()), with(Loader::new().follow([Convention::Colliders])));
    assert_eq!((solid_parts(&plain), solid_parts(&followed)), (vec!["picture", "wall"], vec!["wall"]));
    assert!(warnings(&plain).contains("`picture`") && warnings(&plain).contains("`colliders`"));
    assert_eq!(warnings(&followed), "");
}

#[test]
fn a_mesh_that_is_its_own_collider_is_there_once() {
    let node = json!({ "mesh": 0, "extensions": { KHR[0]: { "collider": { "geometry": { "mesh": 0 } } } } });
    let level = read(Loader::new(), KHR, &json!({}), json!([node]));
    assert_eq!((level.as_model().unwrap().triangles().len(), &*warnings(&level)), (2, ""));
}

#[test]
fn an_endless_plane_reaches_past_the_level_and_a_bad_collider_is_left_out() {
    let node = json!({ "name": "sea", "mesh": 0, "scale": [50, 1, 1], "extensions": { KHR[0]: { "collider": { "geometry": { "shape": 0 } } } } });
    let with = |shape| read(Loader::new(), KHR, &shape, json!([node]));
    let plane = with(json!({ "type": "plane", "plane": { "sizeZ": 4 } }));
    let [min, max] = plane.as_model().unwrap().bounds();
    assert!(min.x <= -50.0 && max.x >= 50.0 && max.z == 2.0 && warnings(&plane).contains("endless"));
    for shape in [json!({ "type": "torus" }), json!({ "type": "sphere", "sphere": { "radius": -1 } })] {
        let level = with(shape);
        assert!(level.as_model().unwrap().triangles().len() == 2 && warnings(&level).contains("node 0 (`sea`)"));
    }
}

/// A snapshot opens only against the very triangles that it was written against.
#[test]
fn the_triangles_of_simple_shapes_are_pinned() {
    for (kind, pinned) in [
        ("box", 0xb29be05735cad2fd),
        ("sphere", 0x1d8ff615f8843889),
        ("capsule", 0x425a2a5f7bbc9689),
        ("cylinder", 0xbe372bc8996a7ad8),
    ] {
        let node = json!({ "extensions": { OMI[0]: { "collider": { "shape": 0 } } } });
        let level = read(Loader::new(), OMI, &json!({ "type": kind }), json!([node]));
        let model = level.as_model().unwrap();
        let numbers = model.triangles().iter().flatten().flat_map(|&index| model.vertices()[index as usize].to_array());
        let digest =
            numbers.fold(0u64, |all, number| (all.rotate_left(5) ^ number.to_bits()).wrapping_mul(0x100_0000_01b3));
        assert_eq!(digest, pinned, "{kind}");
    }
}
