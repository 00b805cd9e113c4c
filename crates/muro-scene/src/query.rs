//! A scene's queries: checked before the run, and asked during it.

use std::collections::BTreeSet;
use std::ops::Range;

use muro::{BodyId, Dim, Error, Filter, Pose, Rotation, Shape, Targets};

use crate::SceneDim;
use crate::build::values::{direction, not_negative, rotation, vector};
use crate::build::{Stage, shape};
use crate::file::Reading;
use crate::format::{self, QueryType};
use crate::mistake::{Locate, Mistake, Result, ensure, needed, only_keys, optional};
use crate::trace::{Answer, Contact, Hit};

#[derive(Debug)]
pub(crate) struct Query<D: Dim> {
    pub name: String,
    pub tick: u64,
    question: Question<D>,
    layers: u64,
    sensors: bool,
    leave_overlaps: bool,
    pass_one_way: bool,
    skip_touching: bool,
    /// The actors that it does not see.
    except: Range<usize>,
    rewind_to: Option<f64>,
    targets: Targets,
}

#[derive(Debug)]
enum Question<D: Dim> {
    /// Without a shape, a ray.
    Cast {
        shape: Option<Shape<D>>,
        start: Pose<D>,
        direction: D::Vector,
        max_distance: f64,
        all: bool,
    },
    Overlap {
        shape: Shape<D>,
        pose: Pose<D>,
    },
    Pairs,
    Contacts(Vec<BodyId>),
}

impl<D: SceneDim> Query<D> {
    pub fn new(file: &Reading<'_>, stage: &Stage<D>, query: &format::Query) -> Result<Self> {
        let kind = query.r#type;
        check_keys(query)?;
        let shape = || needed!(query.shape, |shape| shape::whole::<D>(file, shape));
        let pose = || -> Result<_> {
            let rotation = optional!(query.rotation, rotation::<D>)?.unwrap_or(Rotation::IDENTITY);
            Ok(Pose { position: needed!(query.origin, vector::<D>)?, rotation })
        };
        let question = match kind {
            QueryType::Ray | QueryType::Cast => Question::Cast {
                shape: (kind == QueryType::Cast).then(shape).transpose()?,
                start: pose()?,
                direction: needed!(query.direction, direction::<D>)?,
                max_distance: optional!(query.max_distance, not_negative)?.unwrap_or(f64::INFINITY),
                all: query.all == Some(true),
            },
            QueryType::Overlap => Question::Overlap { shape: shape()?, pose: pose()? },
            QueryType::Pairs => Question::Pairs,
            QueryType::Contacts => {
                let name = needed!(query.body)?;
                let [actor] = &stage.cast.actors[stage.cast.find(name).under("body")?] else {
                    return Err(Mistake::new("body", format!("`{name}` stands for several bodies: name one copy")));
                };
                Question::Contacts(actor.members.iter().map(|member| member.0).collect())
            }
        };
        Ok(Self {
            name: query.name.clone(),
            tick: query.tick,
            question,
            layers: query.layers.as_ref().map_or(u64::MAX, |names| stage.layers.bits(names)),
            sensors: query.sensors == Some(true),
            leave_overlaps: query.leave_overlaps == Some(true),
            pass_one_way: query.pass_one_way == Some(true),
            skip_touching: query.skip_touching == Some(true),
            except: optional!(query.except, |name| stage.cast.find(name))?.unwrap_or_default(),
            rewind_to: optional!(query.rewind_to, |tick: &f64| within_history(file, query.tick, *tick))?,
            targets: match (query.targets, query.rewind_to) {
                (Some(format::Targets::All), _) | (None, Some(_)) => Targets::All,
                (Some(format::Targets::Shapes), _) | (None, None) => Targets::Shapes,
                (Some(format::Targets::Hurtboxes), _) => Targets::Hurtboxes,
            },
        })
    }

