//! The solver's numbers.

/// Substeps a second. Fewer make every contact softer.
pub const SUBSTEP_RATE: f64 = 240.0;

/// Bounds the work of a step at a very low tick rate.
pub const MOST_SUBSTEPS: f64 = 16.0;

/// The cycles in a substep of a contact's spring, between bodies and against walls. More rings.
pub const CONTACT_CYCLES: [f64; 2] = [0.125, 0.25];

/// Of that spring. Less lets overlaps throw bodies apart.
pub const DAMPING_RATIO: f64 = 10.0;

/// A soft job takes whole heaps until it has this many contacts. With fewer, too many lanes of its batches stay empty.
pub const SOFT_JOB_CONTACTS: u32 = 1024;

/// The same for a rigid job. Fewer are not worth handing to a thread.
pub const RIGID_JOB_CONTACTS: u32 = 256;

/// An island of this many bodies is solved rigidly without asking, unless it is falling freely. It costs little, and every fault shows in it.
pub const ALWAYS_RIGID: usize = 3;

/// An island needs the rigid solver if soft contacts would overlap by this share of a body's thickness.
pub const RIGID_STRAIN: f64 = 0.01;

/// Or if that share times its height in thicknesses is this much. A soft column buckles at about 0.14.
pub const RIGID_SWAY: f64 = 0.02;

/// An island that is not still needs it only from this much on, just before it would buckle.
pub const BUCKLING_SWAY: f64 = 0.12;

/// In a still one, at most this share of the contacts slip. A row of falling dominoes has more.
pub const STILL_SLIPPING: f64 = 0.05;

/// With typical overlaps of this share, it is worth as much work as a calm one, however it tumbles.
pub const SEVERE_STRAIN: f64 = 1.0;

/// Unless it is a loose heap of more bodies than this, in which one step would then take tens of milliseconds.
pub const LARGE_HEAP: usize = 200;

/// A small heap is parted rigidly, which leaves no speed behind, if an overlap is deeper than its load explains by this
/// share of a thickness.
pub const TANGLED: f64 = 0.1;

/// A small heap is also solved rigidly if it touches a wall that turns by this many radians in a step.
pub const WHIRLING_TURN: f64 = 0.1;

/// The choice for a large heap is reviewed once in this many ticks. Doing so costs a tenth of solving it.
pub const REVIEW_TICKS: u64 = 4;

/// A soft island takes more substeps until its typical overlap is under this share. Less slows every deep heap.
pub const SOFT_STRAIN: f64 = 0.04;

/// And until its deepest is under this share, as in the chain of balls before a plough.
pub const WORST_STRAIN: f64 = 0.15;

/// A stack has this many contacts between faces for each of another kind.
pub const STACK_FACES: usize = 4;

/// An island gives up a firmer method only when its need has fallen by this factor, so that it does not waver.
pub const FIRMNESS_BAND: f64 = 2.0;

/// The products of blocks for each body that any island may spend on a factor. A column or a tree takes 1.
pub const NARROW_WORK: usize = 1;

/// The same for a calm one. A tower of three blocks to a layer takes 15.
pub const WIDE_WORK: usize = 40;

/// A heap of up to this many bodies may spend that once it has calmed down, and a larger one only if it was never
/// stirred up.
pub const SMALL_HEAP: usize = 40;

/// Nor may it if more than this share of its contacts slip: how those share a load takes many steps to settle.
pub const MOST_SLIPPING: f64 = 0.15;

/// A contact slips if its friction is at this share of its limit.
pub const SLIPPING: f32 = 0.99;

/// But no more than this in all, in 2D and 3D, which takes about a quarter of a millisecond.
pub const MOST_WORK: [usize; 2] = [12_000, 3_000];

/// A rigid contact gives way to each step's added impulse as if it were this many times as heavy as its island. Without
/// a bound, redundant rows would make the factor singular.
pub const STIFFEST: f64 = 1e5;

/// It gives way to its whole impulse as if it were this many times as heavy, which is a hundredth of a micrometre a
/// second under its island's weight. Without that, wedged bodies could press on each other without end.
pub const HARDNESS: f64 = 1e7;

/// A solve starts from no more than this many times the impulse that would stop its island.
pub const MOST_FIRST_LOAD: f64 = 8.0;

/// In a step, no contact is stiffer than this many times the mass that it moves, which leaves the factor six digits.
pub const CONDITION: f64 = 1e10;

/// A solve ends when no contact is off by this share of the speeds at stake. Less takes about one more step for each
/// factor of ten.
pub const PRECISION: f64 = 1e-3;

/// Friction may be off by this many times that. It converges last, and an error in it lets nothing sink.
pub const FRICTION_LENIENCE: f64 = 3.0;

