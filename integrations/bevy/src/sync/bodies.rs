//! Adding, changing and removing bodies, so that they are what their entities say.

use super::changes::Stale;
use super::entry;
use super::fittings::describe_all;
use super::link::Link;
use super::members::{Family, Wish};
use super::options::{Components, Options};
use super::tree::{Part, Parts, Tree, local_at};
use crate::components::stretch::is_same_stretch;
use crate::{Change, Dim, IgnoredEntities, MuroWorld, RigidBody};
use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::prelude::*;
use muro::glam::DMat3;
use muro::{BodyId, Error, Pose, Vector};

/// A streamed body's id has the highest bit, then its chunk's number, and then so many bits for its place in the chunk.
const PLACE_BITS: u32 = 31;
const FIRST_STREAMED_ID: u64 = 1 << 63;

pub(crate) fn update<D: Dim>(
    mut world: ResMut<MuroWorld<D>>,
    mut stale: ResMut<Stale<D>>,
    tree: Tree,
    parts: Parts<D>,
    components: Query<Components<D>>,
    ignoring: Query<Entity, With<IgnoredEntities>>,
) {
    let mut bodies = Vec::new();
    for entity in stale.entities.drain() {
        let part = parts.part(&tree, entity);
        let owner = Some(parts.carrier(&tree, entity)).filter(|&owner| owner != entity);
        let former = match owner {
            Some(owner) => world.owners.insert(entity, owner),
            None => world.owners.remove(&entity),
        };
        // A wall of a static body's is nothing to that body, which may have thousands.
        let apart = matches!(part, Part::Body { .. })
            && !parts.has_hitbox(entity)
            && world.links.contains_key(&entity)
            && former == owner;
        bodies.extend([Some(entity), owner.filter(|_| !apart), former.filter(|_| !apart)].into_iter().flatten());
    }
    // A body that ignores another comes after it, to know its id.
    bodies.sort_by_cached_key(|&own| (turn(parts.part(&tree, own)), ignoring.contains(own), tree.order.of(own)));
    bodies.dedup();
    let (entity, teleported) = (Entity::PLACEHOLDER, EntityHashSet::new());
    let mut job = Job { world: &mut world, tree, parts, components, entity, teleported, places: EntityHashMap::new() };
    bodies.into_iter().for_each(|entity| job.run(entity));
    let mut outdated: Vec<_> = ignoring.iter().flat_map(|entity| job.with_outdated_ignoring(entity)).collect();
    outdated.sort_by_cached_key(|&entity| job.tree.order.of(entity));
    outdated.into_iter().for_each(|entity| job.run(entity));
    aim_animated(&mut world);
}

/// What is gone goes first, to make room. Walls come before what may be inside them, and bodies before their sensors.
fn turn(part: Part) -> u8 {
    match part {
        Part::Nothing | Part::Of(_) => 0,
        Part::Body { kind: RigidBody::Static, .. } => 1,
        Part::Body { anchor: Some(_), .. } => 4,
        Part::Body { kind: RigidBody::Kinematic | RigidBody::Animated, .. } => 2,
        Part::Body { .. } => 3,
    }
}

/// Sends each animated body towards its `Transform`, again and again while something holds it up.
fn aim_animated<D: Dim>(world: &mut MuroWorld<D>) {
    let MuroWorld { engine, links, moving, .. } = world;
    for link in moving.iter().filter_map(|entity| links.get(entity)).filter(|link| link.kind() == RigidBody::Animated) {
        if engine.body(link.id).is_ok_and(|body| body.is_enabled() && !has_arrived(body.pose(), link.agreed)) {
            // The pose was checked when it was agreed on.
            _ = engine.set_target(link.id, link.agreed);
        }
    }
}

pub(crate) fn has_arrived<D: Dim>(pose: Pose<D>, target: Pose<D>) -> bool {
    use muro::Rotation;
    let turn = target.rotation.after(pose.rotation.inverse()).to_radians();
    (target.position - pose.position).length() <= 1e-12 * (1.0 + target.position.length()) && turn.length() <= 1e-12
}

