//! Runs a scene tick by tick.

use crate::trace::JointState;
use muro::JointId;
use std::collections::{BTreeMap, BTreeSet};

use muro::{Blast, BodyId, BodyKind, Checkpoint, Vector, World};

use crate::action::Action;
use crate::build::Stage;
use crate::file::Reading;
use crate::mistake::{Locate, Result, ensure};
use crate::query::Query;
use crate::trace::{Answer, Event, Line, State, list};
use crate::{DocumentError, SceneDim, SceneFile};

const DEFAULT_TICKS: u64 = 60;

/// A scene under way. All mistakes are found when it is made, so a tick cannot fail.
#[derive(Debug)]
pub struct Runner<D: SceneDim> {
    pub(crate) stage: Stage<D>,
    ticks: u64,
    /// In order of tick, and then as in the file.
    actions: Vec<Action<D>>,
    /// In order of tick.
    queries: Vec<Query<D>>,
    /// Of the actions just before the last tick.
    outcomes: Vec<Outcome<D>>,
    answers: BTreeMap<String, Answer>,
    warnings: Vec<String>,
}

/// What an action has to report: a refusal, unless it has a blast.
#[derive(Debug)]
struct Outcome<D: SceneDim> {
    time: f64,
    blast: Option<Blast<D>>,
    bodies: Option<[BodyId; 2]>,
    point: D::Vector,
    /// In place of bodies.
    joint: Option<JointId>,
}

impl<D: SceneDim> Runner<D> {
    /// Checks the scene, loads its levels and builds its world, on one thread. `D` must be the scene's `dimensions`.
    pub fn new(file: &SceneFile) -> std::result::Result<Self, DocumentError> {
        Self::with_threads(file, 1)
    }

    /// The same, with [`Settings::threads`](muro::Settings::threads).
    pub fn with_threads(file: &SceneFile, threads: usize) -> std::result::Result<Self, DocumentError> {
        Self::build(file, threads).map_err(|mistake| file.locate(mistake))
    }

    fn build(file: &SceneFile, threads: usize) -> Result<Self> {
        let reading = Reading::new(file);
        let file = &reading;
        let (scene, mut stage) = (file.scene(), Stage::new(file, threads)?);
        let (mut actions, mut queries, mut asked) = (Vec::new(), Vec::new(), BTreeSet::new());
        for (index, action) in scene.action.iter().enumerate() {
            let subject = action.joint.as_ref().unwrap_or(&action.body);
            let (checked, key) = (Action::new(file, &mut stage, action), format_args!("action[{index}]"));
            actions.push(if subject.is_empty() { checked.under(key) } else { checked.about(key, subject) }?);
        }
        for (index, query) in scene.query.iter().enumerate() {
            let unique = ensure(asked.insert((query.tick, &query.name)), "name", "is used twice in one tick");
            let checked = unique.and_then(|()| Query::new(file, &stage, query));
            queries.push(checked.about(format_args!("query[{index}]"), &query.name)?);
        }
        actions.sort_by_key(|action| action.tick);
        queries.sort_by_key(|query| query.tick);
        let ticks = scene.ticks.unwrap_or(DEFAULT_TICKS);
        let warnings = reading.into_warnings();
        let mut runner =
            Self { stage, ticks, actions, queries, outcomes: Vec::new(), answers: BTreeMap::new(), warnings };
        runner.ask();
        Ok(runner)
    }

    /// Applies the actions that are due, advances by one tick, and asks the queries that are then due. It goes on
    /// past the scene's last tick.
    pub fn step(&mut self) {
        self.act();
        self.stage.world.step();
        self.ask();
    }

    /// Goes back or forward to a checkpoint of this scene's world, and asks the queries of that tick again.
    pub fn restore(&mut self, checkpoint: &Checkpoint<D>) {
        self.stage.world.restore(checkpoint);
        self.outcomes.clear();
        self.ask();
    }

    /// The [warnings](muro_levels::Level::warnings) of the scene's levels, each after its level's path.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// How many ticks the scene asks for.
    pub fn length(&self) -> u64 {
        self.ticks
    }

    /// Whether that many are done.
    pub fn is_done(&self) -> bool {
        self.stage.world.ticks() >= self.ticks
    }

    /// The world as it is now.
    pub fn world(&self) -> &World<D> {
        &self.stage.world
    }

    /// The world, to steer it between ticks. A body that is added has no name, and so is left out of the trace.
    pub fn world_mut(&mut self) -> &mut World<D> {
        &mut self.stage.world
    }

