//! A seeded scene with every kind of shape, body and edit, in either dimension. The golden hashes come from it too.

use muro::glam::DVec3;
use muro::{
    Animation, Body, BodyDef, BodyId, BodyKind, Collider, ColliderDef, Combine, ContactEdit, Controller, D2, D3, Dim,
    Error, Explosion, Filter, HitboxDef, Hooks, Joint, JointDef, JointId, Keyframe, Motor, Pose, Response, Rotation,
    Settings, Shape, Spring, TileKind, Tiles, WhenBlocked, World,
};
use std::fmt::Write;

pub const TILES: BodyId = BodyId(0);
const BELT: BodyId = BodyId(1);

/// The SplitMix64 generator of Steele, Lea and Flood.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, count: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (bits ^ bits >> 31) % count
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.below(1 << 40) as f64 / (1_u64 << 40) as f64
    }

    pub fn shuffle<T>(&mut self, list: &mut [T]) {
        (1..list.len()).for_each(|last| list.swap(last, self.below(last as u64 + 1) as usize));
    }

    fn around(&mut self, reach: f64) -> DVec3 {
        DVec3::from_array([(); 3].map(|()| self.between(-reach, reach)))
    }

    fn place<D: Dim>(&mut self) -> D::Vector {
        at::<D>(self.between(-11.0, 11.0), self.between(0.5, 6.0), self.between(-1.5, 1.5))
    }

    fn shape<D: Space>(&mut self) -> Result<Shape<D>, Error> {
        let size = self.between(0.2, 0.5);
        Ok(match self.below(7) {
            0 => Shape::point(),
            1 => Shape::ball(size)?,
            2 => Shape::capsule(0.6 * size, 3.0 * size)?,
            3 => Shape::hull([(); 9].map(|()| D::lower(self.around(size))))?,
            4 => Shape::compound([
                (Shape::ball(size)?, Pose::IDENTITY),
                (block(0.8, 0.2)?, Pose::at(at::<D>(size, 0.0, 0.0))),
            ])?,
            5 => D::wheel(size)?,
            _ => block(2.0 * size, size)?,
        })
    }
}

/// The shapes that differ between the dimensions.
pub trait Space: Dim {
    fn hills() -> Result<Shape<Self>, Error>;
    fn wheel(radius: f64) -> Result<Shape<Self>, Error>;
}

impl Space for D2 {
    fn hills() -> Result<Shape<Self>, Error> {
        Ok(Shape::<D2>::height_field(&[0.0, 0.4, 0.3, 1.0], 1.0)?)
    }

    fn wheel(radius: f64) -> Result<Shape<Self>, Error> {
        Ok(Shape::ball(radius)?)
    }
}

impl Space for D3 {
    fn hills() -> Result<Shape<Self>, Error> {
        Ok(Shape::<D3>::height_field(&[0.0, 0.4, 0.3, 1.0, 0.0, 0.2, 0.6, 0.9], 4, [1.0, 4.0])?)
    }

    fn wheel(radius: f64) -> Result<Shape<Self>, Error> {
        Ok(Shape::cylinder(radius, 0.3)?)
    }
}

pub fn at<D: Dim>(x: f64, y: f64, z: f64) -> D::Vector {
    D::lower(DVec3::new(x, y, z))
}

pub fn cell<D: Dim>(x: i32, y: i32, z: i32) -> D::Cell {
    let mut cell = D::Cell::default();
    cell.as_mut().copy_from_slice(&[x, y, z][..D::N]);
    cell
}

pub fn block<D: Dim>(width: f64, height: f64) -> Result<Shape<D>, Error> {
    Ok(Shape::cuboid(at::<D>(width, height, width))?)
}

/// A floor whose top is at y = 0, with a ramp and a one-way shelf.
fn tiles<D: Dim>() -> Result<Shape<D>, Error> {
    let mut tiles = Tiles::<D>::new(at::<D>(1.0, 1.0, 1.0))?;
    let wedge = [0.0, 1.0].map(|z| [at::<D>(0.0, 0.0, z), at::<D>(1.0, 0.0, z), at::<D>(1.0, 0.5, z)]);
    let ramp = tiles.add_kind(&Shape::hull(wedge.concat())?)?;
    let plank = Shape::aabb(at::<D>(0.0, 0.9, 0.0), at::<D>(1.0, 1.0, 1.0))?;
    let shelf = tiles.add_one_way_kind(&plank, at::<D>(0.0, 1.0, 0.0))?;
    for z in -2..2 {
        (-12..12).try_for_each(|x| tiles.set(cell::<D>(x, -1, z), TileKind::SOLID))?;
        tiles.set(cell::<D>(3, 0, z), ramp)?;
        tiles.set(cell::<D>(5, 2, z), shelf)?;
    }
    Ok(tiles.into())
}

