//! The cells that tell one standing place from another.

use muro::{Aabb, Dim, Vector};

use crate::field::Field;

/// In radii. A cell's diagonal is then under the probe's width, so no wall lies between two places in one cell; and
/// every hole of the sure width has a cell's centre over it.
const SPACING: f64 = 1.1;

pub type Key = [i32; 3];

pub struct Lattice<D: Dim> {
    pub radius: f64,
    pub spacing: f64,
    /// The height below which the whole probe is under the level.
    pub abyss: f64,
    origin: D::Vector,
}

/// The horizontal part.
pub fn level<D: Dim>(vector: D::Vector) -> D::Vector {
    vector.across(Vector::axis(1))
}

impl<D: Dim> Lattice<D> {
    pub fn new(field: &Field<D>, origin: D::Vector) -> Self {
        let radius = field.radius;
        Self { radius, spacing: SPACING * radius, abyss: field.limits().min.at(1) - 2.0 * radius, origin }
    }

    pub fn key(&self, position: D::Vector) -> Key {
        D::lift((position - self.origin) / self.spacing).to_array().map(|steps| steps.round() as i32)
    }

    pub fn centre(&self, key: Key) -> D::Vector {
        self.origin + Vector::from_fn(|axis| f64::from(key[axis]) * self.spacing)
    }

    pub fn cell(&self, position: D::Vector) -> Aabb<D> {
        Aabb::around(self.centre(self.key(position)), Vector::splat(0.5 * self.spacing))
    }

    /// Steps in x and z, the straight ones first.
    pub fn ways(&self) -> &'static [[i32; 2]] {
        let all = &[[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, -1], [1, -1], [-1, 1]];
        if D::N == 2 { &all[..2] } else { all }
    }

    /// The middle of the column that is some steps away, at the height of `from`.
    pub fn ahead(&self, from: D::Vector, way: [i32; 2], steps: i32) -> D::Vector {
        let [x, y, z] = self.key(from);
        let column = self.centre([x + way[0] * steps, y, z + way[1] * steps]);
        from + level::<D>(column - from)
    }
}
