// Small networks as the exporters really wrote them. exports/README.md says how they and the full-size ones are made.
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { compare, exportsIn } from "./exports/compare.ts";

const folder = fileURLToPath(new URL("../fixtures/exports", import.meta.url));

test.each(exportsIn(folder))("%s gives its framework's logits and gradient", async (name) => {
  const { logits, gradient } = await compare(folder, name);
  expect(logits).toBeLessThan(1e-5);
  expect(gradient).toBeLessThan(1e-4);
});
