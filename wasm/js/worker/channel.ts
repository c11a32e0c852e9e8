import { type BirpcReturn, createBirpc } from "birpc";
import { type ErrorCode, FgsmError } from "../errors.ts";

/** One end of a worker: a browser's `Worker` or global scope, or Node's `Worker` or `parentPort`. */
export interface Port {
  postMessage(message: unknown, transfer: Transferable[]): void;
  addEventListener?(type: "message", listener: (event: MessageEvent) => void): void;
  on?(type: "message", listener: (message: unknown) => void): void;
}

/** birpc's message: arguments, a result or an error. */
interface Message {
  a?: unknown[];
  r?: unknown;
  e?: unknown;
  failure?: { code: ErrorCode; message: string };
}

const moves = new WeakMap<object, Transferable[]>();

/** Marks an argument or a result, so that `parts` of it move to the other thread without a copy. */
export function moving<Value extends object>(value: Value, parts: Transferable[]): Value {
  moves.set(value, parts);
  return value;
}

/** Calls in both directions over one port, so that a call's progress reports arrive before its result. */
export function openChannel<Remote extends object>(port: Port, functions: object): BirpcReturn<Remote, object> {
  return createBirpc<Remote, object>(functions, {
    timeout: -1,
    post(message: Message) {
      const parts = (message.a ?? [message.r]).flatMap((value) => moves.get(value as object) ?? []);
      port.postMessage(message, parts);
    },
    on(listener) {
      if (port.on) port.on("message", listener);
      else port.addEventListener?.("message", ({ data }) => listener(data));
    },
    // A cloned error loses its class and its code.
    serialize(message: Message): Message {
      const { e } = message;
      return e instanceof FgsmError ? { ...message, e: true, failure: { code: e.code, message: e.message } } : message;
    },
    deserialize(message: Message): Message {
      const { failure } = message;
      return failure ? { ...message, e: new FgsmError(failure.code, failure.message) } : message;
    },
  });
}
