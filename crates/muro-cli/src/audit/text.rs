//! The report in words, for the terminal and the page.

use std::io::{self, Write};
use std::path::Path;

use muro_cli::output::printable;

use super::arguments::Moves;
use super::summary::{Finding, Summary, number, point};

/// Lines of each list that the terminal gets.
const MOST_LINES: usize = 10;

pub fn write(output: &mut impl Write, summary: &Summary, page: &Path) -> io::Result<()> {
    let mut line = |text: &str| writeln!(output, "{}", printable(text));
    line(&format!("{}: {}", summary.level, verdict(summary)))?;
    method(summary).iter().try_for_each(|text| line(text))?;
    let findings = |findings: &[Finding]| -> Vec<_> {
        findings.iter().map(|own| format!("{}; replay {}", finding(own), own.replay)).collect()
    };
    let lists = [("Leaks", findings(&summary.leaks)), ("Traps", findings(&summary.traps))];
    for (title, lines) in lists.into_iter().chain(notes(summary)).filter(|list| !list.1.is_empty()) {
        line("")?;
        line(&format!("{title}:"))?;
        lines.iter().zip(1..=MOST_LINES).try_for_each(|(text, index)| line(&format!("{index:4}. {text}")))?;
        if lines.len() > MOST_LINES {
            line(&format!("      and {} more", lines.len() - MOST_LINES))?;
        }
    }
    line("")?;
    line(&format!("Full report: {}", page.display()))
}

pub fn verdict(summary: &Summary) -> String {
    let count = |count: usize, noun: &str| match count {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{count} {noun}s"),
    };
    let mut verdict = count(summary.leaks.len(), "leak");
    if summary.moves == Moves::Walk {
        verdict += &format!(", {}", count(summary.traps.len(), "trap"));
    }
    verdict += if summary.complete { "" } else { " so far" };
    let (share, floor) = match summary.stayed_indoors {
        true => (summary.indoor_floor_reached, "indoor floor"),
        false => (summary.floor_reached, "floor"),
    };
    verdict + &share.map(|share| format!(", with {} of the {floor} reached", percent(share))).unwrap_or_default()
}

/// Only all is 100%, and only none is 0%.
fn percent(share: f64) -> String {
    let rounded = (100.0 * share).round();
    format!("{}%", if share > 0.0 && share < 1.0 { rounded.clamp(1.0, 99.0) } else { rounded })
}

/// What was searched, how finely, and what was left.
pub fn method(summary: &Summary) -> Vec<String> {
    let (radius, start) = (number(summary.radius), point(&summary.start));
    let (resolution, sure) = (number(summary.resolution), number(summary.sure_width));
    let probe = match summary.height {
        Some(height) => format!("A capsule of radius {radius} and height {}", number(height)),
        None => format!("A ball of radius {radius}"),
    };
    let mut lines = vec![match (summary.moves, summary.complete) {
        (Moves::Fly, true) => {
            format!("{probe} flew from {start}. Cells down to {resolution}: no opening of {sure} or more is missed.")
        }
        (Moves::Fly, false) => format!("{probe} flew from {start}. Cells down to {resolution}."),
        (Moves::Walk, _) => format!("{probe} walked from {start}. Moves were tried from places {resolution} apart."),
    }];
    lines.extend(
        summary
            .region
            .iter()
            .map(|[min, max]| format!("Only the region from {} to {} was searched.", point(min), point(max))),
    );
    if let Some(share) = summary.floor_reached {
        let indoors = summary.indoor_floor_reached.map(|share| format!(", and {} of the indoor floor", percent(share)));
        lines.push(format!(
            "It reached {} of all the floor, roofs included{}.",
            percent(share),
            indoors.unwrap_or_default()
        ));
    }
    if summary.named_points > 0 {
        lines.push(format!("It missed {} of the {} named points.", summary.points_missed.len(), summary.named_points));
    }
    if let Some(left) = &summary.unexplored {
        let span = |[min, max]: &[Vec<f64>; 2]| format!(", between {} and {}", point(min), point(max));
        let span = left.bounds.as_ref().map(span).unwrap_or_default();
        lines.push(format!("The {} limit ended the search. Unexplored: {} cells{span}.", left.limit, left.cells));
    }
    lines
}

pub fn finding(Finding { entry: finding, .. }: &Finding) -> String {
    let walls = if finding.walls.is_empty() { String::new() } else { format!(", by {}", finding.walls.join(", ")) };
    let grating =
        if finding.openings > 1 { format!("a grating of {} openings ", finding.openings) } else { String::new() };
    format!("{grating}at {}, {} wide{walls}", point(&finding.position), number(finding.width))
}

/// The lists that do not change the exit status, with their titles.
pub fn notes(summary: &Summary) -> [(&'static str, Vec<String>); 5] {
    let allowed =
        summary.allowed.iter().map(|own| format!("{} at {}, by `{}`", own.kind, point(&own.position), own.by));
    let thin_walls = summary.thin_walls.iter().map(|own| {
        let (thickness, speed) = (number(own.thickness), number(own.safe_speed));
        format!("at {}, {} is {thickness} thick and holds up to speed {speed}", point(&own.position), own.wall)
    });
    let corners = summary.corners.iter().map(|own| {
        format!("at {}, {:.1}° between {} and {}", point(&own.position), own.degrees, own.walls[0], own.walls[1])
    });
    [
        (
            "Named points that were not reached",
            summary.points_missed.iter().map(|own| format!("{} at {}", own.name, point(&own.position))).collect(),
        ),
        ("Allowed", allowed.collect()),
        ("Suspected, but no replay got there", summary.unproven.iter().map(|at| format!("at {}", point(at))).collect()),
        ("Walls that discrete detection would tunnel through", thin_walls.collect()),
        ("Sharp corners", corners.collect()),
    ]
}
