//! Random sequences of calls, good and bad. A refused call changes nothing, and the promise holds after every call.

use super::worlds::{Conditions, HALF, Mover, Rng, Space, Trial, Wall, box_facets, extent, mover_shape, triangles};
use super::{Facet, MOVING, facets, is_buried, is_in_room, worlds_times};
use crate::{
    BodyDef, BodyId, BodyKind, ColliderDef, ColliderId, Controller, D2, D3, Error, Explosion, Filter, HitboxDef, Pose,
    Role, Rotation, Shape, Vector,
};

const ABSURD: [f64; 12] =
    [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 1e300, 0.0, -0.0, -1.0, 1e-300, 1e-15, 1e9, 1e15, -1e15];
const KINDS_OF_CALL: usize = 36;
/// The layer of movers that pass through walls. Every other body is on layer 1.
const GHOSTS: u64 = 2;

struct Caller<D: Space> {
    trial: Trial<D>,
    rng: Rng,
    centre: D::Vector,
    /// How often a number is absurd.
    folly: f64,
    /// The mover that the last call was free to take out of the room.
    placed: Option<BodyId>,
}

impl<D: Space> Caller<D> {
    fn or_absurd(&mut self, sensible: f64) -> f64 {
        if self.rng.range(0.0, 1.0) < self.folly { self.rng.pick(&ABSURD) } else { sensible }
    }

    fn number(&mut self, low: f64, high: f64) -> f64 {
        let sensible = self.rng.scale(low, high);
        self.or_absurd(sensible)
    }

    fn spoiled<V: Vector>(&mut self, vector: V) -> V {
        V::from_fn(|axis| self.or_absurd(vector.at(axis)))
    }

    fn arrow<V: Vector>(&mut self, longest: f64) -> V {
        let sensible = self.rng.arrow(0.01, longest);
        self.spoiled(sensible)
    }

    fn pose(&mut self) -> Pose<D> {
        let place = self.centre + self.rng.within(HALF);
        Pose::new(self.spoiled(place), D::Rotation::from_radians(self.arrow(3.0)))
    }

    /// Any id so far but the room's, whether or not it is still in use.
    fn id(&mut self) -> BodyId {
        BodyId(1 + self.rng.range(0.0, self.trial.world.state.roster.next_id.unwrap() as f64) as u64)
    }

    fn mover(&mut self) -> BodyId {
        let place = self.rng.range(0.0, self.trial.movers.len() as f64) as usize;
        self.trial.movers.get(place).map_or(BodyId(u64::MAX), |mover| mover.id)
    }

    fn any_shape(&mut self) -> Result<Shape<D>, Error> {
        Ok(match self.rng.pick(&[0, 1, 2, 3]) {
            0 => Shape::ball(self.number(0.01, 2.0))?,
            1 => Shape::capsule(self.number(0.01, 1.0), self.number(1.0, 4.0))?,
            2 => Shape::cuboid(D::Vector::from_fn(|_| self.number(0.01, 2.0)))?,
            _ => Shape::hull((0..self.rng.pick(&[0, 2, 3, 6])).map(|_| self.arrow::<D::Vector>(1.0)))?,
        })
    }

    fn add_mover(&mut self) -> Result<(), Error> {
        let (shape, keels, centred) = mover_shape::<D>(&mut self.rng, true);
        let (extent, kind) = (extent(&shape), self.rng.pick(&[BodyKind::Dynamic, BodyKind::Character]));
        let def = BodyDef::new(kind, shape)
            .pose(self.pose())
            .velocity(self.arrow::<D::Vector>(100.0))
            .density(self.number(1.0, 1e4))
            .friction(self.number(0.01, 2.0))
            .restitution(self.number(0.01, 1.0))
            .linear_damping(self.number(1e-3, 1.0))
            .report_contacts(true);
        let id = self.trial.world.add(def)?;
        self.trial.movers.push(Mover { id, keels, extent, centred });
        Ok(())
    }

