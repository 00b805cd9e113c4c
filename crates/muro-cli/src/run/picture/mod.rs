//! A run as a picture or an animation, from the library's debug lines.

mod frame;
mod relief;
mod solids;
mod view;

use std::collections::{BTreeSet, VecDeque};
use std::path::PathBuf;
use std::rc::Rc;

use glam::{DVec2, DVec3};
use muro::debug::{Layer, LineKind, Options};
use muro::{Aabb, BodyKind, D3, EventKind};
use muro_cli::Failure;
use muro_cli::canvas::{Align, Animation, Canvas, Colour, Format, Style, Text};
use muro_cli::output::Output;
use muro_scene::{Runner, SceneDim};

use super::progress::Progress;
use frame::{Figure, Frame, Segment, Wake, colour};
use relief::Relief;
use view::{Camera, View, bounds, span};

/// Paths are kept back to this total length, in widths of the scene. More would be a tangle.
const INK: f64 = 40.0;
const MOST_SEGMENTS: usize = 40_000;
/// An animation shows the paths of this many frames.
const TAIL: u64 = 5;
const FRAME_RATE: f64 = 30.0;
/// Beyond these, an animation drops every other frame, and so plays faster.
const MOST_FRAMES: usize = 300;
const MOST_MARKS: usize = 8_000_000;
/// A level this many times wider than the bodies' ways is shown only around those.
const ZOOM_FROM: f64 = 8.0;

#[derive(clap::Args)]
#[command(next_help_heading = "Picture")]
#[group(id = "drawing")]
pub struct Arguments {
    /// Draw the run: .svg or .png shows its end and the paths that led there, .gif is animated
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
    /// Where a 3D scene is seen from
    #[arg(long, value_enum, ignore_case = true, default_value = "corner", requires = "picture")]
    view: View,
    /// Leave these out, separated by commas
    #[arg(long, value_enum, ignore_case = true, value_delimiter = ',', value_name = "LAYERS", requires = "picture")]
    hide: Vec<Hidden>,
    /// Pixels along the longer side [default: 1200, or 720 for a GIF]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(128..=4096), requires = "picture")]
    pixels: Option<u32>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Hidden {
    Walls,
    Bodies,
    Contacts,
    Normals,
    Paths,
    Cells,
    Joints,
}

impl Hidden {
    fn layer(self) -> Layer {
        match self {
            Self::Walls => Layer::Walls,
            Self::Bodies => Layer::Bodies,
            Self::Contacts => Layer::Contacts,
            Self::Normals => Layer::Normals,
            Self::Paths => Layer::Paths,
            Self::Cells => Layer::Cells,
            Self::Joints => Layer::Joints,
        }
    }
}

/// The static bodies, in view space.
struct Scenery {
    figures: Vec<Figure>,
    triangles: Vec<[DVec3; 3]>,
}

impl Scenery {
    fn of<D: SceneDim>(runner: &Runner<D>, camera: &Camera, options: Options) -> Self {
        let mut scenery = Self { figures: Vec::new(), triangles: Vec::new() };
        if options.shows(Layer::Walls) {
            scenery.figures = Figure::all(runner, camera, Layer::Walls);
            let walls = runner.world().bodies().filter(|body| D::N == 3 && body.kind() == BodyKind::Static);
            let solid = walls.filter(|body| body.is_enabled());
            solid.for_each(|body| solids::triangles(camera, body, &mut scenery.triangles));
        }
        scenery
    }

