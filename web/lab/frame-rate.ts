const WINDOW_MS = 2000;

/** Counts the frames of the last two seconds. */
export class FrameRate {
  private times: number[] = [];

  tick(): void {
    const now = performance.now();
    this.times = [...this.times.filter((time) => now - time < WINDOW_MS), now];
  }

  /** Frames a second, once there are two to go by. */
  get value(): number | undefined {
    const span = (this.times.at(-1) ?? 0) - (this.times[0] ?? 0);
    return span > 0 ? (1000 * (this.times.length - 1)) / span : undefined;
  }
}
