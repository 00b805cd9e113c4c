//! The event loop.
//!
//! Each ball holds one forecast: the first thing that will happen to it if no other ball changes course. It is made
//! anew whenever the ball's motion changes, so of any two balls the one that changed last has looked at the pair. A
//! forecast about a ball that has since changed course is made anew when it comes due.

use crate::ball::{Ball, Phase};
use crate::cluster::{Cluster, Obstacle};
use crate::error::Error;
use crate::event::{Event, EventKind};
use crate::motion::Motion;
use crate::physics::Physics;
use crate::roots::Bounds;
use crate::shot::Shot;
use crate::table::Table;
use crate::tolerance::{MAX_EVENTS, MAX_TIME, TOUCH};

#[derive(Clone, Copy)]
enum Cause {
    PhaseEnd,
    Cushion(usize),
    Pocket(usize),
    /// `motions` is how many the other ball had had when this was forecast.
    Ball {
        other: usize,
        motions: usize,
    },
}

#[derive(Clone, Copy)]
struct Forecast {
    time: f64,
    cause: Cause,
}

pub(crate) struct Engine<'a> {
    table: &'a Table,
    physics: &'a Physics,
    time_limit: Option<f64>,
    now: f64,
    motions: Vec<Motion>,
    forecasts: Vec<Forecast>,
    /// By ball, every motion so far, including the current one.
    tracks: Vec<Vec<Motion>>,
    events: Vec<Event>,
    cluster: Cluster<'a>,
}

impl<'a> Engine<'a> {
    /// The balls must have been checked.
    pub fn new(table: &'a Table, physics: &'a Physics, balls: &[Ball], time_limit: Option<f64>) -> Self {
        let motions: Vec<Motion> = balls.iter().map(|ball| Motion::new(ball, 0.0, physics)).collect();
        let mut engine = Self {
            table,
            physics,
            time_limit,
            now: 0.0,
            forecasts: Vec::new(),
            tracks: motions.iter().map(|&motion| vec![motion]).collect(),
            motions,
            events: Vec::new(),
            cluster: Cluster::new(table, physics, balls.len()),
        };
        engine.forecasts = (0..balls.len()).map(|ball| engine.forecast(ball)).collect();
        engine
    }

    /// Runs until the balls rest, the time limit comes or there have been this many impacts and pots.
    pub fn run(mut self, start: &[Ball], mut impacts: usize) -> Result<Shot, Error> {
        while impacts > 0 {
            let Some((ball, forecast)) = self.next_due() else {
                let unfinished = |motion: &Motion| motion.is_travelling() || motion.end.is_finite();
                match self.time_limit {
                    Some(limit) if self.motions.iter().any(unfinished) => self.now = limit,
                    None if self.motions.iter().any(Motion::is_travelling) => return Err(self.never_rests(MAX_TIME)),
                    _ => {}
                }
                break;
            };
            if self.events.len() >= MAX_EVENTS {
                return Err(self.never_rests(self.now));
            }
            self.now = forecast.time;
            impacts -= usize::from(self.happen(ball, forecast.cause));
        }
        Ok(Shot::new(start, self.tracks, self.events, self.now))
    }

    fn never_rests(&self, seconds: f64) -> Error {
        Error::NeverRests { seconds, events: self.events.len() }
    }

    fn last_moment(&self) -> f64 {
        self.time_limit.unwrap_or(MAX_TIME)
    }

    fn next_due(&self) -> Option<(usize, Forecast)> {
        let forecasts = self.forecasts.iter().copied().enumerate();
        let first = forecasts.reduce(|first, other| if other.1.time < first.1.time { other } else { first });
        first.filter(|(_, forecast)| forecast.time <= self.last_moment())
    }

    /// Carries out a forecast, and says whether it was an impact or a pot.
    fn happen(&mut self, ball: usize, cause: Cause) -> bool {
        match cause {
            Cause::PhaseEnd => {
                let motion = self.motions[ball].next(self.physics);
                self.change(ball, motion, EventKind::PhaseChange(motion.phase));
                return false;
            }
            Cause::Ball { other, motions } if self.tracks[other].len() != motions => {
                self.forecasts[ball] = self.forecast(ball);
                return false;
            }
            Cause::Ball { other, .. } => self.collide(ball, Obstacle::Ball(other)),
            Cause::Cushion(cushion) => self.collide(ball, Obstacle::Cushion(cushion)),
            Cause::Pocket(pocket) => {
                let motion = Motion::still(self.motions[ball].position_at(self.now), self.now, Phase::Potted);
                self.change(ball, motion, EventKind::Potted { pocket });
            }
        }
        true
    }

    fn change(&mut self, ball: usize, motion: Motion, kind: EventKind) {
        self.events.push(Event { time: self.now, ball, kind });
        self.motions[ball] = motion;
        self.tracks[ball].push(motion);
        self.forecasts[ball] = self.forecast(ball);
    }

    fn collide(&mut self, ball: usize, obstacle: Obstacle) {
        self.cluster.settle(self.now, ball, obstacle, &self.motions, &mut self.events);
        for &ball in self.cluster.members() {
            self.motions[ball] = self.cluster.outcome(ball, &self.motions[ball]);
            self.tracks[ball].push(self.motions[ball]);
        }
        for &ball in self.cluster.members() {
            self.forecasts[ball] = self.forecast(ball);
        }
    }

    fn forecast(&self, ball: usize) -> Forecast {
        let motion = &self.motions[ball];
        let mut first = Forecast { time: motion.end, cause: Cause::PhaseEnd };
        if motion.phase == Phase::Potted {
            return first;
        }
        if motion.is_travelling() {
            self.forecast_table(motion, &mut first);
        }
        let path = motion.path_from(self.now);
        for (other, theirs) in self.motions.iter().enumerate() {
            if other == ball || theirs.phase == Phase::Potted || !(motion.is_travelling() || theirs.is_travelling()) {
                continue;
            }
            let horizon = self.horizon(first.time.min(theirs.end));
            let relative = path.relative_to(&theirs.path_from(self.now));
            let touch = relative.first_touch(2.0 * self.physics.radius, horizon, |_| true);
            self.bring_forward(&mut first, touch, Cause::Ball { other, motions: self.tracks[other].len() });
        }
        first
    }

    fn forecast_table(&self, motion: &Motion, first: &mut Forecast) {
        let (path, radius) = (motion.path_from(self.now), self.physics.radius);
        let mut bounds = path.bounds(self.horizon(first.time));
        for (index, cushion) in self.table.cushions.iter().enumerate() {
            if cushion.bounds.is_near(&bounds, radius + TOUCH) {
                let hit = cushion.first_hit(&path, radius, self.horizon(first.time));
                self.bring_forward(first, hit, Cause::Cushion(index));
                bounds = path.bounds(self.horizon(first.time));
            }
        }
        for (index, pocket) in self.table.pockets().iter().enumerate() {
            if Bounds::around(pocket.centre, pocket.radius).is_near(&bounds, TOUCH) {
                let path = path.relative_to_point(pocket.centre);
                let drop = path.first_touch(pocket.radius, self.horizon(first.time), |_| true);
                self.bring_forward(first, drop, Cause::Pocket(index));
            }
        }
    }

    /// Seconds from now until `time` or the end of the run.
    fn horizon(&self, time: f64) -> f64 {
        time.min(self.last_moment()) - self.now
    }

    fn bring_forward(&self, first: &mut Forecast, delay: Option<f64>, cause: Cause) {
        if let Some(delay) = delay {
            *first = Forecast { time: (self.now + delay).min(first.time), cause };
        }
    }
}
