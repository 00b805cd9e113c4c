//! Bodies and their contacts to and from their stored form.

use super::format;
use super::numbers::*;
use crate::base::tolerance::Tolerances;
use crate::base::{BodyId, Error, Twist};
use crate::body::{
    Body, BodyKind, Character, Controller, Drag, Fitted, Fittings, Ground, Layers, MassDef, Material, Memory,
    Placement, Response, Stance, Trend, WhenBlocked,
};
use crate::contact::{Contact, ContactPoint};
use muro_geometry::glam::Vec3;
use muro_geometry::raw::check;
use muro_geometry::{Dim, Shape, Vector};
use std::sync::Arc;

/// What is stored with a body, but kept apart from it in a checkpoint.
pub struct Belongings<'a, D: Dim> {
    pub shape: u32,
    pub character: Option<&'a Character<D>>,
    pub island: Option<u64>,
    pub contacts: &'a [Contact],
}

pub fn store_body<D: Dim>(body: &Body<D>, belongings: &Belongings<D>) -> (format::Body, format::Memory) {
    #[rustfmt::skip]
    let &Body {
        id, kind, enabled, sensor, shapeless, hooks, report_contacts, report_impulses, can_sleep, when_blocked, layers,
        ref pose, velocity, gravity_scale, drag: Drag { linear, angular, ground }, applied_acceleration, previous, material,
        ref part_materials, ref mass_def, one_way, user_data,
        memory: Memory { moved, resting, near_walls, crowded, edited, overlaps_wall, contacts: _, island: _, loaded: _, firmness: _ },
        // The additions.
        crushable: _, finish: _, group: _, actual_velocity: _, trend: _, colliders: _, ignores: _, ignored: _,
// No such body is stored, and no output.
streamed: _, trails: _,
        // The belongings, and what follows from them.
        form: _, character: _, inertia: _, is_tied: _, ties: _,
    } = body;
    let MassDef { density, mass, centre, inertia, free } = **mass_def;
    let centre = centre.map(store_vector);
    let inertia = inertia.map(store_vector);
    let free = store_twist(free);
    let store_material = |Material { friction, restitution }| [friction, restitution];
    let part_materials = part_materials.as_deref().unwrap_or_default().iter();
    let stored = format::Body {
        id: id.0,
        kind: match (kind, belongings.character) {
            (_, Some(character)) => format::Kind::Character(Box::new(store_character(character))),
            (BodyKind::Static, _) => format::Kind::Static,
            (BodyKind::Kinematic, _) => format::Kind::Kinematic,
            (BodyKind::Dynamic | BodyKind::Character, _) => format::Kind::Dynamic,
        },
        shape: belongings.shape,
        pose: store_pose(**pose),
        velocity: store_twist(velocity),
        applied_acceleration: store_twist(applied_acceleration),
        enabled,
        sensor,
        shapeless,
        hooks,
        report_contacts,
        report_impulses,
        can_sleep,
        crushes: match when_blocked {
            WhenBlocked::Stop => false,
            WhenBlocked::Crush => true,
        },
        layers: [layers.own, layers.collides_with],
        gravity_scale,
        drag: [linear, angular, ground],
        material: store_material(material),
        part_materials: part_materials.map(|&(part, material)| (part, store_material(material))).collect(),
        mass: format::Mass { density, mass, centre, inertia, free },
        one_way: one_way.map(store_vector),
        user_data,
        overlaps_wall,
        resting,
        island: belongings.island,
    };
    let contacts = belongings.contacts.iter().map(store_contact).collect();
    let previous = store_pose(previous);
    let moved = store_twist(moved);
    (stored, format::Memory { previous, contacts, moved, near_walls, crowded, edited, halted: false })
}

