//! From a scene to a world. Bodies are taken in the order of their names, so that their order in the file decides
//! nothing, not even which mistake is reported.

pub(crate) mod body;
pub(crate) mod collider;
mod copies;
pub(crate) mod decompose;
pub(crate) mod grids;
pub(crate) mod hitbox;
pub(crate) mod joint;
pub(crate) mod layers;
mod settings;
pub(crate) mod shape;
pub(crate) mod values;

use std::ops::Range;

use muro::{BodyDef, BodyId, Error, Filter, Pose, Shape, Vector, World};

use crate::SceneDim;
use crate::cast::Cast;
use crate::file::Reading;
use crate::format::{self, Kind};
use crate::mistake::{Locate, Mistake, Result, ensure, needed, optional};
use copies::{Layout, Random};
use layers::Layers;
use shape::{Levels, Piece};
use values::{corners, not_negative, pose, vector};

const MOST_BODIES: usize = 1_000_000;
/// Copies that ignore each other take time and memory by the square of their number.
const MOST_IGNORED: usize = 1_000_000;
/// Bodies in one place take time and memory by the square of their number.
const MOST_PILED: f64 = 100.0;
/// How many places are tried for each copy of a scatter.
const SCATTER_TRIES: usize = 1000;
const BOUNDS: &str = "bounds";

/// A scene's world before its first tick, and the meaning of its names.
#[derive(Debug)]
pub(crate) struct Stage<D: SceneDim> {
    pub world: World<D>,
    pub cast: Cast<D>,
    pub layers: Layers,
    /// Of bodies, colliders and hitboxes.
    count: usize,
    /// How many pairs of bodies ignore each other, counted from each side that says so.
    ignored: usize,
}

/// One `[[body]]`, checked and ready to be added.
struct Entry<'a, D: SceneDim> {
    index: usize,
    body: &'a format::Body,
    pieces: Vec<(Piece<D>, BodyDef<D>)>,
    /// Its solid colliders, in its own frame.
    solids: Vec<Shape<D>>,
    layout: Layout<D>,
    actors: Range<usize>,
}

impl<D: SceneDim> Stage<D> {
    pub fn new(file: &Reading<'_>, threads: usize) -> Result<Self> {
        let scene = file.scene();
        ensure(scene.dimensions == D::N, "dimensions", format_args!("must be {} here", D::N))?;
        let given = scene.world.clone().unwrap_or_else(format::World::new);
        let settings = settings::settings::<D>(&given).under("world")?.threads(threads);
        let world = World::with_settings(settings).map_err(|error| Mistake::in_table(&given, error)).under("world")?;
        let mut stage = Self { world, cast: Cast::default(), layers: Layers::of(scene)?, count: 0, ignored: 0 };
        stage.cast.colliders = collider::names(scene);
        optional!(given.bounds, |bounds| stage.add_bounds(bounds)).under("world")?;

        let mut bodies: Vec<_> = scene.body.iter().enumerate().collect();
        bodies.sort_by_key(|(_, body)| &body.name);
        let (mut entries, mut levels) = (Vec::new(), Levels::new());
        for (index, body) in bodies {
            let entry = stage.prepare(file, index, body, &mut levels);
            entries.push(entry.about(format_args!("body[{index}]"), &body.name)?);
        }
        // Walls come first, so that it is the mover that has no room. Scattered bodies take the room that is left.
        entries.sort_by_key(|entry| {
            (entry.body.scatter.is_some(), matches!(entry.body.kind, Kind::Dynamic | Kind::Character))
        });
        for entry in &entries {
            stage.add(entry).about(format_args!("body[{}]", entry.index), &entry.body.name)?;
        }
        hitbox::attach_all(file, &mut stage)?;
        joint::add_all(scene, &mut stage)?;
        // Otherwise tick 0 would be recorded after its actions.
        stage.world.restart_history();
        Ok(stage)
    }

    fn add_bounds(&mut self, bounds: &[Vec<f64>; 2]) -> Result<()> {
        let [min, max] = corners::<D>(bounds)?;
        self.cast.add(BOUNDS.into(), [Vector::ZERO].into_iter())?;
        let walls = BodyDef::fixed(Shape::room(min, max)?).layers(u64::MAX).report_contacts(true);
        self.world.add(walls.id(self.cast.actors[0].members[0].0))?;
        Ok(())
    }

