//! The walls of a 3D scene: shaded, with what is hidden left out and what hides the bodies cut away.
//!
//! Sorting triangles goes wrong wherever large ones meet small ones, so they go through a depth buffer. That also
//! makes the size of the drawing independent of their number.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3};
use muro_cli::canvas::{Canvas, Colour, Style};

/// The steps from the darkest face to the lightest, and from the lowest floor to the highest.
const SHADES: f64 = 14.0;
const TINTS: f64 = 5.0;
/// Faces whose normals' dot product is below this meet in a visible edge.
const CREASE: f64 = 0.9;
/// A plane goes if it hides this many times more of the bodies' ways than it lies behind.
const CUT_RATIO: u32 = 6;
/// One that is wound towards the eye must also hide this share of them, or every crate would lose its lid.
const CUT_SHARE: f64 = 0.12;

const NO_FACE: u32 = u32::MAX;

/// The nearest wall at each pixel. Its *raster space* is view space measured in pixels from the lower left corner.
pub struct Relief {
    size: [usize; 2],
    corner: DVec3,
    pixel: f64,
    depths: Vec<f64>,
}

struct Face {
    corners: [DVec3; 3],
    /// Of unit length, towards the eye.
    normal: DVec3,
    shows_its_back: bool,
}

impl Face {
    fn plane(&self) -> [i64; 4] {
        (self.normal * 200.0).extend(self.normal.dot(self.corners[0])).round().to_array().map(|value| value as i64)
    }

    fn depth_at(&self, at: DVec2) -> f64 {
        self.corners[0].z - self.normal.truncate().dot(at - self.corners[0].truncate()) / self.normal.z
    }
}

impl Relief {
    /// One without walls, for a canvas whose middle shows `centre`.
    pub fn empty(canvas: &Canvas, centre: DVec2) -> Self {
        let size = canvas.size().map(|side| side as usize);
        let corner = centre - DVec2::new(size[0] as f64, size[1] as f64) * canvas.pixel() / 2.0;
        Self { size, corner: corner.extend(0.0), pixel: canvas.pixel(), depths: vec![f64::MIN; size[0] * size[1]] }
    }

    /// Paints `triangles`, less those in front of `ways`.
    pub fn paint(&mut self, canvas: &mut Canvas, triangles: &[[DVec3; 3]], ways: &[[DVec3; 2]], up: DVec3) {
        let faces = triangles.iter().filter_map(|triangle| {
            let corners @ [a, b, c] = triangle.map(|corner| self.to_raster(corner));
            let normal = (b - a).cross(c - a).try_normalize().filter(|normal| normal.z.abs() > 1e-4)?;
            Some(Face { corners, normal: normal * normal.z.signum(), shows_its_back: normal.z < 0.0 })
        });
        let [faces, cut] = self.cut_away(faces.collect(), ways);
        let mut nearest = vec![NO_FACE; self.depths.len()];
        for (face, index) in faces.iter().zip(0..) {
            rasterise(self.size, face, |at, depth| {
                if depth > self.depths[at] {
                    (self.depths[at], nearest[at]) = (depth, index);
                }
            });
        }
        self.fill(canvas, &self.colours(&faces, &nearest, up));
        self.outline(canvas, &cut);
    }

    /// Whether a wall covers a ball at `point` of view space.
    pub fn hides(&self, point: DVec3, radius: f64) -> bool {
        let point = self.to_raster(point);
        self.index(point).is_some_and(|at| self.depths[at] > point.z + radius / self.pixel + 4.0)
    }

    fn to_raster(&self, point: DVec3) -> DVec3 {
        (point - self.corner) / self.pixel
    }

    fn index(&self, point: DVec3) -> Option<usize> {
        let inside = (0..2).all(|axis| (0.0..self.size[axis] as f64).contains(&point[axis]));
        inside.then(|| point.y as usize * self.size[0] + point.x as usize)
    }

    /// Winding cannot be trusted, so the ways vote on each plane. It decides only where they say little. Gives the
    /// faces that stay, and those that go because they hid much.
    fn cut_away(&self, faces: Vec<Face>, ways: &[[DVec3; 2]]) -> [Vec<Face>; 2] {
        let mut reach = vec![[f64::MAX, f64::MIN]; self.depths.len()];
        for way in ways {
            let [from, to] = way.map(|end| self.to_raster(end));
            let steps = (from.distance(to) / 2.0).clamp(1.0, 1000.0) as u32;
            for point in (0..=steps).map(|step| from.lerp(to, f64::from(step) / f64::from(steps))) {
                if let Some(at) = self.index(point) {
                    reach[at] = [reach[at][0].min(point.z), reach[at][1].max(point.z)];
                }
            }
        }
        let mut votes: BTreeMap<[i64; 4], [u32; 2]> = BTreeMap::new();
        for face in &faces {
            let [hidden, backed] = votes.entry(face.plane()).or_default();
            rasterise(self.size, face, |at, depth| {
                *hidden = hidden.saturating_add(u32::from(reach[at][0] < depth - 2.0));
                *backed = backed.saturating_add(u32::from(reach[at][1] >= depth - 2.0));
            });
        }
        let much = reach.iter().filter(|reach| reach[0] <= reach[1]).count() as f64 * CUT_SHARE;
        let hides_much = |face: &Face| f64::from(votes[&face.plane()][0]) > much;
        let (kept, mut cut): (Vec<_>, _) = faces.into_iter().partition(|face| match votes[&face.plane()] {
            [0, 0] => !face.shows_its_back,
            [hidden, backed] => hidden / CUT_RATIO < backed || !(face.shows_its_back || hides_much(face)),
        });
        cut.retain(hides_much);
        [kept, cut]
    }