    pub fn ask(&self, stage: &mut Stage<D>) -> std::result::Result<Answer, Error> {
        let Stage { world, cast, .. } = stage;
        let is_seen = |id: BodyId| cast.owner_of(id).is_none_or(|actor| !self.except.contains(&actor));
        let filter = Filter::new()
            .layers(self.layers)
            .sensors(self.sensors)
            .leave_overlaps(self.leave_overlaps)
            .pass_one_way(self.pass_one_way)
            .skip_touching(self.skip_touching)
            .only(&is_seen);
        let name = |id| cast.name_of(id).unwrap_or_default().to_owned();
        let moment = self.rewind_to.map_or(Ok(world.present()), |tick| world.rewind(tick))?.targets(self.targets);
        Ok(match &self.question {
            Question::Cast { shape, start, direction, max_distance, all: true } => {
                let mut hits = match shape {
                    Some(shape) => world.cast_shape_all(shape, *start, *direction, *max_distance, filter)?,
                    None => world.cast_ray_all(start.position, *direction, *max_distance, filter)?,
                };
                // The parts of a level go by one name.
                let mut met = BTreeSet::new();
                hits.retain(|hit| met.insert(cast.owner_of(hit.body).ok_or(hit.body)));
                Answer::Hits(hits.into_iter().map(|hit| Hit::of(world, cast, hit, true)).collect())
            }
            Question::Cast { shape, start, direction, max_distance, all: false } => {
                let hit = match shape {
                    Some(shape) => moment.cast_shape(shape, *start, *direction, *max_distance, filter)?,
                    None => moment.cast_ray(start.position, *direction, *max_distance, filter)?,
                };
                Answer::Hit(hit.map(|hit| Hit::of(world, cast, hit, self.rewind_to.is_none())))
            }
            Question::Contacts(ids) => {
                let mut contacts = Vec::new();
                for &id in ids {
                    contacts.extend(world.contacts(id)?.into_iter().map(|contact| Contact::of(world, cast, contact)));
                }
                Answer::Contacts(contacts)
            }
            Question::Overlap { shape, pose } => {
                let mut names: Vec<_> =
                    moment.overlapping(shape, *pose, filter)?.into_iter().map(|found| name(found.body)).collect();
                names.dedup();
                Answer::Bodies(names)
            }
            Question::Pairs => {
                let pairs = world.overlapping_pairs(filter).into_iter();
                let moves = |&id: &_| world.body(id).is_ok_and(|body| body.kind() != muro::BodyKind::Static);
                Answer::Pairs(pairs.filter(|pair| pair.iter().all(moves)).map(|pair| pair.map(name)).collect())
            }
        })
    }
}

fn check_keys(query: &format::Query) -> Result<()> {
    use QueryType::{Cast, Contacts, Overlap, Pairs, Ray};
    let kind = query.r#type;
    only_keys(query, format_args!("a query of type `{}`", kind.word()), |key| match key {
        "body" => kind == Contacts,
        "layers" | "sensors" | "except" => kind != Contacts,
        "origin" | "rewind_to" | "targets" => matches!(kind, Ray | Cast | Overlap),
        "shape" | "rotation" => matches!(kind, Cast | Overlap),
        "skip_touching" => matches!(kind, Overlap | Pairs),
        _ => matches!(kind, Ray | Cast),
    })?;
    only_keys(query, "a query with `all`", |key| query.all != Some(true) || !matches!(key, "rewind_to" | "targets"))
}

/// Checks that a query asked at the tick `now` can rewind to `tick`.
fn within_history(file: &Reading<'_>, now: u64, tick: f64) -> Result<f64> {
    let history = file.scene().world.as_ref().and_then(|world| world.history).unwrap_or(0);
    let oldest = now.saturating_sub(history.into());
    let message =
        format_args!("tick {tick} is outside the history: with `history = {history}` it holds ticks {oldest} to {now}");
    ensure((oldest as f64..=now as f64).contains(&tick), "", message)?;
    Ok(tick)
}
