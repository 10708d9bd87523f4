import type { Filter } from "surefoot";
import { combine } from "./controls/controls.ts";
import { gamepad } from "./controls/gamepad.ts";
import { keyboard } from "./controls/keyboard.ts";
import { onDrag, touch } from "./controls/pointer.ts";
import type { Activity } from "./game/activity.ts";
import { KINDS, startingFeel, type Kind } from "./game/feel.ts";
import { open } from "./game/open.ts";
import { Play, type Place } from "./game/play.ts";
import { Playback } from "./game/playback.ts";
import { Session } from "./game/session.ts";
import { openYard } from "./game/yard.ts";
import { element, setButtons } from "./page/dom.ts";
import { download, onFiles } from "./page/files.ts";
import { complain, tell } from "./page/notice.ts";
import { showReadout } from "./page/readout.ts";
import { Tuner } from "./page/tuner.ts";
import { Camera } from "./view/camera.ts";
import { Picture } from "./view/picture.ts";
import { Stage } from "./view/stage.ts";

/** Radians for each pixel of a drag, and for each second of a stick. */
const DRAG_RATE = 0.006;
const LOOK_RATE = 2.4;

/** Joins the controls, the game, the picture and the page. */
export class Playground {
  readonly #feel = startingFeel();
  readonly #camera = new Camera();
  readonly #tuner = new Tuner(this.#feel, (kind) => this.#become(kind));
  readonly #controls = combine([
    keyboard({
      ...Object.fromEntries(KINDS.map((kind, index) => [`Digit${index + 1}`, () => this.#become(kind)])),
      KeyP: () => (this.#session.isPaused = !this.#session.isPaused),
    }),
    gamepad,
    touch(),
  ]);
  readonly #scenery: Filter = { predicate: (_, body) => this.#picture.isScenery(body) };
  readonly #stage: Stage;
  #session = new Session(openYard(this.#feel));
  #picture = new Picture(this.#session.activity.world);

  constructor(canvas: HTMLCanvasElement, context: WebGL2RenderingContext) {
    this.#stage = new Stage(canvas, context);
    this.#present();
    onDrag(canvas, (now, before) => this.#camera.turn(DRAG_RATE * (now.x - before.x), DRAG_RATE * (now.y - before.y)));
    canvas.addEventListener("wheel", ({ deltaY }) => this.#camera.zoom(1.1 ** Math.sign(deltaY)), { passive: true });
    onFiles(
      (files) =>
        void open(files, this.#feel)
          .then((it) => this.#switchTo(it))
          .catch(complain),
    );
    element("yard", HTMLButtonElement).onclick = () => this.#switchTo(openYard(this.#feel));
    element("download", HTMLButtonElement).onclick = () =>
      this.#inPlay((play) => download("playground.rec", play.recording()));
    const timeline = element("timeline", HTMLInputElement);
    timeline.oninput = () => this.#scrub(timeline.valueAsNumber);
  }

  frame(seconds: number): void {
    const [session, camera, picture] = [this.#session, this.#camera, this.#picture];
    const { activity } = session;
    const { walk, look, holds } = this.#controls.read();
    camera.turn(look[0] * LOOK_RATE * seconds, look[1] * LOOK_RATE * seconds);
    document.body.classList.toggle("rewinding", holds("rewind"));

    session.advance(seconds, () => this.#tick());
    picture.turnCharacters(seconds);
    picture.blend(session.share);

    const { followed } = activity;
    const centre = followed === null ? undefined : picture.positionOf(followed);
    if (centre) camera.follow(activity.world, this.#scenery, centre, seconds);
    else camera.fly(walk, seconds);
    camera.aim(this.#stage.lens);
    this.#stage.draw(camera.focus);
    showReadout(session);
    this.#tuner.show(activity instanceof Play ? activity.kind : null);
  }

  #tick(): void {
    const [session, { walk, holds }] = [this.#session, this.#controls.read()];
    const stick = { ...this.#camera.toWorld(walk), jump: holds("jump"), crouch: holds("crouch") };
    try {
      if (holds("rewind")) session.activity.back();
      else if (!session.isPaused) session.timed(() => session.activity.forward(stick));
    } catch (error) {
      session.isPaused = true;
      complain(error);
    }
    this.#picture.takeTick();
    this.#controls.endTick();
  }

  #switchTo(activity: Activity): void {
    const picture = new Picture(activity.world);
    this.#picture.dispose();
    this.#session.activity.dispose();
    [this.#session, this.#picture] = [new Session(activity), picture];
    this.#present();
    if (activity instanceof Playback)
      tell(activity.isVerified ? "Each hash is checked." : "Unverified: another revision made it.");
    else if (activity instanceof Play)
      tell(activity.kind ? `Playing ${activity.name}.` : "Choose a character to join.");
  }

  /** Fits the page and the camera to a new activity. */
  #present(): void {
    const { activity } = this.#session;
    this.#stage.scene.add(this.#picture.group);
    this.#camera.heading = activity.heading;
    this.#camera.focus.set(0, 0, 0);
    element("playing", HTMLElement).hidden = element("download", HTMLButtonElement).disabled = !(
      activity instanceof Play
    );
    this.#listPlaces();
  }

  #listPlaces(): void {
    const visit = (place: Place) =>
      this.#inPlay((play) => {
        play.goTo(place);
        this.#camera.heading = place.heading;
      });
    this.#inPlay(({ places }) =>
      setButtons(
        "places",
        [...places].map(([name, find]) => [name, () => visit(find())]),
      ),
    );
  }

  #become(kind: Kind): void {
    this.#inPlay((play) => play.become(kind));
    this.#listPlaces();
  }

  #scrub(place: number): void {
    const { activity } = this.#session;
    try {
      if (activity instanceof Playback) activity.seek(place);
    } catch (error) {
      complain(error);
    }
  }

  /** Does something that a recording does not allow. */
  #inPlay(act: (play: Play) => void): void {
    const { activity } = this.#session;
    try {
      if (activity instanceof Play) act(activity);
    } catch (error) {
      complain(error);
    }
    this.#picture.takeTick();
  }
}
