//! The search for a way out by flight: map space, tell rooms from open air, decide every doubtful way between them,
//! and fly through each opening.

mod basins;
mod openings;
mod sides;
mod tree;

use muro::{Dim, Vector};

use crate::crew::Crew;
use crate::error::Result;
use crate::field::{Field, SURE_WIDTH, contains};
use crate::puppet::{Puppet, TICK_RATE};
use crate::survey::Survey;
use crate::{Audit, AuditError, Leak, Limit, Report, Route, Unexplored, gratings};
use openings::Opening;
use sides::{Side, Sides};
use tree::{FINEST, LINING, Tree};

/// A cell with its marks, and its share of the lists and of the report.
const BYTES_A_CELL: usize = 100;
/// Cells split between two looks at the limits.
const BATCH: usize = 8192;
/// In metres a second, unless that takes a leg longer than `LONGEST_LEG` ticks.
const SPEED: f64 = 5.0;
const LONGEST_LEG: f64 = 200.0;

/// The report, and places near walls that the probe got to.
pub fn search<D: Dim>(
    audit: &Audit<D>,
    field: &Field<D>,
    start: D::Vector,
    crew: &Crew,
) -> Result<(Report<D>, Vec<D::Vector>)> {
    if !contains(&field.limits(), start) {
        return Err(AuditError::StartOutside);
    }
    let with_barriers =
        |one_way| Field::with_barriers(audit.walls, audit.kill_volumes, audit.radius, audit.height, one_way);
    let guarded = (!audit.kill_volumes.is_empty()).then(|| with_barriers(false));
    let found = Search::new(audit, guarded.as_ref().unwrap_or(field), start, crew).run(field)?;
    if !field.lacks_one_way || found.0.unproven.is_empty() {
        return Ok(found);
    }
    // A route ran against a one-way wall, so look for routes that keep clear of them all.
    let (mut report, visited) = found;
    let (solid, again) = (with_barriers(true), Audit { landmarks: None, ..*audit });
    let (second, _) = Search::new(&again, &solid, start, crew).run(field)?;
    for leak in second.leaks {
        let is_here = |place: &D::Vector| field.is_clear(*place, leak.position, 0.4 * leak.width);
        report.unproven.retain(|place| !is_here(place));
        if !report.leaks.iter().any(|known| is_here(&known.position)) {
            report.leaks.push(leak);
        }
    }
    report.unexplored = report.unexplored.or(second.unexplored);
    Ok((report, visited))
}

struct Search<'s, 'a, 'c, D: Dim> {
    audit: &'s Audit<'a, D>,
    crew: &'s Crew<'c>,
    start: D::Vector,
    tree: Tree<'s, 'a, D>,
    unexplored: Option<Unexplored<D>>,
}

impl<'s, 'a, 'c, D: Dim> Search<'s, 'a, 'c, D> {
    fn new(audit: &'s Audit<'a, D>, field: &'s Field<'a, D>, start: D::Vector, crew: &'s Crew<'c>) -> Self {
        Self { audit, crew, start, tree: Tree::new(field, audit.region), unexplored: None }
    }

    /// `level` is the field of the walls without the kill volumes.
    fn run(mut self, level: &Field<D>) -> Result<(Report<D>, Vec<D::Vector>)> {
        self.map_space();
        let sources = self.sources();
        let roomiest =
            sources.iter().copied().max_by(|&a, &b| self.tree.clearance(a).total_cmp(&self.tree.clearance(b)));
        let mut puppet = Puppet::new(self.audit)?;
        let is_yard = |id| puppet.is_in_yard(self.tree.centre(id));
        let mut sides = Sides::new(&self.tree, &basins::classify(&self.tree, roomiest), &sources, is_yard);
        loop {
            let doubts = sides.doubts(&self.tree);
            if doubts.is_empty() || self.unexplored.is_some() {
                break;
            }
            let done = self.split("testing gaps", &doubts);
            sides.adopt(&self.tree, &doubts[..done]);
        }
        self.report(&sides, &mut puppet, level)
    }

    /// Splits as many of the cells as the limits allow, and returns how many.
    fn split(&mut self, stage: &'static str, cells: &[u32]) -> usize {
        let known = self.tree.cells.len() + (cells.len() << D::N);
        for (index, batch) in cells.chunks(BATCH).enumerate() {
            let count = self.tree.cells.len();
            let is_full = count + (batch.len() << D::N) > (self.audit.memory_limit / BYTES_A_CELL).min(1 << 31);
            if is_full || !self.crew.goes_on(stage, count, known) {
                let cells = cells[index * BATCH..].iter().map(|&id| self.tree.bounds(id)).collect();
                self.unexplored =
                    Some(Unexplored { limit: if is_full { Limit::Memory } else { Limit::Stopped }, cells });
                return index * BATCH;
            }
            self.tree.split(batch, self.crew);
        }
        cells.len()
    }

    /// Goes level by level, so that a search that ends early still has the large openings.
    fn map_space(&mut self) {
        let mut first = 0;
        while first < self.tree.cells.len() as u32 {
            let fresh = first..self.tree.cells.len() as u32;
            first = fresh.end;
            let coarse: Vec<_> = fresh.filter(|&id| self.tree.is_too_coarse(id)).collect();
            match &mut self.unexplored {
                Some(unexplored) => unexplored.cells.extend(coarse.iter().map(|&id| self.tree.bounds(id))),
                None => _ = self.split("mapping space", &coarse),
            }
        }
    }

