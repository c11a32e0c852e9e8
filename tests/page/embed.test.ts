import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "vitest";
import { useHost } from "./embed-page.ts";
import { modelCalls, workOverFrames } from "./probes.ts";

const open = useHost();
const digitDemo = (id = "demo", more = "") => `<fgsm-demo id="${id}" model="mnist" src="7.png" ${more}></fgsm-demo>`;
const downloaded = (kind: RegExp) => open.setup.cdn.requests.flatMap((path) => kind.exec(path)?.[1] ?? []);
const MODEL_CHUNK = /\/model-(imagenet|cifar10|mnist-robust|mnist)-/;

test("one module script from another origin and one element fool the photo model", async () => {
  const host = await open('<fgsm-demo id="demo" model="imagenet" src="stream.jpg" epsilon="0.016" webcam></fgsm-demo>');
  const { outcome } = await host.settled();
  expect(outcome).toMatchObject({ before: "valley", success: true, method: "fgsm", levels: 4, width: 224 });
  const verdict = await host.demo().getByRole("status").innerText();
  expect(verdict).toMatch(/^Fooled: the model saw valley/);
  expect(verdict).toContain(`now sees ${outcome!.after}`);
  expect(await host.page.evaluate(() => document.querySelector("fgsm-demo")!.result?.after.label)).toBe(outcome!.after);
  expect(downloaded(MODEL_CHUNK)).toEqual(["imagenet"]);
});

test("a classic script does the same, and a second copy of the script is harmless", async () => {
  const host = await open(`${digitDemo()}<script type="module" src="${open.setup.cdn.url}embed.js?again"></script>`, {
    classic: true,
  });
  expect((await host.settled()).outcome).toMatchObject({ before: "7", levels: 64 });
  expect(await host.heard()).toHaveLength(1);
  expect(downloaded(MODEL_CHUNK)).toEqual(["mnist"]);
  expect(downloaded(/\/(training)/)).toEqual([]);
});

test("demos share one model, which is freed with the last of them and not when one is moved", async () => {
  const host = await open(digitDemo("first") + digitDemo("second"), { viewport: { width: 1000, height: 2000 } });
  await Promise.all([host.settled("first"), host.settled("second")]);
  await host.remove("first");
  await host.demo("second").evaluate((demo) => document.body.prepend(demo));
  await host.settled("second");
  expect(await modelCalls(host)).toEqual({ opened: 1, freed: 0 });

  const second = await host.demo("second").elementHandle();
  await host.remove("second");
  await expect.poll(() => modelCalls(host)).toEqual({ opened: 1, freed: 1 });

  await Promise.all([host.results(1), second!.evaluate((demo) => document.body.append(demo))]);
  expect(await modelCalls(host)).toEqual({ opened: 2, freed: 1 });
});

test("a demo off screen downloads nothing and puts off its work until it is seen", async () => {
  const host = await open(digitDemo(), { css: "h1 { height: 5000px }" });
  await host.page.locator("#demo[aria-busy]").waitFor();
  expect(await workOverFrames(host)).toBe(0);
  expect(downloaded(MODEL_CHUNK)).toEqual([]);
  expect(downloaded(/\/(core)-/)).toEqual([]);

  await host.demo().scrollIntoViewIfNeeded();
  expect((await host.settled()).outcome?.before).toBe("7");

  await host.page.evaluate(() => scrollTo(0, 0));
  await workOverFrames(host);
  await host.demo().evaluate((demo) => demo.setAttribute("src", "2.png"));
  expect(await workOverFrames(host)).toBe(0);
  await host.demo().scrollIntoViewIfNeeded();
  expect((await host.settled()).outcome?.before).toBe("2");
});

test("the demo follows its attributes", async () => {
  const host = await open(digitDemo("demo", 'epsilon="0"'));
  expect((await host.settled()).outcome).toMatchObject({ before: "7", success: false, levels: 0 });
  expect((await host.set({ epsilon: "77/255" })).outcome).toMatchObject({ success: true, levels: 77 });
  expect((await host.set({ src: "2.png" })).outcome?.before).toBe("2");
  expect((await host.set({ method: "pgd", steps: "40", target: "8" })).outcome).toMatchObject({
    method: "pgd",
    after: "8",
  });

  const minimal = await host.set({ method: "deepfool", steps: null, target: null, epsilon: null });
  expect(minimal.outcome).toMatchObject({ method: "deepfool", success: true });
  expect(await host.demo().getByRole("slider").count()).toBe(0);

  expect((await host.set({ model: "cifar10", src: "stream.jpg", method: null })).outcome?.width).toBe(32);
  expect(await modelCalls(host)).toEqual({ opened: 2, freed: 1 });
});

test("a model that is replaced while it loads never shows a result, and is freed", async () => {
  let arrive = () => {};
  const gate = new Promise<void>((resolve) => {
    arrive = resolve;
  });
  const host = await open('<fgsm-demo id="demo" model="cifar10" src="7.png"></fgsm-demo>', {
    prepare: (page) => page.route(/model-cifar10/, (route) => gate.then(() => route.continue())),
  });
  await host.demo().getByText("Loading the model").waitFor();
  await workOverFrames(host);
  await host.set({ model: "mnist" });
  arrive();
  await expect.poll(() => modelCalls(host), { timeout: 60_000 }).toEqual({ opened: 2, freed: 1 });
  expect((await host.heard()).map(({ outcome }) => outcome?.width)).toEqual([28]);
});

