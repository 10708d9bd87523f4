// The player's character as code to paste into a game.
import { DIALS, LADDERS, definitionOf, type Kind, type Tuning } from "./feel.ts";

const snakeCase = (key: string) => key.replace(/[A-Z]/g, "_$&").toLowerCase();
const float = (value: number) => (Number.isInteger(value) ? value.toFixed(1) : String(value));

function javascript(kind: Kind, tuning: Tuning): string {
  const fields = Object.entries(definitionOf(kind, tuning)).map(([key, it]) => `  ${key}: ${JSON.stringify(it)},`);
  return [
    "const hero = world.createCharacter({",
    ...fields,
    "});",
    `world.setInput(hero, { walk: [${tuning.speed}, 0, 0] });`,
  ].join("\n");
}

function toml(kind: Kind, tuning: Tuning): string {
  const keys = Object.entries(definitionOf(kind, tuning)).map(
    ([key, it]) => `${snakeCase(key)} = ${JSON.stringify(it)}`,
  );
  return [
    "[[character]]",
    'name = "hero"',
    ...keys,
    "",
    "[[event]]",
    "tick = 0",
    'character = "hero"',
    `walk = [${tuning.speed}, 0, 0]`,
  ].join("\n");
}

function rust(kind: Kind, tuning: Tuning): string {
  const built = (part: string, check = "") => {
    const calls = DIALS[kind]
      .filter((dial) => dial.part === part)
      .map(({ key }) => {
        const value = tuning[key] ?? 0;
        return `\n    .with_${snakeCase(key)}(${key === "airJumps" ? value : float(value)})${check}`;
      });
    return `${part}::default()${calls.join("")}`;
  };
  const lines = {
    walker: () => [
      `let settings = ${built("CharacterSettings")};`,
      `let timing = surefoot::${built("JumpTiming")};`,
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
      `let timing = surefoot::${built("JumpTiming")};`,
      `let settings = ${built("FloatingSettings")}\n    .with_jump_timing(timing);`,
      "let hero = world.create_floating(FloatingDef::default().with_settings(settings))?;",
    ],
  };
  return [...lines[kind](), `world.set_input(hero, [${float(tuning.speed)}, 0.0, 0.0])?;`].join("\n");
}

export const LANGUAGES = { Rust: rust, JavaScript: javascript, TOML: toml };
