//! Objects: their forms, their templates and their place on the screen.

use glam::{DAffine2, DVec2};

use super::schema::{Object, Point};
use super::tileset::Stamp;
use crate::Figure;
use crate::error::Result;
use crate::map::draft::{Item, ObjectDraft};
use crate::map::figure::rotation;
use crate::polygon::check_corners;

/// How the coordinates of objects reach the screen.
#[derive(Clone, Copy)]
pub struct Projection {
    transform: DAffine2,
    isometric: bool,
}

impl Projection {
    pub const FLAT: Self = Self { transform: DAffine2::IDENTITY, isometric: false };

    /// Both axes run along the diamonds' edges, and count one cell's height to the cell.
    pub fn isometric(cell: DVec2, top_corner: DVec2) -> Self {
        let slant = cell.x / cell.y / 2.0;
        Self {
            transform: DAffine2::from_cols(DVec2::new(slant, 0.5), DVec2::new(-slant, 0.5), top_corner),
            isometric: true,
        }
    }

    pub fn shifted(self, offset: DVec2) -> Self {
        Self { transform: DAffine2::from_translation(offset) * self.transform, ..self }
    }
}

/// An object with the tile that it shows, which may come from the tileset of its template.
pub struct Stamped {
    pub object: Object,
    pub stamp: Option<Stamp>,
}

impl Stamped {
    /// Fills in from a template whatever the object does not set itself.
    pub fn inherit(&mut self, template: &Self) {
        let (own, base) = (&mut self.object, &template.object);
        own.name = own.name.take().or_else(|| base.name.clone());
        own.kind = own.kind.take().or(own.class.take()).or_else(|| base.kind.clone().or_else(|| base.class.clone()));
        (own.width, own.height, own.rotation) =
            (own.width.or(base.width), own.height.or(base.height), own.rotation.or(base.rotation));
        for (name, value) in &base.properties {
            own.properties.entry(name.clone()).or_insert_with(|| value.clone());
        }
        if !(own.point || own.ellipse || own.capsule || own.polygon.is_some() || own.polyline.is_some()) {
            (own.point, own.ellipse, own.capsule, own.text) =
                (base.point, base.ellipse, base.capsule, own.text.or(base.text));
            (own.polygon, own.polyline) = (base.polygon.clone(), base.polyline.clone());
        }
        self.stamp = self.stamp.take().or_else(|| template.stamp.clone());
    }

    pub fn place(self, projection: Projection) -> Result<ObjectDraft> {
        let Self { object, stamp } = self;
        let position = projection.transform.transform_point2(DVec2::new(object.x, object.y));
        let degrees = object.rotation.unwrap_or(0.0);
        // Tiled turns an object on the screen, after projecting it.
        let pose = DAffine2::from_translation(position) * rotation(degrees);
        let size = DVec2::new(object.width.unwrap_or(0.0), object.height.unwrap_or(0.0));
        let mut item = match stamp {
            Some(stamp) => tile_item(&stamp, size, pose, projection.isometric),
            None => {
                let to_screen = pose * DAffine2::from_mat2(projection.transform.matrix2);
                Item { outline: form(&object, size)?.map(|figure| figure.transformed(to_screen)), ..Item::default() }
            }
        };
        item.name = object.name.unwrap_or_default();
        item.class = object.kind.or(object.class).filter(|class| !class.is_empty()).unwrap_or(item.class);
        item.properties.extend(object.properties);
        Ok(ObjectDraft { id: object.id.to_string(), position, degrees, item })
    }
}

/// A tile object stands upright on the screen, even on an isometric map.
fn tile_item(stamp: &Stamp, size: DVec2, pose: DAffine2, isometric: bool) -> Item {
    let size = DVec2::select(size.cmpeq(DVec2::ZERO), stamp.size(), size);
    let alignment = stamp.tileset.alignment.unwrap_or(DVec2::new(if isometric { 0.5 } else { 0.0 }, 1.0));
    let placement = pose * DAffine2::from_translation((DVec2::Y - alignment) * size) * stamp.placement(size, false);
    let image = if stamp.size().min_element() > 0.0 {
        Figure::rectangle(stamp.size()).transformed(placement)
    } else {
        Figure::rectangle(size).translated(-alignment * size).transformed(pose)
    };
    Item { outline: Some(image), ..stamp.item(placement) }
}

/// The object's figure about its own position. Points and text have none.
fn form(object: &Object, size: DVec2) -> Result<Option<Figure>> {
    let points = |points: &[Point]| {
        Some(points.iter().map(|point| DVec2::new(point.x, point.y)).collect()).filter(|_| !points.is_empty())
    };
    Ok(if let Some(corners) = &object.polygon {
        check_corners(corners.len())?;
        points(corners).map(Figure::Polygon)
    } else if let Some(corners) = &object.polyline {
        points(corners).map(Figure::Polyline)
    } else if object.point || object.text.is_some() || size == DVec2::ZERO {
        None
    } else if object.ellipse {
        Some(Figure::ellipse(size))
    } else if object.capsule {
        Some(Figure::capsule(size))
    } else {
        Some(Figure::rectangle(size))
    })
}
