//! Tension makes a light link so stiff against turning that no affordable span could follow it. That stiffness is therefore added
//! to the link's inertia (Tournier and others, 2015), but only where it is needed (Andrews, Teichmann and Kry, 2017).
//!
//! A link keeps its spin under a steady load, so a swing loses next to nothing. A load that rises slows it as added inertia would.

use muro_geometry::glam::DMat3;
use muro_geometry::{Dim, Vector};

use super::Coupling;
use crate::base::Twist;
use crate::base::tolerance::{DEPENDENT, HARMLESS_STIFFNESS, STIFF_DAMPING, UNDAMPED_STIFFNESS};
use crate::body::Coast;
use crate::joint::{AXES, Frames};
use crate::solver::assembly::{AssemblyBody, WALL};

/// Inertias that are added to one body.
#[derive(Clone, Copy, Debug, Default)]
struct Stiffness {
    /// What its last loads call for, what those of this span do, and what it has been given.
    steady: f64,
    needed: f64,
    given: f64,
    /// Its longest arm.
    arm: f64,
}

#[derive(Debug, Default)]
pub(super) struct Tension {
    /// By body.
    list: Vec<Stiffness>,
}

impl Tension {
    pub fn begin<D: Dim>(&mut self, couplings: &[Coupling<D>], bodies: &[AssemblyBody<D>], seconds: f64) {
        self.list.clear();
        self.list.resize(bodies.len(), Stiffness::default());
        self.sum(couplings, bodies, |own, axis| {
            own.forces[axis].iter().map(|&force| f64::from(force)).sum::<f64>() * seconds * seconds
        });
        self.list.iter_mut().for_each(|own| own.steady = own.needed);
    }

    /// Finds what the last solve's impulses call for. True if each body has been given enough.
    pub fn weigh<D: Dim>(&mut self, couplings: &[Coupling<D>], bodies: &[AssemblyBody<D>], seconds: f64) -> bool {
        self.sum(couplings, bodies, |own, axis| own.impulses[axis].iter().sum::<f64>() * seconds);
        bodies.iter().zip(&self.list).all(|(body, own)| own.needed <= 2.0 * (own.given + inertia_of(body)))
    }

    /// `load` is a force along an axis, times the square of the span.
    fn sum<D: Dim>(
        &mut self,
        couplings: &[Coupling<D>],
        bodies: &[AssemblyBody<D>],
        load: impl Fn(&Coupling<D>, usize) -> f64,
    ) {
        self.list.iter_mut().for_each(|own| own.needed = 0.0);
        for coupling in couplings {
            let mut squares = [0.0; 2];
            for axis in (0..AXES).filter(|&axis| Frames::<D>::has(axis)) {
                let size = load(coupling, axis);
                squares[usize::from(Frames::<D>::is_angular(axis))] += size * size;
            }
            let force = squares[0].sqrt();
            let torque = if D::N == 3 { squares[1].sqrt() } else { 0.0 };
            for (member, frame) in
                coupling.members.into_iter().zip(&coupling.frames.0).filter(|&(member, _)| member != WALL)
            {
                let arm = (frame.position - bodies[member as usize].centre).length();
                let own = &mut self.list[member as usize];
                own.needed += force * arm + torque;
                own.arm = own.arm.max(arm);
            }
        }
    }

    pub fn stiffen<D: Dim>(&mut self, plain: &[AssemblyBody<D>], bodies: &mut [AssemblyBody<D>]) {
        for ((body, plain), own) in bodies.iter_mut().zip(plain).zip(&mut self.list) {
            let inertia = inertia_of(plain);
            own.given = own.given.max(own.needed - HARMLESS_STIFFNESS * inertia);
            if own.given > 0.0 {
                let inverse = plain.mobility.angular;
                body.mobility.angular = inverse * (DMat3::IDENTITY + inverse * own.given).inverse();
                let steady = f64::max(own.steady - HARMLESS_STIFFNESS * inertia, 0.0);
                let kept = steady * (1.0 - damping_of(steady / (inertia + plain.mass * own.arm * own.arm)));
                let loss = body
                    .mobility
                    .respond(Twist { linear: Vector::ZERO, angular: plain.before.angular * (own.given - kept) });
                body.free = Coast { mean: plain.free.mean - loss, end: plain.free.end - loss };
            }
        }
    }
}

/// A body's middle moment of inertia, roughly. A thin rod turns easily about its own axis, but tension does not turn it so.
fn inertia_of<D: Dim>(body: &AssemblyBody<D>) -> f64 {
    let DMat3 { x_axis: x, y_axis: y, z_axis: z } = body.mobility.angular;
    let pairs = x.x * y.y - x.y * y.x + y.y * z.z - y.z * z.y + x.x * z.z - x.z * z.x;
    let sum = x.x + y.y + z.z;
    if D::N == 3 && pairs > DEPENDENT * sum * sum { sum / pairs } else { 1.0 / sum }
}

/// The share of a motion that is damped in a span, if its stiffness is this many times its inertia.
pub(super) fn damping_of(stiffness: f64) -> f64 {
    STIFF_DAMPING * f64::max(1.0 - UNDAMPED_STIFFNESS / stiffness, 0.0)
}
