// What an iterative attack costs beyond its gradients.
import type { AttackOptions } from "fgsm-wasm";
import { samplerOf, timeInTurns } from "../harness/timing.ts";
import { type Host, loadSubjects, type Subject } from "./call.ts";

const STEPS = 20;
/** The original and the result. */
const CHECKS = 2;

/** Those that take one gradient a step. DeepFool takes one for each candidate class, and Square none. */
const ATTACKS: AttackOptions[] = [
  { method: "ifgsm" },
  { method: "pgd" },
  { method: "mifgsm" },
  { method: "apgd" },
  { method: "cw", searchSteps: 1, epsilon: 1 },
  { method: "jsma" },
];

async function gradientsPerStep({ model, image }: Subject, attack: AttackOptions, budgetMs: number): Promise<number> {
  const run = () => model.attack(image, { epsilon: 8 / 255, steps: STEPS, ...attack });
  const { steps } = await run();
  const samplers = [run, () => model.gradient(image), () => model.classify(image)].map(samplerOf);
  const [whole, gradient, classify] = (await timeInTurns(samplers, budgetMs)) as [number, number, number];
  return (whole - CHECKS * classify) / (steps * gradient);
}

/** For each attack and model: its time, less its checks, over that of as many `gradient` calls as it took steps. */
export async function timeIterations(host: Host, budgetMs: number) {
  const { mnist, imagenet } = await loadSubjects(host);
  const rows = [];
  for (const attack of ATTACKS) {
    rows.push({
      method: attack.method!,
      mnist: await gradientsPerStep(mnist, attack, budgetMs),
      imagenet: await gradientsPerStep(imagenet, attack, budgetMs),
    });
  }
  return rows;
}
