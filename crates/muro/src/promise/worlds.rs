//! Random worlds, each with a second description of itself for the judge.

use super::judge::{Frame, Keel, Triangle};
use crate::JointDef;
use crate::glam::{DQuat, DVec3};
use crate::{BodyDef, BodyId, BodyKind, D2, D3, Dim, Pose, Rotation, Settings, Shape, Vector, WhenBlocked, World};

/// SplitMix64.
pub struct Rng(pub u64);

impl Rng {
    pub fn range(&mut self, low: f64, high: f64) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        low + (high - low) * (z >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn scale(&mut self, low: f64, high: f64) -> f64 {
        libm::exp(self.range(libm::log(low), libm::log(high)))
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.range(0.0, choices.len() as f64) as usize]
    }

    pub fn within<V: Vector>(&mut self, reach: f64) -> V {
        V::from_fn(|_| self.range(-reach, reach))
    }

    /// In any direction, with a length between these.
    pub fn arrow<V: Vector>(&mut self, low: f64, high: f64) -> V {
        self.within::<V>(1.0).unit().unwrap() * self.scale(low, high)
    }
}

pub trait Space: Dim {
    /// A wall without thickness, from [`Dim::N`] corners for each facet.
    fn sheet(corners: &[Self::Vector]) -> Shape<Self>;
    fn cylinder(radius: f64, height: f64) -> Option<Shape<Self>>;
}

impl Space for D2 {
    fn sheet(corners: &[Self::Vector]) -> Shape<Self> {
        Shape::segments(corners.chunks(2).map(|ends| [ends[0], ends[1]])).unwrap()
    }

    fn cylinder(_: f64, _: f64) -> Option<Shape<Self>> {
        None
    }
}

impl Space for D3 {
    fn sheet(corners: &[Self::Vector]) -> Shape<Self> {
        Shape::mesh(corners.to_vec(), (0..corners.len() as u32 / 3).map(|i| [3 * i, 3 * i + 1, 3 * i + 2])).unwrap()
    }

    fn cylinder(radius: f64, height: f64) -> Option<Shape<Self>> {
        Shape::cylinder(radius, height).ok()
    }
}

pub fn frame<D: Dim>(pose: Pose<D>) -> Frame {
    let rotation = <DQuat as Rotation>::from_radians(D::lift_angular(pose.rotation.to_radians()));
    Frame { position: D::lift(pose.position), rotation }
}

/// Half the side of the room.
pub const HALF: f64 = 4.0;

pub struct Wall {
    pub id: BodyId,
    /// In its own frame.
    pub triangles: Vec<Triangle>,
}

pub struct Mover {
    pub id: BodyId,
    pub keels: Vec<Keel>,
    pub extent: f64,
    /// Its origin is its centre of mass, and so moves in straight lines.
    pub centred: bool,
}

/// How hard a world is.
#[derive(Clone, Copy)]
pub struct Conditions {
    pub budget: u32,
    pub top_speed: f64,
    /// The greatest density; the least is one.
    pub densest: f64,
    /// The greatest restitution. Moving walls pump perfectly elastic bodies up to any speed.
    pub bounciest: f64,
    /// The room itself may move and turn, and has a piston and paddles.
    pub moving_walls: bool,
    /// The share of movers that are characters.
    pub characters: f64,
    /// The most chains and trees of jointed bodies.
    pub assemblies: u32,
    /// Some movers are long compounds of flush parts.
    pub seams: bool,
}

pub struct Trial<D: Space> {
    pub world: World<D>,
    /// The first is the room.
    pub walls: Vec<Wall>,
    /// A sheet that cuts the room in two across its own x axis.
    pub piston: Option<BodyId>,
    pub movers: Vec<Mover>,
    pub conditions: Conditions,
}

