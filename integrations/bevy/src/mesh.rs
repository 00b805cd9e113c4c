//! Colliders from meshes, and from whole scenes such as glTF files.

use crate::components::stretch::join;
use crate::sync::tree::DEEPEST;
use crate::{Change, Collider, Dim, MuroWorld, Reason, Refused};
use bevy_app::prelude::*;
use bevy_asset::{AssetEvent, AssetId, AssetServer, Assets};
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use bevy_ecs::reflect::ReflectEvent;
use bevy_ecs::system::SystemParam;
use bevy_mesh::{Mesh, Mesh2d, Mesh3d, MeshAccessError, PrimitiveTopology};
use bevy_reflect::prelude::*;
use muro::glam::DVec3;
use muro::{Error, GeometryError, Pose, Shape};
use std::collections::HashMap;

/// Makes a [`Collider`] of the entity's `Mesh3d`, or in 2D its `Mesh2d`, when that has loaded and when it changes.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq, no_auto_register)]
#[non_exhaustive]
pub enum ColliderConstructor {
    /// Its triangles. In 3D that is a surface, for walls only. In 2D they are solid.
    TrimeshFromMesh,
    /// The convex hull of its vertices.
    ConvexHullFromMesh,
    /// Convex parts that fill it, for a concave dynamic body. In 3D it must be closed, and the work may take seconds. In 2D the
    /// parts are its triangles.
    #[cfg(feature = "decompose")]
    ConvexDecompositionFromMesh,
}

/// Makes a [`Collider`] of every mesh on and below the entity, such as the root of a glTF scene, as they appear. A
/// mesh that has a collider or a [`ColliderConstructor`] of its own keeps that.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component, Clone, Debug, no_auto_register)]
#[must_use]
pub struct ColliderConstructorHierarchy {
    usual: Option<ColliderConstructor>,
    named: HashMap<String, Option<ColliderConstructor>>,
}

impl ColliderConstructorHierarchy {
    /// With this constructor for every mesh, or with `None` for the named ones alone.
    pub fn new(usual: impl Into<Option<ColliderConstructor>>) -> Self {
        Self { usual: usual.into(), named: HashMap::new() }
    }

    /// Another constructor for the meshes on and below entities of this `Name`, such as a glTF node.
    pub fn with_constructor_for_name(mut self, name: impl Into<String>, constructor: ColliderConstructor) -> Self {
        self.named.insert(name.into(), Some(constructor));
        self
    }

    /// No collider for the meshes on and below entities of this `Name`.
    pub fn without_constructor_for_name(mut self, name: impl Into<String>) -> Self {
        self.named.insert(name.into(), None);
        self
    }
}

/// Triggered for an entity with a constructor when colliders have been made for it and none of its meshes is still
/// loading. It is the time to spawn what stands on a level. It comes again whenever more are made.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Event, Clone, Debug, PartialEq, no_auto_register)]
#[non_exhaustive]
pub struct CollidersReady {
    /// The entity with the [`ColliderConstructorHierarchy`] or [`ColliderConstructor`].
    pub entity: Entity,
}

impl<D: Dim> Collider<D> {
    /// A mesh's triangles: in 3D a surface, for walls only, and in 2D a solid.
    pub fn trimesh_from_mesh(mesh: &Mesh) -> Result<Self, Error> {
        let corners = corners::<D>(points::<D>(mesh)?, &triangles(mesh)?)?;
        if D::N == 3 {
            return Ok(Shape::from_facets(corners, "the mesh")?.into());
        }
        let solids = corners.chunks_exact(3).map(|corners| Shape::hull(corners.iter().copied()));
        let with_area = solids.filter(|solid| !matches!(solid, Err(GeometryError::FlatHull)));
        join(with_area.map(|solid| Ok((solid?, Pose::IDENTITY))).collect::<Result<_, Error>>()?).map(Self::from)
    }

    /// The convex hull of a mesh's vertices.
    pub fn convex_hull_from_mesh(mesh: &Mesh) -> Result<Self, Error> {
        Ok(Shape::hull(points::<D>(mesh)?)?.into())
    }

