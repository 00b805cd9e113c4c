//! A shot seen from above: a diagram of its paths, or an animation.

use std::path::Path;

use muro_billiards::{Ball, DVec2, DVec3, Shot};
use muro_cli::Failure;
use muro_cli::canvas::{Align, Animation, Canvas, Colour, Style, Text};
use muro_cli::output::note;

use super::setup::Setup;

const DIAGRAM_PIXELS: u32 = 1200;
const ANIMATION_PIXELS: u32 = 720;
/// A shot too long for this many frames is played faster.
const MAX_FRAMES: f64 = 1500.0;
/// Seconds for which an animation shows its first and last moment, so that the loop is easy to follow.
const PAUSE: f64 = 0.6;

const WOOD: Colour = Colour::hex(0x5b3a22);
const CUSHION: Colour = Colour::hex(0x14573c);
const CLOTH: Colour = Colour::hex(0x1f7a55);
const HOLE: Colour = Colour::hex(0x0b0d0c);
/// Pool balls 1 to 8. Balls 9 to 15 repeat them with a white stripe.
const POOL_COLOURS: [u32; 8] = [0xf5c518, 0x3f7fe8, 0xe5352b, 0x9560d0, 0xf5872a, 0x4fc45a, 0x9c3b32, 0x16181c];
const NAMED_COLOURS: [(&str, u32); 9] = [
    ("cue", 0xffffff),
    ("white", 0xffffff),
    ("red", 0xe5352b),
    ("yellow", 0xf5c518),
    ("green", 0x4fc45a),
    ("brown", 0x96602d),
    ("blue", 0x3f7fe8),
    ("pink", 0xff9ec4),
    ("black", 0x16181c),
];

/// How a ball is painted, as its name suggests.
struct Look<'a> {
    colour: Colour,
    striped: bool,
    /// Nothing where the colour says it all.
    label: Option<&'a str>,
}

impl<'a> Look<'a> {
    fn of(setup: &'a Setup, ball: usize) -> Self {
        let name = setup.names[ball].as_str();
        let stem = name.trim_end_matches(|character: char| character.is_ascii_digit());
        let named = NAMED_COLOURS.iter().find(|(word, _)| word.eq_ignore_ascii_case(stem));
        match (name.parse::<usize>(), named) {
            (Ok(number @ 1..=15), _) => {
                Self { colour: Colour::hex(POOL_COLOURS[(number - 1) % 8]), striped: number > 8, label: Some(name) }
            }
            (_, Some(&(_, colour))) => Self { colour: Colour::hex(colour), striped: false, label: None },
            _ => Self { colour: Colour::hex(POOL_COLOURS[ball % 7]), striped: false, label: Some(name) },
        }
    }
}

/// Each ball's path, from a ring where it began to the ball where it ended.
pub fn diagram(setup: &Setup, shot: &Shot) -> Canvas {
    let mut canvas = table(setup, DIAGRAM_PIXELS);
    let (radius, end) = (setup.simulator.physics().radius, shot.final_balls());
    for (index, ball) in setup.balls.iter().enumerate() {
        let colour = Look::of(setup, index).colour;
        canvas.polyline(shot.path(index, 0.2 * canvas.pixel()), Style::stroke(colour.with_opacity(0.85), 1.5));
        canvas.circle(ball.position, radius, Style::stroke(colour.with_opacity(0.7), 1.0));
    }
    for (index, ball) in end.iter().enumerate() {
        let look = Look::of(setup, index);
        if ball.potted {
            canvas.circle(ball.position, 0.4 * radius, Style::fill(look.colour).with_stroke(Colour::WHITE, 1.0));
        } else {
            draw_ball(&mut canvas, &look, ball, radius);
            draw_label(&mut canvas, &look, ball.position, radius);
        }
    }
    canvas.caption(&caption(setup, shot, shot.duration()), Colour::INK);
    canvas
}

