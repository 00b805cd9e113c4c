//! What every layer uses: ids, errors, events, settings, tolerances, and a few tools that know nothing of bodies.

mod clock;
mod context;
mod error;
mod event;
mod ids;
pub(crate) mod lists;
mod projection;
mod registry;
#[cfg(test)]
pub(crate) mod sabotage;
mod settings;
mod tempo;
mod threads;
pub(crate) mod tolerance;
mod twist;
mod union_find;

pub use clock::Clock;
pub(crate) use context::StepContext;
pub use error::Error;
pub use event::{Event, EventKind};
pub use ids::{BodyId, ColliderId, HitboxId, JointId};
pub(crate) use lists::{put, slice};
pub(crate) use projection::{Constraint, TwistPair, VelocitySpace, project, project_with_extra};
pub(crate) use registry::{Keyed, Registry};
pub(crate) use settings::TICK_RATES;
pub use settings::{Detection, Settings, safe_discrete_speed};
pub(crate) use tempo::Tempo;
pub(crate) use threads::Threads;
pub(crate) use twist::Twist;
pub(crate) use union_find::UnionFind;
