//! The scenarios and their judges. A judge sees only where the props were after each tick, and asks no engine.

use super::jointed;
use crate::convert::to_muro;
use crate::level::Level;
use crate::race::TICK;
use crate::random::Random;
use crate::stage::{Form, Kind, Prop, Scene, WALKER_RADIUS};
use rapier3d::math::Vector as Vec3;

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Sound,
    Glitch,
    /// No glitch, but no progress either.
    Stall,
}

impl Verdict {
    pub fn of(has_glitched: bool, has_progressed: bool) -> Self {
        match (has_glitched, has_progressed) {
            (true, _) => Self::Glitch,
            (false, true) => Self::Sound,
            (false, false) => Self::Stall,
        }
    }
}

/// After each tick: the position of each prop, and then where the two props of each joint have its anchor.
pub type Frames = [Vec<Vec3>];

pub struct Trial {
    pub scene: Scene,
    pub ticks: usize,
    pub judge: Box<dyn Fn(&Frames) -> Verdict>,
}

pub struct Scenario {
    pub glitch: &'static str,
    pub stall: &'static str,
    pub trial: fn(&mut Random) -> Trial,
}

pub const SCENARIOS: &[Scenario] = &[
    Scenario {
        glitch: "Two balls head-on at 10–400 m/s pass through each other",
        stall: "The two balls rebound less than half as far as they should",
        trial: head_on,
    },
    Scenario {
        glitch: "A ball falls through the lift that it rides at 10–100 m/s",
        stall: "The ridden lift falls 1% behind",
        trial: |random| lift(random, true),
    },
    Scenario {
        glitch: "A lift at 10–100 m/s passes through a ball above it",
        stall: "The striking lift falls 1% behind",
        trial: |random| lift(random, false),
    },
    Scenario {
        glitch: "A spinning rod leaves a room of zero-thickness triangles",
        stall: "The rod flies less than the room's width",
        trial: rod,
    },
    Scenario {
        glitch: "A heavy box presses a light one through a 1 cm wall",
        stall: "The heavy box stops short of the light one",
        trial: press,
    },
    Scenario {
        glitch: "A character gets through a sharp corner at 20–500 m/s",
        stall: "The character ends half a metre short of the corner",
        trial: corner,
    },
    Scenario {
        glitch: "Two balls that miss by 2.5–10 cm at 10–400 m/s are deflected",
        stall: "The passing balls fall 1% behind",
        trial: near_miss,
    },
    Scenario {
        glitch: "A chain of 30 kg that swings 1,000 kg stretches by over 1%",
        stall: "The chain's weight never swings under its post",
        trial: jointed::heavy_chain,
    },
    Scenario {
        glitch: "A ragdoll thrown at 5–300 m/s opens a joint by 5 cm or leaves the room",
        stall: "The ragdoll moves less than 0.7 m",
        trial: jointed::thrown_ragdoll,
    },
];

fn last(frames: &Frames) -> &[Vec3] {
    &frames[frames.len() - 1]
}

/// Two elastic balls that fly at each other along x, and draw level after one to three ticks.
struct Approach {
    radius: f32,
    speed: f32,
    /// How far each starts from the middle.
    start: f32,
}

impl Approach {
    const TICKS: usize = 12;

    fn new(random: &mut Random) -> Self {
        let (radius, speed) = (random.range(0.05, 0.25), random.range(10.0, 400.0));
        Self { radius, speed, start: radius + speed * TICK * random.range(1.0, 3.0) }
    }

    fn way(&self) -> f32 {
        self.speed * TICK * Self::TICKS as f32
    }

    /// Each ball is `aside` off the x axis.
    fn trial(&self, aside: Vec3, judge: impl Fn(&Frames) -> Verdict + 'static) -> Trial {
        let ball = |side: f32| {
            let position = (Vec3::X * self.start + aside) * side;
            Prop::new(Kind::Free, Form::Ball(self.radius), position, Vec3::X * (-side * self.speed))
        };
        let scene = Scene { props: vec![ball(-1.0), ball(1.0)], restitution: 1.0, ..Scene::default() };
        Trial { scene, ticks: Self::TICKS, judge: Box::new(judge) }
    }
}

fn head_on(random: &mut Random) -> Trial {
    let approach = Approach::new(random);
    let (touching, rebound) = (2.0 * approach.radius, 2.0 * (approach.way() - approach.start + approach.radius));
    approach.trial(Vec3::ZERO, move |frames| {
        let apart = |balls: &[Vec3]| balls[1].x - balls[0].x;
        Verdict::of(frames.iter().any(|balls| apart(balls) < 0.0), apart(last(frames)) - touching > 0.5 * rebound)
    })
}

/// The gap is wider than the 2 cm at which the peers make speculative contacts.
fn near_miss(random: &mut Random) -> Trial {
    let approach = Approach::new(random);
    let across = random.direction().with_x(0.0).normalize();
    let aside = across * (approach.radius + 0.5 * random.range(0.025, 0.1));
    let (start, way) = (approach.start, approach.way());
    approach.trial(aside, move |frames| {
        let ends = [last(frames)[0], -last(frames)[1]];
        let is_deflected = ends.iter().any(|end| (end + aside).with_x(0.0).length() > 0.01);
        Verdict::of(is_deflected, ends.iter().all(|end| end.x + start > 0.99 * way))
    })
}

