//! A solver whose contacts go into an array of fixed size. What does not fit is dropped.

use muro::glam::DVec2;

use super::{Contact, Mover, Rect, disc_against_box, disc_against_point};

/// Pairs this near count as touching, so that resting contacts do not flicker.
const MARGIN: f64 = 0.01;
const ITERATIONS: usize = 24;
/// How fast the floor slows the plate, in m/s².
const FRICTION: f64 = 10.0;

#[derive(Clone, Copy)]
enum Pair {
    /// The plate's piece at this offset, and the wall.
    PlateWall(DVec2),
    PlayerPlate(DVec2),
    PlayerWall,
}

/// A round player, a plate made of discs, and a wall.
#[derive(Clone)]
pub struct Buffered {
    pub player: Mover,
    pub player_radius: f64,
    pub plate: Mover,
    pub pieces: Vec<DVec2>,
    pub piece_radius: f64,
    pub wall: Rect,
    pub capacity: usize,
    /// The last tick's contacts, of which only the first `capacity` were solved.
    pub found: Vec<Contact>,
}

impl Buffered {
    pub fn step(&mut self, seconds: f64) {
        self.player.advance(seconds);
        self.plate.advance(seconds);
        let pieces = self.pieces.iter().copied();
        let pairs = pieces.clone().map(Pair::PlateWall).chain(pieces.map(Pair::PlayerPlate)).chain([Pair::PlayerWall]);
        let mut buffer: Vec<_> = pairs.filter(|&pair| self.contact(pair).depth > -MARGIN).collect();
        self.found = buffer.iter().map(|&pair| self.contact(pair)).collect();
        buffer.truncate(self.capacity);
        for _ in 0..ITERATIONS {
            buffer.iter().rev().for_each(|&pair| self.solve(pair));
        }
        let velocity = (self.plate.position - self.plate.previous) / seconds;
        self.plate.velocity = velocity.move_towards(DVec2::ZERO, FRICTION * seconds);
    }

    fn contact(&self, pair: Pair) -> Contact {
        let (player, plate) = (self.player.position, self.plate.position);
        match pair {
            Pair::PlateWall(piece) => disc_against_box(plate + piece, self.piece_radius, self.wall),
            Pair::PlayerPlate(piece) => {
                disc_against_point(player, self.player_radius + self.piece_radius, plate + piece)
            }
            Pair::PlayerWall => disc_against_box(player, self.player_radius, self.wall),
        }
    }

    fn solve(&mut self, pair: Pair) {
        let contact = self.contact(pair);
        let push = contact.normal * contact.depth.max(0.0);
        match pair {
            Pair::PlateWall(_) => self.plate.position += push,
            Pair::PlayerWall => self.player.position += push,
            Pair::PlayerPlate(_) => {
                self.player.position += push / 2.0;
                self.plate.position -= push / 2.0;
            }
        }
    }
}
