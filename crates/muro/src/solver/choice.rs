//! Chooses the solver for each island, by what it needs and what that would cost.
//!
//! Soft contacts give way in proportion to their load. That is harmless in a loose heap, but a thin plate sinks by much
//! of its thickness, and a tall column buckles. Such an island is solved rigidly if its factor stays sparse, and
//! otherwise with more substeps, which make the springs stiffer.

use muro_geometry::{Dim, Vector};

use super::job::Inputs;
use super::rigid::pattern::Pattern;
use super::strain::Strain;
use crate::base::tolerance::{
    ALWAYS_RIGID, BUCKLING_SWAY, FEW_PAIRS, FIRMNESS_BAND, JOINTED_WORK, LARGE_HEAP, MOST_SLIPPING, MOST_WORK,
    NARROW_WORK, REVIEW_TICKS, RIGID_STRAIN, RIGID_SWAY, SEVERE_STRAIN, SMALL_HEAP, SOFT_STRAIN, STILL_SLIPPING, TAUT,
    WHIRLING_TURN, WIDE_WORK, WORST_STRAIN,
};
use crate::body::Firmness;

#[derive(Debug, Default)]
pub(super) struct Chooser {
    pattern: Pattern,
}

impl Chooser {
    pub fn choose<D: Dim>(&mut self, inputs: &Inputs<D>, ranks: &[u32]) -> Firmness {
        let Inputs { context, plans, contacts, islands, .. } = *inputs;
        let is_falling = |&rank: &u32| {
            let plan = &plans.list[rank as usize];
            !plan.near_walls
                && !plan.is_character
                && plan.shift.dot(context.gravity)
                    > context.gravity.length() * context.tolerances.resting_speed() * context.seconds
        };
        let is_jointed = plans.any_tied && ranks.iter().any(|&rank| plans.list[rank as usize].is_tied);
        if ranks.len() <= ALWAYS_RIGID && (is_jointed || !ranks.iter().all(is_falling)) {
            return Firmness::RIGID;
        }

        // An island keeps what most of its bodies had, unless there is good reason: each change shifts its balance.
        let mut counts = [0; Firmness::COUNT];
        ranks.iter().for_each(|&rank| counts[plans.list[rank as usize].firmness.index()] += 1);
        let last = Firmness::ALL.into_iter().max_by_key(|firmness| counts[firmness.index()]).unwrap_or_default();
        let has_stood = ranks.iter().take(1).all(|&rank| inputs.body(rank).memory.loaded);
        if ranks.len() > LARGE_HEAP
            && last != Firmness::RIGID
            && has_stood
            && !context.ticks_done.is_multiple_of(REVIEW_TICKS)
        {
            return last;
        }
        let strain = Strain::of(inputs, ranks);
        let most_work = match is_jointed {
            // Without contacts between its bodies, the soft solver would have nothing to spare it.
            true if strain.pairs == 0 => return Firmness::RIGID,
            true if ranks.len() <= SMALL_HEAP
                || strain.pairs <= FEW_PAIRS
                || is_taut(inputs, ranks, last == Firmness::RIGID) =>
            {
                usize::max(JOINTED_WORK.0 * ranks.len(), JOINTED_WORK.1[D::N - 2])
            }
            _ => worthwhile_work(inputs, ranks, &strain, last == Firmness::RIGID).max(work_for_walkers(inputs, ranks)),
        };
        let pairs = ranks.iter().zip(0..).flat_map(|(&rank, place)| {
            let others =
                contacts.of(rank as usize).iter().filter_map(move |contact| inputs.other_side(rank, contact)?);
            others.chain(plans.tied_ranks(inputs.body(rank))).map(move |other| [place, islands.place(other)])
        });
        // A body with d neighbours costs d (d + 1) / 2, and that is least if all have equally many.
        let least_work = strain.pairs * (strain.pairs + ranks.len()) / (2 * ranks.len());
        if least_work < most_work && self.pattern.arrange(ranks.len(), pairs, most_work) {
            return Firmness::RIGID;
        }
        let suffices = |firmness: &Firmness| {
            let band = if firmness.index() < last.index() { FIRMNESS_BAND } else { 1.0 };
            band * f64::max(strain.typical / SOFT_STRAIN, strain.worst.depth / WORST_STRAIN)
                <= f64::from(firmness.multiple() * firmness.multiple())
        };
        Firmness::SOFT.into_iter().find(suffices).unwrap_or(Firmness::FIRMEST_SOFT)
    }
}

