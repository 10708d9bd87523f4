import type { Device } from "./controls.ts";

/** In the standard mapping: the bottom and the right face buttons, and the left shoulder. */
const HOLDS = { jump: 0, crouch: 1, rewind: 4 };
const DEAD_ZONE = 0.15;

function stick(x = 0, y = 0): [number, number] {
  const length = Math.hypot(x, y);
  const scale = length > DEAD_ZONE ? (length - DEAD_ZONE) / (1 - DEAD_ZONE) / length : 0;
  return [x * scale, y * scale];
}

export const gamepad: Device = {
  read() {
    // A page that is not served securely has no gamepads.
    const pad = navigator.getGamepads?.().find((it) => it?.mapping === "standard");
    const [leftX, leftY = 0, rightX, rightY] = pad?.axes ?? [];
    return {
      walk: stick(leftX, -leftY),
      look: stick(rightX, rightY),
      holds: (button) => pad?.buttons[HOLDS[button]]?.pressed ?? false,
    };
  },
};
