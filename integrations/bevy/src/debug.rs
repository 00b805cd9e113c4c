//! Drawing the world with gizmos.

use crate::{Convert, Dim, MuroWorld};
use bevy_app::prelude::*;
use bevy_color::Color;
use bevy_ecs::prelude::*;
use bevy_gizmos::config::GizmoConfigStore;
use bevy_gizmos::gizmos::Gizmos;
use bevy_math::Vec3;
use bevy_reflect::prelude::*;
use muro::debug::Options;
use std::marker::PhantomData;

/// Draws shapes, contacts, paths, joints and hitboxes as the last tick left them, with the default gizmos.
#[derive(Clone, Copy, Debug, Default)]
pub struct MuroDebugPlugin<D: Dim>(PhantomData<D>);

/// What [`MuroDebugPlugin`] draws.
#[derive(Resource, Clone, Copy, Debug, Reflect)]
#[reflect(opaque, Resource, Clone, Debug, type_path = false)]
pub struct DebugDraw<D: Dim> {
    /// Whether it draws at all: on by default.
    pub enabled: bool,
    /// The layers: all by default.
    pub options: Options,
    dimension: PhantomData<D>,
}

impl<D: Dim> Default for DebugDraw<D> {
    fn default() -> Self {
        Self { enabled: true, options: Options::new(), dimension: PhantomData }
    }
}

impl<D: Dim> Plugin for MuroDebugPlugin<D> {
    fn build(&self, app: &mut App) {
        // A server has no gizmos.
        let can_draw = resource_exists::<GizmoConfigStore>;
        app.register_type::<DebugDraw<D>>();
        app.init_resource::<DebugDraw<D>>().add_systems(PostUpdate, draw::<D>.run_if(can_draw));
    }
}

fn draw<D: Dim>(world: If<Res<MuroWorld<D>>>, settings: Res<DebugDraw<D>>, mut gizmos: Gizmos) {
    if !settings.enabled {
        return;
    }
    for line in world.engine.debug_lines(settings.options) {
        let ([from, to], [red, green, blue]) = ([line.from, line.to].map(D::lift), line.kind.colour());
        gizmos.line(Vec3::from_engine(from), Vec3::from_engine(to), Color::srgb_u8(red, green, blue));
    }
}
