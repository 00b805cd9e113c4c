//! From a scene's colliders to the engine's.

use std::collections::BTreeSet;

use muro::{BodyDef, BodyId, BodyKind, ColliderDef, ColliderId, Dim, Pose, Settings, Shape, World};

use super::shape::{self, Piece};
use super::values::{not_negative, pose};
use super::{Stage, body};
use crate::SceneDim;
use crate::action::Refused;
use crate::cast::Actor;
use crate::file::Reading;
use crate::format::{self, Scene};
use crate::mistake::{Locate, Mistake, Result, ensure, needed, only_keys, optional};

/// One collider of the engine. A kind of tile in a level can need several.
#[derive(Debug)]
pub(super) struct Fitting<D: Dim> {
    /// Which of its actor's bodies carries it.
    pub member: usize,
    pub def: ColliderDef<D>,
    /// Its shape in the actor's frame, unless it is a sensor or of tiles.
    pub solid: Option<Shape<D>>,
}

/// The body that a collider is for.
struct Carrier<'a, D: Dim> {
    kind: BodyKind,
    is_sensor: bool,
    pieces: &'a [Piece<D>],
}

/// Those that bodies start with, and those that actions add.
pub(super) fn all(scene: &Scene) -> impl Iterator<Item = &format::Collider> {
    let added = scene.action.iter().flat_map(|action| &action.add_collider);
    scene.body.iter().flat_map(|body| &body.collider).chain(added)
}

pub(super) fn names(scene: &Scene) -> Vec<String> {
    all(scene).map(|collider| collider.name.clone()).collect::<BTreeSet<_>>().into_iter().collect()
}

pub(crate) fn no_such_kind(name: &str) -> Mistake {
    let advice = "list it in the shape's `kinds`, or load a level with `tile_kinds = true`";
    Mistake::new("", format!("the body has no kind of tile named `{name}`: {advice}"))
}

/// A body's colliders, in the order of their names.
pub(super) fn of_body<D: SceneDim>(
    file: &Reading<'_>,
    stage: &Stage<D>,
    body: &format::Body,
    pieces: &[Piece<D>],
) -> Result<Vec<Fitting<D>>> {
    let carrier = Carrier { kind: body::kind(body.kind), is_sensor: body.sensor == Some(true), pieces };
    let mut colliders: Vec<_> = body.collider.iter().enumerate().collect();
    colliders.sort_by_key(|(_, collider)| &collider.name);
    let (mut fittings, mut names, mut kinds) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
    for (index, collider) in colliders {
        let mut fit = || {
            ensure(
                names.insert(&collider.name),
                "name",
                format_args!("another collider is named `{}` too", collider.name),
            )?;
            let is_unclaimed = collider.tiles.as_ref().is_none_or(|kind| kinds.insert(kind.to_ascii_lowercase()));
            ensure(is_unclaimed, "tiles", "another collider has this kind of tile too")?;
            carrier.fit(file, stage, collider)
        };
        fittings.extend(fit().under(format_args!("collider[{index}]"))?);
    }
    Ok(fittings)
}

impl<D: SceneDim> Carrier<'_, D> {
    fn fit(&self, file: &Reading<'_>, stage: &Stage<D>, given: &format::Collider) -> Result<Vec<Fitting<D>>> {
        ensure(!given.name.is_empty(), "name", "must not be empty")?;
        let bare = match &given.tiles {
            Some(name) => {
                let applies = |key: &str| !matches!(key, "shape" | "position" | "rotation" | "density");
                only_keys(given, "a collider of `tiles`", applies)?;
                self.of_tiles(name).under("tiles")?
            }
            None => vec![self.of_shape(file, given)?],
        };
        let finish = |fitting: Fitting<D>| -> Result<_> {
            let def = with_settings(stage, given, fitting.def)?;
            let piece = &self.pieces[fitting.member];
            let tried = self.try_out(stage, piece, def.clone().sensor(self.is_sensor(piece, given)));
            tried.map_err(|error| Mistake::in_table(given, error))?;
            Ok(Fitting { def, ..fitting })
        };
        bare.into_iter().map(finish).collect()
    }

    fn is_sensor(&self, piece: &Piece<D>, given: &format::Collider) -> bool {
        given.sensor.unwrap_or(self.is_sensor || piece.sensor)
    }

    fn of_shape(&self, file: &Reading<'_>, given: &format::Collider) -> Result<Fitting<D>> {
        let shape = needed!(given.shape, |shape| shape::whole::<D>(file, shape))?;
        let has_materials = given.shape.as_ref().is_some_and(body::has_materials);
        ensure(!has_materials, "shape", "a collider has one material: make a collider of each part")?;
        let [piece] = self.pieces else {
            return Err(Mistake::new("shape", "does not apply to a level of several parts: give it a body of its own"));
        };
        let is_solid = !self.is_sensor(piece, given);
        ensure(is_solid || given.density.is_none(), "density", "does not apply to a sensor, which weighs nothing")?;
        let pose = pose::<D>(&given.position, &given.rotation)?;
        let solid = is_solid.then(|| Shape::compound([(shape.clone(), pose)])).transpose().under("shape")?;
        let def = ColliderDef::new(shape).pose(Pose { position: pose.position - piece.offset, ..pose });
        Ok(Fitting { member: 0, def, solid })
    }

    fn of_tiles(&self, name: &str) -> Result<Vec<Fitting<D>>> {
        let mut fittings = Vec::new();
        for (member, piece) in self.pieces.iter().enumerate() {
            for kind in piece.kinds.iter().filter(|kind| kind.is_named(name)) {
                let loose = || {
                    Mistake::new(
                        "",
                        format!("`{name}` has tiles that are in no grid, as those of an isometric map are"),
                    )
                };
                fittings.push(Fitting {
                    member,
                    def: ColliderDef::tiles(kind.tile_kind.ok_or_else(loose)?),
                    solid: None,
                });
            }
        }
        if fittings.is_empty() { Err(no_such_kind(name)) } else { Ok(fittings) }
    }

    /// Finds what the engine would never accept, on a stand-in that has a world to itself.
    fn try_out(
        &self,
        stage: &Stage<D>,
        piece: &Piece<D>,
        def: ColliderDef<D>,
    ) -> std::result::Result<BodyId, muro::Error> {
        let stand_in = match piece.shape.tiles() {
            Some(_) => BodyDef::new(BodyKind::Static, piece.shape.clone()),
            None => BodyDef::shapeless(self.kind),
        };
        let mut alone = World::with_settings(Settings::new().units_per_metre(stage.world.units_per_metre()))?;
        alone.add(stand_in.collider(def))
    }
}

