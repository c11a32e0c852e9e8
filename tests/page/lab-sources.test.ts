import { readFileSync } from "node:fs";
import { decodeImage, loadModel } from "fgsm-wasm";
import imagenet from "fgsm-wasm/models/imagenet";
import { expect, onTestFinished, test } from "vitest";
import { photoPath } from "./fake-camera.ts";
import { type LabPage, readVerdict, useSite } from "./lab-page.ts";

const open = useSite();

/** Sends a file to the page in a drop or a paste event. */
const send = ({ page }: LabPage, type: "drop" | "paste", path: string) =>
  page.evaluate(
    ([type, bytes]) => {
      const data = new DataTransfer();
      data.items.add(new File([new Uint8Array(bytes)], "sent.jpg", { type: "image/jpeg" }));
      const init = { bubbles: true, dataTransfer: data, clipboardData: data };
      document.body.dispatchEvent(type === "drop" ? new DragEvent(type, init) : new ClipboardEvent(type, init));
    },
    [type, [...readFileSync(path)]] as const,
  );

test("the page opens on a fooled photo, and takes samples, uploads, drops and pastes", async () => {
  const lab = await open();
  expect(await lab.verdict()).toMatch(/^Fooled: the model saw valley \(\d+\.\d%\) and now sees .+ \(\d+\.\d%\)\.$/);
  expect(await lab.lab.locator("fgsm-top-classes li").count()).toBe(10);

  await lab.button("Brushes wet with bright paint").click();
  expect(await lab.verdict()).toContain("saw paintbrush");
  await lab.upload(photoPath("tripod"));
  expect(await lab.verdict()).toContain("saw tripod");
  await send(lab, "drop", photoPath("mountains"));
  expect(await lab.verdict()).toContain("saw alp");
  await send(lab, "paste", photoPath("espresso"));
  expect(await lab.verdict()).toContain("saw espresso");
});

test("a downloaded PNG gives the same verdict when uploaded again, and in Node, at either size", async () => {
  const model = await loadModel(imagenet);
  onTestFinished(() => model.dispose());
  const lab = await open();
  const first = readVerdict(await lab.verdict());

  const small = await lab.download("Download PNG");
  const large = await lab.download(/^PNG at/);
  const [, largeClass, largePercent] = /sees (.+) \((\S+%)\)/.exec(await lab.lab.getByText("Saved at").innerText())!;

  await lab.upload(small);
  expect(readVerdict(await lab.verdict())).toMatchObject({ before: first.after, beforePercent: first.afterPercent });
  expect((await model.classify(small.buffer)).label).toBe(first.after);

  const { width, height } = await decodeImage(photoPath("stream"));
  expect(await decodeImage(large.buffer)).toMatchObject({ width, height });
  expect(largeClass).not.toBe("valley");
  await lab.upload(large);
  expect(readVerdict(await lab.verdict())).toMatchObject({ before: largeClass, beforePercent: largePercent });
});

test("a drawn digit is read, whether drawn by mouse or by keyboard", async () => {
  const lab = await open("?model=mnist");
  await lab.button("Draw a digit").click();
  const pad = lab.field("Drawing pad");
  const { x, y, width, height } = (await pad.boundingBox())!;
  const { mouse, keyboard } = lab.page;
  await mouse.move(x + 0.25 * width, y + 0.27 * height);
  await mouse.down();
  await mouse.move(x + 0.72 * width, y + 0.27 * height, { steps: 4 });
  await mouse.move(x + 0.45 * width, y + 0.86 * height, { steps: 4 });
  await mouse.up();
  expect(await lab.verdict()).toContain("saw 7");

  await lab.button("Clear").click();
  await pad.focus();
  for (const key of ["ArrowRight", "Space", ...Array(11).fill("ArrowUp"), "Space"]) await keyboard.press(key);
  expect(await lab.verdict()).toContain("saw 1");
});

test("a bad file in the middle of a run is explained, and the run goes on", async () => {
  const lab = await open("?method=pgd&steps=10000");
  const progress = lab.lab.getByRole("progressbar");
  const step = () => progress.evaluate((bar: HTMLProgressElement) => bar.value);
  await lab.lab.getByText(/^Step \d+ of/).waitFor();

  await lab.upload({ name: "<b>holiday.png", buffer: Buffer.from("<html>404 Not Found</html>") });
  expect(await lab.alert()).toMatch(/^<b>holiday\.png: \S/);
  const reached = await step();
  await expect.poll(step, { timeout: 90_000 }).toBeGreaterThan(reached);

  await lab.button("Stop").click();
  expect(await lab.verdict()).toMatch(/^Stopped after step \d+\.$/);
  await lab.choose("Attack", "fgsm");
  await lab.upload(photoPath("tripod"));
  expect(await lab.verdict()).toContain("saw tripod");
  expect(await lab.lab.getByRole("alert").count()).toBe(0);
});
