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

/// The same after this many sweeps that have used up their certificates. More lets one body take a whole tick.
pub const LONG_SWEEPS: u32 = 8;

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

/// A point that is pressed and yet opens by this share of the approach shows that a projection has lost its precision.
pub const OVERSHOOT: f64 = 0.01;

/// Bounces in one instant, as in a corner. A wedge of 3° needs 60; after that the impact is inelastic.
pub const BOUNCE_ROUNDS: usize = 64;

/// Passes over the points of an impact that has several. With fewer, a box that lands flat veers.
pub const FRICTION_PASSES: usize = 6;

/// Rounds in which a blocked wall is halted just where it must. After them it does not move at all.
pub const CAREFUL_ROUNDS: u32 = 4;

/// The share of the depth at which two movers meet that their sweep may be off by. Less takes longer.
pub const PAIR_PRECISION: f64 = 0.1;

/// The share of its depth by which a turning piece may fall short of a hit on a wall, and still count as one. Less takes more
/// certificates.
pub const WALL_HIT_PRECISION: f64 = 0.25;

/// Two movers that start within this share of a touch are touching from the start.
pub const BARELY_APART: f64 = 1e-3;

/// A turn that bends a body's way by this many grazes will bring it into a character again.
pub const CURVING_DIP: f64 = 0.1;

/// How many grazes two characters may close without meeting. More lets one creep into another.
pub const CHARACTER_SLACK: f64 = 0.01;

/// How many inradii two movers that are too deep already may sink before they meet again.
pub const FURTHER_SINKING: f64 = 0.25;

/// Two movers in a crowd may sink by a skin before they meet, up to this many inradii. More lets blows hammer them in.
pub const LENIENT_DEPTH: f64 = 0.3;

/// Deeper than that, they may sink by this share of a skin. With less, a tangle would have thousands of meetings.
pub const DEEP_LENIENCE: f64 = 0.25;

/// The meetings after which a body is solved together with its neighbours, at a restitution of 0 and of 1. Pair by
/// pair, an inelastic collapse would go on for ever, while bouncing pairs come apart by themselves.
pub const MEETINGS_BEFORE_CLUSTER: [f64; 2] = [4.0, 32.0];

/// After this many, a character is shoved along with what it meets. With fewer, it would lose its stride in a crowd.
pub const MEETINGS_BEFORE_SHOVING: u32 = 20;

/// After this many meetings, a body that spins against another is let curve into it a little.
pub const MEETINGS_BEFORE_CURVING: u32 = 4;

/// A body's first cluster in a step stops growing once its contacts close this many loops. Each later one may close
/// twice as many. A column closes none, and costs little at any height.
pub const FIRST_CLUSTER_LOOPS: usize = 2;

/// Bounds how often that is doubled. With more, one blow into a dense heap takes tens of milliseconds.
pub const CLUSTER_DOUBLINGS: u32 = 3;

/// So many of a body's clusters in a step may be solved roughly, in a loose heap. Later ones are exact, so that its meetings end.
pub const ROUGH_CLUSTERS: u32 = 3;

/// In such a heap no body is this many times as heavy as another. Relaxing takes about as many passes to stop a heavier one.
pub const EVEN_MASSES: f64 = 20.0;

/// After this many clusters in a step, the two that meet are parted too. Without room, a turning one would meet on and on.
pub const CLUSTERS_BEFORE_PARTING: u32 = 2;

/// A body that has been in this many clusters of a step joins only small ones. That bounds the work of a tangle.
pub const MOST_CLUSTERS_JOINED: u32 = 8;

/// Those have up to this many bodies. With fewer, a row that a wall pushes would stall.
pub const SMALL_CLUSTER: usize = 16;

/// Bounds the bodies of a cluster.
pub const MOST_CLUSTER: usize = 64;

/// How often a cluster is solved again without the contacts that turn out to miss. After that, none is made ahead.
pub const CLUSTER_CHECKS: u32 = 2;

/// The most radians that a body turns in one piece of its gyroscopic change. With more, Newton's method may not find
/// it.
pub const GYROSCOPIC_TURN: f64 = 0.5;

/// Bounds those pieces. A faster spin keeps its energy, but precesses too slowly.
pub const GYROSCOPIC_PIECES: f64 = 8.0;

/// Steps of Newton's method for one piece. Each squares the error.
pub const GYROSCOPIC_ITERATIONS: u32 = 2;

/// Under this many radians one such step is enough: it leaves less error than the midpoint rule has anyway.
pub const GENTLE_TURN: f64 = 0.05;
