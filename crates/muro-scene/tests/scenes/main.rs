//! Tests of the scene format, the runner and the example scenes.

mod colliders;
mod combat;
mod examples;
mod format;
mod joints;
mod levels;
mod mistakes;
mod queries;
mod script;
mod shapes;
mod world;

use muro::{D2, D3};
use muro_scene::{DocumentError, Runner, SceneDim, SceneFile};
use serde_json::Value;

/// A whole trace, as a reader of the JSON sees it.
#[derive(Debug, PartialEq)]
struct Trace(Vec<Value>);

impl Trace {
    fn try_of(file: &SceneFile) -> Result<Self, DocumentError> {
        fn lines<D: SceneDim>(mut runner: Runner<D>) -> Trace {
            let mut lines = vec![serde_json::to_value(runner.trace_line()).unwrap()];
            while !runner.is_done() {
                runner.step();
                lines.push(serde_json::to_value(runner.trace_line()).unwrap());
            }
            Trace(lines)
        }
        if file.scene().dimensions == 2 {
            Runner::<D2>::new(file).map(lines)
        } else {
            Runner::<D3>::new(file).map(lines)
        }
    }

    fn of(file: &SceneFile) -> Self {
        Self::try_of(file).unwrap_or_else(|error| panic!("{error}"))
    }

    fn of_text(text: &str) -> Self {
        Self::of(&SceneFile::from_text("test.toml", text).unwrap())
    }

    fn names(&self) -> Vec<&str> {
        self.0[0]["bodies"].as_object().unwrap().keys().map(String::as_str).collect()
    }

    fn last(&self, name: &str) -> &Value {
        &self.0.last().unwrap()["bodies"][name]
    }

    fn end(&self, name: &str) -> Vec<f64> {
        numbers(&self.last(name)["position"])
    }

    /// Every position, with the turns within ticks.
    fn route(&self, name: &str) -> Vec<Vec<f64>> {
        let states = self.0.iter().map(|line| &line["bodies"][name]);
        states
            .flat_map(|state| state["path"].as_array().into_iter().flatten().chain([&state["position"]]))
            .map(numbers)
            .collect()
    }

    /// Each with its tick.
    fn events(&self, kind: &str, name: &str) -> Vec<(usize, &Value)> {
        let all = self.0.iter().enumerate();
        let all =
            all.flat_map(|(tick, line)| line["events"].as_array().unwrap().iter().map(move |event| (tick, event)));
        all.filter(|(_, event)| event["type"] == kind && event["bodies"].as_array().unwrap().contains(&name.into()))
            .collect()
    }
}

fn numbers(list: &Value) -> Vec<f64> {
    list.as_array().unwrap().iter().map(|number| number.as_f64().unwrap()).collect()
}

fn distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum::<f64>().sqrt()
}

fn speed(state: &Value) -> f64 {
    distance(&numbers(&state["velocity"]), &[0.0; 3])
}

#[track_caller]
fn assert_near(got: &[f64], wanted: &[f64], tolerance: f64) {
    assert!(got.len() == wanted.len() && distance(got, wanted) <= tolerance, "{got:?}, wanted {wanted:?}");
}

/// Checks that a scene is refused at a key, on the line that holds `mark`, with `words` in the message.
#[track_caller]
fn assert_mistake(text: &str, mark: &str, key: &str, words: &str) {
    let error = SceneFile::from_text("bad.toml", text).and_then(|file| Trace::try_of(&file)).map(drop).expect_err(mark);
    let line = text.lines().position(|line| line.contains(mark)).map(|index| index + 1);
    assert!((error.key(), error.line()) == (Some(key), line) && error.message().contains(words), "{error}");
}
