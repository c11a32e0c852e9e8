// Registers <fgsm-demo> from a classic script.
import { importEntry } from "./import-entry.ts";

importEntry("embed").catch(reportError);