/// The work on one entity after another.
pub(super) struct Job<'a, D: Dim> {
    pub world: &'a mut MuroWorld<D>,
    pub tree: Tree<'a, 'a>,
    parts: Parts<'a, 'a, D>,
    components: Query<'a, 'a, Components<D>>,
    pub entity: Entity,
    /// The bodies that have been teleported in this tick.
    teleported: EntityHashSet,
    /// Where each entity is among those of its chunk, for the chunks that have been looked at in this tick.
    places: EntityHashMap<u64>,
}

impl<D: Dim> Job<'_, D> {
    fn run(&mut self, entity: Entity) {
        self.entity = entity;
        let part = self.parts.part(&self.tree, entity);
        let family = self.parts.family(&self.tree, entity);
        let mut colliders: Vec<_> = family.iter().copied().filter(|&member| self.owns_collider(member)).collect();
        // A rollback does not keep the order of children.
        colliders.sort_by_key(|&member| (member != entity, self.tree.order.serial(member)));
        let takes_part = |&member: &Entity| self.parts.has_hitbox(member) || self.parts.is_pivot(member);
        let (Part::Body { kind, anchor }, true) = (part, !colliders.is_empty() || family.iter().any(takes_part)) else {
            return self.leave(matches!(part, Part::Of(_)) && self.parts.is_collider(entity));
        };
        let options = self.options(kind, anchor);
        // A streamed body has an id of its own kind.
        let is_another = |link: &Link<D>| {
            let chunk = options.as_ref().map_or(link.options.fixed.chunk, |options| options.fixed.chunk);
            chunk != link.options.fixed.chunk && (chunk.is_none() || kind == RigidBody::Static)
        };
        if self
            .world
            .links
            .get(&entity)
            .is_some_and(|link| self.world.engine.body(link.id).is_err() || is_another(link))
        {
            self.world.remove(entity);
        }
        let link = match self.world.links.remove(&entity) {
            Some(mut link) => {
                link.anchor = anchor;
                options.into_iter().for_each(|options| self.change(&mut link, options, &colliders));
                Some(link)
            }
            None => {
                let spawned = options.and_then(|options| self.spawn(options, anchor, &colliders));
                self.world.pursue(entity, Change::Spawn, spawned)
            }
        };
        if let Some(mut link) = link {
            link.carried = self.parts.anchor(&self.tree, entity).is_some_and(|above| above.1 != RigidBody::Static);
            self.world.file(entity, link);
        }
    }

    /// The entity is not a body. If it is a child collider, its body looks after the refusals of its shape.
    fn leave(&mut self, is_child_collider: bool) {
        self.world.remove(self.entity);
        self.world.forget_refusals(self.entity, |change| match change {
            Change::Hitbox | Change::Joint | Change::TimeScale => false,
            Change::Spawn | Change::Shape => !is_child_collider,
            _ => true,
        });
    }

    fn owns_collider(&self, member: Entity) -> bool {
        self.parts.is_collider(member)
            && (member == self.entity || self.parts.part(&self.tree, member) == Part::Of(self.entity))
    }

    fn options(&self, kind: RigidBody, anchor: Option<Entity>) -> Result<Options<D>, Error> {
        let own = self.components.get(self.entity).map_err(|_| Error::Invalid("the entity is gone"))?;
        let above = anchor.and_then(|anchor| self.components.get(anchor).ok());
        Ok(Options { ignored: self.ignored(self.entity, anchor), ..Options::gather(kind, &own, above.as_ref()) })
    }

    /// The ids of the bodies that an entity ignores, as far as those are in the world.
    fn ignored(&self, entity: Entity, anchor: Option<Entity>) -> Vec<BodyId> {
        let list = |entity| self.components.get(entity).ok()?.ignored;
        let listed = list(entity).or_else(|| list(anchor?)).into_iter().flat_map(|list| &list.0);
        let others = listed.flat_map(|&other| self.parts.family(&self.tree, other));
        let own = self.world.body_id(entity);
        let mut ids: Vec<_> =
            others.filter_map(|other| self.world.body_id(other)).filter(|&id| Some(id) != own).collect();
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    /// The bodies on and below an entity with [`IgnoredEntities`] for which that list now gives other ids.
    fn with_outdated_ignoring(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        self.parts.family(&self.tree, entity).into_iter().filter(|&body| {
            self.world.links.get(&body).is_some_and(|link| link.options.ignored != self.ignored(body, link.anchor))
        })
    }

    fn wish(&self, options: Options<D>, colliders: &[Entity], link: Option<&Link<D>>) -> Result<Wish<D>, Error> {
        if options.fixed.kind == RigidBody::Dynamic {
            self.check_parent_scale()?;
        }
        let Self { tree, parts, components, .. } = self;
        Family { body: self.entity, colliders, engine: &self.world.engine, tree, parts, components }.wish(options, link)
    }

    /// Reports the child colliders that were refused by themselves, and clears the others.
    pub fn settle_children(&mut self, colliders: &[Entity], faults: &[(Entity, Change, Error)]) {
        for &child in colliders.iter().filter(|&&child| child != self.entity) {
            let fault = faults.iter().find(|fault| fault.0 == child);
            let is_over =
                |change| matches!(change, Change::Spawn | Change::Shape) && fault.is_none_or(|own| own.1 != change);
            self.world.forget_refusals(child, is_over);
            if let Some((_, change, error)) = fault {
                self.world.pursue::<()>(child, *change, Err(error.clone()));
            }
        }
    }

    /// An id that follows from the chunk's number and the entity's place in it, so that it is the same at every loading.
    fn streamed_id(&mut self, chunk: u32, anchor: Option<Entity>) -> Result<BodyId, Error> {
        if !self.places.contains_key(&self.entity) {
            self.places.extend(self.parts.family(&self.tree, anchor.unwrap_or(self.entity)).into_iter().zip(0..));
        }
        let places = self.places.get(&self.entity).copied().unwrap_or(0)..1 << PLACE_BITS;
        let mut ids = places.map(|place| BodyId(FIRST_STREAMED_ID | u64::from(chunk) << PLACE_BITS | place));
        let is_free = |&id: &BodyId| {
            self.world.engine.body(id).is_err() && self.world.entity(id).is_none_or(|owner| owner == self.entity)
        };
        ids.find(is_free).ok_or(Error::Invalid("the chunk has too many colliders"))
    }

    /// Under any other scale, a body would be drawn in another shape whenever it turned.
    fn check_parent_scale(&self) -> Result<(), Error> {
        let Some(parent) = self.tree.parent_frame(self.entity) else { return Ok(()) };
        let stretch = parent.stretch::<D>();
        let mut shares = stretch * stretch.y_axis.y.recip();
        if D::N == 2 {
            shares.z_axis = DMat3::IDENTITY.z_axis;
        }
        let even = is_same_stretch(shares, DMat3::IDENTITY);
        even.then_some(()).ok_or(Error::Invalid("a dynamic body's ancestors need the same scale on every axis"))
    }

    fn spawn(&mut self, options: Options<D>, anchor: Option<Entity>, colliders: &[Entity]) -> Result<Link<D>, Error> {
        let Wish { options, members, shape, mut fittings, voices, faults } = self.wish(options, colliders, None)?;
        let (local, agreed) = (self.tree.local(self.entity), self.tree.frame(self.entity).pose(options.fixed.turns));
        let (mut def, _) = describe_all(options.describe(self.entity, shape).pose(agreed), &mut fittings, &[]);
        if let Some(chunk) = options.fixed.chunk {
            def = def.streamed(self.streamed_id(chunk, anchor)?);
        }
        let id = entry::add(&mut self.world.engine, def, &options)?;
        self.settle_children(colliders, &faults);
        Ok(Link {
            id,
            anchor,
            options,
            members,
            fittings,
            voices,
            local,
            agreed,
            written: agreed,
            shown: local,
            moved_by_frame: false,
            carried: false,
            velocity: Default::default(),
            spin: Default::default(),
            fresh: true,
        })
    }

    /// Each change is tried by itself, so that one refusal does not hold up the others.
    fn change(&mut self, link: &mut Link<D>, options: Options<D>, colliders: &[Entity]) {
        let (entity, disabled) = (self.entity, options.disabled);
        link.options.forced = options.forced;
        link.options.nearby = options.nearby;
        if disabled && !link.options.disabled {
            link.options.disabled = self.world.engine.set_enabled(link.id, false).is_ok();
        }
        let mut moved = self.teleport(link);
        if !matches!(moved, Err(Error::NoRoom { .. })) {
            self.settle(link, std::mem::replace(&mut moved, Ok(())));
        }
        match self.wish(options, colliders, Some(link)) {
            Ok(wish) => self.redefine(link, wish, colliders),
            Err(error) => _ = self.world.pursue::<()>(entity, Change::Shape, Err(error)),
        }
        if moved.is_err() {
            // A new shape or new layers may have made room.
            let moved = self.teleport(link);
            self.settle(link, moved);
        }
        let enabled =
            if link.options.disabled && !disabled { self.world.engine.set_enabled(link.id, true) } else { Ok(()) };
        if self.world.pursue(entity, Change::Enable, enabled).is_some() {
            link.options.disabled = disabled;
        }
    }

    /// Takes the body to where its `Transform` is, if the game has changed that.
    fn teleport(&mut self, link: &Link<D>) -> Result<(), Error> {
        let asked: Pose<D> = self.tree.frame(self.entity).pose(link.turns());
        if asked == link.agreed {
            return Ok(());
        }
        let engine = &mut self.world.engine;
        let body = engine.body(link.id)?;
        let jumps = link.carried && self.tree.ancestors(self.entity).any(|above| self.teleported.contains(&above));
        if link.kind() == RigidBody::Animated && body.is_enabled() && !jumps {
            return engine.set_target(link.id, asked);
        }
        // What the game left alone keeps the engine's precision.
        let pose = Pose {
            position: if asked.position == link.agreed.position { body.position() } else { asked.position },
            rotation: if asked.rotation == link.agreed.rotation { body.rotation() } else { asked.rotation },
        };
        let takes_assembly = self.components.get(self.entity).is_ok_and(|own| own.assembly.is_some());
        match takes_assembly && link.kind().has_mass() {
            true => engine.teleport_assembly(link.id, pose)?,
            false => entry::place(engine, link.id, pose, &link.options)?,
        }
        self.teleported.insert(self.entity);
        Ok(())
    }

    /// Records a teleport, or reports and undoes it.
    fn settle(&mut self, link: &mut Link<D>, moved: Result<(), Error>) {
        let (entity, mut local) = (self.entity, self.tree.local(self.entity));
        let parent = self.tree.parent_frame(entity);
        if local == link.local && matches!(link.kind(), RigidBody::Static | RigidBody::Animated) {
            // An ancestor moved it. To undo that would pull the hierarchy apart, so it waits.
            if self.world.pursue(entity, Change::Teleport, moved).is_none() {
                return;
            }
        } else if self.world.attempt(entity, Change::Teleport, moved).is_none() {
            local = local_at(link.agreed, link.turns(), parent.as_ref(), &link.local.with_scale(local.scale));
            if let Ok(mut transform) = self.tree.transforms.get_mut(entity) {
                *transform = local;
            }
        }
        self.world.forget_refusals(entity, |change| change == Change::Teleport);
        let agreed: Pose<D> = self.tree.frame(entity).pose(link.turns());
        if agreed.position.is_finite() {
            (link.agreed, link.written) = (agreed, agreed);
        }
        (link.local, link.shown) = (local, local);
    }
}
