//! One view of a level: a picture of its walls and the reachable area, under an SVG of the findings.

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{DVec2, DVec3};
use muro::Aabb;
use muro_audit::{Report, Wall};
use muro_cli::Failure;
use muro_cli::canvas::{Canvas, Colour, Format, Style};
use muro_scene::SceneDim;

use super::summary::{Finding, Summary, number};

const PIXELS: u32 = 1400;
const REACHABLE: Colour = Colour::hex(0xa5dcc0);
const UNEXPLORED: Colour = Colour::hex(0xf5d98b);
/// More warnings of one kind than this would hide the level.
const MOST_DOTS: usize = 300;

pub struct View {
    title: &'static str,
    project: fn(DVec3) -> DVec2,
}

pub fn views(dimensions: usize) -> Vec<View> {
    let front = |point: DVec3| point.truncate();
    match dimensions {
        2 => vec![View { title: "x right, y up", project: front }],
        _ => vec![
            View { title: "Plan: x right, z down", project: |point| DVec2::new(point.x, -point.z) },
            View { title: "Front: x right, y up", project: front },
            View { title: "Side: z right, y up", project: |point| DVec2::new(point.z, point.y) },
        ],
    }
}

/// From the level to the picture.
struct Frame<'v> {
    view: &'v View,
    centre: DVec2,
    size: DVec2,
    pixel: f64,
}

impl View {
    /// An HTML figure.
    pub fn draw<D: SceneDim>(
        &self,
        walls: &[Wall<D>],
        report: &Report<D>,
        summary: &Summary,
    ) -> Result<String, Failure> {
        let flat = |point: D::Vector| (self.project)(D::lift(point));
        let shown = report.bounds.grown(4.0 * summary.radius + 0.03 * D::lift(report.bounds.half()).max_element());
        let (a, b, start) = (flat(shown.min), flat(shown.max), (self.project)(lifted(&summary.start)));
        let (min, max) = (a.min(b).min(start), a.max(b).max(start));
        let mut canvas = Canvas::fit(min, max, PIXELS);
        let size = DVec2::from_array(canvas.size().map(f64::from));
        let frame = Frame { view: self, centre: (min + max) / 2.0, size, pixel: canvas.pixel() };
        if let Some(unexplored) = &report.unexplored {
            frame.fill(&mut canvas, &unexplored.cells, UNEXPLORED);
        }
        frame.fill(&mut canvas, &report.reachable, REACHABLE);
        let mut lines = Vec::new();
        walls.iter().for_each(|wall| wall.outline(|from, to| lines.push([flat(from), flat(to)])));
        // Seen along an axis, most of a level's edges hide behind others.
        let key = |line: &[DVec2; 2]| {
            let [a, b] = line.map(|end| ((end - min) / frame.pixel).as_ivec2().to_array());
            (a.min(b), a.max(b))
        };
        lines.sort_by_cached_key(key);
        lines.dedup_by_key(|line| key(line));
        let ink = Style::stroke(Colour::INK.with_opacity((2000.0 / lines.len() as f64).clamp(0.22, 0.9)), 1.0);
        lines.into_iter().for_each(|[from, to]| canvas.line(from, to, ink));
        let mut png = Vec::new();
        canvas.write(Format::Png, &mut png)?;
        let (title, DVec2 { x: width, y: height }, picture) = (self.title, size, BASE64_STANDARD.encode(png));
        Ok(format!(
            "<figure><figcaption>{title}</figcaption><svg viewBox=\"0 0 {width} {height}\" role=\"img\" \
             aria-label=\"{title}\"><image width=\"{width}\" height=\"{height}\" \
             href=\"data:image/png;base64,{picture}\"/>\n{}</svg></figure>\n",
            frame.marks(summary)
        ))
    }
}

fn lifted(position: &[f64]) -> DVec3 {
    DVec3::from_array([0, 1, 2].map(|axis| position.get(axis).copied().unwrap_or(0.0)))
}

