import { Shape, type Filter, type View } from "surefoot";
import * as THREE from "three";

const { clamp } = THREE.MathUtils;

/** Short of straight up and down, where a heading means nothing. */
const STEEPEST = 1.45;
/** How fast its height follows the character, and its boom grows back, in 1/s. */
const RISE_RATE = 9;
const BOOM_RATE = 4;
/** Its height lags by no more than this many metres, so a long fall stays in view. */
const MOST_LAG = 1.2;
/** It looks this many metres over the character's centre, which leaves the way ahead in view. */
const OVERLOOK = 1.3;

/** The share of a gap that closes in some time, whatever the frame rate. */
export function easing(rate: number, seconds: number): number {
  return 1 - Math.exp(-rate * seconds);
}

/** A camera on a boom, which shortens to keep out of walls. */
export class Camera {
  /** An angle about +y from −z. */
  heading = 0;
  readonly focus = new THREE.Vector3();
  #pitch = 0.3;
  /** The length of the boom where nothing is in its way. */
  #distance = 8;
  #boom = this.#distance;
  /** It holds the corners of the near plane, so no wall is cut open. */
  readonly #ball = new Shape({ sphere: 0.2 });

  turn(right: number, down: number): void {
    this.heading -= right;
    this.#pitch = clamp(this.#pitch + down, -STEEPEST, STEEPEST);
  }

  zoom(factor: number): void {
    this.#distance = clamp(this.#distance * factor, 1.5, 200);
  }

  /** A stick's right and ahead, as x and z in the world. */
  toWorld([right, ahead]: [number, number]): { x: number; z: number } {
    const [sin, cos] = [Math.sin(this.heading), Math.cos(this.heading)];
    return { x: right * cos - ahead * sin, z: -right * sin - ahead * cos };
  }

  /** Only its height is smoothed, so stairs do not shake it and steering has no lag. */
  follow(world: View, filter: Filter, centre: THREE.Vector3, seconds: number): void {
    const clearShare = (position: THREE.Vector3, way: THREE.Vector3) =>
      world.castShapeMover(this.#ball, { position }, way, filter)?.fraction ?? 1;
    const lag = (this.focus.y - centre.y - OVERLOOK) * (1 - easing(RISE_RATE, seconds));
    const neck = new THREE.Vector3(0, OVERLOOK + clamp(lag, -MOST_LAG, MOST_LAG), 0);
    this.focus.copy(centre).addScaledVector(neck, clearShare(centre, neck));
    this.#easeBoom(seconds);
    this.#boom *= clearShare(this.focus, this.#arm());
  }

  /** With nobody to follow it flies through everything, and the faster the further out it is. */
  fly(stick: [number, number], seconds: number): void {
    const { x, z } = this.toWorld(stick);
    this.focus.addScaledVector(new THREE.Vector3(x, 0, z), this.#distance * seconds);
    this.#easeBoom(seconds);
  }

  aim(lens: THREE.Camera): void {
    lens.position.addVectors(this.focus, this.#arm());
    lens.rotation.set(-this.#pitch, this.heading, 0, "YXZ");
  }

  #arm(): THREE.Vector3 {
    return new THREE.Vector3().setFromSphericalCoords(this.#boom, Math.PI / 2 - this.#pitch, this.heading);
  }

  #easeBoom(seconds: number): void {
    this.#boom += (this.#distance - this.#boom) * easing(BOOM_RATE, seconds);
  }
}
