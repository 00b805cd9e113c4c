//! From a scene's body to the engine's description of one.

use muro::{BodyDef, BodyKind, Combine, Controller, Dim, Response, Shape, WhenBlocked};

use super::layers::Layers;
use super::shape::members;
use super::values::{angular, direction, not_negative, share, spin, vector};
use crate::SceneDim;
use crate::file::Reading;
use crate::format::{self, Axis, Kind};
use crate::mistake::{Locate, Result, ensure, only_keys, optional};

pub(crate) fn kind(kind: Kind) -> BodyKind {
    match kind {
        Kind::Static => BodyKind::Static,
        Kind::Kinematic => BodyKind::Kinematic,
        Kind::Dynamic => BodyKind::Dynamic,
        Kind::Character => BodyKind::Character,
    }
}

/// Everything but its id, pose and velocity, which differ from copy to copy.
pub(super) fn define<D: SceneDim>(
    file: &Reading<'_>,
    layers: &Layers,
    body: &format::Body,
    shape: Shape<D>,
) -> Result<BodyDef<D>> {
    only_keys(body, format_args!("a {} body", body.kind.word()), |key| match key {
        "when_blocked" => body.kind == Kind::Kinematic,
        "controller" => body.kind == Kind::Character,
        "one_way" => matches!(body.kind, Kind::Static | Kind::Kinematic),
        "streamed" => body.kind == Kind::Static,
        "crushable" | "group" | "within" => matches!(body.kind, Kind::Dynamic | Kind::Character),
        "random_speed" => body.kind != Kind::Static,
        _ => true,
    })?;
    ensure(
        body.within.is_none() || body.enabled != Some(false),
        "within",
        "does not apply to a disabled body, which needs no room",
    )?;
    let mut def = match body.shape {
        Some(_) => BodyDef::new(kind(body.kind), shape),
        None => BodyDef::shapeless(kind(body.kind)),
    };
    def = def.report_contacts(true);
    def = body.report_impulses.into_iter().fold(def, BodyDef::report_impulses);
    def = body.crushable.into_iter().fold(def, BodyDef::crushable);
    def = body.group.into_iter().fold(def, BodyDef::group);
    def = body.sensor.into_iter().fold(def, BodyDef::sensor);
    def = body.layers.iter().fold(def, |def, names| def.layers(layers.bits(names)));
    def = body.collides_with.iter().fold(def, |def, names| def.collides_with(layers.bits(names)));
    def = optional!(body.one_way, direction::<D>)?.into_iter().fold(def, BodyDef::one_way);
    def = optional!(body.controller, controller::<D>)?.into_iter().fold(def, BodyDef::controller);
    def = def.when_blocked(match body.when_blocked {
        None | Some(format::WhenBlocked::Stop) => WhenBlocked::Stop,
        Some(format::WhenBlocked::Crush) => WhenBlocked::Crush,
    });
    with_materials(file, body, with_dynamics(body, def)?)
}

fn with_dynamics<D: Dim>(body: &format::Body, mut def: BodyDef<D>) -> Result<BodyDef<D>> {
    ensure(body.mass.is_none() || body.density.is_none(), "density", "give either `mass` or `density`")?;
    ensure(D::N == 3 || !body.lock_translation.contains(&Axis::Z), "lock_translation", "a 2D scene has no z axis")?;
    let turns_about = |axis: &Axis| D::N == 3 || *axis == Axis::Z;
    ensure(body.lock_rotation.iter().all(turns_about), "lock_rotation", "in 2D a body turns only about z")?;
    def = body.mass.into_iter().fold(def, BodyDef::mass);
    // A scene's default is for its own units, whatever a metre is.
    def = def.density(body.density.unwrap_or(1000.0));
    def = optional!(body.centre_of_mass, vector::<D>)?.into_iter().fold(def, BodyDef::centre_of_mass);
    def = optional!(body.inertia, angular::<D>)?.into_iter().fold(def, BodyDef::inertia);
    def = optional!(body.angular_velocity, spin::<D>)?.into_iter().fold(def, BodyDef::angular_velocity);
    def = body.ground_friction.into_iter().fold(def, BodyDef::ground_friction);
    def = body.linear_damping.into_iter().fold(def, BodyDef::linear_damping);
    def = body.angular_damping.into_iter().fold(def, BodyDef::angular_damping);
    def = body.gravity_scale.into_iter().fold(def, BodyDef::gravity_scale);
    def = body.can_sleep.into_iter().fold(def, BodyDef::can_sleep);
    def = body.lock_translation.iter().fold(def, |def, &axis| def.lock_translation(axis as usize));
    Ok(body.lock_rotation.iter().fold(def, |def, &axis| def.lock_rotation_about(axis as usize)))
}

