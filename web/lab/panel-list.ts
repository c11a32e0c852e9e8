import { css, html, nothing } from "lit";
import type { Shown } from "../parts/attack-row.ts";
import { MODELS, namesOf, PANELS, type PanelName } from "../parts/catalogue.ts";
import type { Experiment } from "./experiment.ts";
import "./panels/accuracy.ts";
import "./panels/closer.ts";
import "./panels/defences.ts";
import "./panels/robust.ts";
import { epsilonOf } from "./settings.ts";

export const panelListStyles = css`
  .panels { border-bottom: 1px solid var(--fgsm-line); }
  .panels details { border-top: 1px solid var(--fgsm-line); }
  .panels details[open] { padding-bottom: 1.75rem; }
  .panels summary { padding: 0.8rem 0; cursor: pointer; }
  .panels summary::marker { color: var(--fgsm-muted); }
  .panels summary b { display: inline-block; min-width: 12rem; margin-left: 0.25rem; font-weight: 600; }
  @media (width < 44rem) {
    .panels summary .muted { display: block; margin-left: 1.2rem; }
  }
`;

function content(name: PanelName, experiment: Experiment, shown?: Shown) {
  const { settings, models, runner, outcome, change } = experiment;
  const samples = models.isOwn ? undefined : MODELS[settings.model].samples;
  if (name === "closer") return html`<fgsm-closer .shown=${shown} .start=${runner.start}></fgsm-closer>`;
  if (experiment.pictures.camera && name !== "accuracy")
    return html`<p class="muted">Freeze the camera to use this on a frame.</p>`;
  switch (name) {
    case "defences":
      return html`<fgsm-defences .outcome=${outcome} .type=${settings.defence} .strength=${settings.strength} .change=${change}></fgsm-defences>`;
    case "robust":
      return html`<fgsm-robust .outcome=${outcome} .digits=${samples === "mnist"} .change=${change}></fgsm-robust>`;
    case "accuracy":
      return html`<fgsm-accuracy .model=${models.model} .modelName=${experiment.modelName} .samples=${samples}
        .options=${experiment.options ?? {}} .max=${epsilonOf(settings, models.model).max}></fgsm-accuracy>`;
  }
}

/** The further experiments, folded away. A closed one does not exist, so it does no work. */
export function panelList(experiment: Experiment, shown?: Shown) {
  const toggled = (name: PanelName, event: Event) => {
    const { open } = experiment.settings;
    const opened = (event.target as HTMLDetailsElement).open;
    if (opened !== open.includes(name))
      experiment.change({ open: opened ? [...open, name] : open.filter((other) => other !== name) });
  };
  const panels = namesOf(PANELS).map((name) => {
    const open = experiment.settings.open.includes(name);
    return html`<details ?open=${open} @toggle=${(event: Event) => toggled(name, event)}>
      <summary><b>${PANELS[name].title}</b> <span class="muted">${PANELS[name].about}</span></summary>
      ${open ? content(name, experiment, shown) : nothing}
    </details>`;
  });
  return html`<div class="panels">${panels}</div>`;
}
