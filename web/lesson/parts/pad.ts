import { css, html, LitElement } from "lit";
import { property } from "lit/decorators.js";
import { element } from "../../parts/element.ts";
import { arrowStep, type Spot, spotOf } from "../../parts/pointing.ts";
import { base } from "../../parts/styles.ts";

/** A slider in two dimensions over its content, worked by pointer or arrow keys. It reports a `Spot` as `move`. */
@element("fgsm-pad")
export class Pad extends LitElement {
  static override styles = [
    base,
    // A finger can still scroll the page, since the pad may fill a phone's width.
    css`div { position: relative; border-radius: var(--fgsm-radius); cursor: crosshair; touch-action: pan-y; user-select: none; }`,
  ];

  @property({ attribute: false }) spot: Spot = { x: 0.5, y: 0.5 };
  /** How far one key press moves. */
  @property({ type: Number }) step = 1 / 40;
  @property() label = "";
  /** The spot in words. */
  @property() text = "";

  override render() {
    return html`<div role="slider" tabindex="0" aria-label="${this.label} (all four arrow keys)"
      aria-valuenow=${Math.round(100 * this.spot.x)} aria-valuetext=${this.text}
      @pointerdown=${this.drag} @pointermove=${this.drag}
      @keydown=${(event: KeyboardEvent) => this.move(arrowStep(event, this.spot, this.step))}><slot></slot></div>`;
  }

  private drag(event: PointerEvent): void {
    const area = event.currentTarget as HTMLElement;
    if (event.type === "pointerdown") area.setPointerCapture(event.pointerId);
    if (area.hasPointerCapture(event.pointerId)) this.move(spotOf(event));
  }

  private move(spot?: Spot): void {
    if (spot) this.dispatchEvent(new CustomEvent("move", { detail: spot }));
  }
}
