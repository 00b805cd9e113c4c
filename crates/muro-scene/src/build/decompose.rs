//! Meshes that are cut into convex parts, if the crate is built to do so.

use muro::glam::DVec3;
use muro::{D3, Shape};
use muro_levels::Model;

use crate::format;
use crate::mistake::{Result, ensure, only_keys};

const MISSING: &str = "this build cannot decompose meshes: it lacks the `decompose` feature of muro-scene";

pub(super) fn check_keys(shape: &format::Shape) -> Result<()> {
    if shape.decompose != Some(true) {
        return only_keys(shape, "a shape without `decompose = true`", |key| {
            !matches!(key, "resolution" | "concavity")
        });
    }
    ensure(cfg!(feature = "decompose"), "decompose", MISSING)?;
    ensure(shape.resolution.is_none_or(|own| (8..=128).contains(&own)), "resolution", "must be from 8 to 128")?;
    ensure(shape.concavity.is_none_or(|own| own > 0.0 && own <= 1.0), "concavity", "must be above 0 and at most 1")
}

#[cfg(feature = "decompose")]
fn decomposer(shape: &format::Shape) -> muro_levels::Decomposer {
    use muro_levels::Decomposer;
    let decomposer = shape.resolution.into_iter().fold(Decomposer::new(), Decomposer::resolution);
    shape.concavity.into_iter().fold(decomposer, Decomposer::concavity)
}

#[cfg(feature = "decompose")]
pub(crate) fn mesh(
    shape: &format::Shape,
    vertices: Vec<DVec3>,
    triangles: impl Iterator<Item = [u32; 3]>,
) -> Result<Shape<D3>> {
    Ok(decomposer(shape).mesh(vertices, triangles)?)
}

#[cfg(feature = "decompose")]
pub(crate) fn model(shape: &format::Shape, model: &Model) -> Result<Shape<D3>> {
    Ok(decomposer(shape).model(model)?)
}

#[cfg(not(feature = "decompose"))]
pub(crate) fn mesh(_: &format::Shape, _: Vec<DVec3>, _: impl Iterator<Item = [u32; 3]>) -> Result<Shape<D3>> {
    Err(crate::mistake::Mistake::new("", MISSING))
}

#[cfg(not(feature = "decompose"))]
pub(crate) fn model(_: &format::Shape, _: &Model) -> Result<Shape<D3>> {
    Err(crate::mistake::Mistake::new("", MISSING))
}
