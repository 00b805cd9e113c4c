//! A scene's actions: checked before the run, and applied during it.

use std::ops::Range;

use muro::{BodyDef, BodyId, BodyKind, Controller, Dim, Error, Pose, Shape, TileKind, World};

use crate::SceneDim;
use crate::build::values::{angular, not_negative, number, one_for_each_axis, rotation, spin, vector};
use crate::build::{Stage, body, collider, hitbox, joint, shape};
use crate::cast::Actor;
use crate::file::Reading;
use crate::format::{self, Table};
use crate::mistake::{Locate, Mistake, Result, ensure, only_keys, optional};
use crate::world_action::WorldAction;

#[derive(Debug)]
pub(crate) struct Action<D: Dim> {
    pub tick: u64,
    pub actors: Range<usize>,
    /// In the order in which they are made.
    changes: Vec<Change<D>>,
    /// These come after them.
    colliders: Option<collider::Change<D>>,
    /// In place of actors.
    pub joint: Option<joint::Change<D>>,
    /// In place of actors.
    pub world: Option<WorldAction<D>>,
}

/// An action was not done.
#[derive(Default)]
pub(crate) struct Refused {
    pub obstacle: Option<BodyId>,
}

impl From<Error> for Refused {
    fn from(error: Error) -> Self {
        Self { obstacle: if let Error::NoRoom { obstacle, .. } = error { Some(obstacle) } else { None } }
    }
}

/// In a pair, what is `None` stays as it is.
#[derive(Debug)]
enum Change<D: Dim> {
    Pose(Option<D::Vector>, Option<D::Rotation>),
    AssemblyPose(Option<D::Vector>, Option<D::Rotation>),
    TeleportNear(D::Vector, f64),
    ShapeNear(Shape<D>, f64),
    Ignore(Vec<BodyId>),
    Shape(Shape<D>),
    ShapeFromTop(Shape<D>),
    Layers(Option<u64>, Option<u64>),
    Tile(D::Cell, TileKind),
    Enabled(bool),
    Velocity(D::Vector),
    AngularVelocity(D::Angular),
    Target(Option<D::Vector>, Option<D::Rotation>),
    Impulse(D::Vector, Option<D::Vector>),
    AngularImpulse(D::Angular),
    Force(D::Vector, Option<D::Vector>),
    Torque(D::Angular),
    Material(Option<f64>, Option<f64>),
    RollingResistance(f64),
    SurfaceVelocity(D::Vector),
    GravityScale(f64),
    Controller(Controller<D>),
    Walk(D::Vector),
    Jump(f64),
    DropThrough,
    Hitbox(hitbox::Change<D>),
}

impl<D: SceneDim> Action<D> {
    pub fn new(file: &Reading<'_>, stage: &mut Stage<D>, action: &format::Action) -> Result<Self> {
        let idle =
            Self { tick: action.tick, actors: 0..0, changes: Vec::new(), colliders: None, joint: None, world: None };
        if action.tick_rate.is_some() || action.explosion.is_some() {
            return Ok(Self { world: Some(WorldAction::new(stage, action)?), ..idle });
        }
        if let Some(name) = &action.joint {
            let joint = Some(joint::Change::new(stage, name, action)?);
            return Ok(Self { joint, ..idle });
        }
        ensure(!action.body.is_empty(), "body", "is missing: name a body, or a `joint`")?;
        only_keys(action, "a body", |key| !joint::Change::<D>::KEYS.contains(&key))?;
        let actors = stage.cast.find(&action.body).under("body")?;
        ensure(!action.given_keys().is_empty(), "", "the action does nothing: give it a key such as `velocity`")?;
        let ignored = optional!(action.ignore, |names: &Vec<String>| stage.ignored_by(actors.clone(), names))?;
        let first = stage.cast.actors[actors.clone()].first();
        let mut changes = changes_that_need_room(file, stage, first, ignored, action)?;
        changes.extend(changes_of_motion(action)?);
        let mut colliders = None;
        if let Some(actor) = first {
            changes.extend(optional!(action.hitbox, |given| hitbox::Change::new(actor, given))?.map(Change::Hitbox));
            check_subject(&stage.world, actor, action, &changes)?;
            colliders = collider::Change::new(file, stage, actor, action)?;
        }
        Ok(Self { actors, changes, colliders, ..idle })
    }

