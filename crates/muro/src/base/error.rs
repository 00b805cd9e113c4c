//! Why a call was refused.

use super::ids::{BodyId, ColliderId, HitboxId, JointId};
use muro_geometry::GeometryError;

/// Why a call was refused. The world is then as it was before.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A shape or a number is not valid.
    #[error(transparent)]
    Geometry(#[from] GeometryError),
    /// No body has this id, or no longer has.
    #[error("there is no body {0}")]
    NoSuchBody(BodyId),
    /// The id that was asked for is in use.
    #[error("there is already a body {0}")]
    IdInUse(BodyId),
    /// The change would put a body more than a skin deep in a wall, or take it through one.
    #[error("there is no room for body {body}: body {obstacle} is in the way")]
    #[non_exhaustive]
    NoRoom {
        /// The body that was to be changed, or the id that a new one would have had.
        body: BodyId,
        /// What is in the way.
        obstacle: BodyId,
    },
    /// The call is not for this kind of body.
    #[error("body {body} is not {needed}")]
    #[non_exhaustive]
    WrongKind {
        /// The body that was named.
        body: BodyId,
        /// What it would have to be.
        needed: &'static str,
    },
    /// No hitbox or hurtbox has this id, or no longer has.
    #[error("there is no hitbox {0}")]
    NoSuchHitbox(HitboxId),
    /// The tick is in the future, or no longer or never was recorded.
    #[error(
        "tick {tick} is outside the history, which holds ticks {oldest} to {newest}; Settings::history sets its length"
    )]
    #[non_exhaustive]
    OutsideHistory {
        /// The tick that was asked for.
        tick: f64,
        /// The oldest that can be rewound to.
        oldest: u64,
        /// The present one.
        newest: u64,
    },
    /// Anything else, in words. [`code`](Self::code) tells these apart.
    #[error("{0}")]
    Invalid(&'static str),
    /// No joint has this id, or no longer has: it may have broken, or lost a body.
    #[error("there is no joint {0}")]
    NoSuchJoint(JointId),
    /// No collider has this id, or no longer has. Number 0 is a body's own shape, and not a collider.
    #[error("there is no collider {0}")]
    NoSuchCollider(ColliderId),
}

