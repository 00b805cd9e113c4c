//! The exact clearance at any point: the distance from the probe's core to the nearest wall.
//!
//! The core is the probe without its radius, a point or an upright line. The probe fits where the clearance is at
//! least its radius, and the clearance changes no faster than the position.

use muro::geometry::raw::{Core, Piece, separation};
use muro::{Aabb, Dim, Vector};

use crate::Wall;

/// How much wider than the probe an opening must be, to be found for certain.
pub const SURE_WIDTH: f64 = 1.15;

/// In radii of clearance: the probe touches a kill volume. It is over 1, since a walker stands a little clear of the ground.
pub const DEADLY_REACH: f64 = 1.05;

const LEAF_SIZE: usize = 2;
/// Newton's steps in lowering the probe onto a piece. A flat one takes two or three.
const LOWERINGS: usize = 12;

pub struct Field<'a, D: Dim> {
    pub radius: f64,
    /// From the probe's centre to the top of its core.
    pub arm: D::Vector,
    /// Around every wall, one-way ones included.
    pub bounds: Aabb<D>,
    /// Whether one-way pieces were left out.
    pub lacks_one_way: bool,
    pieces: Vec<Named<'a, D>>,
    /// A binary tree of boxes, in depth-first order.
    nodes: Vec<Node<D>>,
}

struct Named<'a, D: Dim> {
    piece: Piece<'a, D>,
    bounds: Aabb<D>,
    name: &'a str,
    /// The index of its wall.
    wall: usize,
}

struct Node<D: Dim> {
    /// Grown by the core, so that a point's distance from it bounds the clearance.
    bounds: Aabb<D>,
    /// A leaf's first piece, or a branch's second child.
    index: u32,
    /// Zero for a branch.
    count: u32,
}

/// How one piece lies to the probe.
#[derive(Clone, Copy, Debug)]
pub struct Near<D: Dim> {
    pub piece: u32,
    pub clearance: f64,
    /// The unit vector from the piece to the probe.
    pub away: D::Vector,
}

impl<'a, D: Dim> Field<'a, D> {
    pub fn new(walls: &'a [Wall<D>], radius: f64, height: f64, with_one_way: bool) -> Self {
        Self::with_barriers(walls, &[], radius, height, with_one_way)
    }

    /// `barriers` block as walls do, and leave the bounds as they are.
    pub fn with_barriers(
        walls: &'a [Wall<D>],
        barriers: &'a [Wall<D>],
        radius: f64,
        height: f64,
        with_one_way: bool,
    ) -> Self {
        let (mut pieces, mut bounds, mut lacks_one_way) = (Vec::new(), Aabb::empty(), false);
        for (index, wall) in walls.iter().chain(barriers).enumerate() {
            wall.shape.for_each_piece(&wall.pose, &mut |found| {
                let named = Named {
                    piece: found.piece,
                    bounds: found.piece.bounds(),
                    name: wall.name_of(found.part),
                    wall: index,
                };
                let is_barrier = index >= walls.len();
                if !is_barrier {
                    bounds = bounds.union(&named.bounds);
                }
                if with_one_way || is_barrier || found.one_way.or(wall.one_way).is_none() {
                    pieces.push(named);
                } else {
                    lacks_one_way = true;
                }
            });
        }
        let arm = D::Vector::axis(1) * (0.5 * height - radius);
        let mut field = Self { radius, arm, bounds, lacks_one_way, pieces, nodes: Vec::new() };
        if !field.pieces.is_empty() {
            field.build(0, field.pieces.len());
        }
        field
    }

