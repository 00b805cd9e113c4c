//! The report as one HTML page, without scripts or anything to fetch.

use std::path::Path;

use muro_cli::Failure;
use muro_scene::SceneDim;

use super::storeys::{self, Storey};
use super::summary::Summary;
use super::text;
use super::view::{Drawing, View};

pub fn make<D: SceneDim>(drawing: &Drawing<D>, metre: f64) -> Result<String, Failure> {
    let summary = drawing.summary;
    let title = escape(&format!("{}: {}", summary.level, text::verdict(summary)));
    let warnings = summary.warnings.iter().map(|line| format!("<p class=\"warning\">Warning: {}</p>\n", escape(line)));
    let method: String =
        warnings.chain(text::method(summary).iter().map(|line| format!("<p>{}</p>\n", escape(line)))).collect();
    let (lists, mut picks) = lists(summary);
    let figures = if D::N == 2 {
        drawing.figure(View::Flat, "")?
    } else {
        let storeys = storeys::find(drawing.report, summary.height.unwrap_or(2.0 * summary.radius), metre);
        picks += &storey_rules(&storeys, summary);
        let plans = storeys
            .iter()
            .enumerate()
            .map(|(index, storey)| drawing.figure(View::Plan(storey), &format!("plan storey-{index}")));
        let figures = plans.chain([View::Front, View::Side].map(|view| drawing.figure(view, "")));
        storey_tabs(&storeys, summary) + &figures.collect::<Result<String, _>>()?
    };
    Ok(format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" \
         content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n\
         <title>{title}</title>\n<style>\n{}{picks}</style>\n\
         <aside>\n<h1>{title}</h1>\n{method}{}\n{lists}</aside>\n<main>\n{figures}</main>\n</html>\n",
        include_str!("page.css"),
        legend(summary),
    ))
}

fn storey_tabs(storeys: &[Storey], summary: &Summary) -> String {
    let tab = |(index, storey): (usize, &Storey)| {
        let findings = summary.leaks.iter().chain(&summary.traps);
        let count = findings.filter(|own| storey.heights.contains(&own.entry.position[1])).count();
        let count = if count > 0 { format!(" <b>{count}</b>") } else { String::new() };
        format!(
            "<a id=\"storey-{index}\" class=\"storey-{index}\" href=\"#storey-{index}\">y = {:.1}{count}</a>\n",
            storey.floor
        )
    };
    format!("<nav>Storey:\n{}</nav>\n", storeys.iter().enumerate().map(tab).collect::<String>())
}

/// The style rules that show one storey: the one that is picked, that of the finding that is picked, or else the start's.
fn storey_rules(storeys: &[Storey], summary: &Summary) -> String {
    let rule = |(index, storey): (usize, &Storey)| {
        let mut targets = format!("#storey-{index}:target");
        for (kind, findings) in [("leak", &summary.leaks), ("trap", &summary.traps)] {
            let within = findings.iter().zip(1..).filter(|(own, _)| storey.heights.contains(&own.entry.position[1]));
            targets.extend(within.map(|(_, number)| format!(", #{kind}-{number}:target")));
        }
        let at_first = if storey.heights.contains(&summary.start[1]) { ", :not(:has(:target))" } else { "" };
        format!("body:is(:has({targets}){at_first}) .storey-{index} {{ --shown: block; --tab: #dbe7fb; }}\n")
    };
    storeys.iter().enumerate().map(rule).collect()
}

fn legend(summary: &Summary) -> String {
    let entries = [
        (true, "start", "start"),
        (true, "reachable", "reachable"),
        (summary.floor_reached.is_some_and(|share| share < 1.0), "unreached", "floor not reached"),
        (!summary.points_missed.is_empty(), "missed", "named point not reached"),
        (!summary.complete, "unexplored", "unexplored"),
        (!summary.leaks.is_empty(), "leak", "leak"),
        (!summary.traps.is_empty(), "trap", "trap"),
        (!summary.allowed.is_empty(), "allowed", "allowed"),
        (!summary.thin_walls.is_empty(), "thin", "thin wall"),
        (!summary.corners.is_empty(), "corner", "sharp corner"),
    ];
    let shown = entries.iter().filter(|entry| entry.0);
    let spans: String = shown.map(|(_, class, label)| format!("<span class=\"{class}\">{label}</span> ")).collect();
    format!("<p class=\"legend\">{spans}</p>")
}

/// The lists, and the style rules that show the route of the finding that is picked.
fn lists(summary: &Summary) -> (String, String) {
    let (mut lists, mut picks) = (String::new(), String::new());
    for (title, kind, findings) in [("Leaks", "leak", &summary.leaks), ("Traps", "trap", &summary.traps)] {
        let mut items = String::new();
        for (finding, number) in findings.iter().zip(1..) {
            let (id, file) = (format!("{kind}-{number}"), Path::new(&finding.replay).file_name().unwrap_or_default());
            let (words, file) = (escape(&text::finding(finding)), escape(&file.to_string_lossy()));
            items += &format!("<li id=\"{id}\"><a href=\"#{id}\">{words}</a> <code>muro run {file}</code></li>\n");
            picks += &format!("body:has(#{id}:target) .{id} {{ opacity: 1; stroke-width: 4; }}\n");
        }
        if !items.is_empty() {
            lists += &format!("<h2>{title} <a href=\"#\">show all</a></h2>\n<ol class=\"{kind}\">\n{items}</ol>\n");
        }
    }
    for (title, lines) in text::notes(summary).iter().filter(|list| !list.1.is_empty()) {
        let items: String = lines.iter().map(|line| format!("<li>{}</li>\n", escape(line))).collect();
        lists += &format!("<details><summary>{title} ({})</summary>\n<ol>\n{items}</ol></details>\n", lines.len());
    }
    (lists, picks)
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
