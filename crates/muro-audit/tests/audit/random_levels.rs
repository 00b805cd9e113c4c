//! One random opening in a random sealed level: the skin of a clump of cells, turned at random.

use std::f64::consts::{PI, TAU};

use muro::glam::DVec3;
use muro::{D2, D3, Dim, Pose, Rotation, Shape, Vector};
use muro_audit::{Audit, Wall};

use crate::{Random, fly_again, seeds};

/// The side of a cell.
const CELL: f64 = 3.0;

/// A side of a cell that has no neighbour there.
#[derive(Clone, Copy)]
struct Side {
    centre: DVec3,
    outward: DVec3,
    across: [DVec3; 2],
}

/// A regular polygon (in 2D, a gap) with a tube on it that stands for a thick wall.
#[derive(Clone, Copy, Debug)]
struct Hole {
    offset: [f64; 2],
    corners: usize,
    turn: f64,
    width: f64,
    depth: f64,
}

fn skin(dimensions: usize, random: &mut Random) -> Vec<Side> {
    let ways: Vec<_> = DVec3::AXES[..dimensions].iter().flat_map(|&axis| [axis, -axis]).collect();
    let mut cells = vec![DVec3::ZERO];
    for _ in 0..random.below(if dimensions == 2 { 12 } else { 5 }) {
        let cell = cells[random.below(cells.len())] + ways[random.below(ways.len())];
        cells.extend((!cells.contains(&cell)).then_some(cell));
    }
    let all = cells.iter().flat_map(|&cell| ways.iter().map(move |&way| (cell, way)));
    let side = |(cell, outward): (DVec3, DVec3)| {
        let first = if outward.z == 0.0 { outward.cross(DVec3::Z) } else { DVec3::X };
        Side { centre: (cell + outward * 0.5) * CELL, outward, across: [first, outward.cross(first)] }
    };
    // A side counts only if it has a straight view out, so that a hole in it is sure to lead somewhere.
    let (mut seen, mut hidden): (Vec<_>, Vec<_>) = all
        .filter(|&(cell, way)| !cells.contains(&(cell + way)))
        .partition(|&(cell, way)| (1..13).all(|steps| !cells.contains(&(cell + way * f64::from(steps)))));
    let chosen = random.below(seen.len());
    seen.swap(0, chosen);
    seen.append(&mut hidden);
    seen.into_iter().map(side).collect()
}

impl Side {
    fn at(&self, [u, v]: [f64; 2]) -> DVec3 {
        self.centre + self.across[0] * u + self.across[1] * v
    }

    fn segments(&self, hole: Option<Hole>) -> Vec<[DVec3; 2]> {
        let [left, right] = [-0.5, 0.5].map(|end| self.at([end * CELL, 0.0]));
        let Some(hole) = hole else { return vec![[left, right]] };
        let [a, b] = [-0.5, 0.5].map(|end| self.at([hole.offset[0] + end * hole.width, 0.0]));
        let tube = [a, b].map(|rim| [rim, rim + self.outward * hole.depth]);
        [[left, a], [b, right]].into_iter().chain(tube.into_iter().filter(|_| hole.depth > 0.0)).collect()
    }

    fn triangles(&self, hole: Option<Hole>) -> Vec<[DVec3; 3]> {
        let square = [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]].map(|at| at.map(|sign| sign * 0.5 * CELL));
        let quad = |[a, b, c, d]: [DVec3; 4]| [[a, b, c], [a, c, d]];
        let Some(hole) = hole else { return quad(square.map(|corner| self.at(corner))).to_vec() };
        let mut triangles = Vec::new();
        // What is beyond each edge of the hole is cut from the square, so the pieces overlap and leave T-junctions.
        for edge in 0..hole.corners {
            let angle = hole.turn + TAU * edge as f64 / hole.corners as f64;
            let (normal, half) = ([libm::cos(angle), libm::sin(angle)], 0.5 * hole.width);
            let beyond = |[u, v]: [f64; 2]| (u - hole.offset[0]) * normal[0] + (v - hole.offset[1]) * normal[1] - half;
            let mut kept = Vec::new();
            for (from, to) in (0..4).map(|corner| (square[corner], square[(corner + 1) % 4])) {
                let (a, b) = (beyond(from), beyond(to));
                kept.extend((a > 0.0).then(|| self.at(from)));
                kept.extend(((a > 0.0) != (b > 0.0)).then(|| self.at(from).lerp(self.at(to), a / (a - b))));
            }
            triangles.extend((2..kept.len()).map(|last| [kept[0], kept[last - 1], kept[last]]));
            let along = half * libm::tan(PI / hole.corners as f64);
            let [a, b] = [along, -along].map(|along| {
                self.at(
                    [0, 1].map(|axis| hole.offset[axis] + half * normal[axis] + along * [-normal[1], normal[0]][axis])
                )
            });
            let depth = self.outward * hole.depth;
            triangles.extend(quad([a, b, b + depth, a + depth]).into_iter().filter(|_| hole.depth > 0.0));
        }
        triangles
    }
}

