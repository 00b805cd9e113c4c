//! Two peers play over a link that takes four ticks. Each guesses the other's input, rolls back when it guessed wrong,
//! and compares hashes to find a desync. Then a third joins from a snapshot.
//!
//! Run it with `cargo run -p muro --features snapshot --example netcode`.

use muro::d2::{BodyDef, BodyId, Checkpoint, Error, Shape, World};

const PLAYERS: [BodyId; 2] = [BodyId(1), BodyId(2)];
const DELAY: usize = 4;
/// Checkpoints kept: enough to go back to the oldest input that can still arrive.
const RING: usize = DELAY + 1;
const TICKS: usize = 240;

fn level() -> Result<World, Error> {
    let mut world = World::new();
    world.add_bounds([-6.0, 0.0], [6.0, 8.0])?;
    Ok(world)
}

struct Peer {
    world: World,
    /// The state before each of the last few ticks.
    ring: Vec<Checkpoint>,
    /// Both players' walking speeds in every tick so far. The other player's newest are guesses.
    inputs: Vec<[f64; 2]>,
    /// The hash after each tick. It is final once both inputs up to that tick are known.
    hashes: Vec<u64>,
    rollbacks: u32,
}

impl Peer {
    fn new() -> Result<Self, Error> {
        let mut world = level()?;
        for (id, x) in PLAYERS.into_iter().zip([-3.0, 3.0]) {
            world.add(BodyDef::character(Shape::capsule(0.4, 1.8)?).at([x, 0.9]).id(id))?;
        }
        world.add(BodyDef::dynamic(Shape::ball(0.5)?).at([0.0, 4.0]).mass(20.0).restitution(0.6))?;
        let ring = vec![Checkpoint::default(); RING];
        Ok(Self { world, ring, inputs: Vec::new(), hashes: Vec::new(), rollbacks: 0 })
    }

    /// Takes the local player's input, guesses that the other goes on as before, and runs a tick.
    fn advance(&mut self, player: usize, speed: f64) -> Result<(), Error> {
        let mut speeds = self.inputs.last().copied().unwrap_or_default();
        speeds[player] = speed;
        self.inputs.push(speeds);
        self.catch_up()
    }

    /// Takes the other player's true input for an earlier tick.
    fn receive(&mut self, player: usize, tick: usize, speed: f64) -> Result<(), Error> {
        if self.inputs[tick][player] == speed {
            return Ok(());
        }
        self.inputs[tick..].iter_mut().for_each(|speeds| speeds[player] = speed);
        self.world.restore(&self.ring[tick % RING]);
        self.hashes.truncate(tick);
        self.rollbacks += 1;
        self.catch_up()
    }

    fn catch_up(&mut self) -> Result<(), Error> {
        for (tick, speeds) in self.inputs.iter().enumerate().skip(self.hashes.len()) {
            self.world.save_into(&mut self.ring[tick % RING]);
            for (id, &speed) in PLAYERS.into_iter().zip(speeds) {
                self.world.walk(id, [speed, 0.0])?;
            }
            self.world.step();
            self.hashes.push(self.world.state_hash());
        }
        Ok(())
    }
}

/// What a player presses.
fn speed_of(player: usize, tick: usize) -> f64 {
    [4.0, -3.0, 0.0, -4.0, 3.0][(tick / (25 + 12 * player) + player) % 5]
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut peers = [Peer::new()?, Peer::new()?];
    for now in 0..TICKS + DELAY {
        let arrived = now.checked_sub(DELAY);
        for (player, peer) in peers.iter_mut().enumerate() {
            if now < TICKS {
                peer.advance(player, speed_of(player, now))?;
            }
            if let Some(tick) = arrived {
                peer.receive(1 - player, tick, speed_of(1 - player, tick))?;
            }
        }
        if let Some(tick) = arrived {
            assert_eq!(peers[0].hashes[tick], peers[1].hashes[tick], "desync in tick {tick}");
        }
    }
    let [host, guest] = &peers;
    println!("{TICKS} ticks with equal hashes, after {} and {} rollbacks", host.rollbacks, guest.rollbacks);

    let snapshot = host.world.save().to_snapshot(&level()?.save());
    let mut joiner = level()?;
    joiner.restore(&Checkpoint::from_snapshot(&snapshot, &joiner.save())?);
    assert_eq!(joiner.state_hash(), guest.world.state_hash());
    println!("a third peer joined from {} bytes, at hash {:016x}", snapshot.len(), joiner.state_hash());
    Ok(())
}