/// The bodies at the start, each with its id.
pub fn cast<D: Space>() -> Result<Vec<BodyDef<D>>, Error> {
    let (at, spin) = (at::<D>, |z| D::lower_angular(DVec3::new(0.0, 0.0, z)));
    let walker = |x, z| Ok::<_, Error>(BodyDef::character(Shape::capsule(0.3, 1.4)?).at(at(x, 0.7, z)));
    let mut bodies = vec![
        BodyDef::fixed(tiles()?),
        BodyDef::fixed(block(2.0, 0.2)?).at(at(-3.0, 0.1, 0.0)).hooks(true),
        BodyDef::fixed(Shape::room(at(-12.0, -1.5, -2.0), at(12.0, 8.0, 2.0))?).part_material(1, 0.1, 0.6),
        BodyDef::fixed(D::hills()?).at(at(9.0, 0.0, -2.0)),
        BodyDef::fixed(block(2.0, 0.1)?).at(at(-6.0, 2.5, 0.0)).one_way(at(0.0, 1.0, 0.0)),
        BodyDef::fixed(block(3.0, 6.0)?).at(at(2.0, 3.0, 0.0)).sensor(true),
        BodyDef::kinematic(block(1.5, 0.2)?).at(at(7.0, 0.2, 0.0)).velocity(at(0.0, 0.8, 0.0)),
        BodyDef::kinematic(block(2.0, 0.1)?).at(at(0.0, 5.0, 0.0)).angular_velocity(spin(9.0)).restitution(1.1),
        BodyDef::kinematic(block(1.0, 1.0)?)
            .at(at(-6.0, 1.6, 0.0))
            .velocity(at(0.0, -0.7, 0.0))
            .when_blocked(WhenBlocked::Crush),
        BodyDef::dynamic(block(0.6, 0.6)?).at(at(-6.0, 0.3, 0.0)),
        BodyDef::dynamic(D::wheel(0.3)?).at(at(7.0, 0.8, 0.0)).report_impulses(true).rolling_resistance(0.05),
        BodyDef::dynamic(block(0.5, 0.3)?)
            .at(at(-3.5, 0.5, 0.0))
            .lock_rotation()
            .linear_damping(0.2)
            .combine_friction(Combine::Max),
        BodyDef::dynamic(Shape::point()).at(at(0.0, 7.0, 0.0)).velocity(at(300.0, 2.0, 9.0)).restitution(0.9),
        BodyDef::dynamic(Shape::ball(0.1)?).at(at(4.0, 6.0, 0.0)).velocity(at(-90.0, -20.0, 0.0)).restitution(0.7),
        BodyDef::dynamic(Shape::ball(0.2)?)
            .at(at(5.5, 4.0, 0.0))
            .velocity(at(-2.0, 0.0, 0.0))
            .gravity_scale(0.0)
            .ground_friction(0.2),
        walker(0.0, 0.1)?,
        walker(1.5, -0.1)?.controller(Controller::new().response(Response::Bounce(0.5)).step_height(0.4)),
    ];
    let stack = [0.3, 0.9, 1.5].into_iter().flat_map(|y| [-10.0, -8.5].map(|x| at(x + 0.05 * y, y, 0.0)));
    for position in stack {
        bodies.push(BodyDef::dynamic(block(0.6, 0.6)?).at(position));
    }
    bodies.push(BodyDef::shapeless(BodyKind::Static).at(at(-1.0, 1.0, 0.0)));
    Ok(bodies.into_iter().zip(0..).map(|(body, id)| body.id(BodyId(id)).report_contacts(id % 2 == 1)).collect())
}

pub fn settings<D: Dim>() -> Settings<D> {
    Settings::new().history(6)
}

pub fn world_of<D: Space>(settings: Settings<D>, bodies: Vec<BodyDef<D>>) -> Result<World<D>, Error> {
    let mut world = World::with_settings(settings)?;
    bodies.into_iter().try_for_each(|body| world.add(body).map(drop))?;
    for id in [15, 16, 23].map(BodyId) {
        let blade = HitboxDef::hit(Shape::capsule_between(at::<D>(0.3, 0.0, 0.0), at::<D>(1.4, 0.0, 0.0), 0.1)?);
        let blade = blade.animation(swing(0.01 * id.0 as f64)?).clashes(true).stops_on_clash(id.0 == 16);
        world.add_hitbox(id, blade.blocked_by(u64::from(id.0 == 15)))?;
        world.add_hitbox(id, HitboxDef::hurt(Shape::capsule(0.35, 1.5)?))?;
    }
    Ok(world)
}

