import { decodeImage } from "fgsm-wasm/worker";
import cifar10Index from "../../models/samples/cifar10.json";
import cifar10Url from "../../models/samples/cifar10.png?url";
import mnistIndex from "../../models/samples/mnist.json";
import mnistUrl from "../../models/samples/mnist.png?url";
import { cutSheet } from "../../models/samples/sheet.ts";
import { fetchBlob } from "./fetch-blob.ts";

export const SHEETS = {
  mnist: { url: mnistUrl, index: mnistIndex },
  cifar10: { url: cifar10Url, index: cifar10Index },
};

export type SheetName = keyof typeof SHEETS;
export type Sheet = ReturnType<typeof cutSheet>;

const loaded = new Map<SheetName, Promise<Sheet>>();

/** A data set's labelled samples, downloaded once. A failed download can be tried again. */
export function loadSheet(name: SheetName): Promise<Sheet> {
  const { url, index } = SHEETS[name];
  let sheet = loaded.get(name);
  if (!sheet) {
    sheet = fetchBlob(url).then(async (png) => cutSheet(await decodeImage(png), index));
    sheet.catch(() => loaded.delete(name));
    loaded.set(name, sheet);
  }
  return sheet;
}
