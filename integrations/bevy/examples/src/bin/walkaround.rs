//! A walk through a glTF level, with stairs, a ramp, a lift, crates, and balls to shoot at 300 m/s.

use bevy::color::palettes::tailwind::*;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy_muro::d3::*;
use std::collections::VecDeque;

const KEYS: &str = "WASD: walk | Arrows: turn | Space: jump | F: shoot | R: back to the start | G: gizmos";
const START: Vec3 = Vec3::new(0.0, 0.9, 6.0);
const WALK_SPEED: f32 = 4.0;
const MOST_BULLETS: usize = 30;

#[derive(Component)]
struct Player;

#[derive(Component)]
struct Lift;

#[derive(Resource)]
struct BulletLook {
    mesh: Mesh3d,
    material: MeshMaterial3d<StandardMaterial>,
}

fn main() -> AppExit {
    let window = Window { title: KEYS.into(), resolution: (960, 540).into(), ..default() };
    App::new()
        .add_plugins(DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }))
        .add_plugins((MuroPlugin::default(), MuroDebugPlugin::default()))
        .insert_resource(ClearColor(SKY_200.into()))
        .insert_resource(GlobalAmbientLight { brightness: 400.0, ..default() })
        .add_systems(Startup, spawn_level)
        .add_systems(Update, ((steer, shoot, follow).chain(), toggle_gizmos))
        .add_systems(FixedUpdate, move_lift)
        .run()
}

fn spawn_level(mut commands: Commands, assets: Res<AssetServer>, mut debug: ResMut<DebugDraw>) {
    debug.enabled = false;
    commands.spawn((Camera3d::default(), Tonemapping::None, Msaa::Off));
    let sun = DirectionalLight { illuminance: 2500.0, ..default() };
    commands.spawn((sun, Transform::default().looking_to(Vec3::new(-0.4, -1.0, -0.6), Vec3::Y)));
    let level = WorldAssetRoot(assets.load(GltfAssetLabel::Scene(0).from_asset("courtyard.gltf")));
    let colliders =
        ColliderConstructorHierarchy::new(ColliderConstructor::TrimeshFromMesh).without_constructor_for_name("Curtain");
    commands.spawn((level, colliders)).observe(spawn_bodies);
}

/// Until the level has its colliders, there is nothing to stand on.
fn spawn_bodies(
    ready: On<CollidersReady>,
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    commands.entity(ready.observer()).despawn();
    let mut look =
        |mesh: Mesh, colour: Srgba| (Mesh3d(meshes.add(mesh)), MeshMaterial3d(materials.add(Color::from(colour))));
    let visor = (look(Cuboid::new(0.4, 0.15, 0.3).into(), SLATE_800), Transform::from_xyz(0.0, 0.55, -0.2));
    let body = (CharacterController::default(), Collider::capsule(0.3, 1.2), Mass(80.0));
    let player = (Player, body, look(Capsule3d::new(0.3, 1.2).into(), EMERALD_500), children![visor]);
    commands.spawn((player, Transform::from_translation(START)));

    let deck = (Collider::cuboid(2.0, 0.2, 2.0), look(Cuboid::new(2.0, 0.2, 2.0).into(), VIOLET_500));
    commands.spawn((Lift, RigidBody::Animated, deck, Transform::from_xyz(-2.5, 0.1, -3.0)));

    let wood = look(Cuboid::from_length(0.7).into(), ORANGE_400);
    for (x, y) in [(2.1, 0.35), (2.9, 0.35), (3.7, 0.35), (2.5, 1.05), (3.3, 1.05), (2.9, 1.75)] {
        let body = (RigidBody::Dynamic, Collider::cuboid(0.7, 0.7, 0.7), Mass(10.0));
        commands.spawn((body, wood.clone(), Transform::from_xyz(x, y, 2.0)));
    }
    let (mesh, material) = look(Sphere::new(0.08).into(), RED_600);
    commands.insert_resource(BulletLook { mesh, material });
}

fn steer(
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    player: Single<(&mut CharacterController, &CharacterState, &mut Transform), With<Player>>,
) {
    let (mut controller, state, mut transform) = player.into_inner();
    let axis = |plus, minus| f32::from(keys.pressed(plus)) - f32::from(keys.pressed(minus));
    transform.rotate_y(2.0 * axis(KeyCode::ArrowLeft, KeyCode::ArrowRight) * time.delta_secs());
    let way = Vec3::new(axis(KeyCode::KeyD, KeyCode::KeyA), 0.0, axis(KeyCode::KeyS, KeyCode::KeyW));
    controller.walk = transform.rotation * way.normalize_or_zero() * WALK_SPEED;
    if keys.just_pressed(KeyCode::Space) && state.is_grounded() {
        controller.jump(5.0);
    }
    if keys.just_pressed(KeyCode::KeyR) || transform.translation.y < -20.0 {
        *transform = Transform::from_translation(START);
    }
}

fn shoot(
    mut commands: Commands,
    keys: Res<ButtonInput<KeyCode>>,
    player: Single<(Entity, &Transform), With<Player>>,
    look: If<Res<BulletLook>>,
    query: SpatialQuery,
    mut bullets: Local<VecDeque<Entity>>,
) -> Result {
    if !keys.just_pressed(KeyCode::KeyF) {
        return Ok(());
    }
    // A muzzle can be beyond a thin wall, so the bullet starts only as far out as there is room.
    let ((player, eye), ball) = (*player, Collider::sphere(0.08));
    let others = SpatialQueryFilter::default().with_excluded_entities([player]);
    let reach = query.cast_shape(&ball, *eye, eye.forward(), 0.5, &others)?.map_or(0.5, |hit| hit.distance);
    let body = (RigidBody::Dynamic, ball, Mass(0.2), Restitution(0.4), LinearVelocity(eye.forward() * 300.0));
    let muzzle = Transform::from_translation(eye.translation + eye.forward() * reach);
    bullets.push_front(commands.spawn((body, muzzle, look.mesh.clone(), look.material.clone())).id());
    if bullets.len() > MOST_BULLETS
        && let Some(oldest) = bullets.pop_back()
    {
        commands.entity(oldest).despawn();
    }
    Ok(())
}

/// The camera stays behind the player, and on this side of any wall.
fn follow(
    player: Single<(Entity, &Transform), With<Player>>,
    mut camera: Single<&mut Transform, (With<Camera3d>, Without<Player>)>,
    query: SpatialQuery,
) -> Result {
    let (player, body) = *player;
    let (head, back) = (body.translation + Vec3::Y * 0.6, (body.back() * 1.0 + Vec3::Y * 0.45).normalize());
    let others = SpatialQueryFilter::default().with_excluded_entities([player]);
    let hit = query.cast_shape(&Collider::sphere(0.15), Transform::from_translation(head), back, 6.0, &others)?;
    **camera =
        Transform::from_translation(head + back * hit.map_or(6.0, |hit| hit.distance)).looking_to(-back, Vec3::Y);
    Ok(())
}

fn move_lift(time: Res<Time>, mut lift: Single<&mut Transform, With<Lift>>, mut seconds: Local<f32>) {
    *seconds += time.delta_secs();
    lift.translation.y = 1.0 - 0.9 * ops::cos(*seconds);
}

fn toggle_gizmos(keys: Res<ButtonInput<KeyCode>>, mut debug: ResMut<DebugDraw>) {
    debug.enabled ^= keys.just_pressed(KeyCode::KeyG);
}
