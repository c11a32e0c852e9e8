"""What each trained model is made from."""

from collections.abc import Callable
from dataclasses import dataclass

import labelled
import torch
from gradient_steps import ascend
from networks import Classifier, cifar10_network, digit_network
from torch import Tensor, nn
from torch.nn.functional import pad

# (network, pixels, labels, share of the training done) -> the pixels to train on
Perturb = Callable[[nn.Module, Tensor, Tensor, float], Tensor]


@dataclass(frozen=True)
class Recipe:
    network: Callable[[], Classifier]
    examples: Callable[[labelled.Split], labelled.Examples]
    labels: tuple[str, ...]
    perturb: Perturb
    epochs: int
    peak_rate: float
    weight_decay: float


def shift(pixels: Tensor, reach: int, fill: str) -> Tensor:
    """Moves each image by up to `reach` pixels each way."""
    size = pixels.shape[-1]
    padded = pad(pixels, [reach] * 4, mode=fill)
    corners = torch.randint(2 * reach + 1, (len(pixels), 2)).tolist()
    crops = [image[:, y : y + size, x : x + size] for image, (y, x) in zip(padded, corners, strict=True)]
    return torch.stack(crops)


def shift_digits(_network: nn.Module, pixels: Tensor, _labels: Tensor, _done: float) -> Tensor:
    return shift(pixels, 2, "constant")


def shift_and_flip(_network: nn.Module, pixels: Tensor, _labels: Tensor, _done: float) -> Tensor:
    flipped = torch.rand(len(pixels), 1, 1, 1) < 0.5
    return shift(torch.where(flipped, pixels.flip(3), pixels), 2, "reflect")


def attack_digits(network: nn.Module, pixels: Tensor, labels: Tensor, done: float) -> Tensor:
    """PGD training (Madry et al. 2018), a little past the 0.3 that the model is tested at.

    Epsilon ramps up, since a small network that meets all of it at once learns a constant.
    """
    epsilon = 0.32 * min(1, done / 0.2)
    steps = 3 if done < 0.2 else 6 if done < 0.6 else 10
    step_size = 2 * epsilon / steps
    return ascend(network, pixels, labels, epsilon=epsilon, steps=steps, step_size=step_size, random_start=True)


RECIPES = {
    "mnist": Recipe(
        digit_network,
        labelled.mnist,
        labelled.MNIST_LABELS,
        shift_digits,
        epochs=6,
        peak_rate=3e-3,
        weight_decay=0.01,
    ),
    "mnist-robust": Recipe(
        digit_network,
        labelled.mnist,
        labelled.MNIST_LABELS,
        attack_digits,
        epochs=20,
        peak_rate=2e-3,
        weight_decay=0.01,
    ),
    "cifar10": Recipe(
        cifar10_network,
        labelled.cifar10,
        labelled.CIFAR10_LABELS,
        shift_and_flip,
        epochs=14,
        peak_rate=4e-3,
        weight_decay=0.1,
    ),
}
