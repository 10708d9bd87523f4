// The scene `terrain` of the native benchmarks: characters that ignore each other, wandering over a mesh of hills.

export const DT = 1 / 60;
export const GRAVITY = -9.81;
export const SPEED = 4;
/** Surefoot's defaults, which the peers are given. */
export const CAPSULE = { radius: 0.4, halfHeight: 0.5, skin: 0.02, stepHeight: 0.35, snap: 0.3, maxSlope: 0.8 };

const CELLS = 256;
const CHARACTERS = 1000;
/** Characters turn back here. */
const BORDER = CELLS / 2 - 8;

/** @typedef {[number, number, number]} Vector */
/**
 * @typedef {object} Engine
 * @property {string} name
 * @property {(index: number, displacement: Vector, position: Vector) => boolean} move Updates `position`, and tells whether it is grounded.
 * @property {() => void} [step]
 */

/** @type {(x: number, z: number) => number} */
export const height = (x, z) =>
  2 * Math.sin(0.11 * x) * Math.cos(0.13 * z) + 0.4 * Math.sin(0.53 * x + 1) * Math.sin(0.47 * z);

/** @param {number} seed */
export function random(seed) {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

function build() {
  const [vertices, triangles, row] = [/** @type {number[]} */ ([]), /** @type {number[]} */ ([]), CELLS + 1];
  for (let at = 0; at < row * row; at++) {
    const [i, k] = [at % row, Math.floor(at / row)];
    vertices.push(i - CELLS / 2, height(i - CELLS / 2, k - CELLS / 2), k - CELLS / 2);
    if (i < CELLS && k < CELLS) triangles.push(at, at + row, at + 1, at + 1, at + row, at + row + 1);
  }
  const next = random(1);
  /** @type {Vector[]} */
  const starts = Array.from({ length: CHARACTERS }, () => {
    const [x, z] = [(2 * next() - 1) * BORDER, (2 * next() - 1) * BORDER];
    return [x, height(x, z) + CAPSULE.halfHeight + CAPSULE.radius + 0.25, z];
  });
  return { vertices: new Float32Array(vertices), triangles: new Uint32Array(triangles), starts };
}

export const terrain = build();

/** The game's side: it steers one engine's characters, supplies their gravity, and times their moves. */
export class Host {
  milliseconds = 0;
  moves = 0;
  metres = 0;
  #random = random(2);

  /** @param {Engine} engine */
  constructor(engine) {
    this.engine = engine;
    this.walkers = terrain.starts.map((start) => ({
      position: /** @type {Vector} */ ([...start]),
      displacement: /** @type {Vector} */ ([0, 0, 0]),
      ticksLeft: 0,
      grounded: false,
    }));
  }

  tick() {
    for (const walker of this.walkers) {
      const { position, displacement } = walker;
      if (walker.ticksLeft-- === 0) {
        const heading = 2 * Math.PI * this.#random();
        [displacement[0], displacement[2]] = [SPEED * DT * Math.cos(heading), SPEED * DT * Math.sin(heading)];
        walker.ticksLeft = 29 + Math.floor(61 * this.#random());
      }
      for (const axis of /** @type {const} */ ([0, 2])) {
        if (Math.abs(position[axis]) > BORDER)
          displacement[axis] = -Math.sign(position[axis]) * Math.abs(displacement[axis]);
      }
      displacement[1] = (walker.grounded ? 0 : displacement[1]) + GRAVITY * DT * DT;
    }
    const before = this.walkers.map(({ position }) => [position[0], position[2]]);
    const start = performance.now();
    this.walkers.forEach((it, index) => (it.grounded = this.engine.move(index, it.displacement, it.position)));
    this.milliseconds += performance.now() - start;
    this.engine.step?.();
    this.moves += this.walkers.length;
    this.walkers.forEach(({ position: [x, , z] }, index) => {
      this.metres += Math.hypot(x - before[index][0], z - before[index][1]);
    });
  }

  /** A time counts only if the characters got about, and are still on the hills. */
  check() {
    const share = this.metres / (this.moves * SPEED * DT);
    const strays = this.walkers.filter(({ position: [x, y, z] }) => !(Math.abs(y - height(x, z) - 1) < 0.5)).length;
    if (!(share > 0.8) || strays > 0) {
      throw new Error(`${this.engine.name} covered ${share.toFixed(2)} of the distance, and lost ${strays} characters`);
    }
  }
}
