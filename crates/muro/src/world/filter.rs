//! What a query sees.

use crate::base::{BodyId, ColliderId};
use crate::body::Member;
use muro_geometry::Dim;

/// Which bodies a query sees. By default, every enabled body that is not a sensor. Each method replaces what an
/// earlier call of it set.
///
/// ```
/// use muro::d2::{BodyDef, Filter, Shape, World};
///
/// let mut world = World::new();
/// let shooter = world.add(BodyDef::character(Shape::ball(0.5)?))?;
/// let target = world.add(BodyDef::fixed(Shape::ball(0.5)?).at([9.0, 0.0]))?;
/// let hit = world.cast_ray([0.0, 0.0], [1.0, 0.0], 100.0, Filter::new().except(shooter))?;
/// assert_eq!(hit.map(|hit| hit.body), Some(target));
/// # Ok::<(), muro::Error>(())
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct Filter<'a> {
    layers: u64,
    pub(super) sensors: bool,
    pub(super) leaves_overlaps: bool,
    pub(super) passes_one_way: bool,
    pub(super) skips_touching: bool,
    except: Option<BodyId>,
    except_all: &'a [BodyId],
    test: Option<&'a (dyn Fn(BodyId) -> bool + Sync)>,
    collider_test: Option<&'a (dyn Fn(ColliderId) -> bool + Sync)>,
}

impl std::fmt::Debug for Filter<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("Filter");
        fields.field("layers", &self.layers).field("sensors", &self.sensors).field("except", &self.except);
        fields.finish_non_exhaustive()
    }
}

impl Default for Filter<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl<'a> Filter<'a> {
    /// Every enabled body that is not a sensor.
    pub const fn new() -> Self {
        Self {
            layers: u64::MAX,
            sensors: false,
            leaves_overlaps: false,
            passes_one_way: false,
            skips_touching: false,
            except: None,
            except_all: &[],
            test: None,
            collider_test: None,
        }
    }

    /// Only bodies and colliders on one of these layers.
    pub fn layers(self, layers: u64) -> Self {
        Self { layers, ..self }
    }

    /// Sensors too.
    pub fn sensors(self, sensors: bool) -> Self {
        Self { sensors, ..self }
    }

    /// Not this body, such as the one that shoots. For several, see [`Self::except_all`].
    pub fn except(self, id: BodyId) -> Self {
        Self { except: Some(id), ..self }
    }

    /// None of these bodies.
    pub fn except_all(self, ids: &'a [BodyId]) -> Self {
        Self { except_all: ids, ..self }
    }

    /// Only bodies that pass a test.
    pub fn only(self, test: &'a (dyn Fn(BodyId) -> bool + Sync)) -> Self {
        Self { test: Some(test), ..self }
    }

    /// Only those of the bodies' shapes that pass a test. A body's own shape has the number 0. Hurtboxes are not asked about.
    pub fn only_colliders(self, test: &'a (dyn Fn(ColliderId) -> bool + Sync)) -> Self {
        Self { collider_test: Some(test), ..self }
    }

    /// Lets a cast leave what it starts in, which is otherwise hit at distance zero. A ray leaves every such piece. A shape leaves
    /// those that it goes no deeper into, and slides on over their neighbours, as a crate that has sunk into a floor of tiles.
    pub fn leave_overlaps(self, leaves_overlaps: bool) -> Self {
        Self { leaves_overlaps, ..self }
    }

    /// Has a cast meet a one-way surface only from its solid side, as a body does.
    pub fn pass_one_way(self, passes_one_way: bool) -> Self {
        Self { passes_one_way, ..self }
    }

    /// Has a search for overlaps leave out what only touches: what overlaps by no more than a resting body may. That is 1 cm, or a
    /// quarter of the thinner shape's inradius if that is less.
    pub fn skip_touching(self, skips_touching: bool) -> Self {
        Self { skips_touching, ..self }
    }

    /// Whether it sees any of a body's shapes that it would by their layers.
    #[inline]
    pub(super) fn sees_body(&self, id: BodyId) -> bool {
        self.except != Some(id) && !self.except_all.contains(&id) && self.test.is_none_or(|test| test(id))
    }

    #[inline]
    pub(super) fn sees_layers(&self, layers: u64) -> bool {
        self.layers == u64::MAX || layers & self.layers != 0
    }

    #[inline]
    pub(super) fn sees_member<D: Dim>(&self, member: &Member<D>) -> bool {
        self.sees_layers(member.layers.own)
            && (self.sensors || !member.sensor)
            && self.collider_test.is_none_or(|test| test(member.id))
    }
}
