//! The test of the promise itself: random worlds, watched by a judge that shares no geometry with the engine.
//!
//! `MURO_WORLDS` multiplies the number of worlds, for a long run.

mod calls;
mod energy;
mod joints;
mod judge;
mod strides;
mod worlds;

use crate::base::sabotage::{Proposer, with_liars};
use crate::glam::DVec3;
use crate::{BodyId, BodyKind, D2, D3, Event, EventKind, Vector};
use judge::{Frame, Triangle, crosses};
use worlds::{Conditions, HALF, Mover, Rng, Space, Trial, frame};

const TICKS: u32 = 100;
const HARSH: Conditions = Conditions {
    budget: 64,
    top_speed: 200.0,
    densest: 1e5,
    bounciest: 1.0,
    moving_walls: false,
    characters: 0.12,
    assemblies: 0,
    seams: false,
};
const MOVING: Conditions = Conditions { moving_walls: true, ..HARSH };

#[derive(Debug, Default)]
struct Tally {
    body_steps: u64,
    stalls: u64,
    /// The steps of dynamic bodies that were fast both before and after, and those in which they kept up their pace.
    flights: u64,
    paced: u64,
    moves: u64,
}

#[derive(Debug)]
struct Shares {
    stalled: f64,
    moved: f64,
    paced: f64,
}

/// A wall's triangle where it is now.
struct Facet {
    corners: Triangle,
    normal: DVec3,
    fixed: bool,
}

fn facets<D: Space>(trial: &Trial<D>) -> Vec<Facet> {
    let enabled = trial.walls.iter().filter(|wall| trial.world.body(wall.id).unwrap().is_enabled());
    let placed = enabled.flat_map(|wall| {
        let body = trial.world.body(wall.id).unwrap();
        let (place, fixed) = (frame(body.pose()), !body.is_moving());
        wall.triangles.iter().map(move |triangle| (triangle.map(|corner| place.to_world(corner)), fixed))
    });
    placed
        .map(|([a, b, c], fixed)| Facet { corners: [a, b, c], normal: (b - a).cross(c - a).normalize(), fixed })
        .collect()
}

/// What is wrong with where a mover is now, given where it started the tick.
fn fault<D: Space>(
    trial: &Trial<D>,
    facets: &[Facet],
    mover: &Mover,
    before: DVec3,
    side: Option<bool>,
) -> Option<&'static str> {
    if !is_in_room(trial, mover) {
        return Some("left the room");
    }
    if side != piston_side(trial, mover) {
        return Some("passed the piston");
    }
    let route = route(trial, mover, before);
    // A body that is out of budget may ride a turning wall, along an arc.
    let stalled = |event: &Event<D>| event.kind == EventKind::Stall && event.bodies[0] == mover.id;
    let straight =
        mover.centred && (trial.world.state.roster.kinematic.is_empty() || !trial.world.events().iter().any(stalled));
    for Facet { corners, normal, fixed } in facets {
        let height = |point: DVec3| (point - corners[0]).dot(*normal);
        let through = |leg: &[DVec3]| height(leg[0]) * height(leg[1]) <= 0.0 && crosses([leg[0], leg[1]], corners);
        if straight && *fixed && route.windows(2).any(through) {
            return Some("crossed a wall");
        }
    }
    is_buried(trial, facets, mover).then_some("is deeper than its skin in a wall")
}

/// The corners of a mover's way in the last tick.
fn route<D: Space>(trial: &Trial<D>, mover: &Mover, before: DVec3) -> Vec<DVec3> {
    let turns = trial.world.waypoints(mover.id).unwrap().map(D::lift);
    [before].into_iter().chain(turns).chain([frame_of(trial, mover.id).position]).collect()
}

fn frame_of<D: Space>(trial: &Trial<D>, id: BodyId) -> Frame {
    frame(trial.world.body(id).unwrap().pose())
}

fn is_in_room<D: Space>(trial: &Trial<D>, mover: &Mover) -> bool {
    frame_of(trial, trial.walls[0].id).to_local(frame_of(trial, mover.id).position).abs().max_element() < HALF
}

fn is_buried<D: Space>(trial: &Trial<D>, facets: &[Facet], mover: &Mover) -> bool {
    let own = frame_of(trial, mover.id);
    let mut near =
        facets.iter().filter(|facet| (own.position - facet.corners[0]).dot(facet.normal).abs() < mover.extent);
    near.any(|facet| mover.keels.iter().any(|keel| keel.meets(&facet.corners.map(|corner| own.to_local(corner)))))
}

fn piston_side<D: Space>(trial: &Trial<D>, mover: &Mover) -> Option<bool> {
    let x = |id| trial.world.body(id).unwrap().position().at(0);
    trial.piston.map(|piston| x(mover.id) > x(piston))
}

