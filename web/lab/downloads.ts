import type { AttackResult, Distance, Image, Norm, Prediction, Sweep } from "fgsm-wasm";
import { encodePng } from "fgsm-wasm/worker";
import { css, html, LitElement, nothing, type PropertyValues } from "lit";
import { property, state } from "lit/decorators.js";
import { element } from "../parts/element.ts";
import { problem } from "../parts/fields.ts";
import { percent } from "../parts/format.ts";
import { base } from "../parts/styles.ts";
import { Work } from "../parts/work.ts";
import type { Outcome } from "./outcome.ts";
import { type Row, saveCsv, saveFile } from "./save.ts";

const sizeOf = ({ width, height }: Image) => `${width} × ${height}`;
const fileStem = ({ pictureName, result }: Outcome) => `${pictureName.replace(/\.\w+$/, "")}-${result.method}`;

/** One row for the result, then one for each point of the chart. */
function figuresOf({ model, modelName, pictureName, options, result }: Outcome, sweep: Sweep, sweepNorm: Norm): Row[] {
  const row = (
    kind: Row,
    after: Prediction,
    { success, loss }: { success: boolean; loss: number },
    distance?: Distance,
  ) => ({
    picture: pictureName,
    model: modelName,
    ...kind,
    target: result.target === undefined ? "" : model.labels[result.target],
    success,
    class_before: result.before.label,
    probability_before: result.before.probability,
    class_after: after.label,
    probability_after: after.probability,
    loss,
    linf: distance?.linf,
    l2: distance?.l2,
    l0: distance?.l0,
  });
  const { method, norm } = result;
  return [
    row({ row: "result", method, norm, epsilon: options.epsilon }, result.after, result, result.distance),
    ...sweep.points.map((point) =>
      row({ row: "sweep", method: "fgsm", norm: sweepNorm, epsilon: point.epsilon }, point.prediction, point),
    ),
  ];
}

/** Saves the adversarial picture and the figures, and copies the link. */
@element("fgsm-downloads")
export class Downloads extends LitElement {
  static override styles = [base, css`p:not(:empty) { margin-top: 0.5rem; }`];

  @property({ attribute: false }) outcome?: Outcome;
  @property({ attribute: false }) sweep?: Sweep;
  @property() sweepNorm: Norm = "linf";
  @state() private note = "";
  private work = new Work(this);

  override willUpdate(changed: PropertyValues<this>) {
    if (!changed.has("outcome")) return;
    this.work.stop();
    this.note = "";
  }

  override render() {
    const { outcome, sweep } = this;
    const resized = outcome && sizeOf(outcome.source) !== sizeOf(outcome.result.image);
    return html`
      <div class="row">
        <button ?disabled=${!outcome} @click=${() => outcome && this.savePng(outcome, "model")}>Download PNG</button>
        ${resized ? html`<button @click=${() => this.savePng(outcome, "source")}>PNG at ${sizeOf(outcome.source)}</button>` : nothing}
        <button ?disabled=${!outcome || !sweep}
          @click=${() => outcome && sweep && saveCsv(`${fileStem(outcome)}.csv`, figuresOf(outcome, sweep, this.sweepNorm))}>Download CSV</button>
        <button @click=${this.copyLink}>Copy link</button>
        ${this.work.busy && this.note ? html`<button @click=${this.cancel}>Cancel</button>` : nothing}
      </div>
      <p class="muted" aria-live="polite">${this.work.error ? nothing : this.note || nothing}</p>
      ${problem(this.work.error)}`;
  }

  private savePng(outcome: Outcome, resolution: "model" | "source") {
    const { model, source, options } = outcome;
    this.note = resolution === "source" ? `Attacking the picture at ${sizeOf(source)}…` : "";
    this.work.replace(async (signal) => {
      // Enlarging the small result would not keep it adversarial, so the full picture gets an attack of its own.
      const result: AttackResult =
        resolution === "source" ? await model.attack(source, { ...options, resolution, signal }) : outcome.result;
      const { image, after } = result;
      const png = await encodePng(image);
      signal.throwIfAborted();
      saveFile(`${fileStem(outcome)}-${image.width}x${image.height}.png`, png, "image/png");
      this.note = `Saved at ${sizeOf(image)}. In that file the model sees ${after.label} (${percent(after.probability)}).`;
    });
  }

  private cancel() {
    this.work.stop();
    this.note = "";
  }

  private copyLink() {
    this.note = "";
    this.work.replace(async () => {
      if (!isSecureContext) throw new Error("Browsers allow copying only over HTTPS. Copy the address bar instead.");
      await navigator.clipboard.writeText(location.href);
      this.note = "Copied. A link holds the settings, never your own picture or model.";
    });
  }
}
