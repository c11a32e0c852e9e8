import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { root } from "../../../wasm/toolchain/host.ts";
import { EVERY_ENTRY, newProject } from "../project.ts";
import { runIn } from "../user.ts";

test("npm install from a git URL builds the last commit, which then runs every entry", async () => {
  const project = newProject();
  writeFileSync(join(project, "package.json"), JSON.stringify({ private: true, type: "module" }));
  const commit = (await runIn(root, "git", "rev-parse", "HEAD")).trim();
  await runIn(project, "npm", "install", "--no-audit", `git+${pathToFileURL(join(root, "."))}#${commit}`);
  expect(JSON.parse(await runIn(project, process.execPath, "node.js"))).toEqual(EVERY_ENTRY);
});
