//! A mesh is stored packed, and must give back exactly what it was given.

use crate::oracle::Space;
use crate::random::{Random, in_both_dimensions};
use muro_geometry::raw::{Core, Digest, Found, GO_ON, Probe};
use muro_geometry::{D3, Pose, Shape, Vector};

in_both_dimensions! {
    a_mesh_keeps_every_bit_of_its_corners_and_their_order: 150,
    a_search_gives_each_facet_its_own_corners: 150,
    a_mesh_that_splits_most_unevenly_is_searched_whole: 1,
}

/// Facets that share all, some or none of their corners, with coordinates that are all `f32` numbers or not.
fn corners<D: Space>(random: &mut Random) -> Vec<D::Vector> {
    let (count, is_single) = (random.pick(&[1, 2, 8, 9, 30, 700]), random.below(2) == 0);
    let (offset, novelty) = (random.pick(&[0.0, 0.0, 1e6]), random.pick(&[0.0, 0.2, 0.6, 1.0]));
    let mut corners: Vec<D::Vector> = Vec::new();
    for _ in 0..count * D::N {
        let is_new = corners.is_empty() || random.between(0.0, 1.0) < novelty;
        let corner = if is_new {
            Vector::from_fn(|_| {
                let any = offset + random.between(-9.0, 9.0);
                let coordinate = random.pick(&[0.0, -0.0, 1e-42, 5e-324, any.round(), any, any, any]);
                if is_single { f64::from(coordinate as f32) } else { coordinate }
            })
        } else {
            corners[random.below(corners.len())]
        };
        corners.push(corner);
    }
    corners
}

fn bits<V: Vector>(corners: &[V]) -> Vec<u64> {
    corners.iter().flat_map(|corner| (0..V::LEN).map(|axis| corner.at(axis).to_bits())).collect()
}

fn a_mesh_keeps_every_bit_of_its_corners_and_their_order<D: Space>(random: &mut Random) {
    let corners = corners::<D>(random);
    let mesh = D::facets(&corners);
    assert_eq!(bits(&mesh.facets()), bits(&corners));
    assert_eq!(mesh.facet_count() * D::N, corners.len());
    // Snapshots name their level by this hash.
    assert_eq!(mesh.digest(), Digest::NEW.word(1).vectors(&corners).finish());
}

/// Checks that a search of the whole mesh and a listing of it both give every facet once.
fn assert_whole<D: Space>(corners: &[D::Vector]) {
    let with_corners = |found: &Found<D>| match found.piece.core {
        Core::Segment(ends) => (found.part, ends.to_vec()),
        Core::Triangle(corners) => (found.part, corners.to_vec()),
        _ => panic!("{found:?} is no facet"),
    };
    let (mesh, mut searched, mut listed) = (D::facets(corners), Vec::new(), Vec::new());
    mesh.search(&Pose::IDENTITY, &Probe::covering(&mesh.bounds()), GO_ON, &mut |found| {
        searched.push(with_corners(found));
        GO_ON
    });
    searched.sort_by_key(|facet| facet.0);
    mesh.for_each_piece(&Pose::IDENTITY, &mut |found| listed.push(with_corners(found)));
    let expected: Vec<_> = (0..).zip(corners.chunks(D::N).map(<[_]>::to_vec)).collect();
    assert_eq!(searched, expected);
    assert_eq!(listed, expected);
}

fn a_search_gives_each_facet_its_own_corners<D: Space>(random: &mut Random) {
    assert_whole::<D>(&corners::<D>(random));
}

/// Each cluster of facets is far smaller than the one before, so the best split takes off only one.
fn a_mesh_that_splits_most_unevenly_is_searched_whole<D: Space>(random: &mut Random) {
    let sizes = std::iter::successors(Some(1e14), |size| Some(size / 2.0)).take(150);
    let places = sizes.flat_map(|size: f64| [size, -size]).flat_map(|place| std::iter::repeat_n(place, 8 * D::N));
    assert_whole::<D>(&places.map(|place| random.vector::<D::Vector>(0.9, 1.0) * place).collect::<Vec<_>>());
}

#[test]
fn a_triangle_of_a_terrain_takes_under_45_bytes() {
    let mut random = Random(0);
    let heights: Vec<_> = (0..100 * 100).map(|_| random.between(0.0, 0.3)).collect();
    let mut terrain = None;
    let heap = allocation_counter::measure(|| terrain = Shape::<D3>::height_field(&heights, 100, [0.7, 0.7]).ok());
    let bytes = heap.bytes_current as f64 / terrain.unwrap().facet_count() as f64;
    assert!(bytes < 45.0, "{bytes}");
}
