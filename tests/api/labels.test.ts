import type { Labels } from "fgsm-wasm";
import { expect, test } from "vitest";
import { expectFailure, loadFixture } from "./fixtures.ts";

const NAMES = ["café, noir", "<b>dog</b>", "7"];
const LINES = NAMES.join("\n");
const BY_INDEX = { 2: "7", 0: "café, noir", 1: "<b>dog</b>" };
const BY_NAME = { "7": 2, "café, noir": 0, "<b>dog</b>": 1 };
const numbered = (prefix: (index: number) => string) => NAMES.map((name, index) => prefix(index) + name).join("\n");

const FORMS: Record<string, Labels> = {
  "an array": NAMES,
  "an array with a number": ["café, noir", "<b>dog</b>", 7],
  "a map by index": BY_INDEX,
  "a map by name": BY_NAME,
  "a Hugging Face config": { architectures: ["ResNet"], id2label: BY_INDEX, label2id: BY_NAME },
  "a timm config": JSON.stringify({ num_classes: 3, label_names: NAMES }),
  "Keras's class index": JSON.stringify(Object.fromEntries(NAMES.map((name, index) => [index, ["n01", name]]))),
  "a JSON list": JSON.stringify(NAMES, null, 2),
  "JSON behind a byte-order mark": Buffer.from(`\ufeff${JSON.stringify({ id2label: BY_INDEX })}`),
  text: LINES,
  "text in a Blob": new Blob([`${LINES}\n`]),
  "text at a URL": new URL(`data:text/plain,${encodeURIComponent(LINES)}`),
  "Windows line ends": Buffer.from(`\ufeff${NAMES.join("\r\n")}\r\n\r\n`),
  "old Mac line ends": NAMES.join("\r"),
  "stray blanks": `\n  ${NAMES.join(" \t\n\n")}\u00a0`,
  "UTF-16": Buffer.from(`\ufeff${LINES}`, "utf16le"),
  "big-endian UTF-16": Buffer.from(`\ufeff${LINES}`, "utf16le").swap16(),
  "a spreadsheet's quotes": '"café, noir"\n<b>dog</b>\n7',
  "Teachable Machine's numbers": numbered((index) => `${index} `),
  "a sorted table with empty cells": '"2","7",\n,,\n"1","<b>dog</b>",\n"0","café, noir",\n',
  "a table under a title and a header": `sep=;\nClasses\nindex;label\n${numbered((index) => `${index};`)}`,
  "indices saved as floats": numbered((index) => `${index}.0,`),
  "numbers from one": numbered((index) => `${index + 1}. `),
};

test.each(Object.keys(FORMS))("labels come from %s", async (form) => {
  expect((await loadFixture("linear", { labels: FORMS[form] })).labels).toEqual(NAMES);
});

test.each([
  ["cat, dog, owl", ["cat", "dog", "owl"]],
  ["1 euro\n2 euros\n3 euros", ["1 euro", "2 euros", "3 euros"]],
  ["[other]\n0\n1", ["[other]", "0", "1"]],
])("%j is read as %j", async (labels, names) => {
  expect((await loadFixture("linear", { labels })).labels).toEqual(names);
});

test("without labels the classes are numbered", async () => {
  expect((await loadFixture("linear")).labels).toEqual(["0", "1", "2"]);
  expect((await loadFixture("binary")).labels).toEqual(["0", "1"]);
});

test.each([
  [["cat", "dog"], /3 classes, but 2 labels/],
  ["", /3 classes, but 0 labels/],
  [{ 1: "cat", 2: "dog", 3: "owl" }, /no class 0/],
  [{ architectures: ["ResNet"] }, /config with id2label, got \{ architectures \}/],
  [["cat", null, "owl"], /name for class 1, got null/],
  ['["cat", "dog",', /not valid JSON/],
  [Buffer.from("cat\ndog\nowl", "utf16le"), /not text/],
  [Buffer.from("cat\ncafé\nowl", "latin1"), /"caf\ufffd" is not UTF-8\. Save/],
  // "кот" in Windows-1251.
  [Buffer.from("\xea\xee\xf2\ndog\nowl", "latin1"), /is not UTF-8/],
])("bad labels, case %#, are refused with the cause", (labels, message) =>
  expectFailure(loadFixture("linear", { labels: labels as Labels }), "invalid-labels", message),
);
