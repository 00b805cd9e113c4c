//! The owner of a Box2D world. The argument for safety is that of [`crate::box3d`].

use crate::box3d::SUBSTEPS;
use crate::race::TICK;
pub use boxdd_sys::ffi::*;
use rapier2d::math::Vector as Vec2;

pub fn to_b2(vector: Vec2) -> b2Vec2 {
    b2Vec2 { x: vector.x, y: vector.y }
}

pub fn from_b2(vector: b2Vec2) -> Vec2 {
    Vec2::new(vector.x, vector.y)
}

/// Gives a body a closed outline, with open space on its right.
pub fn add_chain(body: b2BodyId, points: &[b2Vec2], material: &b2SurfaceMaterial) {
    let chain = b2ChainDef {
        points: points.as_ptr(),
        count: points.len() as i32,
        isLoop: true,
        materials: material,
        materialCount: 1,
        ..unsafe { b2DefaultChainDef() }
    };
    unsafe { b2CreateChain(body, &chain) };
}

/// A world on one thread, with sleeping off.
pub struct Box2dWorld {
    pub id: b2WorldId,
}

impl Box2dWorld {
    pub fn new(gravity: Vec2) -> Self {
        let mut definition = unsafe { b2DefaultWorldDef() };
        definition.gravity = to_b2(gravity);
        definition.enableSleep = false;
        Self { id: unsafe { b2CreateWorld(&definition) } }
    }

    pub fn add_body(&self, configure: impl FnOnce(&mut b2BodyDef)) -> b2BodyId {
        let mut definition = unsafe { b2DefaultBodyDef() };
        configure(&mut definition);
        unsafe { b2CreateBody(self.id, &definition) }
    }

    pub fn step(&self) {
        unsafe { b2World_Step(self.id, TICK, SUBSTEPS) }
    }
}

impl Drop for Box2dWorld {
    fn drop(&mut self) {
        unsafe { b2DestroyWorld(self.id) }
    }
}
