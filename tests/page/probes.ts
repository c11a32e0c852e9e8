// Lets a test see what a page does out of sight: the cameras that it opens, and the traffic of its workers.
import type { Page } from "playwright-core";

declare const tracks: MediaStreamTrack[];
declare const workerTraffic: { messages: number; calls: string[] };

type Visited = { page: Page };

/** Call this before the page is opened. */
export const installProbes = (page: Page) =>
  page.addInitScript(() => {
    const spied = { tracks: [] as MediaStreamTrack[], workerTraffic: { messages: 0, calls: [] as string[] } };
    Object.assign(window, spied);
    const { getUserMedia } = MediaDevices.prototype;
    MediaDevices.prototype.getUserMedia = async function (constraints) {
      const stream = await getUserMedia.call(this, constraints);
      spied.tracks.push(...stream.getTracks());
      return stream;
    };
    window.Worker = class extends Worker {
      constructor(...args: ConstructorParameters<typeof Worker>) {
        super(...args);
        this.addEventListener("message", () => spied.workerTraffic.messages++);
      }
      // birpc names the function that it calls in `m`.
      override postMessage(message: { m?: string }, transfer?: unknown) {
        if (message.m) spied.workerTraffic.calls.push(message.m);
        super.postMessage(message, transfer as Transferable[]);
      }
    };
  });

export const trackStates = ({ page }: Visited) => page.evaluate(() => tracks.map((track) => track.readyState));

/** How many models the workers have been asked to open, and how many to free. */
export const modelCalls = ({ page }: Visited) =>
  page.evaluate(() => ({
    opened: workerTraffic.calls.filter((call) => call === "open").length,
    freed: workerTraffic.calls.filter((call) => call === "dispose").length,
  }));

/** Automation keeps every tab visible, so this plays the browser's part. */
export const setHidden = ({ page }: Visited, hidden: boolean) =>
  page.evaluate((hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, hidden);

/** How many messages the workers send while the screen is painted 60 times. */
export const workOverFrames = ({ page }: Visited) =>
  page.evaluate(async () => {
    const before = workerTraffic.messages;
    for (let frame = 0; frame < 60; frame++) await new Promise(requestAnimationFrame);
    return workerTraffic.messages - before;
  });