    fn bounds(&self) -> Aabb<D3> {
        bounds(self.figures.iter().flat_map(Figure::extremes).chain(self.triangles.iter().flatten().copied()))
    }
}

/// Watches a run. Drawing waits for its end, since only then is it known what must fit in.
pub struct Recorder {
    path: PathBuf,
    format: Format,
    pixels: u32,
    camera: Camera,
    options: Options,
    /// The walls and the bodies at the start.
    stage: Aabb<D3>,
    /// The bodies at the start, and wherever they have been since.
    action: Aabb<D3>,
    /// How far beyond the stage bodies are followed, in its widths: the more there are, the less each one counts.
    /// Without walls there is no limit.
    leeway: Option<f64>,
    wakes: VecDeque<Rc<Wake>>,
    /// The summed length and number of the paths in `wakes`.
    ink: (f64, usize),
    /// Each with the number of ticks since the first.
    frames: Vec<(u64, Frame)>,
    first_tick: u64,
    ticks_a_frame: u64,
    frame_rate: f64,
}

impl Recorder {
    /// `None` if no picture is asked for. A path that cannot be written fails now, and not after the run.
    pub fn new<D: SceneDim>(arguments: &Arguments, runner: &Runner<D>) -> Result<Option<Self>, Failure> {
        let Some(path) = arguments.picture.clone() else { return Ok(None) };
        let format = Format::of(&path)?;
        Output::create(&path)?;
        let camera = Camera::new::<D>(arguments.view);
        let options = arguments.hide.iter().fold(Options::new(), |options, hidden| options.show(hidden.layer(), false));
        let figures = Figure::all(runner, &camera, Layer::Bodies);
        let action = bounds(figures.iter().flat_map(Figure::extremes));
        let walls = Scenery::of(runner, &camera, options).bounds();
        let ticks_a_frame = (runner.world().tick_rate() / FRAME_RATE).ceil().max(1.0);
        Ok(Some(Self {
            path,
            format,
            pixels: arguments.pixels.unwrap_or(if format == Format::Gif { 720 } else { 1200 }),
            camera,
            options,
            stage: walls.union(&action),
            action,
            leeway: (span(&walls) > 0.0).then(|| 1.5 / figures.len().max(1) as f64),
            wakes: VecDeque::new(),
            ink: (0.0, 0),
            frames: Vec::new(),
            first_tick: runner.world().ticks(),
            ticks_a_frame: ticks_a_frame as u64,
            frame_rate: (runner.world().tick_rate() / ticks_a_frame).max(2.0),
        }))
    }

    /// Takes in the ticks that are done.
    pub fn record<D: SceneDim>(&mut self, runner: &Runner<D>) {
        self.follow(runner);
        let tick = runner.world().ticks() - self.first_tick;
        if self.format != Format::Gif || !tick.is_multiple_of(self.ticks_a_frame) {
            return;
        }
        self.frames.push((tick, self.frame(runner)));
        let marks = self.frames.iter().map(|(_, frame)| frame.weight()).sum::<usize>();
        if self.frames.len() > MOST_FRAMES || (marks > MOST_MARKS && self.frames.len() > 2) {
            self.ticks_a_frame *= 2;
            self.frames.retain(|(tick, _)| tick.is_multiple_of(self.ticks_a_frame));
        }
    }

    fn follow<D: SceneDim>(&mut self, runner: &Runner<D>) {
        let (world, see) = (runner.world(), |point| self.camera.see::<D>(point));
        let lines = world.debug_lines(Options::only([Layer::Paths]));
        let paths: Vec<Segment> = lines.iter().map(|line| [see(line.from), see(line.to)]).collect();
        let begun = world.events().iter().filter(|event| event.kind == EventKind::ContactBegin);
        let length = paths.iter().map(|[from, to]| from.distance(*to)).sum();
        let wake = Wake { paths, impacts: begun.map(|event| see(event.point)).collect(), length };
        // A still picture keeps the paths of bodies that have come to rest; in an animation they fade.
        if wake.paths.is_empty() && wake.impacts.is_empty() && self.format != Format::Gif {
            return;
        }
        self.action = self.action.union(&bounds(wake.paths.iter().flatten().copied()));
        self.ink = (self.ink.0 + wake.length, self.ink.1 + wake.paths.len());
        self.wakes.push_back(Rc::new(wake));
        let most_wakes = if self.format == Format::Gif { (TAIL * self.ticks_a_frame) as usize } else { MOST_SEGMENTS };
        let most_ink = INK * span(&self.region());
        while self.wakes.len() > 1
            && (self.ink.0 > most_ink || self.ink.1 > MOST_SEGMENTS || self.wakes.len() > most_wakes)
        {
            self.ink = (self.ink.0 - self.wakes[0].length, self.ink.1 - self.wakes[0].paths.len());
            self.wakes.pop_front();
        }
    }

    fn frame<D: SceneDim>(&self, runner: &Runner<D>) -> Frame {
        Frame::of(runner, &self.camera, self.options, self.wakes.iter().cloned().collect())
    }

    /// What the picture shows. A body that flies off must not shrink the rest to nothing, and neither must a vast floor.
    fn region(&self) -> Aabb<D3> {
        let (stage, action) = (span(&self.stage), span(&self.action));
        if action > 0.0 && stage > ZOOM_FROM * action {
            return self.action.grown(0.75 * action);
        }
        let limit = self.stage.grown(self.leeway.map_or(action, |leeway| leeway * stage));
        self.stage.union(&Aabb { min: self.action.min.max(limit.min), max: self.action.max.min(limit.max) })
    }

