import type { Turns } from "../turns.ts";

/** About one frame: a page stays alive, and an abort from a timer or another thread is seen soon. */
const SLICE_MS = 16;

/** A message, since browsers delay nested timers by 4 ms, and by a second in a hidden tab. */
function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(0);
  });
}

/** Cuts a long computation into slices, with the event loop running between them. */
export class Pacer {
  readonly #turns: Turns;
  readonly #signal: AbortSignal | undefined;
  #deadline = performance.now() + SLICE_MS;
  #paused = false;

  constructor(turns: Turns, signal: AbortSignal | undefined) {
    this.#turns = turns;
    this.#signal = signal;
  }

  /** Whether it is time to `pause`. Throws if the work has been aborted or its model disposed. */
  due(): boolean {
    this.#turns.check(this.#signal);
    return performance.now() > this.#deadline;
  }

  async pause(): Promise<void> {
    await nextTask();
    this.#turns.check(this.#signal);
    this.#deadline = performance.now() + SLICE_MS;
    this.#paused = true;
  }

  /** Whether there has been a pause since this was last asked, which is a good rate for reports of progress. */
  hasPaused(): boolean {
    const paused = this.#paused;
    this.#paused = false;
    return paused;
  }
}