muro_geometry::refusals! {
    for Error;

    TICK_RATE_OUT_OF_RANGE(tick_rate): "the tick rate must be from 0.01 to 1,000,000",
    SUBSTEPS_OUT_OF_RANGE(substeps): "substeps must be from 1 to 1,000",
    UNITS_OUT_OF_RANGE(units_per_metre): "units per metre must be from 1e-6 to 1e6",
    HISTORY_TOO_LONG(history): "the history can be at most 100,000 ticks",
    TOO_MANY_THREADS(threads): "there can be at most 256 threads",
    BUDGET_TOO_LARGE(budget): "the budget can be at most 10,000",
    THREADS_NOT_STARTED(threads): "the threads could not be started",

    IDS_USED_UP(id): "the highest id is taken: choose one",
    ID_CHANGED(id): "a body cannot be given another id",
    MOVER_NOT_CONVEX(shape):
        "a dynamic body or character needs a convex shape or a compound of them, not a mesh, polyline or grid",
    NO_INERTIA(inertia): "the body is too small or too light to have an inertia",
    CRUSHABLE_WALL(crushable): "only a dynamic body or a character can be crushable",
    WALL_IN_GROUP(group): "only a dynamic body or a character can be in a group",
    SENSOR_WITHOUT_SHAPE(sensor): "a sensor needs a shape",
    NO_SUCH_PART(part_material): "a part material names a part that the shape does not have",
    CONTROLLER_NEEDS_CHARACTER(controller): "only a character can have a controller",
    CRUSH_NEEDS_KINEMATIC(when_blocked): "only a kinematic body can crush",
    NO_SUCH_LOCKED_AXIS:
        "a locked axis must be 0 for x, 1 for y or 2 for z; in 2D, bodies move along 0 and 1 and turn about 2",
    STATIC_WITH_VELOCITY(velocity): "a static body cannot have a velocity: make it kinematic",
    ONE_WAY_MOVER(one_way): "only a static or kinematic body can be one-way",

    ONLY_WALLS_STREAM(streamed): "only a static body can be streamed",
    STREAMED_WITHOUT_ID(id): "a streamed body needs an id of the game's choosing",
    STREAMED_WITH_ATTACHMENTS(streamed): "a streamed body can have no joints and no hitboxes, since those are saved",
    STEP_TOO_LONG(seconds): "a step can be at most 100 seconds long",
    CORE_BEYOND_RADIUS(core): "an explosion's core cannot be larger than its radius",
    EXPLOSION_ON_SHEET(centre): "the explosion lies on a surface without thickness: move it to one side",

    COLLIDER_NUMBERS_USED_UP: "the body has used up its collider numbers",
    COLLIDER_NOT_A_SENSOR(sensor): "the collider is not a sensor",
    GRID_AS_COLLIDER(shape): "a grid of tiles can only be a body's own shape",
    SOLID_BESIDE_GRID(shape): "a body whose shape is a grid can have sensors and kinds of tile as colliders, but no other solid shape",
    NO_TILES_OF_KIND(tiles): "a collider names a kind of tile that the body's shape does not have",
    TILES_CLAIMED_TWICE(tiles): "two colliders name the same kind of tile",
    TILES_WITH_POSE(pose): "a collider of tiles lies where its grid does, and cannot have a pose",

    BOUNCE_OUT_OF_RANGE(response): "a bounce must be from 0 to 1",
    MAX_SLOPE_OUT_OF_RANGE(max_slope): "the max slope must be from 0 to below a right angle",
    JUMP_WITHOUT_UP(up): "a character cannot jump without gravity or an up direction",

    HITBOX_NUMBERS_USED_UP: "the body has used up its hitbox numbers",
    HITBOX_NOT_CONVEX(shape): "a hitbox needs a convex shape or a compound, not a mesh, polyline or grid",
    HURTBOX_WITH_HIT_RULES: "a hurtbox cannot clash or be blocked by walls",
    HITBOX_SCALE_OUT_OF_RANGE(scale): "a hitbox's scale must be from 1e-6 to 1e6",
    NO_KEYS(keys): "an animation needs at least one key",
    KEYS_OUT_OF_ORDER(keys): "an animation's keys must be in order of time",
    EMPTY_WINDOW(to): "an active window must end after it starts",
    WINDOWS_OUT_OF_ORDER(from): "active windows must be in order, and must not overlap",
    PERIOD_TOO_SHORT(period): "an animation's period must be at least 0.001 seconds",
    JOINT_ID_IN_USE(id): "there is already a joint with this id",
    JOINT_MOVED(bodies): "a joint cannot be given other bodies or another id: remove it and add a new one",
    JOINED_TO_ITSELF(bodies): "a body cannot be joined to itself",
    JOINT_WITHOUT_MOVER(bodies): "one of a joint's bodies must be a dynamic body or a character",
    LIMITS_OUT_OF_ORDER(limits): "the low limit must not be above the high one, and neither may be NaN",
    SWING_OUT_OF_RANGE(limits): "limits and targets of a swing must be within 170 degrees of the middle",
    NO_AXIS_FOR_LIMITS(limits): "this kind of joint has no main axis to limit",
    NO_AXIS_FOR_MOTOR(motor): "this kind of joint has no main axis to drive",
    NO_AXIS_FOR_SPRING(spring): "this kind of joint has no main axis for a spring",
    NO_AXIS_FOR_FRICTION(friction): "this kind of joint has no free axis for friction",
    DRIVE_ON_LOCKED_AXIS(motor): "a locked axis cannot have a motor, a spring or friction",
    NO_SUCH_JOINT_AXIS(axis): "a 2D joint has only the axes X, Y, AboutZ and Distance",
    AXIS_DOES_NOT_APPLY(axis): "only a 3D hinge, a 3D ball joint, a slider or a wheel takes an axis, and only before it is added",
    AXLE_DOES_NOT_APPLY(axle): "only a 3D wheel takes an axle, and only before it is added",
    AXLE_ALONG_SUSPENSION(axle): "a wheel's axle must not lie along its suspension",
    LENGTH_DOES_NOT_APPLY(length): "only a rod, a rope or a spring has a length",
    ROD_WITHOUT_LENGTH(length): "a rod needs a length above zero: use a ball joint or a hinge in its place",
    CONE_DOES_NOT_APPLY(cone): "only a 3D ball joint or general joint has a cone",
    CONE_OUT_OF_RANGE(cone): "a cone must be above 0 and at most 170 degrees",
    TWIST_DOES_NOT_APPLY(twist): "only a ball joint has limits of twist",
    STEERING_DOES_NOT_APPLY(steer): "only a 3D wheel can be steered",
    ORIENTATION_DOES_NOT_APPLY(orientation): "only a joint that can turn can be driven to an orientation",
    TARGET_DOES_NOT_APPLY(target): "only a grab has a target",
    ASSEMBLY_IS_ANCHORED: "the assembly is joined to a wall, and cannot be moved away from it",
    RAGDOLL_WITHOUT_BONES(bones): "a ragdoll needs at least one bone",
    PARENT_OUT_OF_ORDER(parent): "a bone's parent must come before it in the list, and only the first bone has none",
    BONE_IS_FLAT(bones): "a bone of a 2D ragdoll only bends: it has no other axis, no sideways limits and no twist",
    BEND_ALONG_BONE(axis): "a bone cannot bend about its own direction: give it another axis",
    POSES_DO_NOT_FIT(poses): "a ragdoll needs one pose for each bone",
}

