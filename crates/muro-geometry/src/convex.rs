//! The convex pieces that every shape is made of: a core, rounded by a radius.

use crate::shape::hull::Hull;
use crate::shape::mass::rotation_matrix;
use crate::{Aabb, Dim, Pose, Rotation, Vector};
use std::ops::Deref;
use std::sync::Arc;

/// A box in any orientation. In 2D the third axis is zero.
#[derive(Clone, Copy, Debug)]
pub struct Cuboid<D: Dim> {
    pub centre: D::Vector,
    pub axes: [D::Vector; 3],
    pub half: D::Vector,
}

impl<D: Dim> Cuboid<D> {
    #[inline]
    pub fn aligned(centre: D::Vector, half: D::Vector) -> Self {
        Self { centre, axes: std::array::from_fn(D::Vector::axis), half }
    }

    /// The axes and the origin of a pose, as a box without a size.
    #[inline(always)]
    pub(crate) fn frame(pose: &Pose<D>) -> Self {
        let turn = rotation_matrix(pose);
        Self { centre: pose.position, axes: [turn.x_axis, turn.y_axis, turn.z_axis].map(D::lower), half: Vector::ZERO }
    }

    /// A direction in the box's own frame.
    #[inline(always)]
    pub fn local(&self, direction: D::Vector) -> D::Vector {
        Vector::from_fn(|axis| self.axes[axis].dot(direction))
    }

    /// The inverse of [`Self::local`].
    #[inline(always)]
    pub fn global(&self, local: D::Vector) -> D::Vector {
        let planar = self.axes[0] * local.at(0) + self.axes[1] * local.at(1);
        if D::N == 2 { planar } else { planar + self.axes[2] * local.at(2) }
    }

    #[inline(always)]
    pub(crate) fn mapped(
        &self,
        point: impl Fn(D::Vector) -> D::Vector,
        direction: impl Fn(D::Vector) -> D::Vector,
    ) -> Self {
        let [x, y, z] = self.axes;
        let axes = [direction(x), direction(y), if D::N == 2 { z } else { direction(z) }];
        Self { centre: point(self.centre), axes, half: self.half }
    }

    #[inline(always)]
    pub fn bounds(&self) -> Aabb<D> {
        let spread = Self { axes: [self.axes[0].abs(), self.axes[1].abs(), self.axes[2].abs()], ..*self };
        Aabb::around(self.centre, spread.global(self.half))
    }

    /// The corner on the positive side of each axis whose bit is set.
    #[inline]
    pub fn corner(&self, bits: usize) -> D::Vector {
        let signs = D::Vector::from_fn(|axis| if bits >> axis & 1 == 1 { 1.0 } else { -1.0 });
        self.centre + self.global(self.half * signs)
    }
}

/// A cylinder with flat ends, in 3D only.
#[derive(Clone, Copy, Debug)]
pub struct Cylinder<D: Dim> {
    pub centre: D::Vector,
    pub axis: D::Vector,
    pub half_height: f64,
    pub radius: f64,
}

impl<D: Dim> Cylinder<D> {
    /// The unit vector across the axis that is nearest to `direction`.
    #[inline]
    pub fn outward(&self, direction: D::Vector) -> D::Vector {
        let across = direction.across(self.axis);
        let clear = across.length_squared() > 1e-28 * direction.length_squared();
        clear.then(|| across.across(self.axis).unit()).flatten().unwrap_or_else(|| D::perpendicular(self.axis))
    }
}

/// What is left of a piece without its radius. `H` owns or borrows a hull.
#[derive(Clone, Copy, Debug)]
pub enum Core<D: Dim, H> {
    Point(D::Vector),
    Segment([D::Vector; 2]),
    Triangle([D::Vector; 3]),
    Cuboid(Cuboid<D>),
    Hull(H, Pose<D>),
    Cylinder(Cylinder<D>),
}

/// Every point within `radius` of `core`. Only points and segments have a radius.
#[derive(Clone, Copy, Debug)]
pub struct Convex<D: Dim, H> {
    pub core: Core<D, H>,
    pub radius: f64,
}

/// A convex piece as a shape stores it.
pub type Part<D> = Convex<D, Arc<Hull<D>>>;
/// A convex piece as the algorithms take it.
pub type Piece<'a, D> = Convex<D, &'a Hull<D>>;

