// `cargo xtask js --test` and `cargo xtask web --test` set the variables that these read.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "surefoot-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Runs the native `surefoot`, and returns what it prints. */
export function native(...words) {
  return execFileSync(process.env.SUREFOOT_NATIVE, words, { encoding: "utf8", maxBuffer: Infinity });
}

export function nativeTrace(path) {
  return native("run", path, "--trace", "-").trimEnd().split("\n").map(JSON.parse);
}

/** The shipped scenes that name no level file. */
export const scenes = readdirSync(inRepository("scenes"))
  .filter((name) => name.endsWith(".toml"))
  .map((name) => ({ name, path: inRepository(`scenes/${name}`) }))
  .map((scene) => ({ ...scene, text: readFileSync(scene.path, "utf8") }))
  .filter(({ text }) => !/\bfile\s*=/.test(text));

/** The samples of a page that are whole programs. */
export function programsIn(page) {
  const blocks = readFileSync(inRepository(page), "utf8").matchAll(/```js\n(import .*?)```/gs);
  return [...blocks].map(([, code]) => code);
}

/** An empty project, outside the repository, with the tarball installed. */
export function newProject() {
  const cwd = temporaryFolder();
  writeFileSync(join(cwd, "package.json"), '{ "type": "module" }');
  execFileSync("npm", ["install", "--offline", "--no-audit", "--no-fund", process.env.SUREFOOT_TARBALL], { cwd });
  return cwd;
}
