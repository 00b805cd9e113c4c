//! Plays a scene file.

use std::any::Any;

use muro::{Aabb, Body, BodyKind, D2, D3, Joint, JointKind, Vector, World};
use muro_scene::{Runner, SceneDim, SceneFile};

use super::{Files, MEMORY_LIMIT, Opened};
use crate::exhibit::{About, Exhibit, Input, Rewind, View};
use crate::panel::{Camera, Panel, Side, Tone};
use crate::sketch::Sketch;
use crate::{Result, ink};

pub fn open(name: &str, contents: &[u8], files: &Files) -> Result<Opened> {
    let files = files.clone();
    let file = SceneFile::from_bytes(name, contents)?
        .with_resolver(move |path| files.find(path))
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
    let exhibit: Box<dyn Exhibit> = match file.scene().dimensions {
        2 => Box::new(Scene::<D2>::new(&file)?),
        _ => Box::new(Scene::<D3>::new(&file)?),
    };
    Ok((serde_json::json!(about), exhibit))
}

struct Scene<D: SceneDim> {
    runner: Runner<D>,
    /// Of all bodies at the start, and of where those that hang from a wall can swing to.
    bounds: Aabb<D>,
    /// The ticks of the actions on static bodies, which change the scenery.
    rebuilds: Vec<u64>,
}

impl<D: SceneDim> Scene<D> {
    fn new(file: &SceneFile) -> Result<Self> {
        let runner = Runner::<D>::new(file)?;
        let world = runner.world();
        let bounds =
            world.bodies().map(Body::bounds).reduce(|all, own| all.union(&own)).ok_or("the scene has no bodies")?;
        let swings = world.joints().filter_map(|joint| swing(world, joint));
        let bounds = swings.fold(bounds, |all, own| all.union(&own));
        let is_static = |id| world.body(id).is_ok_and(|body| body.kind() == BodyKind::Static);
        let on_walls =
            file.scene().action.iter().filter(|action| runner.ids_of(&action.body).into_iter().any(is_static));
        let margin = 0.06 * bounds.half().length() + 0.2 * world.units_per_metre();
        Ok(Self { bounds: bounds.grown(margin), rebuilds: on_walls.map(|action| action.tick).collect(), runner })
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
        Box::new(self.runner.world().save())
    }

    fn restore(&mut self, saved: &dyn Any) {
        self.runner.restore(saved.downcast_ref().expect("an exhibit gets its own checkpoints"));
    }
}

impl<D: SceneDim> Exhibit for Scene<D> {
    fn step(&mut self, _: &Input) -> Result {
        self.runner.step();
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
        panel.verdict(Tone::Plain, verdict);
        panel.count("Bodies", world.bodies().len());
        panel.count("Joints", world.joints().len());
        panel.count("Events in this tick", world.events().len());
        if let Some(body) = world.bodies().find(|body| body.kind() != BodyKind::Static) {
            panel.follow("First moving body", D::lift(body.position()));
        }
        Ok(vec![panel])
    }

    fn tick_rate(&self) -> f64 {
        self.runner.world().tick_rate()
    }
}
