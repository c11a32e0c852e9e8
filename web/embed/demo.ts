import type { AttackResult, ImageSource, Model } from "fgsm-wasm";
import { decodeImage } from "fgsm-wasm/worker";
import { css, html, LitElement, nothing } from "lit";
import { state } from "lit/decorators.js";
import "../parts/attack-row.ts";
import { AttackRunner } from "../parts/attack-runner.ts";
import { Awake } from "../parts/awake.ts";
import { Camera } from "../parts/camera.ts";
import { element } from "../parts/element.ts";
import "../parts/epsilon-slider.ts";
import type { EpsilonSlider } from "../parts/epsilon-slider.ts";
import { fileButton, problem } from "../parts/fields.ts";
import { messageOf } from "../parts/format.ts";
import { acquireModel, type Lease } from "../parts/models.ts";
import { base, theme } from "../parts/styles.ts";
import "../parts/top-classes.ts";
import "../parts/verdict.ts";
import { ATTACK_ATTRIBUTES, attackOf, MODEL_ATTRIBUTES, modelOf, pictureOf } from "./attributes.ts";
import type { FgsmDemoElement } from "./index.ts";

/** One attack on one picture, for somebody else's page. */
@element("fgsm-demo")
export class Demo extends LitElement implements FgsmDemoElement {
  static override styles = [
    theme,
    base,
    css`
      :host {
        box-sizing: border-box; max-width: 48rem; padding: clamp(0.75rem, 3vw, 1.25rem);
        border: 1px solid var(--fgsm-line); border-radius: calc(2 * var(--fgsm-radius));
        background: var(--fgsm-paper);
        /* What the page sets for its own text would be inherited. */
        font: 1rem / 1.4 var(--fgsm-sans); letter-spacing: normal; text-align: start; text-indent: 0; text-transform: none;
      }
      .demo { display: grid; grid-template-columns: minmax(0, 1fr); gap: 0.9rem; }
      .classes { display: grid; grid-template-columns: 1fr 1fr; gap: clamp(1rem, 4vw, 2.5rem); }
    `,
  ];

  static override get observedAttributes(): string[] {
    // biome-ignore lint/complexity/noThisInStatic: Lit prepares the class when this is read.
    return [...super.observedAttributes, ...MODEL_ATTRIBUTES, ...ATTACK_ATTRIBUTES, "src", "webcam"];
  }

  @state() private model?: Model;
  @state() private camera?: Camera;
  @state() private request?: ReturnType<typeof attackOf>;
  @state() private failure?: string;
  /** Set once the picture is known: from `src`, from the reader's file, or the camera's last frame. */
  private picture?: ImageSource;
  /** Where the reader left the slider. As with an input's value, the attribute is only where it starts. */
  private slid?: number;
  /** The reader's file that is being decoded, if it is still wanted. */
  @state() private reading?: File;
  private lease?: Lease;
  /** The camera that is being asked for, if it is still wanted. */
  private opening?: Promise<Camera>;
  /** Whether something has changed since the last attack was asked for. */
  private stale = true;
  private awake = new Awake(this);
  private runner = new AttackRunner(
    this,
    (result) => this.announce("fgsm-result", result),
    (error) => this.fail(error),
  );

  get result(): AttackResult | undefined {
    return this.runner.result;
  }

  override attributeChangedCallback(name: string, old: string | null, value: string | null) {
    if (old === value) return;
    if (MODEL_ATTRIBUTES.includes(name)) this.releaseModel();
    if (name === "src" || (name === "webcam" && value === null)) this.stopCamera();
    if (name === "src") this.picture = this.reading = undefined;
    if (["model", "epsilon", "method", "norm"].includes(name)) this.slid = undefined;
    this.invalidate();
  }

