//! Sorting a body's collider entities into its own shape and the engine's further colliders.
//!
//! Those that differ from their body in nothing but material are joined into its own shape, so that they change together,
//! and a character's feet stay where they are. So is a body's only solid collider, whose settings become the body's.
//! Every other one is a [`Fitting`].

use super::fittings::{Fitting, Region, Traits};
use super::link::{Link, Member, Voice, assemble};
use super::options::{Components, ComponentsItem, Options};
use super::tree::{Parts, Tree};
use crate::components::stretch::{join, linear_part, placed};
use crate::{Change, Dim, RigidBody};
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use muro::glam::DAffine3;
use muro::{Error, Shape, World};

/// What an entity asks its body to be.
pub(crate) struct Wish<D: Dim> {
    pub options: Options<D>,
    pub members: Vec<Member<D>>,
    /// `None` if the body has these members already, or there are none.
    pub shape: Option<Shape<D>>,
    pub fittings: Vec<Fitting<D>>,
    pub voices: EntityHashMap<Voice>,
    /// The child colliders that are refused by themselves.
    pub faults: Vec<(Entity, Change, Error)>,
}

/// A body's entities, as they are now.
pub(crate) struct Family<'a, 'w, D: Dim> {
    pub body: Entity,
    /// The entities of its colliders.
    pub colliders: &'a [Entity],
    pub engine: &'a World<D>,
    pub tree: &'a Tree<'w, 'w>,
    pub parts: &'a Parts<'w, 'w, D>,
    pub components: &'a Query<'w, 'w, Components<D>>,
}

impl<D: Dim> Family<'_, '_, D> {
    pub fn wish(&self, options: Options<D>, link: Option<&Link<D>>) -> Result<Wish<D>, Error> {
        let voice = Voice { contacts: options.fixed.contacts, impulses: options.fixed.impulses, ..Voice::default() };
        let mut wish = Wish {
            options,
            members: Vec::new(),
            shape: None,
            fittings: Vec::new(),
            voices: EntityHashMap::from([(self.body, voice)]),
            faults: Vec::new(),
        };
        let listed = self.colliders.iter().filter_map(|&entity| Some((entity, self.components.get(entity).ok()?)));
        let listed: Vec<_> = listed.filter(|(entity, own)| *entity == self.body || own.disabled.is_none()).collect();
        let is_solid = |(entity, own): &&(Entity, ComponentsItem<D>)| {
            self.parts.tile_kind(*entity).is_none() && (*entity == self.body || own.sensor.is_none())
        };
        let mut solids = listed.iter().filter(is_solid);
        let only_solid = solids.next().filter(|_| solids.next().is_none());
        let inherited = wish.options.layers;
        if let Some((_, own)) = only_solid {
            wish.options.layers = own.layers.copied().unwrap_or(inherited);
            wish.options.fixed.density = own.density.map(|density| density.0).or(wish.options.fixed.density);
        }
        for (entity, own) in &listed {
            let region = self.region(*entity, own, &wish.options)?;
            let traits = Traits::new(own, inherited, &wish.options);
            let voice = Voice::of(own, matches!(region, Region::Tiles(_)));
            let is_plain = traits.layers.is_none() && traits.density.is_none() && !voice.is_named();
            if *entity != self.body && voice.is_named() {
                wish.voices.insert(*entity, voice);
                wish.options.fixed.contacts |= voice.contacts;
                wish.options.fixed.impulses |= voice.impulses;
            }
            match region {
                Region::Shape(collider, map)
                    if *entity == self.body || is_plain || only_solid.is_some_and(|only| only.0 == *entity) =>
                {
                    wish.members.push(Member { entity: *entity, collider, map, parts: 0..0 });
                }
                region => wish.fit(*entity, region, traits, link),
            }
        }
        self.join_members(&mut wish, link)?;
        Ok(wish)
    }