/// A blow over the head, from one side to the other, again and again.
fn swing<D: Dim>(seconds: f64) -> Result<Animation<D>, Error> {
    let turned = |angle| D::Rotation::from_radians(D::lower_angular(DVec3::new(0.0, 0.0, angle)));
    let keys = [(0.0, 0.0, 1.0), (0.4, 1.5, 1.2), (1.0, 3.8, 0.9)];
    let keys = keys.map(|(share, angle, scale)| Keyframe::new(share * seconds).rotation(turned(angle)).scale(scale));
    Animation::new(keys)?.active(0.0, seconds)?.repeating(2.0 * seconds)
}

struct Belt;

impl<D: Dim> Hooks<D> for Belt {
    fn edit_contact(&self, contact: &mut ContactEdit<D>) {
        if contact.bodies()[1].id() == BELT {
            contact.set_surface_velocity(at::<D>(1.0, 0.0, 0.0));
        }
    }
}

/// Steps once, and then makes the edits that `seed` has for this tick. Returns how many the world accepted.
pub fn play<D: Space>(world: &mut World<D>, seed: u64) -> usize {
    let extras = &mut Random(Random(!seed).below(u64::MAX) ^ world.ticks());
    match extras.below(12) {
        0 => _ = world.step_by_with(extras.between(0.002, 0.03), &Belt),
        _ => world.step_with(&Belt),
    }
    _ = refit(world, extras);
    // These have numbers of their own, so that they leave the other edits as they are.
    _ = join(world, &mut Random(!Random(seed).below(u64::MAX) ^ world.ticks()));
    let random = &mut Random(Random(seed).below(u64::MAX) ^ world.ticks());
    (0..random.below(3)).filter(|_| edit(world, random).is_ok()).count()
}

/// Now and then adds, changes or removes a joint, or gives a character other ways.
fn join<D: Space>(world: &mut World<D>, random: &mut Random) -> Result<(), Error> {
    let bodies: Vec<_> =
        world.bodies().filter(|body| body.id().0 > 2).map(|body| (body.id(), body.position())).collect();
    let (first, here) = bodies[random.below(bodies.len() as u64) as usize];
    let others =
        bodies.iter().filter(|other| other.0 != first).map(|&(id, there)| (id, there, D::lift(there - here).length()));
    let Some((second, there, _)) = others.min_by(|a, b| a.2.total_cmp(&b.2)) else { return Ok(()) };
    let joint = world.joints().nth(random.below(6) as usize).map(Joint::id).unwrap_or(JointId(u64::MAX));
    let (up, spring, amount) = (at::<D>(0.0, 1.0, 0.0), Spring::new(2.0, 0.3), random.between(0.2, 1.0));
    let def = match random.below(90) {
        0 => JointDef::weld(first, second, here).break_force(2e4),
        1 => JointDef::hinge(first, second, here).limits(-amount, 9.0).motor(Motor::speed(2.0, 500.0)),
        2 => JointDef::slider(first, second, here, up).limits(-amount, amount).friction(20.0),
        3 => JointDef::ball(first, second, there).twist(-amount, amount).collide(true),
        4 => JointDef::rope(first, second, [here, there]),
        5 => JointDef::spring(first, second, [here, there], spring).length(amount),
        6 => JointDef::wheel(first, second, there, up).sprung(spring).motor(Motor::servo(4.0, 90.0)),
        7 => JointDef::grab(first, here, 5e3).target(there + up),
        8..14 => return world.remove_joint(joint),
        14..18 => return world.edit_joint(joint, |joint| joint.break_torque(1e3 * amount)),
        18..30 => {
            let controller = Controller::new().jostles(true).air_braking(amount).corner_correction(0.1);
            return world.set_controller(first, controller.flying(amount > 0.9).pushes_by_hand(true));
        }
        _ => return Ok(()),
    };
    world.add_joint(def).map(drop)
}