/// The facets of the two sides of a box across each of `axes`.
pub fn box_facets<D: Dim>(half: D::Vector, axes: std::ops::Range<usize>) -> Vec<D::Vector> {
    let mut corners = Vec::new();
    for (axis, side) in axes.flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
        let arm = |offset: usize| D::Vector::axis((axis + offset) % D::N) * half;
        let (middle, u, v) = (arm(0) * side, arm(1), arm(2));
        let face = if D::N == 2 { vec![-u, u] } else { vec![-u - v, u - v, u + v, -u - v, v - u, u + v] };
        corners.extend(face.into_iter().map(|offset| middle + offset));
    }
    corners
}

pub fn triangles<D: Dim>(corners: &[D::Vector]) -> Vec<Triangle> {
    let facet = |facet: &[D::Vector]| {
        let (a, b) = (D::lift(facet[0]), D::lift(facet[1]));
        match facet.get(2) {
            Some(&c) => vec![[a, b, D::lift(c)]],
            None => vec![[a - DVec3::Z, b - DVec3::Z, b + DVec3::Z], [a - DVec3::Z, b + DVec3::Z, a + DVec3::Z]],
        }
    };
    corners.chunks(D::N).flat_map(facet).collect()
}

/// A shape, and its guard shape as the manual describes it, less a micrometre.
pub fn mover_shape<D: Space>(rng: &mut Rng, seams: bool) -> (Shape<D>, Vec<Keel>, bool) {
    let skin = |inradius: f64| f64::min(0.01, inradius / 4.0) + 1e-6;
    let (radius, length) = (rng.scale(0.02, 0.5), rng.scale(0.05, 1.0));
    let half = D::Vector::from_fn(|_| rng.scale(0.02, 0.8));
    let block = |centre: D::Vector, half: D::Vector| {
        let eroded = D::lift(half - Vector::splat(skin(half.min_element())));
        Keel::Block(D::lift(centre), if D::N == 2 { eroded + DVec3::Z } else { eroded })
    };
    let line = |half: f64, radius: f64| Keel::Line([DVec3::Y * -half, DVec3::Y * half], radius - skin(radius));
    match (rng.range(0.0, 10.0) as u32, D::cylinder(radius, 2.0 * (radius + length))) {
        (0, _) => (Shape::point(), vec![Keel::Line([DVec3::ZERO; 2], 0.99e-4)], true),
        (1 | 2, _) => (Shape::ball(radius).unwrap(), vec![line(0.0, radius)], true),
        (3 | 4, _) => (Shape::capsule(radius, 2.0 * (radius + length)).unwrap(), vec![line(length, radius)], true),
        (5, _) => {
            let tips: Vec<_> =
                (0..D::N).flat_map(|axis| [1.0, -1.0].map(|side| half * D::Vector::axis(axis) * side)).collect();
            let inradius = 1.0 / D::Vector::from_fn(|axis| 1.0 / half.at(axis)).length();
            let shrunk = |tip: D::Vector| D::lift(tip) * (1.0 - skin(inradius) / inradius);
            let edges = (0..tips.len()).flat_map(|i| (0..i).map(move |j| [i, j]));
            let keels = edges.map(|ends| Keel::Line(ends.map(|i| shrunk(tips[i])), 0.0)).collect();
            (Shape::hull(tips).unwrap(), keels, true)
        }
        (6, _) => {
            let (offset, other) = (half * 0.9, D::Vector::from_fn(|axis| half.at(D::N - 1 - axis)));
            let parts = [(half, Pose::IDENTITY), (other, Pose::at(offset))];
            let shape = Shape::compound(parts.map(|(half, pose)| (Shape::cuboid(half * 2.0).unwrap(), pose))).unwrap();
            (shape, vec![block(Vector::ZERO, half), block(offset, other)], false)
        }
        (8, _) if seams => {
            // Two flush halves and a thin fin. The line across the seam must be as safe as the halves.
            let (along, fin) = (D::Vector::axis(0) * half.at(0), D::Vector::splat(0.1 * half.min_element()));
            let parts = [(half, -along), (half, along), (fin, along * 2.0 + D::Vector::axis(0) * fin.at(0))];
            let shape =
                Shape::compound(parts.map(|(half, at)| (Shape::cuboid(half * 2.0).unwrap(), Pose::at(at)))).unwrap();
            let seam = Keel::Line([-along, along].map(D::lift), 0.0);
            (shape, parts.map(|(half, at)| block(at, half)).into_iter().chain([seam]).collect(), false)
        }
        (7, Some(cylinder)) => (cylinder, vec![line(length, radius)], true),
        _ => (Shape::cuboid(half * 2.0).unwrap(), vec![block(Vector::ZERO, half)], true),
    }
}

