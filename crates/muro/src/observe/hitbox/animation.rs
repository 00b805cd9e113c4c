//! How a hitbox moves on its body.

use crate::base::Error;
use muro_geometry::raw::check;
use muro_geometry::{Dim, IntoRotation, IntoVector, Pose, Rotation, Vector};
use std::sync::Arc;

/// From when to when a box is active, in seconds.
type Window = [f64; 2];

/// Where a hitbox is on its body at one time, and how large.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Keyframe<D: Dim> {
    pub(crate) time: f64,
    pub(crate) pose: Pose<D>,
    pub(crate) scale: f64,
}

impl<D: Dim> Keyframe<D> {
    /// A key `seconds` into an animation: at the body's origin, not turned, and of its own size.
    pub fn new(seconds: f64) -> Self {
        Self { time: seconds, pose: Pose::IDENTITY, scale: 1.0 }
    }

    /// Its position in the body's frame.
    pub fn at(self, position: impl IntoVector<D::Vector>) -> Self {
        Self { pose: Pose { position: position.into_vector(), ..self.pose }, ..self }
    }

    /// Its rotation in the body's frame: radians in 2D, a quaternion in 3D.
    pub fn rotation(self, rotation: impl IntoRotation<D::Rotation>) -> Self {
        Self { pose: Pose { rotation: rotation.into_rotation(), ..self.pose }, ..self }
    }

    /// Its position and rotation at once.
    pub fn pose(self, pose: impl Into<Pose<D>>) -> Self {
        Self { pose: pose.into(), ..self }
    }

    /// How many times its shape is grown about its origin, from 10⁻⁶ to 10⁶.
    pub fn scale(self, scale: f64) -> Self {
        Self { scale, ..self }
    }

    pub(crate) fn checked(self) -> Result<Self, Error> {
        check::finite("a key's time", self.time)?;
        match (1e-6..=1e6).contains(&self.scale) {
            true => Ok(Self { pose: check::pose(self.pose)?, ..self }),
            false => Err(Error::HITBOX_SCALE_OUT_OF_RANGE),
        }
    }
}

/// Keys for a hitbox to follow, and the windows in which it is active. Clones share their data.
///
/// Between keys, position and scale move linearly and rotation along the shorter arc. Outside them the nearest key
/// holds. Two keys of the same time make a jump, which sweeps nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Animation<D: Dim> {
    pub(crate) keys: Arc<[Keyframe<D>]>,
    /// In order and apart. With none, it is always active.
    pub(crate) windows: Arc<[Window]>,
    pub(crate) period: Option<f64>,
}

impl<D: Dim> Animation<D> {
    /// An animation of at least one key, in order of time. It plays once, and is active for ever.
    pub fn new(keys: impl IntoIterator<Item = Keyframe<D>>) -> Result<Self, Error> {
        let keys: Arc<[_]> = keys.into_iter().map(Keyframe::checked).collect::<Result<_, _>>()?;
        if keys.is_empty() {
            return Err(Error::NO_KEYS);
        }
        if !keys.is_sorted_by(|a, b| a.time <= b.time) {
            return Err(Error::KEYS_OUT_OF_ORDER);
        }
        Ok(Self { keys, windows: Arc::default(), period: None })
    }

    /// Adds a window, in seconds, after those so far. An animation with windows is active only within them, and each
    /// is a swing of its own.
    pub fn active(self, from: f64, to: f64) -> Result<Self, Error> {
        if check::finite("a window's start", from)? >= check::finite("a window's end", to)? {
            return Err(Error::EMPTY_WINDOW);
        }
        if self.windows.last().is_some_and(|last| from < last[1]) {
            return Err(Error::WINDOWS_OUT_OF_ORDER);
        }
        Ok(Self { windows: self.windows.iter().copied().chain([[from, to]]).collect(), ..self })
    }

    /// Makes it jump back to time zero, as a new swing, every so many seconds: 0.001 at least.
    pub fn repeating(self, seconds: f64) -> Result<Self, Error> {
        match check::finite("an animation's period", seconds)? >= 1e-3 {
            true => Ok(Self { period: Some(seconds), ..self }),
            false => Err(Error::PERIOD_TOO_SHORT),
        }
    }
}

