//! A body's own shape and its colliders, and how they become the one shape that a step works with.
//!
//! The solid ones are joined into one compound, the body's *whole*, so that the guard and the solver need not know of
//! colliders. They ask only whether two parts meet, and what those are made of. A sensor with a shape of its own stays
//! *loose*, beside the whole.

use super::BodyKind;
use super::collider::{Collider, ColliderDef, Region};
use super::dynamics::{Inertia, MassDef};
use super::filter::Layers;
use super::form::Form;
use crate::base::tolerance::Tolerances;
use crate::base::{BodyId, ColliderId, Error};
use muro_geometry::{Dim, Pose, Shape, TileKind};
use std::sync::Arc;

/// All that a game has said about a body's shapes.
#[derive(Clone, Debug)]
pub(crate) struct Fittings<D: Dim> {
    /// Its own. `None` if it is shapeless.
    pub shape: Option<Shape<D>>,
    pub layers: Layers,
    pub sensor: bool,
    /// In order of number.
    pub colliders: Vec<Collider<D>>,
    /// The highest number that has been used.
    pub last_number: u32,
}

/// The same with the solid shapes joined.
pub(crate) struct Joined<D: Dim> {
    /// If nothing is solid, it is the body's own shape.
    pub whole: Option<Shape<D>>,
    /// They meet whatever any part of the whole does.
    pub layers: Layers,
    pub is_solid: bool,
    pub colliders: Option<Arc<Colliders<D>>>,
}

/// The fields of a body that follow from its fittings.
pub(crate) struct Fitted<D: Dim> {
    pub form: Form<D>,
    pub inertia: Inertia<D>,
    pub layers: Layers,
    pub sensor: bool,
    pub shapeless: bool,
    pub colliders: Option<Arc<Colliders<D>>>,
}

/// What only a body that has, or has had, colliders keeps.
#[derive(Debug)]
pub(crate) struct Colliders<D: Dim> {
    /// The body's own shape is left out if it is the whole. A grid can then be edited without being copied.
    fittings: Fittings<D>,
    is_whole_own: bool,
    /// What the own shape reads as if there is none, and the whole is something else.
    point: Option<Shape<D>>,
    /// The first part of each solid collider in the whole, with its place in the list, in order.
    starts: Vec<(u64, usize)>,
    /// Each kind of tile that is a collider, with its place in the list, in order.
    kinds: Vec<(TileKind, usize)>,
    pub has_sensors: bool,
    pub has_restitution: bool,
}

impl<D: Dim> Fittings<D> {
    pub fn add(&mut self, body: BodyId, def: ColliderDef<D>) -> Result<ColliderId, Error> {
        let id = ColliderId { body, number: self.last_number.checked_add(1).ok_or(Error::COLLIDER_NUMBERS_USED_UP)? };
        self.colliders.push(def.build(id)?);
        self.last_number = id.number;
        Ok(id)
    }

    /// A collider's place in the list.
    pub fn place(&self, id: ColliderId) -> Result<usize, Error> {
        self.colliders.binary_search_by_key(&id, |collider| collider.id).or(Err(Error::NoSuchCollider(id)))
    }

    pub fn fit(self, kind: BodyKind, mass: &MassDef<D>, tolerances: Tolerances) -> Result<Fitted<D>, Error> {
        let Joined { whole, layers, is_solid, colliders } = self.join()?;
        let shapeless = whole.is_none();
        let form = Form::new(whole.unwrap_or_else(Shape::point), kind, mass, colliders.as_deref(), tolerances)?;
        let inertia = Inertia::new(mass, &form, colliders.as_deref(), kind)?;
        Ok(Fitted { form, inertia, layers, sensor: !is_solid, shapeless, colliders })
    }

