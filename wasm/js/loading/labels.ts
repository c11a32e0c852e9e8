import { legacyHookDecode } from "@exodus/bytes/encoding-browser.js";
import { describe, FgsmError, messageOf } from "../errors.ts";
import { isFile, readFile } from "../files/read.ts";
import type { Labels } from "../types.ts";

const MAX_BYTES = 64 * 2 ** 20;

const FORMS = "a list of names, a map between indices and names, or a config with id2label";
const invalid = (problem: string) => new FgsmError("invalid-labels", `labels: ${problem}`);

function nameOf(value: unknown, index: number): string {
  // Keras's imagenet_class_index.json holds [WordNet id, name].
  const name = Array.isArray(value) ? value.at(-1) : value;
  if (typeof name === "string" || typeof name === "number") return String(name);
  throw invalid(`expected a name for class ${index}, got ${describe(value)}`);
}

const isIndex = (value: unknown) => typeof value !== "object" && /^\d+$/.test(String(value));

function fromMap(entries: [unknown, unknown][]): string[] {
  const byName = entries.every(([, value]) => typeof value === "number") || !entries.every(([key]) => isIndex(key));
  const pairs = byName ? entries.map(([name, index]) => [index, name]) : entries;
  if (!pairs.every(([index]) => isIndex(index))) {
    throw invalid(`expected ${FORMS}, got ${describe(Object.fromEntries(entries))}`);
  }
  const names = new Map(pairs.map(([index, name]) => [Number(index), name]));
  return pairs.map((_, index) => {
    if (names.has(index)) return nameOf(names.get(index), index);
    throw invalid(`the map has no class ${index}. Number its ${pairs.length} classes from 0, without gaps.`);
  });
}

/** Where Hugging Face's and timm's configs, and files made by hand, keep the names. */
const CONFIG_KEYS = ["id2label", "label2id", "label_names", "labels", "classes", "class_names"];

export function labelsFromJson(json: unknown): string[] {
  if (Array.isArray(json)) return Array.from(json, nameOf);
  if (json instanceof Map) return fromMap([...json]);
  if (typeof json !== "object" || json === null) throw invalid(`expected ${FORMS}, got ${describe(json)}`);
  const inner = CONFIG_KEYS.map((key) => Reflect.get(json, key)).find((value) => value && typeof value === "object");
  return inner ? labelsFromJson(inner) : fromMap(Object.entries(json));
}

/** By the first number. A space alone does not mark a count from 1, since "1 euro" may be a name. */
const NUMBERED = [/^"?(\d+)(?:\.0+)?"?(?:\s*[:,;=]\s*|[.)]?\s+)(.+)/, /^"?(\d+)"?(?:\s*[:,;=\t]\s*|[.)]\s+)(.+)/];

/** The names in lines such as "0 cat" or "1,cat", provided that the numbers leave no gap. */
function numberedNames(lines: string[]): string[] | undefined {
  // A spreadsheet also saves its empty rows and columns.
  const rows = lines.map((line) => line.replace(/(?<![,;])[,;]+$/, "")).filter(Boolean);
  for (const [first, pattern] of NUMBERED.entries()) {
    const matches = rows.map((row) => pattern.exec(row)).sort((a, b) => Number(a?.[1]) - Number(b?.[1]));
    if (rows.length > 1 && matches.every((match, index) => Number(match?.[1]) === first + index)) {
      return matches.map((match) => match?.[2] as string);
    }
  }
  return undefined;
}

/** A table of indices and names, below its title and its header. */
function namesBelowHeader(lines: string[]): string[] | undefined {
  const start = lines.findIndex((line) => /^"?0"?[,;\t]/.test(line));
  return start > 0 ? numberedNames(lines.slice(start)) : undefined;
}

/** A spreadsheet quotes a cell that holds a comma. */
const unquote = (cell: string) => (/^"([^"]|"")*"$/.test(cell) ? cell.slice(1, -1).replaceAll('""', '"') : cell);

const cellsOf = (text: string, separator: RegExp) =>
  text
    .split(separator)
    .map((cell) => cell.trim())
    .filter(Boolean);

function labelsFromText(content: string): string[] {
  const text = content.trim();
  if (text.includes("\0")) throw invalid("the file is not text. Save it as UTF-8 text or JSON.");
  // A file does not say which legacy code page it is in, and a guess would garble the names.
  const garbled = text.split(/[\r\n]/).find((line) => line.includes("\ufffd"));
  if (garbled) throw invalid(`${describe(garbled)} is not UTF-8. Save the file as UTF-8 (in Excel, "CSV UTF-8").`);
  if (/^(\{|\[\s*["'\d[{\]])/.test(text)) {
    try {
      return labelsFromJson(JSON.parse(text));
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      throw invalid(`the file is not valid JSON (${messageOf(error)}). Mend it, or give one name a line.`);
    }
  }
  const lines = cellsOf(text, /[\r\n]/);
  const names = lines.length > 1 ? (numberedNames(lines) ?? namesBelowHeader(lines) ?? lines) : cellsOf(text, /[,;\t]/);
  return names.map(unquote);
}

const isLocation = (text: string) =>
  !/[\r\n]|^\s*[[{]/.test(text) && /^(https?|file|blob|data):|\.(txt|json|csv|tsv|names|labels)$/i.test(text);

export async function readLabels(labels: Labels, signal?: AbortSignal): Promise<string[]> {
  if (typeof labels === "string" && !isLocation(labels)) return labelsFromText(labels);
  if (!isFile(labels)) return labelsFromJson(labels);
  return labelsFromText(legacyHookDecode(await readFile(labels, { name: "labels", limit: MAX_BYTES, signal })));
}