/// The body as if the game had just changed it: awake, and with no contacts. It has `fittings` if it has colliders.
pub fn load_body<D: Dim>(
    stored: &format::Body,
    shape: Shape<D>,
    fittings: Option<Fittings<D>>,
    tolerances: Tolerances,
) -> Result<Body<D>, Error> {
    #[rustfmt::skip]
    let &format::Body {
        id, ref kind, ref pose, ref velocity, ref applied_acceleration, enabled, sensor, shapeless, hooks, report_contacts,
        report_impulses, can_sleep, crushes, layers: [own, collides_with], gravity_scale, drag, material,
        ref part_materials, ref mass, ref one_way, user_data, overlaps_wall, resting, shape: _, island: _,
    } = stored;
    let (kind, character) = match kind {
        format::Kind::Static => (BodyKind::Static, None),
        format::Kind::Kinematic => (BodyKind::Kinematic, None),
        format::Kind::Dynamic => (BodyKind::Dynamic, None),
        format::Kind::Character(character) => (BodyKind::Character, Some(Box::new(load_character(character)?))),
    };
    let mass_def = load_mass(mass)?;
    let pose = load_pose(pose)?;
    ensure(sensor || !shapeless, "a body without a shape is solid")?;
    let fittings = fittings.unwrap_or(Fittings {
        shape: (!shapeless).then_some(shape),
        layers: Layers { own, collides_with },
        sensor: sensor && !shapeless,
        colliders: Vec::new(),
        last_number: 0,
    });
    let Fitted { form, inertia, layers, sensor, shapeless, colliders } = fittings.fit(kind, &mass_def, tolerances)?;
    let load_material = |[friction, restitution]: format::Material| Material { friction, restitution }.checked();
    ensure_in_order(part_materials, |part| part.0)?;
    let part_materials = load_all(part_materials, |&(part, material)| Ok((part, load_material(material)?)))?;
    let [linear, angular, ground] = drag.map(|drag| check::not_negative("damping", drag));
    let resting = check::not_negative("a time of rest", resting)?;
    let body = Body {
        id: BodyId(id),
        kind,
        enabled,
        sensor,
        shapeless,
        hooks,
        report_contacts,
        report_impulses,
        can_sleep,
        when_blocked: if crushes { WhenBlocked::Crush } else { WhenBlocked::Stop },
        layers,
        colliders,
        ignores: false,
        ignored: None,
        trails: None,
        streamed: false,
        pose: Placement::from_snapshot(pose),
        velocity: load_twist(velocity)?,
        gravity_scale: check::finite("a gravity scale", gravity_scale)?,
        drag: Drag { linear: linear?, angular: angular?, ground: ground? },
        applied_acceleration: load_twist(applied_acceleration)?,
        memory: Memory { resting, overlaps_wall, near_walls: true, edited: true, ..Memory::default() },
        previous: pose,
        material: load_material(material)?,
        part_materials: (!part_materials.is_empty()).then(|| part_materials.into()),
        inertia,
        form,
        mass_def: Arc::new(mass_def),
        one_way: one_way.as_ref().map(load_direction).transpose()?,
        character,
        user_data,
        crushable: false,
        finish: None,
        group: 0,
        actual_velocity: None,
        trend: Trend::default(),
        is_tied: false,
        ties: None,
    };
    ensure(kind != BodyKind::Static || body.velocity == Twist::ZERO, "a static body has a velocity")?;
    ensure(!body.is_mover() || one_way.is_none(), "a body that is not a wall is one-way").map(|()| body)
}

fn load_mass<D: Dim>(
    &format::Mass { density, mass, centre, inertia, free }: &format::Mass,
) -> Result<MassDef<D>, Error> {
    ensure(free.as_flattened().iter().all(|free| [0.0, 1.0].contains(free)), "an axis is neither free nor locked")?;
    Ok(MassDef {
        density: check::positive("a density", density)?,
        // `Inertia::new` checks it wherever it is used.
        mass,
        centre: load_optional(&centre)?,
        inertia: load_optional(&inertia)?.map(|moments| check::positive("an inertia", moments)).transpose()?,
        free: load_twist(&free)?,
    })
}

/// Gives a loaded body what it remembered, except its contacts.
pub fn load_memory<D: Dim>(stored: &format::Memory, body: &mut Body<D>) -> Result<(), Error> {
    let &format::Memory { ref previous, contacts: _, ref moved, near_walls, crowded, edited, halted: _ } = stored;
    body.previous = load_pose(previous)?;
    body.memory = Memory { moved: load_twist(moved)?, near_walls, crowded, edited, ..body.memory.clone() };
    Ok(())
}

fn store_character<D: Dim>(&Character { controller, stance }: &Character<D>) -> format::Character {
    // The rest is among the additions.
    let Controller { up, slope, step_height, snap, strength, braking, max_fall_speed, response, .. } = controller;
    let Stance { walk, momentum, ground, wall, on_ceiling, dropping, knocked, .. } = stance;
    format::Character {
        up: up.map(store_vector),
        slope: slope.unwrap_or_default(),
        step_height,
        snap,
        strength,
        braking,
        max_fall_speed,
        response: match response {
            Response::Slide => format::Response::Slide,
            Response::Stop => format::Response::Stop,
            Response::Bounce(share) => format::Response::Bounce(share),
            Response::Redirect(velocity) => format::Response::Redirect(store_vector(velocity)),
        },
        walk: store_vector(walk),
        momentum: store_vector(momentum),
        ground: ground.map(|Ground { body, collider: _, part, point, normal, velocity }| {
            let [point, normal, velocity] = [point, normal, velocity].map(store_vector);
            format::Ground { body: body.0, part, point, normal, velocity }
        }),
        wall: wall.map(store_vector),
        on_ceiling,
        dropping,
        knocked,
    }
}

