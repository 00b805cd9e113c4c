//! A fast sword swing, and a duck under it.

use muro::D2;
use muro::d2::{BodyDef, BodyId, BodyKind, DVec2, EventKind, HitboxDef, HitboxId, Pose, Shape};
use muro::debug::LineKind;

use crate::engine::Engine;
use crate::exhibit::{About, Exhibit, Input, Knob, View, values};
use crate::ink::Ink;
use crate::naive::segments_touch;
use crate::panel::{Camera, Panel, Side, Tone};
use crate::sketch::{Sketch, direction};
use crate::{Result, ink};

pub static ABOUT: About = About {
    id: "sword",
    title: "Sword and duck",
    story: "A quick swing has only a few poses, and a head fits between two of them. Muro sweeps the blade along its \
         real arc, so it hits whoever stands there and misses whoever ducks.",
    stick: Some("Step"),
    action: Some("Duck"),
    knobs: &[Knob::new("Swing", "ticks", [1.0, 20.0, 1.0], 4.0)],
    layers: &["hitboxes", "contacts"],
    layers_on: &["contacts"],
    ..About::GALLERY
};

const CAMERA: Camera = Camera::Flat { min: [-2.3, -0.25], max: [4.6, 3.63] };
const SHOULDER: DVec2 = DVec2::new(0.0, 1.5);
const BLADE: f64 = 1.9;
const BLADE_RADIUS: f64 = 0.025;
/// The blade's angle in degrees, before and after a swing.
const RAISED: f64 = 110.0;
const LOWERED: f64 = -8.0;
const START: f64 = 2.1;
/// Each round: raise the sword, wait, swing from this tick, and hold the pose.
const SWING_AT: u64 = 26;
const ROUND: u64 = 80;
/// From the ground up: shin, thigh, trunk and head. Each has a length, a radius, and its lean in degrees when
/// standing and when ducking.
const BONES: [[f64; 4]; 4] =
    [[0.4, 0.08, 0.0, 50.0], [0.42, 0.1, 0.0, -85.0], [0.52, 0.13, 10.0, 40.0], [0.0, 0.17, 10.0, 40.0]];
const NECK: f64 = 0.24;

/// Where each bone starts and where it points, on a figure that faces −x.
fn skeleton(duck: f64) -> [(DVec2, f64); 4] {
    let mut joint = DVec2::Y * BONES[0][1];
    BONES.map(|[length, _, standing, ducking]| {
        let angle = (90.0 + standing + (ducking - standing) * duck).to_radians();
        let start = if length == 0.0 { joint + direction(angle) * NECK } else { joint };
        joint += direction(angle) * length;
        (start, angle)
    })
}

fn blade(angle: f64) -> [DVec2; 2] {
    [SHOULDER, SHOULDER + direction(angle) * BLADE]
}

#[derive(Clone, Default)]
struct Score {
    /// Where this round's swing landed.
    hit: Option<DVec2>,
    hits: usize,
}

impl Score {
    fn land(&mut self, point: DVec2) {
        self.hits += usize::from(self.hit.is_none());
        self.hit.get_or_insert(point);
    }
}

#[derive(Clone)]
struct Sword {
    swing_ticks: u64,
    engine: Engine<D2>,
    sword: HitboxId,
    target: BodyId,
    hurtboxes: Vec<HitboxId>,
    x: f64,
    /// From 0, standing, to 1.
    duck: f64,
    angle: f64,
    /// The blade's angle at each tick of this round's swing.
    poses: Vec<f64>,
    swings: usize,
    naive: Score,
    muro: Score,
}

pub fn open(knobs: &[f64]) -> Result<Box<dyn Exhibit>> {
    let [swing_ticks] = values(knobs)?;
    let mut engine = Engine::weightless()?;
    let knight = engine.add(BodyDef::shapeless(BodyKind::Kinematic).at(SHOULDER))?;
    let shape = Shape::capsule_between([0.0, 0.0], [BLADE, 0.0], BLADE_RADIUS)?;
    let sword = engine.add_hitbox(knight, HitboxDef::hit(shape).active(false))?;
    let target = engine.add(BodyDef::shapeless(BodyKind::Kinematic).at([START, 0.0]))?;
    let mut hurtboxes = Vec::new();
    for ([length, radius, ..], (start, angle)) in BONES.into_iter().zip(skeleton(0.0)) {
        let shape = Shape::capsule_between([0.0, 0.0], [length, 0.0], radius)?;
        hurtboxes.push(engine.add_hitbox(target, HitboxDef::hurt(shape).pose(Pose::new(start, angle)))?);
    }
    Ok(Box::new(Sword {
        swing_ticks: swing_ticks as u64,
        engine,
        sword,
        target,
        hurtboxes,
        x: START,
        duck: 0.0,
        angle: LOWERED.to_radians(),
        poses: Vec::new(),
        swings: 0,
        naive: Score::default(),
        muro: Score::default(),
    }))
}

impl Sword {
    /// The target's bones in the world, each with its radius.
    fn limbs(&self) -> impl Iterator<Item = ([DVec2; 2], f64)> {
        BONES.into_iter().zip(skeleton(self.duck)).map(|([length, radius, ..], (start, angle))| {
            let start = start + DVec2::X * self.x;
            ([start, start + direction(angle) * length], radius)
        })
    }

    fn move_target(&mut self, stick: f64, duck: bool) -> Result {
        self.x = (self.x + stick * 2.0 / self.tick_rate()).clamp(1.2, 4.0);
        self.duck = (self.duck + if duck { 0.2 } else { -0.2 }).clamp(0.0, 1.0);
        self.engine.set_target_position(self.target, [self.x, 0.0])?;
        for (&hurtbox, (start, angle)) in self.hurtboxes.iter().zip(skeleton(self.duck)) {
            self.engine.set_hitbox_target(hurtbox, Pose::new(start, angle), 1.0)?;
        }
        Ok(())
    }

