//! One framed picture with its caption and figures.

use muro::glam::DVec3;
use serde::Serialize;
use serde_json::{Value, json};

use crate::exhibit::View;
use crate::sketch::{Sketch, Spot};

/// What most 2D exhibits show, in metres from the origin.
pub const STAGE: [f64; 2] = [8.0, 4.5];

#[derive(Clone, Copy, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Camera {
    /// Shows at least this rectangle.
    Flat { min: [f64; 2], max: [f64; 2] },
    /// Sees as far as `far`, and rules surfaces with lines that are `ruling` apart.
    Eye { from: [f64; 3], to: [f64; 3], far: f64, ruling: f64 },
}

impl Camera {
    pub const STAGE: Self = Self::Flat { min: [0.0; 2], max: STAGE };

    /// Looks down on all of a ball of this radius.
    pub fn orbit(centre: DVec3, radius: f64, ruling: f64, view: &View) -> Self {
        let distance = 1.75 * radius * view.zoom;
        let from = centre + view.backward() * distance;
        Self::Eye { from: from.into(), to: centre.into(), far: distance + 4.0 * radius, ruling }
    }
}

/// Whose work a panel shows.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Naive,
    Muro,
    Neither,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Tone {
    Plain,
    Good,
    Bad,
}

#[derive(Serialize)]
struct Figure {
    label: &'static str,
    value: f64,
    unit: &'static str,
}

pub struct Panel {
    side: Side,
    title: String,
    camera: Camera,
    verdict: (Tone, String),
    figures: Vec<Figure>,
    position: Option<(&'static str, Vec<f64>)>,
    pub sketch: Sketch,
}

impl Panel {
    pub fn new(side: Side, title: impl Into<String>, camera: Camera) -> Self {
        let (title, verdict) = (title.into(), (Tone::Plain, String::new()));
        Self { side, title, camera, verdict, figures: Vec::new(), position: None, sketch: Sketch::default() }
    }

    pub fn naive(title: impl Into<String>) -> Self {
        Self::new(Side::Naive, title, Camera::STAGE)
    }

    pub fn muro(title: impl Into<String>) -> Self {
        Self::new(Side::Muro, title, Camera::STAGE)
    }

    /// Says how things stand.
    pub fn verdict(&mut self, tone: Tone, text: impl Into<String>) {
        self.verdict = (tone, text.into());
    }

    pub fn count(&mut self, label: &'static str, count: usize) {
        self.figure(label, count as f64, "");
    }

    pub fn figure(&mut self, label: &'static str, value: f64, unit: &'static str) {
        self.figures.push(Figure { label, value, unit });
    }

    /// Names what the `position` layer follows.
    pub fn follow(&mut self, name: &'static str, position: impl Spot) {
        let axes = if matches!(self.camera, Camera::Flat { .. }) { 2 } else { 3 };
        self.position = Some((name, position.spot().to_array()[..axes].to_vec()));
    }

    pub fn export(self, numbers: &mut Vec<f32>) -> Value {
        json!({
            "side": self.side,
            "title": self.title,
            "camera": self.camera,
            "tone": self.verdict.0,
            "verdict": self.verdict.1,
            "figures": self.figures,
            "position": self.position,
            "sketch": self.sketch.export(numbers),
        })
    }
}
