import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Scene } from "surefoot";
import { inRepository, newProject, programsIn } from "../support.js";
import { floored, play } from "./fixture.js";

/** Results of the module, by the type that the declarations give them. */
function results() {
  const { world, floor } = floored();
  world.createBody({ position: [2, 1, 0], shape: { box: [0.5, 1, 5] } });
  world.createBody({ position: [-9, 0, 0], fluid: {}, shape: { box: [2, 2, 2] } });
  const body = world.createBody({ type: "dynamic", position: [-9, 0.5, 0], shape: { sphere: 0.5 } });
  const joint = world.createJoint({ type: "hinge", body, anchor: [-9, 1, 0], axis: [0, 0, 1] });
  const types = ["kinematic", "walker", "motor", "floating"];
  const [hero, walker, motor, floating] = types.map((type, z) =>
    world.createCharacter({ type, position: [0, 1, 2 * z] }),
  );
  play(world, 1);
  return {
    ContactEvent: world.contactEvents()[0],
    SensorEvent: world.sensorEvents()[0],
    MoveReport: world.moveCharacter(hero, [3, -0.2, 0]),
    Character: world.character(hero),
    KinematicSettings: world.characterSettings(hero),
    WalkerSettings: world.characterSettings(walker),
    MotorSettings: world.characterSettings(motor),
    FloatingSettings: world.characterSettings(floating),
    Body: world.body(body),
    Collider: world.collider(world.body(floor).colliders[0]),
    Joint: world.joint(joint),
    Hit: world.castRay([9, 1, 0], [0, -2, 0]),
    Shot: world.castShot([9, 1, 0], [0, -2, 0]),
    Overlap: world.overlapPoint([9, -0.1, 0])[0],
    FluidSample: world.fluidAt([-9, 1, 0]),
    Spawn: world.findSpawn(),
    TraceLine: Scene.parse('character = [{ name = "hero", type = "walker" }]').runner().tick(),
  };
}

test("the declarations fit what the module returns and the manual's programs, and refuse a misspelt key", () => {
  const cwd = newProject();
  const literal = (value) => JSON.stringify(value, (_, it) => (typeof it === "bigint" ? Number(it) : it));
  const lines = Object.entries(results()).map(([type, it]) => `export const a${type}: S.${type} = ${literal(it)};`);
  const misspelt = "// @ts-expect-error\nnew S.World().createCharacter({ stepHieght: 1 });";
  const files = [
    ['import * as S from "surefoot";', ...lines, misspelt].join("\n"),
    ...programsIn("docs/javascript.md"),
  ];
  files.forEach((text, index) => writeFileSync(join(cwd, `${index}.ts`), text));

  const tsc = inRepository("web/node_modules/typescript/bin/tsc");
  const flags = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022"];
  const names = files.map((_, index) => `${index}.ts`);
  const { stdout, status } = spawnSync(process.execPath, [tsc, ...flags, ...names], { cwd, encoding: "utf8" });
  assert.deepEqual([stdout, status], ["", 0]);
});
