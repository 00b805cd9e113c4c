//! Bodies: what they are, and what the engine keeps of them.

mod character;
mod collider;
mod controller;
mod def;
mod dowels;
mod dynamics;
mod filter;
mod fittings;
mod form;
mod hooks;
mod material;
mod memory;
mod placement;
mod reading;
mod spin;
mod store;
mod trail;

pub use character::{Character, CharacterHit, Ground};
pub(crate) use character::{Stance, carried};
pub(crate) use collider::Region;
pub use collider::{Collider, ColliderDef};
pub(crate) use controller::WalkRules;
pub use controller::{Controller, Response};
pub use def::BodyDef;
pub(crate) use dynamics::{Coast, Drag, Inertia, MassDef, Mobility};
pub(crate) use filter::{Layers, PairKey, Tie, parts_meet};
pub(crate) use fittings::{Colliders, Fitted, Fittings, Makeup, Member};
pub(crate) use form::Form;
pub(crate) use hooks::mixed_surface;
pub use hooks::{ContactEdit, Hooks};
pub use material::Combine;
pub(crate) use material::{Finish, Material, Surface};
pub(crate) use memory::{Firmness, Memory, Trend};
pub(crate) use placement::Placement;
pub(crate) use store::{Bodies, Roster, fetch_in_turn};
pub(crate) use trail::{Trails, Waypoint};

use crate::base::tolerance::Tolerances;
use crate::base::{BodyId, ColliderId, Error, Twist};
use muro_geometry::{Aabb, Dim, Pose, Vector};

use std::sync::Arc;

/// What moves a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BodyKind {
    /// Nothing: a wall. [`BodyDef::fixed`] makes one, since `static` is a keyword.
    Static,
    /// The game, by a velocity or a target pose: a wall that moves. It passes through other walls.
    Kinematic,
    /// Forces and contacts.
    Dynamic,
    /// Its [`Controller`](crate::Controller).
    Character,
}

/// What a kinematic body does when it would squeeze a body into a wall. Both report
/// [`Crush`](crate::EventKind::Crush).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum WhenBlocked {
    /// It halts, and goes on when there is room.
    #[default]
    Stop,
    /// It goes on, and the squeezed body is disabled where it stands.
    Crush,
}

/// A body in a [`World`](crate::World), to read. Changes go through the world, which checks them.
#[derive(Debug)]
// The fields that every step reads come first, and are kept in that order so that they share cache lines.
#[repr(C)]
pub struct Body<D: Dim> {
    pub(crate) id: BodyId,
    pub(crate) kind: BodyKind,
    pub(crate) enabled: bool,
    /// No shape of it is solid.
    pub(crate) sensor: bool,
    /// It only carries hitboxes and sensors. `sensor` is then set too, since it blocks nothing, and its shape is a point.
    pub(crate) shapeless: bool,
    pub(crate) hooks: bool,
    pub(crate) report_contacts: bool,
    pub(crate) report_impulses: bool,
    pub(crate) can_sleep: bool,
    pub(crate) crushable: bool,
    pub(crate) when_blocked: WhenBlocked,
    /// It has `ties`.
    pub(crate) is_tied: bool,
    /// Some bodies are `ignored`.
    pub(crate) ignores: bool,
    /// Movers of one group do not meet. Zero is none.
    pub(crate) group: u32,
    /// Those of all its solid shapes together.
    pub(crate) layers: Layers,
    pub(crate) character: Option<Box<Character<D>>>,
    pub(crate) memory: Memory<D>,
    pub(crate) pose: Placement<D>,
    /// Of the centre of mass; for a kinematic body, of the origin.
    pub(crate) velocity: Twist<D>,
    pub(crate) form: Form<D>,
    pub(crate) material: Material,
    pub(crate) part_materials: Option<Arc<[(u64, Material)]>>,
    pub(crate) finish: Option<Arc<Finish<D>>>,
    pub(crate) colliders: Option<Arc<Colliders<D>>>,
    pub(crate) gravity_scale: f64,
    pub(crate) drag: Drag,
    /// The acceleration from the forces of this tick.
    pub(crate) applied_acceleration: Twist<D>,
    /// Where it was before the last tick.
    pub(crate) previous: Pose<D>,
    pub(crate) inertia: Inertia<D>,
    pub(crate) mass_def: Arc<MassDef<D>>,
    /// In the body's own frame.
    pub(crate) one_way: Option<D::Vector>,
    pub(crate) user_data: u64,
    /// How a kinematic body or a character really moved in the last tick, if `velocity` does not say.
    pub(crate) actual_velocity: Option<Twist<D>>,
    /// It counts only while `memory.resting` is above zero.
    pub(crate) trend: Trend<D>,
    /// Its joints, in order of id.
    pub(crate) ties: Option<Arc<Vec<Tie>>>,
    /// The bodies that it does not meet, in order.
    pub(crate) ignored: Option<Arc<Vec<BodyId>>>,
    /// The last tick's waypoints, if it has any among them.
    pub(crate) trails: Option<Arc<Trails<D>>>,
    /// It is a static body that saves leave out.
    pub(crate) streamed: bool,
}

impl<D: Dim> Clone for Body<D> {
    fn clone(&self) -> Self {
        Self { character: self.character.clone(), ..self.without_character() }
    }
}