/// More than a shape extends from its origin.
pub fn extent<D: Dim>(shape: &Shape<D>) -> f64 {
    shape.bounds().min.abs().max(shape.bounds().max.abs()).length() + 1e-3
}

impl<D: Space> Trial<D> {
    pub fn new(rng: &mut Rng, conditions: Conditions) -> Self {
        let Conditions { budget, top_speed, moving_walls, .. } = conditions;
        let gravity = D::Vector::axis(1) * -rng.pick(&[0.0, 10.0, 10.0, 50.0]);
        let settings = Settings::new().gravity(gravity).tick_rate(rng.pick(&[10.0, 60.0, 60.0, 240.0])).budget(budget);
        let world = World::with_settings(settings).unwrap();
        let mut trial = Self { world, walls: Vec::new(), piston: None, movers: Vec::new(), conditions };
        let centre = D::Vector::splat(rng.pick(&[0.0, 0.0, 1e3, 1e5]));
        let drive = |rng: &mut Rng, shape: Shape<D>, chance: f64| match moving_walls && rng.range(0.0, 1.0) < chance {
            true => BodyDef::kinematic(shape)
                .velocity(rng.arrow::<D::Vector>(0.1, top_speed / 10.0))
                .angular_velocity(rng.arrow::<D::Angular>(0.05, top_speed.sqrt() / 2.0))
                .when_blocked(rng.pick(&[WhenBlocked::Stop, WhenBlocked::Stop, WhenBlocked::Crush])),
            false => BodyDef::fixed(shape),
        };
        let room = box_facets::<D>(Vector::splat(HALF), 0..D::N);
        trial.add_wall(drive(rng, D::sheet(&room), 0.3).at(centre), &room);
        for _ in 0..rng.range(0.0, 6.0) as u32 {
            let half = D::Vector::from_fn(|_| rng.scale(0.005, 2.0));
            let shard: Vec<D::Vector> = (0..2 * D::N).map(|_| rng.within(2.5)).collect();
            let (shape, facets) = match rng.pick(&[true, false]) {
                true => (Shape::cuboid(half * 2.0).unwrap(), box_facets::<D>(half, 0..D::N)),
                false => (D::sheet(&shard), shard),
            };
            let pose = Pose::new(centre + rng.within(HALF), D::Rotation::from_radians(rng.within(3.0)));
            trial.add_wall(drive(rng, shape, 0.4).pose(pose), &facets);
        }
        if moving_walls
            && trial.world.body(trial.walls[0].id).unwrap().kind() == BodyKind::Static
            && rng.pick(&[true, false])
        {
            let both = box_facets::<D>(D::Vector::from_fn(|axis| if axis == 0 { 0.0 } else { 2.0 * HALF }), 0..1);
            let velocity = D::Vector::axis(0) * rng.scale(0.5, top_speed);
            let piston = BodyDef::kinematic(D::sheet(&both)).at(centre - D::Vector::axis(0) * 2.0).velocity(velocity);
            trial.piston =
                Some(trial.add_wall(piston.when_blocked(rng.pick(&[WhenBlocked::Stop, WhenBlocked::Crush])), &both));
        }
        (0..rng.range(2.0, 40.0) as u32).for_each(|_| trial.add_mover(rng, centre));
        (0..conditions.assemblies).for_each(|_| trial.add_assembly(rng, centre));
        trial
    }

