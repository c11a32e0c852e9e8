/** All of a stream's bytes. `onRead` hears the count so far, and stops the stream by throwing. */
export async function readStream(
  stream: ReadableStream<Uint8Array>,
  onRead?: (loaded: number) => void,
): Promise<Uint8Array<ArrayBuffer>> {
  const parts: Uint8Array[] = [];
  const reader = stream.getReader();
  let loaded = 0;
  try {
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      parts.push(part.value);
      loaded += part.value.length;
      onRead?.(loaded);
    }
  } catch (error) {
    reader.cancel().catch(() => {});
    throw error;
  }
  const bytes = new Uint8Array(loaded);
  for (const part of parts.reverse()) {
    loaded -= part.length;
    bytes.set(part, loaded);
  }
  return bytes;
}
