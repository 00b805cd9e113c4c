//! What a scene looks like after a tick. As JSON, one [`Line`] is one line of a trace.

use std::collections::BTreeMap;

use muro::{Body, BodyContact, BodyHit, ColliderId, Dim, EventKind, Rotation as _, Vector, World};
use serde::Serialize;

use crate::cast::Cast;
use crate::format::{Numbers, Rotation};

/// The state after a tick, and what happened in it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Line<'a> {
    /// How many ticks are done.
    pub tick: u64,
    /// Seconds since the start.
    pub time: f64,
    /// Of the whole simulated state, as 16 hexadecimal digits.
    pub hash: String,
    /// Every body that is not static.
    pub bodies: BTreeMap<&'a str, State>,
    /// Every joint that has not broken.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub joints: BTreeMap<&'a str, JointState>,
    /// In time order.
    pub events: Vec<Event<'a>>,
    /// The answers to this tick's queries.
    pub queries: &'a BTreeMap<String, Answer>,
}

/// One body after a tick.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct State {
    /// Of its shape's origin.
    pub position: Vec<f64>,
    /// Degrees in 2D, and a quaternion in 3D.
    pub rotation: Rotation,
    /// Of its centre of mass.
    pub velocity: Vec<f64>,
    /// Degrees a second.
    pub angular_velocity: Numbers,
    /// Whether it stands on something, if it is a character.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grounded: Option<bool>,
    /// Whether it takes part.
    #[serde(skip_serializing_if = "Clone::clone")]
    pub enabled: bool,
    /// Where it changed direction within the tick, in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub path: Vec<Vec<f64>>,
}

/// One joint after a tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct JointState {
    /// Its angle in degrees, its offset or its distance.
    pub position: f64,
    /// The size of its force.
    pub force: f64,
    /// The size of its torque.
    pub torque: f64,
}

impl JointState {
    pub(crate) fn of<D: Dim>(joint: &muro::Joint<D>) -> Self {
        let is_angle = matches!(joint.kind(), muro::JointKind::Hinge | muro::JointKind::Ball);
        let position = if is_angle { joint.position().to_degrees() } else { joint.position() };
        Self { position: position + 0.0, force: joint.force().length(), torque: joint.torque().length() }
    }
}

/// Something that happened within a tick.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Event<'a> {
    /// Such as `contact_begin`.
    pub r#type: &'static str,
    /// Seconds since the start.
    pub time: f64,
    /// One or two names, or none if an action on a joint or the world was refused.
    pub bodies: Vec<&'a str>,
    /// Where.
    pub point: Vec<f64>,
    /// From the first body to the second, where there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub normal: Option<Vec<f64>>,
    /// Along the normal, for `contact_begin`, `impulse` and `blast`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub impulse: Option<f64>,
    /// For `crush`: what the body is squeezed against.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub against: Option<&'a str>,
    /// For `hit`, `clash` and `blocked`: the first body's hitbox.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hitbox: Option<&'a str>,
    /// For `hit`: the second body's hurtbox.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hurtbox: Option<&'a str>,
    /// For `clash`: the second body's hitbox.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other_hitbox: Option<&'a str>,
    /// For `joint_break`, `joint_strain` and a refused action on a joint: its name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub joint: Option<&'a str>,
    /// Each body's collider, or `None` for its own shape. It is left out if both are that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub colliders: Option<[Option<&'a str>; 2]>,
    /// For `contact_begin`, `sensor_enter` and `sensor_exit`: the second body's tile, if it is a grid.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tile: Option<Tile>,
    /// For `contact_begin`: how fast the surfaces approached.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speed: Option<f64>,
    /// For `contact_begin`: the impulse of the whole hit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub whole_impulse: Option<f64>,
    /// For `blast`: how much of the explosion's full strength reached the body, up to 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strength: Option<f64>,
}

/// A tile or voxel that was met.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Tile {
    /// Counted from the grid's origin.
    pub cell: Vec<i32>,
    /// The name of its kind, or else that kind's number in its level, if it has either.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
}