fn with_materials<D: SceneDim>(file: &Reading<'_>, body: &format::Body, def: BodyDef<D>) -> Result<BodyDef<D>> {
    let friction = optional!(body.friction, not_negative)?.unwrap_or(0.5);
    let restitution = optional!(body.restitution, not_negative)?.unwrap_or(0.0);
    let mut materials = Vec::new();
    if let Some(shape) = body.shape.as_ref().filter(|shape| has_materials(shape)) {
        list_materials::<D>(file, shape, [friction, restitution], &mut materials).under("shape")?;
    }
    let mut def = def.friction(friction).restitution(restitution);
    def = body.combine_friction.map(combine).into_iter().fold(def, BodyDef::combine_friction);
    def = body.combine_restitution.map(combine).into_iter().fold(def, BodyDef::combine_restitution);
    def = optional!(body.rolling_resistance, not_negative)?.into_iter().fold(def, BodyDef::rolling_resistance);
    def = optional!(body.surface_velocity, vector::<D>)?.into_iter().fold(def, BodyDef::surface_velocity);
    let own = materials.into_iter().zip(0..).filter(|(material, _)| *material != [friction, restitution]);
    Ok(own.fold(def, |def, ([friction, restitution], part)| def.part_material(part, friction, restitution)))
}

fn combine(rule: format::Combine) -> Combine {
    match rule {
        format::Combine::GeometricMean => Combine::GeometricMean,
        format::Combine::Average => Combine::Average,
        format::Combine::Min => Combine::Min,
        format::Combine::Multiply => Combine::Multiply,
        format::Combine::Max => Combine::Max,
    }
}

pub(crate) fn has_materials(shape: &format::Shape) -> bool {
    let mut parts = shape.parts.iter().flatten();
    parts.any(|part| part.friction.is_some() || part.restitution.is_some() || has_materials(&part.shape))
}

/// Appends the friction and restitution of each of the engine's parts, of which a member can have several.
fn list_materials<D: SceneDim>(
    file: &Reading<'_>,
    compound: &format::Shape,
    outer: [f64; 2],
    materials: &mut Vec<[f64; 2]>,
) -> Result<()> {
    let parts = compound.parts.as_deref().unwrap_or_default();
    for (index, (part, (shape, _))) in parts.iter().zip(members::<D>(file, parts)?).enumerate() {
        let mut list = || {
            let friction = optional!(part.friction, not_negative)?.unwrap_or(outer[0]);
            let own = [friction, optional!(part.restitution, not_negative)?.unwrap_or(outer[1])];
            if has_materials(&part.shape) {
                return list_materials::<D>(file, &part.shape, own, materials).under("shape");
            }
            shape.primitives(muro::Pose::<D>::IDENTITY, |_, _| materials.push(own));
            Ok(())
        };
        list().under(format_args!("parts[{index}]"))?;
    }
    Ok(())
}

pub(crate) fn controller<D: Dim>(given: &format::Controller) -> Result<Controller<D>> {
    let slope = given.max_slope.unwrap_or(45.0);
    ensure((0.0..90.0).contains(&slope), "max_slope", "must be from 0 to below 90 degrees")?;
    let bounces = given.response == Some(format::Response::Bounce);
    ensure(bounces || given.bounce.is_none(), "bounce", "needs `response = \"bounce\"`")?;
    let mut controller = Controller::new().max_slope(slope.to_radians());
    controller = optional!(given.step_height, not_negative)?.into_iter().fold(controller, Controller::step_height);
    controller = optional!(given.snap, not_negative)?.into_iter().fold(controller, Controller::snap);
    controller = optional!(given.strength, not_negative)?.into_iter().fold(controller, Controller::strength);
    controller = optional!(given.up, vector::<D>)?.into_iter().fold(controller, Controller::up);
    controller = optional!(given.braking, not_negative)?.into_iter().fold(controller, Controller::braking);
    controller = optional!(given.air_braking, not_negative)?.into_iter().fold(controller, Controller::air_braking);
    controller =
        optional!(given.max_fall_speed, not_negative)?.into_iter().fold(controller, Controller::max_fall_speed);
    controller =
        optional!(given.corner_correction, not_negative)?.into_iter().fold(controller, Controller::corner_correction);
    controller = given.jostles.into_iter().fold(controller, Controller::jostles);
    controller = given.immovable.into_iter().fold(controller, Controller::immovable);
    controller = given.flying.into_iter().fold(controller, Controller::flying);
    Ok(controller.response(match given.response {
        None | Some(format::Response::Slide) => Response::Slide,
        Some(format::Response::Stop) => Response::Stop,
        Some(format::Response::Bounce) => Response::Bounce(optional!(given.bounce, share)?.unwrap_or(1.0)),
    }))
}