    pub fn join(mut self) -> Result<Joined<D>, Error> {
        let is_own_solid = self.shape.is_some() && !self.sensor;
        if self.last_number == 0 {
            return Ok(Joined { whole: self.shape, layers: self.layers, is_solid: is_own_solid, colliders: None });
        }
        let kinds = self.claimed_kinds()?;
        let solids = || self.colliders.iter().enumerate().filter(|(_, collider)| !self.is_sensor(collider));
        let all_layers = solids().map(|(_, collider)| collider.def.layers_over(self.layers));
        let layers = all_layers.chain(is_own_solid.then_some(self.layers)).reduce(Layers::union);
        let added: Vec<_> = solids().filter_map(|(place, own)| Some((place, own.placed.as_ref()?))).collect();
        let is_whole_own = added.is_empty();
        let mut starts = Vec::new();
        let mut whole = None;
        if !is_whole_own {
            if self.shape.as_ref().is_some_and(|own| own.tiles().is_some()) {
                return Err(Error::SOLID_BESIDE_GRID);
            }
            let own = self.shape.as_ref().filter(|_| is_own_solid);
            let mut next = own.map_or(0, part_count);
            for &(place, shape) in &added {
                starts.push((next, place));
                next += part_count(shape);
            }
            let shapes = own.into_iter().chain(added.iter().map(|solid| solid.1));
            whole = Some(Shape::compound(shapes.map(|shape| (shape.clone(), Pose::IDENTITY)))?);
        }
        let has_sensors = self.sensor || self.colliders.iter().any(|collider| self.is_sensor(collider));
        let has_restitution = self.colliders.iter().any(|collider| collider.def.restitution.is_some());
        let whole = whole.or_else(|| self.shape.take());
        let own_layers = self.layers;
        let point = (!is_whole_own && self.shape.is_none()).then(Shape::point);
        let colliders = Colliders { fittings: self, is_whole_own, point, starts, kinds, has_sensors, has_restitution };
        Ok(Joined {
            whole,
            layers: layers.unwrap_or(own_layers),
            is_solid: layers.is_some(),
            colliders: Some(Arc::new(colliders)),
        })
    }

    fn is_sensor(&self, collider: &Collider<D>) -> bool {
        collider.def.sensor.unwrap_or(self.sensor)
    }

    fn claimed_kinds(&self) -> Result<Vec<(TileKind, usize)>, Error> {
        let named = self.colliders.iter().enumerate().filter_map(|(place, own)| Some((own.tile_kind()?, place)));
        let mut kinds: Vec<_> = named.collect();
        kinds.sort_unstable();
        let count = self.shape.as_ref().and_then(Shape::tiles).map_or(0, |tiles| tiles.kind_count());
        if kinds.iter().any(|(kind, _)| !(1..count).contains(&kind.index().into())) {
            return Err(Error::NO_TILES_OF_KIND);
        }
        if kinds.windows(2).any(|two| two[0].0 == two[1].0) { Err(Error::TILES_CLAIMED_TWICE) } else { Ok(kinds) }
    }
}

/// Of anything but a grid.
pub(super) fn part_count<D: Dim>(shape: &Shape<D>) -> u64 {
    (shape.parts().len() + shape.facet_count()) as u64
}

impl<D: Dim> Colliders<D> {
    pub fn list(&self) -> &[Collider<D>] {
        &self.fittings.colliders
    }

    pub fn last_number(&self) -> u32 {
        self.fittings.last_number
    }

    /// The body's own shape, unless that is the whole.
    pub(super) fn own_shape(&self) -> Option<&Shape<D>> {
        self.fittings.shape.as_ref().or(self.point.as_ref())
    }

    /// The collider of a part of a whole that is not a grid, and that part's number in it. `None` is the body's own shape.
    pub(super) fn of_part(&self, part: u64) -> (Option<&Collider<D>>, u64) {
        let before = &self.starts[..self.starts.partition_point(|start| start.0 <= part)];
        before.last().map_or((None, part), |&(first, place)| (Some(&self.list()[place]), part - first))
    }

    fn of_kind(&self, kind: TileKind) -> Option<&Collider<D>> {
        let index = self.kinds.binary_search_by_key(&kind, |claim| claim.0).ok()?;
        Some(&self.list()[self.kinds[index].1])
    }
}

/// A body's shapes, now or in the history.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Makeup<'a, D: Dim> {
    pub body: BodyId,
    /// These three are as in [`Joined`].
    pub whole: Option<&'a Shape<D>>,
    pub layers: Layers,
    pub is_solid: bool,
    pub colliders: Option<&'a Colliders<D>>,
}

