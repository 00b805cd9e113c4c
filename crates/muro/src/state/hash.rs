//! The state hash. Bodies and islands go in as sets, so their order in memory does not show.

use muro_geometry::Dim;
use muro_geometry::glam::Vec3;
use muro_geometry::raw::Digest;

use super::State;
use super::ledger::Ledger;
use crate::base::tolerance::Tolerances;
use crate::base::{Settings, Tempo, Twist};
use crate::body::{
    Bodies, Body, Character, ColliderDef, Combine, Controller, Drag, Finish, Ground, Layers, MassDef, Material, Member,
    Memory, Region, Response, Roster, Stance, Trend,
};
use crate::contact::{Contact, ContactPoint};
use crate::guard::{Chase, DriveTargets};
use crate::island::SleepingIsland;
use crate::joint::{Freedom, Joint, Joints, Motor, Rules, Spring};
use crate::observe::{Reports, with_pair};

pub(crate) fn hash_state<D: Dim>(state: &State<D>, bodies: &Bodies<D>, ledger: &Ledger<D>) -> u64 {
    let State {
        settings,
        ticks,
        tempo,
        // The rest of these are ways to find bodies.
        roster: Roster { next_id, awake: _, awake_is_tidy: _, kinematic: _, stopped: _ },
        reports: Reports { touching, are_wanted: _, departed: _ },
        targets: DriveTargets { list: targets, chases },
        // Each body's own are hashed with it.
        contacts,
        sleepers,
        sensors,
        hitboxes,
        joints: Joints { list: joints, next_id: next_joint },
        // Only the game reads these.
        history: _,
        output: _,
    } = state;
    let mut accounts = ledger.accounts(bodies);
    let body = |slot: &u32| &bodies[*slot as usize];
    let members = |SleepingIsland { slots, contacts: _ }: &SleepingIsland| {
        Digest::NEW.set(slots.iter().map(|slot| Digest::NEW.word(body(slot).id.0)))
    };
    let Tempo { rate, since_tick, since_time } = *tempo;
    let digest = of_settings(settings);
    let is_steady = *tempo == Tempo::steady(settings.tick_rate);
    let digest = if is_steady { digest } else { digest.number(rate).word(since_tick).number(since_time) };
    digest
        .word(*ticks)
        .word(next_id.map_or(0, |id| id.wrapping_add(1)))
        .word(accounts.static_sum(bodies))
        .set(accounts.movable().iter().map(body).map(|body| of_movable(body, sleepers.contacts_of(body, contacts))))
        .set(sleepers.list.iter().filter(|island| !island.slots.is_empty()).map(members))
        .set(targets.iter().map(|(id, pose)| Digest::NEW.word(id.0).pose(pose)))
        .set(chases.iter().map(|Chase { id, last_target, pace }| {
            Digest::NEW.word(id.0).pose(last_target).number(pace[0]).number(pace[1])
        }))
        .set(touching.iter().map(|pair| with_pair(Digest::NEW, pair)))
        .set(joints.iter().map(of_joint))
        .word(next_joint.map_or(0, |id| id.wrapping_add(1)))
        .word(sensors.digest().finish())
        .word(hitboxes.digest().finish())
        .finish()
}

fn of_settings<D: Dim>(settings: &Settings<D>) -> Digest {
    let &Settings {
        tick_rate,
        substeps,
        gravity: _,
        tolerances: Tolerances { metre },
        detection,
        budget,
        sleeping,
        history: _,
        broad_phase: _,
        threads: _,
    } = settings;
    let digest = Digest::NEW.number(tick_rate).word(substeps.into()).vector(settings.effective_gravity());
    digest.number(metre).word(detection as u64).word(budget.into()).flags([sleeping])
}

