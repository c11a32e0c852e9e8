import type { Plan } from "./settings.ts";
import type { Robustness } from "./types.ts";

/** The share of the examples by which a gradient-free attack must lead before that counts as a sign. */
const NOTABLE_LEAD = 0.02;

/** The counts of an evaluation at one epsilon. */
export class Tally {
  correct = 0;
  /** By attack. */
  readonly survivors: number[];
  readonly warnings: Set<string>;
  readonly epsilon: number;
  readonly #plans: readonly Plan[];

  constructor(epsilon: number, plans: readonly Plan[], warnings: readonly string[]) {
    this.warnings = new Set(warnings);
    this.epsilon = epsilon;
    this.#plans = plans;
    this.survivors = plans.map(() => 0);
  }

  /** Counts a correctly classified example. */
  add(survived: readonly boolean[]): void {
    this.survivors.forEach((count, index) => {
      if (survived[index]) this.survivors[index] = count + 1;
    });
    if (survived.every(Boolean)) this.correct++;
  }

  /** The signs are those of Athalye et al. 2018. */
  result(total: number, zeroGradients: number): Robustness {
    const attacks = this.#plans.map(({ method }, index) => ({ method, correct: this.survivors[index] as number }));
    const isGradientFree = (index: number) => this.#plans[index]?.recipe.gradientFree;
    const fewestLeft = Math.min(...this.survivors.filter((_, index) => !isGradientFree(index)));

    const signs: string[] = [];
    if (zeroGradients > 0) signs.push(`The gradient is zero everywhere for ${zeroGradients} of ${total} examples.`);
    attacks.forEach(({ method, correct }, index) => {
      if (isGradientFree(index) && fewestLeft < Infinity && fewestLeft - correct > NOTABLE_LEAD * total) {
        signs.push(`"${method}" uses no gradient, yet leaves ${correct} correct where gradients leave ${fewestLeft}.`);
      }
    });
    const { epsilon, correct } = this;
    const remedy = "The gradient may be masked, and the accuracy under gradient attacks too high.";
    const warnings = [...this.warnings, ...signs.map((sign) => `${sign} ${remedy}`)];
    const accuracy = total > 0 ? correct / total : 0;
    return { epsilon, correct, total, accuracy, attacks, zeroGradients, maskedGradient: signs.length > 0, warnings };
  }
}
