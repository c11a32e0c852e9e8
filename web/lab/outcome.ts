import type { AttackOptions, AttackResult, Image, Model, Norm } from "fgsm-wasm";
import { levels, rounded } from "../parts/format.ts";
import type { Axis } from "../parts/line-chart.ts";

/** A finished attack on a still picture, with all that went into it. */
export interface Outcome {
  model: Model;
  modelName: string;
  /** The picture at its own size. */
  source: Image;
  pictureName: string;
  options: AttackOptions;
  result: AttackResult;
}

export const formatEpsilon = (epsilon: number, norm?: Norm) => (norm === "l2" ? rounded(epsilon) : levels(epsilon));

/** `count` equal strides from 0 to `max`, on whole levels under L∞. */
export function epsilonGrid(max: number, norm: Norm, count: number): number[] {
  const grid = Array.from({ length: count + 1 }, (_, place) => (max * place) / count);
  return norm === "l2" ? grid : [...new Set(grid.map((epsilon) => Math.round(epsilon * 255) / 255))];
}

/** The charts' ε axis, and where an epsilon lies on it. */
export function epsilonAxis(max: number, norm: Norm): { axis: Axis; place(epsilon: number): number } {
  const unit = norm === "l2" ? 1 : 255;
  const title = norm === "l2" ? "ε, as an L2 length" : "ε, in levels of 255";
  return { axis: { title, domain: [0, max * unit] }, place: (epsilon) => epsilon * unit };
}
