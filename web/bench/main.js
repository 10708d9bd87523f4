// Times a move in Surefoot and in its peers, in turns within one process.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { jolt, rapier, surefoot } from "./engines.js";
import { Host } from "./terrain.js";

/** These are not timed. By their end the characters have landed, and V8 has optimised each engine. */
const WARM_UP_TICKS = 60;
const TICKS = 240;

const hosts = [await surefoot(), await rapier(), await jolt()].map((engine) => new Host(engine));
for (let tick = -WARM_UP_TICKS; tick < TICKS; tick++) {
  for (const host of hosts) {
    if (tick === 0) Object.assign(host, { milliseconds: 0, moves: 0, metres: 0 });
    host.tick();
  }
}

console.log(`A move on terrain, in Node ${process.versions.node}:`);
for (const host of hosts) {
  host.check();
  const time = ((1000 * host.milliseconds) / host.moves).toFixed(2);
  const ratio = (host.milliseconds / hosts[0].milliseconds).toFixed(1);
  console.log(`  ${host.engine.name.padEnd(26)} ${time.padStart(7)} µs  ${ratio.padStart(5)} ×`);
}

const files = ["module_bg.wasm", "module.js", "index.js", "errors.js", "values.js", "report.js"];
const gzipped = (name) => gzipSync(readFileSync(new URL(name, import.meta.resolve("surefoot"))), { level: 9 }).length;
console.log(`A page loads ${Math.round(files.map(gzipped).reduce((a, b) => a + b) / 1000)} kB of it, gzipped.`);
