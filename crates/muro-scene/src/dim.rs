//! The shapes that exist in one dimension only.

use muro::glam::DVec2;
use muro::{D2, D3, Dim, Shape};
use muro_levels::Level;

use crate::build::shape::{Kind, Piece};
use crate::build::values::{lengths, points};
use crate::build::{decompose, grids};
use crate::file::Reading;
use crate::format::{self, ShapeType};
use crate::mistake::{Locate, Mistake, Result, ensure, needed};

/// A number of dimensions in which scenes run: [`D2`] or [`D3`].
#[allow(private_bounds)]
pub trait SceneDim: Dim + OwnShapes {}

impl SceneDim for D2 {}
impl SceneDim for D3 {}

pub(crate) trait OwnShapes: Dim {
    fn own_shape(file: &Reading<'_>, shape: &format::Shape) -> Result<Shape<Self>>;

    fn level_pieces(level: &Level, shape: &format::Shape) -> Result<Vec<Piece<Self>>>;
}

impl OwnShapes for D2 {
    fn own_shape(file: &Reading<'_>, shape: &format::Shape) -> Result<Shape<D2>> {
        match shape.r#type {
            ShapeType::Polyline => {
                Shape::polyline(needed!(shape.points, points::<D2>)?, shape.closed.unwrap_or(false)).under("points")
            }
            ShapeType::HeightField => {
                ensure(shape.columns.is_none(), "columns", "does not apply in 2D")?;
                Ok(Shape::<D2>::height_field(needed!(shape.heights)?, needed!(shape.spacing, lengths::<f64>)?)?)
            }
            ShapeType::Polygon => Shape::polygon(needed!(shape.points, points::<D2>)?).under("points"),
            ShapeType::Tiles => grids::tiles(file, shape),
            other => Err(Mistake::new("type", format!("`{}` is a 3D shape, but the scene is 2D", other.word()))),
        }
    }

    fn level_pieces(level: &Level, _: &format::Shape) -> Result<Vec<Piece<D2>>> {
        let map = level.as_map().ok_or_else(|| Mistake::new("", "the level is 3D, but the scene is 2D"))?;
        let kind = |own: muro_levels::Kind| Kind { name: own.name, values: own.values, tile_kind: own.tile_kind };
        let piece = |own: muro_levels::Collider| Piece {
            shape: own.shape,
            offset: own.position,
            one_way: own.one_way,
            sensor: own.sensor,
            kinds: own.kinds.into_iter().map(kind).collect(),
        };
        Ok(map.colliders()?.into_iter().map(piece).collect())
    }
}

impl OwnShapes for D3 {
    fn own_shape(file: &Reading<'_>, shape: &format::Shape) -> Result<Shape<D3>> {
        match shape.r#type {
            ShapeType::Cylinder => Ok(Shape::cylinder(*needed!(shape.radius)?, *needed!(shape.height)?)?),
            ShapeType::Mesh => {
                let triangles = needed!(shape.triangles)?.iter().copied();
                let vertices = needed!(shape.vertices, points::<D3>)?;
                match shape.decompose {
                    Some(true) => decompose::mesh(shape, vertices, triangles).under("triangles"),
                    _ => Shape::mesh(vertices, triangles).under("triangles"),
                }
            }
            ShapeType::HeightField => {
                let spacing = needed!(shape.spacing, lengths::<DVec2>)?;
                Ok(Shape::<D3>::height_field(needed!(shape.heights)?, *needed!(shape.columns)?, spacing)?)
            }
            ShapeType::Voxels => grids::voxels(file, shape),
            other => Err(Mistake::new("type", format!("`{}` is a 2D shape, but the scene is 3D", other.word()))),
        }
    }

    fn level_pieces(level: &Level, shape: &format::Shape) -> Result<Vec<Piece<D3>>> {
        let model = level.as_model().ok_or_else(|| Mistake::new("", "the level is 2D, but the scene is 3D"))?;
        Ok(vec![Piece::of(if shape.decompose == Some(true) {
            decompose::model(shape, model)?
        } else {
            model.shape()?
        })])
    }
}
