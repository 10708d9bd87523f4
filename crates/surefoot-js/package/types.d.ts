// The package's plain objects. Their fields and comments come from the engine's Rust types, by way of `engine.d.ts`.
import type * as Engine from "./engine.js";
import type { Shape } from "./module.js";

declare const kind: unique symbol;
/** A number that names an object until that is destroyed. It is valid only in its own world and timeline. */
type Id<Kind> = number & { readonly [kind]?: Kind };
/** Names a body, or a character of any kind. */
export type BodyId = Id<"body">;
export type ColliderId = Id<"collider">;
export type JointId = Id<"joint">;
export type ConstraintId = Id<"constraint">;

/** 64 bits, of which −1 sets all. A result is a bigint only where a number would not be exact. */
export type Bits = number | bigint;
export type BytesLike = ArrayBuffer | ArrayBufferView;
export type Vector = [x: number, y: number, z: number];
export type VectorLike = ArrayLike<number> | { readonly x: number; readonly y: number; readonly z: number };
export type Rotation = [x: number, y: number, z: number, w: number];
export type RotationLike =
  | ArrayLike<number>
  | { readonly x: number; readonly y: number; readonly z: number; readonly w: number }
  | { axis: VectorLike; angle: number };
/** Points, or their coordinates in one flat list. */
export type Points = readonly VectorLike[] | ArrayLike<number>;

export interface Pose {
  position: Vector;
  rotation: Rotation;
}

export interface PoseLike {
  position?: VectorLike;
  rotation?: RotationLike;
}

/** The fields as a definition takes them: each can be left out, and a vector has either form. */
type Given<T> = { [Key in keyof T]?: GivenValue<T[Key]> };
type GivenValue<T> = T extends Vector ? VectorLike : T extends Pose ? PoseLike : T;
/** As `Given`, but some fields are needed. */
type Needing<T, Key extends keyof T> = Given<T> & Required<Given<Pick<T, Key>>>;

export type BodyType = "static" | "kinematic" | "dynamic";
export type CharacterType = "kinematic" | "walker" | "motor" | "floating";
export type CharacterShape = "capsule" | "cylinder" | "box";
export type SlopeSpeed = "horizontal" | "along_surface";
export type MovementMode = "ground" | "air" | "slide" | "wall" | "climb" | "mantle" | "swim";
export type SurfaceKind = "floor" | "wall" | "ceiling";
export type JointKind = "fixed" | "ball" | "hinge" | "slider" | "distance" | "general";
export type ConstraintKind = "linear" | "angular";
export type ContactPhase = "began" | "ended";
export type SensorPhase = "enter" | "exit";
export type UpAxis = "y" | "z";
export type Axis = "x" | "y" | "z" | "rotation_x" | "rotation_y" | "rotation_z";
export type Locks = readonly (Axis | "translation" | "rotation")[];
export type Cell = readonly [number, number, number];

interface Named {
  /** What a recording calls it, for its traces. */
  name?: string;
}

// Shapes

interface Round {
  radius: number;
  /** Half of a cylinder's height, or of a capsule's core. Both lie along y. */
  halfHeight: number;
}

interface Scaled {
  /** Stretches it. A negative factor mirrors. */
  scale?: number | VectorLike;
}

export interface MeshDef {
  vertices: Points;
  /** Three indices for each triangle. */
  triangles: Points;
  /** An index for each triangle. */
  materials?: ArrayLike<number>;
}

export interface HeightFieldDef {
  cell: number;
  /** `heights[k][i]` is y at x = i·cell, z = k·cell. */
  heights: readonly ArrayLike<number>[];
  /** Rows of indices, one for each cell. */
  materials?: readonly ArrayLike<number>[];
}

interface Filling {
  /** False clears. */
  solid?: boolean;
  material?: number;
}

/** It includes both corners. */
export type VoxelBox = Filling & { from: Cell; to: Cell };

export interface VoxelsDef {
  /** Cell i spans i·size to (i + 1)·size. */
  size: number;
  /** Filled or cleared first. */
  boxes?: readonly VoxelBox[];
  solid?: Points;
  /** That of the cells in `solid`. */
  material?: number;
}

