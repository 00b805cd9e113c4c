//! Where bodies were within the last tick, for drawing.

use crate::base::BodyId;
use crate::base::tolerance::BRIEF;
use muro_geometry::{Dim, Pose};

/// A place at which one leg of a body's path gave way to the next.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Waypoint<D: Dim> {
    pub id: BodyId,
    pub slot: u32,
    /// Counts the waypoints of the tick.
    pub order: u32,
    /// The fraction of the tick.
    pub time: f64,
    pub pose: Pose<D>,
    /// It came from elsewhere and went on, rather than only started or stopped here.
    pub is_corner: bool,
}

/// The waypoints of one tick, by id and then in order. Every body that has some shares them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trails<D: Dim>(pub Vec<Waypoint<D>>);

impl<D: Dim> Trails<D> {
    pub fn of(&self, id: BodyId) -> impl Iterator<Item = &Waypoint<D>> {
        self.0[self.0.partition_point(|point| point.id < id)..].iter().take_while(move |point| point.id == id)
    }

    /// The pose of a body at a `fraction` of the tick, given those at its ends. A leg that takes next to no time, such as a character's step
    /// up, is spread over its neighbour.
    pub fn pose_at(&self, id: BodyId, [start, end]: [Pose<D>; 2], fraction: f64) -> Pose<D> {
        let mut from = (0.0, start);
        let mut to = (1.0, end);
        for point in self.of(id).filter(|point| (BRIEF..1.0 - BRIEF).contains(&point.time)) {
            if point.time <= fraction {
                from = (point.time, point.pose);
            } else if point.time <= to.0 {
                to = (point.time, point.pose);
            }
        }
        from.1.interpolate(&to.1, (fraction - from.0) / (to.0 - from.0))
    }
}
