//! Scales the static bodies of a scene.

use muro_scene::format::{Body, Numbers, Scene, Shape, ShapeType};

pub fn scene(scene: &mut Scene, factor: f64) {
    let corners = scene.world.iter_mut().flat_map(|world| &mut world.bounds).flatten();
    corners.flatten().for_each(|length| *length *= factor);
    scene.body.iter_mut().for_each(|own| body(own, factor));
}

fn body(body: &mut Body, factor: f64) {
    let spacing = body.grid.iter_mut().flat_map(|grid| all(&mut grid.spacing));
    let region = body.scatter.iter_mut().flat_map(|scatter| &mut scatter.within).flatten();
    body.position
        .iter_mut()
        .flatten()
        .chain(spacing)
        .chain(region)
        .chain(&mut body.within)
        .for_each(|length| *length *= factor);
    body.shape.iter_mut().for_each(|own| shape(own, factor));
    for collider in &mut body.collider {
        collider.position.iter_mut().flatten().for_each(|length| *length *= factor);
        collider.shape.iter_mut().for_each(|own| shape(own, factor));
    }
}

fn shape(own: &mut Shape, factor: f64) {
    if own.r#type == ShapeType::Level {
        own.scale.get_or_insert(1.0);
    }
    let single = [&mut own.radius, &mut own.height, &mut own.scale].into_iter().flatten();
    let lists = [&mut own.from, &mut own.to, &mut own.heights].into_iter().flatten().flatten();
    let points = [&mut own.points, &mut own.vertices].into_iter().flatten().flatten().flatten();
    let sizes = [&mut own.size, &mut own.spacing].into_iter().flatten().flat_map(all);
    single.chain(lists).chain(points).chain(sizes).for_each(|length| *length *= factor);
    own.kinds.iter_mut().flat_map(|kind| &mut kind.shape).for_each(|own| shape(own, factor));
    for part in own.parts.iter_mut().flatten() {
        part.position.iter_mut().flatten().for_each(|length| *length *= factor);
        shape(&mut part.shape, factor);
    }
}

fn all(numbers: &mut Numbers) -> &mut [f64] {
    match numbers {
        Numbers::One(number) => std::slice::from_mut(number),
        Numbers::List(list) => list,
    }
}