fn load_character<D: Dim>(stored: &format::Character) -> Result<Character<D>, Error> {
    #[rustfmt::skip]
    let &format::Character {
        up, slope, step_height, snap, strength, braking, max_fall_speed, ref response, walk, momentum, ref ground, wall,
        on_ceiling, dropping, knocked,
    } = stored;
    let response = match response {
        format::Response::Slide => Response::Slide,
        format::Response::Stop => Response::Stop,
        &format::Response::Bounce(share) => Response::Bounce(share),
        format::Response::Redirect(velocity) => Response::Redirect(load_vector(velocity)?),
    };
    let angle: muro_geometry::glam::DVec2 = load_direction(&[slope[0], slope[1], 0.0])?;
    let slope = (angle.x > 0.0 && angle.y >= 0.0).then_some(slope);
    let controller = Controller {
        up: load_optional(&up)?,
        slope,
        step_height,
        snap,
        strength,
        braking,
        max_fall_speed,
        response,
        ..Controller::new()
    }
    .checked()?;
    let load_ground = |format::Ground { body, part, point, normal, velocity }: &format::Ground| {
        let [point, normal, velocity] = [point, normal, velocity].map(load_vector);
        let body = BodyId(*body);
        Ok::<_, Error>(Ground {
            body,
            collider: body.into(),
            part: *part,
            point: point?,
            normal: normal?,
            velocity: velocity?,
        })
    };
    let ground = ground.as_ref().map(load_ground).transpose()?;
    let wall = load_optional(&wall)?;
    let stance = Stance {
        walk: load_vector(&walk)?,
        momentum: load_vector(&momentum)?,
        ground,
        wall,
        on_ceiling,
        dropping,
        knocked,
        ..Stance::default()
    };
    Ok(Character { controller, stance })
}

fn store_contact(contact: &Contact) -> format::Contact {
    #[rustfmt::skip]
    let &Contact {
        other, parts, with_wall, touching, normal, friction, surface_velocity, friction_impulse, twist_impulse, total_normal_impulse, time, drift,
        other_slot: _, count: _, points: _,
        // The additions.
        restitution: _, rolling_lever: _,
    } = contact;
    format::Contact {
        other: other.0,
        parts,
        with_wall,
        touching,
        points: contact
            .points()
            .iter()
            .map(|&ContactPoint { arm, gap, impulse }| (arm.to_array(), gap, impulse))
            .collect(),
        vectors: [normal, surface_velocity, friction_impulse].map(Vec3::into),
        numbers: [friction, twist_impulse, total_normal_impulse, time, drift],
    }
}

pub fn load_contact(stored: &format::Contact, other_slot: u32) -> Result<Contact, Error> {
    let &format::Contact { other, parts, with_wall, touching, points: ref stored_points, vectors, numbers } = stored;
    let [normal, surface_velocity, friction_impulse] = vectors.map(Vec3::from);
    let [friction, twist_impulse, total_normal_impulse, time, drift] = numbers;
    let mut points = [ContactPoint::default(); 4];
    ensure((1..=points.len()).contains(&stored_points.len()), "a contact has no points, or too many")?;
    for (point, &(arm, gap, impulse)) in points.iter_mut().zip(stored_points) {
        *point = ContactPoint { arm: arm.into(), gap, impulse };
    }
    let of_points = stored_points.iter().flat_map(|&([x, y, z], gap, impulse)| [x, y, z, gap, impulse]);
    let is_finite = vectors.into_iter().flatten().chain(numbers).chain(of_points).all(f32::is_finite);
    ensure(is_finite && friction >= 0.0 && normal.as_dvec3().unit().is_some(), "a contact has a number out of range")?;
    let other = BodyId(other);
    let count = stored_points.len() as u8;
    #[rustfmt::skip]
    let contact = Contact {
        other, parts, other_slot, with_wall, touching, count, points, normal, friction, surface_velocity, friction_impulse, twist_impulse, total_normal_impulse, time, drift,
        restitution: 0.0, rolling_lever: 0.0,
    };
    Ok(contact)
}