    /// Convex parts that fill a mesh, as [`ColliderConstructor::ConvexDecompositionFromMesh`] makes them.
    #[cfg(feature = "decompose")]
    pub fn convex_decomposition_from_mesh(mesh: &Mesh) -> Result<Self, Reason> {
        if D::N == 2 {
            return Self::trimesh_from_mesh(mesh).map_err(Reason::Invalid);
        }
        let (points, triangles) = (points::<muro::D3>(mesh), triangles(mesh));
        let shape =
            muro_levels::Decomposer::new().mesh(points.map_err(Reason::Invalid)?, triangles.map_err(Reason::Invalid)?);
        let solid = Collider::<muro::D3>::from(shape.map_err(Reason::Decomposition)?);
        let own = (&solid as &dyn std::any::Any).downcast_ref().cloned();
        own.ok_or(Reason::Invalid(Error::Invalid("a mesh can only be decomposed in two or three dimensions")))
    }
}

fn unreadable(error: MeshAccessError) -> Error {
    Error::Invalid(match error {
        MeshAccessError::ExtractedToRenderWorld => "the mesh is on the GPU only: give it RenderAssetUsages::MAIN_WORLD",
        MeshAccessError::NotFound => "the mesh has no positions",
    })
}

fn points<D: Dim>(mesh: &Mesh) -> Result<Vec<D::Vector>, Error> {
    let positions = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).map_err(unreadable)?;
    let positions = positions.as_float3().ok_or(Error::Invalid("the mesh's positions must be three f32s each"))?;
    Ok(positions.iter().map(|position| D::lower(DVec3::from_array(position.map(f64::from)))).collect())
}

fn triangles(mesh: &Mesh) -> Result<Vec<[u32; 3]>, Error> {
    let indices: Vec<u32> = match mesh.try_indices_option().map_err(unreadable)? {
        Some(indices) => indices.iter().map(|index| index as u32).collect(),
        None => (0..mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).map_err(unreadable)?.len() as u32).collect(),
    };
    let triangle = |corners: &[u32]| [corners[0], corners[1], corners[2]];
    match mesh.primitive_topology() {
        PrimitiveTopology::TriangleList => Ok(indices.chunks_exact(3).map(triangle).collect()),
        PrimitiveTopology::TriangleStrip => Ok(indices.windows(3).map(triangle).collect()),
        _ => Err(Error::Invalid("the mesh is made of lines or points, not triangles")),
    }
}

/// Three for each triangle.
fn corners<D: Dim>(points: Vec<D::Vector>, triangles: &[[u32; 3]]) -> Result<Vec<D::Vector>, GeometryError> {
    let corner = |&index: &u32| points.get(index as usize).copied();
    let Some(corners) = triangles.iter().flatten().map(corner).collect::<Option<Vec<_>>>() else {
        // Only the engine can make the error that names the triangle.
        let error = Shape::mesh(points.into_iter().map(D::lift), triangles.iter().copied()).err();
        return Err(error.unwrap_or(GeometryError::Invalid("a triangle uses a vertex that does not exist")));
    };
    corners.into_iter().map(|corner| muro::geometry::raw::check::finite("vertices", corner)).collect()
}

pub(crate) fn add<D: Dim>(app: &mut App) {
    // Scenes are spawned just before, and meshes that are for the GPU only are taken away just after.
    app.add_systems(PostUpdate, construct::<D>.run_if(resource_exists::<Assets<Mesh>>));
}

/// Marks a collider that the plugin made, and may make again.
#[derive(Component)]
struct Constructed;

