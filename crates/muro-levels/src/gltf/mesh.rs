//! The triangles of a glTF mesh.

use glam::DVec3;

use super::accessor::{Buffers, whole_index};
use super::schema::{Mesh, Primitive};
use super::skin::Skin;
use crate::error::{Result, malformed};
use crate::model::surface::Surface;

const TRIANGLES: u32 = 4;
const STRIP: u32 = 5;
const FAN: u32 = 6;

/// A primitive's triangles in the space of its mesh, and the name of its material.
pub type Painted<'a> = (Surface, &'a str);

/// The primitives that have triangles: points and lines block nothing.
pub fn surfaces<'a>(
    mesh: &Mesh,
    weights: &[f64],
    skin: Option<&Skin>,
    buffers: &mut Buffers<'a, '_>,
) -> Result<Vec<Painted<'a>>> {
    let mut surfaces = Vec::new();
    // A mesh's primitives often share one list of vertices, of which each uses a little.
    let (mut read, mut vertices) = (None, Vec::new());
    buffers.source.budget.spend::<Painted<'_>>(mesh.primitives.len())?;
    for primitive in &mesh.primitives {
        let mut mode = primitive.mode.unwrap_or(TRIANGLES);
        let Some(position) = primitive.attributes.get("POSITION").filter(|_| mode >= TRIANGLES) else { continue };
        let unpacked = buffers.unpack(primitive, position)?;
        let wanted = (primitive.targets.is_empty() && skin.is_none() && unpacked.is_none()).then_some(position);
        if wanted.is_none() || wanted != read {
            (read, vertices) = (wanted, morphed(primitive, position, weights, buffers)?);
            skin.map(|skin| skin.pose(primitive, &mut vertices, buffers)).transpose()?;
        }
        let corner = |index: f64| whole_index(index, vertices.len()).map(|index| index as u32);
        let mut corners: Vec<u32> = match (unpacked, primitive.indices) {
            (Some(corners), _) => {
                mode = TRIANGLES;
                corners.into_iter().map(|index| corner(index.into())).collect::<Result<_>>()?
            }
            (None, Some(indices)) => {
                buffers.read(indices)?.into_iter().map(|[index]| corner(index)).collect::<Result<_>>()?
            }
            (None, None) => (0..vertices.len() as u32).collect(),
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
        surfaces.push((Surface { vertices, triangles }, material.unwrap_or_default()));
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
        let Some(offsets) = target.get("POSITION").filter(|_| weight != 0.0) else { continue };
        for (vertex, offset) in vertices.iter_mut().zip(buffers.read::<3>(offsets)?) {
            *vertex += DVec3::from(offset) * weight;
        }
    }
    Ok(vertices)
}
