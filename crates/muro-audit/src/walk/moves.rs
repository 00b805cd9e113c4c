//! The moves that a walker tries, played by the engine's character controller.

use std::collections::HashMap;

use muro::{Aabb, Dim, Vector};

use super::lattice::{Key, Lattice, level};
use crate::Gait;
use crate::error::Result;
use crate::field::{DEADLY_REACH, Field};
use crate::puppet::{Puppet, TICK_RATE};

/// No move takes more ticks than this, whatever the gait.
const LONGEST_MOVE: u32 = 4000;
/// How often the walker steps away from an edge underfoot, to find the middle of a tight hole.
const SHUFFLES: u32 = 24;
/// The most places along one line that are looked at for somewhere to jump to.
const MOST_AIMS: i32 = 64;

/// A move steers by where the walker is, so it can be played again from a slightly different start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Move<D: Dim> {
    /// Waits until it stands.
    Land,
    /// Heads for a point of the plan, in the air too.
    Walk(D::Vector),
    /// The same with a jump, rising straight up for `wait` ticks first.
    Jump { to: D::Vector, wait: u32 },
    /// Steps just clear of whatever edge holds it up.
    Drop,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum End {
    Stands,
    FallsOut,
    /// It touched a kill volume, or would on its way down.
    Dies,
    /// It neither found ground nor left the level in time.
    Hangs,
}

/// How a walk to the next place went.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Going {
    Easy,
    Blocked,
    Downward,
}

pub struct Walker<'l, D: Dim> {
    pub puppet: Puppet<D>,
    gait: Gait,
    lattice: &'l Lattice<D>,
    deadly: Option<&'l Field<'l, D>>,
    /// The height at which the probe comes to rest, from the top of a jump. It only saves casts.
    floors: HashMap<Key, Option<f64>>,
}

/// Told of each move that was played, while the walker is still where it ended.
pub type Tried<'t, D> = &'t mut dyn FnMut(Move<D>, End, &Puppet<D>);

impl<'l, D: Dim> Walker<'l, D> {
    pub fn new(puppet: Puppet<D>, gait: Gait, lattice: &'l Lattice<D>, deadly: Option<&'l Field<'l, D>>) -> Self {
        Self { puppet, gait, lattice, deadly, floors: HashMap::new() }
    }

    pub fn play(&mut self, action: Move<D>) -> Result<End> {
        let (to, wait, mut jump) = match action {
            Move::Land => (self.puppet.position(), 0, None),
            Move::Walk(to) => (to, 0, None),
            Move::Jump { to, wait } => (to, wait, Some(self.gait.jump_speed())),
            Move::Drop => return self.drop(),
        };
        let (mut has_flown, mut was_still) = (false, false);
        for tick in 0..LONGEST_MOVE {
            let before = self.puppet.position();
            let wish = if tick < wait { D::Vector::ZERO } else { level::<D>(to - before) * TICK_RATE };
            let walk = wish * f64::min(self.gait.speed / wish.length(), 1.0);
            self.puppet.tick(walk, jump.take())?;
            let (after, stands) = (self.puppet.position(), self.puppet.ground().is_some());
            let left = level::<D>(to - after).length();
            let is_stuck = (level::<D>(to - before).length() - left) * TICK_RATE <= 0.1 * walk.length();
            let is_still = (after - before).length() < 1e-6 * self.lattice.spacing;
            if self.dies(before, after) {
                return Ok(End::Dies);
            } else if after.at(1) < self.lattice.abyss {
                return Ok(End::FallsOut);
            } else if stands && (has_flown || is_stuck || left < 0.02 * self.lattice.spacing) {
                return Ok(End::Stands);
            } else if is_still && was_still {
                break;
            }
            (has_flown, was_still) = (has_flown || !stands, is_still);
        }
        Ok(End::Hangs)
    }

    /// Whether a tick's move touches a kill volume. Once the probe is under the level, the rest of its fall counts too.
    fn dies(&self, before: D::Vector, after: D::Vector) -> bool {
        let Some(deadly) = self.deadly else { return false };
        let drop = if after.at(1) < self.lattice.abyss { after.at(1) - deadly.bounds.min.at(1) } else { 0.0 };
        let (bottom, least) = (after - D::Vector::axis(1) * drop.max(0.0), DEADLY_REACH * deadly.radius);
        !(deadly.is_clear(before, after, least) && deadly.is_clear(after, bottom, least))
    }

    /// The step that takes the probe just clear of the edge that it stands on, if it stands on one.
    fn off_edge(&self) -> Option<D::Vector> {
        let (ground, radius) = (self.puppet.ground()?, self.lattice.radius);
        let offset = level::<D>(self.puppet.position() - ground.point);
        let away = offset.unit().filter(|_| offset.length() > 1e-3 * radius)?;
        // A slope touches off centre too, but it has the same normal a little farther on.
        let farther = self.puppet.beneath(self.puppet.position() + away * (0.2 * radius));
        let is_slope = farther.is_some_and(|hit| (level::<D>(hit.normal) - offset / radius).length() < 0.05);
        (!is_slope).then(|| away * (1.03 * radius) - offset)
    }

    fn drop(&mut self) -> Result<End> {
        let height = self.puppet.position().at(1);
        for _ in 0..SHUFFLES {
            let Some(step) = self.off_edge() else { break };
            let before = self.puppet.position();
            let end = self.play(Move::Walk(before + step))?;
            let after = self.puppet.position();
            let is_done = height - after.at(1) > 2.0 * self.lattice.radius + self.gait.step_height;
            if end != End::Stands || is_done || (after - before).length() < 1e-3 * self.lattice.radius {
                return Ok(end);
            }
        }
        Ok(End::Stands)
    }

