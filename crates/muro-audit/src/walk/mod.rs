//! The search for a way out on foot: a breadth-first search over standing places, in which the engine's character
//! controller plays every move.

mod falls;
mod lattice;
mod moves;
mod traps;

use std::collections::{BTreeMap, HashMap};

use muro::{Aabb, Dim, Vector};

use crate::crew::{Crew, map_with};
use crate::error::Result;
use crate::field::{Field, SURE_WIDTH, contains};
use crate::puppet::Puppet;
use crate::survey::Survey;
use crate::{Audit, AuditError, Coverage, Gait, Leak, Limit, Report, Route, Trap, Unexplored, gratings};
use falls::{Brink, Fall, Opening};
use lattice::{Key, Lattice};
use moves::{End, Move, Walker};

/// A place with its exits and its entries in the tables.
const BYTES_A_PLACE: usize = 700;
/// Places explored between two looks at the limits, and how many of those a struggle counts as.
const BATCH: usize = 256;
const STRUGGLE_COST: usize = 16;
/// How many of an opening's falls are played from the start before it counts as unproven.
const PROOFS: usize = 24;
/// A dead end with more than this share of all places is the level itself, which the start drops into.
const MAIN_AREA: f64 = 0.75;
/// The most places of one dead end that try every move.
const MOST_STRUGGLES: usize = 64;

struct Place<D: Dim> {
    position: D::Vector,
    /// The place and the move that first led here.
    origin: (u32, Move<D>),
    exits: Vec<u32>,
    falls_out: bool,
    has_struggled: bool,
}

enum Outcome<D: Dim> {
    Stands(D::Vector),
    FallsOut(Brink<D>),
    /// It died, or left the region. Either way it is not trapped.
    Leaves,
}

struct Search<'s, 'c, D: Dim> {
    audit: &'s Audit<'s, D>,
    start: D::Vector,
    lattice: &'s Lattice<D>,
    crew: &'s Crew<'c>,
    walkers: Vec<Walker<'s, D>>,
    places: Vec<Place<D>>,
    /// How many of them have been explored.
    explored: usize,
    numbers: HashMap<Key, u32>,
    falls: BTreeMap<Key, Fall<D>>,
}

/// The report, and the places where the probe stood.
pub fn search<D: Dim>(
    audit: &Audit<D>,
    gait: &Gait,
    field: &Field<D>,
    deadly: Option<&Field<D>>,
    start: D::Vector,
    crew: &Crew,
) -> Result<(Report<D>, Vec<D::Vector>)> {
    let lattice = &Lattice::new(field, start);
    let walkers = (0..crew.threads).map(|_| Ok(Walker::new(Puppet::new(audit)?, *gait, lattice, deadly)));
    let (walkers, numbers, falls) = (walkers.collect::<Result<_>>()?, HashMap::new(), BTreeMap::new());
    let mut search = Search { audit, start, lattice, crew, walkers, places: Vec::new(), explored: 0, numbers, falls };
    search.walkers[0].puppet.place(start)?;
    let mut report = Report::new(field.bounds, lattice.spacing, 2.0 * SURE_WIDTH * field.radius);
    match search.walkers[0].play(Move::Land)? {
        End::Dies => return Err(AuditError::StartIsDeadly),
        End::FallsOut => {
            report.leaks.push(leak_under_start(search.walkers[0].puppet.route(), field)?);
            report.coverage = search.coverage(field);
            return Ok((report, Vec::new()));
        }
        End::Stands | End::Hangs => {}
    }
    search.number(search.walkers[0].puppet.position(), (0, Move::Land));
    let limit = search.explore(audit.memory_limit / BYTES_A_PLACE);

    let openings = falls::openings(&search.falls, lattice, &search.walkers[0].puppet, &field.limits());
    let passages: Vec<_> = openings.iter().map(|opening| (opening.extent, opening.span)).collect();
    gratings::report(&passages, field.radius, crew, &mut report, |index| {
        Ok(search.prove_leak(&openings[index], field)?.ok_or(openings[index].falls[0].brink.position))
    })?;
    report.coverage = search.coverage(field);
    for members in search.traps().into_iter().filter(|_| limit.is_none()) {
        report.traps.extend(search.prove_trap(&members, field)?);
    }
    let cells = |places: &[Place<D>]| places.iter().map(|place| lattice.cell(place.position)).collect();
    report.reachable = cells(&search.places);
    report.unexplored = limit.map(|limit| Unexplored { limit, cells: cells(&search.places[search.explored..]) });
    Ok((report, search.places.iter().map(|place| place.position).collect()))
}

