import fc from "fast-check";
import { expect, test } from "vitest";
import { readLink, type Settings, writeLink } from "../../web/lab/settings.ts";
import { METHODS, MODELS, namesOf, PANELS } from "../../web/parts/catalogue.ts";
import { PATIENCE, useSite } from "./lab-page.ts";

const open = useSite();

/** As version 1 of the format wrote it. People keep links, so this text must never change. */
const STORED_LINK =
  "?v=1&model=mnist&sample=1&method=pgd&norm=linf&epsilon=77/255&target=3&steps=40&seed=5&defence=median&strength=5&open=defences";

test("a stored link opens on its view", async () => {
  const lab = await open(STORED_LINK);
  expect(await lab.verdict()).toMatch(/^Fooled: the model saw 2 \(.+\) and now sees 3 /);
  const values = ["Model", "Attack", "Target", "Steps", "Random seed", "Filter", "Window, in pixels: 5"].map((name) =>
    lab.field(name).inputValue(),
  );
  expect(await Promise.all(values)).toEqual(["mnist", "pgd", "3", "40", "5", "median", "5"]);
  expect(await lab.epsilon().inputValue()).toBe("77");
});

test("the address follows the settings, and reloading it gives the same verdict", async () => {
  const lab = await open("?model=cifar10");
  await lab.button("Test picture 3").click();
  await lab.choose("Attack", "mifgsm");
  await lab.epsilon().fill("9");
  const verdict = await lab.verdict();
  await expect
    .poll(() => lab.page.url(), PATIENCE)
    .toMatch(/\?v=1&model=cifar10&sample=3&method=mifgsm&epsilon=9\/255/);
  await lab.page.reload();
  expect(await lab.verdict()).toBe(verdict);
});

test("a damaged link opens on what can be read, and says what could not", async () => {
  const lab = await open("?v=1&model=mnist&epsilon=lots&method=<b>");
  expect(await lab.verdict()).toContain("saw 7");
  expect(await lab.alert()).toContain("method, epsilon could not be read");
});

test("a link of another version opens on the defaults, and says so", () => {
  expect(readLink("?v=2&model=mnist")).toEqual({
    settings: readLink("").settings,
    notice: expect.stringContaining("another version"),
  });
});

test("settings survive the trip through a link", () => {
  const settings: fc.Arbitrary<Settings> = fc.record(
    {
      model: fc.constantFrom(...namesOf(MODELS)),
      method: fc.constantFrom(...namesOf(METHODS)),
      defence: fc.constant("blur" as const),
      open: fc.subarray(namesOf(PANELS)),
      norm: fc.constantFrom("linf" as const, "l2" as const),
      epsilon: fc.oneof(
        fc.nat(255).map((levels) => levels / 255),
        fc.nat(5000).map((hundredths) => hundredths / 100),
      ),
      target: fc.oneof(fc.nat(999), fc.constant("least-likely" as const)),
      seed: fc.nat(),
    },
    { requiredKeys: ["model", "method", "defence", "open"] },
  );
  fc.assert(
    fc.property(settings, (given) => void expect(readLink(writeLink(given))).toEqual({ settings: given })),
    { seed: 1 },
  );
});
