//! Tests of the engine through its public API.

mod allocations;
mod bodies;
mod hash;
mod playground;
mod rollback;