    fn prepare<'a>(
        &mut self,
        file: &Reading<'_>,
        index: usize,
        body: &'a format::Body,
        levels: &mut Levels<D>,
    ) -> Result<Entry<'a, D>> {
        ensure(!body.name.is_empty(), "name", "must not be empty")?;
        let pieces = match body.kind {
            _ if body.shape.is_none() && !(body.hitbox.is_empty() && body.collider.is_empty()) => {
                vec![Piece::of(Shape::point())]
            }
            Kind::Static => needed!(body.shape, |shape| shape::shared_pieces(file, shape, levels))?,
            _ => vec![needed!(body.shape, |shape| shape::single_piece(file, shape))?],
        };
        let fittings = collider::of_body(file, self, body, &pieces)?;
        let solids: Vec<_> = fittings.iter().filter_map(|fitting| fitting.solid.clone()).collect();
        let (layout, first) = (Layout::of(body)?, self.cast.actors.len());
        let own = layout.count().saturating_mul(pieces.len() + fittings.len() + body.hitbox.len());
        self.count = self.count.saturating_add(own);
        ensure(self.count <= MOST_BODIES, "", "a scene can have at most 1,000,000 bodies, colliders and hitboxes")?;
        let bounds = solids.iter().fold(pieces[0].shape.bounds(), |all, own| all.union(&own.bounds()));
        let pile = if body.kind == Kind::Static { 1.0 } else { layout.pile(bounds.half() * 2.0) };
        ensure(pile <= MOST_PILED, "grid.spacing", format_args!("puts over {MOST_PILED} copies in one place"))?;
        let (actors, offsets) = (first..first + layout.count(), || pieces.iter().map(|piece| piece.offset));
        if let Layout::Single = layout {
            self.cast.add(body.name.clone(), offsets())?;
        } else {
            self.cast.claim(&body.name, actors.clone())?;
            (0..layout.count()).try_for_each(|copy| self.cast.add(format!("{}.{copy}", body.name), offsets()))?;
        }
        let define = |(member, piece): (usize, Piece<D>)| -> Result<_> {
            let def = body::define(file, &self.layers, body, piece.shape.clone())?;
            let def = piece.one_way.into_iter().fold(def, BodyDef::one_way);
            let def = if piece.sensor { def.sensor(true) } else { def };
            let own = fittings.iter().filter(|fitting| fitting.member == member);
            Ok((piece, own.fold(def, |def, fitting| def.collider(fitting.def.clone()))))
        };
        let pieces = pieces.into_iter().enumerate().map(define).collect::<Result<_>>()?;
        Ok(Entry { index, body, pieces, solids, layout, actors })
    }

    /// The bodies that some actors are to ignore.
    pub fn ignored_by(&mut self, actors: Range<usize>, names: &[String]) -> Result<Vec<BodyId>> {
        let (ids, own) = (self.cast.ids_of(names)?, &self.cast.actors[actors]);
        ensure(!matches!(own, [only] if ids.contains(&only.members[0].0)), "", "a body cannot ignore itself")?;
        let members = own.len() * own.first().map_or(0, |actor| actor.members.len());
        self.ignored = self.ignored.saturating_add(members.saturating_mul(ids.len()));
        ensure(
            self.ignored <= MOST_IGNORED,
            "",
            "a scene can have at most 1,000,000 ignored pairs: use `group` or layers",
        )?;
        Ok(ids)
    }

    fn add(&mut self, entry: &Entry<D>) -> Result<()> {
        let body = entry.body;
        let origin = pose::<D>(&body.position, &body.rotation)?;
        let velocity = optional!(body.velocity, vector::<D>)?.unwrap_or(Vector::ZERO);
        let speed = optional!(body.random_speed, not_negative)?;
        let within = optional!(body.within, not_negative)?;
        let ignored = self.ignored_by(entry.actors.clone(), &body.ignore).under("ignore")?;
        let mut random = Random::new(body.seed.unwrap_or(0), &body.name);
        for (copy, actor) in entry.actors.clone().enumerate() {
            let pose = self.find_place(entry, origin, copy, &mut random)?;
            let velocity = speed.map_or(velocity, |speed| velocity + random.direction(entry.layout.spread()) * speed);
            for ((piece, def), &(id, offset)) in entry.pieces.iter().zip(&self.cast.actors[actor].members) {
                let def = def.clone().id(id).pose(Pose { position: pose.apply(offset), ..pose }).velocity(velocity);
                let def = ignored.iter().copied().filter(|&other| other != id).fold(def, BodyDef::ignore);
                let def = if body.streamed == Some(true) { def.streamed(id) } else { def };
                self.cast.kinds.extend((!piece.kinds.is_empty()).then(|| (id, piece.kinds.clone())));
                let added = match (body.enabled, within) {
                    (_, Some(within)) => self.world.add_near(def, within).map(drop),
                    (Some(false), _) => self.world.add_forced(def).and_then(|id| self.world.set_enabled(id, false)),
                    _ => self.world.add(def).map(drop),
                };
                added.map_err(|error| explain(&self.cast, body, error))?;
            }
        }
        Ok(())
    }

    fn find_place(&self, entry: &Entry<D>, origin: Pose<D>, copy: usize, random: &mut Random) -> Result<Pose<D>> {
        // A point moves as a small ball, which needs room too.
        let around = Shape::ball(1e-3 * self.world.units_per_metre())?;
        for _ in 0..SCATTER_TRIES {
            let pose = Pose { position: origin.position + entry.layout.place(copy, random), ..origin };
            let own = entry.pieces.iter().map(|(piece, _)| (&piece.shape, piece.offset));
            let mut shapes = own.chain(entry.solids.iter().map(|shape| (shape, Vector::ZERO)));
            let is_free = |(shape, offset): (&Shape<D>, D::Vector)| {
                let shape = if shape.bounds().half() == Vector::ZERO { &around } else { shape };
                let pose = Pose { position: pose.apply(offset), ..pose };
                self.world.overlapping(shape, pose, Filter::new()).is_ok_and(|found| found.is_empty())
            };
            if entry.body.scatter.is_none() || shapes.all(is_free) {
                return Ok(pose);
            }
        }
        Err(Mistake::new("scatter", format!("there is room for only {copy} of {}", entry.layout.count())))
    }
}

fn explain<D: SceneDim>(cast: &Cast<D>, body: &format::Body, error: Error) -> Mistake {
    let Error::NoRoom { body: own, obstacle, .. } = error else { return Mistake::in_table(body, error) };
    let [own, obstacle] = [own, obstacle].map(|id| cast.name_of(id).unwrap_or_default());
    let subject = if own == body.name { "it".into() } else { format!("its copy `{own}`") };
    let near = body.within.map_or(String::new(), |within| format!(" within {within}"));
    Mistake::new("position", format!("there is no room{near}: {subject} would start inside `{obstacle}`"))
}
