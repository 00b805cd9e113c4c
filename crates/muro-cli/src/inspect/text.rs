//! The report as text for a person.

use std::io::{self, Write};

use muro_cli::output::printable;
use muro_levels::Reason;

use super::report::{Contents, LayerReport, Report};

/// The longest list of parts or points that is printed in full.
const MOST_ROWS: usize = 40;

pub fn write(out: &mut impl Write, title: &str, report: &Report<'_>) -> io::Result<()> {
    let size = match report.contents {
        Contents::Model { triangles, collider_triangles: 0, .. } => format!("{triangles} triangles"),
        Contents::Model { triangles, collider_triangles, .. } => {
            format!("{triangles} triangles and {collider_triangles} of colliders")
        }
        Contents::Map { cells, .. } => format!("{cells} cells"),
    };
    let [min, max] = &report.bounds;
    writeln!(out, "{title}: {}D, {size}, from {} to {}", report.dimensions, vector(min), vector(max))?;
    match &report.contents {
        Contents::Model { parts, .. } => {
            let rows = parts.iter().map(|part| {
                let collision = if part.solid { "solid" } else { "passable" };
                let is_plain = part.reason == Reason::Unmarked.to_string();
                let collision = if is_plain { collision.into() } else { format!("{collision} ({})", part.reason) };
                [part.name.into(), part.material.into(), part.triangles.to_string(), collision]
            });
            table(out, ["Part", "Material", "Triangles", "Collision"], rows.collect(), MOST_ROWS)?;
        }
        Contents::Map { layers, .. } => {
            let rows = layers.iter().flat_map(layer_rows).collect();
            table(out, ["Layer", "Kind", "Count", "Collision"], rows, usize::MAX)?;
            writeln!(out, "Change the choice with --solid, --also-solid, --ignore and --one-way.")?;
        }
    }
    let rows = report.points.iter().map(|point| [point.name.into(), point.class.into(), vector(&point.position)]);
    table(out, ["Point", "Class", "Position"], rows.collect(), MOST_ROWS)?;
    if !report.warnings.is_empty() {
        writeln!(out)?;
    }
    report.warnings.iter().try_for_each(|warning| writeln!(out, "warning: {}", printable(warning)))
}

fn layer_rows(layer: &LayerReport<'_>) -> Vec<[String; 4]> {
    let name = layer.level.map_or_else(|| layer.name.into(), |level| format!("{level}: {}", layer.name));
    if layer.contents.is_empty() {
        return vec![[name, layer.kind.into(), "0".into(), String::new()]];
    }
    let rows = layer.contents.iter().map(|group| {
        let (name, kind) = match group.value {
            Some(value) if group.name.is_empty() => (format!("{name}/{value}"), format!("value {value}")),
            Some(value) => (format!("{name}/{}", group.name), format!("value {value}")),
            None if group.name.is_empty() => (name.clone(), layer.kind.into()),
            None => (format!("{name}/{}", group.name), "tag".into()),
        };
        [name, kind, group.count.to_string(), format!("{} ({})", group.collision, group.reason)]
    });
    rows.collect()
}

fn vector(numbers: &[f64]) -> String {
    // Adding zero turns −0 into 0.
    let rounded: Vec<String> = numbers.iter().map(|number| ((number * 1e4).round() / 1e4 + 0.0).to_string()).collect();
    format!("({})", rounded.join(", "))
}

fn table<const N: usize>(out: &mut impl Write, head: [&str; N], rows: Vec<[String; N]>, most: usize) -> io::Result<()> {
    if rows.is_empty() {
        return Ok(());
    }
    let head = head.map(String::from);
    let shown = || [&head].into_iter().chain(rows.iter().take(most));
    let widths: [usize; N] =
        std::array::from_fn(|column| shown().map(|row| row[column].chars().count()).max().unwrap_or(0).min(60));
    writeln!(out)?;
    for row in shown() {
        let line: String = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  ")).collect();
        writeln!(out, "{}", printable(&line).trim_end())?;
    }
    if rows.len() > most {
        writeln!(out, "... and {} more; --json lists them all.", rows.len() - most)?;
    }
    Ok(())
}
