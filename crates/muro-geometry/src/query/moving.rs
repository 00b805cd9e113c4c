//! Rays, casts and times of impact of whole shapes, from those of their pieces. Ties go to the lowest part.

use super::box_sweep::patch_middle;
use super::touch::query_touch;
use super::{Caster, Counts, Course, Hit, Impact, Placed, Sweep};
use crate::certificate::{Motion, Moving};
use crate::convex::{Core, Piece};
use crate::separation::{Separation, touch_point};
use crate::shape::probe::{Found, GO_ON, Probe};
use crate::sweep::{Touch, probe_of, search_moving, tolerance};
use crate::{Dim, Vector};

/// The earliest touch so far, with the pieces as they are at that moment.
type Earliest<'a, D> = Option<(Touch<D>, [u64; 2], Piece<'a, D>, Piece<'a, D>)>;

/// Sweeps one piece against a whole shape.
#[inline]
fn sweep_piece<'a, D: Dim>(
    piece: &Piece<'a, D>,
    part: u64,
    own: &Motion<D>,
    other: &Sweep<'a, D>,
    best: &mut Earliest<'a, D>,
    counts: impl Fn(&Found<D>, &Touch<D>) -> bool,
) {
    let mover = Moving::new(piece, own);
    let mut limit = best.as_ref().map_or(GO_ON, |best| best.0.fraction);
    search_moving(other.start.shape, &other.start.pose, &other.motion, &probe_of(&mover), limit, &mut |found| {
        if let Some(touch) = query_touch(&mover, &Moving::new(&found.piece, &other.motion), limit) {
            let parts = [part, found.part];
            if best.as_ref().is_none_or(|best| (touch.fraction, parts) < (best.0.fraction, best.1))
                && counts(found, &touch)
            {
                (limit, *best) = (touch.fraction, Some((touch, parts, *piece, found.piece)));
            }
        }
        limit
    });
}

#[inline]
fn impact<D: Dim>(best: &Earliest<D>, motions: [&Motion<D>; 2]) -> Option<Impact<D>> {
    let (Touch { fraction, normal, .. }, parts, a, b) = best.as_ref()?;
    let (a, b) = (Moving::new(a, motions[0]), Moving::new(b, motions[1]));
    let (tolerance, a, b) = (tolerance(&a, &b), a.at(*fraction), b.at(*fraction));
    // Pieces that touch from the start may overlap, and then their deepest point is wanted.
    let point = (*fraction > 0.0).then(|| patch_middle(&a, &b, tolerance)).flatten();
    let point = point.unwrap_or_else(|| touch_point(&a, &b, &Separation { distance: 0.0, normal: *normal }));
    Some(Impact { fraction: *fraction, point, normal: *normal, parts: *parts })
}

pub fn time_of_impact<'a, D: Dim>(a: &Sweep<'a, D>, b: &Sweep<'a, D>) -> Option<Impact<D>> {
    if a.start.is_better_searched_than(&b.start) {
        let found = time_of_impact(b, a)?;
        return Some(Impact { normal: -found.normal, parts: [found.parts[1], found.parts[0]], ..found });
    }
    let mut best = None;
    a.start.shape.for_each_piece(&a.start.pose, &mut |found| {
        sweep_piece(&found.piece, found.part, &a.motion, b, &mut best, |_, _| true)
    });
    impact(&best, [&a.motion, &b.motion])
}

struct Ray<D: Dim> {
    origin: D::Vector,
    shift: D::Vector,
    /// The earliest touch so far, and its part.
    best: Option<(Touch<D>, u64)>,
}

impl<D: Dim> Ray<D> {
    /// Tests a piece, and returns the fraction that is still of interest.
    #[inline(always)]
    fn offer(&mut self, found: &Found<D>) -> f64 {
        let (point, motion) = (Piece::from(Core::Point(self.origin)), Motion::straight(self.shift));
        let (limit, still) = (self.best.map_or(GO_ON, |best| best.0.fraction), Motion::STILL);
        match query_touch(&Moving::new(&point, &motion), &Moving::new(&found.piece, &still), limit) {
            Some(touch)
                if self.best.is_none_or(|(best, part)| (touch.fraction, found.part) < (best.fraction, part)) =>
            {
                self.best = Some((touch, found.part));
                touch.fraction
            }
            _ => limit,
        }
    }
}

#[inline(always)]
fn cast_ray<D: Dim>(origin: D::Vector, motion: &Motion<D>, target: &Placed<D>) -> Option<Impact<D>> {
    let mut ray = Ray { origin, shift: motion.shift, best: None };
    match target.shape.as_mesh() {
        Some(mesh) => mesh.search_ray(
            &target.pose,
            [origin, motion.shift],
            #[inline(always)]
            |found| ray.offer(found),
        ),
        None => {
            target
                .shape
                .search(&target.pose, &Probe::ball(origin, 0.0, motion.shift), GO_ON, &mut |found| ray.offer(found));
        }
    }
    let (Touch { fraction, normal, .. }, part) = ray.best?;
    Some(Impact { fraction, point: origin + motion.shift * fraction, normal, parts: [0, part] })
}

pub fn cast<D: Dim>(caster: Caster<D>, course: &Course<D>, target: &Placed<D>) -> Option<Hit<D>> {
    along(caster, course, target, |motion| match caster {
        Caster::Ray(origin) => cast_ray(origin, &motion, target),
        Caster::Shape(placed) => {
            time_of_impact(&Sweep { start: *placed, motion }, &Sweep { start: *target, motion: Motion::STILL })
        }
    })
}

/// The same, with only those touches that `counts`.
pub fn cast_among<D: Dim>(
    caster: Caster<D>,
    course: &Course<D>,
    target: &Placed<D>,
    counts: Counts<D>,
) -> Option<Hit<D>> {
    along(caster, course, target, |motion| {
        let (still, mut best) = (Sweep { start: *target, motion: Motion::STILL }, None);
        match caster {
            Caster::Ray(origin) => sweep_piece(&Core::Point(origin).into(), 0, &motion, &still, &mut best, counts),
            Caster::Shape(placed) => placed.shape.for_each_piece(&placed.pose, &mut |found| {
                sweep_piece(&found.piece, found.part, &motion, &still, &mut best, counts);
            }),
        }
        impact(&best, [&motion, &still.motion])
    })
}

/// The hit that `sweep` finds, given the motion that stands for a course.
#[inline(always)]
fn along<D: Dim>(
    caster: Caster<D>,
    course: &Course<D>,
    target: &Placed<D>,
    sweep: impl FnOnce(Motion<D>) -> Option<Impact<D>>,
) -> Option<Hit<D>> {
    // Nothing lies beyond the target's box, and a shorter way is measured more finely.
    let (own, other) = (caster.bounds(), target.bounds());
    let beyond =
        (other.centre() - own.centre()).dot(course.direction) + (other.half() + own.half()).dot(course.direction.abs());
    // The way is a little longer than asked, so that a touch at its very end counts.
    let length = f64::min(course.length, f64::max(2.0 * beyond, 0.0)) * (1.0 + 1e-12);
    let found = sweep(Motion::straight(course.direction * length))?;
    let distance = f64::min(found.fraction * length, course.length);
    Some(Hit { distance, point: found.point, normal: -found.normal, part: found.parts[1] })
}
