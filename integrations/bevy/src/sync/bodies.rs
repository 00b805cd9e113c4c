//! Adding, changing and removing bodies, so that they are what their entities say.

use super::changes::Stale;
use super::link::{Link, Member, assemble};
use super::options::{Components, Options};
use super::tree::{Part, Parts, Tree, local_at};
use crate::components::stretch::is_same_stretch;
use crate::{Change, Convert, Dim, MuroWorld, RigidBody};
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use muro::glam::{DAffine3, DMat3};
use muro::{BodyDef, BodyId, Error, Pose, Shape, Vector, World};

pub(crate) fn update<D: Dim>(
    mut world: ResMut<MuroWorld<D>>,
    mut stale: ResMut<Stale<D>>,
    tree: Tree,
    parts: Parts<D>,
    components: Query<Components<D>>,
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
    bodies.sort_by_cached_key(|&entity| (turn(parts.part(&tree, entity)), entity.index_u32(), entity));
    bodies.dedup();
    let (entity, teleported) = (Entity::PLACEHOLDER, EntityHashSet::new());
    let mut job = Job { world: &mut world, tree, parts, components, entity, teleported };
    bodies.into_iter().for_each(|entity| job.run(entity));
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

/// What an entity asks its body to be.
struct Wish<D: Dim> {
    options: Options<D>,
    members: Vec<Member<D>>,
    /// `None` if the body has these members already, or there are none.
    shape: Option<Shape<D>>,
}

/// The work on one entity after another.
struct Job<'a, D: Dim> {
    world: &'a mut MuroWorld<D>,
    tree: Tree<'a, 'a>,
    parts: Parts<'a, 'a, D>,
    components: Query<'a, 'a, Components<D>>,
    entity: Entity,
    /// The bodies that have been teleported in this tick.
    teleported: EntityHashSet,
}

