import { checkObject, flag } from "../checks.ts";
import { type Image, type ImageSource, isFloat } from "../images/image.ts";
import type { LoadedModel } from "../loaded-model.ts";
import type { Prediction } from "../prediction.ts";
import { Attacker, sceneOf, ZERO_GRADIENT } from "./attacker.ts";
import { epsilonList, unknownOptionWarnings } from "./options.ts";
import { Pacer } from "./pacer.ts";
import { epsilonWarnings, NORMS, planOf, settingsOf, usableEpsilon } from "./settings.ts";
import type { Norm, Sweep, SweepOptions, SweepPoint } from "./types.ts";

/** A larger epsilon may fail where a smaller one fools, so the search climbs from one level, by this factor. */
const CLIMB = 1.5;
/** Between levels, the search ends within this share of the answer, or within `RESOLUTION` of it. */
const PRECISION = 1e-3;
const RESOLUTION = 1e-7;

function probabilitiesOf({ logits, index, probability }: Prediction): Float32Array {
  const scores = logits.length === 1 ? Float32Array.of(0, logits[0] as number) : logits;
  return scores.map((score) => probability * Math.exp(score - (scores[index] as number)));
}

/** Climbs to the first epsilon that fools, and bisects between it and the largest failure below. */
async function smallestEpsilon(
  points: SweepPoint[],
  norm: Norm,
  image: Image,
  fools: (epsilon: number) => Promise<boolean>,
): Promise<number | null> {
  const usable = (epsilon: number) => usableEpsilon(epsilon, norm, image);
  const tried = (success: boolean) => points.filter((p) => p.success === success).map((p) => usable(p.epsilon));
  const failures = tried(false);
  const limit = norm === "linf" ? 1 : Math.sqrt(image.data.length);
  let high = Math.min(...tried(true));
  for (let rung = 1 / 255; rung < high; rung = usable(Math.min(rung * CLIMB + 0.5 / 255, limit))) {
    if (!failures.includes(rung) && (await fools(rung))) high = rung;
    else failures.push(rung);
    if (rung >= limit) break;
  }
  if (high === Infinity) return null;
  let low = Math.max(0, ...failures.filter((epsilon) => epsilon < high));
  const wholeLevels = norm === "linf" && !isFloat(image);
  while (high - low > (wholeLevels ? 1.5 / 255 : high * PRECISION + RESOLUTION)) {
    const middle = wholeLevels ? usable((low + high) / 2) : (low + high) / 2;
    if (await fools(middle)) high = middle;
    else low = middle;
  }
  return high;
}

export async function sweep(model: LoadedModel, source: ImageSource, options: SweepOptions): Promise<Sweep> {
  checkObject("options", options, "{ epsilons: [0, 2 / 255, 4 / 255] }");
  const plan = planOf({ norm: options.norm }, model.labels.length);
  const epsilons = epsilonList(options.epsilons, plan.norm);
  const scene = sceneOf(model, options);
  const images = flag("images", options.images);
  const warnings = unknownOptionWarnings("sweep", options);
  const { signal } = options;

  return model.withImage(source, options, (original) =>
    Attacker.lend(model, original, scene, async (attacker) => {
      const pacer = new Pacer(model.turns, signal);
      const before = attacker.classifyOriginal(true);
      const goal = attacker.aim(scene, before, true);
      const cleanLoss = attacker.call((handle) => handle.lossOf(before.logits));
      const gradientNorm = attacker.call((handle) => handle.gradientNorm(NORMS.indexOf(plan.norm)));
      const slope = goal.target === undefined ? gradientNorm : -gradientNorm;

      async function stepBy(epsilon: number) {
        if (pacer.due()) await pacer.pause();
        await attacker.run(settingsOf(plan, epsilon, original), pacer);
        return attacker.verdict("result");
      }

      const points: SweepPoint[] = [];
      for (const epsilon of epsilons) {
        const { success, loss, prediction } = await stepBy(epsilon);
        const predictedLoss = cleanLoss + usableEpsilon(epsilon, plan.norm, original) * slope;
        const point = { epsilon, success, prediction, probabilities: probabilitiesOf(prediction), loss, predictedLoss };
        points.push(images ? { ...point, image: attacker.image("result") } : point);
      }

      const alreadyFooled = goal.target === undefined ? before.index !== goal.label : before.index === goal.target;
      const fools = async (epsilon: number) => (await stepBy(epsilon)).success;
      const smallest = alreadyFooled ? 0 : await smallestEpsilon(points, plan.norm, original, fools);
      warnings.push(...epsilons.flatMap((epsilon) => epsilonWarnings(epsilon, original)).slice(-1));
      if (attacker.slopeIsZero()) warnings.push(ZERO_GRADIENT);
      return { original, before, ...goal, loss: cleanLoss, gradientNorm, points, smallestEpsilon: smallest, warnings };
    }),
  );
}
