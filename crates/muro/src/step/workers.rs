//! Splits a stage's bodies among threads. Each share writes to lists of its own, which are then joined in order, so
//! the result does not depend on how the work was split.

use super::contacts::Contacts;
use super::impact::Impact;
use super::near::Near;
use super::path::Paths;
use super::projection::Row;
use super::team::{LEAST_SHARE, Team};
use crate::character::Plane;
use crate::{Dim, Error};
use std::ops::Range;

/// Lists that one body's work needs for a moment.
#[derive(Debug, Default)]
pub(crate) struct Tools<'w, D: Dim> {
    pub near: Vec<Near<'w, D>>,
    pub impact: Impact<D>,
    pub planes: Vec<Plane<D>>,
    pub rows: Vec<Row<D::Vector>>,
}

impl<D: Dim> Tools<'_, D> {
    /// Lends the lists to work that borrows the world.
    pub fn lend<'w, R>(stored: &mut Tools<'static, D>, work: impl FnOnce(&mut Tools<'w, D>) -> R) -> R {
        let mut tools: Tools<'w, D> = std::mem::take(stored).emptied();
        let result = work(&mut tools);
        *stored = tools.emptied();
        result
    }

    fn emptied<'other>(self) -> Tools<'other, D> {
        // Collecting a vector's own iterator reuses its memory.
        let near = self.near.into_iter().map_while(|_| None).collect();
        Tools { near, impact: self.impact, planes: self.planes, rows: self.rows }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Worker<D: Dim> {
    pub tools: Tools<'static, D>,
    pub contacts: Contacts,
    pub paths: Paths<D>,
}

#[derive(Debug, Default)]
pub(crate) struct Workers<D: Dim> {
    shares: Vec<Worker<D>>,
    pub team: Team,
}

impl<D: Dim> Workers<D> {
    pub fn new(threads: usize) -> Result<Self, Error> {
        Ok(Self { shares: Vec::new(), team: Team::new(threads)? })
    }

    /// The first worker, for work that is done in order.
    pub fn lead(&mut self) -> &mut Worker<D> {
        if self.shares.is_empty() {
            self.shares.push(Worker::default());
        }
        &mut self.shares[0]
    }

    /// Runs `work` on consecutive shares of `0..count`, and returns their workers in order.
    pub fn run(&mut self, count: usize, work: impl Fn(Range<usize>, &mut Worker<D>) + Sync) -> &mut [Worker<D>] {
        self.team.share(&mut self.shares, count, LEAST_SHARE, work)
    }
}