test("the reader can move epsilon by keyboard and choose a picture, and a new attribute overrules them", async () => {
  const host = await open('<fgsm-demo id="demo" model="mnist" epsilon="10/255"></fgsm-demo>');
  await host.demo().getByText("Choose a picture to attack.").waitFor();
  await host.demo().getByLabel("Choose a picture").setInputFiles(join(open.setup.folder, "2.png"));
  expect((await host.settled()).outcome).toMatchObject({ before: "2", levels: 10 });
  await host.demo().getByRole("slider").press("ArrowRight");
  expect((await host.settled()).outcome?.levels).toBe(11);
  expect((await host.set({ epsilon: "20/255", src: "7.png" })).outcome).toMatchObject({ before: "7", levels: 20 });
});

test("a reader's file that is no picture gives an error and loses nothing", async () => {
  const host = await open(digitDemo());
  await host.settled();
  await host.demo().getByLabel("Choose a picture").setInputFiles(join(open.setup.folder, "broken.png"));
  expect((await host.settled()).failure?.code).toBe("invalid-image");
  expect(await host.demo().getByRole("status").innerText()).toContain("saw 7");
  await host.demo().getByRole("slider").press("Home");
  expect((await host.settled()).outcome).toMatchObject({ before: "7", levels: 0 });
  expect(await host.demo().getByRole("alert").count()).toBe(0);
});

test("an ONNX file loads by its address, with labels that stay text", async () => {
  const names = ["nought", "one", "two", "three", "four", "five", "six", "<b>seven</b>", "eight", "nine"];
  writeFileSync(join(open.setup.folder, "labels.txt"), names.join("\n"));
  const host = await open('<fgsm-demo id="demo" model="digits.onnx" labels="labels.txt" src="7.png"></fgsm-demo>');
  expect((await host.settled()).outcome?.before).toBe("<b>seven</b>");
  expect(await host.demo().getByRole("status").innerText()).toContain("saw <b>seven</b>");
  expect(downloaded(MODEL_CHUNK)).toEqual([]);

  const letters = { labels: JSON.stringify([..."abcdefghij"]), method: "pgd", epsilon: "0.4", target: "3" };
  expect((await host.set(letters)).outcome).toMatchObject({ before: "h", after: "d" });
  expect((await host.set({ normalize: '{"mean": 0, "std": 0}' })).failure?.message).toContain("std");
});

test("each mistake gives an error event and a message in place of the result, and can be put right", async () => {
  const host = await open(digitDemo(), { expected: /404/ });
  await host.settled();
  const mistakes: [name: string, value: string, code: string, message: RegExp][] = [
    ["epsilon", "lots", "invalid-option", /^epsilon: expected a number, got "lots"/],
    ["epsilon", "-1", "invalid-option", /^epsilon/],
    ["method", "magic", "invalid-option", /^method/],
    ["target", "gibbon", "invalid-option", /^target/],
    ["src", "broken.png", "invalid-image", /./],
    ["src", "missing.png", "download-failed", /missing\.png/],
    ["model", "imagnet", "invalid-option", /^model: expected imagenet/],
    ["model", "7.png", "invalid-model", /ONNX/],
    ["labels", "[oops", "invalid-option", /^labels/],
  ];
  for (const [name, value, code, message] of mistakes) {
    const right = await host.demo().getAttribute(name);
    const { failure } = await host.set({ [name]: value });
    expect(failure, `${name}="${value}"`).toEqual({ code, message: expect.stringMatching(message) });
    expect(await host.demo().getByRole("alert").textContent()).toBe(failure!.message);
    expect(await host.demo().getByRole("status").innerText()).toBe("");
    expect((await host.set({ [name]: right })).outcome?.before).toBe("7");
  }
});

test("a failed download can be tried again", async () => {
  const host = await open('<fgsm-demo id="demo" model="late.onnx" src="7.png"></fgsm-demo>', { expected: /404/ });
  expect((await host.settled()).failure?.code).toBe("download-failed");
  copyFileSync(join(open.setup.folder, "digits.onnx"), join(open.setup.folder, "late.onnx"));
  await host.button("Try again").click();
  expect((await host.settled()).outcome?.before).toBe("7");
});

test("the page's own properties, parts and colour scheme theme the demo", async () => {
  const css = `#themed { --fgsm-paper: rgb(1, 2, 3); --fgsm-clean: rgb(4, 5, 6) } #themed::part(classes) { display: none }
    #dark { color-scheme: dark }`;
  const host = await open(digitDemo() + digitDemo("themed") + digitDemo("dark"), {
    css,
    colorScheme: "dark",
    viewport: { width: 1000, height: 3000 },
  });
  const look = async (id: string) => {
    await host.settled(id);
    const demo = host.demo(id);
    return {
      paper: await demo.evaluate((element) => getComputedStyle(element).backgroundColor),
      clean: await demo
        .locator("[role=status] .clean")
        .first()
        .evaluate((element) => getComputedStyle(element).color),
      bars: await demo.getByRole("listitem").count(),
    };
  };
  expect(await look("themed")).toEqual({ paper: "rgb(1, 2, 3)", clean: "rgb(4, 5, 6)", bars: 0 });
  expect(await look("demo")).toMatchObject({ paper: expect.stringMatching(/^rgb\(2\d\d/), bars: 10 });
  expect((await look("dark")).paper).toMatch(/^rgb\(\d\d,/);
});

test("at 360 px axe finds nothing and nothing overflows, with a result and with an error", async () => {
  const host = await open(digitDemo("demo", "webcam") + digitDemo("wrong", 'epsilon="lots"'), {
    viewport: { width: 360, height: 2000 },
  });
  await Promise.all([host.settled(), host.settled("wrong")]);
  const { violations } = await new AxeBuilder({ page: host.page }).analyze();
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html)}`)).toEqual([]);
  expect(await host.page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});
