// Each engine is set up as its own guide to characters shows, and moves one character in each call.
import RAPIER from "@dimforge/rapier3d-compat";
import loadJolt from "jolt-physics";
import { init, World } from "surefoot";
import { CAPSULE, DT, GRAVITY, terrain } from "./terrain.js";

/** @typedef {import("./terrain.js").Engine} Engine */

const { vertices, triangles, starts } = terrain;

/** @returns {Promise<Engine>} */
export async function surefoot() {
  await init();
  const world = new World();
  world.createBody({ shape: { mesh: { vertices, triangles } } });
  const ids = starts.map((position) => world.createCharacter({ position, layers: 2, mask: 1 }));
  return {
    name: "surefoot",
    move(index, displacement, position) {
      const report = world.moveCharacter(ids[index], displacement);
      [position[0], position[1], position[2]] = report.position;
      return report.grounded;
    },
    step: () => world.step(DT, 4),
  };
}

/** @returns {Promise<Engine>} */
export async function rapier() {
  await RAPIER.init();
  const world = new RAPIER.World({ x: 0, y: GRAVITY, z: 0 });
  world.createCollider(RAPIER.ColliderDesc.trimesh(vertices, triangles, RAPIER.TriMeshFlags.FIX_INTERNAL_EDGES));
  const controller = world.createCharacterController(CAPSULE.skin);
  controller.enableAutostep(CAPSULE.stepHeight, 0.2, true);
  controller.enableSnapToGround(CAPSULE.snap);
  controller.setMaxSlopeClimbAngle(CAPSULE.maxSlope);
  controller.setMinSlopeSlideAngle(CAPSULE.maxSlope);
  // They are in the second group, and meet only the first.
  const groups = 0x0002_0001;
  const capsule = RAPIER.ColliderDesc.capsule(CAPSULE.halfHeight, CAPSULE.radius).setCollisionGroups(groups);
  const colliders = starts.map((start) => world.createCollider(capsule.setTranslation(...start)));
  world.step();
  return {
    name: "@dimforge/rapier3d-compat",
    move(index, [x, y, z], position) {
      controller.computeColliderMovement(colliders[index], { x, y, z }, undefined, groups);
      const moved = controller.computedMovement();
      [position[0], position[1], position[2]] = [position[0] + moved.x, position[1] + moved.y, position[2] + moved.z];
      colliders[index].setTranslation({ x: position[0], y: position[1], z: position[2] });
      return controller.computedGrounded();
    },
    step: () => world.step(),
  };
}

/** @returns {Promise<Engine>} */
export async function jolt() {
  const Jolt = await loadJolt();
  const [STATIC, MOVING] = [0, 1];
  const settings = new Jolt.JoltSettings();
  const [pairs, layers] = [new Jolt.ObjectLayerPairFilterTable(2), new Jolt.BroadPhaseLayerInterfaceTable(2, 2)];
  pairs.EnableCollision(STATIC, MOVING);
  for (const layer of [STATIC, MOVING]) layers.MapObjectToBroadPhaseLayer(layer, new Jolt.BroadPhaseLayer(layer));
  settings.mObjectLayerPairFilter = pairs;
  settings.mBroadPhaseLayerInterface = layers;
  settings.mObjectVsBroadPhaseLayerFilter = new Jolt.ObjectVsBroadPhaseLayerFilterTable(layers, 2, pairs, 2);
  const engine = new Jolt.JoltInterface(settings);
  const [system, upright] = [engine.GetPhysicsSystem(), new Jolt.Quat(0, 0, 0, 1)];

  const [corners, faces] = [new Jolt.VertexList(), new Jolt.IndexedTriangleList()];
  for (let at = 0; at < vertices.length; at += 3) {
    corners.push_back(new Jolt.Float3(vertices[at], vertices[at + 1], vertices[at + 2]));
  }
  for (let at = 0; at < triangles.length; at += 3) {
    faces.push_back(new Jolt.IndexedTriangle(triangles[at], triangles[at + 1], triangles[at + 2], 0));
  }
  const mesh = new Jolt.MeshShapeSettings(corners, faces, new Jolt.PhysicsMaterialList()).Create().Get();
  const ground = new Jolt.BodyCreationSettings(mesh, new Jolt.RVec3(0, 0, 0), upright, Jolt.EMotionType_Static, STATIC);
  system.GetBodyInterface().CreateAndAddBody(ground, Jolt.EActivation_DontActivate);
  system.OptimizeBroadPhase();

  const build = new Jolt.CharacterVirtualSettings();
  build.mShape = new Jolt.CapsuleShape(CAPSULE.halfHeight, CAPSULE.radius);
  build.mMaxSlopeAngle = CAPSULE.maxSlope;
  build.mCharacterPadding = CAPSULE.skin;
  build.mSupportingVolume = new Jolt.Plane(new Jolt.Vec3(0, 1, 0), CAPSULE.halfHeight);
  const characters = starts.map((start) => new Jolt.CharacterVirtual(build, new Jolt.RVec3(...start), upright, system));
  const stairsAndFloor = new Jolt.ExtendedUpdateSettings();
  stairsAndFloor.mWalkStairsStepUp = new Jolt.Vec3(0, CAPSULE.stepHeight, 0);
  stairsAndFloor.mStickToFloorStepDown = new Jolt.Vec3(0, -CAPSULE.snap, 0);
  const filters = /** @type {const} */ ([
    new Jolt.DefaultBroadPhaseLayerFilter(engine.GetObjectVsBroadPhaseLayerFilter(), MOVING),
    new Jolt.DefaultObjectLayerFilter(pairs, MOVING),
    new Jolt.BodyFilter(),
    new Jolt.ShapeFilter(),
    engine.GetTempAllocator(),
  ]);
  const [velocity, gravity] = [new Jolt.Vec3(0, 0, 0), new Jolt.Vec3(0, GRAVITY, 0)];
  return {
    name: "jolt-physics",
    move(index, [x, y, z], position) {
      const character = characters[index];
      velocity.Set(x / DT, y / DT, z / DT);
      character.SetLinearVelocity(velocity);
      character.ExtendedUpdate(DT, gravity, stairsAndFloor, ...filters);
      const now = character.GetPosition();
      [position[0], position[1], position[2]] = [now.GetX(), now.GetY(), now.GetZ()];
      return character.GetGroundState() === Jolt.EGroundState_OnGround;
    },
  };
}