/// Now and then changes a body's colliders or what it ignores, moves it to where it has room, or sets off an explosion.
fn refit<D: Space>(world: &mut World<D>, random: &mut Random) -> Result<(), Error> {
    let bodies: Vec<_> = world.bodies().map(Body::id).filter(|id| id.0 > 2).collect();
    let [body, other] = [(); 2].map(|()| bodies[random.below(bodies.len() as u64) as usize]);
    let known: Vec<_> = world.bodies().flat_map(Body::colliders).map(Collider::id).collect();
    let collider = known.get(random.below(known.len() as u64 + 1) as usize).copied().unwrap_or(body.into());
    let def = ColliderDef::new(random.shape()?).at(D::lower(random.around(0.5))).user_data(random.below(99));
    match random.below(60) {
        0..3 => world.add_collider(body, def.friction(0.1).density(300.0)).map(drop),
        3..6 => world.add_collider(body, def.sensor(true)).map(drop),
        6 => world
            .add_collider(TILES, ColliderDef::tiles(TileKind::from_index(2)).sensor(random.below(2) == 0))
            .map(drop),
        7..9 => world.remove_collider(collider),
        9 => world.edit_collider(collider, |own| own.layers(2).restitution(0.4)),
        10 => world.set_ignored(body, &[other]),
        11 => world.teleport_near(body, random.place::<D>() * at::<D>(1.0, 0.0, 1.0), 1.0),
        12 => world.explode(Explosion::new(random.place::<D>(), 4.0, 900.0).max_speed(9.0), Filter::new()).map(drop),
        13 => world.set_tick_rate(if world.tick_rate() == 60.0 { 50.0 } else { 60.0 }),
        _ => Ok(()),
    }
}

fn edit<D: Space>(world: &mut World<D>, random: &mut Random) -> Result<(), Error> {
    let kind = [BodyKind::Static, BodyKind::Kinematic, BodyKind::Dynamic, BodyKind::Character, BodyKind::Dynamic];
    let kind = kind[random.below(5) as usize];
    // The tiles, the belt and the room stay, so that nothing falls for ever.
    let known: Vec<_> = world.bodies().filter(|body| body.kind() == kind && body.id().0 > 2).map(Body::id).collect();
    let id = known.get(random.below(known.len() as u64 + 1) as usize).copied();
    let Some(id) = id.filter(|_| random.below(12) > 0) else {
        let body = BodyDef::new(kind, random.shape()?).at(random.place::<D>()).sensor(random.below(8) == 0);
        let body = body.report_contacts(random.below(2) == 0).restitution(random.between(0.0, 0.5));
        let body = body.crushable(kind == BodyKind::Dynamic && world.ticks().is_multiple_of(2));
        let body = if world.ticks().is_multiple_of(3) { body.combine_restitution(Combine::Min) } else { body };
        return world.add(if random.below(3) == 0 { body.id(BodyId(random.below(40))) } else { body }).map(drop);
    };
    let tile = cell::<D>(random.below(24) as i32 - 12, random.below(3) as i32 - 1, random.below(2) as i32 - 1);
    match random.below(if kind == BodyKind::Static { 10 } else { 24 }) {
        0 => world.remove(id),
        1 => world.set_enabled(id, !world.body(id)?.is_enabled()),
        2 => world.teleport(id, random.place::<D>()),
        3 => world.set_pose_forced(id, Pose::at(random.place::<D>())),
        4 => world.set_shape(id, random.shape()?),
        5 => world.set_layers(id, 1 + random.below(3), 1 + 2 * random.below(2)),
        6 => world.set_material(id, random.between(0.0, 1.0), random.between(0.0, 0.5)),
        7 if world.ticks() % 3 == 1 => world.set_surface_velocity(id, at::<D>(random.between(-1.0, 1.0), 0.0, 0.2)),
        7 if world.ticks() % 3 == 2 => world.set_rolling_resistance(id, random.between(0.0, 0.1)),
        7 => world.set_user_data(id, random.below(1000)),
        8 | 9 => world.set_tile(TILES, tile, TileKind::from_index(random.below(4) as u16)),
        10 if random.below(4) == 0 => world.set_gravity(at::<D>(0.0, random.between(-12.0, -8.0), 0.0)),
        10..14 => fight(world, id, random),
        _ => steer(world, id, random),
    }
}

fn fight<D: Space>(world: &mut World<D>, body: BodyId, random: &mut Random) -> Result<(), Error> {
    let known: Vec<_> = world.hitboxes().map(|hitbox| hitbox.id).collect();
    let id = known.get(random.below(known.len() as u64 + 1) as usize).copied();
    match (id, random.below(9)) {
        (Some(id), 0) => world.remove_hitbox(id),
        (Some(id), 1) => world.play_hitbox(id, &swing(random.between(0.02, 0.3))?),
        (Some(id), 2) => world.set_hitbox_target(id, Pose::at(D::lower(random.around(2.0))), random.between(0.5, 2.0)),
        (Some(id), 3) => world.set_hitbox_active(id, random.below(2) == 0),
        (Some(id), 4) => world.set_hitbox_team(id, Some(random.below(2) as u32)),
        (Some(id), 5) => world.rearm(id),
        (_, 6) => world.add_hitbox(body, HitboxDef::hit(random.shape()?).owner(BodyId(15))).map(drop),
        _ => world.add_hitbox(body, HitboxDef::hurt(random.shape()?).user_data(random.below(9))).map(drop),
    }
}

