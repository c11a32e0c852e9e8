import index from "../../models/samples/photos.json";

const urls = import.meta.glob<string>("../../models/samples/photos/*.jpg", {
  query: "?url",
  import: "default",
  eager: true,
});

/** The sample photos, with their credits. */
export const photos = index.map((photo) => ({
  ...photo,
  url: urls[`../../models/samples/photos/${photo.file}`] as string,
}));

export type Photo = (typeof photos)[number];
