//! Two sprites, tested as boxes, as circles and pixel by pixel.

use muro::d2::{DVec2, Pose, Shape};
use muro::debug::LineKind;
use muro::geometry::Mask;
use muro::glam::IVec2;

use crate::exhibit::{About, Exhibit, Input, View};
use crate::ink::Ink;
use crate::panel::{Camera, Panel, Side, Tone};
use crate::sketch::Sketch;
use crate::{Result, ink};

pub static ABOUT: About = About {
    id: "sprites",
    title: "Boxes, circles, pixels",
    story: "A box or a circle round a sprite is quick to test, but reports hits that the player can see are misses. \
         A pixel mask reports one only where two drawn pixels meet, and Muro has all three.",
    stick: Some("Fly"),
    drag: Some("move the ship"),
    layers: &["outlines", "contacts", "cells"],
    layers_on: &["contacts"],
    ..About::GALLERY
};

const SCREEN: DVec2 = DVec2::new(88.0, 60.0);
const MOON_AT: IVec2 = IVec2::new(12, 12);
const MOON_SIZE: u32 = 36;
const SHIP: [&str; 11] = [
    "..........####.",
    "........#####..",
    ".......####....",
    "....#########..",
    "..####...#####.",
    "######...####..",
    "..############.",
    "....#########..",
    ".......####....",
    "........#####..",
    "..........####.",
];

#[derive(Clone)]
struct Sprite {
    mask: Mask,
    /// The lower left corner.
    at: IVec2,
    /// The tightest box, and the tightest circle about the box's middle.
    proxies: [Shape; 2],
}

impl Sprite {
    fn new([width, height]: [u32; 2], at: IVec2, solid: impl Fn(u32, u32) -> bool) -> Result<Self> {
        let alpha: Vec<_> =
            (0..width * height).map(|index| 255 * u8::from(solid(index % width, index / width))).collect();
        let mask = Mask::from_alpha(width, height, &alpha, 128)?;
        let bounds = mask.boxes_shape(1)?.bounds();
        let radius =
            mask.outlines(0.0)?.concat().iter().map(|corner| corner.distance(bounds.centre())).fold(0.0, f64::max);
        // Shapes that only touch overlap, and pixels that only touch do not.
        let tight = bounds.grown(-1e-6);
        let circle = Shape::compound([(Shape::ball(radius)?, bounds.centre())])?;
        Ok(Self { mask, at, proxies: [Shape::aabb(tight.min, tight.max)?, circle] })
    }

    fn pose(&self) -> Pose {
        Pose::at(self.at.as_dvec2())
    }

    fn draw(&self, sketch: &mut Sketch, ink: Ink, view: &View) -> Result {
        for corners in self.mask.boxes(usize::MAX) {
            let [min, max] = corners.map(|corner| (self.at + IVec2::from(corner)).as_dvec2());
            sketch.rectangle(min, max, ink);
        }
        if view.layers.outlines {
            for outline in self.mask.outlines(0.0)? {
                let closed: Vec<_> =
                    outline.iter().chain(outline.first()).map(|&corner| self.pose().apply(corner)).collect();
                sketch.path(&closed, ink::WALL);
            }
        }
        Ok(())
    }
}

#[derive(Clone)]
struct Sprites {
    moon: Sprite,
    ship: Sprite,
    /// The ship's middle, which is not held to whole pixels.
    position: DVec2,
    tick: u32,
    /// For the box and the circle: ticks with a hit where no pixels meet.
    false_hits: [usize; 2],
    true_hits: usize,
}

pub fn open(_: &[f64]) -> Result<Box<dyn Exhibit>> {
    let moon = Sprite::new([MOON_SIZE; 2], MOON_AT, |x, y| {
        let pixel = DVec2::new(x.into(), y.into()) + 0.5;
        pixel.distance(DVec2::splat(18.0)) < 18.0 && pixel.distance(DVec2::new(25.0, 18.0)) > 15.0
    })?;
    let ship = Sprite::new([15, 11], IVec2::ZERO, |x, y| SHIP[y as usize].as_bytes()[x as usize] == b'#')?;
    let mut sprites = Sprites { moon, ship, position: DVec2::ZERO, tick: 0, false_hits: [0; 2], true_hits: 0 };
    sprites.place(sprites.demo());
    Ok(Box::new(sprites))
}