    /// Makes every change, or none.
    pub fn apply(&self, world: &mut World<D>, actor: &Actor<D>) -> std::result::Result<(), Refused> {
        let steps = || self.changes.iter().flat_map(|change| actor.members.iter().map(move |member| (change, member)));
        // The engine refuses each single change whole, so only a later one needs a way back.
        let may_fail_midway = self.colliders.is_some() || steps().skip(1).any(|(change, _)| change.can_be_refused());
        let before = may_fail_midway.then(|| world.save());
        let outcome = steps().try_for_each(|(change, &(id, offset))| change.apply(world, id, offset));
        let outcome = outcome
            .map_err(Refused::from)
            .and_then(|()| self.colliders.iter().try_for_each(|own| own.apply(world, actor)));
        if let (Err(_), Some(before)) = (&outcome, before) {
            world.restore(&before);
        }
        outcome
    }
}

fn changes_that_need_room<D: SceneDim>(
    file: &Reading<'_>,
    stage: &Stage<D>,
    actor: Option<&Actor<D>>,
    ignored: Option<Vec<BodyId>>,
    action: &format::Action,
) -> Result<Vec<Change<D>>> {
    let [own, met] = [&action.layers, &action.collides_with].map(|names| Some(stage.layers.bits(names.as_ref()?)));
    let kinds = actor.map(|actor| stage.cast.kinds_of(actor.members[0].0)).unwrap_or_default();
    let names_kinds = action.shape.as_ref().is_some_and(|shape| !(shape.kinds.is_empty() && kinds.is_empty()));
    ensure(!names_kinds, "shape", "a body keeps the kinds of tile that it starts with: change its cells with `tile`")?;
    let within = optional!(action.within, not_negative)?;
    if within.is_some() {
        ensure(action.teleport.is_some() || action.shape.is_some(), "within", "needs `teleport` or `shape`")?;
        only_keys(action, "an action with `within`", |key| !matches!(key, "rotation" | "with_assembly" | "from_top"))?;
    }
    // A disabled body needs no room, so it is disabled before it is changed, and enabled after.
    let changes = [
        (action.enabled == Some(false)).then_some(Change::Enabled(false)),
        ignored.map(Change::Ignore),
        change_of_pose(action, within)?,
        change_of_shape(file, action, within)?,
        own.or(met).map(|_| Change::Layers(own, met)),
        optional!(action.tile, |tile| change_of_tile(tile, &kinds))?,
        (action.enabled == Some(true)).then_some(Change::Enabled(true)),
    ];
    Ok(changes.into_iter().flatten().collect())
}

fn change_of_pose<D: Dim>(action: &format::Action, within: Option<f64>) -> Result<Option<Change<D>>> {
    let (position, turn) = (optional!(action.teleport, vector::<D>)?, optional!(action.rotation, rotation::<D>)?);
    let moves = position.is_some() || turn.is_some();
    ensure(action.with_assembly.is_none() || moves, "with_assembly", "needs `teleport` or `rotation`")?;
    Ok(moves.then(|| match position.zip(within) {
        Some((position, within)) => Change::TeleportNear(position, within),
        None if action.with_assembly == Some(true) => Change::AssemblyPose(position, turn),
        None => Change::Pose(position, turn),
    }))
}

fn change_of_shape<D: SceneDim>(
    file: &Reading<'_>,
    action: &format::Action,
    within: Option<f64>,
) -> Result<Option<Change<D>>> {
    let has_materials = action.shape.as_ref().is_some_and(body::has_materials);
    ensure(!has_materials, "shape", "only a body's first shape can have parts with their own materials")?;
    ensure(action.from_top.is_none() || action.shape.is_some(), "from_top", "needs `shape`")?;
    Ok(optional!(action.shape, |shape| shape::whole::<D>(file, shape))?.map(|shape| match within {
        Some(within) => Change::ShapeNear(shape, within),
        None if action.from_top == Some(true) => Change::ShapeFromTop(shape),
        None => Change::Shape(shape),
    }))
}

