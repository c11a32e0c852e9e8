import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, inject, onTestFinished, test } from "vitest";
import { root } from "../../../wasm/toolchain/host.ts";
import { EVERY_ENTRY, FOOLED, newProject, reportAt, useBrowser } from "../project.ts";
import { runIn, startServerIn } from "../user.ts";

const NEXT = ["next@16.5.3", "react@19.2.0", "react-dom@19.2.0"];

const newPage = useBrowser();

test("a Next.js app imports every entry on the server, and attacks there and in the page", async () => {
  const project = newProject();
  cpSync(join(root, "tests/consumers/next"), project, { recursive: true });
  cpSync(join(project, "photo.jpg"), join(project, "public/photo.jpg"));
  writeFileSync(join(project, "package.json"), JSON.stringify({ private: true, type: "module" }));
  await runIn(project, "npm", "install", "--no-audit", "--ignore-scripts", inject("tarball"), ...NEXT);
  const next = join(project, "node_modules/.bin/next");
  expect(await runIn(project, next, "build")).not.toMatch(/Module not found|Critical dependency/);

  const server = await startServerIn(project, next, "start", "--hostname", "127.0.0.1", "--port", "0");
  onTestFinished(server.stop);
  expect(await reportAt(await newPage(), server.url)).toEqual(EVERY_ENTRY);
  const response = await fetch(`${server.url}server`, {
    method: "POST",
    body: readFileSync(join(project, "photo.jpg")),
  });
  expect(await response.json()).toEqual(FOOLED);
});
