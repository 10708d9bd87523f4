//! JavaScript values of any kind, under the names that TypeScript knows them by. `package/types.d.ts` has those.

use wasm_bindgen::prelude::*;

macro_rules! types {
    ($($Name:ident = $typescript:literal,)*) => {
        #[wasm_bindgen]
        extern "C" {$(
            #[wasm_bindgen(typescript_type = $typescript)]
            pub type $Name;
        )*}
    };
}

types! {
    Number = "number",
    MaybeNumber = "number | null",
    Text = "string",
    Bytes = "Uint8Array",
    BytesLike = "T.BytesLike",
    Numbers = "Float64Array",
    Bits = "T.Bits",
    BitsList = "readonly T.Bits[]",
    Vector = "T.Vector",
    VectorLike = "T.VectorLike",
    ScaleLike = "number | T.VectorLike",
    PoseLike = "T.VectorLike | T.PoseLike",
    BoundsLike = "T.BoundsLike",

    AnyId = "T.BodyId | T.ColliderId | T.JointId | T.ConstraintId",
    BodyId = "T.BodyId",
    BodyIds = "T.BodyId[]",
    GivenBodyIds = "ArrayLike<number>",
    MaybeBodyId = "T.BodyId | null",
    ColliderId = "T.ColliderId",
    ColliderIds = "T.ColliderId[]",
    MaybeColliderId = "T.ColliderId | null",
    JointId = "T.JointId",
    JointIds = "T.JointId[]",
    MaybeJointId = "T.JointId | null",
    ConstraintId = "T.ConstraintId",
    MaybeConstraintId = "T.ConstraintId | null",

    BodyDef = "T.BodyDef",
    CharacterDef = "T.CharacterDef",
    ColliderDef = "T.ColliderDef",
    ConstraintDef = "T.ConstraintDef",
    JointDef = "T.JointDef",
    ShapeDef = "T.ShapeDef",
    Change = "T.Change",
    Input = "T.VectorLike | T.Input",
    MoveOptions = "T.MoveOptions",
    Filter = "T.Filter",
    HitBoxes = "readonly T.HitBox[]",
    DebugOptions = "T.DebugOptions",
    JournalOptions = "T.JournalOptions",
    LevelOptions = "T.LevelOptions",
    LevelParts = "T.LevelPart[]",
    SceneOptions = "T.SceneOptions",
    SceneText = "string | T.BytesLike",
    Precision = "T.Precision",
    Sight = "T.Sight",
    Moment = "T.Moment",
    Play = "(world: World) => void",

    AnyView = "View",
    AnyWorld = "World",
    AnySaved = "Saved",
    AnyBroadcast = "Broadcast",

    Body = "T.Body",
    Character = "T.Character",
    CharacterSettings = "T.CharacterSettings",
    Collider = "T.Collider",
    Joint = "T.Joint",
    Geometry = "T.Geometry",
    Bounds = "T.Bounds",
    MoveReport = "T.MoveReport",
    MaybeMoveReport = "T.MoveReport | null",
    MaybeHit = "T.Hit | null",
    Hits = "T.Hit[]",
    Overlaps = "T.Overlap[]",
    MaybeShot = "T.Shot | null",
    MaybeFluid = "T.FluidSample | null",
    MaybeSpawn = "T.Spawn | null",
    MaybeDrawn = "T.Drawn | null",
    ContactEvents = "T.ContactEvent[]",
    SensorEvents = "T.SensorEvent[]",
    JointBreaks = "T.JointBreak[]",
    DebugLines = "T.DebugLines",
    TraceLine = "T.TraceLine",
    Notes = "Map<string, string>",
}

#[wasm_bindgen(typescript_custom_section)]
const IMPORT: &str = r#"import type * as T from "./types.js";"#;
