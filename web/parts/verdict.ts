import type { AttackResult, Prediction } from "fgsm-wasm";
import { css, html, LitElement } from "lit";
import { property } from "lit/decorators.js";
import { element } from "./element.ts";
import { percent } from "./format.ts";
import { base } from "./styles.ts";

const named = ({ label, probability }: Prediction, kind: string) =>
  html`<b class=${kind}>${label}</b> (${percent(probability)})`;

function sentence({ before, after, success }: AttackResult, target?: string) {
  const was = named(before, "clean");
  if (after.index === before.index) {
    if (success) return html`Nothing to do: the model already sees ${was}.`;
    return html`Not fooled: the model saw ${was} and still sees ${named(after, "clean")}.`;
  }
  const is = named(after, "adversarial");
  if (success || !target) return html`Fooled: the model saw ${was} and now sees ${is}.`;
  return html`Missed the target ${target}: the model saw ${was} and now sees ${is}.`;
}

/** The outcome of an attack in one sentence. */
@element("fgsm-verdict")
export class Verdict extends LitElement {
  static override styles = [
    base,
    css`
      p { font-family: var(--fgsm-serif); font-size: 1.25em; line-height: 1.35; text-align: center; }
      b { font-weight: 600; overflow-wrap: anywhere; }
    `,
  ];

  @property({ attribute: false }) result?: AttackResult;
  /** The label of the class that the attack aimed at, if any. */
  @property() target?: string;
  /** What to say while there is no result. */
  @property() pending = "Loading the model…";
  /** Keeps screen readers from reading out every camera frame. */
  @property({ type: Boolean }) live = false;

  override render() {
    const text = this.result ? sentence(this.result, this.target) : this.pending;
    return html`<p role="status" aria-live=${this.live ? "off" : "polite"}>${text}</p>`;
  }
}
