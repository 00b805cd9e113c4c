//! Seeded random numbers that no library's update can change.

use rapier3d::math::Vector as Vec3;

/// SplitMix64 (Steele, Lea and Flood, 2014).
pub struct Random(pub u64);

impl Random {
    pub fn range(&mut self, low: f32, high: f32) -> f32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        low + (high - low) * (bits >> 40) as f32 / (1 << 24) as f32
    }

    pub fn point(&mut self, low: Vec3, high: Vec3) -> Vec3 {
        Vec3::new(self.range(low.x, high.x), self.range(low.y, high.y), self.range(low.z, high.z))
    }

    pub fn direction(&mut self) -> Vec3 {
        loop {
            let point = self.point(-Vec3::ONE, Vec3::ONE);
            if (0.01..1.0).contains(&point.length_squared()) {
                return point.normalize();
            }
        }
    }
}
