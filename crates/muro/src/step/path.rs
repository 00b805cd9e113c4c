//! The paths of a step, before they are committed.

use super::contacts::slice;
use crate::body::Twist;
use crate::character::Stance;
use crate::guard::{Corridor, Leg};
use crate::tolerance::BRIEF;
use crate::{Aabb, Dim, Vector};
use muro_geometry::raw::simd::prefetch;
use std::ops::Range;

/// A leg, with the body's true velocity on it. That differs from the leg's own rate, which is an average and
/// includes pushes out of overlaps.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stretch<D: Dim> {
    pub leg: Leg<D>,
    /// At the leg's start.
    pub velocity: Twist<D>,
    /// What the linear velocity would gain in a whole step.
    pub gain: D::Vector,
    /// A character is walking, not flying.
    pub walking: bool,
}

impl<D: Dim> Stretch<D> {
    /// For a body whose velocity does not matter.
    pub fn passive(leg: Leg<D>) -> Self {
        Self { leg, velocity: Twist::ZERO, gain: Vector::ZERO, walking: false }
    }

    /// The velocity at which others may expect it to go on. The rate of a very brief leg, such as one that eases a body
    /// out of a wall, is no guide to that.
    #[inline]
    pub fn lasting_rate(&self, seconds: f64) -> Twist<D> {
        let [from, to] = self.leg.span();
        if to - from < BRIEF { self.velocity } else { self.leg.rate(seconds) }
    }

    #[inline]
    pub fn velocity_at(&self, time: f64) -> Twist<D> {
        self.velocity + Twist::straight(self.gain * (time - self.leg.span()[0]))
    }
}

/// A touch that a sweep found, for events.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Note<D: Dim> {
    pub time: f64,
    pub other: u32,
    pub part: u64,
    pub point: D::Vector,
    /// From the body to the other.
    pub normal: D::Vector,
    pub impulse: f64,
    /// They go on touching.
    pub stays: bool,
}

/// A moving wall that cannot go on without taking a body through another wall.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Block<D: Dim> {
    pub wall: u32,
    pub time: f64,
    pub point: D::Vector,
    pub normal: D::Vector,
    /// What the body is squeezed against and the room that is missing; `None` if only its budget ran out.
    pub squeeze: Option<(u32, f64)>,
}

/// How a path ended.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Fate<D: Dim> {
    #[default]
    Arrived,
    /// Held short at this time, by this body if any.
    Stalled(f64, Option<u32>),
    /// The path is unfinished: a wall must be halted, and the path made again.
    Blocked(Block<D>),
    Crushed(Block<D>),
}

/// One body's step.
#[derive(Clone, Debug)]
pub(crate) struct Path<D: Dim> {
    pub stretches: Range<u32>,
    pub notes: Range<u32>,
    /// The true velocity at the end.
    pub velocity: Twist<D>,
    /// Its place among the rare endings, if it has one.
    pub ending: Option<u32>,
    /// How often it has met other bodies.
    pub meetings: u32,
    /// The fraction of the step from which it has stopped for want of budget, or infinity.
    pub frozen_from: f64,
    pub near_walls: bool,
    pub met_drive: bool,
    pub met_hooks: bool,
}

/// What only some paths end with.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Ending<D: Dim> {
    pub fate: Fate<D>,
    pub stance: Option<Stance<D>>,
}

/// Paths by rank. One that is made again gets new entries, and leaves its old ones unused.
#[derive(Debug, Default)]
pub(crate) struct Paths<D: Dim> {
    pub list: Vec<Path<D>>,
    pub stretches: Vec<Stretch<D>>,
    pub notes: Vec<Note<D>>,
    pub endings: Vec<Ending<D>>,
    /// The corridors that were surveyed on the way, by slot.
    pub corridors: Vec<(u32, Corridor<D>)>,
}

impl<D: Dim> Paths<D> {
    pub fn clear(&mut self) {
        self.list.clear();
        self.stretches.clear();
        self.notes.clear();
        self.endings.clear();
        self.corridors.clear();
    }

    #[inline(always)]
    pub fn stretches(&self, rank: usize) -> &[Stretch<D>] {
        slice(&self.stretches, &self.list[rank].stretches)
    }

    /// Has a rank's first stretch fetched, if there is such a rank.
    #[inline(always)]
    pub fn prefetch(&self, rank: usize) {
        prefetch(self.list.get(rank).and_then(|path| self.stretches.get(path.stretches.start as usize)), usize::MAX);
    }

    pub fn notes(&self, rank: usize) -> &[Note<D>] {
        slice(&self.notes, &self.list[rank].notes)
    }

