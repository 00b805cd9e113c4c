//! One shape that a query has come across, and the questions put to it.

use super::dim::Dim;
use super::filter::Filter;
use super::query::BodyHit;
use crate::base::tolerance::{ONE_WAY_FACING, QUERY_ROUNDING, Tolerances};
use crate::base::{ColliderId, HitboxId};
use crate::body::{Makeup, Member};
use muro_geometry::raw::{Caster, Core, Course, Found, Piece, Touch, separation};
use muro_geometry::{Placed, Pose, Rotation, Shape, Vector};

/// Whose a target's parts are.
#[derive(Clone, Copy)]
enum Owner<'a, D: Dim> {
    /// All are this one's, and the filter sees it.
    One(ColliderId),
    /// The target is this body's whole, and the filter may see only some.
    Several(Makeup<'a, D>),
}

/// A body's whole, one of its loose sensors, or a hurtbox.
#[derive(Clone, Copy)]
pub(super) struct Target<'a, D: Dim> {
    pub placed: Placed<'a, D>,
    pub hurtbox: Option<HitboxId>,
    owner: Owner<'a, D>,
    /// In the body's frame.
    one_way: Option<D::Vector>,
    sight: &'a Sight<'a>,
}

/// What is the same for every target of one query.
pub(super) struct Sight<'a> {
    pub filter: Filter<'a>,
    pub tolerances: Tolerances,
}

/// Which of a body's shapes are to be looked at. A static wall that has sensors is found twice, once for each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Share {
    All,
    Whole,
    Loose,
}

/// A plane of something that a cast shape starts in and leaves: its outward unit normal, and its height along that.
pub(super) type Left<D> = (<D as muro_geometry::Dim>::Vector, f64);