/// For a probe that falls out before it ever stands, the opening is the tightest place of the fall.
fn leak_under_start<D: Dim>(route: &Route<D>, field: &Field<D>) -> Result<Leak<D>> {
    let within = route.path.iter().filter(|&&point| contains(&field.limits().grown(field.radius), point));
    let tightest = within.map(|&point| (field.clearance(point), point)).min_by(|a, b| a.0.total_cmp(&b.0));
    let (clearance, position) = tightest.ok_or(AuditError::StartOutside)?;
    Ok(Leak {
        position,
        width: 2.0 * clearance,
        openings: 1,
        walls: field.names_around(position),
        route: route.clone(),
    })
}

impl<D: Dim> Search<'_, '_, D> {
    fn number(&mut self, position: D::Vector, origin: (u32, Move<D>)) -> u32 {
        *self.numbers.entry(self.lattice.key(position)).or_insert_with(|| {
            self.places.push(Place { position, origin, exits: Vec::new(), falls_out: false, has_struggled: false });
            self.places.len() as u32 - 1
        })
    }

    /// Goes on until nothing is left to try, or returns what stopped it.
    fn explore(&mut self, most_places: usize) -> Option<Limit> {
        loop {
            let is_struggle = self.explored == self.places.len();
            let batch: Vec<u32> = match is_struggle {
                true => self.strugglers(),
                false => (self.explored as u32..self.places.len() as u32).take(BATCH).collect(),
            };
            if batch.is_empty() {
                return None;
            }
            for batch in batch.chunks(if is_struggle { BATCH / STRUGGLE_COST } else { BATCH }) {
                if self.places.len() > most_places {
                    return Some(Limit::Memory);
                } else if !self.crew.goes_on("walking", self.explored, self.places.len()) {
                    return Some(Limit::Stopped);
                }
                self.try_moves(batch, is_struggle);
                self.explored += if is_struggle { 0 } else { batch.len() };
            }
        }
    }

    /// The places that should try every move: a spread of each dead end that has other ground within a jump.
    fn strugglers(&self) -> Vec<u32> {
        let (traps, mut chosen) = (self.traps(), Vec::new());
        let mut is_trapped = vec![false; self.places.len()];
        traps.iter().flatten().for_each(|&member| is_trapped[member as usize] = true);
        for members in &traps {
            let hope = self.walkers[0].jump_bounds(&self.extent(members));
            if !self.places.iter().zip(&is_trapped).any(|(place, &trapped)| !trapped && contains(&hope, place.position))
            {
                continue;
            }
            let mut fresh = members.clone();
            fresh.retain(|&member| !self.places[member as usize].has_struggled);
            let allowed = MOST_STRUGGLES.saturating_sub(members.len() - fresh.len());
            chosen.extend(fresh.iter().step_by(1 + fresh.len() / (allowed + 1)).take(allowed));
        }
        chosen
    }

    fn extent(&self, members: &[u32]) -> Aabb<D> {
        Aabb::of_points(members.iter().map(|&member| self.places[member as usize].position))
    }

    fn try_moves(&mut self, batch: &[u32], is_struggle: bool) {
        let places = &self.places;
        let results = map_with(&mut self.walkers, batch, |walker, &from| {
            let (position, mut outcomes) = (places[from as usize].position, Vec::new());
            let tried = &mut |action, end, puppet: &Puppet<D>| match end {
                End::Stands => outcomes.push((action, Outcome::Stands(puppet.position()))),
                End::FallsOut => outcomes.push((action, Outcome::FallsOut(Brink::of(puppet)))),
                End::Dies => outcomes.push((action, Outcome::Leaves)),
                End::Hangs => {}
            };
            let played = if is_struggle { walker.struggle(position, tried) } else { walker.explore(position, tried) };
            played.map(|()| outcomes).ok()
        });
        for (&from, outcomes) in batch.iter().zip(results) {
            self.places[from as usize].has_struggled = is_struggle;
            match outcomes {
                Some(outcomes) => outcomes.into_iter().for_each(|(action, end)| self.record(from, action, end)),
                // The engine will not put a new body where this one got to, so it is no place to call a trap.
                None => self.places[from as usize].exits.push(0),
            }
        }
    }

