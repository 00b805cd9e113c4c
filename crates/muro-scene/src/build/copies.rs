//! Many bodies from one description.

use muro::{Dim, Vector};

use super::values::{corners, lengths, one_for_each_axis};
use crate::format;
use crate::mistake::{Locate, Result, ensure};

/// Where the copies of a body go, relative to its position.
#[derive(Debug)]
pub(super) enum Layout<D: Dim> {
    Single,
    Grid { count: Vec<usize>, spacing: D::Vector },
    Scatter { count: usize, within: [D::Vector; 2] },
}

impl<D: Dim> Layout<D> {
    pub fn of(body: &format::Body) -> Result<Self> {
        ensure(body.grid.is_none() || body.scatter.is_none(), "scatter", "give either `grid` or `scatter`")?;
        if let Some(grid) = &body.grid {
            one_for_each_axis(&grid.count, D::N).under("grid.count")?;
            return Ok(Self::Grid {
                count: grid.count.clone(),
                spacing: lengths(&grid.spacing).under("grid.spacing")?,
            });
        }
        let Some(scatter) = &body.scatter else { return Ok(Self::Single) };
        Ok(Self::Scatter { count: scatter.count, within: corners::<D>(&scatter.within).under("scatter.within")? })
    }

    pub fn count(&self) -> usize {
        match self {
            Self::Single => 1,
            Self::Grid { count, .. } => count.iter().fold(1, |all, &along| all.saturating_mul(along)),
            Self::Scatter { count, .. } => *count,
        }
    }

    /// How many copies of this size can share a point.
    pub fn pile(&self, size: D::Vector) -> f64 {
        let Self::Grid { count, spacing } = self else { return 1.0 };
        // `min` passes over the NaN of a point with no spacing.
        let along = |axis: usize| (size.at(axis) / spacing.at(axis).abs()).ceil().min(count[axis] as f64).max(1.0);
        (0..D::N).map(along).product()
    }

    /// A grid fills along x first. A scatter gives another place each time.
    pub fn place(&self, copy: usize, random: &mut Random) -> D::Vector {
        match self {
            Self::Single => Vector::ZERO,
            Self::Grid { count, spacing } => Vector::from_fn(|axis| {
                (copy / count[..axis].iter().product::<usize>() % count[axis]) as f64 * spacing.at(axis)
            }),
            Self::Scatter { within: [min, max], .. } => {
                *min + (*max - *min) * D::Vector::from_fn(|_| random.fraction())
            }
        }
    }

    /// The axes along which random velocities point: a flat layout keeps its bodies in its plane.
    pub fn spread(&self) -> D::Vector {
        let spread = D::Vector::from_fn(|axis| match self {
            Self::Single => 1.0,
            Self::Grid { count, .. } => f64::from(count[axis] > 1),
            Self::Scatter { within: [min, max], .. } => f64::from(min.at(axis) < max.at(axis)),
        });
        if spread.length_squared() < 2.0 { Vector::splat(1.0) } else { spread }
    }
}

/// Steele, Lea and Flood's SplitMix64. A scene must give the same bodies in every release, which no library's
/// distributions promise.
pub(super) struct Random(u64);

impl Random {
    pub fn new(seed: u64, name: &str) -> Self {
        name.bytes().fold(Self(seed), |mut random, byte| Self(random.next() ^ u64::from(byte)))
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    fn fraction(&mut self) -> f64 {
        (self.next() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// An evenly spread unit vector within the axes on which `spread` is one.
    pub fn direction<V: Vector>(&mut self, spread: V) -> V {
        loop {
            let point = V::from_fn(|_| 2.0 * self.fraction() - 1.0) * spread;
            if let Some(unit) = point.unit().filter(|_| point.length_squared() <= 1.0) {
                return unit;
            }
        }
    }
}
