//! Soft contacts are springs that start from their last impulses, so they can give back more than they have taken.

use crate::base::Twist;
use crate::body::Coast;
use crate::solver::job::Inputs;
use muro_geometry::glam::Vec3;
use muro_geometry::{Dim, Vector};

/// Takes the energy that a solve has added out of an island's bodies' motion against each other, unless a wall, a belt
/// or a character may have given it.
pub(crate) fn take_back_gain<D: Dim>(inputs: &Inputs<D>, ranks: &[u32], proposals: &mut [Option<Coast<D>>]) {
    let Inputs { context, contacts, .. } = *inputs;
    let is_on_belt =
        |&rank: &u32| contacts.of(rank as usize).iter().any(|contact| contact.surface_velocity != Vec3::ZERO);
    let is_unsolved = |&rank: &u32| {
        proposals[rank as usize].is_none()
            || inputs.plans.list[rank as usize].is_character
            || inputs.plans.list[rank as usize].is_tied
    };
    if ranks.iter().any(is_unsolved) || ranks.iter().any(is_on_belt) || inputs.are_driven(ranks) {
        return;
    }
    let [mut before, mut after, mut mass] = [0.0; 3];
    let mut momentum = D::Vector::ZERO;
    for (body, course) in ranks.iter().filter_map(|&rank| Some((inputs.body(rank), proposals[rank as usize]?))) {
        before += body.energy(body.velocity + body.acceleration(context.gravity) * context.seconds);
        after += body.energy(course.end);
        mass += body.inertia.mass;
        momentum += course.end.linear * body.inertia.mass;
    }
    let inner = after - 0.5 * momentum.length_squared() / mass;
    if after > before && inner > 0.0 {
        let kept = f64::max(1.0 - (after - before) / inner, 0.0).sqrt();
        let common = Twist::straight(momentum / mass);
        for &rank in ranks {
            proposals[rank as usize].iter_mut().for_each(|course| course.end = common + (course.end - common) * kept);
        }
    }
}