/// Relaxing has settled when no pass changes a row by this share of that precision.
pub const RELAXED_PRECISION: f64 = 0.5;

/// The most passes of relaxing for a few bodies, which cost as much as a guess and three steps along the path.
pub const SMALL_PASSES: u32 = 24;

/// The same for a rough solution. With fewer, a heap has more meetings than they save.
pub const ROUGH_PASSES: u32 = 10;

/// How often a solve guesses again, each time after this many passes of relaxing. Later guesses seldom succeed.
pub const RELAXED_GUESSES: u32 = 2;

/// See [`RELAXED_GUESSES`].
pub const GUESS_PASSES: u32 = 8;

/// The most steps of one guess. In space and without joints it takes only one, since further ones cost more than they save.
pub const GUESS_STEPS: u32 = 6;

/// Bodies that move against each other may be off by this share of their mean speed, where that is more.
pub const STIRRED_PRECISION: f64 = 0.02;

/// But by no more than this many grazes in their span, which the next one parts again.
pub const STIRRED_GRAZES: f64 = 4.0;

/// Nor by more than this share of the speeds at stake. No friction, however wrong, measures as more than a third of those.
pub const MOST_LEEWAY: f64 = 0.02;

/// How far inside the cones a guess starts, as a share of the speeds at stake. Less is lost in rounding.
pub const GUESS_BLUR: f64 = 1e-4;

/// The path starts this many times its first error inside the cones. With less, its steps are short.
pub const FIRST_BLUR: f64 = 2.0;

/// And at least this share of the speeds at stake.
pub const LEAST_BLUR: f64 = 0.01;

/// A step along the path aims at no less than this share of the distance from the cones' edges.
pub const LEAST_SHRINK: f64 = 0.01;

/// It goes at most this share of the way to the nearest edge. At 1 it would stick there.
pub const TO_THE_EDGE: f64 = 0.98;

/// Bounds those steps. What is left over then is friction that has not settled.
pub const MOST_ITERATIONS: u32 = 25;

/// The share of a cone's square that is lost in rounding.
pub const CONE_ROUNDING: f64 = 1e-14;

/// A gap of this many grazes counts as closed. At zero a resting body would need every phase in every step.
pub const CLOSED_GAP: f64 = 0.1;

/// An overlap of more than a graze is parted to this many. At zero the contact would be lost.
pub const PARTED_DEPTH: f64 = 0.25;

/// The share of an overlap that is parted in one step. Near 1, bodies that turn as they part overshoot.
pub const PARTING_SHARE: f64 = 0.5;

/// While overlaps are parted, the stiffness of those contacts and of the others, in masses of the island.
pub const PARTING_STIFFNESS: [f64; 2] = [10.0, 100.0];

/// No body moves faster than this many times the fastest parting to bring that about.
pub const FASTEST_PARTING: f64 = 4.0;

/// Passes that spread a bounce among the bodies that it presses on. With fewer, a heavy one bounces less off a light.
pub const BOUNCE_PASSES: u32 = 8;

/// A contact bears a load from this share of the lighter body's weight on Earth. Less takes a rack of balls for a heap.
pub const LEAST_LOAD: f64 = 0.01;

/// A wall is blocked if it needs this many times the impulse that the bodies' weight and momentum explain, or would
/// drive one this many times faster than itself, as in a wedge of 7°. Less halts a plough; more lets a press shoot
/// things out.
pub const JAMMED: f64 = 8.0;

/// Under a moving wall, friction grows with its load only up to this many times the weight and momentum of the island.
/// It must stay well under [`JAMMED`].
pub const MOST_FRICTION_LOAD: f64 = 2.0;

/// In a heap of `n` bodies, that limit falls to this over the root of `n`. Three times what the lowest would bear in a
/// square heap leaves the friction of an ordinary one as it is.
pub const FRICTION_SPREAD: f64 = 3.0;

/// The inradii by which bodies give way to each other before they count as jammed. At zero, any four boxes that line up
/// between a paddle and a wall would halt a mixer.
pub const JAM_GIVE: f64 = 0.1;

/// The same in a soft heap, whose bodies overlap more anyway, and before a wall that turns. With much less, a row of six boxes would not buckle in time.
pub const HEAP_GIVE: f64 = 0.4;

/// They give way at this share of the wall's speed under a load of their island's weight. It must be well above the
/// inverse of [`JAMMED`].
pub const JAM_SOFTNESS: f64 = 0.5;

/// A contact is part of a jam if it bears this share of the wall's hardest one.
pub const JAM_SHARE: f64 = 0.25;

/// A wall that is blocked makes at most this share of its way.
pub const LATEST_HALT: f64 = 0.99;

/// Bounds how often the islands that moving walls touch are solved again in a step.
pub const JAM_ROUNDS: u32 = 8;
