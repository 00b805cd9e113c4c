//! A pool table, simulated from impact to impact.

use std::rc::Rc;

use muro::debug::LineKind;
use muro::glam::{DVec2, DVec3};
use muro_billiards::{Ball, EventKind, Game, Physics, PocketCut, Shot, Simulator, Strike, Table};

use crate::exhibit::{About, Exhibit, Input, Knob, Layers, View, values};
use crate::ink::Ink;
use crate::panel::{Camera, Panel, Side, Tone};
use crate::sketch::{Sketch, direction};
use crate::{Result, ink};

const POWER: f64 = 5.0;

pub static ABOUT: About = About {
    id: "pool",
    title: "Pool",
    story: "This table has no time step: Muro solves for the exact moment of each impact, with spin, throw and cloth. \
         The white guide is the shot itself, played in advance, so change the spin and watch it bend.",
    stick: Some("Aim finely"),
    action: Some("Shoot"),
    drag: Some("aim"),
    knobs: &[
        Knob::new("Cue speed", "m/s", [0.5, 9.0, 0.1], POWER).live(),
        Knob::new("Side spin", "%", [-40.0, 40.0, 5.0], 0.0).live(),
        Knob::new("Draw or follow", "%", [-40.0, 40.0, 5.0], 0.0).live(),
    ],
    layers: &["paths", "contacts", "normals"],
    ..About::GALLERY
};

const CLOTH: DVec2 = DVec2::new(2.54, 1.27);
const RAIL: f64 = 0.13;
const COLOURS: [u32; 8] =
    [0x1b1f27ff, 0xf2b705ff, 0x1f56c4ff, 0xd92b1fff, 0x6b3aa8ff, 0xf07818ff, 0x0b5d34ff, 0x86261fff];
/// How long the demo takes aim, in ticks.
const PAUSE: u32 = 50;

#[derive(Clone)]
struct Pool {
    simulator: Rc<Simulator>,
    balls: Vec<Ball>,
    rolling: Option<Rc<Shot>>,
    /// Ticks since the balls were struck, or came to rest.
    age: u32,
    aim: f64,
    /// Speed, side and height.
    cue: [f64; 3],
    shots: usize,
}

pub fn open(knobs: &[f64]) -> Result<Box<dyn Exhibit>> {
    let simulator = Rc::new(Simulator::new(Table::pocketed(CLOTH, PocketCut::pool())?, Physics::pool())?);
    let balls = simulator.rack(Game::EightBall, 1e-4, 0)?;
    Ok(Box::new(Pool { simulator, balls, rolling: None, age: 0, aim: 0.0, cue: values(knobs)?, shots: 0 }))
}

impl Pool {
    fn radius(&self) -> f64 {
        self.simulator.physics().radius
    }

    fn seconds(&self) -> f64 {
        f64::from(self.age) / self.tick_rate()
    }

    fn take_aim(&mut self, knobs: &[f64], pointer: Option<DVec2>) -> Result {
        self.cue = values(knobs)?;
        if let Some(towards) = pointer.map(|pointer| pointer - self.balls[0].position) {
            self.aim = libm::atan2(towards.y, towards.x);
        }
        Ok(())
    }

    /// The balls just after the cue's blow.
    fn struck(&self, aim: f64) -> Result<Vec<Ball>> {
        let ([speed, side, height], mut balls) = (self.cue, self.balls.clone());
        let strike = Strike::new(speed, direction(aim)).with_offset(side / 100.0, height / 100.0);
        balls[0] = self.simulator.strike(balls[0], strike)?;
        Ok(balls)
    }

    /// Plays a few cuts on each ball, and picks the one that pots most.
    fn best_aim(&self) -> Result<f64> {
        let mut best = (i32::MIN, self.aim);
        for ball in self.balls.iter().skip(1).filter(|ball| !ball.potted) {
            let line = ball.position - self.balls[0].position;
            for cut in [0.0, -1.0, 1.0] {
                let towards = line + line.normalize().perp() * cut * self.radius();
                let aim = libm::atan2(towards.y, towards.x);
                let shot = self.simulator.simulate(&self.struck(aim)?)?;
                let score = shot.potted().map(|(ball, _)| if ball == 0 { -2 } else { 1 }).sum();
                best = if score > best.0 { (score, aim) } else { best };
            }
        }
        Ok(best.1)
    }

    /// Ends a shot. A cleared table is racked again, and a potted cue ball goes on a free spot.
    fn settle(&mut self, shot: &Shot) -> Result {
        (self.balls, self.rolling, self.age) = (shot.final_balls(), None, 0);
        if self.balls[1..].iter().all(|ball| ball.potted) {
            self.balls = self.simulator.rack(Game::EightBall, 1e-4, self.shots as u64)?;
        }
        if self.balls[0].potted {
            let is_free = |spot: &DVec2| self.balls.iter().all(|ball| ball.position.distance(*spot) > 0.06);
            let spot = (0..170).map(|step| DVec2::new(0.635 + 0.011 * f64::from(step), CLOTH.y / 2.0)).find(is_free);
            self.balls[0] = Ball::at(spot.unwrap_or(CLOTH / 4.0));
        }
        Ok(())
    }

