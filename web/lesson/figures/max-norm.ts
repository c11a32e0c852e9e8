import { html, LitElement, svg } from "lit";
import { state } from "lit/decorators.js";
import { element } from "../../parts/element.ts";
import { arrow, ball, box, inWords, length, plane, planeStyles, scaled, UNIT, type Vector } from "../parts/plane.ts";
import { figureStyles } from "../parts/styles.ts";

/** The two things called "max-norm", each applied to the same vector. */
@element("fgsm-max-norm-figure")
export class MaxNormFigure extends LitElement {
  static override styles = [figureStyles, planeStyles];

  @state() private vector: Vector = [1.6, 0.9];

  override render() {
    const { vector } = this;
    const clipped = vector.map((value) => Math.min(1, Math.max(-1, value))) as Vector;
    const shrunk = scaled(vector, 1 / Math.max(1, length(vector)));
    const outcome = (kept: Vector, change: string) =>
      length(kept) < length(vector) ? change : "It is inside the bound, so it stays";
    return html`<div class="planes">
      <div class="stack">
        <h4>The attack’s bound: ‖η‖∞ ≤ ε</h4>
        ${this.panel("A change to the input", "pixel", box, clipped, arrow(clipped, "adversarial", "η", 1))}
        <p class="readout">${outcome(clipped, "Each pixel is clipped on its own")}:<br />
          <b class="adversarial">η = ε·${inWords(clipped)}</b>.</p>
      </div>
      <div class="stack">
        <h4>The regulariser: ‖w‖₂ ≤ c</h4>
        ${this.panel("A neuron’s weights", "weight", ball, shrunk, arrow(shrunk, "clean", "w", 1))}
        <p class="readout">${outcome(shrunk, "The whole vector is scaled back")}:<br />
          <b class="clean">w = c·${inWords(shrunk)}</b>.</p>
      </div>
    </div>`;
  }

  private panel(label: string, axis: string, allowed: unknown, kept: Vector, result: unknown) {
    const { vector } = this;
    const onMove = (moved: Vector) => {
      this.vector = moved;
    };
    const at = ([x, y]: Vector) => `${UNIT * x} ${-UNIT * y}`;
    const drawing = svg`${allowed}<path class="guide" d="M${at(vector)}L${at(kept)}" />${result}`;
    return plane({ label, axis, vector, onMove }, drawing);
  }
}
