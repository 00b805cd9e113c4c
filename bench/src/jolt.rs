//! Owners of the Jolt objects that several workloads use. The argument for safety is that of [`crate::box3d`].

use crate::level::Level;
use crate::race::TICK;
use anyhow::{Result, ensure};
pub use oxijolt_sys::*;
use rapier3d::math::{Pose, Rotation, Vector as Vec3};
use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::ptr::null;

/// Jolt's default rounding of the edges of boxes, hulls and cylinders.
const CONVEX_RADIUS: f32 = 0.05;
/// Jolt's usual limit on the jobs of a step.
const MAX_JOBS: u32 = 2048;
/// The room for pairs and for contacts that a world gets for each body. A step that needs more fails.
const PAIRS_FOR_A_BODY: u32 = 32;
const CONTACTS_FOR_A_BODY: u32 = 16;
/// The scratch memory of a step, for each contact and in addition.
const SCRATCH_FOR_A_CONTACT: u32 = 1024;
const SCRATCH: u32 = 16 << 20;

/// The object layers. Each has a tree of its own in the broad phase.
pub const FIXED: JPH_ObjectLayer = 0;
pub const MOVING: JPH_ObjectLayer = 1;
/// Moving bodies that do not meet each other.
pub const SOLITARY: JPH_ObjectLayer = 2;
const LAYERS: u32 = 3;

pub fn to_jolt(vector: Vec3) -> JPH_Vec3 {
    JPH_Vec3 { x: vector.x, y: vector.y, z: vector.z }
}

pub fn from_jolt(vector: JPH_Vec3) -> Vec3 {
    Vec3::new(vector.x, vector.y, vector.z)
}

pub fn quaternion(rotation: Rotation) -> JPH_Quat {
    JPH_Quat { x: rotation.x, y: rotation.y, z: rotation.z, w: rotation.w }
}

/// The value that a function of Jolt writes through a pointer.
///
/// # Safety
/// All zeros must be a valid `T`.
pub unsafe fn written<T>(write: impl FnOnce(*mut T)) -> T {
    let mut value = MaybeUninit::zeroed();
    write(value.as_mut_ptr());
    unsafe { value.assume_init() }
}

fn start() {
    static START: std::sync::Once = std::sync::Once::new();
    START.call_once(|| assert!(unsafe { JPH_Init() }, "Jolt has failed to start"));
}

/// One reference to a shape.
pub struct JoltShape(pub *mut JPH_Shape);

impl JoltShape {
    fn new<T>(create: impl FnOnce() -> *mut T) -> Result<Self> {
        start();
        let shape = create();
        ensure!(!shape.is_null(), "Jolt has refused a shape");
        Ok(Self(shape.cast()))
    }

    fn from_settings<S, T>(
        settings: impl FnOnce() -> *mut S,
        create: unsafe extern "C" fn(*const S) -> *mut T,
    ) -> Result<Self> {
        Self::new(|| unsafe {
            let settings = settings();
            let shape = create(settings);
            JPH_ShapeSettings_Destroy(settings.cast());
            shape
        })
    }

    pub fn empty() -> Result<Self> {
        let settings = || unsafe { JPH_EmptyShapeSettings_Create(&to_jolt(Vec3::ZERO)) };
        Self::from_settings(settings, JPH_EmptyShapeSettings_CreateShape)
    }

    pub fn ball(radius: f32) -> Result<Self> {
        Self::new(|| unsafe { JPH_SphereShape_Create(radius) })
    }

    /// Upright.
    pub fn capsule(half_height: f32, radius: f32) -> Result<Self> {
        Self::new(|| unsafe { JPH_CapsuleShape_Create(half_height, radius) })
    }

    pub fn cuboid(half: Vec3) -> Result<Self> {
        Self::new(|| unsafe { JPH_BoxShape_Create(&to_jolt(half), CONVEX_RADIUS) })
    }

    pub fn cylinder(half_height: f32, radius: f32) -> Result<Self> {
        let settings = || unsafe { JPH_CylinderShapeSettings_Create(half_height, radius, CONVEX_RADIUS) };
        Self::from_settings(settings, JPH_CylinderShapeSettings_CreateShape)
    }

    pub fn hull(points: &[Vec3]) -> Result<Self> {
        let points: Vec<_> = points.iter().copied().map(to_jolt).collect();
        let settings =
            || unsafe { JPH_ConvexHullShapeSettings_Create(points.as_ptr(), points.len() as u32, CONVEX_RADIUS) };
        Self::from_settings(settings, JPH_ConvexHullShapeSettings_CreateShape)
    }

