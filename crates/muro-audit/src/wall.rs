//! What a level is made of.

use muro::{BodyDef, Dim, IntoVector, Pose, Shape};

/// A named static shape.
#[derive(Clone, Debug)]
#[must_use]
pub struct Wall<D: Dim> {
    name: String,
    /// The first part of each run of parts that has a name of its own, in order.
    part_names: Vec<(u64, String)>,
    pub(crate) shape: Shape<D>,
    pub(crate) pose: Pose<D>,
    pub(crate) one_way: Option<D::Vector>,
}

impl<D: Dim> Wall<D> {
    /// A shape at the origin, solid from all sides.
    pub fn new(name: impl Into<String>, shape: Shape<D>) -> Self {
        Self { name: name.into(), part_names: Vec::new(), shape, pose: Pose::IDENTITY, one_way: None }
    }

    /// Where it is: a pose or a position.
    pub fn at(self, pose: impl Into<Pose<D>>) -> Self {
        Self { pose: pose.into(), ..self }
    }

    /// Makes it solid only to what comes from this side.
    pub fn one_way(self, side: impl IntoVector<D::Vector>) -> Self {
        Self { one_way: Some(side.into_vector()), ..self }
    }

    /// Names the triangles, segments or parts from `first` up to the next that is named.
    pub fn name_parts_from(mut self, first: u64, name: impl Into<String>) -> Self {
        self.part_names.insert(self.part_names.partition_point(|run| run.0 <= first), (first, name.into()));
        self
    }

    /// Its shape.
    pub fn shape(&self) -> &Shape<D> {
        &self.shape
    }

    /// Where that is.
    pub fn pose(&self) -> Pose<D> {
        self.pose
    }

    /// Calls `draw` with the ends of each line of its outline.
    pub fn outline(&self, draw: impl FnMut(D::Vector, D::Vector)) {
        self.shape.outline(self.pose, draw);
    }

    pub(crate) fn name_of(&self, part: u64) -> &str {
        let runs = &self.part_names[..self.part_names.partition_point(|run| run.0 <= part)];
        runs.last().map(|run| &run.1).filter(|name| !name.is_empty()).unwrap_or(&self.name)
    }

    pub(crate) fn body(&self) -> BodyDef<D> {
        self.one_way.into_iter().fold(BodyDef::fixed(self.shape.clone()).pose(self.pose), BodyDef::one_way)
    }
}
