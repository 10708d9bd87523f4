// Runs the wasm32 probe on this process's standard streams: node run.mjs probe.wasm
import { readFileSync } from "node:fs";
import { buffer } from "node:stream/consumers";

let input = await buffer(process.stdin);
// The memory moves when it grows, so each call looks it up afresh.
const bytesAt = (address, length) => new Uint8Array(instance.exports.memory.buffer, address >>> 0, length);

const host = {
  read_input(address, length) {
    const count = input.copy(bytesAt(address, length));
    input = input.subarray(count);
    return count;
  },
  write_output(descriptor, address, length) {
    (descriptor === 1 ? process.stdout : process.stderr).write(bytesAt(address, length).slice());
  },
};

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { host });
process.exitCode = instance.exports.main(0, 0);
