import type { Gradient, Image, Model } from "fgsm-wasm";
import { css, html } from "lit";
import { state } from "lit/decorators.js";
import { element } from "../../parts/element.ts";
import { loadSheet } from "../../parts/sheets.ts";
import { type Choice, picker } from "../parts/controls.ts";
import { tenDigits } from "../parts/digits.ts";
import { borrow, newTrainer } from "../parts/learner.ts";
import { LiveFigure } from "../parts/live-figure.ts";
import { scientific, signed } from "../parts/numbers.ts";
import "../parts/pad.ts";
import type { Spot } from "../../parts/pointing.ts";
import { fieldMap, signMap } from "../parts/pictures.ts";
import { figureStyles } from "../parts/styles.ts";

const SIDE = 28;

/** One pixel moved by one level, and what became of the loss. */
interface Probe {
  digit: Choice;
  gradient: Gradient;
  pixel: number;
  /** 1, or −1 for a pixel that is already white. */
  levels: number;
  loss: number;
}

const steepest = ({ data }: Gradient) => data.map(Math.abs).indexOf(Math.max(...data.map(Math.abs)));

/** A digit, its gradient and the gradient's sign. Any pixel's slope can be checked by running the model again. */
@element("fgsm-gradient-figure")
export class GradientFigure extends LiveFigure {
  static override styles = [
    figureStyles,
    css`
      .tiles { width: 100%; max-width: 46rem; margin-inline: auto; }
      svg { position: absolute; inset: 0; width: 100%; height: 100%; fill: none; }
      rect { stroke: #000; stroke-width: 0.5; }
      rect + rect { stroke: #ffd60a; stroke-width: 0.25; }
    `,
  ];

  @state() private digits: Choice[] = [];
  @state() private chosen = 2;
  /** Until the reader picks one, the pixel with the steepest slope is shown. */
  @state() private pixel?: number;
  @state() private probe?: Probe;

  private network?: Model;

  override disconnectedCallback() {
    super.disconnectedCallback();
    this.network?.dispose();
    this.network = undefined;
  }

  /**
   * The bundled digit model will not do. Its max-pools are tied all over the blank background, so the loss has a kink
   * at most pixels, and no slope predicts a nudge there.
   */
  private learn(signal: AbortSignal): Promise<Model> {
    return borrow(newTrainer({ architecture: "mlp", hidden: [64] }), async (trainer) => {
      await trainer.train((await loadSheet("mnist")).train, { epochs: 2, signal, onStep: () => this.awake.until() });
      return trainer.model();
    });
  }

  protected async compute(signal: AbortSignal) {
    if (this.digits.length === 0) this.digits = await tenDigits();
    this.network ??= await this.learn(signal);
    const model = this.network;
    const digit = this.digits[this.chosen] as Choice;
    const { image, label } = digit;
    const gradient = this.probe?.digit === digit ? this.probe.gradient : await model.gradient(image, { label });
    const pixel = this.pixel ?? steepest(gradient);
    const level = image.data[pixel] as number;
    const levels = level < 255 ? 1 : -1;
    const { loss } = await model.gradient({ ...image, data: image.data.with(pixel, level + levels) }, { label });
    this.probe = { digit, gradient, pixel, levels, loss };
  }

  protected draw() {
    const { digit, gradient } = this.probe ?? {};
    const choose = (index: number) => {
      this.chosen = index;
      this.pixel = undefined;
      this.refresh();
    };
    return html`
      <div class="tiles">
        ${this.panel(digit?.image, "The digit", "x")}
        ${this.panel(fieldMap(gradient), "Its gradient", "∇J")}
        ${this.panel(signMap(gradient), "The sign", "sign(∇J)")}
      </div>
      <p class="readout narrow centred" aria-live="polite">${this.probe ? finding(this.probe) : "Training a small network…"}</p>
      ${picker(this.digits, this.chosen, choose)}`;
  }

  private panel(image: Image | undefined, title: string, symbol: string) {
    const pixel = this.pixel ?? this.probe?.pixel ?? 0;
    const [column, row] = [pixel % SIDE, Math.floor(pixel / SIDE)];
    const move = ({ detail }: CustomEvent<Spot>) => {
      const cell = (fraction: number) => Math.min(SIDE - 1, Math.floor(fraction * SIDE));
      this.pixel = cell(detail.y) * SIDE + cell(detail.x);
      this.refresh();
    };
    return html`<figure class="tile">
      <fgsm-pad .spot=${{ x: (column + 0.5) / SIDE, y: (row + 0.5) / SIDE }} .step=${1 / SIDE} @move=${move}
        label="${title}: choose a pixel" text="row ${row + 1}, column ${column + 1}">
        <fgsm-pixels .image=${image} alt=${title}></fgsm-pixels>
        <svg viewBox="0 0 ${SIDE} ${SIDE}" aria-hidden="true" visibility=${image ? "visible" : "hidden"}>
          <rect x=${column - 0.2} y=${row - 0.2} width="1.4" height="1.4" />
          <rect x=${column - 0.2} y=${row - 0.2} width="1.4" height="1.4" />
        </svg>
      </fgsm-pad>
      <figcaption><b>${title}</b> <span class="muted">${symbol}</span></figcaption>
    </figure>`;
  }
}

function finding({ gradient, pixel, levels, loss }: Probe) {
  const change = (rise: number) => `${signed(Number(((100 * rise) / gradient.loss).toPrecision(2)))}%`;
  const predicted = ((gradient.data[pixel] as number) * levels) / 255;
  return html`The loss is ${scientific(gradient.loss)}. Make the marked pixel one level
    ${levels > 0 ? "brighter" : "darker"}, and the gradient predicts that it changes by <b>${change(predicted)}</b>.
    Running the model again gives <b>${change(loss - gradient.loss)}</b>.`;
}
