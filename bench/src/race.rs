//! Runs engines in turn on one workload, times them, and checks that they did the same work.

use crate::level::Level;
use anyhow::{Context, Result, ensure};

/// The length of a tick, in seconds.
pub const TICK: f32 = 1.0 / 60.0;
/// The name of Muro's entry in a race.
pub const MURO: &str = "Muro";
/// The name of Jolt's.
pub const JOLT: &str = "Jolt";
/// How many times each engine runs, unless a number is asked for.
const ROUNDS: usize = 3;

/// The item of a workload that counts things, and times nothing.
const UNTIMED: &str = "";

/// What the command line chose.
pub struct Setup {
    pub level: Level,
    pub rounds: Option<usize>,
    /// The one engine to run, if not all.
    pub only: Option<String>,
}

/// Notes the processor time of each closure that it is given, so that set-up and checks go untimed.
#[derive(Default)]
pub struct Stopwatch {
    laps: Vec<f64>,
    /// Work on several threads is timed by the clock on the wall instead.
    pub by_wall_clock: bool,
}

impl Stopwatch {
    pub fn time<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let (start, wall_start) = (thread_seconds(), std::time::Instant::now());
        let result = std::hint::black_box(work());
        self.laps.push(if self.by_wall_clock { wall_start.elapsed().as_secs_f64() } else { thread_seconds() - start });
        result
    }
}

fn thread_seconds() -> f64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `time` is a valid timespec.
    let status = unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
    assert_eq!(status, 0, "this system has no clock for a thread's processor time");
    time.tv_sec as f64 + time.tv_nsec as f64 * 1e-9
}

/// A number that shows what work an engine did.
pub struct Evidence {
    pub name: &'static str,
    pub value: f64,
    /// By what share it may differ from the first peer's. `None` if it is only shown.
    tolerance: Option<f64>,
    is_fault: bool,
}

impl Evidence {
    pub fn within(name: &'static str, value: f64, tolerance: f64) -> Self {
        Self { name, value, tolerance: Some(tolerance), is_fault: false }
    }

    pub fn shown(name: &'static str, value: f64) -> Self {
        Self { name, value, tolerance: None, is_fault: false }
    }

    /// A peer's faults are only shown, but [`Results::check_same_work`] allows Muro none.
    pub fn faults(name: &'static str, count: usize) -> Self {
        Self { is_fault: true, ..Self::shown(name, count as f64) }
    }

    /// How many bodies left the level.
    pub fn escaped(count: usize) -> Self {
        Self::faults("escaped", count)
    }
}

pub type Work = Result<Vec<Evidence>>;

/// An engine's name, and one run of the workload on it.
pub type Entry<'a> = (&'static str, &'a dyn Fn(&mut Stopwatch) -> Work);

/// An engine's fastest round.
pub struct Finish {
    pub engine: &'static str,
    /// The mean time for one item; NaN if nothing was timed.
    pub seconds: f64,
    /// The same in the slowest lap, if there were several.
    pub worst_seconds: Option<f64>,
    pub evidence: Vec<Evidence>,
}

pub struct Results {
    /// What a time is for, as in "a tick".
    pub item: &'static str,
    pub finishes: Vec<Finish>,
}

impl Setup {
    /// Interleaves the rounds, so that a busy spell of the machine falls on every engine.
    pub fn race(&self, item: &'static str, items_per_lap: usize, entries: &[Entry]) -> Result<Results> {
        self.race_for(self.rounds.unwrap_or(ROUNDS), item, items_per_lap, entries)
    }

    /// Runs each engine once, for its evidence alone.
    pub fn count(&self, entries: &[Entry]) -> Result<Results> {
        self.race_for(1, UNTIMED, 1, entries)
    }

    pub fn race_for(
        &self,
        rounds: usize,
        item: &'static str,
        items_per_lap: usize,
        entries: &[Entry],
    ) -> Result<Results> {
        let finish = |(engine, rounds): (_, Vec<Round>)| {
            let fastest = rounds.into_iter().min_by(|a, b| mean(&a.laps).total_cmp(&mean(&b.laps)))?;
            let laps: Vec<_> = fastest.laps.iter().map(|lap| lap / items_per_lap as f64).collect();
            let worst_seconds = (laps.len() > 1).then(|| greatest(&laps));
            Some(Finish { engine, seconds: mean(&laps), worst_seconds, evidence: fastest.evidence })
        };
        Ok(Results { item, finishes: self.take_turns(rounds, entries)?.into_iter().filter_map(finish).collect() })
    }

    /// Each tick's fastest round counts, as the engines repeat themselves exactly. The first tick, in which an engine
    /// sets itself up, is never the worst.
    pub fn race_each_tick(&self, rounds: usize, entries: &[Entry]) -> Result<Results> {
        let finish = |(engine, rounds): (_, Vec<Round>)| {
            let Round { laps, evidence } = rounds.into_iter().reduce(Round::with_faster_laps)?;
            Some(Finish { engine, seconds: mean(&laps), worst_seconds: laps.get(1..).map(greatest), evidence })
        };
        let finishes = self.take_turns(rounds, entries)?.into_iter().filter_map(finish).collect();
        Ok(Results { item: "a tick", finishes })
    }