    fn add_wall(&mut self) -> Result<(), Error> {
        let half = D::Vector::from_fn(|_| self.rng.scale(0.005, 2.0));
        let kind = self.rng.pick(&[BodyKind::Static, BodyKind::Kinematic]);
        let def = BodyDef::new(kind, Shape::cuboid(half * 2.0)?).pose(self.pose());
        let id = self.trial.world.add(def)?;
        self.trial.walls.push(Wall { id, triangles: triangles::<D>(&box_facets::<D>(half, 0..D::N)) });
        Ok(())
    }

    fn reshape(&mut self, id: BodyId) -> Result<(), Error> {
        let (shape, keels, centred) = mover_shape::<D>(&mut self.rng, true);
        let new = Mover { id, keels, extent: extent(&shape), centred };
        self.trial.world.set_shape(id, shape)?;
        self.trial.movers.retain(|mover| mover.id != id);
        self.trial.movers.push(new);
        Ok(())
    }

    fn remove(&mut self, id: BodyId) -> Result<(), Error> {
        self.trial.world.remove(id)?;
        self.trial.movers.retain(|mover| mover.id != id);
        self.trial.walls.retain(|wall| wall.id != id);
        Ok(())
    }

    fn ask(&mut self) -> Result<(), Error> {
        let (shape, pose, direction, reach) =
            (self.any_shape()?, self.pose(), self.arrow::<D::Vector>(1.0), self.number(0.1, 50.0));
        let world = &self.trial.world;
        world.overlapping(&shape, pose, Filter::new())?;
        let ray = world.cast_ray(pose.position, direction, reach, Filter::new())?;
        for hit in ray.into_iter().chain(world.cast_shape(&shape, pose, direction, reach, Filter::new())?) {
            assert!(hit.distance <= reach && hit.point.is_finite() && hit.normal.is_finite(), "{hit:?}");
        }
        Ok(())
    }

    fn call(&mut self, kind: usize) -> Result<(), Error> {
        let (id, mover, pose) = (self.id(), self.mover(), self.pose());
        let (vector, turn): (D::Vector, D::Angular) = (self.arrow(200.0), self.arrow(50.0));
        let (amount, share, switch) = (self.number(0.1, 10.0), self.number(0.01, 1.0), self.rng.pick(&[true, false]));
        self.placed = (kind < 2 || kind == 27).then_some(id);
        let world = &mut self.trial.world;
        match kind {
            0 => world.teleport(id, pose.position),
            1 => world.set_pose(id, pose),
            2 => world.set_enabled(id, switch),
            3 => world.set_layers(mover, if switch { 1 } else { GHOSTS }, if switch { u64::MAX } else { GHOSTS }),
            4 => world.set_velocity(id, vector),
            5 => world.set_angular_velocity(id, turn),
            6 => world.set_target(id, pose),
            7 => world.apply_impulse_at(id, vector, pose.position),
            8 => world.apply_force_at(id, vector, pose.position),
            9 => world.apply_torque(id, turn),
            10 => world.set_material(id, amount, share),
            11 => world.set_gravity_scale(id, amount),
            12 => world.set_gravity(vector * 0.1),
            13 => world.walk(mover, vector),
            14 => world.jump(mover, amount),
            15 => world.move_character(mover, vector).map(drop),
            16 => world.set_controller(mover, Controller::new().step_height(share).snap(amount).max_slope(share)),
            17 => self.add_mover(),
            18 => self.add_wall(),
            19 => self.reshape(mover),
            20 => self.remove(id),
            21 => self.ask(),
            22 => {
                let def = HitboxDef::new(if switch { Role::Hit } else { Role::Hurt }, self.any_shape()?);
                self.trial.world.add_hitbox(id, def.blocked_by(u64::from(switch))).map(drop)
            }
            23 => {
                let def = BodyDef::kinematic(self.any_shape()?).sensor(true).pose(pose).velocity(vector);
                self.trial.world.add(def).map(drop)
            }
            24 if share < 0.02 => world.set_kind(BodyId(u64::MAX), BodyKind::Static),
            24 => world.set_kind(mover, if switch { BodyKind::Dynamic } else { BodyKind::Character }),
            25 => world.set_mass(id, amount),
            26 => world.set_damping(id, amount, share),
            27 => world.teleport_near(id, pose.position, amount),
            28 => world.step_by(share * 0.1),
            29 => world.explode(Explosion::new(pose.position, amount, 1e3 * share), Filter::new()).map(drop),
            30 => {
                let def = ColliderDef::new(self.any_shape()?).at(vector * 0.005).sensor(switch).density(amount);
                self.trial.world.add_collider(mover, def).map(drop)
            }
            31 => world.remove_collider(ColliderId { body: mover, number: 1 }),
            32 => world.contacts(id).map(|all| assert!(all.iter().all(|own| (own.point + own.force).is_finite()))),
            _ => {
                world.step();
                Ok(())
            }
        }
    }

