//! Tests of the engine through its public API.

mod allocations;
mod hash;
mod playground;
mod rollback;
