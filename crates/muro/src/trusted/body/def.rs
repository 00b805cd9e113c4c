//! The description of a body before it is added.

use super::character::Character;
use super::collider::ColliderDef;
use super::fittings::{Fitted, Fittings, part_count};

use super::controller::Controller;
use super::dynamics::{Drag, MassDef};
use super::filter::Layers;
use super::material::{Combine, Finish, Material};
use super::memory::{Memory, Trend};
use super::placement::Placement;
use super::{Body, BodyKind, WhenBlocked};
use crate::base::tolerance::Tolerances;
use crate::base::{BodyId, ColliderId, Error, Twist};
use muro_geometry::glam::DVec3;
use muro_geometry::raw::check;
use muro_geometry::{Dim, IntoRotation, IntoVector, Pose, Shape, Vector};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The description of a body, for [`World::add`](crate::World::add), which checks it.
///
/// ```
/// use muro::d3::{BodyDef, Shape, World};
///
/// let ball = BodyDef::dynamic(Shape::ball(0.1)?).at([0.0, 2.0, 0.0]).restitution(0.8).report_contacts(true);
/// World::new().add(ball)?;
/// # Ok::<(), muro::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct BodyDef<D: Dim> {
    pub(crate) id: Option<BodyId>,
    kind: BodyKind,
    shape: Shape<D>,
    pose: Pose<D>,
    velocity: Twist<D>,
    mass: MassDef<D>,
    density: Option<f64>,
    bad_axis: bool,
    material: Material,
    part_materials: BTreeMap<u64, Material>,
    finish: Finish<D>,
    crushable: bool,
    drag: Drag,
    gravity_scale: f64,
    layers: Layers,
    group: u32,
    one_way: Option<D::Vector>,
    when_blocked: WhenBlocked,
    controller: Controller<D>,
    sensor: bool,
    shapeless: bool,
    hooks: bool,
    report_contacts: bool,
    report_impulses: bool,
    can_sleep: bool,
    user_data: u64,
    /// Each with its number.
    colliders: Vec<(u32, ColliderDef<D>)>,
    last_number: u32,
    ignored: Vec<BodyId>,
    pub(crate) streamed: bool,
}

impl<D: Dim> Body<D> {
    /// A description of it as it is now, without its id: for a copy, or for [`World::redefine`](crate::World::redefine).
    pub fn definition(&self) -> BodyDef<D> {
        let Fittings { layers, sensor, shape, colliders, last_number } = self.makeup().fittings();
        BodyDef {
            id: None,
            kind: self.kind,
            shape: self.shape().clone(),
            pose: *self.pose,
            velocity: self
                .character()
                .map_or(self.velocity, |own| Twist { linear: own.free_velocity(), angular: own.stance.spin }),
            mass: *self.mass_def,
            density: Some(self.mass_def.density),
            bad_axis: false,
            material: self.material,
            part_materials: self.part_materials.iter().flat_map(|all| all.iter().copied()).collect(),
            finish: self.finish(),
            crushable: self.crushable,
            drag: self.drag,
            gravity_scale: self.gravity_scale,
            layers,
            group: self.group,
            one_way: self.one_way,
            when_blocked: self.when_blocked,
            controller: self.character().map(Character::controller).unwrap_or_default(),
            sensor,
            shapeless: shape.is_none(),
            colliders: colliders.into_iter().map(|collider| (collider.id.number, collider.def)).collect(),
            last_number,
            ignored: self.ignored().to_vec(),
            streamed: self.streamed,
            hooks: self.hooks,
            report_contacts: self.report_contacts,
            report_impulses: self.report_impulses,
            can_sleep: self.can_sleep,
            user_data: self.user_data,
        }
    }
}

impl<D: Dim> BodyDef<D> {
    /// A body of any kind, at the origin and at rest.
    pub fn new(kind: BodyKind, shape: Shape<D>) -> Self {
        let free = Twist { linear: Vector::splat(1.0), angular: Vector::splat(1.0) };
        Self {
            id: None,
            kind,
            shape,
            pose: Pose::IDENTITY,
            velocity: Twist::ZERO,
            mass: MassDef { density: 0.0, mass: None, centre: None, inertia: None, free },
            density: None,
            bad_axis: false,
            material: Material { friction: 0.5, restitution: 0.0 },
            part_materials: BTreeMap::new(),
            finish: Finish::default(),
            crushable: false,
            drag: Drag::default(),
            gravity_scale: 1.0,
            layers: Layers { own: 1, collides_with: u64::MAX },
            group: 0,
            one_way: None,
            when_blocked: WhenBlocked::Stop,
            controller: Controller::new(),
            sensor: false,
            shapeless: false,
            hooks: false,
            report_contacts: false,
            report_impulses: false,
            can_sleep: true,
            user_data: 0,
            colliders: Vec::new(),
            last_number: 0,
            ignored: Vec::new(),
            streamed: false,
        }
    }