export type ShapeDef =
  | Shape
  | { /** Half extents. */ box: VectorLike }
  | { /** The radius. */ sphere: number }
  | { capsule: Round }
  | { cylinder: Round }
  | ({ hull: Points } & Scaled)
  | ({
      mesh: MeshDef;
      /** A few hulls in its place, so that a new body can be dynamic. Another machine may find other hulls. */
      decompose?: boolean | Given<Engine.DecomposeOptions>;
    } & Scaled)
  | { heightfield: HeightFieldDef }
  | { voxels: VoxelsDef };

/** A shape as a renderer needs it. */
export type Geometry =
  | { type: "box"; halfExtents: Vector }
  | { type: "sphere"; radius: number }
  | ({ type: "capsule" | "cylinder" } & Round)
  | { type: "hull" | "mesh" | "heightfield"; vertices: Float64Array; triangles: Uint32Array; materials: Uint16Array }
  | {
      type: "voxels";
      size: number;
      /** Those with an open side, in threes. */ cells: Int32Array;
      materials: Uint16Array;
    };

// Bodies

type SurfaceFields = Omit<Engine.Material, "index"> &
  Pick<Engine.ColliderDef, "layers" | "mask" | "sensor" | "oneWay"> & {
    /** The index that hits and grounds report. */
    material: number;
  };

/** What a collider is made of, and what it meets. */
export type Surface = Given<SurfaceFields> & {
  /** Makes a box a body of water, and so a sensor too. */
  fluid?: Given<Engine.Fluid> | null;
};

/** Its `position` and `rotation` are in its body's frame. */
export type ColliderDef = Named &
  Surface &
  PoseLike &
  Given<Pick<Engine.ColliderDef, "key" | "userData">> & { shape: ShapeDef };

/** The keys of a surface are the defaults of all its colliders. */
export type BodyDef = Named &
  Surface &
  PoseLike &
  Given<Omit<Engine.BodyDef, "bodyType" | "pose" | "locks" | "colliders">> & {
    /** "static" by default. */
    type?: BodyType;
    /** Its first collider. It is needed unless there is a `collider`. */
    shape?: ShapeDef;
    /** More colliders. */
    collider?: readonly ColliderDef[];
    /** The ways in which it cannot move. */
    locks?: Locks;
    /** The bodies and characters that it passes through. */
    ignore?: readonly BodyId[];
  };

export type Body = Pose &
  Pick<Engine.BodyDef, "velocity" | "angularVelocity" | "key" | "userData"> & {
    type: BodyType;
    /** The type of the character whose body it is, if any. */
    character: CharacterType | null;
    /** In kilograms, or 0 unless it is dynamic. */
    mass: number;
    /** In the world. */
    centerOfMass: Vector;
    colliders: ColliderId[];
    sleeping: boolean;
    enabled: boolean;
  };

/** Its `position` and `rotation` are in its body's frame, and its `bounds` in the world. */
export type Collider = Pose &
  SurfaceFields &
  Pick<Engine.ColliderDef, "fluid" | "key" | "userData"> & { body: BodyId; bounds: Bounds };

// Characters

export type KinematicSettings = Engine.CharacterSettings & Engine.ContactSettings & { shape: CharacterShape };
export type WalkerSettings = KinematicSettings &
  Omit<Engine.WalkerSettings, "up" | "gravity" | "jumpTiming"> &
  Engine.JumpTiming &
  Engine.Abilities;
export type MotorSettings = Engine.MotorConfig;
export type FloatingSettings = Omit<Engine.FloatingSettings, "jumpTiming"> & Engine.JumpTiming;
/** Those of any one type. */
export type CharacterSettings = Partial<WalkerSettings> &
  Partial<Omit<MotorSettings, keyof WalkerSettings>> &
  Partial<FloatingSettings>;

type Capsule = Named & Given<Omit<Engine.CharacterDef, "settings">>;
type WalkerGravity = Given<Pick<Engine.WalkerSettings, "gravity">>;

