//! What is audited. A level file is wrapped in a scene, so that the audit and its replays get their walls one way.

use std::path::Path;

use glam::DVec3;
use muro::{BodyKind, Pose};
use muro_audit::Wall;
use muro_cli::Failure;
use muro_levels::{Level, LevelError};
use muro_scene::format::{self, Body, Kind, Numbers, Scene, Shape};
use muro_scene::{Runner, SceneDim, SceneFile};

use super::arguments::Arguments;
use super::{blocking, scale};
use crate::level::LoadLimit;

/// Words in the name of the player's character, the likeliest first.
const PLAYER_WORDS: [&str; 4] = ["player", "spawn", "start", "hero"];

#[derive(Clone)]
pub struct Subject {
    /// Once it is built, only the bodies that block the probe.
    pub file: SceneFile,
    /// Whether the scene only wraps a level file.
    pub is_level: bool,
    pub limit: LoadLimit,
    /// The scene's characters, with their names.
    characters: Vec<(String, DVec3)>,
}

/// The subject as the library takes it.
pub struct Walls<D: SceneDim> {
    pub walls: Vec<Wall<D>>,
    /// The likeliest start comes first.
    pub places: Vec<Place<D>>,
    pub warnings: Vec<String>,
    /// The least side of the cells of its 2D levels.
    pub tile_size: Option<f64>,
}

/// A character of the scene, or a landmark of one of its levels.
pub struct Place<D: SceneDim> {
    pub name: String,
    pub class: String,
    pub position: D::Vector,
    pub is_start: bool,
}

impl Subject {
    pub fn open(arguments: &Arguments) -> Result<Self, Failure> {
        if !(arguments.level.scale > 0.0 && arguments.level.scale.is_finite()) {
            return Err(Failure::new("--scale must be a finite number above zero"));
        }
        if is_scene(&arguments.file) { Self::of_scene(arguments) } else { Self::of_level(arguments) }
    }

    fn of_level(arguments: &Arguments) -> Result<Self, Failure> {
        let (mut shape, limit) = (arguments.level.shape(), arguments.level.limit);
        shape.path = Some(arguments.file.file_name().unwrap_or_default().to_string_lossy().into());
        let level = limit.load(&shape, &arguments.file)?;
        level.as_map().map(|map| map.colliders()).transpose()?;
        let mut body = Body::new("level".into(), Kind::Static);
        body.shape = Some(shape);
        let mut scene = Scene::new(if level.as_map().is_some() { 2 } else { 3 });
        scene.body.push(body);
        let file = limit.on(SceneFile::from_scene(&arguments.file, scene));
        Ok(Self { file, is_level: true, limit, characters: Vec::new() })
    }

    fn of_scene(arguments: &Arguments) -> Result<Self, Failure> {
        if arguments.level.are_for_a_level() {
            return Err(Failure::new(
                "flags such as --solid, --ignore and --level are for level files: a scene has keys",
            ));
        }
        let limit = arguments.level.limit;
        let mut file = limit.on(SceneFile::open(&arguments.file)?);
        let scene = file.scene_mut();
        scale::scene(scene, arguments.level.scale);
        let place = |body: &Body| {
            DVec3::from_array([0, 1, 2].map(|axis| body.position.iter().flatten().nth(axis).copied().unwrap_or(0.0)))
        };
        let characters = scene.body.iter().filter(|body| body.kind == Kind::Character);
        let mut characters: Vec<_> = characters.map(|body| (body.name.clone(), place(body))).collect();
        let rank = |name: &str| PLAYER_WORDS.iter().position(|word| name.to_lowercase().contains(word));
        characters.sort_by_key(|(name, _)| (rank(name).unwrap_or(usize::MAX), name.clone()));
        (scene.action, scene.query) = (Vec::new(), Vec::new());
        Ok(Self { file, is_level: false, limit, characters })
    }

    /// Loads the level of one of the scene's shapes.
    pub fn load(&self, shape: &Shape) -> Result<Level, LevelError> {
        let folder = self.file.path().parent().unwrap_or(Path::new(""));
        self.limit.load(shape, &folder.join(shape.path.as_deref().unwrap_or_default().replace('\\', "/")))
    }

    pub fn world(&self) -> format::World {
        self.file.scene().world.clone().unwrap_or_else(format::World::new)
    }

