//! A mover's way through one step. It starts at the body's own pose, only the guard can extend it, and anybody can
//! cut it short.

use super::certify::{Adviser, Proposal, Verdict, certify};
use super::drives::Drives;
use super::leg::{Heading, Leg, Stretch};
use super::walls::Walls;
use crate::base::lists::make_room;
use crate::base::tolerance::INSTANT;
use crate::base::{BodyId, Twist, put, slice};
use crate::body::{Body, BodyKind, Placement};
use muro_geometry::raw::simd::prefetch;
use muro_geometry::{Dim, Pose};
use std::ops::Range;

/// What is known of a track that has been closed.
#[derive(Clone, Debug)]
struct ClosedTrack {
    body: BodyId,
    stretches: Range<u32>,
    /// If it came near a wall that moves, the [`Drives::revision`] against which it was certified.
    revision: Option<u32>,
    met_hooks: bool,
}

/// The tracks of a step, by rank. One that is made again gets new stretches, and leaves its old ones unused.
#[derive(Debug, Default)]
pub(crate) struct Tracks<D: Dim> {
    list: Vec<ClosedTrack>,
    stretches: Vec<Stretch<D>>,
}

impl<D: Dim> Tracks<D> {
    pub fn clear(&mut self) {
        self.list.clear();
        self.stretches.clear();
    }

    /// For `count` tracks of one leg.
    pub fn make_room(&mut self, count: usize) {
        make_room(&mut self.list, count);
        make_room(&mut self.stretches, count);
    }

    /// Forgets the ranks from `count` on.
    pub fn truncate(&mut self, count: usize) {
        self.list.truncate(count);
    }

    pub fn append(&mut self, other: &Self) {
        let before = self.stretches.len() as u32;
        let shifted = |track: &ClosedTrack| before + track.stretches.start..before + track.stretches.end;
        self.list.extend(other.list.iter().map(|track| ClosedTrack { stretches: shifted(track), ..*track }));
        self.stretches.extend_from_slice(&other.stretches);
    }

    /// A rank's stretches. There is at least one.
    #[inline(always)]
    pub fn stretches(&self, rank: usize) -> &[Stretch<D>] {
        slice(&self.stretches, &self.list[rank].stretches)
    }

    #[inline(always)]
    pub fn end(&self, rank: usize) -> Pose<D> {
        self.stretches[self.list[rank].stretches.end as usize - 1].leg.end()
    }

    /// Has a rank's first stretch fetched, if there is such a rank.
    #[inline(always)]
    pub fn prefetch(&self, rank: usize) {
        prefetch(self.list.get(rank).and_then(|track| self.stretches.get(track.stretches.start as usize)), usize::MAX);
    }

    /// Whether a wall has been halted that a rank's track may have counted on. It must then be made again.
    #[inline]
    pub fn is_stale(&self, rank: usize, drives: &Drives<D>) -> bool {
        self.list[rank].revision.is_some_and(|revision| revision != drives.revision())
    }

    /// Begins a track at a body's pose, for a rank that is in use or is the next.
    #[inline(always)]
    pub fn start<'t, 'w>(&'t mut self, rank: usize, walls: &'t Walls<'w, D>, body: &'w Body<D>) -> Track<'t, 'w, D> {
        let first = self.stretches.len();
        Track { tracks: self, rank, first, walls, body, pose: *body.pose, time: 0.0, revision: None, met_hooks: false }
    }

    /// Begins a track with a copy of what a body's own did up to the step's fraction `time`.
    pub fn restart<'t, 'w>(
        &'t mut self,
        rank: usize,
        walls: &'t Walls<'w, D>,
        body: &'w Body<D>,
        time: f64,
    ) -> Track<'t, 'w, D> {
        let old = self.list[rank].clone();
        let mut track = Track { revision: old.revision, met_hooks: old.met_hooks, ..self.start(rank, walls, body) };

        // The last track is cut where it lies, so one that is made in many rounds is not copied in each.
        let is_last = old.body == body.id && old.stretches.end as usize == track.first;
        let is_kept =
            |leg: &Leg<D>| leg.span()[0] < time || (leg.span()[1] <= time && leg.displacement() != Twist::ZERO);
        let stretches = &mut track.tracks.stretches;
        if is_last {
            track.first = old.stretches.start as usize;
            while stretches.len() > track.first + 1 && stretches.last().is_some_and(|last| !is_kept(&last.leg)) {
                stretches.pop();
            }
            stretches.last_mut().into_iter().for_each(|last| last.leg = last.leg.until(time));
        }
        for index in old.stretches.clone().filter(|_| old.body == body.id && !is_last) {
            let Stretch { leg, heading } = stretches[index as usize];
            if is_kept(&leg) || index == old.stretches.start {
                stretches.push(Stretch { leg: leg.until(time), heading });
            }
        }
        track.find_end();
        track
    }

