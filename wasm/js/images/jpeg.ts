// JPEG in Node, which has no decoder of its own.
import readExif from "exif-reader";
import { decode as decodeJpeg } from "jpeg-js";
import { type Image, MAX_PIXELS } from "./image.ts";

function orientationOf(exif: Uint8Array | undefined): number {
  try {
    // jpeg-js leaves one byte of padding before the TIFF header.
    return (exif && readExif(Buffer.from(exif.subarray(1))).Image?.Orientation) ?? 1;
  } catch {
    // Browsers, too, show a photo with damaged EXIF data as it is stored.
    return 1;
  }
}

/** Turns an RGB image as EXIF orientations 2 to 8 ask. */
function upright(image: Image, orientation: number): Image {
  if (!(orientation >= 2 && orientation <= 8)) return image;
  const from = image.data;
  const [width, height] = orientation >= 5 ? [image.height, image.width] : [image.width, image.height];
  const column = [2, 3, 7, 8].includes(orientation) ? -3 : 3;
  const row = ([3, 4, 6, 7].includes(orientation) ? -3 : 3) * image.width;
  const corner = Math.max(0, -column) * (image.width - 1) + Math.max(0, -row) * (image.height - 1);
  const [right, down] = orientation >= 5 ? [row, column] : [column, row];
  const data = new Uint8ClampedArray(from.length);
  for (let y = 0, target = 0; y < height; y++) {
    for (let x = 0, source = corner + y * down; x < width; x++, source += right) {
      data[target++] = from[source] as number;
      data[target++] = from[source + 1] as number;
      data[target++] = from[source + 2] as number;
    }
  }
  return { data, width, height };
}

/** An Adobe segment whose last byte is 0 says that the channels are not YCbCr, which jpeg-js overlooks. */
function colourTransformOf(bytes: Uint8Array): false | undefined {
  const head = Buffer.from(bytes.subarray(0, 2 ** 20)).toString("latin1");
  return /\xff\xee\0.Adobe.{6}\0/s.test(head) ? false : undefined;
}

export function decode(bytes: Uint8Array): Image {
  const limits = { maxResolutionInMP: MAX_PIXELS / 1e6, maxMemoryUsageInMB: Number.POSITIVE_INFINITY };
  const decoded = decodeJpeg(bytes, {
    useTArray: true,
    formatAsRGBA: false,
    colorTransform: colourTransformOf(bytes),
    ...limits,
  });
  const { data, width, height, exifBuffer } = decoded as typeof decoded & { exifBuffer?: Uint8Array };
  return upright({ data: new Uint8ClampedArray(data.buffer), width, height }, orientationOf(exifBuffer));
}
