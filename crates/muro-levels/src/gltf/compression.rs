//! Draco and meshopt, each decoded by a library if the crate has its feature.

use super::schema::{Draco, Meshopt, Root};
use crate::error::{ErrorKind, LevelError, Result};
use crate::source::Budget;

/// Each extension, the feature that reads it, and whether this build has that.
const EXTENSIONS: [(&str, &str, bool); 3] = [
    ("KHR_draco_mesh_compression", "draco", cfg!(feature = "draco")),
    ("EXT_meshopt_compression", "meshopt", cfg!(feature = "meshopt")),
    ("KHR_meshopt_compression", "meshopt", cfg!(feature = "meshopt")),
];

/// A decoded Draco mesh.
#[derive(Default)]
pub struct Unpacked {
    /// Three for each triangle.
    pub corners: Vec<u32>,
    /// In the order in which they were asked for, with each point's numbers together.
    pub attributes: Vec<Vec<f32>>,
}

/// Refuses a file that needs a decoder which this build lacks.
pub fn check(root: &Root) -> Result<()> {
    let is_needed = |name: &str| root.extensions_required.iter().any(|needed| needed == name);
    let lacking = EXTENSIONS.into_iter().find(|&(name, _, is_there)| !is_there && is_needed(name));
    lacking.map_or(Ok(()), |(name, feature, _)| Err(missing(name, feature)))
}

fn missing(extension: &str, feature: &str) -> LevelError {
    ErrorKind::Unsupported.error(format!(
        "needs {extension}, and this build of muro-levels lacks the feature `{feature}`: export it without mesh compression"
    ))
}

/// `wanted` has the name of each attribute, and how many numbers it has for a point.
#[cfg(feature = "draco")]
pub fn draco(bytes: &[u8], packed: &Draco, wanted: &[(&str, usize)], budget: &mut Budget) -> Result<Unpacked> {
    use draco_core::{DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};

    use crate::error::malformed;

    /// About what the decoder holds for each face and each point while it works.
    const BYTES_AN_ELEMENT: u64 = 128;

    let (left, mut mesh) = (budget.left() as u64, Mesh::new());
    let limits = DecodeLimits::default().with_max_decoded_bytes(left);
    let limits = limits.with_max_faces(left / BYTES_AN_ELEMENT).with_max_points(left / BYTES_AN_ELEMENT);
    let decoded = MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh);
    decoded.map_err(|error| match error.kind() {
        draco_core::ErrorKind::LimitExceeded => budget.exceeded(),
        _ => malformed(format!("damaged Draco data: {error}")),
    })?;
    budget.spend::<[u32; 3]>(mesh.num_faces())?;
    let corners = mesh.faces().iter().flatten().map(|point| point.0).collect();
    let attribute = |&(name, numbers): &(&str, usize)| {
        let found = packed.attributes.get(name).and_then(|id| mesh.attribute_by_unique_id(id.try_into().ok()?));
        let found = found.filter(|found| usize::from(found.num_components()) == numbers);
        let found = found.ok_or_else(|| malformed(format!("the Draco data lacks the attribute {name}")))?;
        budget.spend::<f32>(mesh.num_points().saturating_mul(numbers))?;
        Ok(found.read_f32s(mesh.num_points(), numbers))
    };
    Ok(Unpacked { corners, attributes: wanted.iter().map(attribute).collect::<Result<_>>()? })
}

#[cfg(not(feature = "draco"))]
pub fn draco(_: &[u8], _: &Draco, _: &[(&str, usize)], _: &mut Budget) -> Result<Unpacked> {
    Err(missing(EXTENSIONS[0].0, EXTENSIONS[0].1))
}

/// The bytes of a buffer view.
#[cfg(feature = "meshopt")]
pub fn meshopt(bytes: &[u8], packed: &Meshopt, budget: &mut Budget) -> Result<Vec<u8>> {
    use meshoptimizer_rs::codec::{self, Filter, Mode};

    let &Meshopt { count, byte_stride: stride, .. } = packed;
    budget.spend::<u8>(count.saturating_mul(stride))?;
    let workspace = &mut meshoptimizer_rs::Workspace::default();
    // The library's own function for buffer views takes only the older of the two extensions.
    let mut decode = || {
        let mut data = match Mode::parse(&packed.mode)? {
            Mode::Attributes => codec::decode_vertex_buffer(count, stride, bytes, workspace)?,
            Mode::Triangles => codec::decode_index_buffer(count, stride, bytes, workspace)?,
            Mode::Indices => codec::decode_index_sequence(count, stride, bytes, workspace)?,
        };
        match packed.filter.as_deref().map_or(Ok(Filter::None), Filter::parse)? {
            Filter::None => {}
            Filter::Octahedral => codec::decode_filter_oct(&mut data, count, stride, workspace)?,
            Filter::Quaternion => codec::decode_filter_quat(&mut data, count, stride, workspace)?,
            Filter::Exponential => codec::decode_filter_exp(&mut data, count, stride, workspace)?,
        }
        Ok(data)
    };
    decode().map_err(|error: meshoptimizer_rs::Error| crate::error::malformed(format!("damaged meshopt data: {error}")))
}

#[cfg(not(feature = "meshopt"))]
pub fn meshopt(_: &[u8], _: &Meshopt, _: &mut Budget) -> Result<Vec<u8>> {
    Err(missing(EXTENSIONS[1].0, EXTENSIONS[1].1))
}
