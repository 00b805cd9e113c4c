//! One bound of one impulse, for an interior-point method. A push has one such edge, and a friction along a line has two.

use muro_geometry::Vector;

use super::Aim;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Edge {
    /// How far the impulse is from the bound, and the speed that the bound leaves unanswered. Both stay positive.
    pub room: f64,
    pub slack: f64,
    /// Their changes in a whole step.
    room_change: f64,
    slack_change: f64,
    inverse_room: f64,
    /// The slack that it aims at, if its room stays as it is.
    easy: f64,
}

impl Edge {
    /// For an impulse that would like to have the room `wanted`, where `mass` turns speeds into impulses. It is about `blur` off
    /// its bound (Chen and Harker, 1993).
    #[inline(always)]
    pub fn blurred(wanted: f64, mass: f64, blur: f64) -> Self {
        let greater = 0.5 * ((wanted * wanted + blur * blur).sqrt() + wanted.abs());
        let lesser = 0.5 * blur * (0.5 * blur / greater);
        let [room, slack] = if wanted > 0.0 { [greater, lesser] } else { [lesser, greater] };
        Self { room, slack: slack / mass, ..Self::default() }
    }

    /// Readies it for a step. Returns the slack that it loses for each unit of room that it gains.
    #[inline(always)]
    pub fn compliance(&mut self) -> f64 {
        self.inverse_room = 1.0 / self.room;
        self.slack * self.inverse_room
    }

    /// Returns the slack that meets an aim, if its room changes by `rise`.
    #[inline(always)]
    pub fn aim(&mut self, aim: Aim, rise: f64) -> f64 {
        self.easy = (aim.product - aim.lead * self.room_change * self.slack_change) * self.inverse_room;
        self.easy - self.slack * self.inverse_room * rise
    }

    /// Returns the inverse of the step at which its room or its slack is used up.
    #[inline(always)]
    pub fn follow(&mut self, room_change: f64) -> f64 {
        let growth = room_change * self.inverse_room;
        self.room_change = room_change;
        self.slack_change = self.easy - self.slack * (1.0 + growth);
        Vector::max(-growth, -self.slack_change / self.slack)
    }

    #[inline(always)]
    pub fn product(&self, step: f64) -> f64 {
        (self.room + step * self.room_change) * (self.slack + step * self.slack_change)
    }

    #[inline(always)]
    pub fn advance(&mut self, step: f64) {
        self.room += step * self.room_change;
        self.slack += step * self.slack_change;
    }
}
