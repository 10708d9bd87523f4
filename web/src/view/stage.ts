import * as THREE from "three";

const [ZENITH, HORIZON, EARTH] = ["#3f8be0", "#dcecf7", "#b5ab8c"];
const TO_SUN = new THREE.Vector3(-0.55, 0.72, 0.42).normalize();
/** Shadows reach this many metres from what the camera looks at. */
const SHADOW_REACH = 42;
const SHADOW_TEXELS = 2048;

/** The canvas, the sky and the light. */
export class Stage {
  readonly scene = new THREE.Scene();
  readonly lens = new THREE.PerspectiveCamera(55, 1, 0.1, 3000);
  readonly #renderer: THREE.WebGLRenderer;
  readonly #sun = new THREE.DirectionalLight("#fff0d8", 2.5);
  readonly #sky = sky();
  readonly #toLight = new THREE.Quaternion().setFromRotationMatrix(
    new THREE.Matrix4().lookAt(TO_SUN, new THREE.Vector3(), THREE.Object3D.DEFAULT_UP),
  );

  constructor(canvas: HTMLCanvasElement, context: WebGL2RenderingContext) {
    this.#renderer = new THREE.WebGLRenderer({ canvas, context });
    this.#renderer.toneMapping = THREE.NeutralToneMapping;
    this.#renderer.shadowMap.enabled = true;

    const { shadow } = this.#sun;
    this.#sun.castShadow = true;
    shadow.mapSize.setScalar(SHADOW_TEXELS);
    Object.assign(shadow, { normalBias: 0.06, radius: 1.5 });
    Object.assign(shadow.camera, {
      left: -SHADOW_REACH,
      right: SHADOW_REACH,
      top: SHADOW_REACH,
      bottom: -SHADOW_REACH,
    });

    this.scene.fog = new THREE.Fog(HORIZON, 40, 500);
    this.scene.add(this.#sky, this.#sun, this.#sun.target, new THREE.HemisphereLight("#cfe4ff", EARTH, 2.2));
    new ResizeObserver(() => this.#fit(canvas)).observe(canvas);
  }

  draw(focus: THREE.Vector3): void {
    // The shadow map moves by whole texels, or the edges of shadows would crawl.
    const texel = (2 * SHADOW_REACH) / SHADOW_TEXELS;
    const centre = this.#sun.target.position.copy(focus).applyQuaternion(this.#toLight.clone().invert());
    centre.divideScalar(texel).round().multiplyScalar(texel).applyQuaternion(this.#toLight);
    this.#sun.position.copy(centre).addScaledVector(TO_SUN, 150);
    this.#sky.position.copy(this.lens.position);
    this.#renderer.render(this.scene, this.lens);
  }

  #fit({ clientWidth, clientHeight }: HTMLCanvasElement): void {
    this.#renderer.setDrawingBufferSize(clientWidth, clientHeight, Math.min(devicePixelRatio, 2));
    this.lens.aspect = clientWidth / clientHeight;
    // An upright phone would otherwise see only a slit.
    this.lens.fov = this.lens.aspect < 1 ? 78 : 55;
    this.lens.updateProjectionMatrix();
  }
}

function sky(): THREE.Mesh {
  const dome = new THREE.SphereGeometry(2000, 16, 48);
  const normals = dome.getAttribute("normal");
  const colours = Array.from({ length: normals.count }, (_, vertex) =>
    new THREE.Color(HORIZON).lerp(new THREE.Color(ZENITH), Math.min(1, 2.4 * Math.abs(normals.getY(vertex)))).toArray(),
  );
  dome.setAttribute("color", new THREE.Float32BufferAttribute(colours.flat(), 3));
  const unlit = { vertexColors: true, side: THREE.BackSide, fog: false, toneMapped: false, depthWrite: false };
  return new THREE.Mesh(dome, new THREE.MeshBasicMaterial(unlit));
}
