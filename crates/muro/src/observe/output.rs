//! What the last tick gave out.

use crate::base::lists::reusing_clone;
use crate::base::{BodyId, Event};
use crate::body::{Body, CharacterHit};
use crate::guard::Stretch;
use muro_geometry::Dim;

reusing_clone! {
    /// No later step reads any of this.
    #[derive(Debug, Default)]
    pub(crate) struct Output<D: Dim> {
        pub events: Vec<Event<D>>,
        /// Where bodies changed direction, by id and then in order.
        waypoints: Vec<(BodyId, u32, D::Vector)>,
        /// What the last character that was moved by hand hit.
        pub hits: Vec<CharacterHit<D>>,
        /// What characters hit in the last tick, in order for each.
        pub tick_hits: Vec<(BodyId, CharacterHit<D>)>,
    }
}

impl<D: Dim> Output<D> {
    pub fn begin_tick(&mut self) {
        self.events.clear();
        self.tick_hits.clear();
        self.waypoints.clear();
    }

    /// Puts the tick's lists in order. Events of one moment keep theirs, and nothing is allocated.
    pub fn end_tick(&mut self, spare: &mut Vec<(usize, Event<D>)>) {
        self.waypoints.sort_unstable_by_key(|&(id, order, _)| (id, order));
        spare.extend(self.events.drain(..).enumerate());
        spare.sort_unstable_by(|a, b| a.1.time.total_cmp(&b.1.time).then(a.0.cmp(&b.0)));
        self.events.extend(spare.drain(..).map(|(_, event)| event));
    }

    #[inline]
    pub fn add_waypoint(&mut self, id: BodyId, position: D::Vector) {
        self.waypoints.push((id, self.waypoints.len() as u32, position));
    }

    /// Adds the corners of a body's track.
    #[inline(always)]
    pub fn add_corners(&mut self, body: &Body<D>, stretches: &[Stretch<D>]) {
        let mut latest = body.pose.position;
        for Stretch { leg, .. } in stretches {
            let corner = leg.start().position;
            if corner != latest && corner + leg.motion().shift != corner {
                latest = corner;
                self.add_waypoint(body.id, corner);
            }
        }
    }

    pub fn waypoints(&self, id: BodyId) -> impl Iterator<Item = D::Vector> {
        let from_first = &self.waypoints[self.waypoints.partition_point(|turn| turn.0 < id)..];
        from_first.iter().take_while(move |turn| turn.0 == id).map(|turn| turn.2)
    }
}
