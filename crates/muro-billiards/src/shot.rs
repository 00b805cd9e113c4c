//! The result of a simulation.

use std::sync::OnceLock;

use glam::{DQuat, DVec2};

use crate::ball::{Ball, Phase};
use crate::event::{Event, EventKind};
use crate::motion::Motion;
use crate::orientation::turned;

/// A whole shot: its events, and every ball's state at any time.
///
/// Times are seconds since the shot began, and are clamped to the shot. At the moment of an impact a ball has the
/// state that follows it. Methods that take a ball's index give nothing if there is no such ball.
#[derive(Clone, Debug)]
pub struct Shot {
    tracks: Vec<Track>,
    events: Vec<Event>,
    duration: f64,
}

/// One ball's motions, in order. There is at least one, and the first starts at zero.
#[derive(Clone, Debug)]
struct Track {
    motions: Vec<Motion>,
    first_orientation: DQuat,
    /// At the start of each motion. A computer player never asks, so never pays.
    orientations: OnceLock<Vec<DQuat>>,
}

impl Track {
    fn index_at(&self, time: f64) -> usize {
        self.motions.partition_point(|motion| motion.start <= time) - 1
    }

    fn motion_at(&self, time: f64) -> &Motion {
        &self.motions[self.index_at(time)]
    }

    fn ball_at(&self, time: f64) -> Ball {
        let orientations = self.orientations.get_or_init(|| {
            let mut orientations = vec![self.first_orientation];
            for (index, pair) in self.motions.windows(2).enumerate() {
                orientations.push(turned(orientations[index], &pair[0], pair[1].start));
            }
            orientations
        });
        let index = self.index_at(time);
        let motion = &self.motions[index];
        Ball { orientation: turned(orientations[index], motion, time), ..motion.ball_at(time) }
    }
}

impl Shot {
    pub(crate) fn new(start: &[Ball], motions: Vec<Vec<Motion>>, events: Vec<Event>, duration: f64) -> Self {
        let track = |(ball, motions): (&Ball, _)| Track {
            motions,
            first_orientation: ball.orientation,
            orientations: OnceLock::new(),
        };
        Self { tracks: start.iter().zip(motions).map(track).collect(), events, duration }
    }

    /// Seconds until the last ball stops moving and spinning, or until the shot was cut short.
    pub fn duration(&self) -> f64 {
        self.duration
    }

    /// Whether every ball has stopped travelling. A preview or a time limit can end a shot before that.
    pub fn is_finished(&self) -> bool {
        self.tracks.iter().all(|track| !track.motion_at(self.duration).is_travelling())
    }

    /// Everything that happened, in order. A contact is listed once an instant, however often the impact crosses it.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The first ball that this one touched, whichever of them was moving.
    pub fn first_hit(&self, ball: usize) -> Option<usize> {
        self.events.iter().find_map(|event| match event.kind {
            EventKind::BallHit { other, .. } if event.ball == ball => Some(other),
            EventKind::BallHit { other, .. } if other == ball => Some(event.ball),
            _ => None,
        })
    }

    /// Each ball potted in this shot and its pocket, in the order in which they dropped.
    pub fn potted(&self) -> impl Iterator<Item = (usize, usize)> {
        self.events.iter().filter_map(|event| match event.kind {
            EventKind::Potted { pocket } => Some((event.ball, pocket)),
            _ => None,
        })
    }

    /// One ball's whole state. A potted ball stays where it dropped.
    pub fn ball_at(&self, ball: usize, time: f64) -> Option<Ball> {
        Some(self.tracks.get(ball)?.ball_at(self.clamp(time)))
    }

    /// Every ball's whole state, for drawing a frame.
    pub fn balls_at(&self, time: f64) -> Vec<Ball> {
        self.tracks.iter().map(|track| track.ball_at(self.clamp(time))).collect()
    }

    /// Every ball at the end, ready for the next shot.
    pub fn final_balls(&self) -> Vec<Ball> {
        self.balls_at(self.duration)
    }

    /// Where a ball is, or nothing once it is potted. Far cheaper than [`Shot::ball_at`], which works out its orientation.
    pub fn position_at(&self, ball: usize, time: f64) -> Option<DVec2> {
        let time = self.clamp(time);
        let motion = self.tracks.get(ball)?.motion_at(time);
        (motion.phase != Phase::Potted).then(|| motion.position_at(time))
    }

    /// What a ball is doing.
    pub fn phase_at(&self, ball: usize, time: f64) -> Option<Phase> {
        Some(self.tracks.get(ball)?.motion_at(self.clamp(time)).phase)
    }

    /// A ball's path as a polyline for drawing, within `tolerance` metres of the curve (a micrometre at best).
    pub fn path(&self, ball: usize, tolerance: f64) -> Vec<DVec2> {
        let Some(Track { motions, .. }) = self.tracks.get(ball) else { return Vec::new() };
        let ends = motions.iter().skip(1).map(|motion| motion.start).chain([self.duration]);
        let mut points = vec![motions[0].path.position];
        for (motion, end) in motions.iter().zip(ends).filter(|(motion, _)| motion.is_travelling()) {
            // A chord that spans a time t strays from a parabola by at most a t² / 8.
            let bend = if motion.phase == Phase::Sliding { motion.path.acceleration.length() } else { 0.0 };
            let duration = end - motion.start;
            let pieces = (duration * (bend / (8.0 * tolerance.max(1e-6))).sqrt()).ceil().max(1.0);
            let point = |piece| motion.path.position_at(duration * f64::from(piece) / pieces);
            points.extend((1..=pieces as u32).map(point));
        }
        points.dedup();
        points
    }

    fn clamp(&self, time: f64) -> f64 {
        if time > 0.0 { time.min(self.duration) } else { 0.0 }
    }
}
