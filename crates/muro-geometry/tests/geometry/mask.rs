//! Sprite masks, against brute force on the image's own bytes.

use muro_geometry::glam::DVec2;
use muro_geometry::{D2, Mask, Pose, Shape};

struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: i32) -> i32 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as i32 % limit
    }
}

struct Image {
    width: i32,
    height: i32,
    alpha: Vec<u8>,
}

impl Image {
    fn new(width: i32, height: i32, mut solid: impl FnMut(i32, i32) -> bool) -> Self {
        let alpha = (0..width * height).map(|at| 127 + u8::from(solid(at % width, height - 1 - at / width))).collect();
        Self { width, height, alpha }
    }

    /// Discs that cut holes in one another, with or without speckles.
    fn random(dice: &mut Dice, widest: i32) -> Self {
        let (width, height, speckles) =
            (1 + dice.below(widest), 1 + dice.below(28), [0, 0, 3, 50][dice.below(4) as usize]);
        let discs = [(); 3].map(|()| [dice.below(width), dice.below(height), dice.below(14)]);
        Self::new(width, height, |x, y| {
            let inside = discs.iter().filter(|[cx, cy, r]| (x - cx).pow(2) + (y - cy).pow(2) <= r * r).count();
            (inside % 2 == 1) != (dice.below(100) < speckles)
        })
    }

    fn solid(&self, [x, y]: [i32; 2]) -> bool {
        (0..self.width).contains(&x)
            && (0..self.height).contains(&y)
            && self.alpha[((self.height - 1 - y) * self.width + x) as usize] == 128
    }

    fn pixels(&self) -> impl Iterator<Item = [i32; 2]> {
        (-1..=self.height).flat_map(|y| (-1..=self.width).map(move |x| [x, y]))
    }

    fn mask(&self) -> Mask {
        Mask::from_alpha(self.width as u32, self.height as u32, &self.alpha, 128).unwrap()
    }
}

fn holds(shape: &Shape<D2>, [x, y]: [i32; 2]) -> bool {
    shape.at(Pose::<D2>::IDENTITY).unwrap().contains([f64::from(x) + 0.5, f64::from(y) + 0.5])
}

#[test]
fn overlap_is_pixel_perfect() {
    let (mut dice, mut hits) = (Dice(1), 0);
    for _ in 0..200 {
        let (a, b) = (Image::random(&mut dice, 200), Image::random(&mut dice, 200));
        let (first, second) = (a.mask(), b.mask());
        for _ in 0..20 {
            let [dx, dy] = [dice.below(a.width + b.width) - b.width, dice.below(a.height + b.height) - b.height];
            let wanted = a.pixels().find(|&[x, y]| a.solid([x, y]) && b.solid([x - dx, y - dy]));
            assert_eq!(first.overlap_pixel([-7, 9], &second, [dx - 7, dy + 9]), wanted);
            assert_eq!(second.overlaps([dx, dy], &first, [0, 0]), wanted.is_some());
            hits += usize::from(wanted.is_some());
        }
        assert!(!first.overlaps([i32::MIN; 2], &second, [i32::MAX; 2]));
    }
    assert!((400..3600).contains(&hits), "{hits}");
}

#[test]
fn boxes_cover_each_solid_pixel_once_and_tighten_with_more() {
    let mut dice = Dice(2);
    for _ in 0..100 {
        let image = Image::random(&mut dice, 70);
        let mut previous = usize::MAX;
        for most in [1, 3, 10, usize::MAX] {
            let boxes = image.mask().boxes(most);
            let covers = |[x, y]: [i32; 2]| {
                boxes.iter().filter(|[a, b]| (a[0]..b[0]).contains(&x) && (a[1]..b[1]).contains(&y)).count()
            };
            assert!(image.pixels().all(|pixel| (usize::from(image.solid(pixel))..=1).contains(&covers(pixel))));
            let spare = image.pixels().filter(|&pixel| covers(pixel) == 1 && !image.solid(pixel)).count();
            assert!(boxes.len() <= most && spare <= previous);
            previous = spare;
        }
        assert_eq!(previous, 0);
    }
}

#[test]
fn four_boxes_fit_a_frame() {
    let frame = Image::new(20, 12, |x, y| !((3..17).contains(&x) && (2..10).contains(&y)));
    let shape = frame.mask().boxes_shape(4).unwrap();
    assert!(frame.pixels().all(|pixel| holds(&shape, pixel) == frame.solid(pixel)));
}

#[test]
fn an_outline_shape_is_right_beyond_its_tolerance() {
    let mut dice = Dice(3);
    for _ in 0..150 {
        let image = Image::random(&mut dice, 40);
        let count = image.pixels().filter(|&pixel| image.solid(pixel)).count();
        for tolerance in (0..3).filter(|_| count > 0) {
            let shape = image.mask().outline_shape(tolerance.into()).unwrap();
            assert!(tolerance > 0 || (shape.volume() - count as f64).abs() < 1e-6);
            for [x, y] in image.pixels() {
                let near = || -tolerance..=tolerance;
                assert!(near().any(|dx| near().any(|dy| image.solid([x + dx, y + dy]) == holds(&shape, [x, y]))));
            }
        }
    }
}

#[test]
fn a_disc_simplifies_to_a_few_corners() {
    let disc = Image::new(64, 64, |x, y| (2 * x - 63).pow(2) + (2 * y - 63).pow(2) < 3600).mask();
    let [outline] = &disc.outlines(1.5).unwrap()[..] else { panic!("a disc has one outline") };
    assert!((8..=20).contains(&outline.len()), "{}", outline.len());
    assert!(outline.iter().all(|corner| (corner.distance(DVec2::splat(32.0)) - 30.0).abs() < 1.0));
}

#[test]
fn bad_images_are_refused() {
    assert!(Mask::from_alpha(0, 0, &[], 1).is_err());
    assert!(Mask::from_rgba(2, 2, &[0; 4], 1).is_err());
    let clear = Mask::from_rgba(1, 1, &[255, 255, 255, 0], 1).unwrap();
    assert!(clear.boxes_shape(4).is_err() && clear.outline_shape(1.0).is_err());
    let dot = Mask::from_rgba(1, 1, &[0, 0, 0, 1], 1).unwrap();
    assert!(dot.outline_shape(f64::NAN).is_err());
    assert!((dot.outline_shape(9.0).unwrap().volume() - 1.0).abs() < 1e-12);
}
