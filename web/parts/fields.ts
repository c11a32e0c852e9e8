// Labelled form controls.
import { html } from "lit";
import { live } from "lit/directives/live.js";

const input = (event: Event) => event.target as HTMLInputElement;

export const titlesOf = <Name extends string>(table: Record<Name, { title: string }>) =>
  Object.entries<{ title: string }>(table).map(([name, { title }]) => [name as Name, title] as const);

export const menu = <Value extends string>(
  label: string,
  choices: readonly (readonly [value: Value, title: string])[],
  chosen: Value,
  onChoose: (value: Value) => void,
) => html`<label class="field">
  <span>${label}</span>
  <select aria-label=${label} ?disabled=${choices.length < 2} @change=${(event: Event) => onChoose(input(event).value as Value)}>
    ${choices.map(([value, title]) => html`<option value=${value} .selected=${live(value === chosen)}>${title}</option>`)}
  </select>
</label>`;

/** A whole number that may be left empty. One outside its range is pointed out and not passed on. */
export const wholeNumber = (
  label: string,
  value: number | undefined,
  { min, max, placeholder, disabled }: { min: number; max: number; placeholder: string; disabled?: boolean },
  onChange: (value?: number) => void,
) => html`<label class="field">
  ${label}
  <input type="number" min=${min} max=${max} placeholder=${placeholder} ?disabled=${disabled} .value=${String(value ?? "")}
    @change=${(event: Event) => {
      const field = input(event);
      if (field.reportValidity()) onChange(field.value === "" ? undefined : field.valueAsNumber);
    }} />
</label>`;

export const slider = (
  label: string,
  value: number,
  { min, max, step = 1 }: { min: number; max: number; step?: number },
  onInput: (value: number) => void,
) => html`<label class="field">
  ${label}
  <input type="range" min=${min} max=${max} step=${step} .value=${live(String(value))}
    @input=${(event: Event) => onInput(input(event).valueAsNumber)} />
</label>`;

/** A button that opens the file chooser. The same file can be chosen twice in a row. */
export const fileButton = (
  label: string,
  { accept = "", multiple = false, folder = false },
  onFiles: (files: [File, ...File[]]) => void,
) => html`<label class="button">
  ${label}
  <input class="unseen" type="file" accept=${accept} ?multiple=${multiple} ?webkitdirectory=${folder}
    @change=${(event: Event) => {
      const [first, ...rest] = input(event).files ?? [];
      input(event).value = "";
      if (first) onFiles([first, ...rest]);
    }} />
</label>`;

export const problem = (message?: string) => (message ? html`<p class="error" role="alert">${message}</p>` : undefined);
