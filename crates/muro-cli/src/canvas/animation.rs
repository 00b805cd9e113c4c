//! A sequence of canvases as a GIF.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use super::{Canvas, raster};
use crate::Failure;
use crate::output::Output;

/// The palette index of pixels that stay as they were in the frame before.
const UNCHANGED: u8 = 255;

/// Browsers slow down any GIF whose frames last under two hundredths of a second.
const MAX_FRAME_RATE: f64 = 50.0;

/// A looping GIF, encoded frame by frame so that memory does not grow with its length.
pub struct Animation {
    output: Option<Output>,
    encoder: Option<gif::Encoder<Output>>,
    size: [u32; 2],
    previous: Vec<[u8; 3]>,
    frames: u32,
    frame_rate: f64,
}

impl Animation {
    /// Starts a GIF that plays `frame_rate` frames a second, at most 50. The file appears on [`finish`](Self::finish).
    pub fn create(path: &Path, frame_rate: f64) -> Result<Self, Failure> {
        let (output, frame_rate) = (Some(Output::create(path)?), frame_rate.clamp(0.01, MAX_FRAME_RATE));
        Ok(Self { output, encoder: None, size: [0; 2], previous: Vec::new(), frames: 0, frame_rate })
    }

    /// Adds a frame. All frames must have one size.
    pub fn push(&mut self, canvas: &Canvas) -> Result<(), Failure> {
        if let Some(output) = self.output.take() {
            self.size = canvas.size;
            self.encoder.insert(encoder(canvas, output)?).set_repeat(gif::Repeat::Infinite)?;
        }
        let Some(encoder) = self.encoder.as_mut().filter(|_| canvas.size == self.size) else {
            return Err(Failure::new("the frames of an animation must all have one size"));
        };
        // Delays are whole hundredths of a second; rounding the running total keeps the overall speed right.
        let start = |frame: u32| (f64::from(frame) * 100.0 / self.frame_rate).round();
        let delay = (start(self.frames + 1) - start(self.frames)) as u16;
        let pixels = raster::render(canvas);
        encoder.write_frame(&gif::Frame { delay, ..frame(canvas, &pixels, &self.previous) })?;
        self.previous = pixels;
        self.frames += 1;
        Ok(())
    }

    /// Ends the animation and puts the file in its place.
    pub fn finish(self) -> Result<(), Failure> {
        let encoder = self.encoder.ok_or_else(|| Failure::new("an animation needs at least one frame"))?;
        Ok(encoder.into_inner()?.finish()?)
    }
}

pub(super) fn write_still(canvas: &Canvas, writer: &mut impl Write) -> Result<(), Failure> {
    let mut encoder = encoder(canvas, writer)?;
    encoder.write_frame(&frame(canvas, &raster::render(canvas), &[]))?;
    encoder.into_inner()?;
    Ok(())
}

fn encoder<W: Write>(canvas: &Canvas, writer: W) -> Result<gif::Encoder<W>, gif::EncodingError> {
    gif::Encoder::new(writer, canvas.size[0] as u16, canvas.size[1] as u16, &[])
}

/// A frame that holds only the pixels which differ from `previous`, and so compresses to little.
fn frame(canvas: &Canvas, pixels: &[[u8; 3]], previous: &[[u8; 3]]) -> gif::Frame<'static> {
    let changed = || pixels.iter().enumerate().filter(|&(at, pixel)| previous.get(at) != Some(pixel));
    let mut counts = BTreeMap::new();
    for (_, &pixel) in changed() {
        *counts.entry(pixel).or_insert(0) += 1;
    }
    let mut palette = palette(&counts);
    let nearest = |colour| (0..palette.len()).min_by_key(|&index| distance(palette[index], colour)).unwrap_or(0) as u8;
    let indices: BTreeMap<[u8; 3], u8> = counts.keys().map(|&colour| (colour, nearest(colour))).collect();
    let mut buffer = vec![UNCHANGED; pixels.len()];
    for (at, pixel) in changed() {
        buffer[at] = indices[pixel];
    }
    palette.resize(256, [0; 3]);
    gif::Frame {
        width: canvas.size[0] as u16,
        height: canvas.size[1] as u16,
        buffer: buffer.into(),
        palette: Some(palette.into_flattened()),
        transparent: Some(UNCHANGED),
        dispose: gif::DisposalMethod::Keep,
        ..gif::Frame::default()
    }
}

/// The commonest colours, so that flat areas keep theirs exactly and do not flicker; then, one at a time, the colour
/// worst served so far, so that smoothed edges and small marks keep theirs roughly.
fn palette(counts: &BTreeMap<[u8; 3], u32>) -> Vec<[u8; 3]> {
    const COMMONEST: usize = 96;
    let mut colours: Vec<([u8; 3], u32)> = counts.keys().map(|&colour| (colour, u32::MAX)).collect();
    colours.sort_by_key(|(colour, _)| Reverse(counts[colour]));
    let mut palette = Vec::new();
    while palette.len() < colours.len().min(UNCHANGED.into()) {
        let worst = || colours.iter().max_by_key(|(_, error)| *error).map_or([0; 3], |(colour, _)| *colour);
        let next = if palette.len() < COMMONEST { colours[palette.len()].0 } else { worst() };
        palette.push(next);
        for (colour, error) in &mut colours {
            *error = distance(*colour, next).min(*error);
        }
    }
    palette
}

fn distance(a: [u8; 3], b: [u8; 3]) -> u32 {
    a.iter().zip(b).map(|(&a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
}