fn check<D: Dim>(seed: u64, build: impl Fn(&[Side], Option<Hole>, &Pose<D>) -> Shape<D>) {
    let random = &mut Random(seed);
    let (sides, radius) = (skin(D::N, random), random.between(if D::N == 2 { 0.02 } else { 0.2 }, 0.35));
    let turn = D::Angular::from_fn(|_| if seed.is_multiple_of(4) { 0.0 } else { random.between(-3.0, 3.0) });
    let position = D::Vector::from_fn(|_| random.between(-500.0, 500.0));
    let pose = Pose::<D> { position, rotation: D::Rotation::from_radians(turn) };
    let start = pose.apply(D::Vector::from_fn(|_| random.between(-1.0, 1.0)));
    let hole = Hole {
        offset: [random.between(-0.5, 0.5), if D::N == 2 { 0.0 } else { random.between(-0.5, 0.5) }],
        corners: 3 + random.below(8),
        turn: random.between(0.0, TAU),
        width: 2.0 * radius * if seed.is_multiple_of(3) { random.between(1.15, 1.4) } else { 1.15 },
        depth: random.between(-1.0, 1.0).max(0.0),
    };
    let audit = |hole: Option<Hole>| {
        let level = build(&sides, hole, &pose);
        let report = Audit::new(&[Wall::new("skin", level.clone())], radius).run(start).unwrap();
        assert!(report.unproven.is_empty() && report.unexplored.is_none(), "seed {seed}");
        (level, report)
    };
    assert!(audit(None).1.leaks.is_empty(), "seed {seed}: the sealed level leaks");
    let narrow = Hole { width: 1.99 * radius, ..hole };
    assert!(audit(Some(narrow)).1.leaks.is_empty(), "seed {seed}: {narrow:?} leaks");

    let (level, report) = audit(Some(hole));
    let [leak] = &report.leaks[..] else { panic!("seed {seed}: {} leaks for {hole:?}", report.leaks.len()) };
    let offset = D::lift(pose.apply_inverse(leak.position)) - sides[0].at(hole.offset);
    let miss = offset - sides[0].outward * offset.dot(sides[0].outward).clamp(0.0, hole.depth);
    assert!(miss.length() < radius, "seed {seed}: the leak is {miss} from {hole:?}");
    assert!((leak.width / hole.width - 1.0).abs() < 0.05, "seed {seed}: {} wide for {hole:?}", leak.width);
    let end = fly_again(&level, radius, &leak.route);
    let beyond = (end - report.bounds.max).max(report.bounds.min - end);
    assert!(beyond.max_element() > 0.0, "seed {seed}: the route ends inside");
}

#[test]
fn one_opening_is_found_once_and_a_sealed_level_is_clean_in_2d() {
    for seed in seeds(120) {
        check::<D2>(seed, |sides, hole, pose| {
            let all = sides.iter().zip(0..).flat_map(|(side, index)| side.segments(hole.filter(|_| index == 0)));
            Shape::segments(all.map(|ends| ends.map(|end| pose.apply(end.truncate())))).unwrap()
        });
    }
}

#[test]
fn one_opening_is_found_once_and_a_sealed_level_is_clean_in_3d() {
    for seed in seeds(12) {
        check::<D3>(seed, |sides, hole, pose| {
            let all = sides.iter().zip(0..).flat_map(|(side, index)| side.triangles(hole.filter(|_| index == 0)));
            let corners: Vec<_> = all.flatten().map(|corner| pose.apply(corner)).collect();
            let triangles = (0..corners.len() as u32 / 3).map(|index| [0, 1, 2].map(|corner| 3 * index + corner));
            Shape::mesh(corners, triangles).unwrap()
        });
    }
}
