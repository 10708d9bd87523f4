// From a body's colliders to meshes.
import type { BodyId, Geometry, Vector, View } from "surefoot";
import * as THREE from "three";
import { RoundedBoxGeometry } from "three/addons/geometries/RoundedBoxGeometry.js";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { LADDERS } from "../game/feel.ts";
import { findPlayer, footDepth } from "../game/player.ts";
import { clear, colourOf, colourOfIndex, solid } from "./paint.ts";

type Triangles = Extract<Geometry, { triangles: unknown }>;
type Voxels = Extract<Geometry, { type: "voxels" }>;

export function modelOf(world: View, id: BodyId): THREE.Group {
  const [body, model] = [world.body(id), new THREE.Group()];
  for (const colliderId of body.colliders) {
    const [collider, shape] = [world.collider(colliderId), world.shapeOf(colliderId)];
    const [geometry, color] = [shape.geometry(), colourOf(body, collider, id === findPlayer(world))];
    shape.dispose();

    const isLadder = BigInt(collider.layers) === BigInt(LADDERS | 1);
    const isLevel = geometry.type === "mesh" || geometry.type === "heightfield";
    const look = isLevel ? { vertexColors: true, side: THREE.DoubleSide } : { color };
    const material = collider.sensor
      ? clear(collider.fluid !== null)
      : solid(look, body.type !== "dynamic" && !body.character);
    const mesh = geometry.type === "voxels" ? cubes(geometry) : new THREE.Mesh(surfaceOf(geometry, isLadder), material);
    mesh.position.fromArray(collider.position);
    mesh.quaternion.fromArray(collider.rotation);
    // A level's roof would leave its rooms dark.
    mesh.castShadow = !collider.sensor && !(geometry.type === "mesh" && body.type === "static");
    mesh.receiveShadow = true;
    model.add(mesh);
  }
  if (body.character) model.add(...features(world, id));
  model.visible = body.enabled;
  return model;
}

export function discard(model: THREE.Object3D): void {
  model.removeFromParent();
  for (const mesh of model.children as THREE.Mesh<THREE.BufferGeometry, THREE.Material>[]) {
    mesh.geometry.dispose();
    mesh.material.dispose();
  }
}

function surfaceOf(shape: Exclude<Geometry, Voxels>, isLadder: boolean): THREE.BufferGeometry {
  switch (shape.type) {
    case "box": {
      const [x, y, z] = shape.halfExtents;
      if (isLadder && z < 0.2 && x < 1) return ladder(shape.halfExtents);
      const isSmall = Math.max(x, y, z) < 2.1;
      return isSmall
        ? new RoundedBoxGeometry(2 * x, 2 * y, 2 * z, 1, 0.025)
        : new THREE.BoxGeometry(2 * x, 2 * y, 2 * z);
    }
    case "sphere":
      return new THREE.SphereGeometry(shape.radius, 24, 16);
    case "capsule":
      return new THREE.CapsuleGeometry(shape.radius, 2 * shape.halfHeight, 6, 20);
    case "cylinder":
      return new THREE.CylinderGeometry(shape.radius, shape.radius, 2 * shape.halfHeight, shape.radius > 1 ? 64 : 20);
    default:
      return facets(shape);
  }
}

/** Each triangle has corners of its own, for a flat normal and its material's colour. */
function facets({ vertices, triangles, materials }: Triangles): THREE.BufferGeometry {
  const surface = new THREE.BufferGeometry()
    .setAttribute("position", new THREE.BufferAttribute(Float32Array.from(vertices), 3))
    .setIndex(new THREE.BufferAttribute(triangles, 1))
    .toNonIndexed();
  const colours = new Float32Array(3 * triangles.length);
  materials.forEach((index, triangle) => {
    const colour = colourOfIndex(index);
    for (let corner = 0; corner < 3; corner++) colour.toArray(colours, 9 * triangle + 3 * corner);
  });
  surface.setAttribute("color", new THREE.BufferAttribute(colours, 3)).computeVertexNormals();
  return surface;
}

function cubes({ size, cells, materials }: Voxels): THREE.Mesh {
  const mesh = new THREE.InstancedMesh(new THREE.BoxGeometry(size, size, size), solid({}), materials.length);
  const [centre, matrix] = [new THREE.Vector3(), new THREE.Matrix4()];
  materials.forEach((index, cell) => {
    mesh.setMatrixAt(
      cell,
      matrix.setPosition(
        centre
          .fromArray(cells, 3 * cell)
          .addScalar(0.5)
          .multiplyScalar(size),
      ),
    );
    mesh.setColorAt(cell, colourOfIndex(index).multiplyScalar(0.9 + 0.02 * ((cell * 7) % 6)));
  });
  return mesh;
}

function ladder([x, y, z]: Vector): THREE.BufferGeometry {
  const rails = [-x, x].map((side) => new THREE.BoxGeometry(0.09, 2 * y, 2 * z).translate(side, 0, 0));
  const rungs = Array.from({ length: Math.min(200, y / 0.16) }, (_, rung) =>
    new THREE.BoxGeometry(2 * x, 0.06, z).translate(0, 0.32 * rung + 0.2 - y, z / 2),
  );
  return mergeGeometries([...rails, ...rungs]);
}

/** A visor that shows which way a character faces, and the legs of one that floats. */
function features(world: View, id: BodyId): THREE.Mesh[] {
  const { radius, halfHeight, type } = world.character(id);
  const visor = new THREE.CapsuleGeometry(0.3 * radius, 0.7 * radius, 4, 12).rotateZ(Math.PI / 2);
  const parts: THREE.BufferGeometry[] = [visor.translate(0, halfHeight + 0.1 * radius, -0.78 * radius)];
  if (type === "floating") {
    const depth = footDepth(world, id);
    const leg = (x: number) => new THREE.CapsuleGeometry(0.06, depth - 0.12).translate(x, -depth / 2, 0);
    parts.push(leg(-0.4 * radius), leg(0.4 * radius));
  }
  const dark = () => solid({ color: "#1d2736", roughness: 0.3 });
  return parts.map((part) => Object.assign(new THREE.Mesh(part, dark()), { castShadow: true }));
}
