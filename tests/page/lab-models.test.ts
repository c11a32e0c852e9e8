import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { decodeImage, encodePng } from "fgsm-wasm";
import Papa from "papaparse";
import { expect, onTestFinished, test } from "vitest";
import index from "../../models/samples/mnist.json";
import { cutSheet } from "../../models/samples/sheet.ts";
import { type LabPage, readVerdict, useSite } from "./lab-page.ts";

declare const verdicts: string[];

const open = useSite();
const asFile = (name: string, content: string | Uint8Array) => ({ name, mimeType: "", buffer: Buffer.from(content) });
const testDigits = async () => cutSheet(await decodeImage(readFileSync("models/samples/mnist.png")), index).test;

/** The digit model as a stranger's file: its metadata is under a key that the library does not know. */
function modelWithoutMetadata() {
  const bytes = readFileSync("models/mnist/model.onnx");
  for (let at = bytes.indexOf("fgsm-wasm"); at >= 0; at = bytes.indexOf("fgsm-wasm")) bytes.write("elsewhere", at);
  return bytes;
}

async function loadOwn(lab: LabPage, model: ReturnType<typeof asFile>) {
  await lab.choose("Model", "file");
  await lab.field("Choose an ONNX file").setInputFiles(model);
  await lab.button("Load model").click();
}

test("fast switching never shows the result of a model that is no longer chosen", async () => {
  const photoModel = new EventTarget();
  const released = once(photoModel, "release");
  const lab = await open("?model=mnist", {
    prepare: (page) => page.route(/model-imagenet/, (route) => released.then(() => route.continue())),
  });
  const digitVerdict = await lab.verdict();
  // Notes the chosen model beside the verdict, every time that the verdict changes.
  await lab.lab.evaluate(({ shadowRoot }) => {
    const verdicts: string[] = [];
    Object.assign(window, { verdicts });
    const verdict = shadowRoot!.querySelector("fgsm-verdict")!.shadowRoot!;
    const note = () => verdicts.push(`${shadowRoot!.querySelector("select")!.value}: ${verdict.textContent}`);
    new MutationObserver(note).observe(verdict, { subtree: true, childList: true, characterData: true });
  });

  for (const name of ["imagenet", "cifar10", "mnist", "imagenet", "mnist-robust", "cifar10", "mnist"])
    await lab.choose("Model", name);
  photoModel.dispatchEvent(new Event("release"));
  expect(await lab.verdict()).toBe(digitVerdict);
  for (const name of ["cifar10", "imagenet", "mnist", "imagenet"]) await lab.choose("Model", name);
  expect(await lab.verdict()).toContain("saw valley");

  const shown = (await lab.page.evaluate(() => verdicts)).filter((verdict) => verdict.includes("saw"));
  expect(shown.length).toBeGreaterThan(1);
  for (const verdict of shown)
    expect(verdict).toMatch(/^(mnist(-robust)?: .* saw 7|cifar10: .* saw cat|imagenet: .* saw valley)/);
});

test("a model that fails to download says so, and can be tried again", async () => {
  const lab = await open("?model=cifar10", {
    prepare: (page) => page.route(/model-cifar10/, (route) => route.abort(), { times: 1 }),
    expected: /Failed to load resource/,
  });
  expect(await lab.verdict()).toBe("There is no result.");
  expect(await lab.alert()).toMatch(/download/i);
  await lab.button("Try again").click();
  expect(await lab.verdict()).toContain("saw cat");
});

test("a user's model needs its normalisation, and its labels and file names stay text", async () => {
  const lab = await open("?model=mnist");
  const bundled = readVerdict(await lab.verdict());
  await loadOwn(lab, asFile("notes.onnx", "These are notes, not a model."));
  expect(await lab.alert()).toMatch(/^notes\.onnx: \S/);
  expect(readVerdict(await lab.verdict())).toEqual(bundled);

  await loadOwn(lab, asFile("=1+1 <i>.onnx", modelWithoutMetadata()));
  await lab.lab.getByText("Choose the normalisation").waitFor();
  const labels = Array.from({ length: 10 }, (_, digit) => (digit === 7 ? '<img src=x>, "seven"' : `@SUM(${digit})`));
  await lab.field("Choose a labels file").setInputFiles(asFile("labels.txt", `\uFEFF${labels.join("\r\n")}\r\n`));
  await lab.choose("Normalisation", "none");
  await lab.button("Load model").click();
  await lab.sees(/seven/);
  expect(readVerdict(await lab.verdict())).toMatchObject({ before: labels[7], after: labels[Number(bundled.after)] });

  await lab.upload(asFile("-2+3<u>.png", await encodePng((await testDigits())[0]!.image)));
  await lab.lab.getByText("-2+3<u>.png").waitFor();
  await lab.verdict();
  expect(await lab.lab.locator("img, u, option i").count()).toBe(0);
  const [row] = Papa.parse<object>((await lab.download("Download CSV")).buffer.toString(), { header: true }).data;
  expect(row).toMatchObject({
    picture: "'-2+3<u>.png",
    model: "'=1+1 <i>.onnx",
    class_before: labels[7],
    class_after: `'@SUM(${bundled.after})`,
  });
});

test("a folder of labelled pictures gives a curve, and what was left out is named", async () => {
  const folder = join(mkdtempSync(join(tmpdir(), "fgsm-folder-")), "digits");
  onTestFinished(() => rmSync(dirname(folder), { recursive: true }));
  const write = (path: string, content: string | Uint8Array) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  };
  const digits = (await testDigits()).slice(0, 6);
  for (const [place, { image, label }] of digits.entries()) write(`${label}/${place}.png`, await encodePng(image));
  write("9/mislabelled.png", await encodePng(digits[0]!.image));
  write("letters/a.png", await encodePng(digits[0]!.image));
  write("7/cut.png", "not a picture");
  write("7/.DS_Store", "");

  const lab = await open("?model=mnist&open=accuracy");
  await lab.verdict();
  await lab.lab.getByText("Run on a folder").scrollIntoViewIfNeeded();
  await lab.field("Run on a folder").setInputFiles(folder);
  await lab.button("Download accuracy CSV").waitFor();
  const text = await lab.lab.locator("fgsm-accuracy").locator("tbody tr, p.muted").allInnerTexts();
  expect(text[0]).toMatch(/^0\/255\s+6 of 7/);
  expect(text).toContain("Left out, as no class has that name: letters.");
  expect(text).toContain("Left out, as unreadable: cut.png.");
});
