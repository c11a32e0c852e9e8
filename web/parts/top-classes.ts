import type { Prediction } from "fgsm-wasm";
import { css, html, LitElement } from "lit";
import { property } from "lit/decorators.js";
import { element } from "./element.ts";
import { percent } from "./format.ts";
import { base } from "./styles.ts";

/** A prediction's five most likely classes, as bars. */
@element("fgsm-top-classes")
export class TopClasses extends LitElement {
  static override styles = [
    base,
    css`
      ol { display: grid; gap: 0.45rem; margin: 0; padding: 0; list-style: none; font-size: 0.8125rem; }
      li { display: grid; grid-template-columns: minmax(0, 1fr) auto; gap: 0.15rem 0.5rem; color: var(--fgsm-muted); }
      .label { overflow: hidden; color: var(--fgsm-ink); text-overflow: ellipsis; white-space: nowrap; }
      .value { font-variant-numeric: tabular-nums; }
      svg { grid-column: span 2; width: 100%; height: 5px; border-radius: 3px; background: var(--fgsm-surface); }
      rect { fill: currentColor; }
    `,
  ];

  @property({ attribute: false }) prediction?: Prediction;
  /** The original's class, which keeps its colour wherever it ranks. By default the prediction's own. */
  @property({ type: Number }) clean?: number;

  override render() {
    const clean = this.clean ?? this.prediction?.index;
    const bars = this.prediction?.top.slice(0, 5).map(({ index, label, probability }, rank) => {
      const kind = index === clean ? "clean" : rank === 0 ? "adversarial" : "";
      return html`<li class=${kind}>
        <span class="label" title=${label}>${label}</span><span class="value">${percent(probability)}</span>
        <svg aria-hidden="true"><rect width="${100 * probability}%" height="100%" /></svg>
      </li>`;
    });
    return html`<ol>${bars}</ol>`;
  }
}
