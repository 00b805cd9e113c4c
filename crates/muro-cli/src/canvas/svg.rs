//! A canvas as SVG.

use std::io::{self, Write};

use super::{Align, Canvas, Colour, Mark, Style, Text};

pub(super) fn write(canvas: &Canvas, out: &mut impl Write) -> io::Result<()> {
    let [width, height] = canvas.size;
    write!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" "#)?;
    write!(out, r#"viewBox="0 0 {width} {height}" stroke-linecap="round" stroke-linejoin="round" "#)?;
    writeln!(out, r#"font-family="Hack, 'DejaVu Sans Mono', Menlo, Consolas, monospace">"#)?;
    writeln!(out, r#"<rect width="100%" height="100%"{}/>"#, paint("fill", canvas.background))?;
    for mark in &canvas.marks {
        match mark {
            Mark::Path { contours, closed, style } => {
                write!(out, r#"<path d=""#)?;
                for contour in contours {
                    for (index, point) in contour.iter().enumerate() {
                        write!(out, "{}{:.2} {:.2}", if index == 0 { 'M' } else { 'L' }, point.x, point.y)?;
                    }
                    if *closed {
                        write!(out, "Z")?;
                    }
                }
                writeln!(out, r#""{}/>"#, attributes(*style))?;
            }
            Mark::Circle { centre, radius, style } => {
                writeln!(
                    out,
                    r#"<circle cx="{:.2}" cy="{:.2}" r="{radius:.2}"{}/>"#,
                    centre.x,
                    centre.y,
                    attributes(*style)
                )?;
            }
            Mark::Label { baseline, text, style } => {
                let anchor = match style.align {
                    Align::Left => "start",
                    Align::Centre => "middle",
                    Align::Right => "end",
                };
                let halo = style.halo.map(|colour| (colour, Text::HALO_WIDTH));
                let painted = attributes(Style { fill: Some(style.colour), stroke: halo });
                let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
                write!(out, r#"<text x="{:.2}" y="{:.2}" font-size="{}" "#, baseline.x, baseline.y, style.size)?;
                writeln!(
                    out,
                    r#"text-anchor="{anchor}" paint-order="stroke" xml:space="preserve"{painted}>{text}</text>"#
                )?;
            }
        }
    }
    writeln!(out, "</svg>")
}

fn attributes(style: Style) -> String {
    let fill = style.fill.map_or(r#" fill="none""#.into(), |colour| paint("fill", colour));
    match style.stroke {
        Some((colour, width)) => format!(r#"{fill}{} stroke-width="{width}""#, paint("stroke", colour)),
        None => fill,
    }
}

fn paint(attribute: &str, Colour { rgb: [red, green, blue], alpha }: Colour) -> String {
    let colour = format!(r##" {attribute}="#{red:02x}{green:02x}{blue:02x}""##);
    if alpha == u8::MAX { colour } else { format!(r#"{colour} {attribute}-opacity="{:.3}""#, f64::from(alpha) / 255.0) }
}
