import { nodeModule } from "../node.ts";
import { openChannel, type Port } from "./channel.ts";

/** Inside a worker: offers `functions` to the thread that started it, and gives that thread's. */
export const serve = <Remote extends object>(functions: object) =>
  openChannel<Remote>((nodeModule("worker_threads")?.parentPort ?? globalThis) as Port, functions);
