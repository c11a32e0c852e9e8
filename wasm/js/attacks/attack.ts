import { callback, checkObject, flag } from "../checks.ts";
import type { ImageSource } from "../images/image.ts";
import type { LoadedModel } from "../loaded-model.ts";
import { Attacker, sceneOf, ZERO_GRADIENT } from "./attacker.ts";
import { unknownOptionWarnings } from "./options.ts";
import { Pacer } from "./pacer.ts";
import { epsilonOf, epsilonWarnings, planOf, settingsOf } from "./settings.ts";
import type { AttackOptions, AttackResult } from "./types.ts";

export async function attack(model: LoadedModel, source: ImageSource, options: AttackOptions): Promise<AttackResult> {
  checkObject("options", options, '{ method: "fgsm", epsilon: 4 / 255 }');
  const plan = planOf(options, model.labels.length);
  const epsilon = epsilonOf(plan, options.epsilon);
  const scene = sceneOf(model, options);
  const details = flag("details", options.details) ?? false;
  const stepImages = flag("stepImages", options.stepImages);
  const onStep = callback("onStep", options.onStep);
  const { reuse, signal } = options;
  if (reuse !== undefined) checkObject("reuse", reuse, "{ before, gradient }");
  const warnings = unknownOptionWarnings("attack", options);
  if (!plan.recipe.steps && (plan.steps ?? 1) > 1) {
    warnings.push(`"${plan.method}" takes one step. For more, use "ifgsm" or "pgd".`);
  }

  return model.withImage(source, options, (original) =>
    Attacker.lend(model, original, scene, async (attacker) => {
      const pacer = new Pacer(model.turns, signal);
      const findSlope = !reuse && (plan.startsFromSlope || details);
      const before = reuse ? attacker.restore(reuse) : attacker.classifyOriginal(findSlope);
      const goal = attacker.aim(scene, before, findSlope);
      warnings.push(...epsilonWarnings(epsilon, original));
      if (plan.startsFromSlope && attacker.slopeIsZero()) warnings.push(ZERO_GRADIENT);

      const settings = settingsOf(plan, epsilon, original);
      const targets = settings.dlr && goal.target === undefined ? settings.candidates : 1;
      const report = (step: number) =>
        onStep?.({
          step,
          steps: settings.steps * settings.runs * targets,
          ...attacker.verdict("step"),
          ...(stepImages && { image: attacker.image("step"), perturbation: attacker.perturbation("step") }),
        });
      const steps = await attacker.run(settings, pacer, report);

      const { prediction: after, ...verdict } = attacker.verdict("result");
      const { method, norm } = plan;
      const image = attacker.image("result");
      const result: AttackResult = {
        image,
        original,
        before,
        after,
        ...verdict,
        method,
        norm,
        ...goal,
        steps,
        warnings,
      };
      if (details) {
        result.perturbation = attacker.perturbation("result");
        result.gradient = attacker.call((handle) => handle.slope());
      }
      return result;
    }),
  );
}
