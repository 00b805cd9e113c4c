//! glTF 2.0, as JSON or in the binary GLB container.

mod accessor;
mod compression;
mod container;
mod mesh;
mod nodes;
mod physics;
mod schema;
mod skin;
mod solids;

use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;

use glam::{DAffine3, DVec2, DVec3, Vec3Swizzles};

use self::accessor::Buffers;
use self::mesh::Painted;
use self::nodes::Placed;
use self::physics::Form;
use self::schema::{Node, item};
use self::skin::Skin;
use crate::error::{ErrorKind, Result};
use crate::map::marks::Marks;
use crate::model::draft::{Group, ModelDraft, Role};
use crate::model::surface::Surface;
use crate::property::table_from_json;
use crate::source::Source;
use crate::warning::listed;
use crate::{Convention, Loader, Part, WarningKind};

pub(crate) const MAGIC: &[u8] = b"glTF";

pub(crate) fn read(path: &Path, bytes: &[u8], source: &mut Source<'_>, options: &Loader) -> Result<ModelDraft> {
    let (json, binary_chunk) = if bytes.starts_with(MAGIC) { container::split_glb(bytes)? } else { (bytes, None) };
    source.budget.spend_on_json(json)?;
    let mut root = container::parse_root(json)?;
    compression::check(&root)?;
    // A file without nodes is a library of meshes, each at the origin.
    if root.nodes.is_empty() {
        root.nodes = (0..root.meshes.len()).map(|mesh| Node { mesh: Some(mesh), ..Node::default() }).collect();
        root.scenes.clear();
    }
    let mut model = ModelDraft::default();
    model.warnings.extend(container::unread_extensions(&root));
    let placed = nodes::of_scene(&root, options.scene.as_deref(), &mut model.warnings)?;
    let mut transforms = vec![None; root.nodes.len()];
    placed.iter().for_each(|own| transforms[own.index] = Some(own.transform));
    let mut reader = Reader {
        buffers: Buffers::new(&root, path, binary_chunk, source),
        model,
        meshes: BTreeMap::new(),
        transforms,
        poses_skins: options.follows(Convention::Skins),
        unposed: Vec::new(),
        faults: Vec::new(),
        endless: Vec::new(),
    };
    let mut holds_geometry = vec![false; placed.len()];
    for (group, own) in placed.iter().enumerate().rev() {
        holds_geometry[group] |= own.node.mesh.is_some() || physics::has_collider(own.node);
        if let Some(parent) = own.parent {
            holds_geometry[parent] |= holds_geometry[group];
        }
    }
    let markers = placed.iter().zip(holds_geometry).filter_map(|(own, holds)| nodes::marker(own, holds));
    reader.model.markers = markers.collect();
    let mut is_loose = Vec::new();
    for (group, own) in placed.iter().enumerate() {
        is_loose.push(physics::is_loose(own.node).unwrap_or(own.parent.is_some_and(|parent| is_loose[parent])));
        reader.add_node(group, own, is_loose[group])?;
    }
    Ok(reader.finish())
}