fn with_settings<D: SceneDim>(
    stage: &Stage<D>,
    given: &format::Collider,
    mut def: ColliderDef<D>,
) -> Result<ColliderDef<D>> {
    def = given.layers.iter().fold(def, |def, names| def.layers(stage.layers.bits(names)));
    def = given.collides_with.iter().fold(def, |def, names| def.collides_with(stage.layers.bits(names)));
    def = optional!(given.friction, not_negative)?.into_iter().fold(def, ColliderDef::friction);
    def = optional!(given.restitution, not_negative)?.into_iter().fold(def, ColliderDef::restitution);
    def = given.density.into_iter().fold(def, ColliderDef::density);
    def = given.sensor.into_iter().fold(def, ColliderDef::sensor);
    Ok(stage.cast.collider_data(&given.name).into_iter().fold(def, ColliderDef::user_data))
}

/// What an action does to colliders, which it knows by their user data. It removes first, so that it can replace one.
#[derive(Debug)]
pub(crate) struct Change<D: Dim> {
    removed: Option<u64>,
    added: Option<u64>,
    fittings: Vec<Fitting<D>>,
}

impl<D: SceneDim> Change<D> {
    pub fn new(
        file: &Reading<'_>,
        stage: &Stage<D>,
        actor: &Actor<D>,
        action: &format::Action,
    ) -> Result<Option<Self>> {
        if action.add_collider.is_none() && action.remove_collider.is_none() {
            return Ok(None);
        }
        let mut pieces = Vec::new();
        for &(id, offset) in &actor.members {
            let body = stage.world.body(id)?;
            pieces.push(Piece {
                offset,
                sensor: body.is_sensor(),
                kinds: stage.cast.kinds_of(id),
                ..Piece::of(body.shape().clone())
            });
        }
        let carrier = Carrier { kind: stage.world.body(actor.members[0].0)?.kind(), is_sensor: false, pieces: &pieces };
        let known = |name: &String| {
            stage
                .cast
                .collider_data(name)
                .ok_or_else(|| Mistake::new("", format!("there is no collider named `{name}`")))
        };
        Ok(Some(Self {
            removed: optional!(action.remove_collider, known)?,
            added: action.add_collider.as_ref().and_then(|given| stage.cast.collider_data(&given.name)),
            fittings: optional!(action.add_collider, |given| carrier.fit(file, stage, given))?.unwrap_or_default(),
        }))
    }

    /// A refusal can leave it half done.
    pub fn apply(&self, world: &mut World<D>, actor: &Actor<D>) -> std::result::Result<(), Refused> {
        let removed = carried(world, actor, self.removed);
        if self.removed.is_some() && removed.is_empty() {
            return Err(Refused::default());
        }
        removed.into_iter().try_for_each(|id| world.remove_collider(id))?;
        if !carried(world, actor, self.added).is_empty() {
            return Err(Refused::default());
        }
        for fitting in &self.fittings {
            world.add_collider(actor.members[fitting.member].0, fitting.def.clone())?;
        }
        Ok(())
    }
}

fn carried<D: Dim>(world: &World<D>, actor: &Actor<D>, user_data: Option<u64>) -> Vec<ColliderId> {
    let colliders =
        actor.members.iter().filter_map(|member| world.body(member.0).ok()).flat_map(|body| body.colliders());
    colliders.filter(|collider| Some(collider.user_data()) == user_data).map(|collider| collider.id()).collect()
}
