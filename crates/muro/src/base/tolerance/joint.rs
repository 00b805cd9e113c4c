//! The numbers for joints, and for the rounds in which jointed bodies move.

/// The radians that a joint's arm or axis may turn in one round. With more, the search for its end pose may not converge, and a
/// round that a wall cuts short leaves the joint wider open.
pub const ROUND_TURN: f64 = 0.25;

/// The same for a body that has corners and touches something.
pub const TOUCHING_TURN: f64 = 0.5;

/// The same for any jointed body, such as a wheel about its axle. It must stay well under π, or whole turns would be lost.
pub const ANY_TURN: f64 = 1.25;

/// No round is shorter than this share of a step, unless a hit ends it.
pub const SHORTEST_ROUND: f64 = 1.0 / 128.0;

/// The rounds that a hit may end in one step, for each unit of the world's budget.
pub const CUTS_PER_BUDGET: u32 = 4;

/// How often a round is solved again for where its joints would really end. After that it is halved.
pub const JOINT_ITERATIONS: u32 = 4;

/// The grazes by which a joint may open in one round.
pub const JOINT_DRIFT: f64 = 3.0;

/// The share of a round's way by which it may open besides. It must be above [`PRECISION`](super::PRECISION).
pub const JOINT_DRIFT_SHARE: f64 = 3e-3;

/// A joint that is open by this many grazes is closed again. With less, that would take a second solve in every round.
pub const JOINT_PLAY: f64 = 2.0;

/// The share of its bodies' spin, at their far ends, that is added to the speed at which a joint may close.
pub const CLOSING_HASTE: f64 = 0.25;

/// A joint gives way to its impulse as if it were this many times as heavy as its assembly. Walls are harder still.
pub const JOINT_HARDNESS: f64 = 1e6;

/// The same once the joints contradict each other or a wall.
pub const STRAINED_HARDNESS: f64 = 10.0;

/// They do so if an impulse would give the whole assembly this many times its speed, plus a metre a second.
pub const CONTRADICTION: f64 = 2e3;

/// No motor gives more than this many times that. It must be far enough below [`CONTRADICTION`] to leave room for levers.
pub const STRONGEST_MOTOR: f64 = 100.0;

/// A limit is left out of a solve while it is further off than this share of the bodies' size.
pub const FAR_LIMIT: f64 = 0.05;

/// The stiffness that tension gives a body against turning counts beyond this share of its inertia. Above 4 a taut chain
/// would shake itself apart.
pub const HARMLESS_STIFFNESS: f64 = 0.5;

/// Stiffness beyond this share of a body's inertia about its joints is also damped. Less would slow a pendulum.
pub const UNDAMPED_STIFFNESS: f64 = 0.25;

/// The share of a motion that such damping takes in a round, at most. More takes the swing out of a loaded chain.
pub const STIFF_DAMPING: f64 = 0.25;

/// The share of its error that a servo or a grab makes up in a second. More overshoots with a soft load.
pub const SERVO_RATE: f64 = 30.0;

/// The greatest swing that a joint can measure, in radians: 170°.
pub const GREATEST_SWING: f64 = 2.9671;

/// Stands in for one plus the cosine of a swing near a half turn, at which a twist has no meaning.
pub const LEAST_ALIGNMENT: f64 = 0.015;

/// A wheel's axle must be off its suspension by this sine.
pub const LEAST_AXLE_SINE: f64 = 0.01;

/// The products of blocks that the factor of a jointed island may take, for each body, or in all in 2D and 3D. Beyond that, its
/// contacts and joints are solved softly, and each assembly is then closed alone.
pub const JOINTED_WORK: (usize, [usize; 2]) = (4, [6_000, 1_500]);

/// A meeting joins the bodies that two jointed ones are moved with, up to this many. Beyond that it takes only their assemblies.
pub const MOST_CONVOY: usize = 96;

/// The share of its velocity that an assembly keeps when it spins too fast to be followed. At 1 it would never move again.
pub const OVERSPEED_KEPT: f64 = 0.5;

/// The share of its energy that an assembly may seem to gain in a round. Its velocities are those of chords, so that wavers by
/// about a quarter of the square of [`ROUND_TURN`].
pub const ROUND_GAIN: f64 = 0.02;

/// Joints that make up less than this share of what they are asked to close have no way to. A chain of 100 links with a heavy
/// load makes up a half.
pub const LEAST_CLOSING: f64 = 0.25;

/// While joints are closed, walls are this many times as stiff as they, so that no body is drawn into one.
pub const WALL_OVER_JOINT: f64 = 1e3;

/// A joint's graze is at most this share of its bodies' size, so that a chain of small links stretches no more than one of large.
pub const FINEST_JOINT: f64 = 1e-3;

/// A large jointed island is solved as any heap is, unless no more than this many pairs in it touch, or a joint bears this many
/// times the weight of its body.
pub const FEW_PAIRS: usize = 16;
pub const TAUT: f64 = 2e3;
