//! A line against the three edges of a triangle at once. Which case an edge falls in is hard to foresee, so nothing
//! here branches.

use crate::simd::*;
use crate::wide::{Three, side_by_side};
use crate::with_simd;
use glam::DVec3;
use std::hint::select_unpredictable;

/// From the nearest point of the triangle's edges to the nearest point of the line that starts at `from`.
#[inline(always)]
pub fn edges_to_line(corners: &[DVec3; 3], from: DVec3, line: DVec3) -> DVec3 {
    with_simd!(simd => {
        let (starts, line) = (side_by_side(simd, corners), side_by_side(simd, &[line; 3]));
        let edge = side_by_side(simd, &[corners[1], corners[2], corners[0]]).minus(starts);
        let offset = side_by_side(simd, &[from; 3]).minus(starts);
        let (edge_square, line_square, both) = (edge.dot(edge), line.dot(line), edge.dot(line));
        let (on_edge, on_line) = (offset.dot(edge), offset.dot(line));
        let first = ratio(simd, on_edge * line_square - on_line * both, edge_square * line_square - both * both);
        shortest(from_edges(simd, edge, offset.plus(line.times(ratio(simd, first * both - on_line, line_square)))))
    })
}

/// Between zero and one.
#[inline(always)]
fn ratio<S: Simd>(simd: S, top: f64x4<S>, bottom: f64x4<S>) -> f64x4<S> {
    top.simd_le(0.0).select(f64x4::splat(simd, 0.0), top.simd_ge(bottom).select(f64x4::splat(simd, 1.0), top / bottom))
}

#[inline(always)]
fn from_edges<S: Simd>(simd: S, edge: Three<S>, offset: Three<S>) -> Three<S> {
    let (ahead, square) = (offset.dot(edge), edge.dot(edge));
    let inverse = f64x4::splat(simd, 1.0) / square;
    // Projecting twice keeps the result square to a long edge, however short it is itself.
    let across = offset.minus(edge.times(ahead * inverse));
    let (mut nearest, past_end) = (across.minus(edge.times(across.dot(edge) * inverse)), offset.minus(edge));
    for axis in 0..3 {
        let unless_before = ahead.simd_ge(square).select(past_end.0[axis], nearest.0[axis]);
        nearest.0[axis] = ahead.simd_le(0.0).select(offset.0[axis], unless_before);
    }
    nearest
}

#[inline(always)]
fn shortest<S: Simd>(offsets: Three<S>) -> DVec3 {
    let (squares, [x, y, z]) = (offsets.dot(offsets).to_array(), offsets.0);
    let (least, lane) = select_unpredictable(squares[1] < squares[0], (squares[1], 1), (squares[0], 0));
    let lane = select_unpredictable(squares[2] < least, 2, lane);
    DVec3::new(x.to_array()[lane], y.to_array()[lane], z.to_array()[lane])
}
