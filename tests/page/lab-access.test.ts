import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "vitest";
import { type LabPage, useSite } from "./lab-page.ts";

const open = useSite();

test.each([
  [1440, "light"],
  [360, "dark"],
] as const)(
  "at %i px, %s, with everything unfolded, axe finds nothing and nothing overflows",
  async (width, colorScheme) => {
    const lab = await open("?model=mnist&method=pgd&open=closer,defences,robust,accuracy", {
      viewport: { width, height: 5000 },
      colorScheme,
    });
    await lab.verdict();
    await lab.unfold("More settings");
    await lab.choose("Model", "file");
    await lab.button("Run on the samples").click();
    await lab.lab.getByRole("table").waitFor();
    await lab.button("Stop").click();
    await lab.button("Draw a digit").click();
    await lab.upload({ name: "broken.png", buffer: Buffer.from("broken") });
    await lab.alert();
    await lab.verdict();

    const { violations } = await new AxeBuilder({ page: lab.page }).exclude("#lesson").analyze();
    expect(violations.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html)}`)).toEqual([]);
    expect(await lab.page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
  },
);

/** Presses Tab until `control` has the focus. */
async function tabTo({ page }: LabPage, control: ReturnType<LabPage["button"]>) {
  await control.waitFor();
  for (let presses = 0; presses < 40; presses++) {
    await page.keyboard.press("Tab");
    if (await control.evaluate((element) => element.matches(":focus-visible"))) return;
  }
  throw new Error(`Tab never reaches ${control}`);
}

test("the lab can be worked by keyboard alone", async () => {
  const lab = await open("?model=mnist");
  const { keyboard } = lab.page;
  await lab.verdict();

  await tabTo(lab, lab.button("The digit 2"));
  await keyboard.press("Enter");
  expect(await lab.verdict()).toContain("saw 2");

  await tabTo(lab, lab.field("Upload"));
  await Promise.all([lab.page.waitForEvent("filechooser"), keyboard.press("Space")]);

  await tabTo(lab, lab.epsilon());
  await keyboard.press("Home");
  expect(await lab.verdict()).toMatch(/^Not fooled/);
  await keyboard.press("End");

  await tabTo(lab, lab.field("Attack"));
  await keyboard.type("PGD");
  await tabTo(lab, lab.field("Target"));
  await keyboard.type("8");
  await keyboard.press("Tab");
  expect(await lab.verdict()).toContain("now sees 8");

  await tabTo(lab, lab.button("Download PNG"));
  const [download] = await Promise.all([lab.page.waitForEvent("download"), keyboard.press("Enter")]);
  expect(download.suggestedFilename()).toBe("sample-1-pgd-28x28.png");

  await tabTo(lab, lab.lab.locator("summary", { hasText: "Look closer" }));
  await keyboard.press("Enter");
  await tabTo(lab, lab.field("Place to zoom on"));
  await keyboard.press("ArrowDown");
  await lab.lab.getByText("Pixel (14, 15)").waitFor();
});
