//! The colliders of `KHR_physics_rigid_bodies` with `KHR_implicit_shapes`, and of `OMI_physics_body` with
//! `OMI_physics_shape`.
//!
//! Both are drafts whose keys have changed over time, so they are read value by value, and a collider that cannot be
//! read does not fail the load.

use glam::DVec3;
use serde_json::Value;

use super::schema::{Node, Root, index};
use super::solids;
use crate::error::{Result, malformed};
use crate::model::surface::Surface;

/// A collider's or trigger's form, in the space of its node.
pub enum Form {
    Solid(Surface),
    /// It is endless along x or z where it has no size.
    Plane([Option<f64>; 2]),
    Mesh {
        index: usize,
        as_hull: bool,
    },
    /// The meshes of a node and of all that hang from it.
    Node {
        index: usize,
        as_hull: bool,
    },
}

/// Whether the node makes a body that moves by itself or is a trigger, if it makes a body at all.
pub fn is_loose(node: &Node) -> Option<bool> {
    let (khr, omi) = (&node.extensions.khr_body["motion"], &node.extensions.omi_body);
    let kind = omi["motion"]["type"].as_str().or(omi["type"].as_str());
    let by_omi = kind.map(|kind| !matches!(kind, "static" | "kinematic"));
    khr.is_object().then(|| khr["isKinematic"] != true).or(by_omi)
}

pub fn has_collider(node: &Node) -> bool {
    [&node.extensions.khr_body, &node.extensions.omi_body].iter().any(|body| body.get("collider").is_some())
}

/// The node's colliders and triggers, each with whether it is a trigger.
pub fn forms(root: &Root, node: &Node) -> Vec<(Result<Form>, bool)> {
    let (own, mut forms) = (&node.extensions, Vec::new());
    for (key, is_trigger) in [("collider", false), ("trigger", true)] {
        // One that only gathers other nodes has no form of its own.
        let (khr, omi) = (&own.khr_body[key], &own.omi_body[key]);
        let geometry = khr.get("geometry").or(khr.get("shape").map(|_| khr));
        let form = geometry.map(|geometry| khr_geometry(root, geometry));
        let form = form.or_else(|| Some(omi_shape(root, omi.get("shape").filter(|&index| *index != -1)?)));
        forms.extend(form.map(|form| (form, is_trigger)));
    }
    forms.extend(own.omi_shape.get("shape").map(|index| (omi_shape(root, index), false)));
    forms
}

fn khr_geometry(root: &Root, geometry: &Value) -> Result<Form> {
    let as_hull = geometry["convexHull"] == true;
    if let Some(mesh) = geometry.get("mesh") {
        return Ok(Form::Mesh { index: index(mesh)?, as_hull });
    }
    if let Some(node) = geometry.get("node") {
        return Ok(Form::Node { index: index(node)?, as_hull });
    }
    let (kind, keys) = shape(root, "KHR_implicit_shapes", &geometry["shape"])?;
    let round = || Ok((length(keys, "height", 0.5)?, radii(keys, 0.25)?));
    match kind {
        "capsule" => round().map(|(height, radii)| Form::Solid(solids::capsule(height, radii))),
        "cylinder" => round().map(|(height, radii)| Form::Solid(solids::cylinder(height, radii))),
        "plane" => {
            let size = |key| keys.get(key).map(|_| length(keys, key, 0.0)).transpose();
            Ok(Form::Plane([size("sizeX")?, size("sizeZ")?]))
        }
        _ => box_or_sphere(kind, keys),
    }
}

fn omi_shape(root: &Root, which: &Value) -> Result<Form> {
    let (kind, keys) = shape(root, "OMI_physics_shape", which)?;
    let radius = length(keys, "radius", 0.5)?;
    Ok(match kind {
        // With one `radius`, as Godot writes it, the height includes the caps.
        "capsule" if keys.get("radius").is_some() => {
            Form::Solid(solids::capsule((length(keys, "height", 2.0)? - 2.0 * radius).max(0.0), [radius; 2]))
        }
        "capsule" => Form::Solid(solids::capsule(length(keys, "height", 1.0)?, radii(keys, radius)?)),
        "cylinder" => Form::Solid(solids::cylinder(length(keys, "height", 2.0)?, radii(keys, radius)?)),
        "convex" | "trimesh" => Form::Mesh { index: index(&keys["mesh"])?, as_hull: kind == "convex" },
        _ => box_or_sphere(kind, keys)?,
    })
}

fn box_or_sphere(kind: &str, keys: &Value) -> Result<Form> {
    match kind {
        "sphere" => Ok(Form::Solid(solids::capsule(0.0, [length(keys, "radius", 0.5)?; 2]))),
        "box" => {
            let size = keys.get("size").map_or(Some([1.0; 3]), |size| serde::Deserialize::deserialize(size).ok());
            let size = size.map(DVec3::from_array).filter(|size| size.min_element() >= 0.0);
            Ok(Form::Solid(solids::cuboid(size.ok_or_else(|| malformed("a box's size must be three lengths"))?)))
        }
        _ => Err(malformed(format!("a shape of type `{kind}` is not supported"))),
    }
}

/// The type of one of the shapes that an extension lists, and the keys for that type.
fn shape<'a>(root: &'a Root, extension: &str, which: &Value) -> Result<(&'a str, &'a Value)> {
    let shape = root.extensions[extension]["shapes"].get(index(which)?);
    let shape = shape.ok_or_else(|| malformed(format!("{extension} has no shape {which}")))?;
    let kind = shape["type"].as_str().unwrap_or_default();
    Ok((kind, shape.get(kind).unwrap_or(shape)))
}

fn length(keys: &Value, key: &str, default: f64) -> Result<f64> {
    let length = keys.get(key).map_or(Some(default), Value::as_f64).filter(|length| *length >= 0.0);
    length.ok_or_else(|| malformed(format!("`{key}` must be a length")))
}

/// At the bottom and at the top.
fn radii(keys: &Value, default: f64) -> Result<[f64; 2]> {
    Ok([length(keys, "radiusBottom", default)?, length(keys, "radiusTop", default)?])
}