impl<D: Dim> Job<'_, D> {
    fn run(&mut self, entity: Entity) {
        self.entity = entity;
        let family = self.parts.family(&self.tree, entity);
        let takes_part = |&member: &Entity| {
            self.parts.has_hitbox(member) || self.owns_collider(member) || self.parts.is_pivot(member)
        };
        let (Part::Body { kind, anchor }, true) = (self.parts.part(&self.tree, entity), family.iter().any(takes_part))
        else {
            self.world.remove(entity);
            return self.world.forget_refusals(entity, |change| !matches!(change, Change::Hitbox | Change::Joint));
        };
        if self.world.links.get(&entity).is_some_and(|link| self.world.engine.body(link.id).is_err()) {
            self.world.remove(entity);
        }
        let link = match self.world.links.remove(&entity) {
            Some(mut link) => {
                link.anchor = anchor;
                self.change(&mut link, kind, &family);
                Some(link)
            }
            None => {
                let spawned = self.spawn(kind, anchor, &family);
                self.world.pursue(entity, Change::Spawn, spawned)
            }
        };
        if let Some(mut link) = link {
            link.carried = self.parts.anchor(&self.tree, entity).is_some_and(|above| above.1 != RigidBody::Static);
            self.world.file(entity, link);
        }
    }

    fn owns_collider(&self, member: Entity) -> bool {
        self.parts.collider(member).is_some()
            && (member == self.entity || self.parts.part(&self.tree, member) == Part::Of(self.entity))
    }

    fn options(&self, kind: RigidBody, anchor: Option<Entity>) -> Result<Options<D>, Error> {
        let own = self.components.get(self.entity).map_err(|_| Error::Invalid("the entity is gone"))?;
        Ok(Options::gather(kind, &own, anchor.and_then(|anchor| self.components.get(anchor).ok()).as_ref()))
    }

    fn wish(&self, mut options: Options<D>, family: &[Entity], link: Option<&Link<D>>) -> Result<Wish<D>, Error> {
        if options.fixed.kind == RigidBody::Dynamic {
            self.check_parent_scale()?;
        }
        let stretch = DAffine3::from_mat3(self.tree.frame(self.entity).stretch::<D>());
        let member = |&entity: &Entity| {
            let collider = self.parts.collider(entity).filter(|_| self.owns_collider(entity))?.clone();
            Some(Member { entity, collider, map: stretch * self.tree.relative(entity, self.entity), parts: 0..0 })
        };
        let mut members: Vec<_> = family.iter().filter_map(member).collect();
        let has_children = members.iter().any(|member| member.entity != self.entity);
        let shape = match link.filter(|link| link.has_members(&members)) {
            Some(link) => {
                members.clone_from(&link.members);
                None
            }
            None => assemble(&mut members, has_children)?,
        };
        for member in members.iter().filter(|member| member.entity != self.entity) {
            let Ok(own) = self.components.get(member.entity) else { continue };
            if own.one_way.is_some() || own.layers.is_some_and(|&layers| layers != options.layers) {
                return Err(Error::Invalid("a moving body's child collider cannot have its own layers or be one-way"));
            }
            if own.friction.is_some() || own.restitution.is_some() {
                options.fixed.part_materials.push((member.parts.clone(), own.material(options.material)));
            }
        }
        options.fixed.shapeless = members.is_empty();
        Ok(Wish { options, members, shape })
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

    fn spawn(&mut self, kind: RigidBody, anchor: Option<Entity>, family: &[Entity]) -> Result<Link<D>, Error> {
        let Wish { options, members, shape } = self.wish(self.options(kind, anchor)?, family, None)?;
        let (local, agreed) = (self.tree.local(self.entity), self.tree.frame(self.entity).pose(options.fixed.turns));
        // A level must not go missing because something stands in it. What it buries reports that.
        let forced = options.forced || !kind.has_mass();
        let id = add(&mut self.world.engine, options.describe(self.entity, shape).pose(agreed), &options, forced)?;
        Ok(Link {
            id,
            anchor,
            options,
            members,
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
    fn change(&mut self, link: &mut Link<D>, kind: RigidBody, family: &[Entity]) {
        let Ok(options) = self.options(kind, link.anchor) else { return };
        let (entity, disabled) = (self.entity, options.disabled);
        link.options.forced = options.forced;
        if disabled && !link.options.disabled {
            link.options.disabled = self.world.engine.set_enabled(link.id, false).is_ok();
        }
        let mut moved = self.teleport(link);
        if !matches!(moved, Err(Error::NoRoom { .. })) {
            self.settle(link, std::mem::replace(&mut moved, Ok(())));
        }
        match self.wish(options, family, Some(link)) {
            Ok(wish) => self.redefine(link, wish),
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
        match link.options.forced {
            _ if takes_assembly && link.kind().has_mass() => engine.teleport_assembly(link.id, pose)?,
            true => engine.set_pose_forced(link.id, pose)?,
            false => engine.set_pose(link.id, pose)?,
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

    fn redefine(&mut self, link: &mut Link<D>, wish: Wish<D>) {
        let (entity, id, new) = (self.entity, link.id, &wish.options);
        if new.fixed != link.options.fixed {
            let remade = self.remake(link, wish);
            if self.world.pursue(entity, Change::Options, remade).is_some() {
                self.world.forget_refusals(entity, |change| matches!(change, Change::Shape | Change::Layers));
            }
            return;
        }
        let engine = &mut self.world.engine;
        let (own, filters) = (new.layers.memberships, new.layers.filters);
        let layers = match (new.layers == link.options.layers, new.forced) {
            (true, _) => Ok(()),
            (false, true) => engine.set_layers_forced(id, own, filters),
            (false, false) => engine.set_layers(id, own, filters),
        };
        let shape = wish.shape.map_or(Ok(()), |shape| reshape(engine, id, shape, new));
        let others = retune(engine, link, new);
        self.world.pursue(entity, Change::Options, others);
        if self.world.pursue(entity, Change::Layers, layers).is_some() {
            link.options.layers = new.layers;
        }
        if self.world.pursue(entity, Change::Shape, shape).is_some() {
            link.members = wish.members;
        }
    }

    /// Changes everything at once. The id stays, so contacts and swings go on.
    fn remake(&mut self, link: &mut Link<D>, wish: Wish<D>) -> Result<(), Error> {
        let (Wish { mut options, members, shape }, engine) = (wish, &mut self.world.engine);
        let (old, kind) = (engine.body(link.id)?, options.fixed.kind);
        let turns = options.fixed.turns;
        options.disabled = link.options.disabled;
        let shape = shape.or_else(|| (!members.is_empty()).then(|| old.shape().clone()));
        let agreed: Pose<D> = Pose { position: link.agreed.position, ..self.tree.frame(self.entity).pose(turns) };
        let turns_alike = turns == link.turns();
        let stays_character = kind == RigidBody::Character && link.kind() == RigidBody::Character;
        let spin = if stays_character && turns { link.spin } else { Default::default() };
        let pose = if turns_alike { old.pose() } else { Pose { rotation: agreed.rotation, ..old.pose() } };
        let mut def = options.describe(self.entity, shape).pose(pose);
        if !matches!(kind, RigidBody::Static | RigidBody::Animated) {
            let own = old.character().filter(|_| stays_character).map(|character| character.free_velocity());
            let (linear, angular) = old.commanded_velocity();
            let angular = if kind == RigidBody::Character { spin.to_engine() } else { angular };
            def = def.velocity(own.unwrap_or(linear)).angular_velocity(angular);
        }
        match engine.redefine(link.id, def.clone()) {
            // The engine has no forced way to redefine a body.
            Err(Error::NoRoom { .. }) if options.forced => {
                let joints: Vec<_> = engine.joints_of(link.id)?.map(|own| own.definition().id(own.id())).collect();
                engine.remove(link.id)?;
                self.world.remove_boxes_of(link.id);
                add(&mut self.world.engine, def.id(link.id), &options, true)?;
                // Only a joint that is left without a mover is refused, and it has nothing to hold.
                joints.into_iter().for_each(|joint| _ = self.world.engine.add_joint(joint));
            }
            result => result?,
        }
        (link.options, link.members, link.fresh) = (options, members, true);
        link.spin = spin;
        if !turns_alike {
            link.agreed = agreed;
            // Their frame has turned, and they must not sweep back to where they were.
            self.world.remove_boxes_of(link.id);
        }
        Ok(())
    }
}

fn add<D: Dim>(engine: &mut World<D>, def: BodyDef<D>, options: &Options<D>, forced: bool) -> Result<BodyId, Error> {
    let id = if forced || options.disabled { engine.add_forced(def)? } else { engine.add(def)? };
    engine.set_enabled(id, !options.disabled).map(|()| id)
}

fn reshape<D: Dim>(engine: &mut World<D>, id: BodyId, shape: Shape<D>, options: &Options<D>) -> Result<(), Error> {
    let is_in_the_air = engine.body(id)?.character().is_some_and(|character| character.ground().is_none());
    if options.crouches_from_top && is_in_the_air {
        match engine.set_shape_from_top(id, shape.clone()) {
            // The engine has no forced way to keep the head in place.
            Err(Error::NoRoom { .. }) if options.forced => {}
            result => return result,
        }
    }
    if options.forced { engine.set_shape_forced(id, shape) } else { engine.set_shape(id, shape) }
}

/// The options that need no room.
fn retune<D: Dim>(engine: &mut World<D>, link: &mut Link<D>, new: &Options<D>) -> Result<(), Error> {
    if new.material != link.options.material {
        engine.set_material(link.id, new.material[0].into(), new.material[1].into())?;
        link.options.material = new.material;
    }
    if new.rolling_resistance != link.options.rolling_resistance {
        engine.set_rolling_resistance(link.id, new.rolling_resistance.into())?;
        link.options.rolling_resistance = new.rolling_resistance;
    }
    if new.surface_velocity != link.options.surface_velocity {
        engine.set_surface_velocity(link.id, new.surface_velocity.to_engine())?;
        link.options.surface_velocity = new.surface_velocity;
    }
    if new.gravity_scale != link.options.gravity_scale && link.kind() != RigidBody::Static {
        engine.set_gravity_scale(link.id, new.gravity_scale.into())?;
        link.options.gravity_scale = new.gravity_scale;
    }
    if new.damping != link.options.damping && link.kind() != RigidBody::Static {
        engine.set_damping(link.id, new.damping[0].into(), new.damping[1].into())?;
        link.options.damping = new.damping;
    }
    if let Some(mass) = new.mass.filter(|_| new.mass != link.options.mass && link.kind().has_mass()) {
        engine.set_mass(link.id, mass.into())?;
        link.options.mass = new.mass;
    }
    Ok(())
}
