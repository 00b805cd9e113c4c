/** Rapier's SIMD packages. Bullets have continuous detection on, and characters use its kinematic controller. */

const WALLS_ONLY = 0x0002_0001;

/** @param {number} n @returns {Promise<import("../scenes.js").Engine>} */
export async function load(n) {
  const rapier = (await import(`@dimforge/rapier${n}d-simd-compat`)).default;
  await rapier.init();
  const { ColliderDesc, RigidBodyDesc } = rapier;
  return (_, gravity) => {
    const world = new rapier.World({ x: 0, y: gravity, z: 0 });
    const controller = world.createCharacterController(0.01);
    controller.enableAutostep(0.3, 0.1, false);
    controller.enableSnapToGround(0.3);
    /** @type {any[]} */
    const bodies = [];
    /** @type {number[]} */
    const falls = [];
    const add = (/** @type {any} */ body, /** @type {any} */ collider, /** @type {number[]} */ at) => {
      bodies.push(world.createRigidBody(body.setTranslation(...at.slice(0, n)).setCanSleep(false)));
      world.createCollider(collider, bodies.at(-1));
    };
    return {
      addWall(size, at) {
        const wall = ColliderDesc.cuboid(...size.map((side) => side / 2)).setTranslation(...at.slice(0, n));
        world.createCollider(wall.setCollisionGroups(0x0001_ffff));
      },
      addProp: (isBall, at) =>
        add(RigidBodyDesc.dynamic(), isBall ? ColliderDesc.ball(0.5) : ColliderDesc.cuboid(0.5, 0.5, 0.5), at),
      addBullet(at, velocity) {
        const ball = ColliderDesc.ball(0.05).setRestitution(1).setFriction(0).setCollisionGroups(WALLS_ONLY);
        ball
          .setRestitutionCombineRule(rapier.CoefficientCombineRule.Max)
          .setFrictionCombineRule(rapier.CoefficientCombineRule.Min);
        add(
          RigidBodyDesc.dynamic()
            .setLinvel(...velocity.slice(0, n))
            .setCcdEnabled(true),
          ball,
          at,
        );
      },
      addCharacter(at) {
        add(RigidBodyDesc.kinematicPositionBased(), ColliderDesc.capsule(0.6, 0.3).setCollisionGroups(WALLS_ONLY), at);
      },
      walk(place, x, z) {
        const [body, fall] = [bodies[place], (falls[place] ?? 0) + gravity / 60];
        controller.computeColliderMovement(
          body.collider(0),
          { x: x / 60, y: fall / 60, z: z / 60 },
          undefined,
          WALLS_ONLY,
        );
        falls[place] = controller.computedGrounded() ? 0 : fall;
        const [from, by] = [body.translation(), controller.computedMovement()];
        body.setNextKinematicTranslation({ x: from.x + by.x, y: from.y + by.y, z: from.z + by.z });
      },
      step: () => world.step(),
      positions() {
        const all = new Float64Array(n * bodies.length);
        bodies.forEach((body, place) => {
          const { x, y, z } = body.translation();
          all[n * place] = x;
          all[n * place + 1] = y;
          if (n === 3) all[n * place + 2] = z;
        });
        return all;
      },
    };
  };
}
