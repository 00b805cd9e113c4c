//! Where the cells of a grid lie, in editor coordinates.

use glam::{DVec2, IVec2};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Layout {
    Orthogonal,
    /// Diamonds, with columns running down to the right and rows down to the left.
    Isometric,
    /// Hexagons, or diamonds if `side` is zero. Counting along `axis`, the lines of that `parity` are shifted.
    Staggered {
        axis: usize,
        parity: i32,
        side: f64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Lattice {
    pub layout: Layout,
    /// The top left corner of the box round cell (0, 0), before any stagger.
    pub origin: DVec2,
    pub size: DVec2,
}

impl Lattice {
    /// The lower left corner of the box round a cell.
    pub fn corner(&self, cell: IVec2) -> DVec2 {
        let place = cell.as_dvec2();
        let top_left = match self.layout {
            Layout::Orthogonal => place * self.size,
            Layout::Isometric => DVec2::new(place.x - place.y, place.x + place.y) * self.size / 2.0,
            Layout::Staggered { axis, parity, side } => {
                let mut top_left = place * self.size;
                top_left[axis] = place[axis] * (self.size[axis] + side) / 2.0;
                if cell[axis] & 1 == parity {
                    top_left[1 - axis] += self.size[1 - axis] / 2.0;
                }
                top_left
            }
        };
        self.origin + top_left + DVec2::new(0.0, self.size.y)
    }

    /// The corners of a cell relative to [`corner`](Self::corner), counter-clockwise on the screen.
    pub fn outline(&self) -> Vec<DVec2> {
        let flat = match self.layout {
            Layout::Orthogonal => self.size,
            Layout::Isometric => DVec2::ZERO,
            Layout::Staggered { axis, side, .. } => DVec2::AXES[axis] * side,
        };
        // Every cell is its box with the corners cut off, leaving sides of length `flat`.
        let (low, high, size) = ((self.size - flat) / 2.0, (self.size + flat) / 2.0, self.size);
        let bottom_and_right = [(low.x, 0.0), (high.x, 0.0), (size.x, low.y), (size.x, high.y)];
        let top_and_left = [(high.x, size.y), (low.x, size.y), (0.0, high.y), (0.0, low.y)];
        let mut corners: Vec<_> =
            bottom_and_right.into_iter().chain(top_and_left).map(|(x, up)| DVec2::new(x, -up)).collect();
        corners.dedup();
        if corners.first() == corners.last() {
            corners.pop();
        }
        corners
    }
}
