//! From the names of layers to bits.

use std::collections::BTreeSet;

use super::collider;
use crate::format::Scene;
use crate::mistake::{Result, ensure};

const DEFAULT: &str = "default";

/// The layers that some body is ever on, in the order of their bits: the default, then the rest by name.
#[derive(Debug)]
pub(crate) struct Layers(Vec<String>);

impl Layers {
    pub fn of(scene: &Scene) -> Result<Self> {
        let lists = scene.body.iter().map(|body| &body.layers).chain(scene.action.iter().map(|action| &action.layers));
        let lists = lists.chain(collider::all(scene).map(|collider| &collider.layers));
        let named: BTreeSet<&str> = lists.flatten().flatten().map(String::as_str).filter(|&n| n != DEFAULT).collect();
        let count = named.len();
        ensure(count < 64, "body", format_args!("there can be 63 layers besides `{DEFAULT}`, but there are {count}"))?;
        Ok(Self([DEFAULT].into_iter().chain(named).map(String::from).collect()))
    }

    /// A layer that no body is on has no bit, and so meets nothing.
    pub fn bits(&self, names: &[String]) -> u64 {
        self.0.iter().zip(0..).filter(|(own, _)| names.contains(own)).map(|(_, bit)| 1 << bit).sum()
    }
}
