//! Tells rooms from the open air, so that a leak is found at its opening and not at the level's bounds.
//!
//! This is a watershed of the clearance. Going from the roomiest cell down, each joins the basin of the neighbour
//! that it rises to most steeply. Basins that meet stay apart only if they meet in a neck.

use muro::{Dim, Vector};

use super::tree::{NONE, Tree};
use crate::groups::Groups;

/// A passage is a neck for a basin that is this much roomier. Less would make necks of the error of the samples.
const NECK: f64 = 1.5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Space {
    /// Not free, or too small to matter.
    Nook,
    /// Closed in by necks, or the basin of the start.
    Room,
    /// Outside the bounds, or wide open to there.
    Air,
}

#[derive(Clone, Copy)]
struct Basin {
    /// Its greatest clearance.
    peak: f64,
    /// Its greatest clearance next to a cell outside the bounds.
    mouth: f64,
    has_start: bool,
}

impl Basin {
    fn is_open(&self) -> bool {
        self.mouth * NECK >= self.peak
    }

    fn narrows_to(&self, passage: f64) -> bool {
        self.peak > NECK * passage
    }
}

#[derive(Default)]
struct Watershed {
    basins: Vec<Basin>,
    groups: Groups,
    /// Where basins met and stayed apart, the roomiest first.
    passages: Vec<(f32, [u32; 2])>,
}

impl Watershed {
    /// Joins two basins if `rule` says so. True if they are one.
    fn join_if(&mut self, pair: [u32; 2], rule: impl Fn(&Basin, &Basin) -> bool) -> bool {
        let [first, second] = pair.map(|basin| self.groups.find(basin as usize));
        let (a, b) = (self.basins[first], self.basins[second]);
        let joins = first != second && (rule(&a, &b) || rule(&b, &a));
        if joins {
            self.basins[self.groups.join(first, second)] =
                Basin { peak: a.peak.max(b.peak), mouth: a.mouth.max(b.mouth), has_start: a.has_start || b.has_start };
        }
        joins || first == second
    }

    fn basin(&mut self, basin: u32) -> &mut Basin {
        &mut self.basins[self.groups.find(basin as usize)]
    }

    /// Returns each cell's basin. A closed basin does not yet join open air that is roomier, since it may turn out to
    /// be a corridor with the start in it.
    fn flood<D: Dim>(&mut self, tree: &Tree<D>) -> Vec<u32> {
        let free = tree.leaves().filter(|&id| tree.is_free(id) && !tree.is_outside(id));
        let mut order: Vec<_> = free.map(|id| (!(tree.clearance(id) as f32).to_bits(), id)).collect();
        order.sort_unstable();
        let (mut basin_of, mut around) = (vec![NONE; tree.cells.len()], Vec::new());
        for (_, id) in order {
            let level = tree.clearance(id);
            tree.neighbours(id, &mut around);
            around.retain(|&other| tree.is_linked(id, other));
            let mouth = if around.iter().any(|&other| tree.is_outside(other)) { level } else { 0.0 };
            around.retain(|&other| basin_of[other as usize] != NONE);
            let slope = |other: u32| (tree.clearance(other) - level) / (tree.centre(other) - tree.centre(id)).length();
            let steepest = around.iter().map(|&other| (slope(other), other)).max_by(|a, b| a.0.total_cmp(&b.0));
            let own = steepest.map_or_else(|| self.groups.add() as u32, |(_, other)| basin_of[other as usize]);
            self.basins.extend(steepest.is_none().then_some(Basin { peak: level, mouth, has_start: false }));
            basin_of[id as usize] = own;
            self.basin(own).mouth = mouth.max(self.basin(own).mouth);
            for pair in around.iter().map(|&other| [own, basin_of[other as usize]]) {
                let no_neck = |a: &Basin, b: &Basin| {
                    !a.narrows_to(level) && (!b.narrows_to(level) || !(a.is_open() || b.is_open()))
                };
                if !self.join_if(pair, no_neck) {
                    self.passages.push((level as f32, pair));
                }
            }
        }
        basin_of
    }
}

/// What kind of space each cell is in.
pub fn classify<D: Dim>(tree: &Tree<D>, start: Option<u32>) -> Vec<Space> {
    let mut watershed = Watershed::default();
    let basin_of = watershed.flood(tree);
    if let Some(basin) = start.map(|start| basin_of[start as usize]).filter(|&basin| basin != NONE) {
        watershed.basin(basin).has_start = true;
    }
    for (level, pair) in std::mem::take(&mut watershed.passages) {
        watershed
            .join_if(pair, |a, b| !a.narrows_to(level.into()) && if a.is_open() { b.is_open() } else { !a.has_start });
    }
    let space = |(basin, id): (u32, u32)| match (basin != NONE).then(|| *watershed.basin(basin)) {
        None if tree.is_leaf(id) && tree.is_free(id) => Space::Air,
        Some(basin) if basin.is_open() && !basin.has_start => Space::Air,
        Some(basin) if basin.has_start || basin.narrows_to(tree.field.radius) => Space::Room,
        _ => Space::Nook,
    };
    basin_of.into_iter().zip(0..).map(space).collect()
}
