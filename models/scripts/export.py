"""Writes models/<name>/model.onnx from the checkpoint, or from the pretrained weights."""

import argparse

import imagenet
import onnx_file
import torch
from paths import checkpoint_file, model_file
from recipes import RECIPES


def export_trained(name: str) -> None:
    recipe = RECIPES[name]
    network = recipe.network()
    network.load_state_dict(torch.load(checkpoint_file(name)))
    size = recipe.examples("test").images.shape[-1]
    onnx_file.write(model_file(name), network, size, recipe.labels, 1, "bilinear")


def export_imagenet() -> None:
    network, labels = imagenet.network(), imagenet.labels()
    onnx_file.write(model_file("imagenet"), network, imagenet.SIZE, labels, imagenet.CROP, "bicubic")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=["imagenet", *RECIPES])
    name = parser.parse_args().name
    if name == "imagenet":
        export_imagenet()
    else:
        export_trained(name)
