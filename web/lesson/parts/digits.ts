import type { Example, Model } from "fgsm-wasm";
import { loadSheet, type Sheet } from "../../parts/sheets.ts";
import type { Choice } from "./controls.ts";
import type { Judged } from "./pictures.ts";

/** The bound that the FGSM paper uses on digits, 0.25, to the nearest 8-bit level. */
export const PAPER_EPSILON = 64 / 255;
/** Where the digit figures' sliders end: just past 0.3. */
export const MAX_EPSILON = 77 / 255;

/** The first test digit of each class. */
export async function tenDigits(): Promise<Choice[]> {
  const { test } = await loadSheet("mnist");
  const firsts = test.filter((digit, place) => test.findIndex(({ label }) => label === digit.label) === place);
  return firsts.sort((a, b) => a.label - b.label).map((digit) => ({ ...digit, name: `Digit ${digit.label}` }));
}

/** The threes, as class 0, and the sevens, as class 1. */
export async function threesAndSevens(): Promise<Sheet> {
  const { train, test } = await loadSheet("mnist");
  const keep = (digits: Sheet["test"]) =>
    digits
      .filter(({ label }) => label === 3 || label === 7)
      .map(({ image, label }) => ({ image, label: label === 7 ? 1 : 0 }));
  return { train: keep(train), test: keep(test) };
}

/** What FGSM makes of each example, and whether the model still reads it rightly. */
export const underAttack = (model: Model, examples: Example[], epsilon: number): Promise<Judged[]> =>
  Promise.all(
    examples.map(async (example) => {
      const { image, after, success } = await model.attack(example.image, { epsilon, label: example.label });
      return { image, prediction: after, right: !success };
    }),
  );
