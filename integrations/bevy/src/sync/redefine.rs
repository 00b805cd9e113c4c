//! Giving a body that is in the world other shapes and options.

use super::bodies::Job;
use super::entry;
use super::fittings::describe_all;
use super::link::Link;
use super::members::Wish;
use super::options::Options;
use crate::{Change, Convert, Dim, RigidBody};
use bevy_ecs::prelude::*;
use muro::{BodyDef, BodyId, BodyKind, ColliderId, Error, Pose, Vector, World};

impl<D: Dim> Job<'_, D> {
    pub fn redefine(&mut self, link: &mut Link<D>, mut wish: Wish<D>, colliders: &[Entity]) {
        let mut faults = std::mem::take(&mut wish.faults);
        let mut is_remade = wish.options.fixed != link.options.fixed;
        if !is_remade {
            let refused = self.adjust(link, &wish);
            // The engine has no forced way to change a collider.
            is_remade = wish.options.forced && refused.iter().any(|fault| matches!(fault.2, Error::NoRoom { .. }));
            faults.extend(refused.into_iter().filter(|_| !is_remade));
        }
        link.voices = std::mem::take(&mut wish.voices);
        if is_remade {
            let remade = self.remake(link, wish);
            if self.world.pursue(self.entity, Change::Options, remade).is_some() {
                let is_made = |change| matches!(change, Change::Shape | Change::Layers | Change::Ignoring);
                self.world.forget_refusals(self.entity, is_made);
            }
        }
        self.settle_children(colliders, &faults);
    }

    /// Makes the changes for which the engine has a call each. Returns those refusals for which it has no forced call.
    fn adjust(&mut self, link: &mut Link<D>, wish: &Wish<D>) -> Vec<(Entity, Change, Error)> {
        let (entity, id, new) = (self.entity, link.id, &wish.options);
        let engine = &mut self.world.engine;
        let removed = link.remove_fittings(engine, &wish.fittings);
        let ignoring = if new.ignored == link.options.ignored { Ok(()) } else { engine.set_ignored(id, &new.ignored) };
        let (own, filters) = (new.layers.memberships, new.layers.filters);
        let layers = match (new.layers == link.options.layers, new.forced) {
            (true, _) => Ok(()),
            (false, true) => engine.set_layers_forced(id, own, filters),
            (false, false) => engine.set_layers(id, own, filters),
        };
        let shape = wish.shape.clone().map_or(Ok(()), |shape| entry::reshape(engine, id, shape, new));
        if shape.is_ok() {
            link.members.clone_from(&wish.members);
        }
        let mut refused = link.edit_fittings(engine, &wish.fittings);
        let others = retune(engine, link, new);
        // These are reported below, unless the body is forced and so is about to be made again.
        refused.extend(
            [&removed, &ignoring].into_iter().filter_map(|own| Some((entity, Change::Options, own.clone().err()?))),
        );
        let is_forced = |result: &Result<(), Error>| new.forced && matches!(result, Err(Error::NoRoom { .. }));
        self.world.pursue(entity, Change::Options, others);
        if !is_forced(&ignoring) && self.world.pursue(entity, Change::Ignoring, ignoring).is_some() {
            link.options.ignored.clone_from(&new.ignored);
        }
        if self.world.pursue(entity, Change::Layers, layers).is_some() {
            link.options.layers = new.layers;
        }
        self.world.pursue(entity, Change::Shape, if is_forced(&removed) { shape } else { shape.and(removed) });
        refused
    }

    /// Changes everything at once. The id stays, so contacts and swings go on.
    fn remake(&mut self, link: &mut Link<D>, wish: Wish<D>) -> Result<(), Error> {
        let only_freezes = wish.only_freezes(link);
        let (Wish { mut options, members, shape, mut fittings, .. }, engine) = (wish, &mut self.world.engine);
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
        if options.fixed.chunk.is_some() {
            def = def.streamed(link.id);
        }
        let (def, stand_ins) = describe_all(def, &mut fittings, &link.fittings);
        match engine.redefine(link.id, def.clone()) {
            // Only this call lets a body that rests in a heap become a wall.
            Err(Error::NoRoom { .. }) if only_freezes && freeze(engine, link.id, kind).is_ok() => {
                fittings.clone_from(&link.fittings);
            }
            result => {
                match result {
                    Err(Error::NoRoom { .. }) if options.forced => self.force(link.id, def, options.disabled)?,
                    result => result?,
                }
                // If one is refused it stays, as a sensor of no size.
                let ids = stand_ins.into_iter().map(|number| ColliderId { body: link.id, number });
                ids.for_each(|id| _ = self.world.engine.remove_collider(id));
            }
        }
        (link.options, link.members, link.fittings, link.fresh) = (options, members, fittings, true);
        link.spin = spin;
        if !turns_alike {
            link.agreed = agreed;
            // Their frame has turned, and they must not sweep back to where they were.
            self.world.remove_boxes_of(link.id);
        }
        Ok(())
    }

    /// The engine has no forced way to redefine a body, so it is removed and added again.
    fn force(&mut self, id: BodyId, def: BodyDef<D>, disabled: bool) -> Result<(), Error> {
        let joints: Vec<_> = self.world.engine.joints_of(id)?.map(|own| own.definition().id(own.id())).collect();
        self.world.engine.remove(id)?;
        self.world.remove_boxes_of(id);
        self.world.engine.add_forced(def.id(id))?;
        self.world.engine.set_enabled(id, !disabled)?;
        // Only a joint that is left without a mover is refused, and it has nothing to hold.
        joints.into_iter().for_each(|joint| _ = self.world.engine.add_joint(joint));
        Ok(())
    }
}

fn freeze<D: Dim>(engine: &mut World<D>, id: BodyId, kind: RigidBody) -> Result<(), Error> {
    engine.set_kind(id, if kind == RigidBody::Static { BodyKind::Static } else { BodyKind::Kinematic })?;
    if kind == RigidBody::Animated { engine.set_velocities(&[(id, (Vector::ZERO, Vector::ZERO))]) } else { Ok(()) }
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