    fn attempt(&mut self, from: D::Vector, action: Move<D>, tried: Tried<D>) -> Result<End> {
        self.puppet.place(from)?;
        if action == Move::Drop {
            self.play(Move::Land)?;
        }
        let end = self.play(action)?;
        tried(action, end, &self.puppet);
        Ok(end)
    }

    /// Tries the moves that are likely to get somewhere new from a place.
    pub fn explore(&mut self, from: D::Vector, tried: Tried<D>) -> Result<()> {
        let mut is_easy = true;
        for (index, &way) in self.lattice.ways().iter().enumerate() {
            // On open ground, two straight steps do for a diagonal one.
            let going = if index < 4 || !is_easy { self.step(from, way, tried)? } else { Going::Easy };
            is_easy &= going == Going::Easy;
            let far = self.lattice.ahead(from, way, self.range(way));
            if going == Going::Downward {
                self.attempt(from, Move::Walk(far), tried)?;
            }
            if self.gait.jump_height > 0.0 {
                if going != Going::Easy {
                    self.attempt(from, Move::Jump { to: far, wait: 0 }, tried)?;
                }
                let farthest = if going == Going::Easy { 2 } else { self.range(way) };
                self.jump_to_new_ground(from, way, farthest, tried)?;
            }
        }
        if self.floor(from, [0, 0], 0).is_some_and(|floor| floor > from.at(1) + self.gait.step_height) {
            self.attempt(from, Move::Jump { to: from, wait: 0 }, tried)?;
        }
        self.puppet.place(from)?;
        self.play(Move::Land)?;
        if self.off_edge().is_some() {
            self.attempt(from, Move::Drop, tried)?;
        }
        Ok(())
    }

    /// Tries every move, however unlikely, before a place is called a trap.
    pub fn struggle(&mut self, from: D::Vector, tried: Tried<D>) -> Result<()> {
        for &way in self.lattice.ways() {
            for steps in [2, 4, self.range(way)] {
                let to = self.lattice.ahead(from, way, steps);
                self.attempt(from, Move::Walk(to), tried)?;
                if self.gait.jump_height > 0.0 {
                    self.attempt(from, Move::Jump { to, wait: 0 }, tried)?;
                    self.attempt(from, Move::Jump { to, wait: self.wait(from, to) }, tried)?;
                }
            }
        }
        Ok(())
    }

    fn step(&mut self, from: D::Vector, way: [i32; 2], tried: Tried<D>) -> Result<Going> {
        let to = self.lattice.ahead(from, way, 1);
        let end = self.attempt(from, Move::Walk(to), tried)?;
        let reached = self.puppet.position();
        let steepest = self.gait.step_height + 0.5 * self.lattice.spacing;
        Ok(match end {
            End::Stands if level::<D>(to - reached).length() > 0.1 * self.lattice.spacing => Going::Blocked,
            End::Stands if from.at(1) - reached.at(1) <= steepest => Going::Easy,
            _ => Going::Downward,
        })
    }

    /// Aims a jump at each place along a line where ground begins that could not be walked onto.
    fn jump_to_new_ground(&mut self, from: D::Vector, way: [i32; 2], farthest: i32, tried: Tried<D>) -> Result<()> {
        let (mut last, walkable) = (Some(from.at(1)), self.gait.step_height + self.lattice.spacing);
        for steps in (1..=farthest).step_by(1 + (farthest / MOST_AIMS) as usize) {
            let floor = self.floor(from, way, steps);
            if floor.is_some_and(|floor| last.is_none_or(|last| floor > last + walkable)) {
                let to = self.lattice.ahead(from, way, steps + i32::from(steps == 1));
                self.attempt(from, Move::Jump { to, wait: self.wait(from, to) }, tried)?;
            }
            last = floor;
        }
        Ok(())
    }

    fn floor(&mut self, from: D::Vector, way: [i32; 2], steps: i32) -> Option<f64> {
        let top = self.lattice.ahead(from, way, steps) + D::Vector::axis(1) * self.gait.jump_height;
        let (key, puppet) = (self.lattice.key(top), &self.puppet);
        let above = self.lattice.centre(key) + D::Vector::axis(1) * self.lattice.spacing;
        let cast = || puppet.beneath(above).filter(|hit| hit.distance > 0.0).map(|hit| above.at(1) - hit.distance);
        *self.floors.entry(key).or_insert_with(cast)
    }

    /// How many steps of the lattice a jump covers, if it ends a little lower than it began.
    fn range(&self, way: [i32; 2]) -> i32 {
        let fall = self.gait.fall_time(3.0 * self.gait.jump_height.max(self.lattice.radius));
        let stride = self.lattice.spacing * f64::from(way[0].abs() + way[1].abs()).sqrt();
        ((self.gait.fall_time(self.gait.jump_height) + fall) * self.gait.speed / stride).clamp(3.0, 1e6) as i32
    }

    /// A box around all that a jump from within `region` could land on.
    pub fn jump_bounds(&self, region: &Aabb<D>) -> Aabb<D> {
        let (up, grown) = (D::Vector::axis(1), region.grown(f64::from(self.range([1, 0])) * self.lattice.spacing));
        let top = region.max.at(1) + self.gait.jump_height + self.gait.step_height + self.lattice.radius;
        Aabb { min: level::<D>(grown.min) + up * self.lattice.abyss, max: level::<D>(grown.max) + up * top }
    }

    /// The ticks to rise first, so as to arrive at the top of the jump.
    fn wait(&self, from: D::Vector, to: D::Vector) -> u32 {
        let travel = level::<D>(to - from).length() / self.gait.speed;
        ((self.gait.fall_time(self.gait.jump_height) - travel) * TICK_RATE) as u32
    }
}
