import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { newProject, programsIn } from "../support.js";

const cwd = newProject();

for (const page of ["docs/javascript.md", "crates/surefoot-js/package/README.md"]) {
  test(`the programs of ${page} run from the tarball, in an empty folder`, () => {
    assert.notEqual(programsIn(page).length, 0);
    for (const program of programsIn(page)) {
      writeFileSync(join(cwd, "main.js"), program);
      assert.match(execFileSync(process.execPath, ["main.js"], { cwd, encoding: "utf8" }), /\d/);
    }
  });
}

test("a call before init says what is missing", () => {
  writeFileSync(join(cwd, "early.js"), 'import { World } from "surefoot"; new World();');
  assert.throws(() => execFileSync(process.execPath, ["early.js"], { cwd, stdio: "pipe" }), /await init\(\) first/);
});
