//! Turns a reader's drafts into a map.

use std::path::Path;

use glam::DVec2;

use super::draft::{GridDraft, Item, LayerDraft, ObjectDraft};
use super::frame::Frame;
use super::solidity::{self, Verdict};
use super::{Figure, Grid, Layer, Map, Object, Piece, Tile, doubts};
use crate::error::{ErrorKind, Result, malformed};
use crate::options::MAX_COORDINATE;
use crate::source::Budget;
use crate::{Loader, Warning};

pub(crate) fn assemble(
    drafts: Vec<LayerDraft>,
    mut warnings: Vec<Warning>,
    options: &Loader,
    path: &Path,
    budget: &mut Budget,
) -> Result<Map> {
    let frame = Frame { scale: options.scale, y_down: options.y_down };
    let verdicts = solidity::choose(&drafts, options)?;
    warnings.extend(doubts::find(&drafts, &verdicts, options));
    let (mut layers, mut bounds) = (Vec::new(), [DVec2::MAX, DVec2::MIN]);
    for (draft, verdicts) in drafts.into_iter().zip(verdicts) {
        let name = draft.path.join("/");
        let layer =
            layer(draft, &verdicts, frame, budget).and_then(|layer| include(&mut bounds, &layer).map(|()| layer));
        layers.push(layer.map_err(|error| error.within(format_args!("layer `{name}`")))?);
    }
    if bounds[0].x > bounds[1].x {
        return Err(ErrorKind::Empty.error("has no cells and no objects"));
    }
    Ok(Map { path: path.to_owned(), frame, keeps_kinds: options.tile_kinds, layers, bounds, warnings })
}

fn layer(draft: LayerDraft, verdicts: &[Verdict], frame: Frame, budget: &mut Budget) -> Result<Layer> {
    let grid = draft.grid.map(|draft| grid(draft, verdicts, frame, budget)).transpose()?;
    let verdicts = &verdicts[grid.as_ref().map_or(0, |grid| grid.tiles.len())..];
    let objects = draft.objects.into_iter().zip(verdicts).map(|(draft, &verdict)| object(draft, verdict, frame));
    let (name, objects) = (draft.path.join("/"), objects.collect::<Result<_>>()?);
    Ok(Layer { name, level: draft.level, kind: draft.kind, grid, objects, properties: draft.properties })
}

fn grid(draft: GridDraft, verdicts: &[Verdict], frame: Frame, budget: &mut Budget) -> Result<Grid> {
    let mut tiles = Vec::new();
    for ((value, mut item), &verdict) in draft.tiles.into_iter().zip(verdicts) {
        if let Some(offset) = frame.tile_offset(draft.lattice.size) {
            let shapes = item.shapes.iter_mut().flatten().map(|piece| &mut piece.figure);
            shapes.chain(&mut item.outline).for_each(|figure| *figure = figure.translated(offset));
        }
        let pieces = pieces(&item, verdict, frame)?;
        let sensor_pieces = sensor_pieces(&item, verdict, frame)?;
        tiles.push(Tile {
            value,
            name: item.name,
            tags: item.tags,
            properties: item.properties,
            pieces,
            sensor_pieces,
            reason: verdict.reason,
        });
    }
    // Whoever makes shapes may have to copy a tile's pieces into each of its cells; a single piece is paid for.
    let extra: Vec<usize> = tiles
        .iter()
        .map(|tile| {
            tile.pieces.iter().chain(&tile.sensor_pieces).skip(1).map(|piece| piece.figure.points().len()).sum()
        })
        .collect();
    draft.cells.iter().try_for_each(|cell| budget.spend::<DVec2>(extra[cell.tile as usize]))?;
    Ok(Grid { frame, lattice: draft.lattice, tiles, cells: draft.cells })
}

fn object(
    ObjectDraft { id, position, degrees, mut item }: ObjectDraft,
    verdict: Verdict,
    frame: Frame,
) -> Result<Object> {
    item.properties.values_mut().for_each(|property| frame.property(property));
    Ok(Object {
        id,
        position: in_range(frame.point(position))?,
        rotation: frame.angle(degrees),
        outline: item.outline.as_ref().map(|outline| convert(outline, frame)).transpose()?,
        pieces: pieces(&item, verdict, frame)?,
        sensor_pieces: sensor_pieces(&item, verdict, frame)?,
        reason: verdict.reason,
        name: item.name,
        class: item.class,
        properties: item.properties,
    })
}

fn pieces(item: &Item, verdict: Verdict, frame: Frame) -> Result<Vec<Piece>> {
    let shapes = item.shapes.iter().flatten().map(|piece| (&piece.figure, piece.one_way));
    let outline = item.outline.iter().filter(|_| item.shapes.is_none()).map(|figure| (figure, false));
    let mut pieces = Vec::new();
    for (figure, one_way) in shapes.chain(outline).filter(|_| verdict.solid) {
        let parts = convert(figure, frame)?.solid_parts().into_iter();
        pieces.extend(parts.map(|figure| Piece { figure, one_way: one_way || verdict.one_way }));
    }
    Ok(pieces)
}

fn sensor_pieces(item: &Item, verdict: Verdict, frame: Frame) -> Result<Vec<Piece>> {
    let pieces = pieces(item, Verdict { solid: verdict.sensor, ..verdict }, frame)?;
    Ok(pieces.into_iter().map(|piece| Piece { one_way: false, ..piece }).collect())
}

fn convert(figure: &Figure, frame: Frame) -> Result<Figure> {
    let figure = frame.figure(figure);
    figure.points().iter().chain(&figure.bounds()).try_for_each(|&point| in_range(point).map(drop))?;
    Ok(figure)
}

fn in_range(point: DVec2) -> Result<DVec2> {
    if point.abs().cmple(DVec2::splat(MAX_COORDINATE)).all() {
        return Ok(point);
    }
    Err(malformed(format!("the point {:?} is not finite, or lies beyond {MAX_COORDINATE:e}", point.to_array())))
}

/// Grows `bounds` to hold a layer.
fn include(bounds: &mut [DVec2; 2], layer: &Layer) -> Result<()> {
    let union = |[min, max]: [DVec2; 2], [low, high]: [DVec2; 2]| [min.min(low), max.max(high)];
    let with_pieces = |start, pieces: &[Piece]| pieces.iter().map(|piece| piece.figure.bounds()).fold(start, union);
    if let Some(grid) = &layer.grid {
        let reaches: Vec<_> = grid
            .tiles
            .iter()
            .map(|tile| with_pieces(with_pieces([DVec2::ZERO, grid.cell_size()], &tile.pieces), &tile.sensor_pieces))
            .collect();
        for cell in &grid.cells {
            let [min, max] = reaches[cell.tile as usize].map(|offset| grid.corner(cell.position) + offset);
            *bounds = union(*bounds, [in_range(min)?, in_range(max)?]);
        }
    }
    for object in &layer.objects {
        let own = object.outline.as_ref().map_or([object.position; 2], Figure::bounds);
        *bounds = union(*bounds, with_pieces(with_pieces(own, &object.pieces), &object.sensor_pieces));
    }
    Ok(())
}
