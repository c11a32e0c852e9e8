// No bundler here is given a configuration file or a setting that has to do with fgsm-wasm.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { moduleScript, writePage } from "./page-file.ts";
import { EVERY_ENTRY, FOOLED, newProject, reportAt, serveForTest, tool, useBrowser } from "./project.ts";
import { runIn, startServerIn } from "./user.ts";

const newPage = useBrowser();

/** Serves a project's dist/ under a sub-path, so that an absolute address would miss. */
async function reportOfBuild(project: string): Promise<unknown> {
  cpSync(join(project, "photo.jpg"), join(project, "dist/photo.jpg"));
  const { url } = await serveForTest(join(project, "dist"), { base: "/site/" });
  return reportAt(await newPage(), url);
}

const VITE_CASES = [
  { what: "every entry", script: "main.js", expected: EVERY_ENTRY },
  { what: "an attack in the user's own worker", script: "start-own-worker.js", expected: FOOLED },
];

test.each(VITE_CASES)("Vite's development server runs $what", async ({ script, expected }) => {
  const project = newProject();
  writePage(project, moduleScript(script));
  const server = await startServerIn(project, tool("vite"), "--host", "127.0.0.1", "--port", "0");
  onTestFinished(server.stop);
  expect(await reportAt(await newPage(), server.url)).toEqual(expected);
  expect(server.output()).not.toMatch(/warn|error/i);
});

test.each(VITE_CASES)("a Vite build runs $what", async ({ script, expected }) => {
  const project = newProject();
  writePage(project, moduleScript(script));
  expect(await runIn(project, tool("vite"), "build", "--base", "./")).not.toMatch(
    /warn(?!ingLimit|ing via)|externalized/i,
  );
  expect(await reportOfBuild(project)).toEqual(expected);
});

test("a webpack 5 build runs every entry", async () => {
  const project = newProject();
  const output = await runIn(project, tool("webpack"), "--mode", "production", "./main.js");
  expect(output).not.toMatch(/Critical dependency|Module not found/);
  writePage(join(project, "dist"), '<script src="main.js"></script>');
  expect(await reportOfBuild(project)).toEqual(EVERY_ENTRY);
});

test.each([
  { what: "one classic script", flags: [], tag: '<script src="main.js"></script>' },
  { what: "split modules", flags: ["--format=esm", "--splitting", "--minify"], tag: moduleScript("main.js") },
])("an esbuild bundle as $what runs every entry", async ({ flags, tag }) => {
  const project = newProject();
  const output = await runIn(project, tool("esbuild"), "main.js", "--bundle", "--outdir=dist", ...flags);
  expect(output).not.toMatch(/WARNING/);
  writePage(join(project, "dist"), tag);
  expect(await reportOfBuild(project)).toEqual(EVERY_ENTRY);
});
