//! One moment of a run, in view space, and how it is drawn.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use glam::{DVec2, DVec3};
use muro::debug::{Layer, LineKind, Options};
use muro::{BodyKind, Vector};
use muro_cli::canvas::{Align, Canvas, Colour, Style, Text};
use muro_scene::{Runner, SceneDim};

use super::relief::Relief;
use super::solids::{Silhouette, is_round, pieces, silhouette};
use super::view::Camera;

/// More names than this would hide the bodies.
const MOST_NAMES: usize = 12;
/// In pixels.
const SMALLEST_RADIUS: f64 = 2.5;
const NORMAL_LENGTH: f64 = 14.0;

pub type Segment = [DVec3; 2];

/// What the bodies left behind in one tick.
pub struct Wake {
    pub paths: Vec<Segment>,
    pub impacts: Vec<DVec3>,
    pub length: f64,
}

/// A body as it is drawn.
pub struct Figure {
    kind: LineKind,
    pub centre: DVec3,
    pub radius: f64,
    silhouettes: Vec<Silhouette>,
    edges: Vec<Segment>,
    name: Option<String>,
}

pub struct Frame {
    pub caption: String,
    pub figures: Vec<Figure>,
    /// Oldest first.
    pub wakes: Vec<Rc<Wake>>,
    cells: Vec<Segment>,
    joints: Vec<Segment>,
    /// Each starts at a contact.
    normals: Vec<Segment>,
}

pub fn colour(kind: LineKind) -> Colour {
    let [red, green, blue] = kind.colour();
    Colour::hex(u32::from_be_bytes([0, red, green, blue]))
}

impl Figure {
    /// The static bodies if `layer` is [`Layer::Walls`], and else the others; far ones first.
    pub fn all<D: SceneDim>(runner: &Runner<D>, camera: &Camera, layer: Layer) -> Vec<Self> {
        let world = runner.world();
        let mut lines = world.debug_lines(Options::only([layer]).marker_size(0.0));
        // A body's solid shapes are one figure, and its sensors another.
        lines
            .chunk_by_mut(|a, b| a.body == b.body)
            .for_each(|own| own.sort_by_key(|line| line.kind == LineKind::Sensor));
        let named = world.bodies().filter(|body| body.kind() != BodyKind::Static).count() <= MOST_NAMES;
        let figures = lines.chunk_by(|a, b| (a.body, a.kind) == (b.body, b.kind)).filter_map(|lines| {
            let (body, kind) = (world.body(lines[0].body?).ok()?, lines[0].kind);
            // A 3D wall is drawn in relief.
            (D::N == 2 || kind != LineKind::Wall).then_some(())?;
            let own = pieces(body, body.is_enabled().then_some(kind == LineKind::Sensor));
            let is_round = own.iter().all(is_round);
            let edges = lines.iter().filter(|_| !is_round);
            let is_main = kind != LineKind::Sensor || pieces(body, Some(false)).is_empty();
            Some(Self {
                kind,
                centre: camera.see::<D>(body.bounds().centre()),
                radius: body.bounds().half().max_element(),
                silhouettes: own.iter().map(|piece| silhouette(camera, piece)).collect(),
                edges: edges.map(|line| [line.from, line.to].map(|end| camera.see::<D>(end))).collect(),
                name: runner
                    .name_of(body.id())
                    .filter(|_| named && is_main && layer == Layer::Bodies)
                    .map(String::from),
            })
        });
        let mut figures: Vec<_> = figures.collect();
        if layer == Layer::Bodies {
            figures.extend(Self::hitboxes(runner, camera));
        }
        figures.sort_by(|a, b| a.centre.z.total_cmp(&b.centre.z));
        figures
    }

    /// Hitboxes and hurtboxes, as bare outlines.
    fn hitboxes<D: SceneDim>(runner: &Runner<D>, camera: &Camera) -> Vec<Self> {
        let lines = runner.world().debug_lines(Options::only([Layer::Hitboxes]));
        let figures = lines.chunk_by(|a, b| (a.body, a.kind) == (b.body, b.kind)).map(|lines| {
            let bounds = muro::Aabb::<D>::of_points(lines.iter().flat_map(|line| [line.from, line.to]));
            Self {
                kind: lines[0].kind,
                centre: camera.see::<D>(bounds.centre()),
                radius: bounds.half().max_element(),
                silhouettes: Vec::new(),
                edges: lines.iter().map(|line| [line.from, line.to].map(|end| camera.see::<D>(end))).collect(),
                name: None,
            }
        });
        figures.collect()
    }

