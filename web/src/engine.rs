//! A Muro world that an exhibit can be cloned with.

use std::ops::{Deref, DerefMut};

use muro::{BodyDef, BodyId, Dim, Settings, Shape, Vector, World};

use crate::Result;

pub struct Engine<D: Dim> {
    world: World<D>,
    settings: Settings<D>,
}

impl<D: Dim> Engine<D> {
    pub fn new(settings: Settings<D>) -> Result<Self> {
        Ok(Self { world: World::with_settings(settings)?, settings })
    }

    pub fn weightless() -> Result<Self> {
        Self::new(Settings::new().gravity(D::Vector::ZERO))
    }

    pub fn add_wall(&mut self, shape: Shape<D>) -> Result<BodyId> {
        Ok(self.add(BodyDef::fixed(shape))?)
    }

    pub fn position(&self, id: BodyId) -> Result<D::Vector> {
        Ok(self.body(id)?.position())
    }
}

impl<D: Dim> Clone for Engine<D> {
    fn clone(&self) -> Self {
        let mut copy = Self::new(self.settings).expect("these settings have made a world before");
        copy.world.restore(&self.world.save());
        copy
    }
}

impl<D: Dim> Deref for Engine<D> {
    type Target = World<D>;

    fn deref(&self) -> &World<D> {
        &self.world
    }
}

impl<D: Dim> DerefMut for Engine<D> {
    fn deref_mut(&mut self) -> &mut World<D> {
        &mut self.world
    }
}
