/** A platformer on a Tiled map: slopes, one-way planks, a lift, crates, coins, bullets and rewinding. */

import { type BodyId, type Checkpoint, Clock, Shape, World } from "muro/2d";
import { loadMap } from "muro/levels";
import { axis, canvas, everyFrame, isHeld, status, wasPressed } from "../page.js";

const PIXELS = 16;
const REMEMBERED_TICKS = 600;
const MOST_BULLETS = 8;

/** A body's user data says what it is, as a place in this list. So it is saved and restored with the world. */
const LOOKS = [
  { name: "wall", colour: "transparent", size: [0, 0] },
  { name: "hero", colour: "#56b4e9", size: [0.7, 1.4] },
  { name: "crate", colour: "#b07a42", size: [1, 1] },
  { name: "coin", colour: "#f0e442", size: [0.5, 0.5] },
  { name: "lift", colour: "#cc79a7", size: [2.5, 0.4] },
  { name: "bullet", colour: "#ffffff", size: [0.2, 0.2] },
] as const;
type Name = (typeof LOOKS)[number]["name"];
const tag = (name: Name): number => LOOKS.findIndex((look) => look.name === name);
const box = (name: Name): Shape => Shape.cuboid(LOOKS[tag(name)]?.size ?? []);

const map = await loadMap("../cave.tmx", { scale: 1 / PIXELS });
const world = new World({ gravity: [0, -30] });
world.addLevel(map.bodies);

const [start, shaft] = ["Player", "Lift"].map((name) => map.objects.find((object) => object.name === name));
if (!start || !shaft) throw new Error("The map needs a Player and a Lift.");
const hero = world.add("character", Shape.capsule(0.35, 1.4), {
  position: start.position,
  controller: { maxSlope: 0.9, cornerCorrection: 0.2 },
  userData: tag("hero"),
});
const lift = world.add("kinematic", box("lift"), { position: shaft.position, userData: tag("lift") });
const [liftBase, liftRise] = [shaft.position, Number(shaft.properties.rise)];
for (const { className, position } of map.objects) {
  if (className === "crate") world.add("dynamic", box("crate"), { position, mass: 20, userData: tag("crate") });
  if (className === "coin") world.add("static", box("coin"), { position, sensor: true, userData: tag("coin") });
}

const all = (name: Name): BodyId[] => world.bodies().filter((id) => world.userData(id) === tag(name));
const bullet = Shape.ball(0.1);
const past: Checkpoint[] = [];
let facing = 1;

function tick(): void {
  if (isHeld("KeyR")) {
    const earlier = past.pop();
    if (earlier) world.restore(earlier);
    earlier?.close();
    return;
  }
  past.push(world.save());
  if (past.length > REMEMBERED_TICKS) past.shift()?.close();

  const direction = axis("ArrowLeft", "ArrowRight");
  facing = direction || facing;
  world.walk(hero, [7 * direction, 0]);
  if (wasPressed("Space") && world.character(hero).isGrounded) world.jump(hero, 16.5);
  if (wasPressed("ArrowDown")) world.dropThrough(hero);
  if (wasPressed("KeyX")) {
    for (const old of all("bullet").slice(0, 1 - MOST_BULLETS)) world.remove(old);
    const flight = { position: world.position(hero), velocity: [300 * facing, 0], ignore: [hero] };
    world.add("dynamic", bullet, { ...flight, mass: 0.3, restitution: 0.3, userData: tag("bullet") });
  }
  world.setTargetPosition(lift, [liftBase.x, liftBase.y + (liftRise * (1 - Math.cos(world.time()))) / 2]);

  world.step();
  for (const { kind, bodies } of world.events()) {
    if (kind === "sensorEnter" && bodies[0] === hero) world.remove(bodies[1]);
  }
}

const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
const tileset = new Image();
tileset.src = "../stone.png";
await tileset.decode();

function draw(fraction: number): void {
  pen.resetTransform();
  pen.clearRect(0, 0, canvas.width, canvas.height);
  for (const { grid } of map.layers) {
    grid?.contents.forEach((tile, place) => {
      const [column = 0, row = 0] = grid.cells.subarray(2 * place);
      const left = PIXELS * ((grid.tiles[tile]?.value ?? 0) - 1);
      pen.drawImage(tileset, left, 0, PIXELS, PIXELS, PIXELS * column, PIXELS * row, PIXELS, PIXELS);
    });
  }
  for (const id of world.bodies()) {
    const { colour, size } = LOOKS[Number(world.userData(id))] ?? LOOKS[0];
    const { position, rotation } = world.pose(id, fraction);
    pen.setTransform(PIXELS, 0, 0, -PIXELS, PIXELS * position.x, -PIXELS * position.y);
    pen.rotate(rotation);
    pen.fillStyle = colour;
    pen.fillRect(-size[0] / 2, -size[1] / 2, size[0], size[1]);
  }
  const { x, y } = world.position(hero);
  status.value = `Coins left: ${all("coin").length}. Bullets: ${all("bullet").length}. x: ${x.toFixed(1)}, y: ${y.toFixed(1)}.`;
}

const clock = new Clock(world.tickRate());
everyFrame((seconds) => {
  for (let ticks = clock.advance(seconds); ticks > 0; ticks--) tick();
  draw(isHeld("KeyR") ? 1 : clock.fraction());
});
