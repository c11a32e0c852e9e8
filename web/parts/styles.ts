import { css, unsafeCSS } from "lit";
import tokens from "../theme.css?raw";

/** The theme's tokens, for an outermost element on a page that lacks theme.css. */
export const theme = unsafeCSS(tokens);

/** Text, controls and small layouts that every part shares. */
export const base = css`
  :host { display: block; min-width: 0; font-family: var(--fgsm-sans); color: var(--fgsm-ink); }
  :host([hidden]), [hidden] { display: none !important; }
  *, ::before, ::after { box-sizing: border-box; }
  p, figure, h2, h3 { margin: 0; }
  a { color: var(--fgsm-accent); }
  :focus-visible, .button:has(:focus-visible) { outline: 2px solid var(--fgsm-accent); outline-offset: 2px; }

  input { accent-color: var(--fgsm-accent); }
  button, .button, select, input:is([type="text"], [type="number"]) {
    min-height: 2.25rem; max-width: 100%; padding: 0.35rem 0.7rem;
    border: 1px solid var(--fgsm-line); border-radius: var(--fgsm-radius);
    background: var(--fgsm-paper); color: var(--fgsm-ink); font: inherit; font-size: 0.875rem;
  }
  ::placeholder { color: var(--fgsm-muted); opacity: 1; }
  button, .button { position: relative; display: inline-flex; align-items: center; justify-content: center; cursor: pointer; }
  :is(button, .button):hover { border-color: var(--fgsm-muted); }
  button.primary, button[aria-pressed="true"] {
    border-color: var(--fgsm-accent); background: var(--fgsm-accent); color: var(--fgsm-on-accent);
  }
  :is(button, select, input):disabled { opacity: 0.5; cursor: default; }
  progress { accent-color: var(--fgsm-accent); }

  table { width: 100%; border-collapse: collapse; font-size: 0.875rem; font-variant-numeric: tabular-nums; }
  th, td { padding: 0.45rem 0.75rem 0.45rem 0; border-bottom: 1px solid var(--fgsm-line); text-align: left; }
  th { color: var(--fgsm-muted); font-weight: 500; }

  .row { display: flex; flex-wrap: wrap; align-items: center; gap: 0.5rem; }
  .field { display: grid; align-content: start; gap: 0.3rem; min-width: 0; color: var(--fgsm-muted); font-size: 0.8125rem; }
  .field > * { min-width: 0; }
  .muted { color: var(--fgsm-muted); font-size: 0.8125rem; }
  .clean { color: var(--fgsm-clean); }
  .adversarial { color: var(--fgsm-adversarial); }
  .error {
    padding: 0.6rem 0.8rem; border-left: 3px solid var(--fgsm-adversarial); background: var(--fgsm-surface);
    font-size: 0.875rem; overflow-wrap: anywhere;
  }
  .unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); white-space: nowrap; }
`;
