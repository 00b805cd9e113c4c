//! The proof that two moving pieces stay apart. With the pieces' `reach`, this is all the geometry that the promise
//! about walls rests on.
//!
//! Fix a unit direction n, and let g(u) be the gap between the pieces' support planes along n at the fraction u of
//! their motions. Every point of a core moves as a straight line plus a uniform turn by θ at a distance of at most R
//! from the axis, so its height along n has a second derivative of at most M = R θ² sin φ, where φ is the angle
//! between n and the axis. The gap is the least of such heights, and so over an interval of length h
//!
//! ```text
//! g(u + s h) ≥ (1 − s) g(u) + s g(u + h) − M h² s (1 − s) / 2        for 0 ≤ s ≤ 1.
//! ```
//!
//! A turn also lowers no point by more than its arc, R θ sin φ, nor by more than 2 R sin φ however long it lasts.
//!
//! A corner that slides along a turning face needs n to turn with that face. The face's own piece then keeps its
//! height, and a point of the other, at d from the first one's pivot, has the height n · d, whose second derivative is
//! at most M = θ sin φ (θ |d| + 2 |d′|) + |d″|. The same inequality follows.
//!
//! All three bounds hold for any n: a poor direction proves less, and never something false. Every comparison is
//! written so that NaN proves nothing.

use crate::convex::{Core, Piece};
use crate::{Dim, Pose, Rotation, Vector};

/// A straight shift together with a uniform turn about a pivot that shifts along, over the fractions 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Motion<D: Dim> {
    pub pivot: D::Vector,
    pub shift: D::Vector,
    pub turn: D::Angular,
}

impl<D: Dim> Motion<D> {
    pub const STILL: Self = Self::straight(D::Vector::ZERO);

    #[inline(always)]
    pub const fn straight(shift: D::Vector) -> Self {
        Self { pivot: D::Vector::ZERO, shift, turn: D::Angular::ZERO }
    }

    #[inline(always)]
    pub fn turns(&self) -> bool {
        self.turn != D::Angular::ZERO
    }

    /// What has happened to every point by `fraction`.
    #[inline]
    pub fn displacement(&self, fraction: f64) -> Pose<D> {
        let rotation = D::Rotation::from_radians(self.turn * fraction);
        Pose { position: self.pivot - rotation.apply(self.pivot) + self.shift * fraction, rotation }
    }
}

/// A piece, given where it starts, and its motion.
#[derive(Clone, Copy, Debug)]
pub struct Moving<'a, D: Dim> {
    pub piece: &'a Piece<'a, D>,
    pub motion: &'a Motion<D>,
    /// R: the core's largest distance from the axis. Zero if the turn moves nothing.
    pub swing: f64,
}

impl<'a, D: Dim> Moving<'a, D> {
    #[inline(always)]
    pub fn new(piece: &'a Piece<'a, D>, motion: &'a Motion<D>) -> Self {
        Self { piece, motion, swing: if motion.turns() { swing(piece, motion) } else { 0.0 } }
    }

    #[inline(always)]
    pub fn at(&self, fraction: f64) -> Piece<'a, D> {
        if self.swing == 0.0 {
            return self.piece.shifted(self.motion.shift * fraction);
        }
        self.turned(fraction)
    }

    #[inline(never)]
    fn turned(&self, fraction: f64) -> Piece<'a, D> {
        self.piece.placed(&self.motion.displacement(fraction))
    }

    /// The most that its turn moves any point of the core.
    #[inline(always)]
    pub fn arc(&self) -> f64 {
        if self.swing == 0.0 { 0.0 } else { self.swing * f64::min(self.motion.turn.length(), 2.0) }
    }

    /// How far the piece extends along `direction` at `fraction`.
    #[inline(always)]
    fn reach(&self, direction: D::Vector, fraction: f64) -> f64 {
        let shifted = self.motion.shift.dot(direction) * fraction;
        if self.swing == 0.0 || fraction == 0.0 {
            return self.piece.reach(direction) + shifted;
        }
        self.turned_reach(direction, fraction) + shifted
    }

    #[inline(never)]
    fn turned_reach(&self, direction: D::Vector, fraction: f64) -> f64 {
        let turned_back = D::Rotation::from_radians(self.motion.turn * -fraction).apply(direction);
        self.piece.reach(turned_back) + self.motion.pivot.dot(direction - turned_back)
    }

    /// M, and the most that the turn can add to the piece's reach.
    #[inline]
    fn bend(&self, direction: D::Vector) -> (f64, f64) {
        if self.swing == 0.0 {
            return (0.0, 0.0);
        }
        let (angle, across) = (self.motion.turn.length(), D::swing(self.motion.turn, direction).length());
        (self.swing * angle * across, self.swing * across * f64::min(2.0 / angle, 1.0))
    }
}

fn swing<D: Dim>(piece: &Piece<D>, motion: &Motion<D>) -> f64 {
    if matches!(piece.core, Core::Point(centre) if centre == motion.pivot) {
        return 0.0;
    }
    let Some(axis) = motion.turn.unit() else { return 0.0 };
    if let Core::Hull(hull, pose) = &piece.core {
        // In the hull's own frame, no corner has to be turned.
        let back = pose.rotation.inverse();
        let axis = D::lower_angular(if D::N == 2 {
            D::lift_angular(axis)
        } else {
            D::lift(back.apply(D::lower(D::lift_angular(axis))))
        });
        let pivot = back.apply(motion.pivot - pose.position);
        return hull.corners.most(|corner| D::swing(axis, corner - pivot).length_squared()).max(0.0).sqrt();
    }
    piece.most(|point| D::swing(axis, point - motion.pivot).length_squared()).sqrt()
}