type Node<D> = (
    (Option<&'static Mesh2d>, Option<&'static Mesh3d>),
    (Option<&'static ColliderConstructor>, Option<&'static ColliderConstructorHierarchy>, Option<&'static Name>),
    (Has<Collider<D>>, Has<Constructed>),
);
type Touched = Or<(
    Changed<Mesh2d>,
    Changed<Mesh3d>,
    Changed<ChildOf>,
    Changed<ColliderConstructor>,
    Changed<ColliderConstructorHierarchy>,
)>;

#[derive(SystemParam)]
struct Scene<'w, 's, D: Dim> {
    nodes: Query<'w, 's, Node<D>>,
    parents: Query<'w, 's, &'static ChildOf>,
    children: Query<'w, 's, &'static Children>,
    touched: Query<'w, 's, Entity, Touched>,
    constructed: Query<'w, 's, Entity, With<Constructed>>,
    events: Option<Res<'w, Messages<AssetEvent<Mesh>>>>,
    cursor: Local<'s, MessageCursor<AssetEvent<Mesh>>>,
}

/// A collider to make.
struct Order {
    mesh: AssetId<Mesh>,
    constructor: ColliderConstructor,
    /// The entity that asked for it.
    root: Entity,
}

impl<D: Dim> Scene<'_, '_, D> {
    fn order(&self, entity: Entity) -> Option<Order> {
        let ((flat, solid), (own, ..), (has_collider, constructed)) = self.nodes.get(entity).ok()?;
        let mesh = if D::N == 2 { flat?.id() } else { solid?.id() };
        if let Some(&constructor) = own {
            return Some(Order { mesh, constructor, root: entity });
        }
        let mut names = Vec::new();
        for root in std::iter::once(entity).chain(self.parents.iter_ancestors(entity)).take(DEEPEST) {
            let (_, (_, hierarchy, name), _) = self.nodes.get(root).ok()?;
            names.extend(name);
            if let Some(hierarchy) = hierarchy.filter(|_| constructed || !has_collider) {
                let named = names.iter().find_map(|name| hierarchy.named.get(name.as_str()));
                return Some(Order { mesh, constructor: (*named.unwrap_or(&hierarchy.usual))?, root });
            }
        }
        None
    }

    /// The entities that may need a new collider, besides those that wait for a mesh, in order.
    fn candidates(&mut self, waiting: impl Iterator<Item = Entity>) -> Vec<Entity> {
        let events = self.events.iter().flat_map(|events| self.cursor.read(events).copied().collect::<Vec<_>>());
        let edited: Vec<_> =
            events.filter_map(|event| if let AssetEvent::Modified { id } = event { Some(id) } else { None }).collect();
        let (mut found, mut open) = (EntityHashSet::new(), Vec::from_iter(&self.touched));
        while let Some(entity) = open.pop() {
            if found.insert(entity) {
                open.extend(self.children.get(entity).into_iter().flatten());
            }
        }
        if !edited.is_empty() {
            let is_edited = |&entity: &Entity| self.order(entity).is_some_and(|order| edited.contains(&order.mesh));
            found.extend(self.constructed.iter().filter(is_edited));
        }
        found.extend(waiting);
        let mut found: Vec<_> = found.into_iter().collect();
        found.sort_by_key(|entity| entity.index_u32());
        found
    }
}

fn construct<D: Dim>(
    mut commands: Commands,
    mut world: ResMut<MuroWorld<D>>,
    mut scene: Scene<D>,
    (meshes, server): (Res<Assets<Mesh>>, Option<Res<AssetServer>>),
    mut waiting: Local<Vec<(Entity, Entity)>>,
) {
    // A root is served too when the mesh that it waited for is despawned.
    let mut served: Vec<_> = waiting.iter().map(|&(_, root)| root).filter(|&root| scene.nodes.contains(root)).collect();
    let (mut made, mut unserved) = (HashMap::new(), EntityHashSet::new());
    for entity in scene.candidates(waiting.drain(..).map(|(entity, _)| entity)) {
        let Some(Order { mesh: id, constructor, root }) = scene.order(entity) else { continue };
        let make = |mesh| match constructor {
            ColliderConstructor::TrimeshFromMesh => Collider::<D>::trimesh_from_mesh(mesh).map_err(Reason::Invalid),
            ColliderConstructor::ConvexHullFromMesh => Collider::convex_hull_from_mesh(mesh).map_err(Reason::Invalid),
            #[cfg(feature = "decompose")]
            ColliderConstructor::ConvexDecompositionFromMesh => Collider::convex_decomposition_from_mesh(mesh),
        };
        let collider = match meshes.get(id) {
            Some(mesh) => made.entry((id, constructor)).or_insert_with(|| make(mesh)).clone(),
            None if server.as_ref().is_some_and(|server| server.load_state(id).is_failed()) => {
                Err(Reason::Invalid(Error::Invalid("the mesh failed to load")))
            }
            None => {
                waiting.push((entity, root));
                unserved.insert(root);
                continue;
            }
        };
        match collider {
            Ok(collider) => _ = commands.entity(entity).try_insert((collider, Constructed)),
            Err(reason) => world.refusals.push(Refused { entity, change: Change::Mesh, reason }),
        }
        served.push(root);
    }
    served.sort_by_key(|root| root.index_u32());
    served.dedup();
    for entity in served.into_iter().filter(|root| !unserved.contains(root)) {
        commands.trigger(CollidersReady { entity });
    }
}