    pub fn kind(&self) -> LineKind {
        self.kind
    }

    /// Points that its silhouettes reach to.
    pub fn extremes(&self) -> impl Iterator<Item = DVec3> {
        let flat = self.silhouettes.iter().flat_map(|silhouette| match silhouette {
            Silhouette::Disc { centre, radius } => vec![*centre - *radius, *centre + *radius],
            Silhouette::Polygon(corners) => corners.clone(),
        });
        flat.map(|point| point.extend(self.centre.z)).chain(self.edges.iter().flatten().copied())
    }

    pub fn draw(&self, canvas: &mut Canvas, relief: &Relief) {
        let strength = if relief.hides(self.centre, self.radius) { 0.3 } else { 1.0 };
        let line = colour(self.kind).with_opacity(strength);
        let opacity = match self.kind {
            LineKind::Sensor => 0.15,
            LineKind::Wall => 0.25,
            _ => 0.6,
        };
        let fill = Style::fill(line.with_opacity(opacity * strength));
        let style = if self.edges.is_empty() { fill.with_stroke(line, 1.2) } else { fill };
        let mut polygons = Vec::new();
        for silhouette in &self.silhouettes {
            match silhouette {
                Silhouette::Disc { centre, radius } => {
                    canvas.circle(*centre, radius.max(SMALLEST_RADIUS * canvas.pixel()), style);
                }
                Silhouette::Polygon(corners) => polygons.push(corners.iter().copied()),
            }
        }
        canvas.polygons(polygons, style);
        let width = if self.kind == LineKind::Wall { 1.5 } else { 1.2 };
        canvas.polygons(self.edges.iter().map(flatten), Style::stroke(line, width));
    }
}

fn flatten(segment: &Segment) -> [DVec2; 2] {
    segment.map(DVec3::truncate)
}

impl Frame {
    pub fn of<D: SceneDim>(runner: &Runner<D>, camera: &Camera, options: Options, wakes: Vec<Rc<Wake>>) -> Self {
        let world = runner.world();
        let segments = |layer: Layer, shown: bool| -> Vec<Segment> {
            let lines = world.debug_lines(Options::only([]).show(layer, shown)).into_iter();
            lines.map(|line| [line.from, line.to].map(|end| camera.see::<D>(end))).collect()
        };
        // Neighbouring cells share edges, which would come out darker.
        let cells = segments(Layer::Cells, options.shows(Layer::Cells)).into_iter();
        let cells: BTreeMap<_, _> =
            cells.map(|edge| (edge.map(|end| end.to_array().map(f64::to_bits)), edge)).collect();
        let shown = options.shows(Layer::Bodies);
        Self {
            caption: format!("tick {}, {:.2} s", world.ticks(), world.time()),
            figures: if shown { Figure::all(runner, camera, Layer::Bodies) } else { Vec::new() },
            wakes,
            cells: cells.into_values().collect(),
            joints: segments(Layer::Joints, options.shows(Layer::Joints)),
            normals: segments(Layer::Normals, options.shows(Layer::Contacts) || options.shows(Layer::Normals)),
        }
    }

    /// How many marks it holds, as a measure of its memory.
    pub fn weight(&self) -> usize {
        let figures = self.figures.iter().map(|figure| 4 * figure.silhouettes.len() + figure.edges.len());
        let paths = self.wakes.iter().map(|wake| wake.paths.len());
        self.cells.len() + self.joints.len() + self.normals.len() + figures.chain(paths).sum::<usize>()
    }

    pub fn kinds(&self, options: Options) -> BTreeSet<LineKind> {
        let has_impacts = self.wakes.iter().any(|wake| !wake.impacts.is_empty());
        let marks = [
            (LineKind::Cell, !self.cells.is_empty()),
            (LineKind::Joint, !self.joints.is_empty()),
            (LineKind::Path, options.shows(Layer::Paths) && self.wakes.iter().any(|wake| !wake.paths.is_empty())),
            (LineKind::Contact, options.shows(Layer::Contacts) && (has_impacts || !self.normals.is_empty())),
            (LineKind::Normal, options.shows(Layer::Normals) && !self.normals.is_empty()),
        ];
        let marks = marks.into_iter().filter_map(|(kind, shown)| shown.then_some(kind));
        self.figures.iter().map(Figure::kind).chain(marks).collect()
    }

