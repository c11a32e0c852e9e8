import { expect, test } from "vitest";
import { readFolder } from "../../web/lab/panels/folder.ts";

const picture = (path: string) =>
  Object.assign(new File([], "a.png", { type: "image/png" }), { webkitRelativePath: `set/${path}/a.png` });

test("a subfolder gets the class that it names, and none if several classes share that name", () => {
  const labels = ["crane", "Tabby cat", "Crane", "0"];
  const folder = readFolder(["tabby_cat", "crane", "2", "0", "dog"].map(picture), labels);
  expect(folder.files.map(({ label }) => label)).toEqual([1, 2, 3]);
  expect(folder).toMatchObject({ name: "set", ambiguous: ["crane"], unknown: ["dog"] });
});
