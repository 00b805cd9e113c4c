//! A character among loose bodies. It enters the solver as a body that cannot turn, and the result becomes part of its walk.
//!
//! Its feet are belts that run at the speed of its walk, and grip with its strength. So its weight and its push go into what it
//! stands on. Where it has no ground, it is pushed on by that force instead.

mod bracing;
mod solved;

use std::ops::Range;

use bracing::Bracing;
use solved::Solved;

use muro_geometry::{Dim, Vector};

use super::company::Bump;
use crate::base::{Constraint, slice};
use crate::body::Coast;
use crate::contact::{Contact, Contacts, Launch, Plans, widen};
use crate::guard::StepView;

/// One of a character's contacts, from its own side.
#[derive(Clone, Copy, Debug)]
struct Touching {
    rank: u32,
    number: u32,
    /// The other body's slot.
    other: u32,
    /// 1 if the character owns the contact, and otherwise −1.
    sign: f32,
    bearing: Bearing,
}

/// What a contact is to a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Bearing {
    /// Something to stand on.
    Foot,
    /// A body that it is about to step onto. That may push it, but is not pushed by its walk.
    Step,
    Wall,
    Body,
    /// Another character that jostles.
    Neighbour,
}

/// What the solver has done to a character.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pressure<D: Dim> {
    /// Its walk as the solver took it, the part of that which it had at once, and its momentum before and after.
    walk: D::Vector,
    achieved: D::Vector,
    before: D::Vector,
    pub(super) momentum: D::Vector,
    /// A velocity for this step alone, from jostling and from overlaps that are parted.
    pub(super) drift: D::Vector,
    /// The step's forces are in that momentum. Otherwise no body has pressed on it, and it walks as if alone.
    pub(super) is_pressed: bool,
    /// The solver has done its braking.
    pub(super) has_grip: bool,
    /// It stands on a loose body, whose velocity only the solver can give it.
    pub(super) rides: bool,
    pub(super) loses_ground: bool,
    /// A joint is raising it.
    pub(super) is_hoisted: bool,
    bumps: Range<u32>,
}

/// A character that has been solved together with joints.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Walker<D: Dim> {
    pub rank: u32,
    pub course: Coast<D>,
    /// The impulse of its own joints.
    pub pull: D::Vector,
}

/// The characters that the solver moves in a step.
#[derive(Debug, Default)]
pub(crate) struct Pressures<D: Dim> {
    /// In order of rank.
    touching: Vec<Touching>,
    /// By rank.
    list: Vec<Pressure<D>>,
    bumps: Vec<Bump<D>>,
    constraints: Vec<Constraint<D::Vector>>,
}

/// The demand that a velocity go no faster than `speed` along `direction`.
fn at_most<V: Vector>(direction: V, speed: f64) -> Constraint<V> {
    Constraint::new(-direction, -direction, -speed)
}

impl<D: Dim> Pressures<D> {
    pub(super) fn of(&self, rank: usize) -> Option<(&Pressure<D>, &[Bump<D>])> {
        self.list.get(rank).map(|own| (own, slice(&self.bumps, &own.bumps)))
    }

    /// The bodies that press on a character.
    pub(super) fn bumps(&self, rank: usize) -> &[Bump<D>] {
        self.of(rank).map_or(&[], |(_, bumps)| bumps)
    }

    /// Readies the contacts of the characters that the solver is to move, and gives each its launch.
    #[inline(never)]
    pub fn brace(&mut self, view: StepView<D>, plans: &mut Plans<D>, contacts: &mut Contacts) {
        self.list.clear();
        self.touching.clear();
        if contacts.joined.is_empty() || !plans.list.iter().any(|plan| plan.is_character && plan.crowded) {
            return;
        }
        self.list_contacts(plans, contacts);
        self.list.resize(plans.list.len(), Pressure::default());
        plans.launches.resize(plans.list.len(), Launch::default());
        let walls = view.walls();
        let mut rest = &mut self.touching[..];
        for (rank, plan) in plans.list.iter().enumerate().filter(|(_, plan)| plan.is_character && plan.crowded) {
            let count = rest.iter().take_while(|one| one.rank as usize == rank).count();
            let own;
            (own, rest) = rest.split_at_mut(count);
            let body = view.body(plan.slot);
            let Some(character) = &body.character else { continue };
            let rules = character.controller.rules(view.context);
            let bracing = Bracing { walls: &walls, context: view.context, body, character, rules };
            own.iter_mut().for_each(|one| one.bearing = bracing.classify(one, &mut contacts.list[one.number as usize]));
            (plans.launches[rank], self.list[rank]) = bracing.launch(own, &mut contacts.list, &mut self.constraints);
        }
    }

    fn list_contacts(&mut self, plans: &Plans<D>, contacts: &Contacts) {
        for (plan, rank) in plans.list.iter().zip(0..).filter(|(plan, _)| plan.crowded) {
            for number in contacts.range(rank as usize) {
                let other = contacts.list[number as usize].other_slot;
                let theirs = plans.rank(other);
                if theirs.is_some_and(|theirs| plan.blocks(&plans.list[theirs])) {
                    continue;
                }
                let own = Touching { rank, number, other, sign: 1.0, bearing: Bearing::Wall };
                self.touching.extend(plan.is_character.then_some(own));
                let theirs = theirs.filter(|&theirs| plans.list[theirs].is_character);
                self.touching.extend(theirs.map(|rank| Touching {
                    rank: rank as u32,
                    other: plan.slot,
                    sign: -1.0,
                    ..own
                }));
            }
        }
        self.touching.sort_unstable_by_key(|one| u64::from(one.rank) << 32 | u64::from(one.number));
    }

    /// Turns what the solver has proposed for each character into its momentum and the planes that hold it.
    #[inline(never)]
    pub fn take_results(
        &mut self,
        view: StepView<D>,
        plans: &Plans<D>,
        contacts: &Contacts,
        proposals: &[Option<Coast<D>>],
        walkers: &[Walker<D>],
    ) {
        self.bumps.clear();
        let mut rest = &self.touching[..];
        for (rank, pressure) in self.list.iter_mut().enumerate() {
            let plan = &plans.list[rank];
            let own;
            (own, rest) = rest.split_at(rest.iter().take_while(|one| one.rank as usize == rank).count());
            let body = view.body(plan.slot);
            let Some(character) = body.character().filter(|_| plan.is_character && plan.crowded) else { continue };
            let first = self.bumps.len() as u32;
            let walker =
                walkers.binary_search_by_key(&(rank as u32), |walker| walker.rank).ok().map(|index| walkers[index]);
            let course = walker.map(|walker| walker.course).or(proposals
                .get(rank)
                .copied()
                .flatten()
                .filter(|_| !plan.squeezed));
            let pull = walker.map_or(Vector::ZERO, |walker| walker.pull);
            let outcome =
                Solved { view, body, character, rules: character.controller.rules(view.context), own, contacts, pull };
            outcome.apply(course, pressure, &mut self.bumps, &mut self.constraints);
            pressure.bumps = first..self.bumps.len() as u32;
        }
    }
}

impl Touching {
    /// From the character to the other body.
    fn normal<D: Dim>(&self, contact: &Contact) -> D::Vector {
        widen::<D>(contact.normal * self.sign)
    }
}
