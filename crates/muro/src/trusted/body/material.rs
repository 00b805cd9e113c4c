//! What surfaces are made of.

use crate::base::Error;
use muro_geometry::raw::check;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Material {
    pub friction: f64,
    pub restitution: f64,
}

impl Material {
    pub fn checked(self) -> Result<Self, Error> {
        check::not_negative("friction", self.friction)?;
        match check::not_negative("restitution", self.restitution)? <= 1.0 {
            true => Ok(self),
            false => Err(Error::RESTITUTION_TOO_LARGE),
        }
    }

    #[inline]
    pub fn mixed(self, other: Self) -> Self {
        Self { friction: (self.friction * other.friction).sqrt(), restitution: self.restitution.max(other.restitution) }
    }
}
