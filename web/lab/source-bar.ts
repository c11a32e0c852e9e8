import { css, html, nothing } from "lit";
import type { BundledName } from "../parts/models.ts";
import "../parts/pixel-view.ts";
import { MODELS } from "../parts/catalogue.ts";
import { fileButton, menu, titlesOf } from "../parts/fields.ts";
import type { ModelChoice } from "./model-choice.ts";
import type { PictureChoice } from "./picture-choice.ts";
import type { Sample } from "./samples.ts";

export const sourceBarStyles = css`
  .sources { display: flex; flex-wrap: wrap; align-items: start; gap: 0.75rem 1.5rem; }
  .sources > label { flex: 1 1 13rem; }
  .sources > [role="group"] { flex: 99 1 auto; }
  .origin { display: flex; justify-content: space-between; gap: 1rem; font-variant-numeric: tabular-nums; }
  .origin :last-child { overflow-wrap: anywhere; text-align: right; }
  .origin a { color: inherit; }
  .sources .field { row-gap: 0.45rem; }
  .sources .row { gap: 0.4rem; }
  .sources .pictures { justify-content: space-between; gap: 0.6rem 1.5rem; }
  .sources :is(select, button, .button), .thumbnails { min-height: 2.5rem; }
  .thumbnails button { width: 2.5rem; height: 2.5rem; padding: 0; overflow: hidden; border: 0; }
  .thumbnails button > * { width: 100%; height: 100%; object-fit: cover; }
  .thumbnails [aria-pressed="true"] { box-shadow: 0 0 0 2px var(--fgsm-paper), 0 0 0 4px var(--fgsm-accent); }
  .thumbnails button:focus-visible { outline-offset: 5px; }
  @media (width < 26rem) {
    .thumbnails:has(fgsm-pixels) { gap: 0.3rem; }
    .thumbnails button:has(fgsm-pixels) { width: 2.1rem; height: 2.1rem; min-height: 0; }
  }
`;

export interface SourceBar {
  chosen: BundledName;
  models: ModelChoice;
  pictures: PictureChoice;
  framesPerSecond?: number;
  onModel(name: BundledName | "own" | "file"): void;
  onSample(sample: Sample): void;
  onDraw(): void;
}

/** Where the picture comes from. */
function origin({ picture, busy }: PictureChoice, framesPerSecond?: number) {
  const { kind, name, sample } = picture ?? {};
  if (busy && !sample) return "Opening…";
  if (sample?.licenceUrl) return html`<a href=${sample.licenceUrl} rel="noreferrer">${sample.credit}</a>`;
  if (kind === "camera" && framesPerSecond)
    return `Live, ${framesPerSecond.toFixed(framesPerSecond < 2 ? 1 : 0)} frames a second`;
  if (kind === "frame") return "A frozen frame. The camera is off.";
  return sample?.credit ?? (kind === "file" ? name : nothing);
}

/** The choice of model and of picture. */
export function sourceBar({ chosen, models, pictures, framesPerSecond, onModel, onSample, onDraw }: SourceBar) {
  const { picture, camera } = pictures;
  const own = models.own ? [["own", models.own.name] as const] : [];
  const choices = [...titlesOf(MODELS), ...own, ["file", "Your own ONNX file…"] as const];
  const thumbnails = pictures.samples.map((sample) => {
    const { description, thumbnail, id } = sample;
    return html`<button aria-label=${description} title=${description} aria-pressed=${id === picture?.sample?.id} @click=${() => onSample(sample)}>
      ${typeof thumbnail === "string" ? html`<img src=${thumbnail} alt="" />` : html`<fgsm-pixels .image=${thumbnail} aria-hidden="true"></fgsm-pixels>`}
    </button>`;
  });
  return html`<div class="sources">
    ${menu("Model", choices, models.isOwn ? "own" : chosen, onModel)}
    <div class="field" role="group" aria-labelledby="picture">
      <p class="origin"><span id="picture">Picture</span><span>${origin(pictures, framesPerSecond)}</span></p>
      <div class="row pictures">
        <div class="row thumbnails">${thumbnails}</div>
        <div class="row">
          ${fileButton("Upload", { accept: "image/*" }, ([file]) => pictures.useFile(file))}
          <button class=${camera ? "primary" : ""} @click=${() => (camera ? pictures.freeze() : pictures.useCamera())}>
            ${camera ? "Freeze" : "Camera"}
          </button>
          ${camera?.other ? html`<button @click=${() => pictures.switchCamera()}>Switch camera</button>` : nothing}
          <button aria-pressed=${picture?.kind === "drawing"} @click=${onDraw}>Draw a digit</button>
        </div>
      </div>
    </div>
  </div>`;
}
