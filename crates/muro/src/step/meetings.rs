//! Holds the meetings of moving bodies in time order, each by the rules for its two kinds of body.

use super::cluster::{Cluster, needs_cluster};
use crate::character::Encounters;
use crate::contact::is_with_character;
use crate::motion::{Sides, Tools};
use muro_geometry::Dim;

/// The working memory for that.
#[derive(Debug, Default)]
pub(super) struct Chair<D: Dim> {
    cluster: Cluster<D>,
    /// The ranks whose paths the last meeting has made again.
    remade: Vec<usize>,
}

impl<D: Dim> Chair<D> {
    /// Holds every meeting, or stops at the first after which a wall has to halt.
    #[inline(never)]
    pub fn hold_meetings<'w>(&mut self, encounters: &mut Encounters<'_, '_, 'w, D>, tools: &mut Tools<'w, D>) {
        encounters.seat_riders(tools);
        encounters.meetings.find_first();
        while let Some(mut sides) = encounters.meetings.next() {
            self.remade.clear();
            let changed = self.hold(encounters, &mut sides, tools);
            self.remade.extend((0..2).filter(|&side| changed[side]).map(|side| sides.ranks[side]));
            if !encounters.meetings.follow_up(&self.remade, sides.time) {
                break;
            }
        }
    }

    /// Returns which of the two paths it has made again, unless a cluster has listed them.
    fn hold<'w>(
        &mut self,
        encounters: &mut Encounters<'_, '_, 'w, D>,
        sides: &mut Sides<'w, D>,
        tools: &mut Tools<'w, D>,
    ) -> [bool; 2] {
        let Sides { slots, ranks, time, .. } = *sides;
        let out_of_budget = ranks.map(|rank| encounters.meetings.is_spent(rank, time));
        let cornered = [0, 1].map(|side| encounters.is_cornered(sides, side));
        if out_of_budget == [false; 2]
            && (cornered != [false; 2] || needs_cluster(encounters.meetings, sides))
            && self.cluster.solve(encounters.meetings, sides, tools, &mut self.remade)
        {
            return [false; 2];
        }
        let spent = [0, 1].map(|side| out_of_budget[side] || cornered[side]);
        if spent == [false; 2] && is_with_character(sides.movers.map(|mover| mover.body)) {
            return encounters.meet_character(sides, tools);
        }
        let meetings = &mut *encounters.meetings;
        if spent != [false; 2] {
            let mut changed = [0, 1].map(|side| spent[side] && meetings.freeze(sides, side));
            for side in (0..2).filter(|&side| !spent[side]) {
                let stopped = &mut meetings.sides(slots, ranks, time);
                changed[side] = meetings.rebound_from_character(stopped, side, tools) || meetings.freeze(sides, side);
            }
            return changed;
        }
        meetings.collide(sides, tools);
        [true; 2]
    }
}
