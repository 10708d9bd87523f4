export type Hold = "jump" | "crouch" | "rewind";

/** What one device says now. Axes run from −1 to 1. */
export interface Reading {
  /** To the right and ahead. */
  walk: [number, number];
  /** To the right and down. */
  look: [number, number];
  holds: (button: Hold) => boolean;
}

export interface Device {
  read(): Reading;
  /** Forgets presses that a tick has now seen. */
  endTick?(): void;
}

/** Buttons that count as held until a tick has seen them, so that no tap is too short. */
export class Latch {
  readonly #down = new Set<string>();
  readonly #unseen = new Set<string>();

  press(button: string): void {
    this.#down.add(button);
    this.#unseen.add(button);
  }

  release(button: string): void {
    this.#down.delete(button);
  }

  releaseAll(): void {
    this.#down.clear();
  }

  has(button: string): boolean {
    return this.#down.has(button) || this.#unseen.has(button);
  }

  endTick(): void {
    this.#unseen.clear();
  }
}

/** All devices as one. */
export function combine(devices: Device[]): Required<Device> {
  return {
    read() {
      const readings = devices.map((device) => device.read());
      const sum = (stick: "walk" | "look"): [number, number] => {
        const along = (axis: 0 | 1) => readings.reduce((total, reading) => total + reading[stick][axis], 0);
        const length = Math.max(1, Math.hypot(along(0), along(1)));
        return [along(0) / length, along(1) / length];
      };
      return { walk: sum("walk"), look: sum("look"), holds: (button) => readings.some((it) => it.holds(button)) };
    },
    endTick: () => devices.forEach((device) => device.endTick?.()),
  };
}
