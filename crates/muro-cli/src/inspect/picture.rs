//! A level as a picture.

use glam::{DVec2, DVec3};
use muro_cli::Failure;
use muro_cli::canvas::{Align, Canvas, Colour, Style, Text};
use muro_levels::{ErrorKind, Figure, Grid, Layer, Level, Map, Model, Piece};

const PIXELS: u32 = 1200;
const SOLID: Colour = Colour::series(0);
const POINT: Colour = Colour::series(1);
const ONE_WAY: Colour = Colour::series(2);

/// More labels than this would hide the level.
const MOST_LABELS: usize = 60;
/// A map with more cells is drawn by the pixel, without outlines. Its cells are a few pixels wide at most, or lie in heaps.
const MOST_CELLS: usize = 200_000;

pub fn draw(level: &Level, title: &str) -> Result<Canvas, Failure> {
    match level {
        Level::Map(map) => draw_map(map, title),
        Level::Model(model) => Ok(draw_model(model, title)),
    }
}

fn draw_map(map: &Map, title: &str) -> Result<Canvas, Failure> {
    let [min, max] = map.bounds();
    let mut canvas = Canvas::fit(min, max, PIXELS);
    let grids = || map.layers().iter().flat_map(|layer| &layer.grid);
    let is_huge = grids().map(|grid| grid.cells().len()).sum::<usize>() > MOST_CELLS;
    if is_huge {
        draw_by_pixel(&mut canvas, &grids().collect::<Vec<_>>());
    }
    for draw in [draw_passable, draw_solid] {
        map.layers().iter().for_each(|layer| draw(&mut canvas, layer, layer.grid.as_ref().filter(|_| !is_huge)));
    }
    // The outlines are those of the finished shapes, so the picture shows what bodies will really meet.
    let colliders = match (!is_huge).then(|| map.colliders()) {
        Some(Err(error)) if error.kind() != ErrorKind::Empty => return Err(error.into()),
        colliders => colliders.into_iter().flatten().flatten(),
    };
    for collider in colliders.filter(|collider| !collider.sensor) {
        collider.shape.outline(collider.position, |from, to| canvas.line(from, to, Style::stroke(Colour::INK, 0.7)));
    }
    let points =
        map.objects().filter(|object| object.outline.is_none() || !(object.name.is_empty() && object.class.is_empty()));
    let points =
        points.map(|object| (object.position, if object.name.is_empty() { &*object.class } else { &*object.name }));
    draw_points(&mut canvas, points.collect(), (min.x + max.x) / 2.0);
    canvas.caption(&format!("{title}   blue: solid, green: one-way, grey: passable"), Colour::INK);
    Ok(canvas)
}

fn draw_by_pixel(canvas: &mut Canvas, grids: &[&Grid]) {
    for (one_way, colour) in [(None, Colour::GREY.with_opacity(0.18)), (Some(true), ONE_WAY), (Some(false), SOLID)] {
        let boxes = grids.iter().flat_map(|grid| {
            let cells = grid.cells().iter();
            let cells = cells.filter(move |cell| {
                grid.tiles()[cell.tile as usize].pieces.first().map(|piece| piece.one_way) == one_way
            });
            cells.map(|cell| grid.corner(cell.position)).map(|corner| [corner, corner + grid.cell_size()])
        });
        canvas.mask(boxes, colour);
    }
}

fn draw_passable(canvas: &mut Canvas, layer: &Layer, grid: Option<&Grid>) {
    if let Some(grid) = grid {
        let cells = grid.cells().iter().filter(|cell| grid.tiles()[cell.tile as usize].pieces.is_empty());
        canvas.polygons(cells.map(|cell| grid.outline(cell.position)), Style::fill(Colour::GREY.with_opacity(0.18)));
    }
    for outline in layer.objects.iter().filter(|object| object.pieces.is_empty()).flat_map(|object| &object.outline) {
        match outline {
            Figure::Polyline(points) => canvas.polyline(points.iter().copied(), Style::stroke(Colour::GREY, 1.5)),
            _ => canvas.polygon(
                outline.contour(),
                Style::fill(Colour::GREY.with_opacity(0.08)).with_stroke(Colour::GREY, 0.7),
            ),
        }
    }
}