    /// Checks the scene, and leaves only its walls in it.
    pub fn build<D: SceneDim>(&mut self) -> Result<Walls<D>, Failure> {
        // Mistakes are found before bodies are removed, so that they get the right line.
        if self.file.scene().body.iter().any(|body| !blocking::may_block(body)) {
            Runner::<D>::new(&self.file)?;
            let scene = self.file.scene_mut();
            scene.body.retain(blocking::may_block);
            // These may name bodies that are gone.
            scene.joint.clear();
            scene.body.iter_mut().for_each(|body| body.ignore.clear());
        }
        let runner = Runner::<D>::new(&self.file)?;
        let character = |(name, at): &(String, DVec3)| Place {
            name: name.clone(),
            class: String::new(),
            position: D::lower(*at),
            is_start: true,
        };
        let mut places: Vec<_> = self.characters.iter().map(character).collect();
        let (mut walls, mut sizes) = (Vec::new(), Vec::new());
        let bodies = self.file.scene().body.iter();
        let levels = bodies.filter_map(|body| Some((body, body.shape.as_ref().filter(|shape| shape.path.is_some())?)));
        let mut named = std::collections::BTreeMap::new();
        for (body, shape) in levels {
            let level = self.load(shape)?;
            let grids = level.as_map().into_iter().flat_map(|map| map.layers()).flat_map(|layer| &layer.grid);
            sizes.extend(grids.map(|grid| (grid.cell_size() * stretch(shape).truncate()).abs().min_element()));
            let (ids, pieces) = (runner.ids_of(&body.name), pieces(&level)?);
            if let (Some(&id), Some(piece)) = (ids.first(), pieces.first()) {
                let pose = runner.world().body(id)?.pose();
                let origin = Pose::<D> { position: pose.apply(-D::lower(piece.offset * stretch(shape))), ..pose };
                places.extend(level.landmarks().into_iter().map(|own| Place {
                    position: origin.apply(D::lower(own.position * stretch(shape))),
                    name: own.name,
                    class: own.class,
                    is_start: own.is_start,
                }));
            }
            // Convex parts are not the triangles that have the names.
            if shape.decompose != Some(true) {
                named.extend(ids.into_iter().zip(pieces.into_iter().map(|piece| piece.names).cycle()));
            }
        }
        for body in runner.world().bodies().filter(|body| body.kind() == BodyKind::Static) {
            let names = named.remove(&body.id()).unwrap_or_default();
            walls.extend(blocking::walls(runner.name_of(body.id()).unwrap_or_default(), names, body)?);
        }
        let (warnings, tile_size) = (runner.warnings().to_vec(), sizes.into_iter().reduce(f64::min));
        Ok(Walls { walls, places, warnings, tile_size })
    }
}

/// Tiled maps can end in `.json` too, but they have `layers` where a scene has `dimensions`.
fn is_scene(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
    let is_map = || {
        let text = muro_levels::decode_text(&std::fs::read(path).unwrap_or_default()).into_owned();
        let keys = serde_json::from_str::<std::collections::BTreeMap<String, serde::de::IgnoredAny>>(&text);
        keys.is_ok_and(|keys| {
            ["layers", "levels", "asset", "maps", "patterns"].iter().any(|&key| keys.contains_key(key))
        })
    };
    ending == "toml" || (ending == "json" && !is_map())
}

fn stretch(shape: &Shape) -> DVec3 {
    match &shape.stretch {
        None => DVec3::ONE,
        Some(Numbers::One(factor)) => DVec3::splat(*factor),
        Some(Numbers::List(factors)) => {
            DVec3::from_array([0, 1, 2].map(|axis| factors.get(axis).copied().unwrap_or(1.0)))
        }
    }
}

/// One of the bodies that a level is made into.
#[derive(Clone)]
struct Piece {
    offset: DVec3,
    /// Each name with the first part that has it.
    names: Vec<(u64, String)>,
}

fn pieces(level: &Level) -> Result<Vec<Piece>, Failure> {
    Ok(match level {
        Level::Model(model) => {
            let name =
                |part: &muro_levels::Part| if part.name.is_empty() { &part.material } else { &part.name }.clone();
            let names = model.parts().iter().map(|part| (part.triangles.start as u64, name(part))).collect();
            vec![Piece { offset: DVec3::ZERO, names }]
        }
        Level::Map(map) => {
            let colliders = map.colliders()?.into_iter();
            colliders.map(|own| Piece { offset: own.position.extend(0.0), names: vec![(0, own.name)] }).collect()
        }
    })
}