impl Sprites {
    /// In and out of the crescent's hollow.
    fn demo(&self) -> DVec2 {
        let turn = f64::from(self.tick) / 55.0;
        DVec2::new(49.0 + 23.0 * libm::cos(turn), 30.0 + 5.0 * libm::sin(2.0 * turn))
    }

    fn place(&mut self, position: DVec2) {
        let half = DVec2::new(7.5, 5.5);
        self.position = position.clamp(half, SCREEN - half);
        self.ship.at = (self.position - half).round().as_ivec2();
    }

    fn proxies_meet(&self, proxy: usize) -> Result<bool> {
        let (moon, ship) = (&self.moon, &self.ship);
        Ok(moon.proxies[proxy].at(moon.pose())?.overlaps(&ship.proxies[proxy].at(ship.pose())?))
    }

    fn shared_pixel(&self) -> Option<IVec2> {
        self.moon.mask.overlap_pixel(self.moon.at.into(), &self.ship.mask, self.ship.at.into()).map(IVec2::from)
    }

    /// The panel for a proxy, or for the masks.
    fn panel(&self, title: &str, proxy: Option<usize>, view: &View) -> Result<Panel> {
        let mut panel = Panel::new(Side::Neither, title, Camera::Flat { min: [0.0; 2], max: SCREEN.into() });
        let pixel = self.shared_pixel();
        let hit = proxy.map_or(Ok(pixel.is_some()), |proxy| self.proxies_meet(proxy))?;
        let (tone, verdict, ink) = match (hit, pixel) {
            (false, _) => (Tone::Plain, "Clear", ink::NOTE),
            (true, None) => (Tone::Bad, "False hit", ink::BAD),
            (true, Some(_)) => (Tone::Good, "Hit", ink::GOOD),
        };
        panel.verdict(tone, verdict);
        panel.follow("Ship", self.position);
        panel.count("Ticks with a hit", self.true_hits + proxy.map_or(0, |proxy| self.false_hits[proxy]));
        if let Some(proxy) = proxy {
            panel.count("False", self.false_hits[proxy]);
            for sprite in [&self.moon, &self.ship] {
                panel.sketch.shape(&sprite.proxies[proxy], sprite.pose(), ink.faded(0.18));
            }
        }
        self.moon.draw(&mut panel.sketch, ink::PROP, view)?;
        self.ship.draw(&mut panel.sketch, ink::HERO, view)?;
        if let Some(pixel) = pixel.filter(|_| view.layers.contacts) {
            panel.sketch.rectangle(pixel.as_dvec2(), pixel.as_dvec2() + 1.0, LineKind::Contact.into());
            panel.sketch.ring(pixel.as_dvec2() + 0.5, 3.0, LineKind::Contact.into());
        }
        if view.layers.cells {
            let ink = ink::NOTE.faded(0.15);
            (0..=SCREEN.x as u32).map(f64::from).for_each(|x| panel.sketch.line([x, 0.0], [x, SCREEN.y], ink));
            (0..=SCREEN.y as u32).map(f64::from).for_each(|y| panel.sketch.line([0.0, y], [SCREEN.x, y], ink));
        }
        Ok(panel)
    }
}

impl Exhibit for Sprites {
    fn step(&mut self, input: &Input) -> Result {
        self.tick += 1;
        self.place(if input.demo {
            self.demo()
        } else {
            input.pointer().unwrap_or(self.position + input.stick() * 0.5)
        });
        let touching = self.shared_pixel().is_some();
        self.true_hits += usize::from(touching);
        for proxy in 0..2 {
            self.false_hits[proxy] += usize::from(!touching && self.proxies_meet(proxy)?);
        }
        Ok(())
    }

    fn scenery(&self, _: &View) -> Sketch {
        Sketch::default()
    }

    fn panels(&self, view: &View) -> Result<Vec<Panel>> {
        let ways = [("Boxes", Some(0)), ("Circles", Some(1)), ("Pixel masks", None)];
        ways.into_iter().map(|(title, proxy)| self.panel(title, proxy, view)).collect()
    }
}