    fn record(&mut self, from: u32, action: Move<D>, outcome: Outcome<D>) {
        match outcome {
            Outcome::Stands(position) if self.audit.searches(position) => {
                let to = self.number(position, (from, action));
                let exits = &mut self.places[from as usize].exits;
                exits.extend(Some(to).filter(|to| !exits.contains(to)));
            }
            Outcome::FallsOut(brink) if self.audit.searches(brink.position) => {
                let fall = Fall { from, action, brink };
                let known = self.falls.entry(self.lattice.key(brink.position)).or_insert(fall);
                if matches!(known.action, Move::Jump { .. }) && !matches!(action, Move::Jump { .. }) {
                    *known = fall;
                }
                self.places[from as usize].falls_out = true;
            }
            _ => self.places[from as usize].exits.push(0),
        }
    }

    fn coverage(&self, field: &Field<D>) -> Option<Coverage<D>> {
        let landmarks = self.audit.landmarks?;
        let mut places: Vec<_> = self.places.iter().map(|place| place.position).collect();
        places.sort_by(|a, b| a.at(0).total_cmp(&b.at(0)));
        let reached = |point: D::Vector, distance: f64| {
            let [first, end] =
                [-distance, distance].map(|by| places.partition_point(|own| own.at(0) < point.at(0) + by));
            places[first..end].iter().copied().filter(|&own| (own - point).length() <= distance).collect()
        };
        Some(Survey::new(self.audit, field, &self.walkers[0].puppet).coverage(landmarks, reached))
    }

    /// The largest first. A dead end with a way out of the level is a leak, and no trap.
    fn traps(&self) -> Vec<Vec<u32>> {
        let mut traps = traps::dead_ends(&self.places.iter().map(|place| &place.exits[..]).collect::<Vec<_>>());
        traps.retain(|members| {
            let is_main = members[0] == 0 || members.len() as f64 > MAIN_AREA * self.places.len() as f64;
            !is_main && !members.iter().any(|&member| self.places[member as usize].falls_out)
        });
        traps.sort_by_key(|members| (usize::MAX - members.len(), members[0]));
        traps
    }

    /// Plays every move from the start to a place and then `last`, with one body throughout.
    fn replay(&mut self, to: u32, last: Move<D>) -> Result<(End, &Route<D>)> {
        let back = std::iter::successors(Some(to), |&at| (at != 0).then(|| self.places[at as usize].origin.0));
        let moves: Vec<_> = back.map(|at| self.places[at as usize].origin.1).collect();
        let walker = &mut self.walkers[0];
        walker.puppet.place(self.start)?;
        for &action in moves.iter().rev() {
            walker.play(action)?;
        }
        Ok((walker.play(last)?, walker.puppet.route()))
    }

    fn prove_leak(&mut self, opening: &Opening<D>, field: &Field<D>) -> Result<Option<Leak<D>>> {
        for fall in opening.falls.iter().step_by(1 + opening.falls.len() / PROOFS) {
            let (end, route) = self.replay(fall.from, fall.action)?;
            let route = route.clone();
            let position = Brink::of(&self.walkers[0].puppet).position;
            if end == End::FallsOut && (position - fall.brink.position).length() < 4.0 * self.lattice.spacing {
                return Ok(Some(Leak {
                    position,
                    width: opening.span,
                    openings: 1,
                    walls: field.names_around(position),
                    route,
                }));
            }
        }
        Ok(None)
    }

    fn prove_trap(&mut self, members: &[u32], field: &Field<D>) -> Result<Option<Trap<D>>> {
        let extent = self.extent(members);
        for &member in members.iter().take(PROOFS) {
            let route = self.replay(member, Move::Land)?.1.clone();
            let position = self.walkers[0].puppet.position();
            if self.numbers.get(&self.lattice.key(position)).is_some_and(|at| members.binary_search(at).is_ok()) {
                return Ok(Some(Trap { position, extent, walls: field.names_around(position), route }));
            }
        }
        Ok(None)
    }
}