    /// Gives a rank a copy of one of another list's tracks.
    pub fn adopt(&mut self, rank: usize, other: &Self, theirs: usize) {
        let first = self.stretches.len() as u32;
        self.stretches.extend_from_slice(other.stretches(theirs));
        put(&mut self.list, rank, ClosedTrack { stretches: first..self.stretches.len() as u32, ..other.list[theirs] });
    }

    /// Gives a rank the track that a corridor has cleared.
    #[inline(always)]
    pub fn file(&mut self, rank: usize, cleared: &ClearStep<D>, heading: Heading<D>) {
        self.file_whole(rank, cleared.body, Stretch { leg: cleared.leg, heading });
    }

    /// Gives a rank the track of a sleeping body. No wall moves near it, or it would have been woken.
    pub fn file_sleeper(&mut self, rank: usize, body: &Body<D>) {
        let until = if body.is_sleeping() { 1.0 } else { 0.0 };
        self.file_whole(rank, body.id, Stretch::passive(Leg::resting(body).until(until)));
    }

    /// Moves a body to the end of its track. False if that track is not finished: it is cut short, as when the body is
    /// crushed, or stale, or another's. The walls have then gone on without the body, and it must be disabled.
    #[must_use]
    #[inline(always)]
    pub fn arrive(&self, rank: usize, body: &mut Body<D>, drives: &Drives<D>) -> bool {
        let track = &self.list[rank];
        let stretches = self.stretches(rank);
        if track.body != body.id || *stretches[0].leg.start() != *body.pose || self.is_stale(rank, drives) {
            return false;
        }
        body.pose = Placement(self.end(rank));
        // A hook may have let it into a wall.
        body.memory.overlaps_wall |= track.met_hooks;
        stretches[stretches.len() - 1].leg.span()[1] > 1.0 - INSTANT
    }

    #[inline(always)]
    fn file_whole(&mut self, rank: usize, body: BodyId, stretch: Stretch<D>) {
        let first = self.stretches.len() as u32;
        self.stretches.push(stretch);

        put(&mut self.list, rank, ClosedTrack { body, stretches: first..first + 1, revision: None, met_hooks: false });
    }
}

/// A track that is being made.
pub(crate) struct Track<'t, 'w, D: Dim> {
    tracks: &'t mut Tracks<D>,
    rank: usize,
    /// Where its stretches begin. They are the last ones.
    first: usize,
    walls: &'t Walls<'w, D>,
    body: &'w Body<D>,
    pose: Pose<D>,
    time: f64,
    revision: Option<u32>,
    met_hooks: bool,
}

impl<'t, 'w, D: Dim> Track<'t, 'w, D> {
    #[inline(always)]
    pub fn walls(&self) -> &'t Walls<'w, D> {
        self.walls
    }

    #[inline(always)]
    pub fn body(&self) -> &'w Body<D> {
        self.body
    }

    /// Where it ends so far.
    #[inline(always)]
    pub fn pose(&self) -> &Pose<D> {
        &self.pose
    }

    /// The fraction of the step at which it ends so far.
    #[inline(always)]
    pub fn time(&self) -> f64 {
        self.time
    }

    #[inline(always)]
    pub fn stretches(&self) -> &[Stretch<D>] {
        &self.tracks.stretches[self.first..]
    }

    /// Adds as much of a proposal as is safe.
    #[inline(always)]
    pub fn extend(
        &mut self,
        proposal: &Proposal<D>,
        heading: Heading<D>,
        adviser: &mut impl Adviser<'w, D>,
    ) -> Verdict {
        let (leg, verdict) = certify(self.walls, self.body, &self.leg_of(proposal), adviser);
        self.push(Stretch { leg, heading });
        verdict
    }

    /// The way to move a body that the promise does not cover: a sensor, or a dynamic body under discrete detection.
    /// `None` for any other.
    #[inline(always)]
    pub fn unguarded(&mut self) -> Option<UnguardedTrack<'_, 't, 'w, D>> {
        let discrete = self.walls.context().discrete && self.body.kind == BodyKind::Dynamic;
        (self.body.sensor || discrete).then_some(UnguardedTrack(self))
    }

    /// Takes back all but the first `count` stretches.
    pub fn truncate(&mut self, count: usize) {
        self.tracks.stretches.truncate(self.first + count);
        self.find_end();
    }

    /// Files it under its rank.
    #[inline(always)]
    pub fn close(self) {
        if self.stretches().is_empty() {
            self.tracks.stretches.push(Stretch::passive(Leg::resting(self.body).until(0.0)));
        }
        let sightings = self.walls.take_sightings();
        let closed = ClosedTrack {
            body: self.body.id,
            stretches: self.first as u32..self.tracks.stretches.len() as u32,

            revision: self.revision.or(sightings.moving_wall.then(|| self.walls.view.drives.revision())),
            met_hooks: self.met_hooks || sightings.hooks,
        };
        put(&mut self.tracks.list, self.rank, closed);
    }

    /// Time neither runs backward nor past the end of the step.
    #[inline(always)]
    fn leg_of(&self, proposal: &Proposal<D>) -> Leg<D> {
        Leg::new(self.pose, proposal.motion, [self.time, proposal.until.min(1.0).max(self.time)])
    }

    #[inline(always)]
    fn push(&mut self, stretch: Stretch<D>) {
        self.pose = stretch.leg.end();
        self.time = stretch.leg.span()[1];
        self.tracks.stretches.push(stretch);
    }

    fn find_end(&mut self) {
        let last = self.stretches().last().map(|last| last.leg);
        self.pose = last.map_or(*self.body.pose, |leg| leg.end());
        self.time = last.map_or(0.0, |leg| leg.span()[1]);
    }
}

