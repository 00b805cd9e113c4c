//! A heavy weight that swings on a light chain.

use muro::D2;
use muro::d2::{BodyDef, BodyId, BodyKind, DVec2, JointDef, Pose, Settings, Shape};
use muro::debug::LineKind;

use crate::engine::Engine;
use crate::exhibit::{About, Exhibit, Input, Knob, Layers, View, values};
use crate::naive::chain::{Chain, Link};
use crate::panel::{Camera, Panel, Side, Tone};
use crate::sketch::{Sketch, direction};
use crate::{Result, ink};

pub static ABOUT: About = About {
    id: "chain",
    title: "The stretching chain",
    story: "The usual solver corrects one joint at a time, so a chain of 30 links of 1 kg stretches like elastic under a \
         heavy weight. Muro solves the chain's joints together, so it keeps its length of 15 m.",
    stick: Some("Push the weight"),
    knobs: &[
        Knob::among("Weight", "kg", &[1.0, 10.0, 30.0, 100.0, 300.0, 1e3, 3e3, 1e4, 3e4, 1e5], 1e3),
        Knob::among("Naive substeps", "", &[1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0], 4.0),
    ],
    layers: &["outlines", "joints", "paths"],
    ..About::MUSEUM
};

const LINKS: usize = 30;
const LINK_LENGTH: f64 = 0.5;
const LINK_MASS: f64 = 1.0;
const LINK_RADIUS: f64 = 0.1;
/// That of the capsule, in kg·m².
const LINK_INERTIA: f64 = 0.04;
const LENGTH: f64 = LINKS as f64 * LINK_LENGTH;
const WEIGHT_RADIUS: f64 = 0.9;
/// The chain starts straight and at rest, at this angle from x.
const START_ANGLE: f64 = -55f64.to_radians();
/// What the stick gives the weight, in m/s².
const PUSH: f64 = 4.0;
/// A stretch of more than this share of the length counts as a glitch.
const TOLERATED: f64 = 0.02;
const LOWEST_SHOWN: f64 = -24.0;
const CAMERA: Camera = Camera::Flat { min: [-17.0, LOWEST_SHOWN], max: [17.0, 1.0] };
const MARKER: f64 = 0.5;

/// The two ends of each link, and last the weight's centre twice.
struct Layout(Vec<[DVec2; 2]>);

impl Layout {
    /// The two anchors of each hinge, from the one at the origin down.
    fn hinges(&self) -> impl Iterator<Item = [DVec2; 2]> {
        let above = [DVec2::ZERO].into_iter().chain(self.0.iter().map(|ends| ends[1]));
        above.zip(&self.0).map(|(above, ends)| [above, ends[0]])
    }

    /// The sum of the hinges' gaps.
    fn stretch(&self) -> f64 {
        self.hinges().map(|[above, below]| above.distance(below)).sum()
    }

    fn weight(&self) -> DVec2 {
        self.0[LINKS][0]
    }
}

#[derive(Clone)]
struct Pendulum {
    mass: f64,
    substeps: u32,
    engine: Engine<D2>,
    /// The links, and last the weight.
    bodies: Vec<BodyId>,
    naive: Chain,
    /// The naive side's, and Muro's.
    greatest_stretches: [f64; 2],
}

pub fn open(knobs: &[f64]) -> Result<Box<dyn Exhibit>> {
    let [mass, substeps] = values(knobs)?;
    let along = |links: f64| direction(START_ANGLE) * LINK_LENGTH * links;
    let link = Shape::capsule_between([-LINK_LENGTH / 2.0, 0.0], [LINK_LENGTH / 2.0, 0.0], LINK_RADIUS)?;
    let mut engine = Engine::new(Settings::new())?;
    let mut above = engine.add(BodyDef::shapeless(BodyKind::Static))?;
    let mut bodies = Vec::new();
    let mut links = vec![Link::fixed(DVec2::ZERO)];
    for index in 0..=LINKS {
        let (shape, length, mass, inertia) = match index {
            LINKS => (Shape::ball(WEIGHT_RADIUS)?, 0.0, mass, mass * WEIGHT_RADIUS * WEIGHT_RADIUS / 2.0),
            _ => (link.clone(), LINK_LENGTH, LINK_MASS, LINK_INERTIA),
        };
        let hinge = along(index as f64);
        let centre = hinge + direction(START_ANGLE) * length / 2.0;
        // The naive side has no contacts, so one group keeps Muro's links from meeting too.
        let def = BodyDef::dynamic(shape).at(centre).rotation(START_ANGLE).mass(mass).inertia(inertia).group(1);
        let body = engine.add(def)?;
        engine.add_joint(JointDef::hinge(above, body, hinge))?;
        above = body;
        bodies.push(body);
        let mut link = Link::new(centre, START_ANGLE, length, mass, inertia);
        link.acceleration = engine.gravity();
        links.push(link);
    }
    let naive = Chain::new(links);
    Ok(Box::new(Pendulum { mass, substeps: substeps as u32, engine, bodies, naive, greatest_stretches: [0.0; 2] }))
}

