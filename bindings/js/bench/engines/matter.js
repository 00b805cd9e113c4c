/** matter-js, which is tuned for pixels. It has no continuous detection and no character controller. */

const PIXELS = 50;

/** @returns {Promise<import("../scenes.js").Engine>} */
export async function load() {
  const name = "matter-js";
  const { Bodies, Body, Composite, Engine } = (await import(name)).default;
  return (_, gravity) => {
    const engine = Engine.create({ gravity: { x: 0, y: gravity, scale: PIXELS / 1e6 } });
    /** @type {any[]} */
    const bodies = [];
    const add = (/** @type {any} */ body) => {
      Composite.add(engine.world, body);
      if (!body.isStatic) bodies.push(body);
      return body;
    };
    const pixels = (/** @type {number[]} */ ...metres) => metres.map((length) => PIXELS * length);
    const elastic = {
      restitution: 1,
      friction: 0,
      frictionAir: 0,
      collisionFilter: { category: 2, mask: 1, group: 0 },
    };
    return {
      addWall: ([width, height], [x, y]) => add(Bodies.rectangle(...pixels(x, y, width, height), { isStatic: true })),
      addProp: (isBall, [x, y]) =>
        add(isBall ? Bodies.circle(...pixels(x, y, 0.5)) : Bodies.rectangle(...pixels(x, y, 1, 1))),
      addBullet([x, y], velocity) {
        const perTick = { x: (PIXELS * velocity[0]) / 60, y: (PIXELS * velocity[1]) / 60 };
        Body.setVelocity(add(Bodies.circle(...pixels(x, y, 0.05), elastic)), perTick);
      },
      step: () => Engine.update(engine, 1000 / 60),
      positions() {
        const all = new Float64Array(2 * bodies.length);
        bodies.forEach(({ position }, place) => {
          all[2 * place] = position.x / PIXELS;
          all[2 * place + 1] = position.y / PIXELS;
        });
        return all;
      },
    };
  };
}
