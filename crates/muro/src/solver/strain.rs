//! What an island's last loads would do to the softest contacts.

use super::job::Inputs;
use super::soft::Pace;
use crate::base::tolerance::{SLIPPING, STACK_FACES, TANGLED};
use crate::contact::Plan;
use muro_geometry::{Dim, Vector};

/// An overlap of two bodies.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Dent {
    /// As a share of the thinner one's thickness.
    pub depth: f64,
    /// The same for each unit of that thickness.
    pub bending: f64,
}

impl Dent {
    #[inline(always)]
    fn include(&mut self, depth: f64, inverse_thickness: f64) {
        self.depth = Vector::max(self.depth, depth);
        self.bending = Vector::max(self.bending, depth * inverse_thickness);
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Strain {
    pub worst: Dent,
    /// The root mean square of the depths.
    pub typical: f64,
    /// About how many pairs of bodies touch.
    pub pairs: usize,
    /// How many of their contacts bear a load, and how many of all contacts slip.
    pub loaded: usize,
    pub slipping: usize,
    /// Two of them overlap by far more than their load explains.
    pub is_tangled: bool,
    /// How many of their contacts are between faces, and how many are not.
    faces: [usize; 2],
}

impl Strain {
    /// Whether its bodies mostly lie face to face.
    pub fn is_stack(&self) -> bool {
        self.faces[0] >= STACK_FACES * self.faces[1]
    }

    pub fn of<D: Dim>(inputs: &Inputs<D>, ranks: &[u32]) -> Self {
        let Inputs { context, plans, contacts, .. } = *inputs;
        let compliance = Pace::compliance(context);
        let gain = context.gravity.length() * context.seconds;
        let mut strain = Self::default();
        // Of the contacts that have no load yet: under a unit of mass, and under their heavier body.
        let mut unloaded = [Dent::default(); 2];
        let mut mass = 0.0;
        for &rank in ranks {
            let plan = &plans.list[rank as usize];
            let mut last = u32::MAX;
            mass += 1.0 / plan.inverse_mass;
            for contact in contacts.of(rank as usize) {
                let load = contact.last_load();
                let grip = SLIPPING * contact.friction * load;
                strain.slipping += usize::from(contact.friction_impulse.length_squared() > grip * grip);
                let Some(other) = inputs.other_side(rank, contact).flatten().map(|other| &plans.list[other]) else {
                    continue;
                };
                let inradius = |plan: &Plan<D>, part: u64| match plan.is_compound {
                    true => inputs.bodies[plan.slot as usize].form.inradius_of(part as usize),
                    false => plan.inradius,
                };
                let inverse_thickness =
                    0.5 / Vector::min(inradius(plan, contact.parts[0]), inradius(other, contact.parts[1]));
                let yielding = (plan.inverse_mass + other.inverse_mass) * compliance * inverse_thickness;
                let depth = f64::from(load) * yielding;
                strain.worst.include(depth, inverse_thickness);
                if load == 0.0 {
                    unloaded[0].include(gain * yielding, inverse_thickness);
                    unloaded[1].include(gain * yielding / plan.inverse_mass.min(other.inverse_mass), inverse_thickness);
                }
                strain.typical += depth * depth;
                strain.is_tangled |= -f64::from(contact.points[0].gap) * inverse_thickness > depth + TANGLED;
                strain.pairs += usize::from(std::mem::replace(&mut last, contact.other_slot) != contact.other_slot);
                strain.loaded += usize::from(load > 0.0);
                strain.faces[usize::from(usize::from(contact.count) < D::N)] += 1;
            }
        }
        // In an island that is new, any contact may come to bear all of it.
        let (expected, factor) = if strain.loaded == 0 { (unloaded[0], mass) } else { (unloaded[1], 1.0) };
        strain.worst.depth = strain.worst.depth.max(factor * expected.depth);
        strain.worst.bending = strain.worst.bending.max(factor * expected.bending);
        Self { typical: (strain.typical / strain.loaded.max(1) as f64).sqrt(), ..strain }
    }
}
