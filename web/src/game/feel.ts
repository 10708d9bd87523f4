// The settings of the player's character, and the sliders that change them.
import type { CharacterDef, CharacterSettings } from "surefoot";

export const KINDS = ["walker", "motor", "floating"] as const;
export type Kind = (typeof KINDS)[number];

/** The walls of this layer are ladders to the player. */
export const LADDERS = 128;

export interface Dial {
  key: keyof CharacterSettings;
  /** The Rust type that has this field. */
  part: string;
  start: number;
  min: number;
  max: number;
  step: number;
  unit: string;
}

/** Where the sliders of one kind stand. It is replaced, never changed. */
export type Tuning = Readonly<{ speed: number } & Partial<Record<Dial["key"], number>>>;
export type Feel = Record<Kind, Tuning>;

type Row = [key: Dial["key"], start: number, min: number, max: number, step: number, unit?: string];

function dials(parts: Record<string, Row[]>): Dial[] {
  return Object.entries(parts).flatMap(([part, rows]) =>
    rows.map(([key, start, min, max, step, unit = ""]) => ({ key, part, start, min, max, step, unit })),
  );
}

const SPEED: Row = ["speed", 5.5, 0.5, 15, 0.1, "m/s"];
const JUMP_SPEED: Row = ["jumpSpeed", 5.5, 0, 15, 0.1, "m/s"];
const SLOPE: Row = ["maxSlopeAngle", 0.85, 0.1, 1.5, 0.01, "rad"];
const JUMP_TIMING: Row[] = [
  ["coyoteTime", 0.1, 0, 0.5, 0.01, "s"],
  ["jumpCut", 0.5, 0, 1, 0.05],
];
const ACCELERATION: Row[] = [
  ["groundAcceleration", 45, 1, 120, 1, "m/s²"],
  ["airAcceleration", 12, 0, 60, 1, "m/s²"],
];

/** Only a motor has `speed` as a setting. The others take it with their input. */
export const DIALS: Record<Kind, Dial[]> = {
  walker: dials({
    input: [SPEED],
    WalkerSettings: [...ACCELERATION, JUMP_SPEED],
    JumpTiming: JUMP_TIMING,
    CharacterSettings: [["stepHeight", 0.45, 0, 1, 0.05, "m"], SLOPE],
    Abilities: [
      ["airJumps", 0, 0, 3, 1],
      ["mantleHeight", 0.6, 0, 2.5, 0.1, "m"],
      ["climbSpeed", 2.5, 0.5, 6, 0.1, "m/s"],
      ["swimSpeed", 2.5, 0.5, 6, 0.1, "m/s"],
    ],
  }),
  motor: dials({
    MotorConfig: [SPEED, ["responseTime", 0.1, 0, 1, 0.01, "s"], ...ACCELERATION, JUMP_SPEED],
  }),
  floating: dials({
    input: [SPEED],
    FloatingSettings: [
      ["walkForce", 2500, 200, 8000, 100, "N"],
      ["airForce", 600, 0, 4000, 100, "N"],
      JUMP_SPEED,
      ["legLength", 0.5, 0.2, 1.2, 0.05, "m"],
      ["legGain", 15, 2, 40, 1, "/s"],
      SLOPE,
    ],
    JumpTiming: JUMP_TIMING,
  }),
};

export function startingFeel(): Feel {
  const start = (kind: Kind) => Object.fromEntries(DIALS[kind].map((dial) => [dial.key, dial.start])) as Tuning;
  return { walker: start("walker"), motor: start("motor"), floating: start("floating") };
}

export function settingsOf(kind: Kind, tuning: Tuning): Record<string, number | undefined> {
  return Object.fromEntries(DIALS[kind].filter((dial) => dial.part !== "input").map(({ key }) => [key, tuning[key]]));
}

/** What no slider changes. */
const BUILDS = {
  walker: { type: "walker", crouchHalfHeight: 0.15, climbLayers: LADDERS, pressesGround: true, yieldsToMass: 200 },
  motor: { type: "motor", halfHeight: 0.5 },
  floating: { type: "floating" },
} satisfies Record<Kind, CharacterDef>;

export function definitionOf(kind: Kind, tuning: Tuning): CharacterDef {
  return { ...BUILDS[kind], ...settingsOf(kind, tuning) };
}
