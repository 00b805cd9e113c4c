//! Covers a mask with a few boxes.

use std::collections::{BTreeMap, BinaryHeap};

use super::{Mask, pixel_box, union};
use crate::{D2, GeometryError, Pose, Shape};

type Corners = [[i32; 2]; 2];

/// The box round some solid pixels, and their number.
type Cluster = (Option<Corners>, i64);

impl Mask {
    /// At most `most` boxes, each as its least and greatest corner, that cover every solid pixel and do not overlap.
    ///
    /// With enough boxes the cover is exact; with fewer it takes in some empty pixels. A `most` of 0 counts as 1.
    pub fn boxes(&self, most: usize) -> Vec<[[i32; 2]; 2]> {
        let Some(bounds) = self.bounds else { return Vec::new() };
        let exact = self.stacked_runs(bounds);
        if exact.len() <= most {
            return exact;
        }
        // The box with the most empty pixels is cut first.
        let ranked = |corners: Corners| (area(corners) - self.pixels_in(corners).count() as i64, corners);
        let mut boxes = BinaryHeap::from([ranked(bounds)]);
        while boxes.len() < most {
            let Some(halves) =
                boxes.peek().filter(|(empty, _)| *empty > 0).and_then(|&(_, corners)| self.best_cut(corners))
            else {
                break;
            };
            boxes.pop();
            boxes.extend(halves.map(ranked));
        }
        boxes.into_sorted_vec().into_iter().map(|(_, corners)| corners).collect()
    }

    /// The [`boxes`](Self::boxes) as one shape, a unit to the pixel. Fails if no pixel is solid.
    pub fn boxes_shape(&self, most: usize) -> Result<Shape<D2>, GeometryError> {
        self.bounds.ok_or(GeometryError::Empty("the mask"))?;
        let part =
            |[min, max]: Corners| Ok((Shape::aabb(min.map(f64::from), max.map(f64::from))?, Pose::<D2>::IDENTITY));
        Shape::compound(self.boxes(most).into_iter().map(part).collect::<Result<Vec<_>, GeometryError>>()?)
    }

    /// An exact cover: each row's runs of solid pixels, joined to equal runs in the row below.
    fn stacked_runs(&self, bounds: Corners) -> Vec<Corners> {
        let (mut boxes, mut latest) = (Vec::<Corners>::new(), BTreeMap::new());
        for [x, y] in self.pixels_in(bounds).filter(|&[x, y]| !self.get([x - 1, y])) {
            let end = (x..bounds[1][0]).find(|&x| !self.get([x, y])).unwrap_or(bounds[1][0]);
            match latest.get(&(x, end)).and_then(|&index: &usize| boxes.get_mut(index)) {
                Some([_, max]) if max[1] == y => max[1] += 1,
                _ => {
                    latest.insert((x, end), boxes.len());
                    boxes.push([[x, y], [end, y + 1]]);
                }
            }
        }
        boxes
    }

    /// The straight cut whose halves, shrunk to their pixels, are smallest. No single cut shrinks a ring, so ties go
    /// to the cut that best parts solid from empty pixels.
    fn best_cut(&self, corners: Corners) -> Option<[Corners; 2]> {
        let join = |a: Cluster, b: Cluster| (union(a.0, b.0), a.1 + b.1);
        let mixedness = |corners, solid: i64| solid as f64 * (1.0 - solid as f64 / area(corners) as f64);
        let mut cuts = Vec::new();
        for axis in 0..2 {
            let mut lines: Vec<Cluster> = vec![(None, 0); (corners[1][axis] - corners[0][axis]) as usize];
            for pixel in self.pixels_in(corners) {
                let line = &mut lines[(pixel[axis] - corners[0][axis]) as usize];
                *line = join(*line, (Some(pixel_box(pixel)), 1));
            }
            let mut onwards = lines.clone();
            for index in (1..lines.len()).rev() {
                onwards[index - 1] = join(onwards[index - 1], onwards[index]);
            }
            let mut before = (None, 0);
            for (&line, &after) in lines.iter().zip(&onwards[1..]) {
                before = join(before, line);
                let (low, high) = before.0.zip(after.0)?;
                cuts.push((area(low) + area(high), mixedness(low, before.1) + mixedness(high, after.1), [low, high]));
            }
        }
        cuts.into_iter().min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|(_, _, halves)| halves)
    }
}

fn area([min, max]: Corners) -> i64 {
    i64::from(max[0] - min[0]) * i64::from(max[1] - min[1])
}
