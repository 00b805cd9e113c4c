//! The stage of a step that finds hits, clashes and blocked swings.

use super::animation::Gesture;
use super::course::{BoxCourse, BoxTouch, SpareHulls, Swept, first_box_touch};
use super::{Attached, Deed, Hitboxes, Mark, Role};
use crate::base::tolerance::{SIGHT_MARGIN, SLIVER};
use crate::base::{BodyId, Event, EventKind, StepContext, slice};
use crate::body::{Bodies, Body};
use crate::guard::{Leg, stretch_at};
use crate::index::Indexes;
use crate::motion::StepMotion;
use muro_geometry::raw::{Core, Found, GO_ON, Motion, Moving, Piece, Probe, query_touch, search_moving};
use muro_geometry::{Aabb, BroadPhase, Dim, Vector};
use std::ops::Range;

/// A time in which a box is active, and neither it nor its body changes course.
#[derive(Clone, Copy, Debug)]
struct Stroke<D: Dim> {
    /// In fractions of the step.
    span: [f64; 2],
    swing: u64,
    course: BoxCourse<D>,
    bounds: Aabb<D>,
}

impl<D: Dim> Stroke<D> {
    /// The time that it shares with another span, if any, and its course in that time.
    fn during(&self, other: [f64; 2]) -> Option<([f64; 2], BoxCourse<D>)> {
        let shared = common(self.span, other)?;
        Some((shared, if shared == self.span { self.course } else { self.course.between(shares(self.span, shared)) }))
    }
}

fn common(a: [f64; 2], b: [f64; 2]) -> Option<[f64; 2]> {
    Some([a[0].max(b[0]), a[1].min(b[1])]).filter(|[from, to]| to - from > SLIVER)
}

/// Two times as fractions of `whole`.
fn shares([from, to]: [f64; 2], times: [f64; 2]) -> [f64; 2] {
    times.map(|time| (time - from) / (to - from))
}

/// What a hitbox met. At one moment, walls come before clashes and clashes before hits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Met {
    Wall(BodyId),
    /// A box by its place in the list, and its swing.
    Hitbox(usize, u64),
    Hurtbox(usize),
}

/// A first touch, which becomes an event unless an earlier one rules it out.
#[derive(Clone, Copy, Debug)]
struct Strike<D: Dim> {
    /// Its fraction is of the step.
    touch: BoxTouch<D>,
    met: Met,
    hitbox: usize,
    swing: u64,
}

/// Working memory. Boxes go by their places in the world's list.
#[derive(Debug, Default)]
pub(crate) struct StrikeScratch<D: Dim> {
    strokes: Vec<Stroke<D>>,
    /// For each box, its strokes.
    ranges: Vec<Range<u32>>,
    index: BroadPhase<D>,
    strikes: Vec<Strike<D>>,
    spares: [SpareHulls<D>; 2],
}

/// What the boxes are swept through.
#[derive(Clone, Copy)]
pub(crate) struct Arena<'a, D: Dim> {
    pub context: &'a StepContext<D>,
    pub bodies: &'a Bodies<D>,
    pub indexes: &'a Indexes<D>,
    pub motion: StepMotion<'a, D>,
}

impl<D: Dim> Hitboxes<D> {
    /// Sweeps every active hitbox through a step whose paths are made.
    pub fn sweep(&mut self, arena: Arena<D>, scratch: &mut StrikeScratch<D>, events: &mut Vec<Event<D>>) {
        let strikes = |own: &Attached<D>| {
            let mut any = false;
            if own.active && own.rules.role == Role::Hit {
                own.timeline.for_gestures(timeline_times(arena.context, own), &mut |_, _, _| any = true);
            }
            any
        };
        if !self.list.iter().any(strikes) {
            return;
        }
        lay_out(arena, self.list.as_slice(), scratch);
        let StrikeScratch { strokes, ranges, index, strikes, spares } = scratch;
        let mut search = StrikeSearch { arena, boxes: self, strokes, ranges, strikes, spares };
        for (place, own) in self.list.iter().enumerate().filter(|(_, own)| own.rules.role == Role::Hit) {
            let Some(bounds) = index.get(place as u32) else { continue };
            index.overlapping(&bounds, |other| search.against_box(place, other as usize));
            if own.rules.blocked_by != 0 {
                for_walls(arena, own, &bounds, &mut |slot, wall| search.against_wall(place, slot, wall));
            }
        }
        strikes.sort_unstable_by(|a, b| {
            let rank = |strike: &Strike<D>| (strike.met, strike.hitbox, strike.swing);
            a.touch.fraction.total_cmp(&b.touch.fraction).then(rank(a).cmp(&rank(b)))
        });
        events.extend(strikes.drain(..).filter_map(|strike| settle(self, arena.context, &strike)));
    }
}