fn run<D: Space>(seed: u64, conditions: Conditions, tally: &mut Tally) {
    let mut rng = Rng(seed);
    let mut trial = Trial::<D>::new(&mut rng, conditions);
    let place = |trial: &Trial<D>, mover: &Mover| D::lift(trial.world.body(mover.id).unwrap().position());
    for tick in 0..TICKS {
        trial.meddle(&mut rng);
        let before: Vec<_> = trial
            .movers
            .iter()
            .map(|mover| {
                (
                    place(&trial, mover),
                    piston_side(&trial, mover),
                    trial.world.body(mover.id).unwrap().velocity().length(),
                )
            })
            .collect();
        trial.world.step();
        let facets = facets(&trial);
        for (mover, (position, side, speed)) in trial.movers.iter().zip(before) {
            let body = trial.world.body(mover.id).unwrap();
            assert!(body.velocity().is_finite() && body.angular_velocity().is_finite(), "seed {seed}: {body:?}");
            if body.is_enabled() {
                let fault = fault(&trial, &facets, mover, position, side);
                assert!(fault.is_none(), "{}D, seed {seed}, tick {tick}: a body {}: {body:?}", D::N, fault.unwrap());
                tally.body_steps += 1;
                tally.moves += u64::from(position != place(&trial, mover));
                let way = speed.min(body.velocity().length()) / trial.world.tick_rate();
                if mover.centred && body.kind() == BodyKind::Dynamic && way > 0.02 {
                    let legs = route(&trial, mover, position);
                    tally.flights += 1;
                    tally.paced +=
                        u64::from(legs.windows(2).map(|leg| leg[0].distance(leg[1])).sum::<f64>() > 0.5 * way);
                }
            }
        }
        for event in trial.world.events() {
            assert_ne!(event.kind, EventKind::Overlap, "{}D, seed {seed}, tick {tick}", D::N);
            tally.stalls += u64::from(event.kind == EventKind::Stall);
        }
    }
}

fn worlds_times() -> u64 {
    std::env::var("MURO_WORLDS").map_or(1, |times| times.parse().unwrap())
}

/// Runs `worlds` worlds in each dimension, and returns the shares of body-steps that stalled, and that made headway: a
/// fast body must cover half of the way that the lesser of its speeds before and after would take it.
fn survey(name: &str, worlds: u64, conditions: Conditions) -> Shares {
    let (mut tally, first) = (Tally::default(), name.bytes().map(u64::from).sum::<u64>() * 1_000_000);
    for seed in first..first + worlds * worlds_times() {
        run::<D2>(seed, conditions, &mut tally);
        run::<D3>(seed, conditions, &mut tally);
    }
    let share = |count: u64| count as f64 / tally.body_steps as f64;
    let paced = tally.paced as f64 / tally.flights as f64;
    println!(
        "{name}: {} body-steps, {:.5}% stalled, {:.3}% kept pace",
        tally.body_steps,
        100.0 * share(tally.stalls),
        100.0 * paced
    );
    Shares { stalled: share(tally.stalls), moved: share(tally.moves), paced }
}

#[test]
fn nothing_gets_through_at_everyday_speeds_and_hardly_anything_stalls() {
    let Shares { stalled, moved, paced } =
        survey("everyday speeds", 150, Conditions { top_speed: 20.0, densest: 10.0, ..HARSH });
    assert!(stalled < 1e-5 && moved > 0.8 && paced > 0.98, "{stalled} stalled, {moved} moved, {paced} kept pace");
}

#[test]
fn nothing_gets_through_at_high_speeds_with_any_masses() {
    // An elastic feather between a boulder and a wall needs thousands of hits, and so stalls.
    let Shares { stalled, moved, paced } = survey("high speeds", 30, HARSH);
    assert!(stalled < 1e-3 && moved > 0.8 && paced > 0.98, "{stalled} stalled, {moved} moved, {paced} kept pace");
}

#[test]
fn nothing_gets_through_at_high_speeds_with_like_masses() {
    let Shares { stalled, moved, paced } =
        survey("like masses", 30, Conditions { densest: 10.0, bounciest: 0.5, ..HARSH });
    assert!(stalled < 2e-4 && moved > 0.8 && paced > 0.98, "{stalled} stalled, {moved} moved, {paced} kept pace");
}

#[test]
fn nothing_gets_through_the_seams_of_a_compound() {
    let Shares { stalled, moved, paced } = survey("seams", 30, Conditions { seams: true, ..HARSH });
    assert!(stalled < 1e-3 && moved > 0.8 && paced > 0.98, "{stalled} stalled, {moved} moved, {paced} kept pace");
    let Shares { stalled, moved, paced } = survey("seams and moving walls", 8, Conditions { seams: true, ..MOVING });
    assert!(stalled < 0.02 && moved > 0.8 && paced > 0.98, "{stalled} stalled, {moved} moved, {paced} kept pace");
}

