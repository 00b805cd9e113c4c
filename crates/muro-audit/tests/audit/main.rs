//! Tests of the audit, on levels whose holes are known because the tests cut them.

mod coverage;
mod flying;
mod random_levels;
mod scope;
mod settings;
mod starts;
mod walking;
mod warnings;

use muro::{BodyDef, Dim, Settings, Shape, Vector, World};
use muro_audit::{Audit, Gait, Route, Wall};

fn vector<D: Dim>(all: [f64; 3]) -> D::Vector {
    Vector::from_fn(|axis| all[axis])
}

/// A box between two corners; 2D drops z.
fn slab<D: Dim>(name: &str, min: [f64; 3], max: [f64; 3]) -> Wall<D> {
    Wall::new(name, Shape::aabb(vector::<D>(min), vector::<D>(max)).unwrap())
}

/// The sides of a box from the origin to `size`, 0.1 thick and named `x0`, `x1`, `y0` and so on, except `missing`.
fn room<D: Dim>(size: [f64; 3], missing: &[&str]) -> Vec<Wall<D>> {
    let side = |(axis, upper): (usize, usize)| {
        let (mut min, mut max) = ([-0.1; 3], size.map(|length| length + 0.1));
        (min[axis], max[axis]) = if upper == 1 { (size[axis], size[axis] + 0.1) } else { (-0.1, 0.0) };
        let name = format!("{}{upper}", ["x", "y", "z"][axis]);
        (!missing.contains(&name.as_str())).then(|| slab(&name, min, max))
    };
    (0..D::N).flat_map(|axis| [(axis, 0), (axis, 1)]).filter_map(side).collect()
}

/// A slab with a box cut right through it along `axis`.
fn pierced<D: Dim>(name: &str, [mut min, mut max]: [[f64; 3]; 2], axis: usize, hole: [[f64; 3]; 2]) -> Vec<Wall<D>> {
    let mut walls = Vec::new();
    for across in (0..D::N).filter(|&across| across != axis) {
        let (mut below, mut above) = (max, min);
        (below[across], above[across]) = (hole[0][across], hole[1][across]);
        walls.extend([slab(name, min, below), slab(name, above, max)]);
        (min[across], max[across]) = (hole[0][across], hole[1][across]);
    }
    walls
}

/// A ball that flies, and one that walks.
fn flying_and_walking<D: Dim>(walls: &[Wall<D>]) -> [Audit<'_, D>; 2] {
    [Audit::new(walls, 0.3), Audit::new(walls, 0.3).walking(Gait::human(1.0))]
}

/// Where a flying ball ends that is given the route's commands in a world of its own.
fn fly_again<D: Dim>(level: &Shape<D>, radius: f64, route: &Route<D>) -> D::Vector {
    let mut world = World::with_settings(Settings::new().gravity(D::Vector::ZERO).tick_rate(route.tick_rate)).unwrap();
    world.add(BodyDef::fixed(level.clone())).unwrap();
    let probe = world.add(BodyDef::character(Shape::ball(radius).unwrap()).at(route.path[0])).unwrap();
    for tick in 0..route.path.len() as u64 - 1 {
        for command in route.commands.iter().filter(|command| command.tick == tick) {
            world.walk(probe, command.walk).unwrap();
        }
        world.step();
    }
    world.body(probe).unwrap().position()
}

/// SplitMix64, by Sebastiano Vigna.
struct Random(u64);

impl Random {
    fn between(&mut self, low: f64, high: f64) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        low + (high - low) * ((mixed ^ mixed >> 31) >> 11) as f64 / (1u64 << 53) as f64
    }

    fn below(&mut self, count: usize) -> usize {
        self.between(0.0, count as f64) as usize
    }
}

/// The seeds of a property test. `MURO_SEEDS=10` tries ten times as many.
fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("MURO_SEEDS").map_or(1, |factor| factor.parse().unwrap())
}

/// Declares a test of a generic function in each dimension.
macro_rules! in_both {
    ($($check:ident),+) => {
        $(mod $check {
            #[test]
            fn in_2d() {
                super::$check::<muro::D2>();
            }

            #[test]
            fn in_3d() {
                super::$check::<muro::D3>();
            }
        })+
    };
}
use in_both;
