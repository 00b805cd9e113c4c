//! The plugin, and the order of its systems.

use crate::sync::{bodies, changes, hitboxes, joints, motion, report, transforms};
use crate::time::{follow_scale, follow_timestep, step};
use crate::{
    AngularVelocity, Blocked, Change, Clash, CollisionEnd, CollisionStart, ContactImpulse, Convert, Dim, Forces,
    Gravity, Hit, JointBreak, JointStrain, LinearVelocity, MuroWorld, Refused, RigidBody, TimeScale, Trouble,
};
use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use muro::{Error, Settings, World};

/// Steps a Muro world once in every run of `FixedPostUpdate`. The 2D and the 3D plugin can share an app.
#[derive(Clone, Copy, Debug, Default)]
pub struct MuroPlugin<D: Dim> {
    settings: Settings<D>,
}

/// The stages of a tick, in order, in `FixedPostUpdate`; and the smoothing after the ticks of a frame.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MuroSystems {
    /// Brings the game's changes to the engine.
    Prepare,
    /// Steps the engine.
    Step,
    /// Writes poses, velocities and the states of characters and joints, and then sends events.
    Writeback,
    /// In `RunFixedMainLoop`: puts each `Transform` between the last two ticks.
    Interpolate,
}

impl<D: Dim> MuroPlugin<D> {
    /// A plugin with these settings, if they are valid. The tick rate is always that of `Time<Fixed>`.
    ///
    /// ```
    /// use bevy_muro::d2::{MuroPlugin, Settings};
    ///
    /// let in_pixels = MuroPlugin::new(Settings::new().units_per_metre(32.0))?;
    /// # Ok::<(), bevy_muro::muro::Error>(())
    /// ```
    pub fn new(settings: Settings<D>) -> Result<Self, Error> {
        World::with_settings(settings).map(|_| Self { settings })
    }
}

impl<D: Dim> Plugin for MuroPlugin<D> {
    fn build(&self, app: &mut App) {
        let time = app.world().get_resource::<Time<Fixed>>().copied().unwrap_or_default();
        let timed = World::with_settings(self.settings.tick_rate(time.timestep().as_secs_f64().recip()));
        // A timestep that the engine cannot take is refused in the first frame.
        let engine = timed.or_else(|_| World::with_settings(self.settings)).unwrap_or_else(|error| {
            log::error!("Muro uses its default settings: {error}");
            World::new()
        });
        if !app.world().contains_resource::<Gravity<D>>() {
            app.insert_resource(Gravity::<D>(Convert::from_engine(engine.gravity())));
        }
        app.insert_resource(MuroWorld::new(engine)).init_resource::<TimeScale>();
        crate::reflect::register::<D>(app);
        let required = [
            app.try_register_required_components::<RigidBody, LinearVelocity<D>>(),
            app.try_register_required_components::<RigidBody, AngularVelocity<D>>(),
            app.try_register_required_components::<RigidBody, Forces<D>>(),
        ];
        if required.iter().any(Result::is_err) {
            log::error!("add MuroPlugin before spawning a RigidBody, or bodies get no velocity components");
        }
        app.add_message::<CollisionStart<D>>().add_message::<CollisionEnd>().add_message::<ContactImpulse<D>>();
        app.add_message::<Hit<D>>().add_message::<Clash<D>>().add_message::<Blocked<D>>();
        app.add_message::<Trouble>().add_message::<Refused>();
        app.add_message::<JointBreak<D>>().add_message::<JointStrain>();
        changes::watch::<D>(app);
        schedule::<D>(app);
        #[cfg(feature = "mesh")]
        crate::mesh::add::<D>(app);
    }
}

fn schedule<D: Dim>(app: &mut App) {
    let prepare = (
        follow_timestep::<D>,
        follow_scale::<D>,
        follow_gravity::<D>,
        joints::mark_pivots::<D>,
        changes::collect::<D>,
        bodies::update::<D>,
        joints::update::<D>,
        motion::send_velocities::<D>,
        motion::send_forces::<D>,
        motion::send_controllers::<D>,
        hitboxes::update::<D>,
    );
    let writeback = (transforms::write::<D>, motion::fetch::<D>, joints::fetch::<D>, report::send::<D>);
    app.configure_sets(FixedPostUpdate, (MuroSystems::Prepare, MuroSystems::Step, MuroSystems::Writeback).chain());
    app.configure_sets(RunFixedMainLoop, MuroSystems::Interpolate.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop));
    app.add_systems(PreStartup, follow_timestep::<D>);
    app.add_systems(FixedFirst, transforms::restore::<D>);
    app.add_systems(FixedPostUpdate, prepare.chain().in_set(MuroSystems::Prepare));
    app.add_systems(FixedPostUpdate, step::<D>.in_set(MuroSystems::Step));
    app.add_systems(FixedPostUpdate, writeback.chain().in_set(MuroSystems::Writeback));
    app.add_systems(RunFixedMainLoop, transforms::interpolate::<D>.in_set(MuroSystems::Interpolate));
}

fn follow_gravity<D: Dim>(mut world: ResMut<MuroWorld<D>>, gravity: Option<Res<Gravity<D>>>) {
    if let Some(gravity) = gravity.filter(DetectChanges::is_changed)
        && gravity.0 != Convert::from_engine(world.engine.gravity())
    {
        let result = world.engine.set_gravity(gravity.0.to_engine());
        world.attempt(Entity::PLACEHOLDER, Change::Gravity, result);
    }
}