/// All that matters of a static body.
pub(super) fn of_definition<D: Dim>(body: &Body<D>) -> Digest {
    let &Body {
        id,
        kind,
        enabled,
        sensor,
        shapeless,
        hooks,
        report_contacts,
        report_impulses,
        can_sleep,
        crushable,
        when_blocked,
        layers: Layers { own, collides_with },
        ref pose,
        ref form,
        material,
        ref part_materials,
        ref finish,
        one_way,
        // In `with_attachments`.
        colliders: _,
        ignores: _,
        ignored: _,
        // No such body is hashed.
        streamed: _,

        // In `of_movable`.
        velocity: _,
        group: _,
        gravity_scale: _,
        drag: _,
        applied_acceleration: _,
        memory: _,
        mass_def: _,
        character: _,
        trend: _,
        // It follows from the shape and `mass_def`.
        inertia: _,
        // These follow from the joints.
        is_tied: _,
        ties: _,
        // Only the game reads these.
        previous: _,
        trails: _,
        user_data: _,
        actual_velocity: _,
    } = body;
    let digest = Digest::NEW.word(id.0).word((kind as u64) << 8 | when_blocked as u64);
    let digest =
        digest.flags([enabled, sensor, hooks, report_contacts, report_impulses, can_sleep, shapeless, crushable]);
    let digest = finish.as_deref().map_or(digest, |finish| with_finish(digest, finish));
    let digest = digest.word(own).word(collides_with).pose(pose).word(form.shape.digest()).optional(one_way);
    let digest = with_attachments(digest, body);
    let parts = part_materials.as_deref().unwrap_or_default().iter();
    with_material(digest, material).set(parts.map(|&(part, own)| with_material(Digest::NEW.word(part), own)))
}

/// Snapshots hold this for their level, so it must never change.
pub(super) fn with_finish<D: Dim>(digest: Digest, finish: &Finish<D>) -> Digest {
    let &Finish { rolling_resistance, velocity, friction_rule, restitution_rule } = finish;
    let rule = |rule: Option<Combine>| rule.map_or(0, |rule| rule as u64 + 1);
    digest.number(rolling_resistance).vector(velocity).word(rule(friction_rule)).word(rule(restitution_rule))
}

/// A body's colliders and the bodies that it ignores, if it has any. Snapshots hold this too.
pub(super) fn with_attachments<D: Dim>(digest: Digest, body: &Body<D>) -> Digest {
    let digest = body.ignored().iter().fold(digest, |digest, id| digest.word(id.0));
    let Some(last_number) = body.colliders.as_ref().map(|all| all.last_number()) else { return digest };
    let Member { layers, sensor, .. } = body.makeup().own();
    let digest = digest.word(last_number.into()).word(layers.own).word(layers.collides_with);
    let digest = digest.flags([sensor, body.is_shapeless()]).word(body.shape().digest());
    body.colliders().iter().fold(digest, |digest, collider| {
        #[rustfmt::skip]
        let ColliderDef {
            ref region, ref pose, layers, collides_with, friction, restitution, density, sensor, user_data: _,
        } = collider.def;
        let digest = digest.word(collider.id.number.into()).pose(pose).word(match region {
            Region::Shape(shape) => shape.digest(),
            Region::Tiles(kind) => kind.index().into(),
        });
        let digest = digest.flags([layers.is_some(), collides_with.is_some(), sensor.is_some(), sensor == Some(true)]);
        let digest = digest.word(layers.unwrap_or(0)).word(collides_with.unwrap_or(0));
        digest.optional(friction).optional(restitution).optional(density)
    })
}

fn with_material(digest: Digest, Material { friction, restitution }: Material) -> Digest {
    digest.number(friction).number(restitution)
}

#[inline(always)]
fn with_twist<D: Dim>(digest: Digest, Twist { linear, angular }: Twist<D>) -> Digest {
    digest.vector(linear).vector(angular)
}

fn of_movable<D: Dim>(body: &Body<D>, contacts: &[Contact]) -> Digest {
    let Drag { linear, angular, ground } = body.drag;
    let MassDef { density, mass, centre, inertia, free } = *body.mass_def;
    let Memory { contacts: _, moved, resting, island, near_walls, crowded, edited, overlaps_wall, loaded, firmness } =
        body.memory;
    let digest = of_definition(body).number(body.gravity_scale).number(linear).number(angular).number(ground);
    let digest = digest.word(body.group.into()).number(density).optional(mass).optional(centre).optional(inertia);
    let digest = [free, body.velocity, body.applied_acceleration, moved].into_iter().fold(digest, with_twist);
    let digest = digest.number(resting).flags([island.is_some(), near_walls, crowded, edited, overlaps_wall, loaded]);
    let Trend { still, shift, lingering, direction, seconds } =
        if resting > 0.0 { body.trend } else { Trend::default() };
    let digest = digest.word(firmness.index() as u64).vector(direction).number(seconds);
    let digest = digest.number(still).vector(shift).number(lingering);
    let digest = body.character.as_deref().map_or(digest, |character| with_character(digest, character));
    contacts.iter().fold(digest, with_contact)
}

