//! Where a game has its say during a step.

use super::Body;
use super::character::CharacterHit;
use super::controller::Response;
use super::filter::parts_meet;
use super::material::{Material, Surface};
use crate::base::ColliderId;
use muro_geometry::raw::check;
use muro_geometry::{Dim, IntoVector};

/// A game's own rules, for [`World::step_with`](crate::World::step_with). They are asked only about pairs in which a
/// body has [`hooks`](crate::BodyDef::hooks) on.
///
/// A hook may be called several times for one pair, from any thread, and for motions that are then discarded. So its
/// answer must depend only on its arguments and on what the game knew before the step. The bodies are as they were
/// before the step. Sleeping bodies are not asked about, so when an answer changes, call
/// [`World::wake_around`](crate::World::wake_around).
///
/// ```
/// use muro::d2::{Body, BodyDef, D2, Hooks, Shape, World};
///
/// /// A force field lets slow things through.
/// struct Shield;
///
/// impl Hooks<D2> for Shield {
///     fn meets(&self, mover: &Body, _shield: &Body) -> bool {
///         mover.velocity().length() > 100.0
///     }
/// }
///
/// let mut world = World::new();
/// world.add(BodyDef::fixed(Shape::cuboid([0.1, 9.0])?).at([1.0, 0.0]).hooks(true))?;
/// let knife = world.add(BodyDef::dynamic(Shape::point()).velocity([90.0, 0.0]))?;
/// world.step_with(&Shield);
/// assert_eq!(world.body(knife)?.position().x, 1.5);
/// # Ok::<(), muro::Error>(())
/// ```
pub trait Hooks<D: Dim>: Sync {
    /// Whether two bodies whose layers match meet at all. A wall comes second.
    fn meets(&self, _first: &Body<D>, _second: &Body<D>) -> bool {
        true
    }

    /// Changes or vetoes a contact before it is solved.
    fn edit_contact(&self, _contact: &mut ContactEdit<D>) {}

    /// Chooses what a character does about a wall in its way. `usual` is its controller's response.
    fn respond(&self, _character: &Body<D>, _hit: &CharacterHit<D>, usual: Response<D>) -> Response<D> {
        usual
    }
}

/// No hooks.
impl<D: Dim> Hooks<D> for () {}

/// A contact that is about to be solved. Setters ignore numbers that a [`BodyDef`](crate::BodyDef) would refuse.
#[derive(Debug)]
pub struct ContactEdit<'a, D: Dim> {
    bodies: [&'a Body<D>; 2],
    parts: [u64; 2],
    normal: D::Vector,
    surface: Surface<D>,
    vetoed: bool,
}

/// The surface between two pieces, unless their colliders do not meet or a hook vetoes their contact.
#[inline]
pub(crate) fn mixed_surface<D: Dim>(
    hooks: &dyn Hooks<D>,
    bodies: [&Body<D>; 2],
    parts: [u64; 2],
    normal: D::Vector,
) -> Option<Surface<D>> {
    if !parts_meet(bodies, parts) {
        return None;
    }
    let surface = Surface::between(bodies, parts);
    if !bodies[0].pair_key().asks_hooks(bodies[1].pair_key()) {
        return Some(surface);
    }
    let mut edit = ContactEdit { bodies, parts, normal, surface, vetoed: false };
    hooks.edit_contact(&mut edit);
    (!edit.vetoed).then_some(edit.surface)
}

impl<'a, D: Dim> ContactEdit<'a, D> {
    /// The two bodies. A wall comes second.
    pub fn bodies(&self) -> [&'a Body<D>; 2] {
        self.bodies
    }

    /// Which of each one's shapes touches.
    pub fn colliders(&self) -> [ColliderId; 2] {
        [0, 1].map(|side| self.bodies[side].name_part(self.parts[side]).0)
    }

    /// The part, triangle, segment or tile of each of those.
    pub fn parts(&self) -> [u64; 2] {
        [0, 1].map(|side| self.bodies[side].name_part(self.parts[side]).1)
    }

    /// The unit vector from the first body to the second.
    pub fn normal(&self) -> D::Vector {
        self.normal
    }

    /// The pair's friction.
    pub fn friction(&self) -> f64 {
        self.surface.material.friction
    }

    /// The pair's restitution.
    pub fn restitution(&self) -> f64 {
        self.surface.material.restitution
    }

    /// Sets the friction of this contact.
    pub fn set_friction(&mut self, friction: f64) {
        self.set_material(Material { friction, ..self.surface.material });
    }

    /// Sets the restitution of this contact.
    pub fn set_restitution(&mut self, restitution: f64) {
        self.set_material(Material { restitution, ..self.surface.material });
    }

    /// Makes the second body's surface slide at this velocity, as a conveyor belt does.
    pub fn set_surface_velocity(&mut self, velocity: impl IntoVector<D::Vector>) {
        self.surface.surface_velocity =
            check::finite("surface velocity", velocity.into_vector()).unwrap_or(self.surface.surface_velocity);
    }

    /// Lets the two pieces pass through each other.
    pub fn veto(&mut self) {
        self.vetoed = true;
    }

    fn set_material(&mut self, material: Material) {
        self.surface.material = material.checked().unwrap_or(self.surface.material);
    }
}