/// The answer to a query.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Answer {
    /// To a `ray` or a `cast`.
    Hit(Option<Hit>),
    /// To an `overlap`.
    Bodies(Vec<String>),
    /// To `pairs`.
    Pairs(Vec<[String; 2]>),
    /// To a query that the engine refused.
    #[non_exhaustive]
    Refused {
        /// Why.
        error: String,
    },
    /// To a `ray` or a `cast` with `all`, nearest first.
    Hits(Vec<Hit>),
    /// To `contacts`.
    Contacts(Vec<Contact>),
}

/// A body that a ray or a cast shape met.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Hit {
    /// Its name.
    pub body: String,
    /// The hurtbox, if one was met and not the body's own shape.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hurtbox: Option<String>,
    /// How far the ray or shape went.
    pub distance: f64,
    /// Where they touch.
    pub point: Vec<f64>,
    /// Of the body's surface.
    pub normal: Vec<f64>,
    /// The collider, if one was met and not the body's own shape.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub collider: Option<String>,
    /// The tile, if the body is a grid and the query does not rewind.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tile: Option<Tile>,
}

/// A place where the body that was asked about touches another.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Contact {
    /// The other's name.
    pub body: String,
    /// Its collider and the other's, as in an [`Event`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub colliders: Option<[Option<String>; 2]>,
    /// The other's tile, if it is a grid.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tile: Option<Tile>,
    /// The middle of where they touch.
    pub point: Vec<f64>,
    /// Towards the other.
    pub normal: Vec<f64>,
    /// The gap, which is negative where they overlap.
    pub distance: f64,
    /// That the other put on it in the last step.
    pub force: Vec<f64>,
}

impl Tile {
    fn of<D: Dim>(world: &World<D>, cast: &Cast<D>, collider: ColliderId, part: u64) -> Option<Self> {
        let is_grid = collider.number == 0 || world.collider(collider).is_ok_and(|own| own.tile_kind().is_some());
        // A part of zero stands for no known place.
        let tiles = world.body(collider.body).ok()?.shape().tiles().filter(|_| is_grid && part != 0)?;
        let cell = tiles.cell_of_part(part);
        let kinds = cast.kinds_of(collider.body);
        let name =
            kinds.iter().find(|kind| kind.tile_kind == Some(tiles.get(cell))).and_then(|kind| match &kind.values[..] {
                _ if !kind.name.is_empty() => Some(kind.name.clone()),
                [only] => Some(only.to_string()),
                _ => None,
            });
        Some(Self { cell: cell.as_ref().to_vec(), kind: name })
    }
}

fn collider_name<D: Dim>(world: &World<D>, cast: &Cast<D>, id: ColliderId) -> Option<String> {
    cast.name_of_collider(world.collider(id).ok()?.user_data()).map(String::from)
}

fn unless_both_none<T>(pair: [Option<T>; 2]) -> Option<[Option<T>; 2]> {
    Some(pair).filter(|pair| pair.iter().any(Option::is_some))
}

impl Hit {
    /// The tiles of the past are not known, so only a hit of the present names one.
    pub(crate) fn of<D: Dim>(world: &World<D>, cast: &Cast<D>, hit: BodyHit<D>, is_present: bool) -> Self {
        Self {
            body: cast.name_of(hit.body).unwrap_or_default().into(),
            hurtbox: hit.hurtbox.and_then(|id| cast.name_of_hitbox(id)).map(String::from),
            distance: hit.distance,
            point: list(hit.point),
            normal: list(hit.normal),
            collider: collider_name(world, cast, hit.collider),
            tile: Tile::of(world, cast, hit.collider, hit.part).filter(|_| is_present && hit.hurtbox.is_none()),
        }
    }
}

impl Contact {
    pub(crate) fn of<D: Dim>(world: &World<D>, cast: &Cast<D>, contact: BodyContact<D>) -> Self {
        Self {
            body: cast.name_of(contact.other).unwrap_or_default().into(),
            colliders: unless_both_none(contact.colliders.map(|id| collider_name(world, cast, id))),
            tile: Tile::of(world, cast, contact.colliders[1], contact.parts[1]),
            point: list(contact.point),
            normal: list(contact.normal),
            distance: contact.distance + 0.0,
            force: list(contact.force),
        }
    }
}

