import type { Model, Norm, Sweep } from "fgsm-wasm";
import { html } from "lit";
import { type Mark, percentAxis, type Series } from "../parts/line-chart.ts";
import { epsilonAxis, formatEpsilon } from "./outcome.ts";

/** The original's class, the target, and the classes that take the lead as epsilon grows: three at most. */
function classesOf({ label, target, points, before }: Sweep): number[] {
  const leaders = points.map((point) => point.prediction.index).filter((index) => index !== label);
  const rivals = leaders.length > 0 ? leaders : before.top.slice(0, 2).map(({ index }) => index);
  return [...new Set([label, target ?? label, ...rivals])].slice(0, 3);
}

const HINT = "The gradient holds only near the original, so several small steps beat one long one: try PGD.";

const COLOURS = ["clean", "adversarial", "third"] as const;

/** FGSM's effect on the model's confidence at every epsilon, with a mark at `epsilon`. */
export function confidenceChart(model: Model, sweep: Sweep, norm: Norm, epsilon?: number) {
  const { points, smallestEpsilon: smallest } = sweep;
  const max = points.at(-1)?.epsilon ?? 1;
  const { axis, place } = epsilonAxis(max, norm);
  const series = classesOf(sweep).map(
    (index, rank): Series => ({
      name: model.labels[index] ?? "",
      colour: COLOURS[rank] ?? "muted",
      points: points.map((point) => [place(point.epsilon), point.probabilities[index] ?? 0]),
    }),
  );

  const overshoots = smallest !== null && points.some((point) => point.epsilon > smallest && !point.success);
  const goal = sweep.target === undefined ? "fools" : "hits the target";
  const marks: Mark[] = [];
  if (smallest !== null && smallest <= max) {
    marks.push({ x: place(smallest), label: `${goal} from ${formatEpsilon(smallest, norm)}`, colour: "adversarial" });
  }
  if (epsilon !== undefined && epsilon <= max) marks.push({ x: place(epsilon), label: "your ε", colour: "accent" });
  const summary =
    smallest === null
      ? `No ε was found at which one step ${goal}.`
      : `The smallest ε at which one step ${goal} is ${formatEpsilon(smallest, norm)}.`;

  return html`<fgsm-chart .series=${series} .marks=${marks} .x=${axis} .y=${percentAxis("")} height="230" summary=${summary}></fgsm-chart>
    <p class="muted">${summary} ${smallest === null || overshoots ? HINT : ""}</p>`;
}
