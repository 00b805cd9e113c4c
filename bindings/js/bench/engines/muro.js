/** Muro, as the script `build` has last made it. */

/** @param {number} n @returns {Promise<import("../scenes.js").Engine>} */
export async function load(n) {
  const { World, Shape } = /** @type {typeof import("../../dist/3d.js")} */ (await import(`../../dist/${n}d.js`));
  const v = (/** @type {number[]} */ vector) => vector.slice(0, n);
  const [ball, cube, bullet, capsule] = [
    Shape.ball(0.5),
    Shape.cuboid(v([1, 1, 1])),
    Shape.ball(0.05),
    Shape.capsule(0.3, 1.8),
  ];
  const wallsOnly = { layers: 2, collidesWith: 1 };
  return (_, gravity) => {
    const world = new World({ gravity: v([0, gravity, 0]), sleeping: false });
    /** @type {import("../../dist/3d.js").BodyId[]} */
    const ids = [];
    return {
      addWall: (size, at) => world.add("static", Shape.cuboid(v(size)), { position: v(at) }),
      addProp: (isBall, at) => ids.push(world.add("dynamic", isBall ? ball : cube, { position: v(at) })),
      addBullet(at, velocity) {
        ids.push(
          world.add("dynamic", bullet, {
            position: v(at),
            velocity: v(velocity),
            restitution: 1,
            friction: 0,
            ...wallsOnly,
          }),
        );
      },
      addCharacter: (at) => ids.push(world.add("character", capsule, { position: v(at), ...wallsOnly })),
      walk: (place, x, z) => world.walk(ids[place] ?? 0, { x, y: 0, z }),
      step: () => world.step(),
      positions: () => world.positions(ids),
    };
  };
}
