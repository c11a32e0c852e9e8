import { elements, type Shape } from "./network.ts";

/** Uniform numbers from Numerical Recipes' linear congruential generator. */
export class Seeded {
  #state = 1;

  uniform(count: number, low: number, high: number): Float32Array {
    const values = new Float32Array(count);
    for (let i = 0; i < count; i++) {
      this.#state = (Math.imul(this.#state, 1664525) + 1013904223) >>> 0;
      values[i] = low + (high - low) * (this.#state / 2 ** 32);
    }
    return values;
  }

  /** A workload's image, one plane per channel. It is drawn before the weights. */
  image(shape: Shape): Float32Array {
    return this.uniform(elements(shape), 0, 1);
  }
}
