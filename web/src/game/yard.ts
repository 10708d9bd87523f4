import { Scene, type Vector } from "surefoot";
import text from "../../../scenes/yard.toml?raw";
import type { Feel } from "./feel.ts";
import { Play } from "./play.ts";

const [NORTH, WEST, EAST] = [0, Math.PI / 2, -Math.PI / 2];

/** Where the feet go, from the position of a body, and the way to look. */
const PLACES: Record<string, [body: string, offset: Vector, heading: number]> = {
  stairs: ["stairs", [0, 0, 7], NORTH],
  ladder: ["ladder", [0, -3, 3], NORTH],
  lift: ["lift", [0, 0.1, 0], 0.6],
  carousel: ["carousel", [2.5, 0.2, 0], NORTH],
  door: ["hut", [6.5, 0, 0], WEST],
  seesaw: ["fulcrum", [0, 0, 6], NORTH],
  raft: ["raft", [0, 0.3, 0], NORTH],
  crowd: ["lawn", [11.5, 0, -13.5], EAST],
};

export function openYard(feel: Feel): Play {
  const play = new Play("the yard", Scene.parse(text), feel);
  play.join("walker", { feet: [0, 0.02, 15], heading: NORTH });
  for (const [label, [name, [dx, dy, dz], heading]] of Object.entries(PLACES)) {
    const body = play.runner.body(name);
    if (body === null) throw new Error(`the yard has no ${name}`);
    play.places.set(label, () => {
      const [x, y, z] = play.world.body(body).position;
      return { feet: [x + dx, y + dy, z + dz], heading };
    });
  }
  return play;
}
