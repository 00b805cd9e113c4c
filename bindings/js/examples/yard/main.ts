/** A level from an OBJ file, with a character, props and a ragdoll, drawn by three.js. */

import { type BodyId, Clock, Shape, World } from "muro/3d";
import { loadModel } from "muro/levels";
import * as three from "three";
import { ConvexGeometry } from "three/addons/geometries/ConvexGeometry.js";
import { axis, canvas, everyFrame, status, wasPressed } from "../page.js";

const MOST_BULLETS = 8;

const world = new World();
const scene = new three.Scene();
const meshes = new Map<BodyId, three.Mesh<three.BufferGeometry, three.Material>>();
const paint = (color: string): three.Material => new three.MeshLambertMaterial({ color, flatShading: true });

/** Gives a body of any convex shape a mesh: the hull of its wire frame. */
function show(id: BodyId, colour: string): BodyId {
  const ends = world.shape(id).outline([0, 0, 0]);
  const points = Array.from({ length: ends.length / 3 }, (_, place) => new three.Vector3().fromArray(ends, 3 * place));
  const mesh = new three.Mesh(new ConvexGeometry(points), paint(colour));
  scene.add(mesh);
  meshes.set(id, mesh);
  return id;
}

function remove(id: BodyId): void {
  const mesh = meshes.get(id);
  mesh?.removeFromParent().geometry.dispose();
  mesh?.material.dispose();
  meshes.delete(id);
  world.remove(id);
}

const yard = await loadModel("../yard.obj");
world.addLevel(yard.bodies);
const walls = new three.BufferGeometry();
walls.setAttribute("position", new three.Float32BufferAttribute(yard.vertices, 3));
walls.setIndex(new three.BufferAttribute(yard.triangles, 1));
scene.add(new three.Mesh(walls, Object.assign(paint("#7d89a8"), { side: three.DoubleSide })));

const hero = show(world.add("character", Shape.capsule(0.3, 1.8), { position: [0, 0.9, 4], mass: 80 }), "#56b4e9");
const crate = Shape.cuboid([0.8, 0.8, 0.8]);
for (let row = 0; row < 3; row++) {
  for (let column = row; column < 3; column++) {
    const position = [2.5 + 0.9 * column - 0.45 * row, 0.4 + 0.8 * row, 0];
    show(world.add("dynamic", crate, { position, mass: 10 }), "#b07a42");
  }
}
show(world.add("dynamic", Shape.cylinder(0.4, 1), { position: [-3, 0.5, 1], mass: 15 }), "#009e73");
show(world.add("dynamic", Shape.ball(0.4), { position: [7, 1.5, -7], mass: 3, restitution: 0.6 }), "#f0e442");

// The doll hangs by its head from a rope, which a hard hit breaks.
const bones = world.addRagdoll({ humanoid: 1.8, pose: [0, 0.2, -2], mass: 30, jointFriction: 0.5 }).bodies();
for (const bone of bones) show(bone, "#d55e00");
const hook = show(world.add("static", Shape.ball(0.1), { position: [0, 3, -2] }), "#e8eaf2");
const rope = world.addRope(hook, bones[2] as BodyId, [0, 3, -2], [0, 2, -2], { breakForce: 1500 });
const ropeLine = new three.Line();
scene.add(ropeLine);

const bullet = Shape.ball(0.08);
const bullets: BodyId[] = [];
const facing = new three.Vector3(0, 0, -1);

function tick(): void {
  // The engine takes three.js's vectors as they are.
  const walk = new three.Vector3(axis("ArrowLeft", "ArrowRight"), 0, axis("ArrowUp", "ArrowDown")).normalize();
  if (walk.length() > 0) facing.copy(walk);
  world.walk(hero, walk.multiplyScalar(5));
  if (wasPressed("Space") && world.character(hero).isGrounded) world.jump(hero, 5);
  if (wasPressed("KeyX")) {
    const position = new three.Vector3(0, 0.6, 0).add(world.position(hero));
    const flight = { position, velocity: facing.clone().multiplyScalar(300), ignore: [hero] };
    bullets.push(show(world.add("dynamic", bullet, { ...flight, mass: 0.5 }), "#ffffff"));
    bullets.splice(0, bullets.length - MOST_BULLETS).forEach(remove);
  }
  world.step();
  if (world.events().some((event) => event.kind === "jointBreak")) ropeLine.visible = false;
}

const renderer = new three.WebGLRenderer({ canvas });
const camera = new three.PerspectiveCamera(50, canvas.width / canvas.height, 0.1, 100);
const sun = new three.DirectionalLight("#ffffff", 2);
sun.position.set(3, 10, 5);
scene.add(sun, new three.AmbientLight("#ffffff", 0.7));

function draw(fraction: number): void {
  const poses = world.poses([...meshes.keys()], fraction);
  [...meshes.values()].forEach((mesh, place) => {
    mesh.position.fromArray(poses, 7 * place);
    mesh.quaternion.fromArray(poses, 7 * place + 3);
  });
  if (ropeLine.visible) {
    ropeLine.geometry.setFromPoints(world.jointFrames(rope).map((frame) => new three.Vector3().copy(frame.position)));
  }
  const { x, y, z } = world.pose(hero, fraction).position;
  camera.position.set(x, y + 5, z + 7);
  camera.lookAt(x, y, z - 2);
  renderer.render(scene, camera);
  const doll = ropeLine.visible ? "hangs" : "is down";
  status.value = `The doll ${doll}. x: ${x.toFixed(1)}, y: ${y.toFixed(1)}, z: ${z.toFixed(1)}.`;
}

const clock = new Clock(world.tickRate());
everyFrame((seconds) => {
  for (let ticks = clock.advance(seconds); ticks > 0; ticks--) tick();
  draw(clock.fraction());
});
