import type { BodyId, View } from "surefoot";
import type { Stick } from "./player.ts";

/** A game or a recording, which goes forwards and backwards by ticks. */
export interface Activity {
  readonly name: string;
  readonly world: View;
  /** The seconds of a tick. */
  readonly dt: number;
  /** The way that the camera looks at first: an angle about +y from −z. */
  readonly heading: number;
  /** The character that the camera follows. */
  readonly followed: BodyId | null;
  /** Where it is on its timeline, if it has one. */
  readonly progress?: { at: number; last: number };
  forward(stick: Stick): void;
  back(): void;
  /** Gives back the engine's memory now, since a level can be far larger than the garbage collector knows. */
  dispose(): void;
}
