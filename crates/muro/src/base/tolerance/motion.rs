//! The numbers for flight, impacts and meetings.

/// The share of its skin that a body may sink before it is turned back. The rest is the guard's room: at 1 a resting
/// body would keep meeting the guard, and stall.
pub const DEEP: f64 = 0.75;

/// A leg that lasts less of a step is no headway, and its rate no velocity. Less lets the jolt that eases a body out of
/// a wall launch its neighbours.
pub const BRIEF: f64 = 1e-3;

/// The share of its remaining skin that a piece may sink in one leg, so that it is seldom the guard that stops it.
pub const SINKING_SHARE: f64 = 0.25;

/// It may always sink this many grazes, or a leg could make no headway.
pub const LEAST_SINKING: f64 = 0.05;

/// Pieces that start within this many grazes touch from the start, and their hit is not taken back to a first touch.
pub const ALREADY_TOUCHING: f64 = 0.01;

/// After this many hits in a step, a body is let sink as deep as is safe. Fewer make bounces in corners inexact.
pub const HITS_BEFORE_PATIENCE: u32 = 8;

/// Hits in a row that gain no time, after which the body stops turning for the rest of the step.
pub const HITS_BEFORE_STRAIGHT: u32 = 12;

/// A hit that comes within this share of a proposal has gained no time.
pub const IDLE_FRACTION: f64 = 1e-4;

/// The last hits of a budget are kept for going on without turning.
pub const LAST_HITS: u32 = 6;

/// The share of a spin that is left when a wall keeps blocking it. At 1 the body would never turn again.
pub const BLOCKED_SPIN_KEPT: f64 = 0.5;

/// The fraction of the step that easing a body out of a wall takes.
pub const EASE_TIME: f64 = 1e-9;

/// A body is eased out once it is this many skins deep, just before it has no room left to turn.
pub const EASE_FROM: f64 = 0.9 * DEEP;

/// The skins of depth that easing leaves. At zero the body would lose its contacts.
pub const EASED_DEPTH: f64 = 0.25;

/// A way out of more skins than this is a leap along a wedge, and is not taken.
pub const LONGEST_EASE: f64 = 4.0;

/// How many skins deep a point of an impact may be before the path is bent outward.
pub const DEPTH_ALLOWED: f64 = 0.5;

/// A push outward is dropped if it takes this many times the speed that it asks for, as in a narrow wedge.
pub const MOST_EASING_EFFORT: f64 = 100.0;

/// Bounces in one instant, as in a corner. A wedge of 3° needs 60; after that the impact is inelastic.
pub const BOUNCE_ROUNDS: usize = 64;

/// Passes over the points of an impact that has several. With fewer, a box that lands flat veers.
pub const FRICTION_PASSES: usize = 6;

/// A wall that could only go on by driving a body this many times faster than itself has it jammed in a wedge.
pub const JAMMED: f64 = 20.0;

/// Rounds in which a blocked wall is halted just where it must. After them it does not move at all.
pub const CAREFUL_ROUNDS: u32 = 4;

/// Meetings after which a body's touching pairs are left to the next step's solver: an inelastic collapse would go on
/// for ever. Bouncing pairs come apart by themselves, and get more.
pub const STRICT_MEETINGS: [u32; 2] = [4, 32];

/// A body in a crowd is settling if gravity gives it its speed within this many steps. More loses momentum that shows.
pub const SETTLING_STEPS: f64 = 8.0;

/// The share of the depth at which two movers meet that their sweep may be off by. Less takes longer.
pub const PAIR_PRECISION: f64 = 0.1;

/// Two movers that start within this share of a touch are touching from the start.
pub const BARELY_APART: f64 = 1e-3;

/// A turn that bends a body's way by this many grazes will bring it into a character again.
pub const CURVING_DIP: f64 = 0.1;

/// How many grazes two characters may close without meeting. More lets one creep into another.
pub const CHARACTER_SLACK: f64 = 0.01;

/// How many inradii two movers that are too deep already may sink before they meet again.
pub const FURTHER_SINKING: f64 = 0.25;
