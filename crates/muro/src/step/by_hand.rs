//! A character's move between two steps.

use muro_geometry::{Dim, Vector};

use super::Scratch;
use super::travel::Worker;
use crate::base::Twist;
use crate::body::{BodyKind, CharacterHit, Hooks, Stance};
use crate::character::{Walk, list_hits};
use crate::guard::{Drives, StepView};
use crate::motion::Tools;
use crate::observe::HandMove;
use crate::state::Access;

impl<D: Dim> Scratch<D> {
    /// Moves the character in `slot` at once, with every other body standing still. Its hits are left in the output.
    pub fn move_character(&mut self, access: &mut Access<D>, slot: u32, by: D::Vector, hooks: &dyn Hooks<D>) {
        let Access { state, bodies, indexes, .. } = access;
        let context = &state.context(0);
        let drives = &Drives::default();
        indexes.sync(bodies);
        let body = &bodies[slot as usize];
        let Some(character) = body.character().copied() else { return };
        let Worker { tools, planes, paths } = self.travel.lead();
        paths.clear();
        {
            let others = indexes.others(bodies);
            let walls = StepView { context, bodies, indexes, drives, hooks }.walls().with_stand_ins(&others.index);
            let walk = Walk::at_once(&walls, body, &character, by);
            Tools::lend(tools, |tools| walk.go(tools, planes, paths.open(0, &walls, body)));
        }
        list_hits(bodies, paths.notes(0), None, &mut state.output.hits);
        state.history.note_walk(body.id, *body.pose);
        let way = HandMove { slot, legs: paths.stretches(0), tolerances: context.tolerances, now: state.time() };
        state.sensors.sweep_move(way, bodies, indexes, &mut self.sensors);
        let body = &mut bodies[slot as usize];
        let from = *body.pose;
        let bounds = body.bounds();
        // No wall moves meanwhile, so any part of its way will do.
        _ = paths.tracks.arrive(0, body, drives);
        let shift = body.pose.position - from.position;
        let Stance { moved: earlier, lean, .. } = character.stance;
        let moved = earlier.unwrap_or(Vector::ZERO) + shift;
        let tick_rate = state.tempo.rate;
        if earlier.is_none() {
            body.previous = from;
            body.trails = None;
        }
        body.actual_velocity = Some(body.velocity + Twist::straight(moved * tick_rate));
        let is_dynamic =
            |hit: &CharacterHit<D>| bodies.by_id(hit.body).is_some_and(|other| other.kind == BodyKind::Dynamic);
        let leans = character.controller.pushes_by_hand && state.output.hits.iter().any(is_dynamic);
        if let Some((own, found)) = bodies[slot as usize].character.as_mut().zip(paths.stance(0)) {
            let Stance { ground, wall, on_ceiling, dropping, .. } = found;
            let lean = if leans { lean + by * tick_rate } else { lean };
            own.stance = Stance { ground, wall, on_ceiling, dropping, moved: Some(moved), lean, ..character.stance };
        }
        indexes.moved(slot);
        if shift.length() > context.tolerances.negligible() {
            access.sleep().wake_near(slot, &bounds);
        }
    }
}
