//! The page's requests about the visitor's files.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Files, Wishes};
use crate::Result;
use crate::timeline::Timeline;

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum FileRequest {
    BeginDrop,
    AddFile { name: String },
    EndDrop,
    OpenFiles { wishes: Wishes },
    Choices,
}

#[derive(Default)]
pub struct Desk {
    files: Files,
    /// The files of a drop that is under way.
    drop: Files,
}

impl Desk {
    /// Opening the files replaces the timeline.
    pub fn answer(
        &mut self,
        request: FileRequest,
        contents: Vec<u8>,
        timeline: &mut Option<Timeline>,
    ) -> Result<Value> {
        match request {
            FileRequest::BeginDrop => self.drop = Files::default(),
            FileRequest::AddFile { name } => self.drop.add(name, contents)?,
            FileRequest::EndDrop => self.files.take(std::mem::take(&mut self.drop)),
            FileRequest::Choices => return Ok(json!(self.files.choices())),
            FileRequest::OpenFiles { wishes } => {
                *timeline = None;
                let opened = self.files.open(wishes)?;
                let reply = json!(opened);
                *timeline = Some(Timeline::new(opened.exhibit));
                return Ok(reply);
            }
        }
        Ok(json!({}))
    }
}
