/// <reference lib="esnext.disposable" />

export * from "./module.js";
export type * from "./types.js";

/**
 * Loads the WebAssembly module. Await it before anything else; later calls do nothing.
 *
 * @param source The file `module_bg.wasm`, if it is not beside this one: its URL, its bytes, or the compiled module.
 */
export function init(source?: string | object): Promise<{ memory: { readonly buffer: ArrayBuffer } }>;

/** Why a call was refused. */
export type ErrorKind =
  /** A value makes no sense: a NaN, a negative radius, a misspelt key. */
  | "invalid"
  /** A value makes sense, but is past a limit. */
  | "limit"
  /** The call is sound but cannot be made now, as when there is no room to stand up. */
  | "state"
  /** An id names an object that is gone, or an instance has been disposed of. */
  | "stale"
  /** A scene cannot be read, or cannot go on. */
  | "scene"
  /** A level cannot be read. */
  | "level"
  /** The bytes of a snapshot or a recording cannot be read. */
  | "file"
  /** A replay differs from its recording, or lacks a tick. */
  | "replay"
  /** A message cannot be made or read. */
  | "message";

/** A refused call. */
export class SurefootError extends Error {
  private constructor();
  readonly kind: ErrorKind;
  /** The key or the argument at fault, if it is known. */
  readonly field: string | null;
}
