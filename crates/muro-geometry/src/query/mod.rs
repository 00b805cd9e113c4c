//! Questions about shapes, without a world.

mod box_sweep;
mod moving;
mod still;
pub mod touch;

use crate::certificate::Motion;
use crate::convex::{Core, Piece};
use crate::error::{LARGEST, check};
use crate::shape::probe::{Found, GO_ON, Probe, STOP};
use crate::sweep::Touch;
use crate::{Aabb, Dim, GeometryError, IntoVector, Pose, Shape, Vector};
use moving::{cast, cast_among, time_of_impact};
use still::{for_pairs, nearest_within, overlaps, touches};

/// A shape at a pose, ready for questions. [`Shape::at`] makes one.
///
/// ```
/// use muro_geometry::{D2, Shape};
///
/// let (ball, square) = (Shape::<D2>::ball(1.0)?, Shape::cuboid([2.0, 2.0])?);
/// let (ball, square) = (ball.at([5.0, 0.0])?, square.at([0.0, 0.0])?);
/// assert!(!ball.overlaps(&square));
/// assert_eq!(ball.proximity(&square).map(|apart| apart.distance), Some(3.0));
/// # Ok::<(), muro_geometry::GeometryError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Placed<'a, D: Dim> {
    shape: &'a Shape<D>,
    pose: Pose<D>,
}

/// How two shapes lie to each other.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Proximity<D: Dim> {
    /// The distance between the shapes. When they overlap it is negative: minus the depth of the deepest two parts.
    pub distance: f64,
    /// The unit vector from the first shape to the second. Moving the second along it parts them fastest.
    pub normal: D::Vector,
    /// The point of each shape that is nearest to the other, or deepest in it.
    pub points: [D::Vector; 2],
    /// The part, triangle, segment or tile of each shape.
    pub parts: [u64; 2],
}

/// What a ray or a cast shape met.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit<D: Dim> {
    /// How far it went. Zero if it started inside.
    pub distance: f64,
    /// Where they touch.
    pub point: D::Vector,
    /// The unit normal of the surface that was met, towards what met it.
    pub normal: D::Vector,
    /// The part, triangle, segment or tile that was met.
    pub part: u64,
}

/// The first touch of two moving shapes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact<D: Dim> {
    /// How much of both motions has passed, from 0 to 1.
    pub fraction: f64,
    /// Where they touch.
    pub point: D::Vector,
    /// The unit vector from the first shape to the second.
    pub normal: D::Vector,
    /// The part, triangle, segment or tile of each shape.
    pub parts: [u64; 2],
}

/// A shape that moves in a straight line while it turns evenly about its origin. [`Placed::moving`] makes one.
#[derive(Clone, Copy, Debug)]
pub struct Sweep<'a, D: Dim> {
    start: Placed<'a, D>,
    motion: Motion<D>,
}

impl<D: Dim> Shape<D> {
    /// This shape at a pose or position.
    #[inline]
    pub fn at(&self, pose: impl Into<Pose<D>>) -> Result<Placed<'_, D>, GeometryError> {
        Ok(self.at_unchecked(check::pose(pose.into())?))
    }

    #[doc(hidden)]
    #[inline]
    pub fn at_unchecked(&self, pose: Pose<D>) -> Placed<'_, D> {
        Placed { shape: self, pose }
    }
}

