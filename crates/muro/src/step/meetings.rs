//! Holds the meetings of moving bodies in time order, each by the rules for its two kinds of body.

use muro_geometry::Dim;

use super::cluster::{Cluster, needs_cluster};
use super::convoy::Convoys;
use crate::character::Encounters;
use crate::contact::is_with_character;
use crate::joint::Joints;
use crate::motion::{Meetings, Sides, Tools};

/// The working memory for that.
#[derive(Debug, Default)]
pub(super) struct Chair<D: Dim> {
    cluster: Cluster<D>,
    /// The ranks whose paths the last meeting has made again.
    remade: Vec<usize>,
    frozen: Vec<u32>,
}

impl<D: Dim> Chair<D> {
    /// Holds every meeting, or stops at the first after which a wall has to halt.
    #[inline(never)]
    pub fn hold_meetings<'w>(
        &mut self,
        encounters: &mut Encounters<'_, '_, 'w, D>,
        (convoys, joints): (&mut Convoys<D>, &Joints<D>),
        tools: &mut Tools<'w, D>,
    ) {
        encounters.seat_riders(tools);
        encounters.meetings.find_first();
        while let Some(mut sides) = encounters.meetings.next() {
            self.remade.clear();
            let changed = self.hold(encounters, (convoys, joints), &mut sides, tools);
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
        (convoys, joints): (&mut Convoys<D>, &Joints<D>),
        sides: &mut Sides<'w, D>,
        tools: &mut Tools<'w, D>,
    ) -> [bool; 2] {
        let Sides { slots, ranks, time, .. } = *sides;
        let out_of_budget = ranks.map(|rank| encounters.meetings.is_spent(rank, time));
        let cornered = [0, 1].map(|side| encounters.is_cornered(sides, side));
        let walks_on =
            |side: usize| !(cornered[side] || sides.movers[side].body.is_tied) && encounters.is_treading(sides, side);
        if out_of_budget == [false; 2] && (0..2).any(|side| convoys.concerns(sides, side)) {
            if (0..2).any(|side| sides.movers[side].body.character.is_some() && walks_on(side)) {
                return encounters.meet_character(sides, tools);
            }
            convoys.regroup(encounters.meetings, joints, sides, &mut self.remade);
            return [false; 2];
        }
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
            let mut changed = [0, 1].map(|side| spent[side] && self.freeze(meetings, sides, side));
            for side in (0..2).filter(|&side| !spent[side]) {
                let stopped = &mut meetings.sides(slots, ranks, time);
                changed[side] =
                    meetings.rebound_from_character(stopped, side, tools) || self.freeze(meetings, sides, side);
            }
            return changed;
        }
        meetings.collide(sides, tools);
        [true; 2]
    }

    /// Stops one side for the rest of the step, with all that is joined to it. False if it has stopped already.
    fn freeze(&mut self, meetings: &mut Meetings<D>, sides: &Sides<D>, side: usize) -> bool {
        let cause = sides.slots[1 - side];
        self.frozen.clear();
        Convoys::list_assembly(meetings, sides.ranks[side], &mut self.frozen);
        let mates = self.frozen[1..].iter().map(|&rank| rank as usize);
        self.remade.extend(mates.filter(|&rank| meetings.freeze(rank, sides.time, cause)));
        meetings.freeze(sides.ranks[side], sides.time, cause)
    }
}
