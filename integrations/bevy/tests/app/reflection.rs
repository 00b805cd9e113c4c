//! What inspectors and scenes see.

use crate::game::*;
use bevy::ecs::reflect::{ReflectEvent, ReflectMessage};
use bevy::prelude::*;
use bevy_muro::d3::*;

fn registry(game: &mut Game) -> AppTypeRegistry {
    game.world().resource::<AppTypeRegistry>().clone()
}

#[test]
fn a_bodys_components_are_registered_and_are_copied_whole() {
    let mut game = Game::weightless();
    let post = game.spawn(RigidBody::Static);
    let options =
        (Friction(0.2), FrictionCombine(Combine::Min), CollisionLayers::new(2, 3), LockedAxes::ROTATION_LOCKED);
    let more = (Mass(3.0), PlaceNearby(1.0), IgnoredEntities(vec![post]), CollidingEntities::default());
    let hero = CharacterController::default().with_step_height(0.7);
    let model = game.spawn((hero, cube(), Hitbox::hurt(cube()), options, more, FixedJoint::new(post, post)));
    let copy = game.spawn(());
    let registry = registry(&mut game);
    let registry = registry.read();
    let types: Vec<_> = game.app.world().inspect_entity(model).unwrap().filter_map(|info| info.type_id()).collect();
    let own = types.iter().filter_map(|&id| registry.get(id));
    let own: Vec<_> = own.filter(|own| own.type_info().type_path().starts_with("bevy_muro")).collect();
    // The twelve above, and the seven that they require.
    assert_eq!(own.len(), 19);
    for registration in own {
        let component = registration.data::<ReflectComponent>().unwrap();
        let value = component.reflect(game.app.world().entity(model)).unwrap().to_dynamic();
        component.insert(&mut game.entity(copy), &*value, &registry);
    }
    let all = |entity: Entity| {
        let own = game.app.world().entity(entity);
        format!(
            "{:?}",
            own.components::<(&CharacterController, &Hitbox, &Joint, &LockedAxes, &FrictionCombine, &Collider)>()
        )
    };
    assert_eq!(all(copy), all(model));
}

#[test]
fn an_inspector_changes_a_body_and_the_world_by_name() {
    let mut game = Game::weightless();
    let body = game.spawn(ball());
    let registry = registry(&mut game);
    let registry = registry.read();
    let velocity = registry.get_with_type_path("bevy_muro::d3::LinearVelocity").unwrap();
    let mut entity = game.entity(body);
    let mut value = velocity.data::<ReflectComponent>().unwrap().reflect_mut(&mut entity).unwrap();
    *value.path_mut::<f32>(".0.x").unwrap() = 64.0;
    game.run(2);
    assert_near(game.body_position(body).x, 2.0);
    for name in ["Gravity", "TimeScale"] {
        assert!(registry.get_with_short_type_path(name).unwrap().data::<ReflectResource>().is_some(), "{name}");
    }
    for name in ["CollisionStart", "CollisionEnd", "ContactImpulse", "Hit", "JointBreak", "Trouble", "Refused"] {
        let message = registry.get_with_short_type_path(name).unwrap();
        assert!(message.data::<ReflectMessage>().is_some() && message.data::<ReflectEvent>().is_some(), "{name}");
    }
}

#[test]
fn both_dimensions_have_names_of_their_own() {
    let mut game = Game::with(|app| _ = app.add_plugins((MuroPlugin::default(), bevy_muro::d2::MuroPlugin::default())));
    let registry = registry(&mut game);
    let ids = ["bevy_muro::d2::Collider", "bevy_muro::d3::Collider"]
        .map(|path| registry.read().get_with_type_path(path).unwrap().type_id());
    assert_eq!(ids, [std::any::TypeId::of::<bevy_muro::d2::Collider>(), std::any::TypeId::of::<Collider>()]);
}
