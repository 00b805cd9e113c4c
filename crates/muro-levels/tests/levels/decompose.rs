use std::f64::consts::TAU;

use glam::{DQuat, DVec3};
use muro_geometry::{D3, Pose, Shape};
use muro_levels::{Decomposer, ErrorKind};

use crate::model;

type Mesh = (Vec<DVec3>, Vec<[u32; 3]>);

/// A closed outline of radii and heights, turned about y. The seam and the poles repeat their vertices, as exporters do.
fn lathe(outline: &[[f64; 2]], sides: u32) -> Mesh {
    let count = outline.len() as u32;
    let ring = |side: u32| {
        let turn = DQuat::from_rotation_y(TAU * f64::from(side) / f64::from(sides));
        outline.iter().map(move |&[radius, height]| turn * DVec3::new(radius, height, 0.0))
    };
    let quad = |a: u32| {
        let b = a - a % count + (a + 1) % count;
        [[a, a + count, b], [b, a + count, b + count]]
    };
    ((0..=sides).flat_map(ring).collect(), (0..sides * count).flat_map(quad).collect())
}

fn cup() -> Mesh {
    lathe(&[[0.0, 0.0], [0.5, 0.0], [0.5, 1.0], [0.4, 1.0], [0.4, 0.1], [0.0, 0.1]], 24)
}

fn ring() -> Mesh {
    let circle = (0..16)
        .map(|step| TAU * f64::from(step) / 16.0)
        .map(|angle| [1.0 + 0.25 * libm::cos(angle), 0.25 * libm::sin(angle)]);
    lathe(&circle.collect::<Vec<_>>(), 32)
}

/// Checks that the parts cover the mesh, and that they add no more than a share to its volume.
fn cut(decomposer: Decomposer, (vertices, triangles): Mesh, excess: f64) -> Shape<D3> {
    let corners = || triangles.iter().map(|triangle| triangle.map(|index| vertices[index as usize]));
    let start = vertices[0];
    let volume = corners().map(|[a, b, c]| (a - start).dot((b - start).cross(c - start))).sum::<f64>().abs() / 6.0;
    let shape = decomposer.mesh(vertices.clone(), triangles.clone()).unwrap();
    let ratio = shape.volume() / volume;
    assert!((0.99..1.0 + excess).contains(&ratio), "the volume is {ratio} of the mesh's");
    let probe = Shape::<D3>::ball(0.004 * (shape.bounds().max - shape.bounds().min).max_element()).unwrap();
    for point in corners().flat_map(|[a, b, c]| [a, (a + b + c) / 3.0]) {
        assert!(shape.at(Pose::<D3>::IDENTITY).unwrap().overlaps(&probe.at(point).unwrap()), "{point} is left out");
    }
    shape
}

/// The height at which a ball that falls down the y axis first touches.
fn landing(shape: &Shape<D3>, radius: f64) -> Option<f64> {
    let ball = Shape::<D3>::ball(radius).unwrap();
    let touches =
        |&height: &f64| shape.at(Pose::<D3>::IDENTITY).unwrap().overlaps(&ball.at([0.0, height, 0.0]).unwrap());
    (0..800).map(|step| 2.0 - 0.005 * f64::from(step)).find(touches)
}

#[test]
fn a_ball_drops_to_the_bottom_of_a_cup() {
    let cup = cut(Decomposer::new(), cup(), 0.13);
    assert!((0.3..0.4).contains(&landing(&cup, 0.25).unwrap()), "{:?}", landing(&cup, 0.25));
    assert!(landing(&cup, 0.45).unwrap() > 1.0);
}

#[test]
fn a_ball_drops_through_a_ring_of_any_size_and_winding() {
    let shape = cut(Decomposer::new(), ring(), 0.07);
    assert_eq!((landing(&shape, 0.65), landing(&shape, 0.8).is_some()), (None, true));
    let (vertices, triangles) = ring();
    let tilt = DQuat::from_rotation_x(0.6);
    let small = vertices.iter().map(|&vertex| tilt * vertex * -0.01 + 100.0).collect();
    cut(Decomposer::new().resolution(32), (small, triangles), 0.1);
}

#[test]
fn less_concavity_gives_a_closer_fit() {
    let volume = |concavity, excess| cut(Decomposer::new().resolution(32).concavity(concavity), cup(), excess).volume();
    assert!(volume(0.002, 0.15) < 0.6 * volume(1.0, 1.5));
}

#[test]
fn a_model_is_cut_up_and_its_file_is_blamed() {
    let closed = "v 0 0 0\nv 3 0 0\nv 0 2 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
    let decomposer = Decomposer::new().resolution(16);
    assert!((decomposer.model(&model("wedge.obj", closed)).unwrap().volume() - 1.0).abs() < 0.01);
    let error = decomposer.model(&model("wedge.obj", &closed.replace("f 2 3 4\n", ""))).unwrap_err();
    assert!(error.to_string().starts_with("wedge.obj: the mesh is open"), "{error}");
}

#[test]
fn what_cannot_be_cut_is_refused_with_its_cause() {
    let refused = |decomposer: Decomposer, (vertices, triangles): Mesh, kind, start: &str| {
        let error = decomposer.mesh(vertices, triangles).unwrap_err();
        assert!(error.kind() == kind && error.to_string().starts_with(start), "{error:?}");
    };
    let edited = |edit: fn(&mut Mesh)| {
        let mut mesh = ring();
        edit(&mut mesh);
        mesh
    };
    let usual = Decomposer::new();
    refused(usual, edited(|mesh| mesh.1.clear()), ErrorKind::Empty, "the mesh has no triangles");
    refused(usual, edited(|mesh| mesh.1.truncate(1000)), ErrorKind::Malformed, "the mesh is open");
    refused(usual, edited(|mesh| mesh.1[7].reverse()), ErrorKind::Malformed, "the mesh has a flipped triangle");
    refused(usual, edited(|mesh| mesh.1[7][0] = 9999), ErrorKind::Malformed, "a triangle names vertex 9999");
    refused(usual, edited(|mesh| mesh.0[3].x = f64::NAN), ErrorKind::Malformed, "vertex 3 is not finite");
    refused(
        usual,
        edited(|mesh| mesh.0.iter_mut().for_each(|at| at.y = 0.0)),
        ErrorKind::Malformed,
        "the mesh is flat",
    );
    refused(usual, edited(|mesh| mesh.0.fill(DVec3::ONE)), ErrorKind::Malformed, "the mesh is flat");
    refused(usual, edited(|mesh| mesh.1 = mesh.1.repeat(100)), ErrorKind::TooLarge, "the mesh has more than 100000");
    let spike =
        (vec![DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z], [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]].repeat(1000));
    refused(usual, spike, ErrorKind::TooLarge, "the mesh has too many long triangles");
    let foil = edited(|mesh| mesh.0.iter_mut().for_each(|at| at.y *= 0.001));
    refused(usual.resolution(16), foil, ErrorKind::Malformed, "the mesh has walls thinner than");
    refused(usual.resolution(129), ring(), ErrorKind::BadOption, "resolution must be from 8 to 128");
    refused(usual.concavity(f64::NAN), ring(), ErrorKind::BadOption, "concavity must be above 0");
}

#[test]
fn a_square_ring_whose_voxels_line_up_is_cut() {
    cut(Decomposer::new(), lathe(&[[2.0, 0.0], [1.5, 0.5], [1.0, 0.0], [1.5, -0.5]], 4), 0.25);
}
