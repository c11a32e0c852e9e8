import type { Attacker as Handle, Settings } from "#generated/core-fixed";
import { flag } from "../checks.ts";
import { invalidOption } from "../errors.ts";
import { type Image, sizeOf } from "../images/image.ts";
import type { LoadedModel } from "../loaded-model.ts";
import type { Prediction } from "../prediction.ts";
import { filterOf } from "./defence.ts";
import { fitRegion, regionOf } from "./mask.ts";
import type { Pacer } from "./pacer.ts";
import type { AttackOptions, AttackStep, GoalOptions } from "./types.ts";

export const ZERO_GRADIENT =
  'The gradient is zero everywhere, so a failed attack does not show that the model is robust. Try the method "square".';

/** A checked copy of the options that say what is attacked. */
export function sceneOf(model: LoadedModel, { label, target, mask, defence, adaptive }: GoalOptions) {
  return {
    label: label === undefined ? undefined : model.classIndex(label, "label"),
    target: target === undefined || target === "least-likely" ? target : model.classIndex(target, "target"),
    region: mask === undefined ? undefined : regionOf(mask),
    filter: defence === undefined ? undefined : filterOf(defence),
    adaptive: flag("adaptive", adaptive) ?? true,
  };
}
export type Scene = ReturnType<typeof sceneOf>;

function leastLikely({ logits, index: likeliest }: Prediction): number {
  if (logits.length === 1) return 1 - likeliest;
  let least = likeliest === 0 ? 1 : 0;
  logits.forEach((logit, index) => {
    if (logit < (logits[least] as number)) least = index;
  });
  return least;
}

/** Runs attacks on one picture, within one turn of its model. */
export class Attacker {
  readonly #model: LoadedModel;
  readonly #handle: Handle;
  readonly #original: Image;

  private constructor(model: LoadedModel, original: Image, { region, filter, adaptive }: Scene) {
    const mask = region && fitRegion(model, region, original);
    this.#model = model;
    this.#original = original;
    this.#handle = model.runtime.call((wasm) =>
      wasm.openAttacker(model.handle, original.data, sizeOf(original), mask, filter, adaptive),
    ) as Handle;
  }

  /** Lends `job` an attacker, and frees it afterwards. */
  static async lend<Result>(
    model: LoadedModel,
    original: Image,
    scene: Scene,
    job: (attacker: Attacker) => Promise<Result>,
  ): Promise<Result> {
    const attacker = new Attacker(model, original, scene);
    try {
      return await job(attacker);
    } finally {
      attacker.#handle.delete();
    }
  }

  call<Result>(body: (handle: Handle) => Result): Result {
    return this.#model.runtime.call(() => body(this.#handle));
  }

  /** `forSlope` prepares for an `aim` that finds the gradient. */
  classifyOriginal(forSlope: boolean): Prediction {
    return this.#model.predict(this.call((handle) => handle.classifyOriginal(forSlope)));
  }

  /** Stands in for `classifyOriginal` and for finding the gradient. */
  restore({ before, gradient }: NonNullable<AttackOptions["reuse"]>): Prediction {
    if (gradient?.length !== this.#original.data.length || before?.logits?.length !== this.#model.handle.outputs()) {
      throw invalidOption("reuse", "the result of an attack with details: true, on this picture and model", gradient);
    }
    this.call((handle) => handle.restore(before.logits, gradient));
    return this.#model.predict(new Float32Array(before.logits));
  }

  /** Sets the goal, and returns it as a result states it. */
  aim(scene: Pick<Scene, "label" | "target">, before: Prediction, findSlope: boolean) {
    const label = scene.label ?? before.index;
    const target = scene.target === "least-likely" ? leastLikely(before) : (scene.target as number | undefined);
    this.call((handle) => handle.aim(target ?? label, target !== undefined, findSlope));
    return target === undefined ? { label } : { label, target };
  }

  /** Runs one attack to its end, and counts its steps. */
  async run(settings: Settings, pacer: Pacer, afterStep?: (step: number) => void): Promise<number> {
    this.call((handle) => handle.start(settings));
    for (let step = 1; ; step++) {
      const more = this.call((handle) => handle.advance());
      afterStep?.(step);
      const due = pacer.due();
      if (!more) return step;
      if (due) await pacer.pause();
    }
  }

  verdict(of: "step" | "result"): Pick<AttackStep, "success" | "loss" | "prediction" | "distance"> {
    const { success, loss, logits, linf, l2, l0 } = this.call((handle) => handle.verdict(of === "result"));
    return { success, loss, prediction: this.#model.predict(logits), distance: { linf, l2, l0 } };
  }

  image(of: "step" | "result"): Image {
    return { ...this.#original, data: this.call((handle) => handle.pixels(of === "result")) };
  }

  perturbation(of: "step" | "result"): Float32Array {
    return this.call((handle) => handle.perturbation(of === "result"));
  }

  slopeIsZero(): boolean {
    return this.call((handle) => handle.slopeIsZero());
  }
}