fn change_of_tile<D: Dim>(tile: &format::TileChange, kinds: &[shape::Kind]) -> Result<Change<D>> {
    one_for_each_axis(&tile.cell, D::N).under("cell")?;
    ensure(tile.solid || tile.kind.is_none(), "kind", "needs `solid = true`")?;
    let mut cell = D::Cell::default();
    cell.as_mut().copy_from_slice(&tile.cell);
    let named = |name: &String| {
        let found = kinds.iter().filter(|kind| kind.is_named(name)).find_map(|kind| kind.tile_kind);
        found.ok_or_else(|| collider::no_such_kind(name))
    };
    let plain = if tile.solid { TileKind::SOLID } else { TileKind::EMPTY };
    Ok(Change::Tile(cell, optional!(tile.kind, named)?.unwrap_or(plain)))
}

fn changes_of_motion<D: Dim>(action: &format::Action) -> Result<impl Iterator<Item = Change<D>>> {
    let at = optional!(action.at, vector::<D>)?;
    ensure(at.is_none() || action.impulse.is_some() || action.force.is_some(), "at", "needs `impulse` or `force`")?;
    let (friction, restitution) =
        (optional!(action.friction, not_negative)?, optional!(action.restitution, not_negative)?);
    let target = |target: &format::Target| -> Result<_> {
        Ok(Change::Target(optional!(target.position, vector::<D>)?, optional!(target.rotation, rotation::<D>)?))
    };
    let changes = [
        optional!(action.velocity, vector::<D>)?.map(Change::Velocity),
        optional!(action.angular_velocity, spin::<D>)?.map(Change::AngularVelocity),
        optional!(action.target, target)?,
        optional!(action.impulse, vector::<D>)?.map(|impulse| Change::Impulse(impulse, at)),
        optional!(action.angular_impulse, angular::<D>)?.map(Change::AngularImpulse),
        optional!(action.force, vector::<D>)?.map(|force| Change::Force(force, at)),
        optional!(action.torque, angular::<D>)?.map(Change::Torque),
        friction.or(restitution).map(|_| Change::Material(friction, restitution)),
        optional!(action.rolling_resistance, not_negative)?.map(Change::RollingResistance),
        optional!(action.surface_velocity, vector::<D>)?.map(Change::SurfaceVelocity),
        optional!(action.gravity_scale, number)?.map(Change::GravityScale),
        optional!(action.controller, body::controller::<D>)?.map(Change::Controller),
        optional!(action.walk, vector::<D>)?.map(Change::Walk),
        optional!(action.jump, not_negative)?.map(Change::Jump),
        (action.drop_through == Some(true)).then_some(Change::DropThrough),
    ];
    Ok(changes.into_iter().flatten())
}

/// Finds what could never be done to this body, by trying it on a stand-in that has a world to itself.
fn check_subject<D: Dim>(
    world: &World<D>,
    actor: &Actor<D>,
    action: &format::Action,
    changes: &[Change<D>],
) -> Result<()> {
    let body = world.body(actor.members[0].0)?;
    ensure(!body.is_streamed(), "body", "a streamed body takes no actions, since no snapshot would hold them")?;
    let subject = format!("a {:?} body", body.kind()).to_lowercase();
    only_keys(action, subject, |key| match key {
        "controller" | "from_top" | "walk" | "jump" | "drop_through" => body.kind() == BodyKind::Character,
        "target" => body.kind() == BodyKind::Kinematic,
        "impulse" | "angular_impulse" | "force" | "torque" | "with_assembly" | "within" => {
            matches!(body.kind(), BodyKind::Dynamic | BodyKind::Character)
        }
        "velocity" | "angular_velocity" | "gravity_scale" => body.kind() != BodyKind::Static,
        _ => true,
    })?;
    if actor.members.len() > 1 {
        only_keys(action, "a level of several parts", |key| !matches!(key, "shape" | "tile"))?;
    }
    ensure(action.tile.is_none() || body.shape().tiles().is_some(), "tile", "needs a body of tiles or voxels")?;
    if action.shape.is_none() && action.jump.is_none() {
        return Ok(());
    }
    let settings = muro::Settings::new().gravity(world.gravity()).units_per_metre(world.units_per_metre());
    let mut alone = World::with_settings(settings)?;
    let controller = body.character().map(|character| character.controller()).unwrap_or_default();
    let id = alone.add(BodyDef::new(body.kind(), body.shape().clone()).controller(controller))?;
    for change in changes {
        let key = match change {
            Change::Shape(_) | Change::ShapeFromTop(_) | Change::ShapeNear(..) => "shape",
            Change::Controller(_) => "controller",
            Change::Jump(_) => "jump",
            _ => continue,
        };
        change.apply(&mut alone, id, muro::Vector::ZERO).map_err(|error| Mistake::new(key, error))?;
    }
    Ok(())
}

