//! The actions that name no body or joint: a change of tick rate, and an explosion.

use std::ops::Range;

use muro::{Blast, BodyId, Dim, Error, Explosion, Filter, Vector, World};

use crate::SceneDim;
use crate::build::Stage;
use crate::build::values::vector;
use crate::cast::Cast;
use crate::format;
use crate::mistake::{Locate, Mistake, Result, ensure, only_keys, optional};

#[derive(Debug)]
pub(crate) struct WorldAction<D: Dim> {
    tick_rate: Option<f64>,
    bomb: Option<Bomb<D>>,
}

#[derive(Debug)]
struct Bomb<D: Dim> {
    centre: D::Vector,
    explosion: Explosion<D>,
    layers: u64,
    /// The actors that it spares.
    except: Range<usize>,
}

impl<D: SceneDim> WorldAction<D> {
    /// The engine checks the numbers, on an empty world.
    pub fn new(stage: &Stage<D>, action: &format::Action) -> Result<Self> {
        let subject = "an action with `tick_rate` or `explosion`, which is on the whole world";
        ensure(action.body.is_empty(), "body", format_args!("does not apply to {subject}"))?;
        only_keys(action, subject, |key| matches!(key, "tick_rate" | "explosion"))?;
        optional!(action.tick_rate, |&rate: &f64| World::<D>::new().set_tick_rate(rate))?;
        Ok(Self { tick_rate: action.tick_rate, bomb: optional!(action.explosion, |given| Bomb::new(stage, given))? })
    }

    /// Where its events are.
    pub fn centre(&self) -> D::Vector {
        self.bomb.as_ref().map_or(Vector::ZERO, |bomb| bomb.centre)
    }

    /// Only the explosion can be refused, so it comes first.
    pub fn apply(&self, world: &mut World<D>, cast: &Cast<D>) -> std::result::Result<Vec<Blast<D>>, Error> {
        let mut blasts = Vec::new();
        if let Some(bomb) = &self.bomb {
            let is_seen = |id: BodyId| cast.owner_of(id).is_none_or(|actor| !bomb.except.contains(&actor));
            blasts = world.explode(bomb.explosion, Filter::new().layers(bomb.layers).only(&is_seen))?;
        }
        self.tick_rate.into_iter().try_for_each(|rate| world.set_tick_rate(rate))?;
        Ok(blasts)
    }
}

impl<D: SceneDim> Bomb<D> {
    fn new(stage: &Stage<D>, given: &format::Explosion) -> Result<Self> {
        let centre = vector::<D>(&given.centre).under("centre")?;
        let explosion = Explosion::new(centre, given.radius, given.impulse_per_area).core(given.core.unwrap_or(0.0));
        let explosion = given.max_speed.into_iter().fold(explosion, Explosion::max_speed);
        let tried = World::<D>::new().explode(explosion, Filter::new());
        tried.map_err(|error| Mistake::new(&error.field().unwrap_or_default(), error))?;
        Ok(Self {
            centre,
            explosion,
            layers: given.layers.as_ref().map_or(u64::MAX, |names| stage.layers.bits(names)),
            except: optional!(given.except, |name| stage.cast.find(name))?.unwrap_or_default(),
        })
    }
}