/// The times on a box's timeline at which this step begins and ends.
fn timeline_times<D: Dim>(context: &StepContext<D>, own: &Attached<D>) -> [f64; 2] {
    let steps = context.steps_since(own.started);
    [steps, steps + 1.0].map(|steps| own.head_start + steps * context.seconds)
}

/// Cuts every box's step into strokes, and files the box around them.
fn lay_out<D: Dim>(arena: Arena<D>, boxes: &[Attached<D>], scratch: &mut StrikeScratch<D>) {
    let StrikeScratch { strokes, ranges, index, .. } = scratch;
    let context = arena.context;
    (boxes.len()..ranges.len()).for_each(|gone| _ = index.remove(gone as u32));
    strokes.clear();
    ranges.clear();
    for (own, place) in boxes.iter().zip(0..) {
        let Some(slot) = arena.bodies.slot(own.id.body) else {
            ranges.push(0..0);
            continue;
        };
        let first = strokes.len();
        let step = timeline_times(context, own);
        let body = &arena.bodies[slot as usize];
        let mut cut = |times, swing, gesture: &Gesture<D>| {
            let whole = shares(step, times);
            arena.motion.with_legs(slot, body, |legs| {
                for (leg, span) in legs.iter().filter_map(|one| Some((one.leg, common(one.leg.span(), whole)?))) {
                    let (carrier, motion) = leg.between(span);
                    let course = BoxCourse { carrier, motion, gesture: gesture.between(shares(whole, span)) };
                    let bounds = course.bounds(&own.shape).grown(context.tolerances.touch());
                    strokes.push(Stroke { span, swing, course, bounds });
                }
            });
        };
        if own.active && body.enabled {
            own.timeline.for_gestures(step, &mut cut);
        }
        ranges.push(first as u32..strokes.len() as u32);
        let bounds = strokes[first..].iter().map(|stroke| stroke.bounds).reduce(|a, b| a.union(&b));
        if bounds.is_none_or(|bounds| index.set(place, bounds).is_err()) {
            index.remove(place);
        }
    }
    index.refresh();
}

/// Visits the walls near `bounds` that block a hitbox, with their slots.
fn for_walls<D: Dim>(arena: Arena<D>, own: &Attached<D>, bounds: &Aabb<D>, visit: &mut dyn FnMut(u32, &Body<D>)) {
    for index in [&arena.indexes.fixed, &arena.indexes.driven] {
        index.overlapping(bounds, |slot| {
            let wall = &arena.bodies[slot as usize];
            let its_own = wall.id == own.id.body || Some(wall.id) == own.rules.owner;
            if wall.layers.own & own.rules.blocked_by != 0 && wall.one_way.is_none() && !its_own {
                visit(slot, wall);
            }
        });
    }
}

/// Whether a piece of such a wall does.
fn blocks<D: Dim>(own: &Attached<D>, wall: &Body<D>, found: &Found<D>) -> bool {
    let (member, _) = wall.locate(found.part);
    found.one_way.is_none() && !member.sensor && member.layers.own & own.rules.blocked_by != 0
}

struct StrikeSearch<'a, D: Dim> {
    arena: Arena<'a, D>,
    boxes: &'a Hitboxes<D>,
    strokes: &'a [Stroke<D>],
    ranges: &'a [Range<u32>],
    strikes: &'a mut Vec<Strike<D>>,
    spares: &'a mut [SpareHulls<D>; 2],
}

