/** What went wrong, for programs to branch on. The message names the cause and the remedy. */
export type ErrorCode =
  /** The file is not a well-formed ONNX model. */
  | "invalid-model"
  /** The model is well formed, but is no image classifier or uses operators that are not covered. */
  | "unsupported-model"
  /** The pixels do not fit the stated size, or the file is damaged or is no image. */
  | "invalid-image"
  /** The image's format cannot be decoded on this platform. */
  | "unsupported-image"
  | "invalid-option"
  /** The model's metadata does not say how to scale pixels, and `normalize` was not given. */
  | "normalize-required"
  | "invalid-labels"
  /** An input is past a stated limit, or memory ran out. */
  | "too-large"
  /** A NaN or an infinity was found in pixels, weights or results. */
  | "not-finite"
  /** A file or a part of the package could not be fetched or read. The call can be tried again. */
  | "download-failed"
  /** The host lacks or forbids something that is needed, such as WebAssembly SIMD or workers. */
  | "unsupported-platform"
  | "disposed";

/** Every failure of this package, except that an aborted call rejects with its signal's `reason`. */
export class FgsmError extends Error {
  override readonly name = "FgsmError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** A caller's value as a message shows it. */
export function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.length > 80 ? `${value.slice(0, 80)}…` : value);
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  if (Array.isArray(value)) return value.length > 6 ? `${value.length} values` : `[${value.map(describe).join(", ")}]`;
  const kind = value.constructor?.name ?? "Object";
  return kind === "Object" ? `{ ${Object.keys(value).slice(0, 6).join(", ")} }` : `an instance of ${kind}`;
}

/** The error for an option that is not what `expected` says. */
export const invalidOption = (name: string, expected: string, value: unknown): FgsmError =>
  new FgsmError("invalid-option", `${name}: expected ${expected}, got ${describe(value)}`);

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
