//! Shapes.

use muro_levels::{LevelError, Loader};

use super::{Numbers, Rotation};

table! {
    /// A shape. Its type decides which of the other keys it takes.
    Shape {
        /// What it is.
        r#type: ShapeType;
        /// Of a ball, capsule or cylinder.
        radius: Option<f64>,
        /// Of an upright capsule or cylinder, overall.
        height: Option<f64>,
        /// One end of a capsule's axis.
        from: Option<Vec<f64>>,
        /// The other end.
        to: Option<Vec<f64>>,
        /// The full lengths of a box, a room, a tile or a voxel.
        size: Option<Numbers>,
        /// Of a hull, polygon or polyline.
        points: Option<Vec<Vec<f64>>>,
        /// Whether a polyline returns to its first point.
        closed: Option<bool>,
        /// Of a compound.
        parts: Option<Vec<Part>>,
        /// Of a mesh.
        vertices: Option<Vec<Vec<f64>>>,
        /// Of a mesh: three indices each, from 0.
        triangles: Option<Vec<[u32; 3]>>,
        /// Of tiles, top row first.
        rows: Option<Vec<String>>,
        /// Of voxels, lowest first. Each is a list of rows, in order of z.
        slices: Option<Vec<Vec<String>>>,
        /// Of a height field; in 3D, row after row.
        heights: Option<Vec<f64>>,
        /// The length of a row of a 3D height field.
        columns: Option<usize>,
        /// Between a height field's samples.
        spacing: Option<Numbers>,
        /// Of a level file, relative to the scene.
        path: Option<String>,
        /// Multiplies a level's lengths.
        scale: Option<f64>,
        /// See [`muro_levels::Loader::solid`].
        solid: Vec<String>,
        /// See [`muro_levels::Loader::also_solid`].
        also_solid: Vec<String>,
        /// See [`muro_levels::Loader::follow`].
        follow: Vec<String>,
        /// See [`muro_levels::Loader::scene`].
        scene: Option<String>,
        /// See [`muro_levels::Loader::z_up`].
        z_up: Option<bool>,
        /// See [`muro_levels::Loader::ignore`].
        ignore: Vec<String>,
        /// See [`muro_levels::Loader::one_way`].
        one_way: Vec<String>,
        /// See [`muro_levels::Loader::levels`].
        levels: Vec<String>,
        /// See [`muro_levels::Loader::sensors`].
        sensors: Vec<String>,
        /// See [`muro_levels::Loader::tile_kinds`].
        tile_kinds: Option<bool>,
        /// See [`muro_levels::Loader::y_down`].
        y_down: Option<bool>,
        /// Further kinds of tile or voxel.
        kinds: Vec<TileKind>,
        /// Whether a closed mesh or a 3D level is cut into convex parts. It needs the crate's `decompose` feature.
        decompose: Option<bool>,
        /// For that, the voxels along its longest side.
        resolution: Option<u32>,
        /// For that, how much empty space a part may take in.
        concavity: Option<f64>,
        /// Multiplies any shape along each axis. A negative factor mirrors it.
        stretch: Option<Numbers>,
    }
}

impl Shape {
    /// A loader with the options that the keys of a level give. It fails if `follow` has an unknown word.
    pub fn loader(&self) -> Result<Loader, LevelError> {
        let follow = self.follow.iter().map(|word| word.parse()).collect::<Result<Vec<_>, _>>()?;
        let loader = Loader::new()
            .scale(self.scale.unwrap_or(1.0))
            .solid(&self.solid)
            .also_solid(&self.also_solid)
            .ignore(&self.ignore)
            .one_way(&self.one_way)
            .sensors(&self.sensors)
            .levels(&self.levels)
            .follow(follow)
            .tile_kinds(self.tile_kinds == Some(true))
            .y_down(self.y_down == Some(true))
            .z_up(self.z_up == Some(true));
        Ok(self.scene.iter().fold(loader, Loader::scene))
    }
}

table! {
    /// A kind of tile or voxel, which a [`Collider`](super::Collider) can give settings of its own.
    TileKind {
        /// Unique in its grid.
        name: String,
        /// What stands for it in the rows.
        symbol: char;
        /// Measured from the lowest corner of the cell, which it fills by default.
        shape: Option<Shape>,
        /// The side from which alone it is solid.
        one_way: Option<Vec<f64>>,
    }
}

words! {
    /// The types of [`Shape`].
    ShapeType {
        /// No size.
        Point = "point",
        /// A disc or sphere.
        Ball = "ball",
        /// A rectangle or box.
        Box = "box",
        /// A line with a radius.
        Capsule = "capsule",
        /// 3D: upright.
        Cylinder = "cylinder",
        /// The convex hull of points.
        Hull = "hull",
        /// Several shapes as one.
        Compound = "compound",
        /// The walls of a box, empty inside.
        Room = "room",
        /// 2D: lines without thickness.
        Polyline = "polyline",
        /// 3D: triangles without thickness.
        Mesh = "mesh",
        /// Ground, from evenly spaced heights.
        HeightField = "height_field",
        /// 2D: a grid.
        Tiles = "tiles",
        /// 3D: a grid.
        Voxels = "voxels",
        /// A level file.
        Level = "level",
        /// 2D: a solid outline, which may be concave.
        Polygon = "polygon",
    }
}

table! {
    /// One member of a compound.
    Part {
        /// Its shape.
        shape: Shape;
        /// Where it is within the compound.
        position: Option<Vec<f64>>,
        /// How it is turned there.
        rotation: Option<Rotation>,
        /// In place of the body's.
        friction: Option<f64>,
        /// In place of the body's.
        restitution: Option<f64>,
    }
}
