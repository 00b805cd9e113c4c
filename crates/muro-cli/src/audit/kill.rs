//! The kill volumes that the flags name.

use muro::{Aabb, BodyKind, Shape, Vector};
use muro_audit::Wall;
use muro_cli::Failure;
use muro_levels::{ErrorKind, name_matches};
use muro_scene::format::{Body, Kind, Scene};
use muro_scene::{Runner, SceneDim, SceneFile};

use super::arguments::{Arguments, corners, is_numeric};
use super::blocking;
use super::subject::Subject;

/// The boxes and the named things. It needs the subject before that is cut down to its walls.
pub fn volumes<D: SceneDim>(arguments: &Arguments, subject: &Subject) -> Result<Vec<Wall<D>>, Failure> {
    let mut volumes = Vec::new();
    for text in &arguments.kill {
        if is_numeric(text) {
            let bounds = corners::<D>("--kill", text)?;
            volumes.push(Wall::new("kill volume", Shape::aabb(bounds.min, bounds.max)?));
            continue;
        }
        let mut scene = Scene::new(D::N);
        for body in subject.file.scene().body.iter().filter(|body| body.kind == Kind::Static) {
            scene.body.extend(named_part(body, text, subject)?);
        }
        if scene.body.is_empty() {
            return Err(Failure::new(format!("--kill `{text}`: no static body and nothing in a level has that name")));
        }
        let runner = Runner::<D>::new(&subject.limit.on(SceneFile::from_scene(subject.file.path(), scene)))?;
        for body in runner.world().bodies().filter(|body| body.kind() == BodyKind::Static) {
            volumes.extend(blocking::walls(text, Vec::new(), body)?);
        }
    }
    Ok(volumes)
}

/// A slab from a height down, which reaches as far past the walls as any jump does.
pub fn below<D: SceneDim>(height: f64, walls: &[Wall<D>], metre: f64) -> Result<Wall<D>, Failure> {
    let bounds =
        walls.iter().fold(Aabb::empty(), |all: Aabb<D>, wall| all.union(&wall.shape().bounds().placed(&wall.pose())));
    let (wide, up) = (bounds.grown(bounds.half().max_element() + 1000.0 * metre), D::Vector::axis(1));
    let [min, max] = [(wide.min, wide.min.at(1).min(height - metre)), (wide.max, height)]
        .map(|(corner, y)| corner.across(up) + up * y);
    let slab = Shape::aabb(min, max).map_err(|error| Failure::new(format!("--kill-below: {error}")))?;
    Ok(Wall::new("kill volume", slab))
}

/// A plain solid body of what has the name: the whole body, some of its colliders, or a part of its level.
fn named_part(body: &Body, name: &str, subject: &Subject) -> Result<Option<Body>, Failure> {
    let mut part = Body::new(body.name.clone(), Kind::Static);
    (part.position, part.rotation, part.grid) = (body.position.clone(), body.rotation.clone(), body.grid.clone());
    let is_whole = name_matches(name, &body.name) && !subject.is_level;
    part.collider = body.collider.clone();
    part.collider.retain(|own| own.shape.is_some() && (is_whole || name_matches(name, &own.name)));
    part.collider.iter_mut().for_each(|own| (own.sensor, own.layers, own.collides_with) = (None, None, None));
    if is_whole {
        part.shape = body.shape.clone();
    } else if let Some(mut shape) = body.shape.clone().filter(|shape| shape.path.is_some()) {
        for list in [&mut shape.also_solid, &mut shape.ignore, &mut shape.one_way, &mut shape.sensors] {
            list.clear();
        }
        shape.solid = vec![name.into()];
        match subject.load(&shape) {
            Err(error) if error.kind() == ErrorKind::BadOption => {}
            loaded => part.shape = loaded.map(|_| Some(shape))?,
        }
    }
    Ok((part.shape.is_some() || !part.collider.is_empty()).then_some(part))
}