impl Error {
    /// A name for what went wrong, which stays the same in later releases although the message may change.
    ///
    /// It is the variant's name in capitals, such as `NO_SUCH_BODY`, with two exceptions. [`Geometry`](Self::Geometry)
    /// gives [`GeometryError::code`]. [`Invalid`](Self::Invalid) gives the name of the rule that was broken, or
    /// `INVALID` for a snapshot's content and for words that another crate wrote. A later release may give those a
    /// code of their own.
    ///
    /// ```
    /// use muro::d2::{BodyDef, Shape, World};
    ///
    /// let error = World::new().add(BodyDef::dynamic(Shape::ball(0.5)?).one_way([0.0, 1.0])).unwrap_err();
    /// assert_eq!(error.code(), "ONE_WAY_MOVER");
    /// assert_eq!(error.field().as_deref(), Some("one_way"));
    /// # Ok::<(), muro::Error>(())
    /// ```
    pub fn code(&self) -> &'static str {
        match self {
            Self::Geometry(error) => error.code(),
            Self::NoSuchBody(_) => "NO_SUCH_BODY",
            Self::IdInUse(_) => "ID_IN_USE",
            Self::NoRoom { .. } => "NO_ROOM",
            Self::WrongKind { .. } => "WRONG_KIND",
            Self::NoSuchHitbox(_) => "NO_SUCH_HITBOX",
            Self::NoSuchJoint(_) => "NO_SUCH_JOINT",
            Self::NoSuchCollider(_) => "NO_SUCH_COLLIDER",
            Self::OutsideHistory { .. } => "OUTSIDE_HISTORY",
            Self::Invalid(_) => self.refusal().map_or("INVALID", |refusal| refusal.code),
        }
    }

    /// The option or argument at fault, such as `linear_damping`, if the fault lies with one.
    pub fn field(&self) -> Option<String> {
        match self {
            Self::Geometry(error) => error.field(),
            Self::IdInUse(_) => Some("id".into()),
            Self::OutsideHistory { .. } => Some("tick".into()),
            Self::NoSuchBody(_)
            | Self::NoRoom { .. }
            | Self::WrongKind { .. }
            | Self::NoSuchHitbox(_)
            | Self::NoSuchCollider(_)
            | Self::NoSuchJoint(_) => None,
            Self::Invalid(_) => self.refusal()?.field.map(String::from),
        }
    }
}