    /// The scene's name for a body.
    pub fn name_of(&self, id: BodyId) -> Option<&str> {
        self.stage.cast.name_of(id)
    }

    /// The bodies that a name stands for: one, or the parts of a 2D level, or all the copies of a body.
    pub fn ids_of(&self, name: &str) -> Vec<BodyId> {
        let actors = &self.stage.cast.actors[self.stage.cast.find(name).unwrap_or_default()];
        actors.iter().flat_map(|actor| &actor.members).map(|member| member.0).collect()
    }

    /// The id of the joint with this name. The world no longer has it once it has broken.
    pub fn joint_id(&self, name: &str) -> Option<JointId> {
        self.stage.cast.joints.iter().position(|own| own == name).map(|index| JointId(index as u64))
    }

    /// What happened in the last tick, in time order.
    pub fn events(&self) -> impl Iterator<Item = Event<'_>> {
        let Stage { world, cast, .. } = &self.stage;
        let outcomes = self.outcomes.iter().map(|own| Event {
            joint: own.joint.and_then(|id| cast.name_of_joint(id)),
            strength: own.blast.map(|blast| blast.strength),
            impulse: own.blast.map(|blast| blast.impulse.length()),
            normal: own.blast.and_then(|blast| blast.impulse.unit()).map(list),
            ..Event::new(
                cast,
                own.blast.map_or("refused", |_| "blast"),
                own.time,
                own.bodies.into_iter().flatten(),
                own.point,
            )
        });
        outcomes.chain(world.events().iter().map(|event| Event::of(world, cast, event)))
    }

    /// The answers to the queries of the last tick, by name.
    pub fn answers(&self) -> &BTreeMap<String, Answer> {
        &self.answers
    }

    /// The trace's line for the ticks that are done.
    pub fn trace_line(&self) -> Line<'_> {
        let world = self.world();
        let moving = world.bodies().filter(|body| body.kind() != BodyKind::Static);
        let bodies: BTreeMap<_, _> =
            moving.filter_map(|body| Some((self.name_of(body.id())?, State::of(world, body)))).collect();
        Line {
            tick: world.ticks(),
            time: world.time(),
            hash: format!("{:016x}", world.state_hash()),
            bodies,
            joints: world
                .joints()
                .filter_map(|joint| Some((self.stage.cast.name_of_joint(joint.id())?, JointState::of(joint))))
                .collect(),
            events: self.events().collect(),
            queries: &self.answers,
        }
    }

    fn act(&mut self) {
        let Stage { world, cast, .. } = &mut self.stage;
        self.outcomes.clear();
        let time = world.time();
        let refusal = || Outcome { time, blast: None, bodies: None, point: Vector::ZERO, joint: None };
        for action in due(&self.actions, world.ticks(), |action| action.tick) {
            if let Some(change) = action.joint.as_ref().filter(|change| change.apply(world).is_err()) {
                self.outcomes.push(Outcome { joint: Some(change.id), ..refusal() });
            }
            if let Some(change) = &action.world {
                let point = change.centre();
                let of_blast =
                    |blast: Blast<D>| Outcome { blast: Some(blast), bodies: Some([blast.body; 2]), point, ..refusal() };
                match change.apply(world, cast) {
                    Ok(blasts) => self.outcomes.extend(blasts.into_iter().map(of_blast)),
                    Err(_) => self.outcomes.push(Outcome { point, ..refusal() }),
                }
            }
            for actor in &cast.actors[action.actors.clone()] {
                let Err(refused) = action.apply(world, actor) else { continue };
                let id = actor.members[0].0;
                let point = world.body(id).map(|body| body.position()).unwrap_or_default();
                self.outcomes.push(Outcome { bodies: Some([id, refused.obstacle.unwrap_or(id)]), point, ..refusal() });
            }
        }
    }

    pub(crate) fn ask(&mut self) {
        self.answers.clear();
        for query in due(&self.queries, self.stage.world.ticks(), |query| query.tick) {
            let answer =
                query.ask(&mut self.stage).unwrap_or_else(|error| Answer::Refused { error: error.to_string() });
            self.answers.insert(query.name.clone(), answer);
        }
    }
}

/// The items of a sorted list that belong to `tick`.
fn due<T>(items: &[T], tick: u64, tick_of: impl Fn(&T) -> u64) -> &[T] {
    &items[items.partition_point(|item| tick_of(item) < tick)..items.partition_point(|item| tick_of(item) <= tick)]
}
