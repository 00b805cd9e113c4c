//! A body's optional components, gathered into one value that can be compared.

use crate::rollback::columns::Kind;
use crate::{
    AngularDamping, BodyDisabled, CenterOfMass, CollisionEventsEnabled, CollisionGroup, CollisionLayers, Convert,
    CrouchesFromTop, Crushable, Crushes, Density, Dim, Forced, Friction, FrictionCombine, GravityScale, GroundFriction,
    HooksEnabled, IgnoredEntities, ImpulseEventsEnabled, LinearDamping, LockedAxes, Mass, OneWay, PlaceNearby,
    Restitution, RestitutionCombine, RigidBody, RollingResistance, Sensor, SleepingDisabled, Streamed, SurfaceVelocity,
    TeleportsAssembly, Turnable,
};
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use muro::{BodyDef, BodyId, BodyKind, Combine, Shape, WhenBlocked};

/// Names every option once, for the query, the change filter, the removal observer and checkpoints.
macro_rules! options {
    ($([$($field:ident: $component:ty),+]),+) => {
        #[derive(QueryData)]
        pub(crate) struct Components<D: Dim> {
            $($(pub $field: Option<&'static $component>,)+)+
        }

        pub(crate) type AnyOption<D> = ($(($($component),+)),+);
        pub(crate) type OptionChanged<D> = Or<($(Or<($(Changed<$component>),+)>),+)>;

        pub(crate) fn option_kinds<D: Dim>() -> Vec<Kind> {
            vec![$($(Kind::component::<$component>()),+),+]
        }
    };
}

options!(
    [friction: Friction, restitution: Restitution, layers: CollisionLayers, one_way: OneWay<D>, sensor: Sensor],
    [mass: Mass, density: Density, centre: CenterOfMass<D>, locked: LockedAxes, gravity_scale: GravityScale],
    [linear_damping: LinearDamping, angular_damping: AngularDamping, ground_friction: GroundFriction],
    [friction_rule: FrictionCombine, restitution_rule: RestitutionCombine, crushable: Crushable],
    [rolling_resistance: RollingResistance, surface_velocity: SurfaceVelocity<D>],
    [group: CollisionGroup, turnable: Turnable, from_top: CrouchesFromTop, assembly: TeleportsAssembly],
    [contacts: CollisionEventsEnabled, impulses: ImpulseEventsEnabled, hooks: HooksEnabled],
    [sleepless: SleepingDisabled, crushes: Crushes, disabled: BodyDisabled, forced: Forced],
    [nearby: PlaceNearby, ignored: IgnoredEntities, streamed: Streamed]
);

/// Friction and restitution.
pub(crate) type Material = [f32; 2];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Options<D: Dim> {
    pub fixed: Fixed<D>,
    pub material: Material,
    pub rolling_resistance: f32,
    pub surface_velocity: D::Vec,
    pub layers: CollisionLayers,
    pub gravity_scale: f32,
    /// Linear and angular.
    pub damping: [f32; 2],
    pub mass: Option<f32>,
    pub disabled: bool,
    pub forced: bool,
    pub crouches_from_top: bool,
    pub nearby: Option<f32>,
    /// In order.
    pub ignored: Vec<BodyId>,
}

/// What the engine changes only by redefining the whole body, which needs room.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fixed<D: Dim> {
    pub kind: RigidBody,
    /// The parts that have a material of their own, as ranges.
    pub part_materials: Vec<(std::ops::Range<u64>, Material)>,
    pub shapeless: bool,
    pub turns: bool,
    group: u32,
    pub chunk: Option<u32>,
    pub sensor: bool,
    one_way: Option<D::Vec>,
    mass_is_given: bool,
    pub density: Option<f32>,
    centre: Option<D::Vec>,
    locked: LockedAxes,
    ground_friction: f32,
    /// Whether the body or any of its colliders asks for these events.
    pub contacts: bool,
    pub impulses: bool,
    hooks: bool,
    sleepless: bool,
    crushes: bool,
    crushable: bool,
    friction_rule: Option<Combine>,
    restitution_rule: Option<Combine>,
}

impl<D: Dim> ComponentsItem<'_, '_, D> {
    /// Its material, with `usual` for what it does not say.
    pub fn material(&self, usual: Material) -> Material {
        [self.friction.map_or(usual[0], |own| own.0), self.restitution.map_or(usual[1], |own| own.0)]
    }
}

impl<D: Dim> Options<D> {
    /// A child collider that is a body of its own takes from its `anchor` what it does not say itself.
    pub fn gather<'w, 's>(
        kind: RigidBody,
        own: &ComponentsItem<'w, 's, D>,
        anchor: Option<&ComponentsItem<'w, 's, D>>,
    ) -> Self {
        let above = anchor.unwrap_or(own);
        let fixed = Fixed {
            kind,
            part_materials: Vec::new(),
            shapeless: false,
            turns: kind != RigidBody::Character || own.turnable.is_some(),
            group: own.group.map_or(0, |group| group.0),
            chunk: own.streamed.or(above.streamed).map(|chunk| chunk.0),
            sensor: own.sensor.or(above.sensor).is_some(),
            one_way: own.one_way.or(above.one_way).map(|side| side.0),
            mass_is_given: own.mass.is_some(),
            density: own.density.map(|density| density.0),
            centre: own.centre.map(|centre| centre.0),
            locked: own.locked.copied().unwrap_or_default(),
            ground_friction: own.ground_friction.map_or(0.0, |friction| friction.0),
            contacts: own.contacts.or(above.contacts).is_some(),
            impulses: own.impulses.or(above.impulses).is_some(),
            hooks: own.hooks.or(above.hooks).is_some(),
            sleepless: own.sleepless.is_some(),
            crushes: own.crushes.is_some(),
            crushable: own.crushable.is_some(),
            friction_rule: own.friction_rule.or(above.friction_rule).map(|rule| rule.0),
            restitution_rule: own.restitution_rule.or(above.restitution_rule).map(|rule| rule.0),
        };
        Self {
            fixed,
            material: own.material(above.material([Friction::default().0, Restitution::default().0])),
            rolling_resistance: own.rolling_resistance.or(above.rolling_resistance).map_or(0.0, |share| share.0),
            surface_velocity: own.surface_velocity.map(|velocity| velocity.0).unwrap_or_default(),
            layers: own.layers.or(above.layers).copied().unwrap_or_default(),
            gravity_scale: own.gravity_scale.map_or(1.0, |scale| scale.0),
            damping: [own.linear_damping.map_or(0.0, |rate| rate.0), own.angular_damping.map_or(0.0, |rate| rate.0)],
            mass: own.mass.map(|mass| mass.0),
            disabled: own.disabled.or(above.disabled).is_some(),
            forced: own.forced.or(above.forced).is_some(),
            crouches_from_top: own.from_top.is_some(),
            nearby: own.nearby.map(|within| within.0),
            ignored: Vec::new(),
        }
    }

    /// The body's description, at the origin and at rest.
    pub fn describe(&self, entity: Entity, shape: Option<Shape<D>>) -> BodyDef<D> {
        let own = &self.fixed;
        let kind = match own.kind {
            RigidBody::Dynamic => BodyKind::Dynamic,
            RigidBody::Static => BodyKind::Static,
            RigidBody::Kinematic | RigidBody::Animated => BodyKind::Kinematic,
            RigidBody::Character => BodyKind::Character,
        };
        let mut def = shape
            .map_or_else(|| BodyDef::shapeless(kind), |shape| BodyDef::new(kind, shape).sensor(own.sensor))
            .user_data(entity.to_bits())
            .friction(self.material[0].into())
            .restitution(self.material[1].into())
            .rolling_resistance(self.rolling_resistance.into())
            .surface_velocity(self.surface_velocity.to_engine())
            .crushable(own.crushable)
            .layers(self.layers.memberships)
            .collides_with(self.layers.filters)
            .group(own.group)
            .gravity_scale(self.gravity_scale.into())
            .linear_damping(self.damping[0].into())
            .angular_damping(self.damping[1].into())
            .ground_friction(own.ground_friction.into())
            .report_contacts(own.contacts)
            .report_impulses(own.impulses)
            .hooks(own.hooks)
            .can_sleep(!own.sleepless)
            .when_blocked(if own.crushes { WhenBlocked::Crush } else { WhenBlocked::Stop });
        def = self.ignored.iter().copied().fold(def, BodyDef::ignore);
        def = self.mass.iter().fold(def, |def, &mass| def.mass(mass.into()));
        def = own.friction_rule.into_iter().fold(def, BodyDef::combine_friction);
        def = own.restitution_rule.into_iter().fold(def, BodyDef::combine_restitution);
        def = own.density.iter().fold(def, |def, &density| def.density(density.into()));
        def = own.centre.iter().fold(def, |def, centre| def.centre_of_mass(centre.to_engine()));
        def = own.one_way.iter().fold(def, |def, side| def.one_way(side.to_engine()));
        def = (0..D::N).filter(|&axis| own.locked.translation[axis]).fold(def, BodyDef::lock_translation);
        def = (0..3).filter(|&axis| own.locked.rotation[axis]).fold(def, BodyDef::lock_rotation_about);
        for (parts, [friction, restitution]) in own.part_materials.iter().cloned() {
            def = parts.fold(def, |def, part| def.part_material(part, friction.into(), restitution.into()));
        }
        def
    }
}