impl<D: Dim, H> From<Core<D, H>> for Convex<D, H> {
    #[inline(always)]
    fn from(core: Core<D, H>) -> Self {
        Self { core, radius: 0.0 }
    }
}

impl<D: Dim> Part<D> {
    /// This part of a shape that is at `pose`.
    #[inline(always)]
    pub fn at(&self, pose: &Pose<D>) -> Piece<'_, D> {
        self.transformed(pose, |hull| &**hull)
    }

    /// This part with every face moved inward by `depth`, which must be under its inradius.
    pub fn eroded(&self, depth: f64) -> Self {
        match &self.core {
            Core::Point(_) | Core::Segment(_) | Core::Triangle(_) => {
                Self { core: self.core.clone(), radius: f64::max(self.radius - depth, 0.0) }
            }
            &Core::Cuboid(cuboid) => Core::Cuboid(Cuboid { half: cuboid.half - Vector::splat(depth), ..cuboid }).into(),
            Core::Hull(hull, pose) => Core::Hull(Arc::new(hull.eroded(depth)), *pose).into(),
            &Core::Cylinder(whole) => {
                let (half_height, radius) = (whole.half_height - depth, whole.radius - depth);
                Core::Cylinder(Cylinder { half_height, radius, ..whole }).into()
            }
        }
    }

    /// This part, grown about the origin by a positive `factor`.
    pub fn scaled(&self, factor: f64) -> Self {
        self.scaled_with(factor, |hull| Arc::new(hull.scaled(Vector::ZERO, factor)))
    }
}

impl<D: Dim, H> Convex<D, H> {
    /// This piece, grown about the origin by a positive `factor`. `scale_hull` does that for a hull.
    pub fn scaled_with<G>(&self, factor: f64, scale_hull: impl FnOnce(&H) -> G) -> Convex<D, G> {
        let core = match &self.core {
            Core::Point(point) => Core::Point(*point * factor),
            Core::Segment(ends) => Core::Segment(ends.map(|end| end * factor)),
            Core::Triangle(corners) => Core::Triangle(corners.map(|corner| corner * factor)),
            &Core::Cuboid(Cuboid { centre, axes, half }) => {
                Core::Cuboid(Cuboid { centre: centre * factor, axes, half: half * factor })
            }
            Core::Hull(hull, pose) => Core::Hull(scale_hull(hull), Pose { position: pose.position * factor, ..*pose }),
            &Core::Cylinder(Cylinder { centre, axis, half_height, radius }) => {
                let (centre, half_height, radius) = (centre * factor, half_height * factor, radius * factor);
                Core::Cylinder(Cylinder { centre, axis, half_height, radius })
            }
        };
        Convex { core, radius: self.radius * factor }
    }
}

impl<D: Dim> Piece<'_, D> {
    /// This piece, taken from a frame at `pose` into the world.
    #[inline(always)]
    pub fn placed(&self, pose: &Pose<D>) -> Self {
        self.transformed(pose, |hull| *hull)
    }

    /// This piece, moved by `shift`.
    #[inline(always)]
    pub fn shifted(&self, shift: D::Vector) -> Self {
        self.mapped(|point| point + shift, |direction| direction, |rotation| rotation, |hull| *hull)
    }

    /// A part that owns its data.
    pub fn to_part(&self) -> Part<D> {
        self.transformed(&Pose::IDENTITY, |&hull| Arc::new(hull.clone()))
    }
}

impl<D: Dim, H: Deref<Target = Hull<D>>> Convex<D, H> {
    #[inline(always)]
    pub(crate) fn transformed<'s, G>(&'s self, pose: &Pose<D>, keep: impl FnOnce(&'s H) -> G) -> Convex<D, G> {
        if pose.rotation == D::Rotation::IDENTITY {
            return self.mapped(|point| point + pose.position, |direction| direction, |rotation| rotation, keep);
        }
        self.turned(pose, keep)
    }

    fn turned<'s, G>(&'s self, pose: &Pose<D>, keep: impl FnOnce(&'s H) -> G) -> Convex<D, G> {
        self.mapped(|point| pose.apply(point), |axis| pose.rotation.apply(axis), |own| pose.rotation.after(own), keep)
    }

