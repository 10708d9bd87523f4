import assert from "node:assert/strict";
import { init, World } from "surefoot";

export const { memory } = await init();

/** A world with a floor whose top is at y = 0. */
export function floored() {
  const world = new World();
  const floor = world.createBody({ position: [0, -0.5, 0], shape: { box: [50, 0.5, 50] } });
  return { world, floor };
}

export function play(world, ticks) {
  for (let tick = 0; tick < ticks; tick++) world.step(1 / 60, 4);
}

export function assertNear(actual, expected, tolerance = 1e-9) {
  const [got, wanted] = [[actual].flat(), [expected].flat()];
  const isNear = wanted.every((number, index) => Math.abs(got[index] - number) <= tolerance);
  assert.ok(isNear, `${actual} is not within ${tolerance} of ${expected}`);
}

export const TRIANGLE_OBJ = "usemtl turf\nv -9 0 -9\nv 0 0 9\nv 9 0 -9\nf 1 2 3\n";
