//! An octree (in 2D a quadtree) that knows the clearance at each cell's centre.
//!
//! A cell is *blocked* if no probe of the sure width has its centre anywhere in it, and *free* if the real probe
//! fits at its centre. Neighbours are *linked* if the real probe fits all along the line between their centres.
//! Two of the smallest cells that are not blocked are always linked, which is why splitting decides every opening.

use muro::{Aabb, Dim, Vector};

use crate::crew::Crew;
use crate::field::{Field, SURE_WIDTH, contains, is_clear_between};

pub const NONE: u32 = u32::MAX;
/// The side of the smallest cell, in radii. If it is not blocked, its centre has a clearance of over
/// 1.14 − 0.1·√3/2 = 1.053 radii, and the line to a like neighbour has √(1.053² − 0.05²) = 1.052.
pub const FINEST: f64 = 0.1;
/// The level of the cells along walls, 0.8 radii wide. Of two neighbours on either side of a sheet, one is within
/// 0.4 radii of it, and that is blocked: 0.4 + 0.8·√3/2 < 1.14.
pub const LINING: u8 = 3;
/// In radii: a little under the sure width, against rounding.
const BLOCKING: f64 = SURE_WIDTH - 0.01;
/// In radii: what a route keeps from every wall.
const FREE: f64 = 1.01;

#[derive(Clone, Copy)]
pub struct Cell {
    /// Its least corner, in sides of the smallest cell.
    corner: [u32; 3],
    /// It is 2 to this power of the smallest cells wide.
    pub level: u8,
    standing: Standing,
    clearance: f32,
    nearest: u32,
    /// The first of its children, which lie together; zero for a leaf.
    children: u32,
    /// For the lower and the upper side on each axis, a cell at least as large that covers it.
    ropes: [[u32; 2]; 3],
}

/// How a cell lies to the region that is searched.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    Within,
    /// It is on the region's border, and the probe can fly straight out of the level from it: along axis `way / 2`,
    /// backwards if `way` is odd.
    Exit {
        way: u8,
    },
    /// No part of it is in the region.
    Beyond,
}

pub struct Tree<'f, 'a, D: Dim> {
    pub field: &'f Field<'a, D>,
    pub cells: Vec<Cell>,
    limits: Aabb<D>,
    region: Option<Aabb<D>>,
    origin: D::Vector,
    unit: f64,
}

impl<'f, 'a, D: Dim> Tree<'f, 'a, D> {
    pub fn new(field: &'f Field<'a, D>, region: Option<Aabb<D>>) -> Self {
        let (limits, unit) = (field.limits(), FINEST * field.radius);
        let least = 2.2 * limits.half().max_element() + 16.0 * field.radius;
        let level = ((least / unit) as u32).next_power_of_two().ilog2() as u8;
        let origin = limits.centre() - Vector::splat(0.5 * unit * f64::from(1u32 << level));
        let clearance = field.clearance(limits.centre()) as f32;
        let root = Cell {
            corner: [0; 3],
            level,
            standing: Standing::Within,
            clearance,
            nearest: 0,
            children: 0,
            ropes: [[NONE; 2]; 3],
        };
        Self { field, cells: vec![root], limits, region, origin, unit }
    }

    pub fn cell(&self, id: u32) -> &Cell {
        &self.cells[id as usize]
    }

    fn side(&self, cell: &Cell) -> f64 {
        self.unit * f64::from(1u32 << cell.level)
    }

    fn centre_of(&self, cell: &Cell) -> D::Vector {
        let half = 0.5 * self.side(cell);
        self.origin + Vector::from_fn(|axis| f64::from(cell.corner[axis]) * self.unit + half)
    }

    pub fn centre(&self, id: u32) -> D::Vector {
        self.centre_of(self.cell(id))
    }

    pub fn bounds(&self, id: u32) -> Aabb<D> {
        Aabb::around(self.centre(id), Vector::splat(0.5 * self.side(self.cell(id))))
    }

    pub fn clearance(&self, id: u32) -> f64 {
        self.cell(id).clearance.into()
    }

    /// From its centre to a corner.
    fn reach(&self, id: u32) -> f64 {
        0.5 * (D::N as f64).sqrt() * self.side(self.cell(id))
    }

    pub fn least_clearance(&self) -> f64 {
        FREE * self.field.radius
    }

    pub fn is_blocked(&self, id: u32) -> bool {
        self.cell(id).standing == Standing::Beyond
            || (self.clearance(id) + self.reach(id) < BLOCKING * self.field.radius && !self.is_free(id))
    }

    pub fn is_free(&self, id: u32) -> bool {
        self.clearance(id) >= self.least_clearance() && self.cell(id).standing != Standing::Beyond
    }

    pub fn is_leaf(&self, id: u32) -> bool {
        self.cell(id).children == 0
    }

    pub fn is_outside(&self, id: u32) -> bool {
        matches!(self.cell(id).standing, Standing::Exit { .. }) || !contains(&self.limits, self.centre(id))
    }

    /// Where a flight ends that leaves the level from a cell that is outside.
    pub fn way_off(&self, id: u32) -> D::Vector {
        let centre = self.centre(id);
        let past =
            if let Standing::Exit { way } = self.cell(id).standing { self.past_limits(centre, way) } else { centre };
        let beyond = past - past.max(self.limits.min).min(self.limits.max);
        past + beyond.unit().unwrap_or_default() * (3.0 * self.field.radius)
    }

    fn past_limits(&self, from: D::Vector, way: u8) -> D::Vector {
        let (axis, limits) = (usize::from(way / 2), self.limits.grown(self.field.radius));
        let end = if way.is_multiple_of(2) { limits.max } else { limits.min };
        from + D::Vector::axis(axis) * (end - from).at(axis)
    }

