//! Holds the meetings of moving bodies in time order, each by the rules for its two kinds of body.

use crate::character::Encounters;
use crate::motion::{Sides, Tools};
use muro_geometry::Dim;

/// Holds every meeting, or stops at the first after which a wall has to halt.
#[inline(never)]
pub(super) fn hold_meetings<'w, D: Dim>(encounters: &mut Encounters<'_, '_, 'w, D>, tools: &mut Tools<'w, D>) {
    encounters.company.bumps.clear();
    encounters.seat_riders(tools);
    encounters.meetings.find_first();
    while let Some(mut sides) = encounters.meetings.next() {
        let changed = hold(encounters, &mut sides, tools);
        if !encounters.meetings.follow_up(&sides, changed) {
            break;
        }
    }
}

/// Returns whose paths it has made again.
fn hold<'w, D: Dim>(
    encounters: &mut Encounters<'_, '_, 'w, D>,
    sides: &mut Sides<'w, D>,
    tools: &mut Tools<'w, D>,
) -> [bool; 2] {
    let Sides { slots, ranks, time, .. } = *sides;
    let spent = [0, 1].map(|side| {
        encounters.meetings.is_spent(ranks[side], time) || encounters.is_cornered(ranks[side], slots[1 - side], time)
    });
    if spent != [false; 2] {
        let meetings = &mut *encounters.meetings;
        let mut changed = [0, 1].map(|side| spent[side] && meetings.freeze(sides, side));
        for side in (0..2).filter(|&side| !spent[side]) {
            changed[side] =
                meetings.pass_by(&mut meetings.sides(slots, ranks, time), side, tools) || meetings.freeze(sides, side);
        }
        return changed;
    }
    if sides.movers.iter().any(|mover| mover.body.character.is_some()) {
        return encounters.meet_character(sides, tools);
    }
    encounters.meetings.collide(sides, tools);
    [true; 2]
}
