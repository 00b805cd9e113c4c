//! From a scene's hitboxes to the engine's.

use std::collections::BTreeSet;

use muro::{Animation, BodyId, Dim, Error, HitboxDef, HitboxId, Keyframe, Role, Vector, World};

use super::values::{number, pose};
use super::{Stage, shape};
use crate::SceneDim;
use crate::cast::Actor;
use crate::file::Reading;
use crate::format::{self, Scene, Table};
use crate::mistake::{Locate, Mistake, Result, ensure, only_keys, optional};

/// One of an actor's boxes. They are listed, and so numbered, in the order of their names.
#[derive(Clone, Debug)]
pub(crate) struct Named<D: Dim> {
    pub name: String,
    animation: Animation<D>,
}

/// Attaches the boxes of every body, once all bodies are in the world.
pub(super) fn attach_all<D: SceneDim>(file: &Reading<'_>, stage: &mut Stage<D>) -> Result<()> {
    let teams = teams(file.scene());
    let mut bodies: Vec<_> = file.scene().body.iter().enumerate().filter(|(_, body)| !body.hitbox.is_empty()).collect();
    bodies.sort_by_key(|(_, body)| &body.name);
    for (index, body) in bodies {
        let mut boxes: Vec<_> = body.hitbox.iter().enumerate().collect();
        boxes.sort_by_key(|(_, hitbox)| &hitbox.name);
        for (place, hitbox) in boxes {
            let attached = attach(file, stage, &teams, &body.name, hitbox);
            attached.under(format_args!("hitbox[{place}]")).about(format_args!("body[{index}]"), &body.name)?;
        }
    }
    Ok(())
}

/// The names of the teams, in the order of their numbers.
fn teams(scene: &Scene) -> Vec<&String> {
    let boxes = scene.body.iter().flat_map(|body| &body.hitbox);
    boxes.filter_map(|hitbox| hitbox.team.as_ref()).collect::<BTreeSet<_>>().into_iter().collect()
}

fn attach<D: SceneDim>(
    file: &Reading<'_>,
    stage: &mut Stage<D>,
    teams: &[&String],
    body: &str,
    hitbox: &format::Hitbox,
) -> Result<()> {
    let role = match hitbox.role {
        format::Role::Hit => Role::Hit,
        format::Role::Hurt => Role::Hurt,
    };
    let only_hits = |key: &str| matches!(key, "clashes" | "stops_on_clash" | "blocked_by");
    only_keys(hitbox, "a hurtbox", |key| role == Role::Hit || !only_hits(key))?;
    let (shape, animation) = (shape::whole::<D>(file, &hitbox.shape).under("shape")?, animation::<D>(hitbox)?);
    let mut def = HitboxDef::new(role, shape).animation(animation.clone());
    def = def.blocked_by(stage.layers.bits(&hitbox.blocked_by));
    def = hitbox.enabled.into_iter().fold(def, HitboxDef::active);
    def = hitbox.clashes.into_iter().fold(def, HitboxDef::clashes);
    def = hitbox.stops_on_clash.into_iter().fold(def, HitboxDef::stops_on_clash);
    def = hitbox.team.iter().fold(def, |def, team| def.team(teams.partition_point(|&other| other < team) as u32));
    def = optional!(hitbox.owner, |name| single_body(stage, name))?.into_iter().fold(def, HitboxDef::owner);
    let actors = stage.cast.find(body)?;
    for actor in &mut stage.cast.actors[actors] {
        let is_whole = matches!(actor.members[..], [(_, offset)] if offset == Vector::ZERO);
        ensure(is_whole, "", "a 2D level cannot carry hitboxes: give them a body of their own")?;
        let is_new = actor.hitboxes.last().is_none_or(|last| last.name != hitbox.name);
        ensure(is_new, "name", format_args!("another of its hitboxes is named `{}` too", hitbox.name))?;
        stage.world.add_hitbox(actor.members[0].0, def.clone()).under("shape")?;
        actor.hitboxes.push(Named { name: hitbox.name.clone(), animation: animation.clone() });
    }
    Ok(())
}

pub(super) fn single_body<D: SceneDim>(stage: &Stage<D>, name: &str) -> Result<BodyId> {
    match &stage.cast.actors[stage.cast.find(name)?] {
        [actor] => Ok(actor.members[0].0),
        _ => Err(Mistake::new("", format!("`{name}` stands for several bodies: name one copy"))),
    }
}

fn animation<D: Dim>(hitbox: &format::Hitbox) -> Result<Animation<D>> {
    let key = |(index, key): (usize, &format::Key)| {
        let checked = || -> Result<_> {
            let scale = key.scale.unwrap_or(1.0);
            ensure((1e-6..=1e6).contains(&scale), "scale", format_args!("must be from 1e-6 to 1e6, but is {scale}"))?;
            let keyframe = Keyframe::new(number(&key.time).under("time")?).scale(scale);
            Ok(keyframe.pose(pose::<D>(&key.position, &key.rotation)?))
        };
        checked().under(format_args!("keys[{index}]"))
    };
    let mut keys: Vec<_> = hitbox.keys.iter().enumerate().map(key).collect::<Result<_>>()?;
    if keys.is_empty() {
        keys.push(Keyframe::new(0.0));
    }
    let mut animation = Animation::new(keys).under("keys")?;
    for (index, &[from, to]) in hitbox.active.iter().enumerate() {
        animation = animation.active(from, to).under(format_args!("active[{index}]"))?;
    }
    hitbox.repeat.into_iter().try_fold(animation, Animation::repeating).under("repeat")
}

/// What an action does to one box.
#[derive(Debug)]
pub(crate) struct Change<D: Dim> {
    number: u32,
    enabled: Option<bool>,
    restart: Option<Animation<D>>,
    rearm: bool,
}

impl<D: Dim> Change<D> {
    pub fn new(actor: &Actor<D>, given: &format::HitboxChange) -> Result<Self> {
        ensure(!given.given_keys().is_empty(), "", "it does nothing: give it `enabled`, `restart` or `rearm`")?;
        let missing = || Mistake::new("name", format!("the body has no hitbox named `{}`", given.name));
        let (own, number) =
            actor.hitboxes.iter().zip(0..).find(|(own, _)| own.name == given.name).ok_or_else(missing)?;
        let restart = (given.restart == Some(true)).then(|| own.animation.clone());
        Ok(Self { number, enabled: given.enabled, restart, rearm: given.rearm == Some(true) })
    }

    pub fn apply(&self, world: &mut World<D>, body: BodyId) -> std::result::Result<(), Error> {
        let id = HitboxId { body, number: self.number };
        self.enabled.map(|enabled| world.set_hitbox_active(id, enabled)).transpose()?;
        self.restart.as_ref().map(|animation| world.play_hitbox(id, animation)).transpose()?;
        if self.rearm { world.rearm(id) } else { Ok(()) }
    }
}
