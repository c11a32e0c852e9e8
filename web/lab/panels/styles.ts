import { css } from "lit";
import { base } from "../../parts/styles.ts";

export const panelStyles = [
  base,
  css`
    :host { display: grid; gap: 1rem; }
    .about { max-width: 44rem; font: 1.0625rem / 1.5 var(--fgsm-serif); }
    .controls { display: flex; flex-wrap: wrap; align-items: end; gap: 0.75rem 1rem; }
    .controls .field { flex: 0 1 13rem; }
    .controls input[type="range"] { height: 2.25rem; margin: 0; }
    .cards { display: grid; grid-template-columns: repeat(3, minmax(0, 1fr)); gap: 1.25rem clamp(0.5rem, 3vw, 2.75rem); }
    figure { display: grid; align-content: start; gap: 0.4rem; min-width: 0; font-size: 0.875rem; overflow-wrap: anywhere; }
    figcaption, h3 { font-size: 0.875rem; font-weight: 600; }
    b { font-weight: 600; }
  `,
];
