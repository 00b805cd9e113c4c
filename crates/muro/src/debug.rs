//! A world as a list of lines, for any renderer to draw.
//!
//! ```
//! use muro::d2::{BodyDef, Shape, World};
//! use muro::debug::{Layer, Options};
//!
//! let mut world = World::new();
//! world.add(BodyDef::fixed(Shape::cuboid([4.0, 1.0])?))?;
//! // Walls can be many and seldom change, so a game may draw them once and the rest in every frame.
//! let walls = world.debug_lines(Options::only([Layer::Walls]));
//! assert_eq!(walls.len(), 4);
//! for line in world.debug_lines(Options::new().show(Layer::Walls, false)) {
//!     let (_from, _to, [_red, _green, _blue]) = (line.from, line.to, line.kind.colour());
//! }
//! # Ok::<(), muro::Error>(())
//! ```

use muro_geometry::{Aabb, Pose, Vector};

use crate::base::{BodyId, EventKind, slice};
use crate::body::{Body, BodyKind};
use crate::contact::widen;
use crate::joint::{Joint, JointKind};
use crate::observe::{Hitbox, Role};
use crate::world::{Dim, World};

/// A group of lines that can be shown or hidden.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layer {
    /// The shapes of static bodies.
    Walls,
    /// The shapes of all other bodies.
    Bodies,
    /// A cross at each point that bore a load in the last tick, or that a reported contact began at.
    Contacts,
    /// The normals at those points.
    Normals,
    /// The way that each body went in the last tick.
    Paths,
    /// The occupied cells, if the broad phase is a grid.
    Cells,
    /// Hitboxes and hurtboxes.
    Hitboxes,
    /// Joints: a line from each mover's centre to its anchor, one between the anchors, and a cross at each.
    Joints,
}

/// What a [`Line`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum LineKind {
    /// A static body.
    Wall,
    /// A kinematic body.
    Kinematic,
    /// A dynamic body that is awake and touches nothing.
    Dynamic,
    /// A character that touches nothing but the ground.
    Character,
    /// A dynamic body or a character that hit or bore on something in the last tick.
    Colliding,
    /// A sleeping body.
    Sleeping,
    /// A sensor.
    Sensor,
    /// A disabled body.
    Disabled,
    /// Part of the cross at a contact.
    Contact,
    /// From a contact along its normal, towards the body.
    Normal,
    /// One straight stretch of a body's way.
    Path,
    /// An edge of a cell.
    Cell,
    /// An active hitbox.
    Hitbox,
    /// An active hurtbox.
    Hurtbox,
    /// A hitbox or hurtbox that is not active.
    Inactive,
    /// Part of a joint.
    Joint,
}

impl LineKind {
    /// A colour for it, as sRGB. Most are from Okabe and Ito's palette, which colour-blind people can tell apart.
    pub fn colour(self) -> [u8; 3] {
        let [_, rgb @ ..] = u32::to_be_bytes(match self {
            Self::Wall => 0x4a5568,
            Self::Kinematic => 0x7b52ab,
            Self::Dynamic => 0x0072b2,
            Self::Character => 0x009e73,
            Self::Colliding => 0xd55e00,
            Self::Sleeping => 0x7f9bb3,
            Self::Sensor => 0xe69f00,
            Self::Disabled => 0xb0b0b0,
            Self::Contact => 0xc2002f,
            Self::Normal => 0xcc79a7,
            Self::Path => 0x56b4e9,
            Self::Cell => 0xd9b44a,
            Self::Hitbox => 0xe8232a,
            Self::Hurtbox => 0x1aa7b8,
            Self::Inactive => 0xc8c8d0,
            Self::Joint => 0x8a6d00,
        });
        rgb
    }
}

/// One line of a drawing, in the world's frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line<D: Dim> {
    /// One end.
    pub from: D::Vector,
    /// The other.
    pub to: D::Vector,
    /// What it stands for.
    pub kind: LineKind,
    /// The body that it belongs to. A cell has none.
    pub body: Option<BodyId>,
}

