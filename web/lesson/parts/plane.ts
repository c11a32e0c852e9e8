// Draws vectors in two dimensions. The unit is the radius of the box or ball, and y points up.
import { css, html, svg } from "lit";
import "./pad.ts";
import type { Spot } from "../../parts/pointing.ts";

export type Vector = [x: number, y: number];

/** The plane runs from −REACH to REACH both ways. */
const REACH = 2;
/** SVG units in one of the plane's. */
export const UNIT = 75;
const HALF = REACH * UNIT;

export const length = ([x, y]: Vector) => Math.hypot(x, y);
export const dot = (a: Vector, b: Vector) => a[0] * b[0] + a[1] * b[1];
export const scaled = ([x, y]: Vector, factor: number): Vector => [x * factor, y * factor];
export const inWords = (vector: Vector) => `(${vector.map((value) => value.toFixed(2).replace("-", "−")).join(", ")})`;
/** The SVG rotation that turns the x axis onto `vector`. */
export const turnedTo = ([x, y]: Vector) => `rotate(${(Math.atan2(-y, x) * 180) / Math.PI})`;

export const planeStyles = css`
  .planes { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 15rem), 20rem)); justify-content: center; gap: 1.25rem 2.5rem; }
  .plane { display: block; width: 100%; border-radius: var(--fgsm-radius); background: var(--fgsm-surface); }
  .plane text { fill: currentColor; font: italic 15px var(--fgsm-serif); text-anchor: middle; dominant-baseline: middle;
    paint-order: stroke; stroke: var(--fgsm-surface); stroke-width: 3; }
  .plane .axis { stroke: var(--fgsm-muted); opacity: 0.5; }
  .plane .axis-name { color: var(--fgsm-muted); font: 11px var(--fgsm-sans); }
  .allowed { fill: var(--fgsm-accent); fill-opacity: 0.14; stroke: var(--fgsm-accent); stroke-width: 1.5; }
  .arrow { fill: currentColor; stroke: currentColor; stroke-width: 2.25; stroke-linejoin: round; }
  .handle { fill: var(--fgsm-ink); fill-opacity: 0.12; stroke: var(--fgsm-ink); stroke-opacity: 0.4; cursor: grab; touch-action: none; }
  .guide { fill: none; stroke: currentColor; stroke-width: 1.25; stroke-dasharray: 4 3; }
`;

export const box = svg`<rect class="allowed" x=${-UNIT} y=${-UNIT} width=${2 * UNIT} height=${2 * UNIT} />`;
export const ball = svg`<circle class="allowed" r=${UNIT} />`;

/** An arrow from the origin. Its name stands on its left (`side` 1) or on its right (−1). */
export function arrow(vector: Vector, colour: string, name: string, side: number) {
  const tip = UNIT * length(vector);
  const [x, y] = scaled(vector, UNIT / (tip || 1));
  const along = Math.max(tip - 24, 12);
  return svg`<g class=${colour}>
    <path class="arrow" transform=${turnedTo(vector)} d="M0 0H${tip - 2}l-8 -3.5v7l8 -3.5" />
    <text x=${along * x - 15 * side * y} y=${-(along * y + 15 * side * x)}>${name}</text>
  </g>`;
}

export interface PlaneOptions {
  /** What dragging changes. */
  label: string;
  /** What the axes are called, before their numbers. */
  axis: string;
  vector: Vector;
  onMove(vector: Vector): void;
}

/** A plane that shows `content` and has a handle at `vector`. */
export function plane({ label, axis, vector, onMove }: PlaneOptions, content: unknown) {
  const spot = { x: 0.5 + vector[0] / (2 * REACH), y: 0.5 - vector[1] / (2 * REACH) };
  // Twentieths make it easy to land exactly on an axis, and the margin keeps the handle in sight.
  const snap = (fraction: number) => Math.round(20 * Math.min(1.8, Math.max(-1.8, 2 * REACH * fraction))) / 20;
  const move = ({ detail: { x, y } }: CustomEvent<Spot>) => onMove([snap(x - 0.5), snap(0.5 - y)]);
  return html`<fgsm-pad .spot=${spot} label=${label} text=${inWords(vector)} @move=${move}>
    <svg class="plane" viewBox="${-HALF} ${-HALF} ${2 * HALF} ${2 * HALF}" aria-hidden="true">
      <path class="axis" d="M${-HALF} 0H${HALF}M0 ${-HALF}V${HALF}" />
      ${content}
      <text class="axis-name" x=${HALF - 28} y="11">${axis} 1</text>
      <text class="axis-name" x="-28" y=${11 - HALF}>${axis} 2</text>
      <circle class="handle" cx=${UNIT * vector[0]} cy=${-UNIT * vector[1]} r="12" />
    </svg>
  </fgsm-pad>`;
}