/// The products of blocks that a factor of an island is worth. The rigid solver needs one factor for what rests or moves
/// steadily, where softness shows most, and dozens for what tumbles or slides, where it shows least.
fn worthwhile_work<D: Dim>(inputs: &Inputs<D>, ranks: &[u32], strain: &Strain, was_rigid: bool) -> usize {
    let Inputs { context, plans, .. } = *inputs;
    let own = || ranks.iter().map(|&rank| &plans.list[rank as usize]);
    let keenness = if was_rigid { FIRMNESS_BAND } else { 1.0 };
    let narrow = NARROW_WORK * ranks.len();
    let wide = narrow.max((WIDE_WORK * ranks.len()).min(MOST_WORK[D::N - 2]));
    let is_small = ranks.len() <= SMALL_HEAP;
    let is_severe = keenness * strain.typical > SEVERE_STRAIN && (strain.is_stack() || ranks.len() <= LARGE_HEAP);
    if is_severe || (is_small && (strain.is_tangled || is_whirled(inputs, ranks))) {
        return wide;
    }
    let up = context.gravity.unit().unwrap_or(Vector::ZERO);
    let heights = own().map(|plan| plan.centre.dot(up));
    let height = heights.clone().fold(f64::MIN, f64::max) - heights.fold(f64::MAX, f64::min);
    let sway = keenness * strain.worst.bending * height;
    if f64::max(keenness * strain.worst.depth / RIGID_STRAIN, sway / RIGID_SWAY) <= 1.0 {
        return 0;
    }
    let mean = own().fold(D::Vector::ZERO, |sum, plan| sum + plan.shift) / ranks.len() as f64;
    let stirs = || own().map(|plan| (plan.shift - mean).length());
    let calm = keenness * context.tolerances.calm_speed() * context.seconds;
    let slips_less = |share: f64| strain.slipping as f64 <= keenness * share * strain.loaded as f64;
    let is_still = stirs().all(|stir| stir < calm) && slips_less(STILL_SLIPPING);
    let would_fail = (strain.is_stack() && sway > BUCKLING_SWAY) || keenness * strain.worst.depth > 2.0 * WORST_STRAIN;
    if !(is_still || would_fail) {
        return 0;
    }
    let is_calm = stirs().sum::<f64>() < calm * ranks.len() as f64;
    // A large stack that has been solved softly would take long to settle anew.
    let is_fresh = was_rigid || strain.loaded == 0;
    if is_calm && slips_less(MOST_SLIPPING) && (is_small || (is_fresh && strain.is_stack())) {
        wide
    } else if (is_calm && is_small) || strain.is_stack() {
        narrow
    } else {
        0
    }
}

/// Whether a wall that turns fast touches it. Soft contacts keep their normals through their substeps, and would let it creep.
fn is_whirled<D: Dim>(inputs: &Inputs<D>, ranks: &[u32]) -> bool {
    let walls = ranks.iter().flat_map(|&rank| inputs.contacts.of(rank as usize)).filter(|contact| contact.with_wall);
    walls.filter_map(|wall| inputs.drives.leg(wall.other_slot)).any(|leg| leg.motion().turn.length() > WHIRLING_TURN)
}

/// A character's landing comes with no warning from the last loads, and a stack on springs would throw it up again.
fn work_for_walkers<D: Dim>(inputs: &Inputs<D>, ranks: &[u32]) -> usize {
    let has =
        |is_character: bool| ranks.iter().any(|&rank| inputs.plans.list[rank as usize].is_character == is_character);
    if ranks.len() <= SMALL_HEAP && has(true) && has(false) { NARROW_WORK * ranks.len() } else { 0 }
}

/// Whether a joint bears a load that is great for its body, as in a chain or a bridge. Soft passes would take too long to find it.
fn is_taut<D: Dim>(inputs: &Inputs<D>, ranks: &[u32], was_rigid: bool) -> bool {
    let most = TAUT * inputs.context.heaviest_gravity() / if was_rigid { FIRMNESS_BAND } else { 1.0 };
    ranks.iter().map(|&rank| inputs.body(rank)).any(|body| {
        let mut joints = body.ties().iter().filter_map(|tie| inputs.joints.get(tie.joint));
        joints.any(|joint| joint.force().length() > most * body.inertia.mass)
    })
}
