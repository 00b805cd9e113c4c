//! Owners of the Box3D objects that several workloads use.
//!
//! SAFETY, here and wherever a workload calls Box3D or Box2D: every pointer is to a local or to an owner that
//! outlives the call, and ids are used only while their world is alive.

use crate::level::Level;
use crate::race::TICK;
use anyhow::{Result, ensure};
pub use boxddd_sys::ffi::*;
use rapier3d::math::Vector as Vec3;
use std::ffi::c_void;
use std::ptr::null_mut;

/// The default of Box3D, Box2D and Rapier.
pub const SUBSTEPS: i32 = 4;

pub fn to_b3(vector: Vec3) -> b3Vec3 {
    b3Vec3 { x: vector.x, y: vector.y, z: vector.z }
}

pub fn from_b3(vector: b3Vec3) -> Vec3 {
    Vec3::new(vector.x, vector.y, vector.z)
}

pub struct MeshData(pub *mut b3MeshData);

impl MeshData {
    pub fn new(level: &Level, with_edges: bool) -> Result<Self> {
        let mut vertices: Vec<_> = level.vertices.iter().copied().map(to_b3).collect();
        let mut indices: Vec<_> = level.indices.iter().flatten().map(|&index| index as i32).collect();
        let definition = b3MeshDef {
            vertices: vertices.as_mut_ptr(),
            indices: indices.as_mut_ptr(),
            materialIndices: null_mut(),
            weldTolerance: 0.002,
            vertexCount: vertices.len() as i32,
            triangleCount: level.indices.len() as i32,
            weldVertices: with_edges,
            useMedianSplit: false,
            identifyEdges: with_edges,
        };
        let data = unsafe { b3CreateMesh(&definition, null_mut(), 0) };
        ensure!(!data.is_null(), "Box3D refused the mesh");
        Ok(Self(data))
    }
}

impl Drop for MeshData {
    fn drop(&mut self) {
        unsafe { b3DestroyMesh(self.0) }
    }
}

/// A world on one thread, with sleeping off.
pub struct Box3dWorld {
    pub id: b3WorldId,
    meshes: Vec<MeshData>,
}

impl Box3dWorld {
    pub fn new(gravity: Vec3) -> Self {
        let mut definition = unsafe { b3DefaultWorldDef() };
        definition.gravity = to_b3(gravity);
        definition.enableSleep = false;
        definition.workerCount = 1;
        Self { id: unsafe { b3CreateWorld(&definition) }, meshes: Vec::new() }
    }

    pub fn add_level(&mut self, level: &Level, shape: &b3ShapeDef) -> Result<()> {
        let data = MeshData::new(level, true)?;
        unsafe { b3CreateMeshShape(self.add_body(|_| {}), shape, data.0, to_b3(Vec3::ONE)) };
        self.meshes.push(data);
        Ok(())
    }

    pub fn add_body(&self, configure: impl FnOnce(&mut b3BodyDef)) -> b3BodyId {
        let mut definition = unsafe { b3DefaultBodyDef() };
        configure(&mut definition);
        unsafe { b3CreateBody(self.id, &definition) }
    }

    pub fn step(&self) {
        unsafe { b3World_Step(self.id, TICK, SUBSTEPS) }
    }
}

impl Drop for Box3dWorld {
    fn drop(&mut self) {
        unsafe { b3DestroyWorld(self.id) }
    }
}

/// An upright capsule, moved by Box3D's documented loop: gather planes, solve and cast, up to five times.
pub struct Mover {
    capsule: b3Capsule,
    planes: Vec<b3CollisionPlane>,
}

impl Mover {
    pub fn new(half_height: f32, radius: f32) -> Self {
        let [center1, center2] = [-half_height, half_height].map(|y| to_b3(Vec3::Y * y));
        Self { capsule: b3Capsule { center1, center2, radius }, planes: Vec::new() }
    }

    /// Says whether it met the ground.
    pub fn advance(&mut self, world: &Box3dWorld, position: &mut Vec3, by: Vec3) -> bool {
        unsafe extern "C" fn collect(_: b3ShapeId, found: *const b3PlaneResult, count: i32, to: *mut c_void) -> bool {
            let planes: &mut Vec<b3CollisionPlane> = unsafe { &mut *to.cast() };
            for &b3PlaneResult { plane, .. } in unsafe { std::slice::from_raw_parts(found, count as usize) } {
                planes.push(b3CollisionPlane { plane, pushLimit: f32::MAX, push: 0.0, clipVelocity: true });
            }
            true
        }
        let Self { capsule, planes } = self;
        let (target, filter, mut grounded) = (*position + by, unsafe { b3DefaultQueryFilter() }, false);
        for _ in 0..5 {
            planes.clear();
            let origin = to_b3(*position);
            let moved = unsafe {
                b3World_CollideMover(world.id, origin, capsule, filter, Some(collect), (&raw mut *planes).cast());
                let shift = b3SolvePlanes(to_b3(target - *position), planes.as_mut_ptr(), planes.len() as i32).delta;
                from_b3(shift) * b3World_CastMover(world.id, origin, capsule, shift, filter, None, null_mut())
            };
            grounded |= planes.iter().any(|found| found.plane.normal.y > 0.7);
            *position += moved;
            if moved.length_squared() < 0.01 * 0.01 {
                break;
            }
        }
        grounded
    }
}
