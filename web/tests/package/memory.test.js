import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { floored, memory } from "./fixture.js";

test("a million calls, refused ones among them, leave the module's memory where it was", () => {
  const [{ world }, rows] = [floored(), new Float64Array(64)];
  const hero = world.createCharacter({ position: [0, 1, 0] });
  const calls = [
    (round) => world.moveCharacter(hero, [round % 2 ? 0.1 : -0.1, -0.05, 0]),
    () => world.step(1 / 60, 1),
    () => world.character(hero),
    () => world.castRay([0, 5, 0], { x: 0, y: -9, z: 0 }, { predicate: () => true }),
    () => world.movedPoses(rows),
    () => world.hash(),
    () => world.destroy(world.createBody({ position: [9, 9, 9], shape: { sphere: 1 } })),
    () => world.snapshot().dispose(),
    () => assert.throws(() => world.createBody({ shpae: 1 })),
    () => assert.throws(() => world.moveCharacter(hero, [NaN, 0, 0])),
  ];
  const make = (count) => {
    for (let round = 0; round < count / calls.length; round++) calls.forEach((call) => call(round));
    return memory.buffer.byteLength;
  };
  assert.equal(make(10_000), make(1_000_000));
});

test("worlds that are only dropped are collected", async () => {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc");
  const sizes = [];
  for (let round = 0; round < 30; round++) {
    for (let count = 0; count < 100; count++) floored().world.snapshot();
    for (let pass = 0; pass < 4; pass++) await setImmediate(collect());
    sizes.push(memory.buffer.byteLength);
  }
  assert.equal(sizes.at(-1), sizes[9]);
});
