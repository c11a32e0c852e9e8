import { FgsmError, messageOf } from "../errors.ts";
import { readStream } from "../files/stream.ts";

const failures = new Map<string, number>();
const retries = new Map<string, Promise<unknown>>();

/** Many browsers never fetch an address again once its import has failed, so a later try asks under a new one. */
function importAgain(error: unknown): Promise<unknown> {
  const address = /dynamically imported module: (https?:\S+)$/.exec(messageOf(error))?.[1];
  if (!address) throw error;
  const earlier = failures.get(address) ?? 0;
  failures.set(address, earlier + 1);
  if (earlier === 0) throw error;
  const url = new URL(address);
  url.searchParams.set("retry", String(earlier));
  return shared(retries, address, () => import(/* @vite-ignore */ /* webpackIgnore: true */ url.href));
}

/** Runs a dynamic import of a part of this package. */
export async function importChunk<Chunk>(what: string, load: () => Promise<Chunk>): Promise<Chunk> {
  try {
    return (await load().catch(importAgain)) as Chunk;
  } catch (cause) {
    const message = `Could not download ${what} (${messageOf(cause)}). Check the connection and try again.`;
    throw new FgsmError("download-failed", message, { cause });
  }
}

function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const native = Uint8Array as { fromBase64?(text: string): Uint8Array<ArrayBuffer> };
  if (native.fromBase64) return native.fromBase64(text);
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

/** The bytes that a chunk holds as gzip in base64. */
export function unpack(packed: string): Promise<Uint8Array<ArrayBuffer>> {
  const { readable, writable } = new DecompressionStream("gzip");
  const writer = writable.getWriter();
  // A failure to write also fails the reading side, which reports it.
  Promise.all([writer.write(fromBase64(packed)), writer.close()]).catch(() => {});
  return readStream(readable);
}

/** Shares one `load` per key between callers. A failure is forgotten, so that the next call tries again. */
export function shared<Key, Value>(cache: Map<Key, Promise<Value>>, key: Key, load: () => Promise<Value>) {
  let value = cache.get(key);
  if (!value) {
    value = load();
    cache.set(key, value);
    value.catch(() => cache.delete(key));
  }
  return value;
}