impl<'a, D: Dim> Target<'a, D> {
    /// Visits those of a body's shapes at `pose` of which a filter may see something.
    #[inline(always)]
    pub fn for_each(
        (makeup, pose, one_way): (Makeup<'a, D>, Pose<D>, Option<D::Vector>),
        share: Share,
        sight: &'a Sight<'a>,
        visit: &mut impl FnMut(&Target<D>),
    ) {
        let filter = &sight.filter;
        let is_plain = makeup.colliders.is_none();
        if (is_plain && !filter.sees_member(&makeup.own())) || !filter.sees_body(makeup.body) {
            return;
        }
        let target =
            |shape, owner| Self { placed: Shape::at_unchecked(shape, pose), hurtbox: None, owner, one_way, sight };
        if let Some(whole) = makeup.whole.filter(|_| share != Share::Loose) {
            visit(&target(whole, if is_plain { Owner::One(makeup.body.into()) } else { Owner::Several(makeup) }));
        }
        if share != Share::Whole && filter.sensors {
            let seen = makeup.loose().filter(|(member, _)| filter.sees_member(member));
            seen.for_each(|(member, shape)| visit(&target(shape, Owner::One(member.id))));
        }
    }

    pub fn of_hurtbox(id: HitboxId, placed: Placed<'a, D>, sight: &'a Sight<'a>) -> Self {
        Self { placed, hurtbox: Some(id), owner: Owner::One(id.body.into()), one_way: None, sight }
    }

    /// The collider that a part belongs to, and that part's number in it.
    pub fn name(&self, part: u64) -> (ColliderId, u64) {
        match self.owner {
            Owner::One(id) => (id, part),
            Owner::Several(makeup) => {
                let (Member { id, .. }, part) = makeup.locate(part);
                (id, part)
            }
        }
    }

    fn counts(&self, part: u64) -> bool {
        match self.owner {
            Owner::One(_) => true,
            Owner::Several(makeup) => self.sight.filter.sees_member(&makeup.locate(part).0),
        }
    }

    /// Adds the planes of the pieces that a shape starts in, and goes no deeper into along a course.
    pub fn find_left(&self, shape: &Placed<D>, course: &Course<D>, left: &mut Vec<Left<D>>) {
        self.placed.for_touching_pieces(shape, &mut |own, cast| {
            let outward = separation(&own.piece, &cast.piece).normal;
            if self.counts(own.part) && outward.dot(course.direction) >= -QUERY_ROUNDING {
                left.push((outward, own.piece.reach(outward)));
            }
            true
        });
    }

    /// Where a cast first meets it. Whatever lies wholly behind one of the planes in `left` is passed.
    #[inline]
    pub fn cast(&self, caster: Caster<D>, course: &Course<D>, left: &[Left<D>]) -> Option<BodyHit<D>> {
        let Filter { leaves_overlaps, passes_one_way, .. } = self.sight.filter;
        let counts = |found: &Found<D>, touch: &Touch<D>| {
            let side = || found.one_way.or(self.one_way.map(|side| self.placed.pose().rotation.apply(side)));
            let is_from_behind = |side: D::Vector| {
                let is_in = touch.fraction == 0.0 && starts_in(caster, &found.piece, self.sight.tolerances);
                is_in || -touch.normal.dot(side) < ONE_WAY_FACING
            };
            let slack = QUERY_ROUNDING * (1.0 + found.piece.magnitude());
            let is_left = match caster {
                Caster::Ray(_) => leaves_overlaps && touch.fraction == 0.0,
                Caster::Shape(_) => left.iter().any(|&(outward, height)| found.piece.reach(outward) <= height + slack),
            };
            self.counts(found.part) && !is_left && !(passes_one_way && side().is_some_and(is_from_behind))
        };
        let hit = match leaves_overlaps || passes_one_way || matches!(self.owner, Owner::Several(_)) {
            true => D::cast_among(caster, course, &self.placed, &counts),
            false => D::cast(caster, course, &self.placed),
        }?;
        Some(self.hit(hit.part, hit.distance, hit.point, hit.normal))
    }

    /// Its nearest point to a shape.
    pub fn nearest(&self, other: &Placed<D>) -> Option<BodyHit<D>> {
        let apart = self.placed.proximity_among(other, &|part| self.counts(part))?;
        Some(self.hit(apart.parts[0], apart.distance.max(0.0), apart.points[0], apart.normal))
    }

    /// Visits each of its parts that overlaps a part of another target, with that part, until `visit` returns false.
    pub fn for_overlaps(&self, other: &Target<D>, visit: &mut dyn FnMut([u64; 2]) -> bool) {
        let tolerances = self.sight.tolerances;
        self.placed.for_touching_pieces(&other.placed, &mut |own, theirs| {
            let only_touches = || {
                let inradii = [own, theirs].map(|found| found.piece.inradius()).into_iter();
                // A sheet has no depth to sink by, but a point has only its rounding.
                let solid = inradii.filter(|&inradius| inradius > 0.0).fold(f64::INFINITY, f64::min);
                let is_point = [own, theirs]
                    .iter()
                    .any(|found| matches!(found.piece, Piece { core: Core::Point(_), radius: 0.0 }));
                let depth = if is_point { tolerances.negligible() } else { tolerances.skin(solid) };
                separation(&own.piece, &theirs.piece).distance >= -depth
            };
            let counts = self.counts(own.part) && other.counts(theirs.part);
            !counts || (self.sight.filter.skips_touching && only_touches()) || visit([own.part, theirs.part])
        });
    }

    /// Visits each of its colliders that overlaps a shape, at least once.
    pub fn for_overlapping(&self, placed: &Placed<D>, mut visit: impl FnMut(ColliderId)) {
        match self.owner {
            Owner::One(id) if !self.sight.filter.skips_touching => {
                placed.overlaps(&self.placed).then_some(id).into_iter().for_each(visit)
            }
            Owner::One(ColliderId { body, .. }) | Owner::Several(Makeup { body, .. }) => {
                let other = Target { placed: *placed, owner: Owner::One(body.into()), ..*self };
                self.for_overlaps(&other, &mut |parts| {
                    visit(self.name(parts[0]).0);
                    matches!(self.owner, Owner::Several(_))
                });
            }
        }
    }

    fn hit(&self, part: u64, distance: f64, point: D::Vector, normal: D::Vector) -> BodyHit<D> {
        let (collider, part) = self.name(part);
        BodyHit { body: collider.body, collider, hurtbox: self.hurtbox, part, distance, point, normal }
    }
}

/// Whether what is cast begins deeper in a one-way piece than a body that stands on it would.
fn starts_in<D: Dim>(caster: Caster<D>, piece: &Piece<D>, tolerances: Tolerances) -> bool {
    let is_deep = |own: &Piece<D>| {
        separation(own, piece).distance < -tolerances.skin(own.inradius()).max(tolerances.negligible())
    };
    match caster {
        Caster::Ray(origin) => is_deep(&Core::Point(origin).into()),
        Caster::Shape(placed) => {
            let mut any = false;
            placed.shape().for_each_piece(&placed.pose(), &mut |own| any |= is_deep(&own.piece));
            any
        }
    }
}
