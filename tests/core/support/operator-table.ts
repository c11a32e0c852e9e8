import { readFileSync } from "node:fs";

const read = (path: string) => readFileSync(new URL(`../../../${path}`, import.meta.url), "utf8");

/** The operators that the importer has. */
export const SUPPORTED = Array.from(
  read("wasm/onnx/operators/table.cpp").matchAll(/\{"(\w+)", lower/g),
  (match) => match[1]!,
);

/** The operators in the second column of the manual's table. */
export function documented(): string[] {
  const section = read("docs/your-own-model.md").split("## Operators")[1]!.split("\n## ")[0]!;
  const cells = section.split("\n").map((row) => (row.startsWith("|") ? row.split("|")[2]! : ""));
  return Array.from(cells.join().matchAll(/`(\w+)`/g), (match) => match[1]!);
}
