//! Between the peers' vectors of `f32` and Muro's of `f64`.

use muro::glam::DVec3;
use rapier3d::math::Vector as Vec3;

pub fn to_muro(vector: Vec3) -> DVec3 {
    DVec3::from_array(vector.to_array().map(f64::from))
}

pub fn from_muro(vector: DVec3) -> Vec3 {
    Vec3::from_array(vector.as_vec3().to_array())
}
