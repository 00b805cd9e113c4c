//! One view of a level: a picture of its walls and the reachable area, under an SVG of the findings.

use std::ops::Range;

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{DVec2, DVec3};
use muro::Aabb;
use muro_audit::{Report, Wall};
use muro_cli::Failure;
use muro_cli::canvas::{Canvas, Colour, Format, Style};
use muro_scene::SceneDim;

use super::arguments::Moves;
use super::section;
use super::storeys::Storey;
use super::summary::{Finding, Summary, number, point};

const PIXELS: u32 = 1400;
const REACHABLE: Colour = Colour::hex(0xa5dcc0);
const UNEXPLORED: Colour = Colour::hex(0xf5d98b);
const UNREACHED: Colour = Colour::hex(0xe58fb1);
/// More warnings of one kind than this would hide the level.
const MOST_DOTS: usize = 300;
/// The least distance between two lines of the coordinate grid, in pixels.
const GRID_SPACING: f64 = 90.0;

/// All that the views show.
pub struct Drawing<'a, D: SceneDim> {
    pub walls: &'a [Wall<D>],
    pub report: &'a Report<D>,
    pub summary: &'a Summary,
}

#[derive(Clone, Copy)]
pub enum View<'s> {
    /// A 2D level.
    Flat,
    Plan(&'s Storey),
    Front,
    Side,
}

impl View<'_> {
    fn title(self) -> String {
        match self {
            Self::Flat => "x right, y up".into(),
            Self::Plan(storey) => format!("Plan: x right, z down. The walls are cut at y = {:.1}.", storey.cut),
            Self::Front => "Front: x right, y up".into(),
            Self::Side => "Side: z right, y up".into(),
        }
    }

    fn project(self, point: DVec3) -> DVec2 {
        match self {
            Self::Flat | Self::Front => point.truncate(),
            Self::Plan(_) => section::plan(point),
            Self::Side => DVec2::new(point.z, point.y),
        }
    }

    /// The axes that run across the picture and up or down it.
    fn axes(self) -> [usize; 2] {
        match self {
            Self::Flat | Self::Front => [0, 1],
            Self::Plan(_) => [0, 2],
            Self::Side => [2, 1],
        }
    }

    fn heights(self) -> Range<f64> {
        if let Self::Plan(storey) = self { storey.heights.clone() } else { f64::NEG_INFINITY..f64::INFINITY }
    }
}

/// From the level to the picture.
struct Frame<'v> {
    view: View<'v>,
    canvas: Canvas,
    shown: [DVec3; 2],
}

impl<D: SceneDim> Drawing<'_, D> {
    /// An HTML figure.
    pub fn figure(&self, view: View<'_>, class: &str) -> Result<String, Failure> {
        let level = [self.report.bounds.min, self.report.bounds.max].map(D::lift);
        let region = self.summary.region.as_ref().map_or(level, |[min, max]| [lifted(min), lifted(max)]);
        let (min, max, start) = (level[0].max(region[0]), level[1].min(region[1]), lifted(&self.summary.start));
        let margin = 4.0 * self.summary.radius + 0.015 * (max - min).max_element();
        let shown = [(min - margin).min(start), (max + margin).max(start)];
        let [a, b] = shown.map(|corner| view.project(corner));
        let mut frame = Frame { view, canvas: Canvas::fit(a.min(b), a.max(b), PIXELS), shown };
        self.paint(view, &mut frame.canvas);
        let mut png = Vec::new();
        frame.canvas.write(Format::Png, &mut png)?;
        let (title, [width, height], picture) = (view.title(), frame.canvas.size(), BASE64_STANDARD.encode(png));
        Ok(format!(
            "<figure class=\"{class}\"><figcaption>{title}</figcaption><svg viewBox=\"0 0 {width} {height}\" role=\"img\" \
             aria-label=\"{title}\"><image width=\"{width}\" height=\"{height}\" \
             href=\"data:image/png;base64,{picture}\"/>\n{}</svg></figure>\n",
            frame.marks(self.summary)
        ))
    }

    fn paint(&self, view: View<'_>, canvas: &mut Canvas) {
        if let View::Plan(storey) = view {
            section::fill_floors(canvas, self.walls, storey);
        }
        let is_flight = self.summary.moves == Moves::Fly;
        let half_height = self.summary.height.map_or(self.summary.radius, |height| 0.5 * height);
        let flat = |cell: &Aabb<D>| {
            let [min, max] = [cell.min, cell.max].map(D::lift);
            let is_shown = match view {
                View::Plan(storey) if is_flight => {
                    (min.y..max.y).contains(&storey.cut.max(storey.floor + 1.5 * half_height))
                }
                _ => view.heights().contains(&(min.y.midpoint(max.y) - half_height)),
            };
            is_shown.then(|| [min, max].map(|corner| view.project(corner)))
        };
        canvas.mask(self.report.unexplored.iter().flat_map(|left| &left.cells).filter_map(flat), UNEXPLORED);
        canvas.mask(self.report.reachable.iter().filter_map(flat), REACHABLE);
        match view {
            View::Flat => section::fill_solids(canvas, self.walls),
            View::Plan(storey) => section::cut_walls(canvas, self.walls, storey.cut),
            View::Front | View::Side => return self.draw_edges(view, canvas),
        }
        let floor = self.report.coverage.iter().flat_map(|coverage| &coverage.floor);
        for sample in floor.filter(|sample| !sample.is_reached && (sample.is_indoors || !self.summary.stayed_indoors)) {
            let position = D::lift(sample.position);
            if view.heights().contains(&(position.y - half_height)) {
                canvas.dot(view.project(position), 3.0, UNREACHED);
            }
        }
    }

    fn draw_edges(&self, view: View<'_>, canvas: &mut Canvas) {
        let mut lines = Vec::new();
        for wall in self.walls {
            wall.outline(|from, to| lines.push([from, to].map(|end| view.project(D::lift(end)))));
        }
        // Seen along an axis, most of a level's edges hide behind others.
        let key = |line: &[DVec2; 2]| {
            let [a, b] = line.map(|end| canvas.to_pixels(end).as_ivec2().to_array());
            (a.min(b), a.max(b))
        };
        lines.sort_by_cached_key(key);
        lines.dedup_by_key(|line| key(line));
        let ink = Style::stroke(Colour::INK.with_opacity((2000.0 / lines.len() as f64).clamp(0.22, 0.9)), 1.0);
        lines.into_iter().for_each(|[from, to]| canvas.line(from, to, ink));
    }
}

