import { scaleLinear, scaleLog } from "d3-scale";
import { line } from "d3-shape";
import { css, html, LitElement, nothing, svg } from "lit";
import { property, state } from "lit/decorators.js";
import { element } from "./element.ts";
import { rounded } from "./format.ts";
import { base } from "./styles.ts";

export type Point = [x: number, y: number];

export interface Series {
  name: string;
  points: Point[];
  colour: "clean" | "adversarial" | "third" | "accent" | "muted";
  dashed?: boolean;
  /** Shows each measured point. */
  dots?: boolean;
}

/** A labelled vertical line. */
export interface Mark {
  x: number;
  label: string;
  colour?: Series["colour"];
}

export interface Axis {
  title: string;
  format?: (value: number) => string;
  /** By default, what the data spans. */
  domain?: [number, number];
  log?: boolean;
}

export const percentAxis = (title: string): Axis => ({
  title,
  domain: [0, 1],
  format: (y) => `${Math.round(100 * y)}%`,
});

const MARGIN = { top: 26, right: 14, bottom: 40, left: 44 };

function scaleOf({ domain, log }: Axis, values: number[], range: [number, number]) {
  const scale = (log ? scaleLog() : scaleLinear()).range(range);
  if (domain) return scale.domain(domain);
  if (values.length === 0) return scale;
  return scale.domain([Math.min(...values, log ? Number.POSITIVE_INFINITY : 0), Math.max(...values)]).nice();
}

function ticksOf(axis: Axis, scale: ReturnType<typeof scaleOf>, count: number) {
  const ticks = scale.ticks(count).filter((tick) => !axis.log || Number.isInteger(Math.log10(tick)));
  return ticks.map((tick) => ({ at: scale(tick), text: (axis.format ?? rounded)(tick) }));
}

/** Lines against two axes, drawn at the element's real width so that text keeps its size. */
@element("fgsm-chart")
export class LineChart extends LitElement {
  static override styles = [
    base,
    css`
      .plot { display: block; width: 100%; overflow: visible; font-size: 0.75rem; font-variant-numeric: tabular-nums; }
      text { fill: currentColor; }
      .axes, .muted-line { color: var(--fgsm-muted); }
      .axes line { stroke: var(--fgsm-line); }
      path { fill: none; stroke: currentColor; stroke-width: 2.25; stroke-linejoin: round; }
      circle { fill: currentColor; }
      .dashed { stroke-dasharray: 5 4; }
      .rule { stroke: currentColor; stroke-dasharray: 2 3; }
      .label { paint-order: stroke; stroke: var(--fgsm-paper); stroke-width: 6; stroke-linejoin: round; }
      .clean-line { color: var(--fgsm-clean); }
      .adversarial-line { color: var(--fgsm-adversarial); }
      .third-line { color: var(--fgsm-third); }
      .accent-line { color: var(--fgsm-accent); }
      ul { display: flex; flex-wrap: wrap; gap: 0.1rem 1rem; margin: 0.25rem 0 0; padding: 0; list-style: none; }
      li { min-width: 0; font-size: 0.8125rem; overflow-wrap: anywhere; }
    `,
  ];

  @property({ attribute: false }) series: Series[] = [];
  @property({ attribute: false }) marks: Mark[] = [];
  @property({ attribute: false }) x: Axis = { title: "" };
  @property({ attribute: false }) y: Axis = { title: "" };
  /** What the chart says, for someone who cannot see it. */
  @property() summary = "";
  @property({ type: Number }) height = 240;
  @state() private width = 320;

  private resizes = new ResizeObserver(([entry]) => {
    this.width = entry?.contentRect.width || this.width;
  });

  override connectedCallback() {
    super.connectedCallback();
    this.resizes.observe(this);
  }

  override disconnectedCallback() {
    super.disconnectedCallback();
    this.resizes.disconnect();
  }

  override render() {
    const { top, left } = MARGIN;
    const right = this.width - MARGIN.right;
    const bottom = this.height - MARGIN.bottom;
    const all = this.series.flatMap((series) => series.points);
    const x = scaleOf(
      this.x,
      all.map((point) => point[0]),
      [left, right],
    );
    const y = scaleOf(
      this.y,
      all.map((point) => point[1]),
      [bottom, top],
    );
    const path = line<Point>(
      (point) => x(point[0]),
      (point) => y(point[1]),
    );

    const rows = ticksOf(this.y, y, 4).map(
      ({ at, text }) => svg`
      <line x1=${left} x2=${right} y1=${at} y2=${at} />
      <text x=${left - 7} y=${at + 4} text-anchor="end">${text}</text>`,
    );
    const columns = ticksOf(this.x, x, this.width / 90).map(
      ({ at, text }) => svg`
      <line x1=${at} x2=${at} y1=${bottom} y2=${bottom + 4} />
      <text x=${at} y=${bottom + 17} text-anchor="middle">${text}</text>`,
    );
    const lines = this.series.map(
      ({ points, colour, dashed, dots }) => svg`<g class="${colour}-line">
      <path class=${dashed ? "dashed" : ""} d=${path(points) ?? ""} />
      ${dots ? points.map((point) => svg`<circle cx=${x(point[0])} cy=${y(point[1])} r="3" />`) : nothing}</g>`,
    );
    const rules = this.marks.map(
      (mark) => svg`
      <line class="rule ${mark.colour ?? "muted"}-line" x1=${x(mark.x)} x2=${x(mark.x)} y1=${top} y2=${bottom} />`,
    );
    const labels = this.marks.map((mark, row) => {
      const side = x(mark.x) > (left + right) / 2 ? -1 : 1;
      return svg`<text class="label ${mark.colour ?? "muted"}-line" x=${x(mark.x) + 5 * side} y=${top + 16 + 16 * row}
        text-anchor=${side > 0 ? "start" : "end"}>${mark.label}</text>`;
    });
    const legend = this.series.map(
      ({ name, colour, dashed }) => html`<li>
      <svg class="${colour}-line" width="18" height="8" aria-hidden="true">
        <path class=${dashed ? "dashed" : ""} d="M0 4h18" />
      </svg> ${name}</li>`,
    );

    return html`
      <svg class="plot" height=${this.height} role="img" aria-label=${this.summary || `${this.y.title} against ${this.x.title}`}>
        <g class="axes">
          ${rows}${columns}
          <text y="12">${this.y.title}</text>
          <text x=${(left + right) / 2} y=${this.height - 5} text-anchor="middle">${this.x.title}</text>
        </g>
        ${rules}${lines}${labels}
      </svg>
      <ul>${legend}</ul>`;
  }
}
