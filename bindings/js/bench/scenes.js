/** The scenes, for any engine. A tick sets the inputs, steps, and reads every position, as a game does. */

/**
 * Vectors have three numbers, of which a 2D engine takes the first two. Bullets and characters meet only walls.
 * @typedef {[number, number, number]} Triple
 * @typedef {object} Stage
 * @property {(size: Triple, position: Triple) => void} addWall
 * @property {(isBall: boolean, position: Triple) => void} addProp A ball or a cube, 1 m across.
 * @property {(position: Triple, velocity: Triple) => void} addBullet An elastic ball, 10 cm across.
 * @property {(position: Triple) => void} [addCharacter] A capsule, 60 cm across and 1.8 m tall.
 * @property {(place: number, x: number, z: number) => void} [walk]
 * @property {() => void} step
 * @property {() => ArrayLike<number>} positions Two or three numbers for each thing that moves.
 * @typedef {(dimensions: number, gravity: number) => Stage} Engine
 * @typedef {{ stage: Stage, ticks: number, control?: (tick: number) => void, room: Triple }} Scene
 */

/** @param {number} seed @returns {(low: number, high: number) => number} */
function randomNumbers(seed) {
  return (low, high) => {
    seed = (seed * 48271) % 2147483647;
    return low + ((high - low) * seed) / 2147483647;
  };
}

/** Walls of 10 cm around a room whose floor has its middle at the origin. @param {Stage} stage @param {number} n @param {Triple} room */
function enclose(stage, n, [width, height, depth]) {
  for (const side of [-1, 1]) {
    stage.addWall([width + 1, 0.1, depth + 1], [0, height / 2 + side * (height / 2 + 0.05), 0]);
    stage.addWall([0.1, height + 1, depth + 1], [side * (width / 2 + 0.05), height / 2, 0]);
    if (n === 3) stage.addWall([width + 1, height + 1, 0.1], [0, height / 2, side * (depth / 2 + 0.05)]);
  }
}

/** @type {Record<string, (engine: Engine, n: number) => Scene | undefined>} */
export const scenes = {
  /** 1,000 bullets at 100 m/s, in a hall with 20 blocks. */
  bullets(engine, n) {
    const [stage, random] = [engine(n, 0), randomNumbers(1234567)];
    const room = /** @type {Triple} */ ([40, 20, 40]);
    enclose(stage, n, room);
    for (let block = 0; block < 20; block++)
      stage.addWall([1, 2, 6], [1.9 * block - 18, random(1, 8), random(-15, 15)]);
    for (let bullet = 0; bullet < 1000; bullet++) {
      const [x, y, z] = [random(-1, 1), random(-1, 1), (n - 2) * random(-1, 1)];
      const scale = 100 / Math.hypot(x, y, z);
      stage.addBullet([random(-19, 19), random(10, 19), random(-19, 19)], [scale * x, scale * y, scale * z]);
    }
    return { stage, ticks: 120, room };
  },

  /** 200 characters that walk at 4 m/s over 100 low steps, and turn every second. */
  characters(engine, n) {
    const [stage, random] = [engine(n, -9.81), randomNumbers(7654321)];
    if (!stage.addCharacter) return undefined;
    const room = /** @type {Triple} */ ([n === 2 ? 400 : 50, 5, 50]);
    const place = (/** @type {number} */ y) =>
      /** @type {Triple} */ ([room[0] * random(-0.47, 0.47), y, random(-23, 23)]);
    enclose(stage, n, room);
    for (let step = 0; step < 100; step++) stage.addWall([2, 0.15, 2], place(0.075));
    for (let character = 0; character < 200; character++) stage.addCharacter(place(1.1));
    const control = (/** @type {number} */ tick) => {
      for (let character = 0; character < 200; character++) {
        const angle = character + 2 * Math.floor(tick / 60);
        stage.walk?.(character, 4 * (n === 2 ? Math.sign(Math.cos(angle)) : Math.cos(angle)), 4 * Math.sin(angle));
      }
    };
    return { stage, ticks: 180, control, room };
  },

  /** 1,000 boxes and balls that fall into a bin, and may not sleep. */
  pile(engine, n) {
    const [stage, random] = [engine(n, -9.81), randomNumbers(2468013)];
    const [columns, rows] = n === 2 ? [50, 1] : [10, 10];
    const room = /** @type {Triple} */ ([1.25 * columns, 30, 1.25 * rows]);
    enclose(stage, n, room);
    const across = (/** @type {number} */ place, /** @type {number} */ count) =>
      1.2 * ((place % count) - (count - 1) / 2) + random(-0.09, 0.09);
    for (let prop = 0; prop < 1000; prop++) {
      const y = 0.7 + 1.2 * Math.floor(prop / columns / rows);
      stage.addProp(random(0, 1) < 0.5, [across(prop, columns), y, across(Math.floor(prop / columns), rows)]);
    }
    return { stage, ticks: 300, room };
  },
};
