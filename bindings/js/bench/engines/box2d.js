/** Box2D 3 with SIMD, and its usual four substeps. It has the parts of a character controller, but no whole one. */

/** @returns {Promise<import("../scenes.js").Engine>} */
export async function load() {
  const name = "box2d3-wasm";
  const b2 = await (await import(name)).default();
  return (_, gravity) => {
    const settings = Object.assign(b2.b2DefaultWorldDef(), { gravity: new b2.b2Vec2(0, gravity), enableSleep: false });
    const world = b2.b2CreateWorld(settings);
    /** @type {any[]} */
    const bodies = [];
    /** @param {number[]} at @param {number[]} [velocity] */
    function body([x, y], velocity) {
      const def = Object.assign(b2.b2DefaultBodyDef(), { position: new b2.b2Vec2(x, y) });
      if (!velocity) return b2.b2CreateBody(world, def);
      Object.assign(def, {
        type: b2.b2BodyType.b2_dynamicBody,
        linearVelocity: new b2.b2Vec2(velocity[0], velocity[1]),
      });
      bodies.push(b2.b2CreateBody(world, def));
      return bodies.at(-1);
    }
    const circle = (/** @type {number} */ radius) =>
      Object.assign(new b2.b2Circle(), { radius, center: new b2.b2Vec2(0, 0) });
    const [plain, elastic] = [b2.b2DefaultShapeDef(), b2.b2DefaultShapeDef()];
    plain.material = Object.assign(plain.material, { friction: 0.5 });
    elastic.material = Object.assign(elastic.material, { friction: 0, restitution: 1 });
    elastic.filter = Object.assign(elastic.filter, { categoryBits: 2, maskBits: 1 });
    return {
      addWall: ([width, height], at) => b2.b2CreatePolygonShape(body(at), plain, b2.b2MakeBox(width / 2, height / 2)),
      addProp(isBall, at) {
        if (isBall) b2.b2CreateCircleShape(body(at, [0, 0]), plain, circle(0.5));
        else b2.b2CreatePolygonShape(body(at, [0, 0]), plain, b2.b2MakeBox(0.5, 0.5));
      },
      addBullet: (at, velocity) => b2.b2CreateCircleShape(body(at, velocity), elastic, circle(0.05)),
      step: () => b2.b2World_Step(world, 1 / 60, 4),
      positions() {
        const all = new Float64Array(2 * bodies.length);
        bodies.forEach((own, place) => {
          const position = b2.b2Body_GetPosition(own);
          all[2 * place] = position.x;
          all[2 * place + 1] = position.y;
          position.delete();
        });
        return all;
      },
    };
  };
}
