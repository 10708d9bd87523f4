import type { Activity } from "./activity.ts";

/** A frame catches up on at most so much, so that a slow machine slows the game and does not freeze. */
const LONGEST_FRAME = 0.25;
const BUDGET_MILLISECONDS = 100;

/** Turns frames of any length into fixed ticks. */
export class Session {
  readonly activity: Activity;
  isPaused = false;
  /** The milliseconds that a tick has lately taken. */
  cost = 0;
  /** The seconds since the last tick. */
  #lag = 0;

  constructor(activity: Activity) {
    this.activity = activity;
  }

  /** How far the picture is from the tick before to the last one. */
  get share(): number {
    return this.#lag / this.activity.dt;
  }

  /** Calls `tick` for each that is due. */
  advance(seconds: number, tick: () => void): void {
    const [{ dt }, deadline] = [this.activity, performance.now() + BUDGET_MILLISECONDS];
    this.#lag += Math.min(seconds, LONGEST_FRAME);
    for (; this.#lag >= dt && performance.now() < deadline; this.#lag -= dt) tick();
    this.#lag %= dt;
  }

  /** Browsers round their clocks to 0.1 ms or worse, so only a mean tells the cost. */
  timed(work: () => void): void {
    const began = performance.now();
    work();
    this.cost += (performance.now() - began - this.cost) / 30;
  }
}