    fn standing(&self, cell: &Cell) -> Standing {
        let Some(region) = self.region else { return Standing::Within };
        let centre = self.centre_of(cell);
        let bounds = Aabb::around(centre, Vector::splat(0.5 * self.side(cell)));
        if !region.overlaps(&bounds) {
            return Standing::Beyond;
        }
        let is_on_border = !region.contains(&bounds.grown(0.5 * self.unit)) && contains(&self.limits, centre);
        let leads_out =
            |&way: &u8| self.field.is_clear(centre, self.past_limits(centre, way), BLOCKING * self.field.radius);
        let way = is_on_border.then(|| (0..2 * D::N as u8).find(leads_out)).flatten();
        way.map_or(Standing::Within, |way| Standing::Exit { way })
    }

    pub fn is_linked(&self, a: u32, b: u32) -> bool {
        let length_squared = (self.centre(a) - self.centre(b)).length_squared();
        is_clear_between(self.clearance(a), self.clearance(b), length_squared, self.least_clearance())
    }

    /// The leaves that are not blocked.
    pub fn leaves(&self) -> impl Iterator<Item = u32> {
        (0..self.cells.len() as u32).filter(|&id| self.is_leaf(id) && !self.is_blocked(id))
    }

    pub fn children(&self, id: u32) -> std::ops::Range<u32> {
        let first = self.cell(id).children;
        first..if first == 0 { 0 } else { first + (1 << D::N) }
    }

    /// Whether a cell is too large to stand for the space in it: a wall may run through it, its clearance varies too
    /// much to tell rooms from doors, or it leaves no cell between the level and the rim of the tree.
    pub fn is_too_coarse(&self, id: u32) -> bool {
        let cell = self.cell(id);
        let share = if cell.level <= LINING + 1 { 1.0 } else { 0.5 };
        let at_rim = || cell.ropes[..D::N].as_flattened().contains(&NONE) && self.bounds(id).overlaps(&self.limits);
        cell.level > LINING && !self.is_blocked(id) && (self.reach(id) > share * self.clearance(id) || at_rim())
    }

    /// Splits leaves. Their children are added at the end.
    pub fn split(&mut self, parents: &[u32], crew: &Crew) {
        let first = self.cells.len();
        for (index, &parent) in parents.iter().enumerate() {
            self.cells[parent as usize].children = (first + (index << D::N)) as u32;
        }
        for &parent in parents {
            for bits in 0..1 << D::N {
                self.cells.push(self.child(parent, bits));
            }
        }
        let measures = crew.map(&self.cells[first..], |cell| {
            let near = self.field.nearest_from(self.centre_of(cell), cell.nearest);
            (near.clearance as f32, near.piece, self.standing(cell))
        });
        for (cell, measure) in self.cells[first..].iter_mut().zip(measures) {
            (cell.clearance, cell.nearest, cell.standing) = measure;
        }
    }

    fn child(&self, parent: u32, bits: u32) -> Cell {
        let parent = self.cell(parent);
        let mut child = Cell { level: parent.level - 1, children: 0, ..*parent };
        for axis in 0..D::N {
            let (upper, mirrored) = (bits >> axis & 1, bits ^ 1 << axis);
            child.corner[axis] += upper << child.level;
            let ropes = &mut child.ropes[axis];
            ropes[1 - upper as usize] = parent.children + mirrored;
            let beyond = self.cells.get(ropes[upper as usize] as usize);
            if let Some(beyond) = beyond.filter(|beyond| beyond.level == parent.level && beyond.children != 0) {
                ropes[upper as usize] = beyond.children + mirrored;
            }
        }
        child
    }

    /// Replaces `found` with the leaves that share a side with a cell and are not blocked.
    pub fn neighbours(&self, id: u32, found: &mut Vec<u32>) {
        found.clear();
        let cell = self.cell(id);
        for axis in 0..D::N {
            for (upper, &rope) in cell.ropes[axis].iter().enumerate().filter(|(_, rope)| **rope != NONE) {
                let (mut low, mut high) = (cell.corner, cell.corner.map(|low| low + (1 << cell.level) - 1));
                low[axis] = if upper == 1 { high[axis] + 1 } else { low[axis] - 1 };
                high[axis] = low[axis];
                self.gather(rope, &low, &high, found);
            }
        }
    }

    /// The leaves within `reach` of a point along each axis that are not blocked.
    pub fn around(&self, point: D::Vector, reach: f64) -> Vec<u32> {
        let index = |by: f64| D::lift(point - self.origin).to_array().map(|offset| ((offset + by) / self.unit) as u32);
        let mut found = Vec::new();
        self.gather(0, &index(-reach), &index(reach), &mut found);
        found
    }

    fn gather(&self, id: u32, low: &[u32; 3], high: &[u32; 3], found: &mut Vec<u32>) {
        let cell = self.cell(id);
        if cell.children == 0 {
            return found.extend(Some(id).filter(|&id| !self.is_blocked(id)));
        }
        let (mut must_be_upper, mut may_be_upper) = (0, 0);
        for axis in 0..D::N {
            let middle = cell.corner[axis] + (1 << (cell.level - 1));
            must_be_upper |= u32::from(low[axis] >= middle) << axis;
            may_be_upper |= u32::from(high[axis] >= middle) << axis;
        }
        for bits in (0..1 << D::N).filter(|bits| bits & must_be_upper == must_be_upper && bits & !may_be_upper == 0) {
            self.gather(cell.children + bits, low, high, found);
        }
    }
}