    /// A static body: a wall, of any shape.
    #[doc(alias("static"))]
    pub fn fixed(shape: Shape<D>) -> Self {
        Self::new(BodyKind::Static, shape)
    }

    /// A wall that the game moves, of any shape.
    pub fn kinematic(shape: Shape<D>) -> Self {
        Self::new(BodyKind::Kinematic, shape)
    }

    /// A rigid body, of a convex shape or a compound.
    pub fn dynamic(shape: Shape<D>) -> Self {
        Self::new(BodyKind::Dynamic, shape)
    }

    /// A character, of a convex shape or a compound. It turns only when the game tells it to.
    pub fn character(shape: Shape<D>) -> Self {
        Self::new(BodyKind::Character, shape)
    }

    /// A body without a shape of its own, which only carries hitboxes or [colliders](Self::collider). It moves as its kind does,
    /// but no body, sensor or query meets it until it is given a shape.
    pub fn shapeless(kind: BodyKind) -> Self {
        Self { shapeless: true, ..Self::new(kind, Shape::point()) }
    }

    /// Gives it a further shape. The colliders are numbered from 1, in the order of these calls.
    pub fn collider(mut self, collider: ColliderDef<D>) -> Self {
        self.last_number = self.last_number.saturating_add(1);
        self.colliders.push((self.last_number, collider));
        self
    }

    /// Keeps it from meeting another body, such as the one that shot it, and from entering that one's sensors. Call it once for each.
    pub fn ignore(mut self, other: BodyId) -> Self {
        self.ignored.push(other);
        self
    }

    /// Makes a static body part of a level that the game loads and unloads, under an id of the game's choosing. Checkpoints, snapshots and
    /// the state hash leave it out, and a restore leaves it as it is. Nothing wakes when it comes or goes, so what sleeps on it stays
    /// there.
    ///
    /// Such an id does not affect those that the world hands out. Choose them far apart, such as from 2⁶³ up.
    #[doc(alias("chunk"))]
    pub fn streamed(self, id: BodyId) -> Self {
        Self { id: Some(id), streamed: true, ..self }
    }

    /// Chooses its id. Otherwise it gets one above every id that the world has seen.
    pub fn id(self, id: BodyId) -> Self {
        Self { id: Some(id), ..self }
    }

    /// Where its shape's origin is.
    pub fn at(self, position: impl IntoVector<D::Vector>) -> Self {
        Self { pose: Pose { position: position.into_vector(), ..self.pose }, ..self }
    }

    /// How it is turned: radians in 2D, a quaternion in 3D.
    pub fn rotation(self, rotation: impl IntoRotation<D::Rotation>) -> Self {
        Self { pose: Pose { rotation: rotation.into_rotation(), ..self.pose }, ..self }
    }

    /// Its position and rotation at once.
    pub fn pose(self, pose: impl Into<Pose<D>>) -> Self {
        Self { pose: pose.into(), ..self }
    }

    /// Its velocity.
    pub fn velocity(self, velocity: impl IntoVector<D::Vector>) -> Self {
        Self { velocity: Twist { linear: velocity.into_vector(), ..self.velocity }, ..self }
    }

    /// Its angular velocity, in radians a second.
    pub fn angular_velocity(self, angular_velocity: impl IntoVector<D::Angular>) -> Self {
        Self { velocity: Twist { angular: angular_velocity.into_vector(), ..self.velocity }, ..self }
    }

    /// Mass for each of the world's units of volume, or in 2D of area. By default it is 1000 for each cubic or square
    /// metre. A point has a mass of one.
    pub fn density(self, density: f64) -> Self {
        Self { density: Some(density), ..self }
    }

