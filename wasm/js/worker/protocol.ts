import type { Model } from "../types.ts";

/** A model in the worker. */
export interface ModelRecord extends Pick<Model, "input" | "labels" | "simd" | "threads"> {
  id: number;
  methods: string[];
}

/** One call of a model's method. What cannot be cloned stays behind, and is reached by the call's `id`. */
export interface Call {
  id: number;
  model: number;
  method: string;
  /** The method's arguments, of which the last may be its options. */
  values: unknown[];
  /** The options that were functions. */
  callbacks: string[];
  /** Whether the options get a `signal`. */
  stoppable: boolean;
  /** Set if the first argument is a stream of examples, with their number if that is known. */
  examples?: { length?: number };
}

/** What the worker can ask of the caller's thread. */
export interface Caller {
  callback(call: number, name: string, values: unknown[]): void;
  /** The next few examples. None marks the end. */
  pull(call: number): Promise<unknown[]>;
}
