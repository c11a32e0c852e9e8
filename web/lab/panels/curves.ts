// The accuracy panel's curves: which are measured, and their chart, table and CSV.
import type { Method, MethodOptions, Model, Norm, Robustness } from "fgsm-wasm";
import { html } from "lit";
import { METHODS } from "../../parts/catalogue.ts";
import { percentAxis, type Series } from "../../parts/line-chart.ts";
import { epsilonAxis, formatEpsilon } from "../outcome.ts";
import type { Row } from "../save.ts";

interface Measurement {
  model: Model;
  modelName: string;
  attack: MethodOptions & { method: Method };
}

interface Curve extends Measurement, Pick<Series, "name" | "colour" | "dashed"> {
  results: Robustness[];
}

export interface Curves {
  /** The name of the set. */
  pictures: string;
  norm: Norm;
  max: number;
  lines: Curve[];
}

/** The chosen attack, noise of the same size as a control and, for digits, the attack on the other digit model. */
export function plannedCurves({
  digits,
  ...chosen
}: Measurement & { digits?: { plain: Model; robust: Model } }): Curve[] {
  const { method, norm } = chosen.attack;
  const { title } = METHODS[method];
  const curves: Curve[] = [{ ...chosen, name: title, colour: "adversarial", results: [] }];
  if (method !== "noise") {
    curves.push({
      ...chosen,
      attack: { method: "noise", norm },
      name: METHODS.noise.title,
      colour: "muted",
      dashed: true,
      results: [],
    });
  }
  if (digits) {
    const other =
      chosen.modelName === "mnist"
        ? { model: digits.robust, modelName: "mnist-robust", name: `${title} on the robust model` }
        : { model: digits.plain, modelName: "mnist", name: `${title} on the plain model` };
    curves.push({ ...chosen, ...other, colour: "third", results: [] });
  }
  return curves;
}

export function curvesView({ pictures, norm, max, lines }: Curves) {
  const { axis, place } = epsilonAxis(max, norm);
  const series = lines.map(
    ({ name, colour, dashed, results }): Series => ({
      name,
      colour,
      dashed,
      dots: true,
      points: results.map((point) => [place(point.epsilon), point.accuracy]),
    }),
  );
  const cell = (point?: Robustness) => html`<td>${point ? `${point.correct} of ${point.total}` : "–"}</td>`;
  const rows = lines[0]?.results.map(
    ({ epsilon }, row) =>
      html`<tr><th scope="row">${formatEpsilon(epsilon, norm)}</th>${lines.map(({ results }) => cell(results[row]))}</tr>`,
  );
  return html`
    <fgsm-chart .series=${series} .x=${axis} .y=${percentAxis("Accuracy")} height="290"></fgsm-chart>
    <table>
      <caption class="muted">Pictures in “${pictures}” that are still classified correctly</caption>
      <thead><tr><th scope="col">ε</th>${lines.map(({ name }) => html`<th scope="col">${name}</th>`)}</tr></thead>
      <tbody>${rows}</tbody>
    </table>`;
}

export const curveRows = ({ pictures, norm, lines }: Curves): Row[] =>
  lines.flatMap(({ modelName, attack, results }) =>
    results.map(({ epsilon, correct, total, accuracy }) => ({
      pictures,
      model: modelName,
      method: attack.method,
      norm,
      epsilon,
      correct,
      total,
      accuracy,
    })),
  );
