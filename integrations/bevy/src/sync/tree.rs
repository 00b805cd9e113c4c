//! Poses and ownership in the entity hierarchy.
//!
//! Poses come from chains of `Transform`s. `GlobalTransform` is a frame late, and interpolated.

use super::joints::Pivot;
use crate::dim::{lift_rotation, lower_rotation};
use crate::rollback::Serial;
use crate::{Collider, Convert, Dim, Hitbox, RigidBody, Sensor, TileCollider};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::{Quat, Vec3};
use bevy_transform::components::Transform;
use muro::glam::{DAffine3, DMat3, DQuat};
use muro::{Pose, Rotation, TileKind};

/// No walk goes further up or down, so that a hierarchy with a cycle cannot hang it.
pub(crate) const DEEPEST: usize = 1000;

pub(crate) fn affine(transform: &Transform) -> DAffine3 {
    Frame::of(transform).map
}

/// Where an entity is. The rotation is kept apart, since a mirrored map does not determine it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub map: DAffine3,
    pub rotation: DQuat,
}

impl Frame {
    fn of(transform: &Transform) -> Self {
        let rotation = transform.rotation.to_engine().normalize();
        let (scale, translation) = (transform.scale.to_engine(), transform.translation.to_engine());
        Self { map: DAffine3::from_scale_rotation_translation(scale, rotation, translation), rotation }
    }

    /// The frame of an entity that has `local` within `parent`.
    pub fn within(parent: Option<&Self>, local: &Transform) -> Self {
        let own = Self::of(local);
        parent.map_or(own, |parent| Self { map: parent.map * own.map, rotation: parent.rotation * own.rotation })
    }

    /// The pose of a body here. One that never turns is upright.
    pub fn pose<D: Dim>(&self, turns: bool) -> Pose<D> {
        let rotation = if turns { lower_rotation::<D>(self.rotation) } else { Rotation::IDENTITY };
        Pose { position: D::lower(self.map.translation), rotation }
    }

    /// What is left of the map without its translation and its rotation in `D`: the scale, mostly.
    pub fn stretch<D: Dim>(&self) -> DMat3 {
        DMat3::from_quat(lift_rotation::<D>(lower_rotation::<D>(self.rotation)).inverse()) * self.map.matrix3
    }
}

/// `local`, changed to put a body at `pose`. Its scale stays, and in 2D its depth and any flip.
pub(crate) fn local_at<D: Dim>(pose: Pose<D>, turns: bool, parent: Option<&Frame>, local: &Transform) -> Transform {
    let (mut position, mut rotation) = (D::lift(pose.position), lift_rotation::<D>(pose.rotation));
    if D::N == 2 {
        let old = Frame::within(parent, local);
        position.z = old.map.translation.z;
        rotation = rotation * lift_rotation::<D>(lower_rotation::<D>(old.rotation)).inverse() * old.rotation;
    }
    if let Some(parent) = parent {
        let mut map = parent.map;
        if D::N == 2 {
            // A sprite's scale in depth may well be zero.
            map.matrix3.z_axis = DMat3::IDENTITY.z_axis;
        }
        (position, rotation) = (map.inverse().transform_point3(position), parent.rotation.inverse() * rotation);
    }
    let (mut translation, rotation) = (Vec3::from_engine(position), Quat::from_engine(rotation));
    if D::N == 2 {
        translation.z = local.translation.z;
    }
    // A parent with a scale of zero has no inverse.
    Transform {
        translation: if translation.is_finite() { translation } else { local.translation },
        rotation: if turns && rotation.is_finite() { rotation } else { local.rotation },
        scale: local.scale,
    }
}

/// The hierarchy, with its `Transform`s.
#[derive(SystemParam)]
pub(crate) struct Tree<'w, 's> {
    pub transforms: Query<'w, 's, &'static mut Transform, Allow<Disabled>>,
    parents: Query<'w, 's, &'static ChildOf, Allow<Disabled>>,
    children: Query<'w, 's, &'static Children>,
    pub order: Order<'w, 's>,
}

/// The order in which entities are given to the engine, whose results depend on the ids that it hands out.
#[derive(SystemParam)]
pub(crate) struct Order<'w, 's>(Query<'w, 's, &'static Serial, Allow<Disabled>>);

impl Order<'_, '_> {
    /// An entity has one if the app can roll back, after which entities get other ids than they did before.
    pub fn serial(&self, entity: Entity) -> Option<Serial> {
        self.0.get(entity).ok().copied()
    }

    pub fn of(&self, entity: Entity) -> impl Ord + use<> {
        (self.serial(entity), entity.index_u32(), entity)
    }
}

impl Tree<'_, '_> {
    /// The entities above one, the nearest first.
    pub fn ancestors(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        self.parents.iter_ancestors(entity).take(DEEPEST)
    }

    pub fn children(&self, entity: Entity) -> &[Entity] {
        self.children.get(entity).map_or(&[], |children| children)
    }

    pub fn local(&self, entity: Entity) -> Transform {
        self.transforms.get(entity).copied().unwrap_or_default()
    }

    pub fn parent_frame(&self, entity: Entity) -> Option<Frame> {
        let frames = self.ancestors(entity).map(|ancestor| Frame::of(&self.local(ancestor)));
        frames.reduce(|inner, outer| Frame { map: outer.map * inner.map, rotation: outer.rotation * inner.rotation })
    }

    pub fn frame(&self, entity: Entity) -> Frame {
        Frame::within(self.parent_frame(entity).as_ref(), &self.local(entity))
    }

    /// The map from an entity's frame to that of `top`, which is the entity or above it.
    pub fn relative(&self, entity: Entity, top: Entity) -> DAffine3 {
        let below = std::iter::once(entity).chain(self.ancestors(entity)).take_while(|&step| step != top);
        below.fold(DAffine3::IDENTITY, |inner, step| affine(&self.local(step)) * inner)
    }
}

/// What an entity is to the engine.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Part {
    Nothing,
    /// A body, perhaps below a [`RigidBody`], its anchor.
    Body {
        kind: RigidBody,
        anchor: Option<Entity>,
    },
    /// A collider or hitbox of that body.
    Of(Entity),
}

