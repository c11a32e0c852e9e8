import type { Model, Sweep } from "fgsm-wasm";
import { html } from "lit";
import { state } from "lit/decorators.js";
import { element } from "../../parts/element.ts";
import { levels } from "../../parts/format.ts";
import "../../parts/line-chart.ts";
import type { Series } from "../../parts/line-chart.ts";
import { loadSheet } from "../../parts/sheets.ts";
import { type Choice, picker, slider } from "../parts/controls.ts";
import { LiveFigure } from "../parts/live-figure.ts";
import { scientific } from "../parts/numbers.ts";
import { answer, asFloats, tile } from "../parts/pictures.ts";
import { figureStyles } from "../parts/styles.ts";

/** The slider's stops, in 8-bit levels. */
const REACHES = [0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 4, 8, 16];
const POINTS = 32;
const CHOICES = 6;
/** On a picture of which the model is surer than this, J and its slope are too small to read off a chart. */
const SURE = 0.95;

/** The first test pictures that the model gets right without being sure. */
async function doubtfulPictures(model: Model): Promise<Choice[]> {
  const choices: Choice[] = [];
  for (const { image, label } of (await loadSheet("cifar10")).test) {
    const prediction = await model.classify(image);
    if (prediction.index === label && prediction.probability < SURE)
      choices.push({ image, label, name: prediction.label });
    if (choices.length === CHOICES) break;
  }
  return choices;
}

/** The true loss along the FGSM direction against its tangent, at any magnification. */
@element("fgsm-tangent-figure")
export class TangentFigure extends LiveFigure {
  static override styles = figureStyles;

  @state() private pictures: Choice[] = [];
  @state() private chosen = 0;
  @state() private stop = REACHES.indexOf(1);
  @state() private sweep?: Sweep;

  private get reach(): number {
    return (REACHES[this.stop] as number) / 255;
  }

  protected async compute(signal: AbortSignal) {
    const model = await this.model("cifar10");
    if (this.pictures.length === 0) this.pictures = await doubtfulPictures(model);
    const { image, label } = this.pictures[this.chosen] as Choice;
    const epsilons = Array.from({ length: POINTS + 1 }, (_, point) => (this.reach * point) / POINTS);
    this.sweep = await model.sweep(asFloats(image), { label, epsilons, images: true, signal });
  }

  protected draw() {
    const { points = [], original, before, label, smallestEpsilon } = this.sweep ?? {};
    const last = points.at(-1);
    const reach = last?.epsilon ?? this.reach;
    const curve = (key: "loss" | "predictedLoss") => points.map((point) => [255 * point.epsilon, point[key]]);
    const series = [
      { name: "True loss", colour: "adversarial", points: curve("loss") },
      { name: "Tangent, J + ε‖g‖₁", colour: "accent", dashed: true, points: curve("predictedLoss") },
    ] as Series[];
    // The axis starts at J, since from zero any two short lines would seem to agree.
    const losses = series.flatMap((line) => line.points.map(([, loss]) => loss));
    const domain = last && [Math.min(...losses), Math.max(...losses)];
    const fools = smallestEpsilon && smallestEpsilon <= reach ? [{ x: 255 * smallestEpsilon, label: "fooled" }] : [];
    const zoom = (stop: number) => {
      this.stop = stop;
      this.refresh();
    };
    const choose = (index: number) => {
      this.chosen = index;
      this.refresh();
    };
    return html`<div class="pair">
      <div class="stack">
        <div class="tiles">
          ${tile(original, "Original", answer(before, label))}
          ${tile(last?.image, `At ε = ${levels(reach)}`, answer(last?.prediction, label))}
        </div>
        ${picker(this.pictures, this.chosen, choose)}
      </div>
      <div class="stack">
        <fgsm-chart .series=${series} .marks=${fools} .y=${{ title: "Loss J", domain }}
          .x=${{ title: "ε, in 8-bit levels", domain: [0, 255 * reach] }}
          summary="The true loss and its tangent against epsilon."></fgsm-chart>
        ${slider({ label: "Largest ε shown", text: levels(this.reach), value: this.stop, max: REACHES.length - 1, onInput: zoom })}
      </div>
    </div>
    <p class="readout narrow centred" aria-live="polite">${this.finding()}</p>`;
  }

  private finding() {
    const last = this.sweep?.points.at(-1);
    if (!this.sweep || !last) return "Loading the model…";
    const { loss, gradientNorm } = this.sweep;
    return html`<span>J = ${scientific(loss)}</span> and <span>‖g‖₁ = ${scientific(gradientNorm)}</span>.
      At <span>ε = ${levels(last.epsilon)}</span> the tangent predicts a rise of <b>${scientific(last.predictedLoss - loss)}</b>.
      The true rise is <b class="adversarial">${scientific(last.loss - loss)}</b>.`;
  }
}