    /// Draws the rims of planes that were cut away, so that a closed room still looks closed.
    fn outline(&self, canvas: &mut Canvas, faces: &[Face]) {
        let mut edges = BTreeMap::new();
        for face @ Face { corners: [a, b, c], .. } in faces {
            for ends in [[a, b], [b, c], [c, a]] {
                let [from, to] = ends.map(|end| end.to_array().map(f64::to_bits));
                edges.entry((face.plane(), from.min(to), from.max(to))).or_insert((ends, 0)).1 += 1;
            }
        }
        let rims = edges.into_values().filter(|(_, uses)| *uses == 1);
        let rims = rims.map(|(ends, _)| ends.map(|end| (self.corner + *end * self.pixel).truncate()));
        canvas.polygons(rims, Style::stroke(Colour::GREY.with_opacity(0.5), 1.0));
    }

    /// Faces are lit from the upper left, floors are tinted by height, and creases and outlines are darkened.
    fn colours(&self, faces: &[Face], nearest: &[u32], up: DVec3) -> Vec<Option<u32>> {
        let width = self.size[0];
        let centre = |at: usize| DVec2::new((at % width) as f64, (at / width) as f64) + 0.5;
        let height = |at: usize| centre(at).extend(self.depths[at]).dot(up);
        let floors = (0..nearest.len()).filter(|&at| nearest[at] != NO_FACE).map(height);
        let (lowest, highest) = floors.fold((f64::MAX, f64::MIN), |(low, high), own| (low.min(own), high.max(own)));
        let parts = |at: usize, beside: usize| match [at, beside].map(|own| faces.get(*nearest.get(own)? as usize)) {
            [Some(a), Some(b)] => {
                a.normal.dot(b.normal) < CREASE || (a.depth_at(centre(beside)) - self.depths[beside]).abs() > 2.0
            }
            [a, b] => a.is_some() != b.is_some() && beside < nearest.len(),
        };
        let colour = |at: usize| {
            if (at % width + 1 < width && parts(at, at + 1)) || parts(at, at + width) {
                return Some(0x8d96a5);
            }
            let face = faces.get(nearest[at] as usize)?;
            let light = (face.normal.dot(DVec3::new(-0.35, 0.62, 0.7)).max(0.0) * SHADES).round() / SHADES;
            let level = (face.corners.iter().sum::<DVec3>().dot(up) / 3.0 - lowest) / (highest - lowest).max(1.0);
            let paint = match face.normal.dot(up) > 0.96 {
                true => DVec3::new(246.0, 248.0, 251.0)
                    .lerp(DVec3::new(255.0, 236.0, 196.0), (level.clamp(0.0, 1.0) * TINTS).round() / TINTS),
                false => DVec3::new(230.0, 235.0, 244.0),
            };
            let [red, green, blue] = (paint * (0.78 + 0.23 * light)).to_array().map(|channel| channel as u8);
            Some(u32::from_be_bytes([0, red, green, blue]))
        };
        (0..nearest.len()).map(colour).collect()
    }

    /// Draws each run of pixels of one colour as a rectangle.
    fn fill(&self, canvas: &mut Canvas, colours: &[Option<u32>]) {
        let mut runs: BTreeMap<u32, Vec<[DVec2; 4]>> = BTreeMap::new();
        for (row, y) in colours.chunks(self.size[0]).zip(0..) {
            let mut left = 0;
            for run in row.chunk_by(|a, b| a == b) {
                let right = left + run.len() as u32;
                if let Some(colour) = run[0] {
                    let corners = [(left, y), (right, y), (right, y + 1), (left, y + 1)];
                    let place =
                        |(x, y): (u32, u32)| self.corner.truncate() + DVec2::new(x.into(), y.into()) * self.pixel;
                    runs.entry(colour).or_default().push(corners.map(place));
                }
                left = right;
            }
        }
        runs.into_iter().for_each(|(colour, runs)| canvas.polygons(runs, Style::fill(Colour::hex(colour))));
    }
}

/// Visits the index and the depth of each pixel whose centre a face covers.
fn rasterise([width, height]: [usize; 2], face: &Face, mut visit: impl FnMut(usize, f64)) {
    let [a, b, c] = face.corners;
    let pixels =
        |low: f64, high: f64, count: usize| (low - 0.5).ceil() as usize..((high - 0.5).ceil() as usize).min(count);
    for row in pixels(a.y.min(b.y).min(c.y), a.y.max(b.y).max(c.y), height) {
        let (y, mut left, mut right) = (row as f64 + 0.5, f64::MAX, f64::MIN);
        for (from, to) in [(a, b), (b, c), (c, a)].into_iter().filter(|(from, to)| (from.y <= y) != (to.y <= y)) {
            // Two faces that share an edge must find the same crossing, or a gap opens between them.
            let (low, high) = if from.y < to.y { (from, to) } else { (to, from) };
            let x = low.x + (high.x - low.x) * (y - low.y) / (high.y - low.y);
            (left, right) = (left.min(x), right.max(x));
        }
        for column in pixels(left, right, width) {
            visit(row * width + column, face.depth_at(DVec2::new(column as f64 + 0.5, y)));
        }
    }
}
