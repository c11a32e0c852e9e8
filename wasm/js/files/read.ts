import { FgsmError, invalidOption, messageOf } from "../errors.ts";
import { nodeModule } from "../node.ts";
import type { FileSource, LoadOptions } from "../types.ts";
import { readStream } from "./stream.ts";

type Bytes = Uint8Array<ArrayBuffer>;

export interface ReadOptions extends Pick<LoadOptions, "signal" | "onProgress"> {
  /** The file's role, which begins each message. */
  name: string;
  /** In bytes. A larger file is refused as soon as its size is known. */
  limit: number;
}

// By name, since an object from another frame is no instance of this realm's classes.
const kindOf = (value: unknown) => Object.prototype.toString.call(value).slice(8, -1);

const isLocation = (source: unknown): source is string | URL => typeof source === "string" || kindOf(source) === "URL";

export const isFile = (source: unknown): source is FileSource =>
  isLocation(source) || ArrayBuffer.isView(source) || /^(Blob|File|(Shared)?ArrayBuffer)$/.test(kindOf(source));

/** Where a file lies, if it was given by URL or path. */
export function locate(source: unknown): URL | undefined {
  if (!isLocation(source)) return undefined;
  const text = String(source);
  const node = nodeModule("url");
  // A one-letter scheme is a Windows drive.
  if (node && !/^[a-z][\w+.-]+:/i.test(text)) return node.pathToFileURL(text);
  try {
    return new URL(text, globalThis.document?.baseURI ?? globalThis.location?.href);
  } catch {
    throw invalidOption("URL", "an absolute URL", text);
  }
}

function checkSize(size: number, { name, limit }: ReadOptions): void {
  if (size <= limit) return;
  const mebibytes = (bytes: number) => `${Math.ceil(bytes / 2 ** 20)} MiB`;
  throw new FgsmError(
    "too-large",
    `${name}: ${mebibytes(size)} is over the limit of ${mebibytes(limit)}. Use a smaller file.`,
  );
}

async function readAt(url: URL, options: ReadOptions): Promise<Bytes> {
  const { signal, onProgress } = options;
  const files = url.protocol === "file:" && nodeModule("fs/promises");
  if (files) {
    checkSize((await files.stat(url)).size, options);
    const { buffer, byteOffset, length } = await files.readFile(url, { signal });
    return new Uint8Array(buffer, byteOffset, length);
  }
  const response = await fetch(url, { signal });
  if (!response.ok) {
    await response.body?.cancel();
    throw new Error(`HTTP ${response.status}`);
  }
  const stated = Number(response.headers.get("content-length"));
  const report = (loaded: number) => {
    checkSize(Math.max(loaded, stated), options);
    // The stated length of a compressed response is not the file's.
    const known = loaded <= stated && !response.headers.has("content-encoding");
    onProgress?.({ loaded, total: known ? stated : undefined });
  };
  return response.body ? readStream(response.body, report) : new Uint8Array();
}

/** A file's bytes, as a copy that later changes to `source` do not reach. */
export async function readFile(source: FileSource, options: ReadOptions): Promise<Bytes> {
  const { name, signal } = options;
  if (!isFile(source)) throw invalidOption(name, "a file's bytes, a Blob or a URL", source);
  const url = locate(source);
  try {
    if (url) return await readAt(url, options);
    if ("arrayBuffer" in (source as object)) {
      checkSize((source as Blob).size, options);
      return new Uint8Array(await (source as Blob).arrayBuffer());
    }
    const view = ArrayBuffer.isView(source) ? source : new DataView(source as ArrayBuffer);
    checkSize(view.byteLength, options);
    return new Uint8Array(view.buffer, view.byteOffset, view.byteLength).slice();
  } catch (cause) {
    signal?.throwIfAborted();
    if (cause instanceof FgsmError) throw cause;
    const where = url ? url.href.slice(0, 200) : "the file";
    const remedy = url?.protocol.startsWith("http")
      ? "Check the address, the connection and, for another origin, its CORS headers."
      : "Check that it is there and can be read.";
    throw new FgsmError("download-failed", `${name}: could not read ${where} (${messageOf(cause)}). ${remedy}`, {
      cause,
    });
  }
}
