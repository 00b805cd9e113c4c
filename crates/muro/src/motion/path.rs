//! The paths of a step, before they are committed.

use super::coasting::Coasting;
use crate::base::lists::make_room;
use crate::base::{Twist, put};
use crate::body::{Body, Stance};
use crate::contact::Plans;
use crate::guard::{Blockage, ClearStep, Corridor, Drives, Heading, Leg, Stretch, Track, Tracks, Walls};
use muro_geometry::Dim;
use std::ops::Range;

/// A touch that a sweep found, for events.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TouchNote<D: Dim> {
    pub time: f64,
    /// The bodies still had their velocities from before the hit until this fraction of the step. A solver acts ahead of `time`.
    pub since: f64,
    pub other: u32,
    /// Of the body's solid, and of the other's.
    pub parts: [u64; 2],
    pub point: D::Vector,
    /// From the body to the other.
    pub normal: D::Vector,
    pub impulse: f64,
    /// They go on touching.
    pub stays: bool,
}

impl<D: Dim> TouchNote<D> {
    /// The same touch as the other body has it, given the slot of this one.
    pub fn flipped(self, slot: u32) -> Self {
        Self { other: slot, parts: [self.parts[1], self.parts[0]], normal: -self.normal, ..self }
    }
}

/// How a path ended.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Outcome<D: Dim> {
    #[default]
    Arrived,
    /// Held short at this time, by this body if any.
    Stalled(f64, Option<u32>),
    /// The path is unfinished: a wall must be halted, and the path made again.
    Blocked(Blockage<D>),
    Crushed(Blockage<D>),
}

/// What is known of one body's step, besides its track.
#[derive(Clone, Debug)]
pub(crate) struct Path<D: Dim> {
    notes: Range<u32>,
    /// Its place among the rare endings, if it has one.
    ending: Option<u32>,
    /// The true velocity at the end.
    pub velocity: Twist<D>,
    /// How often it has been made again from some moment on, how often for a meeting of its own, and how often with a
    /// cluster.
    pub revision: u32,
    pub meetings: u32,
    pub clusters: u32,
    /// The number of the cluster that has made it, if that is how it was last made.
    pub cluster: Option<u32>,
    /// A solver has already applied this step's forces.
    pub solved: bool,
    /// The fraction of the step from which it has stopped for want of budget, or infinity.
    pub frozen_from: f64,
    pub near_walls: bool,
}

impl<D: Dim> Path<D> {
    #[inline(always)]
    fn new(notes: usize, velocity: Twist<D>) -> Self {
        let notes = notes as u32..notes as u32;
        Self {
            notes,
            ending: None,
            velocity,
            revision: 0,
            meetings: 0,
            clusters: 0,
            cluster: None,
            solved: false,
            frozen_from: f64::INFINITY,
            near_walls: false,
        }
    }
}

/// What only some paths end with.
#[derive(Clone, Copy, Debug, Default)]
struct Ending<D: Dim> {
    outcome: Outcome<D>,
    stance: Option<Stance<D>>,
}

/// Paths by rank. One that is made again gets new entries, and leaves its old ones unused.
#[derive(Debug, Default)]
pub(crate) struct Paths<D: Dim> {
    pub list: Vec<Path<D>>,
    pub tracks: Tracks<D>,
    notes: Vec<TouchNote<D>>,
    endings: Vec<Ending<D>>,
    /// The corridors that were surveyed on the way, by slot.
    pub corridors: Vec<(u32, Corridor<D>)>,
}

/// A path that is being made.
pub(crate) struct OpenPath<'p, 'w, D: Dim> {
    pub track: Track<'p, 'w, D>,
    /// Its own are the last ones.
    pub notes: &'p mut Vec<TouchNote<D>>,
    pub summary: Path<D>,
    rank: usize,
    list: &'p mut Vec<Path<D>>,
    endings: &'p mut Vec<Ending<D>>,
}

impl<D: Dim> OpenPath<'_, '_, D> {
    /// Files it under its rank.
    #[inline(always)]
    pub fn close(mut self, outcome: Outcome<D>, stance: Option<Stance<D>>) {
        self.track.close();
        self.summary.notes.end = self.notes.len() as u32;
        if !matches!(outcome, Outcome::Arrived) || stance.is_some() {
            self.summary.ending = Some(self.endings.len() as u32);
            self.endings.push(Ending { outcome, stance });
        }
        put(self.list, self.rank, self.summary);
    }
}

impl<D: Dim> Paths<D> {
    /// For `count` paths of one leg.
    pub fn make_room(&mut self, count: usize) {
        make_room(&mut self.list, count);
        self.tracks.make_room(count);
    }

    pub fn clear(&mut self) {
        self.truncate(0);
        self.tracks.clear();
        self.notes.clear();
        self.endings.clear();
        self.corridors.clear();
    }

    #[inline]
    pub fn add_corridor(&mut self, slot: u32, corridor: Corridor<D>) {
        let count = self.corridors.len() + 1;
        make_room(&mut self.corridors, count);
        self.corridors.push((slot, corridor));
    }

    /// Forgets the ranks from `count` on.
    pub fn truncate(&mut self, count: usize) {
        self.list.truncate(count);
        self.tracks.truncate(count);
    }

    #[inline(always)]
    pub fn stretches(&self, rank: usize) -> &[Stretch<D>] {
        self.tracks.stretches(rank)
    }

