//! A table: a closed outline of cushions, and pockets within it.

use glam::DVec2;

use crate::cushion::{Cushion, Shape};
use crate::error::{Error, check_range};
use crate::pockets::{Pocket, PocketCut};
use crate::roots::Bounds;
use crate::tolerance::{MAX_COORDINATE, TOUCH};

/// The cushions and pockets. The outline is closed, pockets included, so a ball can leave only by being potted.
#[derive(Clone, Debug)]
pub struct Table {
    pub(crate) cushions: Vec<Cushion>,
    pockets: Vec<Pocket>,
    corners: Vec<DVec2>,
    outline: Vec<DVec2>,
    cloth: Bounds,
}

impl Table {
    /// A table without pockets, whose cloth spans from the origin to `size`. Its cushions are numbered
    /// counter-clockwise from the one along the x axis.
    pub fn rectangle(size: DVec2) -> Result<Self, Error> {
        check_size(size)?;
        Self::polygon(&[DVec2::ZERO, size.with_y(0.0), size, size.with_x(0.0)], 0.0)
    }

    /// A table whose cloth spans from the origin to `size`, with a pocket at each corner and in the middle of each
    /// long side. They are numbered counter-clockwise from the one at the origin.
    pub fn pocketed(size: DVec2, cut: PocketCut) -> Result<Self, Error> {
        check_size(size)?;
        let (corners, pockets) = cut.lay_out(size)?;
        let table = Self::polygon(&corners, cut.jaw_radius)?;
        Ok(Self { pockets, cloth: Bounds { min: DVec2::ZERO, max: size }, ..table })
    }

    /// A table of any simple polygon, in either winding. Corners that jut into the table are rounded to `jaw_radius`,
    /// which may be zero.
    pub fn polygon(corners: &[DVec2], jaw_radius: f64) -> Result<Self, Error> {
        check_range("jaw_radius", jaw_radius, 0.0, MAX_COORDINATE)?;
        check_simple(corners)?;
        let cushions = cushions(corners, jaw_radius)?;
        let cloth = corners.iter().fold(Bounds::around(corners[0], 0.0), |bounds, &corner| Bounds {
            min: bounds.min.min(corner),
            max: bounds.max.max(corner),
        });
        Ok(Self { outline: trace(&cushions), cushions, pockets: Vec::new(), corners: corners.to_vec(), cloth })
    }

    /// Adds a round hole, which takes a ball as soon as the ball's centre is over it.
    pub fn with_pocket(mut self, centre: DVec2, radius: f64) -> Result<Self, Error> {
        check_point("a pocket's coordinate", centre)?;
        check_range("a pocket's radius", radius, 1e-3, MAX_COORDINATE)?;
        self.pockets.push(Pocket { centre, radius });
        Ok(self)
    }

    /// The pockets, in the order by which events number them.
    pub fn pockets(&self) -> &[Pocket] {
        &self.pockets
    }

    /// The polygon before its jaws were rounded. Cushion `i` runs from corner `i` to the next.
    pub fn corners(&self) -> &[DVec2] {
        &self.corners
    }

    /// The cushions as a closed polyline for drawing, with each jaw cut into short pieces.
    pub fn outline(&self) -> &[DVec2] {
        &self.outline
    }

    /// The least and greatest corner of the playing area, without the throats of a [`Table::pocketed`] table.
    pub fn bounds(&self) -> (DVec2, DVec2) {
        (self.cloth.min, self.cloth.max)
    }

    /// Refuses a ball that is not wholly on the cloth.
    pub(crate) fn check_place(&self, ball: usize, position: DVec2, radius: f64) -> Result<(), Error> {
        if let Some(pocket) = self.pockets.iter().position(|it| it.centre.distance(position) < it.radius - TOUCH) {
            return Err(Error::InPocket { ball, pocket });
        }
        let crossings = edges(&self.outline).filter(|&(start, end)| {
            (start.y > position.y) != (end.y > position.y)
                && ((end - start).perp_dot(position - start) > 0.0) == (end.y > start.y)
        });
        if crossings.count() % 2 == 0 {
            return Err(Error::OffTable { ball });
        }
        let distances = self.cushions.iter().filter_map(|cushion| cushion.distance(position));
        let depth = radius - distances.fold(radius, f64::min);
        if depth > TOUCH { Err(Error::InCushion { ball, depth }) } else { Ok(()) }
    }
}

fn check_size(size: DVec2) -> Result<(), Error> {
    size.to_array().into_iter().try_for_each(|side| check_range("size", side, 1e-3, MAX_COORDINATE))
}

