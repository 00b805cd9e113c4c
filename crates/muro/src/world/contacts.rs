//! What a body touches now, and how hard.

use super::World;
use super::dim::Dim;
use crate::base::{BodyId, ColliderId, Error};
use crate::body::Body;
use crate::contact::{Contact, find_contact, for_part_pairs, gather, widen};
use crate::guard::{Drives, StepView};
use muro_geometry::Vector;
use muro_geometry::raw::{Manifold, Separation, manifold, separation};

/// A place where a body touches another, from [`World::contacts`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyContact<D: Dim> {
    /// The body that it touches.
    pub other: BodyId,
    /// Which of its shapes touches, and which of the other's.
    pub colliders: [ColliderId; 2],
    /// The part, triangle, segment or tile of each of those.
    pub parts: [u64; 2],
    /// The middle of where they touch.
    pub point: D::Vector,
    /// The unit vector from the body to the other.
    pub normal: D::Vector,
    /// The gap between them, which is negative where they overlap.
    pub distance: f64,
    /// The force that the other put on the body in the last step, friction included. It keeps that value in sleep.
    pub force: D::Vector,
}

/// Two pieces that are near each other. The first is of the body that would own their contact.
struct Pieces<'a, D: Dim> {
    bodies: [&'a Body<D>; 2],
    parts: [u64; 2],
    apart: Separation<D>,
    points: Manifold<D>,
}

impl<D: Dim> World<D> {
    /// Every place where a body touches another now, asleep or awake, in order of the other's id. A wall touches only dynamic bodies
    /// and characters, and sensors touch nothing.
    ///
    /// ```
    /// use muro::d2::{BodyDef, Shape, World};
    ///
    /// let mut world = World::new();
    /// let floor = world.add(BodyDef::fixed(Shape::aabb([-9.0, -1.0], [9.0, 0.0])?))?;
    /// let ball = world.add(BodyDef::dynamic(Shape::ball(0.5)?).at([0.0, 2.0]))?;
    /// (0..120).for_each(|_| world.step());
    /// assert!(world.contacts(ball)?.iter().any(|contact| contact.other == floor && contact.normal.y < -0.9));
    /// # Ok::<(), muro::Error>(())
    /// ```
    #[doc(alias("touching"))]
    pub fn contacts(&self, id: BodyId) -> Result<Vec<BodyContact<D>>, Error> {
        let body = self.body(id)?;
        let mut found = Vec::new();
        let mut offer = |pieces: Pieces<D>| found.extend(self.contact_of(id, &pieces));
        for mover in self.movers_around(body).filter(|mover| body.is_solid() && mover.is_solid()) {
            if mover.id == id || !body.is_mover() {
                self.for_wall_pieces(mover, &mut offer);
            } else if mover.may_meet(body) {
                let bodies = if mover.id < id { [mover, body] } else { [body, mover] };
                let reach = self.contact_reach(bodies[0]);
                for_part_pairs(bodies, bodies.map(|body| &*body.pose), reach, &mut |parts, own, theirs| {
                    let apart = separation(own, theirs);
                    offer(Pieces { bodies, parts, apart, points: manifold(own, theirs, &apart, reach) });
                });
            }
        }
        found.sort_by_key(|contact| (contact.other, contact.colliders, contact.parts));
        Ok(found)
    }

    /// The force with which dynamic bodies and characters pressed on a body in the last step, also if they have fallen asleep since. It
    /// is what a pressure plate or a scale reads. A blow that bounces off is not in it: see
    /// [`report_impulses`](crate::BodyDef::report_impulses).
    ///
    /// ```
    /// use muro::d2::{BodyDef, Shape, World};
    ///
    /// let mut world = World::new();
    /// let plate = world.add(BodyDef::fixed(Shape::aabb([-1.0, -0.1], [1.0, 0.0])?))?;
    /// let load = world.add(BodyDef::dynamic(Shape::cuboid([1.0, 1.0])?).at([0.0, 0.5]).mass(20.0))?;
    /// (0..120).for_each(|_| world.step());
    /// assert!(world.body(load)?.is_sleeping());
    /// assert!((world.load_on(plate)?.y + 20.0 * 9.81).abs() < 0.01);
    /// # Ok::<(), muro::Error>(())
    /// ```
    #[doc(alias("contact_force", "weight"))]
    pub fn load_on(&self, id: BodyId) -> Result<D::Vector, Error> {
        let body = self.body(id)?;
        let is_mover = |id: BodyId| self.bodies.by_id(id).is_some_and(|other| other.enabled && other.is_mover());
        let mut force = D::Vector::ZERO;
        for owner in self.movers_around(body) {
            if owner.character().and_then(|own| own.ground()).is_some_and(|ground| ground.body == id) {
                force += self.unsolved_weight(owner);
            }
            for contact in self.state.sleepers.contacts_of(owner, &self.state.contacts) {
                if contact.other == id {
                    force += self.force_of(contact);
                } else if owner.id == id && is_mover(contact.other) {
                    force -= self.force_of(contact);
                }
            }
        }
        Ok(force)
    }