type Marks<D> = (Option<&'static RigidBody>, Option<&'static Collider<D>>, Has<Hitbox<D>>, Has<Sensor>);

/// The components that decide what an entity is.
#[derive(SystemParam)]
pub(crate) struct Parts<'w, 's, D: Dim> {
    marks: Query<'w, 's, Marks<D>>,
    pivots: Query<'w, 's, (), With<Pivot<D>>>,
    tiles: Query<'w, 's, &'static TileCollider>,
}

impl<D: Dim> Parts<'_, '_, D> {
    pub fn kind(&self, entity: Entity) -> Option<RigidBody> {
        self.marks.get(entity).ok()?.0.copied()
    }

    pub fn collider(&self, entity: Entity) -> Option<&Collider<D>> {
        self.marks.get(entity).ok()?.1
    }

    pub fn tile_kind(&self, entity: Entity) -> Option<TileKind> {
        self.tiles.get(entity).ok().map(|tiles| tiles.0)
    }

    /// Whether it has a [`Collider`] or a [`TileCollider`].
    pub fn is_collider(&self, entity: Entity) -> bool {
        self.collider(entity).is_some() || self.tiles.contains(entity)
    }

    pub fn has_hitbox(&self, entity: Entity) -> bool {
        self.marks.get(entity).is_ok_and(|marks| marks.2)
    }

    /// Whether it is a wall that a joint has named.
    pub fn is_pivot(&self, entity: Entity) -> bool {
        self.pivots.contains(entity) && self.kind(entity).is_some_and(|kind| !kind.has_mass())
    }

    /// The nearest entity above that has a [`RigidBody`].
    pub fn anchor(&self, tree: &Tree, entity: Entity) -> Option<(Entity, RigidBody)> {
        tree.ancestors(entity).find_map(|above| Some((above, self.kind(above)?)))
    }

    /// A static body's colliders stay bodies of their own, so that each keeps its layers and its kind of shape. So
    /// does a grid that a moving body carries as a sensor, since the engine's further colliders cannot be grids.
    pub fn part(&self, tree: &Tree, entity: Entity) -> Part {
        let Ok((own, collider, hitbox, sensor)) = self.marks.get(entity) else { return Part::Nothing };
        if let Some(&kind) = own {
            return Part::Body { kind, anchor: None };
        }
        if collider.is_none() && self.tiles.contains(entity) {
            let grid = tree.ancestors(entity).next().filter(|&parent| self.collider(parent).is_some());
            return match grid.map(|grid| (grid, self.part(tree, grid))) {
                Some((_, Part::Of(body)) | (body, Part::Body { .. })) => Part::Of(body),
                // It is refused as a body.
                _ => Part::Body { kind: RigidBody::Static, anchor: None },
            };
        }
        if collider.is_none() && !hitbox {
            return Part::Nothing;
        }
        let above = self.anchor(tree, entity);
        let body = |kind| Part::Body { kind, anchor: above.map(|above| above.0) };
        match (collider, above) {
            (Some(_), None | Some((_, RigidBody::Static))) => body(RigidBody::Static),
            (Some(own), Some(_)) if sensor && own.is_grid() => body(RigidBody::Animated),
            (_, Some((anchor, _))) => Part::Of(anchor),
            (None, None) => body(RigidBody::Animated),
        }
    }

    /// The body that carries an entity's hitbox.
    pub fn carrier(&self, tree: &Tree, entity: Entity) -> Entity {
        match self.part(tree, entity) {
            Part::Of(body) | Part::Body { anchor: Some(body), .. } => body,
            _ => entity,
        }
    }

    /// A body's entity and those below it, down to the next [`RigidBody`].
    pub fn family(&self, tree: &Tree, body: Entity) -> Vec<Entity> {
        let (mut family, mut next) = (vec![body], 0);
        if self.kind(body).is_none() {
            family.extend(tree.children(body).iter().filter(|&&child| self.tiles.contains(child)));
        }
        // A cycle leads back to the body, which has a `RigidBody` and so is not listed again.
        while next < family.len() && self.kind(body).is_some() {
            let children = tree.children(family[next]).iter().copied();
            family.extend(children.filter(|&child| self.kind(child).is_none()));
            next += 1;
        }
        family
    }
}