    #[inline(always)]
    fn mapped<'s, G>(
        &'s self,
        point: impl Fn(D::Vector) -> D::Vector,
        direction: impl Fn(D::Vector) -> D::Vector,
        rotation: impl Fn(D::Rotation) -> D::Rotation,
        keep: impl FnOnce(&'s H) -> G,
    ) -> Convex<D, G> {
        let core = match &self.core {
            &Core::Point(a) => Core::Point(point(a)),
            &Core::Segment([a, b]) => Core::Segment([point(a), point(b)]),
            &Core::Triangle([a, b, c]) => Core::Triangle([point(a), point(b), point(c)]),
            Core::Cuboid(cuboid) => Core::Cuboid(cuboid.mapped(point, direction)),
            Core::Hull(hull, pose) => {
                Core::Hull(keep(hull), Pose { position: point(pose.position), rotation: rotation(pose.rotation) })
            }
            &Core::Cylinder(cylinder) => {
                Core::Cylinder(Cylinder { centre: point(cylinder.centre), axis: direction(cylinder.axis), ..cylinder })
            }
        };
        Convex { core, radius: self.radius }
    }

    /// A point of the core that lies farthest along `direction`.
    pub fn support(&self, direction: D::Vector) -> D::Vector {
        self.inlined_support(direction)
    }

    /// [`Self::support`], for a search that calls it in a loop.
    #[inline(always)]
    pub(crate) fn inlined_support(&self, direction: D::Vector) -> D::Vector {
        let farther = |a: D::Vector, b: D::Vector| if direction.dot(b - a) > 0.0 { b } else { a };
        match &self.core {
            &Core::Point(a) => a,
            &Core::Segment([a, b]) => farther(a, b),
            &Core::Triangle([a, b, c]) => farther(farther(a, b), c),
            Core::Cuboid(cuboid) => {
                let local = cuboid.local(direction);
                cuboid.centre + cuboid.global(Vector::from_fn(|axis| cuboid.half.at(axis).copysign(local.at(axis))))
            }
            Core::Hull(hull, pose) => pose.apply(hull.support(pose.rotation.inverse().apply(direction))),
            Core::Cylinder(cylinder) => {
                let end = cylinder.axis * cylinder.half_height.copysign(direction.dot(cylinder.axis));
                cylinder.centre + end + cylinder.outward(direction) * cylinder.radius
            }
        }
    }

    /// How far the piece extends along the unit vector `direction`: the largest dot product with any of its points.
    #[inline(always)]
    pub fn reach(&self, direction: D::Vector) -> f64 {
        let larger = |a: f64, b: f64| if a > b { a } else { b };
        let core = match &self.core {
            Core::Point(a) => a.dot(direction),
            Core::Segment([a, b]) => larger(a.dot(direction), b.dot(direction)),
            Core::Triangle([a, b, c]) => larger(larger(a.dot(direction), b.dot(direction)), c.dot(direction)),
            Core::Cuboid(cuboid) => cuboid.centre.dot(direction) + cuboid.local(direction).abs().dot(cuboid.half),
            Core::Hull(hull, pose) => {
                pose.position.dot(direction) + hull.reach(pose.rotation.inverse().apply(direction))
            }
            Core::Cylinder(_) => self.support(direction).dot(direction),
        };
        core + self.radius
    }

    /// The largest value that a convex function takes on the core, or for a cylinder on the box around it.
    pub fn most(&self, measure: impl Fn(D::Vector) -> f64) -> f64 {
        let corners = |cuboid: &Cuboid<D>| {
            let [x, y, z] = [0, 1, 2].map(|axis| cuboid.axes[axis] * cuboid.half.at(axis.min(D::N - 1)));
            let side = |middle: D::Vector| {
                let larger = |arm: D::Vector| Vector::max(measure(middle + arm), measure(middle - arm));
                Vector::max(larger(x + y), larger(x - y))
            };
            if D::N == 2 { side(cuboid.centre) } else { Vector::max(side(cuboid.centre + z), side(cuboid.centre - z)) }
        };
        match &self.core {
            &Core::Point(a) => measure(a),
            &Core::Segment([a, b]) => measure(a).max(measure(b)),
            &Core::Triangle([a, b, c]) => measure(a).max(measure(b)).max(measure(c)),
            Core::Cuboid(cuboid) => corners(cuboid),
            Core::Hull(hull, pose) => {
                let frame = Cuboid::frame(pose);
                hull.corners.most(|own| measure(frame.centre + frame.global(own)))
            }
            Core::Cylinder(_) => corners(&self.core_box()),
        }
    }

