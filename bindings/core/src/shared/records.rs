//! Results without a vector in them.

use muro::{BodyId, ColliderId, HitboxId, Overlapping};

record! { ColliderId as id { body: BodyId, number: u32, } }
record! { HitboxId as id { body: BodyId, number: u32, } }
record! { Overlapping as found { body: BodyId, hurtbox: Option<HitboxId>, collider: ColliderId, } }
