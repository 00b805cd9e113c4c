//! What version 2 holds besides version 1, and the way from the one to the other.

use muro_geometry::Dim;
use muro_geometry::raw::check;

use super::format;
use super::numbers::{ensure, load_optional, load_twist, load_vector, store_twist, store_vector};
use crate::base::{BodyId, Error};
use crate::body::{Body, BodyKind, Character, Combine, Controller, Finish, Firmness, Stance, Trend};
use crate::contact::Contact;

/// Each rule with its stored form.
const RULES: [(Combine, format::Combine); 5] = [
    (Combine::GeometricMean, format::Combine::GeometricMean),
    (Combine::Average, format::Combine::Average),
    (Combine::Min, format::Combine::Min),
    (Combine::Multiply, format::Combine::Multiply),
    (Combine::Max, format::Combine::Max),
];

pub fn store_additions<D: Dim>(
    body: &Body<D>,
    character: Option<&Character<D>>,
    contacts: &[Contact],
    fittings: Option<u32>,
) -> format::BodyAdditions {
    let Finish { rolling_resistance, velocity, friction_rule, restitution_rule } = body.finish();
    let Trend { still, shift, lingering, direction, seconds } =
        if body.memory.resting > 0.0 { body.trend } else { Trend::default() };
    let store_rule = |rule: Option<Combine>| RULES.into_iter().find(|both| Some(both.0) == rule).map(|both| both.1);
    format::BodyAdditions {
        crushable: body.crushable,
        group: body.group,
        rolling_resistance,
        surface_velocity: store_vector(velocity),
        rules: [friction_rule, restitution_rule].map(store_rule),
        actual_velocity: body.actual_velocity.map(store_twist),
        loaded: body.memory.loaded,
        firmness: body.memory.firmness.index() as u8,
        trend: (store_vector(direction), seconds),
        still,
        lingering: (store_vector(shift), lingering),
        contacts: contacts.iter().map(|contact| [contact.restitution, contact.rolling_lever]).collect(),
        character: character.map(store_character),
        fittings,
        ignored: body.ignored().iter().map(|id| id.0).collect(),
    }
}

fn store_character<D: Dim>(&Character { controller, stance }: &Character<D>) -> format::CharacterAdditions {
    #[rustfmt::skip]
    let Controller {
        air_braking, corner_correction, jostles, immovable, flying, pushes_by_hand,
        // Version 1 holds these.
        up: _, slope: _, step_height: _, snap: _, strength: _, braking: _, max_fall_speed: _, response: _,
    } = controller;
    #[rustfmt::skip]
    let Stance {
        shoved, spin, moved, lean,
        ground, walk: _, momentum: _, wall: _, on_ceiling: _, dropping: _, knocked: _,
    } = stance;
    let spin = store_vector(spin);
    let moved = moved.map(store_vector);
    let lean = store_vector(lean);
    format::CharacterAdditions {
        air_braking,
        corner_correction,
        jostles,
        immovable,
        flying,
        pushes_by_hand,
        shoved,
        spin,
        moved,
        lean,
        ground: ground.map_or(0, |ground| ground.collider.number),
    }
}

fn load_character<D: Dim>(stored: &format::CharacterAdditions, character: &mut Character<D>) -> Result<(), Error> {
    #[rustfmt::skip]
    let &format::CharacterAdditions {
        air_braking, corner_correction, jostles, immovable, flying, pushes_by_hand, shoved, ref spin, ref moved, ref lean, ground,
    } = stored;
    let Character { controller, stance } = *character;
    character.controller =
        Controller { air_braking, corner_correction, jostles, immovable, flying, pushes_by_hand, ..controller }
            .checked()?;
    character.stance =
        Stance { shoved, spin: load_vector(spin)?, moved: load_optional(moved)?, lean: load_vector(lean)?, ..stance };
    character.stance.ground.iter_mut().for_each(|own| own.collider.number = ground);
    Ok(())
}

/// Gives them to a body that has been loaded, and to its contacts.
pub fn load_additions<D: Dim>(
    stored: &format::BodyAdditions,
    body: &mut Body<D>,
    contacts: &mut [Contact],
) -> Result<(), Error> {
    #[rustfmt::skip]
    let &format::BodyAdditions {
        crushable, group, rolling_resistance, ref surface_velocity, ref rules, ref actual_velocity, loaded, firmness,
        trend: (ref direction, seconds), still, lingering: (ref shift, lingering), contacts: ref numbers, ref character,
        ref ignored, fittings: _,
    } = stored;
    body.set_ignored(ignored.iter().copied().map(BodyId).collect());
    let load_rule =
        |rule: &Option<format::Combine>| RULES.iter().find(|both| Some(&both.1) == rule.as_ref()).map(|both| both.0);
    let [friction_rule, restitution_rule] = rules.each_ref().map(load_rule);
    let velocity = load_vector(surface_velocity)?;
    ensure(!(crushable || group != 0) || body.is_mover(), "a wall is crushable, or in a group")?;
    body.group = group;
    let is_steered = matches!(body.kind, BodyKind::Kinematic | BodyKind::Character);
    ensure(actual_velocity.is_none() || is_steered, "a body that the game does not steer was held up")?;
    ensure(character.is_some() == body.character.is_some(), "the additions do not fit a character")?;
    character.iter().zip(&mut body.character).try_for_each(|(stored, own)| load_character(stored, own))?;
    ensure(
        numbers.as_flattened().iter().all(|number| (0.0..=f32::MAX).contains(number)),
        "a contact has a number out of range",
    )?;
    body.crushable = crushable;
    body.finish = Finish { rolling_resistance, velocity, friction_rule, restitution_rule }.checked()?;
    body.actual_velocity = actual_velocity.as_ref().map(load_twist).transpose()?;
    body.memory.loaded = loaded;
    body.memory.firmness =
        *Firmness::ALL.get(usize::from(firmness)).ok_or(Error::Invalid("a body has no known solver"))?;
    let [seconds, still, lingering] =
        [seconds, still, lingering].map(|time| check::not_negative("a time of rest", time));
    let [direction, shift] = [load_vector(direction)?, load_vector(shift)?];
    body.trend = Trend { still: still?, shift, lingering: lingering?, direction, seconds: seconds? };
    for (contact, &[restitution, rolling_lever]) in contacts.iter_mut().zip(numbers) {
        contact.restitution = restitution;
        contact.rolling_lever = rolling_lever;
    }
    Ok(())
}

/// Turns the impulses of a contact of version 1 into those of a whole step of `seconds`. That version had 240 substeps a
/// second, and from 2 to 16 in a step.
pub fn migrate_contact(contact: &mut Contact, seconds: f64) {
    let substeps = (seconds * 240.0 - 1e-6).ceil().clamp(2.0, 16.0) as f32;
    let whole = contact.total_normal_impulse;
    contact.scale_impulses(substeps);
    contact.total_normal_impulse = whole;
}
