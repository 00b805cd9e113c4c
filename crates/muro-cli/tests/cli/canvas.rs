use std::fs::File;
use std::io::Cursor;

use muro_cli::canvas::{Animation, Canvas, Colour, Format, Style, Text};

use crate::scratch;

const RED: Colour = Colour::hex(0xff0000);

fn blank() -> Canvas {
    Canvas::fit([-1.0, -1.0], [1.0, 1.0], 256)
}

fn encode(canvas: &Canvas, format: Format) -> Vec<u8> {
    let mut bytes = Vec::new();
    canvas.write(format, &mut bytes).unwrap();
    bytes
}

fn png_pixels(canvas: &Canvas) -> Vec<[u8; 3]> {
    let mut reader = png::Decoder::new(Cursor::new(encode(canvas, Format::Png))).read_info().unwrap();
    let mut pixels = vec![[0; 3]; 256 * 256];
    reader.next_frame(pixels.as_flattened_mut()).unwrap();
    pixels
}

#[test]
fn y_points_up_and_opacity_blends() {
    let mut canvas = blank();
    canvas.rectangle([0.0, 0.0], [1.0, 1.0], Style::fill(RED));
    canvas.circle([-0.5, -0.5], 0.3, Style::fill(RED.with_opacity(0.5)));
    let pixels = png_pixels(&canvas);
    assert_eq!(pixels[78 * 256 + 178], [255, 0, 0]);
    assert_eq!(pixels[178 * 256 + 178], [255; 3]);
    assert!(pixels[178 * 256 + 78][1].abs_diff(127) <= 1);
}

#[test]
fn text_is_escaped_in_svg_and_drawn_in_png() {
    let mut canvas = blank();
    canvas.label([-1.0, 0.0], "<à & b>\u{1}", Text::new(20.0, RED));
    assert!(String::from_utf8(encode(&canvas, Format::Svg)).unwrap().contains(">&lt;à &amp; b&gt; </text>"));
    assert!(png_pixels(&canvas).iter().filter(|pixel| pixel[1] < 128).count() > 100);
}

#[test]
fn wild_coordinates_do_no_harm() {
    let mut canvas = Canvas::fit([f64::NAN, 0.0], [0.0, f64::INFINITY], 256);
    for far in [f64::NAN, f64::INFINITY, 1e300, 1e30, 1e9] {
        canvas.line([0.0, 0.0], [far, 1.0], Style::stroke(RED, 2.0));
        canvas.polygon([[0.0, 0.0], [far, far], [-far, far]], Style::fill(RED).with_stroke(RED, 1.0));
        canvas.dot([far, 0.0], 3.0, RED);
    }
    let svg = String::from_utf8(encode(&canvas, Format::Svg)).unwrap();
    assert!(!svg.contains("NaN") && !svg.contains("inf"));
    assert_eq!(png_pixels(&canvas)[255 * 256], [255; 3]);
}

#[test]
fn an_animation_plays_back_its_frames_at_their_speed() {
    let path = scratch("animation").join("ball.gif");
    let frames = [-0.5, 0.0, 0.0].map(|x| {
        let mut canvas = blank();
        (0..7).for_each(|index| {
            canvas.circle([x, 0.1 * index as f64], 0.3, Style::fill(Colour::series(index).with_opacity(0.6)))
        });
        canvas
    });
    let mut animation = Animation::create(&path, 30.0).unwrap();
    frames.iter().for_each(|frame| animation.push(frame).unwrap());
    assert!(animation.push(&Canvas::fit([0.0; 2], [1.0; 2], 300)).is_err());
    animation.finish().unwrap();

    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(File::open(&path).unwrap()).unwrap();
    let (mut screen, mut hundredths) = (vec![[0; 3]; 256 * 256], 0);
    for canvas in &frames {
        let frame = decoder.read_next_frame().unwrap().unwrap();
        hundredths += frame.delay;
        for (shown, pixel) in screen.iter_mut().zip(frame.buffer.chunks(4)).filter(|(_, pixel)| pixel[3] > 0) {
            shown.copy_from_slice(&pixel[..3]);
        }
        let wanted = png_pixels(canvas);
        assert!(screen.as_flattened().iter().zip(wanted.as_flattened()).all(|(a, &b)| a.abs_diff(b) <= 16));
    }
    assert_eq!(hundredths, 10);
}
