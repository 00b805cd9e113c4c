//! Tiles and voxels, drawn as text.

use muro::glam::{DVec2, DVec3};
use muro::{D2, D3, Shape, TileKind, Tiles, Vector};

use super::shape::{Kind, whole};
use super::values::{direction, lengths};
use crate::SceneDim;
use crate::file::Reading;
use crate::format::{self, ShapeType};
use crate::mistake::{Locate, Result, ensure, needed, optional};

/// The symbols that every grid of tiles has, in the order of their kinds from [`TileKind::SOLID`] on. Voxels have the first.
const SYMBOLS: [char; 4] = ['#', '/', '\\', '-'];

pub(crate) fn tiles(file: &Reading<'_>, shape: &format::Shape) -> Result<Shape<D2>> {
    let size = needed!(shape.size, lengths::<DVec2>)?;
    let mut tiles = Tiles::<D2>::new(size).under("size")?;
    for top in [size.x, 0.0] {
        tiles.add_kind(&Shape::hull([DVec2::ZERO, size.with_y(0.0), size.with_x(top)])?)?;
    }
    tiles.add_one_way_kind(&Shape::aabb(DVec2::ZERO, size)?, DVec2::Y)?;
    let legend = add_kinds(file, shape, &mut tiles)?;
    let rows = needed!(shape.rows)?;
    for (index, row) in rows.iter().enumerate() {
        let y = (rows.len() - 1 - index) as i32;
        read_row(row, &legend, |x, kind| Ok(tiles.set([x, y], kind)?)).under(format_args!("rows[{index}]"))?;
    }
    Ok(tiles.into())
}

pub(crate) fn voxels(file: &Reading<'_>, shape: &format::Shape) -> Result<Shape<D3>> {
    let mut voxels = Tiles::<D3>::new(needed!(shape.size, lengths::<DVec3>)?).under("size")?;
    let legend = add_kinds(file, shape, &mut voxels)?;
    for (slice, y) in needed!(shape.slices)?.iter().zip(0..) {
        for (row, z) in slice.iter().zip(0..) {
            read_row(row, &legend, |x, kind| Ok(voxels.set([x, y, z], kind)?))
                .under(format_args!("slices[{y}][{z}]"))?;
        }
    }
    Ok(voxels.into())
}

/// The kinds that a shape names, which follow those of the usual symbols.
pub(super) fn named_kinds(shape: &format::Shape) -> impl Iterator<Item = Kind> {
    let indices = usual_symbols(shape).len() as u16 + 1..=u16::MAX;
    shape.kinds.iter().zip(indices).map(|(kind, index)| Kind {
        name: kind.name.clone(),
        values: Vec::new(),
        tile_kind: Some(TileKind::from_index(index)),
    })
}

fn usual_symbols(shape: &format::Shape) -> &'static [char] {
    if shape.r#type == ShapeType::Tiles { &SYMBOLS } else { &SYMBOLS[..1] }
}

/// Adds the kinds that a shape names, and returns the meaning of every symbol.
fn add_kinds<D: SceneDim>(
    file: &Reading<'_>,
    shape: &format::Shape,
    grid: &mut Tiles<D>,
) -> Result<Vec<(char, TileKind)>> {
    let mut legend: Vec<_> = usual_symbols(shape).iter().copied().zip((1..).map(TileKind::from_index)).collect();
    for (index, kind) in shape.kinds.iter().enumerate() {
        let mut add = || -> Result<_> {
            let is_new = !shape.kinds[..index].iter().any(|other| other.name.eq_ignore_ascii_case(&kind.name));
            ensure(!kind.name.is_empty(), "name", "must not be empty")?;
            ensure(is_new, "name", format_args!("another kind is named `{}` too", kind.name))?;
            let is_free = legend.iter().all(|entry| entry.0 != kind.symbol);
            ensure(is_free, "symbol", format_args!("`{}` already has a meaning", kind.symbol))?;
            let cell = Shape::aabb(D::Vector::ZERO, grid.cell_size())?;
            let own = optional!(kind.shape, |own| whole::<D>(file, own))?.unwrap_or(cell);
            let added = match optional!(kind.one_way, direction::<D>)? {
                Some(side) => grid.add_one_way_kind(&own, side),
                None => grid.add_kind(&own),
            };
            legend.push((kind.symbol, added.under("shape")?));
            Ok(())
        };
        add().under(format_args!("kinds[{index}]"))?;
    }
    Ok(legend)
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
