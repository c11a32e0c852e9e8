import { describe, expect, test } from "vitest";
import { EXPECTED, imageOf, largestDifference } from "../fixtures.ts";
import { ENTRIES, useSite } from "./site.ts";

const open = useSite();

describe.each(ENTRIES)("decodeImage of the %s entry", (entry) => {
  test("every format and orientation gives Pillow's pixels, under a strict policy", async () => {
    const { page } = await open({ csp: "default-src 'self'; worker-src blob:" });
    for (const [name, record] of Object.entries(EXPECTED)) {
      const { data, width, height } = await page.evaluate(
        async ({ entry, name }) => {
          const image = entries[entry].toRgba(await entries[entry].decodeImage(`images/${name}`));
          return { ...image, data: [...image.data] };
        },
        { entry, name },
      );
      // Lossy decoders round differently, and 16 bits may be cut to 8 or rounded.
      const tolerance = /jpg|avif/.test(name) ? 3 : Number(name.includes("-16"));
      expect([width, height], name).toEqual([record.width, record.height]);
      expect(largestDifference(data, imageOf(record).data), name).toBeLessThanOrEqual(tolerance);
    }
  });

  test("an img, a canvas, a bitmap, a video, its frame and ImageData give the same picture", async () => {
    const { page } = await open();
    const pictures = await page.evaluate(async (entry) => {
      const { decodeImage } = entries[entry];
      const img = Object.assign(document.createElement("img"), { src: "images/photo.bmp" });
      const whileLoading = await decodeImage(img);
      const canvas = Object.assign(document.createElement("canvas"), { width: 12, height: 8 });
      const context = canvas.getContext("2d")!;
      const video = Object.assign(document.createElement("video"), { muted: true, srcObject: canvas.captureStream() });
      const painting = setInterval(() => context.drawImage(img, 0, 0), 10);
      context.drawImage(img, 0, 0);
      await video.play();
      await new Promise((resolve) => video.requestVideoFrameCallback(resolve));
      clearInterval(painting);
      const bitmap = await createImageBitmap(canvas);
      const frame = new VideoFrame(canvas, { timestamp: 0 });
      const exact = [img, canvas, bitmap, bitmap, frame, context.getImageData(0, 0, 12, 8)];
      const images = [await decodeImage(video), whileLoading];
      for (const source of exact) images.push(await decodeImage(source));
      frame.close();
      return images.map(({ data }) => [...data]);
    }, entry);
    const [video, ...stills] = pictures;
    const expected = [...imageOf(EXPECTED["photo.bmp"]!).data];
    for (const still of stills) expect(still).toEqual(expected);
    // Video keeps one colour for four pixels, and neighbours here differ by up to 26 levels.
    expect(largestDifference(video!, expected)).toBeLessThan(26);
  });

  test("PNG stays exact where a canvas cannot be read", async () => {
    const { page } = await open();
    const data = [200, 100, 50, 1, 9, 8, 7, 0];
    const decoded = await page.evaluate(
      async ({ entry, data }) => {
        Object.assign(globalThis, { OffscreenCanvas: undefined, createImageBitmap: undefined });
        const { decodeImage, encodePng } = entries[entry];
        return [...(await decodeImage(await encodePng(new ImageData(Uint8ClampedArray.from(data), 2)))).data];
      },
      { entry, data },
    );
    expect(decoded).toEqual(data);
  });

  test("HEIC, a cut JPEG, a missing file and a video that has not started each name their cause", async () => {
    const { page } = await open();
    const failures = await page.evaluate(async (entry) => {
      const { decodeImage, FgsmError } = entries[entry];
      const cut = (await (await fetch("images/orientation-1.jpg")).blob()).slice(0, -30);
      const sources = ["images/photo.heic", cut, "images/absent.png", document.createElement("video"), {} as Blob];
      const explain = (error: unknown) => error instanceof FgsmError && `${error.code} ${error.message}`;
      return Promise.all(sources.map((source) => decodeImage(source).then(() => "decoded", explain)));
    }, entry);
    const expected = [
      /^unsupported-image .*HEIC.*Convert/,
      /^invalid-image .*JPEG file is cut short/,
      /^download-failed .*HTTP 404/,
      /^invalid-image .*Wait until it has loaded/,
      /^invalid-image .*expected \{ data, width, height \}/,
    ];
    expect(failures).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
  });

  test("a codec that failed to download can be tried again", async () => {
    const { page } = await open();
    const decode = () =>
      page.evaluate(
        (entry) =>
          entries[entry].decodeImage("images/rgb-8.png").then(
            ({ width }) => width,
            ({ code }) => code,
          ),
        entry,
      );
    await page.route("**/*.js*", (route) => route.abort());
    expect(await decode()).toBe("download-failed");
    await page.unrouteAll();
    expect(await decode()).toBe(11);
  });
});