fn check_point(name: &'static str, point: DVec2) -> Result<(), Error> {
    point.to_array().into_iter().try_for_each(|value| check_range(name, value, -MAX_COORDINATE, MAX_COORDINATE))
}

fn edges(corners: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> + Clone {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

fn check_simple(corners: &[DVec2]) -> Result<(), Error> {
    let refuse = |reason| Err(Error::BadOutline { reason });
    if corners.len() < 3 {
        return refuse("needs at least three corners");
    }
    corners.iter().try_for_each(|&corner| check_point("a corner's coordinate", corner))?;
    if edges(corners).any(|(start, end)| start.distance(end) <= TOUCH) {
        return refuse("has the same corner twice in a row");
    }
    for (index, (start, end)) in edges(corners).enumerate() {
        let along = end - start;
        for (other, (from, to)) in edges(corners).enumerate() {
            let fraction = ((from - start).dot(along) / along.length_squared()).clamp(0.0, 1.0);
            let own_corner = other == index || other == (index + 1) % corners.len();
            let touches = !own_corner && from.distance(start + along * fraction) <= TOUCH;
            if touches || (straddles(start, end, from, to) && straddles(from, to, start, end)) {
                return refuse("crosses or touches itself");
            }
        }
    }
    Ok(())
}

/// Whether two points lie clearly on opposite sides of the line from `start` to `end`.
fn straddles(start: DVec2, end: DVec2, first: DVec2, second: DVec2) -> bool {
    let direction = (end - start).normalize();
    let (first, second) = (direction.perp_dot(first - start), direction.perp_dot(second - start));
    first.min(second) < -TOUCH && first.max(second) > TOUCH
}

/// The pieces of a simple polygon's boundary, in order.
fn cushions(corners: &[DVec2], jaw_radius: f64) -> Result<Vec<Cushion>, Error> {
    let count = corners.len();
    let winding = edges(corners).map(|(start, end)| (start - corners[0]).perp_dot(end - start)).sum::<f64>().signum();
    let directions: Vec<DVec2> = edges(corners).map(|(start, end)| (end - start).normalize()).collect();
    let before = |index: usize| directions[(index + count - 1) % count];
    // The tangent of half the turn at each corner that juts in: a jaw takes this × its radius from both edges.
    let jut = |index: usize| {
        let (incoming, outgoing) = (before(index), directions[index]);
        let juts = winding * incoming.perp_dot(outgoing) < 0.0;
        juts.then(|| (outgoing - incoming).length() / (outgoing + incoming).length())
    };
    let trim = |index: usize| jaw_radius * jut(index % count).unwrap_or(0.0);

    let mut cushions = Vec::new();
    for (index, (corner, next)) in edges(corners).enumerate() {
        let (direction, length) = (directions[index], corner.distance(next) - trim(index) - trim(index + 1));
        if length < 0.0 {
            return Err(Error::BadOutline { reason: "has an edge too short for the jaw radius" });
        }
        let (start, inward) = (corner + direction * trim(index), direction.perp() * winding);
        if jut(index).is_some() {
            let earlier = before(index).perp() * winding;
            let (from, to) = if winding > 0.0 { (inward, earlier) } else { (earlier, inward) };
            let jaw = Shape::Jaw { centre: start - inward * jaw_radius, radius: jaw_radius, from, to };
            cushions.push(Cushion::new(jaw, index));
        }
        cushions.push(Cushion::new(Shape::Edge { start, direction, length, inward }, index));
    }
    Ok(cushions)
}

fn trace(cushions: &[Cushion]) -> Vec<DVec2> {
    const JAW_PIECES: u32 = 12;
    let mut points = Vec::new();
    for (cushion, next) in cushions.iter().zip(cushions.iter().cycle().skip(1)) {
        match (cushion.shape, next.shape) {
            (Shape::Edge { start, .. }, _) => points.push(start),
            (Shape::Jaw { centre, radius, from, to }, Shape::Edge { inward, .. }) if radius > 0.0 => {
                let first = if inward == from { to } else { from };
                let step = libm::atan2(first.perp_dot(inward), first.dot(inward)) / f64::from(JAW_PIECES);
                points.extend((0..JAW_PIECES).map(|piece| {
                    let (sine, cosine) = libm::sincos(step * f64::from(piece));
                    centre + DVec2::new(cosine, sine).rotate(first) * radius
                }));
            }
            _ => {}
        }
    }
    points
}