/// What to draw.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Options {
    layers: u32,
    marker_size: Option<f64>,
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}

impl Options {
    /// Every layer.
    pub fn new() -> Self {
        Self { layers: u32::MAX, marker_size: None }
    }

    /// These layers alone.
    pub fn only(layers: impl IntoIterator<Item = Layer>) -> Self {
        layers.into_iter().fold(Self { layers: 0, ..Self::new() }, |options, layer| options.show(layer, true))
    }

    /// Shows or hides a layer.
    pub fn show(self, layer: Layer, shown: bool) -> Self {
        Self { layers: self.layers & !(1 << layer as u32) | u32::from(shown) << layer as u32, ..self }
    }

    /// Whether a layer is shown.
    pub fn shows(&self, layer: Layer) -> bool {
        self.layers >> layer as u32 & 1 == 1
    }

    /// The width of the crosses that mark contacts and points, in the world's units. Normals are three times as long.
    /// It is 10 cm by default, and for any size that is negative or not finite.
    pub fn marker_size(self, size: f64) -> Self {
        Self { marker_size: (0.0..=1e15).contains(&size).then_some(size), ..self }
    }
}

/// A place where two bodies bear on each other.
struct ContactMark<D: Dim> {
    bodies: [BodyId; 2],
    point: D::Vector,
    /// From the first body to the second.
    normal: D::Vector,
}

struct Pen<D: Dim> {
    lines: Vec<Line<D>>,
    marker_size: f64,
}

impl<D: Dim> World<D> {
    /// The world as lines: cells, shapes, hitboxes, joints, paths, contacts and normals, in that order and then in order of id.
    pub fn debug_lines(&self, options: Options) -> Vec<Line<D>> {
        let marker_size = options.marker_size.unwrap_or(0.1 * self.units_per_metre());
        let mut pen = Pen { lines: Vec::new(), marker_size };
        if options.shows(Layer::Cells) {
            self.occupied_cells().iter().for_each(|(_, cell)| pen.cell(cell));
        }
        let needs_touches = [Layer::Bodies, Layer::Contacts, Layer::Normals].iter().any(|&layer| options.shows(layer));
        let touches = if needs_touches { self.touches() } else { Vec::new() };
        let mut touching: Vec<_> = touches.iter().flat_map(|touch| touch.bodies).collect();
        touching.sort_unstable();
        for body in self.bodies() {
            if options.shows(if body.kind == BodyKind::Static { Layer::Walls } else { Layer::Bodies }) {
                pen.body(body, self.line_kind(body, touching.binary_search(&body.id).is_ok()));
            }
        }
        if options.shows(Layer::Hitboxes) {
            self.hitboxes().for_each(|hitbox| pen.hitbox(&hitbox));
        }
        for joint in self.joints().filter(|_| options.shows(Layer::Joints)) {
            if let [Ok(first), Ok(second)] = joint.bodies.map(|id| self.body(id)) {
                pen.joint(joint, [first, second]);
            }
        }
        if options.shows(Layer::Paths) {
            self.bodies().for_each(|body| pen.path(body, self.state.output.corners(body.id)));
        }
        for touch in touches.iter().filter(|_| options.shows(Layer::Contacts)) {
            pen.cross(touch.point, LineKind::Contact, touch.bodies[0]);
        }
        for ContactMark { bodies, point, normal } in touches.into_iter().filter(|_| options.shows(Layer::Normals)) {
            pen.line(point, point - normal * (3.0 * marker_size), LineKind::Normal, Some(bodies[0]));
        }
        pen.lines
    }

    fn touches(&self) -> Vec<ContactMark<D>> {
        let mut touches = Vec::new();
        for body in self.bodies().filter(|body| body.enabled && !body.is_sleeping()) {
            for contact in slice(&self.state.contacts, &body.memory.contacts).iter().filter(|contact| contact.touching)
            {
                touches.extend(contact.points().iter().map(|point| ContactMark {
                    bodies: [body.id, contact.other],
                    point: body.centre_of_mass() + widen::<D>(point.arm),
                    normal: widen::<D>(contact.normal),
                }));
            }
        }
        let begun = self.events().iter().filter(|event| event.kind == EventKind::ContactBegin);
        touches.extend(begun.map(|event| ContactMark {
            bodies: event.bodies,
            point: event.point,
            normal: event.normal,
        }));
        touches
    }

