// What the module asks about JavaScript's values. One call here saves many across the boundary.

/**
 * The items of an array, or of a vector or a quaternion such as three.js has.
 * @param {any} value
 * @param {number} most
 * @returns {unknown[] | undefined}
 */
export function listed(value, most) {
  if (Array.isArray(value)) return value.length <= most ? Array.prototype.slice.call(value) : undefined;
  if (value?.x === undefined) return undefined;
  return value.w === undefined ? [value.x, value.y, value.z] : [value.x, value.y, value.z, value.w];
}

/**
 * One of a vector's three numbers, or NaN if it is no sound vector.
 * @param {any} value
 * @param {number} axis
 * @returns {number}
 */
export function component(value, axis) {
  try {
    const named = () => (value.w !== undefined ? NaN : axis === 0 ? value.x : axis === 1 ? value.y : value.z);
    const number = Array.isArray(value) ? value.length === 3 && value[axis] : named();
    return typeof number === "number" ? number : NaN;
  } catch {
    return NaN;
  }
}

/**
 * @param {any} value
 * @param {number} most
 */
export function typedNumbers(value, most) {
  const isTyped = ArrayBuffer.isView(value) && "length" in value && Number(value.length) <= most;
  return isTyped ? new Float64Array(/** @type {any} */ (value)) : undefined;
}

/**
 * Keys and values in turn. A key whose value is undefined is not there.
 * @param {unknown} value
 */
export function entries(value) {
  if (Object.prototype.toString.call(value) !== "[object Object]") return undefined;
  return Object.entries(/** @type {object} */ (value)).flatMap((entry) => (entry[1] === undefined ? [] : entry));
}

/** @param {unknown} value */
export function plainBytes(value) {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  return value instanceof ArrayBuffer ? new Uint8Array(value) : undefined;
}

/** @param {any} value */
export function describe(value) {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  return typeof value.length === "number" ? `a list of ${value.length}` : "an object";
}

/**
 * A second instance for what one of this class holds.
 * @param {any} value
 * @param {string} name
 */
export function share(value, name) {
  return value?.__class === name ? value.__twin() : undefined;
}

/**
 * @param {number} x
 * @param {number} y
 * @param {number} z
 */
export function vector(x, y, z) {
  return [x, y, z];
}

/**
 * @param {Record<string, unknown>} object
 * @param {string} key
 * @param {unknown} value
 */
export function put(object, key, value) {
  object[key] = value;
}