    /// With its active edges, which Jolt always finds.
    pub fn mesh(level: &Level) -> Result<Self> {
        let vertices: Vec<_> = level.vertices.iter().copied().map(to_jolt).collect();
        let triangle = |&[i1, i2, i3]: &[u32; 3]| JPH_IndexedTriangle { i1, i2, i3, materialIndex: 0, userData: 0 };
        let triangles: Vec<_> = level.indices.iter().map(triangle).collect();
        let [vertex_count, count] = [vertices.len() as u32, triangles.len() as u32];
        let settings =
            || unsafe { JPH_MeshShapeSettings_Create2(vertices.as_ptr(), vertex_count, triangles.as_ptr(), count) };
        Self::from_settings(settings, JPH_MeshShapeSettings_CreateShape)
    }

    /// Of a single part, Jolt makes a turned shape, or the part itself.
    pub fn compound(parts: &[(Pose, Self)]) -> Result<Self> {
        let settings = || unsafe {
            let settings = JPH_StaticCompoundShapeSettings_Create();
            for (pose, part) in parts {
                let (position, rotation) = (to_jolt(pose.translation), quaternion(pose.rotation));
                JPH_CompoundShapeSettings_AddShape2(settings.cast(), &position, &rotation, part.0, 0);
            }
            settings
        };
        Self::from_settings(settings, JPH_StaticCompoundShape_Create)
    }

    /// The fraction of `shift` at which a ray first meets this shape.
    pub fn cast_ray(&self, origin: Vec3, shift: Vec3) -> Option<f32> {
        let mut hit = JPH_RayCastResult { bodyID: 0, fraction: 1.0, subShapeID2: 0 };
        unsafe { JPH_Shape_CastRay(self.0, &to_jolt(origin), &to_jolt(shift), &mut hit) }.then_some(hit.fraction)
    }

    /// The same for a shape that is centred on `origin`.
    pub fn cast(&self, shape: &Self, settings: &JPH_ShapeCastSettings, origin: Vec3, shift: Vec3) -> Option<f32> {
        unsafe extern "C" fn keep_nearest(nearest: *mut c_void, hit: *const JPH_ShapeCastResult) -> f32 {
            let (nearest, hit): (&mut f32, _) = unsafe { (&mut *nearest.cast(), &*hit) };
            *nearest = nearest.min(hit.fraction);
            *nearest
        }
        let matrix = |at: Vec3| {
            let columns = [Vec3::X.extend(0.0), Vec3::Y.extend(0.0), Vec3::Z.extend(0.0), at.extend(1.0)];
            JPH_Mat4 { column: columns.map(|column| JPH_Vec4 { x: column.x, y: column.y, z: column.z, w: column.w }) }
        };
        let (scale, mut nearest) = (to_jolt(Vec3::ONE), 1.0f32);
        let has_hit = unsafe {
            JPH_CollisionDispatch_CastShapeVsShapeLocalSpace(
                &to_jolt(shift),
                shape.0,
                self.0,
                &scale,
                &scale,
                &mut matrix(origin),
                &mut matrix(Vec3::ZERO),
                settings,
                Some(keep_nearest),
                (&raw mut nearest).cast(),
                null(),
            )
        };
        has_hit.then_some(nearest)
    }
}

impl Drop for JoltShape {
    fn drop(&mut self) {
        unsafe { JPH_Shape_Destroy(self.0) }
    }
}

/// A world on the calling thread.
pub struct JoltWorld {
    pub system: *mut JPH_PhysicsSystem,
    /// Without locks, as one thread needs none.
    pub bodies: *mut JPH_BodyInterface,
    jobs: *mut JPH_JobSystem,
    scratch: *mut JPH_TempAllocator,
}

impl JoltWorld {
    pub fn new(gravity: Vec3, most_bodies: usize) -> Self {
        start();
        let room = most_bodies.max(64) as u32;
        unsafe {
            let pairs = JPH_ObjectLayerPairFilterTable_Create(LAYERS);
            for [first, second] in [[FIXED, MOVING], [FIXED, SOLITARY], [MOVING, MOVING], [MOVING, SOLITARY]] {
                JPH_ObjectLayerPairFilterTable_EnableCollision(pairs, first, second);
            }
            let trees = JPH_BroadPhaseLayerInterfaceTable_Create(LAYERS, LAYERS);
            for layer in 0..LAYERS {
                JPH_BroadPhaseLayerInterfaceTable_MapObjectToBroadPhaseLayer(trees, layer, layer as u8);
            }
            let filter = JPH_ObjectVsBroadPhaseLayerFilterTable_Create(trees, LAYERS, pairs, LAYERS);
            // The system takes over all three tables.
            let system = JPH_PhysicsSystem_Create(&JPH_PhysicsSystemSettings {
                maxBodies: room,
                numBodyMutexes: 0,
                maxBodyPairs: room * PAIRS_FOR_A_BODY,
                maxContactConstraints: room * CONTACTS_FOR_A_BODY,
                _padding: 0,
                broadPhaseLayerInterface: trees,
                objectLayerPairFilter: pairs,
                objectVsBroadPhaseLayerFilter: filter,
            });
            JPH_PhysicsSystem_SetGravity(system, &to_jolt(gravity));
            Self {
                system,
                bodies: JPH_PhysicsSystem_GetBodyInterfaceNoLock(system),
                jobs: JPH_JobSystemSingleThreaded_Create(MAX_JOBS),
                scratch: JPH_TempAllocator_Create(SCRATCH + room * CONTACTS_FOR_A_BODY * SCRATCH_FOR_A_CONTACT),
            }
        }
    }