/// Plays the shot as a GIF.
pub fn animate(setup: &Setup, shot: &Shot, path: &Path, frame_rate: Option<f64>) -> Result<(), Failure> {
    let frame_rate = frame_rate.unwrap_or(25.0).clamp(0.01, 50.0);
    let speed = (shot.duration() * frame_rate / MAX_FRAMES).max(1.0);
    if speed > 1.0 {
        note(format!("note: the shot lasts {:.0} s, so the animation runs {speed:.1} times as fast", shot.duration()));
    }
    let mut animation = Animation::create(path, frame_rate)?;
    let (table, radius) = (table(setup, ANIMATION_PIXELS), setup.simulator.physics().radius);
    let (pause, frames) = ((PAUSE * frame_rate) as i32, (shot.duration() * frame_rate / speed).ceil() as i32);
    for frame in -pause..=frames + pause {
        let time = (f64::from(frame) * speed / frame_rate).clamp(0.0, shot.duration());
        let mut canvas = table.clone();
        for (index, ball) in shot.balls_at(time).iter().enumerate().filter(|(_, ball)| !ball.potted) {
            draw_ball(&mut canvas, &Look::of(setup, index), ball, radius);
            draw_spots(&mut canvas, ball, radius);
        }
        canvas.caption(&caption(setup, shot, time), Colour::INK);
        animation.push(&canvas)?;
    }
    animation.finish()
}

fn caption(setup: &Setup, shot: &Shot, time: f64) -> String {
    let potted = shot.potted().filter(|&(ball, _)| shot.position_at(ball, time).is_none());
    let potted: Vec<&str> = potted.map(|(ball, _)| setup.names[ball].as_str()).collect();
    if potted.is_empty() { format!("{time:.2} s") } else { format!("{time:.2} s, potted {}", potted.join(", ")) }
}

fn table(setup: &Setup, pixels: u32) -> Canvas {
    let (table, radius) = (setup.simulator.table(), setup.simulator.physics().radius);
    let (min, max) = table.bounds();
    let outline = table.outline().iter().copied();
    let holes =
        table.pockets().iter().flat_map(|pocket| [pocket.centre - pocket.radius, pocket.centre + pocket.radius]);
    let beyond = |point: DVec2| (min - point).max(point - max).max_element();
    let reach = outline.clone().chain(holes).map(beyond).fold(0.0, f64::max);
    let rail = (reach + 0.5 * radius).max(3.5 * radius);
    let mut canvas = Canvas::fit(min - rail, max + rail, pixels);
    canvas.rectangle(min - rail, max + rail, Style::fill(WOOD));
    canvas.rectangle(min - 1.7 * radius, max + 1.7 * radius, Style::fill(CUSHION));
    canvas.polygon(outline, Style::fill(CLOTH));
    for pocket in table.pockets() {
        canvas.circle(pocket.centre, pocket.radius, Style::fill(HOLE));
    }
    canvas
}

fn draw_ball(canvas: &mut Canvas, look: &Look, ball: &Ball, radius: f64) {
    // On a very large table a ball would be smaller than a pixel.
    let radius = radius.max(2.0 * canvas.pixel());
    canvas.circle(ball.position, radius, Style::fill(look.colour).with_stroke(Colour::INK, 0.7));
    if look.striped {
        canvas.circle(ball.position, 0.8 * radius, Style::stroke(Colour::WHITE, 0.2 * radius / canvas.pixel()));
    }
}

/// Two opposite spots that turn with the ball, and so show its roll and side.
fn draw_spots(canvas: &mut Canvas, ball: &Ball, radius: f64) {
    let pole = ball.orientation * DVec3::new(0.6, 0.0, 0.8);
    let visible = pole * pole.z.signum();
    let style = Style::fill(Colour::WHITE).with_stroke(Colour::INK, 0.7);
    canvas.circle(ball.position + visible.truncate() * (0.8 * radius), radius * (0.15 + 0.2 * visible.z), style);
}

fn draw_label(canvas: &mut Canvas, look: &Look, position: DVec2, radius: f64) {
    let Some(label) = look.label else { return };
    let (text, pixels) = (Text::new(11.0, Colour::WHITE).with_halo(Colour::INK), radius / canvas.pixel());
    let fits = label.chars().count() <= 2 && pixels >= 7.0;
    canvas.label(
        position,
        label,
        if fits { text.with_align(Align::Centre) } else { text.with_offset(pixels + 4.0, 0.0) },
    );
}
