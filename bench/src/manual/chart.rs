//! The ratios as bars on a logarithmic scale, in SVG.

use super::contests::CONTESTS;
use super::figures::Figures;
use super::markdown::times;
use super::tables;

const WIDTH: f64 = 760.0;
/// Where the scale begins and ends.
const PLOT: [f64; 2] = [190.0, 680.0];
const TOP: f64 = 76.0;
const BAR: f64 = 13.0;
const GAP: f64 = 10.0;
/// One for each level, in turn.
const COLOURS: [&str; 4] = ["#1f5fa8", "#5ba3d9", "#3a9d7c", "#8a6fbf"];
const NO_LEVEL: &str = "#6b7785";
const INK: &str = "#1d232a";

struct Bar<'a> {
    level: Option<&'a str>,
    ratio: f64,
    label: String,
}

/// Some bars, and the name beside them.
type Group<'a> = (&'a str, Vec<Bar<'a>>);

/// Powers of two, from `low` to `high`.
struct Scale {
    low: i32,
    high: i32,
}

impl Scale {
    fn x(&self, ratio: f64) -> f64 {
        let share = (ratio.log2() - f64::from(self.low)) / f64::from(self.high - self.low);
        (PLOT[0] + share * (PLOT[1] - PLOT[0])).round()
    }
}

pub fn draw(figures: &Figures) -> String {
    let groups = groups(figures);
    let powers = || groups.iter().flat_map(|(_, bars)| bars).map(|bar| bar.ratio.log2());
    let scale =
        Scale { low: powers().fold(-1.0, f64::min).floor() as i32, high: powers().fold(4.0, f64::max).ceil() as i32 };
    let mut levels = Vec::new();
    for level in figures.rows.iter().filter_map(|row| row.level.as_deref()) {
        if !levels.contains(&level) {
            levels.push(level);
        }
    }
    let (bars, bottom) = bars(&groups, &scale, &levels);
    let height = bottom + 28.0;
    let title = "Muro's speed as a multiple of the fastest other engine's";
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {WIDTH} {height}\" width=\"{WIDTH}\" \
         height=\"{height}\" font-family=\"sans-serif\" font-size=\"11\" fill=\"{INK}\">\n<title>{title}</title>\n\
         {}<text x=\"16\" y=\"28\" font-size=\"16\" font-weight=\"bold\">{title}</text>\n{}{}{bars}</svg>\n",
        rectangle([0.0, 0.0], [WIDTH, height], "white"),
        legend(&levels),
        grid(&scale, bottom),
    )
}

/// A bar for each level of each workload, and one for the ordinary scenes together.
fn groups(figures: &Figures) -> Vec<Group<'_>> {
    let group = |workload| {
        let bars = figures.rows_of(workload).map(|row| Bar {
            level: row.level.as_deref(),
            ratio: row.ratio().unwrap_or(1.0),
            label: format!(
                "{} {}",
                tables::ratio(row),
                row.rivals().map(|[_, peer]| peer.family()).unwrap_or_default()
            ),
        });
        (workload, bars.collect::<Vec<_>>())
    };
    let mean = figures.score().map(|score| score.mean(|outcome| outcome.ratio));
    let ordinary = mean.map(|ratio| ("ordinary scenes, mean", vec![Bar { level: None, ratio, label: times(ratio) }]));
    let contests = CONTESTS.iter().map(|contest| group(contest.workload)).filter(|(_, bars)| !bars.is_empty());
    ordinary.into_iter().chain(contests).collect()
}

/// Also gives the height at which they end.
fn bars(groups: &[Group], scale: &Scale, levels: &[&str]) -> (String, f64) {
    let (mut svg, mut y, even) = (String::new(), TOP, scale.x(1.0));
    for (name, bars) in groups {
        let top = y;
        for bar in bars {
            let level = levels.iter().position(|&level| bar.level == Some(level));
            let end = scale.x(bar.ratio);
            svg += &rectangle([end.min(even), y], [(end - even).abs(), BAR - 1.0], level.map_or(NO_LEVEL, colour));
            svg += &text([end.max(even) + 5.0, y + BAR - 3.0], "start", &bar.label);
            y += BAR;
        }
        svg += &text([PLOT[0] - 14.0, (top + y) / 2.0 + 3.0], "end", name);
        y += GAP;
    }
    (svg, y)
}

fn grid(scale: &Scale, bottom: f64) -> String {
    let line = |power| {
        let (ratio, colour) = (2f64.powi(power), if power == 0 { INK } else { "#e3e7eb" });
        rectangle([scale.x(ratio) - 0.5, TOP - GAP], [1.0, bottom - TOP + GAP], colour)
            + &text([scale.x(ratio), bottom + 15.0], "middle", &format!("{ratio}×"))
    };
    (scale.low..=scale.high).map(line).collect()
}

fn legend(levels: &[&str]) -> String {
    let keys = levels.iter().enumerate().map(|(index, &level)| (level, colour(index)));
    let key = |(index, (name, colour)): (usize, (&str, &str))| {
        let x = 16.0 + 120.0 * index as f64;
        rectangle([x, 42.0], [11.0, 11.0], colour) + &text([x + 16.0, 52.0], "start", name)
    };
    keys.chain([("a scene of its own", NO_LEVEL)]).enumerate().map(key).collect()
}

fn colour(level: usize) -> &'static str {
    COLOURS[level % COLOURS.len()]
}

fn rectangle([x, y]: [f64; 2], [width, height]: [f64; 2], colour: &str) -> String {
    format!("<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" fill=\"{colour}\"/>\n")
}

fn text([x, y]: [f64; 2], anchor: &str, words: &str) -> String {
    let words = words.replace('&', "&amp;").replace('<', "&lt;");
    format!("<text x=\"{x}\" y=\"{y}\" text-anchor=\"{anchor}\">{words}</text>\n")
}
