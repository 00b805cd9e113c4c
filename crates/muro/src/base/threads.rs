//! The threads of a world. Without the feature `threads`, or with too little work, the caller does it all.

use super::error::Error;
#[cfg(feature = "threads")]
use crate::base::tolerance::LEAST_SHARE;
use std::ops::Range;
#[cfg(feature = "threads")]
use {rayon::prelude::*, std::sync::Arc};

#[derive(Clone, Debug, Default)]
pub(crate) struct Threads {
    #[cfg(feature = "threads")]
    pool: Option<Arc<rayon::ThreadPool>>,
}

#[cfg_attr(not(feature = "threads"), expect(unused_variables, reason = "there is nobody to share with"))]
impl Threads {
    pub fn new(threads: usize) -> Result<Self, Error> {
        #[cfg(feature = "threads")]
        if threads != 1 {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
            return Ok(Self { pool: Some(Arc::new(pool.or(Err(Error::THREADS_NOT_STARTED))?)) });
        }
        Ok(Self::default())
    }

    /// The pool and the number of shares, if `count` items make two of at least `least`.
    #[cfg(feature = "threads")]
    fn split(&self, count: usize, least: usize) -> Option<(&rayon::ThreadPool, usize)> {
        let pool = self.pool.as_deref()?;
        // From outside the pool, its threads have to be woken first.
        let least = if pool.current_thread_index().is_some() { least } else { least.max(LEAST_SHARE) };
        (count >= 2 * least).then(|| (pool, usize::min(4 * pool.current_num_threads(), count / least)))
    }

    /// Whether `count` items would be split.
    pub fn would_split(&self, count: usize) -> bool {
        #[cfg(feature = "threads")]
        return self.split(count, LEAST_SHARE).is_some();
        #[cfg(not(feature = "threads"))]
        false
    }

    /// How many threads there are.
    pub fn count(&self) -> usize {
        #[cfg(feature = "threads")]
        return self.pool.as_ref().map_or(1, |pool| pool.current_num_threads());
        #[cfg(not(feature = "threads"))]
        1
    }

    /// Runs `work` on each of a few large items, with its index.
    pub fn each<T: Send>(&self, items: &mut [T], work: impl Fn(usize, &mut T) + Sync) {
        #[cfg(feature = "threads")]
        if let Some(pool) = self.pool.as_ref().filter(|_| items.len() > 1) {
            return pool.install(|| items.par_iter_mut().enumerate().for_each(|(index, item)| work(index, item)));
        }
        items.iter_mut().enumerate().for_each(|(index, item)| work(index, item));
    }

    /// Runs work on `count` items on one of the pool's own threads, so that its stages need not wait for one to wake.
    pub fn host(&self, count: usize, work: impl FnOnce() + Send) {
        #[cfg(feature = "threads")]
        if let Some((pool, _)) = self.split(count, LEAST_SHARE) {
            return pool.install(work);
        }
        work();
    }

    /// Runs `work` on consecutive shares of `0..count`, each with an output of its own, and returns those in order.
    /// A share has at least `least` items.
    pub fn share<'a, T: Default + Send>(
        &self,
        outputs: &'a mut Vec<T>,
        count: usize,
        least: usize,
        work: impl Fn(Range<usize>, &mut T) + Sync,
    ) -> &'a mut [T] {
        #[cfg(feature = "threads")]
        if let Some((pool, shares)) = self.split(count, least) {
            outputs.resize_with(shares.max(outputs.len()), T::default);
            let share = |(i, output): (usize, &mut T)| work(count * i / shares..count * (i + 1) / shares, output);
            pool.install(|| outputs[..shares].par_iter_mut().enumerate().for_each(share));
            return &mut outputs[..shares];
        }
        outputs.resize_with(outputs.len().max(1), T::default);
        work(0..count, &mut outputs[0]);
        &mut outputs[..1]
    }

    /// Runs `work` on matching runs of two lists of one length, with the index at which each run starts.
    pub fn edit<A: Send, B: Send>(&self, a: &mut [A], b: &mut [B], work: impl Fn(usize, &mut [A], &mut [B]) + Sync) {
        #[cfg(feature = "threads")]
        if let Some((pool, shares)) = self.split(a.len(), LEAST_SHARE) {
            let length = a.len().div_ceil(shares);
            let runs = a.par_chunks_mut(length).zip(b.par_chunks_mut(length)).enumerate();
            return pool.install(|| runs.for_each(|(i, (a, b))| work(i * length, a, b)));
        }
        work(0, a, b);
    }
}