impl<'a, D: Dim> Placed<'a, D> {
    /// The shape.
    pub fn shape(&self) -> &'a Shape<D> {
        self.shape
    }

    /// Where it is.
    pub fn pose(&self) -> Pose<D> {
        self.pose
    }

    /// A box around it.
    #[inline]
    pub fn bounds(&self) -> Aabb<D> {
        self.shape.bounds_at(&self.pose)
    }

    /// Whether the two share a point. Shapes that just touch do.
    pub fn overlaps(&self, other: &Placed<D>) -> bool {
        D::overlaps(self, other)
    }

    /// Whether `point` is in or on the shape. Meshes and polylines have no inside.
    pub fn contains(&self, point: impl IntoVector<D::Vector>) -> bool {
        let (point, mut inside) = (point.into_vector(), false);
        let piece = Piece::from(Core::Point(point));
        if point.is_finite() {
            self.shape.search(&self.pose, &Probe::of(&piece, Vector::ZERO), GO_ON, &mut |found| {
                inside |= touches(&piece, &found.piece);
                if inside { STOP } else { GO_ON }
            });
        }
        inside
    }

    /// The distance and the closest points, or the depth and the deepest ones. `None` only for a grid without tiles.
    pub fn proximity(&self, other: &Placed<D>) -> Option<Proximity<D>> {
        self.proximity_among(other, &|_| true)
    }

    /// The same for those of its own parts that `counts`.
    #[doc(hidden)]
    pub fn proximity_among(&self, other: &Placed<D>, counts: &dyn Fn(u64) -> bool) -> Option<Proximity<D>> {
        let (own, others) = (self.bounds(), other.bounds());
        let across = 2.0 * own.union(&others).half().length();
        let mut reach = (own.min - others.max).max(others.min - own.max).max_element().max(across / 4096.0);
        loop {
            let found = D::nearest_within(self, other, reach, counts);
            if found.is_some() || reach >= across {
                return found;
            }
            reach *= 2.0;
        }
    }

    /// Like [`Self::proximity`], but only if the shapes touch or overlap, which is quicker to rule out.
    pub fn contact(&self, other: &Placed<D>) -> Option<Proximity<D>> {
        D::nearest_within(self, other, 0.0, &|_| true)
    }

    /// Calls `visit` with each of its pieces and each of the other's that touch, until that returns false.
    #[doc(hidden)]
    pub fn for_touching_pieces(&self, other: &Placed<D>, visit: &mut dyn FnMut(&Found<D>, &Found<D>) -> bool) {
        for_pairs(self, other, 0.0, &mut |own, theirs| !touches(&own.piece, &theirs.piece) || visit(own, theirs));
    }

    /// Where a ray first meets this shape. `direction` may have any length, and `max_distance` may be infinite.
    /// No ray slips between two triangles that share an edge, and one of no length meets nothing.
    #[inline]
    pub fn cast_ray(
        &self,
        origin: impl IntoVector<D::Vector>,
        direction: impl IntoVector<D::Vector>,
        max_distance: f64,
    ) -> Result<Option<Hit<D>>, GeometryError> {
        let ray = Caster::Ray(check::finite("origin", origin.into_vector())?);
        Ok(Course::of(ray, direction.into_vector(), max_distance)?.and_then(|course| D::cast(ray, &course, self)))
    }

    /// Where this shape, moved along `direction`, first meets `target`. A shape that only touches the target, at the
    /// start or on its way, does not meet it: it slides over the seams of a flat floor.
    #[inline]
    pub fn cast(
        &self,
        direction: impl IntoVector<D::Vector>,
        max_distance: f64,
        target: &Placed<D>,
    ) -> Result<Option<Hit<D>>, GeometryError> {
        let own = Caster::Shape(self);
        Ok(Course::of(own, direction.into_vector(), max_distance)?.and_then(|course| D::cast(own, &course, target)))
    }

    /// This shape as it moves by `shift` and turns by `turn` radians about its origin, which may be many revolutions.
    pub fn moving(
        &self,
        shift: impl IntoVector<D::Vector>,
        turn: impl IntoVector<D::Angular>,
    ) -> Result<Sweep<'a, D>, GeometryError> {
        let (shift, turn) = (check::finite("shift", shift.into_vector())?, check::finite("turn", turn.into_vector())?);
        Ok(Sweep { start: *self, motion: Motion { pivot: self.pose.position, shift, turn } })
    }

    /// Whether it is quicker to go through the other shape's pieces and search this one.
    fn is_better_searched_than(&self, other: &Placed<D>) -> bool {
        let count = |placed: &Placed<D>| placed.shape.parts().len().wrapping_sub(1);
        let size = |placed: &Placed<D>| placed.shape.bounds().half().length_squared();
        count(self) > count(other)
            || (count(self) == usize::MAX && count(other) == usize::MAX && size(self) > size(other))
    }
}

