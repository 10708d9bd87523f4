// Fingers and the mouse.
import { element } from "../page/dom.ts";
import { Latch, type Device } from "./controls.ts";

/** Follows one pointer from where it goes down on an element. `move` also gets the event before. */
export function onDrag(
  target: HTMLElement,
  move: (now: PointerEvent, before: PointerEvent) => void,
  end?: () => void,
): void {
  let last: PointerEvent | null = null;
  target.onpointerdown = (event) => {
    if (last) return;
    target.setPointerCapture(event.pointerId);
    move(event, (last = event));
  };
  target.onpointermove = (event) => {
    if (event.pointerId !== last?.pointerId) return;
    move(event, last);
    last = event;
  };
  target.onpointerup = target.onpointercancel = (event) => {
    if (event.pointerId !== last?.pointerId) return;
    last = null;
    end?.();
  };
}

/** The stick and the buttons on the screen. */
export function touch(): Device {
  const buttons = new Latch();
  for (const button of document.querySelectorAll<HTMLElement>("[data-hold]")) {
    const { hold = "" } = button.dataset;
    onDrag(
      button,
      () => buttons.press(hold),
      () => buttons.release(hold),
    );
  }

  const pad = element("stick", HTMLElement);
  let walk: [number, number] = [0, 0];
  const tilt = (right: number, ahead: number) => {
    const length = Math.max(1, Math.hypot(right, ahead));
    walk = [right / length, ahead / length];
    pad.querySelector("div")?.style.setProperty("translate", `${70 * walk[0]}% ${-70 * walk[1]}%`);
  };
  const follow = ({ clientX, clientY }: PointerEvent) => {
    const { left, top, width } = pad.getBoundingClientRect();
    tilt((3 * (clientX - left)) / width - 1.5, 1.5 - (3 * (clientY - top)) / width);
  };
  onDrag(pad, follow, () => tilt(0, 0));

  return { read: () => ({ walk, look: [0, 0], holds: (it) => buttons.has(it) }), endTick: () => buttons.endTick() };
}
