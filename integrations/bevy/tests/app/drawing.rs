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

fn with_gizmos() -> Game {
    Game::with(|app| {
        app.add_plugins((AssetPlugin::default(), MuroPlugin::default(), MuroDebugPlugin::default()));
        bevy_asset::AssetApp::init_asset::<GizmoAsset>(app).init_gizmo_group::<DefaultGizmoConfigGroup>();
    })
}

#[test]
fn a_joint_is_drawn_to_its_anchor() {
    let mut game = with_gizmos();
    let [post, bob] = crate::joints::post_and_bob(&mut game);
    let anchor = vec3(2.0, 5.0, 0.0);
    let reaches_anchor = |game: &mut Game| line_ends(game).iter().any(|end| end.distance(anchor) < 0.01);
    assert!(!reaches_anchor(&mut game));
    game.spawn(SphericalJoint::new(post, bob).with_anchor(anchor));
    assert!(reaches_anchor(&mut game));
}

#[test]
fn a_box_is_drawn_as_its_twelve_edges_until_drawing_is_switched_off() {
    let mut game = with_gizmos();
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
