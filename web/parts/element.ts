/** Lit's `customElement`, made harmless on a page that loads the script twice. */
export const element = (name: `fgsm-${string}`) => (type: CustomElementConstructor) => {
  if (!customElements.get(name)) customElements.define(name, type);
};