struct Reader<'a, 'b> {
    buffers: Buffers<'a, 'b>,
    /// It has a group for each placed node.
    model: ModelDraft,
    /// By their index and the bits of their morph weights.
    meshes: BTreeMap<(usize, Vec<u64>), Rc<[Painted<'a>]>>,
    /// For each node of the file.
    transforms: Vec<Option<DAffine3>>,
    poses_skins: bool,
    /// The names of the nodes whose joints have left the bind pose.
    unposed: Vec<String>,
    /// Why colliders were left out.
    faults: Vec<String>,
    /// Planes that wait for the size of the level.
    endless: Vec<EndlessPlane>,
}

struct EndlessPlane {
    group: usize,
    role: Role,
    transform: DAffine3,
    size: [Option<f64>; 2],
}

impl<'a> Reader<'a, '_> {
    fn add_node(&mut self, group: usize, placed: &Placed<'a>, is_loose: bool) -> Result<()> {
        let (node, root) = (placed.node, self.buffers.root);
        let name = node.name.clone().unwrap_or_default();
        let marked = Marks::of(&table_from_json(&node.extras)).solid;
        self.model.groups.push(Group { names: vec![name.clone()], parent: placed.parent, marked });
        let (mut forms, mut mesh_role) = (Vec::new(), Role::Mesh);
        for (form, is_trigger) in physics::forms(root, node) {
            let role = if is_trigger || is_loose { Role::NoWall } else { Role::Collider };
            let is_own_mesh = match form {
                Ok(Form::Mesh { index, as_hull }) => !as_hull && node.mesh == Some(index),
                Ok(Form::Node { index, as_hull }) => !as_hull && index == placed.index && node.children.is_empty(),
                _ => false,
            };
            if is_own_mesh && role == Role::Collider {
                mesh_role = Role::MeshAndCollider;
            } else {
                forms.push((form, role));
            }
        }
        node.mesh.map(|index| self.add_mesh(group, placed, index, mesh_role)).transpose()?;
        for (form, role) in forms {
            match form.and_then(|form| self.add_form(group, placed.transform, form, role)) {
                Err(error) if error.kind() == ErrorKind::TooLarge => return Err(error),
                Err(error) => self.faults.push(format!("node {} (`{name}`): {error}", placed.index)),
                Ok(()) => {}
            }
        }
        Ok(())
    }

    fn add_mesh(&mut self, group: usize, placed: &Placed<'a>, index: usize, role: Role) -> Result<()> {
        let (node, mesh) = (placed.node, item(&self.buffers.root.meshes, index, "mesh")?);
        let mesh_name = mesh.name.clone().unwrap_or_else(|| format!("mesh {index}"));
        let own = &mut self.model.groups[group];
        let extras = table_from_json(&mesh.extras);
        self.buffers.source.budget.spend::<u8>(crate::property::weight(&extras))?;
        own.marked = own.marked.or(Marks::of(&extras).solid);
        let name = Some(own.names[0].clone()).filter(|name| !name.is_empty()).unwrap_or(mesh_name.clone());
        let skin = node.skin.as_ref().map(|skin| Skin::read(skin, &self.transforms, &mut self.buffers));
        let skin = match skin {
            Some(skin) if self.poses_skins => Some(skin?),
            Some(skin) if !skin.as_ref().is_ok_and(Skin::is_at_rest) => {
                self.unposed.push(name.clone());
                None
            }
            _ => None,
        };
        let surfaces = self.mesh(index, node.weights.as_deref(), skin.as_ref())?;
        // The specification has a skinned mesh ignore its node's transform.
        let transform = if node.skin.is_some() { DAffine3::IDENTITY } else { placed.transform };
        let instances = nodes::instances(node, &mut self.buffers)?;
        for (surface, material) in surfaces.iter() {
            let names = size_of::<Part>() + name.len() + 2 * mesh_name.len() + material.len();
            let bytes = surface.bytes().max(1).saturating_mul(instances.len());
            self.buffers.source.budget.spend::<u8>(bytes.saturating_add(names))?;
            instances.iter().for_each(|&instance| self.model.surface.append(surface, transform * instance));
            self.model.end_part(group, &mesh_name, material, role);
        }
        Ok(())
    }

    fn mesh(&mut self, index: usize, weights: Option<&[f64]>, skin: Option<&Skin>) -> Result<Rc<[Painted<'a>]>> {
        let mesh = item(&self.buffers.root.meshes, index, "mesh")?;
        let weights = weights.unwrap_or(&mesh.weights);
        // Each instance goes through its mesh's weights and name, even if the mesh has no triangles.
        self.buffers.source.budget.spend::<u8>(size_of_val(weights) + mesh.name.as_ref().map_or(0, String::len))?;
        let key = (index, weights.iter().map(|weight| weight.to_bits()).collect());
        if let Some(known) = self.meshes.get(&key).filter(|_| skin.is_none()) {
            return Ok(known.clone());
        }
        let surfaces = mesh::surfaces(mesh, weights, skin, &mut self.buffers);
        let surfaces: Rc<[_]> = surfaces.map_err(|error| error.within(format_args!("mesh {index}")))?.into();
        if skin.is_none() {
            self.meshes.insert(key, surfaces.clone());
        }
        Ok(surfaces)
    }