    fn line_kind(&self, body: &Body<D>, touches: bool) -> LineKind {
        match (body.kind, body.character()) {
            _ if !body.enabled => LineKind::Disabled,

            (BodyKind::Static, _) => LineKind::Wall,
            (BodyKind::Kinematic, _) => LineKind::Kinematic,
            (_, Some(own)) if own.wall_normal().is_some() || own.is_on_ceiling() => LineKind::Colliding,
            (_, Some(_)) => LineKind::Character,
            _ if body.is_sleeping() => LineKind::Sleeping,
            _ if touches || self.state.output.corners(body.id).next().is_some() => LineKind::Colliding,
            _ => LineKind::Dynamic,
        }
    }
}

impl<D: Dim> Pen<D> {
    fn line(&mut self, from: D::Vector, to: D::Vector, kind: LineKind, body: Option<BodyId>) {
        self.lines.push(Line { from, to, kind, body });
    }

    fn cross(&mut self, centre: D::Vector, kind: LineKind, body: BodyId) {
        for axis in 0..D::N {
            let arm = D::Vector::axis(axis) * (0.5 * self.marker_size);
            self.line(centre - arm, centre + arm, kind, Some(body));
        }
    }

    /// `kind` is for its solid shapes.
    fn body(&mut self, body: &Body<D>, kind: LineKind) {
        let makeup = body.makeup();
        for (member, shape) in makeup.members().filter_map(|member| Some((member, makeup.shape_of(&member)?))) {
            let kind = if member.sensor && body.enabled { LineKind::Sensor } else { kind };
            let draw = |from, to| match from == to {
                true => self.cross(from, kind, body.id),
                false => self.line(from, to, kind, Some(body.id)),
            };
            shape.outline_among(*body.pose, |part| makeup.has_part(&member, part), draw);
        }
    }

    fn hitbox(&mut self, hitbox: &Hitbox<D>) {
        let kind = match (hitbox.active, hitbox.role) {
            (false, _) => LineKind::Inactive,
            (true, Role::Hit) => LineKind::Hitbox,
            (true, Role::Hurt) => LineKind::Hurtbox,
        };
        let place = |point| hitbox.pose.apply(point * hitbox.scale);
        hitbox.shape.outline(Pose::IDENTITY, |from, to| match from == to {
            true => self.cross(place(from), kind, hitbox.id.body),
            false => self.line(place(from), place(to), kind, Some(hitbox.id.body)),
        });
    }

    fn joint(&mut self, joint: &Joint<D>, bodies: [&Body<D>; 2]) {
        let anchors = joint.frames_at(bodies.map(|body| &*body.pose)).0.map(|frame| frame.position);
        let is_apart = (anchors[1] - anchors[0]).length() > 0.5 * self.marker_size;
        for side in usize::from(!is_apart)..2 {
            self.cross(anchors[side], LineKind::Joint, bodies[side].id);
        }
        let sides = usize::from(joint.kind() == JointKind::Grab)..2;
        let arms = sides
            .filter(|&side| bodies[side].is_mover())
            .map(|side| (bodies[side].centre_of_mass(), anchors[side], side));
        for (from, to, side) in arms.chain([(anchors[0], anchors[1], 1)]).filter(|(from, to, _)| from != to) {
            self.line(from, to, LineKind::Joint, Some(bodies[side].id));
        }
    }

    fn path(&mut self, body: &Body<D>, turns: impl Iterator<Item = D::Vector>) {
        let mut from = body.previous.position;
        for to in turns.chain([body.position()]) {
            if from != to {
                self.line(std::mem::replace(&mut from, to), to, LineKind::Path, Some(body.id));
            }
        }
    }

