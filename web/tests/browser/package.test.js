// The package in a browser, without the playground.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { build, createServer } from "vite";
import { nativeTrace, newProject, programsIn, scenes } from "../support.js";
import { newPage, serve } from "./fixture.js";

const root = newProject();
const script = '<script type="module" src="./main.js"></script>';
const importMap = '<script type="importmap">{ "imports": { "surefoot": "./node_modules/surefoot/index.js" } }</script>';
writeFileSync(join(root, "main.js"), programsIn("docs/javascript.md")[0]);
writeFileSync(join(root, "index.html"), script);
writeFileSync(join(root, "plain.html"), importMap + script);
const [hash] = execFileSync(process.execPath, ["main.js"], { cwd: root, encoding: "utf8" }).match(/[\da-f]{16}/);
const plain = `${await serve(root)}plain.html`;

async function assertPrintsTheHash(t, address) {
  const page = await newPage(t);
  const printed = page.waitForEvent("console", (message) => /[\da-f]{16}/.test(message.text()));
  await page.goto(address);
  assert.match((await printed).text(), new RegExp(hash));
}

test("the manual's first program runs from a plain script", (t) => assertPrintsTheHash(t, plain));

test("it runs under Vite's server, with no configuration", async (t) => {
  const server = await createServer({ root, logLevel: "silent", server: { host: "127.0.0.1", port: 0 } });
  t.after(() => server.close());
  await assertPrintsTheHash(t, (await server.listen()).resolvedUrls.local[0]);
});

test("it runs as Vite builds it", async (t) => {
  await build({ root, logLevel: "silent" });
  await assertPrintsTheHash(t, await serve(join(root, "dist")));
});

for (const { name, path, text } of scenes) {
  test(`${name} gives the native hash at every tick`, async (t) => {
    const page = await newPage(t);
    await page.goto(plain);
    const hashes = await page.evaluate(async (text) => {
      const { init, Scene } = await import("surefoot");
      await init();
      const [runner, hashes] = [Scene.parse(text).runner(), []];
      while (!runner.finished) hashes.push(runner.tick().hash);
      return hashes;
    }, text);
    assert.deepEqual(
      hashes,
      nativeTrace(path).map((line) => line.hash),
    );
  });
}
