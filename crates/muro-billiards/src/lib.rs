//! Pool, snooker and carom, simulated from event to event.
//!
//! Between two events a ball follows a parabola, so there is no time step: the [`Simulator`] solves for the next
//! impact or change of [`Phase`], jumps to it and goes on until the balls rest. The resulting [`Shot`] gives every
//! ball's state at any time, and the [`Event`]s that a game's rules need.
//!
//! ```
//! use muro_billiards::{DVec2, Game, Simulator, Strike};
//!
//! let game = Game::NineBall;
//! let simulator = Simulator::new(game.table(), game.physics())?;
//! let mut balls = simulator.rack(game, 1e-4, 7)?;
//! balls[0] = simulator.strike(balls[0], Strike::new(7.0, DVec2::Y))?;
//!
//! let shot = simulator.simulate(&balls)?;
//! assert_eq!(shot.first_hit(0), Some(1));
//! for ball in shot.balls_at(0.5) {
//!     println!("{} {}", ball.position, ball.orientation);
//! }
//! let next_turn = shot.final_balls();
//! # assert_eq!(next_turn.len(), 10);
//! # Ok::<(), muro_billiards::Error>(())
//! ```
//!
//! Units are SI, z is up, and a ball is known by its index in the slice. The same input gives the same bits on every
//! platform.

mod ball;
mod cluster;
mod cushion;
mod engine;
mod error;
mod event;
mod game;
mod impact;
mod motion;
mod orientation;
mod physics;
mod pockets;
mod roots;
mod shot;
mod simulator;
mod strike;
mod table;
mod tolerance;

pub use ball::{Ball, Phase};
pub use error::Error;
pub use event::{Event, EventKind};
pub use game::Game;
pub use glam::{DQuat, DVec2, DVec3};
pub use physics::{CushionModel, MotionModel, Physics};
pub use pockets::{Pocket, PocketCut};
pub use shot::Shot;
pub use simulator::Simulator;
pub use strike::Strike;
pub use table::Table;