/// A track that grows without a certificate. See [`Track::unguarded`].
pub(crate) struct UnguardedTrack<'u, 't, 'w, D: Dim>(&'u mut Track<'t, 'w, D>);

impl<D: Dim> UnguardedTrack<'_, '_, '_, D> {
    pub fn extend(self, proposal: &Proposal<D>, heading: Heading<D>) {
        self.0.push(Stretch { leg: self.0.leg_of(proposal), heading });
    }
}

/// A whole step of one body that a [corridor](super::Corridor) has cleared.
pub(crate) struct ClearStep<D: Dim> {
    pub(super) body: BodyId,
    pub(super) leg: Leg<D>,
}

impl<D: Dim> ClearStep<D> {
    #[inline(always)]
    pub fn leg(&self) -> &Leg<D> {
        &self.leg
    }

    /// Moves the body for which it was cleared, if that is still where it was.
    #[inline(always)]
    pub fn arrive(self, body: &mut Body<D>) {
        if self.body == body.id && *self.leg.start() == *body.pose {
            body.pose = Placement(self.leg.end());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::D2;
    use crate::d2::{BodyDef, Settings, Shape, World};
    use crate::glam::DVec2;
    use crate::guard::WallPiece;
    use muro_geometry::raw::{Motion, Moving};

    /// Never sees a reason to stop.
    struct Reckless;

    impl Adviser<'_, D2> for Reckless {
        fn advise(&mut self, _: usize, _: [&Moving<D2>; 2], _: &WallPiece<D2>, _: f64) -> (f64, DVec2) {
            (f64::INFINITY, DVec2::NAN)
        }

        fn stop_at(&mut self, _: f64) -> f64 {
            f64::INFINITY
        }
    }

    /// Lets `make` make the track of a ball of radius 0.5 at the origin, 2 m from a wall, and moves ball number `moved`
    /// by it. Returns whether that arrived, and where it then is.
    fn arrival(settings: Settings, moved: usize, make: impl Fn(&mut Track<D2>)) -> (bool, f64) {
        let mut world = World::with_settings(settings).unwrap();
        let ball = BodyDef::dynamic(Shape::ball(0.5).unwrap());
        world.add(ball.clone()).unwrap();
        world.add(ball).unwrap();
        world.add(BodyDef::fixed(Shape::aabb([2.0, -9.0], [2.1, 9.0]).unwrap())).unwrap();
        let (mut tracks, drives, context) = (Tracks::default(), Drives::default(), world.context());
        let walls = world.view(&context, &drives, &()).walls();
        let mut track = tracks.start(0, &walls, &world.bodies[0]);
        make(&mut track);
        track.close();
        let mut body = world.bodies[moved].clone();
        (tracks.arrive(0, &mut body, &drives), body.position().x)
    }

    fn go(distance: f64, until: f64) -> Proposal<D2> {
        Proposal { motion: Motion::straight(DVec2::X * distance), until }
    }

    #[test]
    fn only_a_finished_track_of_its_own_moves_a_body_and_never_through_a_wall() {
        let extend = |moved, proposal| {
            arrival(Settings::new(), moved, |track| _ = track.extend(&proposal, Heading::default(), &mut Reckless))
        };
        assert_eq!(extend(0, go(1.0, 1.0)), (true, 1.0));
        assert_eq!(extend(0, go(1.0, 0.5)), (false, 1.0));
        assert_eq!(extend(1, go(1.0, 1.0)), (false, 0.0));
        let (finished, x) = extend(0, go(100.0, 7.0));
        assert!(!finished && (1.5..1.51).contains(&x), "{x}");
    }

    #[test]
    fn a_solid_body_moves_unguarded_only_under_discrete_detection() {
        let jump =
            |track: &mut Track<D2>| _ = track.unguarded().map(|own| own.extend(&go(9.0, 1.0), Heading::default()));
        assert_eq!(arrival(Settings::new(), 0, jump), (false, 0.0));
        assert_eq!(arrival(Settings::new().detection(crate::Detection::Discrete), 0, jump), (true, 9.0));
    }
}