impl<D: Dim> StrikeSearch<'_, D> {
    fn against_box(&mut self, place: usize, other_place: usize) {
        let boxes = self.boxes;
        let own = &boxes.list[place];
        let other = &boxes.list[other_place];
        let is_hit = other.rules.role == Role::Hurt;
        let is_clash = own.rules.clashes && other.rules.clashes && place < other_place;
        if !(is_hit || is_clash) || !own.is_hostile_to(other) {
            return;
        }
        let mut theirs = slice(self.strokes, &self.ranges[other_place]);
        let mut found = None;
        for stroke in slice(self.strokes, &self.ranges[place]) {
            theirs = &theirs[theirs.partition_point(|passed| passed.span[1] <= stroke.span[0])..];
            for other_stroke in theirs.iter().take_while(|later| later.span[0] < stroke.span[1]) {
                let met = if is_hit { Met::Hurtbox(other_place) } else { Met::Hitbox(other_place, other_stroke.swing) };
                let needless = found == Some((stroke.swing, met)) || is_ruled_out(boxes, place, stroke.swing, met);
                if !needless
                    && stroke.bounds.overlaps(&other_stroke.bounds)
                    && let Some(touch) = self.meet_strokes([own, other], [stroke, other_stroke])
                    && !(is_hit && self.is_hidden(own, stroke, &touch))
                {
                    self.strikes.push(Strike { touch, met, hitbox: place, swing: stroke.swing });
                    found = Some((stroke.swing, met));
                }
            }
        }
    }

    fn meet_strokes(&mut self, [own, other]: [&Attached<D>; 2], strokes: [&Stroke<D>; 2]) -> Option<BoxTouch<D>> {
        let (span, course) = strokes[0].during(strokes[1].span)?;
        let (_, other_course) = strokes[1].during(strokes[0].span)?;
        let [spares, other_spares] = &mut *self.spares;
        let mut first = None::<BoxTouch<D>>;
        for part in own.shape.parts() {
            let mut a = Swept::of_part(part, &course, spares);
            for other_part in other.shape.parts() {
                let mut b = Swept::of_part(other_part, &other_course, other_spares);
                let touch = first_box_touch(&mut a, &mut b, 0.0, self.arena.context.tolerances.hit_precision());
                first = touch.filter(|new| first.is_none_or(|old| new.fraction < old.fraction)).or(first);
            }
        }
        first.map(|touch| in_step(touch, span))
    }

    fn against_wall(&mut self, place: usize, slot: u32, wall: &Body<D>) {
        let Self { arena, boxes, .. } = *self;
        let met = Met::Wall(wall.id);
        for stroke in slice(self.strokes, &self.ranges[place]) {
            if is_ruled_out(boxes, place, stroke.swing, met) {
                continue;
            }
            let touch = arena.motion.with_legs(slot, wall, |legs| {
                legs.iter().find_map(|stretch| self.meet_wall(&boxes.list[place], stroke, wall, &stretch.leg))
            });
            self.strikes.extend(touch.map(|touch| Strike { touch, met, hitbox: place, swing: stroke.swing }));
        }
    }

    fn meet_wall(
        &mut self,
        own: &Attached<D>,
        stroke: &Stroke<D>,
        wall: &Body<D>,
        leg: &Leg<D>,
    ) -> Option<BoxTouch<D>> {
        let (span, course) = stroke.during(leg.span())?;
        let (pose, motion) = leg.between(span);
        let tolerances = self.arena.context.tolerances;
        let wall_course = BoxCourse::rigid(motion);
        let mut first = None::<(BoxTouch<D>, [u64; 2])>;
        search_moving(&wall.form.shape, &pose, &motion, &Probe::covering(&stroke.bounds), GO_ON, &mut |found| {
            for (part, number) in own.shape.parts().iter().zip(0..).filter(|_| blocks(own, wall, found)) {
                let mut a = Swept::of_part(part, &course, &mut self.spares[0]);
                // A blade that runs flush along a floor only grazes it.
                let target = -tolerances.graze(a.inradius());
                let parts = [number, found.part];
                let mut b = Swept::of_wall(found.piece, &wall_course);
                if let Some(new) = first_box_touch(&mut a, &mut b, target, tolerances.hit_precision())
                    && first.is_none_or(|(old, old_parts)| (new.fraction, parts) < (old.fraction, old_parts))
                {
                    first = Some((new, parts));
                }
            }
            GO_ON
        });
        first.map(|(touch, _)| in_step(touch, span))
    }

    /// Whether a wall that blocks the hitbox lies between the middle of its body and a hit.
    fn is_hidden(&self, own: &Attached<D>, stroke: &Stroke<D>, hit: &BoxTouch<D>) -> bool {
        if own.rules.blocked_by == 0 {
            return false;
        }
        let middle =
            self.arena.bodies.by_id(own.id.body).map_or(Vector::ZERO, |body| body.form.shape.bounds().centre());
        let eye = stroke.course.carrier_at(shares(stroke.span, [hit.fraction; 2])[0]).apply(middle);
        // The line leaves out both ends: a body's origin may be on the floor, and a hit on a wall's surface.
        let from = eye + (hit.point - eye) * SIGHT_MARGIN;
        let sight = (hit.point - eye) * (1.0 - 2.0 * SIGHT_MARGIN);
        let point = Piece::from(Core::Point(from));
        let motion = Motion::straight(sight);
        let mut hidden = false;
        let probe = Probe::of(&point, sight);
        let still = Motion::STILL;
        for_walls(self.arena, own, &probe.bounds().swept(sight), &mut |slot, wall| {
            let pose = self
                .arena
                .motion
                .with_legs(slot, wall, |legs| stretch_at(legs, hit.fraction).leg.until(hit.fraction).end());
            wall.form.shape.search(&pose, &probe, GO_ON, &mut |found| {
                let ray = Moving::new(&point, &motion);
                let piece = Moving::new(&found.piece, &still);
                hidden |= blocks(own, wall, found) && query_touch(&ray, &piece, GO_ON).is_some();
                GO_ON
            });
        });
        hidden
    }
}

