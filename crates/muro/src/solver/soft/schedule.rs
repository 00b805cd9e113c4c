//! Which links make a batch, and which thread takes it.
//!
//! No two batches of a colour share a body, so the threads divide each colour among them and wait for one another at its end. The
//! batches are the same for any number of threads, and so are the bits.

use super::problem::{COLOURS, Quad, SoftLink, colour_of};
use crate::base::Threads;
use crate::base::tolerance::{LEAST_SHARED_BATCHES, LEAST_SHARED_LINKS};
use std::cell::Cell;
use std::ops::Range;

/// The links of one batch, in the sorted list.
#[derive(Clone, Debug)]
pub struct Lot {
    pub links: Range<usize>,
    /// That of its last link, which has the most points.
    pub group: u16,
    /// A member of its own that stands for everything fixed, so that no two threads write to the same one.
    pub ground: u32,
}

/// Lots that are solved before the threads wait for one another.
#[derive(Clone, Debug)]
struct Stage {
    lots: Range<usize>,
    /// They are of one colour, and are divided. Otherwise the first hand takes them all.
    is_shared: bool,
}

#[derive(Debug, Default)]
pub struct Schedule {
    lots: Vec<Lot>,
    stages: Vec<Stage>,
    hands: usize,
}

/// What one hand is to do in a stage.
#[derive(Clone, Copy)]
pub struct Turn<'a> {
    pub stage: usize,
    lots: &'a [Lot],
    hand: usize,
    hands: usize,
}

/// The members' velocities during a stage.
struct Velocities<'a>(&'a [Cell<Quad>]);

// SAFETY: only `Schedule::run` makes one, for one stage. Several hands work on a stage only if its lots have one colour, and each
// lot goes to one hand. Links of one colour share no member that moves, a moving wall has a member for each of its links, and each lot
// has its own ground. A hand touches only the members of its lots, so no cell is touched by two threads.
#[expect(unsafe_code, reason = "atomic numbers cannot be loaded into lanes")]
unsafe impl Sync for Velocities<'_> {}

impl<'a> Velocities<'a> {
    fn cells(&self) -> &'a [Cell<Quad>] {
        self.0
    }
}

impl Schedule {
    /// Divides sorted `links` among the threads. Returns how many members there are with the lots' grounds.
    pub fn arrange(&mut self, links: &[SoftLink], members: usize, threads: &Threads) -> usize {
        self.hands = (links.len() / LEAST_SHARED_LINKS).clamp(1, threads.count());
        self.lots.clear();
        self.stages.clear();
        let mut first = 0;
        while let Some(colour) = links.get(first).map(SoftLink::colour) {
            let (start, width) = (self.lots.len(), if colour == COLOURS { 1 } else { 8 });
            for lot in links[first..][..links[first..].partition_point(|link| link.colour() == colour)].chunks(width) {
                let ground = (members + self.lots.len()) as u32;
                self.lots.push(Lot { links: first..first + lot.len(), group: lot[lot.len() - 1].group, ground });
                first += lot.len();
            }
            let is_shared = self.hands > 1 && width > 1 && self.lots.len() - start >= LEAST_SHARED_BATCHES;
            match self.stages.last_mut() {
                Some(last) if !(last.is_shared || is_shared) => last.lots.end = self.lots.len(),
                _ => self.stages.push(Stage { lots: start..self.lots.len(), is_shared }),
            }
        }
        members + self.lots.len()
    }

    /// How many threads take part.
    pub fn hands(&self) -> usize {
        self.hands
    }

    /// Goes through the stages in order.
    ///
    /// # Safety
    ///
    /// `work` may touch only those velocities that belong to the lots of its turn.
    #[expect(unsafe_code, reason = "the threads share the velocities")]
    pub unsafe fn run<H: Send>(
        &self,
        threads: &Threads,
        hands: &mut [H],
        velocities: &mut [Quad],
        work: impl Fn(&mut H, Turn, &[Cell<Quad>]) + Sync,
    ) {
        let velocities = Velocities(Cell::from_mut(velocities).as_slice_of_cells());
        for (stage, Stage { lots, is_shared }) in self.stages.iter().enumerate() {
            let count = if *is_shared { self.hands } else { 1 };
            let lots = &self.lots[lots.clone()];
            threads.each(&mut hands[..count], |hand, own| {
                work(own, Turn { stage, lots, hand, hands: count }, velocities.cells());
            });
        }
    }
}

impl<'a> Turn<'a> {
    /// Its lots, up to `most` at a time that share no body and have equally many points. Each hand takes the same share of every
    /// group, whose links are in order of id, and so mostly keeps to the same bodies.
    pub fn runs(self, most: usize) -> impl Iterator<Item = &'a [Lot]> {
        self.lots.chunk_by(|a, b| a.group == b.group).flat_map(move |group| {
            let own = &group[group.len() * self.hand / self.hands..group.len() * (self.hand + 1) / self.hands];
            own.chunks(if colour_of(group[0].group) == COLOURS { 1 } else { most })
        })
    }
}
