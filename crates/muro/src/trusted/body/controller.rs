//! How a character walks.

use crate::base::tolerance::{CEILING_LEAN, DEFAULT_BRAKING, DEFAULT_STEP, SLOPE_SLACK};
use crate::base::{Error, StepContext};
use muro_geometry::raw::check;
use muro_geometry::{Dim, IntoVector, Vector};
use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};

/// What a character does about a wall that it cannot step over.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Response<D: Dim> {
    /// It goes on along the wall.
    #[default]
    Slide,
    /// It walks no further in this move.
    Stop,
    /// Its walk is reflected, keeping this share (0 to 1) of the speed into the wall, until the game sets another.
    Bounce(f64),
    /// It walks at this velocity for the rest of the move, sliding if need be. For [`Hooks`](crate::Hooks).
    Redirect(D::Vector),
}

impl<D: Dim> Response<D> {
    pub(crate) fn checked(self) -> Result<Self, Error> {
        match self {
            Self::Bounce(share) if !(0.0..=1.0).contains(&share) => Err(Error::BOUNCE_OUT_OF_RANGE),
            Self::Redirect(velocity) => Ok(Self::Redirect(check::finite("redirect", velocity)?)),
            _ => Ok(self),
        }
    }
}

/// The settings of a character. Lengths that are given are in the world's units; the defaults are in metres.
///
/// ```
/// use muro::d3::{BodyDef, Controller, Response, Shape, World};
///
/// let careful = Controller::new().max_slope(30f64.to_radians()).step_height(0.15).response(Response::Stop);
/// World::new().add(BodyDef::character(Shape::capsule(0.4, 1.8)?).controller(careful))?;
/// # Ok::<(), muro::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Controller<D: Dim> {
    pub(crate) up: Option<D::Vector>,
    /// The cosine and sine of the slope limit; `None` if the angle was out of range.
    pub(crate) slope: Option<[f64; 2]>,
    pub(crate) step_height: Option<f64>,
    pub(crate) snap: Option<f64>,
    pub(crate) strength: f64,
    pub(crate) braking: Option<f64>,
    pub(crate) max_fall_speed: Option<f64>,
    pub(crate) response: Response<D>,
    pub(crate) air_braking: f64,
    pub(crate) corner_correction: f64,
    pub(crate) jostles: bool,
    pub(crate) immovable: bool,
    pub(crate) flying: bool,
    pub(crate) pushes_by_hand: bool,
}

impl<D: Dim> Default for Controller<D> {
    fn default() -> Self {
        Self::new()
    }
}

impl<D: Dim> Controller<D> {
    /// Up against gravity, slopes of 45°, steps and a snap of 0.3 m, and sliding.
    pub fn new() -> Self {
        Self {
            up: None,
            slope: None,
            step_height: None,
            snap: None,
            strength: 1.0,
            braking: None,
            max_fall_speed: None,
            response: Response::Slide,
            air_braking: 0.0,
            corner_correction: 0.0,
            jostles: false,
            immovable: false,
            flying: false,
            pushes_by_hand: false,
        }
        .max_slope(FRAC_PI_4)
    }

    /// Which way is up. By default it is against the world's gravity, and without gravity there is no ground and
    /// every surface is a wall. Zero asks for that even under gravity.
    pub fn up(self, up: impl IntoVector<D::Vector>) -> Self {
        Self { up: Some(up.into_vector()), ..self }
    }

    /// The steepest ground that it can stand on and walk up, in radians from 0 to below π/2.
    pub fn max_slope(self, radians: f64) -> Self {
        Self { slope: (0.0..FRAC_PI_2).contains(&radians).then(|| [libm::cos(radians), libm::sin(radians)]), ..self }
    }

    /// The highest step that it climbs without a jump.
    pub fn step_height(self, height: f64) -> Self {
        Self { step_height: Some(height), ..self }
    }

    /// How far it reaches down to stay on the ground. Above zero, it also stays on a floor that drops away.
    pub fn snap(self, distance: f64) -> Self {
        Self { snap: Some(distance), ..self }
    }

    /// How hard it pushes dynamic bodies, as a multiple of its own weight, or of its weight on Earth if that is more: 1 by
    /// default. At zero it pushes nothing.
    pub fn strength(self, strength: f64) -> Self {
        Self { strength, ..self }
    }

    /// How quickly a knock wears off on the ground: 20 m/s² by default.
    pub fn braking(self, deceleration: f64) -> Self {
        Self { braking: Some(deceleration), ..self }
    }

    /// The speed beyond which gravity does not make it fall. There is none by default.
    pub fn max_fall_speed(self, speed: f64) -> Self {
        Self { max_fall_speed: Some(speed), ..self }
    }

    /// What it does about walls.
    pub fn response(self, response: Response<D>) -> Self {
        Self { response, ..self }
    }

    /// How much speed a knock loses in each second off the ground. It loses none by default. A fall is not slowed.
    pub fn air_braking(self, deceleration: f64) -> Self {
        Self { air_braking: deceleration, ..self }
    }

    /// How far it may be moved aside in the air, to get past a corner that its head would hit or a ledge that its feet would
    /// clip. It is zero by default.
    pub fn corner_correction(self, distance: f64) -> Self {
        Self { corner_correction: distance, ..self }
    }

