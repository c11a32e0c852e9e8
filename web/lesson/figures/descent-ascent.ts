import type { Image, Model, Prediction } from "fgsm-wasm";
import { html } from "lit";
import { state } from "lit/decorators.js";
import { element } from "../../parts/element.ts";
import "../../parts/line-chart.ts";
import type { Series } from "../../parts/line-chart.ts";
import { type Choice, slider } from "../parts/controls.ts";
import { threesAndSevens } from "../parts/digits.ts";
import { borrow, newTrainer, THREE_OR_SEVEN, weightField } from "../parts/learner.ts";
import { LiveFigure } from "../parts/live-figure.ts";
import { scientific } from "../parts/numbers.ts";
import { answer, asFloats, type Field, fieldMap, tile } from "../parts/pictures.ts";
import { figureStyles } from "../parts/styles.ts";

const STEPS = 20;
const THREE = 0;
const PLAIN_DESCENT = { optimizer: "sgd", momentum: 0, schedule: "constant" } as const;
/** A short start leaves the loss room to fall as well as to rise. */
const WARM_UP = { ...PLAIN_DESCENT, steps: 8, batchSize: 64, learningRate: 0.05 };
const DESCENT = { ...PLAIN_DESCENT, steps: 1, batchSize: 1, learningRate: 0.01 };
const ASCENT = { epsilon: 0.012, label: THREE };

interface Moment {
  weights: Field;
  image: Image;
  loss: number;
  prediction: Prediction;
}

async function moment(model: Model, weights: Field, image: Image): Promise<Moment> {
  const { loss } = await model.gradient(image, { label: THREE });
  return { weights, image, loss, prediction: await model.classify(image) };
}

/** One model, one digit and one loss, taken down by changing the weights and up by changing the digit. */
@element("fgsm-descent-figure")
export class DescentFigure extends LiveFigure {
  static override styles = figureStyles;

  @state() private step = STEPS;
  @state() private descent: Moment[] = [];
  @state() private ascent: Moment[] = [];

  protected async compute(signal: AbortSignal) {
    const { train, test } = await threesAndSevens();
    const three = asFloats((test.filter(({ label }) => label === THREE)[1] as Choice).image);
    const descent: Moment[] = [];
    const ascent: Moment[] = [];
    await borrow(newTrainer(THREE_OR_SEVEN), async (trainer) => {
      await trainer.train(train, { ...WARM_UP, signal });
      const weights = await weightField(trainer);
      await borrow(trainer.model(), async (model) => {
        for (let image = three; ascent.length <= STEPS; { image } = await model.attack(image, ASCENT)) {
          ascent.push(await moment(model, weights, image));
        }
      });
      while (descent.length <= STEPS) {
        await this.awake.until();
        descent.push(await borrow(trainer.model(), async (model) => moment(model, await weightField(trainer), three)));
        await trainer.train([{ image: three, label: THREE }], { ...DESCENT, signal });
      }
    });
    this.descent = descent;
    this.ascent = ascent;
  }

  protected draw() {
    const curve = (name: string, colour: Series["colour"], moments: Moment[]): Series => ({
      name,
      colour,
      points: moments.map(({ loss }, step) => [step, loss]),
    });
    const onInput = (step: number) => {
      this.step = step;
    };
    return html`<div class="pair">
      <div class="stack">
        ${this.side(html`<span class="clean">Training</span> moves the weights`, this.descent, "weights")}
        ${this.side(html`<span class="adversarial">The attack</span> moves the input`, this.ascent, "input")}
      </div>
      <div class="stack">
        ${slider({ label: "Steps taken", text: String(this.step), value: this.step, max: STEPS, onInput })}
        <fgsm-chart height="300"
          .series=${[curve("Descent on the weights", "clean", this.descent), curve("Ascent on the input", "adversarial", this.ascent)]}
          .marks=${[{ x: this.step, label: "" }]}
          .x=${{ title: "Steps", domain: [0, STEPS] }} .y=${{ title: "Loss J" }}
          summary="From the same start, the loss falls under training and rises under the attack."></fgsm-chart>
      </div>
    </div>`;
  }

  private side(title: unknown, moments: Moment[], moving: string) {
    const { weights, image, loss, prediction } = moments[this.step] ?? {};
    // One colour scale serves every step, so that growing weights are seen to grow.
    const limit = Math.max(...(this.descent.at(-1)?.weights.data.map(Math.abs) ?? []));
    const note = (part: string) => (part === moving ? "changing" : "held still");
    return html`<h4>${title}</h4>
      <div class="tiles">
        ${tile(fieldMap(weights, limit), "Weights", note("weights"))} ${tile(image, "Input", note("input"))}
        <p class="readout">${loss === undefined ? "Training…" : html`Loss <b>${scientific(loss)}</b>`}<br />
          ${answer(prediction, THREE)}</p>
      </div>`;
  }
}
