import { writeFileSync } from "node:fs";
import { join } from "node:path";

export const moduleScript = (src: string): string => `<script type="module" src="${src}"></script>`;

/** The empty icon keeps a request for favicon.ico out of the tests that count requests. */
export function writePage(folder: string, body: string): void {
  writeFileSync(join(folder, "index.html"), `<!doctype html><link rel="icon" href="data:,"><body>${body}</body>`);
}
