//! Which cells are proved to be reachable from the start, and which from outside, with the splitting that decides
//! every doubtful way between the two.
//!
//! Each cell that neither side has reached is *claimed* by the nearer one, through cells that are not blocked. A way
//! out of the sure width runs through such cells only, so somewhere on it the claim changes. Cells are split until
//! the claim changes only across links between reached cells: the crossings. They are also split until the inside claims
//! no room that it has not reached.

use std::collections::VecDeque;

use muro::Dim;

use super::basins::Space;
use super::tree::{NONE, Tree};

/// In radii of clearance: a narrower way into a yard is a hole, and is itself the leak.
const GATE: f64 = 3.0;

/// In radii of clearance: the way to a cell this roomy is decided even if it leads to no leak. The cells along a wall that
/// are barely free have less, and deciding those would split every wall to the finest cells.
const ROOMY: f64 = 1.3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Inside,
    Outside,
}

#[derive(Clone, Copy)]
struct Mark {
    side: Option<Side>,
    /// The side is proved, and not only claimed.
    reached: bool,
    /// The outside leaves it alone: if the inside gets here, this room's own openings are leaks.
    is_room: bool,
    /// The way back from it has been searched for doubts in this round.
    followed: bool,
    /// The cell that it was reached or claimed from.
    from: u32,
}

const UNMARKED: Mark = Mark { side: None, reached: false, is_room: false, followed: false, from: NONE };

pub struct Sides {
    marks: Vec<Mark>,
    /// The leaves that are new or not reached.
    active: Vec<u32>,
}

impl Sides {
    /// `sources` are the cells that the probe can fly straight to from the start. The inside takes in the open air
    /// of a yard behind a wide gate, since the leak there is the sky, and not each door.
    pub fn new<D: Dim>(tree: &Tree<D>, spaces: &[Space], sources: &[u32], is_yard: impl Fn(u32) -> bool) -> Self {
        let marks = spaces.iter().map(|&space| Mark { is_room: space == Space::Room, ..UNMARKED }).collect();
        let mut sides = Self { marks, active: tree.leaves().collect() };
        let is_air = |id: u32| spaces[id as usize] == Space::Air;
        let inside = sources.iter().enumerate().filter(|&(index, &id)| index == 0 || !is_air(id));
        let queue = inside.map(|(_, &id)| sides.reach(id, Side::Inside, NONE)).collect();
        sides.spread(tree, queue, |id| !is_air(id));
        let gates = tree.leaves().filter(|&id| sides.has(id) && tree.clearance(id) >= GATE * tree.field.radius);
        let gates = gates.collect();
        sides.spread(tree, gates, |id| !is_air(id) || is_yard(id));
        let outside: Vec<_> = tree.leaves().filter(|&id| is_air(id) && tree.is_outside(id) && !sides.has(id)).collect();
        let queue = outside.into_iter().map(|id| sides.reach(id, Side::Outside, NONE)).collect();
        sides.spread(tree, queue, is_air);
        sides
    }

    fn mark(&self, id: u32) -> Mark {
        self.marks[id as usize]
    }

    fn has(&self, id: u32) -> bool {
        self.mark(id).reached
    }

    pub fn side(&self, id: u32) -> Option<Side> {
        self.mark(id).side.filter(|_| self.has(id))
    }