/** The host moves it, with `moveCharacter`. */
export type KinematicDef = { type?: "kinematic" } & Capsule & Given<KinematicSettings>;
/** A kinematic character that each step moves by its input. */
export type WalkerDef = { type: "walker" } & Capsule & Given<WalkerSettings> & WalkerGravity;
/** A dynamic body that forces drive by its input. By default it is a sphere of 0.4 m and 80 kg. */
export type MotorDef = { type: "motor"; mass?: number } & Capsule &
  Given<MotorSettings & Pick<Engine.ColliderDef, "layers" | "mask" | "userData">>;
/** A dynamic torso that floats on its legs. */
export type FloatingDef = { type: "floating" } & Named & Given<Omit<Engine.FloatingDef, "settings"> & FloatingSettings>;
export type CharacterDef = KinematicDef | WalkerDef | MotorDef | FloatingDef;

/** What a player holds. */
export interface Input {
  /** The wanted velocity over the ground, in m/s. Its part along up counts only in water. */
  walk?: VectorLike;
  /** Holding it jumps once. */
  jump?: boolean;
  crouch?: boolean;
  /** The way that a floating character turns, in radians about +y. */
  facing?: number;
}

export type MoveOptions = Given<Omit<Engine.Move, "displacement">> & {
  /** What it passes through. */
  ignore?: readonly (BodyId | ColliderId)[];
};

export type MoveReport = Omit<Engine.MoveReport, "state"> & {
  /** Where its centre is now. */
  position: Vector;
  grounded: boolean;
  ground: Ground | null;
  /** The walls and ceilings that it met, in order, and the first floor that it landed on or turned along. */
  contacts: Contact[];
};

export type Character = Engine.CharacterStatus &
  Round & {
    type: CharacterType;
    grounded: boolean;
    /** How far a kinematic character's ground turned in the last step, in radians. Add it to the character's facing. */
    groundTurn: number;
  };

/** Its `position` and `rotation` are in the frame of the character's body. */
export type HitBox = Pick<Engine.HitBox, "number"> & PoseLike & { shape: ShapeDef };

// Joints

export type JointSpring = Needing<Omit<Engine.JointSpring, "target">, "frequency"> & {
  /** An angle or a length, or for a ball a rotation. By default, where the joint was made. */
  target?: number | RotationLike;
};

type Drive = Given<Pick<Engine.JointDef, "limits" | "motor">> & { spring?: JointSpring | null };

/** It needs an `anchor`, unless it has `frames`. */
export type JointDef = Named &
  Drive &
  Needing<Omit<Engine.JointDef, "kind" | "locks" | "frames" | keyof Drive>, "body"> & {
    type: JointKind;
    /** The axes that a general joint holds. */
    locks?: Locks;
    /** If given, these stand in place of the anchors and the axis. */
    frames?: Given<Engine.JointFrames>;
  };

export type Joint = Engine.JointReading &
  Pick<Engine.JointDef, "body" | "other" | "key" | "userData"> &
  Pick<Engine.JointBreak, "force" | "torque"> & { type: JointKind; motorForce: number };

export type ConstraintDef = Needing<Omit<Engine.ConstraintDef, "kind">, "body" | "axis"> & { type?: ConstraintKind };

// Changes

/** At the centre of mass, or at a point in the world. */
type Load = VectorLike | { vector: VectorLike; point?: VectorLike };

