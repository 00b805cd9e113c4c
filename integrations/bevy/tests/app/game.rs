//! An app to test in.

use bevy::ecs::component::Mutable;
use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy_muro::d3::*;

pub struct Game {
    pub app: App,
}

#[derive(Resource)]
struct Heard<M: Message>(Vec<M>);

impl Game {
    /// In 3D, at Bevy's 64 ticks a second.
    pub fn new() -> Self {
        Self::with(|app| _ = app.add_plugins(MuroPlugin::default()))
    }

    /// With a floor whose top is at y = 0.
    pub fn with_floor() -> (Self, Entity) {
        let mut game = Self::new();
        let floor = game.spawn((Collider::cuboid(100.0, 1.0, 100.0), at(0.0, -0.5, 0.0)));
        (game, floor)
    }

    pub fn weightless() -> Self {
        Self::with(|app| _ = app.insert_resource(Gravity(Vec3::ZERO)).add_plugins(MuroPlugin::default()))
    }

    pub fn with(set_up: impl FnOnce(&mut App)) -> Self {
        let mut app = App::new();
        app.add_plugins((TaskPoolPlugin::default(), TimePlugin, TransformPlugin));
        set_up(&mut app);
        let mut game = Self { app };
        game.listen::<Refused>();
        // The first frame starts the clock.
        game.frame(0.0);
        game
    }

    /// One frame that lasts so many ticks.
    pub fn frame(&mut self, ticks: f64) {
        let length = self.world().resource::<Time<Fixed>>().timestep().mul_f64(ticks);
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(length)).update();
    }

    /// So many frames of one tick each.
    pub fn run(&mut self, ticks: usize) {
        (0..ticks).for_each(|_| self.frame(1.0));
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub fn muro(&self) -> &MuroWorld {
        self.app.world().resource()
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world().spawn(bundle).id()
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.world().entity_mut(entity)
    }

    pub fn get<C: Component>(&self, entity: Entity) -> &C {
        self.app.world().get(entity).unwrap()
    }

    pub fn edit<C: Component<Mutability = Mutable>>(&mut self, entity: Entity) -> Mut<'_, C> {
        self.world().get_mut(entity).unwrap()
    }

    /// Where it is drawn. After whole ticks, that is where a moving body was one tick ago.
    pub fn position(&self, entity: Entity) -> Vec3 {
        self.get::<GlobalTransform>(entity).translation()
    }

    /// Where the engine has it.
    pub fn body_position(&self, entity: Entity) -> Vec3 {
        Vec3::from_array(self.muro().body(entity).unwrap().position().as_vec3().to_array())
    }

    pub fn listen<M: Message + Clone>(&mut self) {
        let keep = |mut reader: MessageReader<M>, mut heard: ResMut<Heard<M>>| heard.0.extend(reader.read().cloned());
        self.app.insert_resource(Heard::<M>(Vec::new())).add_systems(Last, keep);
    }

    /// The messages since the last call.
    pub fn heard<M: Message>(&mut self) -> Vec<M> {
        std::mem::take(&mut self.world().resource_mut::<Heard<M>>().0)
    }

    /// The one refusal since the last call, which must be of this entity and change.
    #[track_caller]
    pub fn refusal(&mut self, entity: Entity, change: Change) -> Reason {
        let heard = self.heard::<Refused>();
        let subjects: Vec<_> = heard.iter().map(|refused| (refused.entity, refused.change)).collect();
        assert_eq!(subjects, [(entity, change)], "{heard:?}");
        heard[0].reason.clone()
    }

    #[track_caller]
    pub fn assert_no_refusals(&mut self) {
        assert_eq!(self.heard::<Refused>(), []);
    }

    pub fn ask<T: 'static>(&mut self, question: impl Fn(&SpatialQuery) -> T + Send + Sync + 'static) -> T {
        self.world().run_system_once(move |query: SpatialQuery| question(&query)).unwrap()
    }

    pub fn ray(&mut self, from: Vec3, direction: Vec3) -> Option<CastHit> {
        self.ask(move |query| query.cast_ray(from, direction, f32::INFINITY, &default()).unwrap())
    }
}

pub fn at(x: f32, y: f32, z: f32) -> Transform {
    Transform::from_xyz(x, y, z)
}

/// A dynamic ball of radius 0.5.
pub fn ball() -> impl Bundle {
    (RigidBody::Dynamic, Collider::sphere(0.5))
}

pub fn cube() -> Collider {
    Collider::cuboid(1.0, 1.0, 1.0)
}

pub fn obstacle(reason: Reason) -> Option<Entity> {
    if let Reason::NoRoom { obstacle, .. } = reason { Some(obstacle) } else { None }
}

/// To within the engine's skin of 1 cm.
#[track_caller]
pub fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() <= 0.011, "{found} is not {expected}");
}

#[track_caller]
pub fn assert_at(found: Vec3, expected: [f32; 3]) {
    assert!(found.distance(expected.into()) <= 0.011, "{found} is not {expected:?}");
}

#[track_caller]
pub fn assert_says(reason: impl ToString, words: &str) {
    assert!(reason.to_string().contains(words), "{:?} does not say {words:?}", reason.to_string());
}
