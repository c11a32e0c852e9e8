import type { Defence, Defended } from "fgsm-wasm";
import { css, html, LitElement } from "lit";
import { property, state } from "lit/decorators.js";
import { element } from "../../parts/element.ts";
import { percent } from "../../parts/format.ts";
import "../../parts/pixel-view.ts";
import { DEFENCES } from "../../parts/catalogue.ts";
import { menu, problem, slider, titlesOf } from "../../parts/fields.ts";
import { Work } from "../../parts/work.ts";
import type { Outcome } from "../outcome.ts";
import type { Change } from "../settings.ts";
import { panelStyles } from "./styles.ts";

/** A filter before the model: what it does to the original, to the attack, and to an attack that expects it. */
@element("fgsm-defences")
export class Defences extends LitElement {
  static override styles = [
    panelStyles,
    css`figure { grid-row: span 3; grid-template-rows: subgrid; } figcaption { align-self: end; }`,
  ];

  @property({ attribute: false }) outcome?: Outcome;
  @property() type: Defence["type"] = "jpeg";
  @property({ type: Number }) strength?: number;
  @property({ attribute: false }) change!: Change;
  /** The three pictures, as far as they are ready. */
  @state() private filtered: Defended[] = [];
  private work = new Work(this);

  private get amount(): number {
    return this.strength ?? DEFENCES[this.type].range.initial;
  }

  override willUpdate(changed: Map<string, unknown>) {
    if (!["outcome", "type", "strength"].some((name) => changed.has(name))) return;
    if (!this.outcome) {
      this.filtered = [];
      return this.work.stop();
    }
    const { model, options, result } = this.outcome;
    const defence: Defence = { type: this.type, [DEFENCES[this.type].option]: this.amount };
    this.work.replace(async (signal) => {
      const simple = [await model.defend(result.original, defence), await model.defend(result.image, defence)];
      signal.throwIfAborted();
      this.filtered = simple;
      const goal = result.target === undefined ? { label: result.label } : { target: result.target };
      const adapted = await model.attack(result.original, { ...options, ...goal, defence, signal });
      const third = await model.defend(adapted.image, defence);
      if (!signal.aborted) this.filtered = [...simple, third];
    });
  }

  override render() {
    const { unit, range } = DEFENCES[this.type];
    return html`
      <p class="about">
        A filter in front of the model may wipe a perturbation out. But an attacker who knows of the filter can take the
        gradient through it, so judge a defence by the third picture.
      </p>
      <div class="controls">
        ${menu("Filter", titlesOf(DEFENCES), this.type, (defence) => this.change({ defence }))}
        ${slider(`${unit}: ${this.amount}`, this.amount, range, (strength) => this.change({ strength }))}
      </div>
      ${problem(this.work.error)}
      <div class="cards" aria-busy=${this.work.busy}>
        ${this.card(0, "Original, filtered", "The answer is unchanged.", "The filter itself changed the answer.")}
        ${this.card(1, "Adversarial, filtered", this.outcome?.result.success ? "No longer fooled." : "Not fooled.", "Still fooled.")}
        ${this.card(2, "Attacked through the filter", "The defence holds against this attack.", "The defence is broken.")}
      </div>`;
  }

  private card(place: number, title: string, ifKept: string, ifChanged: string) {
    const { image, prediction } = this.filtered[place] ?? {};
    const kept = prediction?.index === this.outcome?.result.label;
    const text = prediction
      ? html`<b class=${kept ? "clean" : "adversarial"}>${prediction.label}</b> (${percent(prediction.probability)})<br />
          <span class="muted">${kept ? ifKept : ifChanged}</span>`
      : html`<span class="muted">Waiting for the attack…</span>`;
    return html`<figure><figcaption>${title}</figcaption><fgsm-pixels .image=${image} alt=${title}></fgsm-pixels><p>${text}</p></figure>`;
  }
}