/** The actions of a scene's event. Each suits some kinds of object, and a table of fields changes only those that it gives. */
export type Change = Drive &
  WalkerGravity &
  Given<Omit<Engine.BodyDef, "bodyType" | "pose" | "locks" | "colliders" | "key">> &
  Given<Pick<Engine.JointDef, "twistLimits" | "breakForce" | "breakTorque" | "collideConnected">> & {
    type?: BodyType;
    locks?: Locks;
    /** A character's. */
    settings?: Given<CharacterSettings>;
    /** Puts a body or a character somewhere else at once. */
    teleport?: VectorLike | PoseLike;
    /** The pose that a kinematic body reaches in the next step, with its riders. */
    target?: VectorLike | PoseLike;
    /** Sets a kinematic character's place and size exactly, as a server's correction does. */
    state?: Partial<Round> & { position?: VectorLike };
    /** Resizes a kinematic character about its feet. Without room, the error has the kind "state". */
    stance?: Partial<Round>;
    /** The upward speed of a walker or a floating character, for a spring pad. */
    launch?: number;
    /** That of a collider, or of a body's first. */
    shape?: ShapeDef;
    surface?: Surface;
    voxel?: Filling & { cell: Cell };
    voxelBox?: VoxelBox;
    /** Replaces a chunk, whose cells count from 0 to 15. */
    voxelChunk?: { chunk: Cell; solid?: Points; material?: number };
    force?: Load;
    impulse?: Load;
    torque?: VectorLike;
    angularImpulse?: VectorLike;
    /** False wakes it. */
    sleep?: boolean;
    /** What acts on one axis of a general joint. */
    axisDrive?: Drive & { axis: Axis };
    /** A constraint's. */
    drive?: Given<Pick<Engine.ConstraintDef, "axis" | "targetVelocity" | "minForce" | "maxForce">>;
  };

// Queries and events

/** Which colliders a query sees. By default, every one that is not a sensor. */
export interface Filter {
  /** A collider must be on one of these layers. */
  mask?: Bits;
  /** If given, a collider's own mask must also meet these layers. */
  layers?: Bits | null;
  sensors?: boolean;
  ignore?: readonly (BodyId | ColliderId)[];
  /** A last test. It is called in no fixed order, and can read the world but not change it. */
  predicate?: (collider: ColliderId, body: BodyId) => boolean;
}

/** Which part of a mesh, a height field or a voxel grid was met. A convex shape has none. */
export type Part = { triangle: number; cell?: [number, number] } | { voxel: Cell } | null;
export type Bounds = Engine.Aabb;
export type BoundsLike = Required<Given<Bounds>>;
export type DebugOptions = Given<Omit<Engine.DebugOptions, "region">> & { region?: BoundsLike | null };

/** Two points for each segment, and red, green and blue for each point. */
export interface DebugLines {
  positions: Float64Array;
  colors: Float32Array;
}

export type Contact = Engine.Contact;
export type Ground = Engine.Ground;
export type { ContactEvent, FluidSample, Hit, JointBreak, Overlap, SensorEvent, Shot, Spawn } from "./engine.js";

// Files and messages

interface Files {
  /** The bytes of the other files that it names, by their relative paths or their names. */
  files?: Record<string, BytesLike>;
}

export type LevelOptions = Given<Engine.LevelOptions> &
  Files & {
    /** Globs on the names of parts, of the nodes above them and of materials. Only what one matches is kept. */
    include?: string | readonly string[];
    /** What one of these matches is left out. */
    exclude?: string | readonly string[];
  };
export type LevelPart = Pose & { name: string; shape: Shape };
export type SceneOptions = Files & { /** What errors call it. */ name?: string };
export type JournalOptions = Given<Engine.JournalOptions>;
export type Precision = Given<Engine.Precision>;
export type Moment = { [Key in keyof Engine.Moment]: number };
export type Drawn = Omit<Engine.Drawn, "moment"> & { moment: Moment };

/** What one client may see. */
export interface Sight {
  /** What is near to it goes first when a message is full. */
  eye: VectorLike;
  /** In metres. By default it sees everything. */
  range?: number;
  predicate?: (key: Bits, bounds: Bounds) => boolean;
}

/** A line of the trace, with the keys that `surefoot run` writes. */
export interface TraceLine {
  tick: number;
  hash: string;
  characters: Record<
    string,
    {
      position: Vector;
      grounded: boolean;
      ground_normal: Vector;
      ground_body: string | null;
      half_height: number;
      radius: number;
      velocity?: Vector;
      rotation?: Rotation;
      mode?: MovementMode;
    }
  >;
  bodies: Record<string, Pose & { velocity: Vector; angular_velocity: Vector }>;
  refused?: Record<string, string | null>[];
  sensors?: { sensor: string | null; visitor: string | null; event: SensorPhase }[];
  joints?: Record<string, { angle: number; translation: number; force: number; torque: number }>;
  broken?: { joint: string | null }[];
}
