import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Level, Recording, Saved, Scene } from "surefoot";
import { inRepository, native, nativeTrace, scenes, temporaryFolder } from "../support.js";
import { assertNear, floored, play, TRIANGLE_OBJ } from "./fixture.js";

for (const { name, path, text } of scenes) {
  test(`${name} gives the native trace at every tick`, () => {
    const runner = Scene.parse(text).runner();
    for (const line of nativeTrace(path)) assert.deepEqual(runner.tick(), line);
    assert.ok(runner.finished);
  });
}

test("a saved run goes on with the same hashes, from its bytes too", () => {
  const scene = Scene.parse(readFileSync(inRepository("scenes/characters.toml")));
  const [first, second] = [scene.runner(), scene.runner()];
  for (let tick = 0; tick < 50; tick++) first.advance();
  second.restore(Saved.fromBytes(first.save().toBytes()));
  for (let tick = 0; tick < 50; tick++) assert.equal(second.tick().hash, first.tick().hash);
});

test("a level is read alone, or for a scene that names it", () => {
  const bytes = new TextEncoder().encode(TRIANGLE_OBJ);
  const level = Level.fromBytes(bytes, { scale: 2 });
  assert.deepEqual([level.materialNames(), level.bounds().max], [["turf"], [18, 0, 18]]);

  const text = 'body = [{ shape.file = "maps/field.obj" }]';
  const { world } = Scene.parse(text, { files: { "field.obj": bytes } }).runner();
  assert.throws(() => Scene.parse(text), { kind: "scene", message: /maps\/field.obj: it is not among the `files`/ });
  assert.throws(() => Level.fromBytes(bytes.subarray(0, -3)), { kind: "level", message: /line 5/ });
  assertNear(world.castRay([0, 1, 0], [0, -2, 0]).fraction, 0.5);
});

test("a level's parts are chosen by name, and each makes a body", () => {
  const bytes = new TextEncoder().encode(`o field\n${TRIANGLE_OBJ}o grass\nf 3 2 1\n`);
  const [parts, { world }] = [Level.fromBytes(bytes, { exclude: "gr*" }).parts(), floored()];
  assert.deepEqual([parts.length, parts[0].name, world.has(world.createBody(parts[0]))], [1, "field", true]);
  assert.throws(() => Level.fromBytes(bytes, { include: ["gras"] }), {
    kind: "level",
    message: /nearest name is `grass`/,
  });
});

test("recordings go both ways between the package and the native program", () => {
  const [{ world }, file] = [floored(), join(temporaryFolder(), "run.rec")];
  world.record();
  world.setInput(world.createCharacter({ type: "walker", position: [0, 1, 0] }), { walk: [1, 0, 0], jump: true });
  play(world, 90);
  writeFileSync(file, world.finishRecording());
  assert.match(native("replay", file), /90 ticks replayed, and every hash matches/);

  const scene = inRepository("scenes/joints.toml");
  native("run", scene, "--record", file);
  const recording = Recording.fromBytes(readFileSync(file));
  const replay = recording.replay();
  for (const { hash } of nativeTrace(scene)) assert.equal(replay.step() && replay.world.hash(), hash);
  assert.deepEqual([replay.step(), recording.dt], [false, 1 / 60]);
});
