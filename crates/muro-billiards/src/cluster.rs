//! All the impacts of one instant, as they spread through balls that touch.
//!
//! The contact that closes fastest is struck, then the next, until none closes. So a line of touching balls passes an
//! impact on to its far end. Contacts that close equally fast are struck together, so a symmetric shot stays
//! symmetric. Only velocities change: no ball is ever moved.

use glam::{DVec2, DVec3};

use crate::ball::{Ball, Phase};
use crate::event::{Event, EventKind};
use crate::impact::{Twist, ball_impact, cushion_impact};
use crate::motion::Motion;
use crate::physics::Physics;
use crate::roots::Bounds;
use crate::table::Table;
use crate::tolerance::{JAM_IMPACTS, JAM_WINDOW, LEAST_SEPARATION, STILL, TIE, TOUCH};

/// What a ball can hit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Obstacle {
    Ball(usize),
    Cushion(usize),
}

#[derive(Clone, Copy)]
struct Contact {
    ball: usize,
    obstacle: Obstacle,
    /// From the ball to the obstacle.
    normal: DVec2,
    reported: bool,
}

impl Contact {
    fn balls(&self) -> impl Iterator<Item = usize> + use<> {
        let other = if let Obstacle::Ball(other) = self.obstacle { Some(other) } else { None };
        [self.ball].into_iter().chain(other)
    }
}

/// A ball's impacts since the start of the current [`JAM_WINDOW`].
#[derive(Clone, Copy, Default)]
struct Tally {
    since: f64,
    impacts: u32,
}

/// Working memory, kept from one instant to the next.
pub(crate) struct Cluster<'a> {
    table: &'a Table,
    physics: &'a Physics,
    now: f64,
    /// The balls that the impact has reached. Every contact of theirs is in `contacts`.
    members: Vec<usize>,
    contacts: Vec<Contact>,
    /// Indices of the contacts to strike next.
    struck: Vec<usize>,
    /// By ball. Valid for those in `contacts`.
    twists: Vec<Twist>,
    /// By ball. Zero between strikes.
    changes: Vec<Twist>,
    tallies: Vec<Tally>,
}

impl<'a> Cluster<'a> {
    pub fn new(table: &'a Table, physics: &'a Physics, balls: usize) -> Self {
        Self {
            table,
            physics,
            now: 0.0,
            members: Vec::new(),
            contacts: Vec::new(),
            struck: Vec::new(),
            twists: vec![Twist::default(); balls],
            changes: vec![Twist::default(); balls],
            tallies: vec![Tally::default(); balls],
        }
    }

    /// Settles the instant at which `ball` meets `obstacle`. The balls it changed are then the [`Self::members`].
    pub fn settle(&mut self, now: f64, ball: usize, obstacle: Obstacle, motions: &[Motion], events: &mut Vec<Event>) {
        self.now = now;
        self.members.clear();
        self.contacts.clear();
        self.load(ball, motions);
        self.add_contact(ball, obstacle, motions);
        for ball in self.contacts[0].balls() {
            self.join(ball, motions);
        }
        self.choose();
        if self.struck.is_empty() {
            // The contact is not closing yet, but the cloth is about to press it shut.
            self.struck.push(0);
        }
        while !self.struck.is_empty() {
            for index in 0..self.struck.len() {
                self.report(self.struck[index], events);
                for ball in self.contacts[self.struck[index]].balls() {
                    self.join(ball, motions);
                }
            }
            self.strike();
            self.release_jams(events);
            self.choose();
        }
    }

    pub fn members(&self) -> &[usize] {
        &self.members
    }

    /// A member's motion after the instant.
    pub fn outcome(&self, ball: usize, before: &Motion) -> Motion {
        let Twist { velocity, spin } = self.twists[ball];
        let state = Ball::at(before.position_at(self.now)).with_velocity(velocity).with_spin(spin);
        Motion::new(&state, self.now, self.physics)
    }

    fn load(&mut self, ball: usize, motions: &[Motion]) {
        let state = motions[ball].ball_at(self.now);
        let spin = if self.physics.has_spin() { state.spin } else { DVec3::ZERO };
        self.twists[ball] = Twist { velocity: state.velocity, spin };
    }

    /// An obstacle that is a ball must not be a member yet.
    fn add_contact(&mut self, ball: usize, obstacle: Obstacle, motions: &[Motion]) {
        if self.contacts.first().is_some_and(|first| first.ball == ball && first.obstacle == obstacle) {
            return;
        }
        let position = motions[ball].position_at(self.now);
        let normal = match obstacle {
            Obstacle::Ball(other) => {
                self.load(other, motions);
                // Dividing, unlike multiplying by the reciprocal, gives a head-on shot an exact normal.
                let offset = motions[other].position_at(self.now) - position;
                offset / offset.length()
            }
            Obstacle::Cushion(cushion) => self.table.cushions[cushion].normal(position),
        };
        self.contacts.push(Contact { ball, obstacle, normal, reported: false });
    }