    /// The body is fixed at the origin, unless `configure` says otherwise. The world owns it.
    pub fn add_body(
        &self,
        shape: &JoltShape,
        configure: impl FnOnce(*mut JPH_BodyCreationSettings),
    ) -> Result<*mut JPH_Body> {
        let (origin, unturned) = (to_jolt(Vec3::ZERO), quaternion(Rotation::IDENTITY));
        unsafe {
            let settings = JPH_BodyCreationSettings_Create3(shape.0, &origin, &unturned, JPH_MotionType_Static, FIXED);
            configure(settings);
            let body = JPH_BodyInterface_CreateBody(self.bodies, settings);
            JPH_BodyCreationSettings_Destroy(settings);
            ensure!(!body.is_null(), "Jolt has no room for a body");
            JPH_BodyInterface_AddBody(self.bodies, JPH_Body_GetID(body), JPH_Activation_Activate);
            Ok(body)
        }
    }

    pub fn optimize(&self) {
        unsafe { JPH_PhysicsSystem_OptimizeBroadPhase(self.system) }
    }

    pub fn step(&self) -> Result<()> {
        let error = unsafe { JPH_PhysicsSystem_Update2(self.system, TICK, 1, self.scratch, self.jobs) };
        ensure!(error == JPH_PhysicsUpdateError_None, "Jolt has dropped contacts for lack of room (error {error})");
        Ok(())
    }
}

impl Drop for JoltWorld {
    fn drop(&mut self) {
        unsafe {
            JPH_PhysicsSystem_Destroy(self.system);
            JPH_JobSystem_Destroy(self.jobs);
            JPH_TempAllocator_Destroy(self.scratch);
        }
    }
}

/// An upright capsule as a `CharacterVirtual`, with the default steps and ground snapping. It must be dropped before
/// its world.
pub struct JoltCharacter(*mut JPH_CharacterVirtual);

impl JoltCharacter {
    /// Jolt's defaults, which its C interface does not give.
    const UPDATE: JPH_ExtendedUpdateSettings = JPH_ExtendedUpdateSettings {
        stickToFloorStepDown: JPH_Vec3 { x: 0.0, y: -0.5, z: 0.0 },
        walkStairsStepUp: JPH_Vec3 { x: 0.0, y: 0.4, z: 0.0 },
        walkStairsMinStepForward: 0.02,
        walkStairsStepForwardTest: 0.15,
        walkStairsCosAngleForwardContact: 0.258_819,
        walkStairsStepDownExtra: JPH_Vec3 { x: 0.0, y: 0.0, z: 0.0 },
    };

    pub fn new(world: &JoltWorld, capsule: &JoltShape, position: Vec3) -> Self {
        let mut settings = unsafe { written(|settings| JPH_CharacterVirtualSettings_Init(settings)) };
        settings.base.shape = capsule.0;
        let (position, unturned) = (to_jolt(position), quaternion(Rotation::IDENTITY));
        Self(unsafe { JPH_CharacterVirtual_Create(&settings, &position, &unturned, 0, world.system) })
    }

    /// Moves it through a tick, and says whether it is on the ground.
    pub fn advance(&mut self, world: &JoltWorld, velocity: Vec3) -> bool {
        unsafe {
            JPH_CharacterVirtual_SetLinearVelocity(self.0, &to_jolt(velocity));
            JPH_CharacterVirtual_ExtendedUpdate(self.0, TICK, &Self::UPDATE, SOLITARY, world.system, null(), null());
            JPH_CharacterBase_GetGroundState(self.0.cast()) == JPH_GroundState_OnGround
        }
    }

    pub fn position(&self) -> Vec3 {
        from_jolt(unsafe { written(|position| JPH_CharacterVirtual_GetPosition(self.0, position)) })
    }
}

impl Drop for JoltCharacter {
    fn drop(&mut self) {
        unsafe { JPH_CharacterBase_Destroy(self.0.cast()) }
    }
}
