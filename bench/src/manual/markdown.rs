//! The parts of a table in Markdown.

/// A cell that has no value.
pub const NONE: &str = "–";

pub fn heading(names: &[&str]) -> String {
    format!("| {} |\n|{}\n", names.join(" | "), "---|".repeat(names.len()))
}

pub fn line(cells: &[String]) -> String {
    format!("| {} |\n", cells.join(" | "))
}

pub fn without_last_column(table: &str) -> String {
    let shorten = |row: &str| row.strip_suffix('|')?.rsplit_once('|').map(|(kept, _)| format!("{kept}|\n"));
    table.lines().filter_map(shorten).collect()
}

pub fn times(ratio: f64) -> String {
    format!("{}×", three_digits(ratio))
}

pub fn duration(seconds: Option<f64>) -> String {
    let Some(seconds) = seconds else { return NONE.into() };
    let (scale, unit) = if seconds < 1e-3 { (1e6, "µs") } else { (1e3, "ms") };
    format!("{} {unit}", three_digits(seconds * scale))
}

pub fn three_digits(number: f64) -> String {
    let decimals = [100.0, 10.0].iter().filter(|&&limit| number < limit).count();
    format!("{number:.decimals$}")
}
