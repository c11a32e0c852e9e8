import type { Example, Gradient, Model, Robustness } from "fgsm-wasm";
import { css, html } from "lit";
import { state } from "lit/decorators.js";
import { element } from "../../parts/element.ts";
import "../../parts/epsilon-slider.ts";
import type { EpsilonSlider } from "../../parts/epsilon-slider.ts";
import { rounded } from "../../parts/format.ts";
import { MAX_EPSILON, PAPER_EPSILON, threesAndSevens, underAttack } from "../parts/digits.ts";
import { borrow, newTrainer, THREE_OR_SEVEN, weightField } from "../parts/learner.ts";
import { LiveFigure } from "../parts/live-figure.ts";
import { mean, share } from "../parts/numbers.ts";
import { type Field, fieldMap, gallery, type Judged, signMap, tile } from "../parts/pictures.ts";
import { figureStyles } from "../parts/styles.ts";

const SHOWN = 8;
const TRAINING = { epochs: 10, learningRate: 0.003 };

interface Learnt {
  model: Model;
  weights: Field;
  test: Example[];
  /** Threes, then as many sevens. */
  shown: Example[];
  clean: Judged[];
  /** Of a three and of a seven. */
  gradients: Gradient[];
}

interface Outcome {
  attacked: Judged[];
  /** At zero and at the chosen epsilon. */
  scores: Robustness[];
}

/** A logistic model, trained on the spot, whose attack is the sign of its weights. */
@element("fgsm-three-seven-figure")
export class ThreeSevenFigure extends LiveFigure {
  static override styles = [
    figureStyles,
    css`
      .maps { width: 100%; max-width: 46rem; margin-inline: auto; }
      @media (width < 32rem) { .maps { grid-auto-flow: row; grid-template-columns: 1fr 1fr; max-width: 19rem; } }
    `,
  ];

  @state() private epsilon = PAPER_EPSILON;
  @state() private learnt?: Learnt;
  @state() private outcome?: Outcome;

  override disconnectedCallback() {
    super.disconnectedCallback();
    this.learnt?.model.dispose();
    this.learnt = undefined;
  }

  protected async compute(signal: AbortSignal) {
    this.learnt ??= await this.learn(signal);
    const { model, test, shown } = this.learnt;
    const [attacked, scores] = await Promise.all([
      underAttack(model, shown, this.epsilon),
      model.evaluate(test, { epsilons: [0, this.epsilon], signal }),
    ]);
    this.outcome = { attacked, scores };
  }

  private async learn(signal: AbortSignal): Promise<Learnt> {
    const { train, test } = await threesAndSevens();
    const { model, weights } = await borrow(newTrainer(THREE_OR_SEVEN), async (trainer) => {
      await trainer.train(train, { ...TRAINING, signal, onStep: () => this.awake.until() });
      return { weights: await weightField(trainer), model: await trainer.model() };
    });
    const first = (count: number) =>
      [0, 1].flatMap((kind) => test.filter(({ label }) => label === kind).slice(0, count));
    const shown = first(SHOWN / 2);
    const gradients = await Promise.all(first(1).map(({ image, label }) => model.gradient(image, { label })));
    return { model, weights, test, shown, gradients, clean: await underAttack(model, shown, 0) };
  }

  protected draw() {
    const { weights, gradients, clean } = this.learnt ?? {};
    const [before, after] = this.outcome?.scores ?? [];
    const score = (found?: Robustness) => (found ? `: ${share(found.accuracy)} of ${found.total} right` : "");
    const onInput = (event: Event) => {
      this.epsilon = (event.target as EpsilonSlider).value;
      this.refresh();
    };
    return html`
      <div class="tiles maps">
        ${tile(fieldMap(weights), "Weights w", "red votes 7, blue 3")}
        ${tile(signMap(weights), "sign(w)", "from the weights alone")}
        ${tile(signMap(gradients?.[0]), "Attack on a 3", this.agreement(0, "sign(w)"))}
        ${tile(signMap(gradients?.[1]), "Attack on a 7", this.agreement(1, "−sign(w)"))}
      </div>
      <div class="pair">
        <div class="stack"><h4>Clean${score(before)}</h4>${gallery(clean, SHOWN)}</div>
        <div class="stack"><h4>Attacked${score(after)}</h4>${gallery(this.outcome?.attacked, SHOWN)}</div>
      </div>
      <fgsm-epsilon class="narrow" .value=${this.epsilon} .max=${MAX_EPSILON} @input=${onInput}></fgsm-epsilon>
      <p class="readout narrow centred" aria-live="polite">${this.finding()}</p>`;
  }

  /** Compares the sign of the gradient for class `label` with that of the weights. */
  private agreement(label: number, expected: string) {
    if (!this.learnt) return "";
    const { weights, gradients } = this.learnt;
    const direction = label === 0 ? 1 : -1;
    const same = weights.data.filter(
      (weight, i) => Math.sign(gradients[label]?.data[i] ?? 0) === direction * Math.sign(weight),
    );
    return `${expected} in ${same.length} of ${weights.data.length} pixels`;
  }

  private finding() {
    if (!this.learnt || !this.outcome) return "Training the model…";
    const { weights, clean } = this.learnt;
    const { attacked, scores } = this.outcome;
    const score = (judged?: Judged) => judged?.prediction.logits[0] ?? 0;
    const lead = mean(clean.map((digit) => Math.abs(score(digit))));
    const shift = mean(clean.map((digit, i) => Math.abs(score(attacked[i]) - score(digit))));
    const [m, n] = [mean(weights.data.map(Math.abs)), weights.data.length];
    const epsilon = scores.at(-1)?.epsilon ?? 0;
    return html`The clean digits shown score <b class="clean">${rounded(lead)}</b> away from zero on average. The attack can move a score by
      <span>ε·m·n = ${rounded(epsilon)} × ${rounded(m)} × ${n} = ${rounded(epsilon * m * n)}</span>, and
      <b class="adversarial">${rounded(shift)}</b> of that is left after clipping.`;
  }
}