    /// The cells that the probe can fly straight to from the start, the nearest first.
    fn sources(&mut self) -> Vec<u32> {
        let (field, start) = (self.tree.field, self.start);
        // A start on the floor or in a tight spot needs cells small enough to see it.
        let is_tight = field.clearance(start) < 3.0 * field.radius;
        let (reach, level) = if is_tight { (0.3 * field.radius, 0) } else { (0.0, LINING + 1) };
        loop {
            let mut cells = self.tree.around(start, reach);
            cells.retain(|&id| self.tree.cell(id).level > level);
            if cells.is_empty() {
                break;
            }
            self.tree.split(&cells, self.crew);
        }
        let least = field.radius - 2.0 * self.audit.touch();
        let mut cells = self.tree.around(start, field.radius);
        cells.retain(|&id| self.tree.is_free(id) && field.is_clear(start, self.tree.centre(id), least));
        let remoteness = |id: u32| (self.tree.centre(id) - start).length();
        cells.sort_by(|&a, &b| remoteness(a).total_cmp(&remoteness(b)));
        cells
    }

    fn report(self, sides: &Sides, puppet: &mut Puppet<D>, level: &Field<D>) -> Result<(Report<D>, Vec<D::Vector>)> {
        let (tree, field) = (&self.tree, self.tree.field);
        let mut report = Report::new(field.bounds, FINEST * field.radius, 2.0 * SURE_WIDTH * field.radius);
        let openings = openings::find(tree, &sides.crossings(tree), self.crew);
        let passages: Vec<_> = openings.iter().map(|opening| (opening.extent, 2.0 * opening.clearance)).collect();
        gratings::report(&passages, field.radius, self.crew, &mut report, |index| {
            let (position, width) = (openings[index].throat, passages[index].1);
            let leak = |route| Leak { position, width, openings: 1, walls: field.names_around(position), route };
            Ok(self.fly(puppet, &self.way_out(sides, &openings[index]))?.map(leak).ok_or(position))
        })?;
        // Through a leak, the probe gets to the open air too.
        let is_reached =
            |&id: &u32| sides.side(id).is_some_and(|side| side == Side::Inside || !report.leaks.is_empty());
        let reached =
            |point, reach| tree.around(point, reach).into_iter().filter(is_reached).map(|id| tree.centre(id)).collect();
        report.coverage =
            self.audit.landmarks.map(|landmarks| Survey::new(self.audit, level, puppet).coverage(landmarks, reached));
        let inside = || tree.leaves().filter(|&id| sides.side(id) == Some(Side::Inside));
        let visited =
            inside().filter(|&id| tree.clearance(id) < 3.0 * field.radius).map(|id| tree.centre(id)).collect();
        report.reachable = inside().map(|id| tree.bounds(id)).collect();
        report.unexplored = self.unexplored;
        Ok((report, visited))
    }

    /// The turning points of a flight through an opening, after the start.
    fn way_out(&self, sides: &Sides, opening: &Opening<D>) -> Vec<D::Vector> {
        let [mut inner, outer]: [Vec<_>; 2] =
            opening.crossing.map(|id| sides.way_back(id).map(|id| self.tree.centre(id)).collect());
        inner.push(self.start);
        inner.reverse();
        // Each half is straightened alone, or the flight might take a short cut through another opening.
        let mut way = [self.straightened(&inner), self.straightened(&outer)].concat();
        way.extend(sides.way_back(opening.crossing[1]).last().map(|id| self.tree.way_off(id)));
        way.split_off(1)
    }

    /// Leaves out the points that a straight line can skip.
    fn straightened(&self, points: &[D::Vector]) -> Vec<D::Vector> {
        let (mut kept, mut at) = (vec![points[0]], 0);
        while at + 1 < points.len() {
            let sees = |to: &usize| self.tree.field.is_clear(points[at], points[*to], self.tree.least_clearance());
            let skips = std::iter::successors(Some(points.len() - 1 - at), |skip| Some(skip * 2 / 3));
            at = skips.take_while(|&skip| skip > 1).map(|skip| at + skip).find(sees).unwrap_or(at + 1);
            kept.push(points[at]);
        }
        kept
    }

    /// The route, if the engine's character can follow the way.
    fn fly(&self, puppet: &mut Puppet<D>, way: &[D::Vector]) -> Result<Option<Route<D>>> {
        puppet.place(self.start)?;
        for &point in way {
            let leg = point - puppet.position();
            let ticks = (leg.length() * TICK_RATE / (SPEED * self.audit.metre)).ceil().clamp(1.0, LONGEST_LEG);
            (0..ticks as u32).try_for_each(|_| puppet.tick(leg * (TICK_RATE / ticks), None))?;
            if (puppet.position() - point).length() > 0.5 * self.audit.radius {
                return Ok(None);
            }
        }
        Ok((!contains(&self.tree.field.bounds, puppet.position())).then(|| puppet.route().clone()))
    }
}
