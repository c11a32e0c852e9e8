"""Filters a corner of a photo with Pillow's libjpeg and with SciPy. See README.md."""

import io
from pathlib import Path

import numpy as np
from PIL import Image
from scipy import ndimage

HERE = Path(__file__).resolve().parent
PHOTO = HERE.parents[2] / "models" / "samples" / "photos" / "espresso.jpg"


def jpeg(pixels, quality):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "JPEG", quality=quality, subsampling="4:4:4")
    return np.asarray(Image.open(file))


def blur(pixels, sigma):
    smooth = ndimage.gaussian_filter(pixels.astype(np.float64), sigma, mode="nearest", axes=(0, 1))
    return smooth.round().astype(np.uint8)


def median(pixels, size):
    return ndimage.median_filter(pixels, size, mode="nearest", axes=(0, 1))


# Neither side is a multiple of JPEG's block or of the SIMD width.
photo = Image.open(PHOTO).resize((45, 29), Image.Resampling.BICUBIC)
for name, mode in (("colour", "RGB"), ("grey", "L")):
    pixels = np.asarray(photo.convert(mode))
    # The order is that of defences.test.ts.
    tiles = [pixels]
    tiles += [jpeg(pixels, quality) for quality in (10, 50, 75, 95)]
    tiles += [median(pixels, size) for size in (3, 5, 7)]
    tiles += [blur(pixels, sigma) for sigma in (0.5, 1, 9)]
    Image.fromarray(np.concatenate(tiles)).save(HERE / f"defences-{name}.png", optimize=True)
