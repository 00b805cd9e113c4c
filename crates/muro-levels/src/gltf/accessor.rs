//! Reads arrays of numbers out of glTF's buffers.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::Path;

use super::compression;
use super::schema::{Accessor, Primitive, Root, item};
use crate::error::{Result, malformed};
use crate::source::{Source, decode_base64};

/// The buffers of a file, each loaded when first needed: one that holds only images may be missing.
pub struct Buffers<'a, 'b> {
    pub root: &'a Root,
    path: &'a Path,
    binary_chunk: Option<&'a [u8]>,
    pub source: &'a mut Source<'b>,
    loaded: BTreeMap<usize, Cow<'a, [u8]>>,
    /// The buffer views that meshopt has decoded.
    views: BTreeMap<usize, Vec<u8>>,
    /// The numbers of the accessors of the primitive that Draco decoded last.
    unpacked: BTreeMap<usize, Vec<f32>>,
}

/// Where an array lies, and how its numbers are stored.
struct Array {
    view: usize,
    offset: usize,
    count: usize,
    component_type: u32,
    normalized: bool,
}

impl<'a, 'b> Buffers<'a, 'b> {
    pub fn new(root: &'a Root, path: &'a Path, binary_chunk: Option<&'a [u8]>, source: &'a mut Source<'b>) -> Self {
        let (loaded, views, unpacked) = Default::default();
        Self { root, path, binary_chunk, source, loaded, views, unpacked }
    }

    /// Decodes a primitive whose positions are only in Draco data, and gives its corners. Its accessors can then be read.
    pub fn unpack(&mut self, primitive: &Primitive, position: usize) -> Result<Option<Vec<u32>>> {
        self.unpacked.clear();
        let has_plain_copy = item(&self.root.accessors, position, "accessor")?.buffer_view.is_some();
        let Some(packed) = primitive.extensions.draco.as_ref().filter(|_| !has_plain_copy) else { return Ok(None) };
        let is_skin = |name: &&String| name.starts_with("JOINTS_") || name.starts_with("WEIGHTS_");
        let skin = packed.attributes.0.keys().filter(is_skin).map(|name| (name.as_str(), 4));
        let wanted: Vec<_> = skin.chain([("POSITION", 3)]).collect();
        let bytes = self.view(packed.buffer_view)?.to_vec();
        self.source.budget.spend::<u8>(bytes.len())?;
        let mesh = compression::draco(&bytes, packed, &wanted, &mut self.source.budget)?;
        let accessors = wanted.iter().map(|(name, _)| primitive.attributes.get(name));
        self.unpacked.extend(accessors.zip(mesh.attributes).filter_map(|(index, numbers)| Some((index?, numbers))));
        Ok(Some(mesh.corners))
    }

    /// The elements of an accessor that has `N` numbers in each.
    pub fn read<const N: usize>(&mut self, index: usize) -> Result<Vec<[f64; N]>> {
        let accessor = item(&self.root.accessors, index, "accessor")?;
        if let Some(numbers) = self.unpacked.get(&index) {
            self.source.budget.spend::<f64>(numbers.len())?;
            let full_scale = component(accessor.component_type)?.1.filter(|_| accessor.normalized);
            let elements = numbers.as_chunks::<N>().0.iter();
            return Ok(elements.map(|element| element.map(|number| normalised(number.into(), full_scale))).collect());
        }
        self.elements(accessor).map_err(|error| error.within(format_args!("accessor {index}")))
    }

    fn elements<const N: usize>(&mut self, accessor: &Accessor) -> Result<Vec<[f64; N]>> {
        let wanted = match N {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{N}"),
        };
        if accessor.kind != wanted {
            return Err(malformed(format!("its type is {}, where {wanted} is needed", accessor.kind)));
        }
        let &Accessor { count, component_type, normalized, .. } = accessor;
        self.source.budget.spend::<[f64; N]>(count)?;
        let mut elements = match accessor.buffer_view {
            Some(view) => {
                self.array(&Array { view, offset: accessor.byte_offset, count, component_type, normalized })?
            }
            None => vec![[0.0; N]; count],
        };
        if let Some(sparse) = &accessor.sparse {
            let (indices, values, count) = (&sparse.indices, &sparse.values, sparse.count);
            self.source.budget.spend::<[f64; N]>(count)?;
            let values =
                Array { view: values.buffer_view, offset: values.byte_offset, count, component_type, normalized };
            let (view, offset, component_type) = (indices.buffer_view, indices.byte_offset, indices.component_type);
            let indices = self.array(&Array { view, offset, count, component_type, normalized: false })?;
            for ([index], value) in indices.into_iter().zip(self.array(&values)?) {
                let index = whole_index(index, elements.len())?;
                elements[index] = value;
            }
        }
        Ok(elements)
    }