    pub fn notes(&self, rank: usize) -> &[TouchNote<D>] {
        // An empty range may lie beyond the end, if the path before it has since been cut.
        let Range { start, end } = self.list[rank].notes;
        self.notes.get(start as usize..end as usize).unwrap_or(&[])
    }

    #[inline(always)]
    pub fn outcome(&self, rank: usize) -> Outcome<D> {
        self.list[rank].ending.map_or(Outcome::Arrived, |index| self.endings[index as usize].outcome)
    }

    /// How a character ends the step.
    #[inline(always)]
    pub fn stance(&self, rank: usize) -> Option<Stance<D>> {
        self.endings[self.list[rank].ending? as usize].stance
    }

    /// Whether any path may have another outcome than to arrive.
    pub fn has_endings(&self) -> bool {
        !self.endings.is_empty()
    }

    /// Begins a path at the start of the step, for a rank that is in use or is the next.
    #[inline(always)]
    pub fn open<'p, 'w>(&'p mut self, rank: usize, walls: &'p Walls<'w, D>, body: &'w Body<D>) -> OpenPath<'p, 'w, D> {
        let Self { list, tracks, notes, endings, .. } = self;
        let summary = Path::new(notes.len(), Twist::ZERO);
        OpenPath { track: tracks.start(rank, walls, body), notes, summary, rank, list, endings }
    }

    /// Begins a path with a copy of a rank's, up to a meeting at `time`.
    pub fn reopen<'p, 'w>(
        &'p mut self,
        rank: usize,
        walls: &'p Walls<'w, D>,
        body: &'w Body<D>,
        time: f64,
    ) -> OpenPath<'p, 'w, D> {
        let Self { list, tracks, notes, endings, .. } = self;
        let old = list[rank].clone();
        let is_last = old.notes.end as usize == notes.len();
        let first_note = if is_last { old.notes.start as usize } else { notes.len() };
        let summary = Path {
            revision: old.revision + 1,
            meetings: old.meetings + 1,
            clusters: old.clusters,
            solved: old.solved,
            frozen_from: if old.frozen_from <= time { old.frozen_from } else { f64::INFINITY },
            near_walls: old.near_walls,
            ..Path::new(first_note, old.velocity)
        };
        if !is_last && !old.notes.is_empty() {
            notes.extend_from_within(old.notes.start as usize..old.notes.end as usize);
        }
        notes.extract_if(first_note.., |note| note.time > time).for_each(drop);
        OpenPath { track: tracks.restart(rank, walls, body, time), notes, summary, rank, list, endings }
    }

    /// Gives a rank the path that a corridor has cleared. It has the velocity `end` then, and `solved` is as in
    /// [`Path`].
    #[inline(always)]
    pub fn file(&mut self, rank: usize, cleared: &ClearStep<D>, heading: Heading<D>, end: Twist<D>, solved: bool) {
        self.tracks.file(rank, cleared, heading);
        put(&mut self.list, rank, Path { solved, ..Path::new(self.notes.len(), end) });
    }

    /// Gives a rank, which is in use or is the next, a copy of one of another list's paths.
    pub fn adopt(&mut self, rank: usize, other: &Self, theirs: usize) {
        let path = &other.list[theirs];
        let first = self.notes.len() as u32;
        self.notes.extend_from_slice(other.notes(theirs));
        let ending = path.ending.map(|index| {
            self.endings.push(other.endings[index as usize]);
            self.endings.len() as u32 - 1
        });
        self.tracks.adopt(rank, &other.tracks, theirs);
        put(&mut self.list, rank, Path { notes: first..self.notes.len() as u32, ending, ..*path });
    }

    /// Gives the next rank the path of a sleeping body.
    pub fn add_sleeper(&mut self, body: &Body<D>) {
        self.tracks.file_sleeper(self.list.len(), body);
        self.list.push(Path { near_walls: true, solved: true, ..Path::new(self.notes.len(), Twist::ZERO) });
    }

    pub fn append(&mut self, other: &Self) {
        let notes = self.notes.len() as u32;
        let endings = self.endings.len() as u32;
        self.list.extend(other.list.iter().map(|path| Path {
            notes: path.notes.start + notes..path.notes.end + notes,
            ending: path.ending.map(|index| index + endings),
            ..*path
        }));
        self.tracks.append(&other.tracks);
        self.notes.extend_from_slice(&other.notes);
        self.endings.extend_from_slice(&other.endings);
        self.corridors.extend_from_slice(&other.corridors);
    }
}

/// How every body moves in a step whose paths are made but not yet committed.
#[derive(Clone, Copy)]
pub(crate) struct StepMotion<'a, D: Dim> {
    pub plans: &'a Plans<D>,
    pub paths: &'a Paths<D>,
    pub drives: &'a Drives<D>,
    pub coasting: &'a Coasting<D>,
}

impl<D: Dim> StepMotion<'_, D> {
    /// Calls `visit` with the legs of any body. They cover the step without gaps, or end where the body was crushed.
    pub fn with_legs<R>(&self, slot: u32, body: &Body<D>, visit: impl FnOnce(&[Stretch<D>]) -> R) -> R {
        if let Some(rank) = self.plans.rank(slot) {
            return visit(self.paths.stretches(rank));
        }
        match self.drives.leg(slot) {
            Some(leg) if leg.span()[1] < 1.0 => visit(&[*leg, leg.then_resting()].map(Stretch::passive)),
            Some(leg) => visit(&[Stretch::passive(*leg)]),
            None => {
                visit(&[Stretch::passive(self.coasting.trail(slot).map_or_else(|| Leg::resting(body), |own| own.leg))])
            }
        }
    }
}