    fn cell(&mut self, cell: &Aabb<D>) {
        let corner = |bits: usize| D::Vector::from_fn(|axis| [cell.min, cell.max][bits >> axis & 1].at(axis));
        for (bits, axis) in (0..1 << D::N).flat_map(|bits| (0..D::N).map(move |axis| (bits, axis))) {
            if bits >> axis & 1 == 0 {
                self.line(corner(bits), corner(bits | 1 << axis), LineKind::Cell, None);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::d2::{BodyDef, Settings, Shape, World};
    use crate::glam::DVec2;
    use crate::{BroadPhaseKind, GridOptions};

    fn ends(world: &World, layer: Layer) -> Vec<[DVec2; 2]> {
        world.debug_lines(Options::only([layer]).marker_size(1.0)).iter().map(|line| [line.from, line.to]).collect()
    }

    fn kinds(world: &World) -> Vec<LineKind> {
        let mut kinds: Vec<_> =
            world.debug_lines(Options::only([Layer::Bodies])).iter().map(|line| line.kind).collect();
        kinds.dedup();
        kinds
    }

    fn near([from, to]: [DVec2; 2], wanted: [[f64; 2]; 2]) -> bool {
        from.distance(wanted[0].into()) < 0.02 && to.distance(wanted[1].into()) < 0.02
    }

    #[test]
    fn a_bounce_shows_its_path_contact_and_normal_and_highlights_the_ball() {
        let mut world = World::with_settings(Settings::new().gravity([0.0, 0.0])).unwrap();
        world.add(BodyDef::fixed(Shape::aabb([2.0, -9.0], [3.0, 9.0]).unwrap())).unwrap();
        let ball = BodyDef::dynamic(Shape::ball(0.5).unwrap()).restitution(1.0).report_contacts(true);
        world.add(ball.clone().velocity([120.0, 0.0])).unwrap();
        world.add(ball.at([0.0, 5.0])).unwrap();
        world.step();
        let path = ends(&world, Layer::Paths);
        assert!(near(path[0], [[0.0, 0.0], [1.5, 0.0]]) && near(path[1], [[1.5, 0.0], [1.0, 0.0]]), "{path:?}");
        assert_eq!(path.len(), 2);
        assert!(near(ends(&world, Layer::Contacts)[0], [[1.5, 0.0], [2.5, 0.0]]));
        assert!(near(ends(&world, Layer::Normals)[0], [[2.0, 0.0], [-1.0, 0.0]]));
        assert_eq!(kinds(&world), [LineKind::Colliding, LineKind::Dynamic]);
        world.step();
        assert_eq!((kinds(&world), ends(&world, Layer::Contacts)), (vec![LineKind::Dynamic], vec![]));
    }

    #[test]
    fn a_resting_box_shows_its_contacts_until_it_sleeps() {
        let mut world = World::new();
        world.add(BodyDef::fixed(Shape::aabb([-9.0, -1.0], [9.0, 0.0]).unwrap())).unwrap();
        world.add(BodyDef::dynamic(Shape::cuboid([2.0, 2.0]).unwrap()).at([0.0, 1.0])).unwrap();
        (0..5).for_each(|_| world.step());
        let normals = ends(&world, Layer::Normals);
        for x in [-1.0, 1.0] {
            assert!(normals.iter().any(|&normal| near(normal, [[x, 0.0], [x, 3.0]])), "{normals:?}");
        }
        (0..200).for_each(|_| world.step());
        assert_eq!((kinds(&world), ends(&world, Layer::Paths)), (vec![LineKind::Sleeping], vec![]));
    }

    #[test]
    fn occupied_cells_are_outlined() {
        let grid = BroadPhaseKind::Grid(GridOptions::new().cell_size(4.0));
        let mut world = World::with_settings(Settings::new().broad_phase(grid)).unwrap();
        world.add(BodyDef::dynamic(Shape::ball(0.5).unwrap()).at([-2.0, 6.0])).unwrap();
        let edges = ends(&world, Layer::Cells);
        let cell = Aabb::<crate::D2>::of_points(edges.iter().flatten().copied());
        assert_eq!((edges.len(), cell), (4, Aabb::new([-4.0, 4.0], [0.0, 8.0])));
    }
}
