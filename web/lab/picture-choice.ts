import type { Image } from "fgsm-wasm";
import { decodeImage } from "fgsm-wasm/worker";
import type { ReactiveControllerHost } from "lit";
import { Camera } from "../parts/camera.ts";
import { messageOf } from "../parts/format.ts";
import { loadSamples, type Sample, type SampleSet } from "./samples.ts";

export interface Picture {
  kind: "sample" | "file" | "drawing" | "camera" | "frame";
  name: string;
  /** A blank drawing has none. */
  source?: Image | Camera;
  sample?: Sample;
}

/** The picture under attack. A choice that fails says why and leaves the picture before it in place. */
export class PictureChoice {
  picture?: Picture;
  samples: Sample[] = [];
  error?: string;
  private set?: SampleSet;
  /** Choices are numbered, so that a slow one never replaces a later one. */
  private asked = 0;
  private shown = 0;
  private choosing = 0;

  constructor(private host: ReactiveControllerHost) {}

  /** Whether a picture is on its way. */
  get busy(): boolean {
    return this.choosing > 0;
  }

  get camera(): Camera | undefined {
    return this.picture?.source instanceof Camera ? this.picture.source : undefined;
  }

  /** Offers another model's samples, and moves to one of them unless the picture is the user's own. */
  async offer(set: SampleSet, id?: string): Promise<void> {
    if (set === this.set && this.samples.length > 0) return;
    this.set = set;
    this.samples = [];
    const kind = this.picture?.kind ?? "sample";
    const listed = loadSamples(set, id).then((samples) => {
      if (set === this.set) this.samples = samples;
      this.host.requestUpdate();
      return samples;
    });
    if (kind === "sample" || (kind === "drawing" && set !== "mnist")) {
      this.show(undefined, ++this.asked);
      await this.choose(async () => {
        const samples = await listed;
        return pictureOf(samples.find((sample) => sample.id === id) ?? (samples[0] as Sample));
      });
    } else {
      await listed.catch((error) => this.report(error));
    }
  }

  useSample(sample: Sample): Promise<void> {
    return this.choose(() => pictureOf(sample));
  }

  useFile(file: File): Promise<void> {
    return this.choose(async () => ({ kind: "file", name: file.name, source: await decodeImage(file) }), file.name);
  }

  useDrawing(source?: Image): void {
    this.show({ kind: "drawing", name: "drawing", source }, ++this.asked);
  }

  useCamera(deviceId?: string): Promise<void> {
    return this.choose(async () => {
      const camera = await Camera.open(deviceId);
      camera.ended.addEventListener("abort", () => {
        if (camera === this.camera) void this.fallBack(camera.ended.reason);
      });
      return { kind: "camera", name: "camera", source: camera };
    });
  }

  async switchCamera(): Promise<void> {
    const other = this.camera?.other;
    // A phone opens one camera at a time.
    await this.freeze();
    await this.useCamera(other);
  }

  /** Keeps the camera's current frame, and turns the camera off. */
  async freeze(): Promise<void> {
    const { camera } = this;
    if (camera)
      await this.choose(async () => ({ kind: "frame", name: "camera", source: await decodeImage(camera.video) }));
  }

  report(error: unknown, about?: string): void {
    this.error = about ? `${about}: ${messageOf(error).replace(/^image: /, "")}` : messageOf(error);
    this.host.requestUpdate();
  }

  private async fallBack(reason: unknown): Promise<void> {
    this.show(undefined, ++this.asked);
    if (this.samples[0]) await this.useSample(this.samples[0]);
    this.report(reason);
  }

  private async choose(make: () => Promise<Picture>, about?: string): Promise<void> {
    const turn = ++this.asked;
    this.choosing++;
    this.host.requestUpdate();
    try {
      this.show(await make(), turn);
    } catch (error) {
      if (turn > this.shown) this.report(error, about);
    }
    this.choosing--;
    this.host.requestUpdate();
  }

  private show(picture: Picture | undefined, turn: number): void {
    let dropped = picture;
    if (turn > this.shown) {
      [dropped, this.picture] = [this.picture, picture];
      this.shown = turn;
      if (turn === this.asked) this.error = undefined;
      this.host.requestUpdate();
    }
    if (dropped?.source instanceof Camera) dropped.source.close();
  }
}

async function pictureOf(sample: Sample): Promise<Picture> {
  return { kind: "sample", name: `sample-${sample.id}`, source: await sample.load(), sample };
}