    fn draw_guide(&self, sketch: &mut Sketch, shot: &Shot) {
        let is_impact = |kind| matches!(kind, EventKind::BallHit { .. } | EventKind::CushionHit { .. });
        let impact =
            shot.events().iter().find(|event| is_impact(event.kind)).map_or(shot.duration(), |event| event.time);
        for (ball, from, opacity) in [(Some(0), 0.0, 0.8), (shot.first_hit(0), impact, 0.4)] {
            let times = (0..=80).map(|step| from + (impact + 0.5 - from) * f64::from(step) / 80.0);
            let mut times: Vec<_> = times.chain([impact]).collect();
            times.sort_by(f64::total_cmp);
            let path: Vec<_> = times.into_iter().filter_map(|time| shot.position_at(ball?, time)).collect();
            sketch.path(&path, ink::WHITE.faded(opacity));
        }
        shot.position_at(0, impact).into_iter().for_each(|ghost| sketch.ring(ghost, self.radius(), ink::WHITE));
        let along = direction(self.aim);
        let tip = self.balls[0].position - along * (0.04 + 0.015 * self.cue[0]) - along.perp() * self.cue[1] * 3e-4;
        sketch.capsule(tip, tip - along * 0.7, 0.008, Ink(0xe9cf9fff));
        sketch.capsule(tip - along * 0.7, tip - along * 1.2, 0.012, Ink(0x2a1a12ff));
    }

    /// Each ball's path and impacts over the whole shot.
    fn draw_layers(&self, sketch: &mut Sketch, shot: &Shot, layers: Layers) {
        for ball in (0..self.balls.len()).filter(|_| layers.paths) {
            sketch.path(&shot.path(ball, 1e-3), LineKind::Path.into());
        }
        for event in shot.events() {
            let EventKind::BallHit { other, .. } = event.kind else { continue };
            let Some((a, b)) = shot.position_at(event.ball, event.time).zip(shot.position_at(other, event.time)) else {
                continue;
            };
            sketch.contact(a.midpoint(b), (a - b).normalize_or_zero(), layers, 0.04);
        }
    }

    fn draw_ball(&self, sketch: &mut Sketch, number: usize, ball: &Ball) {
        let (at, radius, colour) = (ball.position, self.radius(), Ink(COLOURS[number % 8]));
        sketch.ball(at + DVec2::new(0.004, -0.005), radius, Ink(0x00000040));
        sketch.ball(at, radius, if (1..=8).contains(&number) { colour } else { ink::WHITE });
        if number == 0 {
            // Six spots, to show the spin.
            let spots = DVec3::AXES.map(|axis| ball.orientation * axis).map(|spot| spot * spot.z.signum());
            spots.iter().for_each(|spot| sketch.ball(at + spot.truncate() * 0.8 * radius, 0.17 * radius, ink::BAD));
            return;
        }
        sketch.ball(at, 0.76 * radius, colour);
        sketch.label(at, number.to_string(), 1.05 * radius, if number % 8 == 1 { ink::WALL } else { ink::WHITE });
    }
}

impl Exhibit for Pool {
    fn step(&mut self, input: &Input) -> Result {
        self.age += 1;
        if let Some(shot) = self.rolling.clone() {
            self.balls = shot.balls_at(self.seconds());
            // Balls may go on spinning in place for a good while.
            if self.balls.iter().all(|ball| ball.potted || ball.velocity == DVec2::ZERO) {
                self.settle(&shot)?;
            }
            return Ok(());
        }
        self.take_aim(&input.knobs, input.pointer())?;
        if input.demo && self.age == 1 && self.shots > 0 {
            self.aim = self.best_aim()?;
        }
        if input.pressed || input.demo && self.age >= PAUSE {
            self.rolling = Some(Rc::new(self.simulator.simulate(&self.struck(self.aim)?)?));
            (self.age, self.shots) = (0, self.shots + 1);
        } else {
            // This comes last, so that a shot is the one that the guide has shown.
            self.aim -= input.stick().x * 0.004;
        }
        Ok(())
    }

    fn scenery(&self, _: &View) -> Sketch {
        let (mut sketch, table) = (Sketch::default(), self.simulator.table());
        sketch.rectangle(DVec2::splat(-RAIL), CLOTH + RAIL, Ink(0x5a3825ff));
        sketch.rectangle(DVec2::splat(-0.05), CLOTH + 0.05, Ink(0x0f6349ff));
        let outline = table.outline();
        for (&from, &to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
            sketch.fan(&[CLOTH / 2.0, from, to], Ink(0x178060ff));
        }
        table.pockets().iter().for_each(|pocket| sketch.ball(pocket.centre, pocket.radius, Ink(0x10141bff)));
        sketch
    }

    /// While paused, the sliders and the pointer are ahead of the last tick, and the guide follows them.
    fn panels(&self, view: &View) -> Result<Vec<Panel>> {
        let mut aimed = self.clone();
        if self.rolling.is_none() {
            aimed.take_aim(&view.knobs, view.pointer.map(DVec2::from))?;
        }
        Ok(vec![aimed.panel(view)?])
    }
}

impl Pool {
    fn panel(&self, view: &View) -> Result<Panel> {
        let camera = Camera::Flat { min: [-RAIL - 0.03; 2], max: (CLOTH + RAIL + 0.03).into() };
        let mut panel = Panel::new(Side::Muro, "From impact to impact", camera);
        let shot = match &self.rolling {
            Some(shot) => shot.clone(),
            None => Rc::new(self.simulator.simulate(&self.struck(self.aim)?)?),
        };
        if self.rolling.is_none() {
            self.draw_guide(&mut panel.sketch, &shot);
        }
        for (number, ball) in self.balls.iter().enumerate().filter(|(_, ball)| !ball.potted) {
            self.draw_ball(&mut panel.sketch, number, ball);
        }
        self.draw_layers(&mut panel.sketch, &shot, view.layers);
        panel.verdict(Tone::Plain, if self.rolling.is_some() { "Rolling" } else { "Aiming" });
        panel.count("Shots", self.shots);
        panel.count("Potted", self.balls[1..].iter().filter(|ball| ball.potted).count());
        panel.count("Events in this shot", shot.events().len());
        panel.figure("Aim", self.aim.to_degrees(), "°");
        panel.follow("Cue ball", self.balls[0].position);
        Ok(panel)
    }
}
