//! Velocities, forces and characters' orders on the way in, and velocities and characters' states on the way out.

use super::link::Link;
use crate::{
    AngularVelocity, Change, CharacterController, CharacterState, Convert, Dim, Forces, Ground, LinearVelocity,
    MuroWorld, RigidBody,
};
use bevy_ecs::prelude::*;
use muro::{BodyId, Error, Vector, World};

type Velocities<D> = (Option<&'static mut LinearVelocity<D>>, Option<&'static mut AngularVelocity<D>>);

pub(crate) fn send_velocities<D: Dim>(mut world: ResMut<MuroWorld<D>>, velocities: Query<Velocities<D>>) {
    let MuroWorld { engine, links, moving, .. } = &mut *world;
    let mut refused = Vec::new();
    for &entity in moving.iter() {
        let (Some(link), Ok((linear, angular))) = (links.get_mut(&entity), velocities.get(entity)) else { continue };
        let linear = linear.map(|linear| linear.0).filter(|&linear| linear != link.velocity.0);
        let angular = angular.map(|angular| angular.0).filter(|&angular| angular != link.velocity.1);
        let results = match link.kind() {
            RigidBody::Animated if linear.is_some() || angular.is_some() => {
                [Err(Error::Invalid("an animated body is moved by its Transform: make it kinematic")), Ok(())]
            }
            _ => [
                linear.map_or(Ok(()), |linear| set_velocity(engine, link, linear)),
                angular.map_or(Ok(()), |angular| set_spin(engine, link, angular)),
            ],
        };
        refused.extend(results.into_iter().filter(Result::is_err).map(|result| (entity, result)));
    }
    refused.sort_by_key(|refusal| refusal.0.index_u32());
    refused.into_iter().for_each(|(entity, result)| _ = world.attempt(entity, Change::Motion, result));
}

/// A character's velocity reads with its walk and is set without, so the axes that the game left alone lose that.
fn set_velocity<D: Dim>(engine: &mut World<D>, link: &Link<D>, written: D::Vec) -> Result<(), Error> {
    let (written, read) = (written.to_engine(), link.velocity.0.to_engine());
    let kept = engine.body(link.id)?.character().map_or(written, |character| character.free_velocity());
    let component = |axis| if written.at(axis) == read.at(axis) { kept.at(axis) } else { written.at(axis) };
    engine.set_velocity(link.id, D::Vector::from_fn(component))
}

fn set_spin<D: Dim>(engine: &mut World<D>, link: &mut Link<D>, spin: D::Spin) -> Result<(), Error> {
    if !link.turns() && spin != D::Spin::default() {
        return Err(Error::Invalid("an AngularVelocity turns a character only if it is Turnable"));
    }
    engine.set_angular_velocity(link.id, spin.to_engine())?;
    link.spin = spin;
    Ok(())
}

pub(crate) fn send_forces<D: Dim>(
    mut world: ResMut<MuroWorld<D>>,
    mut forces: Query<(Entity, &mut Forces<D>), Changed<Forces<D>>>,
) {
    for (entity, mut forces) in &mut forces {
        let id = world.body_id(entity);
        // A force acts for the length of a tick, and would pile up in a pause.
        let is_paused = world.is_paused();
        for load in forces.bypass_change_detection().0.drain(..).filter(|load| !(is_paused && load.is_force())) {
            let result = match id {
                Some(id) => load.apply(&mut world.engine, id),
                None => Err(Error::Invalid("a force needs a body that is in the world, with a collider")),
            };
            world.attempt(entity, Change::Motion, result);
        }
    }
}

pub(crate) fn send_controllers<D: Dim>(
    mut world: ResMut<MuroWorld<D>>,
    mut controllers: Query<(Entity, &mut CharacterController<D>)>,
) {
    // Without its controller a character stands still.
    for entity in std::mem::take(&mut world.steered).into_iter().filter(|&entity| !controllers.contains(entity)) {
        world.forget_refusals(entity, |change| change == Change::Character);
        if let Some(id) = world.body_id(entity) {
            _ = world.engine.walk(id, D::Vec::default().to_engine());
        }
    }
    for (entity, mut controller) in &mut controllers {
        world.steered.push(entity);
        let changed = controller.is_changed();
        let controller = controller.bypass_change_detection();
        let (jump, drop_through) = (controller.jump.take(), std::mem::take(&mut controller.drop_through));
        let Some(link) = world.links.get_mut(&entity) else { continue };
        if link.kind() != RigidBody::Character {
            if jump.is_some() || controller.walk != D::Vec::default() {
                let error = Error::Invalid("a CharacterController moves only a RigidBody::Character");
                world.pursue::<()>(entity, Change::Character, Err(error));
            }
        } else if std::mem::take(&mut link.fresh) || changed {
            let id = link.id;
            let result = steer(&mut world.engine, id, controller, jump, drop_through);
            world.pursue(entity, Change::Character, result);
        }
    }
}

fn steer<D: Dim>(
    engine: &mut World<D>,
    id: BodyId,
    controller: &CharacterController<D>,
    jump: Option<f32>,
    drop_through: bool,
) -> Result<(), Error> {
    // To repeat an order would wake what is near, and after a rollback every controller counts as changed.
    let own = engine.body(id)?.character().map(|character| (character.controller(), character.walk()));
    let (settings, walk) = (controller.settings.0, controller.walk.to_engine());
    let settings = if own.is_some_and(|own| own.0 == settings) { Ok(()) } else { engine.set_controller(id, settings) };
    let walk = if own.is_some_and(|own| own.1 == walk) { Ok(()) } else { engine.walk(id, walk) };
    if drop_through {
        engine.drop_through(id)?;
    }
    settings.and(walk).and(jump.map_or(Ok(()), |speed| engine.jump(id, speed.into())))
}

pub(crate) fn fetch<D: Dim>(
    mut world: ResMut<MuroWorld<D>>,
    mut velocities: Query<Velocities<D>>,
    mut states: Query<(Entity, &mut CharacterState<D>)>,
) {
    let MuroWorld { engine, links, moving, .. } = &mut *world;
    for &entity in moving.iter() {
        let (Some(link), Ok((linear, angular))) = (links.get_mut(&entity), velocities.get_mut(entity)) else {
            continue;
        };
        let Ok(body) = engine.body(link.id) else { continue };
        // A moving wall's components are the game's orders, and must outlast a halt.
        let (velocity, spin) = body.commanded_velocity();
        let spin = if link.kind() == RigidBody::Character { link.spin } else { Convert::from_engine(spin) };
        link.velocity = (Convert::from_engine(velocity), spin);
        linear.map(|mut linear| linear.set_if_neq(LinearVelocity(link.velocity.0)));
        angular.map(|mut angular| angular.set_if_neq(AngularVelocity(link.velocity.1)));
    }
    for (entity, mut state) in &mut states {
        let character = world.body(entity).and_then(|body| body.character());
        state.set_if_neq(character.map_or_else(CharacterState::default, |character| CharacterState {
            ground: character.ground().map(|ground| Ground {
                entity: world.name(ground.body),
                collider: world.name_collider(ground.collider, ground.part),
                part: ground.part,
                point: Convert::from_engine(ground.point),
                normal: Convert::from_engine(ground.normal),
                velocity: Convert::from_engine(ground.velocity),
            }),
            wall_normal: character.wall_normal().map(Convert::from_engine),
            on_ceiling: character.is_on_ceiling(),
        }));
    }
}
