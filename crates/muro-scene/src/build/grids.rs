//! Tiles and voxels, drawn as text.

use muro::glam::{DVec2, DVec3};
use muro::{D2, D3, Shape, TileKind, Tiles};

use super::values::lengths;
use crate::format;
use crate::mistake::{Locate, Result, ensure, needed};

pub(crate) fn tiles(shape: &format::Shape) -> Result<Shape<D2>> {
    let size = needed!(shape.size, lengths::<DVec2>)?;
    let mut tiles = Tiles::<D2>::new(size).under("size")?;
    let slope = |top: f64| Shape::<D2>::hull([DVec2::ZERO, size.with_y(0.0), size.with_x(top)]);
    let legend = [
        ('#', TileKind::SOLID),
        ('/', tiles.add_kind(&slope(size.x)?)?),
        ('\\', tiles.add_kind(&slope(0.0)?)?),
        ('-', tiles.add_one_way_kind(&Shape::aabb(DVec2::ZERO, size)?, DVec2::Y)?),
    ];
    let rows = needed!(shape.rows)?;
    for (index, row) in rows.iter().enumerate() {
        let y = (rows.len() - 1 - index) as i32;
        read_row(row, &legend, |x, kind| Ok(tiles.set([x, y], kind)?)).under(format_args!("rows[{index}]"))?;
    }
    Ok(tiles.into())
}

pub(crate) fn voxels(shape: &format::Shape) -> Result<Shape<D3>> {
    let mut voxels = Tiles::<D3>::new(needed!(shape.size, lengths::<DVec3>)?).under("size")?;
    for (slice, y) in needed!(shape.slices)?.iter().zip(0..) {
        for (row, z) in slice.iter().zip(0..) {
            read_row(row, &[('#', TileKind::SOLID)], |x, kind| Ok(voxels.set([x, y, z], kind)?))
                .under(format_args!("slices[{y}][{z}]"))?;
        }
    }
    Ok(voxels.into())
}

/// Any character that the legend lacks is an empty cell, so that a map may carry marks of its own.
fn read_row(row: &str, legend: &[(char, TileKind)], mut set: impl FnMut(i32, TileKind) -> Result<()>) -> Result<()> {
    ensure(!row.contains('\n'), "", "holds a line break: give each row as a string of its own")?;
    for (character, x) in row.chars().zip(0..) {
        if let Some(&(_, kind)) = legend.iter().find(|entry| entry.0 == character) {
            set(x, kind)?;
        }
    }
    Ok(())
}
