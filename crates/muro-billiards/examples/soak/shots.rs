//! Seeded random shots on pocketed tables, with far more frozen balls than real play has.

use muro_billiards::{Ball, CushionModel, DVec2, Game, MotionModel, Simulator, Strike};

/// A linear congruential generator, with Knuth's MMIX constants.
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        let mixed = seed.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Self(mixed ^ (mixed >> 29))
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        low + (high - low) * (self.0 >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.between(0.0, choices.len() as f64) as usize]
    }

    pub fn direction(&mut self) -> DVec2 {
        let (sine, cosine) = libm::sincos(self.between(0.0, std::f64::consts::TAU));
        DVec2::new(cosine, sine)
    }
}

/// Even seeds give breaks, and odd ones shots among scattered balls.
pub fn random_shot(seed: u64) -> (Simulator, Vec<Ball>) {
    let random = &mut Random::new(seed);
    let game = random.pick(&[Game::EightBall, Game::EightBall, Game::NineBall, Game::Snooker]);
    let mut physics = game.physics();
    if random.pick(&[true, false]) {
        physics.motion = random.pick(&[MotionModel::Spin, MotionModel::Spin, MotionModel::Simple]);
        physics.cushion = random.pick(&[CushionModel::Han, CushionModel::Mirror]);
        physics.ball_restitution = random.pick(&[1.0, 0.95, 0.8, 0.5]);
        physics.cushion_restitution = random.pick(&[1.0, 0.85, 0.6, 0.3]);
        physics.ball_friction = random.pick(&[0.0, 0.05, 0.3]);
    }
    let simulator = Simulator::new(game.table(), physics).expect("the constants are in range");
    let mut balls = if seed.is_multiple_of(2) {
        simulator.rack(game, random.pick(&[0.0, 1e-9, 1e-6, 1e-4, 1e-3]), seed).expect("the rack fits")
    } else {
        scatter(&simulator, game.ball_names().len(), random)
    };
    let target = if seed.is_multiple_of(2) { balls[balls.len().min(8) - 1] } else { random.pick(&balls[1..]) };
    let miss = random.direction() * random.pick(&[0.0, 0.02, 0.05, 0.5]);
    let offset = random.direction() * random.pick(&[0.0, 0.2, 0.5]);
    let speed = random.between(0.3, 10.0) * random.pick(&[0.1, 1.0, 1.0]);
    let strike = Strike::new(speed, target.position + miss - balls[0].position)
        .with_offset(offset.x, offset.y)
        .with_elevation(random.pick(&[0.0, 0.0, 0.1, 1.2]));
    balls[0] = simulator.strike(balls[0], strike).expect("the strike is in range");
    (simulator, balls)
}

/// Balls in the open, frozen to one another and frozen to the sides.
pub fn scatter(simulator: &Simulator, count: usize, random: &mut Random) -> Vec<Ball> {
    let ((min, max), radius) = (simulator.table().bounds(), simulator.physics().radius);
    let mut balls: Vec<Ball> = Vec::new();
    while balls.len() < count {
        let open = DVec2::new(random.between(min.x, max.x), random.between(min.y, max.y));
        let last = balls.last().map_or(open, |ball| ball.position);
        let frozen = [random.direction(), DVec2::X, DVec2::Y].map(|direction| last + direction * (2.0 * radius));
        let places = [open, open, open.with_x(min.x + radius), open.with_y(max.y - radius), random.pick(&frozen)];
        balls.push(Ball::at(random.pick(&places)));
        if simulator.check(&balls).is_err() {
            balls.pop();
        }
    }
    balls
}
