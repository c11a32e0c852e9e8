import type { AttackStep, Image } from "fgsm-wasm";
import { css, html, LitElement, nothing } from "lit";
import { state } from "lit/decorators.js";
import "../parts/attack-row.ts";
import { element } from "../parts/element.ts";
import { base } from "../parts/styles.ts";
import "../parts/verdict.ts";
import "./attack-controls.ts";
import { METHODS, MODELS } from "../parts/catalogue.ts";
import { problem } from "../parts/fields.ts";
import "./draw-pad.ts";
import { Experiment } from "./experiment.ts";
import "./figures.ts";
import { FileDrop } from "./file-drop.ts";
import type { OwnModel } from "./model-choice.ts";
import { isOnnx } from "./own-model.ts";
import { panelList, panelListStyles } from "./panel-list.ts";
import { epsilonOf, normOf } from "./settings.ts";
import { type SourceBar, sourceBar, sourceBarStyles } from "./source-bar.ts";
import "./steps-bar.ts";

/** The lab. It fires `result` after each finished attack, and is `aria-busy` while the verdict is out of date. */
@element("fgsm-lab")
export class Lab extends LitElement {
  static override styles = [
    base,
    sourceBarStyles,
    panelListStyles,
    css`
      :host { display: grid; grid-template-columns: minmax(0, 1fr); gap: 1.25rem; }
      .outcome { display: grid; gap: 0.5rem; }
      fgsm-verdict { display: grid; align-items: center; min-height: 2.25rem; }
      progress { width: 50%; height: 0.75rem; margin: auto; }
      .warning { text-align: center; }
      .drop {
        position: fixed; inset: 0.75rem; z-index: 1; display: grid; place-items: center; padding: 2rem;
        border: 3px dashed var(--fgsm-accent); border-radius: 1rem; pointer-events: none;
        background: color-mix(in srgb, var(--fgsm-paper) 92%, transparent); font: 1.5rem var(--fgsm-serif);
      }
      /* Room for the longest verdict, so that the slider stays under the finger. */
      @media (width < 44rem) {
        fgsm-verdict { min-height: 4.4rem; font-size: 0.85rem; }
      }
    `,
  ];

  /** The files in the form for the user's own model, while that is open. */
  @state() private modelFiles?: File[];
  /** The step on show in a replay. */
  @state() private viewed?: AttackStep;
  private experiment = new Experiment(this);
  private drop = new FileDrop(this, (files) => {
    if (files.some(isOnnx)) this.modelFiles = files;
    else void this.experiment.pictures.useFile(files[0]);
    this.scrollIntoView({ block: "nearest" });
  });

  override willUpdate() {
    this.experiment.follow();
    const { runner, models, pictures } = this.experiment;
    if (runner.busy || (this.viewed && !runner.steps.includes(this.viewed))) this.viewed = undefined;
    const loading = (!models.model && !models.error) || pictures.busy;
    this.ariaBusy = String(loading || (runner.busy && !pictures.camera));
  }

  override render() {
    const { settings, models, pictures, runner, outcome, options, change } = this.experiment;
    const { model } = models;
    const shown = runner.error ? undefined : runner.shown(this.viewed);
    const result = runner.error ? undefined : runner.result;
    const live = pictures.camera !== undefined;
    const target = result?.target === undefined ? undefined : model?.labels[result.target];
    return html`
      <h2 class="unseen">The lab</h2>
      ${sourceBar({ chosen: settings.model, models, pictures, framesPerSecond: this.experiment.frameRate.value, ...this.sourceActions })}
      ${this.modelFiles ? html`<fgsm-own-model .files=${this.modelFiles} .onDone=${this.closeModelForm}></fgsm-own-model>` : nothing}
      ${pictures.picture?.kind === "drawing" ? html`<fgsm-draw-pad .onDraw=${this.drawn}></fgsm-draw-pad>` : nothing}
      ${this.problems()}
      <div class="outcome">
        <fgsm-attack-row .result=${shown} .attack=${{ ...settings, norm: normOf(settings) }}>
          ${shown || this.ariaBusy === "false" ? nothing : html`<progress slot="perturbation" aria-label="Loading"></progress>`}
        </fgsm-attack-row>
        <fgsm-verdict .result=${result} .target=${target} .live=${live} pending=${this.pending()}></fgsm-verdict>
      </div>
      <fgsm-attack-controls .settings=${settings} .model=${model} .change=${change}></fgsm-attack-controls>
      ${live || METHODS[settings.method].oneStep || !options || runner.error ? nothing : this.stepsBar()}
      ${result?.warnings.map((warning) => html`<p class="muted warning">${warning}</p>`)}
      <fgsm-figures .shown=${shown} .outcome=${outcome} .model=${model} .start=${runner.start} .live=${live}
        .norm=${normOf(settings)} .max=${epsilonOf(settings, model).max} .epsilon=${options?.epsilon}></fgsm-figures>
      ${panelList(this.experiment, shown)}
      ${this.drop.hovering ? html`<div class="drop">Drop a picture or an ONNX model. It stays on this device.</div>` : nothing}`;
  }

  private problems() {
    const { notice, models, pictures, runner } = this.experiment;
    const stuck = models.error || (pictures.error && !pictures.picture);
    return html`${[notice, models.error, pictures.error, runner.error].map((message) => problem(message))}
      ${stuck ? html`<div><button @click=${() => this.experiment.load()}>Try again</button></div>` : nothing}`;
  }

  private pending(): string {
    const { models, pictures, runner } = this.experiment;
    if (models.error || runner.error || (pictures.error && !pictures.picture)) return "There is no result.";
    if (!models.model) return "Loading the model…";
    if (pictures.picture && !pictures.picture.source) return "Draw a digit, and it is attacked as you go.";
    if (runner.busy || !pictures.picture) return "Attacking…";
    return runner.step ? `Stopped after step ${runner.step.step}.` : "Stopped.";
  }

  private stepsBar() {
    const { runner } = this.experiment;
    const phase = runner.busy ? "running" : runner.result ? "finished" : "stopped";
    return html`<fgsm-steps-bar phase=${phase} .step=${runner.step} .steps=${runner.steps} .viewed=${this.viewed}
      .onView=${(step?: AttackStep) => {
        this.viewed = step;
      }}
      .onStop=${() => runner.stop()} .onRestart=${() => this.experiment.restart()}></fgsm-steps-bar>`;
  }

  private drawn = (drawing?: Image) => this.experiment.pictures.useDrawing(drawing);

  private closeModelForm = (own?: OwnModel) => {
    this.modelFiles = undefined;
    if (own) this.experiment.useOwn(own);
    this.renderRoot.querySelector("select")?.focus();
  };

  private sourceActions: Pick<SourceBar, "onModel" | "onSample" | "onDraw"> = {
    onModel: (name) => {
      const { own } = this.experiment.models;
      this.modelFiles = name === "file" ? [] : undefined;
      if (name === "own" && own) this.experiment.useOwn(own);
      else if (name !== "own" && name !== "file") this.experiment.change({ model: name });
    },
    onSample: (sample) => {
      this.experiment.change({ sample: sample.id });
      void this.experiment.pictures.useSample(sample);
    },
    onDraw: () => {
      const { settings, pictures } = this.experiment;
      if (pictures.picture?.kind === "drawing") return;
      if (MODELS[settings.model].samples !== "mnist") this.experiment.change({ model: "mnist" });
      pictures.useDrawing();
    },
  };
}
