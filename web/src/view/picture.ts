import type { BodyId, View } from "surefoot";
import * as THREE from "three";
import { easing } from "./camera.ts";
import { discard, modelOf } from "./models.ts";

/** The numbers in a row of `movedPoses`. */
const ROW = 8;
/** A body that moves more metres than this in a tick was teleported, and is not drawn on the way. */
const LEAP = 3;
const TURN_RATE = 14;

class Pose {
  readonly position = new THREE.Vector3();
  readonly rotation = new THREE.Quaternion();

  copy(other: Pose): void {
    this.position.copy(other.position);
    this.rotation.copy(other.rotation);
  }
}

interface Actor {
  model: THREE.Object3D;
  from: Pose;
  to: Pose;
  /** Whether it stops the camera. Characters and loose bodies would make that jump about. */
  isScenery: boolean;
  /** An upright character has no facing in the engine, so it is turned to the way that it goes. */
  heading: number | null;
}

/** The bodies of one world, drawn between its last two ticks. */
export class Picture {
  readonly group = new THREE.Group();
  readonly #world: View;
  readonly #actors = new Map<BodyId, Actor>();
  readonly #moving = new Set<Actor>();
  #rows = new Float64Array(256 * ROW);

  constructor(world: View) {
    this.#world = world;
    this.takeTick();
  }

  /** Takes in what the last tick changed, forwards or backwards. */
  takeTick(): void {
    for (const actor of this.#moving) {
      actor.from.copy(actor.to);
      place(actor, 1);
    }
    this.#moving.clear();
    for (const id of this.#world.reshapedBodies()) this.#rebuild(id);

    let count;
    while ((count = this.#world.movedPoses(this.#rows)) * ROW > this.#rows.length) {
      this.#rows = new Float64Array(2 * count * ROW);
    }
    for (let at = 0; at < count * ROW; at += ROW) {
      const actor = this.#actors.get(this.#rows[at] ?? NaN);
      if (!actor) continue;
      actor.to.position.fromArray(this.#rows, at + 1);
      actor.to.rotation.fromArray(this.#rows, at + 4);
      if (actor.from.position.distanceTo(actor.to.position) > LEAP) actor.from.copy(actor.to);
      this.#moving.add(actor);
    }
  }

  /** Puts what moves `share` of the way through the last tick. */
  blend(share: number): void {
    for (const actor of this.#moving) place(actor, share);
  }

  /** Turns each character towards its way over the ground. */
  turnCharacters(seconds: number): void {
    for (const [id, actor] of this.#actors) {
      if (actor.heading === null || !this.#moving.has(actor)) continue;
      const { velocity, ground, mode } = this.#world.character(id);
      const [x, z] = [velocity[0] - (ground?.velocity[0] ?? 0), velocity[2] - (ground?.velocity[2] ?? 0)];
      if (Math.hypot(x, z) < 0.4 || mode === "climb") continue;
      const turn = THREE.MathUtils.euclideanModulo(Math.atan2(-x, -z) - actor.heading + Math.PI, 2 * Math.PI) - Math.PI;
      actor.heading += turn * easing(TURN_RATE, seconds);
    }
  }

  positionOf(id: BodyId): THREE.Vector3 | undefined {
    return this.#actors.get(id)?.model.position;
  }

  isScenery(id: BodyId): boolean {
    return this.#actors.get(id)?.isScenery ?? false;
  }

  dispose(): void {
    for (const { model } of this.#actors.values()) discard(model);
    this.group.removeFromParent();
  }

  #rebuild(id: BodyId): void {
    const old = this.#actors.get(id);
    if (old) discard(old.model);
    this.#actors.delete(id);
    if (!this.#world.has(id)) return;

    const { type, character, position, rotation } = this.#world.body(id);
    const actor: Actor = {
      model: modelOf(this.#world, id),
      from: new Pose(),
      to: new Pose(),
      isScenery: type !== "dynamic" && !character,
      heading: character && character !== "floating" ? (old?.heading ?? 0) : null,
    };
    actor.to.position.fromArray(position);
    actor.to.rotation.fromArray(rotation);
    actor.from.copy(actor.to);
    place(actor, 1);
    this.#actors.set(id, actor);
    this.group.add(actor.model);
  }
}

function place({ model, from, to, heading }: Actor, share: number): void {
  model.position.lerpVectors(from.position, to.position, share);
  model.quaternion.slerpQuaternions(from.rotation, to.rotation, share);
  if (heading) model.rotateY(heading);
}
