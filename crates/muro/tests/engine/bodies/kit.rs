//! Short ways to build and watch a world.

pub use muro::*;

pub trait Space: Dim {
    /// A wall without thickness along the points; in 3D it is drawn out along z.
    fn sheet(points: &[[f64; 2]]) -> Shape<Self>;
    fn cylinder(radius: f64, height: f64) -> Option<Shape<Self>>;
}

impl Space for D2 {
    fn sheet(points: &[[f64; 2]]) -> Shape<Self> {
        Shape::polyline(points.iter().copied(), false).unwrap()
    }

    fn cylinder(_: f64, _: f64) -> Option<Shape<Self>> {
        None
    }
}

impl Space for D3 {
    fn sheet(points: &[[f64; 2]]) -> Shape<Self> {
        let vertices = points.iter().flat_map(|&[x, y]| [[x, y, -30.0], [x, y, 31.0]]);
        let quads = (0..points.len() as u32 - 1).map(|quad| 2 * quad);
        Shape::mesh(vertices, quads.flat_map(|i| [[i, i + 1, i + 2], [i + 1, i + 3, i + 2]])).unwrap()
    }

    fn cylinder(radius: f64, height: f64) -> Option<Shape<Self>> {
        Shape::cylinder(radius, height).ok()
    }
}

pub fn v<D: Dim>(x: f64, y: f64) -> D::Vector {
    D::lower(glam::DVec3::new(x, y, 0.0))
}

/// An angle or angular velocity about z.
pub fn about_z<D: Dim>(radians: f64) -> D::Angular {
    D::lower_angular(glam::DVec3::Z * radians)
}

pub fn turned<D: Dim>(radians: f64) -> D::Rotation {
    D::Rotation::from_radians(about_z::<D>(radians))
}

pub fn world<D: Dim>(gravity: f64) -> World<D> {
    World::with_settings(settings(gravity)).unwrap()
}

pub fn settings<D: Dim>(gravity: f64) -> Settings<D> {
    Settings::new().gravity(v::<D>(0.0, -gravity))
}

pub fn ball<D: Dim>(radius: f64) -> Shape<D> {
    Shape::ball(radius).unwrap()
}

/// In 3D as deep as it is high.
pub fn brick<D: Dim>(width: f64, height: f64) -> Shape<D> {
    Shape::cuboid(D::lower(glam::DVec3::new(width, height, height))).unwrap()
}

/// A box between these x and y; in 3D, 100 deep.
pub fn slab<D: Dim>([left, right]: [f64; 2], [bottom, top]: [f64; 2]) -> Shape<D> {
    Shape::aabb(D::lower(glam::DVec3::new(left, bottom, -50.0)), D::lower(glam::DVec3::new(right, top, 50.0))).unwrap()
}

/// A dynamic body without friction that reports its contacts.
pub fn free<D: Dim>(shape: Shape<D>, x: f64, y: f64) -> BodyDef<D> {
    BodyDef::dynamic(shape).at(v::<D>(x, y)).friction(0.0).report_contacts(true)
}

pub fn floor<D: Dim>(world: &mut World<D>) -> BodyId {
    world.add(BodyDef::fixed(slab([-100.0, 100.0], [-1.0, 0.0]))).unwrap()
}

/// Every solid kind of shape, each reaching `half` from its centre along x and y.
pub fn solids<D: Space>(half: f64) -> Vec<Shape<D>> {
    let cube = brick::<D>(2.0 * half, 2.0 * half);
    let corners =
        (0..1 << D::N).map(|bits| D::Vector::from_fn(|axis| if bits >> axis & 1 == 1 { half } else { -half }));
    let halves = [-0.5, 0.5].map(|side| (brick::<D>(half, 2.0 * half), Pose::at(v::<D>(side * half, 0.0))));
    let depth = D::lower(glam::DVec3::Z * half);
    let capsule = Shape::capsule_between(-depth, depth, half).unwrap();
    let shapes = [ball(half), cube, capsule, Shape::hull(corners).unwrap(), Shape::compound(halves).unwrap()];
    shapes.into_iter().chain(D::cylinder(half, 2.0 * half)).collect()
}

/// Steps, and returns every event.
pub fn run<D: Dim>(world: &mut World<D>, ticks: u32) -> Vec<Event<D>> {
    run_with(world, ticks, &())
}

pub fn run_with<D: Dim>(world: &mut World<D>, ticks: u32, hooks: &dyn Hooks<D>) -> Vec<Event<D>> {
    let mut events = Vec::new();
    for _ in 0..ticks {
        world.step_with(hooks);
        events.extend_from_slice(world.events());
    }
    events
}

pub fn only<D: Dim>(events: &[Event<D>], kind: EventKind) -> Vec<Event<D>> {
    events.iter().filter(|event| event.kind == kind).copied().collect()
}

pub fn at<D: Dim>(world: &World<D>, id: BodyId) -> D::Vector {
    world.body(id).unwrap().position()
}

pub fn velocity<D: Dim>(world: &World<D>, id: BodyId) -> D::Vector {
    world.body(id).unwrap().velocity()
}

#[track_caller]
pub fn near<V: Vector>(got: V, wanted: V, tolerance: f64) {
    assert!((got - wanted).length() <= tolerance, "{got:?}, wanted {wanted:?} within {tolerance}");
}
