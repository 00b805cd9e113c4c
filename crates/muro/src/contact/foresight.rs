//! Which pieces get a contact before they touch. Such a contact acts from the start of its span and bends the bodies' ways, so a
//! sweep must confirm the hit, and those ways must be short and free.

use muro_geometry::raw::{GO_ON, Motion, Moving, Probe, STOP, Separation, first_within, gap, query_touch};
use muro_geometry::{Dim, Pose, Vector};

use crate::base::tolerance::{INTERVALS, LONGEST_FORESIGHT};
use crate::body::Body;
use crate::guard::Walls;

/// One part of a body, and what it is about to do.
#[derive(Clone, Copy)]
pub(crate) struct Approach<'a, D: Dim> {
    pub body: &'a Body<D>,
    pub pose: &'a Pose<D>,
    pub part: u64,
    pub moving: Moving<'a, D>,
}

/// If two parts are to have a contact at the step's fraction `time`: their gap along the normal with which they will touch, and the
/// fraction of their motions then. `normal` is the one that they have now.
pub(crate) fn foresee<D: Dim>(
    walls: &Walls<D>,
    [a, b]: [Approach<D>; 2],
    normal: D::Vector,
    time: f64,
) -> Option<(Separation<D>, f64)> {
    let slack = walls.context().tolerances.touch();
    let touch = first_within(&a.moving, &b.moving, normal, [0.0, slack], 1.0, INTERVALS)?;
    let ahead = Separation { distance: gap(a.moving.piece, b.moving.piece, touch.normal), normal: touch.normal };
    let way = (a.moving.motion.shift - b.moving.motion.shift).length() * touch.fraction;
    let is_short = way <= LONGEST_FORESIGHT * a.body.form.extent.min(b.body.form.extent);
    let is_free = |own: &Approach<D>| {
        let way = own.moving.motion.shift * touch.fraction;
        way.length() < own.body.form.skin || !own.is_shielded(walls, way, time)
    };
    (ahead.distance >= 0.0 && is_short && is_free(&a) && is_free(&b)).then_some((ahead, touch.fraction))
}

impl<D: Dim> Approach<'_, D> {
    /// Whether a wall, as it stands at `time`, would stop the part on a straight `way`. The guard shape decides, so a floor that it
    /// slides over does not.
    fn is_shielded(&self, walls: &Walls<D>, way: D::Vector, time: f64) -> bool {
        let own = self.body.form.guard_part(self.part as usize, self.moving.piece, self.pose);
        let (motion, still) = (Motion::straight(way), Motion::STILL);
        let mut is_met = false;
        walls.search(self.body, &Probe::of(&own, way), [time; 2], true, GO_ON, &mut |wall| {
            let wall = Moving::new(&wall.found.piece, &still);
            is_met = is_met || query_touch(&Moving::new(&own, &motion), &wall, GO_ON).is_some();
            if is_met { STOP } else { GO_ON }
        });
        is_met
    }
}