/// A body's own shape or one of its colliders, with the settings that it ends up with.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Member<'a, D: Dim> {
    pub id: ColliderId,
    pub layers: Layers,
    pub sensor: bool,
    /// `None` for the body's own shape.
    pub collider: Option<&'a Collider<D>>,
}

impl<'a, D: Dim> Makeup<'a, D> {
    pub fn fittings(&self) -> Fittings<D> {
        let Member { layers, sensor, .. } = self.own();
        let (colliders, last_number) =
            self.colliders.map_or((Vec::new(), 0), |all| (all.list().to_vec(), all.fittings.last_number));
        Fittings { shape: self.own_shape().cloned(), layers, sensor, colliders, last_number }
    }

    #[inline]
    pub fn own_shape(&self) -> Option<&'a Shape<D>> {
        self.colliders.filter(|all| !all.is_whole_own).map_or(self.whole, |all| all.fittings.shape.as_ref())
    }

    #[inline]
    pub fn own(&self) -> Member<'a, D> {
        let plain = (self.layers, !self.is_solid && self.whole.is_some());
        let (layers, sensor) = self.colliders.map_or(plain, |all| (all.fittings.layers, all.fittings.sensor));
        Member { id: self.body.into(), layers, sensor, collider: None }
    }

    #[inline]
    fn member(&self, collider: Option<&'a Collider<D>>) -> Member<'a, D> {
        let own = self.own();
        collider.map_or(own, |Collider { id, def, .. }| Member {
            id: *id,
            layers: def.layers_over(own.layers),
            sensor: def.sensor.unwrap_or(own.sensor),
            collider,
        })
    }

    /// In order of number.
    pub fn members(self) -> impl Iterator<Item = Member<'a, D>> {
        let added = self.colliders.map_or(&[][..], Colliders::list).iter().map(Some);
        self.own_shape().map(|_| None).into_iter().chain(added).map(move |collider| self.member(collider))
    }

    pub fn numbered(&self, number: u32) -> Option<Member<'a, D>> {
        if number == 0 {
            return self.own_shape().map(|_| self.own());
        }
        let all = self.colliders?;
        let place = all.fittings.place(ColliderId { body: self.body, number }).ok()?;
        Some(self.member(Some(&all.list()[place])))
    }

    /// The member that a part of the whole belongs to, and that part's number in it.
    #[inline]
    pub fn locate(&self, part: u64) -> (Member<'a, D>, u64) {
        let Some(all) = self.colliders else { return (self.own(), part) };
        if let Some(tiles) = self.whole.and_then(Shape::tiles) {
            return (self.of_kind(tiles.get(tiles.cell_of_part(part))), part);
        }
        let (collider, part) = all.of_part(part);
        (self.member(collider), part)
    }

    /// The member that a kind of tile belongs to.
    pub fn of_kind(&self, kind: TileKind) -> Member<'a, D> {
        self.member(self.colliders.and_then(|all| all.of_kind(kind)))
    }

    /// The shape, in the body's frame, that holds a member. A grid holds others too: see [`Self::has_part`].
    pub fn shape_of(&self, member: &Member<'a, D>) -> Option<&'a Shape<D>> {
        member.collider.and_then(|collider| collider.placed.as_ref()).or(self.own_shape())
    }

    /// Whether a part of that shape is the member's.
    pub fn has_part(&self, member: &Member<'a, D>, part: u64) -> bool {
        let has_shape = member.collider.is_some_and(|collider| matches!(collider.def.region, Region::Shape(_)));
        has_shape || self.colliders.is_none_or(|all| all.kinds.is_empty()) || self.locate(part).0.id == member.id
    }

    /// The sensors that are not in the whole, each with its shape in the body's frame.
    pub fn loose(self) -> impl Iterator<Item = (Member<'a, D>, &'a Shape<D>)> {
        let sensors = self.colliders.filter(|all| all.has_sensors).into_iter().flat_map(move |all| {
            self.members().filter(|member| member.sensor).map(move |member| match member.collider {
                Some(collider) => (member, collider.placed.as_ref()),
                None => (member, all.fittings.shape.as_ref()),
            })
        });
        sensors.filter_map(|(member, shape)| Some((member, shape?)))
    }
}
