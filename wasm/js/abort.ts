import { invalidOption } from "./errors.ts";

/** Settles as `work` does, or rejects as soon as `signal` aborts. A result that comes too late goes to `discard`. */
export function untilAborted<Result>(
  signal: AbortSignal | undefined,
  work: () => Promise<Result>,
  discard?: (result: Result) => void,
): Promise<Result> {
  if (signal === undefined) return work();
  return new Promise((resolve, reject) => {
    if (typeof signal?.throwIfAborted !== "function") throw invalidOption("signal", "an AbortSignal", signal);
    signal.throwIfAborted();
    const abort = () => reject(signal.reason);
    signal.addEventListener("abort", abort);
    work()
      .then((result) => (signal.aborted ? discard?.(result) : resolve(result)), reject)
      .finally(() => signal.removeEventListener("abort", abort));
  });
}
