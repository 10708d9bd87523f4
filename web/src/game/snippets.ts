// The player's character as code to paste into a game.
import { DIALS, LADDERS, definitionOf, type Kind, type Tuning } from "./feel.ts";

const snakeCase = (key: string) => key.replace(/[A-Z]/g, "_$&").toLowerCase();

function speedNote(mark: string, kind: Kind, tuning: Tuning): string[] {
  return kind === "motor" ? [] : [`${mark} Walk it at ${tuning.speed} m/s.`];
}

function javascript(kind: Kind, tuning: Tuning): string {
  const fields = Object.entries(definitionOf(kind, tuning)).map(([key, it]) => `  ${key}: ${JSON.stringify(it)},`);
  return [...speedNote("//", kind, tuning), "const hero = world.createCharacter({", ...fields, "});"].join("\n");
}

function toml(kind: Kind, tuning: Tuning): string {
  const keys = Object.entries(definitionOf(kind, tuning)).map(
    ([key, it]) => `${snakeCase(key)} = ${JSON.stringify(it)}`,
  );
  return [...speedNote("#", kind, tuning), "[[character]]", 'name = "hero"', ...keys].join("\n");
}

function rust(kind: Kind, tuning: Tuning): string {
  const built = (part: string, check = "") => {
    const calls = DIALS[kind]
      .filter((dial) => dial.part === part)
      .map(({ key }) => {
        const isFloat = key !== "airJumps";
        const value = tuning[key] ?? 0;
        return `\n    .with_${snakeCase(key)}(${isFloat && Number.isInteger(value) ? value.toFixed(1) : value})${check}`;
      });
    return `${part}::default()${calls.join("")}`;
  };
  const lines = {
    walker: () => [
      `let settings = ${built("CharacterSettings")};`,
      `let timing = ${built("JumpTiming")};`,
      `let walker = ${built("WalkerSettings")}\n    .with_jump_timing(timing);`,
      `let abilities = ${built("Abilities")}\n    .with_crouch_half_height(0.15)\n    .with_climb_layers(${LADDERS});`,
      "let contact = ContactSettings::default().with_presses_ground(true).with_yields_to_mass(200.0);",
      "let hero = world.create_walker(CharacterDef::default().with_settings(settings))?;",
      "world.set_contact_settings(hero, contact)?;",
      "world.edit_controller(hero, |it| it.walker_mut().set_settings(walker))?;",
      "world.edit_controller(hero, |it| it.set_abilities(abilities))?;",
    ],
    motor: () => [
      `let config = ${built("MotorConfig", "?")};`,
      "let hero = world.create_body(motor_body_def(0.5, 0.4, 80.0)?)?;",
      "world.set_motor(hero, Motor::new(config))?;",
    ],
    floating: () => [
      `let timing = ${built("JumpTiming")};`,
      `let settings = ${built("FloatingSettings")}\n    .with_jump_timing(timing);`,
      "let hero = world.create_floating(FloatingDef::default().with_settings(settings))?;",
    ],
  };
  return [...speedNote("//", kind, tuning), ...lines[kind]()].join("\n");
}

export const LANGUAGES = { Rust: rust, JavaScript: javascript, TOML: toml };
