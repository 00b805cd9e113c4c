//! From falls to openings.
//!
//! Every fall out of the level passes over a last bit of ground, whether it began there, on a balcony above or in a
//! jump. That *brink* is the rim of the hole, the sill of the window or the top of the wall.

use std::collections::BTreeMap;

use muro::{Aabb, Dim, Vector};

use super::lattice::{Key, Lattice, level};
use super::moves::Move;
use crate::field::contains;
use crate::groups::Groups;
use crate::puppet::Puppet;

/// In steps of the lattice: brinks this near are parts of one rim.
const SAME_RIM: f64 = 2.2;
/// The upward part of a normal. With less, it is that of a wall that the fall only brushes, and not of ground.
const LEAST_RISE: f64 = 1e-3;

#[derive(Clone, Copy)]
pub struct Fall<D: Dim> {
    pub from: u32,
    pub action: Move<D>,
    pub brink: Brink<D>,
}

#[derive(Clone, Copy)]
pub struct Brink<D: Dim> {
    /// Where the probe's centre would be, hanging on the last ground.
    pub position: D::Vector,
    /// The horizontal unit vector from that ground to the drop.
    outward: D::Vector,
}

impl<D: Dim> Brink<D> {
    /// Of the fall that the puppet has just made.
    pub fn of(puppet: &Puppet<D>) -> Self {
        let (path, up) = (&puppet.route().path, D::Vector::axis(1));
        let ground = |point| puppet.beneath(point).filter(|hit| hit.normal.at(1) > LEAST_RISE);
        let last = path.iter().rposition(|&point| ground(point).is_some()).unwrap_or(0);
        let (mut over, mut past) = (path[last], path[(last + 1).min(path.len() - 1)]);
        // At the greater height of the two, the line between them is not in the edge that the probe went round.
        past += up * f64::max(over.at(1) - past.at(1), 0.0);
        for _ in 0..6 {
            let middle = (over + past) * 0.5;
            *(if ground(middle).is_some() { &mut over } else { &mut past }) = middle;
        }
        let (drop, normal) = ground(over).map_or((0.0, up), |hit| (hit.distance, hit.normal));
        let outward = level::<D>(normal).unit().or(level::<D>(past - over).unit()).unwrap_or_default();
        Self { position: over - up * drop, outward }
    }
}

pub struct Opening<D: Dim> {
    pub span: f64,
    /// The box round its brinks.
    pub extent: Aabb<D>,
    /// Its falls, those without a jump and then those nearest to its middle first.
    pub falls: Vec<Fall<D>>,
}

/// `falls` has one fall for each cell with a brink in it.
pub fn openings<D: Dim>(
    falls: &BTreeMap<Key, Fall<D>>,
    lattice: &Lattice<D>,
    puppet: &Puppet<D>,
    limits: &Aabb<D>,
) -> Vec<Opening<D>> {
    let (keys, falls): (Vec<Key>, Vec<Fall<D>>) = falls.iter().unzip();
    let mut groups = Groups::new(falls.len());
    for (index, key) in keys.iter().enumerate() {
        for [x, y] in (0..=3).flat_map(|x| (-4..=4).map(move |y| [key[0] + x, key[1] + y])) {
            let [first, end] = [-3, 4].map(|z| keys.partition_point(|other| *other < [x, y, key[2] + z]));
            for other in first..end {
                let apart = falls[other].brink.position - falls[index].brink.position;
                if level::<D>(apart).length() <= SAME_RIM * lattice.spacing {
                    groups.join(index, other);
                }
            }
        }
    }
    let rims = groups.lists();
    for (index, rim) in rims.iter().enumerate() {
        for other in &rims[..index] {
            let few = |rim: &'_ [usize]| rim.iter().step_by(1 + rim.len() / 16).map(|&own| falls[own].brink).collect();
            let (own, others): (Vec<_>, Vec<_>) = (few(rim), few(other));
            if own.iter().any(|a| others.iter().any(|b| face_across_void(a, b, lattice, puppet, limits))) {
                groups.join(rim[0], other[0]);
            }
        }
    }
    let opening = |list: Vec<usize>| {
        let mut falls: Vec<_> = list.into_iter().map(|index| falls[index]).collect();
        let extent = Aabb::<D>::of_points(falls.iter().map(|fall| fall.brink.position));
        let rank = |fall: &Fall<D>| {
            (matches!(fall.action, Move::Jump { .. }), (fall.brink.position - extent.centre()).length().to_bits())
        };
        falls.sort_by_key(rank);
        Opening { span: 2.0 * (level::<D>(extent.half()).length() + lattice.radius), extent, falls }
    };
    groups.lists().into_iter().map(opening).collect()
}

/// Whether two brinks are the banks of one gap.
fn face_across_void<D: Dim>(
    a: &Brink<D>,
    b: &Brink<D>,
    lattice: &Lattice<D>,
    puppet: &Puppet<D>,
    limits: &Aabb<D>,
) -> bool {
    let across = level::<D>(b.position - a.position);
    let is_facing = across.unit().is_some_and(|way| a.outward.dot(way) > 0.9 && b.outward.dot(way) < -0.9);
    let from = a.position + D::Vector::axis(1) * f64::max(b.position.at(1) - a.position.at(1), 0.0);
    let samples = (across.length() / lattice.spacing).ceil() as u32;
    let is_void = |sample: u32| {
        let point = from + across * (f64::from(sample) / f64::from(samples));
        contains(limits, level::<D>(point - limits.centre()) + limits.centre()) && puppet.beneath(point).is_none()
    };
    is_facing && (1..samples).all(is_void)
}
