//! Where a joint stands along each of its axes, and how fast that changes with its bodies' velocities.

use std::f64::consts::TAU;

use muro_geometry::glam::{DQuat, DVec3};
use muro_geometry::{Dim, Pose, Rotation, Vector};

use super::freedom::JointAxis;
use crate::base::tolerance::LEAST_ALIGNMENT;

/// The axes of [`JointAxis`] by number, and then the angle of the whole swing.
pub(crate) const AXES: usize = 8;
pub(crate) const CONE: usize = 7;

/// A joint's two frames, in the world.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frames<D: Dim>(pub [Pose<D>; 2]);

/// The turn that takes the first z axis to the second, in the first frame.
struct Swing {
    /// The second z axis.
    tip: DVec3,
    /// The unit vector that it is about.
    about: DVec3,
    angle: f64,
    sine: f64,
}

impl Swing {
    fn of(turn: DQuat) -> Self {
        let tip = turn * DVec3::Z;
        let sine = (tip.x * tip.x + tip.y * tip.y).sqrt();
        let about = if sine > 0.0 { DVec3::new(-tip.y, tip.x, 0.0) / sine } else { DVec3::X };
        Self { tip, about, angle: libm::atan2(sine, tip.z), sine }
    }
}

impl<D: Dim> Frames<D> {
    pub fn is_angular(axis: usize) -> bool {
        axis >= JointAxis::AboutX as usize && axis != JointAxis::Distance as usize
    }

    pub fn has(axis: usize) -> bool {
        D::N == 3
            || [JointAxis::X, JointAxis::Y, JointAxis::AboutZ, JointAxis::Distance]
                .iter()
                .any(|&own| own as usize == axis)
    }

    /// From the first anchor to the second.
    pub fn offset(&self) -> D::Vector {
        self.0[1].position - self.0[0].position
    }

    fn turn(&self) -> D::Rotation {
        self.0[0].rotation.inverse().after(self.0[1].rotation)
    }

    /// The position along every axis. Of the twists that differ by whole turns, it takes the nearest to `twist`.
    pub fn positions(&self, twist: f64) -> [f64; AXES] {
        let offset = D::lift(self.0[0].rotation.inverse().apply(self.offset()));
        let (wrapped, swing, cone) = if D::N == 2 {
            (self.turn().to_radians().at(0), DVec3::ZERO, 0.0)
        } else {
            let turn = DQuat::from_array(self.turn().to_numbers());
            let swing = Swing::of(turn);
            (2.0 * libm::atan2(turn.z, turn.w), swing.about * swing.angle, swing.angle)
        };
        let twist = wrapped + TAU * ((twist - wrapped) / TAU).round();
        [offset.x, offset.y, offset.z, swing.x, swing.y, twist, offset.length(), cone]
    }

    /// The direction along which an axis grows, for those that are not angles.
    pub fn direction(&self, axis: usize) -> D::Vector {
        let own = |axis: usize| self.0[0].rotation.apply(Vector::axis(axis));
        if axis == JointAxis::Distance as usize { self.offset().unit().unwrap_or_else(|| own(0)) } else { own(axis) }
    }

    /// By axis: what measures how fast it grows, of the second body's spin less the first's. Zero if it is no angle.
    pub fn gradients(&self) -> [D::Angular; AXES] {
        let mut all = [DVec3::ZERO; AXES];
        all[JointAxis::AboutZ as usize] = DVec3::Z;
        if D::N == 2 {
            return all.map(D::lower_angular);
        }
        let Swing { tip, about, angle, sine } = Swing::of(DQuat::from_array(self.turn().to_numbers()));
        let alignment = f64::max(1.0 + tip.z, LEAST_ALIGNMENT);
        let stretch = if sine > 0.0 { f64::min(angle / sine, 2.0 / LEAST_ALIGNMENT.sqrt()) } else { 1.0 };
        let onward = about.cross(tip) * stretch;
        let outward = about.cross(DVec3::Z);
        all[JointAxis::AboutX as usize] = about * about.x + onward * outward.x;
        all[JointAxis::AboutY as usize] = about * about.y + onward * outward.y;
        all[JointAxis::AboutZ as usize] = (DVec3::Z + tip) / alignment;
        all[CONE] = about;
        let first = DQuat::from_array(self.0[0].rotation.to_numbers());
        all.map(|own| D::lower_angular(first * own))
    }
}

/// A pose of the world, in the frame of another.
pub(crate) fn seen_from<D: Dim>(frame: &Pose<D>, pose: &Pose<D>) -> Pose<D> {
    let back = frame.rotation.inverse();
    Pose { position: back.apply(pose.position - frame.position), rotation: back.after(pose.rotation) }
}