fn with_character<D: Dim>(digest: Digest, &Character { controller, stance }: &Character<D>) -> Digest {
    #[rustfmt::skip]
    let Controller {
        up, slope, step_height, snap, strength, braking, max_fall_speed, response, air_braking, corner_correction, jostles,
        immovable, flying, pushes_by_hand,
    } = controller;
    let Stance { walk, momentum, ground, wall, on_ceiling, dropping, knocked, shoved, spin, moved, lean } = stance;
    let digest = digest.number(air_braking).number(corner_correction).vector(spin).optional(moved).vector(lean);
    let digest = digest.flags([jostles, immovable, flying, pushes_by_hand, shoved]);
    let digest = slope.unwrap_or_default().into_iter().fold(digest, Digest::number);
    let digest = digest
        .optional(up)
        .optional(step_height)
        .optional(snap)
        .number(strength)
        .optional(braking)
        .optional(max_fall_speed);
    let digest = match response {
        Response::Slide => digest.word(0),
        Response::Stop => digest.word(1),
        Response::Bounce(share) => digest.word(2).number(share),
        Response::Redirect(velocity) => digest.word(3).vector(velocity),
    };
    let digest =
        digest.vector(walk).vector(momentum).optional(wall).flags([ground.is_some(), on_ceiling, dropping, knocked]);
    ground.map_or(digest, |Ground { body, collider, part, point, normal, velocity }| {
        let digest = if collider.number == 0 { digest } else { digest.word(collider.number.into()) };
        digest.word(body.0).word(part).vector(point).vector(normal).vector(velocity)
    })
}

fn of_joint<D: Dim>(joint: &Joint<D>) -> Digest {
    let Joint { id, bodies, frames, rules, positions, forces, reaction, user_data: _ } = joint;
    let &Rules { kind, ref freedoms, pull, strength, collide } = &**rules;
    let digest = Digest::NEW.word(id.0).word(bodies[0].0).word(bodies[1].0).pose(&frames[0]).pose(&frames[1]);
    let digest = with_twist(digest, *reaction).word(kind as u64).number(pull).flags([collide]);
    let digest = positions.iter().chain(&strength).fold(digest, |digest, &number| digest.number(number));
    let digest = forces.as_flattened().chunks(2).fold(digest, |digest, two| with_two(digest, two[0], two[1]));
    freedoms.iter().fold(digest, |digest, &Freedom { limits: [low, high], motor, spring, friction }| {
        let digest = digest.number(low).number(high).number(friction).flags([motor.is_some(), spring.is_some()]);
        let digest = motor.map_or(digest, |Motor { target, speed, max_force }| {
            digest.optional(target).number(speed).number(max_force)
        });
        spring.map_or(digest, |Spring { hertz, damping_ratio, rest }| {
            digest.number(hertz).number(damping_ratio).optional(rest)
        })
    })
}

fn with_contact(digest: Digest, contact: &Contact) -> Digest {
    let &Contact {
        other,
        parts,
        other_slot: _,
        with_wall,
        touching,
        count,
        points: _,
        normal,
        friction,
        surface_velocity,
        friction_impulse,
        twist_impulse,
        total_normal_impulse,
        time,
        drift,
        restitution,
        rolling_lever,
    } = contact;
    let digest = digest.word(other.0).word(parts[0]).word(parts[1]).word(count.into()).flags([with_wall, touching]);
    let digest = with_four(
        with_four(with_four(digest, normal, friction), surface_velocity, total_normal_impulse),
        friction_impulse,
        twist_impulse,
    );
    contact.points().iter().fold(
        with_two(with_two(digest, time, drift), restitution, rolling_lever),
        |digest, &ContactPoint { arm, gap, impulse }| with_two(with_four(digest, arm, gap), impulse, 0.0),
    )
}

/// An impulse that was clamped to zero has either sign, by platform. Adding zero removes that sign.
#[inline(always)]
fn with_two(digest: Digest, first: f32, second: f32) -> Digest {
    digest.word(u64::from((first + 0.0).to_bits()) << 32 | u64::from((second + 0.0).to_bits()))
}

#[inline(always)]
fn with_four(digest: Digest, vector: Vec3, number: f32) -> Digest {
    with_two(with_two(digest, vector.x, vector.y), vector.z, number)
}
