import { expect, onTestFinished, test } from "vitest";
import { launchBrowser } from "../support/browser.ts";
import { fakeCameraArgs, photoPath } from "./fake-camera.ts";
import { PATIENCE, useSite, visit } from "./lab-page.ts";
import { installProbes, setHidden, trackStates, workOverFrames } from "./probes.ts";

declare const tracks: MediaStreamTrack[];
declare let failuresLeft: number;

const open = useSite(() => fakeCameraArgs("paintbrushes"));

async function openWithCameras(query: string, ...args: string[]) {
  const browser = await launchBrowser({ args });
  onTestFinished(() => browser.close());
  return visit(browser, open.site.server.url + query, { prepare: installProbes });
}

test("the camera is attacked live, follows the slider, and is released by Freeze", async () => {
  const lab = await open("", { prepare: installProbes });
  await lab.button("Camera").click();
  await lab.sees(/^Fooled: the model saw paintbrush/);
  await lab.results(5);
  await lab.lab.getByText(/^Live, [\d.]+ frames a second/).waitFor();
  await lab.epsilon().fill("0");
  await lab.sees(/^Not fooled: the model saw paintbrush/);

  await lab.button("Freeze").click();
  await lab.lab.getByText("The smallest ε at which one step fools").waitFor();
  expect(await lab.verdict()).toContain("saw paintbrush");
  expect(await trackStates(lab)).toEqual(["ended"]);
});

test("a hidden tab stops the camera's work and a long attack, and both carry on when it returns", async () => {
  const lab = await open("", { prepare: installProbes });
  await lab.button("Camera").click();
  await lab.sees(/saw paintbrush/);
  await setHidden(lab, true);
  await expect.poll(() => workOverFrames(lab), PATIENCE).toBe(0);
  expect(await workOverFrames(lab)).toBe(0);
  await setHidden(lab, false);
  await lab.results(2);

  await lab.button("Freeze").click();
  await lab.choose("Attack", "pgd");
  await lab.unfold("More settings");
  await lab.field("Steps").fill("10000");
  await lab.field("Steps").press("Enter");
  await lab.lab.getByText(/^Step \d+ of at most 10000/).waitFor();
  await setHidden(lab, true);
  await expect.poll(() => workOverFrames(lab), { timeout: 30_000 }).toBe(0);
  await setHidden(lab, false);
  await expect.poll(() => workOverFrames(lab), PATIENCE).toBeGreaterThan(0);
});

test("an unplugged camera is reported, and the lab returns to a sample", async () => {
  const lab = await open("", { prepare: installProbes });
  await lab.button("Camera").click();
  await lab.sees(/saw paintbrush/);
  // What the browser does to a track whose device has gone.
  await lab.page.evaluate(() => {
    tracks[0]!.stop();
    tracks[0]!.dispatchEvent(new Event("ended"));
  });
  await lab.sees(/saw valley/);
  expect(await lab.alert()).toContain("The camera was disconnected");
  await lab.button("Camera").click();
  await lab.sees(/saw paintbrush/);
});

test("frames that cannot be read as the camera starts are skipped", async () => {
  const lab = await open("", { prepare: installProbes });
  await lab.sees(/saw valley/);
  await lab.page.evaluate(() => {
    const read = createImageBitmap.bind(window) as (...args: unknown[]) => Promise<ImageBitmap>;
    Object.assign(window, {
      failuresLeft: 3,
      createImageBitmap: (...args: unknown[]) =>
        args[0] instanceof HTMLVideoElement && failuresLeft-- > 0
          ? Promise.reject(new DOMException("The image source is not usable.", "InvalidStateError"))
          : read(...args),
    });
  });
  await lab.button("Camera").click();
  await lab.sees(/saw paintbrush/);
  expect(await lab.page.evaluate(() => failuresLeft)).toBeLessThan(0);
});

test("Switch camera moves to the other camera and releases the first", async () => {
  const lab = await openWithCameras(
    "?model=cifar10",
    "--use-fake-ui-for-media-stream",
    "--use-fake-device-for-media-stream=device-count=2",
  );
  await lab.button("Camera").click();
  await lab.button("Switch camera").click();
  await expect.poll(() => trackStates(lab), PATIENCE).toEqual(["ended", "live"]);
  const [first, second] = await lab.page.evaluate(() => tracks.map((track) => track.label));
  expect(second).not.toBe(first);
  await lab.results(3);
});

test.each([
  ["denied", "--use-fake-ui-for-media-stream=deny", 1, "The camera is blocked"],
  ["absent", "--use-fake-ui-for-media-stream", 0, "No camera was found"],
])("a camera that is %s is explained, and upload still works", async (_, permission, count, message) => {
  const lab = await openWithCameras("", permission, `--use-fake-device-for-media-stream=device-count=${count}`);
  await lab.button("Camera").click();
  expect(await lab.alert()).toContain(message);
  await lab.upload(photoPath("tripod"));
  expect(await lab.verdict()).toContain("saw tripod");
});