    fn build(&mut self, first: usize, count: usize) {
        let (pieces, node) = (&mut self.pieces[first..first + count], self.nodes.len());
        let bounds = pieces.iter().fold(Aabb::empty(), |all: Aabb<D>, named| all.union(&named.bounds));
        let bounds = Aabb { min: bounds.min - self.arm, max: bounds.max + self.arm };
        self.nodes.push(Node { bounds, index: first as u32, count: count as u32 });
        if count > LEAF_SIZE {
            let spread = Aabb::<D>::of_points(pieces.iter().map(|named| named.bounds.centre())).half();
            let axis = (0..D::N).find(|&axis| spread.at(axis) == spread.max_element()).unwrap_or(0);
            pieces.sort_by(|a, b| a.bounds.centre().at(axis).total_cmp(&b.bounds.centre().at(axis)));
            self.build(first, count / 2);
            self.nodes[node] = Node { bounds, index: self.nodes.len() as u32, count: 0 };
            self.build(first + count / 2, count - count / 2);
        }
    }

    pub fn name(&self, piece: u32) -> &'a str {
        self.pieces[piece as usize].name
    }

    /// A piece's wall and corners, if it is a triangle.
    pub fn triangle(&self, piece: u32) -> Option<(usize, [D::Vector; 3])> {
        let named = &self.pieces[piece as usize];
        if let Core::Triangle(corners) = named.piece.core { Some((named.wall, corners)) } else { None }
    }

    /// The pieces that come within `slack` of a point.
    pub fn pieces_at(&self, point: D::Vector, slack: f64) -> Vec<u32> {
        let mut found = self.overlapping(&Aabb::around(point, Vector::splat(slack)));
        let dot = Piece { core: Core::Point(point), radius: 0.0 };
        found.retain(|&piece| separation(&self.pieces[piece as usize].piece, &dot).distance <= slack);
        found
    }

    /// The pieces whose boxes overlap a box.
    pub fn overlapping(&self, bounds: &Aabb<D>) -> Vec<u32> {
        let (mut found, mut pending) = (Vec::new(), Vec::from_iter((!self.nodes.is_empty()).then_some(0)));
        while let Some(number) = pending.pop() {
            let node = &self.nodes[number as usize];
            if node.bounds.overlaps(bounds) {
                let own = node.index..node.index + node.count;
                found.extend(own.filter(|&piece| self.pieces[piece as usize].bounds.overlaps(bounds)));
                pending.extend([number + 1, node.index].into_iter().filter(|_| node.count == 0));
            }
        }
        found
    }

    /// Where the probe comes to rest on one piece, if it is lowered straight down through `point`, and how they then lie.
    pub fn rest_on(&self, piece: u32, point: D::Vector) -> Option<(D::Vector, Near<D>)> {
        let (up, top) = (D::Vector::axis(1), self.pieces[piece as usize].bounds.max.at(1));
        let mut place = point + up * (top + self.arm.at(1) + 2.0 * self.radius - point.at(1));
        // A piece is convex, so no step down to its tangent plane goes too far.
        for _ in 0..LOWERINGS {
            let near = self.measure(piece, place);
            let gap = near.clearance - self.radius;
            if gap < 0.01 * self.radius {
                return Some((place, near));
            } else if near.away.at(1) < 1e-6 {
                return None;
            }
            place -= up * (gap / near.away.at(1));
        }
        None
    }

    /// The bounds for the probe's centre: beyond them its whole core is outside the level, and going straight on
    /// only gains clearance.
    pub fn limits(&self) -> Aabb<D> {
        Aabb { min: self.bounds.min - self.arm, max: self.bounds.max + self.arm }
    }

    pub fn measure(&self, piece: u32, point: D::Vector) -> Near<D> {
        let is_ball = self.arm == Vector::ZERO;
        let core = if is_ball { Core::Point(point) } else { Core::Segment([point - self.arm, point + self.arm]) };
        let apart = separation(&self.pieces[piece as usize].piece, &Piece { core, radius: self.radius });
        Near { piece, clearance: apart.distance + self.radius, away: apart.normal }
    }

    /// The nearest piece. `hint` is one that is likely to be near, which only saves time.
    pub fn nearest_from(&self, point: D::Vector, hint: u32) -> Near<D> {
        if self.pieces.is_empty() {
            return Near { piece: 0, clearance: 4.0 * (self.bounds.half().length() + self.radius), away: Vector::ZERO };
        }
        let mut best = self.measure(hint, point);
        self.search(point, best.clearance, |piece| {
            let near = if piece == hint { best } else { self.measure(piece, point) };
            best = if near.clearance < best.clearance { near } else { best };
            best.clearance
        });
        best
    }

    pub fn nearest(&self, point: D::Vector) -> Near<D> {
        self.nearest_from(point, 0)
    }

    pub fn clearance(&self, point: D::Vector) -> f64 {
        self.nearest(point).clearance
    }

    /// The pieces within `reach` of the core, the nearest first.
    pub fn within(&self, point: D::Vector, reach: f64) -> Vec<Near<D>> {
        let mut found = Vec::new();
        self.search(point, reach, |piece| {
            found.extend(Some(self.measure(piece, point)).filter(|near| near.clearance <= reach));
            reach
        });
        found.sort_by(|a, b| a.clearance.total_cmp(&b.clearance));
        found
    }

    /// The names of the few walls that are about as near as the nearest.
    pub fn names_around(&self, point: D::Vector) -> Vec<String> {
        let mut names = Vec::new();
        for near in self.within(point, 1.25 * self.clearance(point).max(self.radius)) {
            let name = self.name(near.piece);
            if names.len() < 4 && !names.iter().any(|known| known == name) {
                names.push(name.to_owned());
            }
        }
        names
    }

    /// Visits the pieces whose boxes are within `reach`, which each visit may shorten.
    fn search(&self, point: D::Vector, mut reach: f64, mut visit: impl FnMut(u32) -> f64) {
        let gap = |node: u32| {
            let bounds = &self.nodes[node as usize].bounds;
            (bounds.min - point).max(point - bounds.max).max(Vector::ZERO).length_squared()
        };
        // Halving fewer than 2³² pieces gives a tree that this stack holds.
        let (mut stack, mut depth) = ([(0, 0.0); 34], usize::from(!self.nodes.is_empty()));
        while depth > 0 {
            depth -= 1;
            let (number, square) = stack[depth];
            let node = &self.nodes[number as usize];
            if square > reach * reach.max(0.0) {
                continue;
            }
            for piece in node.index..node.index + node.count {
                reach = visit(piece);
            }
            if node.count == 0 {
                let (a, b) = ((number + 1, gap(number + 1)), (node.index, gap(node.index)));
                (stack[depth], stack[depth + 1]) = if a.1 < b.1 { (b, a) } else { (a, b) };
                depth += 2;
            }
        }
    }

    /// Whether the clearance is proved to be at least `least` all along a line.
    pub fn is_clear(&self, from: D::Vector, to: D::Vector, least: f64) -> bool {
        let (length, mut near, mut done) = ((to - from).length(), self.nearest(from), 0.0);
        while done < length && near.clearance >= least {
            let stride = (near.clearance - least).max(0.1 * self.radius).min(length - done);
            done = if stride < length - done { done + stride } else { length };
            let next = self.nearest_from(from + (to - from) * (done / length), near.piece);
            if !is_clear_between(near.clearance, next.clearance, stride * stride, least) {
                return false;
            }
            near = next;
        }
        near.clearance >= least
    }
}

/// Whether clearances `a` and `b` at the ends of a line prove `least` all along it.
///
/// No wall is in the ball of either radius, so none is nearer to the line than an end's clearance, or than the
/// circle in which the balls meet if that lies between the ends.
#[inline]
pub fn is_clear_between(a: f64, b: f64, length_squared: f64, least: f64) -> bool {
    let foot = 0.5 * (length_squared + a * a - b * b);
    a.min(b) >= least
        && (foot <= 0.0 || foot >= length_squared || (a * a - least * least) * length_squared >= foot * foot)
}

pub fn contains<D: Dim>(bounds: &Aabb<D>, point: D::Vector) -> bool {
    bounds.contains(&Aabb { min: point, max: point })
}
