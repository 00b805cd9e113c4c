/** Jolt's default package. Bullets are linear casts, and characters are `CharacterVirtual`s. */

const [WALL, PROP, LONER] = [0, 1, 2];

/** @returns {Promise<import("../scenes.js").Engine>} */
export async function load() {
  const name = "jolt-physics";
  const jolt = await (await import(name)).default();

  function start() {
    const pairs = new jolt.ObjectLayerPairFilterTable(3);
    for (const pair of [
      [WALL, PROP],
      [PROP, PROP],
      [WALL, LONER],
    ])
      pairs.EnableCollision(...pair);
    const trees = new jolt.BroadPhaseLayerInterfaceTable(3, 3);
    for (const layer of [WALL, PROP, LONER]) trees.MapObjectToBroadPhaseLayer(layer, new jolt.BroadPhaseLayer(layer));
    const settings = new jolt.JoltSettings();
    settings.mObjectLayerPairFilter = pairs;
    settings.mBroadPhaseLayerInterface = trees;
    settings.mObjectVsBroadPhaseLayerFilter = new jolt.ObjectVsBroadPhaseLayerFilterTable(trees, 3, pairs, 3);
    return new jolt.JoltInterface(settings);
  }

  return (_, gravity) => {
    const world = start();
    const system = world.GetPhysicsSystem();
    const [down, walk, unturned] = [new jolt.Vec3(0, gravity, 0), new jolt.Vec3(), new jolt.Quat(0, 0, 0, 1)];
    system.SetGravity(down);
    const update = [
      new jolt.ExtendedUpdateSettings(),
      new jolt.DefaultBroadPhaseLayerFilter(world.GetObjectVsBroadPhaseLayerFilter(), LONER),
      new jolt.DefaultObjectLayerFilter(world.GetObjectLayerPairFilter(), LONER),
      new jolt.BodyFilter(),
      new jolt.ShapeFilter(),
      world.GetTempAllocator(),
    ];
    /** @type {any[]} */
    const movers = [];
    const box = (/** @type {number[]} */ size) =>
      new jolt.BoxShape(new jolt.Vec3(...size.map((side) => side / 2)), 0.05);
    /** @param {any} shape @param {number[]} at @param {number} layer @param {object} options */
    function add(shape, at, layer, options = {}) {
      const motion = layer === WALL ? jolt.EMotionType_Static : jolt.EMotionType_Dynamic;
      const def = new jolt.BodyCreationSettings(shape, new jolt.RVec3(...at), unturned, motion, layer);
      Object.assign(def, { mAllowSleeping: false, mFriction: 0.5, mLinearDamping: 0, mAngularDamping: 0 }, options);
      const body = system.GetBodyInterface().CreateBody(def);
      system.GetBodyInterface().AddBody(body.GetID(), jolt.EActivation_Activate);
      if (layer === WALL) system.OptimizeBroadPhase();
      else movers.push(body);
    }
    return {
      addWall: (size, at) => add(box(size), at, WALL),
      addProp: (isBall, at) => add(isBall ? new jolt.SphereShape(0.5) : box([1, 1, 1]), at, PROP),
      addBullet(at, velocity) {
        const flight = { mLinearVelocity: new jolt.Vec3(...velocity), mMotionQuality: jolt.EMotionQuality_LinearCast };
        add(new jolt.SphereShape(0.05), at, LONER, { ...flight, mRestitution: 1, mFriction: 0 });
      },
      addCharacter(at) {
        const def = Object.assign(new jolt.CharacterVirtualSettings(), { mShape: new jolt.CapsuleShape(0.6, 0.3) });
        movers.push(new jolt.CharacterVirtual(def, new jolt.RVec3(...at), unturned, system));
      },
      walk(place, x, z) {
        const character = movers[place];
        const fall = character.IsSupported() ? 0 : character.GetLinearVelocity().GetY();
        walk.Set(x, fall + gravity / 60, z);
        character.SetLinearVelocity(walk);
        character.ExtendedUpdate(1 / 60, down, ...update);
      },
      step: () => world.Step(1 / 60, 1),
      positions() {
        const all = new Float64Array(3 * movers.length);
        movers.forEach((mover, place) => {
          const position = mover.GetPosition();
          all[3 * place] = position.GetX();
          all[3 * place + 1] = position.GetY();
          all[3 * place + 2] = position.GetZ();
        });
        return all;
      },
    };
  };
}
