import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, inject, test } from "vitest";
import { MODELS } from "../../scripts/entries.ts";
import { cache, root } from "../../wasm/toolchain/host.ts";
import { installed, tool } from "./project.ts";
import { runIn } from "./user.ts";

const read = (path: string) => readFileSync(join(installed, path), "utf8");

test("publint finds nothing", async () => {
  expect(await runIn(root, tool("publint"), "run", "--strict", inject("tarball"))).toContain("All good!");
});

test("arethetypeswrong finds nothing", async () => {
  const models = MODELS.map((name) => `models/${name}`);
  const flags = ["--profile", "esm-only", "--no-definitely-typed", "--include-entrypoints", ...models];
  await expect(runIn(root, tool("attw"), inject("tarball"), ...flags)).resolves.toContain("fgsm-wasm/models/imagenet");
});

test("installing it installs nothing else", () => {
  expect(readdirSync(join(installed, "..")).filter((name) => !name.startsWith("."))).toEqual(["fgsm-wasm"]);
});

test("the licences of the package, the linked code and the models ship with it", () => {
  expect(read("LICENSE")).toContain("MIT License");
  const notices = read("dist/THIRD-PARTY-NOTICES.md");
  for (const name of ["XNNPACK", "pthreadpool", "FXdiv", "protozero", "Emscripten", "musl", "LLVM", "lit-html"]) {
    expect(notices).toMatch(new RegExp(`^### ${name}[^#]*(Copyright|License)`, "m"));
  }
  for (const name of MODELS) {
    const card = readFileSync(join(root, "models", name, "README.md"), "utf8");
    const licence = card.split("\n").find((line) => /^[^#].*licen[cs]e/i.test(line));
    expect(notices).toContain(licence);
  }
});

test("no shipped file names a folder of the machine that built it", () => {
  const files = readdirSync(installed, { recursive: true, encoding: "utf8" }).filter((path) =>
    /\.(js|ts|md)$/.test(path),
  );
  expect(files.length).toBeGreaterThan(20);
  expect(files.filter((path) => [root, cache].some((folder) => read(path).includes(folder)))).toEqual([]);
});
