// The choice of character, and its sliders.
import { DIALS, type Dial, type Feel, type Kind } from "../game/feel.ts";
import { LANGUAGES } from "../game/snippets.ts";
import { create, element, setButtons } from "./dom.ts";
import { tell } from "./notice.ts";

export class Tuner {
  readonly #radios = element("kinds", HTMLFieldSetElement).querySelectorAll("input");
  readonly #snippet = element("snippet", HTMLTextAreaElement);
  readonly #feel: Feel;
  #shown: Kind | null | undefined;

  constructor(feel: Feel, choose: (kind: Kind) => void) {
    this.#feel = feel;
    for (const radio of this.#radios) radio.onchange = () => choose(radio.value as Kind);
  }

  /** Follows the kind that is played, which a rewind can change too. */
  show(kind: Kind | null): void {
    if (kind === this.#shown) return;
    this.#shown = kind;
    for (const radio of this.#radios) radio.checked = radio.value === kind;
    element("feel", HTMLElement).hidden = !kind;
    this.#snippet.hidden = true;
    if (!kind) return;
    element("dials", HTMLElement).replaceChildren(...DIALS[kind].map((dial) => this.#slider(kind, dial)));
    setButtons(
      "languages",
      Object.entries(LANGUAGES).map(([name, write]) => [name, () => void this.#copy(write(kind, this.#feel[kind]))]),
    );
  }

  #slider(kind: Kind, { key, min, max, step, unit }: Dial): HTMLElement {
    const value = String(this.#feel[kind][key]);
    const output = create("output", {}, `${value} ${unit}`);
    const input = create("input", { type: "range", name: key, min: `${min}`, max: `${max}`, step: `${step}`, value });
    input.oninput = () => {
      this.#feel[kind] = { ...this.#feel[kind], [key]: input.valueAsNumber };
      output.value = `${input.value} ${unit}`;
      this.#snippet.hidden = true;
    };
    return create("label", {}, key.replace(/[A-Z]/g, " $&").toLowerCase(), output, input);
  }

  /** The text is shown as well, since a page that is not served securely has no clipboard. */
  async #copy(code: string): Promise<void> {
    Object.assign(this.#snippet, { value: code, hidden: false });
    try {
      await navigator.clipboard.writeText(code);
      tell("Copied.");
    } catch {
      this.#snippet.select();
    }
  }
}
