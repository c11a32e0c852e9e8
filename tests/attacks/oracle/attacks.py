"""Runs torchattacks and Foolbox on 500 test digits. See README.md."""

import json
import sys
from pathlib import Path

import foolbox
import numpy as np
import torch
import torchattacks
from foolbox import attacks as foolbox_attacks
from torch import nn

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
sys.path.insert(0, str(ROOT / "models" / "scripts"))

import labelled  # noqa: E402
import networks  # noqa: E402
import onnx_file  # noqa: E402
import torch_graph  # noqa: E402

MODEL = HERE / "small.onnx"
OUTPUT = ROOT / "build" / "oracle"
DIGITS = 500
KEPT_IMAGES = 3


def train():
    """A CNN small enough for millions of oracle steps on one core."""
    torch.manual_seed(0)
    body = nn.Sequential(
        nn.Conv2d(1, 8, 5, stride=2, padding=2),
        nn.ReLU(),
        nn.Conv2d(8, 16, 3, stride=2, padding=1),
        nn.ReLU(),
        nn.Flatten(),
        nn.Linear(16 * 7 * 7, 10),
    )
    examples = labelled.mnist("train")
    optimiser = torch.optim.Adam(body.parameters(), 3e-3)
    for _ in range(2):
        for rows in torch.randperm(len(examples)).split(100):
            batch = examples[rows]
            optimiser.zero_grad()
            nn.functional.cross_entropy(body(batch.pixels()), batch.labels).backward()
            optimiser.step()
    onnx_file.write(MODEL, networks.Classifier(body, (0.0,), (1.0,)), 28, labelled.MNIST_LABELS, 1.0, "bilinear")


def torchattack(name, targeted=False, **settings):
    def run(model, pixels, labels):
        attack = getattr(torchattacks, name)(model, **settings)
        if targeted:
            attack.set_mode_targeted_by_function(lambda _, labels: (labels + 1) % 10, quiet=True)
        return attack(pixels, labels)

    return f"torchattacks {name}", run


def foolbox_attack(name, epsilon=None, **settings):
    def run(model, pixels, labels):
        attack = getattr(foolbox_attacks, name)(**settings)
        return attack(foolbox.PyTorchModel(model, (0, 1), device="cpu"), pixels, labels, epsilons=epsilon)[1]

    return f"Foolbox {name}", run


def exact(oracle, **options):
    return "values", oracle, options


def as_strong(by, oracle, **options):
    return by, oracle, options


# Each case: what is compared, the oracle, and our options. The target "next" is the label plus one.
BIM = {"epsilon": 0.1, "steps": 4, "stepSize": 0.025, "keep": "last"}
TEN_STEPS = {"epsilon": 0.1, "steps": 10, "stepSize": 0.025, "keep": "last"}
CASES = {
    "FGSM": exact(torchattack("FGSM", eps=0.1), epsilon=0.1),
    "FGSM, targeted": exact(torchattack("FGSM", True, eps=0.2), epsilon=0.2, target="next"),
    "FGSM, L2": exact(foolbox_attack("L2FastGradientAttack", 1.5), epsilon=1.5, norm="l2"),
    "I-FGSM": exact(torchattack("BIM", eps=0.1, alpha=0.025, steps=4), method="ifgsm", **BIM),
    "I-FGSM, targeted": exact(
        torchattack("BIM", True, eps=0.1, alpha=0.025, steps=4), method="ifgsm", target="next", **BIM
    ),
    "PGD, no random start": exact(
        foolbox_attack("LinfPGD", 0.1, abs_stepsize=0.025, steps=10, random_start=False),
        method="pgd",
        randomStart=False,
        **TEN_STEPS,
    ),
    "PGD, L2, no random start": exact(
        foolbox_attack("L2PGD", 1.5, abs_stepsize=0.4, steps=10, random_start=False),
        method="pgd",
        norm="l2",
        randomStart=False,
        **{**TEN_STEPS, "epsilon": 1.5, "stepSize": 0.4},
    ),
    "MI-FGSM": exact(torchattack("MIFGSM", eps=0.1, alpha=0.025, steps=10), method="mifgsm", **TEN_STEPS),
    "DeepFool": exact(foolbox_attack("L2DeepFoolAttack"), method="deepfool"),
    "DeepFool, Linf": exact(foolbox_attack("LinfDeepFoolAttack"), method="deepfool", norm="linf"),
    "PGD": as_strong("success", torchattack("PGD", eps=0.1, alpha=0.025, steps=10), method="pgd", epsilon=0.1),
    "APGD": as_strong("success", torchattack("APGD", eps=0.1, steps=100), method="apgd", epsilon=0.1),
    "APGD, L2": as_strong(
        "success", torchattack("APGD", norm="L2", eps=1.5, steps=100), method="apgd", norm="l2", epsilon=1.5
    ),
    "APGD, targeted DLR": as_strong(
        "success", torchattack("APGDT", eps=0.1, steps=100), method="apgd", loss="dlr", epsilon=0.1
    ),
    "Square": as_strong("success", torchattack("Square", eps=0.1), method="square", epsilon=0.1),
    "Square, L2": as_strong(
        "success", torchattack("Square", norm="L2", eps=2.0), method="square", norm="l2", epsilon=2.0
    ),
    "Carlini-Wagner": as_strong("l2", foolbox_attack("L2CarliniWagnerAttack", steps=1000), method="cw"),
    "JSMA, targeted": as_strong("l0", torchattack("JSMA", True, gamma=0.145), method="jsma", target="next"),
}


def main():
    if not MODEL.exists():
        train()
    model = torch_graph.load(MODEL)
    test = labelled.mnist("test")[:1000]
    indices = (model(test.pixels()).argmax(1) == test.labels).nonzero().flatten()[:DIGITS]
    pixels, labels = test[indices].pixels(), test[indices].labels
    OUTPUT.mkdir(parents=True, exist_ok=True)

    cases, kept = [], []
    for number, (name, (by, (oracle, run), options)) in enumerate(CASES.items()):
        file = OUTPUT / f"{number}.f32"
        if not file.exists():
            torch.manual_seed(0)
            # In float32 the oracles' softmax saturates, and their gradients are wrong for confident digits.
            dtype = torch.float64 if by == "values" else torch.float32
            run(torch_graph.load(MODEL, dtype), pixels.to(dtype), labels).detach().float().numpy().tofile(file)
            print(name, flush=True)
        images = torch.from_numpy(np.fromfile(file, np.float32)).view_as(pixels)
        winners = model(images).argmax(1)
        fooled = winners == (labels + 1) % 10 if "target" in options else winners != labels
        case = {"name": name, "oracle": oracle, "by": by, "options": options}
        case["fooled"] = "".join(str(int(value)) for value in fooled)
        if by == "values":
            kept.append(images[:KEPT_IMAGES])
        elif by != "success":
            sizes = (images - pixels).flatten(1).norm(int(by[1]), dim=1)
            case["distances"] = " ".join(f"{size:.4g}" for size in sizes)
        cases.append(case)

    torch.stack(kept).numpy().tofile(HERE / "attacks.f32")
    summary = {"digits": " ".join(map(str, indices.tolist())), "keptImages": KEPT_IMAGES, "cases": cases}
    (HERE / "attacks.json").write_text(json.dumps(summary, indent=2) + "\n")


if __name__ == "__main__":
    main()
