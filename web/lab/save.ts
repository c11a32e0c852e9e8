import Papa from "papaparse";

export type Row = Record<string, string | number | boolean | undefined>;

/** What a spreadsheet would take for the start of a formula, in plain and full-width characters. */
const FORMULA = /^(\s*[=+\-@＝＋－＠]|[\t\r\n])/;

/** CSV in which every label and file name stays text. The byte order mark tells Excel that it is UTF-8. */
export const toCsv = (rows: Row[]) => `\uFEFF${Papa.unparse(rows, { escapeFormulae: FORMULA })}\r\n`;

export function saveFile(name: string, content: BlobPart, type: string): void {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  // The browser reads the URL only once the user has chosen where to save.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const saveCsv = (name: string, rows: Row[]) => saveFile(name, toCsv(rows), "text/csv");
