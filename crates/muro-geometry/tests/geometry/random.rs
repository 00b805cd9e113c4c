//! Seeded cases.

use muro_geometry::Vector;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        low + (high - low) * ((bits >> 11) as f64 / (1u64 << 53) as f64)
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.between(0.0, count as f64) as usize
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub fn vector<V: Vector>(&mut self, low: f64, high: f64) -> V {
        V::from_fn(|_| self.between(low, high))
    }

    pub fn direction<V: Vector>(&mut self) -> V {
        self.vector::<V>(-1.0, 1.0).unit().unwrap()
    }
}

/// Runs `case` with `count` seeds, or that times the variable `MURO_SOAK`, and names those that fail.
pub fn for_seeds(count: u64, case: impl Fn(&mut Random)) {
    let count = count * std::env::var("MURO_SOAK").map_or(1, |factor| factor.parse().unwrap());
    let fails = |seed: &u64| catch_unwind(AssertUnwindSafe(|| case(&mut Random(*seed)))).is_err();
    let failed: Vec<_> = (0..count).filter(fails).take(6).collect();
    assert!(failed.is_empty(), "seeds {failed:?} of {count} failed");
}

/// Makes a test for each dimension of each function that takes a [`Random`], with its number of seeds.
macro_rules! in_both_dimensions {
    ($($name:ident: $count:expr),+ $(,)?) => {
        $(mod $name {
            #[test]
            fn in_2d() {
                $crate::random::for_seeds($count, super::$name::<muro_geometry::D2>);
            }

            #[test]
            fn in_3d() {
                $crate::random::for_seeds($count, super::$name::<muro_geometry::D3>);
            }
        })+
    };
}

macro_rules! assert_near {
    ($found:expr, $expected:expr, $tolerance:expr $(, $context:expr)?) => {{
        let (found, expected) = ($found, $expected);
        let error = muro_geometry::Vector::length(found - expected);
        assert!(error <= $tolerance, "{found:?} is {error:e} from {expected:?} {:?}", ($(&$context,)?));
    }};
}

pub(crate) use {assert_near, in_both_dimensions};
