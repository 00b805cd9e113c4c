//! Random shapes and pairs of them, each with its description for the oracles.

use crate::oracle::{Solid, Space};
use crate::random::Random;
use muro_geometry::{Placed, Pose, Rotation, Shape, TileKind, Tiles, Vector};
use std::f64::consts::FRAC_PI_2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    /// Nothing lines up.
    General,
    /// Sizes and places in halves, and quarter turns: much is parallel, flat or exactly touching.
    Lattice,
    /// The lattice, very slightly tilted.
    Tilted,
    /// A tenth of a millimetre against a kilometre.
    Unequal,
}

impl Style {
    pub fn any(random: &mut Random) -> Self {
        random.pick(&[Self::General, Self::General, Self::Lattice, Self::Lattice, Self::Tilted, Self::Unequal])
    }

    fn aligned(self) -> bool {
        matches!(self, Self::Lattice | Self::Tilted)
    }

    pub fn vector<V: Vector>(self, random: &mut Random, low: f64, high: f64) -> V {
        let free: V = random.vector(low, high);
        if self.aligned() { V::from_fn(|axis| (free.at(axis) * 2.0).round() / 2.0) } else { free }
    }

    pub fn pose<D: Space>(self, random: &mut Random, reach: f64) -> Pose<D> {
        let quarters = D::Angular::axis(random.below(D::Angular::LEN)) * FRAC_PI_2 * random.pick(&[0.0, 0.0, 1.0, 2.0]);
        let turn = match self {
            Self::Lattice => quarters,
            Self::Tilted => quarters + random.direction::<D::Angular>() * random.pick(&[0.0, 1e-12, 1e-9, 1e-6, 1e-3]),
            _ => random.vector(-3.0, 3.0),
        };
        Pose { position: self.vector(random, -reach, reach), rotation: D::Rotation::from_radians(turn) }
    }
}

#[derive(Debug)]
pub struct Model<D: Space> {
    pub shape: Shape<D>,
    pub solids: Vec<Solid<D>>,
}

/// The kinds below this have one piece.
pub const CONVEX: usize = 7;
pub const ALL: usize = 11;

impl<D: Space> Model<D> {
    pub fn new(random: &mut Random, style: Style, kind: usize) -> Self {
        let one = |shape: Shape<D>, solid| Self { shape, solids: vec![solid] };
        let (size, radius): (D::Vector, f64) = (style.vector(random, 0.3, 2.0), style.vector(random, 0.3, 1.0));
        let points: Vec<D::Vector> = (0..9).map(|_| style.vector(random, -1.0, 1.0)).collect();
        let solids_of = |corners: &[D::Vector]| corners.chunks(D::N).map(|facet| Solid::new(facet, 0.0)).collect();
        let facets = |corners: &[D::Vector]| Self { shape: D::facets(corners), solids: solids_of(corners) };
        let half = D::Vector::axis(1) * size * 0.5;
        match kind {
            0 => one(Shape::point(), Solid::new(&[Vector::ZERO], 0.0)),
            1 => one(Shape::ball(radius).unwrap(), Solid::new(&[Vector::ZERO], radius)),
            2 => one(Shape::cuboid(size).unwrap(), Solid::cuboid(size * -0.5, size * 0.5)),
            3 => one(Shape::capsule_between(points[0], points[1], radius).unwrap(), Solid::new(&points[..2], radius)),
            4 => match Shape::hull(points[..6].iter().copied()) {
                Ok(shape) => one(shape, Solid::new(&points[..6], 0.0)),
                Err(_) => Self::new(random, style, kind),
            },
            5 => match D::cylinder(radius, size.at(1)) {
                Some(shape) => one(shape, Solid { disc: radius, ..Solid::new(&[-half, half], 0.0) }),
                None => one(Shape::capsule_between(-half, half, radius).unwrap(), Solid::new(&[-half, half], radius)),
            },
            6 => facets(&points[..D::N]),
            7 => facets(&points[..3 * D::N]),
            8 => Self::compound(random, style),
            9 => {
                let heights = std::array::from_fn(|i| points[i].at(1));
                let vertex = |&i: &usize| D::lower([(i % 3) as f64 / 2.0, heights[i], (i / 3) as f64 / 2.0].into());
                let cells = [0, 1, 3, 4].map(|i| [i, i + 3, i + 1, i + 1, i + 3, i + 4]);
                let indices = if D::N == 2 { &[0, 1, 1, 2] } else { cells.as_flattened() };
                Self { shape: D::ground(&heights), solids: solids_of(&indices.iter().map(vertex).collect::<Vec<_>>()) }
            }
            _ => Self::tiles(random, size * 0.5),
        }
    }

