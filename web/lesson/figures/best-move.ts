import { css, html, LitElement, svg } from "lit";
import { state } from "lit/decorators.js";
import { element } from "../../parts/element.ts";
import {
  arrow,
  ball,
  box,
  dot,
  inWords,
  length,
  plane,
  planeStyles,
  scaled,
  turnedTo,
  UNIT,
  type Vector,
} from "../parts/plane.ts";
import { figureStyles } from "../parts/styles.ts";

/** The loss between one contour and the next. */
const CONTOUR_GAP = 0.5;
const CONTOURS = Array.from({ length: 31 }, (_, index) => (index - 15) * CONTOUR_GAP);

/** The move that raises a linear loss most, inside the L∞ box and inside the L2 ball. */
@element("fgsm-best-move-figure")
export class BestMoveFigure extends LitElement {
  static override styles = [figureStyles, planeStyles, css`.contours { stroke: var(--fgsm-line); }`];

  @state() private gradient: Vector = [1.5, 0.5];

  override render() {
    const { gradient } = this;
    const corner = gradient.map(Math.sign) as Vector;
    const along = scaled(gradient, 1 / length(gradient));
    return html`<div class="planes">
      ${this.panel("L∞ box: each pixel may move by ε", box, corner, "‖g‖₁")}
      ${this.panel("L2 ball: the move’s length is at most ε", ball, along, "‖g‖₂")}
    </div>`;
  }

  private panel(title: string, allowed: unknown, best: Vector, norm: string) {
    const { gradient } = this;
    const gain = dot(gradient, best);
    const contour = (rise: number) => `M${(UNIT * rise) / length(gradient)} ${-3 * UNIT}v${6 * UNIT}`;
    const onMove = (vector: Vector) => {
      // A zero gradient has no direction to draw.
      if (length(vector) > 0) this.gradient = vector;
    };
    // The two names stand on the outer sides of their arrows.
    const side = gradient[0] * best[1] - gradient[1] * best[0] >= -1e-9 ? 1 : -1;
    const drawing = svg`
      <path class="contours" transform=${turnedTo(gradient)} d=${CONTOURS.map(contour).join("")} />
      ${allowed}
      <path class="guide adversarial" transform=${turnedTo(gradient)} d=${contour(gain)} />
      ${arrow(gradient, "", "g", -side)} ${arrow(best, "adversarial", "η", side)}`;
    return html`<div class="stack">
      <h4>${title}</h4>
      ${plane({ label: "The gradient", axis: "pixel", vector: gradient, onMove }, drawing)}
      <p class="readout">The best move is <b class="adversarial">η = ε·${inWords(best)}</b>.
        <br />It adds <b>ε${norm} = ${gain.toFixed(2)} ε</b> to the loss.</p>
    </div>`;
  }
}
