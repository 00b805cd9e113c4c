//! Concave and stretched shapes.

use crate::{Trace, assert_mistake, assert_near};

fn height_of_top(shape: &str, x: f64) -> f64 {
    let trace = Trace::of_text(&format!(
        "dimensions = 2\nticks = 0\nbody = [{{ name = 'a', kind = 'dynamic', shape = {{ {shape} }} }}]
        query = [{{ name = 'q', tick = 0, type = 'ray', origin = [{x}, 99], direction = [0, -1] }}]"
    ));
    trace.0[0]["queries"]["q"]["point"][1].as_f64().unwrap()
}

#[test]
fn a_polygon_may_be_concave_and_any_shape_stretched_or_mirrored() {
    let ell = "type = 'polygon', points = [[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]]";
    assert_near(&[0.5, 1.1].map(|x| height_of_top(ell, x)), &[2.0, 1.0], 1e-9);
    assert_near(&[-1.5, -2.2].map(|x| height_of_top(&format!("{ell}, stretch = [-2, 3]"), x)), &[6.0, 3.0], 1e-9);
    assert_near(&[height_of_top("type = 'ball', radius = 1, stretch = 2", 1.2)], &[1.6], 1e-6);
}

#[test]
fn a_bad_shape_names_its_key() {
    for (dimensions, shape, key, words) in [
        (2, "type = 'polygon', points = [[0, 0], [2, 2], [2, 0], [0, 3]]", "points", "cross"),
        (3, "type = 'polygon'", "type", "2D shape"),
        (2, "type = 'point', stretch = [1, 0]", "stretch", "zero"),
        (2, "type = 'level', decompose = true", "decompose", "in 2D"),
        (3, "type = 'level', y_down = true", "y_down", "in 3D"),
        (3, "type = 'mesh', resolution = 32", "resolution", "decompose = true"),
        (2, "type = 'level', tile_kinds = true", "tile_kinds", "static body"),
    ] {
        let scene =
            format!("dimensions = {dimensions}\n[[body]]\nname = 'a'\nkind = 'kinematic'\nshape = {{ {shape} }}");
        assert_mistake(&scene, shape, &format!("body[0].shape.{key}"), words);
    }
}

const WEDGE: &str = "dimensions = 3\n[[body]]\nname = 'a'\nkind = 'dynamic'
shape = { type = 'mesh', decompose = true, vertices = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], triangles = [[0, 2, 1]] }";

#[cfg(not(feature = "decompose"))]
#[test]
fn decomposing_is_refused_without_its_feature() {
    assert_mistake(WEDGE, "decompose", "body[0].shape.decompose", "feature");
}

#[cfg(feature = "decompose")]
#[test]
fn a_ball_drops_into_a_dynamic_cup() {
    assert_mistake(WEDGE, "decompose", "body[0].shape.triangles", "the mesh is open");
    let ring = |&(half, y): &(f64, f64)| {
        [(-half, -half), (half, -half), (half, half), (-half, half)].map(|(x, z)| format!("v {x} {y} {z}\n"))
    };
    let vertices: String = [(0.5, 0.0), (0.5, 1.0), (0.4, 1.0), (0.4, 0.1)].iter().flat_map(ring).collect();
    let side = |a: usize| (a + 1, a - a % 4 + (a + 1) % 4 + 1);
    let sides: String = (0..12).map(side).map(|(a, b)| format!("f {b} {a} {} {}\n", a + 4, b + 4)).collect();
    let scene = "dimensions = 3\nticks = 120\nworld = { bounds = [[-5, 0, -5], [5, 5, 5]] }\nbody = [
        { name = 'cup', kind = 'dynamic', position = [0, 0.2, 0], shape = { type = 'level', path = 'cup.obj', decompose = true, resolution = 32 } },
        { name = 'ball', kind = 'dynamic', position = [0, 2, 0], shape = { type = 'ball', radius = 0.2 } }]";
    let file = muro_scene::SceneFile::from_text("a.toml", scene).unwrap();
    let trace = Trace::of(&file.with_file("cup.obj", format!("{vertices}{sides}f 1 2 3 4\nf 16 15 14 13")));
    assert_near(&[trace.end("cup")[1], trace.end("ball")[1]], &[0.0, 0.3], 0.04);
}