    fn compound(random: &mut Random, style: Style) -> Self {
        let (mut members, mut solids) = (Vec::new(), Vec::new());
        for _ in 0..3 {
            let kind = random.below(CONVEX);
            let (member, pose) = (Self::new(random, style, kind), style.pose(random, 1.0));
            solids.push(member.solids[0].at(&pose));
            members.push((member.shape, pose));
        }
        Self { shape: Shape::compound(members).unwrap(), solids }
    }

    fn tiles(random: &mut Random, size: D::Vector) -> Self {
        let (mut tiles, mut solids) = (Tiles::<D>::new(size).unwrap(), Vec::new());
        for _ in 0..4 {
            let mut cell = D::Cell::default();
            cell.as_mut().fill_with(|| random.below(4) as i32 - 2);
            let low = D::Vector::from_fn(|axis| cell.as_ref()[axis].into()) * size;
            tiles.set(cell, TileKind::SOLID).unwrap();
            solids.push(Solid::cuboid(low, low + size));
        }
        Self { shape: tiles.into(), solids }
    }

    fn scaled(self, factor: f64) -> Self {
        let scale = |solid: Solid<D>| Solid {
            points: solid.points.iter().map(|&point| point * factor).collect(),
            radius: solid.radius * factor,
            disc: solid.disc * factor,
            ..solid
        };
        Self { shape: self.shape.scaled(factor).unwrap(), solids: self.solids.into_iter().map(scale).collect() }
    }
}

/// Two shapes near each other. The engine sees them moved by `origin`, and the oracles do not.
pub struct Pair<D: Space> {
    pub models: [Model<D>; 2],
    pub poses: [Pose<D>; 2],
    pub origin: D::Vector,
    pub style: Style,
}

impl<D: Space> Pair<D> {
    pub fn new(random: &mut Random, style: Style, kinds: usize) -> Self {
        let mut models = [random.below(kinds), random.below(kinds)].map(|kind| Model::new(random, style, kind));
        if style == Style::Unequal {
            let mut factors = random.pick(&[[1e-4, 1e3], [1e3, 1e-4], [1.0, 1e3]]).into_iter();
            models = models.map(|model| model.scaled(factors.next().unwrap()));
        }
        let poses = [style.pose(random, 1.2), style.pose(random, 1.2)];
        let origin = Vector::splat(if style == Style::General { random.pick(&[0.0, 0.0, 1e5]) } else { 0.0 });
        Self { models, poses, origin, style }
    }

    /// A pair of any style. Many touch, or nearly.
    pub fn any(random: &mut Random, kinds: usize) -> Self {
        let style = Style::any(random);
        let mut pair = Self::new(random, style, kinds);
        if style == Style::Unequal || random.below(3) == 0 {
            pair.move_to(random.pick(&[0.0, 1e-12, 1e-9, 1e-6, 1e-3, 0.5]) * random.pick(&[-1.0, 1.0]));
        }
        pair
    }

    /// Moves the second shape so that the two nearest parts are `distance` apart.
    pub fn move_to(&mut self, distance: f64) {
        let found = self.placed(0).proximity(&self.placed(1)).unwrap();
        self.poses[1].position += found.normal * (distance - found.distance);
    }

    pub fn placed(&self, which: usize) -> Placed<'_, D> {
        let pose = self.poses[which];
        self.models[which].shape.at(Pose { position: pose.position + self.origin, ..pose }).unwrap()
    }

    pub fn solids(&self, which: usize) -> Vec<Solid<D>> {
        self.models[which].solids.iter().map(|solid| solid.at(&self.poses[which])).collect()
    }

    pub fn has_cylinder(&self) -> bool {
        self.models.iter().flat_map(|model| &model.solids).any(|solid| solid.disc > 0.0)
    }

    pub fn size(&self) -> f64 {
        if self.style == Style::Unequal { 1e3 } else { 1.0 }
    }

    /// How far a length may be off. A cylinder's rim is only approached, step by step.
    pub fn tolerance(&self) -> f64 {
        self.size() * if self.has_cylinder() { 1e-6 } else { 1e-9 } + 2e-12 * self.origin.length()
    }

    /// The least of `measure` over all pairs of pieces.
    pub fn least(&self, measure: impl Fn(&Solid<D>, &Solid<D>) -> f64) -> f64 {
        let (first, second) = (self.solids(0), self.solids(1));
        first.iter().flat_map(|a| second.iter().map(|b| measure(a, b))).fold(f64::MAX, f64::min)
    }
}

impl<D: Space> std::fmt::Debug for Pair<D> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let describe = |solid: &Solid<D>| (solid.points.len(), solid.radius as f32, solid.disc as f32);
        let pieces = self.models.each_ref().map(|model| model.solids.iter().map(describe).collect::<Vec<_>>());
        write!(formatter, "{:?} at {}, (corners, radius, disc) {pieces:?}", self.style, self.origin.at(0))
    }
}