fn lifted(position: &[f64]) -> DVec3 {
    DVec3::from_array([0, 1, 2].map(|axis| position.get(axis).copied().unwrap_or(0.0)))
}

impl Frame<'_> {
    fn to_pixels(&self, point: DVec3) -> DVec2 {
        self.canvas.to_pixels(self.view.project(point))
    }

    fn shows(&self, position: &[f64]) -> bool {
        self.view.heights().contains(&position[1])
    }

    /// Nothing, if it is in another storey. The pointer shows its coordinates.
    fn dot(&self, class: &str, position: &[f64], radius: u32) -> String {
        let (DVec2 { x, y }, place) = (self.to_pixels(lifted(position)), point(position));
        let dot = format!(
            "<circle class=\"{class}\" cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius}\"><title>{place}</title></circle>"
        );
        if self.shows(position) { dot } else { String::new() }
    }

    fn marks(&self, summary: &Summary) -> String {
        let mut marks = self.grid();
        marks.extend(summary.thin_walls.iter().take(MOST_DOTS).map(|own| self.dot("thin", &own.position, 4)));
        marks.extend(summary.corners.iter().take(MOST_DOTS).map(|own| self.dot("corner", &own.position, 4)));
        marks.extend(summary.points_missed.iter().take(MOST_DOTS).map(|own| self.dot("missed", &own.position, 7)));
        marks.extend(summary.allowed.iter().map(|own| self.dot("allowed", &own.position, 9)));
        let kinds = [("trap", &summary.traps), ("leak", &summary.leaks)];
        let all = kinds.iter().flat_map(|&(kind, list)| list.iter().zip(1..).map(move |(own, n)| (kind, own, n)));
        let all: Vec<_> = all.filter(|(_, own, _)| self.shows(&own.entry.position)).collect();
        marks.extend(all.iter().map(|&(kind, finding, number)| self.route(kind, finding, number)));
        for (kind, Finding { entry, .. }, number) in all {
            let (DVec2 { x, y }, dot) = (self.to_pixels(lifted(&entry.position)), self.dot("", &entry.position, 13));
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

    /// Lines at round coordinates, each with its number.
    fn grid(&self) -> String {
        let decades = std::iter::successors(Some(1e-9), |decade| Some(decade * 10.0)).take(30);
        let mut steps = decades.flat_map(|decade| [decade, 2.0 * decade, 5.0 * decade]);
        let step = steps.find(|step| step / self.canvas.pixel() >= GRID_SPACING).unwrap_or(f64::MAX);
        let ([width, height], mut grid) = (self.canvas.size(), String::new());
        for (axis, is_across) in self.view.axes().into_iter().zip([true, false]) {
            let [first, last] = self.shown.map(|corner| corner[axis] / step);
            for value in (first.ceil() as i64..=last.floor() as i64).map(|count| count as f64 * step) {
                let mut place = self.shown[0];
                place[axis] = value;
                let (DVec2 { x, y }, label) =
                    (self.to_pixels(place), format!("{} {}", ["x", "y", "z"][axis], number(value)));
                grid += &match is_across {
                    true => {
                        format!("<path d=\"M{x:.1} 0V{height}\"/><text x=\"{:.1}\" y=\"18\">{label}</text>", x + 4.0)
                    }
                    false => {
                        format!("<path d=\"M0 {y:.1}H{width}\"/><text x=\"4\" y=\"{:.1}\">{label}</text>", y - 4.0)
                    }
                };
            }
        }
        format!("<g class=\"grid\">{grid}</g>\n")
    }
}
