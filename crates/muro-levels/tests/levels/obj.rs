use muro_levels::Loader;

use crate::{Dice, area, load, model, vector_areas};

pub const ROOM: &str =
    "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\nv 0 0 5\no door\nf 1 2 5\no wall\nusemtl stone\nf 1 2 3 4\n";

#[test]
fn exporters_habits_change_nothing() {
    let clean = model("a.obj", ROOM);
    assert_eq!((clean.triangles().len(), clean.bounds()[1].to_array()), (3, [2.0, 1.0, 5.0]));
    for (old, new) in [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("v 0 0 0", "\u{feff}mtllib C:\\gone\\\nv 0,0 0e3 0 1 1 1 # red"),
        ("f 1 2 3 4", "f -5/1 -4//2 \\\n\t3/1/1 4"),
    ] {
        assert_eq!(model("a.obj", &ROOM.replace(old, new)), clean, "{new}");
    }
}

#[test]
fn concave_faces_are_covered_exactly_and_keep_their_winding() {
    let mut dice = Dice(1);
    for round in 0..300 {
        let (points, axis, sign) = (dice.skyline(), round % 3, [1.0, -1.0][round % 2]);
        let mut text = String::new();
        for [u, v] in &points {
            let mut vertex = [7.0, sign * u, *v];
            vertex.rotate_right(axis);
            text += &format!("v {} {} {}\n", vertex[0], vertex[1], vertex[2]);
        }
        text += &(1..=points.len()).fold("f".to_owned(), |face, index| format!("{face} {index}"));
        let areas = vector_areas(&model("a.obj", &text));
        assert!(areas.iter().all(|area| area[axis] * sign >= 0.0), "{text}");
        assert_eq!(areas.iter().map(|area| area.length()).sum::<f64>(), area(&points), "{text}");
    }
}

#[test]
fn a_hit_names_its_part_when_others_are_ignored() {
    let level = load(&Loader::new().ignore(["D*R"]).scale(2.0), &[("a.obj", ROOM)]).unwrap();
    let model = level.as_model().unwrap();
    let shape = model.shape().unwrap();
    let cast = |from: [f64; 3], way: [f64; 3]| shape.at([0.0; 3]).unwrap().cast_ray(from, way, 99.0).unwrap();
    let part = model.part_of(cast([3.0, 0.5, 4.0], [0.0, 0.0, -1.0]).unwrap().part as usize).unwrap();
    assert_eq!((&*part.name, &*part.material), ("wall", "stone"));
    assert_eq!(cast([0.5, 1.0, 2.0], [0.0, -1.0, 0.0]), None);
}
