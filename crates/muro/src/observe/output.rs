//! What the last tick gave out.

use crate::base::lists::reusing_clone;
use crate::base::{BodyId, Event, StepContext};
use crate::body::{Body, CharacterHit, Trails, Waypoint};
use crate::guard::Stretch;
use muro_geometry::{Dim, Pose};
use std::collections::VecDeque;
use std::sync::Arc;

reusing_clone! {
    /// No later step reads any of this.
    #[derive(Debug, Default)]
    pub(crate) struct Output<D: Dim> {
        pub events: Vec<Event<D>>,
        /// The waypoints of the tick under way, and of the last one if it had any.
        waypoints: Vec<Waypoint<D>>,
        trails: Option<Arc<Trails<D>>>,
        /// What the last character that was moved by hand hit.
        pub hits: Vec<CharacterHit<D>>,
        /// What characters hit in the last tick, in order for each.
        pub tick_hits: Vec<(BodyId, CharacterHit<D>)>,
    }
}

/// The working memory for ending a tick.
#[derive(Debug, Default)]
pub(crate) struct OutputScratch<D: Dim> {
    events: Vec<(usize, Event<D>)>,
    /// All that the world has made, oldest first. Those that no body or checkpoint holds any more are filled again.
    trails: VecDeque<Arc<Trails<D>>>,
}

impl<D: Dim> Output<D> {
    /// Forgets what is to be acted on only once.
    pub fn clear_events(&mut self) {
        self.events.clear();
        self.tick_hits.clear();
    }

    pub fn begin_tick(&mut self, bodies: &mut [Body<D>]) {
        self.clear_events();
        for point in self.trails.take().iter().flat_map(|trails| &trails.0) {
            bodies[point.slot as usize].trails = None;
        }
    }

    /// Puts the tick's lists in order, and gives the bodies their trails. Events of one moment keep their order.
    pub fn end_tick(&mut self, bodies: &mut [Body<D>], scratch: &mut OutputScratch<D>) {
        let spare = &mut scratch.events;
        spare.extend(self.events.drain(..).enumerate());
        spare.sort_unstable_by(|a, b| a.1.time.total_cmp(&b.1.time).then(a.0.cmp(&b.0)));
        self.events.extend(spare.drain(..).map(|(_, event)| event));
        if self.waypoints.is_empty() {
            return;
        }
        self.waypoints.sort_unstable_by_key(|point| (point.id, point.order));
        let free = scratch.trails.iter().position(|trails| Arc::strong_count(trails) == 1);
        let mut trails = free.and_then(|index| scratch.trails.remove(index)).unwrap_or_default();
        let list = &mut Arc::make_mut(&mut trails).0;
        list.clear();
        list.append(&mut self.waypoints);
        for own in trails.0.chunk_by(|a, b| a.id == b.id) {
            bodies[own[0].slot as usize].trails = Some(Arc::clone(&trails));
        }
        scratch.trails.push_back(Arc::clone(&trails));
        self.trails = Some(trails);
    }

    /// Notes the pose of the body in `slot` at a fraction of the tick.
    #[inline]
    pub fn add_waypoint(&mut self, (id, slot): (BodyId, u32), time: f64, pose: Pose<D>, is_corner: bool) {
        self.waypoints.push(Waypoint { id, slot, order: self.waypoints.len() as u32, time, pose, is_corner });
    }

    /// Notes where each leg of a body's track but the first begins.
    #[inline(always)]
    pub fn add_track(&mut self, context: &StepContext<D>, slot: u32, body: &Body<D>, stretches: &[Stretch<D>]) {
        let mut latest = body.pose.position;
        for Stretch { leg, .. } in stretches.iter().skip(1) {
            let start = leg.start().position;
            let is_corner = start != latest && start + leg.motion().shift != start;
            latest = if is_corner { start } else { latest };
            self.add_waypoint((body.id, slot), context.share_of_tick(leg.span()[0]), *leg.start(), is_corner);
        }
    }

    /// The positions at which a body changed direction.
    pub fn corners(&self, id: BodyId) -> impl Iterator<Item = D::Vector> {
        let own = self.trails.iter().flat_map(move |trails| trails.of(id));
        own.filter(|point| point.is_corner).map(|point| point.pose.position)
    }
}
