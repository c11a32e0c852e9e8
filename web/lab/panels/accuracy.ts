import type { AttackOptions, Example, Model, Robustness } from "fgsm-wasm";
import { css, html, LitElement, nothing } from "lit";
import { property, state } from "lit/decorators.js";
import { Awake } from "../../parts/awake.ts";
import { element } from "../../parts/element.ts";
import { fileButton, problem } from "../../parts/fields.ts";
import { messageOf } from "../../parts/format.ts";
import { Newest } from "../../parts/newest.ts";
import { epsilonGrid } from "../outcome.ts";
import { loadExamples, type SampleSet } from "../samples.ts";
import { saveCsv } from "../save.ts";
import { type Curves, curveRows, curvesView, plannedCurves } from "./curves.ts";
import { DigitModels } from "./digit-models.ts";
import { examplesIn, readFolder } from "./folder.ts";
import { panelStyles } from "./styles.ts";

interface Pictures {
  name: string;
  count: number;
  read(): Iterable<Example> | AsyncIterable<Example>;
}

const STRIDES = 8;
const LISTED = 5;

const listed = (names: string[]) =>
  names.slice(0, LISTED).join(", ") + (names.length > LISTED ? ` and ${names.length - LISTED} more` : "");

/** Accuracy against epsilon over a labelled set. */
@element("fgsm-accuracy")
export class Accuracy extends LitElement {
  static override styles = [
    panelStyles,
    css`
      .result { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 20rem), 1fr)); gap: 1rem 3rem; }
      .progress { max-width: 32rem; }
      progress { width: 100%; }
      table { font-size: clamp(0.75rem, 3vw, 0.875rem); }
      th, td { padding-block: 0.25rem; }
      caption { padding-bottom: 0.25rem; text-align: left; overflow-wrap: anywhere; }
    `,
  ];

  @property({ attribute: false }) model?: Model;
  @property() modelName = "";
  /** The samples that carry this model's labels. The user's own model has none. */
  @property() samples?: SampleSet;
  @property({ attribute: false }) options: AttackOptions = {};
  @property({ type: Number }) max = 0;
  @state() private curves?: Curves;
  @state() private progress?: { done: number; total: number };
  @state() private notes = new Map<string, string>();
  @state() private error?: string;
  private digitModels = new DigitModels(this);
  private awake = new Awake(this);
  private jobs = new Newest((error) => {
    this.error = messageOf(error);
    this.progress = undefined;
  });

  override willUpdate(changed: Map<string, unknown>) {
    if (changed.has("model")) this.reset();
  }

  override disconnectedCallback() {
    super.disconnectedCallback();
    this.reset();
  }

  override render() {
    const { curves, progress, samples } = this;
    const warnings = curves?.lines.flatMap(({ results }) => results.flatMap((point) => point.warnings)) ?? [];
    return html`
      <p class="about">
        One fooled picture proves little. This runs the attack that you set above on a whole labelled set, at every ε.
        In a folder of your own, each picture lies in a subfolder named after its class.
      </p>
      <div class="row">
        ${
          samples || progress
            ? html`<button class="primary" @click=${() => (progress ? this.stop() : this.useSamples())}>${progress ? "Stop" : "Run on the samples"}</button>`
            : nothing
        }
        ${fileButton("Run on a folder", { folder: true }, (files) => this.useFolder(files))}
        ${curves && !progress ? html`<button @click=${() => saveCsv("accuracy.csv", curveRows(curves))}>Download accuracy CSV</button>` : nothing}
      </div>
      ${
        progress
          ? html`<label class="field progress">${progress.done} of ${progress.total} attacked<progress max=${progress.total || 1} value=${progress.done}></progress></label>`
          : nothing
      }
      ${problem(this.error)}
      ${curves ? html`<div class="result" aria-busy=${progress !== undefined}>${curvesView(curves)}</div>` : nothing}
      ${[...this.notes.values(), ...new Set(progress ? [] : warnings)].map((note) => html`<p class="muted">${note}</p>`)}`;
  }

  private stop() {
    this.jobs.stop();
    this.progress = undefined;
  }

  private reset() {
    this.stop();
    this.curves = this.error = undefined;
    this.notes = new Map();
  }

  private note(topic: string, text: string) {
    this.notes = new Map(this.notes).set(topic, text);
  }

  private useSamples() {
    const { samples } = this;
    if (!samples) return;
    this.measure(async () => {
      const examples = await loadExamples(samples);
      return { name: "samples", count: examples.length, read: () => examples };
    });
    if (samples === "photos") this.note("labels", "The sample photos are model-labelled, so accuracy starts at 100%.");
  }

  private useFolder(files: File[]) {
    const labels = this.model?.labels ?? [];
    const folder = readFolder(files, labels);
    const skipped = new Set<string>();
    const skip = (file: File) =>
      this.note("skipped", `Left out, as unreadable: ${listed([...skipped.add(file.name)])}.`);
    this.measure(async () => {
      if (folder.files.length > 0)
        return { name: folder.name, count: folder.files.length, read: () => examplesIn(folder, skip) };
      throw new Error(
        `No picture here lies in a subfolder named after one of this model's classes, such as "${labels[0]}".`,
      );
    });
    if (folder.unknown.length > 0)
      this.note("unknown", `Left out, as no class has that name: ${listed(folder.unknown)}.`);
    if (folder.ambiguous.length > 0) {
      const remedy = "Name such a subfolder by its class's index.";
      this.note("ambiguous", `Left out, as several classes have that name: ${listed(folder.ambiguous)}. ${remedy}`);
    }
  }

  /** Waits before each example while nobody is looking. */
  private async *paced(pictures: Pictures): AsyncGenerator<Example> {
    for await (const example of pictures.read()) {
      await this.awake.until();
      yield example;
    }
  }

  private measure(open: () => Promise<Pictures>) {
    const { model, modelName, max, options } = this;
    if (!model) return;
    this.reset();
    this.progress = { done: 0, total: 0 };
    const { method = "fgsm", norm = "linf", steps, seed } = options;
    this.jobs.replace(async (signal) => {
      const pictures = await open();
      const digits = this.samples === "mnist" ? await this.digitModels.load() : undefined;
      const lines = plannedCurves({ model, modelName, attack: { method, norm, steps, seed }, digits });
      for (const [place, line] of lines.entries()) {
        const show = (results: Robustness[]) => {
          if (signal.aborted) return;
          line.results = results;
          this.curves = { pictures: pictures.name, norm, max, lines };
          this.progress = {
            done: place * pictures.count + (results[0]?.total ?? 0),
            total: lines.length * pictures.count,
          };
        };
        const epsilons = epsilonGrid(max, norm, STRIDES);
        show(
          await line.model.evaluate(this.paced(pictures), {
            ...line.attack,
            epsilons,
            signal,
            onProgress: ({ results }) => show(results),
          }),
        );
      }
      if (!signal.aborted) this.progress = undefined;
    });
  }
}
