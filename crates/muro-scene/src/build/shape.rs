//! From a scene's shapes to the engine's.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use muro::{Dim, Pose, Shape, Vector};
use muro_levels::Loader;

use super::values::{lengths, points, pose, vector};
use crate::format::{self, ShapeType};
use crate::mistake::{Locate, Mistake, Result, ensure, needed, only_keys};
use crate::{SceneDim, SceneFile};

/// What one body of the engine is made from. A 2D level can have many; every other shape has one.
#[derive(Clone, Debug)]
pub(crate) struct Piece<D: Dim> {
    pub shape: Shape<D>,
    /// Of the shape's origin, in the frame of the scene's body.
    pub offset: D::Vector,
    pub one_way: Option<D::Vector>,
}

/// The levels that are loaded, by all the keys of their shapes.
pub(crate) type Levels<D> = BTreeMap<String, Vec<Piece<D>>>;

/// As [`pieces`], but a level that many bodies use is loaded once.
pub(crate) fn shared_pieces<D: SceneDim>(
    file: &SceneFile,
    shape: &format::Shape,
    levels: &mut Levels<D>,
) -> Result<Vec<Piece<D>>> {
    if shape.r#type != ShapeType::Level {
        return pieces(file, shape);
    }
    Ok(match levels.entry(format!("{shape:?}")) {
        Entry::Occupied(known) => known.get().clone(),
        Entry::Vacant(slot) => slot.insert(pieces(file, shape)?).clone(),
    })
}

fn pieces<D: SceneDim>(file: &SceneFile, shape: &format::Shape) -> Result<Vec<Piece<D>>> {
    if shape.r#type != ShapeType::Level {
        return Ok(vec![Piece { shape: whole(file, shape)?, offset: Vector::ZERO, one_way: None }]);
    }
    check_keys(shape)?;
    let scale = shape.scale.unwrap_or(1.0);
    ensure(scale > 0.0, "scale", "must be greater than zero")?;
    let loader = Loader::new().scale(scale).solid(&shape.solid).ignore(&shape.ignore);
    let level = file.load_level(loader.one_way(&shape.one_way).levels(&shape.levels), needed!(shape.path)?);
    level.and_then(|level| D::level_pieces(&level)).under("path")
}

/// The shape as one shape of the engine.
pub(crate) fn whole<D: SceneDim>(file: &SceneFile, shape: &format::Shape) -> Result<Shape<D>> {
    check_keys(shape)?;
    convert(file, shape).map_err(|mistake| Mistake::in_table(shape, mistake))
}

fn convert<D: SceneDim>(file: &SceneFile, shape: &format::Shape) -> Result<Shape<D>> {
    Ok(match shape.r#type {
        ShapeType::Point => Shape::point(),
        ShapeType::Ball => Shape::ball(*needed!(shape.radius)?)?,
        ShapeType::Box => Shape::cuboid(needed!(shape.size, lengths::<D::Vector>)?)?,
        ShapeType::Room => {
            let half = needed!(shape.size, lengths::<D::Vector>)? * 0.5;
            Shape::room(-half, half)?
        }
        ShapeType::Capsule if shape.from.is_none() && shape.to.is_none() => {
            Shape::capsule(*needed!(shape.radius)?, *needed!(shape.height)?)?
        }
        ShapeType::Capsule => {
            ensure(shape.height.is_none(), "height", "give either `height`, or `from` and `to`")?;
            let (from, to) = (needed!(shape.from, vector::<D>)?, needed!(shape.to, vector::<D>)?);
            Shape::capsule_between(from, to, *needed!(shape.radius)?)?
        }
        ShapeType::Hull => Shape::hull(needed!(shape.points, points::<D>)?).under("points")?,
        ShapeType::Compound => Shape::compound(members(file, needed!(shape.parts)?)?).under("parts")?,
        ShapeType::Level => match pieces::<D>(file, shape)?.as_slice() {
            [only] if only.offset == Vector::ZERO && only.one_way.is_none() => only.shape.clone(),
            several => {
                ensure(several.iter().all(|piece| piece.one_way.is_none()), "path", ONE_WAY_LEVEL)?;
                Shape::compound(several.iter().map(|piece| (piece.shape.clone(), Pose::<D>::at(piece.offset))))?
            }
        },
        _ => D::own_shape(shape)?,
    })
}

const ONE_WAY_LEVEL: &str = "a level with one-way platforms must be the whole shape of a static body";

pub(crate) fn members<D: SceneDim>(file: &SceneFile, parts: &[format::Part]) -> Result<Vec<(Shape<D>, Pose<D>)>> {
    let member = |part: &format::Part| -> Result<_> {
        Ok((whole(file, &part.shape).under("shape")?, pose(&part.position, &part.rotation)?))
    };
    parts.iter().enumerate().map(|(index, part)| member(part).under(format_args!("parts[{index}]"))).collect()
}

fn check_keys(shape: &format::Shape) -> Result<()> {
    let keys: &[&str] = match shape.r#type {
        ShapeType::Point => &[],
        ShapeType::Ball => &["radius"],
        ShapeType::Box | ShapeType::Room => &["size"],
        ShapeType::Capsule => &["radius", "height", "from", "to"],
        ShapeType::Cylinder => &["radius", "height"],
        ShapeType::Hull => &["points"],
        ShapeType::Compound => &["parts"],
        ShapeType::Polyline => &["points", "closed"],
        ShapeType::Mesh => &["vertices", "triangles"],
        ShapeType::HeightField => &["heights", "columns", "spacing"],
        ShapeType::Tiles => &["size", "rows"],
        ShapeType::Voxels => &["size", "slices"],
        ShapeType::Level => &["path", "scale", "solid", "ignore", "one_way", "levels"],
    };
    only_keys(shape, format_args!("a shape of type `{}`", shape.r#type.word()), |key| keys.contains(&key))
}