impl Pendulum {
    /// The naive side's, and Muro's.
    fn layouts(&self) -> Result<[Layout; 2]> {
        let naive = self.naive.links[1..].iter().map(|link| [link.centre - link.arm(), link.centre + link.arm()]);
        let mut muro = Vec::new();
        for (index, &id) in self.bodies.iter().enumerate() {
            let pose = self.engine.body(id)?.pose();
            let arm = DVec2::X * if index < LINKS { LINK_LENGTH / 2.0 } else { 0.0 };
            muro.push([pose.apply(-arm), pose.apply(arm)]);
        }
        Ok([Layout(naive.collect()), Layout(muro)])
    }

    /// The debug layers of the naive side, drawn as Muro draws its own.
    fn debug_naive(&self, sketch: &mut Sketch, layout: &Layout, layers: Layers) -> Result {
        for (link, &id) in self.naive.links[1..].iter().zip(&self.bodies) {
            if layers.outlines {
                let pose = Pose::new(link.centre, link.angle);
                self.engine.body(id)?.shape().outline(pose, |from, to| sketch.line(from, to, LineKind::Dynamic.into()));
            }
            if layers.paths {
                sketch.line(link.previous, link.centre, LineKind::Path.into());
            }
        }
        for [above, below] in layout.hinges().filter(|_| layers.joints) {
            sketch.line(above, below, LineKind::Joint.into());
            for arm in DVec2::AXES.map(|axis| axis * MARKER / 2.0) {
                sketch.line(below - arm, below + arm, LineKind::Joint.into());
            }
        }
        Ok(())
    }
}

fn draw(panel: &mut Panel, layout: &Layout, greatest_stretch: f64) {
    let (stretch, weight) = (layout.stretch(), layout.weight());
    let glitch = stretch > TOLERATED * LENGTH;
    if glitch {
        panel.verdict(Tone::Bad, format!("{:.0}% too long", 100.0 * stretch / LENGTH));
    } else {
        panel.verdict(Tone::Good, "Keeps its length");
    }
    panel.figure("Stretch", 1000.0 * stretch, "mm");
    panel.figure("Greatest", 1000.0 * greatest_stretch, "mm");
    panel.follow("Weight", weight);
    layout.hinges().for_each(|[above, below]| panel.sketch.line(above, below, ink::BAD));
    for (&[from, to], ink) in layout.0[..LINKS].iter().zip([ink::WALL, ink::NOTE].into_iter().cycle()) {
        panel.sketch.capsule(from, to, LINK_RADIUS, ink);
    }
    panel.sketch.ball(weight, WEIGHT_RADIUS, ink::PROP.unless(glitch));
    if weight.y < LOWEST_SHOWN - WEIGHT_RADIUS {
        panel.sketch.label([0.0, LOWEST_SHOWN + 1.5], format!("the weight is {:.0} m down", -weight.y), 1.3, ink::BAD);
    }
}

impl Exhibit for Pendulum {
    fn step(&mut self, input: &Input) -> Result {
        let push = input.stick() * PUSH;
        self.engine.apply_force(self.bodies[LINKS], push * self.mass)?;
        self.engine.step();

        self.naive.links[LINKS + 1].acceleration = self.engine.gravity() + push;
        self.naive.step(1.0 / self.engine.tick_rate(), self.substeps);

        for (layout, greatest) in self.layouts()?.iter().zip(&mut self.greatest_stretches) {
            *greatest = layout.stretch().max(*greatest);
        }
        Ok(())
    }

    fn scenery(&self, _: &View) -> Sketch {
        let mut sketch = Sketch::default();
        let arc: Vec<_> = (-180..=0).map(|degrees| direction(f64::from(degrees).to_radians()) * LENGTH).collect();
        sketch.path(&arc, ink::STONE);
        sketch.label([-LENGTH - 2.2, -1.0], "15 m", 1.3, ink::NOTE);
        sketch.rectangle([-1.5, 0.0], [1.5, 9.0], ink::WALL);
        sketch
    }

    fn panels(&self, view: &View) -> Result<Vec<Panel>> {
        let mut naive = Panel::new(Side::Naive, "One joint at a time", CAMERA);
        let mut muro = Panel::new(Side::Muro, "All joints together", CAMERA);
        let layouts = self.layouts()?;
        draw(&mut naive, &layouts[0], self.greatest_stretches[0]);
        draw(&mut muro, &layouts[1], self.greatest_stretches[1]);
        self.debug_naive(&mut naive.sketch, &layouts[0], view.layers)?;
        muro.sketch.debug(&self.engine, view.layers, MARKER);
        Ok(vec![naive, muro])
    }
}
