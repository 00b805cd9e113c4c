//! A 2D platformer in pixels: a slope, a one-way ledge, a lift, crates, coins and a sword.

use bevy::color::palettes::tailwind::*;
use bevy::prelude::*;
use bevy_muro::d2::*;

const KEYS: &str = "Arrows: run, and drop through a ledge | Space: jump | X: sword | G: gizmos";
const START: Vec3 = Vec3::new(-400.0, -150.0, 1.0);
const RUN_SPEED: f32 = 240.0;
const JUMP_SPEED: f32 = 520.0;
/// Seconds that a swing takes, and the angles that it goes between.
const SWING: (f32, [f32; 2]) = (0.15, [1.9, -0.7]);

#[derive(Component)]
struct Player;

/// The player's arm, with the seconds that are left of its swing.
#[derive(Component)]
struct Arm(f32);

#[derive(Component)]
struct Lift;

fn main() -> Result<AppExit> {
    let window = Window { title: KEYS.into(), resolution: (960, 540).into(), ..default() };
    Ok(App::new()
        .add_plugins(DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }))
        .add_plugins((MuroPlugin::new(Settings::new().units_per_metre(32.0))?, MuroDebugPlugin::default()))
        .insert_resource(Gravity(Vec2::Y * -1200.0))
        .insert_resource(ClearColor(SKY_100.into()))
        .add_systems(Startup, (spawn_level, spawn_things, spawn_player))
        .add_systems(Update, (steer, toggle_gizmos))
        .add_systems(FixedUpdate, (move_lift, swing))
        .run())
}

fn block(colour: Srgba, [width, height]: [f32; 2]) -> impl Bundle {
    (Sprite::from_color(colour, Vec2::new(width, height)), Collider::rectangle(width, height))
}

fn at(x: f32, y: f32) -> Transform {
    Transform::from_xyz(x, y, 0.0)
}

fn spawn_level(mut commands: Commands, mut debug: ResMut<DebugDraw>) {
    debug.enabled = false;
    commands.spawn((Camera2d, Msaa::Off));
    for (size, place) in [
        ([960.0, 60.0], at(0.0, -240.0)),
        ([960.0, 20.0], at(0.0, 280.0)),
        ([20.0, 540.0], at(-480.0, 0.0)),
        ([20.0, 540.0], at(480.0, 0.0)),
        ([200.0, 20.0], at(0.0, -180.0).with_rotation(Quat::from_rotation_z(0.4))),
        ([140.0, 80.0], at(158.0, -172.0)),
        ([260.0, 20.0], at(200.0, 90.0)),
    ] {
        commands.spawn((block(SLATE_600, size), place));
    }
    for place in [at(-340.0, -125.0), at(-260.0, -35.0), at(-90.0, 40.0)] {
        commands.spawn((block(AMBER_700, [130.0, 8.0]), OneWay(Vec2::Y), place));
    }
    commands.spawn((Lift, RigidBody::Animated, block(VIOLET_500, [110.0, 12.0]), at(400.0, -204.0)));
}

fn spawn_things(mut commands: Commands) {
    let crates = [(ORANGE_500, at(-220.0, -194.0)), (ORANGE_300, at(-220.0, -162.0)), (ORANGE_400, at(170.0, -116.0))];
    for (colour, place) in crates {
        let hurtbox = Hitbox::hurt(Collider::rectangle(32.0, 32.0));
        commands.spawn((RigidBody::Dynamic, block(colour, [32.0, 32.0]), Mass(5.0), hurtbox, place)).observe(knock);
    }
    for place in [at(-340.0, -95.0), at(-260.0, -5.0), at(-90.0, 70.0), at(30.0, -125.0), at(200.0, 130.0)] {
        commands.spawn((block(YELLOW_500, [14.0, 14.0]), Sensor, place)).observe(collect);
    }
}

fn spawn_player(mut commands: Commands) {
    let blade = Hitbox::hit(Collider::rectangle(44.0, 4.0)).with_active(false);
    let sword = (Sprite::from_color(SLATE_400, Vec2::new(44.0, 4.0)), blade, at(30.0, 0.0));
    let arm = (Arm(0.0), Transform::default(), Visibility::default(), children![sword]);
    let body = (CharacterController::default(), block(EMERALD_600, [24.0, 44.0]), Mass(70.0));
    commands.spawn((Player, body, Transform::from_translation(START), children![arm]));
}

fn steer(
    keys: Res<ButtonInput<KeyCode>>,
    player: Single<(&mut CharacterController, &CharacterState, &LinearVelocity, &mut Transform), With<Player>>,
    mut arm: Single<&mut Arm>,
) {
    let (mut controller, state, velocity, mut transform) = player.into_inner();
    let way = f32::from(keys.pressed(KeyCode::ArrowRight)) - f32::from(keys.pressed(KeyCode::ArrowLeft));
    controller.walk = Vec2::X * way * RUN_SPEED;
    if way != 0.0 {
        transform.scale.x = way;
    }
    if keys.just_pressed(KeyCode::Space) && state.is_grounded() {
        controller.jump(JUMP_SPEED);
    } else if keys.just_released(KeyCode::Space) && !state.is_grounded() && velocity.y > 0.0 {
        // A short press is a low jump.
        controller.jump(velocity.y / 2.0);
    }
    if keys.just_pressed(KeyCode::ArrowDown) {
        controller.drop_through();
    }
    if keys.just_pressed(KeyCode::KeyX) && arm.0 == 0.0 {
        arm.0 = SWING.0;
    }
}

/// The hitbox follows the arm's `Transform`, as it would follow an animated bone.
fn swing(time: Res<Time>, arm: Single<(&mut Arm, &mut Transform)>, mut hitboxes: Query<&mut Hitbox, With<ChildOf>>) {
    let ((mut arm, mut transform), (length, [from, to])) = (arm.into_inner(), SWING);
    let swinging = arm.0 > 0.0;
    arm.0 = (arm.0 - time.delta_secs()).max(0.0);
    transform.rotation = Quat::from_rotation_z(if swinging { to.lerp(from, arm.0 / length) } else { from });
    hitboxes.iter_mut().for_each(|mut sword| sword.active = swinging);
}

fn move_lift(time: Res<Time>, mut lift: Single<&mut Transform, With<Lift>>) {
    lift.translation.y = -55.0 - 149.0 * ops::cos(0.8 * time.elapsed_secs());
}

fn knock(hit: On<Hit>, mut crates: Query<&mut Forces>, player: Single<&Transform, With<Player>>) -> Result {
    let blow = Vec2::new(1200.0 * player.scale.x, 2000.0);
    crates.get_mut(hit.entity)?.apply_linear_impulse_at_point(blow, hit.point);
    Ok(())
}

fn collect(start: On<CollisionStart>, players: Query<(), With<Player>>, mut commands: Commands) {
    if players.contains(start.other) {
        commands.entity(start.entity).try_despawn();
    }
}

fn toggle_gizmos(keys: Res<ButtonInput<KeyCode>>, mut debug: ResMut<DebugDraw>) {
    debug.enabled ^= keys.just_pressed(KeyCode::KeyG);
}
