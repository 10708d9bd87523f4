import type { Session } from "../game/session.ts";
import { element } from "./dom.ts";

const timeline = element("timeline", HTMLInputElement);

function write(id: string, text: string): void {
  const field = element(id, HTMLElement);
  if (field.textContent !== text) field.textContent = text;
}

/** Puts the figures of the last tick on the screen. */
export function showReadout({ activity, cost, isPaused }: Session): void {
  const { world, followed, progress } = activity;
  const character = followed === null ? null : world.character(followed);
  write("title", activity.name);
  write("mode", (character?.mode ?? "no character") + (isPaused ? ", paused" : ""));
  write("position", character?.position.map((metres) => metres.toFixed(2)).join(" ") ?? "");
  write("tick", String(world.tick));
  write("cost", `${cost.toFixed(2)} ms`);
  write("hash", world.hash());
  timeline.hidden = !progress;
  if (progress) Object.assign(timeline, { max: progress.last, value: progress.at });
}
