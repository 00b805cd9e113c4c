//! A body's shape in the three forms that the engine needs.

use super::BodyKind;
use crate::base::Error;
use crate::base::tolerance::{POINT_SKIN, Tolerances};
use muro_geometry::raw::{Core, Part, Piece};
use muro_geometry::{Aabb, Dim, Pose, Shape, Vector};

#[derive(Clone, Debug)]
pub(crate) struct Collider<D: Dim> {
    /// As the game gave it. Queries use this one, and so do walls, which are never eroded.
    pub shape: Shape<D>,
    /// A mover's forms; `None` where they are the same as `shape`.
    padded: Option<Shape<D>>,
    eroded: Option<Shape<D>>,
    /// The point that the body turns about, in its own frame.
    pub centre: D::Vector,
    pub skin: f64,
    /// The smallest inradius of any part.
    pub inradius: f64,
    /// How far the shape extends from `centre`.
    pub extent: f64,
    /// How far its cores extend from `centre`. Turning a ball about its middle moves nothing.
    pub swing: f64,
}

impl<D: Dim> Collider<D> {
    pub fn new(
        shape: Shape<D>,
        kind: BodyKind,
        centre: Option<D::Vector>,
        tolerances: Tolerances,
    ) -> Result<Self, Error> {
        if matches!(kind, BodyKind::Static | BodyKind::Kinematic) {
            let bounds = shape.bounds();
            let extent = bounds.min.abs().max(bounds.max.abs()).length();
            let centre = Vector::ZERO;
            let skin = 0.0;
            let inradius = 0.0;
            return Ok(Self { shape, padded: None, eroded: None, centre, skin, inradius, extent, swing: extent });
        }
        let is_point = |part: &Part<D>| matches!(part.core, Core::Point(_)) && part.radius == 0.0;
        let pad = |part: &Part<D>| match is_point(part) {
            true => Part { core: part.core.clone(), radius: tolerances.point_radius() },
            false => part.clone(),
        };
        let parts: Vec<_> = shape.parts().iter().map(pad).collect();
        let Some(inradius) = parts.iter().map(Part::inradius).reduce(f64::min).filter(|&least| least > 0.0) else {
            return Err(Error::MOVER_NOT_CONVEX);
        };
        let only_points = shape.parts().iter().all(is_point);
        let skin = if only_points { POINT_SKIN * inradius } else { tolerances.skin(inradius) };
        let eroded = Shape::from_parts(parts.iter().map(|part| part.eroded(skin)).collect())?;
        let padded = shape.parts().iter().any(is_point).then(|| Shape::from_parts(parts.clone())).transpose()?;
        let centre = centre.unwrap_or_else(|| D::lower(padded.as_ref().unwrap_or(&shape).moments().centroid));
        let swing_of = |part: &Part<D>| part.most(|point| (point - centre).length());
        let swing = parts.iter().map(swing_of).fold(0.0, f64::max);
        let extent = parts.iter().map(|part| swing_of(part) + part.radius).fold(0.0, f64::max);
        Ok(Self { shape, padded, eroded: Some(eroded), centre, skin, inradius, extent, swing })
    }

    /// What moves and touches: the shape, with each point as a tiny ball.
    #[inline(always)]
    pub fn solid(&self) -> &Shape<D> {
        self.padded.as_ref().unwrap_or(&self.shape)
    }

    /// What never touches a wall: the solid, eroded by the skin.
    #[inline(always)]
    pub fn guard(&self) -> &Shape<D> {
        self.eroded.as_ref().unwrap_or(&self.shape)
    }

    /// One part of the guard shape, given that part of the solid at `pose`. A round part is eroded here, which saves
    /// fetching the guard shape.
    #[inline(always)]
    pub fn guard_part<'a>(&'a self, part: usize, whole: &Piece<'a, D>, pose: &Pose<D>) -> Piece<'a, D> {
        match whole.radius > 0.0 {
            true => Piece { radius: whole.radius - self.skin, ..*whole },
            false => self.guard().parts()[part].at(pose),
        }
    }

    pub fn has_points(&self) -> bool {
        self.padded.is_some()
    }

    #[inline(always)]
    pub fn centre_at(&self, pose: &Pose<D>) -> D::Vector {
        if self.centre == Vector::ZERO { pose.position } else { pose.apply(self.centre) }
    }

    /// A box around the solid as it moves from `pose` by `shift` and turns by `angle`.
    #[inline(always)]
    pub fn swept_bounds(&self, pose: &Pose<D>, shift: D::Vector, angle: f64) -> Aabb<D> {
        let ball = Aabb::<D>::around(self.centre_at(pose), Vector::splat(self.extent));
        if self.swing == 0.0 {
            return ball.swept(shift);
        }
        let own = self.solid().bounds_at(pose).grown(self.swing * angle);
        Aabb::<D> { min: own.min.max(ball.min), max: own.max.min(ball.max) }.swept(shift)
    }
}
