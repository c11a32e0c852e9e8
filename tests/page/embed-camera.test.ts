import { expect, test } from "vitest";
import { type HostVisit, useHost } from "./embed-page.ts";
import { fakeCameraArgs } from "./fake-camera.ts";
import { PATIENCE } from "./lab-page.ts";
import { modelCalls, setHidden, trackStates, workOverFrames } from "./probes.ts";

declare const tracks: MediaStreamTrack[];
declare const allowCamera: () => void;

const open = useHost(() => fakeCameraArgs("paintbrushes"));

async function openDemo(options?: HostVisit, model = "cifar10") {
  const host = await open(`<fgsm-demo id="demo" model="${model}" src="stream.jpg" webcam></fgsm-demo>`, options);
  await host.settled();
  return host;
}

async function openWithCamera(options?: HostVisit) {
  const host = await openDemo(options);
  await host.button("Use the camera").click();
  await host.results(2);
  return host;
}

test("the camera starts only when asked, and stopping it keeps its last frame", async () => {
  const host = await openDemo({}, "imagenet");
  expect(await trackStates(host)).toEqual([]);
  await host.button("Use the camera").click();
  await host.demo().getByRole("status").getByText("paintbrush").first().waitFor();
  await host.button("Stop the camera").click();
  expect((await host.settled()).outcome?.before).toBe("paintbrush");
  expect(await trackStates(host)).toEqual(["ended"]);
});

test("the camera's work stops off screen and in a hidden tab, and carries on afterwards", async () => {
  const host = await openWithCamera({ css: "main { height: 5000px }" });
  await host.page.evaluate(() => scrollTo(0, 4000));
  await expect.poll(() => workOverFrames(host), PATIENCE).toBe(0);
  await host.page.evaluate(() => scrollTo(0, 0));
  await host.results(2);
  await setHidden(host, true);
  await expect.poll(() => workOverFrames(host), PATIENCE).toBe(0);
  await setHidden(host, false);
  await host.results(2);
});

test("removing the element releases the camera and the model", async () => {
  const host = await openWithCamera();
  await host.remove();
  expect(await trackStates(host)).toEqual(["ended"]);
  await expect.poll(() => modelCalls(host)).toEqual({ opened: 1, freed: 1 });
});

test("removing the webcam attribute releases the camera and takes the button away", async () => {
  const host = await openWithCamera();
  await host.set({ webcam: null });
  expect(await trackStates(host)).toEqual(["ended"]);
  expect(await host.demo().getByText("camera").count()).toBe(0);
});

test("a camera that is allowed after the element has gone is closed at once", async () => {
  const host = await openDemo();
  await host.page.evaluate(() => {
    const { promise, resolve } = Promise.withResolvers<void>();
    const { getUserMedia } = MediaDevices.prototype;
    navigator.mediaDevices.getUserMedia = (wish) => promise.then(() => getUserMedia.call(navigator.mediaDevices, wish));
    Object.assign(window, { allowCamera: resolve });
  });
  await host.button("Use the camera").click();
  await host.remove();
  await host.page.evaluate(() => allowCamera());
  await expect.poll(() => trackStates(host), PATIENCE).toEqual(["ended"]);
});

test("a denied camera gives an error event and leaves the result", async () => {
  const host = await openDemo();
  await host.page.evaluate(() => {
    navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException("Denied", "NotAllowedError"));
  });
  await host.button("Use the camera").click();
  expect(await host.demo().getByRole("alert").innerText()).toContain("The camera is blocked");
  expect((await host.settled()).failure?.message).toContain("The camera is blocked");
  expect(await host.demo().getByRole("status").innerText()).toContain("the model saw");
});

test("an unplugged camera gives an error event, and can be started again", async () => {
  const host = await openWithCamera();
  await host.page.evaluate(() => tracks[0]!.dispatchEvent(new Event("ended")));
  expect(await host.demo().getByRole("alert").innerText()).toContain("The camera was disconnected");
  expect((await host.settled()).failure?.message).toContain("The camera was disconnected");
  await host.button("Use the camera").click();
  await host.results(2);
  expect(await trackStates(host)).toEqual(["ended", "live"]);
});
