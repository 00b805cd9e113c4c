//! glTF 2.0, as JSON or in the binary GLB container.

mod accessor;
mod schema;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::Path;

use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4};

use self::accessor::{Buffers, whole_index};
use self::schema::{Header, Mesh, Node, Primitive, Root, item};
use crate::error::{ErrorKind, Result, malformed};
use crate::json::parse_json;
use crate::model::{Marker, ModelDraft, Part};
use crate::property::table_from_json;
use crate::source::Source;

pub(crate) const MAGIC: &[u8] = b"glTF";

/// Extensions that change how triangles are stored. Any other, required or not, leaves collision alone.
const COMPRESSIONS: [&str; 3] = ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"];

const TRIANGLES: u32 = 4;
const STRIP: u32 = 5;
const FAN: u32 = 6;

pub(crate) fn read(path: &Path, bytes: &[u8], source: &mut Source<'_>) -> Result<ModelDraft> {
    let (json, binary_chunk) = if bytes.starts_with(MAGIC) { split_glb(bytes)? } else { (bytes, None) };
    source.budget.spend_on_json(json)?;
    let root = parse_root(json)?;
    let mut buffers = Buffers { root: &root, path, binary_chunk, source, loaded: BTreeMap::new() };
    let mut model = ModelDraft::default();
    let loose: Vec<Node> = (0..root.meshes.len()).map(|mesh| Node { mesh: Some(mesh), ..Node::default() }).collect();
    // A file without nodes is a library of meshes, each at the origin.
    let placed = if root.nodes.is_empty() {
        loose.iter().map(|node| (node, DAffine3::IDENTITY)).collect()
    } else {
        place_nodes(&root)?
    };
    let mut meshes = BTreeMap::new();
    for (node, transform) in placed {
        let name = node.name.as_deref().unwrap_or_default();
        let Some(index) = node.mesh else {
            model.markers.extend((!name.is_empty()).then(|| marker(name, node, transform)));
            continue;
        };
        let mesh = item(&root.meshes, index, "mesh")?;
        let weights = node.weights.as_ref().unwrap_or(&mesh.weights);
        // Each instance goes through its mesh's weights and name, even if the mesh has no triangles.
        buffers.source.budget.spend::<u8>(size_of_val(&weights[..]) + mesh.name.as_ref().map_or(0, String::len))?;
        let surfaces = match meshes.entry((index, weights.iter().map(|weight| weight.to_bits()).collect::<Vec<_>>())) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => slot.insert(
                surfaces(mesh, weights, &mut buffers).map_err(|error| error.within(format_args!("mesh {index}")))?,
            ),
        };
        // The specification has a skinned mesh ignore its node's transform.
        let transform = if node.skin.is_some() { DAffine3::IDENTITY } else { transform };
        let instances = instances(node, &mut buffers)?;
        let mesh_name = mesh.name.clone().unwrap_or_else(|| format!("mesh {index}"));
        for surface in surfaces {
            let bytes = size_of_val(&surface.vertices[..]) + size_of_val(&surface.triangles[..]);
            let names = size_of::<Part>() + name.len() + 2 * mesh_name.len() + surface.material.len();
            buffers.source.budget.spend::<u8>(bytes.max(1).saturating_mul(instances.len()).saturating_add(names))?;
            instances.iter().for_each(|&instance| surface.add_to(&mut model, transform * instance));
            model.end_part(name, &mesh_name, surface.material);
        }
    }
    Ok(model)
}

/// The JSON chunk and the binary chunk.
fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let cut = || malformed(format!("the GLB file is cut short: it ends after {} bytes", bytes.len()));
    let word = |from: &[u8], at: usize| {
        from.get(at..).and_then(<[u8]>::first_chunk).map(|word| u32::from_le_bytes(*word) as usize).ok_or_else(cut)
    };
    if word(bytes, 4)? != 2 {
        return Err(ErrorKind::Unsupported.error(format!("is GLB version {}; only 2 is supported", word(bytes, 4)?)));
    }
    let mut rest = bytes.get(12..word(bytes, 8)?).ok_or_else(cut)?;
    let (mut json, mut binary) = (None, None);
    while rest.len() >= 8 {
        let (chunk, after) = rest[8..].split_at_checked(word(rest, 0)?).ok_or_else(cut)?;
        match &rest[4..8] {
            // Some exporters pad the JSON with zeros instead of spaces.
            b"JSON" => json = json.or(chunk.split(|&byte| byte == 0).next()),
            b"BIN\0" => binary = binary.or(Some(chunk)),
            _ => {}
        }
        rest = after;
    }
    Ok((json.ok_or_else(|| malformed("the GLB file has no JSON chunk"))?, binary))
}