    /// Makes a ball a member, and finds what it touches.
    fn join(&mut self, ball: usize, motions: &[Motion]) {
        if self.members.contains(&ball) {
            return;
        }
        self.members.push(ball);
        let (position, radius) = (motions[ball].position_at(self.now), self.physics.radius);
        let reach = 2.0 * radius + TOUCH;
        for (other, motion) in motions.iter().enumerate() {
            let touches = motion.position_at(self.now).distance_squared(position) <= reach * reach;
            if touches && motion.phase != Phase::Potted && !self.members.contains(&other) {
                self.add_contact(ball, Obstacle::Ball(other), motions);
            }
        }
        let (place, reach) = (Bounds::around(position, 0.0), radius + TOUCH);
        for (index, cushion) in self.table.cushions.iter().enumerate() {
            if cushion.bounds.is_near(&place, reach) && cushion.distance(position).is_some_and(|it| it <= reach) {
                // Where an edge runs into a jaw, the ball touches both but has one contact.
                let normal = cushion.normal(position);
                let same = |it: &Contact| it.ball == ball && it.normal.distance_squared(normal) < TIE;
                if !self.contacts.iter().any(same) {
                    self.add_contact(ball, Obstacle::Cushion(index), motions);
                }
            }
        }
    }

    fn closing(&self, contact: &Contact) -> f64 {
        let velocity = self.twists[contact.ball].velocity;
        match contact.obstacle {
            Obstacle::Ball(other) => (velocity - self.twists[other].velocity).dot(contact.normal),
            Obstacle::Cushion(_) => velocity.dot(contact.normal),
        }
    }

    /// Picks the contact that closes fastest, and those that tie with it.
    fn choose(&mut self) {
        self.struck.clear();
        let fastest = self.contacts.iter().map(|contact| self.closing(contact)).fold(0.0, f64::max);
        if fastest <= STILL {
            return;
        }
        for (index, contact) in self.contacts.iter().enumerate() {
            if self.closing(contact) >= fastest * (1.0 - TIE) {
                self.struck.push(index);
            }
        }
        // Only a contact struck alone is sure to open, and for the slowest that matters more than symmetry.
        if fastest <= LEAST_SEPARATION {
            self.struck.truncate(1);
        }
    }

    /// Adds the event for a contact, once an instant.
    fn report(&mut self, index: usize, events: &mut Vec<Event>) {
        let contact = self.contacts[index];
        if std::mem::replace(&mut self.contacts[index].reported, true) {
            return;
        }
        let (ball, speed) = (contact.ball, self.closing(&contact).max(0.0));
        let (ball, kind) = match contact.obstacle {
            Obstacle::Ball(other) => {
                let drift = (self.twists[ball].velocity + self.twists[other].velocity).dot(contact.normal);
                let (ball, other) = if drift >= 0.0 { (ball, other) } else { (other, ball) };
                (ball, EventKind::BallHit { other, speed })
            }
            Obstacle::Cushion(cushion) => {
                let cushion = &self.table.cushions[cushion];
                (ball, EventKind::CushionHit { cushion: cushion.edge, jaw: cushion.is_jaw(), speed })
            }
        };
        events.push(Event { time: self.now, ball, kind });
    }

    /// Strikes the chosen contacts together.
    ///
    /// Each alone would change the motion `x` by some `dᵢ` and twice the energy by `2 x·dᵢ + |dᵢ|²`, at most zero.
    /// Their sum scaled by `s = Σ|dᵢ|² / |Σdᵢ|²` changes it by `s` times the sum of those, so it gains none either.
    /// For symmetric contacts without friction this is exactly Newton's law of restitution at each.
    fn strike(&mut self) {
        let mut apart = 0.0;
        for &index in &self.struck {
            let contact = self.contacts[index];
            let twist = self.twists[contact.ball];
            let after = match contact.obstacle {
                Obstacle::Ball(other) => ball_impact([twist, self.twists[other]], contact.normal, self.physics),
                Obstacle::Cushion(_) => [cushion_impact(twist, contact.normal, self.physics); 2],
            };
            for (ball, after) in contact.balls().zip(after) {
                if self.struck.len() == 1 {
                    self.twists[ball] = after;
                } else {
                    let change = after - self.twists[ball];
                    apart += change.norm(self.physics);
                    self.changes[ball] = self.changes[ball] + change;
                }
            }
        }
        if self.struck.len() > 1 {
            let together: f64 = self.members.iter().map(|&ball| self.changes[ball].norm(self.physics)).sum();
            let scale = if together > 0.0 { apart / together } else { 0.0 };
            for &ball in &self.members {
                self.twists[ball] = self.twists[ball] + std::mem::take(&mut self.changes[ball]) * scale;
            }
        }
    }

    /// Takes the motion from balls that have no room to rebound, such as a row that exactly spans the table. Past
    /// twice the limit a ball stops at every impact, so an instant always ends.
    fn release_jams(&mut self, events: &mut Vec<Event>) {
        for contact in self.struck.iter().map(|&index| self.contacts[index]) {
            for ball in contact.balls() {
                let (tally, twist) = (&mut self.tallies[ball], &mut self.twists[ball]);
                if self.now > tally.since + JAM_WINDOW {
                    *tally = Tally { since: self.now, impacts: 0 };
                }
                tally.impacts = tally.impacts.saturating_add(1);
                if tally.impacts >= 2 * JAM_IMPACTS {
                    *twist = Twist::default();
                } else if tally.impacts >= JAM_IMPACTS {
                    twist.velocity = twist.velocity.reject_from_normalized(contact.normal);
                    twist.spin = twist.spin.reject_from_normalized(contact.normal.perp().extend(0.0));
                }
                if tally.impacts == JAM_IMPACTS || tally.impacts == 2 * JAM_IMPACTS {
                    events.push(Event { time: self.now, ball, kind: EventKind::Jammed });
                }
            }
        }
    }
}
