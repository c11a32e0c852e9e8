// The experiments of Goodfellow, Shlens and Szegedy (arXiv 1412.6572). `npm run experiments -- plain noise` runs some.
import { setFlagsFromString } from "node:v8";
import { asFloats, cifar10, type Labelled, mnist } from "./data.ts";
import { cleanError, type Mistakes, onRubbish, pgdError, underFgsm } from "./measures.ts";
import { EPSILON, type ModelName, threesAndSevens, train, trained } from "./recipes.ts";

/** PGD costs 40 gradients an image. */
const PGD_IMAGES = 1000;
/** CIFAR-10's pixels, over all channels. */
const CIFAR = { mean: 0.47, deviation: 0.25 };
/** The paper's 0.1 is on preprocessed data with a deviation of about 0.5. */
const CIFAR_EPSILON = (0.1 / 0.5) * CIFAR.deviation;

const percent = (share: number) => `${(100 * share).toFixed(share < 0.1 ? 2 : 1)}%`;
const shown = ({ error, confidence }: Mistakes) => `${percent(error)} at ${percent(confidence)} confidence`;

async function robustness(name: ModelName, test: Labelled[], epsilon = EPSILON): Promise<Record<string, string>> {
  const model = await train(name);
  const examples = asFloats(test);
  return {
    "clean error": percent(await cleanError(model, examples)),
    "FGSM error": shown(await underFgsm(model, examples, epsilon)),
    "PGD-40 error": percent(await pgdError(model, examples.slice(0, PGD_IMAGES), epsilon)),
  };
}

const EXPERIMENTS: Record<string, () => Promise<Record<string, string>>> = {
  softmax: () => robustness("softmax", mnist("test")),
  logistic: () => robustness("logistic", threesAndSevens("test")),
  plain: () => robustness("plain", mnist("test")),
  adversarial: () => robustness("adversarial", mnist("test")),
  noise: () => robustness("noise", mnist("test")),
  cifar10: async () => robustness("cifar10", await cifar10("test"), CIFAR_EPSILON),

  async transfer() {
    const examples = asFloats(mnist("test"));
    const names = ["softmax", "plain", "adversarial", "noise"] as const;
    const rows: Record<string, string> = {};
    for (const source of names) {
      for (const judge of names.filter((name) => name !== source)) {
        const { error } = await underFgsm(await trained(source), examples, EPSILON, await trained(judge));
        rows[`error of ${judge} on the examples of ${source}`] = percent(error);
      }
    }
    return rows;
  },

  rubbish: async () => ({
    softmax: shown(await onRubbish(await trained("softmax"), 10_000, 0, 1)),
    plain: shown(await onRubbish(await trained("plain"), 10_000, 0, 1)),
    adversarial: shown(await onRubbish(await trained("adversarial"), 10_000, 0, 1)),
    cifar10: shown(await onRubbish(await trained("cifar10"), 1000, CIFAR.mean, CIFAR.deviation / 0.5)),
  }),
};

// Node 20 has relaxed SIMD behind a flag; later versions have it on.
if (process.versions.node.startsWith("20.")) setFlagsFromString("--experimental-wasm-relaxed-simd");

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(EXPERIMENTS);
const chosen = names.map((name) => {
  const experiment = EXPERIMENTS[name];
  if (!experiment)
    throw new Error(`There is no experiment "${name}". Choose from ${Object.keys(EXPERIMENTS).join(", ")}.`);
  return { name, experiment };
});
console.log("| Experiment | Measure | Result |\n| --- | --- | --- |");
for (const { name, experiment } of chosen) {
  for (const [measure, result] of Object.entries(await experiment()))
    console.log(`| ${name} | ${measure} | ${result} |`);
}
