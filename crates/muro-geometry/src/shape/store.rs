//! The facets of a mesh in memory: exact, and in the order of its tree.
//!
//! A leaf of up to eight facets is a record that follows the corners which it is the first to use. It names each of its
//! corners by one byte, which is a place among the 256 words before it. Neighbouring leaves so share most corners, and all
//! that a leaf needs is fetched along with it.
#![doc(hidden)]

use crate::bvh::FETCHED;
use crate::digest::Digest;
use crate::simd::*;
use crate::wide::Wide;
use crate::{Dim, Vector};
use std::marker::PhantomData;

/// A leaf is named by the offset of its record, in units of so many bytes.
const ALIGN: usize = 8;
/// A facet takes at most 128 bytes, so with no more than these a name fits the 31 bits that a tree has for it.
pub const MOST_FACETS: usize = 100_000_000;
/// How many words a byte can name.
const PLACES: usize = 256;
/// A record begins with the index of each lane's facet. Eight bytes follow for each of a facet's corners.
const INDEX_BYTES: usize = size_of::<[u32; 8]>();
/// The index in a lane that holds no facet. Its corners are those of the lane before.
const UNUSED: u32 = u32::MAX;
/// A leaf shares only corners that begin among so many words before its own. More would save memory, and miss the cache.
const SHARED_WORDS: usize = 64;
/// How much is fetched before a record. That nearly always holds the leaf's corners.
const FETCHED_BEFORE: usize = FETCHED - 2 * 64;
/// All that a leaf may read from its first word on. A store is padded for it, so that one check of bounds serves a leaf.
const SPAN: usize = PLACES * size_of::<f64>() + INDEX_BYTES;
/// The size of the table in which corners are looked for, as a power of two.
const RECENT_BITS: u32 = 8;

// A record can name all that it shares, even if it has 24 corners of its own and a word of padding.
const _: () = assert!(SHARED_WORDS + 24 * 3 < PLACES);

/// A vector for each lane of a leaf.
pub type Eight<D, S> = Wide<D, f32x8<S>>;

#[derive(Clone, Debug)]
pub struct Store<D> {
    bytes: Vec<u8>,
    /// The leaf of each facet.
    homes: Vec<u32>,
    /// A word is a coordinate: an `f32` if this is set, or else an `f64`.
    is_single: bool,
    dimension: PhantomData<D>,
}

/// Where a leaf was in memory. It is good for nothing but having that fetched, even after the mesh is gone.
#[derive(Clone, Copy, Debug, Default)]
pub struct Whereabouts(usize);

impl Whereabouts {
    #[inline(always)]
    pub fn prefetch(&self) {
        prefetch_at(self.address(), FETCHED);
    }

    #[inline(always)]
    pub(super) fn address(&self) -> *const u8 {
        std::ptr::without_provenance(self.0)
    }
}

/// Up to eight facets, each in a lane.
#[derive(Clone, Copy)]
pub struct Leaf<'a, D> {
    indices: &'a [u8; INDEX_BYTES],
    /// By corner, then lane.
    places: &'a [[u8; 8]],
    /// From the first word that a place can name.
    words: &'a [u8; SPAN],
    is_single: bool,
    dimension: PhantomData<D>,
}

#[inline(always)]
fn word_size(is_single: bool) -> usize {
    if is_single { size_of::<f32>() } else { size_of::<f64>() }
}

/// The offset of the first word that the record at this offset can name.
#[inline(always)]
fn first_word(record: usize, is_single: bool) -> usize {
    record.saturating_sub(PLACES * word_size(is_single))
}

impl<D: Dim> Store<D> {
    pub fn facet_count(&self) -> usize {
        self.homes.len()
    }

    #[inline(always)]
    pub fn leaf(&self, name: usize) -> Leaf<'_, D> {
        let (indices, places) = self.bytes[name * ALIGN..][..INDEX_BYTES + 8 * D::N].split_at(INDEX_BYTES);
        Leaf {
            indices: &indices.as_chunks().0[0],
            places: places.as_chunks().0,
            words: &self.bytes[first_word(name * ALIGN, self.is_single)..][..SPAN].as_chunks().0[0],
            is_single: self.is_single,
            dimension: PhantomData,
        }
    }

    /// The leaf and the lane of a facet.
    pub fn find(&self, facet: usize) -> (Leaf<'_, D>, usize) {
        let leaf = self.leaf(self.homes[facet] as usize);
        (leaf, (0..8).position(|lane| leaf.index(lane) as usize == facet).expect("a facet is in its own leaf"))
    }

    /// `name` may be any number.
    #[inline(always)]
    pub fn whereabouts(&self, name: usize) -> Whereabouts {
        Whereabouts(self.bytes.as_ptr().addr().wrapping_sub(FETCHED_BEFORE).wrapping_add(name.wrapping_mul(ALIGN)))
    }
}

