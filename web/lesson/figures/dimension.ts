import { randomLcg, randomNormal } from "d3-random";
import { css, html, svg } from "lit";
import { state } from "lit/decorators.js";
import { element } from "../../parts/element.ts";
import { levels, rounded } from "../../parts/format.ts";
import "../../parts/line-chart.ts";
import type { Series } from "../../parts/line-chart.ts";
import { slider } from "../parts/controls.ts";
import { LiveFigure } from "../parts/live-figure.ts";
import { grouped } from "../parts/numbers.ts";
import { figureStyles } from "../parts/styles.ts";

const EPSILON = 2 / 255;
const SPREAD = 0.1;
const BARS = 48;
const SIZES = [1, 2, 4, 8, 16, 32, 64, 128, 256, 784, 1600, 3072, 6400, 12_288, 27_648, 65_536, 150_528];
const LANDMARKS: Record<number, string> = { 784: "a digit", 3072: "a thumbnail", 150528: "a photo" };

/** The first `n` of a neuron's weights. */
interface Neuron {
  n: number;
  /** ‖w‖₁, which is m·n. */
  l1: number;
  /** ‖w‖₂: the root mean square of w·s over all choices of signs s. */
  l2: number;
}

/** How far one small change per input moves a neuron, as the number of inputs grows. */
@element("fgsm-dimension-figure")
export class DimensionFigure extends LiveFigure {
  static override styles = [
    figureStyles,
    css`
      svg { display: block; width: 100%; height: 4.5rem; border-radius: var(--fgsm-radius); background: var(--fgsm-surface); }
      rect { fill: currentColor; }
      path { stroke: var(--fgsm-muted); vector-effect: non-scaling-stroke; }
      .terms { display: grid; gap: 0.25rem; font-size: 0.8125rem; }
    `,
  ];

  @state() private stop = SIZES.indexOf(784);
  @state() private neurons: Neuron[] = [];
  private weights: number[] = [];
  private signs: number[] = [];

  protected async compute() {
    const uniform = randomLcg(1);
    const normal = randomNormal.source(uniform)(0, SPREAD);
    this.weights = Array.from({ length: BARS }, normal);
    this.signs = this.weights.map(() => (uniform() < 0.5 ? -1 : 1));
    let [count, l1, squares] = [0, 0, 0];
    this.neurons = SIZES.map((n) => {
      for (; count < n; count++) {
        const weight = this.weights[count] ?? normal();
        l1 += Math.abs(weight);
        squares += weight * weight;
      }
      return { n, l1, l2: Math.sqrt(squares) };
    });
  }

  protected draw() {
    const n = SIZES[this.stop] as number;
    const weights = this.weights.slice(0, n);
    const curve = (norm: "l1" | "l2") => this.neurons.map((neuron) => [neuron.n, EPSILON * neuron[norm]]);
    const series = [
      { name: "Signs of the weights: ε·m·n", colour: "adversarial", points: curve("l1") },
      { name: "Random signs, typically", colour: "muted", points: curve("l2") },
    ] as Series[];
    const text = [grouped(n), LANDMARKS[n]].filter(Boolean).join(", as in ");
    const onInput = (stop: number) => {
      this.stop = stop;
    };
    return html`<div class="pair">
      <div class="stack">
        ${bars(n > BARS ? `The first ${BARS} weights` : "The weights", "", weights)}
        ${bars(
          "Each times a random ±ε: the terms tend to cancel",
          "muted",
          weights.map((weight, i) => weight * (this.signs[i] as number)),
        )}
        ${bars("Each times ε·sign(w): the terms add up", "adversarial", weights.map(Math.abs))}
      </div>
      <div class="stack">
        <fgsm-chart .series=${series} .marks=${[{ x: n, label: `n = ${grouped(n)}` }]}
          .x=${{ title: "Inputs n (log scale)", log: true, domain: [1, SIZES.at(-1)], format: thousands }}
          .y=${{ title: "Shift w·η (log scale)", log: true, domain: [1e-4, 100] }}
          summary="The aligned shift grows in proportion to n, and the random one with its square root."></fgsm-chart>
        ${slider({ label: "Inputs, n", text, value: this.stop, max: SIZES.length - 1, onInput })}
      </div>
    </div>
    <p class="readout narrow centred" aria-live="polite">${finding(this.neurons[this.stop])}</p>`;
  }
}

const thousands = (n: number) => (n < 1000 ? String(n) : `${n / 1000}k`);

function bars(title: string, colour: string, values: number[]) {
  const heights = values.map((value) => value / (3 * SPREAD));
  return html`<div class="terms">${title}
    <svg class=${colour} viewBox="-0.5 -1 ${BARS + 1} 2" preserveAspectRatio="none" aria-hidden="true">
      ${heights.map((height, i) => svg`<rect x=${i + 0.15} y=${Math.min(0, -height)} width="0.7" height=${Math.abs(height)} />`)}
      <path d="M0 0H${BARS}" />
    </svg>
  </div>`;
}

function finding(neuron?: Neuron) {
  if (!neuron) return "";
  const { n, l1, l2 } = neuron;
  return html`No input moves by more than <span>ε = ${levels(EPSILON)}</span>, and <span>m = ${rounded(l1 / n)}</span>.
    The sum shifts by <span>ε·m·n =</span> <b class="adversarial">${rounded(EPSILON * l1)}</b>, where random signs typically give
    <b>${rounded(EPSILON * l2)}</b>.`;
}
