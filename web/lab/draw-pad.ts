import type { Image } from "fgsm-wasm";
import { css, html, LitElement } from "lit";
import { property, query, state } from "lit/decorators.js";
import { element } from "../parts/element.ts";
import { arrowStep, type Spot, spotOf } from "../parts/pointing.ts";
import { base } from "../parts/styles.ts";

/** Six times MNIST's 28 pixels, with a pen as thick as its strokes. */
const SIDE = 168;
const PEN = 15;
const KEY_STRIDE = 0.06;

/** White strokes on black, by pointer or by keyboard. */
@element("fgsm-draw-pad")
export class DrawPad extends LitElement {
  static override styles = [
    base,
    css`
      :host { display: flex; align-items: center; justify-content: center; gap: 1rem; }
      .pad { position: relative; flex: none; border-radius: var(--fgsm-radius); cursor: crosshair; touch-action: none; }
      canvas { display: block; border-radius: inherit; background: black; }
      svg { position: absolute; inset: 0; width: 100%; height: 100%; fill: none; stroke: #777; }
      circle { display: none; stroke: #ff9a6b; stroke-width: 2; }
      .pad:focus-visible circle { display: initial; }
      .down { fill: #ff9a6b; }
      .help { display: grid; justify-items: start; gap: 0.6rem; max-width: 19rem; }
    `,
  ];

  @property({ attribute: false }) onDraw?: (drawing?: Image) => void;
  @state() private pen: Spot = { x: 0.5, y: 0.2 };
  @state() private down = false;
  @query("canvas") private canvas!: HTMLCanvasElement;

  override render() {
    // MNIST's digits fill the middle 20 of their 28 pixels.
    const guide = html`<svg aria-hidden="true">
      <rect x="14%" y="14%" width="72%" height="72%" stroke-dasharray="3 4" />
      <circle class=${this.down ? "down" : ""} cx=${SIDE * this.pen.x} cy=${SIDE * this.pen.y} r="6" />
    </svg>`;
    return html`
      <div class="pad" role="application" tabindex="0" aria-label="Drawing pad" aria-describedby="keys"
        @pointerdown=${this.press} @pointermove=${this.drag} @lostpointercapture=${this.lift} @keydown=${this.type}>
        <canvas width=${SIDE} height=${SIDE}></canvas>${guide}
      </div>
      <div class="help">
        <p>Draw a digit that fills the dashed box.</p>
        <p class="muted" id="keys">By keyboard: the arrows move the pen, and Space lowers or lifts it.</p>
        <button @click=${this.clear}>Clear</button>
      </div>`;
  }

  private get context() {
    return this.canvas.getContext("2d", { alpha: false, willReadFrequently: true }) as CanvasRenderingContext2D;
  }

  private press(event: PointerEvent) {
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
    this.pen = spotOf(event);
    this.down = true;
    this.moveTo(this.pen);
  }

  private drag(event: PointerEvent) {
    if (event.buttons > 0 && this.down) this.moveTo(spotOf(event));
  }

  private lift() {
    this.down = false;
  }

  private type(event: KeyboardEvent) {
    if (event.key === " ") {
      event.preventDefault();
      this.down = !this.down;
    }
    const next = event.key === " " ? this.pen : arrowStep(event, this.pen, KEY_STRIDE);
    if (next) this.moveTo(next);
  }

  private moveTo(next: Spot) {
    const from = this.pen;
    this.pen = next;
    if (!this.down) return;
    const context = Object.assign(this.context, { strokeStyle: "white", lineWidth: PEN, lineCap: "round" });
    context.beginPath();
    context.moveTo(SIDE * from.x, SIDE * from.y);
    context.lineTo(SIDE * next.x, SIDE * next.y);
    context.stroke();
    this.onDraw?.(context.getImageData(0, 0, SIDE, SIDE));
  }

  private clear() {
    this.context.reset();
    this.onDraw?.();
  }
}
