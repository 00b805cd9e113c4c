//! The road: paving with seams, kerbs, a rope bridge and a ramp.

use std::ops::Range;

use muro::d2::{BodyDef, BodyId, DVec2, JointDef, JointId, Shape, World};

use crate::sketch::Sketch;
use crate::{Result, ink, joints};

/// The stretches of the road, as x. Its surface is at y = 0.
pub const ROAD: Range<f64> = -6.0..110.0;
const PAVING: Range<f64> = 4.0..28.0;
const KERBS: Range<f64> = 30.0..44.0;
const BRIDGE: Range<f64> = 50.0..62.0;
const RAMP: Range<f64> = 72.0..84.0;
const NAMES: [(Range<f64>, &str); 4] =
    [(PAVING, "Separate slabs"), (KERBS, "Kerbs"), (BRIDGE, "Rope bridge"), (RAMP, "Ramp")];

const DEPTH: f64 = 12.0;
const SLAB: f64 = 0.5;
/// Where each kerb begins and ends, and its height.
const KERB_SIZES: [[f64; 3]; 3] = [[30.0, 33.0, 0.1], [36.0, 36.4, 0.12], [40.0, 44.0, 0.15]];
const RAMP_HEIGHT: f64 = 1.2;

const PLANKS: u32 = 16;
const PLANK_MASS: f64 = 15.0;
const PLANK_THICKNESS: f64 = 0.1;
/// The share of each plank's stretch of the bridge that is rope.
const ROPE_SHARE: f64 = 0.12;
/// How far the bridge's middle hangs below its ends.
const SAG: f64 = 0.5;

#[derive(Clone)]
pub struct Course {
    planks: Vec<BodyId>,
    ropes: Vec<JointId>,
}

impl Course {
    pub fn build(world: &mut World) -> Result<Self> {
        let mut add = |shape, ink: ink::Ink| world.add(BodyDef::fixed(shape).friction(0.8).user_data(ink.0.into()));
        let block = |x: Range<f64>, low, high| Shape::aabb([x.start, low], [x.end, high]);
        add(block(ROAD.start - DEPTH..ROAD.start, -DEPTH, 30.0)?, ink::WALL)?;
        add(block(ROAD.end..ROAD.end + DEPTH, -DEPTH, 30.0)?, ink::WALL)?;
        add(block(ROAD.start..PAVING.start, -DEPTH, 0.0)?, ink::WALL)?;
        add(block(PAVING, -DEPTH, -SLAB)?, ink::WALL)?;
        for slab in 0..((PAVING.end - PAVING.start) / SLAB) as u32 {
            let start = PAVING.start + f64::from(slab) * SLAB;
            add(block(start..start + SLAB, -SLAB, 0.0)?, [ink::STONE, ink::NOTE][slab as usize % 2])?;
        }
        for [start, end, height] in KERB_SIZES {
            add(block(start..end, 0.0, height)?, ink::NOTE)?;
        }
        add(Shape::hull([[RAMP.start, 0.0], [middle(&RAMP), RAMP_HEIGHT], [RAMP.end, 0.0]])?, ink::NOTE)?;
        add(block(BRIDGE, -DEPTH, -4.0)?, ink::WALL)?;
        let near_bank = add(block(PAVING.end..BRIDGE.start, -DEPTH, 0.0)?, ink::WALL)?;
        let far_bank = add(block(BRIDGE.end..ROAD.end, -DEPTH, 0.0)?, ink::WALL)?;
        Self::hang_bridge(world, [near_bank, far_bank])
    }

    /// Lays the planks along a parabola, each tied to the next by a short rope.
    fn hang_bridge(world: &mut World, banks: [BodyId; 2]) -> Result<Self> {
        let along = |planks: f64| {
            let share = planks / f64::from(PLANKS);
            let x = BRIDGE.start + share * (BRIDGE.end - BRIDGE.start);
            DVec2::new(x, -PLANK_THICKNESS / 2.0 - 4.0 * SAG * share * (1.0 - share))
        };
        let mut course = Self { planks: Vec::new(), ropes: Vec::new() };
        let (mut last, mut last_end) = (banks[0], along(0.0));
        for index in (0..PLANKS).map(f64::from) {
            let [start, end] = [ROPE_SHARE / 2.0, 1.0 - ROPE_SHARE / 2.0].map(|share| along(index + share));
            let def = BodyDef::dynamic(Shape::cuboid([start.distance(end), PLANK_THICKNESS])?).at(start.midpoint(end));
            let def = def.rotation(libm::atan2(end.y - start.y, end.x - start.x));
            let plank = world.add(def.mass(PLANK_MASS).friction(0.8).linear_damping(0.5))?;
            course.ropes.push(world.add_joint(JointDef::rope(last, plank, [last_end, start]))?);
            course.planks.push(plank);
            (last, last_end) = (plank, end);
        }
        course.ropes.push(world.add_joint(JointDef::rope(last, banks[1], [last_end, along(f64::from(PLANKS))]))?);
        Ok(course)
    }

    /// The force in the bridge's first rope, in newtons.
    pub fn tension(&self, world: &World) -> Result<f64> {
        Ok(world.joint(self.ropes[0])?.force().length())
    }

    pub fn draw_bridge(&self, world: &World, sketch: &mut Sketch) -> Result {
        for &rope in &self.ropes {
            let [from, to] = joints::anchors(world, world.joint(rope)?)?;
            sketch.capsule(from, to, 0.02, ink::WALL);
        }
        for &plank in &self.planks {
            let plank = world.body(plank)?;
            sketch.shape(plank.shape(), plank.pose(), ink::PROP);
        }
        Ok(())
    }
}

/// The name of the stretch of road at this x.
pub fn name_at(x: f64) -> &'static str {
    NAMES.iter().find(|(stretch, _)| stretch.contains(&x)).map_or("Open road", |(_, name)| name)
}

/// Writes each stretch's name above it.
pub fn label(sketch: &mut Sketch) {
    NAMES.iter().for_each(|(stretch, name)| sketch.label([middle(stretch), 3.6], name.to_lowercase(), 0.4, ink::NOTE));
}

fn middle(stretch: &Range<f64>) -> f64 {
    stretch.start.midpoint(stretch.end)
}
