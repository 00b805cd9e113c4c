//! Writes routes as scenes, and runs each from its file before it is reported.

use std::path::{Path, PathBuf};

use muro::Vector;
use muro_audit::{Gait, Route};
use muro_cli::Failure;
use muro_cli::output::write_file;
use muro_scene::format::{Action, Body, Controller, Kind, Scene, Shape, ShapeType, World};
use muro_scene::{Runner, SceneDim, SceneFile};

use super::subject::Subject;
use super::{Probe, list};
use crate::level::LoadLimit;

const PROBE: &str = "probe";

pub struct Replays {
    folder: PathBuf,
    /// The level and the probe.
    scene: Scene,
    radius: f64,
    limit: LoadLimit,
}

impl Replays {
    /// Makes the folder at once, so that a wrong path fails before the search.
    pub fn new(folder: &Path, subject: &Subject, probe: &Probe) -> Result<Self, Failure> {
        let real = std::fs::create_dir_all(folder).and_then(|()| folder.canonicalize());
        let real = real.map_err(|error| Failure::new(format!("cannot write {}: {error}", folder.display())))?;
        let source = std::path::absolute(subject.file.path())?;
        let mut scene = Scene::new(subject.file.scene().dimensions);
        scene.body = subject.file.scene().body.clone();
        let mut spare = PROBE.to_owned();
        while spare == PROBE || scene.body.iter().any(|body| body.name == spare) {
            spare.push('_');
        }
        for body in &mut scene.body {
            if body.name == PROBE {
                body.name = spare.clone();
            }
            let shapes = body.shape.iter_mut().chain(body.collider.iter_mut().flat_map(|collider| &mut collider.shape));
            shapes.for_each(|shape| redirect(shape, source.parent().unwrap_or(&source), &real));
        }
        scene.body.push(character(probe));
        let mut world = World::new();
        let mut gravity = vec![0.0; scene.dimensions];
        gravity[1] -= probe.gait.map_or(0.0, |gait| gait.gravity);
        (world.gravity, world.bounds) = (Some(gravity), subject.world().bounds);
        (world.units_per_metre, world.sleeping) = (Some(probe.units_per_metre), Some(false));
        scene.world = Some(world);
        Ok(Self { folder: folder.into(), scene, radius: probe.radius, limit: subject.limit })
    }

    pub fn path(&self, kind: &str, number: usize) -> PathBuf {
        self.folder.join(format!("{kind}-{number}.json"))
    }

    /// Removes the replays of an earlier audit, from `first` on.
    pub fn remove_from(&self, kind: &str, first: usize) {
        for number in first.. {
            if std::fs::remove_file(self.path(kind, number)).is_err() {
                break;
            }
        }
    }

    /// Writes a replay, and tells whether running that file keeps the probe on the route from end to end.
    pub fn write_and_check<D: SceneDim>(&self, path: &Path, about: String, route: &Route<D>) -> Result<bool, Failure> {
        let mut scene = self.scene.clone();
        (scene.description, scene.ticks) = (Some(about), Some(route.path.len() as u64 - 1));
        scene.world.iter_mut().for_each(|world| world.tick_rate = Some(route.tick_rate));
        scene.body.last_mut().into_iter().for_each(|probe| probe.position = Some(list(route.path[0])));
        for command in &route.commands {
            let mut action = Action::new(command.tick, PROBE.into());
            (action.walk, action.jump) = (Some(list(command.walk)), command.jump);
            scene.action.push(action);
        }
        write_file(path, &serde_json::to_vec(&scene)?)?;
        let mut runner = Runner::<D>::new(&self.limit.on(SceneFile::open(path)?))?;
        let probe = runner.ids_of(PROBE)[0];
        Ok(route.path[1..].iter().all(|&expected| {
            runner.step();
            runner.world().body(probe).is_ok_and(|body| (body.position() - expected).length() < self.radius)
        }))
    }
}

fn character(probe: &Probe) -> Body {
    let mut shape = Shape::new(if probe.height.is_some() { ShapeType::Capsule } else { ShapeType::Ball });
    (shape.radius, shape.height) = (Some(probe.radius), probe.height);
    let controller = |gait: Gait| {
        let mut controller = Controller::new();
        controller.max_slope = Some(gait.max_slope.to_degrees());
        (controller.step_height, controller.snap) = (Some(gait.step_height), Some(gait.step_height));
        controller
    };
    let mut body = Body::new(PROBE.into(), Kind::Character);
    (body.shape, body.controller) = (Some(shape), probe.gait.map(controller));
    body
}

/// Makes the paths of levels, which are relative to `old`, relative to `new`. A checkout can then move as a whole.
fn redirect(shape: &mut Shape, old: &Path, new: &Path) {
    if let Some(path) = &mut shape.path {
        let file = old.join(path.replace('\\', "/"));
        // The file itself may be a link, and what it refers to is looked for beside the link.
        // A folder that is spelt in another letter case cannot be resolved, but the loader finds it.
        let folder = file.parent().unwrap_or(old);
        let file = folder.canonicalize().unwrap_or_else(|_| folder.into()).join(file.file_name().unwrap_or_default());
        let shared = file.components().zip(new.components()).take_while(|(a, b)| a == b).count();
        let up: PathBuf = new.components().skip(shared).map(|_| "..").collect();
        let is_related = file.ancestors().count() - file.components().skip(shared).count() > 1;
        let relative = up.join(file.components().skip(shared).collect::<PathBuf>());
        *path = if is_related { relative } else { file }.to_string_lossy().into();
    }
    shape.kinds.iter_mut().flat_map(|kind| &mut kind.shape).for_each(|own| redirect(own, old, new));
    shape.parts.iter_mut().flatten().for_each(|part| redirect(&mut part.shape, old, new));
}