fn steer<D: Space>(world: &mut World<D>, id: BodyId, random: &mut Random) -> Result<(), Error> {
    let (body, push) = (world.body(id)?, D::lower(random.around(4.0)));
    let (pose, mass, turn) = (body.pose(), body.mass(), D::lower_angular(random.around(3.0)));
    match (body.kind(), random.below(6)) {
        (BodyKind::Character, 0) => world.jump(id, 6.0),
        (BodyKind::Character, 1) => world.drop_through(id),
        (BodyKind::Character, 2) => world.move_character(id, push * 0.2).map(drop),
        (BodyKind::Character, 3) => world.set_controller(id, Controller::new().max_slope(random.between(0.3, 1.0))),
        (BodyKind::Character, _) => world.walk(id, push * at::<D>(1.0, 0.0, 1.0)),
        (BodyKind::Kinematic, 0..3) => {
            world.set_target(id, Pose::new(pose.position + push * 0.05, D::Rotation::from_radians(turn)))
        }
        (BodyKind::Dynamic, 0) => world.apply_force_at(id, push * (20.0 * mass), pose.position),
        (BodyKind::Dynamic, 1) => world.apply_impulse(id, push * mass),
        (BodyKind::Dynamic, 2) => world.set_gravity_scale(id, random.between(0.5, 1.5)),
        (_, 3) => world.set_angular_velocity(id, turn),
        _ => world.set_velocity(id, push * 0.5),
    }
}

/// What a game can read of a world's bodies, and what it finds by queries, with every digit.
pub fn describe<D: Dim>(world: &World<D>) -> String {
    let mut text = format!("tick {} {:?} {:?}\n", world.ticks(), world.time(), world.gravity());
    let mut line = |item: &dyn std::fmt::Debug| _ = writeln!(text, "{item:?}");
    for body in world.bodies() {
        line(&(body.id(), body.kind(), body.pose(), body.velocity(), body.angular_velocity(), body.bounds()));
        line(&(body.is_enabled(), body.is_sleeping(), body.mass(), body.friction(), body.layers(), body.user_data()));
        line(&(body.rolling_resistance(), body.surface_velocity(), body.is_crushable(), world.load_on(body.id())));
        line(&(body.character(), body.interpolated_pose(0.0), body.ignored(), world.contacts(body.id())));
        body.colliders()
            .iter()
            .for_each(|own| line(&(own.id(), own.pose(), own.sensor(), own.layers(), own.user_data())));
    }
    world.joints().for_each(|own| line(&(own.id(), own.bodies(), own.position(), own.force(), own.torque())));
    world.hitboxes().for_each(|own| line(&(own.id, own.pose, own.scale, own.active, own.team, own.user_data)));
    let past = world.rewind(world.ticks() as f64 - 4.5);
    let (down, ball) = (at::<D>(0.05, -1.0, 0.01), Shape::ball(0.7).expect("the radius is positive"));
    for x in [-10.1, -5.8, -1.2, 0.4, 3.3, 7.2, 10.5] {
        let (high, low) = (at::<D>(x, 7.0, -0.3), at::<D>(x, 1.0, 0.0));
        line(&world.cast_ray(high, down, 20.0, Filter::new()));
        line(
            &past.as_ref().map(|past| past.cast_ray(low, -down, 20.0, Filter::new().sensors(true).pass_one_way(true))),
        );
        line(&past.as_ref().map(|past| past.cast_shape(&ball, Pose::at(high), down, 20.0, Filter::new())));
        line(&world.cast_shape(&ball, Pose::at(high), down, 20.0, Filter::new()));
        line(&world.overlapping(&ball, Pose::at(low), Filter::new().sensors(true)));
    }
    text
}

/// What the last tick gave out.
pub fn describe_tick<D: Dim>(world: &World<D>) -> String {
    let turns: Vec<_> = world.bodies().flat_map(|body| world.waypoints(body.id()).unwrap()).collect();
    format!("{:?}\n{turns:?}\n", world.events())
}
