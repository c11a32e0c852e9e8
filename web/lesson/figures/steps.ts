import type { AttackResult, MethodOptions, Robustness } from "fgsm-wasm";
import { html } from "lit";
import { state } from "lit/decorators.js";
import { element } from "../../parts/element.ts";
import "../../parts/epsilon-slider.ts";
import type { EpsilonSlider } from "../../parts/epsilon-slider.ts";
import { percentAxis, type Series } from "../../parts/line-chart.ts";
import { loadSheet } from "../../parts/sheets.ts";
import { type Choice, picker } from "../parts/controls.ts";
import { MAX_EPSILON, tenDigits } from "../parts/digits.ts";
import { LiveFigure } from "../parts/live-figure.ts";
import { scientific } from "../parts/numbers.ts";
import { answer, tile } from "../parts/pictures.ts";
import { figureStyles } from "../parts/styles.ts";

const DIGITS = 100;
const EPSILONS = [0, 13, 26, 38, 51, 64, 77].map((levels) => levels / 255);
const RIVALS: { name: string; colour: Series["colour"]; options: MethodOptions }[] = [
  { name: "Random noise", colour: "muted", options: { method: "noise" } },
  { name: "One step", colour: "adversarial", options: { method: "fgsm" } },
  { name: "Ten steps", colour: "third", options: { method: "pgd", steps: 10 } },
];

/** Noise, FGSM and PGD with the same budget, on one digit. */
@element("fgsm-steps-figure")
export class StepsFigure extends LiveFigure {
  static override styles = figureStyles;

  @state() private digits: Choice[] = [];
  @state() private chosen = 7;
  @state() private epsilon = 38 / 255;
  @state() private results: AttackResult[] = [];

  protected async compute(signal: AbortSignal) {
    const [model, digits] = await Promise.all([this.model("mnist"), this.digits.length ? this.digits : tenDigits()]);
    this.digits = digits;
    const { image, label } = digits[this.chosen] as Choice;
    const { epsilon } = this;
    this.results = await Promise.all(
      RIVALS.map(({ options }) => model.attack(image, { ...options, epsilon, label, signal })),
    );
  }

  protected draw() {
    const tiles = RIVALS.map(({ name }, rival) => {
      const result = this.results[rival];
      const note = html`${answer(result?.after, result?.label)}<br />loss ${result ? scientific(result.loss) : "…"}`;
      return tile(result?.image, name, note);
    });
    const onInput = (event: Event) => {
      this.epsilon = (event.target as EpsilonSlider).value;
      this.refresh();
    };
    const choose = (index: number) => {
      this.chosen = index;
      this.refresh();
    };
    return html`<div class="pair">
      <div class="stack">
        <div class="tiles">${tiles}</div>
        <fgsm-epsilon .value=${this.epsilon} .max=${MAX_EPSILON} @input=${onInput}></fgsm-epsilon>
        ${picker(this.digits, this.chosen, choose)}
      </div>
      <fgsm-steps-curves .epsilon=${this.epsilon}></fgsm-steps-curves>
    </div>`;
  }
}

/** The same three over many digits. It works on its own, so that the slider need not wait for it. */
@element("fgsm-steps-curves")
export class StepsCurves extends LiveFigure {
  static override styles = figureStyles;

  @state() epsilon = 0;
  @state() private scores: Robustness[] = [];

  protected async compute(signal: AbortSignal) {
    const [model, { test }] = await Promise.all([this.model("mnist"), loadSheet("mnist")]);
    this.scores = await model.evaluate(this.whileAwake(test.slice(0, DIGITS)), {
      method: RIVALS.map(({ options }) => options),
      epsilons: EPSILONS,
      signal,
      onProgress: ({ results }) => {
        this.scores = results;
      },
    });
  }

  protected draw() {
    const series = RIVALS.map(
      ({ name, colour }, rival): Series => ({
        name,
        colour,
        dots: true,
        points: this.scores.map(({ epsilon, attacks, total }) => [epsilon, (attacks[rival]?.correct ?? 0) / total]),
      }),
    );
    const total = this.scores[0]?.total ?? 0;
    const summary = series.map(
      ({ name, points }) => `${name}: ${points.map(([, y]) => `${Math.round(100 * y)}%`).join(", ")}.`,
    );
    return html`<fgsm-chart height="290" .series=${series} .marks=${[{ x: this.epsilon, label: "" }]}
      .x=${{ title: "ε", domain: [0, MAX_EPSILON] }}
      .y=${percentAxis(`Digits still read rightly, of ${total}${total < DIGITS ? " so far" : ""}`)}
      summary="Accuracy as epsilon grows from 0 to 0.3. ${summary.join(" ")}"></fgsm-chart>`;
  }
}
