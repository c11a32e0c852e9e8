import { decodeImage, type Image } from "fgsm-wasm/worker";

const BLOCKED = "The camera is blocked. Allow it in the browser's settings for this page, or use a photo.";
const ABSENT = "No camera was found. Connect one, or use a photo.";
const INSECURE = "Browsers offer the camera only over HTTPS or on localhost. Open the page there, or use a photo.";
const BUSY = "The camera would not start. Close other programs that use it, or use a photo.";
const UNPLUGGED = "The camera was disconnected. Connect it and start it again, or use a photo.";

const REASONS: Record<string, string> = {
  NotAllowedError: BLOCKED,
  SecurityError: BLOCKED,
  NotFoundError: ABSENT,
  OverconstrainedError: ABSENT,
};

/** A video can announce a frame before it is readable, as the camera starts. This many in a row is a fault. */
const UNREADABLE_FRAMES = 10;

interface Frame {
  number: number;
  image: Promise<Image>;
}

/** A running camera. Every failure is an `Error` whose message can be shown as it is. */
export class Camera {
  /** Plays the stream. It need not be in the document. */
  readonly video = Object.assign(document.createElement("video"), { muted: true, playsInline: true });
  private ending = new AbortController();
  /** Aborts when the camera is closed or, with the reason to show, unplugged. */
  readonly ended = this.ending.signal;
  /** The ids of all the device's cameras. */
  private devices: string[] = [];
  private arrived = 0;
  private ahead?: Frame;
  private wake?: () => void;

  private constructor(private track: MediaStreamTrack) {
    this.video.srcObject = new MediaStream([track]);
    track.addEventListener("ended", () => this.end(new Error(UNPLUGGED)));
    this.watchFrames();
  }

  static async open(deviceId?: string): Promise<Camera> {
    if (!navigator.mediaDevices) throw new Error(INSECURE);
    let camera: Camera | undefined;
    try {
      const choice = deviceId ? { deviceId: { exact: deviceId } } : { facingMode: "environment" };
      const stream = await navigator.mediaDevices.getUserMedia({ video: { width: 640, height: 480, ...choice } });
      camera = new Camera(stream.getVideoTracks()[0] as MediaStreamTrack);
      const devices = await navigator.mediaDevices.enumerateDevices();
      camera.devices = devices.filter(({ kind }) => kind === "videoinput").map((device) => device.deviceId);
      await camera.video.play();
      return camera;
    } catch (cause) {
      camera?.close();
      throw new Error(REASONS[(cause as Error).name] ?? BUSY, { cause });
    }
  }

  /** The id of the next camera in turn, if there is more than one. */
  get other(): string | undefined {
    const own = this.devices.indexOf(this.track.getSettings().deviceId ?? "");
    return this.devices.length > 1 ? this.devices[(own + 1) % this.devices.length] : undefined;
  }

  /**
   * The newest frame that no earlier call has had. The one after it is read while the caller works on this one, and is
   * dropped if the caller takes so long that it is more than one frame old.
   */
  async nextFrame(signal: AbortSignal, tries = UNREADABLE_FRAMES): Promise<Image> {
    const stop = AbortSignal.any([signal, this.ended]);
    if (this.ahead && this.arrived > this.ahead.number + 1) this.ahead = this.read();
    while (!this.ahead && !stop.aborted) {
      await new Promise<void>((resolve) => {
        this.wake = stop.onabort = () => resolve();
      });
      stop.onabort = null;
    }
    stop.throwIfAborted();
    const { image } = this.ahead as Frame;
    this.ahead = undefined;
    return tries > 1 ? image.catch(() => this.nextFrame(signal, tries - 1)) : image;
  }

  close(): void {
    this.end();
  }

  private end(reason?: Error): void {
    this.track.stop();
    this.video.srcObject = null;
    this.ending.abort(reason);
  }

  private read(): Frame {
    const image = decodeImage(this.video);
    // A frame that is dropped has nobody to tell of its failure.
    image.catch(() => {});
    return { number: this.arrived, image };
  }

  private watchFrames(): void {
    this.video.requestVideoFrameCallback(() => {
      this.arrived++;
      this.ahead ??= this.read();
      this.wake?.();
      this.watchFrames();
    });
  }
}
