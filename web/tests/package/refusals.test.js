import assert from "node:assert/strict";
import { test } from "node:test";
import { Recording, Snapshot, SurefootError, View, World } from "surefoot";
import { floored, play } from "./fixture.js";

function peopled() {
  const { world, floor } = floored();
  const [hero, gone] = [world.createCharacter({ position: [0, 1, 0] }), world.createCharacter()];
  world.destroy(gone);
  return { world, floor, hero, gone };
}

const sphere = { sphere: 1 };
const REFUSALS = [
  ["invalid", /displacement.*NaN/, ({ world, hero }) => world.moveCharacter(hero, [0, NaN, 0])],
  ["invalid", /position.*NaN/, ({ world }) => world.createBody({ position: { x: NaN, y: 0, z: 0 }, shape: sphere })],
  ["invalid", /dt.*NaN/, ({ world }) => world.step(NaN, 4)],
  ["invalid", /substeps/, ({ world }) => world.step(1 / 60, 1.5)],
  ["invalid", /`fricton`.*`friction`/, ({ world }) => world.createBody({ fricton: 1, shape: sphere })],
  ["invalid", /`step_height`.*`stepHeight`/, ({ world }) => world.createCharacter({ step_height: 1 })],
  ["invalid", /`snpa`.*`snap`/, ({ world, hero }) => world.moveCharacter(hero, [1, 0, 0], { snpa: false })],
  ["invalid", /radius/, ({ world }) => world.createCharacter({ radius: -1 })],
  ["invalid", /not a kinematic character/, ({ world, floor }) => world.moveCharacter(floor, [1, 0, 0])],
  [
    "invalid",
    /friction/,
    ({ world, floor }) => world.change(floor, { teleport: [0, 9, 0], surface: { friction: -1 } }),
  ],
  ["stale", /body 2/, ({ world, gone }) => world.moveCharacter(gone, [1, 0, 0])],
  ["stale", /body 2/, ({ world, gone }) => world.createJoint({ type: "ball", body: gone, anchor: [0, 0, 0] })],
  ["file", /cut|short|end/, ({ world }) => Snapshot.fromBytes(world.toBytes().subarray(0, 60))],
  ["file", /snapshot/, ({ world }) => Recording.fromBytes(world.toBytes())],
  ["state", /./, ({ world }) => world.castRay([0, 9, 0], [0, -20, 0], { predicate: () => world.step(1 / 60, 4) })],
];

for (const [kind, message, call] of REFUSALS) {
  test(`${String(call).replace(/.*?=> /, "")} is refused, and changes nothing`, () => {
    const given = peopled();
    const before = given.world.hash();
    assert.throws(() => call(given), { name: "SurefootError", kind, message });
    assert.equal(given.world.hash(), before);
    play(given.world, 1);
  });
}

test("every method takes odd arguments without a trap, and a refusal changes nothing", () => {
  const { world, floor, hero, gone } = peopled();
  const odd = [undefined, null, NaN, -1, 1e300, "text", {}, [], [NaN, 0, 0], [1, 0, 0], 2n ** 70n, floor, hero, gone];
  const start = world.snapshot();
  const methods = [View, World]
    .flatMap((it) => Object.entries(Object.getOwnPropertyDescriptors(it.prototype)))
    .filter(([name, { value }]) => typeof value === "function" && !/^(__|free|dispose|constructor)/.test(name));
  assert.ok(methods.length > 50);
  for (const [name] of methods) {
    for (const words of odd.flatMap((first) => odd.map((rest) => [first, rest, rest, rest]))) {
      try {
        world[name](...words);
        world.restore(start);
      } catch (error) {
        assert.ok(error instanceof SurefootError, `${name}(${words.map(String)}): ${error}`);
        assert.equal(world.hash(), start.hash(), name);
      }
    }
  }
});

test("what a callback throws comes through, and the world goes on", () => {
  const { world } = peopled();
  const predicate = () => assert.fail("mine");
  assert.throws(() => world.castRay([0, 9, 0], [0, -20, 0], { predicate }), /mine/);
  play(world, 1);
});

test("an instance that was disposed of says so, and its snapshots live on", () => {
  const { world } = peopled();
  const [saved, hash] = [world.snapshot(), world.hash()];
  world.dispose();
  world.dispose();
  assert.throws(() => world.hash(), { kind: "stale" });
  assert.throws(() => new World().restore(world), SurefootError);
  assert.equal(saved.hash(), hash);
});
