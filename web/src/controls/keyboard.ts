import { Latch, type Device } from "./controls.ts";

/** Keys go by their place, so W A S D are in the same spot on every layout. */
const HOLDS = { jump: "Space", crouch: "KeyC", rewind: "KeyR" };

/** `commands` are called once for each press of their key. */
export function keyboard(commands: Record<string, () => void>): Device {
  const keys = new Latch();
  addEventListener("keydown", (event) => {
    // A control that has the focus keeps the keys that work it.
    const isTheirs = event.target !== document.body && /^(Space|Arrow)/.test(event.code);
    if (isTheirs || event.ctrlKey || event.metaKey || event.altKey) return;
    keys.press(event.code);
    if (!event.repeat) commands[event.code]?.();
  });
  addEventListener("keyup", (event) => keys.release(event.code));
  addEventListener("blur", () => keys.releaseAll());
  // After a click on the menu, Space jumps and does not click again.
  addEventListener("click", ({ detail }) => {
    const focused = document.activeElement;
    if (detail > 0 && focused instanceof HTMLElement && !(focused instanceof HTMLTextAreaElement)) {
      setTimeout(() => (document.activeElement as HTMLElement | null)?.blur());
    }
  });

  const axis = (less: string, more: string) => Number(keys.has(more)) - Number(keys.has(less));
  return {
    read: () => ({
      walk: [axis("KeyA", "KeyD"), axis("KeyS", "KeyW")],
      look: [axis("ArrowLeft", "ArrowRight"), axis("ArrowUp", "ArrowDown")],
      holds: (button) => keys.has(HOLDS[button]),
    }),
    endTick: () => keys.endTick(),
  };
}
