export class SurefootError extends Error {
  /**
   * @param {string} kind
   * @param {string} message
   * @param {string} [field]
   */
  constructor(kind, message, field) {
    super(message);
    this.name = "SurefootError";
    this.kind = kind;
    this.field = field || null;
  }
}

/** Stands for the module until it is loaded. */
export const unloaded = new Proxy(
  {},
  {
    get() {
      throw new SurefootError("state", "Surefoot is not loaded yet: await init() first");
    },
  },
);
