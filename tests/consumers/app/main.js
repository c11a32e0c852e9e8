import "fgsm-wasm/embed";
import { fetchPhoto } from "./attack.js";
import { everyEntry } from "./every-entry.js";
import { report } from "./report.js";

// A bundler that dropped the embed as free of side effects would leave the element undefined.
report(customElements.whenDefined("fgsm-demo").then(fetchPhoto).then(everyEntry));
