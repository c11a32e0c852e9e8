import type { BirpcReturn } from "birpc";
import { FgsmError, messageOf } from "../errors.ts";
import { nodeModule } from "../node.ts";
import { workerFailed } from "../runtime/instance.ts";
import { openChannel, type Port } from "./channel.ts";

interface Started {
  port: Port;
  /** Whether the worker should keep the process alive. */
  hold(busy: boolean): void;
}

/** A worker made from text starts after any bundler, from another origin, and from file://. */
function start(script: string, onError: (problem: string) => void): Started {
  const node = nodeModule("worker_threads");
  if (node) {
    const worker = new node.Worker(script, { eval: true, execArgv: [] });
    worker.on("error", (error) => onError(messageOf(error)));
    return { port: worker as Port, hold: (busy) => (busy ? worker.ref() : worker.unref()) };
  }
  const worker = new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })));
  worker.addEventListener("error", (event) => {
    worker.terminate();
    onError(event.message ?? "it was not allowed to start");
  });
  return { port: worker, hold() {} };
}

/** A worker that runs `script`, which calls `serve`. */
export class Thread<Remote extends object> {
  readonly #worker: Started;
  readonly #remote: BirpcReturn<Remote, object>;
  #calls = 0;
  #failure: FgsmError | undefined;

  /** The worker may call `functions`. `onFailure` hears that it is lost. */
  constructor(script: string, functions: object, onFailure: () => void) {
    try {
      this.#worker = start(script, (problem) => {
        this.#failure = workerFailed(problem);
        this.#remote.$close(this.#failure);
        onFailure();
      });
    } catch (error) {
      throw workerFailed(messageOf(error));
    }
    this.#remote = openChannel<Remote>(this.#worker.port, functions);
  }

  /** Makes a call. Its arguments are copied before this returns. */
  async ask<Result>(call: (remote: BirpcReturn<Remote, object>) => Promise<Result>): Promise<Result> {
    if (this.#failure) throw this.#failure;
    this.#worker.hold(++this.#calls > 0);
    try {
      return await call(this.#remote);
    } catch (error) {
      if ((error as Error)?.name !== "DataCloneError") throw error;
      throw new FgsmError("invalid-option", `An option cannot be sent to the worker: ${messageOf(error)}`);
    } finally {
      this.#worker.hold(--this.#calls > 0);
    }
  }

  /** Makes a call whose outcome does not matter. */
  tell(call: (remote: BirpcReturn<Remote, object>) => Promise<unknown>): void {
    this.ask(call).catch(() => {});
  }
}
