import { SurefootError } from "./errors.js";
import * as module from "./module.js";

export { SurefootError };
export {
  Broadcast,
  History,
  Level,
  Recording,
  Replay,
  Replica,
  Runner,
  Saved,
  Scene,
  Shape,
  SharedLevel,
  Snapshot,
  Stream,
  View,
  World,
} from "./module.js";

/** @type {Promise<{ memory: WebAssembly.Memory }> | undefined} */
let loading;

/** @param {unknown} [source] */
export function init(source) {
  loading ??= module.default({ module_or_path: source }).then(
    ({ memory }) => ({ memory }),
    (error) => {
      loading = undefined;
      throw error;
    },
  );
  return loading;
}

/** Older browsers lack the symbol. */
const DISPOSE = Symbol.dispose ?? Symbol.for("Symbol.dispose");

/** The prototype of whatever has been disposed of, so that living instances pay for no check. */
const disposed = new Proxy(
  { dispose() {}, [DISPOSE]() {} },
  {
    get(harmless, key) {
      if (key in harmless || typeof key === "symbol" || key === "then") return Reflect.get(harmless, key);
      throw new SurefootError("stale", "it has been disposed of");
    },
  },
);

/** @this {{ free(): void }} */
function dispose() {
  this.free();
  Object.setPrototypeOf(this, disposed);
}

for (const { prototype } of /** @type {{ prototype?: object }[]} */ (Object.values(module))) {
  if (prototype && "free" in prototype) Object.assign(prototype, { dispose, [DISPOSE]: dispose });
}
