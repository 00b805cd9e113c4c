//! The time scrubber. It keeps the controls of each tick and a checkpoint now and then, and simulates the rest again,
//! which gives the same bits.

use std::any::Any;
use std::collections::VecDeque;

use crate::Result;
use crate::exhibit::{Exhibit, Input};

/// Ticks between checkpoints, and so the most that a seek simulates.
const STRIDE: usize = 15;
/// How many ticks back the scrubber reaches.
const REACH: usize = 120 * STRIDE;

/// An exhibit with its recent past.
pub struct Timeline {
    exhibit: Box<dyn Exhibit>,
    /// The tick of the first checkpoint.
    first: u64,
    /// One for each `STRIDE` ticks from `first` on.
    checkpoints: VecDeque<Box<dyn Any>>,
    inputs: VecDeque<Input>,
    /// How many of the inputs the exhibit has had.
    done: usize,
}

impl Timeline {
    pub fn new(exhibit: Box<dyn Exhibit>) -> Self {
        Self { checkpoints: [exhibit.save()].into(), exhibit, first: 0, inputs: VecDeque::new(), done: 0 }
    }

    pub fn exhibit(&self) -> &dyn Exhibit {
        &*self.exhibit
    }

    pub fn first(&self) -> u64 {
        self.first
    }

    pub fn tick(&self) -> u64 {
        self.first + self.done as u64
    }

    pub fn last(&self) -> u64 {
        self.first + self.inputs.len() as u64
    }

    /// In the past it replays what happened, unless the visitor acts or the sliders stand elsewhere: that starts another
    /// future.
    pub fn step(&mut self, input: Input) -> Result {
        if input.is_idle() && self.inputs.get(self.done).is_some_and(|recorded| recorded.knobs == input.knobs) {
            return self.replay();
        }
        self.inputs.truncate(self.done);
        self.checkpoints.truncate(self.done / STRIDE + 1);
        self.inputs.push_back(input);
        self.replay()?;
        if self.done.is_multiple_of(STRIDE) {
            self.checkpoints.push_back(self.exhibit.save());
        }
        if self.done == REACH + STRIDE {
            self.checkpoints.pop_front();
            self.inputs.drain(..STRIDE);
            (self.first, self.done) = (self.first + STRIDE as u64, REACH);
        }
        Ok(())
    }

    /// Goes to a tick, or as near as the record reaches.
    pub fn seek(&mut self, tick: u64) -> Result {
        let wanted = (tick.clamp(self.first, self.last()) - self.first) as usize;
        let checkpoint = (wanted / STRIDE).min(self.checkpoints.len() - 1);
        self.exhibit.restore(&*self.checkpoints[checkpoint]);
        self.done = checkpoint * STRIDE;
        (self.done..wanted).try_for_each(|_| self.replay())
    }

    fn replay(&mut self) -> Result {
        self.done += 1;
        self.exhibit.step(&self.inputs[self.done - 1])
    }
}