fn draw_solid(canvas: &mut Canvas, layer: &Layer, grid: Option<&Grid>) {
    let mut pieces: Vec<(&Piece, DVec2)> =
        layer.objects.iter().flat_map(|object| &object.pieces).map(|piece| (piece, DVec2::ZERO)).collect();
    if let Some(grid) = grid {
        for cell in grid.cells() {
            pieces.extend(
                grid.tiles()[cell.tile as usize].pieces.iter().map(|piece| (piece, grid.corner(cell.position))),
            );
        }
    }
    for (one_way, colour) in [(false, SOLID), (true, ONE_WAY)] {
        let mut filled = Vec::new();
        for (piece, offset) in pieces.iter().filter(|(piece, _)| piece.one_way == one_way) {
            match piece.figure.translated(*offset) {
                Figure::Polyline(points) => canvas.polyline(points, Style::stroke(colour, 3.0)),
                figure => filled.push(figure.contour()),
            }
        }
        canvas.polygons(filled, Style::fill(colour.with_opacity(0.55)));
    }
}

/// A plan, with x to the right and z down: what faces up is filled by height, and the rest is drawn as lines.
fn draw_model(model: &Model, title: &str) -> Canvas {
    let plan = |point: DVec3| DVec2::new(point.x, -point.z);
    let [min, max] = model.bounds();
    let mut canvas = Canvas::fit(plan(min).min(plan(max)), plan(min).max(plan(max)), PIXELS);
    let mut triangles: Vec<[DVec3; 3]> =
        model.solid_triangles().iter().map(|triangle| triangle.map(|index| model.vertices()[index as usize])).collect();
    let height = |[a, b, c]: &[DVec3; 3]| (a.y + b.y + c.y) / 3.0;
    triangles.sort_by(|a, b| height(a).total_cmp(&height(b)));
    for triangle in triangles {
        let upness = (triangle[1] - triangle[0]).cross(triangle[2] - triangle[0]).normalize_or_zero().y;
        if upness > 0.3 {
            let fraction = (height(&triangle) - min.y) / (max.y - min.y).max(f64::MIN_POSITIVE);
            let shade = DVec3::new(50.0, 100.0, 150.0).lerp(DVec3::new(240.0, 228.0, 180.0), fraction.clamp(0.0, 1.0));
            let colour = Colour::hex(u32::from_be_bytes([0, shade.x as u8, shade.y as u8, shade.z as u8]));
            canvas.polygon(triangle.map(plan), Style::fill(colour).with_stroke(colour, 0.6));
        } else if upness > -0.3 {
            canvas.polygon(triangle.map(plan), Style::stroke(Colour::INK, 0.7));
        }
    }
    let points = model.markers().iter().map(|marker| (plan(marker.position), &*marker.name));
    draw_points(&mut canvas, points.collect(), (min.x + max.x) / 2.0);
    canvas.caption(&format!("{title}   from above: x right, z down, lighter is higher"), Colour::INK);
    canvas
}

/// Labels point towards the middle, so that none runs off the edge.
fn draw_points(canvas: &mut Canvas, points: Vec<(DVec2, &str)>, middle: f64) {
    points.iter().for_each(|&(position, _)| canvas.dot(position, 3.5, POINT));
    for &(position, name) in points.iter().filter(|(_, name)| !name.is_empty()).take(MOST_LABELS) {
        let (align, offset) = if position.x > middle { (Align::Right, -6.0) } else { (Align::Left, 6.0) };
        canvas.label(
            position,
            name,
            Text::new(12.0, Colour::INK).with_align(align).with_offset(offset, 6.0).with_halo(Colour::WHITE),
        );
    }
}
