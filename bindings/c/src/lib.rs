//! Muro as a C library. `preamble.h` states the rules for callers, and every `unsafe` block here rests on them.
//!
//! Each exported function turns its arguments into words, has `muro-bindings` answer, and turns the answer into C's types.

#![allow(unsafe_code, reason = "C passes pointers")]

mod arguments;
mod calls;
mod results;

#[allow(non_camel_case_types, clippy::undocumented_unsafe_blocks, reason = "it is generated, under C's names")]
mod exports {
    use crate::arguments::*;
    use crate::calls::call;
    use crate::results::*;
    use muro_bindings::{Result, Status, Writer};

    include!(concat!(env!("OUT_DIR"), "/exports.rs"));
}
