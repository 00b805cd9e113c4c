//! A model as a reader collects it, in the file's units.

use std::ops::Range;
use std::path::Path;

use glam::{DAffine3, DQuat, DVec3};

use super::solidity::{self, Verdict};
use super::surface::Surface;
use super::{Marker, Model, Part};
use crate::error::{ErrorKind, LevelError, Result, malformed};
use crate::options::MAX_COORDINATE;
use crate::{Loader, Warning, WarningKind};

#[derive(Default)]
pub(crate) struct ModelDraft {
    pub surface: Surface,
    /// They cover the triangles in order.
    pub parts: Vec<PartDraft>,
    /// Each comes after its parent.
    pub groups: Vec<Group>,
    pub markers: Vec<Marker>,
    pub warnings: Vec<Warning>,
}

/// A glTF node or an OBJ `g` line. Whatever picks it picks all that it holds.
#[derive(Default)]
pub(crate) struct Group {
    /// The first is its whole name.
    pub names: Vec<String>,
    pub parent: Option<usize>,
    /// What its extras say about being solid.
    pub marked: Option<bool>,
}

pub(crate) struct PartDraft {
    pub group: usize,
    pub name: String,
    pub mesh: String,
    pub material: String,
    pub role: Role,
    pub triangles: Range<usize>,
}

/// What the file has a part for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// It is drawn.
    Mesh,
    /// It is drawn, and a physics extension makes it a wall too.
    MeshAndCollider,
    /// It is only a wall, by such an extension.
    Collider,
    /// By such an extension, it is a trigger or belongs to a body that moves by itself.
    NoWall,
}

impl ModelDraft {
    /// Makes a part of a group out of the triangles added since the last one, if there are any.
    pub fn end_part(&mut self, group: usize, mesh: &str, material: &str, role: Role) {
        let triangles = self.parts.last().map_or(0, |part| part.triangles.end)..self.surface.triangles.len();
        if !triangles.is_empty() {
            let name = self.groups[group].names.first().filter(|name| !name.is_empty()).map_or(mesh, |name| name);
            let [name, mesh, material] = [name, mesh, material].map(String::from);
            self.parts.push(PartDraft { group, name, mesh, material, role, triangles });
        }
    }

    pub fn finish(mut self, options: &Loader, path: &Path) -> Result<Model> {
        if self.surface.triangles.is_empty() {
            return Err(ErrorKind::Empty.error("has no triangles"));
        }
        if u32::try_from(self.surface.vertices.len()).is_err() {
            return Err(ErrorKind::TooLarge.error(format!("has more than {} vertices", u32::MAX)));
        }
        self.convert(options);
        self.check_points()?;
        let (verdicts, doubts) = solidity::choose(&self, options)?;
        self.warnings.extend(doubts);
        let (triangles, parts) = self.sorted(verdicts);
        let Self { surface: Surface { vertices, .. }, markers, warnings, .. } = self;
        let corners = triangles.as_flattened().iter().map(|&index| vertices[index as usize]);
        let bounds = corners.fold([DVec3::MAX, DVec3::MIN], |[min, max], corner| [min.min(corner), max.max(corner)]);
        Ok(Model { path: path.to_owned(), vertices, triangles, parts, markers, bounds, warnings })
    }

    /// From the file's units and axes to the level's.
    fn convert(&mut self, options: &Loader) {
        // Subtracting from zero never gives −0.
        let turned = |point: DVec3| if options.z_up { DVec3::new(point.x, point.z, 0.0 - point.y) } else { point };
        self.surface.vertices.iter_mut().for_each(|vertex| *vertex = turned(*vertex) * options.scale);
        for marker in &mut self.markers {
            marker.position = turned(marker.position) * options.scale;
            marker.rotation = DQuat::from_vec4(turned(marker.rotation.xyz()).extend(marker.rotation.w));
        }
    }

    /// Refuses a bad point that is in use, and moves any other to the origin.
    fn check_points(&mut self) -> Result<()> {
        let is_bad = |point: &DVec3| !point.abs().cmple(DVec3::splat(MAX_COORDINATE)).all();
        let Surface { vertices, triangles } = &mut self.surface;
        let corners = triangles.as_flattened().iter().map(|&index| vertices[index as usize]);
        if let Some(point) = corners.chain(self.markers.iter().map(|marker| marker.position)).find(is_bad) {
            return Err(out_of_range(point));
        }
        let unused: Vec<_> = vertices.iter_mut().filter(|vertex| is_bad(vertex)).map(std::mem::take).collect();
        self.warnings.extend(unused.first().map(|&first| unused_vertices(unused.len(), &out_of_range(first))));
        Ok(())
    }

    /// Puts the solid parts first, so that a triangle has the same index in the model and in its shape.
    fn sorted(&mut self, verdicts: Vec<Verdict>) -> (Vec<[u32; 3]>, Vec<Part>) {
        let mut judged: Vec<_> = std::mem::take(&mut self.parts).into_iter().zip(verdicts).collect();
        judged.sort_by_key(|(_, verdict)| !verdict.solid);
        let (mut sorted, mut parts) = (Vec::with_capacity(self.surface.triangles.len()), Vec::new());
        // The parts of one mesh, which differ in material, have one hull.
        let one_hull = |(a, first): &(PartDraft, Verdict), (b, second): &(PartDraft, Verdict)| {
            first.as_hull && second.as_hull && a.group == b.group
        };
        for run in judged.chunk_by(one_hull) {
            let of_run = || run.iter().flat_map(|(part, _)| &self.surface.triangles[part.triangles.clone()]).copied();
            let ((draft, verdict), start) = (&run[0], sorted.len());
            match verdict.as_hull.then(|| self.surface.hull_of(&of_run().collect::<Vec<_>>())).flatten() {
                Some(hull) => {
                    let first = self.surface.triangles.len();
                    self.surface.append(&hull, DAffine3::IDENTITY);
                    sorted.extend_from_slice(&self.surface.triangles[first..]);
                }
                None => sorted.extend(of_run()),
            }
            parts.push(Part {
                name: draft.name.clone(),
                mesh: draft.mesh.clone(),
                material: draft.material.clone(),
                triangles: start..sorted.len(),
                solid: verdict.solid,
                reason: verdict.reason,
                is_drawn: matches!(draft.role, Role::Mesh | Role::MeshAndCollider),
            });
        }
        (sorted, parts)
    }
}

fn out_of_range(point: DVec3) -> LevelError {
    malformed(format!("the point {:?} is not finite, or lies beyond {MAX_COORDINATE:e}", point.to_array()))
}

pub(crate) fn unused_vertices(count: usize, first: &dyn std::fmt::Display) -> Warning {
    WarningKind::Damaged.warning(format!("bad vertices that no face uses were left out ({count} in all): {first}"))
}