    /// Its mass, whatever its density.
    pub fn mass(self, mass: f64) -> Self {
        Self { mass: MassDef { mass: Some(mass), ..self.mass }, ..self }
    }

    /// Its centre of mass in its own frame, in place of its shape's.
    #[doc(alias("center_of_mass"))]
    pub fn centre_of_mass(self, centre: impl IntoVector<D::Vector>) -> Self {
        Self { mass: MassDef { centre: Some(centre.into_vector()), ..self.mass }, ..self }
    }

    /// Its moments of inertia about its own axes, in place of its shape's.
    pub fn inertia(self, moments: impl IntoVector<D::Angular>) -> Self {
        Self { mass: MassDef { inertia: Some(moments.into_vector()), ..self.mass }, ..self }
    }

    /// Keeps a dynamic body from moving along one of the world's axes: 0 is x.
    pub fn lock_translation(mut self, axis: usize) -> Self {
        self.mass.free.linear = self.mass.free.linear * (D::Vector::splat(1.0) - Vector::axis(axis));
        Self { bad_axis: self.bad_axis || axis >= D::N, ..self }
    }

    /// Keeps a dynamic body from turning at all.
    pub fn lock_rotation(mut self) -> Self {
        self.mass.free.angular = Vector::ZERO;
        self
    }

    /// Keeps a dynamic body from turning about one of the world's axes: 0 is x. In 2D it can only be 2, z.
    pub fn lock_rotation_about(mut self, axis: usize) -> Self {
        let others = DVec3::ONE - <DVec3 as Vector>::axis(axis);
        self.mass.free.angular = self.mass.free.angular * D::lower_angular(others);
        Self { bad_axis: self.bad_axis || axis >= 3 || (D::N == 2 && axis != 2), ..self }
    }

    /// Its friction: 0.5 by default. A pair takes the geometric mean, unless a
    /// [rule](Self::combine_friction) says otherwise.
    pub fn friction(self, friction: f64) -> Self {
        Self { material: Material { friction, ..self.material }, ..self }
    }

    /// The share of an impact's speed that comes back: 0 by default. A pair takes the larger, unless a
    /// [rule](Self::combine_restitution) says otherwise. Above 1 it adds energy, as a bumper does, but only until what
    /// it sends off has 100 m/s.
    pub fn restitution(self, restitution: f64) -> Self {
        Self { material: Material { restitution, ..self.material }, ..self }
    }

    /// Chooses how its friction and another body's make that of their contact.
    pub fn combine_friction(self, rule: Combine) -> Self {
        Self { finish: Finish { friction_rule: Some(rule), ..self.finish }, ..self }
    }

    /// Chooses how its restitution and another body's make that of their contact.
    pub fn combine_restitution(self, rule: Combine) -> Self {
        Self { finish: Finish { restitution_rule: Some(rule), ..self.finish }, ..self }
    }

    /// Brakes rolling and spinning on it, by a torque of this times the rolling body's radius times the force between the
    /// two: about 0.01 on asphalt and 0.1 on grass. It is 0 by default, and a pair takes the larger.
    pub fn rolling_resistance(self, rolling_resistance: f64) -> Self {
        Self { finish: Finish { rolling_resistance, ..self.finish }, ..self }
    }

    /// Has its surface carry what touches it, as a belt does. The velocity is in the body's own frame, and only its part
    /// along the surface counts.
    #[doc(alias("conveyor", "tangent_speed"))]
    pub fn surface_velocity(self, velocity: impl IntoVector<D::Vector>) -> Self {
        Self { finish: Finish { velocity: velocity.into_vector(), ..self.finish }, ..self }
    }

    /// Gives one part of a compound, or one triangle or segment, a friction and a restitution of its own.
    pub fn part_material(mut self, part: u64, friction: f64, restitution: f64) -> Self {
        self.part_materials.insert(part, Material { friction, restitution });
        self
    }

    /// The rate at which it loses speed, as in air: 1 takes about 63% in a second.
    pub fn linear_damping(self, linear: f64) -> Self {
        Self { drag: Drag { linear, ..self.drag }, ..self }
    }

    /// The rate at which it loses spin.
    pub fn angular_damping(self, angular: f64) -> Self {
        Self { drag: Drag { angular, ..self.drag }, ..self }
    }

