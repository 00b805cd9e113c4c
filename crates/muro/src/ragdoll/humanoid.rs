//! The bones of a person.

use muro_geometry::Dim;
use muro_geometry::glam::DVec3;

use super::bone::Bone;

/// A bone of a figure of height 1 that faces +z.
struct Limb {
    name: &'static str,
    /// How far it is from the middle, and the heights at which it begins and ends.
    side: f64,
    heights: [f64; 2],
    radius: f64,
    /// In degrees about x, which takes what hangs down backward.
    bend: [f64; 2],
    /// In degrees, inward and outward.
    spread: [f64; 2],
    twist: f64,
}

const TRUNK: [Limb; 3] = [
    Limb {
        name: "pelvis",
        side: 0.0,
        heights: [0.53, 0.57],
        radius: 0.07,
        bend: [0.0; 2],
        spread: [0.0; 2],
        twist: 0.0,
    },
    Limb {
        name: "chest",
        side: 0.0,
        heights: [0.65, 0.76],
        radius: 0.08,
        bend: [-20.0, 50.0],
        spread: [25.0; 2],
        twist: 30.0,
    },
    Limb {
        name: "head",
        side: 0.0,
        heights: [0.885, 0.945],
        radius: 0.055,
        bend: [-40.0, 50.0],
        spread: [30.0; 2],
        twist: 60.0,
    },
];

/// Each pair with the bone of the trunk that it hangs from.
const PAIRS: [(usize, [Limb; 2]); 2] = [
    (
        1,
        [
            Limb {
                name: "upper arm",
                side: 0.122,
                heights: [0.81, 0.63],
                radius: 0.028,
                bend: [-130.0, 50.0],
                spread: [20.0, 90.0],
                twist: 45.0,
            },
            Limb {
                name: "forearm",
                side: 0.122,
                heights: [0.63, 0.44],
                radius: 0.024,
                bend: [-140.0, 0.0],
                spread: [0.0; 2],
                twist: 0.0,
            },
        ],
    ),
    (
        0,
        [
            Limb {
                name: "thigh",
                side: 0.05,
                heights: [0.51, 0.28],
                radius: 0.042,
                bend: [-110.0, 25.0],
                spread: [15.0, 45.0],
                twist: 25.0,
            },
            Limb {
                name: "shin",
                side: 0.05,
                heights: [0.28, 0.035],
                radius: 0.033,
                bend: [0.0, 135.0],
                spread: [0.0; 2],
                twist: 0.0,
            },
        ],
    ),
];

impl Limb {
    /// `left` is 1 or −1. In 2D the figure is seen from its right, and so faces +x.
    fn bone<D: Dim>(&self, prefix: &str, left: f64, height: f64) -> Bone<D> {
        let side = if D::N == 2 { 0.0 } else { self.side * left };
        let [from, to] = self.heights.map(|own| D::lower(DVec3::new(side, own, 0.0) * height));
        let bone = Bone::new(format!("{prefix}{}", self.name), from, to, self.radius * height);
        let [low, high] = self.bend.map(f64::to_radians);
        if D::N == 2 {
            return bone.bend(-high, -low);
        }
        let [inward, outward] = self.spread.map(f64::to_radians);
        let [least, most] = if left > 0.0 { [-inward, outward] } else { [-outward, inward] };
        bone.bend(low, high).sideways(least, most).twist(-self.twist.to_radians(), self.twist.to_radians())
    }
}

pub(super) fn humanoid<D: Dim>(height: f64) -> Vec<Bone<D>> {
    let mut bones = vec![TRUNK[0].bone("", 1.0, height)];
    bones.extend(TRUNK[1..].iter().enumerate().map(|(parent, limb)| limb.bone("", 1.0, height).parent(parent)));
    for (parent, [upper, lower]) in &PAIRS {
        for (prefix, left) in [("left ", 1.0), ("right ", -1.0)] {
            bones.push(upper.bone(prefix, left, height).parent(*parent));
            bones.push(lower.bone(prefix, left, height).parent(bones.len() - 1));
        }
    }
    bones
}
