//! Meshes that follow joints.

use glam::{DAffine3, DMat4, DVec3};
use serde::Deserialize;

use super::accessor::{Buffers, whole_index};
use super::schema::Primitive;
use crate::error::{Result, malformed};

/// A joint whose matrix differs from the identity by less than this is where it was bound. Files store 32-bit floats.
const AT_REST: f64 = 1e-4;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Definition {
    joints: Vec<usize>,
    inverse_bind_matrices: Option<usize>,
}

/// For each joint, the way from the bind pose to the level's space.
pub struct Skin(Vec<DAffine3>);

impl Skin {
    /// `transforms` has an entry for each node of the file, which is filled if the node is in the scene.
    pub fn read(
        index: &serde_json::Value,
        transforms: &[Option<DAffine3>],
        buffers: &mut Buffers<'_, '_>,
    ) -> Result<Self> {
        let skin = index.as_f64().and_then(|index| buffers.root.skins.get(index as usize));
        let skin = Definition::deserialize(skin.ok_or_else(|| malformed(format!("there is no skin {index}")))?);
        let skin = skin.map_err(|error| malformed(format!("skin {index}: {error}")))?;
        buffers.source.budget.spend::<DAffine3>(skin.joints.len())?;
        let unbind = skin.inverse_bind_matrices.map_or(Ok(Vec::new()), |accessor| buffers.read::<16>(accessor))?;
        let joint = |(at, &node): (usize, &usize)| {
            let placed = transforms.get(node).copied().flatten();
            let placed =
                placed.ok_or_else(|| malformed(format!("skin {index}: its joint {node} is not in the scene")))?;
            Ok(unbind.get(at).map_or(placed, |matrix| placed * DAffine3::from_mat4(DMat4::from_cols_array(matrix))))
        };
        skin.joints.iter().enumerate().map(joint).collect::<Result<_>>().map(Self)
    }

    pub fn is_at_rest(&self) -> bool {
        self.0.iter().all(|joint| joint.abs_diff_eq(DAffine3::IDENTITY, AT_REST))
    }

    /// Moves each vertex to the weighted mean of where its joints take it.
    pub fn pose(&self, primitive: &Primitive, vertices: &mut [DVec3], buffers: &mut Buffers<'_, '_>) -> Result<()> {
        let mut sums = vec![(DVec3::ZERO, 0.0); vertices.len()];
        for set in 0.. {
            let accessors = ["JOINTS", "WEIGHTS"].map(|name| primitive.attributes.get(&format!("{name}_{set}")));
            let [Some(joints), Some(weights)] = accessors else { break };
            let influences = buffers.read::<4>(joints)?.into_iter().zip(buffers.read::<4>(weights)?);
            for ((sum, &vertex), (joints, weights)) in sums.iter_mut().zip(&*vertices).zip(influences) {
                for (joint, weight) in joints.into_iter().zip(weights).filter(|(_, weight)| *weight != 0.0) {
                    sum.0 += self.0[whole_index(joint, self.0.len())?].transform_point3(vertex) * weight;
                    sum.1 += weight;
                }
            }
        }
        for (vertex, (sum, weight)) in vertices.iter_mut().zip(sums).filter(|(_, sum)| sum.1 > 0.0) {
            *vertex = sum / weight;
        }
        Ok(())
    }
}
