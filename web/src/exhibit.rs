//! What an exhibit is, and what it gets from the page.

use std::any::Any;

use muro::glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::panel::Panel;
use crate::sketch::Sketch;

/// A simulation that depends on nothing but its knobs and the input of each tick.
pub trait Exhibit: Rewind {
    fn step(&mut self, input: &Input) -> Result;

    /// What stands still, behind every panel. The page keeps it until `scenery_version` changes.
    fn scenery(&self, view: &View) -> Sketch;

    fn panels(&self, view: &View) -> Result<Vec<Panel>>;

    fn scenery_version(&self) -> u64 {
        0
    }

    /// Ticks in a simulated second.
    fn tick_rate(&self) -> f64 {
        60.0
    }

    /// Ticks in a second on the screen: fewer than `tick_rate` for slow motion.
    fn pace(&self) -> f64 {
        self.tick_rate()
    }
}

/// Something that can go back to an earlier state of its own.
pub trait Rewind {
    fn save(&self) -> Box<dyn Any>;
    fn restore(&mut self, saved: &dyn Any);
}

impl<T: Clone + 'static> Rewind for T {
    fn save(&self) -> Box<dyn Any> {
        Box::new(self.clone())
    }

    fn restore(&mut self, saved: &dyn Any) {
        self.clone_from(saved.downcast_ref().expect("an exhibit gets its own checkpoints"));
    }
}

/// The controls in one tick.
#[derive(Clone, Deserialize)]
pub struct Input {
    /// The exhibit plays itself.
    pub demo: bool,
    /// Whether the visitor has switched that since the last tick.
    switched: bool,
    /// Right and up, no longer than 1.
    stick: [f64; 2],
    /// Whether the action button is down.
    pub held: bool,
    /// Whether it went down since the last tick.
    pub pressed: bool,
    /// Where a 2D panel is being touched, in the world.
    pointer: Option<[f64; 2]>,
    /// The camera's turn, which a 3D walk is relative to.
    yaw: f64,
    pub knobs: Vec<f64>,
}

impl Input {
    pub fn stick(&self) -> DVec2 {
        DVec2::from(self.stick).clamp_length_max(1.0)
    }

    /// The stick along the ground of a 3D world, with up pointing away from the camera.
    pub fn heading(&self) -> DVec3 {
        let (stick, (sin, cos)) = (self.stick(), libm::sincos(self.yaw));
        DVec3::new(stick.x * cos - stick.y * sin, 0.0, -stick.x * sin - stick.y * cos)
    }

    pub fn pointer(&self) -> Option<DVec2> {
        self.pointer.map(DVec2::from)
    }

    pub fn is_idle(&self) -> bool {
        self.stick == [0.0; 2] && !self.held && !self.pressed && self.pointer.is_none() && !self.switched
    }
}

/// How the visitor looks at an exhibit. It never affects the simulation.
#[derive(Deserialize)]
pub struct View {
    pub layers: Layers,
    pub yaw: f64,
    pub pitch: f64,
    pub zoom: f64,
    /// The sliders and the touch that the next tick will get, for showing what it would do.
    pub knobs: Vec<f64>,
    pub pointer: Option<[f64; 2]>,
}

impl View {
    /// The unit vector from what a 3D camera looks at to the camera.
    pub fn backward(&self) -> DVec3 {
        let ((sin, cos), (up, level)) = (libm::sincos(self.yaw), libm::sincos(self.pitch));
        DVec3::new(sin * level, up, cos * level)
    }
}

/// The debug layers that are on.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub struct Layers {
    pub outlines: bool,
    pub contacts: bool,
    pub normals: bool,
    pub paths: bool,
    pub cells: bool,
    pub hitboxes: bool,
    pub joints: bool,
}

/// What the page says about an exhibit, and the controls that it offers.
#[derive(Clone, Serialize)]
pub struct About<'a> {
    pub id: &'static str,
    pub wing: &'static str,
    pub title: &'a str,
    /// Two sentences.
    pub story: &'a str,
    /// What the stick and the arrow keys do.
    pub stick: Option<&'static str>,
    /// What the button and the space bar do.
    pub action: Option<&'static str>,
    /// What dragging over a 2D panel does. In 3D it turns the camera.
    pub drag: Option<&'static str>,
    /// Whether it can play itself.
    pub demo: bool,
    pub knobs: &'static [Knob],
    pub layers: &'static [&'static str],
    pub layers_on: &'static [&'static str],
}

impl About<'_> {
    pub const MUSEUM: Self = Self {
        id: "",
        wing: "Museum of glitches",
        title: "",
        story: "",
        stick: None,
        action: None,
        drag: None,
        demo: true,
        knobs: &[],
        layers: &["outlines", "contacts", "normals", "paths"],
        layers_on: &[],
    };
    pub const GALLERY: Self = Self { wing: "Gallery", ..Self::MUSEUM };

    pub fn check(&self, values: &[f64]) -> Result {
        match self.knobs.iter().zip(values).find(|(knob, value)| !(knob.min..=knob.max).contains(value)) {
            Some((knob, value)) => {
                Err(format!("{} must be from {} to {}, not {value}", knob.label, knob.min, knob.max))?
            }
            None => Ok(()),
        }
    }
}

/// A slider.
#[derive(Serialize)]
pub struct Knob {
    label: &'static str,
    unit: &'static str,
    min: f64,
    max: f64,
    step: f64,
    pub start: f64,
    /// If there are any, the slider offers these values alone, evenly spaced.
    stops: &'static [f64],
    /// It is read in each tick. Moving any other starts the exhibit again.
    live: bool,
}

impl Knob {
    pub const fn new(label: &'static str, unit: &'static str, [min, max, step]: [f64; 3], start: f64) -> Self {
        Self { label, unit, min, max, step, start, stops: &[], live: false }
    }

    /// A slider for values that span orders of magnitude, given from least to greatest.
    pub const fn among(label: &'static str, unit: &'static str, stops: &'static [f64], start: f64) -> Self {
        Self { stops, ..Self::new(label, unit, [stops[0], stops[stops.len() - 1], 1.0], start) }
    }

    pub const fn live(self) -> Self {
        Self { live: true, ..self }
    }
}

/// The knobs' values, to take apart by pattern.
pub fn values<const N: usize>(knobs: &[f64]) -> Result<[f64; N]> {
    Ok(knobs.try_into().map_err(|_| format!("expected {N} knobs, not {}", knobs.len()))?)
}

/// A number from 0 to 1 for each index, spread evenly without a visible pattern.
pub fn scattered(index: u64) -> f64 {
    (index as f64 * 0.618_033_988_749_895).fract()
}
