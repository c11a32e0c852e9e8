import { copyFileSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { root } from "../../wasm/toolchain/host.ts";

export const photoPath = (name: string) => join(root, "models/samples/photos", `${name}.jpg`);

/** Chromium's arguments for a camera that needs no permission and plays a sample photo of even width and height. */
export function fakeCameraArgs(photo = "paintbrushes"): string[] {
  // One JPEG is a Motion JPEG film of one frame, which Chromium loops at 30 frames a second.
  const film = join(mkdtempSync(join(tmpdir(), "fgsm-camera-")), "film.mjpeg");
  copyFileSync(photoPath(photo), film);
  return [
    "--use-fake-ui-for-media-stream",
    "--use-fake-device-for-media-stream",
    `--use-file-for-fake-video-capture=${film}`,
  ];
}