/// Adding zero turns −0 into 0.
pub(crate) fn list<V: Vector>(vector: V) -> Vec<f64> {
    (0..V::LEN).map(|axis| vector.at(axis) + 0.0).collect()
}

impl State {
    pub(crate) fn of<D: Dim>(world: &World<D>, body: &Body<D>) -> Self {
        let spin = list(D::Angular::from_fn(|axis| body.angular_velocity().at(axis).to_degrees()));
        let (rotation, angular_velocity) = match D::N {
            2 => (Rotation::Degrees(body.rotation().to_radians().at(0).to_degrees() + 0.0), Numbers::One(spin[0])),
            _ => (Rotation::Quaternion(body.rotation().to_numbers()), Numbers::List(spin)),
        };
        Self {
            position: list(body.position()),
            rotation,
            velocity: list(body.velocity()),
            angular_velocity,
            grounded: body.character().map(|character| character.is_grounded()),
            enabled: body.is_enabled(),
            path: world.waypoints(body.id()).into_iter().flatten().map(list).collect(),
        }
    }
}

impl<'a> Event<'a> {
    /// An event that names one body if both are the same.
    pub(crate) fn new<D: Dim>(
        cast: &'a Cast<D>,
        r#type: &'static str,
        time: f64,
        bodies: impl IntoIterator<Item = muro::BodyId>,
        point: D::Vector,
    ) -> Self {
        let mut bodies: Vec<_> = bodies.into_iter().filter_map(|id| cast.name_of(id)).collect();
        bodies.dedup();
        Self {
            r#type,
            time,
            bodies,
            point: list(point),
            normal: None,
            impulse: None,
            against: None,
            hitbox: None,
            hurtbox: None,
            other_hitbox: None,
            joint: None,
            colliders: None,
            tile: None,
            speed: None,
            whole_impulse: None,
            strength: None,
        }
    }

    pub(crate) fn of<D: Dim>(world: &World<D>, cast: &'a Cast<D>, event: &muro::Event<D>) -> Self {
        let plain = |name| Self {
            normal: (event.normal != Vector::ZERO).then(|| list(event.normal)),
            colliders: unless_both_none(event.collider_data.map(|data| cast.name_of_collider(data))),
            ..Self::new(cast, name, event.time, event.bodies, event.point)
        };
        let placed = |name| Self { tile: Tile::of(world, cast, event.colliders[1], event.parts[1]), ..plain(name) };
        let struck = |name, hitbox| Self { hitbox: cast.name_of_hitbox(hitbox), ..plain(name) };
        match event.kind {
            EventKind::ContactBegin => Self {
                impulse: Some(event.impulse),
                speed: Some(event.speed + 0.0),
                whole_impulse: Some(event.whole_impulse),
                ..placed("contact_begin")
            },
            EventKind::ContactEnd => plain("contact_end"),
            EventKind::Impulse => Self { impulse: Some(event.impulse), ..plain("impulse") },
            EventKind::SensorEnter => placed("sensor_enter"),
            EventKind::SensorExit => placed("sensor_exit"),
            EventKind::Crush { against, .. } => Self { against: cast.name_of(against), ..plain("crush") },
            EventKind::Hit { hitbox, hurtbox, .. } => {
                Self { hurtbox: cast.name_of_hitbox(hurtbox), ..struck("hit", hitbox) }
            }
            EventKind::Clash { hitboxes: [own, other], .. } => {
                Self { other_hitbox: cast.name_of_hitbox(other), ..struck("clash", own) }
            }
            EventKind::Blocked { hitbox, .. } => struck("blocked", hitbox),
            EventKind::Stall => plain("stall"),
            EventKind::Overlap => plain("overlap"),
            EventKind::JointBreak { joint, .. } => Self { joint: cast.name_of_joint(joint), ..plain("joint_break") },
            EventKind::JointStrain { joint, .. } => Self { joint: cast.name_of_joint(joint), ..plain("joint_strain") },
            _ => plain("other"),
        }
    }
}
