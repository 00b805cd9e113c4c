//! A knight slashes twice at a goblin, who ducks the first swing by 2 mm and is late for the second.

use muro::d2::{Animation, BodyDef, Error, EventKind, HitboxDef, Keyframe, Shape, World};

fn main() -> Result<(), Error> {
    let mut world = World::new();
    world.add(BodyDef::fixed(Shape::aabb([-10.0, -1.0], [10.0, 0.0])?))?;
    let knight = world.add(BodyDef::character(Shape::capsule(0.3, 1.8)?).at([0.0, 0.9]))?;
    let goblin = world.add(BodyDef::character(Shape::capsule(0.3, 1.8)?).at([1.2, 0.9]))?;

    // The blade comes down from upright to level in 50 ms, from a shoulder 0.5 m above the knight's middle.
    let shoulder = |seconds, degrees: f64| Keyframe::new(seconds).at([0.0, 0.5]).rotation(degrees.to_radians());
    let slash = Animation::new([shoulder(0.1, 90.0), shoulder(0.15, 0.0), shoulder(0.4, 90.0)])?.active(0.1, 0.15)?;
    let blade = Shape::capsule_between([0.0, 0.0], [1.5, 0.0], 0.02)?;
    let sword = world.add_hitbox(knight, HitboxDef::hit(blade).blocked_by(u64::MAX).active(false))?;

    // The blade's lower edge ends 0.48 m above their middles, and the top of the ducked head is at 0.478 m.
    let neck = |seconds, height| Keyframe::new(seconds).at([0.0, height]);
    let duck = Animation::new([neck(0.0, 0.7), neck(0.08, 0.328), neck(0.2, 0.328), neck(0.3, 0.7)])?;
    let head = world.add_hitbox(goblin, HitboxDef::hurt(Shape::ball(0.15)?).pose([0.0, 0.7]))?;

    for (swing, ducks_at) in [("first", 0), ("second", 6)] {
        world.play_hitbox(sword, &slash)?;
        world.set_hitbox_active(sword, true)?;
        let mut outcome = String::from("misses");
        for tick in 0..30 {
            if tick == ducks_at {
                world.play_hitbox(head, &duck)?;
            }
            world.step();
            for hit in world.events().iter().filter(|event| matches!(event.kind, EventKind::Hit { .. })) {
                outcome = format!("hits at {:.4} s, at {:.3}", hit.time, hit.point);
            }
        }
        println!("The {swing} swing {outcome}.");
    }
    Ok(())
}
