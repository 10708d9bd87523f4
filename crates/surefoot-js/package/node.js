// Node cannot fetch a file, so here `init` reads the module from disk.
import { readFileSync } from "node:fs";
import { init as load } from "./index.js";

export * from "./index.js";

/** @param {unknown} [source] */
export function init(source = readFileSync(new URL("module_bg.wasm", import.meta.url))) {
  return load(source);
}
