//! The ordinary scenes: stacks, heaps and machines, in 2D and 3D, with sleeping on and no flag on any body.

mod heaps;
pub mod kit;
mod machines;
mod structures;

use super::evidence::{mean_height, stalls};
use crate::race::{Evidence, Results, Setup, TICK};
use crate::stage::{self, IN_2D, IN_3D, Prop, Scene};
use anyhow::Result;
use kit::{Kit, MIXED, Piece};
use rapier3d::math::Vector as Vec3;
use structures::{column, loaded, pyramid, standing};

/// The id of all the scenes together, and the first part of the id of each.
pub const ID: &str = "ordinary";
/// The scenes are many and long, so they get fewer rounds than other workloads unless a number is asked for.
const ROUNDS: usize = 1;

type Design = fn(&mut Kit) -> Case;

const DESIGNS: &[(&str, Design)] = &[
    ("column-10", |kit| standing(column(kit, 10))),
    ("column-15", |kit| standing(column(kit, 15))),
    ("column-20", |kit| standing(column(kit, 20))),
    ("column-30", |kit| standing(column(kit, 30))),
    ("pyramid", |kit| standing(pyramid(kit.either(50, 30)))),
    ("cards", |_| structures::cards(0.4)),
    ("big-cards", |_| structures::cards(2.0)),
    ("arch", structures::arch),
    ("dominoes", structures::dominoes),
    ("100-on-column", |kit| loaded(column(kit, 3), 100.0)),
    ("100-on-pyramid", |_| loaded(pyramid(8), 100.0)),
    ("1000-on-column", |kit| loaded(column(kit, 3), 1000.0)),
    ("1000-on-pyramid", |_| loaded(pyramid(8), 1000.0)),
    ("cannonball", structures::cannonball),
    ("tumbler", machines::tumbler),
    ("washer", machines::washer),
    ("mixer", machines::mixer),
    ("bulldozer-boxes", |kit| machines::bulldozer(kit, &[Piece::Box])),
    ("bulldozer-mixed", |kit| machines::bulldozer(kit, MIXED)),
    ("lift", machines::lift),
    ("ball-pit-kinematic", machines::kinematic_wader),
    ("ball-pit-dynamic", machines::dynamic_wader),
    ("hopper", heaps::hopper),
    ("terrain", heaps::terrain),
    ("logs", heaps::logs),
    ("pile-box", |kit| heaps::pile(kit, Piece::Box)),
    ("pile-ball", |kit| heaps::pile(kit, Piece::Ball)),
    ("pile-capsule", |kit| heaps::pile(kit, Piece::Capsule)),
    ("pile-cylinder", |kit| heaps::pile(kit, Piece::Cylinder)),
    ("pile-hull", |kit| heaps::pile(kit, Piece::Hull)),
    ("pile-compound", |kit| heaps::pile(kit, Piece::Compound)),
    ("bouncy-0.2", |kit| heaps::bouncy(kit, 0.2)),
    ("bouncy-0.6", |kit| heaps::bouncy(kit, 0.6)),
    ("overlapping", heaps::overlapping),
];

/// A scene, how long it runs, and where its free props must end.
struct Case {
    scene: Scene,
    ticks: usize,
    holds: Box<dyn Fn(Vec3) -> bool>,
}

impl Case {
    /// On ground at a height of 0.
    fn new(mut props: Vec<Prop>, load: Vec<Prop>, seconds: usize) -> Self {
        props.extend(load);
        Self {
            scene: Scene { props, gravity: Vec3::Y * -9.81, friction: 0.6, may_sleep: true, ..Scene::default() },
            ticks: (seconds as f32 / TICK).round() as usize,
            holds: Box::new(|point| point.y > -0.1),
        }
    }
}

/// One design in one dimension.
pub struct Ordinary {
    /// As in `ordinary/mixer/3d`.
    pub id: String,
    design: Design,
    is_flat: bool,
}

/// The scenes of `ordinary`, `ordinary/NAME`, `ordinary/NAME/2d`, `ordinary/2d` and the like. None, for any other id.
pub fn select(id: &str) -> Vec<Ordinary> {
    let mut scenes = Vec::new();
    for &(name, design) in DESIGNS {
        for (dimension, is_flat) in [("2d", true), ("3d", false)] {
            let own = format!("{ID}/{name}/{dimension}");
            if [ID, &format!("{ID}/{name}"), &format!("{ID}/{dimension}"), &own].contains(&id) {
                scenes.push(Ordinary { id: own, design, is_flat });
            }
        }
    }
    scenes
}

pub fn names() -> impl Iterator<Item = &'static str> {
    DESIGNS.iter().map(|&(name, _)| name)
}

impl Ordinary {
    /// A tower may fall in one engine and stand in another, so the heights are only shown.
    pub fn run(&self, setup: &Setup) -> Result<Results> {
        let Case { scene, ticks, holds } = (self.design)(&mut Kit::new(self.is_flat));
        let play: stage::Play = &|_, mut stage, watch| {
            let ends = scene.free_positions(&stage.run(ticks, watch)?);
            Ok(vec![
                Evidence::shown("mean height", mean_height(&ends)),
                Evidence::escaped(ends.iter().filter(|&&end| !holds(end)).count()),
                stalls(&stage),
            ])
        };
        let cast = if self.is_flat { IN_2D } else { IN_3D };
        stage::with_entries(cast, &scene, play, |entries| setup.race_each_tick(setup.rounds.unwrap_or(ROUNDS), entries))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_selects_whole_names() {
        let ids = |id| select(id).into_iter().map(|scene| scene.id).collect::<Vec<_>>();
        assert_eq!(ids("ordinary/pyramid"), ["ordinary/pyramid/2d", "ordinary/pyramid/3d"]);
        assert_eq!(ids("ordinary/cards/3d"), ["ordinary/cards/3d"]);
        assert_eq!([ids("ordinary").len(), ids("ordinary/2d").len(), ids("ordinary/pile").len()], [68, 34, 0]);
    }

    #[test]
    fn every_prop_starts_where_it_may_end_and_enters_in_order() {
        for scene in select(ID) {
            let Case { scene: Scene { props, .. }, holds, ticks } = (scene.design)(&mut Kit::new(scene.is_flat));
            let mut free = props.iter().filter(|prop| prop.kind == stage::Kind::Free);
            assert!(free.all(|prop| holds(prop.position) && prop.entry_tick < ticks), "{}", scene.id);
            assert!(props.is_sorted_by_key(|prop| prop.entry_tick), "{}", scene.id);
        }
    }
}
