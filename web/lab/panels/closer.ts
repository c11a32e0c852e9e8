import type { AttackResult, Image } from "fgsm-wasm";
import { toRgba } from "fgsm-wasm/worker";
import { css, html, LitElement, nothing } from "lit";
import { property, state } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import type { Shown } from "../../parts/attack-row.ts";
import { signedMap } from "../../parts/colour-scales.ts";
import { element } from "../../parts/element.ts";
import "../../parts/pixel-view.ts";
import { arrowStep, type Spot, spotOf } from "../../parts/pointing.ts";
import { panelStyles } from "./styles.ts";

/** The side of the zoomed square, in pixels. Odd, so that it has a middle. */
const ZOOMED = 11;
/** A gradient has a few huge values, which would wash out the rest if they set the scale. */
const FULL_COLOUR_QUANTILE = 0.99;

function heatMap({ gradient, original }: AttackResult): Image | undefined {
  if (!gradient) return undefined;
  const magnitudes = gradient.map(Math.abs).sort();
  const limit = magnitudes[Math.floor(FULL_COLOUR_QUANTILE * magnitudes.length)];
  return signedMap(gradient, original.width, original.height, limit);
}

/** The square around a pixel, clear where it leaves the image. */
function squareAround(image: Image, x: number, y: number): Image {
  const { data, width, height } = toRgba(image);
  const square = new Uint8ClampedArray(4 * ZOOMED * ZOOMED);
  for (let place = 0; place < ZOOMED * ZOOMED; place++) {
    const column = x + (place % ZOOMED) - (ZOOMED >> 1);
    const row = y + Math.floor(place / ZOOMED) - (ZOOMED >> 1);
    if (column < 0 || column >= width || row < 0 || row >= height) continue;
    const from = 4 * (row * width + column);
    square.set(data.subarray(from, from + 4), 4 * place);
  }
  return { data: square, width: ZOOMED, height: ZOOMED };
}

function levelsAt({ data, width, height }: Image, x: number, y: number): string {
  const channels = data.length / (width * height);
  const from = channels * (y * width + x);
  const scale = data instanceof Float32Array ? 255 : 1;
  return Array.from(data.subarray(from, from + channels), (value) => Math.round(scale * value)).join(", ");
}

/** Flips between the two pictures, zooms to their pixels and shows the gradient. */
@element("fgsm-closer")
export class Closer extends LitElement {
  static override styles = [
    panelStyles,
    css`
      .frame { position: relative; border-radius: var(--fgsm-radius); }
      .aim { cursor: crosshair; touch-action: pan-y; }
      svg { position: absolute; inset: 0; width: 100%; height: 100%; fill: none; }
      rect { stroke: white; stroke-width: 2; vector-effect: non-scaling-stroke; filter: drop-shadow(0 0 1px black); }
      .scale { height: 6px; border-radius: 3px; background: linear-gradient(90deg, var(--fgsm-negative), #f7f7f7, var(--fgsm-positive)); }
      .ends { display: flex; justify-content: space-between; }
      .values { font-variant-numeric: tabular-nums; }
      .values b { white-space: nowrap; }
      @media (width < 40rem) {
        .cards { grid-template-columns: repeat(2, minmax(0, 1fr)); }
        figure:last-child { grid-column: span 2; }
      }
    `,
  ];

  @property({ attribute: false }) shown?: Shown;
  /** Holds the gradient. There is none while the camera runs. */
  @property({ attribute: false }) start?: AttackResult;
  @state() private side: "original" | "image" = "image";
  @state() private spot: Spot = { x: 0.5, y: 0.5 };

  override render() {
    if (!this.shown) return nothing;
    const picture = this.shown[this.side];
    const { width, height } = picture;
    const x = Math.min(width - 1, Math.floor(this.spot.x * width));
    const y = Math.min(height - 1, Math.floor(this.spot.y * height));
    const half = ZOOMED >> 1;
    const name = this.side === "image" ? "Adversarial" : "Original";
    const flip = (side: typeof this.side, title: string) =>
      html`<button aria-pressed=${side === this.side} @click=${() => {
        this.side = side;
      }}>${title}</button>`;
    return html`
      <div class="row" role="group" aria-label="Picture shown">${flip("original", "Original")}${flip("image", "Adversarial")}</div>
      <div class="cards">
        <figure>
          <figcaption>${name}</figcaption>
          <div class="frame aim" role="application" tabindex="0" aria-label="Place to zoom on"
            @pointerdown=${this.point} @pointermove=${this.point} @keydown=${this.nudge}>
            <fgsm-pixels .image=${picture} alt=${name}></fgsm-pixels>
            <svg viewBox="0 0 ${width} ${height}" aria-hidden="true">
              <rect x=${x - half} y=${y - half} width=${ZOOMED} height=${ZOOMED} />
            </svg>
          </div>
          <p class="muted">Drag the square, or move it with the arrow keys.</p>
        </figure>
        <figure>
          <figcaption>${ZOOMED} × ${ZOOMED} pixels of it</figcaption>
          <div class="frame">
            <fgsm-pixels .image=${squareAround(picture, x, y)} alt="Zoomed pixels"></fgsm-pixels>
            <svg viewBox="0 0 ${ZOOMED} ${ZOOMED}" aria-hidden="true"><rect x=${half} y=${half} width="1" height="1" /></svg>
          </div>
          <p class="muted values">
            Pixel (${x}, ${y}) went from <b>${levelsAt(this.shown.original, x, y)}</b>
            to <b>${levelsAt(this.shown.image, x, y)}</b>.
          </p>
        </figure>
        <figure><figcaption>The gradient at the original</figcaption>${guard([this.start], () => this.gradient())}</figure>
      </div>`;
  }

  private gradient() {
    if (!this.start) return html`<p class="muted">Freeze the camera to see a frame's gradient.</p>`;
    return html`<fgsm-pixels .image=${heatMap(this.start)} alt="The gradient as a heat map"></fgsm-pixels>
      <div class="scale"></div>
      <p class="muted ends"><span>Darkening helps the attack</span><span>Brightening helps</span></p>`;
  }

  private point(event: PointerEvent) {
    if (event.buttons > 0) this.spot = spotOf(event);
  }

  private nudge(event: KeyboardEvent) {
    const stride = (event.shiftKey ? ZOOMED : 1) / (this.shown?.image.width ?? 1);
    this.spot = arrowStep(event, this.spot, stride) ?? this.spot;
  }
}
