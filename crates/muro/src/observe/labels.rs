//! Gives events the game's own numbers, also for what it has removed since they were set in train.

use crate::base::{ColliderId, Event, Registry};
use crate::body::{Bodies, Body};
use muro_geometry::Dim;

/// The user data of the bodies and colliders that have been removed since the last tick.
pub(crate) type Departed = Registry<(ColliderId, u64)>;

impl Departed {
    /// Notes a body that is about to be removed, or to lose colliders.
    pub fn note<D: Dim>(&mut self, body: &Body<D>) {
        self.insert((body.id.into(), body.user_data));
        body.colliders().iter().for_each(|collider| self.insert((collider.id, collider.user_data())));
    }

    /// Fills in the events of a tick that is ending.
    pub fn label<D: Dim>(&mut self, events: &mut [Event<D>], bodies: &Bodies<D>) {
        let data_of = |id: ColliderId| {
            let present = bodies.by_id(id.body).and_then(|body| match id.number {
                0 => Some(body.user_data),
                number => Some(body.makeup().numbered(number)?.collider?.user_data()),
            });
            present.or_else(|| Some(self.get(id)?.1)).unwrap_or(0)
        };
        for event in events {
            event.user_data = event.bodies.map(|id| data_of(id.into()));
            event.collider_data = event.colliders.map(|id| if id.number == 0 { 0 } else { data_of(id) });
        }
        self.clear();
    }
}