/// What a hitbox follows.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Timeline<D: Dim> {
    /// From one pose to the next that the game gave, a tick later.
    Posed([Keyframe<D>; 2]),
    Played(Animation<D>),
}

/// An even change of place, rotation and size on a body, over the fractions 0 to 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gesture<D: Dim> {
    pub pose: Pose<D>,
    pub scale: f64,
    pub shift: D::Vector,
    pub turn: D::Angular,
    pub growth: f64,
}

impl<D: Dim> Gesture<D> {
    pub fn held(pose: Pose<D>, scale: f64) -> Self {
        Self { pose, scale, shift: Vector::ZERO, turn: Vector::ZERO, growth: 0.0 }
    }

    pub fn at(&self, fraction: f64) -> (Pose<D>, f64) {
        let position = self.pose.position + self.shift * fraction;
        let rotation = D::Rotation::from_radians(self.turn * fraction).after(self.pose.rotation);
        (Pose { position, rotation }, self.scale + self.growth * fraction)
    }

    pub fn between(&self, [from, to]: [f64; 2]) -> Self {
        let (pose, scale) = self.at(from);
        let part = to - from;
        Self { pose, scale, shift: self.shift * part, turn: self.turn * part, growth: self.growth * part }
    }
}

impl<D: Dim> Timeline<D> {
    fn keys(&self) -> &[Keyframe<D>] {
        match self {
            Self::Posed(keys) => keys,
            Self::Played(own) => &own.keys,
        }
    }

    /// Its windows and its period.
    fn timing(&self) -> (&[Window], Option<f64>) {
        const ALWAYS: &[Window] = &[[f64::NEG_INFINITY, f64::INFINITY]];
        let Self::Played(own) = self else { return (ALWAYS, None) };
        (if own.windows.is_empty() { ALWAYS } else { &own.windows }, own.period)
    }

    /// Its pose and scale `seconds` after it began, and whether a window is open.
    pub fn at(&self, seconds: f64) -> (Pose<D>, f64, bool) {
        let keys = self.keys();
        let (windows, period) = self.timing();
        let time = period.map_or(seconds, |period| seconds - (seconds / period).floor() * period);
        let Gesture { pose, scale, .. } = gesture(keys, keys.partition_point(|key| key.time <= time), [time; 2]);
        (pose, scale, windows.iter().any(|&[from, to]| (from..=to).contains(&time)))
    }

    /// Visits, in order, the active stretches between two times that have no key within them. Each comes with its
    /// times and the number of its swing.
    pub fn for_gestures(&self, [from, to]: [f64; 2], visit: &mut impl FnMut([f64; 2], u64, &Gesture<D>)) {
        let keys = self.keys();
        let (windows, period) = self.timing();
        let lap_at = |time: f64| period.map_or(0, |period| (time / period) as u64);
        for lap in lap_at(from)..=lap_at(to) {
            let begun = period.map_or(0.0, |period| period * lap as f64);
            let from = f64::max(from - begun, 0.0);
            let to = f64::min(to - begun, period.unwrap_or(f64::INFINITY));
            for (window, swing) in windows.iter().zip(lap * windows.len() as u64..) {
                let mut time = from.max(window[0]);
                let end = to.min(window[1]);
                while time < end {
                    let next = keys.partition_point(|key| key.time <= time);
                    let until = keys.get(next).map_or(end, |key| key.time.min(end));
                    visit([begun + time, begun + until], swing, &gesture(keys, next, [time, until]));
                    time = until;
                }
            }
        }
    }
}

/// The motion between two times that lie before the key `next`, and not before the one that precedes it.
fn gesture<D: Dim>(keys: &[Keyframe<D>], next: usize, times: [f64; 2]) -> Gesture<D> {
    let before = &keys[next.saturating_sub(1)];
    let held = Gesture::held(before.pose, before.scale);
    let Some(after) = keys.get(next).filter(|_| next > 0) else { return held };
    let turns = after.pose.rotation != before.pose.rotation;
    let whole = Gesture {
        shift: after.pose.position - before.pose.position,
        turn: if turns { after.pose.rotation.after(before.pose.rotation.inverse()).to_radians() } else { held.turn },
        growth: after.scale - before.scale,
        ..held
    };
    whole.between(times.map(|time| (time - before.time) / (after.time - before.time)))
}
