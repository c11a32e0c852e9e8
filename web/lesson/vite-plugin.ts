// Pastes the lesson's text into the page when it is built. Its TeX becomes MathML here, so no library is downloaded.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import temml from "temml";
import type { Plugin } from "vite";

/** TeX between `\(` and `\)` is set in the line, and TeX between `\[` and `\]` as a block. */
const FORMULA = /\\\((.+?)\\\)|\\\[(.+?)\\\]/gs;

const typeset = (text: string): string =>
  text.replace(FORMULA, (_, inline?: string, block?: string) =>
    temml
      .renderToString(inline ?? block ?? "", { displayMode: block !== undefined, throwOnError: true })
      // A strict Content-Security-Policy forbids style attributes. lesson.css does their job.
      .replace(/ style="[^"]*"/g, ""),
  );

export const lesson = (): Plugin => ({
  name: "lesson",
  transformIndexHtml: (page) =>
    page.replace("<!-- lesson -->", () => typeset(readFileSync(join(import.meta.dirname, "lesson.html"), "utf8"))),
});
