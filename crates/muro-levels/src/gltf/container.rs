//! The outside of a glTF file: the GLB container, the version and the list of extensions.

use super::schema::{Header, Root};
use crate::error::{ErrorKind, Result, malformed};
use crate::json::parse_json;
use crate::warning::listed;
use crate::{Warning, WarningKind};

/// How the names begin of the extensions that are read, and of those that leave collision alone.
#[rustfmt::skip]
const KNOWN_EXTENSIONS: &[&str] = &[
    "KHR_physics_rigid_bodies", "KHR_implicit_shapes", "OMI_physics_body", "OMI_physics_shape", "OMI_physics_joint",
    "OMI_physics_gravity", "KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression",
    "EXT_mesh_gpu_instancing", "KHR_mesh_quantization", "KHR_materials_", "KHR_texture_", "EXT_texture_", "MSFT_texture_",
    "MSFT_packing_", "ADOBE_materials_", "EXT_materials_", "KHR_techniques_", "KHR_lights_", "EXT_lights_", "KHR_xmp",
    "KHR_audio", "KHR_animation_pointer", "KHR_node_", "KHR_interactivity", "EXT_mesh_features", "EXT_instance_features",
    "EXT_structural_metadata", "MSFT_lod", "GODOT_single_root",
];

/// The JSON chunk and the binary chunk.
pub fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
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

pub fn parse_root(json: &[u8]) -> Result<Root> {
    let header: Header = parse_json(json).map_err(|error| error.within("not glTF"))?;
    let version = header.asset.version.to_string();
    if !(header.asset.version.is_null() || version.trim_matches('"').split('.').next() == Some("2")) {
        return Err(ErrorKind::Unsupported.error(format!("is glTF version {version}; only 2 is supported")));
    }
    if let Some(least) = header.asset.min_version.filter(|least| least != "2.0") {
        return Err(ErrorKind::Unsupported.error(format!("needs glTF version {least}; only 2.0 is supported")));
    }
    parse_json(json)
}

pub fn unread_extensions(root: &Root) -> Option<Warning> {
    let all = root.extensions_required.iter().map(String::as_str);
    let all = all.chain(root.extensions_used.as_array().into_iter().flatten().filter_map(|name| name.as_str()));
    let names = listed(all.filter(|name| !KNOWN_EXTENSIONS.iter().any(|known| name.starts_with(known))))?;
    Some(WarningKind::Unread.warning(format!(
        "extensions are not read ({names}), so any walls that they add are missing: export those as meshes"
    )))
}
