//! Threads, progress and stopping.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

/// How far an audit has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// What it is doing, in words.
    pub stage: &'static str,
    /// How much of that is done.
    pub done: usize,
    /// How much of it is known so far. It grows as the search finds more.
    pub known: usize,
}

pub(crate) type Watcher<'a> = &'a mut dyn FnMut(Progress) -> ControlFlow<()>;

/// Shares out work so that no result depends on the number of threads.
pub(crate) struct Crew<'a> {
    pub threads: usize,
    watcher: RefCell<Watcher<'a>>,
    stopped: Cell<bool>,
}

impl<'a> Crew<'a> {
    pub fn new(threads: usize, watcher: Watcher<'a>) -> Self {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let threads = if threads == 0 { cores() } else { threads };
        Self { threads, watcher: RefCell::new(watcher), stopped: Cell::new(false) }
    }

    /// Reports progress. False from the first time that the watcher asks to stop.
    pub fn goes_on(&self, stage: &'static str, done: usize, known: usize) -> bool {
        let answer = self.watcher.borrow_mut()(Progress { stage, done, known });
        self.stopped.set(self.stopped.get() || answer.is_break());
        !self.stopped.get()
    }

    pub fn map<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
        map_with(&mut vec![(); self.threads], items, |(), item| work(item))
    }
}

/// The results of `work` in the order of the items, from one thread for each set of tools.
pub(crate) fn map_with<W: Send, T: Sync, R: Send>(
    tools: &mut [W],
    items: &[T],
    work: impl Fn(&mut W, &T) -> R + Sync,
) -> Vec<R> {
    let (size, next) = (items.len().div_ceil(16 * tools.len()).max(1), AtomicUsize::new(0));
    let take_turns = |tool: &mut W| {
        let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let chunks = turns.map_while(|turn| Some((turn, items.chunks(size).nth(turn)?)));
        chunks.map(|(turn, chunk)| (turn, chunk.iter().map(|item| work(tool, item)).collect())).collect()
    };
    let mut done: Vec<(usize, Vec<R>)> = std::thread::scope(|scope| {
        let (own, others) = tools.split_at_mut(1);
        // Where a thread cannot be had, as on the web, the others do its share.
        let start = |tool| std::thread::Builder::new().spawn_scoped(scope, || take_turns(tool)).ok();
        let threads: Vec<_> = others.iter_mut().take(items.len().saturating_sub(1)).filter_map(start).collect();
        let mut done: Vec<_> = take_turns(&mut own[0]);
        for thread in threads {
            done.append(&mut thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        done
    });
    done.sort_unstable_by_key(|chunk| chunk.0);
    done.into_iter().flat_map(|chunk| chunk.1).collect()
}
