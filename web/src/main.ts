import { init } from "surefoot";
import { element } from "./page/dom.ts";
import { Playground } from "./playground.ts";

async function start(): Promise<void> {
  const canvas = element("stage", HTMLCanvasElement);
  const context = canvas.getContext("webgl2", { antialias: true, alpha: false });
  if (!context) throw new Error("it needs WebGL 2, which this browser lacks or has turned off");
  await init();
  const playground = new Playground(canvas, context);
  element("panel", HTMLDetailsElement).open = matchMedia("(min-width: 900px) and (pointer: fine)").matches;

  let last: number | undefined;
  requestAnimationFrame(function frame(now) {
    requestAnimationFrame(frame);
    playground.frame((now - (last ?? now)) / 1000);
    last = now;
  });
}

const curtain = element("curtain", HTMLElement);
start().then(
  () => (curtain.hidden = true),
  (error: Error) => (curtain.textContent = `The playground cannot start: ${error.message}.`),
);
