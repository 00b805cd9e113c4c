//! The search for a shape's pieces, against trying them all.

use crate::models::{CONVEX, Model, Style};
use crate::oracle::Space;
use crate::random::{Random, in_both_dimensions};
use muro_geometry::raw::{Core, GO_ON, Motion, Moving, Piece, Probe, STOP, query_touch, separation};
use muro_geometry::{Pose, Shape, TileKind, Tiles, Vector};
use std::collections::BTreeSet;

in_both_dimensions! {
    a_search_visits_every_touched_piece_once: 150,
    a_cast_gives_the_very_hit_that_trying_every_piece_does: 125,
    a_search_leaves_distant_pieces_alone: 10,
    a_clear_way_touches_nothing: 225,
    a_clear_way_mostly_reaches_the_first_touch: 10,
}

/// Some 150 pieces within 8 of the origin.
fn level<D: Space>(random: &mut Random, style: Style) -> Shape<D> {
    let member = |random: &mut Random| {
        let kind = random.below(CONVEX);
        Model::<D>::new(random, style, kind).shape
    };
    match random.below(5) {
        0 => Shape::compound((0..150).map(|_| (member(random), style.pose::<D>(random, 6.0)))).unwrap(),
        1 => {
            let mut tiles = Tiles::<D>::new(style.vector::<D::Vector>(random, 0.4, 1.0)).unwrap();
            let overhanging = tiles.add_kind(&member(random)).unwrap();
            let added = random.below(2) == 0;
            tiles = if added { tiles } else { Tiles::new(tiles.cell_size()).unwrap() };
            for _ in 0..150 {
                let mut cell = D::Cell::default();
                cell.as_mut().fill_with(|| random.below(12) as i32 - 6);
                tiles.set(cell, if added && random.below(2) == 0 { overhanging } else { TileKind::SOLID }).unwrap();
            }
            tiles.into()
        }
        2 | 3 => mesh(random, style),
        _ => ribbon(random, style),
    }
}

fn mesh<D: Space>(random: &mut Random, style: Style) -> Shape<D> {
    let mut corners = Vec::new();
    for _ in 0..150 {
        let centre: D::Vector = style.vector(random, -6.0, 6.0);
        let size = D::Vector::from_fn(|_| random.pick(&[0.0, 1e-7, 1.0, 1.0, 1.0, 2.0]));
        corners.extend((0..D::N).map(|_| centre + style.vector::<D::Vector>(random, -1.0, 1.0) * size));
    }
    in_either_precision(random, corners)
}

/// Each facet has all its corners but one from the facet before.
fn ribbon<D: Space>(random: &mut Random, style: Style) -> Shape<D> {
    let step = |last: &D::Vector| {
        Some((*last + style.vector(random, -1.5, 1.5)).min(Vector::splat(7.0)).max(Vector::splat(-7.0)))
    };
    let path: Vec<_> = std::iter::successors(Some(Vector::ZERO), step).take(150).collect();
    in_either_precision(random, path.windows(D::N).flatten().copied().collect())
}

fn in_either_precision<D: Space>(random: &mut Random, corners: Vec<D::Vector>) -> Shape<D> {
    let single = |corner: &D::Vector| D::lower(D::lift(*corner + Vector::splat(3.0)).as_vec3().as_dvec3());
    D::facets(&if random.below(2) == 0 { corners.iter().map(single).collect() } else { corners })
}

fn a_search_visits_every_touched_piece_once<D: Space>(random: &mut Random) {
    let (style, far) = (Style::any(random), random.pick(&[0.0, 5.0, 1e5]));
    let (level, pose) = (level::<D>(random, style), style.pose::<D>(random, far));
    for _ in 0..20 {
        let kind = random.pick(&[0, 0, 1, 1, 2, 3, 3, 4, 5]);
        let (mover, mut start) = (Model::<D>::new(random, style, kind), pose.compose(&style.pose(random, 6.0)));
        let shift = style.vector::<D::Vector>(random, -1.0, 1.0) * random.pick(&[0.0, 1e-9, 0.5, 4.0, 20.0, 1e4]);
        start.position -= shift * random.pick(&[0.0, 0.5, 1.0]);
        let (piece, limit) = (mover.shape.parts()[0].at(&start), random.pick(&[0.0, 0.5, 1.0, 1.0]));
        let (probe, mut visited) = (Probe::of(&piece, shift), BTreeSet::new());
        level.search(&pose, &probe, limit, &mut |found| {
            assert!(visited.insert(found.part), "visited twice in {level:?}");
            limit
        });
        let motion = Motion::straight(shift);
        level.for_each_piece(&pose, &mut |found| {
            let touch = query_touch(&Moving::new(&piece, &motion), &Moving::new(&found.piece, &Motion::STILL), limit);
            let there = |fraction: f64| separation(&piece.shifted(shift * fraction), &found.piece).distance <= 0.0;
            let touched = there(0.0)
                || there(limit)
                || touch.is_some_and(|touch| there(touch.fraction + 1e-9) && touch.fraction + 1e-9 <= limit);
            assert!(!touched || visited.contains(&found.part), "{style:?}: {probe:?} missed {found:?} of {level:?}");
        });
        let mut visits = 0;
        level.search(&pose, &probe, limit, &mut |_| {
            visits += 1;
            STOP
        });
        assert_eq!(visits, visited.len().min(1));
    }
}