    /// Whether it pushes and is pushed by other characters that jostle. Two that press on each other go on at the mean of
    /// their walks, weighted by mass. They slide off each other's heads, and part gently where they overlap.
    pub fn jostles(self, jostles: bool) -> Self {
        Self { jostles, ..self }
    }

    /// Whether no dynamic body and no other character can move it, as befits a boss. Walls and the game still do.
    pub fn immovable(self, immovable: bool) -> Self {
        Self { immovable, ..self }
    }

    /// Whether its walk also goes up and down, for ladders, swimming and flying. Gravity then does not act on it, and it
    /// neither steps nor snaps. It still reports the ground that it touches.
    #[doc(alias("ladder", "swimming"))]
    pub fn flying(self, flying: bool) -> Self {
        Self { flying, ..self }
    }

    /// Whether it leans on the dynamic bodies that block [`World::move_character`](crate::World::move_character), so that
    /// the next tick pushes them along.
    pub fn pushes_by_hand(self, pushes_by_hand: bool) -> Self {
        Self { pushes_by_hand, ..self }
    }

    pub(crate) fn checked(self) -> Result<Self, Error> {
        check::finite("up", self.up.unwrap_or(Vector::ZERO))?;
        check::not_negative("step height", self.step_height.unwrap_or(0.0))?;
        check::not_negative("snap", self.snap.unwrap_or(0.0))?;
        check::not_negative("strength", self.strength)?;
        check::not_negative("braking", self.braking.unwrap_or(0.0))?;
        check::not_negative("max fall speed", self.max_fall_speed.unwrap_or(0.0))?;
        check::not_negative("air braking", self.air_braking)?;
        check::not_negative("corner correction", self.corner_correction)?;
        self.response.checked()?;
        self.slope.map(|_| self).ok_or(Error::MAX_SLOPE_OUT_OF_RANGE)
    }

    /// The unit vector that is up, or zero.
    pub(crate) fn up_under(&self, gravity: D::Vector) -> D::Vector {
        self.up.unwrap_or(-gravity).unit().unwrap_or(Vector::ZERO)
    }

    pub(crate) fn rules(&self, context: &StepContext<D>) -> WalkRules<D> {
        let usual = DEFAULT_STEP * context.tolerances.metre;
        let [cos, sin] = self.slope.unwrap_or([1.0, 0.0]);
        let step_height = self.step_height.unwrap_or(usual);
        let snap = self.snap.unwrap_or(usual);
        let braking = self.braking.unwrap_or(DEFAULT_BRAKING * context.tolerances.metre);
        WalkRules { up: self.up_under(context.gravity), cos, sin, step_height, snap, braking }
    }
}

/// Reading the settings.
impl<D: Dim> Controller<D> {
    /// What [`Self::up`] has set. `None` stands for the default.
    pub fn get_up(&self) -> Option<D::Vector> {
        self.up
    }

    /// What [`Self::max_slope`] has set. It is NaN if that was out of range.
    pub fn get_max_slope(&self) -> f64 {
        self.slope.map_or(f64::NAN, |[cos, sin]| libm::atan2(sin, cos))
    }

    /// What [`Self::step_height`] has set. `None` stands for the default.
    pub fn get_step_height(&self) -> Option<f64> {
        self.step_height
    }

    /// What [`Self::snap`] has set. `None` stands for the default.
    pub fn get_snap(&self) -> Option<f64> {
        self.snap
    }

    /// What [`Self::strength`] has set.
    pub fn get_strength(&self) -> f64 {
        self.strength
    }

    /// What [`Self::braking`] has set. `None` stands for the default.
    pub fn get_braking(&self) -> Option<f64> {
        self.braking
    }

    /// What [`Self::max_fall_speed`] has set.
    pub fn get_max_fall_speed(&self) -> Option<f64> {
        self.max_fall_speed
    }

    /// What [`Self::response`] has set.
    pub fn get_response(&self) -> Response<D> {
        self.response
    }

    /// What [`Self::air_braking`] has set.
    pub fn get_air_braking(&self) -> f64 {
        self.air_braking
    }

    /// What [`Self::corner_correction`] has set.
    pub fn get_corner_correction(&self) -> f64 {
        self.corner_correction
    }

    /// What [`Self::jostles`] has set.
    pub fn get_jostles(&self) -> bool {
        self.jostles
    }

    /// What [`Self::immovable`] has set.
    pub fn get_immovable(&self) -> bool {
        self.immovable
    }

    /// What [`Self::flying`] has set.
    pub fn get_flying(&self) -> bool {
        self.flying
    }

    /// What [`Self::pushes_by_hand`] has set.
    pub fn get_pushes_by_hand(&self) -> bool {
        self.pushes_by_hand
    }
}

/// A controller's settings with the defaults filled in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WalkRules<D: Dim> {
    /// Zero if there is none, which makes every surface a wall.
    pub up: D::Vector,
    pub cos: f64,
    pub sin: f64,
    pub step_height: f64,
    pub snap: f64,
    pub braking: f64,
}

impl<D: Dim> WalkRules<D> {
    /// A slope of exactly the limit is walkable, even in a model saved as `f32`.
    #[inline]
    pub fn is_walkable(&self, normal: D::Vector) -> bool {
        let lean = normal.dot(self.up);
        lean > 0.0 && lean >= self.cos - SLOPE_SLACK
    }

    #[inline]
    pub fn is_ceiling(&self, normal: D::Vector) -> bool {
        normal.dot(self.up) < -CEILING_LEAN
    }
}
