/** The installed package's types accept what is right, and refuse what is wrong. This is compiled, and never run. */

import { type BodyHit, type BodyId, Shape, type Vec2, World } from "muro/2d";
import * as space from "muro/3d";
import { loadMap } from "muro/levels";

const world = new World({ gravity: { x: 0, y: -10 } });
const id: BodyId = world.add("dynamic", Shape.ball(1), { position: [0, 1], controller: { response: "stop" } });
export const position: Vec2 = world.position(id);
export const poses: Float64Array = world.poses([id]);
export const hit: BodyHit | null = world.castRay(position, [0, 1], 9, { exclude: [id] });
export const hash: bigint = world.stateHash();
world.addLevel((await loadMap("cave.tmx", { oneWay: ["planks"] })).bodies);

// @ts-expect-error: there is no such kind.
world.add("dinamic", Shape.ball(1));
// @ts-expect-error: there is no such option.
world.add("dynamic", Shape.ball(1), { frction: 1 });
// @ts-expect-error: the shape is of the other dimension.
world.add("dynamic", space.Shape.ball(1));
// @ts-expect-error: a motor needs its force.
world.addHinge(id, id, position, { motor: { speed: 1 } });
// @ts-expect-error: a ray may miss.
world.castRay(position, [0, 1], 9).distance;
// @ts-expect-error: a vector in space has a z.
new space.World().setGravity(position);