fn parse_root(json: &[u8]) -> Result<Root> {
    let header: Header = parse_json(json).map_err(|error| error.within("not glTF"))?;
    let version = header.asset.version.to_string();
    if !(header.asset.version.is_null() || version.trim_matches('"').split('.').next() == Some("2")) {
        return Err(ErrorKind::Unsupported.error(format!("is glTF version {version}; only 2 is supported")));
    }
    if let Some(least) = header.asset.min_version.filter(|least| least != "2.0") {
        return Err(ErrorKind::Unsupported.error(format!("needs glTF version {least}; only 2.0 is supported")));
    }
    let root: Root = parse_json(json)?;
    match root.extensions_required.iter().find(|name| COMPRESSIONS.contains(&name.as_str())) {
        Some(name) => Err(ErrorKind::Unsupported.error(format!("needs {name}: export it without mesh compression"))),
        None => Ok(root),
    }
}

/// The nodes of the default scene with their transforms to the level's space, parents first.
fn place_nodes(root: &Root) -> Result<Vec<(&Node, DAffine3)>> {
    let tops = if root.scenes.is_empty() {
        let mut children: Vec<usize> = root.nodes.iter().flat_map(|node| &node.children).copied().collect();
        children.sort_unstable();
        (0..root.nodes.len()).filter(|index| children.binary_search(index).is_err()).collect()
    } else {
        item(&root.scenes, root.scene.unwrap_or(0), "scene")?.nodes.clone()
    };
    let mut pending: Vec<_> = tops.into_iter().rev().map(|index| (index, DAffine3::IDENTITY)).collect();
    let (mut placed, mut visited) = (Vec::new(), vec![false; root.nodes.len()]);
    while let Some((index, parent)) = pending.pop() {
        let node = item(&root.nodes, index, "node")?;
        if std::mem::replace(&mut visited[index], true) {
            return Err(malformed(format!("node {index} is part of a cycle, or has two parents")));
        }
        let transform = parent
            * match &node.matrix {
                Some(matrix) => DAffine3::from_mat4(DMat4::from_cols_array(matrix)),
                None => compose(node.translation, node.rotation, node.scale),
            };
        placed.push((node, transform));
        pending.extend(node.children.iter().rev().map(|&child| (child, transform)));
    }
    // Without scenes every node is placed, unless it has no root above it.
    match visited.iter().position(|&visited| !visited).filter(|_| root.scenes.is_empty()) {
        Some(index) => Err(malformed(format!("node {index} is part of a cycle, or hangs from one"))),
        None => Ok(placed),
    }
}

fn compose(translation: [f64; 3], rotation: Option<[f64; 4]>, scale: Option<[f64; 3]>) -> DAffine3 {
    let rotation = rotation.map_or(DQuat::IDENTITY, |rotation| unit_quaternion(rotation.into()));
    DAffine3::from_scale_rotation_translation(scale.map_or(DVec3::ONE, DVec3::from), rotation, translation.into())
}

fn unit_quaternion(components: DVec4) -> DQuat {
    components.try_normalize().map_or(DQuat::IDENTITY, DQuat::from_vec4)
}

fn marker(name: &str, node: &Node, transform: DAffine3) -> Marker {
    let rotation = unit_quaternion(transform.to_scale_rotation_translation().1.into());
    Marker { name: name.into(), position: transform.translation, rotation, properties: table_from_json(&node.extras) }
}

/// The node's own copies of its mesh: one, unless it uses `EXT_mesh_gpu_instancing`.
fn instances(node: &Node, buffers: &mut Buffers<'_, '_>) -> Result<Vec<DAffine3>> {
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

/// A primitive's triangles, in the space of its mesh.
struct Surface<'a> {
    vertices: Vec<DVec3>,
    triangles: Vec<[u32; 3]>,
    material: &'a str,
}

