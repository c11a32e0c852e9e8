import type { Model } from "fgsm-wasm";
import { css, html, LitElement } from "lit";
import { property } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import { element } from "../parts/element.ts";
import type { EpsilonSlider } from "../parts/epsilon-slider.ts";
import "../parts/epsilon-slider.ts";
import { METHODS } from "../parts/catalogue.ts";
import { menu, titlesOf, wholeNumber } from "../parts/fields.ts";
import { base } from "../parts/styles.ts";
import { type Change, epsilonOf, MAX_SEED, MAX_STEPS, normOf, type Settings } from "./settings.ts";

const NORMS = { linf: "L∞ (largest)", l2: "L2 (length)" };
const LEAST_LIKELY = "(the least likely class)";

/** Each class's name in the list of targets. Classes that share a label are told apart by their index. */
function targetNames(labels: readonly string[]): string[] {
  const seen = new Set<string>();
  return labels.map((label, index) => {
    const name = seen.has(label) ? `${label} (${index})` : label;
    seen.add(label);
    return name;
  });
}

const engineOf = ({ threads, simd }: Model) => `Runs on ${threads} thread${threads > 1 ? "s" : ""}, ${simd} SIMD`;

/** Epsilon, the attack and its target, with the rarer settings folded away. */
@element("fgsm-attack-controls")
export class AttackControls extends LitElement {
  static override styles = [
    base,
    css`
      :host { padding: 0.9rem 1rem 0.6rem; border-radius: var(--fgsm-radius); background: var(--fgsm-surface); }
      .fields { display: grid; grid-template-columns: repeat(4, minmax(0, 1fr)); gap: 0.5rem 1.25rem; }
      fgsm-epsilon { grid-column: span 2; }
      .foot { position: relative; margin-top: 0.4rem; }
      .foot > p { padding: 0.25rem 0; }
      summary { width: fit-content; padding: 0.25rem 0; color: var(--fgsm-accent); font-size: 0.8125rem; cursor: pointer; }
      .engine { align-self: end; padding-bottom: 0.55rem; }
      details .fields { padding: 0.4rem 0; }
      @media (width >= 44rem) {
        .foot > p { padding-right: 8rem; }
        summary { position: absolute; top: 0; right: 0; }
      }
      @media (width < 44rem) {
        .fields { grid-template-columns: repeat(2, minmax(0, 1fr)); column-gap: 0.75rem; }
      }
    `,
  ];

  @property({ attribute: false }) settings!: Settings;
  @property({ attribute: false }) model?: Model;
  @property({ attribute: false }) change!: Change;

  override render() {
    const { method, target, steps, seed } = this.settings;
    const { about, norms, minimal, oneStep, random } = METHODS[method];
    const { value, max } = epsilonOf(this.settings, this.model);
    const norm = normOf(this.settings);
    const labels = this.model?.labels ?? [];
    const targetName = typeof target === "number" ? targetNames(labels)[target] : target && LEAST_LIKELY;
    const options = () => [LEAST_LIKELY, ...targetNames(labels)].map((name) => html`<option value=${name}></option>`);
    return html`
      <div class="fields">
        <fgsm-epsilon .value=${value} .max=${max} .norm=${norm} ?disabled=${minimal}
          @input=${(event: Event) => this.change({ epsilon: (event.target as EpsilonSlider).value })}></fgsm-epsilon>
        ${menu("Attack", titlesOf(METHODS), method, (method) => this.change({ method }))}
        <label class="field">
          Target
          <input type="text" list="classes" placeholder="Any other" autocomplete="off" spellcheck="false"
            .value=${targetName ?? ""} @change=${this.aim} />
        </label>
        <datalist id="classes">${guard([this.model], options)}</datalist>
      </div>
      <div class="foot">
        <p class="muted">${about}</p>
        <details>
          <summary>More settings</summary>
          <div class="fields">
            ${menu(
              "What ε measures",
              norms.map((name) => [name, NORMS[name]]),
              norm,
              (norm) => this.change({ norm }),
            )}
            ${wholeNumber("Steps", steps, { min: 1, max: MAX_STEPS, placeholder: oneStep ? "1" : "default", disabled: oneStep }, (steps) => this.change({ steps }))}
            ${wholeNumber("Random seed", seed, { min: 0, max: MAX_SEED, placeholder: "0", disabled: !random }, (seed) => this.change({ seed }))}
            <p class="muted engine">${this.model && engineOf(this.model)}</p>
          </div>
        </details>
      </div>`;
  }

  /** Takes a whole name, or else the first name that contains what was typed. */
  private aim(event: Event) {
    const field = event.target as HTMLInputElement;
    const typed = field.value.trim().toLowerCase();
    const names = [...targetNames(this.model?.labels ?? []), LEAST_LIKELY];
    const exact = names.findIndex((name) => name.toLowerCase() === typed);
    const index = exact >= 0 ? exact : names.findIndex((name) => name.toLowerCase().includes(typed));
    field.setCustomValidity(index < 0 ? "This model has no such class. Choose one from the list." : "");
    if (!field.reportValidity()) return;
    field.value = typed && (names[index] as string);
    if (typed === "") this.change({ target: undefined });
    else this.change({ target: index === names.length - 1 ? "least-likely" : index });
  }
}
