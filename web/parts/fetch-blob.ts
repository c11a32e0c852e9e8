/** Fetches one of the page's own files. */
export async function fetchBlob(url: string): Promise<Blob> {
  const response = await fetch(url).catch(() => undefined);
  if (!response?.ok) throw new Error("A sample could not be downloaded. Check the connection and try again.");
  return response.blob();
}