    /// The movers that walls are solid against.
    fn guarded(&self) -> impl Iterator<Item = &Mover> {
        let is_guarded = |id| self.trial.world.body(id).is_ok_and(|body| body.is_enabled() && body.layers() != GHOSTS);
        self.trial.movers.iter().filter(move |mover| is_guarded(mover.id))
    }

    fn fault(&self, were_inside: &[BodyId], facets: &[Facet]) -> Option<(BodyId, &'static str)> {
        let world = &self.trial.world;
        let unsound = world.bodies().find(|body| {
            let numbers = body.rotation().to_numbers().into_iter().sum::<f64>();
            !((body.position() + body.velocity()).is_finite() && (body.angular_velocity() * numbers).is_finite())
        });
        let event = world.events().iter().find(|event| !((event.point + event.normal) * event.impulse).is_finite());
        let escaped = |mover: &&Mover| {
            were_inside.contains(&mover.id) && self.placed != Some(mover.id) && !is_in_room(&self.trial, mover)
        };
        // The judge's own arithmetic fails far out.
        let buried = |mover: &&Mover| is_in_room(&self.trial, mover) && is_buried(&self.trial, facets, mover);
        None.or(unsound.map(|body| (body.id(), "is not finite")))
            .or(event.map(|event| (event.bodies[0], "has an event that is not finite")))
            .or(self.guarded().find(escaped).map(|mover| (mover.id, "left the room")))
            .or(self.guarded().find(buried).map(|mover| (mover.id, "is deeper than its skin in a wall")))
    }
}

/// Counts how often each kind of call was refused and accepted.
fn run<D: Space>(seed: u64, outcomes: &mut [[u32; 2]; KINDS_OF_CALL]) {
    let mut rng = Rng(seed);
    let trial = Trial::<D>::new(&mut rng, Conditions { moving_walls: false, top_speed: 20.0, budget: 16, ..MOVING });
    let (centre, folly) = (trial.world.body(trial.walls[0].id).unwrap().position(), rng.pick(&[0.02, 0.2]));
    let mut caller = Caller { trial, rng, centre, folly, placed: None };
    for turn in 0..200 {
        let inside = caller.guarded().filter(|mover| is_in_room(&caller.trial, mover));
        let (inside, hash): (Vec<_>, _) = (inside.map(|mover| mover.id).collect(), caller.trial.world.state_hash());
        let kind = caller.rng.range(0.0, KINDS_OF_CALL as f64) as usize;
        let (outcome, place) = (caller.call(kind), format!("{}D, seed {seed}, call {turn}, of kind {kind}", D::N));
        assert!(outcome.is_ok() || caller.trial.world.state_hash() == hash, "{place}: changed despite {outcome:?}");
        if let Some((id, fault)) = caller.fault(&inside, &facets(&caller.trial)) {
            panic!("{place}: a body {fault}: {:?}", caller.trial.world.body(id));
        }
        outcomes[kind][usize::from(outcome.is_ok())] += 1;
    }
}

#[test]
fn any_sequence_of_calls_keeps_the_promise_and_refused_ones_change_nothing() {
    let mut outcomes = [[0; 2]; KINDS_OF_CALL];
    for seed in 0..60 * worlds_times() {
        run::<D2>(seed, &mut outcomes);
        run::<D3>(seed, &mut outcomes);
    }
    assert!(outcomes.iter().all(|&[_, accepted]| accepted > 0), "{outcomes:?}");
    let refusable = |kind: &usize| *kind < 33;
    assert!((0..KINDS_OF_CALL).filter(refusable).all(|kind| outcomes[kind][0] > 0), "{outcomes:?}");
}
