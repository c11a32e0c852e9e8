// Defines <fgsm-demo>. On a server, where there are no elements, importing this does nothing.
import type { AttackResult } from "fgsm-wasm";

/** The `<fgsm-demo>` element. Its attributes are listed in docs/embedding.md. */
export interface FgsmDemoElement extends HTMLElement {
  /** The result on show, if there is one. */
  readonly result: AttackResult | undefined;
}

declare global {
  interface HTMLElementTagNameMap {
    "fgsm-demo": FgsmDemoElement;
  }
  interface GlobalEventHandlersEventMap {
    /** A `<fgsm-demo>` shows a new result. */
    "fgsm-result": CustomEvent<AttackResult>;
    /** A `<fgsm-demo>` shows an error. */
    "fgsm-error": CustomEvent<Error>;
  }
}

if (typeof customElements !== "undefined") void import("./demo.ts");