#[test]
fn a_cornered_character_does_not_hold_others_still() {
    // In this world a character is caught between fast bodies. Held still, they stall 48 times.
    let mut tally = Tally::default();
    run::<D2>(1_105_000_671, Conditions { densest: 10.0, bounciest: 0.5, ..HARSH }, &mut tally);
    assert!(tally.stalls < 20, "{tally:?}");
}

#[test]
fn a_needle_whose_tip_is_in_the_floor_comes_loose() {
    // In this world one starts with its tip ten skins deep. Turning about that tip, it would stall in every tick.
    let mut tally = Tally::default();
    run::<D3>(1_549_002_892, Conditions { top_speed: 20.0, densest: 10.0, ..HARSH }, &mut tally);
    assert_eq!(tally.stalls, 0);
}

#[test]
fn nothing_gets_through_everyday_moving_walls_and_little_stalls() {
    let everyday = Conditions { top_speed: 20.0, densest: 10.0, bounciest: 0.5, ..MOVING };
    let Shares { stalled, moved, paced } = survey("everyday moving walls", 30, everyday);
    assert!(stalled < 1e-4 && moved > 0.8 && paced > 0.98, "{stalled} stalled, {moved} moved, {paced} kept pace");
}

#[test]
fn nothing_gets_through_at_absurd_speeds() {
    let Shares { stalled, moved, paced } = survey("absurd speeds", 4, Conditions { top_speed: 1e5, ..HARSH });
    assert!(stalled < 0.03 && moved > 0.8 && paced > 0.98, "{stalled} stalled, {moved} moved, {paced} kept pace");
}

#[test]
fn nothing_gets_through_moving_walls() {
    let Shares { stalled, moved, paced } = survey("moving walls", 15, MOVING);
    assert!(stalled < 0.02 && moved > 0.8 && paced > 0.98, "{stalled} stalled, {moved} moved, {paced} kept pace");
}

#[test]
fn nothing_gets_through_with_joints() {
    let everyday = Conditions { top_speed: 20.0, densest: 10.0, assemblies: 3, ..HARSH };
    let Shares { stalled, moved, paced } = survey("everyday joints", 15, everyday);
    assert!(stalled < 1e-3 && moved > 0.8 && paced > 0.98, "{stalled} stalled, {moved} moved, {paced} kept pace");
    let Shares { stalled, moved, .. } = survey("joints and moving walls", 4, Conditions { assemblies: 3, ..MOVING });
    assert!(stalled < 0.05 && moved > 0.8, "{stalled} stalled, {moved} moved");
}

#[test]
fn nothing_gets_through_with_joints_and_a_nonsensical_solver() {
    let conditions = Conditions { budget: 2, assemblies: 2, ..MOVING };
    let (Shares { moved, .. }, lies) = with_liars(&[Proposer::Solver], || survey("nonsensical joints", 2, conditions));
    assert!(moved > 0.5 && lies > 1000, "{moved} moved, after {lies} lies");
}

#[test]
fn nothing_gets_through_with_no_budget() {
    let Shares { moved, .. } = survey("no budget", 15, Conditions { budget: 0, top_speed: 1e3, ..MOVING });
    assert!(moved > 0.5, "{moved} moved");
}

/// The first of the `liars` is the one on trial.
fn survey_with_liars(name: &str, liars: &'static [Proposer]) {
    let (Shares { moved, .. }, lies) = with_liars(liars, || survey(name, 3, Conditions { budget: 8, ..MOVING }));
    assert!(moved > 0.5 && lies > 1000, "{moved} moved, after {lies} lies");
}

#[test]
fn nothing_gets_through_with_a_nonsensical_solver() {
    survey_with_liars("nonsensical solver", &[Proposer::Solver]);
}

#[test]
fn nothing_gets_through_with_nonsensical_flight() {
    survey_with_liars("nonsensical flight", &[Proposer::Flight]);
}

#[test]
fn nothing_gets_through_with_nonsensical_impacts() {
    survey_with_liars("nonsensical impacts", &[Proposer::Impact]);
}

#[test]
fn nothing_gets_through_with_a_nonsensical_walk() {
    survey_with_liars("nonsensical walk", &[Proposer::Walk]);
}

#[test]
fn nothing_gets_through_when_every_proposer_lies() {
    use Proposer::*;
    survey_with_liars("nothing but nonsense", &[Lookout, Solver, Flight, Impact, Walk]);
}

#[test]
fn the_judge_sees_a_body_that_is_in_or_past_a_wall() {
    let mut trial = Trial::<D3>::new(&mut Rng(5), HARSH);
    let (room, id) = (trial.world.body(trial.walls[0].id).unwrap().position(), trial.movers[0].id);
    for (beyond, verdict) in [(-1e-5, "is deeper than its skin in a wall"), (0.5, "left the room")] {
        let position = room + DVec3::X * (HALF + beyond);
        trial.world.teleport_forced(id, position).unwrap();
        assert_eq!(fault(&trial, &facets(&trial), &trial.movers[0], position, None), Some(verdict));
    }
}
