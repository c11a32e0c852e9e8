import type { LoadOptions, Normalize } from "fgsm-wasm";
import { FgsmError } from "fgsm-wasm/worker";
import { css, html, LitElement, nothing, type PropertyValues } from "lit";
import { property, state } from "lit/decorators.js";
import { element } from "../parts/element.ts";
import { fileButton, menu, problem, wholeNumber } from "../parts/fields.ts";
import { messageOf } from "../parts/format.ts";
import { openModel } from "../parts/models.ts";
import { base } from "../parts/styles.ts";
import type { OwnModel } from "./model-choice.ts";

const NORMALISATIONS = [
  ["metadata", "As the file says"],
  ["none", "None: 0 to 1"],
  ["imagenet", "ImageNet's"],
  ["signed", "Signed: −1 to 1"],
  ["bytes", "Bytes: 0 to 255"],
  ["custom", "Your own values…"],
] as const;

const UNSAID = "This file does not say how its pixels are scaled. Choose the normalisation that it was trained with.";

export const isOnnx = (file: File) => /\.onnx$/i.test(file.name);

const numbers = (text: string) =>
  text
    .split(/[\s,;[\]()]+/)
    .filter(Boolean)
    .map(Number);

/** The form for the user's own model. The model in use is untouched until this one has loaded. */
@element("fgsm-own-model")
export class OwnModelForm extends LitElement {
  static override styles = [
    base,
    css`
      form { display: grid; gap: 0.9rem; padding: 1rem; border-radius: var(--fgsm-radius); background: var(--fgsm-surface); }
      h3 { font-size: 1rem; }
      .fields { display: grid; grid-template-columns: repeat(auto-fill, minmax(13rem, 1fr)); gap: 0.75rem 1rem; }
      .name { color: var(--fgsm-ink); overflow-wrap: anywhere; }
    `,
  ];

  /** The ONNX file, and any files that hold its weights. */
  @property({ attribute: false }) files: File[] = [];
  @property({ attribute: false }) onDone?: (own?: OwnModel) => void;
  @state() private labels?: File;
  @state() private normalisation: (typeof NORMALISATIONS)[number][0] = "metadata";
  @state() private side?: number;
  @state() private loading?: AbortController;
  @state() private error?: string;

  override willUpdate(changed: PropertyValues<this>) {
    if (changed.has("files")) this.error = undefined;
  }

  override disconnectedCallback() {
    super.disconnectedCallback();
    this.loading?.abort();
  }

  override render() {
    const text = (label: string, name: string, example: string) =>
      html`<label class="field">${label}<input type="text" name=${name} placeholder=${example} required /></label>`;
    return html`<form aria-labelledby="title" @submit=${this.load}>
      <div>
        <h3 id="title">Your own image classifier</h3>
        <p class="muted">It is read on this device. If its weights are in a separate file, choose both together.</p>
      </div>
      <div class="fields">
        <div class="field">
          Model
          ${fileButton("Choose an ONNX file", { multiple: true }, (files) => {
            this.files = files;
          })}
          <span class="name">${this.files.map((file) => file.name).join(", ")}</span>
        </div>
        <div class="field">
          Labels, as text or JSON (optional)
          ${fileButton("Choose a labels file", {}, ([file]) => {
            this.labels = file;
          })}
          <span class="name">${this.labels?.name}</span>
        </div>
        ${menu("Normalisation", NORMALISATIONS, this.normalisation, (choice) => {
          this.normalisation = choice;
        })}
        ${wholeNumber(
          "Input side, if the file leaves it open",
          this.side,
          { min: 1, max: 4096, placeholder: "pixels" },
          (side) => {
            this.side = side;
          },
        )}
        ${this.normalisation === "custom" ? [text("Mean", "mean", "0.49, 0.48, 0.45"), text("Standard deviation", "std", "0.25, 0.24, 0.26")] : nothing}
      </div>
      ${problem(this.error)}
      <div class="row">
        <button class="primary" ?disabled=${this.files.length === 0}>${this.loading ? "Loading…" : "Load model"}</button>
        <button type="button" @click=${() => this.onDone?.()}>Cancel</button>
      </div>
    </form>`;
  }

  private chosenNormalize(form: FormData): Normalize | undefined {
    if (this.normalisation === "metadata") return undefined;
    if (this.normalisation !== "custom") return this.normalisation;
    return { mean: numbers(String(form.get("mean"))), std: numbers(String(form.get("std"))) };
  }

  private async load(event: SubmitEvent) {
    event.preventDefault();
    const file = this.files.find(isOnnx) ?? this.files[0];
    if (!file || this.loading) return;
    this.error = undefined;
    this.loading = new AbortController();
    const options: LoadOptions = {
      normalize: this.chosenNormalize(new FormData(event.target as HTMLFormElement)),
      labels: this.labels,
      inputSize: this.side,
      externalData: Object.fromEntries(this.files.filter((other) => other !== file).map((data) => [data.name, data])),
      signal: this.loading.signal,
    };
    try {
      this.onDone?.({ model: await openModel(file, options), name: file.name });
    } catch (error) {
      const unsaid = error instanceof FgsmError && error.code === "normalize-required";
      this.error = unsaid ? UNSAID : `${file.name}: ${messageOf(error).replace(/^model: /, "")}`;
    }
    this.loading = undefined;
  }
}
