import { untilAborted } from "./abort.ts";
import { FgsmError } from "./errors.ts";

export const disposedError = (): FgsmError =>
  new FgsmError("disposed", "This model has been disposed. Load it again with loadModel.");

/** Runs the jobs on one wasm object one after another, and frees the object only when no job is using it. */
export class Turns {
  readonly #waiting: (() => void)[] = [];
  #busy = false;
  #disposed = false;
  readonly #free: () => void;

  constructor(free: () => void) {
    this.#free = free;
  }

  /** Throws if the work should stop. A job that awaits calls this each time it resumes. */
  check(signal?: AbortSignal): void {
    if (this.#disposed) throw disposedError();
    signal?.throwIfAborted();
  }

  /** Starts `job` now if nothing is running, and otherwise after all earlier jobs. */
  run<Result>(job: () => Result | Promise<Result>, signal?: AbortSignal): Promise<Result> {
    // A job that is aborted while it waits rejects at once, and gives up its turn when that comes.
    return this.#busy ? untilAborted(signal, () => this.#take(job, signal)) : this.#take(job, signal);
  }

  async #take<Result>(job: () => Result | Promise<Result>, signal?: AbortSignal): Promise<Result> {
    this.check(signal);
    if (this.#busy) await new Promise<void>((start) => this.#waiting.push(start));
    this.#busy = true;
    try {
      this.check(signal);
      const result = job();
      return result instanceof Promise ? await result : result;
    } finally {
      const next = this.#waiting.shift();
      this.#busy = next !== undefined;
      if (next) next();
      else if (this.#disposed) this.#free();
    }
  }

  dispose(): void {
    if (this.#disposed) return;
    this.#disposed = true;
    if (!this.#busy) this.#free();
  }
}
