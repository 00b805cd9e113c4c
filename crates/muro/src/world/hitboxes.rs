//! What a game does with hitboxes.

use super::World;
use super::dim::Dim;
use crate::base::{BodyId, Error, HitboxId};
use crate::observe::{Animation, Attached, Hitbox, HitboxDef, Keyframe, Timeline};
use muro_geometry::Pose;

impl<D: Dim> World<D> {
    /// Attaches a hitbox or a hurtbox to a body of any kind. It goes when the body is removed.
    pub fn add_hitbox(&mut self, body: BodyId, def: HitboxDef<D>) -> Result<HitboxId, Error> {
        if self.body(body)?.streamed {
            return Err(Error::STREAMED_WITH_ATTACHMENTS);
        }
        let boxes = &mut self.state.hitboxes;
        let id = HitboxId { body, number: boxes.next_numbers.get(body).map_or(0, |next| next.1) };
        let next = id.number.checked_add(1).ok_or(Error::HITBOX_NUMBERS_USED_UP)?;
        boxes.list.insert(def.build(id, self.state.ticks)?);
        boxes.next_numbers.insert((body, next));
        Ok(id)
    }

    /// Takes a box off its body.
    pub fn remove_hitbox(&mut self, id: HitboxId) -> Result<(), Error> {
        self.attached(id)?;
        self.state.hitboxes.list.remove(id);
        self.state.hitboxes.rearm(id);
        Ok(())
    }

    /// The box with this id.
    pub fn hitbox(&self, id: HitboxId) -> Result<Hitbox<'_, D>, Error> {
        Ok(self.hitbox_now(self.attached(id)?))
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
        let own = self.attached(id)?;
        let tick_rate = self.state.tempo.rate;
        let to = Keyframe::new(1.0 / tick_rate).pose(pose).scale(scale).checked()?;
        let (pose, scale, _) = own.timeline.at(own.seconds(self.state.ticks as f64, tick_rate));
        self.set_timeline(id, Timeline::Posed([Keyframe { time: 0.0, pose, scale }, to]))
    }

    /// Puts a box at a pose in its body's frame, and at a scale, without sweeping there. This ends any animation.
    pub fn set_hitbox_pose(&mut self, id: HitboxId, pose: impl Into<Pose<D>>, scale: f64) -> Result<(), Error> {
        self.set_timeline(id, Timeline::Posed([Keyframe::new(0.0).pose(pose).scale(scale).checked()?; 2]))
    }

    /// Switches a box on or off. One that is off still moves, but meets nothing. Switching it back on begins a new
    /// swing.
    pub fn set_hitbox_active(&mut self, id: HitboxId, active: bool) -> Result<(), Error> {
        if std::mem::replace(&mut self.attached_mut(id)?.active, active) != active {
            self.state.hitboxes.rearm(id);
        }
        Ok(())
    }

    /// Changes a box's team.
    pub fn set_hitbox_team(&mut self, id: HitboxId, team: Option<u32>) -> Result<(), Error> {
        self.attached_mut(id)?.rules.team = team;
        Ok(())
    }

    /// Changes the game's own number for a box.
    pub fn set_hitbox_user_data(&mut self, id: HitboxId, user_data: u64) -> Result<(), Error> {
        self.attached_mut(id)?.user_data = user_data;
        Ok(())
    }

    /// Begins a new swing where a hitbox is: it may hit every target again, even if it was blocked or parried.
    pub fn rearm(&mut self, id: HitboxId) -> Result<(), Error> {
        self.attached(id)?;
        self.state.hitboxes.rearm(id);
        Ok(())
    }

    fn set_timeline(&mut self, id: HitboxId, timeline: Timeline<D>) -> Result<(), Error> {
        let ticks = self.state.ticks;
        let own = self.attached_mut(id)?;
        own.timeline = timeline;
        own.started = ticks;
        own.head_start = 0.0;
        // A timeline counts its swings from zero, and the one under way goes on.
        let range = self.state.hitboxes.marks_of(id);
        let marks = &mut self.state.hitboxes.marks;
        marks[range.clone()].iter_mut().for_each(|mark| mark.swing = 0);
        marks[range].sort_unstable();
        Ok(())
    }

    fn attached(&self, id: HitboxId) -> Result<&Attached<D>, Error> {
        self.state.hitboxes.list.get(id).ok_or(Error::NoSuchHitbox(id))
    }

    fn attached_mut(&mut self, id: HitboxId) -> Result<&mut Attached<D>, Error> {
        self.state.hitboxes.list.get_mut(id).ok_or(Error::NoSuchHitbox(id))
    }

    fn hitbox_now<'w>(&self, own: &'w Attached<D>) -> Hitbox<'w, D> {
        let body = &self.bodies[self.bodies.slot(own.id.body).expect("a box goes with its body") as usize];
        let seen = own.seen(&body.pose, self.state.ticks as f64, self.state.tempo.rate);
        Hitbox { active: seen.active && body.enabled, ..seen }
    }
}