    #[inline(always)]
    pub fn ending(&self, rank: usize) -> Option<&Ending<D>> {
        self.list[rank].ending.map(|index| &self.endings[index as usize])
    }

    /// A path that will own everything that is added until [`Self::close`].
    #[inline(always)]
    pub fn open(&self) -> Path<D> {
        let (stretches, notes) = (self.stretches.len() as u32, self.notes.len() as u32);
        Path {
            stretches: stretches..stretches,
            notes: notes..notes,
            velocity: Twist::ZERO,
            ending: None,
            meetings: 0,
            frozen_from: f64::INFINITY,
            near_walls: false,
            met_drive: false,
            met_hooks: false,
        }
    }

    /// Opens a path with a copy of a rank's, up to `time`.
    pub fn reopen(&mut self, rank: usize, time: f64) -> Path<D> {
        let (old, new) = (self.list[rank].clone(), self.open());
        for index in old.stretches.clone() {
            let stretch = self.stretches[index as usize];
            if stretch.leg.span()[0] < time || index == old.stretches.start {
                self.stretches.push(Stretch { leg: stretch.leg.until(time), ..stretch });
            }
        }
        for index in old.notes.clone() {
            let note = self.notes[index as usize];
            self.notes.extend((note.time <= time).then_some(note));
        }
        let frozen_from = if old.frozen_from <= time { old.frozen_from } else { f64::INFINITY };
        Path { stretches: new.stretches, notes: new.notes, ending: None, frozen_from, ..old }
    }

    #[inline(always)]
    pub fn close(&mut self, path: &mut Path<D>, fate: Fate<D>, stance: Option<Stance<D>>) {
        (path.stretches.end, path.notes.end) = (self.stretches.len() as u32, self.notes.len() as u32);
        if !matches!(fate, Fate::Arrived) || stance.is_some() {
            path.ending = Some(self.endings.len() as u32);
            self.endings.push(Ending { fate, stance });
        }
    }

    #[inline]
    pub fn keep_corridor(&mut self, slot: u32, corridor: Corridor<D>) -> &Corridor<D> {
        self.corridors.push((slot, corridor));
        &self.corridors[self.corridors.len() - 1].1
    }

    pub fn append(&mut self, other: &Self) {
        let (stretches, notes, endings) = (self.stretches.len(), self.notes.len(), self.endings.len());
        let moved = |range: &Range<u32>, by: usize| range.start + by as u32..range.end + by as u32;
        self.list.extend(other.list.iter().map(|path| Path {
            stretches: moved(&path.stretches, stretches),
            notes: moved(&path.notes, notes),
            ending: path.ending.map(|index| index + endings as u32),
            ..*path
        }));
        self.stretches.extend_from_slice(&other.stretches);
        self.notes.extend_from_slice(&other.notes);
        self.endings.extend_from_slice(&other.endings);
        self.corridors.extend_from_slice(&other.corridors);
    }
}

/// The stretch on which a body goes on from `time`, after all that has happened to it at that moment.
pub(crate) fn stretch_at<D: Dim>(stretches: &[Stretch<D>], time: f64) -> &Stretch<D> {
    stretches.iter().rfind(|stretch| stretch.leg.span()[0] <= time).unwrap_or(&stretches[0])
}

/// The box around a body's whole path.
#[inline]
pub(crate) fn bounds<D: Dim>(body: &crate::Body<D>, stretches: &[Stretch<D>]) -> Aabb<D> {
    stretches.iter().fold(Aabb::empty(), |all, Stretch { leg, .. }| {
        let (motion, collider) = (leg.motion(), &body.collider);
        let angle = if motion.turns() { motion.turn.length() } else { 0.0 };
        // A body that rides a wall turns about that wall's pivot.
        let stray = if angle > 0.0 { (collider.centre_at(leg.start()) - motion.pivot).length() * angle } else { 0.0 };
        all.union(&collider.swept_bounds(leg.start(), motion.shift, angle).grown(stray))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::glam::DVec2;
    use crate::guard::Proposal;
    use crate::{D2, Pose};
    use muro_geometry::raw::Motion;

    #[test]
    fn the_jolt_that_eases_a_body_out_of_a_wall_is_not_taken_for_its_velocity() {
        let rate = |span| {
            let proposal = Proposal::<D2> { pose: Pose::IDENTITY, motion: Motion::straight(DVec2::Y / 128.0), span };
            let stretch =
                Stretch { velocity: Twist::straight(DVec2::X), ..Stretch::passive(Leg::unguarded(&proposal)) };
            stretch.lasting_rate(1.0 / 64.0).linear
        };
        assert_eq!((rate([0.5, 0.5 + 1e-9]), rate([0.5, 1.0])), (DVec2::X, DVec2::Y));
    }
}
