import { World, type BodyId, type Recording, type Replay, type Snapshot } from "surefoot";
import type { Activity } from "./activity.ts";
import { findPlayer } from "./player.ts";

/** The states that are kept, so that a step back need not play again from a keyframe. */
const TRAIL_TICKS = 600;

/** A recording that is being watched. Each hash is checked on the way. */
export class Playback implements Activity {
  readonly name: string;
  readonly world = new World();
  readonly dt: number;
  readonly heading = 0;
  readonly isVerified: boolean;
  readonly progress: { at: number; last: number };
  readonly #replay: Replay;
  /** The tick at each place of the timeline. */
  readonly #ticks: Float64Array;
  /** It ends where the replay stands. */
  readonly #trail: Snapshot[] = [];
  #trailStart = 0;

  constructor(name: string, recording: Recording) {
    this.name = name;
    this.dt = recording.dt ?? NaN;
    this.#replay = recording.replay();
    this.#ticks = recording.ticks();
    this.isVerified = this.#replay.isVerified;
    this.progress = { at: 0, last: this.#ticks.length - 1 };
    recording.dispose();
    if (this.#ticks.length === 0) throw new Error("the recording has no tick");
    this.seek(0);
  }

  get followed(): BodyId | null {
    return findPlayer(this.world) ?? this.world.characters()[0] ?? null;
  }

  forward(): void {
    if (this.progress.at < this.progress.last) this.seek(this.progress.at + 1);
  }

  back(): void {
    if (this.progress.at > 0) this.seek(this.progress.at - 1);
  }

  seek(place: number): void {
    const trail = this.#trail;
    if (place < this.#trailStart || place > this.#trailStart + trail.length + TRAIL_TICKS) {
      this.#restartAt(Math.max(0, place - TRAIL_TICKS / 10));
    }
    while (this.#trailStart + trail.length <= place && this.#replay.step()) trail.push(this.#replay.world.snapshot());
    for (; trail.length > TRAIL_TICKS; this.#trailStart++) trail.shift()?.dispose();
    const state = trail[place - this.#trailStart];
    if (state) this.world.restore(state);
    this.progress.at = place;
  }

  dispose(): void {
    for (const part of [...this.#trail, this.world, this.#replay.world, this.#replay]) part.dispose();
  }

  /** Of a tick that was played more than once, the replay finds the first time. */
  #restartAt(place: number): void {
    const tick = this.#ticks[place] ?? NaN;
    this.#replay.seek(tick);
    for (const state of this.#trail.splice(0, Infinity, this.#replay.world.snapshot())) state.dispose();
    this.#trailStart = this.#ticks.indexOf(tick);
  }
}
