//! Pockets, and how they are cut into the cushions of a rectangular table.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI, SQRT_2};

use glam::DVec2;

use crate::error::{Error, check_range};

/// A round hole, which takes a ball as soon as the ball's centre is over it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pocket {
    /// In metres.
    pub centre: DVec2,
    /// In metres.
    pub radius: f64,
}

/// The shape of the pockets of a [`Table::pocketed`](crate::Table::pocketed) table, in metres and radians.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PocketCut {
    /// The width of a corner pocket between the tips of the cushions, before they are rounded.
    pub corner_mouth: f64,
    /// The same for a side pocket.
    pub side_mouth: f64,
    /// The angle between a cushion and its facing in a corner pocket: from 135°, which is parallel, to 155°.
    pub corner_angle: f64,
    /// The same in a side pocket: from 90°, which is parallel, to 110°.
    pub side_angle: f64,
    /// How far behind a corner's mouth the hole begins: at most half the mouth.
    pub corner_shelf: f64,
    /// The same for a side pocket.
    pub side_shelf: f64,
    /// The radius to which the tips of the cushions are rounded.
    pub jaw_radius: f64,
}

impl PocketCut {
    /// Wide pockets with nearly sharp jaws, for 57.15 mm balls.
    pub fn pool() -> Self {
        Self {
            corner_mouth: 0.1143,
            side_mouth: 0.127,
            corner_angle: 142.0 * PI / 180.0,
            side_angle: 104.0 * PI / 180.0,
            corner_shelf: 0.035,
            side_shelf: 0.005,
            jaw_radius: 0.01,
        }
    }

    /// Narrow pockets with well-rounded jaws, for 52.5 mm balls.
    pub fn snooker() -> Self {
        Self {
            corner_mouth: 0.086,
            side_mouth: 0.095,
            corner_angle: 0.75 * PI,
            side_angle: FRAC_PI_2,
            corner_shelf: 0.025,
            side_shelf: 0.015,
            jaw_radius: 0.045,
        }
    }

    /// The same shape with every length multiplied, for balls of another size.
    #[must_use]
    pub fn scaled(self, factor: f64) -> Self {
        Self {
            corner_mouth: self.corner_mouth * factor,
            side_mouth: self.side_mouth * factor,
            corner_shelf: self.corner_shelf * factor,
            side_shelf: self.side_shelf * factor,
            jaw_radius: self.jaw_radius * factor,
            ..self
        }
    }

    fn check(&self, size: DVec2) -> Result<(), Error> {
        check_range("corner_mouth", self.corner_mouth, 2e-3, 100.0)?;
        check_range("side_mouth", self.side_mouth, 2e-3, 100.0)?;
        check_range("corner_angle", self.corner_angle, 135f64.to_radians(), 155f64.to_radians())?;
        check_range("side_angle", self.side_angle, FRAC_PI_2, 110f64.to_radians())?;
        check_range("corner_shelf", self.corner_shelf, 0.0, 0.5 * self.corner_mouth)?;
        check_range("side_shelf", self.side_shelf, 0.0, 0.5 * self.side_mouth)?;
        let corners = SQRT_2 * self.corner_mouth;
        if size.min_element() <= corners || size.max_element() <= corners + self.side_mouth {
            return Err(Error::BadOutline { reason: "is too small for its pockets" });
        }
        Ok(())
    }

    /// The corners of the outline and the pockets, both counter-clockwise.
    pub(crate) fn lay_out(&self, size: DVec2) -> Result<(Vec<DVec2>, Vec<Pocket>), Error> {
        self.check(size)?;
        let (mut outline, mut pockets) = (Vec::new(), Vec::new());
        let mut cut = |tips: [DVec2; 2], shelf: f64, taper: f64| {
            let (mouth, across) = (tips[0].distance(tips[1]), (tips[1] - tips[0]).normalize());
            let (outward, depth) = (-across.perp(), shelf + 0.75 * mouth);
            let narrowing = across * (depth * libm::tan(taper));
            let back = [tips[0] + outward * depth + narrowing, tips[1] + outward * depth - narrowing];
            outline.extend([tips[0], back[0], back[1], tips[1]]);
            let centre = tips[0].midpoint(tips[1]) + outward * (shelf + 0.5 * mouth);
            pockets.push(Pocket { centre, radius: 0.5 * mouth });
        };
        let long_sides = usize::from(size.y >= size.x);
        let corners = [DVec2::ZERO, size.with_y(0.0), size, size.with_x(0.0)];
        for (side, direction) in [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].into_iter().enumerate() {
            let (corner, setback) = (corners[side], self.corner_mouth / SQRT_2);
            let tips = [corner + direction.perp() * setback, corner + direction * setback];
            cut(tips, self.corner_shelf, self.corner_angle - FRAC_PI_2 - FRAC_PI_4);
            if side % 2 == long_sides {
                let (middle, half) = (corner.midpoint(corners[(side + 1) % 4]), direction * (0.5 * self.side_mouth));
                cut([middle - half, middle + half], self.side_shelf, self.side_angle - FRAC_PI_2);
            }
        }
        Ok((outline, pockets))
    }
}
