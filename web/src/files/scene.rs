//! Plays a scene file.

use std::any::Any;

use muro::{Aabb, Body, BodyKind, Checkpoint, D2, D3, Joint, JointKind, Vector, World};
use muro_scene::{Runner, SceneDim, SceneFile};

use super::{Files, MEMORY_LIMIT, Opened};
use crate::exhibit::{About, Exhibit, Input, Rewind, View};
use crate::panel::{Camera, Panel, Side, Tone};
use crate::sketch::Sketch;
use crate::{Result, ink};

/// A wall that is this many times as large as the box round the moving bodies is shown only in part.
const HUGE: f64 = 20.0;

pub fn open(name: &str, contents: &[u8], files: &Files) -> Result<Opened> {
    let (files, folder) = (files.clone(), name[..name.rfind('/').map_or(0, |slash| slash + 1)].to_owned());
    let file = SceneFile::from_bytes(name, contents)?
        .with_resolver(move |path| files.find(&format!("{folder}{path}")))
        .with_memory_limit(MEMORY_LIMIT);
    let about = About {
        id: "own",
        title: name,
        story: file.scene().description.as_deref().unwrap_or_default(),
        demo: false,
        layers: &["outlines", "contacts", "normals", "paths", "cells", "hitboxes", "joints"],
        layers_on: &["paths", "hitboxes", "joints"],
        ..About::GALLERY
    };
    if file.scene().dimensions == 2 { play::<D2>(&file, &about) } else { play::<D3>(&file, &about) }
}

fn play<D: SceneDim>(file: &SceneFile, about: &About) -> Result<Opened> {
    let scene = Scene::<D>::new(file)?;
    let warnings = scene.runner.warnings().to_vec();
    Ok(Opened { about: serde_json::json!(about), warnings, start: None, exhibit: Box::new(scene) })
}

struct Scene<D: SceneDim> {
    runner: Runner<D>,
    refusals: Refusals,
    /// Of the bodies at the start, and of where those that hang from a wall can swing to.
    bounds: Aabb<D>,
    /// The ticks of the actions on static bodies, which change the scenery.
    rebuilds: Vec<u64>,
}

/// How many actions have been refused so far, and the last of them in words.
type Refusals = (usize, String);

impl<D: SceneDim> Scene<D> {
    fn new(file: &SceneFile) -> Result<Self> {
        let runner = Runner::<D>::new(file)?;
        let world = runner.world();
        let bounds = framed(world).ok_or("the scene has no bodies")?;
        let swings = world.joints().filter_map(|joint| swing(world, joint));
        let bounds = swings.fold(bounds, |all, own| all.union(&own));
        let is_static = |id| world.body(id).is_ok_and(|body| body.kind() == BodyKind::Static);
        let on_walls =
            file.scene().action.iter().filter(|action| runner.ids_of(&action.body).into_iter().any(is_static));
        let margin = 0.06 * bounds.half().length() + 0.2 * world.units_per_metre();
        Ok(Self {
            bounds: bounds.grown(margin),
            rebuilds: on_walls.map(|action| action.tick).collect(),
            refusals: Refusals::default(),
            runner,
        })
    }

    fn camera(&self, view: &View) -> Camera {
        let (centre, half) = (D::lift(self.bounds.centre()), D::lift(self.bounds.half()));
        if D::N == 3 {
            return Camera::orbit(centre, 1.15 * half.length(), self.runner.world().units_per_metre(), view);
        }
        let [min, max] = [-view.zoom, view.zoom].map(|reach| (centre + half * reach).truncate().into());
        Camera::Flat { min, max }
    }
}

/// The box round all bodies. Of a huge wall it has only the part that is near to those that move.
fn framed<D: SceneDim>(world: &World<D>) -> Option<Aabb<D>> {
    let union = |all: Aabb<D>, own: Aabb<D>| all.union(&own);
    let movers = world.bodies().filter(|body| body.kind() != BodyKind::Static);
    // Where they are, and where they are heading in the first second.
    let Some(movers) = movers.map(|body| body.bounds().swept(body.velocity())).reduce(union) else {
        return world.bodies().map(Body::bounds).reduce(union);
    };
    let reach = movers.half().max_element().max(world.units_per_metre());
    let shown = |bounds: Aabb<D>| {
        let [min, max] = [movers.min, movers.max].map(|corner| corner.max(bounds.min).min(bounds.max));
        let near = Aabb::<D> { min, max }.grown(reach);
        let part = Aabb { min: near.min.max(bounds.min), max: near.max.min(bounds.max) };
        if bounds.half().max_element() > HUGE * reach { part } else { bounds }
    };
    world.bodies().map(Body::bounds).map(shown).reduce(union)
}

