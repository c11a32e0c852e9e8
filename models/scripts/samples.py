"""Writes models/samples/: the photos and the labelled sheets. Needs Debian's apt-get and dpkg."""

import json
import subprocess
from pathlib import Path

import labelled
import skimage.data
import torch
from paths import CACHE, SAMPLES
from PIL import Image

PHOTO_BOX = (512, 384)
WALLPAPERS = "lomiri-wallpapers-16.04"


def wallpaper(file: str) -> Image.Image:
    folder = CACHE / WALLPAPERS
    if not folder.exists():
        subprocess.run(["apt-get", "download", WALLPAPERS], cwd=CACHE, check=True)
        subprocess.run(["dpkg", "-x", next(CACHE.glob(f"{WALLPAPERS}_*.deb")), folder], check=True)
    return Image.open(folder / "usr/share/backgrounds" / file)


def scikit_image(file: str) -> Image.Image:
    return Image.open(Path(skimage.data.__file__).parent / file)


def write_photos() -> None:
    """Their labels and credits are in photos.json."""
    originals = {
        "espresso": scikit_image("coffee.png"),
        "paintbrushes": wallpaper("Picture_1A_by_freespace.jpg"),
        "mountains": wallpaper("picosdeeuropa_by_Aitzol_Berasategi.jpg"),
        "tripod": scikit_image("camera.png"),
        "stream": wallpaper("life_by_Aitzol_Berasategi.jpg"),
    }
    for name, original in originals.items():
        photo = original.convert("RGB")
        photo.thumbnail(PHOTO_BOX, Image.Resampling.LANCZOS)
        photo.info.clear()
        photo.save(SAMPLES / "photos" / f"{name}.jpg", quality=85, optimize=True)


def write_sheet(name: str, columns: int, train: labelled.Examples, test: labelled.Examples, credit: str) -> None:
    tiles = torch.cat([train.images, test.images])
    _, channels, size, _ = tiles.shape
    grid = tiles.reshape(-1, columns, channels, size, size).permute(0, 3, 1, 4, 2)
    sheet = grid.reshape(-1, columns * size, channels).squeeze(2)
    Image.fromarray(sheet.numpy()).save(SAMPLES / f"{name}.png", optimize=True)
    index = {
        "credit": credit,
        "size": size,
        "train": "".join(map(str, train.labels.tolist())),
        "test": "".join(map(str, test.labels.tolist())),
    }
    (SAMPLES / f"{name}.json").write_text(json.dumps(index, indent=2) + "\n")


if __name__ == "__main__":
    write_photos()
    write_sheet(
        "mnist",
        50,
        labelled.mnist("train")[:5000],
        labelled.mnist("test")[:1000],
        "MNIST, by Yann LeCun, Corinna Cortes and Christopher J. C. Burges",
    )
    cifar10 = labelled.cifar10("test")
    write_sheet(
        "cifar10",
        25,
        cifar10[:0],
        cifar10[:500],
        "CIFAR-10, by Alex Krizhevsky, Vinod Nair and Geoffrey Hinton",
    )
