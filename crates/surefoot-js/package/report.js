// Builds the report of a move from the numbers that `report.rs` hands over.
/** @import { Bits, Contact, Ground, MoveReport, Part, SurfaceKind, Vector } from "./types.js" */

/** @type {Vector[]} */
const staged = [];
/** @type {Contact[]} */
let contacts = [];

const last = () => /** @type {Vector} */ (staged.pop());

/** @type {(x: number, y: number, z: number) => void} */
export function stage(x, y, z) {
  staged.push([x, y, z]);
}

/** @type {(triangle: number) => Part} */
export function triangle(triangle) {
  return { triangle };
}

/** @type {(body: number, collider: number, part: Part, material: number, bodyKey: Bits | null) => Ground} */
export function ground(body, collider, part, material, bodyKey) {
  return { velocity: last(), normal: last(), point: last(), body, bodyKey, collider, part, material };
}

/** @type {(body: number, collider: number, part: Part, material: number, kind: SurfaceKind, push: Vector | null) => void} */
export function contact(body, collider, part, material, kind, push) {
  contacts.push({ velocity: last(), normal: last(), point: last(), body, collider, part, material, kind, push });
}

/** @type {(ground: Ground | null, wall: boolean, ceiling: boolean, crushed: boolean, up: number, down: number) => MoveReport} */
export function report(ground, hitWall, hitCeiling, crushed, stepped, snapped) {
  const [displacement, position, met] = [last(), last(), contacts];
  contacts = [];
  const grounded = ground !== null;
  return { position, displacement, grounded, ground, hitWall, hitCeiling, crushed, stepped, snapped, contacts: met };
}