/// The room that bodies need to swing round a joint on a wall, if it is one that lets them.
fn swing<D: SceneDim>(world: &World<D>, joint: &Joint<D>) -> Option<Aabb<D>> {
    use JointKind::{Ball, Hinge, Rod, Rope, Spring};
    let bodies = joint.bodies();
    let is_wall = |id| world.body(id).is_ok_and(|body| matches!(body.kind(), BodyKind::Static | BodyKind::Kinematic));
    let side =
        bodies.into_iter().position(is_wall).filter(|_| matches!(joint.kind(), Ball | Hinge | Rod | Rope | Spring))?;
    let pivot = world.body(bodies[side]).ok()?.pose().apply(joint.frames()[side].position);
    let hanging = world.assembly(bodies[1 - side]).ok()?;
    let boxes = hanging.into_iter().filter_map(|id| world.body(id).ok()).map(Body::bounds);
    let reach = boxes.map(|own| (own.centre() - pivot).length() + own.half().length()).fold(0.0, f64::max);
    Some(Aabb::around(pivot, Vector::ZERO).grown(reach))
}

impl<D: SceneDim> Rewind for Scene<D> {
    fn save(&self) -> Box<dyn Any> {
        Box::new((self.runner.world().save(), self.refusals.clone()))
    }

    fn restore(&mut self, saved: &dyn Any) {
        let (world, refusals): &(Checkpoint<D>, Refusals) =
            saved.downcast_ref().expect("an exhibit gets its own checkpoints");
        self.runner.restore(world);
        self.refusals.clone_from(refusals);
    }
}

impl<D: SceneDim> Exhibit for Scene<D> {
    fn step(&mut self, _: &Input) -> Result {
        let tick = self.runner.world().ticks();
        self.runner.step();
        for event in self.runner.events().filter(|event| event.r#type == "refused") {
            let subject = event.joint.or(event.bodies.first().copied()).unwrap_or("the world");
            self.refusals = (self.refusals.0 + 1, format!("Refused at tick {tick}: an action on {subject}"));
        }
        Ok(())
    }

    fn scenery(&self, view: &View) -> Sketch {
        // A room or a mesh may enclose everything else, so it is drawn as glass.
        let ink_of = |body: &Body<D>| match D::N {
            2 => ink::WALL,
            _ if body.placed().shape().volume() > 0.0 || body.shape().tiles().is_some() => ink::STONE,
            _ => ink::NOTE.faded(0.13),
        };
        Sketch::of_walls_in(self.runner.world(), view, ink_of)
    }

    fn scenery_version(&self) -> u64 {
        self.rebuilds.iter().filter(|&&tick| tick < self.runner.world().ticks()).count() as u64
    }

    fn panels(&self, view: &View) -> Result<Vec<Panel>> {
        let (world, size) = (self.runner.world(), self.bounds.half().length());
        let mut panel = Panel::new(Side::Muro, format!("A scene in {}D", D::N), self.camera(view));
        panel.sketch.bodies(world, 0.006 * size);
        panel.sketch.debug(world, view.layers, 0.02 * size);
        let ticks = self.runner.length();
        let verdict = if self.runner.is_done() {
            format!("Past its {ticks} ticks")
        } else {
            format!("Tick {} of {ticks}", world.ticks())
        };
        match &self.refusals {
            (0, _) => panel.verdict(Tone::Plain, verdict),
            (_, last) => panel.verdict(Tone::Bad, last),
        }
        panel.count("Bodies", world.bodies().len());
        panel.count("Joints", world.joints().len());
        panel.count("Events in this tick", world.events().len());
        panel.count("Refused actions", self.refusals.0);
        if let Some(body) = world.bodies().find(|body| body.kind() != BodyKind::Static) {
            panel.follow("First moving body", D::lift(body.position()));
        }
        Ok(vec![panel])
    }

    fn tick_rate(&self) -> f64 {
        self.runner.world().tick_rate()
    }
}
