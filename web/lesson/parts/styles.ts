import { css } from "lit";
import { base } from "../../parts/styles.ts";

/** The layout that the figures share. */
export const figureStyles = [
  base,
  css`
    :host { display: grid; grid-template-columns: minmax(0, 1fr); gap: 1.1rem; font-size: 0.9375rem; line-height: 1.45; }
    h4 { margin: 0; font-size: inherit; font-weight: 600; }
    b { font-weight: 600; }
    .stack { display: grid; grid-template-columns: minmax(0, 1fr); align-content: start; gap: 0.7rem; }
    .pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 19rem), 1fr)); gap: 1.25rem 2.5rem; }
    .tiles { display: grid; grid-auto-flow: column; grid-auto-columns: minmax(0, 1fr); gap: clamp(0.4rem, 2vw, 1rem); }
    .tile { display: grid; grid-template-columns: minmax(0, 1fr); align-content: start; gap: 0.3rem; }
    .tile figcaption { font-size: 0.8125rem; line-height: 1.3; text-align: center; }
    .tile figcaption .muted { display: block; font-size: 0.75rem; }
    .readout { min-height: 2.9em; font-variant-numeric: tabular-nums; }
    .readout > :is(b, span) { white-space: nowrap; }
    .centred { text-align: center; text-wrap: balance; }
    .narrow { width: 100%; max-width: 40rem; margin-inline: auto; }
    .gallery { gap: 3px; }
    .gallery .tile { gap: 0.1rem; }

    .slider span { display: flex; justify-content: space-between; gap: 1rem; }
    .slider b { color: var(--fgsm-ink); font-variant-numeric: tabular-nums; white-space: nowrap; }
    .slider input { width: 100%; height: 2.25rem; margin: 0; cursor: pointer; }

    .picker { display: flex; flex-wrap: wrap; justify-content: center; gap: 0.25rem; }
    .picker button { width: 2.75rem; padding: 3px; border-color: transparent; }
    @media (width < 32rem) { .picker:has(> :nth-child(10)) { max-width: 15rem; margin-inline: auto; } }
    .picker fgsm-pixels { width: 100%; border-radius: 3px; }
  `,
];
