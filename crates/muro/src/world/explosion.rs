//! Explosions, which walls shield from.
//!
//! Each part of a body that is in range is looked at from the centre, at its middle and at points towards each side. Every point that no
//! wall hides gets its share of the push. So what is half behind cover is pushed half as hard, and turned.

use super::World;
use super::dim::Dim;
use super::filter::Filter;
use super::query::padded;
use crate::base::tolerance::{ONE_WAY_FACING, SAMPLE_DEPTH};
use crate::base::{BodyId, Error, Twist};
use crate::body::{Body, parts_meet};
use crate::guard::{Drives, StepView, Walls};
use muro_geometry::raw::{Core, GO_ON, Motion, Moving, Piece, Probe, STOP, check, closest, query_touch};
use muro_geometry::{Aabb, IntoVector, Vector};

/// The description of an explosion, for [`World::explode`], which checks it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Explosion<D: Dim> {
    centre: D::Vector,
    radius: f64,
    impulse_per_area: f64,
    core: f64,
    max_speed: Option<f64>,
}

impl<D: Dim> Explosion<D> {
    /// An explosion whose strength falls evenly from its centre to nothing at `radius`.
    ///
    /// At full strength, a body gets `impulse_per_area` for each unit of the area that it shows to the centre, or in 2D of the
    /// width. A cube of side `s` and density `d` is then thrown at `impulse_per_area / (s * d)`.
    pub fn new(centre: impl IntoVector<D::Vector>, radius: f64, impulse_per_area: f64) -> Self {
        Self { centre: centre.into_vector(), radius, impulse_per_area, core: 0.0, max_speed: None }
    }

    /// The distance within which it has its full strength, from 0 to its radius.
    pub fn core(self, radius: f64) -> Self {
        Self { core: radius, ..self }
    }

    /// The most that it adds to any body's speed, so that small things stay in sight.
    pub fn max_speed(self, speed: f64) -> Self {
        Self { max_speed: Some(speed), ..self }
    }

    fn check(&self) -> Result<(), Error> {
        check::finite("centre", self.centre)?;
        check::positive("radius", self.radius)?;
        check::finite("impulse per area", self.impulse_per_area)?;
        check::not_negative("max speed", self.max_speed.unwrap_or(0.0))?;
        if check::not_negative("core", self.core)? > self.radius { Err(Error::CORE_BEYOND_RADIUS) } else { Ok(()) }
    }

    fn strength_at(&self, distance: f64) -> f64 {
        if distance <= self.core { 1.0 } else { ((self.radius - distance) / (self.radius - self.core)).max(0.0) }
    }
}

/// What an explosion did to one body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Blast<D: Dim> {
    /// The body.
    pub body: BodyId,
    /// How far its nearest point is from the centre.
    pub distance: f64,
    /// The share of it that no wall hides, from above 0 to 1.
    pub exposure: f64,
    /// That share times the explosion's strength at that distance. It suits damage.
    pub strength: f64,
    /// The impulse that it was given.
    pub impulse: D::Vector,
}

impl<D: Dim> World<D> {
    /// Throws the dynamic bodies and characters that `filter` sees away from a point, and returns those that were reached, in
    /// order of id. A negative impulse draws them in, and with none the call only tells who is exposed.
    ///
    /// A body is shielded by the walls that it would collide with, and by no other body. The centre may be on a solid's surface,
    /// but not on one without thickness: use the position of the grenade, or a hit's point moved a little along its normal.
    ///
    /// ```
    /// use muro::d2::{BodyDef, Explosion, Filter, Shape, World};
    ///
    /// let mut world = World::new();
    /// world.add(BodyDef::fixed(Shape::cuboid([0.1, 4.0])?).at([-1.0, 0.0]))?;
    /// let [_hidden, open] = [-2.0, 2.0].map(|x| world.add(BodyDef::dynamic(Shape::ball(0.3)?).at([x, 0.0])));
    /// let blasts = world.explode(Explosion::new([0.0, 0.0], 5.0, 5000.0), Filter::new())?;
    /// assert_eq!(blasts.iter().map(|blast| blast.body).collect::<Vec<_>>(), [open?]);
    /// # Ok::<(), muro::Error>(())
    /// ```
    pub fn explode(&mut self, explosion: Explosion<D>, filter: Filter) -> Result<Vec<Blast<D>>, Error> {
        explosion.check()?;
        let mut reached = Vec::new();
        let range = padded(Aabb::around(explosion.centre, Vector::splat(explosion.radius)));
        self.indexes.others(&self.bodies).index.overlapping(&range, |slot| reached.push(&self.bodies[slot as usize]));
        reached.retain(|body| body.is_mover() && body.is_solid() && filter.sees_body(body.id));
        reached.sort_unstable_by_key(|body| body.id);
        let (context, drives) = (&self.context(), &Drives::default());
        let mut pushes = Vec::new();
        for body in reached {
            let walls = StepView { context, bodies: &self.bodies, indexes: &self.indexes, drives, hooks: &() }.walls();
            if let Some((blast, impulse)) = blast(&explosion, &filter, &walls, body)? {
                self.kicked(body.id, impulse)?;
                pushes.push((blast, impulse));
            }
        }
        for &(blast, impulse) in pushes.iter().filter(|push| push.1 != Twist::ZERO) {
            self.kick(blast.body, impulse)?;
        }
        Ok(pushes.into_iter().map(|push| push.0).collect())
    }
}

