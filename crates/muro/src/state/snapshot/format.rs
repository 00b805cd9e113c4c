//! The stored form. It shares no type with the engine, so that changing the engine cannot change it by accident.
//!
//! Postcard stores fields and variants by position. Once a version is released, its types are frozen: a change takes
//! a new [`VERSION`], and the old types stay to be read and converted. [`Caches`] alone may change at will, with a new
//! [`CACHE_LAYOUT`].

use serde::{Deserialize, Serialize};

/// Version 1 holds a [`Snapshot`]. Version 2 holds that, and then its [`Additions`].
pub const VERSION: u32 = 2;
/// Caches of any other layout are dropped, and the world works them out anew.
pub const CACHE_LAYOUT: u32 = 1;

/// A vector of up to three numbers, padded with zeros.
pub type Vector = [f64; 3];
/// Linear, then angular.
pub type Twist = [Vector; 2];
/// The lowest corner, then the highest.
pub type Bounds = [Vector; 2];
/// Friction, then restitution.
pub type Material = [f64; 2];
/// A body's id, and the box's number.
pub type HitboxId = (u64, u32);
/// A body's id, and the collider's number.
pub type ColliderId = (u64, u32);

macro_rules! stored {
    ($($item:item)+) => { $(#[derive(Clone, PartialEq, Serialize, Deserialize)] $item)+ };
}

stored! {
    pub struct Snapshot {
        pub dimensions: u8,
        pub level: u64,
        pub settings: Settings,
        pub ticks: u64,
        pub next_id: Option<u64>,
        /// Everything else names a shape or an animation by its place in these.
        pub shapes: Vec<Shape>,
        pub animations: Vec<Animation>,
        /// The level's bodies that are gone.
        pub removed: Vec<u64>,
        /// All that are not as in the level, in order of id.
        pub bodies: Vec<Body>,
        pub targets: Vec<(u64, Pose)>,
        pub touching: Vec<[u64; 2]>,
        pub sensors: Sensors,
        pub hitboxes: Hitboxes,
        pub cache_layout: u32,
        pub caches: Vec<u8>,
    }

    #[derive(Default)]
    pub struct Additions {
        /// One for each of the snapshot's bodies.
        pub bodies: Vec<BodyAdditions>,
        /// A kinematic body that is behind, its last target, and the pace of its targets.
        pub chases: Vec<(u64, Pose, [f64; 2])>,
        /// In order of id.
        pub joints: Vec<Joint>,
        pub next_joint: Option<u64>,
        /// The rate of the last tick, and the tick and the time since which that has held. `None` if it has never changed.
        pub tempo: Option<(f64, u64, f64)>,
        /// The pairs that touch, and those in sensors, in which a collider takes part. The snapshot has the others.
        pub touching: Vec<[ColliderId; 2]>,
        pub inside: Vec<[ColliderId; 2]>,
        /// For each pending crossing, the numbers of its colliders and its parts.
        pub crossings: Vec<([u32; 2], [u64; 2])>,
        /// The user data of what was removed since the last tick.
        pub departed: Vec<(ColliderId, u64)>,
        /// For each hitbox, in the order in which they are stored, the history's included: its head start.
        pub head_starts: Vec<f64>,
        /// For each frame of the history, its rate.
        pub frame_rates: Vec<f64>,
        /// For each record of the history, in the order in which they are stored: its one-way side and its place in `fittings`.
        pub records: Vec<(Option<Vector>, Option<u32>)>,
        pub fittings: Vec<Fittings>,
    }

    /// The shapes of a body that has, or has had, colliders.
    pub struct Fittings {
        pub body: u64,
        /// Its own, with the layers and the flag of that.
        pub shape: Option<u32>,
        pub layers: [u64; 2],
        pub sensor: bool,
        pub colliders: Vec<Collider>,
        pub last_number: u32,
    }

    pub struct Collider {
        pub number: u32,
        pub region: Region,
        pub pose: Pose,
        pub layers: [Option<u64>; 2],
        pub material: [Option<f64>; 2],
        pub density: Option<f64>,
        pub sensor: Option<bool>,
        pub user_data: u64,
    }

    pub enum Region {
        Shape(u32),
        Tiles(u16),
    }

    pub struct Joint {
        pub id: u64,
        pub kind: JointKind,
        pub bodies: [u64; 2],
        pub frames: [Pose; 2],
        /// Along x, y and z, about x, y and z, the distance, and the cone.
        pub axes: [JointAxis; 8],
        pub pull: f64,
        /// The force and the torque that break it.
        pub strength: [f64; 2],
        pub collide: bool,
        pub user_data: u64,
        pub reaction: Twist,
    }

    pub enum JointKind {
        Weld,
        Hinge,
        Slider,
        Ball,
        Rod,
        Rope,
        Spring,
        Wheel,
        General,
        Grab,
    }

    pub struct JointAxis {
        pub position: f64,
        /// Of its limits, its motor and its spring.
        pub forces: [f32; 3],
        /// `None` if it is free, and nothing drives it.
        pub freedom: Option<Freedom>,
    }

    pub struct Freedom {
        pub limits: [f64; 2],
        /// The target, the speed and the greatest force.
        pub motor: Option<(Option<f64>, f64, f64)>,
        /// The frequency, the damping ratio and the position of rest.
        pub spring: Option<(f64, f64, Option<f64>)>,
        pub friction: f64,
    }

    #[derive(Default)]
    pub struct BodyAdditions {
        pub crushable: bool,
        pub group: u32,
        pub rolling_resistance: f64,
        pub surface_velocity: Vector,
        /// For friction, then for restitution.
        pub rules: [Option<Combine>; 2],
        pub actual_velocity: Option<Twist>,
        pub loaded: bool,
        pub firmness: u8,
        /// The direction of its acceleration, and for how long it has kept it.
        pub trend: (Vector, f64),
        /// For how long it has been still.
        pub still: f64,
        /// How far it is from where it began to linger, and for how long it has.
        pub lingering: (Vector, f64),
        /// For each of its contacts, the restitution and the lever of rolling resistance.
        pub contacts: Vec<[f32; 2]>,
        pub character: Option<CharacterAdditions>,
/// Its place in the list of them. The body then has the whole of its shapes only by this.
pub fittings: Option<u32>,
pub ignored: Vec<u64>,
    }

    pub struct CharacterAdditions {
        pub air_braking: f64,
        pub corner_correction: f64,
        pub jostles: bool,
        pub immovable: bool,
        pub flying: bool,
        pub pushes_by_hand: bool,
        pub shoved: bool,
        pub spin: Vector,
        pub moved: Option<Vector>,
        pub lean: Vector,
/// The number of the collider that it stands on.
pub ground: u32,
    }

    pub enum Combine {
        GeometricMean,
        Average,
        Min,
        Multiply,
        Max,
    }

    pub struct Settings {
        pub tick_rate: f64,
        pub substeps: u32,
        pub gravity: Vector,
        pub units_per_metre: f64,
        pub discrete: bool,
        pub budget: u32,
        pub sleeping: bool,
        pub history: u32,
    }

    pub struct Pose {
        pub position: Vector,
        /// A quaternion, or a cosine and a sine.
        pub rotation: [f64; 4],
    }

    pub enum Shape {
        /// That of the level's body with this id.
        Level(u64),
        Parts(Vec<Part>),
        /// Two corners for each segment, or three for each triangle.
        Facets(Vec<Vector>),
        Tiles { base: Grid, cells: Vec<([i32; 3], u16)>, bounds: Bounds },
    }

    /// What a grid is before its stored cells are set.
    pub enum Grid {
        /// That of the level's body with this id.
        Level(u64),
        /// An empty one, with the kinds that follow empty and solid, and their one-way sides.
        Empty { cell_size: Vector, kinds: Vec<(Vec<Part>, Option<Vector>)> },
    }

    pub enum Part {
        Ball(Vector, f64),
        Capsule([Vector; 2], f64),
        Triangle([Vector; 3]),
        Cuboid { centre: Vector, axes: [Vector; 3], half: Vector },
        Hull(Hull, Pose),
        Cylinder { centre: Vector, axis: Vector, half_height: f64, radius: f64 },
    }

    /// Stored whole, since building it again from its vertices would round differently.
    pub struct Hull {
        pub vertices: Vec<Vector>,
        /// Each face's normal and corners.
        pub faces: Vec<(Vector, Vec<u32>)>,
        pub bounds: Bounds,
        pub centroid: Vector,
        pub inradius: f64,
    }

    pub struct Body {
        pub id: u64,
        pub kind: Kind,
        pub shape: u32,
        pub pose: Pose,
        pub velocity: Twist,
        pub applied_acceleration: Twist,
        pub enabled: bool,
        pub sensor: bool,
        pub shapeless: bool,
        pub hooks: bool,
        pub report_contacts: bool,
        pub report_impulses: bool,
        pub can_sleep: bool,
        pub crushes: bool,
        /// Its own, then those that it collides with.
        pub layers: [u64; 2],
        pub gravity_scale: f64,
        /// Linear damping, angular damping and ground friction.
        pub drag: [f64; 3],
        pub material: Material,
        pub part_materials: Vec<(u64, Material)>,
        pub mass: Mass,
        pub one_way: Option<Vector>,
        pub user_data: u64,
        pub overlaps_wall: bool,
        pub resting: f64,
        /// The lowest id in the island with which it sleeps.
        pub island: Option<u64>,
    }

    pub enum Kind {
        Static,
        Kinematic,
        Dynamic,
        Character(Box<Character>),
    }

    pub struct Mass {
        pub density: f64,
        pub mass: Option<f64>,
        pub centre: Option<Vector>,
        pub inertia: Option<Vector>,
        pub free: Twist,
    }

    pub struct Character {
        pub up: Option<Vector>,
        /// The cosine and sine of the limit.
        pub slope: [f64; 2],
        pub step_height: Option<f64>,
        pub snap: Option<f64>,
        pub strength: f64,
        pub braking: Option<f64>,
        pub max_fall_speed: Option<f64>,
        pub response: Response,
        pub walk: Vector,
        pub momentum: Vector,
        pub ground: Option<Ground>,
        pub wall: Option<Vector>,
        pub on_ceiling: bool,
        pub dropping: bool,
        pub knocked: bool,
    }

    pub enum Response {
        Slide,
        Stop,
        Bounce(f64),
        Redirect(Vector),
    }

    pub struct Ground {
        pub body: u64,
        pub part: u64,
        pub point: Vector,
        pub normal: Vector,
        pub velocity: Vector,
    }

    pub struct Sensors {
        pub inside: Vec<[u64; 2]>,
        pub changed: Vec<u64>,
        pub pending: Vec<Crossing>,
    }

    pub struct Crossing {
        pub enters: bool,
        pub time: f64,
        pub bodies: [u64; 2],
        pub point: Vector,
        pub normal: Vector,
    }

    pub struct Hitboxes {
        pub list: Vec<Hitbox>,
        pub next_ids: Vec<HitboxId>,
        /// A hitbox, the number of its swing, and what that has done.
        pub marks: Vec<(HitboxId, u64, Deed)>,
    }

    pub struct Hitbox {
        pub id: HitboxId,
        pub shape: u32,
        pub hurt: bool,
        pub team: Option<u32>,
        pub owner: Option<u64>,
        pub clashes: bool,
        pub stops_on_clash: bool,
        pub blocked_by: u64,
        pub timeline: Track,
        pub started: u64,
        pub active: bool,
        pub user_data: u64,
    }

    pub enum Track {
        Posed([Key; 2]),
        Played(u32),
    }

    pub struct Key {
        pub time: f64,
        pub pose: Pose,
        pub scale: f64,
    }

    pub struct Animation {
        pub keys: Vec<Key>,
        pub windows: Vec<[f64; 2]>,
        pub period: Option<f64>,
    }

    pub enum Deed {
        Stopped,
        Clashed(HitboxId),
        Hit(u64),
    }

    /// What a world needs to go on bit for bit, but can do without.
    pub struct Caches {
        /// One for each of the snapshot's bodies.
        pub memories: Vec<Memory>,
        pub history: History,
    }

    pub struct Memory {
        pub previous: Pose,
        pub contacts: Vec<Contact>,
        pub moved: Twist,
        pub near_walls: bool,
        pub crowded: bool,
        pub edited: bool,
        /// It is no longer read.
        pub halted: bool,
    }

    pub struct Contact {
        pub other: u64,
        pub parts: [u64; 2],
        pub with_wall: bool,
        pub touching: bool,
        /// Arm, gap and impulse. In version 1, the impulses of points and of friction are those of one substep.
        pub points: Vec<([f32; 3], f32, f32)>,
        /// Normal, belt and rub.
        pub vectors: [[f32; 3]; 3],
        /// Friction, twist, borne, time and drift.
        pub numbers: [f32; 5],
    }

    pub struct History {
        /// The bodies and hurtboxes of each tick up to the present one.
        pub frames: Vec<(Vec<Record>, Vec<Hitbox>)>,
        /// A static body's id, the tick of a change, and what it was before.
        pub wall_changes: Vec<(u64, u64, Option<Record>)>,
        pub walked_from: Vec<(u64, Pose)>,
    }

    pub struct Record {
        pub id: u64,
        pub layers: u64,
        pub sensor: bool,
        pub shape: Option<u32>,
        pub poses: [Pose; 2],
        pub bounds: Bounds,
    }
}
