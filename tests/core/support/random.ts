import { randomLcg } from "d3-random";

export class Random {
  readonly #next: () => number;

  constructor(seed: number) {
    // Neighbouring seeds would start with nearly the same numbers.
    this.#next = randomLcg(Math.imul(seed + 1, 0x9e3779b1) >>> 0);
  }

  /** From `low` to `high`, both included. */
  integer(low: number, high: number): number {
    return low + Math.floor(this.#next() * (high - low + 1));
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.integer(0, items.length - 1)]!;
  }

  floats(count: number, low = -1, high = 1): Float32Array {
    return Float32Array.from({ length: count }, () => low + this.#next() * (high - low));
  }
}
