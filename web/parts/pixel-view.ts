import { type Image, toRgba } from "fgsm-wasm/worker";
import { css, html, LitElement, type PropertyValues } from "lit";
import { property, query } from "lit/decorators.js";
import { element } from "./element.ts";

/** Images up to this wide are shown with hard pixel edges. */
const COARSE_WIDTH = 96;

/** Shows an image at the element's width. For signed values, pass it a `signedMap`. */
@element("fgsm-pixels")
export class PixelView extends LitElement {
  static override styles = css`
    :host { display: block; overflow: hidden; border-radius: var(--fgsm-radius); background: var(--fgsm-surface); }
    canvas { display: block; width: 100%; }
    .coarse { image-rendering: pixelated; }
  `;

  @property({ attribute: false }) image?: Image;
  @property() alt = "";
  @query("canvas", true) private canvas!: HTMLCanvasElement;

  override render() {
    const { width = 1, height = 1 } = this.image ?? {};
    const look = width <= COARSE_WIDTH ? "coarse" : "";
    return html`<canvas role="img" aria-label=${this.alt} class=${look} width=${width} height=${height}></canvas>`;
  }

  override updated(changed: PropertyValues<this>) {
    if (!changed.has("image")) return;
    const context = this.canvas.getContext("2d");
    const { image } = this;
    if (image) context?.putImageData(new ImageData(toRgba(image).data, image.width, image.height), 0, 0);
    else context?.reset();
  }
}
