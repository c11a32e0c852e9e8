import { css, html, LitElement } from "lit";
import { property } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import { element } from "./element.ts";
import { levels, rounded } from "./format.ts";
import { base } from "./styles.ts";

const L2_STOPS = 100;

/** Chooses epsilon: whole 8-bit levels under L∞, a length under L2. Read `value` on its `input` event. */
@element("fgsm-epsilon")
export class EpsilonSlider extends LitElement {
  static override styles = [
    base,
    css`
      .heading { display: flex; justify-content: space-between; gap: 1rem; }
      .value { color: var(--fgsm-ink); font-variant-numeric: tabular-nums; white-space: nowrap; }
      input { width: 100%; height: 2.25rem; margin: 0; cursor: pointer; }
    `,
  ];

  /** In pixel units, as is `max`. */
  @property({ type: Number }) value = 0;
  @property({ type: Number }) max = 32 / 255;
  @property() norm: "linf" | "l2" = "linf";
  @property({ type: Boolean }) disabled = false;

  override render() {
    const stopsPerUnit = this.norm === "linf" ? 255 : L2_STOPS / this.max;
    const size =
      this.norm === "linf"
        ? html`<b>${levels(this.value)}</b> = ${this.value.toFixed(3)}`
        : html`<b>${rounded(this.value)}</b> (L2)`;
    return html`<div class="field">
      <div class="heading">
        <label for="slider">Size of the change, ε</label>
        <span class="value">${this.disabled ? "chosen by the attack" : size}</span>
      </div>
      <input
        id="slider"
        type="range"
        max=${Math.round(this.max * stopsPerUnit)}
        .value=${live(String(Math.round(this.value * stopsPerUnit)))}
        ?disabled=${this.disabled}
        aria-valuetext=${this.norm === "linf" ? levels(this.value) : rounded(this.value)}
        @input=${(event: Event) => {
          this.value = (event.target as HTMLInputElement).valueAsNumber / stopsPerUnit;
        }}
      />
    </div>`;
  }
}
