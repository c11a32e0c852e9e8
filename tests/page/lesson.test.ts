import { join } from "node:path";
import { pathToFileURL } from "node:url";
import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "vitest";
import { root } from "../../wasm/toolchain/host.ts";
import { PATIENCE, useSite, visit } from "./lab-page.ts";
import { Figure, LESSON, LIVE } from "./lesson-page.ts";
import { installProbes, setHidden, workOverFrames } from "./probes.ts";

const open = useSite();
const OFFLINE = pathToFileURL(join(root, "build/offline.html")).href;

test.each([
  [1440, "light", "the site"],
  [360, "dark", "the offline file"],
] as const)(
  "at %i px, %s, from %s, every figure runs, axe finds nothing and nothing overflows",
  async (width, colorScheme, from) => {
    const options = { viewport: { width, height: 900 }, colorScheme };
    const { page } = await (from === "the site"
      ? open(LESSON, options)
      : visit(open.site.browser, OFFLINE + LESSON, { ...options, offline: true }));
    for (const name of LIVE) await new Figure(page, name).settled();
    const remedy = new Figure(page, "remedy");
    await remedy.button("Train, then attack").click();
    await remedy.root.getByRole("img", { name: "read as" }).first().waitFor();
    await setHidden({ page }, true);

    expect(await page.locator("#lesson").getByRole("alert").allInnerTexts()).toEqual([]);
    const { violations } = await new AxeBuilder({ page }).include("#lesson").analyze();
    expect(violations.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html)}`)).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
  },
);

test("the text, its formulas and its links need no script", async () => {
  const { page } = await open("", { javaScriptEnabled: false });
  const lesson = page.locator("#lesson");
  expect(await lesson.locator("math[display=block]").count()).toBeGreaterThanOrEqual(7);
  expect(await lesson.textContent()).not.toContain("\\");
  const links = await lesson.getByRole("navigation").getByRole("link").all();
  expect(links).toHaveLength(7);
  for (const [place, link] of links.entries()) {
    const heading = await page.locator((await link.getAttribute("href"))!).innerText();
    expect(heading).toBe(`${place + 1}. ${await link.innerText()}`);
  }
});

test("figures out of sight download no model and no training code", async () => {
  const { requests } = open.site.server;
  requests.length = 0;
  const lab = await open("?model=mnist", { prepare: installProbes });
  await lab.verdict();
  await lab.page.locator("fgsm-remedy-figure:defined").waitFor();
  await expect.poll(() => workOverFrames(lab), PATIENCE).toBe(0);
  const heavy = () => requests.filter((path) => /training|model-cifar10|robust-.*js/.test(path));
  expect(heavy()).toEqual([]);
  await new Figure(lab.page, "tangent").settled();
  expect(heavy()).toContainEqual(expect.stringContaining("model-cifar10"));
});

test("a link to a section leaves its heading on screen once the page has filled in", async () => {
  const { page } = await open("?model=mnist#linear");
  await page.locator("fgsm-dimension-figure:defined").waitFor();
  await page.locator("fgsm-lab:defined").waitFor();
  const { y } = (await page.locator("#linear").boundingBox())!;
  expect(y).toBeGreaterThanOrEqual(0);
  expect(y).toBeLessThan(200);
});

test("training pauses in a hidden tab, carries on where it was, and can be cancelled", async () => {
  const lab = await open(LESSON, { prepare: installProbes });
  const figure = await new Figure(lab.page, "remedy").settled();
  const step = async () => Number(await figure.root.getByRole("progressbar").getAttribute("value"));
  await figure.button("Train, then attack").click();
  await figure.root.locator('progress:not([value="0"])').waitFor();

  await setHidden(lab, true);
  await expect.poll(() => workOverFrames(lab), PATIENCE).toBe(0);
  const paused = await step();
  expect(await workOverFrames(lab)).toBe(0);
  expect(await step()).toBe(paused);

  await setHidden(lab, false);
  await figure.button("Train against FGSM, then attack again").click();
  await figure.button("Cancel").click();
  expect(await figure.lines()).toEqual([[], [], []]);
  await figure.button("Train, then attack").waitFor();
  expect(await figure.root.getByRole("alert").count()).toBe(0);
});

test("a figure whose samples fail to download says so, and can try again", async () => {
  const { page } = await open(LESSON, {
    prepare: (page) => page.route(/cifar10-.*\.png/, (route) => route.abort(), { times: 1 }),
    expected: /ERR_FAILED/,
  });
  const figure = await new Figure(page, "tangent").settled();
  expect(await figure.root.getByRole("alert").innerText()).toContain("could not be downloaded");
  await figure.button("Try again").click();
  expect((await figure.lines())[0]).not.toEqual([]);
  expect(await figure.root.getByRole("alert").count()).toBe(0);
});