  override disconnectedCallback() {
    super.disconnectedCallback();
    // An element that is only being moved is back by then, and keeps its model.
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.stopCamera();
      this.releaseModel();
      this.invalidate();
    });
  }

  override willUpdate() {
    if (!this.stale || !this.awake.value) return;
    this.stale = false;
    this.failure = undefined;
    try {
      this.attack();
    } catch (error) {
      this.fail(error);
    }
  }

  override updated() {
    const behind = this.stale || !this.model || this.runner.busy;
    this.ariaBusy = String(this.reading !== undefined || (behind && this.failure === undefined));
  }

  private invalidate(): void {
    this.stale = true;
    this.requestUpdate();
  }

  private attack(): void {
    const { model } = this;
    if (!model) {
      this.loadModel();
      return;
    }
    this.request = attackOf(this, model);
    const { options } = this.request;
    options.epsilon = this.slid ?? options.epsilon;
    this.picture ??= pictureOf(this);
    const source = this.camera ?? this.picture;
    if (source) this.runner.run({ model, source, options });
    else this.runner.clear();
  }

  private loadModel(): void {
    if (this.lease) return;
    const lease = acquireModel(...modelOf(this));
    this.lease = lease;
    lease.model.then(
      (model) => {
        if (this.lease !== lease) return;
        this.model = model;
        this.invalidate();
      },
      (error) => {
        if (this.lease !== lease) return;
        this.releaseModel();
        this.fail(error);
      },
    );
  }

  private releaseModel(): void {
    this.runner.clear();
    this.lease?.release();
    this.lease = this.model = this.request = undefined;
  }

  /** A file that cannot be read leaves the last result as it was. */
  private async openFile(file: File): Promise<void> {
    this.reading = file;
    try {
      const picture = await decodeImage(file);
      if (this.reading !== file) return;
      this.stopCamera();
      this.picture = picture;
      this.invalidate();
    } catch (error) {
      if (this.reading === file) this.report(error);
    } finally {
      if (this.reading === file) this.reading = undefined;
    }
  }

  private async startCamera(): Promise<void> {
    if (this.opening) return;
    const opening = Camera.open();
    this.opening = opening;
    try {
      const camera = await opening;
      // The reader may have taken minutes to allow it, and the element may be gone.
      if (this.opening !== opening) return camera.close();
      this.camera = camera;
      this.invalidate();
    } catch (error) {
      if (this.opening === opening) this.report(error);
    } finally {
      if (this.opening === opening) this.opening = undefined;
    }
  }

  /** Closes the camera, and carries on with its last frame. */
  private stopCamera(): void {
    this.opening = undefined;
    if (!this.camera) return;
    if (this.runner.answered?.source === this.camera) this.picture = this.result?.original;
    this.runner.stop();
    this.camera.close();
    this.camera = undefined;
  }

  /** No result stays on show beside an error, since it would answer another question. */
  private fail(error: unknown): void {
    this.stopCamera();
    this.runner.clear();
    this.report(error);
  }

  private report(error: unknown): void {
    this.failure = messageOf(error);
    this.announce("fgsm-error", error);
  }

  /** Listeners run later, so that one may change the element without meeting it half updated. */
  private announce(type: string, detail: unknown): void {
    queueMicrotask(() => this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true })));
  }

  override render() {
    const { result, model, camera } = this;
    const options = this.request?.options;
    const shown = this.runner.shown();
    const target = result?.target === undefined ? undefined : model?.labels[result.target];
    const classes = html`<div class="classes" part="classes">
      <fgsm-top-classes role="group" aria-label="Before the attack" .prediction=${shown?.before}></fgsm-top-classes>
      <fgsm-top-classes role="group" aria-label="After the attack" .prediction=${shown?.after} .clean=${shown?.before.index}></fgsm-top-classes>
    </div>`;
    return html`<div class="demo">
      <fgsm-attack-row part="pictures" .result=${shown} .attack=${options}></fgsm-attack-row>
      <fgsm-verdict part="verdict" .result=${result} .target=${target} .pending=${this.pending()} .live=${!!camera}></fgsm-verdict>
      ${this.slider()} ${shown ? classes : nothing} ${problem(this.failure)} ${this.buttons()}
    </div>`;
  }

  private pending(): string {
    if (this.failure !== undefined) return "";
    if (!this.model) return "Loading the model…";
    return this.runner.busy ? "Attacking…" : "Choose a picture to attack.";
  }

  private slider() {
    const { options, maxEpsilon } = this.request ?? {};
    if (options?.epsilon === undefined) return nothing;
    const onInput = (event: Event) => {
      this.slid = (event.target as EpsilonSlider).value;
      this.invalidate();
    };
    return html`<fgsm-epsilon part="slider" .value=${options.epsilon} .max=${maxEpsilon} .norm=${options.norm}
      @input=${onInput}></fgsm-epsilon>`;
  }

  private buttons() {
    const toggleCamera = () => {
      if (!this.camera) return this.startCamera();
      this.stopCamera();
      return this.invalidate();
    };
    const cameraButton = html`<button @click=${toggleCamera}>${this.camera ? "Stop the camera" : "Use the camera"}</button>`;
    const retry = html`<button @click=${this.invalidate}>Try again</button>`;
    return html`<div class="row" part="buttons">
      ${fileButton("Choose a picture", { accept: "image/*" }, ([file]) => this.openFile(file))}
      ${this.hasAttribute("webcam") ? cameraButton : nothing} ${this.failure !== undefined && !this.result ? retry : nothing}
    </div>`;
  }
}
