//! What of a scene blocks the probe, which is on the layer `default` and meets every layer.

use muro::{Body, Collider, Dim, Error, Shape, TileKind};
use muro_audit::Wall;
use muro_scene::format::{self, Kind};

/// The bit of the layer `default`.
const PROBE_LAYER: u64 = 1;

/// Whether a body is worth building. [`walls`] has the last word on one with colliders.
pub fn may_block(body: &format::Body) -> bool {
    let accepts = body.collides_with.as_ref().is_none_or(|layers| layers.iter().any(|layer| layer == "default"));
    let is_on_a_layer = body.layers.as_ref().is_none_or(|layers| !layers.is_empty());
    let blocks = body.sensor != Some(true) && accepts && is_on_a_layer;
    body.kind == Kind::Static && body.enabled != Some(false) && (blocks || !body.collider.is_empty())
}

/// The walls of a static body. `part_names` are for its own shape, each with the first part that has it.
pub fn walls<D: Dim>(name: &str, part_names: Vec<(u64, String)>, body: &Body<D>) -> Result<Vec<Wall<D>>, Error> {
    let mut walls = Vec::new();
    if let Some(shape) = own_shape(body)? {
        let wall = Wall::new(name, shape).at(body.pose());
        walls.push(part_names.into_iter().fold(wall, |wall, (first, name)| wall.name_parts_from(first, name)));
    }
    for collider in body.colliders().iter().filter(|collider| blocks(body, Some(collider))) {
        // A one-way side is in the body's frame, so the wall must have that frame too.
        let placed = collider.shape().map(|shape| Shape::compound([(shape.clone(), collider.pose())])).transpose()?;
        walls.extend(placed.map(|shape| Wall::new(name, shape).at(body.pose())));
    }
    Ok(walls.into_iter().map(|wall| body.one_way().into_iter().fold(wall, Wall::one_way)).collect())
}

/// A grid comes without the tiles that let the probe through.
fn own_shape<D: Dim>(body: &Body<D>) -> Result<Option<Shape<D>>, Error> {
    let Some(tiles) = body.shape().tiles().filter(|_| !body.colliders().is_empty()) else {
        return Ok((!body.is_shapeless() && blocks(body, None)).then(|| body.shape().clone()));
    };
    let mut kept = tiles.clone();
    for (cell, kind) in tiles.cells() {
        if !blocks(body, body.colliders().iter().find(|collider| collider.tile_kind() == Some(kind))) {
            kept.set(cell, TileKind::EMPTY)?;
        }
    }
    let is_empty = kept.cells().next().is_none();
    Ok((!is_empty).then(|| kept.into()))
}

/// `None` is the body's own shape.
fn blocks<D: Dim>(body: &Body<D>, collider: Option<&Collider<D>>) -> bool {
    !collider.and_then(Collider::sensor).unwrap_or(body.is_sensor())
        && collider.and_then(Collider::layers).unwrap_or(body.layers()) != 0
        && collider.and_then(Collider::collides_with).unwrap_or(body.collides_with()) & PROBE_LAYER != 0
}
