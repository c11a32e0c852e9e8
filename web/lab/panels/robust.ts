import type { AttackResult } from "fgsm-wasm";
import { css, html, LitElement } from "lit";
import { property, state } from "lit/decorators.js";
import "../../parts/attack-row.ts";
import { element } from "../../parts/element.ts";
import "../../parts/verdict.ts";
import { problem } from "../../parts/fields.ts";
import { Work } from "../../parts/work.ts";
import type { Outcome } from "../outcome.ts";
import type { Change } from "../settings.ts";
import { DigitModels } from "./digit-models.ts";
import { panelStyles } from "./styles.ts";

/** The lab's attack, made afresh on the plain and on the robust digit model. */
@element("fgsm-robust")
export class Robust extends LitElement {
  static override styles = [
    panelStyles,
    css`
      .pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 20rem), 1fr)); gap: 1.5rem 3rem; }
      section { display: grid; align-content: start; gap: 0.6rem; }
      h3 { padding-bottom: 0.4rem; border-bottom: 1px solid var(--fgsm-line); }
      fgsm-verdict { font-size: 0.8125rem; }
    `,
  ];

  @property({ attribute: false }) outcome?: Outcome;
  /** Whether the lab is on a bundled digit model. */
  @property({ type: Boolean }) digits = false;
  @property({ attribute: false }) change!: Change;
  @state() private results: AttackResult[] = [];
  private models = new DigitModels(this);
  private work = new Work(this);

  override willUpdate(changed: Map<string, unknown>) {
    if (!changed.has("outcome") && !changed.has("digits")) return;
    if (!this.outcome || !this.digits) {
      this.results = [];
      return this.work.stop();
    }
    const { result, options } = this.outcome;
    this.work.replace(async (signal) => {
      const { plain, robust } = await this.models.load();
      const attacks = [plain, robust].map((model) =>
        model.attack(result.original, { ...options, target: result.target, signal }),
      );
      const results = await Promise.all(attacks);
      if (!signal.aborted) this.results = results;
    });
  }

  override render() {
    const about = html`<p class="about">
      The robust model was trained on attacked digits, made afresh at every step of its training. Each model here gets
      the attack that you set above, from its own gradient.
    </p>`;
    if (!this.digits) {
      return html`${about}<div><button @click=${() => this.change({ model: "mnist" })}>Switch to digits to compare</button></div>`;
    }
    return html`${about}${problem(this.work.error)}
      <div class="pair" aria-busy=${this.work.busy}>${this.side(0, "Plain model")}${this.side(1, "Robust model")}</div>`;
  }

  private side(place: number, title: string) {
    const result = this.results[place];
    const target = result?.target === undefined ? undefined : this.outcome?.model.labels[result.target];
    return html`<section aria-label=${title}>
      <h3>${title}</h3>
      <fgsm-attack-row .result=${result} .attack=${this.outcome?.options}></fgsm-attack-row>
      <fgsm-verdict .result=${result} .target=${target} pending="Waiting for the attack…" live></fgsm-verdict>
    </section>`;
  }
}
