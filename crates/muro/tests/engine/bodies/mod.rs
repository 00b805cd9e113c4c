//! Rigid bodies, each test in both dimensions.

/// Makes a test for each dimension of each generic function.
macro_rules! in_both {
    ($($name:ident),+ $(,)?) => {
        mod in_2d {
            $(#[test] fn $name() { super::$name::<muro::D2>() })+
        }
        mod in_3d {
            $(#[test] fn $name() { super::$name::<muro::D3>() })+
        }
    };
}

mod budgets;
mod driven;
mod edits;
mod entry;
mod events;
mod flight;
mod kit;
mod machines;
mod materials;
mod queries;
mod resting;
mod same_bits;
mod sleep;
mod stacks;
