//! Bit masks of sprites: pixel-perfect overlap, and colliders made from an image.

mod boxes;
mod outline;

use crate::GeometryError;

/// The longest side, which keeps products of pixel coordinates exact in an `f64`.
const LONGEST_SIDE: u32 = 1 << 16;

/// Which pixels of a sprite are solid.
///
/// Images come in top row first, but a mask has y up like the rest of the engine: pixel (x, y) is the unit square
/// whose lower left corner is (x, y), and (0, 0) is the image's lower left pixel.
///
/// ```
/// use muro_geometry::Mask;
///
/// let step = Mask::from_alpha(2, 2, &[255, 0, 255, 255], 128)?;
/// assert!(step.overlaps([0, 0], &step, [1, 0]));
/// assert!(!step.overlaps([0, 0], &step, [1, 1]));
/// assert_eq!(step.boxes_shape(4)?.volume(), 3.0);
/// # Ok::<(), muro_geometry::GeometryError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mask {
    size: [u32; 2],
    /// Rows from the bottom, each padded with zeros to whole words. The lowest bit is the leftmost pixel.
    words: Vec<u64>,
    /// The corners of the box round the solid pixels.
    bounds: Option<[[i32; 2]; 2]>,
}

impl Mask {
    /// From one alpha byte for each pixel, top row first. A pixel is solid if its alpha is at least `threshold`.
    pub fn from_alpha(width: u32, height: u32, alpha: &[u8], threshold: u8) -> Result<Self, GeometryError> {
        Self::from_channels(width, height, alpha, 1, threshold)
    }

    /// As [`from_alpha`](Self::from_alpha), from four bytes for each pixel with alpha last.
    pub fn from_rgba(width: u32, height: u32, rgba: &[u8], threshold: u8) -> Result<Self, GeometryError> {
        Self::from_channels(width, height, rgba, 4, threshold)
    }

    fn from_channels(
        width: u32,
        height: u32,
        bytes: &[u8],
        channels: usize,
        threshold: u8,
    ) -> Result<Self, GeometryError> {
        if width.min(height) == 0 || width.max(height) > LONGEST_SIDE {
            return Err(GeometryError::MASK_SIZE_OUT_OF_RANGE);
        }
        if bytes.len() as u64 != u64::from(width) * u64::from(height) * channels as u64 {
            return Err(GeometryError::WRONG_IMAGE_LENGTH);
        }
        let stride = width.div_ceil(64) as usize;
        let mut mask = Self { size: [width, height], words: vec![0; stride * height as usize], bounds: None };
        for (y, row) in bytes.rchunks(width as usize * channels).enumerate() {
            for (x, _) in row.chunks(channels).enumerate().filter(|(_, pixel)| pixel[channels - 1] >= threshold) {
                mask.words[y * stride + x / 64] |= 1 << (x % 64);
                mask.bounds = union(mask.bounds, Some(pixel_box([x as i32, y as i32])));
            }
        }
        Ok(mask)
    }

    /// The image's width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Whether a pixel is solid. None outside the image is.
    pub fn get(&self, [x, y]: [i32; 2]) -> bool {
        self.window(x.into(), y.into()) & 1 == 1
    }

    /// Whether two masks share a solid pixel, with their lower left corners at these positions.
    pub fn overlaps(&self, position: [i32; 2], other: &Self, other_position: [i32; 2]) -> bool {
        self.overlap_pixel(position, other, other_position).is_some()
    }

    /// The lowest, then leftmost, solid pixel that two masks share, as a pixel of this mask.
    pub fn overlap_pixel(&self, position: [i32; 2], other: &Self, other_position: [i32; 2]) -> Option<[i32; 2]> {
        let (own, theirs) = (self.bounds?, other.bounds?);
        let shift = [0, 1].map(|axis| i64::from(other_position[axis]) - i64::from(position[axis]));
        let [columns, mut rows] = [0, 1].map(|axis| {
            let [low, high] = theirs.map(|corner| i64::from(corner[axis]) + shift[axis]);
            low.max(own[0][axis].into())..high.min(own[1][axis].into())
        });
        if columns.is_empty() {
            return None;
        }
        rows.find_map(|y| {
            columns.clone().step_by(64).find_map(|x| {
                let shared = self.window(x, y) & other.window(x - shift[0], y - shift[1]);
                (shared != 0).then(|| [x as i32 + shared.trailing_zeros() as i32, y as i32])
            })
        })
    }

    /// The 64 pixels from (x, y) rightwards; zero if that pixel is outside the image.
    fn window(&self, x: i64, y: i64) -> u64 {
        if !((0..self.size[0].into()).contains(&x) && (0..self.size[1].into()).contains(&y)) {
            return 0;
        }
        let stride = self.size[0].div_ceil(64) as usize;
        let row = &self.words[y as usize * stride..][..stride];
        let word = |index: usize| u128::from(row.get(index).copied().unwrap_or(0));
        ((word(x as usize / 64) | word(x as usize / 64 + 1) << 64) >> (x % 64)) as u64
    }

    /// The solid pixels between two corners, row by row.
    fn pixels_in(&self, [min, max]: [[i32; 2]; 2]) -> impl Iterator<Item = [i32; 2]> {
        (min[1]..max[1]).flat_map(move |y| (min[0]..max[0]).map(move |x| [x, y])).filter(|&pixel| self.get(pixel))
    }
}

fn pixel_box([x, y]: [i32; 2]) -> [[i32; 2]; 2] {
    [[x, y], [x + 1, y + 1]]
}

fn union(a: Option<[[i32; 2]; 2]>, b: Option<[[i32; 2]; 2]>) -> Option<[[i32; 2]; 2]> {
    let both = a
        .zip(b)
        .map(|(a, b)| [[0, 1].map(|axis| a[0][axis].min(b[0][axis])), [0, 1].map(|axis| a[1][axis].max(b[1][axis]))]);
    both.or(a).or(b)
}
