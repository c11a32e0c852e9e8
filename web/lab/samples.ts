import type { Example, Image } from "fgsm-wasm";
import { decodeImage } from "fgsm-wasm/worker";
import type { ModelEntry } from "../parts/catalogue.ts";
import { fetchBlob } from "../parts/fetch-blob.ts";
import { photos } from "../parts/photos.ts";
import { loadSheet, SHEETS } from "../parts/sheets.ts";

export type SampleSet = ModelEntry["samples"];

export interface Sample {
  /** Its name in a link: a photo's file name, or a place in the test set. */
  id: string;
  description: string;
  credit: string;
  licenceUrl?: string;
  /** A URL, or the pixels themselves. */
  thumbnail: string | Image;
  load(): Promise<Image>;
}

/** How many tiles of a sheet the picker shows. */
const TILES = 8;

/** The page opens on this photo: its wrong answer is far from the right one, at every epsilon on the slider. */
const OPENING = "stream.jpg";

const photoSamples = photos
  .toSorted((a, b) => Number(b.file === OPENING) - Number(a.file === OPENING))
  .map(({ file, url, description, author, licence, licenceUrl }) => ({
    id: file.replace(/\.\w+$/, ""),
    description,
    credit: `Photo by ${author}, ${licence}`,
    licenceUrl,
    thumbnail: url,
    load: async () => decodeImage(await fetchBlob(url)),
  }));

/** The samples to choose from. A link may ask for any tile of a sheet, which is then among them. */
export async function loadSamples(set: SampleSet, wanted?: string): Promise<Sample[]> {
  if (set === "photos") return photoSamples;
  const { test } = await loadSheet(set);
  const tiles = test.map((tile, place) => ({ ...tile, place }));
  const varied = tiles.filter(({ label, place }) => test.findIndex((tile) => tile.label === label) === place);
  const linked = tiles.filter((tile) => String(tile.place) === wanted && !varied.slice(0, TILES).includes(tile));
  return [...varied.slice(0, TILES - linked.length), ...linked].map(({ image, label, place }) => ({
    id: String(place),
    description: set === "mnist" ? `The digit ${label}` : `Test picture ${place}`,
    credit: SHEETS[set].index.credit,
    thumbnail: image,
    load: async () => image,
  }));
}

/** All the labelled samples that no bundled model was trained on. */
export async function loadExamples(set: SampleSet): Promise<Example[]> {
  if (set !== "photos") return (await loadSheet(set)).test;
  return Promise.all(photos.map(async ({ url, label }) => ({ image: await fetchBlob(url), label })));
}
