import type { BodyId, Runner, Saved, Scene, Vector, World } from "surefoot";
import type { Activity } from "./activity.ts";
import { settingsOf, type Feel, type Kind, type Tuning } from "./feel.ts";
import { drivePlayer, feetOf, findPlayer, placePlayer, type Stick } from "./player.ts";

const REWIND_TICKS = 60 * 60;
const RECORDED_TICKS = 10 * 60 * 60;
/** A player that falls this many metres below the start has left the level. */
const ABYSS = 200;

/** Somewhere to put the player's feet, and the way to look from there. */
export interface Place {
  feet: Vector;
  heading: number;
}

/** A scene that is being played, with a player or without. */
export class Play implements Activity {
  readonly name: string;
  readonly runner: Runner;
  readonly world: World;
  readonly dt: number;
  /** Places worth a visit, by name. They are looked up late, since some move. */
  readonly places = new Map<string, () => Place>();
  readonly #feel: Feel;
  /** The state before the first tick, and after each since. */
  readonly #past: Saved[] = [];
  #start: Place | null = null;
  /** That which the player is known to have. */
  #tuning: Tuning | null = null;

  constructor(name: string, scene: Scene, feel: Feel) {
    this.name = name;
    this.runner = scene.runner();
    this.world = this.runner.world;
    this.dt = scene.dt;
    this.#feel = feel;
    this.world.keepLast(RECORDED_TICKS);
    scene.dispose();
  }

  get heading(): number {
    return this.#start?.heading ?? 0;
  }

  get followed(): BodyId | null {
    return findPlayer(this.world) ?? this.world.characters()[0] ?? null;
  }

  /** That of the player, if there is one. */
  get kind(): Kind | null {
    const player = findPlayer(this.world);
    const type = player === null ? null : this.world.character(player).type;
    return type === "kinematic" ? null : type;
  }

  /** Adds the player, by default where the engine guesses that one should start. */
  join(kind: Kind, start: Place | null = this.#start ?? this.world.findSpawn()): void {
    if (!start) throw new Error("there is no floor with room to stand");
    this.#start = start;
    this.places.set("start", () => start);
    placePlayer(this.world, kind, this.#feel[kind], start.feet);
  }

  become(kind: Kind): void {
    const player = findPlayer(this.world);
    if (player === null) this.join(kind);
    else placePlayer(this.world, kind, this.#feel[kind], feetOf(this.world, player));
  }

  goTo({ feet }: Place): void {
    const kind = this.kind ?? "walker";
    placePlayer(this.world, kind, this.#feel[kind], feet);
  }

  forward(stick: Stick): void {
    if (this.#past.length === 0) this.#past.push(this.runner.save());
    try {
      this.#steer(stick);
      this.runner.advance();
    } catch (error) {
      this.#restore();
      throw error;
    }
    this.#past.push(this.runner.save());
    if (this.#past.length > REWIND_TICKS) this.#past.shift()?.dispose();
  }

  back(): void {
    if (this.#past.length < 2) return;
    this.#past.pop()?.dispose();
    this.#restore();
  }

  /** The play so far, without what was rewound. */
  recording(): Uint8Array {
    return this.world.clip(RECORDED_TICKS);
  }

  dispose(): void {
    for (const part of [...this.#past, this.world, this.runner]) part.dispose();
  }

  #restore(): void {
    const saved = this.#past.at(-1);
    if (saved) this.runner.restore(saved);
    // The sliders stay where they are, so that one jump can be tried with many settings.
    this.#tuning = null;
  }

  #steer(stick: Stick): void {
    const [player, kind] = [findPlayer(this.world), this.kind];
    if (player === null || !kind || !this.#start) return;
    if (this.world.character(player).position[1] < this.#start.feet[1] - ABYSS) return this.goTo(this.#start);
    const tuning = this.#feel[kind];
    if (tuning !== this.#tuning) this.world.change(player, { settings: settingsOf(kind, tuning) });
    this.#tuning = tuning;
    drivePlayer(this.world, player, stick, tuning);
  }
}
