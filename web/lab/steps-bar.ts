import type { AttackStep } from "fgsm-wasm";
import { css, html, LitElement, type PropertyValues } from "lit";
import { property, state } from "lit/decorators.js";
import { element } from "../parts/element.ts";
import { slider } from "../parts/fields.ts";
import { base } from "../parts/styles.ts";

/** A replay lasts about this long, in milliseconds, but shows no step for longer than `SLOWEST`. */
const REPLAY = 4000;
const SLOWEST = 500;

/** An iterative attack's progress and stop button and, once it is over, a replay of its steps. */
@element("fgsm-steps-bar")
export class StepsBar extends LitElement {
  static override styles = [
    base,
    css`
      :host { display: flex; align-items: center; gap: 1rem; max-width: 32rem; min-height: 2.9rem; margin-inline: auto; width: 100%; }
      .field { flex: 1; gap: 0.1rem; font-variant-numeric: tabular-nums; }
      progress, input { width: 100%; height: 1.5rem; margin: 0; }
      button { width: 6.5rem; }
    `,
  ];

  @property() phase: "running" | "stopped" | "finished" = "running";
  /** The newest step, until the attack has finished. */
  @property({ attribute: false }) step?: AttackStep;
  @property({ attribute: false }) steps: AttackStep[] = [];
  /** The step being replayed. Without one, the result shows. */
  @property({ attribute: false }) viewed?: AttackStep;
  @property({ attribute: false }) onView!: (step?: AttackStep) => void;
  @property({ attribute: false }) onStop!: () => void;
  @property({ attribute: false }) onRestart!: () => void;
  @state() private timer?: ReturnType<typeof setInterval>;

  override willUpdate(changed: PropertyValues<this>) {
    if (changed.has("phase") || changed.has("steps")) this.pause();
  }

  override disconnectedCallback() {
    super.disconnectedCallback();
    this.pause();
  }

  override render() {
    const [action, act] = this.action();
    // One button throughout, so that it keeps the keyboard's focus.
    return html`${this.phase === "finished" ? this.scrubber() : this.progress()}<button @click=${act}>${action}</button>`;
  }

  private action(): [string, () => void] {
    if (this.phase === "running") return ["Stop", this.onStop];
    if (this.phase === "stopped") return ["Run again", this.onRestart];
    return this.timer ? ["Pause", () => this.pause()] : ["Replay", () => this.play()];
  }

  private progress() {
    const { step = 0, steps = 1 } = this.step ?? {};
    const text = this.step ? `Step ${step} of at most ${steps}` : "Starting";
    return html`<label class="field">${text}<progress max=${steps} value=${step}></progress></label>`;
  }

  private get place(): number {
    return this.viewed ? this.steps.indexOf(this.viewed) : this.steps.length;
  }

  private scrubber() {
    const text = this.viewed ? `Showing step ${this.viewed.step}` : "Showing the result";
    return slider(text, this.place, { min: 0, max: this.steps.length }, (place) => {
      this.pause();
      this.onView(this.steps[place]);
    });
  }

  private play() {
    this.onView(this.viewed ?? this.steps[0]);
    const advance = () => {
      const next = this.steps[this.place + 1];
      if (!next) this.pause();
      this.onView(next);
    };
    this.timer = setInterval(advance, Math.min(SLOWEST, REPLAY / this.steps.length));
  }

  private pause() {
    clearInterval(this.timer);
    this.timer = undefined;
  }
}