    /// For top-down games: it slows by this times 9.81 m/s² until it rests, and so does its rim. In 3D the ground
    /// lies across gravity, or across y if there is none.
    pub fn ground_friction(self, ground: f64) -> Self {
        Self { drag: Drag { ground, ..self.drag }, ..self }
    }

    /// How strongly gravity acts on it: 1 by default.
    pub fn gravity_scale(self, gravity_scale: f64) -> Self {
        Self { gravity_scale, ..self }
    }

    /// The layers that it is on, one for each bit: the lowest by default. A pair meets when each is on a layer that
    /// the other collides with.
    pub fn layers(self, own: u64) -> Self {
        Self { layers: Layers { own, ..self.layers }, ..self }
    }

    /// The layers that it meets: all by default.
    pub fn collides_with(self, collides_with: u64) -> Self {
        Self { layers: Layers { collides_with, ..self.layers }, ..self }
    }

    /// Dynamic bodies and characters of one group never meet each other, as the limbs of a ragdoll seen from the side. The
    /// default, 0, is no group. [Ragdolls](crate::RagdollDef) take numbers from 2³¹ up.
    pub fn group(self, group: u32) -> Self {
        Self { group, ..self }
    }

    /// A sensor reports what overlaps it, even for part of a tick, and blocks nothing.
    pub fn sensor(self, sensor: bool) -> Self {
        Self { sensor, ..self }
    }

    /// Makes a static or kinematic body solid only to bodies that come from `side`, in its own frame.
    pub fn one_way(self, side: impl IntoVector<D::Vector>) -> Self {
        Self { one_way: Some(side.into_vector()), ..self }
    }

    /// What a kinematic body does when it squeezes another.
    pub fn when_blocked(self, when_blocked: WhenBlocked) -> Self {
        Self { when_blocked, ..self }
    }

    /// Has a moving wall that would halt for it disable it instead, and report [`Crush`](crate::EventKind::Crush). It is
    /// for debris, which should not hold up a tram.
    pub fn crushable(self, crushable: bool) -> Self {
        Self { crushable, ..self }
    }

    /// How a character walks.
    pub fn controller(self, controller: Controller<D>) -> Self {
        Self { controller, ..self }
    }

    /// Whether the step's [`Hooks`](crate::Hooks) are asked about its pairs.
    pub fn hooks(self, hooks: bool) -> Self {
        Self { hooks, ..self }
    }

    /// Whether its contacts give events when they begin and end. Off by default, and then they cost nothing.
    pub fn report_contacts(self, report_contacts: bool) -> Self {
        Self { report_contacts, ..self }
    }

    /// Whether each of its contacts gives an event with its impulse in every step.
    pub fn report_impulses(self, report_impulses: bool) -> Self {
        Self { report_impulses, ..self }
    }

    /// Whether it may sleep when at rest.
    pub fn can_sleep(self, can_sleep: bool) -> Self {
        Self { can_sleep, ..self }
    }

