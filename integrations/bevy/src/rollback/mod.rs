//! Saving and restoring the engine's world together with the entities that stand for it.
//!
//! A checkpoint has three parts: which entities there were ([`census`]), their components ([`columns`]), and the engine's
//! state with the plugin's records of it ([`records`]). Bevy never gives a despawned entity's id out again, so such an entity
//! comes back under a new one, and is recognised by its [`Serial`].

mod census;
pub(crate) mod columns;
mod records;

use crate::sync::joints::Pivot;
use crate::sync::options::option_kinds;
use crate::{
    AngularVelocity, CharacterController, CharacterState, Collider, CollidingEntities, Dim, Forces, Gravity, Hitbox,
    Joint, JointDisabled, JointState, LinearVelocity, NoInterpolation, RigidBody, TileCollider, TimeScale,
};
use bevy_app::prelude::*;
use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::world::WorldId;
use bevy_reflect::prelude::*;
use bevy_time::{Fixed, Time};
use bevy_transform::components::Transform;
use census::Census;
pub(crate) use census::Serial;
use columns::{Column, Kind};
use muro::{D2, D3, Error};
use records::Records;
use std::time::Duration;

/// Lets a game use [`Checkpoint`]s, and names the game's own state that they hold. Add it before any body is spawned.
///
/// With it, the entities that are new in one tick enter the world in the order in which they were spawned, whatever their ids.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct MuroRollbackPlugin {
    kinds: Vec<Kind>,
}

impl MuroRollbackPlugin {
    /// Checkpoints hold this component too, on the entities that they hold. Fields that are marked `#[entities]` follow an
    /// entity that comes back.
    pub fn with_component<C: Component + Clone>(mut self) -> Self {
        self.kinds.push(Kind::component::<C>());
        self
    }

    /// Checkpoints hold this resource too.
    pub fn with_resource<R: Resource + Clone>(mut self) -> Self {
        self.kinds.push(Kind::resource::<R>());
        self
    }
}

/// All that checkpoints hold, in the order in which it is restored.
#[derive(Resource)]
struct Kinds(Vec<Kind>);

impl Plugin for MuroRollbackPlugin {
    fn build(&self, app: &mut App) {
        let mut kinds = vec![
            Kind::PARENT,
            Kind::component::<Transform>(),
            Kind::component::<Name>(),
            Kind::component::<RigidBody>(),
            Kind::component::<TileCollider>(),
            Kind::component::<CollidingEntities>(),
            Kind::component::<JointDisabled>(),
            Kind::component::<NoInterpolation>(),
            Kind::component::<Rollback>(),
            Kind::resource::<TimeScale>(),
        ];
        kinds.extend(kinds_in::<D2>().chain(kinds_in::<D3>()));
        kinds.extend(&self.kinds);
        // Last, so that the game's observers find an entity that comes back in their queries.
        kinds.push(Kind::component::<Disabled>());
        let mut seen = std::collections::HashSet::new();
        kinds.retain(|kind| seen.insert(kind.id));
        app.insert_resource(Kinds(kinds));
        let required = [
            app.try_register_required_components::<RigidBody, Serial>(),
            app.try_register_required_components::<TileCollider, Serial>(),
            app.try_register_required_components::<Collider<D2>, Serial>(),
            app.try_register_required_components::<Collider<D3>, Serial>(),
            app.try_register_required_components::<Hitbox<D2>, Serial>(),
            app.try_register_required_components::<Hitbox<D3>, Serial>(),
            app.try_register_required_components::<Joint<D2>, Serial>(),
            app.try_register_required_components::<Joint<D3>, Serial>(),
        ];
        if required.iter().any(Result::is_err) {
            // A checkpoint would miss those entities, so none can be saved.
            app.world_mut().remove_resource::<Kinds>();
            log::error!("add MuroRollbackPlugin before spawning a body, a collider, a hitbox or a joint");
        }
    }
}

fn kinds_in<D: Dim>() -> impl Iterator<Item = Kind> {
    let own = [
        Kind::component::<Collider<D>>(),
        Kind::component::<Hitbox<D>>(),
        Kind::component::<Joint<D>>(),
        Kind::component::<JointState<D>>(),
        Kind::component::<Pivot<D>>(),
        Kind::component::<LinearVelocity<D>>(),
        Kind::component::<AngularVelocity<D>>(),
        Kind::component::<Forces<D>>(),
        Kind::component::<CharacterController<D>>(),
        Kind::component::<CharacterState<D>>(),
        Kind::resource::<Gravity<D>>(),
    ];
    own.into_iter().chain(option_kinds::<D>())
}