    fn draw_knight(&self, sketch: &mut Sketch) {
        let hip = [-0.12, 0.85];
        sketch.capsule(hip, [-0.5, 0.08], 0.08, ink::WALL);
        sketch.capsule(hip, [0.22, 0.5], 0.09, ink::WALL);
        sketch.capsule([0.22, 0.5], [0.2, 0.08], 0.08, ink::WALL);
        sketch.capsule(hip, [-0.05, 1.42], 0.14, ink::WALL);
        sketch.ball([-0.1, 1.74], 0.17, ink::WALL);
        let (along, [shoulder, tip]) = (direction(self.angle), blade(self.angle));
        let hand = shoulder + along * 0.5;
        sketch.capsule(hand, tip, BLADE_RADIUS, ink::NOTE);
        sketch.capsule(shoulder, hand, 0.06, ink::WALL);
        sketch.capsule(hand + along.perp() * 0.13, hand - along.perp() * 0.13, 0.03, ink::PROP);
    }

    fn draw(&self, panel: &mut Panel, score: &Score, view: &View) {
        self.draw_knight(&mut panel.sketch);
        let ink = if score.hit.is_some() { ink::PROP } else { ink::HERO };
        for ([from, to], radius) in self.limbs() {
            match from == to {
                true => panel.sketch.hero(from, radius, DVec2::NEG_X, ink),
                false => panel.sketch.capsule(from, to, radius, ink),
            }
        }
        if let Some(point) = score.hit.filter(|_| view.layers.contacts) {
            for ray in (0..10).map(|ray| direction(0.628 * f64::from(ray))) {
                panel.sketch.capsule(point + ray * 0.08, point + ray * 0.22, 0.012, LineKind::Contact.into());
            }
        }
        match score.hit {
            Some(_) => panel.verdict(Tone::Good, "Hit"),
            None if self.poses.len() as u64 <= self.swing_ticks => panel.verdict(Tone::Plain, "On guard"),
            None if self.muro.hit.is_some() => panel.verdict(Tone::Bad, "Passed clean through"),
            None => panel.verdict(Tone::Good, "Dodged"),
        }
        panel.count("Swings", self.swings);
        panel.count("Hits", score.hits);
        panel.follow("Head", self.limbs().last().map_or(DVec2::ZERO, |([head, _], _)| head));
    }
}

impl Exhibit for Sword {
    fn step(&mut self, input: &Input) -> Result {
        let (round, tick) = (self.engine.ticks() / ROUND, self.engine.ticks() % ROUND);
        match input.demo {
            true => self.move_target((10.0 * (START - self.x)).clamp(-1.0, 1.0), round % 2 == 1 && tick > 14)?,
            false => self.move_target(input.stick().x, input.held || input.stick().y < -0.5)?,
        }
        if tick == 0 {
            (self.naive.hit, self.muro.hit, self.poses) = (None, None, Vec::new());
        }
        let swinging = (SWING_AT..SWING_AT + self.swing_ticks).contains(&tick);
        if tick == SWING_AT {
            self.swings += 1;
            self.poses.push(self.angle);
        }
        let raised = match tick.checked_sub(SWING_AT) {
            None => tick as f64 / 16.0,
            Some(since) => 1.0 - (since + 1) as f64 / self.swing_ticks as f64,
        };
        self.angle = (LOWERED + (RAISED - LOWERED) * raised.clamp(0.0, 1.0)).to_radians();
        self.engine.set_hitbox_active(self.sword, swinging)?;
        self.engine.set_hitbox_target(self.sword, Pose::new([0.0, 0.0], self.angle), 1.0)?;
        self.engine.step();
        for event in self.engine.events().iter().filter(|event| matches!(event.kind, EventKind::Hit { .. })) {
            self.muro.land(event.point);
        }
        if swinging {
            self.poses.push(self.angle);
            let struck =
                self.limbs().find(|&(limb, radius)| segments_touch(blade(self.angle), limb, radius + BLADE_RADIUS));
            struck.into_iter().for_each(|([from, to], _)| self.naive.land(from.midpoint(to)));
        }
        Ok(())
    }

    fn scenery(&self, _: &View) -> Sketch {
        let mut sketch = Sketch::default();
        sketch.rectangle([-20.0, -20.0], [20.0, 0.0], ink::STONE);
        sketch
    }

    fn panels(&self, view: &View) -> Result<Vec<Panel>> {
        let mut naive = Panel::new(Side::Naive, "Tests each tick's pose", CAMERA);
        let mut muro = Panel::new(Side::Muro, "Sweeps the arc", CAMERA);
        let tested = Ink::from(LineKind::Hitbox);
        for [from, to] in self.poses.iter().map(|&angle| blade(angle)) {
            naive.sketch.capsule(from, to, BLADE_RADIUS, tested.faded(0.3));
        }
        if let [first, .., last] = self.poses[..] {
            let rim = (0..=40).map(|step| blade(first + (last - first) * f64::from(step) / 40.0)[1]);
            muro.sketch.fan(&[SHOULDER].into_iter().chain(rim).collect::<Vec<_>>(), tested.faded(0.16));
        }
        for (panel, score) in [(&mut naive, &self.naive), (&mut muro, &self.muro)] {
            self.draw(panel, score, view);
            // Both sides have the same boxes.
            panel.sketch.debug(&self.engine, view.layers, 0.1);
        }
        Ok(vec![naive, muro])
    }

    fn pace(&self) -> f64 {
        30.0
    }
}