/// How much rounding can change a gap between these two.
#[inline(always)]
pub fn rounding<D: Dim>(a: &Moving<D>, b: &Moving<D>) -> f64 {
    let shifts = (a.motion.shift.abs() + b.motion.shift.abs()).max_element();
    let turning = |one: &Moving<D>| if one.swing == 0.0 { 0.0 } else { one.swing * (2.0 + one.motion.turn.length()) };
    1e-14 * (a.piece.magnitude() + b.piece.magnitude() + shifts + turning(a) + turning(b))
}

/// The gap along the unit vector `normal`, from `a` to `b`, at `fraction`.
#[inline(always)]
pub fn gap_at<D: Dim>(a: &Moving<D>, b: &Moving<D>, normal: D::Vector, fraction: f64) -> f64 {
    -b.reach(-normal, fraction) - a.reach(normal, fraction)
}

/// Given that the gap along `normal` is `room` above `floor` at `from`, a fraction up to which it stays above `floor`.
#[inline(always)]
pub fn clear_until<D: Dim>(a: &Moving<D>, b: &Moving<D>, normal: D::Vector, from: f64, floor: f64, room: f64) -> f64 {
    let closing = (a.motion.shift - b.motion.shift).dot(normal);
    let straight = |room: f64| {
        if room > 0.0 && closing * (1.0 - from) < room {
            1.0
        } else if room > 0.0 && closing > 0.0 {
            from + room / closing
        } else {
            from
        }
    };
    if a.swing == 0.0 && b.swing == 0.0 {
        return straight(room);
    }
    clear_while_turning(a, b, normal, [from, floor, room, closing], straight)
}

#[inline(never)]
fn clear_while_turning<D: Dim>(
    a: &Moving<D>,
    b: &Moving<D>,
    normal: D::Vector,
    [from, floor, room, closing]: [f64; 4],
    straight: impl Fn(f64) -> f64,
) -> f64 {
    let ((bend_a, dip_a), (bend_b, dip_b)) = (a.bend(normal), b.bend(normal));
    let despite_any_turn = straight(room - dip_a - dip_b);
    if despite_any_turn >= 1.0 {
        return 1.0;
    }
    let by_fixed = by_chord(from, room, bend_a + bend_b, -closing, |end| gap_at(a, b, normal, end) - floor);
    let mut best = if by_fixed > despite_any_turn { by_fixed } else { despite_any_turn };
    // Worth trying only where the fixed direction makes little headway, or where the second piece's turn is what spoils it, as a
    // drum's does.
    for (carrier, other, normal, is_to_blame) in [(b, a, -normal, dip_b > dip_a), (a, b, normal, false)] {
        if best < 1.0 && (is_to_blame || best < from + 0.02) && carrier.swing != 0.0 {
            let by_carried = clear_along_carried(carrier, other, normal, from, floor, room);
            best = if by_carried > best { by_carried } else { best };
        }
    }
    best
}

/// The same proof for a direction that turns with `carrier`.
fn clear_along_carried<D: Dim>(
    carrier: &Moving<D>,
    other: &Moving<D>,
    normal: D::Vector,
    from: f64,
    floor: f64,
    room: f64,
) -> f64 {
    let (Motion { pivot, shift, turn }, other_angle) = (*carrier.motion, other.motion.turn.length());
    let speed = (other.motion.shift - shift).length() + other.swing * other_angle;
    let distance = other.piece.most(|point| (point - pivot).length_squared()).sqrt() + speed;
    let across = D::swing(turn, normal).length();
    let bend = across * (turn.length() * distance + 2.0 * speed) + other.swing * other_angle * other_angle;
    by_chord(from, room, bend, 0.0, |end| {
        gap_at(carrier, other, D::Rotation::from_radians(turn * (end - from)).apply(normal), end) - floor
    })
}

/// How far a gap that bends by at most `bend` stays positive, given its `room` at `from` and at one later fraction.
#[inline(always)]
fn by_chord(from: f64, room: f64, bend: f64, opening: f64, room_at: impl FnOnce(f64) -> f64) -> f64 {
    // The longest interval in which the bend cannot use up the room, counting what the shift adds to it.
    let opening = opening.max(0.0);
    let length = f64::min(1.0 - from, (opening + (opening * opening + 6.0 * room * bend).sqrt()) / bend);
    let share = share_above(room, room_at(from + length), 0.5 * bend * length * length);
    if share >= 1.0 && length >= 1.0 - from { 1.0 } else { from + length * share }
}

/// The share of 0..1 for which `(1 − s) start + s end − sag s (1 − s)` stays positive.
pub fn share_above(start: f64, end: f64, sag: f64) -> f64 {
    let descent = start - end + sag;
    let discriminant = descent * descent - 4.0 * sag * start;
    if start > 0.0 && (descent <= 0.0 || discriminant < 0.0) {
        1.0
    } else if start > 0.0 && discriminant >= 0.0 {
        f64::min(2.0 * start / (descent + discriminant.sqrt()), 1.0)
    } else {
        0.0
    }
}
