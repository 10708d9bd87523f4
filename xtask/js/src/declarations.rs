//! The package's TypeScript declarations, as far as they follow from the engine's source.

use std::fmt::Write;

use anyhow::{Context, Result};
use surefoot_chores::reference::{Kind, Reference, camel_case, rename, snake_case};

/// `package/types.d.ts` puts the package's types together from these.
const STRUCTS: &str = "Aabb Abilities AxisDrive BodyDef CharacterDef CharacterSettings CharacterStatus ColliderDef \
    ConstraintDef Contact ContactEvent ContactSettings DebugOptions DecomposeOptions Drawn FloatingDef FloatingSettings \
    Fluid FluidSample Ground Hit HitBox JointBreak JointDef JointFrames JointMotor JointReading JointSpring JournalOptions \
    JumpTiming LevelOptions Material Moment MotorConfig Move MoveReport Overlap Precision SensorEvent Shot Spawn \
    WalkerSettings";

/// An interface for each of [`STRUCTS`], with its public fields and their documentation.
pub fn structs(reference: &Reference) -> Result<String> {
    let mut text = String::from(
        "// Generated from the engine's Rust source.\nimport type * as T from \"./types.js\";\n",
    );
    for name in STRUCTS.split_whitespace() {
        let it = reference.get(name)?;
        writeln!(text, "\n{}export interface {name} {{", comment(&it.doc, ""))?;
        for field in &it.fields {
            let (doc, key) = (comment(&field.doc, "  "), camel_case(&field.name));
            writeln!(text, "{doc}  {key}: {};", typescript(&field.kind))?;
        }
        text += "}\n";
    }
    Ok(text)
}

fn typescript(kind: &Kind) -> String {
    match kind {
        Kind::Optional(inner) => format!("{} | null", typescript(inner)),
        Kind::Array(item, length) => format!("[{}]", vec![typescript(item); *length].join(", ")),
        Kind::Named(name) => match name.as_str() {
            "f64" | "u16" | "u32" => "number",
            "bool" => "boolean",
            "u64" => "T.Bits",
            "Vec3" => "T.Vector",
            // No key of the package has these types.
            "Vec" | "Shape" | "Locks" | "CharacterState" | "SpringTarget" => "unknown",
            _ if STRUCTS.split_whitespace().any(|it| it == name) => name,
            _ => return format!("T.{name}"),
        }
        .to_owned(),
    }
}

/// Gives each class and method without a comment that of its namesake in the engine.
pub fn documented(declarations: &str, reference: &Reference) -> Result<String> {
    let (mut text, mut class) = (String::new(), "");
    // What follows the classes is for loading the module, which `index.js` does.
    let classes = declarations.split("export type InitInput").next().unwrap_or_default();
    for line in classes.lines() {
        let (code, is_bare) = (line.trim(), !text.ends_with("*/\n"));
        if let Some(rest) = code.strip_prefix("export class ") {
            class = rest.split(' ').next().unwrap_or_default();
            if is_bare {
                text += &comment(&reference.get(class)?.doc, "");
            }
        } else if code == "free(): void;" {
            text += "    /** Frees its memory now, and not when it is collected. It cannot be used afterwards. */\n";
            text += "    dispose(): void;\n";
            continue;
        } else if let Some(name) = member_name(code).filter(|_| is_bare && !class.is_empty()) {
            let doc = reference.member(&[class], &snake_case(name));
            text += &comment(doc.with_context(|| format!("{class}.{name} has no documentation"))?, "    ");
        }
        writeln!(text, "{line}")?;
    }
    Ok(text)
}

fn member_name(code: &str) -> Option<&str> {
    let (name, _) =
        code.trim_start_matches("static ").trim_start_matches("readonly ").split_once(['(', ':'])?;
    Some(name).filter(|name| name.chars().all(char::is_alphanumeric))
}

fn comment(doc: &str, indent: &str) -> String {
    let doc = rename(doc, |name| match name {
        "None" => "null".to_owned(),
        _ => camel_case(name.trim_start_matches("Self::")).replace("::", "."),
    });
    let lines: String =
        doc.lines().map(|line| format!("{indent} * {line}").trim_end().to_owned() + "\n").collect();
    format!("{indent}/**\n{lines}{indent} */\n")
}