/// A plate 10 cm thick. A rider starts on it at its speed; the other ball starts at rest, one to three ticks above.
fn lift(random: &mut Random, is_ridden: bool) -> Trial {
    const TICKS: usize = 30;
    let (radius, speed, half) = (random.range(0.05, 0.25), random.range(10.0, 100.0), Vec3::new(5.0, 0.05, 5.0));
    let gap = if is_ridden { 0.0 } else { speed * TICK * random.range(1.0, 3.0) };
    let position = random.point(-Vec3::ONE, Vec3::ONE).with_y(half.y + radius + gap);
    let props = vec![
        Prop::new(Kind::Driven, Form::Cuboid(half), Vec3::ZERO, Vec3::Y * speed),
        Prop::new(Kind::Free, Form::Ball(radius), position, if is_ridden { Vec3::Y * speed } else { Vec3::ZERO }),
    ];
    let judge = move |frames: &Frames| {
        let has_fallen = last(frames)[1].y < last(frames)[0].y;
        Verdict::of(has_fallen, last(frames)[0].y > 0.99 * speed * TICK * TICKS as f32)
    };
    let scene = Scene { props, gravity: Vec3::Y * -9.81, friction: 0.5, ..Scene::default() };
    Trial { scene, ticks: TICKS, judge: Box::new(judge) }
}

/// A rod of 1 m by 4 cm, at 10 to 100 m/s and 10 to 100 radians a second, for two seconds in a room 4 m wide.
fn rod(random: &mut Random) -> Trial {
    const HALF_ROOM: f32 = 2.0;
    let (position, velocity) = (random.point(-Vec3::ONE, Vec3::ONE), random.direction() * random.range(10.0, 100.0));
    let rod = Prop::new(Kind::Free, Form::Cuboid(Vec3::new(0.5, 0.02, 0.02)), position, velocity);
    let rod = Prop { spin: random.direction() * random.range(10.0, 100.0), ..rod };
    let mut room = Level::default();
    room.add_room([Vec3::splat(-HALF_ROOM), Vec3::splat(HALF_ROOM)]);
    let judge = |frames: &Frames| {
        let flown: f32 = frames.windows(2).map(|pair| pair[0][0].distance(pair[1][0])).sum();
        Verdict::of(last(frames)[0].abs().max_element() > HALF_ROOM, flown > 2.0 * HALF_ROOM)
    };
    let props = vec![rod, Prop::fixed(Form::Mesh(room), Vec3::ZERO)];
    Trial { scene: Scene { props, restitution: 0.8, ..Scene::default() }, ticks: 120, judge: Box::new(judge) }
}

/// A box of 1 kg lies against the wall, and one of 100 to 10,000 kg runs into it at 5 to 50 m/s.
fn press(random: &mut Random) -> Trial {
    let (wall, light, heavy) = (Vec3::new(0.005, 20.0, 20.0), 0.1, 0.5);
    let (speed, mass) = (random.range(5.0, 50.0), 10f32.powf(random.range(2.0, 4.0)));
    let touch = -(wall.x + 2.0 * light + heavy);
    let start = (0.2 * random.point(-Vec3::ONE, Vec3::ONE)).with_x(touch - speed * TICK * random.range(3.0, 4.0));
    let cube = |half: f32, mass: f32, position, velocity| Prop {
        density: mass / (2.0 * half).powi(3),
        ..Prop::new(Kind::Free, Form::Cuboid(Vec3::splat(half)), position, velocity)
    };
    let props = vec![
        cube(light, 1.0, Vec3::X * -(wall.x + light), Vec3::ZERO),
        cube(heavy, mass, start, Vec3::X * speed),
        Prop::fixed(Form::Cuboid(wall), Vec3::ZERO),
    ];
    let judge = move |frames: &Frames| {
        // A box that is squeezed out sideways may go round the wall.
        let is_behind = |centre: &Vec3| centre.x > 0.0 && centre.y.abs() < wall.y && centre.z.abs() < wall.z;
        let has_arrived = frames.iter().any(|boxes| boxes[1].x > touch - speed * TICK);
        Verdict::of(last(frames)[..2].iter().any(is_behind), has_arrived)
    };
    Trial { scene: Scene { props, friction: 0.5, ..Scene::default() }, ticks: 30, judge: Box::new(judge) }
}

/// Two walls of triangles meet at the origin at 10° to 60°. The character runs at the corner, a little off its line.
fn corner(random: &mut Random) -> Trial {
    let (sine, cosine) = random.range(5.0, 30.0).to_radians().sin_cos();
    let (speed, deepest) = (random.range(20.0, 500.0), -WALKER_RADIUS / sine);
    let mut walls = Level::default();
    let [left, right] = [-sine, sine].map(|z| Vec3::new(-cosine, 0.0, z) * 20.0);
    let posts = [left, Vec3::ZERO, right].map(|foot| [-5.0, 5.0].map(|y| to_muro(foot.with_y(y))));
    walls.add_quads(posts.as_flattened(), &[[0, 2, 3, 1], [2, 4, 5, 3]]);
    let back = random.range(2.0, 5.0);
    let start = Vec3::new(deepest - back, 0.0, back * sine * random.range(-0.9, 0.9));
    let heading = Vec3::new(1.0, 0.0, sine * random.range(-1.0, 1.0)).normalize();
    let props =
        vec![Prop::new(Kind::Driven, Form::Walker, start, heading * speed), Prop::fixed(Form::Mesh(walls), Vec3::ZERO)];
    let judge = move |frames: &Frames| {
        let end = last(frames)[0];
        Verdict::of(end.z.abs() * cosine > -end.x * sine, end.x > deepest - 0.5)
    };
    Trial { scene: Scene { props, ..Scene::default() }, ticks: 30, judge: Box::new(judge) }
}
