// Colours and materials.
import type { Body, Collider } from "surefoot";
import * as THREE from "three";

/** By the index of a material: paving, tile, grass, stone, wood, roof, plaster, deck, foliage, accent and sand. */
const PALETTE = [
  ...["#cfc8ba", "#8fd3dd", "#7fae5a", "#a9a9ad", "#a9774a", "#d9553f"],
  ...["#f0e4cc", "#4f8fc9", "#4b8a4c", "#f2c14b", "#dcc796"],
];
const [PLAYER, PLATFORM, PROP] = ["#ff7a2e", "#f2b134", "#d39b58"];

export function colourOfIndex(index: number): THREE.Color {
  return new THREE.Color(PALETTE[index % PALETTE.length]);
}

export function colourOf(body: Body, collider: Collider, isPlayer: boolean): THREE.Color {
  if (isPlayer) return new THREE.Color(PLAYER);
  // Cool hues, which keep others apart from the player.
  if (body.character) return new THREE.Color().setHSL(0.45 + 0.4 * ((collider.body * 0.618) % 1), 0.6, 0.6, "srgb");
  if (collider.material > 0 || body.type === "static") return colourOfIndex(collider.material);
  return new THREE.Color(body.type === "kinematic" ? PLATFORM : PROP);
}

/** A faint chequer of metres in a mesh's own frame, by which the eye tells speed and size. */
function chequer(shader: THREE.WebGLProgramParametersWithUniforms): void {
  shader.vertexShader = `varying vec3 vPlace;\n${shader.vertexShader}`.replace(
    "#include <begin_vertex>",
    "$&\nvPlace = position;",
  );
  shader.fragmentShader = `varying vec3 vPlace;\n${shader.fragmentShader}`.replace(
    "#include <color_fragment>",
    `$&
    vec3 wave = abs(fract(0.5 * vPlace + 0.0137) - 0.5) - 0.25;
    vec3 side = clamp(wave / (0.5 * fwidth(vPlace) + 1e-5), -1.0, 1.0);
    diffuseColor.rgb *= 1.0 + 0.05 * side.x * side.y * side.z;`,
  );
}

export function solid(options: THREE.MeshStandardMaterialParameters, isChequered = false): THREE.Material {
  const material = new THREE.MeshStandardMaterial({ roughness: 0.8, ...options });
  return isChequered ? Object.assign(material, { onBeforeCompile: chequer }) : material;
}

/** For water, and for other sensors. */
export function clear(isWater: boolean): THREE.Material {
  const look = isWater ? { color: "#1f9bd1", opacity: 0.6, roughness: 0.15 } : { color: "#ffe066", opacity: 0.18 };
  return solid({ ...look, transparent: true, depthWrite: false });
}
