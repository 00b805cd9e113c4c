//! What would trouble another engine: walls too thin for discrete detection, and sharp corners.

use std::collections::{BTreeMap, BTreeSet};

use muro::{Dim, Vector};

use crate::crew::Crew;
use crate::field::{Field, Near};
use crate::{Audit, Corner, Limit, Report, ThinWall, Unexplored};

/// In radii: how far from a visited place walls are looked at.
const REACH: f64 = 3.0;
/// In radii: how far the probe is pushed into a wedge. It bounds the sharpest corner, at about 2°.
const DEEPEST_WEDGE: f64 = 100.0;
const BATCH: usize = 4096;

/// A wall's name and a plane, coarsely, so that all the triangles of one face give one warning.
type FaceKey<'a> = (&'a str, [i64; 4]);

/// A flat side that the probe can be moved against.
struct Face<'a, D: Dim> {
    key: FaceKey<'a>,
    near: Near<D>,
}

pub fn add<D: Dim>(audit: &Audit<D>, field: &Field<D>, visited: &[D::Vector], crew: &Crew, report: &mut Report<D>) {
    if audit.tunnelling.is_none() && audit.corner_angle.is_none() {
        return;
    }
    let mut seen = BTreeSet::new();
    let cell = |place: D::Vector| D::lift(place / (1.5 * field.radius)).to_array().map(|steps| steps.floor() as i64);
    let places: Vec<_> = visited.iter().copied().filter(|&place| seen.insert(cell(place))).collect();
    let (mut thin_walls, mut corners) = (BTreeMap::<_, ThinWall<D>>::new(), BTreeMap::new());
    for (index, batch) in places.chunks(BATCH).enumerate() {
        if !crew.goes_on("measuring walls", index * BATCH, places.len()) {
            let around = |&place| muro::Aabb::around(place, Vector::splat(field.radius));
            let cells = places[index * BATCH..].iter().map(around).collect();
            report.unexplored.get_or_insert(Unexplored { limit: Limit::Stopped, cells });
            break;
        }
        for (thin, sharp) in crew.map(batch, |&place| examine(audit, field, place)) {
            for (key, wall) in thin {
                if thin_walls.get(&key).is_none_or(|known| wall.thickness < known.thickness - 0.01 * field.radius) {
                    thin_walls.insert(key, wall);
                }
            }
            sharp.into_iter().for_each(|(key, corner)| _ = corners.entry(key).or_insert(corner));
        }
    }
    (report.thin_walls, report.corners) = (thin_walls.into_values().collect(), corners.into_values().collect());
    report.thin_walls.sort_by(|a, b| a.safe_speed.total_cmp(&b.safe_speed));
    report.corners.sort_by(|a, b| a.angle.total_cmp(&b.angle));
}

type Findings<'a, D> = (Vec<(FaceKey<'a>, ThinWall<D>)>, Vec<([FaceKey<'a>; 2], Corner<D>)>);

fn examine<'a, D: Dim>(audit: &Audit<D>, field: &Field<'a, D>, place: D::Vector) -> Findings<'a, D> {
    let (faces, mut thin, mut sharp) = (faces(field, place), Vec::new(), Vec::new());
    for (index, face) in faces.iter().enumerate() {
        thin.extend(audit.tunnelling.and_then(|limits| thin_wall(field, place, face, limits)).map(|it| (face.key, it)));
        for other in &faces[..index] {
            let corner = audit.corner_angle.and_then(|angle| corner(field, place, [face, other], angle));
            sharp.extend(corner.map(|corner| ([face.key.min(other.key), face.key.max(other.key)], corner)));
        }
    }
    (thin, sharp)
}

fn faces<'a, D: Dim>(field: &Field<'a, D>, place: D::Vector) -> Vec<Face<'a, D>> {
    let mut faces: Vec<Face<D>> = Vec::new();
    for near in field.within(place, REACH * field.radius) {
        // Around an edge or a corner the normal turns as the probe moves; across a face it does not.
        let side = D::perpendicular(near.away);
        let shifts = [side, D::lower(D::lift(side).cross(D::lift(near.away)))].map(|way| way * (0.01 * field.radius));
        let is_flat = |&shift: &D::Vector| field.measure(near.piece, place + shift).away.dot(near.away) > 1.0 - 1e-7;
        let is_hidden = faces.iter().any(|face| face.near.away.dot(near.away) > 0.999);
        if !is_hidden && shifts.iter().all(is_flat) {
            let offset = ((place - field.bounds.centre()).dot(near.away) - near.clearance) / field.radius;
            // The odd shift keeps round coordinates off the boundaries between keys.
            let plane = D::lift(near.away * 20.0).extend(offset).to_array().map(|value| (value + 0.37).floor() as i64);
            faces.push(Face { key: (field.name(near.piece), plane), near });
        }
    }
    faces
}

/// Moves the probe squarely into a face, and on until it fits again.
fn thin_wall<D: Dim>(
    field: &Field<D>,
    place: D::Vector,
    face: &Face<D>,
    [top_speed, tick_rate]: [f64; 2],
) -> Option<ThinWall<D>> {
    let (radius, away) = (field.radius, face.near.away);
    let touching = place - away * (face.near.clearance - radius);
    let size = 2.0 * (radius + field.arm.dot(away).abs());
    if size * tick_rate >= top_speed || !field.is_clear(place, touching, 0.95 * radius) {
        return None;
    }
    let mut travel = size;
    while travel * tick_rate < top_speed {
        let lacking = radius - field.nearest_from(touching - away * travel, face.near.piece).clearance;
        if lacking < 0.03 * radius {
            let thickness = travel + lacking.max(0.0) - size;
            let safe_speed = muro::safe_discrete_speed(thickness.max(0.0), size, tick_rate).ok()?;
            let wall = field.name(face.near.piece).into();
            return Some(ThinWall { position: touching - away * (0.5 * size), wall, thickness, safe_speed });
        }
        travel += lacking;
    }
    None
}

/// Moves the probe to where it would touch the planes of both faces, and checks that it touches the faces there.
fn corner<D: Dim>(field: &Field<D>, place: D::Vector, faces: [&Face<D>; 2], sharper_than: f64) -> Option<Corner<D>> {
    let ([a, b], radius) = (faces.map(|face| face.near), field.radius);
    let cosine = a.away.dot(b.away);
    let angle = libm::acos((-cosine).clamp(-1.0, 1.0));
    let (gap_a, gap_b) = (a.clearance - radius, b.clearance - radius);
    let shift = (a.away * (gap_b * cosine - gap_a) + b.away * (gap_a * cosine - gap_b)) / (1.0 - cosine * cosine);
    if !(angle < sharper_than - 1e-6 && angle > 0.01 && shift.length() < DEEPEST_WEDGE * radius) {
        return None;
    }
    let position = place + shift;
    let touched = field.within(position, 1.02 * radius);
    let is_touched = |face: &Near<D>| touched.iter().any(|near| near.away.dot(face.away) > 0.9999);
    (is_touched(&a) && is_touched(&b) && field.is_clear(place, position, 0.95 * radius)).then(|| Corner {
        position,
        walls: [a, b].map(|near| field.name(near.piece).into()),
        angle,
    })
}
