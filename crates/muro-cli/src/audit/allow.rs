//! The list of intended openings and traps.

use muro_cli::Failure;
use muro_scene::document::Document;

use super::arguments::{Arguments, is_numeric, numbers};

pub struct Allowance {
    /// As the user wrote it.
    pub text: String,
    /// A centre and a distance; otherwise the text is a pattern for a wall's name.
    ball: Option<(Vec<f64>, f64)>,
}

impl Allowance {
    pub fn list(arguments: &Arguments, dimensions: usize) -> Result<Vec<Self>, Failure> {
        let given = arguments.allow.iter().map(|text| Self::parse(text, "--allow", dimensions));
        let mut list = given.collect::<Result<Vec<_>, _>>()?;
        if let Some(path) = &arguments.allow_list {
            let name = path.display();
            for (line, number) in Document::open(path)?.text().lines().zip(1..) {
                let text = line.split('#').next().unwrap_or_default().trim();
                if !text.is_empty() {
                    list.push(Self::parse(text, &format!("{name}, line {number}"), dimensions)?);
                }
            }
        }
        Ok(list)
    }

    fn parse(text: &str, source: &str, dimensions: usize) -> Result<Self, Failure> {
        let ball = numbers(text).and_then(|mut all| all.pop().map(|distance| (all, distance)));
        let ball = ball.filter(|(centre, distance)| centre.len() == dimensions && *distance > 0.0);
        if is_numeric(text) && ball.is_none() {
            return Err(Failure::new(format!(
                "{source}: `{text}` needs {dimensions} coordinates and a distance above 0"
            )));
        }
        Ok(Self { text: text.into(), ball })
    }

    pub fn covers(&self, position: &[f64], walls: &[String]) -> bool {
        match &self.ball {
            Some((centre, distance)) => {
                centre.iter().zip(position).map(|(a, b)| (a - b) * (a - b)).sum::<f64>() <= distance * distance
            }
            None => walls.iter().any(|wall| muro_levels::name_matches(&self.text, wall)),
        }
    }
}