impl<D: Dim> Change<D> {
    fn apply(&self, world: &mut World<D>, id: BodyId, offset: D::Vector) -> std::result::Result<(), Error> {
        let body = world.body(id)?;
        let moved = |position: Option<D::Vector>, rotation: Option<D::Rotation>| {
            let origin = Pose::<D> {
                position: position.unwrap_or(body.pose().apply(-offset)),
                rotation: rotation.unwrap_or(body.rotation()),
            };
            Pose::<D> { position: origin.apply(offset), ..origin }
        };
        match *self {
            Self::Pose(position, rotation) => world.set_pose(id, moved(position, rotation)),
            Self::AssemblyPose(position, rotation) => world.teleport_assembly(id, moved(position, rotation)),
            Self::TeleportNear(position, within) => world.teleport_near(id, position, within),
            Self::ShapeNear(ref shape, within) => world.set_shape_near(id, shape.clone(), within),
            Self::Ignore(ref others) => {
                world.set_ignored(id, &others.iter().copied().filter(|&other| other != id).collect::<Vec<_>>())
            }
            Self::Shape(ref shape) => world.set_shape(id, shape.clone()),
            Self::ShapeFromTop(ref shape) => world.set_shape_from_top(id, shape.clone()),
            Self::Layers(own, met) => {
                world.set_layers(id, own.unwrap_or(body.layers()), met.unwrap_or(body.collides_with()))
            }
            Self::Tile(cell, kind) => world.set_tile(id, cell, kind),
            Self::Enabled(enabled) => world.set_enabled(id, enabled),
            Self::Velocity(velocity) => world.set_velocity(id, velocity),
            Self::AngularVelocity(spin) => world.set_angular_velocity(id, spin),
            Self::Target(position, rotation) => world.set_target(id, moved(position, rotation)),
            Self::Impulse(impulse, None) => world.apply_impulse(id, impulse),
            Self::Impulse(impulse, Some(point)) => world.apply_impulse_at(id, impulse, point),
            Self::AngularImpulse(impulse) => world.apply_angular_impulse(id, impulse),
            Self::Force(force, None) => world.apply_force(id, force),
            Self::Force(force, Some(point)) => world.apply_force_at(id, force, point),
            Self::Torque(torque) => world.apply_torque(id, torque),
            Self::Material(friction, restitution) => {
                world.set_material(id, friction.unwrap_or(body.friction()), restitution.unwrap_or(body.restitution()))
            }
            Self::GravityScale(scale) => world.set_gravity_scale(id, scale),
            Self::RollingResistance(share) => world.set_rolling_resistance(id, share),
            Self::SurfaceVelocity(velocity) => world.set_surface_velocity(id, velocity),
            Self::Controller(controller) => world.set_controller(id, controller),
            Self::Walk(velocity) => world.walk(id, velocity),
            Self::Jump(speed) => world.jump(id, speed),
            Self::DropThrough => world.drop_through(id),
            Self::Hitbox(ref change) => change.apply(world, id),
        }
    }

    /// For want of room, because the body is disabled, or because the motion would be out of range.
    fn can_be_refused(&self) -> bool {
        !matches!(
            self,
            Self::Velocity(_)
                | Self::AngularVelocity(_)
                | Self::Material(..)
                | Self::GravityScale(_)
                | Self::RollingResistance(_)
                | Self::SurfaceVelocity(_)
                | Self::Controller(_)
                | Self::Walk(_)
                | Self::DropThrough
        )
    }
}
