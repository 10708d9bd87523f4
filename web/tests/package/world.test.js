import assert from "node:assert/strict";
import { test } from "node:test";
import { Broadcast, History, Replica, Shape, SharedLevel, Snapshot, Stream } from "surefoot";
import { Quaternion, Vector3 } from "three";
import { assertNear, floored, play } from "./fixture.js";

const crate = (position, more) => ({ type: "dynamic", position, shape: { box: [0.5, 0.5, 0.5] }, ...more });

test("a vector is an array, a typed array or three.js's", () => {
  const hashes = [
    [
      [1, 2, 3],
      [0, 1, 0, 0],
    ],
    [Float32Array.of(1, 2, 3), { x: 0, y: 1, z: 0, w: 0 }],
    [new Vector3(1, 2, 3), new Quaternion(0, 1, 0, 0)],
  ].map(([position, rotation]) => {
    const { world } = floored();
    world.applyImpulse(world.createBody(crate(position, { rotation })), position);
    return world.hash();
  });
  assert.equal(new Set(hashes).size, 1);
});

test("a move reports the ground and the wall", () => {
  const { world, floor } = floored();
  const wall = world.createBody({ position: [2, 1, 0], material: 7, shape: { box: [0.5, 1, 5] } });
  const hero = world.createCharacter({ position: [0, 0.92, 0] });
  const report = world.moveCharacter(hero, [3, -0.1, 0]);
  assertNear(report.position, [1.08, 0.92, 0], 1e-4);
  assert.deepEqual([report.grounded, report.hitWall, report.ground.body], [true, true, floor]);
  const { body, material, normal } = report.contacts.find((contact) => contact.kind === "wall");
  assert.deepEqual([body, material], [wall, 7]);
  assertNear(normal, [-1, 0, 0]);
  assertNear(world.moveCharacter(hero, [3, 0, 0], { ignore: [wall] }).position[0], 4.08, 1e-4);
});

for (const type of ["walker", "motor", "floating"]) {
  test(`a ${type} walks, jumps and takes settings`, () => {
    const { world } = floored();
    const hero = world.createCharacter({ type, position: [0, 1.2, 0] });
    world.change(hero, { settings: { jumpSpeed: 7 } });
    assert.equal(world.characterSettings(hero).jumpSpeed, 7);
    world.setInput(hero, { walk: [3, 0, 0] });
    play(world, 120);
    assertNear(world.character(hero).velocity, [3, 0, 0], 0.05);
    world.setInput(hero, { jump: true });
    play(world, 12);
    assert.deepEqual([world.character(hero).type, world.character(hero).mode], [type, "air"]);
  });
}

test("a joint holds, reads and breaks", () => {
  const { world } = floored();
  const body = world.createBody(crate([0, 5, 0], { mass: 10 }));
  const joint = world.createJoint({ type: "ball", body, anchor: [0, 6, 0] });
  play(world, 20);
  assertNear(world.joint(joint).force, [0, 98.1, 0], 0.1);
  world.change(joint, { breakForce: 50 });
  play(world, 1);
  assert.deepEqual([world.brokenJoints().map((it) => it.joint), world.has(joint)], [[joint], false]);
});

test("voxels are edited, and queries see it", () => {
  const { world, floor } = floored();
  const hill = world.createBody({ shape: { voxels: { size: 1, boxes: [{ from: [0, 0, 0], to: [2, 2, 2] }] } } });
  const below = (filter) => world.castRay([1.5, 10, 1.5], [0, -20, 0], filter);
  assert.deepEqual([below().body, below().part], [hill, { voxel: [1, 2, 1] }]);
  world.change(hill, { voxel: { cell: [1, 2, 1], solid: false } });
  assertNear(below().point, [1.5, 2, 1.5]);
  assert.equal(below({ predicate: (_, body) => body !== hill }).body, floor);
  const overlaps = world.overlapShape(new Shape({ sphere: 0.3 }), { position: [0.5, 0, 0.5] });
  assert.deepEqual(new Set(overlaps.map((it) => it.body)), new Set([floor, hill]));
});

test("a sensor tells who enters", () => {
  const { world } = floored();
  world.createBody({ position: [0, 1, 0], sensor: true, shape: { sphere: 1 } });
  const visitor = world.createBody(crate([0, 1, 0]));
  play(world, 1);
  assert.deepEqual(
    world.sensorEvents().map((event) => [event.visitor, event.phase]),
    [[visitor, "enter"]],
  );
});

test("snapshots, their bytes and a history all rewind to the bit", () => {
  const [{ world }, history] = [floored(), new History(8)];
  world.createBody(crate([0, 3, 0], { angularVelocity: [1, 2, 3] }));
  history.save(world);
  const saved = world.snapshot();
  play(world, 90);
  const end = world.hash();
  for (const state of [saved, Snapshot.fromBytes(saved.toBytes()), history.get(0)]) {
    world.restore(state);
    assert.equal(world.tick, 0);
    play(world, 90);
    assert.equal(world.hash(), end);
  }
});

test("one call gives the poses of what moved, and one sets many inputs", () => {
  const [{ world }, rows] = [floored(), new Float64Array(24)];
  const [still, walking] = [0, 3].map((z) => world.createCharacter({ type: "walker", position: [0, 0.92, z] }));
  assert.deepEqual([world.movedPoses(new Float64Array(8)), world.movedPoses(rows), world.movedPoses(rows)], [3, 3, 0]);
  play(world, 10);
  world.movedPoses(rows);
  world.setInputs(Float64Array.of(still, 0, 0, 0, 0, walking, 2, 0, 0, 0));
  play(world, 1);
  assert.equal(world.movedPoses(rows), 1);
  assert.deepEqual([...rows.subarray(0, 8)], [walking, ...world.character(walking).position, 0, 0, 0, 1]);
});

test("a client predicts its server exactly, and a late joiner gets the whole world", () => {
  const { world } = floored();
  const [broadcast, replica, level] = [new Broadcast(world), new Replica(world), new SharedLevel(world)];
  const stream = new Stream();
  stream.setOwn([1]);
  const hero = world.createCharacter({ type: "walker", position: [0, 1, 0], key: 1 });
  const tick = (it) => {
    it.setInput(it.findBody(1), { walk: [3, 0, 0], jump: it.tick % 20 === 10 });
    play(it, 1);
  };
  const foretold = new Map();
  while (world.tick < 60) {
    tick(world);
    if (world.tick > 6) assert.deepEqual(world.character(hero).position, foretold.get(world.tick));
    broadcast.update(world);
    replica.receive(stream.message(broadcast, { eye: [0, 0, 0] }));
    replica.predict(world.tick + 6, tick);
    foretold.set(world.tick + 6, replica.predicted.character(replica.predicted.findBody(1)).position);
    stream.acknowledge(replica.ack());
  }
  assert.equal(level.unpack(level.pack(world)).hash(), world.hash());
});
