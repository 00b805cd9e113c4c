//! The report as one HTML page, without scripts or anything to fetch.

use std::path::Path;

use muro_audit::{Report, Wall};
use muro_cli::Failure;
use muro_scene::SceneDim;

use super::summary::Summary;
use super::{text, view};

pub fn make<D: SceneDim>(walls: &[Wall<D>], report: &Report<D>, summary: &Summary) -> Result<String, Failure> {
    let title = escape(&format!("{}: {}", summary.level, text::verdict(summary)));
    let method: String = text::method(summary).iter().map(|line| format!("<p>{}</p>\n", escape(line))).collect();
    let figures = view::views(D::N).into_iter().map(|view| view.draw(walls, report, summary));
    let (figures, (lists, picks)) = (figures.collect::<Result<String, _>>()?, lists(summary));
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

fn legend(summary: &Summary) -> String {
    let entries = [
        (true, "start", "start"),
        (true, "reachable", "reachable"),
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