    pub fn draw(&self, canvas: &mut Canvas, relief: &Relief, options: Options, middle: DVec2) {
        canvas.polygons(self.cells.iter().map(flatten), Style::stroke(colour(LineKind::Cell).with_opacity(0.6), 0.8));
        for (wake, place) in self.wakes.iter().zip(1..) {
            let freshness = 0.5 + 0.5 * f64::from(place) / self.wakes.len() as f64;
            if options.shows(Layer::Paths) {
                wake.paths.iter().for_each(|path| draw_path(canvas, relief, path, freshness));
            }
            for &impact in wake.impacts.iter().filter(|&&at| options.shows(Layer::Contacts) && !relief.hides(at, 0.0)) {
                canvas.dot(impact.truncate(), 1.8, colour(LineKind::Contact).with_opacity(freshness));
            }
        }
        self.figures.iter().for_each(|figure| figure.draw(canvas, relief));
        canvas.polygons(self.joints.iter().map(flatten), Style::stroke(colour(LineKind::Joint), 1.3));
        for &[from, to] in self.normals.iter().filter(|normal| !relief.hides(normal[0], 0.0)) {
            let tip = from + (to - from).normalize_or_zero() * NORMAL_LENGTH * canvas.pixel();
            if options.shows(Layer::Normals) {
                canvas.line(from.truncate(), tip.truncate(), Style::stroke(colour(LineKind::Normal), 1.5));
            }
            if options.shows(Layer::Contacts) {
                canvas.dot(from.truncate(), 2.2, colour(LineKind::Contact));
            }
        }
        self.draw_names(canvas, middle);
    }

    /// A body outside the picture has its name at the edge. A name that would cover another is left out.
    fn draw_names(&self, canvas: &mut Canvas, middle: DVec2) {
        let (pixel, mut taken) = (canvas.pixel(), Vec::<[DVec2; 2]>::new());
        let room = DVec2::from(canvas.size().map(f64::from)) / 2.0 * pixel;
        for (figure, name) in self.figures.iter().filter_map(|figure| Some((figure, figure.name.as_ref()?))) {
            let is_outside = (figure.centre.truncate() - middle).abs().cmpgt(room).any();
            let text = if is_outside { format!("{name} (out of view)") } else { name.clone() };
            let half = DVec2::new(3.6 * text.chars().count() as f64 + 2.0, 7.0) * pixel;
            let top = figure.extremes().map(|point| point.y).fold(figure.centre.y, f64::max);
            let reach = (room - half - DVec2::new(4.0, 22.0) * pixel).max(DVec2::ZERO);
            let at = DVec2::new(figure.centre.x, top + 12.0 * pixel).min(middle + reach).max(middle - reach);
            if !taken.iter().any(|[other, its_half]| (at - *other).abs().cmplt(half + *its_half).all()) {
                taken.push([at, half]);
                canvas.label(
                    at,
                    &text,
                    Text::new(12.0, Colour::INK).with_align(Align::Centre).with_halo(Colour::WHITE),
                );
            }
        }
    }
}

/// Draws the stretches of a path that no wall covers, and the others faintly.
fn draw_path(canvas: &mut Canvas, relief: &Relief, &[from, to]: &Segment, freshness: f64) {
    let steps = (from.distance(to) / canvas.pixel() / 3.0).clamp(1.0, 400.0) as usize;
    let point = |step: f64| from.lerp(to, step / steps as f64);
    let hidden: Vec<_> = (0..steps).map(|step| relief.hides(point(step as f64 + 0.5), 0.0)).collect();
    let mut start = 0.0;
    for stretch in hidden.chunk_by(|a, b| a == b) {
        let (end, opacity) = (start + stretch.len() as f64, if stretch[0] { 0.2 * freshness } else { freshness });
        let style = Style::stroke(colour(LineKind::Path).with_opacity(opacity), 1.3);
        canvas.line(point(start).truncate(), point(end).truncate(), style);
        start = end;
    }
}
