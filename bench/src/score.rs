//! Sums the ordinary scenes up.

use crate::race::MURO;

/// A scene counts if a tick takes some engine this many seconds on average. In the others all soon sleeps.
const BUSY: f64 = 1e-4;
/// No time of Muro's counts as less than this, which is about what reading the clock takes.
const RESOLUTION: f64 = 1e-6;

/// An engine's ticks in a scene, in seconds.
pub struct Times<'a> {
    pub engine: &'a str,
    pub mean: f64,
    pub worst: f64,
}

/// Muro against the peers in one scene.
pub struct Outcome<'a> {
    pub scene: &'a str,
    pub muro_seconds: f64,
    /// The peer with the least mean.
    pub peer: &'a str,
    pub peer_seconds: f64,
    pub ratio: f64,
    /// The least worst tick of any peer, over Muro's.
    pub worst_ratio: f64,
}

impl<'a> Outcome<'a> {
    /// `None` if the scene does not count, or if Muro or all peers are missing.
    pub fn of(scene: &'a str, times: &[Times<'a>]) -> Option<Self> {
        let muro = times.iter().find(|times| times.engine == MURO)?;
        let peers = times.iter().filter(|times| times.engine != MURO);
        let fastest = peers.clone().min_by(|a, b| a.mean.total_cmp(&b.mean))?;
        times.iter().any(|times| times.mean >= BUSY).then(|| Self {
            scene,
            muro_seconds: muro.mean,
            peer: fastest.engine,
            peer_seconds: fastest.mean,
            ratio: fastest.mean / muro.mean.max(RESOLUTION),
            worst_ratio: peers.map(|peer| peer.worst).fold(f64::INFINITY, f64::min) / muro.worst.max(RESOLUTION),
        })
    }
}

/// The scenes that count, of which there is at least one, from Muro's slowest to its fastest.
pub struct Score<'a>(Vec<Outcome<'a>>);

impl<'a> Score<'a> {
    pub fn of(outcomes: impl IntoIterator<Item = Outcome<'a>>) -> Option<Self> {
        let mut outcomes: Vec<_> = outcomes.into_iter().collect();
        outcomes.sort_by(|a, b| a.ratio.total_cmp(&b.ratio));
        (!outcomes.is_empty()).then_some(Self(outcomes))
    }

    pub fn outcomes(&self) -> &[Outcome<'a>] {
        &self.0
    }

    pub fn slowest(&self) -> &Outcome<'a> {
        &self.0[0]
    }

    /// The geometric mean of a figure over the scenes.
    pub fn mean(&self, figure: fn(&Outcome) -> f64) -> f64 {
        (self.0.iter().map(|outcome| figure(outcome).ln()).sum::<f64>() / self.0.len() as f64).exp()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outcome(scene: &str, milliseconds: [[f64; 2]; 3]) -> Option<Outcome<'_>> {
        let times =
            |(engine, [mean, worst]): (&'static str, [f64; 2])| Times { engine, mean: mean / 1e3, worst: worst / 1e3 };
        Outcome::of(scene, &[MURO, "first", "second"].into_iter().zip(milliseconds).map(times).collect::<Vec<_>>())
    }

    #[test]
    fn the_score_is_a_geometric_mean_over_the_busy_scenes() {
        let outcomes = [
            outcome("won", [[1.0, 2.0], [8.0, 30.0], [9.0, 18.0]]),
            outcome("idle", [[0.09, 9.0], [0.001, 0.1], [0.001, 0.1]]),
            outcome("lost", [[0.1, 1.0], [0.06, 1.0], [0.05, 2.0]]),
        ];
        let score = Score::of(outcomes.into_iter().flatten()).unwrap();
        assert_eq!((score.outcomes().len(), score.slowest().scene, score.slowest().peer), (2, "lost", "second"));
        assert!((score.mean(|outcome| outcome.ratio) - 2.0).abs() < 1e-9);
        assert!((score.mean(|outcome| outcome.worst_ratio) - 3.0).abs() < 1e-9);
    }
}
