import type { AttackOptions, AttackResult, Prediction } from "fgsm-wasm";
import { css, html, LitElement, nothing } from "lit";
import { property } from "lit/decorators.js";
import { perturbationMap } from "./colour-scales.ts";
import { element } from "./element.ts";
import { percent, rounded } from "./format.ts";
import "./pixel-view.ts";
import { base } from "./styles.ts";

/** Original + perturbation = adversarial. The slots `original`, `perturbation` and `adversarial` cover the pictures. */
@element("fgsm-attack-row")
export class AttackRow extends LitElement {
  static override styles = [
    base,
    css`
      :host { container-type: inline-size; }
      .sum { display: grid; grid-template-columns: 1fr auto 1fr auto 1fr; gap: 0.4rem clamp(0.15rem, 1.4cqi, 1rem); }
      figure { display: grid; grid-row: span 3; grid-template: subgrid / minmax(0, 1fr); min-width: 0; }
      figcaption, .answer { font-size: clamp(0.75rem, 2.4cqi, 0.9375rem); line-height: 1.3; text-align: center; }
      figcaption { align-self: end; font-weight: 600; }
      .symbol { font-family: var(--fgsm-serif); font-size: 1.08em; font-weight: 400; color: var(--fgsm-muted); white-space: nowrap; }
      .picture { position: relative; }
      .sign { grid-row: span 3; display: grid; grid-template-rows: subgrid; color: var(--fgsm-muted); }
      .sign span { grid-row: 2; align-self: center; font-size: clamp(1rem, 3.5cqi, 1.75rem); font-weight: 300; }
      .answer { min-height: 1.3em; color: var(--fgsm-muted); font-variant-numeric: tabular-nums; }
      .answer b { font-weight: 600; overflow-wrap: anywhere; }
      ::slotted(*) { position: absolute; inset: 0; }
      @container (width < 34rem) {
        .symbol, .answer b, .answer span { display: block; }
        .answer b { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
      }
    `,
  ];

  @property({ attribute: false }) result?: Shown;
  @property({ attribute: false }) attack?: Formula;

  override render() {
    const { original, image, before, after, distance } = this.result ?? {};
    const change = original && image && distance && perturbationMap(original, image, distance.linf);
    const scale =
      distance?.linf === 0
        ? "no change"
        : change
          ? html`<span>${change.magnification < 1 ? "scaled" : "magnified"}</span> <span>×${rounded(change.magnification)}</span>`
          : nothing;
    const kind = after?.index === before?.index ? "clean" : "adversarial";
    return html`<div class="sum">
      ${picture("Original", "x", original, answer(before, "clean"))}
      <div class="sign" aria-hidden="true"><span>+</span></div>
      ${picture("Perturbation", formulaOf(this.attack), change?.image, scale)}
      <div class="sign" aria-hidden="true"><span>=</span></div>
      ${picture("Adversarial", "x′", image, answer(after, kind))}
    </div>`;
  }
}

/** A result, or a step on the way to one. */
export type Shown = Pick<AttackResult, "original" | "image" | "before" | "after" | "distance">;

type Formula = Pick<AttackOptions, "method" | "norm" | "target">;

/** The perturbation in symbols. With a target, J is the target's loss, which the attack lowers. */
function formulaOf({ method = "fgsm", norm, target }: Formula = {}): string {
  if (method !== "fgsm") return "η";
  return (target === undefined ? "" : "−") + (norm === "l2" ? "ε·∇J/‖∇J‖" : "ε·sign(∇J)");
}

const answer = (prediction: Prediction | undefined, kind: string) =>
  prediction
    ? html`<b class=${kind}>${prediction.label}</b> <span>(${percent(prediction.probability)})</span>`
    : nothing;

const picture = (title: string, symbol: string, image: unknown, below: unknown) =>
  html`<figure>
    <figcaption>${title} <span class="symbol">${symbol}</span></figcaption>
    <div class="picture">
      <fgsm-pixels .image=${image} alt=${title}></fgsm-pixels><slot name=${title.toLowerCase()}></slot>
    </div>
    <p class="answer">${below}</p>
  </figure>`;
