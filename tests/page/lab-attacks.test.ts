import { readFileSync } from "node:fs";
import { decodeImage, loadModel } from "fgsm-wasm";
import mnist from "fgsm-wasm/models/mnist";
import Papa from "papaparse";
import { expect, onTestFinished, test } from "vitest";
import index from "../../models/samples/mnist.json";
import { cutSheet } from "../../models/samples/sheet.ts";
import { METHODS, namesOf } from "../../web/parts/catalogue.ts";
import { type LabPage, PATIENCE, readVerdict, useSite } from "./lab-page.ts";

const open = useSite();

const csvRows = async (lab: LabPage, button: string) =>
  Papa.parse<Record<string, string>>((await lab.download(button)).buffer.toString(), {
    header: true,
    skipEmptyLines: true,
  }).data;

async function digitsInNode() {
  const model = await loadModel(mnist);
  onTestFinished(() => model.dispose());
  return { model, digits: cutSheet(await decodeImage(readFileSync("models/samples/mnist.png")), index).test };
}

test("the slider, the chart and the CSV give the library's own figures", async () => {
  const { model, digits } = await digitsInNode();
  const { image } = digits[0]!;
  const lab = await open("?model=mnist");
  await lab.verdict();

  const summary = await lab.lab.getByText("The smallest ε at which one step fools").innerText();
  const smallest = Number(/(\d+)\/255/.exec(summary)![1]);
  await lab.epsilon().fill(String(smallest - 1));
  expect(await lab.verdict()).toMatch(/^Not fooled/);
  await lab.epsilon().fill(String(smallest));
  expect(await lab.verdict()).toMatch(/^Fooled/);

  const expected = await model.attack(image, { epsilon: smallest / 255 });
  const [result, ...sweep] = await csvRows(lab, "Download CSV");
  expect(result).toMatchObject({ row: "result", model: "mnist", success: "true", class_after: expected.after.label });
  expect(Number(result!.probability_after)).toBeCloseTo(expected.after.probability, 3);
  expect(Number(result!.l2)).toBeCloseTo(expected.distance.l2, 2);
  expect(sweep).toHaveLength(17);
  expect(await lab.lab.getByText(`magnified ×${Number((127.5 / smallest).toPrecision(3))}`).count()).toBe(1);
});

test("every attack runs in each of its norms, and all but the noise control fool the plain digit model", async () => {
  const lab = await open("?model=mnist");
  await lab.unfold("More settings");
  for (const method of namesOf(METHODS)) {
    await lab.choose("Attack", method);
    for (const norm of METHODS[method].norms) {
      if (METHODS[method].norms.length > 1) await lab.choose("What ε measures", norm);
      expect(await lab.verdict(), `${method} ${norm}`).toMatch(method === "noise" ? /^Not fooled/ : /^Fooled/);
    }
  }
});

test("a target is found from part of its name, and its steps can be replayed", async () => {
  const lab = await open("?sample=espresso&method=ifgsm&epsilon=8/255&steps=12");
  await lab.verdict();
  await lab.field("Target").fill("toast");
  await lab.field("Target").press("Enter");
  expect(readVerdict(await lab.verdict())).toMatchObject({ before: "espresso", after: "toaster" });
  expect(await lab.field("Target").inputValue()).toBe("toaster");

  const caption = lab.lab.locator("fgsm-attack-row .answer").last();
  await lab.lab.getByRole("slider", { name: "Showing" }).fill("0");
  expect(await caption.innerText()).not.toContain("toaster");
  await lab.button("Replay").click();
  await lab.lab.getByText("Showing the result").waitFor();
  expect(await caption.innerText()).toContain("toaster");
});

test("a closer look flips between the two pictures and reads a pixel of each", async () => {
  const lab = await open("?open=closer&epsilon=5/255");
  await lab.verdict();
  const zoomed = () =>
    lab.lab
      .getByRole("img", { name: "Zoomed pixels" })
      .evaluate((canvas: HTMLCanvasElement) => [
        ...canvas.getContext("2d")!.getImageData(5, 5, 1, 1).data.subarray(0, 3),
      ]);
  await lab.field("Place to zoom on").press("ArrowLeft");
  const after = await zoomed();
  await lab.button("Original").click();
  const before = await zoomed();
  expect(after.map((level, channel) => Math.abs(level - before[channel]!))).toEqual([5, 5, 5]);
  expect(await lab.lab.getByText("went from").innerText()).toBe(
    `Pixel (111, 112) went from ${before.join(", ")} to ${after.join(", ")}.`,
  );
});

test("a defence shows the library's verdicts, and the robust model resists what fools the plain one", async () => {
  const { model, digits } = await digitsInNode();
  const lab = await open("?model=mnist&method=pgd&defence=bit-depth&strength=1&open=defences,robust");
  await lab.verdict();
  const { image } = await model.attack(digits[0]!.image, { method: "pgd", epsilon: 64 / 255 });
  const { prediction } = await model.defend(image, { type: "bit-depth", bits: 1 });

  const cards = lab.lab.locator("fgsm-defences figure");
  await cards.last().scrollIntoViewIfNeeded();
  await cards.last().getByText("The defence").waitFor();
  expect(await cards.nth(1).locator("b").innerText()).toBe(prediction.label);

  const side = (name: string) => lab.lab.getByRole("region", { name }).getByRole("status");
  await side("Robust model").scrollIntoViewIfNeeded();
  await expect.poll(() => side("Robust model").innerText(), PATIENCE).toMatch(/^Not fooled/);
  expect(await side("Plain model").innerText()).toMatch(/^Fooled/);
});

test("the accuracy curve over the samples matches the library's", { timeout: 400_000 }, async () => {
  const { model, digits } = await digitsInNode();
  const lab = await open("?model=mnist&open=accuracy");
  await lab.verdict();
  await lab.button("Run on the samples").click();
  await lab.button("Download accuracy CSV").waitFor({ timeout: 300_000 });
  const rows = await csvRows(lab, "Download accuracy CSV");
  const correct = (name: string, method: string, levels: number) =>
    Number(
      rows.find((row) => row.model === name && row.method === method && Number(row.epsilon) === levels / 255)!.correct,
    );

  const [clean, attacked] = await model.evaluate(digits, { epsilons: [0, 64 / 255] });
  expect(correct("mnist", "fgsm", 0)).toBe(clean!.correct);
  // Fused multiply-add in the browser may flip the sign of a gradient that is all but zero.
  expect(Math.abs(correct("mnist", "fgsm", 64) - attacked!.correct)).toBeLessThanOrEqual(3);
  expect(correct("mnist", "noise", 64)).toBeGreaterThan(attacked!.correct);
  expect(correct("mnist-robust", "fgsm", 64)).toBeGreaterThan(0.85 * digits.length);
});