impl Surface<'_> {
    fn add_to(&self, model: &mut ModelDraft, transform: DAffine3) {
        // More vertices than a `u32` can number are refused when the model is finished.
        let first = model.vertices.len() as u32;
        let mirrored = transform.matrix3.determinant() < 0.0;
        model.vertices.extend(self.vertices.iter().map(|&vertex| transform.transform_point3(vertex)));
        let wound = self.triangles.iter().map(|&[a, b, c]| if mirrored { [a, c, b] } else { [a, b, c] });
        model.triangles.extend(wound.map(|triangle| triangle.map(|index| index.wrapping_add(first))));
    }
}

/// The primitives that have triangles: points and lines block nothing.
fn surfaces<'a>(mesh: &Mesh, weights: &[f64], buffers: &mut Buffers<'a, '_>) -> Result<Vec<Surface<'a>>> {
    let mut surfaces = Vec::new();
    // A mesh's primitives often share one list of vertices, of which each uses a little.
    let (mut read, mut vertices) = (None, Vec::new());
    buffers.source.budget.spend::<Surface<'_>>(mesh.primitives.len())?;
    for primitive in &mesh.primitives {
        let mode = primitive.mode.unwrap_or(TRIANGLES);
        let Some(position) = primitive.attributes.position.filter(|_| mode >= TRIANGLES) else { continue };
        let wanted = primitive.targets.is_empty().then_some(position);
        if wanted.is_none() || wanted != read {
            (read, vertices) = (wanted, morphed(primitive, position, weights, buffers)?);
        }
        let mut corners: Vec<u32> = match primitive.indices {
            Some(indices) => {
                let corner = |[index]: [f64; 1]| whole_index(index, vertices.len()).map(|index| index as u32);
                buffers.read(indices)?.into_iter().map(corner).collect::<Result<_>>()?
            }
            None => (0..vertices.len() as u32).collect(),
        };
        let vertices = used_vertices(&vertices, &mut corners);
        buffers.source.budget.spend::<DVec3>(vertices.len())?;
        let triangles = match mode {
            TRIANGLES => corners.as_chunks().0.to_vec(),
            STRIP => corners
                .windows(3)
                .enumerate()
                .map(|(at, three)| [three[0], three[1 + at % 2], three[2 - at % 2]])
                .collect(),
            FAN => corners.windows(2).skip(1).map(|edge| [edge[0], edge[1], corners[0]]).collect(),
            _ => return Err(malformed(format!("{mode} is not a primitive mode"))),
        };
        let material = primitive.material.and_then(|index| buffers.root.materials.get(index)?.name.as_deref());
        surfaces.push(Surface { vertices, triangles, material: material.unwrap_or_default() });
    }
    Ok(surfaces)
}

/// A copy of the vertices. If there are more of them than corners, it has only those in use, and the corners are
/// renumbered.
fn used_vertices(vertices: &[DVec3], corners: &mut [u32]) -> Vec<DVec3> {
    if vertices.len() <= corners.len() {
        return vertices.to_vec();
    }
    let mut used = corners.to_vec();
    used.sort_unstable();
    used.dedup();
    corners.iter_mut().for_each(|corner| *corner = used.partition_point(|other| other < corner) as u32);
    used.into_iter().map(|index| vertices[index as usize]).collect()
}

/// The positions with the morph targets applied at their default weights, as a viewer shows them at rest.
fn morphed(
    primitive: &Primitive,
    position: usize,
    weights: &[f64],
    buffers: &mut Buffers<'_, '_>,
) -> Result<Vec<DVec3>> {
    let mut vertices: Vec<DVec3> = buffers.read::<3>(position)?.into_iter().map(DVec3::from).collect();
    for (target, &weight) in primitive.targets.iter().zip(weights) {
        let Some(offsets) = target.position.filter(|_| weight != 0.0) else { continue };
        for (vertex, offset) in vertices.iter_mut().zip(buffers.read::<3>(offsets)?) {
            *vertex += DVec3::from(offset) * weight;
        }
    }
    Ok(vertices)
}