impl<D: Dim> Body<D> {
    /// Where, in memory, the fields end that say what it is; where it is and its shape; and how it moves.
    pub(crate) const FLAGS_END: usize = std::mem::offset_of!(Self, pose);
    pub(crate) const SHAPE_END: usize = std::mem::offset_of!(Self, gravity_scale);
    pub(crate) const MOTION_END: usize = std::mem::offset_of!(Self, inertia) + 2 * size_of::<f64>();

    pub(crate) fn true_velocity(&self) -> Twist<D> {
        self.actual_velocity.unwrap_or(self.velocity)
    }

    #[inline]
    pub(crate) fn finish(&self) -> Finish<D> {
        self.finish.as_deref().copied().unwrap_or_default()
    }

    /// A copy that allocates nothing. A new field that is not `Copy` has to be named here.
    #[inline]
    pub(crate) fn without_character(&self) -> Self {
        Self {
            pose: Placement(*self.pose),
            form: self.form.clone(),
            memory: self.memory.clone(),
            part_materials: self.part_materials.clone(),
            finish: self.finish.clone(),
            ties: self.ties.clone(),
            colliders: self.colliders.clone(),
            ignored: self.ignored.clone(),
            trails: self.trails.clone(),
            mass_def: self.mass_def.clone(),
            character: None,
            ..*self
        }
    }

    /// The height of a mover's lowest point, if it were at `pose`.
    pub(crate) fn feet(&self, pose: &Pose<D>, up: D::Vector) -> f64 {
        self.form.solid().parts().iter().map(|part| -part.at(pose).reach(-up)).fold(f64::INFINITY, f64::min)
    }

    /// The height of its highest point.
    pub(crate) fn top(&self, pose: &Pose<D>, up: D::Vector) -> f64 {
        -self.feet(pose, -up)
    }

    /// Whether its touches with `other` are wanted for events.
    #[inline]
    pub(crate) fn is_reported_with(&self, other: &Self) -> bool {
        self.report_contacts || self.report_impulses || other.report_contacts || other.report_impulses
    }

    /// Whether it is guarded against walls, as opposed to being one.
    #[inline]
    pub(crate) fn is_mover(&self) -> bool {
        matches!(self.kind, BodyKind::Dynamic | BodyKind::Character)
    }

    /// Whether it blocks, or is blocked by, anything at all.
    #[inline]
    pub(crate) fn is_solid(&self) -> bool {
        self.enabled && !self.sensor
    }

    #[inline]
    pub(crate) fn is_moving(&self) -> bool {
        self.velocity.linear != Vector::ZERO || self.velocity.angular != Vector::ZERO
    }

    /// The restitution that its meetings may have. It has none under a load, since the solver then sees to its bounces.
    #[inline]
    pub(crate) fn bounciness(&self) -> f64 {
        match self.memory.loaded {
            true => 0.0,
            false
                if self.part_materials.is_some() || self.colliders.as_ref().is_some_and(|all| all.has_restitution) =>
            {
                1.0
            }
            false => self.material.restitution.min(1.0),
        }
    }

    /// That of a part of the solid.
    #[inline]
    pub(crate) fn material_of(&self, part: u64) -> Material {
        if self.part_materials.is_none() && self.colliders.is_none() {
            return self.material;
        }
        match self.locate(part) {
            (Member { collider: Some(collider), .. }, _) => collider.def.material_over(self.material),
            (_, part) => self.own_material(part),
        }
    }

    /// That of a part of its own shape.
    fn own_material(&self, part: u64) -> Material {
        let own = self.part_materials.as_deref().unwrap_or_default();
        own.binary_search_by_key(&part, |entry| entry.0).map_or(self.material, |index| own[index].1)
    }

    #[inline(always)]
    pub(crate) fn makeup(&self) -> Makeup<'_, D> {
        Makeup {
            body: self.id,
            whole: (!self.shapeless).then_some(&self.form.shape),
            layers: self.layers,
            is_solid: !self.sensor,
            colliders: self.colliders.as_deref(),
        }
    }

    /// The member that a part of the solid belongs to, and that part's number in it.
    #[inline]
    pub(crate) fn locate(&self, part: u64) -> (Member<'_, D>, u64) {
        self.makeup().locate(self.form.origin(part))
    }

    /// The same as a game knows them.
    #[inline]
    pub(crate) fn name_part(&self, part: u64) -> (ColliderId, u64) {
        let (member, part) = self.locate(part);
        (member.id, part)
    }

    #[inline(always)]
    pub(crate) fn has_sensors(&self) -> bool {
        self.colliders.as_ref().map_or(self.sensor && !self.shapeless, |all| all.has_sensors)
    }

    /// A box around its solid and its loose sensors.
    pub(crate) fn outer_bounds(&self) -> Aabb<D> {
        let solid = self.form.solid().bounds_at(&self.pose);
        self.makeup().loose().fold(solid, |all, (_, shape)| all.union(&shape.bounds_at(&self.pose)))
    }

    /// Gives it other shapes, with all that follows from them. Its pose stays, so only a body that is yet to be admitted may be refitted.
    pub(in crate::trusted) fn refit(&mut self, fittings: Fittings<D>, tolerances: Tolerances) -> Result<(), Error> {
        Fitted {
            form: self.form,
            inertia: self.inertia,
            layers: self.layers,
            sensor: self.sensor,
            shapeless: self.shapeless,
            colliders: self.colliders,
        } = fittings.fit(self.kind, &self.mass_def, tolerances)?;
        if self.is_mover() {
            self.velocity = self.inertia.allowed(self.velocity);
        }
        Ok(())
    }
}