/// [`Checkpoint`]s hold this entity although it has no body, collider, hitbox or joint: a spawner, say, or a shot's sprite.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default, no_auto_register)]
#[require(Serial)]
pub struct Rollback;

/// The physics of an app at one moment, with its entities. It needs [`MuroRollbackPlugin`].
///
/// It holds every entity with a body, a collider, a hitbox, a joint or [`Rollback`], and their ancestors, except those that are
/// [`Streamed`](crate::Streamed). Of each it holds the plugin's components, `Transform`, `ChildOf`, `Name`, `Disabled` and what
/// the game has named. Save and restore in any schedule, but not between the [`MuroSystems`](crate::MuroSystems) of a tick.
///
/// ```
/// use bevy::prelude::*;
/// use bevy_muro::d3::*;
///
/// let mut app = App::new();
/// app.add_plugins((MinimalPlugins, MuroPlugin::default(), MuroRollbackPlugin::default()));
/// let world = app.world_mut();
/// let target = world.spawn((RigidBody::Dynamic, Collider::sphere(0.5))).id();
/// let checkpoint = Checkpoint::save(world)?;
///
/// let shot = world.spawn((RigidBody::Dynamic, Collider::sphere(0.05))).id();
/// world.despawn(target);
/// let respawned = checkpoint.restore(world)?;
/// assert!(world.get_entity(shot).is_err());
/// assert!(world.entity(respawned[&target]).contains::<Collider>());
/// # Ok::<(), bevy_muro::muro::Error>(())
/// ```
pub struct Checkpoint {
    world: WorldId,
    census: Census,
    columns: Vec<Box<dyn Column>>,
    plane: Option<Records<D2>>,
    space: Option<Records<D3>>,
    timestep: Option<Duration>,
}

impl std::fmt::Debug for Checkpoint {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Checkpoint").field("entities", &self.census.held.len()).finish_non_exhaustive()
    }
}

impl Checkpoint {
    /// Saves the state. The time that it takes grows with the entities that it holds.
    pub fn save(world: &mut World) -> Result<Self, Error> {
        let kinds = world.get_resource::<Kinds>().map(|kinds| kinds.0.clone());
        let kinds = kinds.ok_or(Error::Invalid("a checkpoint needs MuroRollbackPlugin, added before any body"))?;
        let census = Census::take(world);
        let held: EntityHashSet = census.held.iter().map(|(_, entity)| *entity).collect();
        Ok(Self {
            world: world.id(),
            columns: kinds.iter().map(|kind| (kind.save)(world, &held)).collect(),
            plane: Records::save(world, &census.streamed),
            space: Records::save(world, &census.streamed),
            timestep: world.get_resource::<Time<Fixed>>().map(Time::timestep),
            census,
        })
    }

    /// Makes the state as it was, so that the same input gives the same bits again. Checkpoints can be restored in any order and
    /// any number of times, into the `World` that they were saved from.
    ///
    /// What was spawned since is despawned, and what was despawned comes back as a new entity. The result leads from the ids at
    /// the time of the checkpoint to those that have taken their places.
    pub fn restore(&self, world: &mut World) -> Result<EntityHashMap<Entity>, Error> {
        if world.id() != self.world {
            return Err(Error::Invalid("a checkpoint can only be restored into the World that it was saved from"));
        }
        let mut respawned = self.census.respawn(world);
        let held: EntityHashSet = self.census.held.iter().map(|(_, old)| respawned.get_mapped(*old)).collect();
        self.columns.iter().for_each(|column| column.insert(world, &mut respawned));
        self.columns.iter().for_each(|column| column.remove_others(world, &held, &mut respawned));
        let streamed = self.census.clear_newcomers(world, &held);
        self.columns.iter().for_each(|column| column.replace_resource(world, &mut respawned));
        self.plane.iter().for_each(|records| records.restore(world, &streamed, &mut respawned));
        self.space.iter().for_each(|records| records.restore(world, &streamed, &mut respawned));
        if let (Some(mut time), Some(timestep)) = (world.get_resource_mut::<Time<Fixed>>(), self.timestep) {
            time.set_timestep(timestep);
        }
        Ok(respawned)
    }
}
