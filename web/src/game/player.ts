// The player's character. All that is known of it is in the world, so a rewind needs to restore nothing else.
import type { BodyId, Vector, View, World } from "surefoot";
import { definitionOf, type Kind, type Tuning } from "./feel.ts";

/** "player" in ASCII. The native playground knows the player of a recording by the same key. */
const KEY = 0x706c61796572;
const CROUCHED_PACE = 0.5;
/** It appears with this much air under it, in metres. */
const CLEARANCE = 0.05;

/** What the player holds through one tick. */
export interface Stick {
  /** Along the world's x and z, and of length 1 for the tuned speed. */
  x: number;
  z: number;
  jump: boolean;
  crouch: boolean;
}

export function findPlayer(world: View): BodyId | null {
  return world.findBody(KEY);
}

/** From a character's centre down to its feet. */
export function footDepth(world: View, id: BodyId): number {
  const { halfHeight, radius } = world.character(id);
  return halfHeight + radius + (world.characterSettings(id).legLength ?? 0);
}

export function feetOf(world: View, id: BodyId): Vector {
  const [x, y, z] = world.character(id).position;
  return [x, y - footDepth(world, id), z];
}

/** Makes a new player, at rest, in place of any other. */
export function placePlayer(world: World, kind: Kind, tuning: Tuning, [x, y, z]: Vector): void {
  const old = findPlayer(world);
  if (old !== null) world.destroy(old);
  const id = world.createCharacter({ ...definitionOf(kind, tuning), name: "player", key: KEY });
  world.change(id, { teleport: [x, y + footDepth(world, id) + CLEARANCE, z] });
}

export function drivePlayer(world: World, id: BodyId, { x, z, jump, crouch }: Stick, tuning: Tuning): void {
  const { type, mode } = world.character(id);
  const dives = crouch && mode === "swim";
  const speed = tuning.speed * (crouch && !dives ? CROUCHED_PACE : 1);
  const facing = type === "floating" && (x || z) ? Math.atan2(-x, -z) : undefined;
  world.setInput(id, { walk: [x * speed, dives ? -speed : 0, z * speed], jump, crouch, facing });
}