    fn array<const N: usize>(&mut self, array: &Array) -> Result<Vec<[f64; N]>> {
        let (size, full_scale, decode) = component(array.component_type)?;
        let view = item(&self.root.buffer_views, array.view, "buffer view")?;
        let stride = view.byte_stride.filter(|&stride| stride > 0).unwrap_or(N * size);
        let bytes = self.view(array.view)?;
        let number = |bytes: &[u8]| normalised(decode(bytes), full_scale.filter(|_| array.normalized));
        let element = |index: usize| {
            let bytes = bytes.get(index.checked_mul(stride)?.checked_add(array.offset)?..)?.get(..N * size)?;
            Some(std::array::from_fn(|axis| number(&bytes[axis * size..])))
        };
        let elements: Option<Vec<_>> = (0..array.count).map(element).collect();
        elements.ok_or_else(|| malformed(format!("it runs past the end of buffer view {}", array.view)))
    }

    fn view(&mut self, index: usize) -> Result<&[u8]> {
        let (root, view) = (self.root, item(&self.root.buffer_views, index, "buffer view")?);
        // A file that does not require meshopt has a plain copy of the data.
        let has_plain_copy = !root.extensions_required.iter().any(|name| name.ends_with("_meshopt_compression"))
            && (item(&root.buffers, view.buffer, "buffer")?.uri.is_some() || view.buffer == 0);
        let Some(packed) = view.extensions.meshopt.as_ref().filter(|_| !has_plain_copy) else {
            return slice(self.buffer(view.buffer)?, view.byte_offset, view.byte_length, index);
        };
        if !self.views.contains_key(&index) {
            let bytes = slice(self.buffer(packed.buffer)?, packed.byte_offset, packed.byte_length, index)?.to_vec();
            self.source.budget.spend::<u8>(bytes.len())?;
            self.views.insert(index, compression::meshopt(&bytes, packed, &mut self.source.budget)?);
        }
        Ok(&self.views[&index])
    }

    fn buffer(&mut self, index: usize) -> Result<&[u8]> {
        let slot = match self.loaded.entry(index) {
            Entry::Occupied(loaded) => return Ok(loaded.into_mut()),
            Entry::Vacant(slot) => slot,
        };
        let bytes = match item(&self.root.buffers, index, "buffer")?.uri.as_deref() {
            Some(uri) => match uri.strip_prefix("data:").and_then(|uri| uri.split_once(',')) {
                Some((kind, data)) if kind.ends_with(";base64") => decode_base64(data)?.into(),
                Some((_, data)) => percent_encoding::percent_decode_str(data).into(),
                None => self.source.follow(self.path, uri)?.1.into(),
            },
            None => self
                .binary_chunk
                .filter(|_| index == 0)
                .ok_or_else(|| malformed(format!("buffer {index} has no data")))?
                .into(),
        };
        Ok(slot.insert(bytes))
    }
}

fn slice(buffer: &[u8], offset: usize, length: usize, view: usize) -> Result<&[u8]> {
    let bytes = buffer.get(offset..).and_then(|rest| rest.get(..length));
    bytes.ok_or_else(|| malformed(format!("buffer view {view} runs past the end of its buffer")))
}

fn normalised(number: f64, full_scale: Option<f64>) -> f64 {
    full_scale.map_or(number, |full_scale| (number / full_scale).max(-1.0))
}

/// A stored number as an index into `count` things.
pub fn whole_index(number: f64, count: usize) -> Result<usize> {
    let index = number as usize;
    if index as f64 == number && index < count {
        Ok(index)
    } else {
        Err(malformed(format!("index {number} is out of range for {count} elements")))
    }
}

type Decode = fn(&[u8]) -> f64;

/// A component type's size, the stored value that means 1 when normalised, and its decoder.
fn component(code: u32) -> Result<(usize, Option<f64>, Decode)> {
    Ok(match code {
        5120 => (1, Some(127.0), |b| b[0].cast_signed().into()),
        5121 => (1, Some(255.0), |b| b[0].into()),
        5122 => (2, Some(32767.0), |b| i16::from_le_bytes([b[0], b[1]]).into()),
        5123 => (2, Some(65535.0), |b| u16::from_le_bytes([b[0], b[1]]).into()),
        5125 => (4, None, |b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
        5126 => (4, None, |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
        _ => return Err(malformed(format!("{code} is not a component type"))),
    })
}
