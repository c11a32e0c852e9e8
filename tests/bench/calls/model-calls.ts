// Every call on a model, for a small model and a large one.
import type { AttackOptions } from "fgsm-wasm";
import { check, type Host, type Subject, type Trial } from "./call.ts";

const EPSILON = 8 / 255;
const steps = 10;

const ATTACKS: AttackOptions[] = [
  { method: "fgsm" },
  { method: "noise" },
  { method: "ifgsm", steps },
  { method: "pgd", steps },
  { method: "mifgsm", steps },
  { method: "apgd", steps },
  { method: "square", steps },
  { method: "deepfool", steps },
  { method: "cw", steps, searchSteps: 1, epsilon: 1 },
  { method: "jsma", steps },
];

const DEFENCES = ["jpeg", "bit-depth", "median", "blur"] as const;

export const evenEpsilons = (count: number) => Array.from({ length: count }, (_, index) => index / 255);

export function modelCalls({ library }: Host, { source, model, image }: Subject): Record<string, Trial> {
  const calls: Record<string, Trial> = {
    "`loadModel`, `classify`, `dispose`": async () => {
      const loaded = await library.loadModel(source);
      await loaded.classify(image);
      loaded.dispose();
    },
    "`classify`": () => model.classify(image),
    "`gradient`": () => model.gradient(image),
    "`sweep`, 16 epsilons": () => model.sweep(image, { epsilons: evenEpsilons(16) }),
    "`transfer`": () => library.transfer(model, model, image, { epsilon: EPSILON }),
    "`encodePng`": () => library.encodePng(image),
  };
  for (const type of DEFENCES) calls[`\`defend\`, ${type}`] = () => model.defend(image, { type });
  for (const attack of ATTACKS) {
    const options = { epsilon: EPSILON, ...attack };
    calls[`\`attack\`, ${attack.method}${attack.steps ? `, up to ${steps} steps` : ""}`] = async () => {
      const result = await model.attack(image, options);
      check(result.distance.linf <= options.epsilon + 1e-6, `${attack.method} keeps to epsilon`);
    };
  }
  return calls;
}
