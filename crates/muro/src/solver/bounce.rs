//! Restitution for bodies that bear a load. Either solver first stops them dead, and this pass then gives back a share
//! of each approach, at the end of the span. Bodies in free flight bounce in exact impacts instead.

use super::assembly::{Assembly, AssemblyBody};
use crate::base::tolerance::BOUNCE_PASSES;
use crate::base::{StepContext, Twist};
use crate::contact::{bounce_threshold, widen};
use muro_geometry::{Dim, Vector};

/// A point that was pressed.
#[derive(Clone, Copy, Debug)]
struct Rebounding<D: Dim> {
    link: u32,
    measures: [Twist<D>; 2],
    responses: [Twist<D>; 2],
    mass: f64,
    /// Its speed of parting before this pass, and the least after it.
    speed: f64,
    wanted: f64,
    impulse: f64,
}

#[derive(Debug, Default)]
pub(crate) struct Bouncer<D: Dim> {
    points: Vec<Rebounding<D>>,
    /// By body, and last for walls.
    changes: Vec<Twist<D>>,
}

impl<D: Dim> Bouncer<D> {
    /// Adds the bounces of an assembly that has been solved to its bodies' last velocities.
    pub fn apply(&mut self, context: &StepContext<D>, assembly: &mut Assembly<D>) {
        if !assembly.links.iter().any(|link| link.contact.bounces()) {
            return;
        }
        let allowed = self.list_points(context, assembly);
        let count = assembly.bodies.len();
        let members =
            |point: &Rebounding<D>| assembly.links[point.link as usize].members.map(|own| count.min(own as usize));
        let gain = |point: &Rebounding<D>, changes: &[Twist<D>]| {
            point.measures[0].dot(&changes[members(point)[0]]) + point.measures[1].dot(&changes[members(point)[1]])
        };
        self.changes.clear();
        self.changes.resize(count + 1, Twist::ZERO);
        for _ in 0..BOUNCE_PASSES {
            for point in &mut self.points {
                let lack = point.wanted - point.speed - gain(point, &self.changes);
                let change = f64::max(lack * point.mass, -point.impulse);
                point.impulse += change;
                for (member, response) in members(point).into_iter().zip(point.responses) {
                    self.changes[member] = self.changes[member] + response * change;
                }
            }
        }
        // The energy that it adds is at most this times the square of the share that is kept, plus a linear term that
        // only lessens it.
        let added: f64 = self.points.iter().map(|point| 0.5 * point.impulse * gain(point, &self.changes)).sum();
        let leaving: f64 = self.points.iter().map(|point| point.impulse * point.speed.max(0.0)).sum();
        let share = if added + leaving > allowed { allowed / (added + leaving) } else { 1.0 };
        for (body, &change) in assembly.bodies.iter_mut().zip(&self.changes) {
            body.course.end = body.course.end + change * share;
        }
        for point in &self.points {
            assembly.links[point.link as usize].contact.total_normal_impulse += (point.impulse * share) as f32;
        }
    }

    /// Returns the energy that the bounces may give back: the square of the restitution times what each one took.
    fn list_points(&mut self, context: &StepContext<D>, assembly: &Assembly<D>) -> f64 {
        self.points.clear();
        let least_approach = bounce_threshold(context, Vector::ZERO, true).max(context.tolerances.loaded_bounce());
        let [mut allowed, mut bounciest]: [f64; 2] = [0.0; 2];
        for (link, index) in assembly.links.iter().zip(0..).filter(|(link, _)| link.contact.total_normal_impulse > 0.0)
        {
            let contact = &link.contact;
            let bodies = link.members.map(|member| assembly.bodies.get(member as usize));
            let pressed: f32 = contact.points().iter().map(|point| point.impulse).sum();
            for point in contact.points() {
                let measures = assembly.measures(link, widen::<D>(point.arm), widen::<D>(contact.normal));
                let speed_by = |velocity: fn(&AssemblyBody<D>) -> Twist<D>| {
                    (0..2).map(|side| measures[side].dot(&bodies[side].map_or(link.wall.end, velocity))).sum::<f64>()
                };
                let responses =
                    [0, 1].map(|side| bodies[side].map_or(Twist::ZERO, |own| own.mobility.respond(measures[side])));
                let yields = measures[0].dot(&responses[0]) + measures[1].dot(&responses[1]);
                let is_pressed = point.impulse > 0.0 || f64::from(point.gap) <= contact.least_gap().max(0.0);
                if yields <= 0.0 || !is_pressed {
                    continue;
                }
                // What gravity adds within the span is no part of a blow.
                let approach = -speed_by(|body| body.before).max(speed_by(|body| body.free.end)).min(0.0);
                let given = if approach > least_approach { contact.restitution.into() } else { 0.0 };
                let restitution = context.tolerances.restitution(given, approach);
                let share = if pressed > 0.0 { point.impulse / pressed } else { 1.0 / f32::from(contact.count) };
                allowed += 0.5 * restitution * restitution * approach * f64::from(share * contact.total_normal_impulse);
                bounciest = bounciest.max(restitution);
                let speed = speed_by(|body| body.course.end);
                let wanted = if restitution * approach > 0.0 { restitution * approach } else { speed.min(0.0) };
                self.points.push(Rebounding {
                    link: index,
                    measures,
                    responses,
                    mass: 1.0 / yields,
                    speed,
                    wanted,
                    impulse: 0.0,
                });
            }
        }
        if allowed == 0.0 || assembly.is_driven() {
            return allowed;
        }
        // Contacts that oppose each other bear impulses that take nothing.
        let taken = |body: &AssemblyBody<D>| {
            body.energy(body.before).max(body.energy(body.free.end)) - body.energy(body.course.end)
        };
        allowed.min(bounciest * bounciest * assembly.bodies.iter().map(taken).sum::<f64>().max(0.0))
    }
}