    /// From a reached cell back to a source, or to a cell outside the bounds. Each is linked to the next.
    pub fn way_back(&self, id: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(id), |&id| Some(self.mark(id).from).filter(|&from| from != NONE))
    }

    fn reach(&mut self, id: u32, side: Side, from: u32) -> u32 {
        self.marks[id as usize] = Mark { side: Some(side), reached: true, from, ..self.mark(id) };
        id
    }

    /// Extends the side of `from` to `id`, if that can be proved.
    fn try_reach<D: Dim>(&mut self, tree: &Tree<D>, from: u32, id: u32) -> bool {
        let may_enter = |side: &Side| !self.has(id) && (*side == Side::Inside || !self.mark(id).is_room);
        let side = self.side(from).filter(may_enter).filter(|_| tree.is_linked(from, id));
        side.map(|side| self.reach(id, side, from)).is_some()
    }

    fn spread<D: Dim>(&mut self, tree: &Tree<D>, mut queue: VecDeque<u32>, admits: impl Fn(u32) -> bool) {
        let mut around = Vec::new();
        while let Some(id) = queue.pop_front() {
            tree.neighbours(id, &mut around);
            queue.extend(
                around.iter().filter(|&&other| !self.has(other) && admits(other) && self.try_reach(tree, id, other)),
            );
        }
    }

    /// Takes in the children of cells that have been split.
    pub fn adopt<D: Dim>(&mut self, tree: &Tree<D>, parents: &[u32]) {
        self.marks.resize(tree.cells.len(), UNMARKED);
        for &parent in parents {
            for child in tree.children(parent).filter(|&child| !tree.is_blocked(child)) {
                self.marks[child as usize].is_room = self.mark(parent).is_room;
                if tree.is_free(child) && tree.is_outside(child) {
                    self.reach(child, Side::Outside, NONE);
                }
                self.try_reach(tree, parent, child);
                self.active.push(child);
            }
        }
    }

    /// Extends both sides as far as is proved, and returns the cells that must be split next.
    pub fn doubts<D: Dim>(&mut self, tree: &Tree<D>) -> Vec<u32> {
        let mut active = std::mem::take(&mut self.active);
        active.retain(|&id| tree.is_leaf(id));
        self.extend(tree, &active);
        self.claim(tree, &active);
        let (mut doubts, mut around) = (Vec::new(), Vec::new());
        for &id in &active {
            if self.mark(id).side == Some(Side::Inside) && tree.clearance(id) >= ROOMY * tree.field.radius {
                self.follow(tree, id, &mut doubts);
            }
            tree.neighbours(id, &mut around);
            for &other in &around {
                if self.mark(id).side != self.mark(other).side {
                    doubt(tree, [id, other], &mut doubts);
                    self.follow(tree, id, &mut doubts);
                    self.follow(tree, other, &mut doubts);
                }
            }
        }
        // What neither side can claim is sealed off from both for good.
        active.retain(|&id| !self.has(id) && self.mark(id).side.is_some());
        self.active = active;
        doubts.sort_unstable();
        doubts.dedup();
        doubts
    }

    fn extend<D: Dim>(&mut self, tree: &Tree<D>, active: &[u32]) {
        let (mut fronts, mut around) = (Vec::new(), Vec::new());
        for &id in active.iter().filter(|&&id| !self.has(id) && tree.is_free(id)) {
            tree.neighbours(id, &mut around);
            fronts.extend(around.iter().filter(|&&other| self.has(other)));
        }
        fronts.sort_unstable();
        fronts.dedup();
        self.spread(tree, fronts.into(), |_| true);
    }

    fn claim<D: Dim>(&mut self, tree: &Tree<D>, active: &[u32]) {
        let (mut queue, mut around) = (VecDeque::new(), Vec::new());
        for &id in active {
            if !self.has(id) {
                tree.neighbours(id, &mut around);
                let reached = around.iter().copied().filter(|&other| self.has(other));
                let from = reached.max_by(|&a, &b| tree.clearance(a).total_cmp(&tree.clearance(b)));
                let (side, from) = from.map_or((None, NONE), |from| (self.side(from), from));
                self.marks[id as usize] = Mark { side, from, followed: false, ..self.mark(id) };
                queue.extend(side.map(|_| id));
            }
        }
        while let Some(id) = queue.pop_front() {
            tree.neighbours(id, &mut around);
            for &other in &around {
                if self.mark(other).side.is_none() {
                    self.marks[other as usize] = Mark { side: self.mark(id).side, from: id, ..self.mark(other) };
                    queue.push_back(other);
                }
            }
        }
    }

    /// Doubts the whole way from a claimed cell to its side, so that a long tunnel takes no more rounds than a window.
    fn follow<D: Dim>(&mut self, tree: &Tree<D>, mut id: u32, doubts: &mut Vec<u32>) {
        while let Mark { reached: false, followed: false, side: Some(_), from, .. } = self.mark(id) {
            self.marks[id as usize].followed = true;
            doubt(tree, [id, from], doubts);
            id = from;
        }
    }

    /// The links from a cell inside to one outside.
    pub fn crossings<D: Dim>(&self, tree: &Tree<D>) -> Vec<[u32; 2]> {
        let (mut crossings, mut around) = (Vec::new(), Vec::new());
        for id in tree.leaves().filter(|&id| self.side(id) == Some(Side::Inside)) {
            tree.neighbours(id, &mut around);
            around.retain(|&other| self.side(other) == Some(Side::Outside) && tree.is_linked(id, other));
            crossings.extend(around.iter().map(|&other| [id, other]));
        }
        crossings
    }
}

/// Adds whichever of two neighbours keeps them from being linked.
fn doubt<D: Dim>(tree: &Tree<D>, pair: [u32; 2], doubts: &mut Vec<u32>) {
    if !tree.is_linked(pair[0], pair[1]) {
        let [a, b] = pair.map(|id| (!tree.is_free(id), tree.cell(id).level));
        let worst = [(pair[0], a >= b), (pair[1], b >= a)].into_iter().filter(|own| own.1).map(|own| own.0);
        doubts.extend(worst.filter(|&id| tree.cell(id).level > 0));
    }
}