    fn add_form(&mut self, group: usize, transform: DAffine3, form: Form, role: Role) -> Result<()> {
        let surface = match form {
            Form::Solid(surface) => surface,
            Form::Plane([Some(x), Some(z)]) => solids::plane(DVec2::new(x, z)),
            Form::Plane(size) => {
                self.endless.push(EndlessPlane { group, role, transform, size });
                return Ok(());
            }
            Form::Mesh { index, as_hull } => self.gather([(index, None, DAffine3::IDENTITY)], as_hull)?,
            Form::Node { index, as_hull } => {
                let top = item(&self.buffers.root.nodes, index, "node")?;
                let below = nodes::place(self.buffers.root, &top.children)?;
                self.buffers.source.budget.spend::<Placed<'_>>(below.len())?;
                let all = below.iter().map(|own| (own.node, own.transform)).chain([(top, DAffine3::IDENTITY)]);
                self.gather(all.filter_map(|(node, at)| Some((node.mesh?, node.weights.as_deref(), at))), as_hull)?
            }
        };
        self.buffers.source.budget.spend::<u8>(surface.bytes() + size_of::<Part>())?;
        self.add_collider(group, &surface, transform, role);
        Ok(())
    }

    fn add_collider(&mut self, group: usize, surface: &Surface, transform: DAffine3, role: Role) {
        self.model.surface.append(surface, transform);
        self.model.end_part(group, "collider", "", role);
    }

    /// Meshes as one surface. Each is given by its index, its morph weights and its place.
    fn gather<'w>(
        &mut self,
        meshes: impl IntoIterator<Item = (usize, Option<&'w [f64]>, DAffine3)>,
        as_hull: bool,
    ) -> Result<Surface> {
        let mut whole = Surface::default();
        for (index, weights, transform) in meshes {
            for (surface, _) in self.mesh(index, weights, None)?.iter() {
                self.buffers.source.budget.spend::<u8>(surface.bytes().max(1))?;
                whole.append(surface, transform);
            }
        }
        Ok(as_hull.then(|| whole.hull_of(&whole.triangles)).flatten().unwrap_or(whole))
    }

    fn finish(mut self) -> ModelDraft {
        let finite = self.model.surface.vertices.iter().filter(|vertex| vertex.is_finite());
        let reach = finite.fold(1.0, |reach: f64, vertex| reach.max(vertex.length()));
        let (planes, first_plane) = (std::mem::take(&mut self.endless), self.model.parts.len());
        for &EndlessPlane { group, role, transform, size } in &planes {
            let scale = DVec3::from_array([0, 1, 2].map(|axis| transform.matrix3.col(axis).length())).xz();
            let across = 2.0 * (reach + transform.translation.length()) / scale.max(DVec2::splat(1e-6));
            let size = DVec2::new(size[0].unwrap_or(across.x), size[1].unwrap_or(across.y));
            self.add_collider(group, &solids::plane(size), transform, role);
        }
        let warnings = &mut self.model.warnings;
        warnings.extend(listed(self.model.parts[first_plane..].iter().map(|part| &part.name)).map(|names| {
            WarningKind::Guess.warning(format!(
                "endless planes end just past the rest of the level ({names}): give them a `sizeX` and a `sizeZ`"
            ))
        }));
        warnings.extend(self.faults.first().map(|first| {
            WarningKind::Damaged.warning(format!("colliders were left out ({} in all): {first}", self.faults.len()))
        }));
        warnings.extend(listed(&self.unposed).map(|names| {
            WarningKind::Convention.warning(format!(
                "skinned meshes keep their bind pose, although their joints stand elsewhere ({names}): set the option \
                 `follow` to `skins`"
            ))
        }));
        self.model
    }
}
