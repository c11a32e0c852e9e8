"""Writes the image files in tests/fixtures/api/images, and the pixels that Pillow finds in them.

Needs numpy, Pillow, pillow-heif, pypng and timm.
"""

import base64
import json
from pathlib import Path

import numpy as np
import pillow_heif
import png
from PIL import Image, ImageOps
from timm.data.transforms_factory import transforms_imagenet_eval

FIXTURES = Path(__file__).parents[2] / "fixtures/api"
FOLDER = FIXTURES / "images"
RANDOM = np.random.default_rng(1)


def record(pixels):
    pixels = np.asarray(pixels, dtype=np.uint8)
    return {"width": pixels.shape[1], "height": pixels.shape[0], "data": base64.b64encode(pixels.tobytes()).decode()}


def write_png(name, planes, depth, **options):
    """The expected RGBA comes from pypng, because Pillow clips 16-bit grey."""
    rows = RANDOM.integers(0, 2**depth, (5, 11 * planes)).tolist()
    if options.pop("keyed", False):
        options["transparent"] = tuple(rows[0][:planes])
    grey = planes < 3 and "palette" not in options
    with (FOLDER / name).open("wb") as file:
        png.Writer(11, 5, bitdepth=depth, greyscale=grey, alpha=planes % 2 == 0, **options).write(file, rows)
    _, _, decoded, info = png.Reader(filename=FOLDER / name).asRGBA()
    levels = np.array([list(row) for row in decoded]) * 255 / (2 ** info["bitdepth"] - 1)
    return name, record(levels.round().reshape(5, 11, 4))


def png_files():
    for suffix, interlace in [("", False), ("-interlaced", True)]:
        for kind, planes, depths in [("grey", 1, [1, 4, 8, 16]), ("grey-alpha", 2, [8]), ("rgb", 3, [8, 16])]:
            for depth in depths:
                yield write_png(f"{kind}-{depth}{suffix}.png", planes, depth, interlace=interlace)
        yield write_png(f"rgba-8{suffix}.png", 4, 8, interlace=interlace)
        for depth, channels in [(2, 4), (8, 3)]:
            palette = [tuple(colour) for colour in RANDOM.integers(0, 256, (2**depth, channels)).tolist()]
            yield write_png(f"palette-{depth}{suffix}.png", 1, depth, palette=palette, interlace=interlace)
    yield write_png("rgb-keyed.png", 3, 8, keyed=True)
    yield write_png("rgba-gamma.png", 4, 8, gamma=1.0)


def photo_files():
    y, x = np.mgrid[:8, :12]
    photo = Image.fromarray(np.dstack([30 + 16 * x, 20 + 26 * y, 200 - 6 * x - 9 * y]).astype(np.uint8))
    jpeg = {"quality": 95, "subsampling": 0}
    files = {
        "progressive.jpg": (photo, {**jpeg, "progressive": True}),
        "cmyk.jpg": (photo.convert("CMYK"), jpeg),
        "rgb.jpg": (photo, {**jpeg, "keep_rgb": True}),
        "grey.jpg": (photo.convert("L"), jpeg),
        "photo.webp": (photo, {"lossless": True}),
        "photo.avif": (photo, {"quality": 100, "subsampling": "4:4:4"}),
        "photo.gif": (photo, {}),
        "photo.bmp": (photo, {}),
    }
    for orientation in range(1, 9):
        exif = Image.Exif()
        exif[0x0112] = orientation
        files[f"orientation-{orientation}.jpg"] = (photo, {**jpeg, "exif": exif})
    for name, (image, options) in files.items():
        image.save(FOLDER / name, **options)
        yield name, record(ImageOps.exif_transpose(Image.open(FOLDER / name)).convert("RGBA"))
    pillow_heif.from_pillow(photo).save(FOLDER / "photo.heic")


def pattern(width, height, channels):
    """The same as `pattern` in tests/api/fixtures.ts: sharp edges everywhere."""
    index = np.arange(width * height * channels, dtype=np.uint64)
    levels = (index * index % 251 + index // 7 % 2 * 128) % 256
    return Image.fromarray(levels.astype(np.uint8).reshape(height, width, channels).squeeze())


def resize_case(source, size, crop, name, mode="RGB"):
    image = pattern(*source)
    if image.mode == "RGBA":
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    image = image.convert(mode)
    if crop == "none":
        image = image.resize(size, Image.Resampling[name.upper()])
    elif image.size != size:
        for step in transforms_imagenet_eval(size[::-1], crop_pct=crop, interpolation=name).transforms[:2]:
            image = step(image)
    return {"source": source, "resize": {"crop": crop, "filter": name}, "expected": record(image)}


FOLDER.mkdir(parents=True, exist_ok=True)
(FIXTURES / "images.json").write_text(json.dumps(dict([*png_files(), *photo_files()]), indent=0) + "\n")
CASES = [
    resize_case((61, 43, 3), (14, 14), 0.875, "bicubic"),
    resize_case((43, 61, 3), (14, 14), 0.875, "bilinear"),
    resize_case((640, 480, 3), (12, 12), 0.95, "bicubic"),
    resize_case((30, 30, 3), (14, 14), 1, "bilinear"),
    resize_case((5, 7, 3), (14, 14), 0.9, "bicubic"),
    resize_case((900, 13, 3), (12, 12), 1, "bilinear"),
    resize_case((60, 40, 3), (12, 8), 1, "bicubic"),
    resize_case((61, 43, 3), (9, 15), "none", "bicubic"),
    resize_case((61, 43, 4), (12, 12), 1, "bilinear"),
    resize_case((61, 43, 1), (12, 12), 1, "bicubic"),
    resize_case((61, 43, 3), (12, 12), 1, "bilinear", "L"),
    resize_case((61, 43, 4), (12, 12), 0.875, "bicubic", "L"),
    resize_case((12, 12, 4), (12, 12), 0.875, "bicubic"),
    resize_case((12, 12, 3), (12, 12), 0.875, "bicubic", "L"),
]
(FIXTURES / "resize.json").write_text("[\n" + ",\n".join(map(json.dumps, CASES)) + "\n]\n")