/// A meeting within `span`, with its fraction as one of the whole step.
fn in_step<D: Dim>(touch: BoxTouch<D>, [from, to]: [f64; 2]) -> BoxTouch<D> {
    BoxTouch { fraction: from + (to - from) * touch.fraction, ..touch }
}

/// Whether a swing has ended, or has met this already. Two hitboxes clash again once either begins a new swing.
fn is_ruled_out<D: Dim>(boxes: &Hitboxes<D>, place: usize, swing: u64, met: Met) -> bool {
    let id = |place: usize| boxes.list[place].id;
    let did = |place, swing, deed| boxes.has(Mark { hitbox: id(place), swing, deed });
    did(place, swing, Deed::Stopped)
        || match met {
            Met::Wall(_) => false,
            Met::Hurtbox(other) => did(place, swing, Deed::Hit(id(other).body)),
            Met::Hitbox(other, its_swing) => {
                did(other, its_swing, Deed::Stopped)
                    || did(place, swing, Deed::Clashed(id(other))) && did(other, its_swing, Deed::Clashed(id(place)))
            }
        }
}

/// Marks a strike and gives its event, unless an earlier one rules it out.
fn settle<D: Dim>(boxes: &mut Hitboxes<D>, context: &StepContext<D>, strike: &Strike<D>) -> Option<Event<D>> {
    let Strike { touch, met, hitbox: place, swing } = *strike;
    if is_ruled_out(boxes, place, swing, met) {
        return None;
    }
    let hitbox = boxes.list[place].id;
    let (kind, other) = match met {
        Met::Wall(wall) => {
            boxes.mark(Mark { hitbox, swing, deed: Deed::Stopped });
            (EventKind::Blocked { hitbox }, wall)
        }
        Met::Hurtbox(other) => {
            let hurtbox = boxes.list[other].id;
            boxes.mark(Mark { hitbox, swing, deed: Deed::Hit(hurtbox.body) });
            (EventKind::Hit { hitbox, hurtbox }, hurtbox.body)
        }
        Met::Hitbox(other, its_swing) => {
            let hitboxes = [hitbox, boxes.list[other].id];
            for (place, swing, against) in [(place, swing, hitboxes[1]), (other, its_swing, hitbox)] {
                let own = &boxes.list[place];
                let deed = if own.rules.stops_on_clash { Deed::Stopped } else { Deed::Clashed(against) };
                boxes.mark(Mark { hitbox: own.id, swing, deed });
            }
            (EventKind::Clash { hitboxes }, hitboxes[1].body)
        }
    };
    let event = Event::new(kind, context.time(touch.fraction), [hitbox.body, other], touch.point);
    Some(Event { normal: touch.normal, ..event })
}