    fn take_turns(&self, rounds: usize, entries: &[Entry]) -> Result<Vec<(&'static str, Vec<Round>)>> {
        let entries: Vec<_> =
            entries.iter().filter(|(engine, _)| self.only.as_ref().is_none_or(|only| only == engine)).collect();
        ensure!(!entries.is_empty(), "it has no engine called {:?}", self.only.as_deref().unwrap_or_default());
        let mut records: Vec<_> = entries.iter().map(|&&(engine, _)| (engine, Vec::new())).collect();
        for _ in 0..rounds {
            for (&&(engine, run), (_, record)) in entries.iter().zip(&mut records) {
                let mut watch = Stopwatch::default();
                let evidence = run(&mut watch).context(engine)?;
                record.push(Round { laps: watch.laps, evidence });
            }
        }
        Ok(records)
    }
}

/// One run of one engine.
struct Round {
    laps: Vec<f64>,
    evidence: Vec<Evidence>,
}

impl Round {
    fn with_faster_laps(mut self, other: Self) -> Self {
        self.laps.iter_mut().zip(other.laps).for_each(|(own, other)| *own = own.min(other));
        self
    }
}

fn mean(laps: &[f64]) -> f64 {
    laps.iter().sum::<f64>() / laps.len() as f64
}

fn greatest(laps: &[f64]) -> f64 {
    laps.iter().copied().fold(0.0, f64::max)
}

impl Results {
    pub fn is_timed(&self) -> bool {
        self.item != UNTIMED
    }

    /// The first of Muro's entries.
    pub fn muro(&self) -> Option<&Finish> {
        self.finishes.iter().find(|finish| finish.engine.starts_with(MURO))
    }

    fn peers(&self) -> impl Iterator<Item = &Finish> {
        self.finishes.iter().filter(|finish| !finish.engine.starts_with(MURO))
    }

    pub fn fastest_peer(&self) -> Option<&Finish> {
        self.peers().filter(|_| self.is_timed()).min_by(|a, b| a.seconds.total_cmp(&b.seconds))
    }

    /// The fastest peer's time over Muro's.
    pub fn ratio(&self) -> Option<f64> {
        Some(self.fastest_peer()?.seconds / self.muro()?.seconds)
    }

    /// Joins races of one workload, once each has passed its own check.
    pub fn join(item: &'static str, races: impl IntoIterator<Item = Self>) -> Result<Self> {
        let mut finishes = Vec::new();
        for race in races {
            race.check_same_work()?;
            finishes.extend(race.finishes);
        }
        finishes.iter_mut().flat_map(|finish| &mut finish.evidence).for_each(|evidence| evidence.tolerance = None);
        Ok(Self { item, finishes })
    }

    pub fn check_same_work(&self) -> Result<()> {
        let Some(reference) = self.peers().next().or(self.finishes.first()) else { return Ok(()) };
        for finish in &self.finishes {
            for (own, expected) in finish.evidence.iter().zip(&reference.evidence) {
                let has_failed = finish.engine.starts_with(MURO) && own.is_fault && own.value > 0.0;
                ensure!(!has_failed, "\"{}\" is {} for Muro, and must be 0", own.name, own.value);
                ensure!(
                    own.tolerance
                        .is_none_or(|share| (own.value - expected.value).abs() <= share * expected.value.abs()),
                    "the engines did not do the same work: {} is {} for {}, but {} for {}",
                    own.name,
                    own.value,
                    finish.engine,
                    expected.value,
                    reference.engine,
                );
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn results(muro_hits: f64) -> Results {
        let finish = |engine, seconds, hits| Finish {
            engine,
            seconds,
            worst_seconds: None,
            evidence: vec![Evidence::within("hits", hits, 0.01)],
        };
        Results {
            item: "a ray",
            finishes: vec![finish(MURO, 1.0, muro_hits), finish("slow", 9.0, 100.0), finish("quick", 3.0, 100.0)],
        }
    }

    #[test]
    fn the_ratio_is_against_the_fastest_peer() {
        assert_eq!(results(100.0).ratio(), Some(3.0));
    }

    #[test]
    fn only_muro_fails_by_losing_a_body() {
        for loser in 0..3 {
            let mut results = results(100.0);
            for (index, finish) in results.finishes.iter_mut().enumerate() {
                finish.evidence.push(Evidence::escaped(usize::from(index == loser)));
            }
            assert_eq!(results.check_same_work().is_err(), loser == 0);
        }
    }

    #[test]
    fn each_tick_counts_at_its_fastest_and_the_first_is_never_the_worst() {
        let rounds = std::cell::RefCell::new(vec![[9.0, 1.0, 7.0], [12.0, 5.0, 2.0]]);
        let run = |watch: &mut Stopwatch| {
            watch.laps.extend(rounds.borrow_mut().remove(0));
            Ok(Vec::new())
        };
        let setup = Setup { level: Level::default(), rounds: None, only: None };
        let finish = &setup.race_each_tick(2, &[(MURO, &run)]).unwrap().finishes[0];
        assert_eq!((finish.seconds, finish.worst_seconds), (4.0, Some(2.0)));
    }

    #[test]
    fn different_work_fails() {
        assert!(results(100.5).check_same_work().is_ok());
        assert!(results(98.0).check_same_work().is_err());
        assert!(results(f64::NAN).check_same_work().is_err());
    }
}