    pub fn finish<D: SceneDim>(mut self, runner: &Runner<D>, title: &str) -> Result<(), Failure> {
        let tick = runner.world().ticks() - self.first_tick;
        if self.frames.last().is_none_or(|last| last.0 != tick) {
            self.frames.push((tick, self.frame(runner)));
        }
        let figures = self.frames.iter().flat_map(|(_, frame)| &frame.figures);
        self.action = self.action.union(&bounds(figures.flat_map(Figure::extremes)));
        let (backdrop, relief) = self.backdrop(&Scenery::of(runner, &self.camera, self.options));
        let draw = |frame: &Frame| {
            let mut canvas = backdrop.clone();
            frame.draw(&mut canvas, &relief, self.options, self.region().centre().truncate());
            canvas.caption(&format!("{title}   {}", frame.caption), Colour::INK);
            canvas
        };
        if self.format != Format::Gif {
            return draw(&self.frames[0].1).save(&self.path);
        }
        let mut animation = Animation::create(&self.path, self.frame_rate)?;
        let mut progress = Progress::new("frame", self.frames.len() as u64);
        for ((_, frame), done) in self.frames.iter().zip(1..) {
            animation.push(&draw(frame))?;
            progress.update(done);
        }
        animation.finish()
    }

    /// What is the same in every frame: the walls as they are at the end, the key and the scale.
    fn backdrop(&self, scenery: &Scenery) -> (Canvas, Relief) {
        let region = Some(self.region()).filter(|region| region.min.x <= region.max.x);
        let region = region.unwrap_or(Aabb::new(DVec3::ZERO, DVec3::ZERO));
        // Room for the key needs some width, and room for the names some height.
        let half = region.half().truncate().max(DVec2::new(0.7 * region.half().y, 0.0)) + 0.02 * span(&region);
        let centre = region.centre().truncate();
        let mut canvas = Canvas::fit(centre - half, centre + half, self.pixels);
        let mut relief = Relief::empty(&canvas, centre);
        let frames = || self.frames.iter().map(|(_, frame)| frame);
        if !scenery.triangles.is_empty() {
            let wakes = frames().step_by(TAIL as usize).flat_map(|frame| &frame.wakes);
            let places = frames().flat_map(|frame| &frame.figures).map(|figure| [figure.centre; 2]);
            let ways: Vec<_> = wakes.flat_map(|wake| &wake.paths).copied().chain(places).collect();
            relief.paint(&mut canvas, &scenery.triangles, &ways, self.camera.up());
        }
        scenery.figures.iter().for_each(|figure| figure.draw(&mut canvas, &relief));
        let kinds =
            scenery.figures.iter().map(Figure::kind).chain(frames().flat_map(|frame| frame.kinds(self.options)));
        draw_key(&mut canvas, centre, kinds.collect());
        (canvas, relief)
    }
}

/// The colours' meanings along the bottom, and a scale in the top right corner.
fn draw_key(canvas: &mut Canvas, centre: DVec2, kinds: BTreeSet<LineKind>) {
    let (pixel, size) = (canvas.pixel(), DVec2::from(canvas.size().map(f64::from)));
    let at = |x: f64, y: f64| centre + (DVec2::new(x, y) - size / 2.0) * pixel;
    let text = Text::new(12.0, Colour::INK).with_halo(Colour::WHITE);
    let mut x = 14.0;
    for kind in kinds {
        let name = format!("{kind:?}").to_lowercase();
        canvas.dot(at(x, 13.0), 4.5, colour(kind));
        canvas.label(at(x + 9.0, 13.0), &name, text);
        x += 26.0 + 7.2 * name.len() as f64;
    }
    let rounds = (-15..=15).flat_map(|power| [1, 2, 5].map(|digit| format!("{digit}e{power}").parse::<f64>()));
    let length = rounds.flatten().rfind(|length| *length <= 0.1 * size.x * pixel).unwrap_or(0.0);
    let right = at(size.x - 10.0, size.y - 13.0);
    let left = right - DVec2::X * length;
    canvas.line(left, right, Style::stroke(Colour::INK, 2.0));
    canvas.label(left, &length.to_string(), text.with_align(Align::Right).with_offset(-6.0, 0.0));
}