impl<D: Dim> Leaf<'_, D> {
    /// The position of a lane's facet in the mesh.
    #[inline(always)]
    pub fn index(&self, lane: usize) -> u32 {
        u32::from_ne_bytes(self.indices.as_chunks().0[lane % 8])
    }

    /// The lanes that hold a facet.
    #[inline(always)]
    pub fn lanes<S: Simd>(&self, simd: S) -> u64 {
        let indices: u32x8<S> = u8x32::load_array_ref(simd, self.indices).bitcast();
        indices.simd_eq(UNUSED).to_bitmask() ^ 0xff
    }

    /// So many bytes from the start of a corner. Those past its end are of the next corner, or of a record.
    #[inline(always)]
    fn read<const BYTES: usize>(&self, corner: usize, lane: usize, word_size: usize) -> &[u8; BYTES] {
        let start = usize::from(self.places[corner][lane % 8]) * word_size;
        &self.words[start..start + BYTES].as_chunks().0[0]
    }

    /// One corner of a facet, exactly as it was given.
    #[inline(always)]
    pub fn corner(&self, corner: usize, lane: usize) -> D::Vector {
        if self.is_single {
            let words = self.read::<12>(corner, lane, size_of::<f32>()).as_chunks().0;
            Vector::from_fn(|axis| f32::from_ne_bytes(words[axis]).into())
        } else {
            let words = self.read::<24>(corner, lane, size_of::<f64>()).as_chunks().0;
            Vector::from_fn(|axis| f64::from_ne_bytes(words[axis]))
        }
    }

    /// One corner of every facet. Corners in `f64` are rounded as seen from `origin`; for those in `f32` it must be zero.
    #[inline(always)]
    pub fn corners<S: Simd>(&self, simd: S, corner: usize, origin: D::Vector) -> Eight<D, S> {
        // A row has a corner in each half. NaN takes the place of what is read past one, which may be slow to round.
        let origin: f64x4<S> =
            std::array::from_fn(|axis| if axis < D::N { origin.at(axis) } else { f64::NAN }).simd_into(simd);
        let mut rows = [f32x8::splat(simd, 0.0); 4];
        if self.is_single {
            for (lane, row) in rows.iter_mut().enumerate() {
                let low = u8x16::load_array_ref(simd, self.read(corner, lane, size_of::<f32>()));
                let high = u8x16::load_array_ref(simd, self.read(corner, lane + 4, size_of::<f32>()));
                *row = low.combine(high).bitcast();
            }
        } else {
            for (lane, row) in rows.iter_mut().enumerate() {
                let low: f64x4<S> = u8x32::load_array_ref(simd, self.read(corner, lane, size_of::<f64>())).bitcast();
                let high: f64x4<S> =
                    u8x32::load_array_ref(simd, self.read(corner, lane + 4, size_of::<f64>())).bitcast();
                *row = simd.narrow_f64x4(low - origin, high - origin);
            }
        }
        let ([even_xy, even_z], [odd_xy, odd_z]) = (zip_halves(rows[0], rows[2]), zip_halves(rows[1], rows[3]));
        let ([x, y], [z, _]) = (zip_halves(even_xy, odd_xy), zip_halves(even_z, odd_z));
        Wide::new(x, y, z)
    }
}

/// Fills a [`Store`], leaf by leaf.
pub struct Packer<'a, D: Dim> {
    /// [`Dim::N`] for each facet.
    corners: &'a [D::Vector],
    store: Store<D>,
    /// By its hash, where a corner was last written.
    recent: Vec<usize>,
}

impl<'a, D: Dim> Packer<'a, D> {
    /// With `is_single`, every coordinate must be an `f32` number.
    pub fn new(corners: &'a [D::Vector], is_single: bool) -> Self {
        // Most meshes need less.
        let bytes = Vec::with_capacity(corners.len() * 2 * word_size(is_single));
        let store = Store { bytes, homes: vec![0; corners.len() / D::N], is_single, dimension: PhantomData };
        Self { corners, store, recent: vec![0; 1 << RECENT_BITS] }
    }

    /// Adds a leaf of one to eight facets, and gives its name.
    pub fn add_leaf(&mut self, facets: &[u32]) -> u32 {
        let word_size = word_size(self.store.is_single);
        let oldest = self.store.bytes.len().saturating_sub(SHARED_WORDS * word_size);
        let mut offsets = [[0; 8]; 3];
        for (lane, &facet) in facets.iter().enumerate() {
            for (offsets, &corner) in offsets.iter_mut().zip(&self.corners[facet as usize * D::N..][..D::N]) {
                offsets[lane] = self.place(corner, oldest);
            }
        }
        let Store { bytes, homes, is_single, .. } = &mut self.store;
        let record = bytes.len().next_multiple_of(ALIGN);
        bytes.resize(record, 0);
        for lane in 0..8 {
            bytes.extend(facets.get(lane).unwrap_or(&UNUSED).to_ne_bytes());
        }
        let first = first_word(record, *is_single);
        for offsets in &offsets[..D::N] {
            bytes.extend((0..8).map(|lane| ((offsets[lane.min(facets.len() - 1)] - first) / word_size) as u8));
        }
        let name = (record / ALIGN) as u32;
        facets.iter().for_each(|&facet| homes[facet as usize] = name);
        name
    }

    /// The offset of bytes that spell a corner, no earlier than `oldest`. They are written unless some are found.
    #[inline]
    fn place(&mut self, corner: D::Vector, oldest: usize) -> usize {
        let hash = Digest::NEW.vector(corner).finish() >> (u64::BITS - RECENT_BITS);
        let (bytes, known) = (&mut self.store.bytes, &mut self.recent[hash as usize]);
        let end = bytes.len();
        for coordinate in (0..D::N).map(|axis| corner.at(axis)) {
            match self.store.is_single {
                true => bytes.extend((coordinate as f32).to_ne_bytes()),
                false => bytes.extend(coordinate.to_ne_bytes()),
            }
        }
        let (before, spelled) = bytes.split_at(end);
        if *known >= oldest && before[*known..].starts_with(spelled) {
            bytes.truncate(end);
        } else {
            *known = end;
        }
        *known
    }

    pub fn finish(mut self) -> Store<D> {
        let last_record = self.store.bytes.len() - INDEX_BYTES - 8 * D::N;
        let readable = first_word(last_record, self.store.is_single) + SPAN;
        self.store.bytes.resize(readable.max(self.store.bytes.len()), 0);
        self.store.bytes.shrink_to_fit();
        self.store
    }
}