    fn region(&self, entity: Entity, own: &ComponentsItem<D>, options: &Options<D>) -> Result<Region<D>, Error> {
        let is_child = entity != self.body;
        if is_child && own.ignored.is_some() {
            return Err(Error::Invalid("IgnoredEntities goes on a body, and not on one of its colliders"));
        }
        if is_child && own.one_way.is_some() && own.sensor.is_none() {
            return Err(Error::Invalid("only a whole body can be one-way, and not one of its colliders"));
        }
        match (self.parts.collider(entity), self.parts.tile_kind(entity)) {
            (None, Some(kind)) if is_child => Ok(Region::Tiles(kind)),
            (Some(collider), None) => {
                // The sensors of a character whose body does not turn still face where it does.
                let faces = is_child && own.sensor.is_some() && !options.fixed.turns;
                let frame = self.tree.frame(self.body);
                let linear = if faces { frame.map.matrix3 } else { frame.stretch::<D>() };
                let map = DAffine3::from_mat3(linear) * self.tree.relative(entity, self.body);
                Ok(Region::Shape(collider.clone(), map))
            }
            _ => Err(Error::Invalid("a TileCollider goes on a child of a grid's entity, with no Collider of its own")),
        }
    }

    /// A grid that has only been scaled is made from the engine's, which has the game's edits.
    fn rescaled_grid(&self, members: &[Member<D>], link: &Link<D>) -> Option<Result<Shape<D>, Error>> {
        let ([new], [old]) = (members, &link.members[..]) else { return None };
        let edited = self.engine.body(link.id).ok()?.shape();
        let change = new.map * DAffine3::from_mat3(linear_part::<D>(old.map).inverse());
        (new.collider.is_grid() && new.collider.is(&old.collider)).then(|| join(vec![placed(edited, change)?]))
    }

    /// Makes the body's own shape, unless it has that already.
    fn join_members(&self, wish: &mut Wish<D>, link: Option<&Link<D>>) -> Result<(), Error> {
        let has_children = wish.members.iter().any(|member| member.entity != self.body);
        match link.filter(|link| link.has_members(&wish.members)) {
            Some(link) => wish.members.clone_from(&link.members),
            None => {
                wish.shape = match link.and_then(|link| self.rescaled_grid(&wish.members, link)) {
                    Some(grid) => {
                        wish.members[0].parts = link.map_or(0..0, |link| link.members[0].parts.clone());
                        Some(grid?)
                    }
                    None => assemble(&mut wish.members, has_children)?,
                };
            }
        }
        let options = &mut wish.options;
        for member in wish.members.iter().filter(|member| member.entity != self.body) {
            let Ok(own) = self.components.get(member.entity) else { continue };
            if own.friction.is_some() || own.restitution.is_some() {
                options.fixed.part_materials.push((member.parts.clone(), own.material(options.material)));
            }
        }
        options.fixed.shapeless = wish.members.is_empty();
        Ok(())
    }
}

impl<D: Dim> Wish<D> {
    /// A fitting whose shape is not valid stays as it was, and does not hold up its body.
    fn fit(&mut self, entity: Entity, region: Region<D>, traits: Traits, link: Option<&Link<D>>) {
        let old = link.and_then(|link| link.fitting(entity));
        match Fitting::new(entity, region, traits, old) {
            Ok(fitting) => self.fittings.push(fitting),
            Err(error) => {
                self.faults.push((entity, if old.is_some() { Change::Shape } else { Change::Spawn }, error));
                self.fittings.extend(old.cloned());
            }
        }
    }

    /// Whether it only asks for a dynamic body to become a wall.
    pub fn only_freezes(&self, link: &Link<D>) -> bool {
        let mut before = self.options.clone();
        before.fixed.kind = RigidBody::Dynamic;
        let has_fittings = self.fittings.iter().all(|new| link.fitting(new.entity).is_some_and(|old| old.is(new)));
        !self.options.fixed.kind.has_mass()
            && before == link.options
            && self.shape.is_none()
            && self.fittings.len() == link.fittings.len()
            && has_fittings
    }
}
