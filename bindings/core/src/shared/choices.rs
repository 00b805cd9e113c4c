//! Enums. C numbers the variants in this order, so a new one goes at the end.

use muro::debug::{Layer, LineKind};
use muro::{BodyKind, BroadPhaseKind, Combine, Detection, EventKind, GridOptions, JointAxis, JointKind, Role};
use muro::{ShapeKind, Targets, WhenBlocked};

choice! {
    BodyKind {
        /// Nothing: a wall.
        Static,
        Kinematic,
        Dynamic,
        Character,
    }
}
choice! { BroadPhaseKind { Auto, Grid(GridOptions::new()), Tree, Octree, } }
choice! { Combine { GeometricMean, Average, Min, Multiply, Max, } }
choice! { Detection { Continuous, Discrete, } }
choice! { JointAxis { X, Y, Z, AboutX, AboutY, AboutZ, Distance, } }
choice! { Layer { Walls, Bodies, Contacts, Normals, Paths, Cells, Hitboxes, Joints, } }
choice! { Role { Hit, Hurt, } }
choice! { Targets { All, Shapes, Hurtboxes, } }
choice! { WhenBlocked { Stop, Crush, } }

outcome! {
    EventKind {
        ContactBegin, ContactEnd, Impulse, SensorEnter, SensorExit, Hit, Clash, Blocked, Crush, Stall, Overlap,
        JointBreak, JointStrain,
    }
}
outcome! {
    /// Which function made a joint.
    JointKind { Weld, Hinge, Slider, Ball, Rod, Rope, Spring, Wheel, General, Grab, }
}
outcome! {
    LineKind {
        Wall, Kinematic, Dynamic, Character, Colliding, Sleeping, Sensor, Disabled, Contact, Normal, Path, Cell, Hitbox,
        Hurtbox, Inactive, Joint,
    }
}
outcome! {
    ShapeKind {
        /// One convex piece.
        Convex,
        Compound,
        Mesh,
        /// A grid of tiles.
        Tiles,
    }
}