    fn add_wall(&mut self, def: BodyDef<D>, facets: &[D::Vector]) -> BodyId {
        let id = self.world.add(def).unwrap();
        self.walls.push(Wall { id, triangles: triangles::<D>(facets) });
        id
    }

    fn add_mover(&mut self, rng: &mut Rng, centre: D::Vector) {
        let (shape, keels, centred) = mover_shape::<D>(rng, self.conditions.seams);
        let extent = extent(&shape);
        let def = match rng.range(0.0, 1.0) < self.conditions.characters {
            true => BodyDef::character(shape),
            false => BodyDef::dynamic(shape)
                .rotation(D::Rotation::from_radians(rng.within(3.0)))
                .velocity(rng.arrow::<D::Vector>(0.1, self.conditions.top_speed))
                .angular_velocity(rng.arrow::<D::Angular>(0.1, self.conditions.top_speed)),
        };
        let def = def
            .density(rng.scale(1.0, self.conditions.densest))
            .restitution(rng.pick(&[0.0, 0.0, 0.5, self.conditions.bounciest]))
            .friction(rng.pick(&[0.0, 0.5, 1.0]));
        if let Ok(id) = self.world.add(def.at(centre + rng.within(HALF - 0.01))) {
            self.movers.push(Mover { id, keels, extent, centred });
        }
    }

    /// Movers of any shape, each of which is joined to an earlier one nearby. Some hang from the room.
    fn add_assembly(&mut self, rng: &mut Rng, centre: D::Vector) {
        let first = self.movers.len();
        let velocity = rng.arrow::<D::Vector>(0.1, self.conditions.top_speed);
        let start = centre + rng.within(HALF - 1.0);
        for _ in 0..rng.range(2.0, 10.0) as u32 {
            let parent =
                self.movers[first..].get(rng.range(0.0, (self.movers.len() - first) as f64) as usize).map(|own| own.id);
            let from = parent.map_or(start, |id| self.world.body(id).unwrap().position());
            let to = from + rng.arrow::<D::Vector>(0.2, 0.8);
            let (shape, keels, centred) = mover_shape::<D>(rng, self.conditions.seams);
            let extent = extent(&shape);
            let def =
                BodyDef::dynamic(shape).at(to).velocity(velocity).density(rng.scale(1.0, self.conditions.densest));
            let is_inside = (to - centre).abs().max_element() < HALF && extent > 0.01;
            let Some(Ok(id)) = is_inside.then(|| self.world.add(def.group(1 + first as u32))) else { continue };
            self.movers.push(Mover { id, keels, extent, centred });
            let hook = (rng.range(0.0, 1.0) < 0.2).then_some(self.walls[0].id);
            let Some(other) = parent.or(hook) else { continue };
            let middle = (from + to) * 0.5;
            let joint = match rng.range(0.0, 6.0) as u32 {
                0 => JointDef::weld(other, id, middle),
                1 => JointDef::hinge(other, id, middle).limits(-1.0, 0.5),
                2 => JointDef::slider(other, id, middle, to - from).limits(-0.1, 0.3),
                3 => JointDef::rope(other, id, [from, to]),
                _ => JointDef::ball(other, id, middle),
            };
            self.world.add_joint(joint.collide(parent.is_none())).unwrap();
        }
    }

    /// What a game might do between ticks.
    pub fn meddle(&mut self, rng: &mut Rng) {
        if self.movers.is_empty() || rng.range(0.0, 1.0) > 0.2 {
            return;
        }
        let id = self.movers[rng.range(0.0, self.movers.len() as f64) as usize].id;
        let velocity = rng.arrow::<D::Vector>(0.1, self.conditions.top_speed);
        match self.world.body(id).unwrap().kind() {
            BodyKind::Character => self.world.walk(id, velocity).unwrap(),
            _ => self.world.set_velocity(id, velocity).unwrap(),
        }
    }
}
