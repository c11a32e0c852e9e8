import type { Image, Prediction } from "fgsm-wasm";
import { html, nothing } from "lit";
import { signedMap } from "../../parts/colour-scales.ts";
import { percent } from "../../parts/format.ts";
import "../../parts/pixel-view.ts";

/** Signed values laid out like an image. */
export interface Field {
  data: Float32Array;
  width: number;
  height: number;
}

export const fieldMap = (field?: Field, limit?: number) =>
  field && signedMap(field.data, field.width, field.height, limit);

export const signMap = (field?: Field) => field && fieldMap({ ...field, data: field.data.map(Math.sign) });

/** An 8-bit image as floats, on which a step need not be a whole level. */
export const asFloats = (image: Image): Image => ({
  ...image,
  data: Float32Array.from(image.data, (level) => level / 255),
});

/** A picture with a title and a note below it. */
export const tile = (image: Image | undefined, title: string, note?: unknown) =>
  html`<figure class="tile">
    <fgsm-pixels .image=${image} alt=${title}></fgsm-pixels>
    <figcaption><b>${title}</b> <span class="muted">${note ?? nothing}</span></figcaption>
  </figure>`;

/** A model's answer, coloured by whether it is the `truth`. */
export const answer = (prediction: Prediction | undefined, truth: number | undefined) =>
  prediction
    ? html`sees <b class=${prediction.index === truth ? "clean" : "adversarial"}>${prediction.label}</b>
        (${percent(prediction.probability)})`
    : html`&nbsp;`;

export interface Judged {
  image: Image;
  prediction: Prediction;
  right: boolean;
}

/** A strip of `count` small pictures, each above the model's answer. */
export function gallery(pictures: Judged[] | undefined, count: number) {
  const cells = Array.from({ length: count }, (_, place) => {
    const { image, prediction, right } = pictures?.[place] ?? {};
    const alt = prediction ? `${right ? "Rightly" : "Wrongly"} read as ${prediction.label}` : "No digit yet";
    const mark = right ? "✓" : "✗";
    return html`<figure class="tile">
      <fgsm-pixels .image=${image} alt=${alt}></fgsm-pixels>
      <figcaption aria-hidden="true" class=${right ? "clean" : "adversarial"}>
        <b>${prediction ? `${prediction.label} ${mark}` : html`&nbsp;`}</b>
      </figcaption>
    </figure>`;
  });
  return html`<div class="tiles gallery">${cells}</div>`;
}