    /// The enabled movers that may touch a body, and that body if it is one, in order of id.
    fn movers_around(&self, body: &Body<D>) -> impl Iterator<Item = &Body<D>> {
        let mut around = Vec::new();
        let reach = body.bounds().grown(2.0 * self.state.settings.tolerances.skin(f64::INFINITY));
        self.indexes.others(&self.bodies).index.overlapping(&reach, |slot| around.push(&self.bodies[slot as usize]));
        around.sort_unstable_by_key(|other| other.id);
        around.into_iter().filter(|other| other.is_mover())
    }

    /// The widest gap at which a contact of a mover may still bear a load.
    fn contact_reach(&self, mover: &Body<D>) -> f64 {
        mover.form.skin.max(2.0 * self.state.settings.tolerances.touch())
    }

    fn for_wall_pieces(&self, mover: &Body<D>, visit: &mut impl FnMut(Pieces<D>)) {
        let (context, drives) = (&self.context(), &Drives::default());
        let walls = StepView { context, bodies: &self.bodies, indexes: &self.indexes, drives, hooks: &() }.walls();
        let reach = self.contact_reach(mover);
        let mut near = Vec::new();
        gather(&walls, mover, &mover.pose, 0.0, reach, &mut near);
        for one in near {
            let bodies = [mover, walls.body(one.wall.slot)];
            let parts = [one.part as u64, one.wall.found.part];
            visit(Pieces { bodies, parts, apart: one.apart, points: one.manifold(mover, &mover.pose, reach) });
        }
    }

    /// The contact of two pieces as the body `id` has it, if it is one of the two and they touch.
    fn contact_of(&self, id: BodyId, pieces: &Pieces<D>) -> Option<BodyContact<D>> {
        let Pieces { bodies: [owner, other], parts, apart, ref points } = *pieces;
        let side = pieces.bodies.iter().position(|body| body.id == id)?;
        let names = [owner.name_part(parts[0]), other.name_part(parts[1])];
        let solved = find_contact(self.state.sleepers.contacts_of(owner, &self.state.contacts), other.id, parts);
        let stands = |side: usize| {
            let ground = pieces.bodies[side].character().and_then(|own| own.ground());
            ground.is_some_and(|ground| (ground.collider, ground.part) == names[1 - side])
        };
        // Only the last step knows what hooks have let pass.
        let is_known = solved.is_some_and(|contact| contact.touching) || stands(0) || stands(1);
        let is_close = apart.distance <= 2.0 * self.state.settings.tolerances.touch();
        let touches = is_known || (is_close && !owner.pair_key().asks_hooks(other.pair_key()));
        if !touches || points.is_empty() || apart.distance > self.contact_reach(owner) {
            return None;
        }
        let weight = |side: usize| if stands(side) { self.unsolved_weight(pieces.bodies[side]) } else { Vector::ZERO };
        let on_other = solved.map_or_else(|| weight(0) - weight(1), |contact| self.force_of(contact));
        let sign = if side == 0 { 1.0 } else { -1.0 };
        Some(BodyContact {
            other: pieces.bodies[1 - side].id,
            colliders: [names[side].0, names[1 - side].0],
            parts: [names[side].1, names[1 - side].1],
            point: points.iter().fold(D::Vector::ZERO, |sum, point| sum + point.position) / points.len() as f64,
            normal: apart.normal * sign,
            distance: apart.distance,
            force: on_other * -sign,
        })
    }

    /// On the body that does not own the contact.
    fn force_of(&self, contact: &Contact) -> D::Vector {
        widen::<D>(contact.normal * contact.total_normal_impulse + contact.friction_impulse) / self.context().seconds
    }

    /// What a character weighs on its ground, if the solver leaves it alone since it touches nothing awake.
    fn unsolved_weight(&self, body: &Body<D>) -> D::Vector {
        let character = body.character().filter(|_| !body.memory.crowded && body.is_solid());
        character.map_or(Vector::ZERO, |own| own.fall(&self.context(), body, Vector::ZERO) * body.mass())
    }
}
