//! A body's whole shape, in the three forms that a step needs.

use super::BodyKind;
use super::dowels::dowels;
use super::dynamics::MassDef;
use super::fittings::Colliders;
use crate::base::Error;
use crate::base::tolerance::{POINT_SKIN, Tolerances};
use muro_geometry::raw::{Core, Moments, Part, Piece};
use muro_geometry::{Aabb, Dim, Pose, Shape, Vector};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub(crate) struct Form<D: Dim> {
    /// As the game gave it, with the solid colliders. Queries use this one, and so do walls, which are never eroded.
    pub shape: Shape<D>,
    /// A mover's solid, unless that is the same as `shape`.
    padded: Option<Shape<D>>,
    /// Its guard shape, unless all its parts are round.
    eroded: Option<Shape<D>>,
    /// The point that the body turns about, in its own frame.
    pub centre: D::Vector,
    /// The greatest of any part. Where the part is known, [`Self::skin_of`] holds.
    pub skin: f64,
    /// The smallest inradius of any part.
    pub inradius: f64,
    /// How far the shape extends from `centre`.
    pub extent: f64,
    /// How far its cores extend from `centre`. Turning a ball about its middle moves nothing.
    pub swing: f64,
    /// For a mover of several parts, by part of the solid.
    gauges: Option<Arc<Vec<Gauge>>>,
}

/// How thick one part is.
#[derive(Clone, Copy, Debug)]
struct Gauge {
    skin: f64,
    inradius: f64,
    /// The part of `shape` that it stands for. That is itself, unless it is a dowel.
    origin: u64,
}

fn is_point<D: Dim>(part: &Part<D>) -> bool {
    matches!(part.core, Core::Point(_)) && part.radius == 0.0
}

/// The moments of some parts, each counted by its collider's density as a share of the body's.
pub(super) fn weighted_moments<D: Dim>(parts: &[Part<D>], density: f64, colliders: Option<&Colliders<D>>) -> Moments {
    parts.iter().zip(0..).fold(Moments::ZERO, |sum, (part, number)| {
        let own = Moments::of(part);
        let share = colliders.and_then(|all| all.of_part(number).0?.def.density).map_or(1.0, |own| own / density);
        sum.plus(&Moments { volume: own.volume * share, ..own })
    })
}

impl<D: Dim> Form<D> {
    pub fn of_wall(shape: Shape<D>) -> Self {
        let bounds = shape.bounds();
        let extent = bounds.min.abs().max(bounds.max.abs()).length();
        let centre = Vector::ZERO;
        Self {
            shape,
            padded: None,
            eroded: None,
            centre,
            skin: 0.0,
            inradius: 0.0,
            extent,
            swing: extent,
            gauges: None,
        }
    }

