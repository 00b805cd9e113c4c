//! The report in words, for the terminal and the page.

use std::io::{self, Write};
use std::path::Path;

use super::arguments::Moves;
use super::summary::{Finding, Summary, number, point};

/// Lines of each list that the terminal gets.
const MOST_LINES: usize = 10;

pub fn write(output: &mut impl Write, summary: &Summary, page: &Path) -> io::Result<()> {
    // Names come from the level, and must not be able to steer the terminal.
    let mut line = |text: &str| writeln!(output, "{}", text.replace(char::is_control, " "));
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
    verdict + if summary.complete { "" } else { " so far" }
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
    if let Some(left) = &summary.unexplored {
        let span = |[min, max]: &[Vec<f64>; 2]| format!(", between {} and {}", point(min), point(max));
        let span = left.bounds.as_ref().map(span).unwrap_or_default();
        lines.push(format!("The {} limit ended the search. Unexplored: {} cells{span}.", left.limit, left.cells));
    }
    lines
}

pub fn finding(finding: &Finding) -> String {
    let walls = if finding.walls.is_empty() { String::new() } else { format!(", by {}", finding.walls.join(", ")) };
    format!("at {}, {} wide{walls}", point(&finding.position), number(finding.width))
}

/// The lists that do not change the exit status, with their titles.
pub fn notes(summary: &Summary) -> [(&'static str, Vec<String>); 4] {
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
        ("Allowed", allowed.collect()),
        ("Suspected, but no replay got there", summary.unproven.iter().map(|at| format!("at {}", point(at))).collect()),
        ("Walls that discrete detection would tunnel through", thin_walls.collect()),
        ("Sharp corners", corners.collect()),
    ]
}
