//! The requests that the page can make.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::Result;
use crate::exhibit::{Input, View};
use crate::exhibits;
#[cfg(feature = "workshop")]
use crate::files::{Desk, FileRequest};
use crate::timeline::Timeline;

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
enum Request {
    Catalogue,
    Open {
        id: String,
        knobs: Vec<f64>,
    },
    #[cfg(feature = "workshop")]
    Files {
        request: FileRequest,
    },
    Step {
        input: Input,
    },
    Seek {
        tick: u64,
    },
    Draw {
        view: View,
    },
}

/// The exhibit that is open, and the visitor's files.
#[derive(Default)]
pub struct Session {
    timeline: Option<Timeline>,
    #[cfg(feature = "workshop")]
    desk: Desk,
    /// Which scenery the page holds, and whether with outlines.
    scenery_sent: Option<(u64, bool)>,
    numbers: Vec<f32>,
}

impl Session {
    #[cfg_attr(not(feature = "workshop"), expect(unused_variables, reason = "only a file has contents"))]
    pub fn answer(&mut self, request: &[u8], contents: Vec<u8>) -> Result<Value> {
        match serde_json::from_slice(request)? {
            Request::Catalogue => return Ok(exhibits::ALL.iter().map(|(about, _)| json!(about)).collect()),
            Request::Open { id, knobs } => {
                let (about, open) = exhibits::ALL.iter().find(|(about, _)| about.id == id).ok_or("no such exhibit")?;
                about.check(&knobs)?;
                (self.timeline, self.scenery_sent) = (Some(Timeline::new(open(&knobs)?)), None);
            }
            #[cfg(feature = "workshop")]
            Request::Files { request } => {
                self.scenery_sent = None;
                return self.desk.answer(request, contents, &mut self.timeline);
            }
            Request::Step { input } => self.timeline()?.step(input)?,
            Request::Seek { tick } => self.timeline()?.seek(tick)?,
            Request::Draw { view } => return self.draw(&view),
        }
        Ok(json!({}))
    }

    pub fn numbers(&self) -> &[f32] {
        &self.numbers
    }

    fn timeline(&mut self) -> Result<&mut Timeline> {
        Ok(self.timeline.as_mut().ok_or("no exhibit is open")?)
    }

    fn draw(&mut self, view: &View) -> Result<Value> {
        let timeline = self.timeline.as_ref().ok_or("no exhibit is open")?;
        let exhibit = timeline.exhibit();
        self.numbers.clear();
        let wanted = Some((exhibit.scenery_version(), view.layers.outlines));
        let scenery = (self.scenery_sent != wanted).then(|| exhibit.scenery(view).export(&mut self.numbers));
        let panels: Vec<_> = exhibit.panels(view)?.into_iter().map(|panel| panel.export(&mut self.numbers)).collect();
        self.scenery_sent = wanted;
        Ok(json!({
            "first": timeline.first(),
            "tick": timeline.tick(),
            "last": timeline.last(),
            "tickRate": exhibit.tick_rate(),
            "pace": exhibit.pace(),
            "scenery": scenery,
            "panels": panels,
            "numberCount": self.numbers.len(),
        }))
    }
}
