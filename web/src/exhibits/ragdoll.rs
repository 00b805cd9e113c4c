//! A ragdoll to drag about, and to throw at thin bars and down stairs.

use muro::D2;
use muro::d2::{BodyDef, BodyId, DVec2, Filter, JointDef, JointId, Pose, Ragdoll, RagdollDef, Settings, Shape};

use crate::engine::Engine;
use crate::exhibit::{About, Exhibit, Input, Knob, View, values};
use crate::ink::Ink;
use crate::panel::{Camera, Panel, Side, Tone};
use crate::sketch::Sketch;
use crate::{Result, ink, joints};

pub static ABOUT: About = About {
    id: "ragdoll",
    title: "A ragdoll to throw",
    story: "Pick the ragdoll up by any limb, and fling it down the stairs or at the bars, which are 2 cm thick. An arm \
         or a leg fits between two bars, but no bone passes through one.",
    action: Some("Throw"),
    drag: Some("pull the ragdoll about"),
    knobs: &[Knob::new("Throw speed", "m/s", [5.0, 200.0, 5.0], 30.0).live()],
    layers: &["outlines", "joints", "contacts", "normals", "paths"],
    ..About::GALLERY
};

const ROOM: DVec2 = DVec2::new(11.0, 4.6);
const CAMERA: Camera = Camera::Flat { min: [-0.15, -0.15], max: [ROOM.x + 0.15, ROOM.y + 0.15] };
const STAIRS: u32 = 8;
const STAIR: DVec2 = DVec2::new(0.32, 0.2);
const LANDING: f64 = 1.6;
/// The bars are seen end on, one above the other. Their gaps are wider than a thigh and narrower than the head.
const BARS_X: f64 = 9.0;
const BAR_RADIUS: f64 = 0.01;
const BAR_SPACING: f64 = 0.18;
/// Bars on their own, to hang the ragdoll over.
const PERCHES: [[f64; 2]; 3] = [[5.2, 1.2], [6.0, 3.6], [6.9, 1.0]];
const THROWN_AT: DVec2 = DVec2::new(BARS_X, 2.8);

const HEIGHT: f64 = 1.8;
const MASS: f64 = 70.0;
/// In N·m.
const JOINT_FRICTION: f64 = 1.0;
/// Places in the humanoid's list of bones.
const CHEST: usize = 1;
const HEAD: usize = 2;
const RIGHT_SHIN: usize = 10;
/// How far from a bone the pointer may be to take hold of it.
const GRAB_REACH: f64 = 0.6;
/// In newtons: about 15 times the ragdoll's weight.
const GRAB_FORCE: f64 = 10_000.0;

const DEMO_TICKS: u64 = 600;
/// The ticks at which the demo throws, takes hold of a leg, and lets go.
const DEMO_THROW: u64 = 10;
const DEMO_HOLD: std::ops::Range<u64> = 130..400;
/// Where the demo carries the leg to, and how far in a tick.
const DEMO_DROP: DVec2 = DVec2::new(2.3, 4.2);
const DEMO_STRIDE: f64 = 0.04;

#[derive(Clone)]
struct Playroom {
    engine: Engine<D2>,
    ragdoll: Ragdoll,
    grab: Option<JointId>,
    widest_gap: f64,
}

pub fn open(_: &[f64]) -> Result<Box<dyn Exhibit>> {
    let mut engine = Engine::new(Settings::new())?;
    engine.add_bounds(DVec2::ZERO, ROOM)?;
    for stair in (0..STAIRS).map(f64::from) {
        let corner = DVec2::new(LANDING + STAIR.x * stair, STAIR.y * (f64::from(STAIRS) - stair));
        engine.add_wall(Shape::aabb([0.0, corner.y - STAIR.y], corner)?)?;
    }
    for bar in bars() {
        engine.add(BodyDef::fixed(Shape::ball(BAR_RADIUS)?).at(bar))?;
    }
    let feet = Pose::at([LANDING - 0.3, STAIR.y * f64::from(STAIRS)]);
    let def = RagdollDef::humanoid(HEIGHT).pose(feet).mass(MASS).joint_friction(JOINT_FRICTION);
    let ragdoll = engine.add_ragdoll(&def, |_, bone| bone.report_contacts(true))?;
    Ok(Box::new(Playroom { engine, ragdoll, grab: None, widest_gap: 0.0 }))
}

fn bars() -> impl Iterator<Item = DVec2> {
    let heights = (1..).map(|bar| f64::from(bar) * BAR_SPACING).take_while(|&height| height < ROOM.y);
    heights.map(|height| DVec2::new(BARS_X, height)).chain(PERCHES.map(DVec2::from))
}

impl Playroom {
    fn middle_of(&self, bone: usize) -> Result<DVec2> {
        Ok(self.engine.body(self.ragdoll.bodies[bone])?.centre_of_mass())
    }