impl<D: Dim> Sweep<'_, D> {
    /// The first touch of the two motions, which take the same time.
    ///
    /// A search that has not ended after 100,000 intervals reports the point that it reached as a touch, never a miss.
    pub fn time_of_impact(&self, other: &Sweep<D>) -> Option<Impact<D>> {
        D::time_of_impact(self, other)
    }
}

/// What is cast.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub enum Caster<'a, D: Dim> {
    Ray(D::Vector),
    Shape(&'a Placed<'a, D>),
}

#[doc(hidden)]
impl<D: Dim> Caster<'_, D> {
    #[inline]
    pub fn bounds(&self) -> Aabb<D> {
        match self {
            &Caster::Ray(origin) => Aabb { min: origin, max: origin },
            Caster::Shape(placed) => placed.bounds(),
        }
    }
}

/// Whether a cast counts its touch of one of the target's pieces.
type Counts<'a, D> = &'a dyn Fn(&Found<D>, &Touch<D>) -> bool;

/// A checked direction and length.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Course<D: Dim> {
    pub direction: D::Vector,
    pub length: f64,
}

#[doc(hidden)]
impl<D: Dim> Course<D> {
    #[inline]
    pub fn new(direction: D::Vector, max_distance: f64) -> Result<Self, GeometryError> {
        let length = check::not_negative("max distance", if max_distance > LARGEST { LARGEST } else { max_distance })?;
        Ok(Self { direction: check::direction("direction", direction)?, length })
    }

    /// The course of a cast. One without a direction has none, and nor has a ray without a length.
    #[inline]
    pub fn of(caster: Caster<D>, direction: D::Vector, max_distance: f64) -> Result<Option<Self>, GeometryError> {
        let is_still = direction == Vector::ZERO;
        let course = Self::new(if is_still { Vector::axis(0) } else { direction }, max_distance)?;
        Ok((!is_still && (course.length > 0.0 || matches!(caster, Caster::Shape(_)))).then_some(course))
    }
}

/// The queries, compiled once for each dimension in this crate, so that they run at its optimisation level and not
/// at the caller's.
pub trait Compiled<D: Dim> {
    #[doc(hidden)]
    fn overlaps(a: &Placed<D>, b: &Placed<D>) -> bool;
    #[doc(hidden)]
    fn nearest_within(a: &Placed<D>, b: &Placed<D>, reach: f64, counts: &dyn Fn(u64) -> bool) -> Option<Proximity<D>>;
    #[doc(hidden)]
    fn time_of_impact(a: &Sweep<D>, b: &Sweep<D>) -> Option<Impact<D>>;
    #[doc(hidden)]
    fn cast(caster: Caster<D>, course: &Course<D>, target: &Placed<D>) -> Option<Hit<D>>;
    #[doc(hidden)]
    fn cast_among(caster: Caster<D>, course: &Course<D>, target: &Placed<D>, counts: Counts<D>) -> Option<Hit<D>>;
}

macro_rules! compile {
    ($($dim:ty),+) => {
        $(impl Compiled<$dim> for $dim {
            #[inline(never)]
            fn overlaps(a: &Placed<Self>, b: &Placed<Self>) -> bool {
                overlaps(a, b)
            }

            #[inline(never)]
            fn nearest_within(a: &Placed<Self>, b: &Placed<Self>, reach: f64, counts: &dyn Fn(u64) -> bool) -> Option<Proximity<Self>> {
                nearest_within(a, b, reach, counts)
            }

            #[inline(never)]
            fn time_of_impact(a: &Sweep<Self>, b: &Sweep<Self>) -> Option<Impact<Self>> {
                time_of_impact(a, b)
            }

            #[inline(never)]
            fn cast(caster: Caster<Self>, course: &Course<Self>, target: &Placed<Self>) -> Option<Hit<Self>> {
                cast(caster, course, target)
            }

            #[inline(never)]
            fn cast_among(
                caster: Caster<Self>,
                course: &Course<Self>,
                target: &Placed<Self>,
                counts: Counts<Self>,
            ) -> Option<Hit<Self>> {
                cast_among(caster, course, target, counts)
            }
        })+
    };
}

compile!(crate::D2, crate::D3);