    /// A box around the core, turned with it.
    pub fn core_box(&self) -> Cuboid<D> {
        match &self.core {
            Core::Cuboid(cuboid) => *cuboid,
            Core::Hull(hull, pose) => {
                Cuboid { centre: pose.apply(hull.bounds.centre()), half: hull.bounds.half(), ..Cuboid::frame(pose) }
            }
            &Core::Cylinder(Cylinder { centre, axis, half_height, radius }) => {
                let side = D::perpendicular(axis);
                let half = Vector::from_fn(|i| if i == 0 { half_height } else { radius });
                Cuboid { centre, axes: [axis, side, D::lower(D::lift(axis).cross(D::lift(side)))], half }
            }
            _ => {
                let bounds = self.bounds().grown(-self.radius);
                Cuboid::aligned(bounds.centre(), bounds.half().abs())
            }
        }
    }

    pub fn bounds(&self) -> Aabb<D> {
        let core = match &self.core {
            &Core::Point(a) => Aabb { min: a, max: a },
            &Core::Segment([a, b]) => Aabb { min: a.min(b), max: a.max(b) },
            &Core::Triangle([a, b, c]) => Aabb { min: a.min(b).min(c), max: a.max(b).max(c) },
            Core::Cuboid(cuboid) => cuboid.bounds(),
            Core::Hull(hull, pose) => {
                let frame = Cuboid::frame(pose);
                let [mut min, mut max] = [[0.0; 3]; 2];
                for axis in 0..D::N {
                    [min[axis], max[axis]] = hull.corners.span(frame.local(D::Vector::axis(axis)));
                }
                let [min, max] = [min, max].map(|own| frame.centre + Vector::from_fn(|axis| own[axis]));
                Aabb { min, max }
            }
            Core::Cylinder(Cylinder { centre, axis, half_height, radius }) => {
                let across = |own: usize| {
                    (1..D::N).map(|next| axis.at((own + next) % D::N)).map(|part| part * part).sum::<f64>()
                };
                Aabb::around(
                    *centre,
                    axis.abs() * *half_height + D::Vector::from_fn(|own| across(own).sqrt()) * *radius,
                )
            }
        };
        core.grown(self.radius)
    }

    /// The centre of mass of a solid piece; the mean of the corners of a flat one.
    pub fn centre(&self) -> D::Vector {
        match &self.core {
            &Core::Point(a) => a,
            &Core::Segment([a, b]) => (a + b) * 0.5,
            &Core::Triangle([a, b, c]) => (a + b + c) / 3.0,
            Core::Cuboid(cuboid) => cuboid.centre,
            Core::Hull(hull, pose) => pose.apply(hull.centroid),
            Core::Cylinder(cylinder) => cylinder.centre,
        }
    }

    /// The radius of the largest ball about [`Self::centre`] that the piece holds.
    #[inline]
    pub fn inradius(&self) -> f64 {
        match &self.core {
            Core::Point(_) | Core::Segment(_) | Core::Triangle(_) => self.radius,
            Core::Cuboid(cuboid) => cuboid.half.min_element(),
            Core::Hull(hull, _) => hull.inradius,
            Core::Cylinder(cylinder) => cylinder.half_height.min(cylinder.radius),
        }
    }

    /// About the size of the largest coordinate, which sets how much rounding can lose.
    #[inline(always)]
    pub fn magnitude(&self) -> f64 {
        let corner = match &self.core {
            Core::Point(a) => a.abs(),
            Core::Segment([a, b]) => a.abs().max(b.abs()),
            Core::Triangle([a, b, c]) => a.abs().max(b.abs()).max(c.abs()),
            Core::Cuboid(cuboid) => cuboid.centre.abs() + cuboid.half,
            Core::Hull(hull, pose) => pose.position.abs() + hull.bounds.min.abs().max(hull.bounds.max.abs()),
            Core::Cylinder(cylinder) => cylinder.centre.abs() + Vector::splat(cylinder.half_height + cylinder.radius),
        };
        corner.max_element() + self.radius
    }
}