impl Frame<'_> {
    fn to_pixels(&self, point: DVec3) -> DVec2 {
        ((self.view.project)(point) - self.centre) / self.pixel * DVec2::new(1.0, -1.0) + self.size / 2.0
    }

    /// Cells come by the million, so they are merged into runs of pixels before they are drawn.
    fn fill<D: SceneDim>(&self, canvas: &mut Canvas, cells: &[Aabb<D>], colour: Colour) {
        let (width, last) = (self.size.x as usize, self.size - 1.0);
        let mut mask = vec![false; width * self.size.y as usize];
        for cell in cells {
            let [a, b] = [cell.min, cell.max].map(|corner| self.to_pixels(D::lift(corner)).clamp(DVec2::ZERO, last));
            let (min, max) = (a.min(b), a.max(b));
            for row in min.y as usize..=max.y as usize {
                mask[row * width..][min.x as usize..=max.x as usize].fill(true);
            }
        }
        let to_level = |x: usize, y: usize| {
            (DVec2::new(x as f64, y as f64) - self.size / 2.0) * DVec2::new(1.0, -1.0) * self.pixel + self.centre
        };
        for (y, row) in mask.chunks(width).enumerate() {
            let mut x = 0;
            for run in row.chunk_by(|a, b| a == b) {
                if run[0] {
                    canvas.rectangle(to_level(x, y + 1), to_level(x + run.len(), y), Style::fill(colour));
                }
                x += run.len();
            }
        }
    }

    fn dot(&self, class: &str, position: &[f64], radius: u32) -> String {
        let DVec2 { x, y } = self.to_pixels(lifted(position));
        format!("<circle class=\"{class}\" cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius}\"/>")
    }

    fn marks(&self, summary: &Summary) -> String {
        let mut marks = self.ruler();
        marks.extend(summary.thin_walls.iter().take(MOST_DOTS).map(|own| self.dot("thin", &own.position, 4)));
        marks.extend(summary.corners.iter().take(MOST_DOTS).map(|own| self.dot("corner", &own.position, 4)));
        marks.extend(summary.allowed.iter().map(|own| self.dot("allowed", &own.position, 9)));
        let kinds = [("trap", &summary.traps), ("leak", &summary.leaks)];
        let all = || kinds.iter().flat_map(|&(kind, list)| list.iter().zip(1..).map(move |(own, n)| (kind, own, n)));
        marks.extend(all().map(|(kind, finding, number)| self.route(kind, finding, number)));
        for (kind, finding, number) in all() {
            let (DVec2 { x, y }, dot) =
                (self.to_pixels(lifted(&finding.position)), self.dot("", &finding.position, 13));
            marks += &format!(
                "<a href=\"#{kind}-{number}\" class=\"mark {kind} {kind}-{number}\">{dot}\
                 <text x=\"{x:.1}\" y=\"{y:.1}\">{number}</text></a>\n"
            );
        }
        marks + &self.dot("start", &summary.start, 8)
    }

    fn route(&self, kind: &str, finding: &Finding, number: usize) -> String {
        let mut points: Vec<_> = finding.path.iter().map(|&point| self.to_pixels(point)).collect();
        points.dedup_by(|a, b| a.distance(*b) < 1.5);
        let points: String = points.iter().map(|point| format!("{:.1},{:.1} ", point.x, point.y)).collect();
        format!("<polyline class=\"route {kind} {kind}-{number}\" points=\"{points}\"/>\n")
    }

    /// A bar whose length is a power of ten.
    fn ruler(&self) -> String {
        let lengths = std::iter::successors(Some(1e-9), |length| Some(length * 10.0));
        let length = lengths.take(30).find(|length| length / self.pixel > 30.0).unwrap_or(1.0);
        let (end, y) = (12.0 + length / self.pixel, self.size.y - 12.0);
        let label = format!("<text class=\"ruler\" x=\"{:.1}\" y=\"{y}\">{}</text>", end + 6.0, number(length));
        format!("<path class=\"ruler\" d=\"M12 {y}H{end:.1}\"/>{label}\n")
    }
}