    pub fn new(
        shape: Shape<D>,
        kind: BodyKind,
        mass: &MassDef<D>,
        colliders: Option<&Colliders<D>>,
        tolerances: Tolerances,
    ) -> Result<Self, Error> {
        if matches!(kind, BodyKind::Static | BodyKind::Kinematic) {
            return Ok(Self::of_wall(shape));
        }
        let pad = |part: &Part<D>| match is_point(part) {
            true => Part { core: part.core.clone(), radius: tolerances.point_radius() },
            false => part.clone(),
        };
        let mut parts: Vec<_> = shape.parts().iter().map(pad).collect();
        let Some(inradius) = parts.iter().map(Part::inradius).reduce(f64::min).filter(|&least| least > 0.0) else {
            return Err(Error::MOVER_NOT_CONVEX);
        };
        let centre =
            mass.centre.unwrap_or_else(|| D::lower(weighted_moments(&parts, mass.density, colliders).centroid));
        let swing_of = |part: &Part<D>| part.most(|point| (point - centre).length());
        let swing = parts.iter().map(swing_of).fold(0.0, f64::max);
        let extent = parts.iter().map(|part| swing_of(part) + part.radius).fold(0.0, f64::max);

        let only_points = shape.parts().iter().all(is_point);
        let gauge = |(part, origin): (&Part<D>, u64)| {
            // A walk measures all its gaps by one skin.
            let inradius = if kind == BodyKind::Character { inradius } else { part.inradius() };
            Gauge {
                skin: if only_points { POINT_SKIN * inradius } else { tolerances.skin(inradius) },
                inradius,
                origin,
            }
        };
        let mut gauges: Vec<_> = parts.iter().zip(0..).map(gauge).collect();
        let layers = |part: usize| colliders?.of_part(part as u64).0.map(|own| (own.def.layers, own.def.collides_with));
        for (dowel, [first, second]) in dowels(&shape, |part| gauges[part].skin) {
            // It reaches into both, so it may only meet what both do.
            if layers(first).unwrap_or_default() == layers(second).unwrap_or_default() {
                let skin = tolerances.skin(dowel.inradius()).min(gauges[first].skin).min(gauges[second].skin);
                gauges.push(Gauge { skin, inradius: dowel.inradius(), origin: first as u64 });
                parts.push(dowel);
            }
        }
        let skin = gauges.iter().map(|gauge| gauge.skin).fold(0.0, f64::max);
        let eroded = || Shape::from_parts(parts.iter().zip(&gauges).map(|(part, own)| part.eroded(own.skin)).collect());
        let eroded = parts.iter().any(|part| part.radius == 0.0).then(eroded).transpose()?;
        let is_padded = parts.len() > shape.parts().len() || shape.parts().iter().any(is_point);
        let padded = is_padded.then(|| Shape::from_parts(parts)).transpose()?;
        let gauges = (gauges.len() > 1).then(|| Arc::new(gauges));
        Ok(Self { shape, padded, eroded, centre, skin, inradius, extent, swing, gauges })
    }

    /// How far a face of one part of the solid may sink into a wall.
    #[inline(always)]
    pub fn skin_of(&self, part: usize) -> f64 {
        self.gauges.as_ref().map_or(self.skin, |gauges| gauges[part].skin)
    }

    #[inline(always)]
    pub fn inradius_of(&self, part: usize) -> f64 {
        self.gauges.as_ref().map_or(self.inradius, |gauges| gauges[part].inradius)
    }

    /// The part of `shape` that a part of the solid stands for.
    #[inline(always)]
    pub fn origin(&self, part: u64) -> u64 {
        self.gauges.as_ref().and_then(|gauges| gauges.get(part as usize)).map_or(part, |gauge| gauge.origin)
    }

    /// What moves and touches: the shape, with each point as a tiny ball, and then its dowels.
    #[inline(always)]
    pub fn solid(&self) -> &Shape<D> {
        self.padded.as_ref().unwrap_or(&self.shape)
    }

    /// The parts of the solid without its dowels.
    #[inline(always)]
    pub fn true_parts(&self) -> &[Part<D>] {
        let parts = self.shape.parts();
        self.padded.as_ref().map_or(parts, |padded| &padded.parts()[..parts.len()])
    }

    /// What never touches a wall: the parts of the solid at `pose`, each eroded by its skin.
    pub fn guard(&self, pose: &Pose<D>) -> impl Iterator<Item = Piece<'_, D>> {
        self.solid().parts().iter().enumerate().map(|(part, whole)| self.guard_part(part, &whole.at(pose), pose))
    }

    /// One part of the guard shape, given that part of the solid at `pose`. A round part is eroded here, which saves
    /// keeping it.
    #[inline(always)]
    pub fn guard_part<'a>(&'a self, part: usize, whole: &Piece<'a, D>, pose: &Pose<D>) -> Piece<'a, D> {
        match whole.radius > 0.0 {
            true => Piece { radius: whole.radius - self.skin_of(part), ..*whole },
            false => self.eroded.as_ref().unwrap_or(&self.shape).parts()[part].at(pose),
        }
    }

    pub fn has_points(&self) -> bool {
        self.padded.is_some() && self.shape.parts().iter().any(is_point)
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
