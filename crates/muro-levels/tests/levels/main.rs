//! Tests of the level loaders, on files that the tests build.

mod bad_input;
mod compression;
mod conventions;
#[cfg(feature = "decompose")]
mod decompose;
mod gltf;
mod kinds;
mod landmarks;
mod ldtk;
mod names;
mod obj;
mod physics;
mod pinned;
mod tiled;
mod tiled_features;
mod worlds;
mod y_down;

use muro_levels::{Collider, Level, LevelError, Loader, Map, Model};

/// Loads the first file from memory; the others are there to be referred to.
fn load(loader: &Loader, files: &[(&str, &str)]) -> Result<Level, LevelError> {
    let resolve = |path: &str| files.iter().find(|(name, _)| *name == path).map(|(_, text)| text.as_bytes().to_vec());
    loader.load_bytes(files[0].0, files[0].1.as_bytes(), resolve)
}

fn map(loader: &Loader, files: &[(&str, &str)]) -> Map {
    load(loader, files).unwrap().as_map().unwrap().clone()
}

fn model(name: &str, text: &str) -> Model {
    load(&Loader::new(), &[(name, text)]).unwrap().as_model().unwrap().clone()
}

/// All of a level's warnings as one text.
fn warnings(level: &Level) -> String {
    level.warnings().iter().map(|warning| format!("{warning}\n")).collect()
}

/// The names of a model's solid parts.
fn solid_parts(level: &Level) -> Vec<&str> {
    level.as_model().unwrap().parts().iter().filter(|part| part.solid).map(|part| &*part.name).collect()
}

/// Whether the pixel that an editor shows at (x, y) is in a collider.
fn solid_at(colliders: &[Collider], x: f64, y: f64) -> bool {
    colliders.iter().any(|collider| collider.shape.at(collider.position).unwrap().contains([x, -y]))
}

/// Each triangle's area, times its normal.
fn vector_areas(model: &Model) -> Vec<glam::DVec3> {
    let corners = model.triangles().iter().map(|triangle| triangle.map(|index| model.vertices()[index as usize]));
    corners.map(|[a, b, c]| (b - a).cross(c - a) / 2.0).collect()
}

struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % limit
    }

    /// A counter-clockwise polygon, mostly concave, with a level base under a jagged top.
    fn skyline(&mut self) -> Vec<[f64; 2]> {
        let width = 2 + self.below(12);
        let top = (0..=width).rev().map(|x| [x as f64, 1.0 + self.below(6) as f64]);
        let mut points: Vec<_> = [[0.0, 0.0], [width as f64, 0.0]].into_iter().chain(top).collect();
        points.rotate_left(self.below(width));
        points
    }
}

fn area(points: &[[f64; 2]]) -> f64 {
    points.iter().zip(points.iter().cycle().skip(1)).map(|(a, b)| a[0] * b[1] - a[1] * b[0]).sum::<f64>() / 2.0
}
