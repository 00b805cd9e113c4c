//! What a game does with hitboxes.

use super::World;
use super::dim::Dim;
use crate::base::{BodyId, Error, HitboxId};
use crate::observe::{Animation, Attached, Hitbox, HitboxDef, Keyframe, Timeline};
use muro_geometry::Pose;

impl<D: Dim> World<D> {
    /// Attaches a hitbox or a hurtbox to a body of any kind. It goes when the body is removed.
    pub fn add_hitbox(&mut self, body: BodyId, def: HitboxDef<D>) -> Result<HitboxId, Error> {
        self.slot(body)?;
        let boxes = &mut self.state.hitboxes;
        let place = boxes.next_ids.binary_search_by_key(&body, |next| next.body);
        let id = place.map_or(HitboxId { body, number: 0 }, |index| boxes.next_ids[index]);
        let number = id.number.checked_add(1).ok_or(Error::HITBOX_NUMBERS_USED_UP)?;
        let attached = def.build(id, self.state.ticks)?;
        match place {
            Ok(index) => boxes.next_ids[index].number = number,
            Err(index) => boxes.next_ids.insert(index, HitboxId { body, number }),
        }
        boxes.list.insert(boxes.list.partition_point(|other| other.id < id), attached);
        Ok(id)
    }

    /// Takes a box off its body.
    pub fn remove_hitbox(&mut self, id: HitboxId) -> Result<(), Error> {
        let index = self.hitbox_index(id)?;
        self.state.hitboxes.list.remove(index);
        self.state.hitboxes.rearm(id);
        Ok(())
    }

    /// The box with this id.
    pub fn hitbox(&self, id: HitboxId) -> Result<Hitbox<'_, D>, Error> {
        Ok(self.hitbox_now(&self.state.hitboxes.list[self.hitbox_index(id)?]))
    }

    /// Every hitbox and hurtbox, in order of id.
    pub fn hitboxes(&self) -> impl ExactSizeIterator<Item = Hitbox<'_, D>> {
        self.state.hitboxes.list.iter().map(|own| self.hitbox_now(own))
    }

    /// Starts an animation from its time zero, as a new swing. The box jumps to where the animation begins.
    pub fn play_hitbox(&mut self, id: HitboxId, animation: &Animation<D>) -> Result<(), Error> {
        self.set_timeline(id, Timeline::Played(animation.clone()))?;
        self.state.hitboxes.rearm(id);
        Ok(())
    }

    /// Has a box sweep to a pose in its body's frame, and to a scale, during the next tick, and stay there. This ends
    /// any animation. Call it every tick with the pose from the game's own animation system.
    pub fn set_hitbox_target(&mut self, id: HitboxId, pose: impl Into<Pose<D>>, scale: f64) -> Result<(), Error> {
        let own = &self.state.hitboxes.list[self.hitbox_index(id)?];
        let tick_rate = self.state.settings.tick_rate;
        let to = Keyframe::new(1.0 / tick_rate).pose(pose).scale(scale).checked()?;
        let (pose, scale, _) = own.timeline.at((self.state.ticks - own.started) as f64 / tick_rate);
        self.set_timeline(id, Timeline::Posed([Keyframe { time: 0.0, pose, scale }, to]))
    }

    /// Puts a box at a pose in its body's frame, and at a scale, without sweeping there. This ends any animation.
    pub fn set_hitbox_pose(&mut self, id: HitboxId, pose: impl Into<Pose<D>>, scale: f64) -> Result<(), Error> {
        self.set_timeline(id, Timeline::Posed([Keyframe::new(0.0).pose(pose).scale(scale).checked()?; 2]))
    }

    /// Switches a box on or off. One that is off still moves, but meets nothing. Switching it back on begins a new
    /// swing.
    pub fn set_hitbox_active(&mut self, id: HitboxId, active: bool) -> Result<(), Error> {
        let index = self.hitbox_index(id)?;
        if std::mem::replace(&mut self.state.hitboxes.list[index].active, active) != active {
            self.state.hitboxes.rearm(id);
        }
        Ok(())
    }

    /// Changes a box's team.
    pub fn set_hitbox_team(&mut self, id: HitboxId, team: Option<u32>) -> Result<(), Error> {
        let index = self.hitbox_index(id)?;
        self.state.hitboxes.list[index].rules.team = team;
        Ok(())
    }

    /// Begins a new swing where a hitbox is: it may hit every target again, even if it was blocked or parried.
    pub fn rearm(&mut self, id: HitboxId) -> Result<(), Error> {
        self.hitbox_index(id)?;
        self.state.hitboxes.rearm(id);
        Ok(())
    }

    fn set_timeline(&mut self, id: HitboxId, timeline: Timeline<D>) -> Result<(), Error> {
        let index = self.hitbox_index(id)?;
        let own = &mut self.state.hitboxes.list[index];
        own.timeline = timeline;
        own.started = self.state.ticks;
        // A timeline counts its swings from zero, and the one under way goes on.
        let marks = &mut self.state.hitboxes.marks;
        let range = marks.partition_point(|mark| mark.hitbox < id)..marks.partition_point(|mark| mark.hitbox <= id);
        marks[range.clone()].iter_mut().for_each(|mark| mark.swing = 0);
        marks[range].sort_unstable();
        Ok(())
    }

    fn hitbox_index(&self, id: HitboxId) -> Result<usize, Error> {
        self.state.hitboxes.list.binary_search_by_key(&id, |own| own.id).map_err(|_| Error::NoSuchHitbox(id))
    }

    fn hitbox_now<'w>(&self, own: &'w Attached<D>) -> Hitbox<'w, D> {
        let body = &self.bodies[self.bodies.slot(own.id.body).expect("a box goes with its body") as usize];
        let seen = own.seen(&body.pose, self.state.ticks as f64, self.state.settings.tick_rate);
        Hitbox { active: seen.active && body.enabled, ..seen }
    }
}