    /// Throws the ragdoll at the bars, carries it back by a leg, and drops it on the stairs. Gives the pointer and
    /// whether to throw.
    fn demo(&self) -> Result<(Option<DVec2>, bool)> {
        let tick = self.engine.ticks() % DEMO_TICKS;
        let pointer = match self.grab {
            _ if !DEMO_HOLD.contains(&tick) => None,
            Some(grab) => Some(self.engine.joint(grab)?.frames()[0].position.move_towards(DEMO_DROP, DEMO_STRIDE)),
            None => Some(self.middle_of(RIGHT_SHIN)?),
        };
        Ok((pointer, tick == DEMO_THROW))
    }

    fn follow_pointer(&mut self, pointer: Option<DVec2>) -> Result {
        if let (None, Some(pointer)) = (self.grab, pointer) {
            let is_bone = |id: BodyId| self.ragdoll.bodies.contains(&id);
            if let Some(hit) = self.engine.nearest(pointer, GRAB_REACH, Filter::new().only(&is_bone))? {
                let point = if hit.distance > 0.0 { hit.point } else { pointer };
                self.grab = Some(self.engine.add_joint(JointDef::grab(hit.body, point, GRAB_FORCE))?);
            }
        }
        match (self.grab, pointer) {
            (Some(grab), Some(pointer)) => self.engine.edit_joint(grab, |grab| grab.target(pointer))?,
            (Some(grab), None) => {
                self.engine.remove_joint(grab)?;
                self.grab = None;
            }
            (None, _) => {}
        }
        Ok(())
    }

    fn throw(&mut self, speed: f64) -> Result {
        let velocity = (THROWN_AT - self.middle_of(CHEST)?).normalize_or(DVec2::X) * speed;
        Ok(self.ragdoll.bodies.iter().try_for_each(|&bone| self.engine.set_velocity(bone, velocity))?)
    }

    /// Draws it from its far side to its near one.
    fn draw_ragdoll(&self, sketch: &mut Sketch) -> Result {
        const FAR: Ink = Ink(0x8db4eaff);
        const NEAR: Ink = Ink(0x0f4a9aff);
        for (bones, ink) in [(&[3, 4, 7, 8][..], FAR), (&[0, CHEST, HEAD], ink::HERO), (&[9, 10, 5, 6], NEAR)] {
            for &bone in bones {
                let body = self.engine.body(self.ragdoll.bodies[bone])?;
                sketch.shape(body.shape(), body.pose(), ink);
            }
        }
        let head = self.engine.body(self.ragdoll.bodies[HEAD])?.pose();
        sketch.ball(head.apply(DVec2::new(0.045, 0.09)), 0.035, ink::WHITE);
        sketch.ball(head.apply(DVec2::new(0.055, 0.09)), 0.017, ink::WALL);
        Ok(())
    }
}

impl Exhibit for Playroom {
    fn step(&mut self, input: &Input) -> Result {
        let [speed] = values(&input.knobs)?;
        let (pointer, throw) = if input.demo { self.demo()? } else { (input.pointer(), input.pressed) };
        self.follow_pointer(pointer)?;
        if throw {
            self.throw(speed)?;
        }
        self.engine.step();
        self.widest_gap = joints::widest_gap(&self.engine)?.max(self.widest_gap);
        Ok(())
    }

    fn scenery(&self, view: &View) -> Sketch {
        let mut sketch = Sketch::of_walls(&self.engine, view);
        // At their true size the bars are a pixel or two across.
        bars().for_each(|bar| sketch.ring(bar, 2.5 * BAR_RADIUS, ink::NOTE));
        sketch.label([10.0, 4.2], "bars, seen end on", 0.18, ink::NOTE);
        sketch
    }

    fn panels(&self, view: &View) -> Result<Vec<Panel>> {
        let mut panel = Panel::new(Side::Muro, "Eleven bones and ten hinges", CAMERA);
        self.draw_ragdoll(&mut panel.sketch)?;
        if let Some(grab) = self.grab {
            let [target, held] = joints::anchors(&self.engine, self.engine.joint(grab)?)?;
            panel.sketch.capsule(target, held, 0.012, ink::PROP);
            panel.sketch.ball(target, 0.06, ink::PROP);
        }
        panel.sketch.debug(&self.engine, view.layers, 0.1);

        let chest = self.engine.body(self.ragdoll.bodies[CHEST])?;
        let (tone, verdict) = joints::trouble(&self.engine).unwrap_or(match self.grab {
            _ if chest.centre_of_mass().x > BARS_X => (Tone::Bad, "Through the bars"),
            Some(_) => (Tone::Plain, "Held"),
            None if chest.is_sleeping() => (Tone::Plain, "Asleep"),
            None => (Tone::Plain, "Loose"),
        });
        panel.verdict(tone, verdict);
        panel.figure("Speed", chest.velocity().length(), "m/s");
        panel.figure("Widest joint gap", 1000.0 * joints::widest_gap(&self.engine)?, "mm");
        panel.figure("Widest so far", 1000.0 * self.widest_gap, "mm");
        panel.follow("Chest", chest.centre_of_mass());
        Ok(vec![panel])
    }
}