/// What an explosion does to a body, with the whole impulse about its centre of mass.
type Push<D> = (Blast<D>, Twist<D>);

/// What an explosion would do to a body.
fn blast<D: Dim>(
    explosion: &Explosion<D>,
    filter: &Filter,
    walls: &Walls<D>,
    body: &Body<D>,
) -> Result<Option<Push<D>>, Error> {
    let centre = Piece::from(Core::Point(explosion.centre));
    let parts = body.form.solid().parts().iter().take(body.form.shape.parts().len()).zip(0..);
    let mut impulse = Twist::<D>::ZERO;
    let (mut distance, mut whole, mut exposed, mut strength) = (f64::INFINITY, 0.0, 0.0, 0.0);
    for (piece, part) in parts.map(|(own, part)| (own.at(&body.pose), part)) {
        if !filter.sees_member(&body.locate(part).0) {
            continue;
        }
        let middle = piece.centre();
        let away = (middle - explosion.centre).unit().or((-walls.context().gravity).unit()).unwrap_or(Vector::axis(1));
        let first = D::perpendicular(away);
        let sides = [first, D::lower(D::lift(away).cross(D::lift(first)))];
        let sides = &sides[..D::N - 1];
        let area: f64 = sides.iter().map(|&side| piece.reach(side) + piece.reach(-side)).product();
        let towards = |side: D::Vector| middle + (surface_towards(&piece, side) - middle) * SAMPLE_DEPTH;
        let points = sides.iter().flat_map(|&side| [towards(side), towards(-side)]).chain([middle]);
        let share = area / (2 * D::N - 1) as f64;
        let gap = closest(&centre, &piece).0.distance.max(0.0);
        whole += area;
        distance = distance.min(gap);
        for point in points {
            if !is_hidden(walls, (body, part), [explosion.centre, point])? {
                let linear = away * (share * explosion.strength_at(gap) * explosion.impulse_per_area);
                impulse = impulse + Twist { linear, angular: D::cross(point - body.centre_of_mass(), linear) };
                exposed += share;
                strength += share * explosion.strength_at(gap);
            }
        }
    }
    let speed = impulse.linear.length() / body.mass();
    let impulse = impulse * explosion.max_speed.filter(|&most| speed > most).map_or(1.0, |most| most / speed);
    let [exposure, strength] = [exposed, strength].map(|part| f64::min(part / whole, 1.0));
    let blast = Blast { body: body.id, distance, exposure, strength, impulse: impulse.linear };
    Ok((exposed > 0.0 && strength > 0.0).then_some((blast, impulse)))
}

/// The point of a piece that lies farthest along a unit vector. Of a face that looks that way, it is the middle.
fn surface_towards<D: Dim>(piece: &Piece<D>, side: D::Vector) -> D::Vector {
    let beyond = piece.centre() + side * (piece.reach(side) - piece.centre().dot(side));
    closest(piece, &Core::Point(beyond).into()).1[0]
}

/// Whether a wall that is solid to one part of a body lies on the way between two points.
fn is_hidden<D: Dim>(
    walls: &Walls<D>,
    (body, part): (&Body<D>, u64),
    [from, to]: [D::Vector; 2],
) -> Result<bool, Error> {
    let ray = Piece::from(Core::Point(from));
    let motion = Motion::straight(to - from);
    let near = walls.context().tolerances.negligible();
    let (mut hidden, mut on_sheet) = (false, false);
    walls.search(body, &Probe::of(&ray, motion.shift).grown(near), [0.0; 2], true, GO_ON, &mut |wall| {
        let piece = &wall.found.piece;
        if parts_meet([body, walls.body(wall.slot)], [part, wall.found.part]) {
            let start = closest(&ray, piece).0;
            let is_on = start.distance.abs() <= near;
            on_sheet |= is_on && piece.inradius() == 0.0 && wall.found.one_way.is_none();
            let faces = |normal: D::Vector| wall.found.one_way.is_none_or(|side| -normal.dot(side) >= ONE_WAY_FACING);
            // Rounding may have put a point of a solid's surface just inside.
            let ray = if is_on { ray.shifted(start.normal * (start.distance - near)) } else { ray };
            let touch = query_touch(&Moving::new(&ray, &motion), &wall.moving(), GO_ON);
            hidden |= touch.is_some_and(|touch| faces(touch.normal));
        }
        if on_sheet { STOP } else { GO_ON }
    });
    if on_sheet { Err(Error::EXPLOSION_ON_SHEET) } else { Ok(hidden) }
}
