import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { EVERY_ENTRY, newProject, tool } from "./project.ts";
import { runIn } from "./user.ts";

test("Node runs every entry, prints nothing else and exits by itself", async () => {
  expect(JSON.parse(await runIn(newProject(), process.execPath, "node.js"))).toEqual(EVERY_ENTRY);
});

test.each(["nodenext", "preserve"])("the types hold in a strict project with module %s", async (module) => {
  const project = newProject();
  writeFileSync(
    join(project, "typed.ts"),
    `import { loadModel, type Image } from "fgsm-wasm";
     import * as worker from "fgsm-wasm/worker";
     import "fgsm-wasm/training";
     import "fgsm-wasm/embed";
     import mnist from "fgsm-wasm/models/mnist";
     declare const digit: Image;
     for (const model of [await loadModel(mnist), await worker.loadModel(mnist)]) {
       const { success, after } = await model.attack(digit, { method: "fgsm", epsilon: 0.1 });
       [success, after.label] satisfies [boolean, string];
       // @ts-expect-error
       await model.attack(digit, { method: "no-such-method", epsilon: 0.1 });
     }`,
  );
  const flags = ["--noEmit", "--strict", "--target", "es2022", "--module", module];
  expect(await runIn(project, tool("tsc"), ...flags, "typed.ts")).toBe("");
});
