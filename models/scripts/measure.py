"""Prints the figures of a model's card, measured on its committed file."""

import argparse
from collections.abc import Callable
from functools import partial

import imagenet
import onnx_file
import torch
import torch_graph
import torchattacks
from gradient_steps import ascend
from labelled import Examples
from paths import SAMPLES, model_file
from PIL import Image
from recipes import RECIPES
from torch import Tensor, nn
from torchvision.transforms import RandomResizedCrop

Attack = Callable[[Tensor, Tensor], Tensor]

EPSILONS = {"mnist": 0.3, "mnist-robust": 0.3, "cifar10": 8 / 255}
CROPS_PER_PHOTO = 100


def survivors(network: nn.Module, examples: Examples, attack: Attack) -> Examples:
    """The examples that are still classified correctly after the attack."""
    kept = []
    for rows in torch.arange(len(examples)).split(100):
        batch = examples[rows]
        kept.append(network(attack(batch.pixels(), batch.labels)).argmax(1) == batch.labels)
    return examples[torch.cat(kept)]


def correct(name: str, examples: Examples) -> Examples:
    logits = onnx_file.runtime_logits(model_file(name), examples.pixels())
    return examples[logits.argmax(1) == examples.labels]


def pgd40(network: nn.Module, epsilon: float) -> Attack:
    """At 0.3 its step is the 0.01 of Madry et al."""
    step_size = epsilon / 30
    return partial(ascend, network, epsilon=epsilon, steps=40, step_size=step_size, random_start=True)


def measure_trained(name: str, count: int) -> None:
    network, epsilon = torch_graph.load(model_file(name)), EPSILONS[name]
    test = RECIPES[name].examples("test")
    print(f"Clean: {len(correct(name, test))} of {len(test)}")
    start = correct(name, test[:count])
    print(f"Of the first {count}, clean: {len(start)}")
    fgsm = partial(ascend, network, epsilon=epsilon, steps=1, step_size=epsilon)
    attacks: dict[str, Attack] = {"FGSM": fgsm, "PGD-40": pgd40(network, epsilon)}
    for title, attack in attacks.items():
        print(f"{title} at {epsilon:.3f}: {len(survivors(network, start, attack))}", flush=True)


def measure_worst_case(name: str, count: int) -> None:
    """Each attack meets only the examples that withstood those before it."""
    network, epsilon = torch_graph.load(model_file(name)), EPSILONS[name]
    left = correct(name, RECIPES[name].examples("test")[:count])
    print(f"Of the first {count}, clean: {len(left)}")
    attacks = {
        "PGD-40": pgd40(network, epsilon),
        "APGD, 100 steps": torchattacks.APGD(network, eps=epsilon, steps=100),
        "Square, 5,000 queries": torchattacks.Square(network, eps=epsilon, n_queries=5000),
    }
    for title, attack in attacks.items():
        left = survivors(network, left, attack)
        print(f"Then {title}: {len(left)}", flush=True)


def measure_imagenet() -> None:
    """Compares the file with the original weights, on random crops of the sample photos."""
    photos = [Image.open(path) for path in sorted(SAMPLES.glob("photos/*.jpg"))]
    crop = RandomResizedCrop(256)
    crops = [imagenet.fit(crop(photo)) for photo in photos for _ in range(CROPS_PER_PHOTO)]
    pixels = torch.stack(crops) / 255
    ours = onnx_file.runtime_logits(model_file("imagenet"), pixels).softmax(1)
    network = imagenet.network().requires_grad_(False)
    original = torch.cat([network(batch) for batch in pixels.split(10)]).softmax(1)
    print(f"Same first choice: {(ours.argmax(1) == original.argmax(1)).sum()} of {len(crops)}")
    gaps = (ours - original).abs().amax(1)
    print(f"Largest change of a probability: median {gaps.median():.4f}, worst {gaps.max():.4f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=["imagenet", *RECIPES])
    parser.add_argument("--count", type=int, default=10_000, help="test images to attack")
    parser.add_argument("--worst-case", action="store_true", help="chain PGD, APGD and Square")
    arguments = parser.parse_args()
    torch.manual_seed(0)
    print(f"{model_file(arguments.name).stat().st_size:,} bytes")
    if arguments.name == "imagenet":
        measure_imagenet()
    elif arguments.worst_case:
        measure_worst_case(arguments.name, arguments.count)
    else:
        measure_trained(arguments.name, arguments.count)
