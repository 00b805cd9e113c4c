//! The solver's numbers.

/// Substeps a second. Fewer make every contact softer.
pub const SUBSTEP_RATE: f64 = 240.0;

/// Bounds the work of a step at a very low tick rate.
pub const MOST_SUBSTEPS: f64 = 16.0;

/// The cycles in a substep of a contact's spring, between bodies and against walls. More rings.
pub const CONTACT_CYCLES: [f64; 2] = [0.125, 0.25];

/// Of that spring. Less lets overlaps throw bodies apart.
pub const DAMPING_RATIO: f64 = 10.0;

/// A block takes whole heaps until it has this many contacts. With fewer, too many lanes of its batches stay empty.
pub const LEAST_CONTACTS: u32 = 1024;
