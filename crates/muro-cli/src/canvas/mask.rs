//! Very many small boxes, drawn as the pixels that they cover.

use glam::DVec2;

use super::{Canvas, Colour, Mark, Style};

impl Canvas {
    /// Fills every pixel that a box touches. Each is given by two opposite corners. The memory that it takes depends on the
    /// size of the picture, and not on their number.
    pub fn mask(&mut self, boxes: impl IntoIterator<Item = [DVec2; 2]>, colour: Colour) {
        let [width, height] = self.size.map(|side| side as usize);
        let (size, mut mask) = (DVec2::new(width as f64, height as f64), vec![false; width * height]);
        for corners in boxes {
            let [a, b] = corners.map(|corner| self.to_pixels(corner));
            let (min, max) = (a.min(b).max(DVec2::ZERO), a.max(b).min(size - 1.0));
            for row in (min.y as usize..=max.y as usize).filter(|_| min.cmple(max).all()) {
                mask[row * width..][min.x as usize..=max.x as usize].fill(true);
            }
        }
        for (y, row) in mask.chunks(width).enumerate() {
            let (mut x, mut contours) = (0, Vec::new());
            for run in row.chunk_by(|a, b| a == b) {
                let corners = [(x, y), (x + run.len(), y), (x + run.len(), y + 1), (x, y + 1)];
                contours.extend(run[0].then(|| corners.map(|(x, y)| DVec2::new(x as f64, y as f64)).to_vec()));
                x += run.len();
            }
            if !contours.is_empty() {
                self.marks.push(Mark::Path { contours, closed: true, style: Style::fill(colour) });
            }
        }
    }
}
