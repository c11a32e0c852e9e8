import type { AttackResult, Model, Norm, Sweep } from "fgsm-wasm";
import { css, html, LitElement, nothing } from "lit";
import { property, state } from "lit/decorators.js";
import type { Shown } from "../parts/attack-row.ts";
import { element } from "../parts/element.ts";
import { levels, rounded } from "../parts/format.ts";
import { base } from "../parts/styles.ts";
import "../parts/top-classes.ts";
import { Work } from "../parts/work.ts";
import { confidenceChart } from "./confidence-chart.ts";
import "./downloads.ts";
import { problem } from "../parts/fields.ts";
import { epsilonGrid, type Outcome } from "./outcome.ts";

const SWEEP_STRIDES = 16;

/** The numbers behind the verdict: classes, distances and the sweep over epsilon. */
@element("fgsm-figures")
export class Figures extends LitElement {
  static override styles = [
    base,
    css`
      :host { display: grid; grid-template: auto auto 1fr / 1.1fr 1.1fr 2fr; gap: 1.25rem 2rem; }
      section { min-width: 0; }
      h3 { margin-bottom: 0.6rem; font-size: 0.875rem; font-weight: 600; }
      fgsm-top-classes { min-height: 9rem; }
      .sweep { grid-area: 1 / 3 / 4 / 4; min-height: 19rem; }
      .sweep h3 { margin-bottom: -0.9rem; }
      .waiting { margin-top: 1.5rem; }
      .distances { grid-column: span 2; }
      dl { display: flex; justify-content: space-between; gap: 1rem; margin: 0; }
      dd { margin: 0.1rem 0 0; font-variant-numeric: tabular-nums; }
      fgsm-downloads { grid-column: span 2; }
      @media (width < 48rem) {
        :host { grid-template: none / 1fr 1fr; column-gap: 1.25rem; }
        .sweep { grid-area: auto / span 2; }
        :host([live]) .sweep { min-height: 0; }
        dl { display: block; }
        dl div { display: flex; align-items: baseline; justify-content: space-between; font-size: 0.875rem; }
      }
    `,
  ];

  @property({ attribute: false }) shown?: Shown;
  @property({ attribute: false }) outcome?: Outcome;
  /** What the sweep is made from. There is no `start` while the camera runs. */
  @property({ attribute: false }) model?: Model;
  @property({ attribute: false }) start?: AttackResult;
  @property() norm: Norm = "linf";
  @property({ type: Number }) max = 0;
  @property({ type: Number }) epsilon?: number;
  @property({ type: Boolean, reflect: true }) live = false;
  @state() private sweep?: Sweep;
  private work = new Work(this);

  override willUpdate(changed: Map<string, unknown>) {
    if (!["model", "start", "norm", "max"].some((name) => changed.has(name))) return;
    const { model, start, norm, max } = this;
    this.sweep = undefined;
    if (!model || !start) return this.work.stop();
    this.work.replace(async (signal) => {
      const epsilons = epsilonGrid(max, norm, SWEEP_STRIDES);
      const sweep = await model.sweep(start.original, { epsilons, norm, target: start.target, signal });
      if (!signal.aborted) this.sweep = sweep;
    });
  }

  override render() {
    const { before, after } = this.shown ?? {};
    return html`
      <section><h3>Before</h3><fgsm-top-classes .prediction=${before}></fgsm-top-classes></section>
      <section><h3>After</h3><fgsm-top-classes .prediction=${after} .clean=${before?.index}></fgsm-top-classes></section>
      <section class="distances">${this.distances()}</section>
      <section class="sweep"><h3>Confidence after one FGSM step</h3>${this.chart()}</section>
      <fgsm-downloads .outcome=${this.outcome} .sweep=${this.sweep} .sweepNorm=${this.norm}></fgsm-downloads>`;
  }

  private distances() {
    if (!this.shown) return nothing;
    const { distance, image } = this.shown;
    const figure = (name: string, value: string) => html`<div><dt class="muted">${name}</dt><dd>${value}</dd></div>`;
    return html`<dl>
      ${figure("Largest change (L∞)", levels(distance.linf))}
      ${figure("Length (L2)", rounded(distance.l2))}
      ${figure("Values changed (L0)", `${distance.l0.toLocaleString("en")} of ${image.data.length.toLocaleString("en")}`)}
    </dl>`;
  }

  private chart() {
    if (this.model && this.sweep) return confidenceChart(this.model, this.sweep, this.norm, this.epsilon);
    const idle = this.work.busy ? "Working…" : "";
    const waiting = this.live ? "Freeze the camera to chart and download a frame." : idle;
    return html`<div class="waiting">${problem(this.work.error) ?? html`<p class="muted">${waiting}</p>`}</div>`;
  }
}