fn a_cast_gives_the_very_hit_that_trying_every_piece_does<D: Space>(random: &mut Random) {
    let (style, scale) = (Style::any(random), random.pick(&[1e-9, 1.0, 1.0, 1.0, 1e6, 1e13]));
    let (level, pose) = (level::<D>(random, style), style.pose::<D>(random, 1.0));
    let level = if scale == 1.0 { level } else { level.scaled(scale).unwrap() };
    let placed = level.at(Pose { position: pose.position * scale, ..pose }).unwrap();
    let still = placed.moving(D::Vector::ZERO, D::Angular::ZERO).unwrap();
    for _ in 0..20 {
        let kind = random.pick(&[0, 1, 2, 3, 3]);
        let mover = Model::<D>::new(random, style, kind).shape.scaled(scale * random.pick(&[1.0, 0.1])).unwrap();
        let start = style.pose::<D>(random, 8.0);
        let start = mover.at(Pose { position: start.position * scale, ..start }).unwrap();
        let motion = Motion::straight(style.vector::<D::Vector>(random, -9.0, 9.0) * scale);
        let (piece, mut touches) = (mover.parts()[0].at(&start.pose()), Vec::new());
        level.for_each_piece(&placed.pose(), &mut |found| {
            let touch = query_touch(&Moving::new(&piece, &motion), &Moving::new(&found.piece, &Motion::STILL), 1.0);
            touches.extend(touch.map(|touch| (touch.fraction, found.part)));
        });
        let found = start.moving(motion.shift, D::Angular::ZERO).unwrap().time_of_impact(&still);
        let expected = touches.into_iter().min_by(|a, b| a.partial_cmp(b).unwrap());
        assert_eq!(found.map(|found| (found.fraction, found.parts[1])), expected, "{style:?} {scale} {kind} {level:?}");
    }
}

fn a_search_leaves_distant_pieces_alone<D: Space>(random: &mut Random) {
    let (level, mut visits) = (level::<D>(random, Style::General), 0);
    for _ in 0..20 {
        let probe = Probe::ball(random.vector(-6.0, 6.0), 0.05, random.direction());
        level.search(&Pose::IDENTITY, &probe, GO_ON, &mut |_| {
            visits += 1;
            GO_ON
        });
    }
    assert!(visits < 20 * 15, "{visits} visits in {level:?}");
}

/// The least distance from a facet of the line along which a ball goes, up to a fraction of its shift.
fn least_gap<D: Space>(level: &Shape<D>, pose: &Pose<D>, ball: &Probe<D>, fraction: f64) -> f64 {
    let ends = [ball.centre, ball.centre + ball.shift * fraction];
    let (way, mut least) = (Piece { core: Core::Segment(ends), radius: ball.radius }, f64::MAX);
    level.for_each_piece(pose, &mut |found| least = least.min(separation(&way, &found.piece).distance));
    least
}

fn a_clear_way_touches_nothing<D: Space>(random: &mut Random) {
    let (style, far) = (Style::any(random), random.pick(&[0.0, 5.0, 1e5]));
    let make = random.pick(&[mesh::<D>, mesh::<D>, ribbon::<D>]);
    let (level, pose) = (make(random, style), style.pose::<D>(random, far));
    for _ in 0..20 {
        let shift = style.vector::<D::Vector>(random, -1.0, 1.0) * random.pick(&[0.0, 1e-9, 0.5, 4.0, 20.0, 1e4]);
        let start = pose.apply(style.vector(random, -6.0, 6.0)) - shift * random.pick(&[0.0, 0.5, 1.0]);
        let (ball, limit) = (Probe::ball(start, random.pick(&[1e-4, 0.05, 0.5]), shift), random.pick(&[0.3, 1.0]));
        let (clear, _) = level.clear_way(&pose, &ball, limit).unwrap();
        assert!((0.0..=limit).contains(&clear));
        assert!(clear == 0.0 || least_gap(&level, &pose, &ball, clear) > 0.0, "{style:?}: {ball:?} to {clear}");
    }
}

fn a_clear_way_mostly_reaches_the_first_touch<D: Space>(random: &mut Random) {
    let level = mesh::<D>(random, Style::General);
    let is_short = |_: &u32| {
        let ball = Probe::ball(random.vector(-6.0, 6.0), 0.1, random.direction::<D::Vector>() * 8.0);
        let (clear, _) = level.clear_way(&Pose::IDENTITY, &ball, GO_ON).unwrap();
        clear < GO_ON && least_gap(&level, &Pose::IDENTITY, &ball, clear) > 0.01
    };
    let short = (0..100).filter(is_short).count();
    assert!(short <= 15, "{short} of 100 ways end a tenth of the radius or more from a facet");
}
