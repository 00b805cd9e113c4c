//! The lines that reach Bevy's gizmos.

use crate::game::*;
use bevy::prelude::*;
use bevy_asset::{AssetPlugin, Assets};
use bevy_gizmos::{AppGizmoBuilder, GizmoAsset, GizmoHandles, config::DefaultGizmoConfigGroup};
use bevy_muro::d3::*;

fn line_ends(game: &mut Game) -> Vec<Vec3> {
    game.run(1);
    let world = game.app.world();
    let handles = world.resource::<GizmoHandles>().handles().values().flatten();
    let drawings = handles.filter_map(|handle| world.resource::<Assets<GizmoAsset>>().get(handle));
    drawings.flat_map(|drawing| drawing.buffer().list_positions.clone()).collect()
}

#[test]
fn a_box_is_drawn_as_its_twelve_edges_until_drawing_is_switched_off() {
    let mut game = Game::with(|app| {
        app.add_plugins((AssetPlugin::default(), MuroPlugin::default(), MuroDebugPlugin::default()));
        bevy_asset::AssetApp::init_asset::<GizmoAsset>(app).init_gizmo_group::<DefaultGizmoConfigGroup>();
    });
    game.spawn((cube(), at(5.0, 0.0, 0.0)));
    let ends = line_ends(&mut game);
    assert_eq!(ends.len(), 24);
    assert!(ends.iter().all(|end| (*end - Vec3::X * 5.0).abs() == Vec3::splat(0.5)));
    game.world().resource_mut::<DebugDraw>().enabled = false;
    assert_eq!(line_ends(&mut game), []);
}

#[test]
fn without_gizmos_the_game_runs_on() {
    let mut game = Game::with(|app| _ = app.add_plugins((MuroPlugin::default(), MuroDebugPlugin::default())));
    game.run(2);
    assert_eq!(game.muro().engine().ticks(), 2);
}
