import type { Image } from "fgsm-wasm";
import { html } from "lit";
import "../../parts/pixel-view.ts";

export interface SliderOptions {
  label: string;
  /** The value in words. */
  text: string;
  value: number;
  min?: number;
  max: number;
  onInput(value: number): void;
}

/** A slider over whole numbers. */
export const slider = ({ label, text, value, min = 0, max, onInput }: SliderOptions) =>
  html`<label class="field slider">
    <span>${label} <b aria-hidden="true">${text}</b></span>
    <input type="range" min=${min} max=${max} .value=${String(value)} aria-valuetext=${text}
      @input=${(event: Event) => onInput((event.target as HTMLInputElement).valueAsNumber)} />
  </label>`;

export interface Choice {
  image: Image;
  label: number;
  name: string;
}

/** A row of pictures, of which one is chosen. */
export const picker = (choices: Choice[], chosen: number, onChoose: (index: number) => void) =>
  html`<div class="picker" role="group" aria-label="Choose a picture">
    ${choices.map(
      ({ image, name }, index) => html`<button aria-pressed=${index === chosen} @click=${() => onChoose(index)}>
        <fgsm-pixels .image=${image} alt=${name}></fgsm-pixels>
      </button>`,
    )}
  </div>`;
