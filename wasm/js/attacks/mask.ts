import { FgsmError, invalidOption } from "../errors.ts";
import { channelsOf, type Image, isImage, sizeOf } from "../images/image.ts";
import type { LoadedModel } from "../loaded-model.ts";
import type { Mask } from "./types.ts";

/** A copy of a caller's mask, as zeros and ones. An image keeps its size. */
export type Region = Float32Array | Image;

function regionOfImage(mask: Image): Image {
  const { width, height, channels } = sizeOf(mask);
  const data = new Float32Array(width * height);
  const green = channels === 1 ? 0 : 1;
  for (let pixel = 0, i = 0; pixel < data.length; pixel++, i += channels) {
    const painted = mask.data[i] || mask.data[i + green] || mask.data[i + 2 * green];
    if (painted && (channels < 4 || mask.data[i + 3])) data[pixel] = 1;
  }
  return { data, width, height };
}

export function regionOf(mask: Mask): Region {
  if (isImage(mask)) return regionOfImage(mask);
  if (!Array.isArray(mask) && !(ArrayBuffer.isView(mask) && "length" in mask)) {
    throw invalidOption("mask", "an array with one value per pixel, or an image", mask);
  }
  return Float32Array.from(mask as ArrayLike<unknown>, (value, index) => {
    if (typeof value !== "boolean" && !Number.isFinite(value)) throw invalidOption(`mask[${index}]`, "0 or 1", value);
    return value ? 1 : 0;
  });
}

/** One value for each pixel or channel value of `image`. A mask drawn on a photo is scaled and cropped with it. */
export function fitRegion(model: LoadedModel, region: Region, image: Image): Float32Array {
  const { width, height } = image;
  if (isImage(region)) {
    if (region.width === width && region.height === height) return region.data as Float32Array;
    if (width === model.input.width && height === model.input.height) {
      return Float32Array.from(model.fit(region).data, Math.round);
    }
  } else if (region.length === width * height || region.length === image.data.length) {
    return region;
  }
  const got = isImage(region) ? `${region.width} × ${region.height}` : `${region.length} values`;
  const expected = `one value per pixel of the attacked picture (${width} × ${height} × ${channelsOf(image)})`;
  const remedy = "Give a mask for a photo as { data, width, height }, at the photo's size";
  throw new FgsmError("invalid-option", `mask: expected ${expected}, got ${got}. ${remedy}.`);
}
