//! The tree of nodes: which are in the scene, and where.

use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4};

use super::accessor::Buffers;
use super::schema::{Node, Root, item};
use crate::error::{ErrorKind, Result, malformed};
use crate::property::table_from_json;
use crate::warning::listed;
use crate::{Marker, Warning, WarningKind};

/// A node with its place.
pub struct Placed<'a> {
    /// Its index in the file.
    pub index: usize,
    pub node: &'a Node,
    /// The position of its parent in the same list.
    pub parent: Option<usize>,
    pub transform: DAffine3,
}

/// The nodes of the scene called `wanted`, or else of the default one, parents first.
pub fn of_scene<'a>(root: &'a Root, wanted: Option<&str>, warnings: &mut Vec<Warning>) -> Result<Vec<Placed<'a>>> {
    let name = |index: usize| root.scenes[index].name.as_str().map_or_else(|| index.to_string(), String::from);
    let all = || 0..root.scenes.len();
    let chosen = match wanted {
        None if root.scenes.is_empty() => return without_scenes(root),
        None => root.scene.unwrap_or(0),
        Some(wanted) => {
            let named = all().find(|&index| name(index).to_lowercase() == wanted.to_lowercase());
            named.or(wanted.parse().ok().filter(|index| all().contains(index))).ok_or_else(|| {
                let known = listed(all().map(name)).unwrap_or("none".into());
                ErrorKind::BadOption.error(format!("scene: there is no scene `{wanted}`; the file has {known}"))
            })?
        }
    };
    let tops = &item(&root.scenes, chosen, "scene")?.nodes;
    let others = all().filter(|&index| wanted.is_none() && index != chosen && !root.scenes[index].nodes.is_empty());
    warnings.extend(listed(others.map(name)).map(|others| {
        let read = name(chosen);
        WarningKind::Unread
            .warning(format!("only the scene `{read}` is read, and not {others}: pick one with the option `scene`"))
    }));
    place(root, tops)
}

/// Every node is placed, unless it has no root above it.
fn without_scenes(root: &Root) -> Result<Vec<Placed<'_>>> {
    let mut children: Vec<usize> = root.nodes.iter().flat_map(|node| &node.children).copied().collect();
    children.sort_unstable();
    let tops: Vec<_> = (0..root.nodes.len()).filter(|index| children.binary_search(index).is_err()).collect();
    let (placed, mut is_placed) = (place(root, &tops)?, vec![false; root.nodes.len()]);
    placed.iter().for_each(|own| is_placed[own.index] = true);
    match is_placed.iter().position(|&is_placed| !is_placed) {
        Some(index) => Err(malformed(format!("node {index} is part of a cycle, or hangs from one"))),
        None => Ok(placed),
    }
}

/// Some nodes and all that hang from them, parents first.
pub fn place<'a>(root: &'a Root, tops: &[usize]) -> Result<Vec<Placed<'a>>> {
    let mut pending: Vec<_> = tops.iter().rev().map(|&index| (index, None)).collect();
    let (mut placed, mut visited) = (Vec::<Placed<'a>>::new(), std::collections::BTreeSet::new());
    while let Some((index, parent)) = pending.pop() {
        let node = item(&root.nodes, index, "node")?;
        if !visited.insert(index) {
            return Err(malformed(format!("node {index} is part of a cycle, or has two parents")));
        }
        let transform = parent.map_or(DAffine3::IDENTITY, |parent: usize| placed[parent].transform)
            * match &node.matrix {
                Some(matrix) => DAffine3::from_mat4(DMat4::from_cols_array(matrix)),
                None => compose(node.translation, node.rotation, node.scale),
            };
        pending.extend(node.children.iter().rev().map(|&child| (child, Some(placed.len()))));
        placed.push(Placed { index, node, parent, transform });
    }
    Ok(placed)
}

fn compose(translation: [f64; 3], rotation: Option<[f64; 4]>, scale: Option<[f64; 3]>) -> DAffine3 {
    let rotation = rotation.map_or(DQuat::IDENTITY, |rotation| unit_quaternion(rotation.into()));
    DAffine3::from_scale_rotation_translation(scale.map_or(DVec3::ONE, DVec3::from), rotation, translation.into())
}

fn unit_quaternion(components: DVec4) -> DQuat {
    components.try_normalize().map_or(DQuat::IDENTITY, DQuat::from_vec4)
}

/// A named node without a mesh is a marker.
pub fn marker(&Placed { node, transform, .. }: &Placed<'_>, holds_geometry: bool) -> Option<Marker> {
    let name = node.name.clone().filter(|name| !name.is_empty() && node.mesh.is_none())?;
    let rotation = unit_quaternion(transform.to_scale_rotation_translation().1.into());
    let properties = table_from_json(&node.extras);
    Some(Marker { name, position: transform.translation, rotation, properties, holds_geometry })
}

/// The node's own copies of its mesh: one, unless it uses `EXT_mesh_gpu_instancing`.
pub fn instances(node: &Node, buffers: &mut Buffers<'_, '_>) -> Result<Vec<DAffine3>> {
    let Some(instancing) = &node.extensions.instancing else { return Ok(vec![DAffine3::IDENTITY]) };
    let attribute = |name: &str| instancing.attributes.get(name).copied();
    let translations = attribute("TRANSLATION").map_or(Ok(vec![]), |index| buffers.read(index))?;
    let rotations = attribute("ROTATION").map_or(Ok(vec![]), |index| buffers.read(index))?;
    let scales = attribute("SCALE").map_or(Ok(vec![]), |index| buffers.read(index))?;
    let count = translations.len().max(rotations.len()).max(scales.len()).max(1);
    buffers.source.budget.spend::<DAffine3>(count)?;
    let instance = |at| {
        compose(translations.get(at).copied().unwrap_or_default(), rotations.get(at).copied(), scales.get(at).copied())
    };
    Ok((0..count).map(instance).collect())
}
