//! From a scene's shapes to the engine's.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use muro::{Dim, Pose, Shape, TileKind, Vector};

use super::values::{lengths, points, pose, vector};
use super::{decompose, grids};
use crate::SceneDim;
use crate::file::Reading;
use crate::format::{self, ShapeType};
use crate::mistake::{Locate, Mistake, Result, ensure, needed, only_keys, optional};

/// What one body of the engine is made from. A 2D level can have many; every other shape has one.
#[derive(Clone, Debug)]
pub(crate) struct Piece<D: Dim> {
    pub shape: Shape<D>,
    /// Of the shape's origin, in the frame of the scene's body.
    pub offset: D::Vector,
    pub one_way: Option<D::Vector>,
    pub sensor: bool,
    pub kinds: Arc<[Kind]>,
}

/// A kind of tile that a scene can name.
#[derive(Clone, Debug)]
pub(crate) struct Kind {
    pub name: String,
    /// Its numbers in a level file.
    pub values: Vec<u32>,
    /// `None` if its piece is not a grid.
    pub tile_kind: Option<TileKind>,
}

impl Kind {
    /// As for the options of a level, letter case is ignored and a number will do.
    pub fn is_named(&self, name: &str) -> bool {
        (!name.is_empty() && self.name.eq_ignore_ascii_case(name))
            || name.parse().is_ok_and(|value| self.values.contains(&value))
    }
}

impl<D: Dim> Piece<D> {
    pub fn of(shape: Shape<D>) -> Self {
        Self { shape, offset: Vector::ZERO, one_way: None, sensor: false, kinds: Arc::default() }
    }

    fn stretched(self, factors: D::Vector) -> Result<Self> {
        let one_way = self.one_way.map(|side| Vector::from_fn(|axis| side.at(axis) / factors.at(axis)));
        Ok(Self { shape: self.shape.scaled_by(factors)?, offset: self.offset * factors, one_way, ..self })
    }
}

/// The levels that are loaded, by all the keys of their shapes.
pub(crate) type Levels<D> = BTreeMap<String, Vec<Piece<D>>>;

/// As [`pieces`], but a level that many bodies use is loaded once.
pub(crate) fn shared_pieces<D: SceneDim>(
    file: &Reading<'_>,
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

fn pieces<D: SceneDim>(file: &Reading<'_>, shape: &format::Shape) -> Result<Vec<Piece<D>>> {
    if shape.r#type != ShapeType::Level {
        return Ok(vec![single_piece(file, shape)?]);
    }
    check_keys::<D>(shape)?;
    let stretch = optional!(shape.stretch, lengths::<D::Vector>)?;
    let stretched = |piece: Piece<D>| stretch.into_iter().try_fold(piece, Piece::stretched).under("stretch");
    level_pieces(file, shape)?.into_iter().map(stretched).collect()
}

/// The shape as one body of the engine.
pub(crate) fn single_piece<D: SceneDim>(file: &Reading<'_>, shape: &format::Shape) -> Result<Piece<D>> {
    Ok(Piece { kinds: grids::named_kinds(shape).collect(), ..Piece::of(whole(file, shape)?) })
}

/// Before they are stretched.
fn level_pieces<D: SceneDim>(file: &Reading<'_>, shape: &format::Shape) -> Result<Vec<Piece<D>>> {
    ensure(shape.scale.is_none_or(|scale| scale > 0.0), "scale", "must be greater than zero")?;
    let level = file.load_level(shape.loader().under("follow")?, needed!(shape.path)?);
    level.and_then(|level| D::level_pieces(&level, shape)).under("path")
}

/// The shape as one shape of the engine.
pub(crate) fn whole<D: SceneDim>(file: &Reading<'_>, shape: &format::Shape) -> Result<Shape<D>> {
    check_keys::<D>(shape)?;
    let own = convert(file, shape).map_err(|mistake| Mistake::in_table(shape, mistake))?;
    let stretch = optional!(shape.stretch, lengths::<D::Vector>)?;
    stretch.into_iter().try_fold(own, |own, factors| own.scaled_by(factors)).under("stretch")
}

fn convert<D: SceneDim>(file: &Reading<'_>, shape: &format::Shape) -> Result<Shape<D>> {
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
        ShapeType::Level => whole_level(file, shape)?,
        _ => D::own_shape(file, shape)?,
    })
}

fn whole_level<D: SceneDim>(file: &Reading<'_>, shape: &format::Shape) -> Result<Shape<D>> {
    only_keys(shape, "a level that is not the whole shape of a static body", |key| {
        !matches!(key, "sensors" | "tile_kinds")
    })?;
    Ok(match level_pieces::<D>(file, shape)?.as_slice() {
        [only] if only.offset == Vector::ZERO && only.one_way.is_none() => only.shape.clone(),
        several => {
            ensure(several.iter().all(|piece| piece.one_way.is_none()), "path", ONE_WAY_LEVEL)?;
            Shape::compound(several.iter().map(|piece| (piece.shape.clone(), Pose::<D>::at(piece.offset))))?
        }
    })
}

const ONE_WAY_LEVEL: &str = "a level with one-way platforms must be the whole shape of a static body";

pub(crate) fn members<D: SceneDim>(file: &Reading<'_>, parts: &[format::Part]) -> Result<Vec<(Shape<D>, Pose<D>)>> {
    let member = |part: &format::Part| -> Result<_> {
        Ok((whole(file, &part.shape).under("shape")?, pose(&part.position, &part.rotation)?))
    };
    parts.iter().enumerate().map(|(index, part)| member(part).under(format_args!("parts[{index}]"))).collect()
}

const LEVEL_KEYS: [&str; 8] = ["path", "scale", "solid", "also_solid", "ignore", "follow", "one_way", "levels"];

fn check_keys<D: Dim>(shape: &format::Shape) -> Result<()> {
    let keys: &[&str] = match shape.r#type {
        ShapeType::Point => &[],
        ShapeType::Ball => &["radius"],
        ShapeType::Box | ShapeType::Room => &["size"],
        ShapeType::Capsule => &["radius", "height", "from", "to"],
        ShapeType::Cylinder => &["radius", "height"],
        ShapeType::Hull | ShapeType::Polygon => &["points"],
        ShapeType::Compound => &["parts"],
        ShapeType::Polyline => &["points", "closed"],
        ShapeType::Mesh => &["vertices", "triangles", "decompose", "resolution", "concavity"],
        ShapeType::HeightField => &["heights", "columns", "spacing"],
        ShapeType::Tiles => &["size", "rows", "kinds"],
        ShapeType::Voxels => &["size", "slices", "kinds"],
        ShapeType::Level if D::N == 2 => &["sensors", "tile_kinds", "y_down"],
        ShapeType::Level => &["scene", "z_up", "decompose", "resolution", "concavity"],
    };
    let dimensions = if shape.r#type == ShapeType::Level { format!(" in {}D", D::N) } else { String::new() };
    let subject = format_args!("a shape of type `{}`{dimensions}", shape.r#type.word());
    let of_any_level = |key: &str| shape.r#type == ShapeType::Level && LEVEL_KEYS.contains(&key);
    only_keys(shape, subject, |key| key == "stretch" || keys.contains(&key) || of_any_level(key))?;
    decompose::check_keys(shape)
}
