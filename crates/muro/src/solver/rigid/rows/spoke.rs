//! The algebra of a cone of friction, for an interior-point method.
//!
//! A friction's impulse lies in the cone `|parts| ≤ bound`, and so does its *slack*, which holds the speed of slipping.
//! At a solution their product is zero. The scaling that makes the two symmetric is that of Nesterov and Todd (1997).

use crate::base::tolerance::{CONE_ROUNDING, TINY};
use crate::solver::rigid::factor::{add_multiple, inner};

/// Up to three numbers, one for each gauge of a row. The rest are zero.
pub(super) type Parts = [f64; 3];

/// A point of a cone, or a change of one.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Spoke {
    pub bound: f64,
    pub parts: Parts,
}

impl Spoke {
    #[inline(always)]
    pub fn plus(mut self, change: &Self, step: f64) -> Self {
        self.bound += step * change.bound;
        add_multiple(&mut self.parts, &change.parts, step);
        self
    }

    #[inline(always)]
    pub fn product(&self, other: &Self) -> f64 {
        self.bound * other.bound + inner(&self.parts, &other.parts)
    }

    /// The square of how far inside the cone it is.
    #[inline(always)]
    fn inwardness(&self) -> f64 {
        let square = self.bound * self.bound;
        f64::max(square - inner(&self.parts, &self.parts), CONE_ROUNDING * square)
    }

    /// The inverse of the step along `change` at which it leaves the cone. Zero or less if it never does.
    #[inline(always)]
    pub fn haste(&self, change: &Self) -> f64 {
        let own = self.inwardness();
        let mixed = self.bound * change.bound - inner(&self.parts, &change.parts);
        let theirs = change.bound * change.bound - inner(&change.parts, &change.parts);
        ((mixed * mixed - own * theirs).max(0.0).sqrt() - mixed) / own
    }
}

/// The impulse and the slack of a friction that would like to have the impulse `wanted`, where `mass` turns speeds into
/// impulses. They are about `blur` inside their cones (Chen and Harker, 1993).
#[inline(always)]
pub(super) fn blurred_friction(wanted: Parts, limit: f64, mass: f64, blur: f64) -> [Spoke; 2] {
    let length = inner(&wanted, &wanted).sqrt();
    let [far, near] = [length + limit, length - limit].map(|side| (side * side + blur * blur).sqrt());
    let share = 2.0 * limit / (far + near);
    let slip = f64::max(0.5 * (far + near) - limit, CONE_ROUNDING * limit);
    let slack = Spoke { bound: slip / mass, parts: wanted.map(|part| part * (share - 1.0) / mass) };
    [Spoke { bound: limit, parts: wanted.map(|part| part * share) }, slack]
}

/// The impulse that a row adds for each unit of speed that it lacks.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stiffness {
    pub across: f64,
    /// What is added to that in the direction `way`, as a multiple of its square.
    pub along: f64,
    pub way: Parts,
}

impl Stiffness {
    #[inline(always)]
    pub fn times(&self, speeds: Parts) -> Parts {
        let along = self.along * inner(&speeds, &self.way);
        std::array::from_fn(|i| self.across * speeds[i] + along * self.way[i])
    }
}

/// What maps a friction's slack onto its impulse.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Scaling {
    size: f64,
    /// Its inwardness is 1.
    lean: Spoke,
}

impl Scaling {
    #[inline(always)]
    pub fn between(impulse: &Spoke, slack: &Spoke) -> Self {
        let [own, other] = [impulse, slack].map(|spoke| 1.0 / spoke.inwardness().sqrt());
        let shrink = 1.0 / (2.0 + 2.0 * (impulse.product(slack) * own * other).max(1.0)).sqrt();
        let parts: Parts = std::array::from_fn(|i| (impulse.parts[i] * own - slack.parts[i] * other) * shrink);
        Self { size: other / own, lean: Spoke { bound: (1.0 + inner(&parts, &parts)).sqrt(), parts } }
    }

    /// How much stiffer it is across its way than along it.
    #[inline(always)]
    fn slenderness(&self) -> f64 {
        2.0 * self.lean.bound * self.lean.bound - 1.0
    }

    /// With a given limit, and in series with something that gives way by `give`.
    #[inline(always)]
    pub fn stiffness(&self, give: f64) -> Stiffness {
        let [across, along] = [1.0, self.slenderness()].map(|times| self.size / (times + self.size * give));
        let way = self.lean.parts;
        Stiffness { across, along: (along - across) / inner(&way, &way).max(TINY), way }
    }

    /// What Newton's method asks of the impulse's change plus the scaled next slack, on the way to the product `target`
    /// and to a limit that is higher by `rise`.
    #[inline(always)]
    pub fn demand(slack: &Spoke, target: f64, rise: f64) -> Spoke {
        let factor = target / slack.inwardness();
        Spoke { bound: factor * slack.bound - rise, parts: slack.parts.map(|part| -factor * part) }
    }

    /// The speeds at which a demand is met without a change of the impulse's parts.
    #[inline(always)]
    pub fn easy_speeds(&self, demand: &Spoke) -> Parts {
        let mut rest = demand.parts;
        add_multiple(&mut rest, &self.lean.parts, -2.0 * self.lean.bound * demand.bound / self.slenderness());
        let along = 2.0 * inner(&self.lean.parts, &rest);
        std::array::from_fn(|i| (rest[i] + along * self.lean.parts[i]) / self.size)
    }

    /// The slack that meets a demand at these speeds.
    #[inline(always)]
    pub fn slack(&self, demand: &Spoke, speeds: Parts) -> Spoke {
        let coupled = 2.0 * self.lean.bound * inner(&self.lean.parts, &speeds);
        Spoke { bound: (demand.bound / self.size - coupled) / self.slenderness(), parts: speeds }
    }
}