    /// A number for the game's own use.
    pub fn user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }

    /// The same body as another kind, without what that kind cannot have.
    pub(crate) fn of_kind(self, kind: BodyKind) -> Self {
        let velocity = match kind {
            BodyKind::Static => Twist::ZERO,
            BodyKind::Character => Twist::straight(self.velocity.linear),
            BodyKind::Kinematic | BodyKind::Dynamic => self.velocity,
        };
        let is_mover = matches!(kind, BodyKind::Dynamic | BodyKind::Character);
        let crushable = self.crushable && is_mover;
        let group = if is_mover { self.group } else { 0 };
        Self {
            kind,
            velocity,
            crushable,
            group,
            controller: Controller::new(),
            when_blocked: WhenBlocked::Stop,
            ..self
        }
    }

    fn check(&self) -> Result<(), Error> {
        check::finite("velocity", self.velocity.linear)?;
        check::finite("angular velocity", self.velocity.angular)?;
        self.density.map(|density| check::positive("density", density)).transpose()?;
        self.mass.centre.map(|centre| check::finite("centre of mass", centre)).transpose()?;
        self.mass.inertia.map(|moments| check::positive("inertia", moments)).transpose()?;
        check::not_negative("linear damping", self.drag.linear)?;
        check::not_negative("angular damping", self.drag.angular)?;
        check::not_negative("ground friction", self.drag.ground)?;
        check::finite("gravity scale", self.gravity_scale)?;
        self.part_materials.values().try_for_each(|material| material.checked().map(drop))?;
        if self.shapeless && self.sensor {
            return Err(Error::SENSOR_WITHOUT_SHAPE);
        }
        if self.streamed && self.kind != BodyKind::Static {
            return Err(Error::ONLY_WALLS_STREAM);
        }
        if !self.colliders.is_sorted_by(|a, b| a.0 < b.0) {
            return Err(Error::COLLIDER_NUMBERS_USED_UP);
        }
        let pieces = part_count(&self.shape);
        if self.part_materials.last_key_value().is_some_and(|(&last, _)| pieces > 0 && last >= pieces) {
            return Err(Error::NO_SUCH_PART);
        }
        if self.kind != BodyKind::Character && self.controller != Controller::new() {
            return Err(Error::CONTROLLER_NEEDS_CHARACTER);
        }
        if self.kind != BodyKind::Kinematic && self.when_blocked != WhenBlocked::Stop {
            return Err(Error::CRUSH_NEEDS_KINEMATIC);
        }
        if self.crushable && matches!(self.kind, BodyKind::Static | BodyKind::Kinematic) {
            return Err(Error::CRUSHABLE_WALL);
        }
        if self.group != 0 && matches!(self.kind, BodyKind::Static | BodyKind::Kinematic) {
            return Err(Error::WALL_IN_GROUP);
        }
        if self.bad_axis {
            return Err(Error::NO_SUCH_LOCKED_AXIS);
        }
        if self.kind == BodyKind::Static && self.velocity != Twist::ZERO {
            return Err(Error::STATIC_WITH_VELOCITY);
        }
        if self.one_way.is_some() && matches!(self.kind, BodyKind::Dynamic | BodyKind::Character) {
            return Err(Error::ONE_WAY_MOVER);
        }
        Ok(())
    }

    pub(in crate::trusted) fn build(mut self, id: BodyId, tolerances: Tolerances) -> Result<Body<D>, Error> {
        self.check()?;
        self.mass.density = self.density.unwrap_or_else(|| (0..D::N).fold(1000.0, |per, _| per / tolerances.metre));
        let pose = check::pose(self.pose)?;
        let colliders = self.colliders.into_iter().map(|(number, def)| def.build(ColliderId { body: id, number }));
        let fittings = Fittings {
            shape: (!self.shapeless).then_some(self.shape),
            layers: self.layers,
            sensor: self.sensor,
            colliders: colliders.collect::<Result<_, _>>()?,
            last_number: self.last_number,
        };
        let Fitted { form, inertia, layers, sensor, shapeless, colliders } =
            fittings.fit(self.kind, &self.mass, tolerances)?;
        let character = match self.kind {
            BodyKind::Character => {
                let velocity = Twist { angular: self.velocity.angular * self.mass.free.angular, ..self.velocity };
                Some(Box::new(Character::new(self.controller.checked()?, velocity)))
            }
            _ => None,
        };
        let mut body = Body {
            id,
            kind: self.kind,
            enabled: true,
            sensor,
            shapeless,
            colliders,
            ignores: false,
            ignored: None,
            trails: None,
            streamed: self.streamed,
            hooks: self.hooks,
            report_contacts: self.report_contacts,
            report_impulses: self.report_impulses,
            can_sleep: self.can_sleep,
            when_blocked: self.when_blocked,
            layers,
            group: self.group,
            pose: Placement(pose),
            velocity: if self.kind == BodyKind::Kinematic { self.velocity } else { inertia.allowed(self.velocity) },
            form,
            gravity_scale: self.gravity_scale,
            drag: self.drag,
            applied_acceleration: Twist::ZERO,
            memory: Memory { near_walls: true, edited: true, ..Memory::default() },
            previous: pose,
            material: self.material.checked()?,
            part_materials: (!self.part_materials.is_empty()).then(|| self.part_materials.into_iter().collect()),
            finish: self.finish.checked()?,
            crushable: self.crushable,
            actual_velocity: None,
            trend: Trend::default(),
            is_tied: false,
            ties: None,
            inertia,
            mass_def: Arc::new(self.mass),
            one_way: self.one_way.map(|side| check::direction("one-way side", side)).transpose()?,
            character,
            user_data: self.user_data,
        };
        body.set_ignored(self.ignored);
        Ok(body)
    }
}
