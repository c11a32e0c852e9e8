"""Writes tests/fixtures/bundled/: what PyTorch computes, in float64, from each committed model."""

import argparse
import json

import imagenet
import torch
import torch_graph
from gradient_steps import ascend
from paths import FIXTURES, SAMPLES, model_file
from PIL import Image
from recipes import RECIPES
from torch import Tensor
from torch.nn.functional import cross_entropy

ESPRESSO = 967
# In the deeper networks one ReLU that rounds the other way changes a few signs, and each later step multiplies those
# by ten to a hundred. PyTorch's own float32 and float64 runs part in this way, so only two steps can be compared.
STEPS = {"imagenet": 2, "mnist": 4, "mnist-robust": 4, "cifar10": 2}
# Epsilon in 8-bit levels, a multiple of the steps.
LEVELS = {"imagenet": 4, "mnist": 64, "mnist-robust": 64, "cifar10": 4}
# Tests classify this many tiles of the sample sheets.
SAMPLE_COUNTS = {"mnist": 1000, "mnist-robust": 1000, "cifar10": 500}
# Larger images keep every n-th value. No stride is a multiple of 3, so all channels are kept.
STRIDES = {"imagenet": 101, "mnist": 1, "mnist-robust": 1, "cifar10": 2}


def subject(name: str) -> tuple[Tensor, int]:
    """The 8-bit image that a model is checked on, and its label."""
    if name == "imagenet":
        image = imagenet.fit(Image.open(SAMPLES / "photos" / "espresso.jpg"))
        Image.fromarray(image.permute(1, 2, 0).numpy()).save(FIXTURES / "espresso.png", optimize=True)
        return image, ESPRESSO
    test = RECIPES[name].examples("test")
    return test.images[0], int(test.labels[0])


def rounded(values: Tensor) -> list[float]:
    return [float(f"{value:.6g}") for value in values.flatten().tolist()]


def expected(name: str) -> dict[str, object]:
    network = torch_graph.load(model_file(name), torch.float64)
    image, label = subject(name)
    pixels, labels = image[None].double() / 255, torch.tensor([label])
    epsilon = LEVELS[name] / 255

    def kept(planes: Tensor) -> Tensor:
        return planes.permute(0, 2, 3, 1).flatten()[:: STRIDES[name]]

    def moves(steps: int) -> list[int]:
        result = ascend(network, pixels, labels, epsilon=epsilon, steps=steps, step_size=epsilon / steps)
        return [round(level) for level in kept(255 * (result - pixels)).tolist()]

    leaf = pixels.clone().requires_grad_()
    logits = network(leaf)
    loss = cross_entropy(logits, labels)
    (gradient,) = torch.autograd.grad(loss, leaf)
    values = {
        "label": label,
        "logits": rounded(logits),
        "loss": loss.item(),
        "stride": STRIDES[name],
        "gradient": rounded(kept(gradient)),
        "levels": LEVELS[name],
        "steps": STEPS[name],
        "fgsm": moves(1),
        "ifgsm": moves(STEPS[name]),
    }
    if name in SAMPLE_COUNTS:
        sample = RECIPES[name].examples("test")[: SAMPLE_COUNTS[name]]
        clean = sample.images.double() / 255
        attacked = ascend(network, clean, sample.labels, epsilon=epsilon, steps=1, step_size=epsilon)
        right, still_right = (network(x).argmax(1) == sample.labels for x in (clean, attacked))
        values["sampleCorrect"] = [int(right.sum()), int((right & still_right).sum())]
    return values


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=LEVELS)
    name = parser.parse_args().name
    FIXTURES.mkdir(parents=True, exist_ok=True)
    (FIXTURES / f"{name}.json").write_text(json.dumps(expected(name), separators=(",", ":")) + "\n")
