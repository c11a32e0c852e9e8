"""Writes fixtures/: small networks, with the weight gradients and training runs that PyTorch gives.

Run `python tests/training/reference.py` with the packages that models/scripts uses.
"""

import base64
import copy
import json
from pathlib import Path

import torch
from torch import nn
from torch.nn import functional

FIXTURES = Path(__file__).parent / "fixtures"
COUNT, HEIGHT, WIDTH, CLASSES = 7, 9, 8, 3
STEPS = 10


class Residual(nn.Sequential):
    def forward(self, x):
        return x + super().forward(x)


class Gate(nn.Sequential):
    def forward(self, x):
        return x * super().forward(x)


def network(*body, outputs=CLASSES):
    features = nn.Sequential(*body, nn.Flatten())
    width = features(torch.zeros(1, 3, HEIGHT, WIDTH)).shape[1]
    return nn.Sequential(features, nn.Linear(width, outputs))


def networks():
    conv = nn.Conv2d
    return {
        "plain": network(conv(3, 5, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2), conv(5, 4, 3), nn.ReLU()),
        "dense": network(nn.Flatten(), nn.Linear(3 * HEIGHT * WIDTH, 5), nn.ReLU()),
        "one-output": network(conv(3, 2, 5), nn.Tanh(), outputs=1),
        "strided": network(conv(3, 6, 3, 2, 1), nn.ReLU(), conv(6, 5, (2, 3), (3, 1), (1, 0))),
        "dilated": network(conv(3, 4, 3, 1, 1), nn.ReLU(), conv(4, 3, 3, (1, 2), 1, dilation=2)),
        "grouped": network(conv(3, 6, 1), nn.ReLU(), conv(6, 10, 3, 2, 1, groups=2), nn.ReLU(), nn.AvgPool2d(2)),
        "depthwise": network(
            conv(3, 6, 3, 1, 1, groups=3),
            nn.ReLU6(),
            conv(6, 6, 3, 1, 1, groups=6),
            nn.Hardswish(),
            conv(6, 6, 5, 2, 2, groups=6),
        ),
        "residual": network(
            conv(3, 8, 3, 2),
            Residual(conv(8, 8, 3, 1, 1), nn.SiLU()),
            Gate(nn.AdaptiveAvgPool2d(1), conv(8, 8, 1), nn.Sigmoid()),
            nn.AdaptiveAvgPool2d(1),
        ),
    }


# In the words of TrainOptions.
RUNS = {
    "sgd": {"optimizer": "sgd", "learningRate": 0.2, "momentum": 0},
    "sgd with momentum": {"optimizer": "sgd", "learningRate": 0.1, "momentum": 0.9},
    "sgd with weight decay": {
        "optimizer": "sgd",
        "learningRate": 0.1,
        "momentum": 0.9,
        "weightDecay": 0.05,
    },
    "adam": {"optimizer": "adam", "learningRate": 0.01},
    "adam with weight decay": {"optimizer": "adam", "learningRate": 0.01, "weightDecay": 0.05},
    "adam on a cosine schedule": {"optimizer": "adam", "learningRate": 0.01, "schedule": "cosine"},
    "adam under a max-norm": {"optimizer": "adam", "learningRate": 0.01, "maxNorm": 0.58},
    "the FGSM objective": {
        "optimizer": "sgd",
        "learningRate": 0.1,
        "momentum": 0.9,
        "adversarial": {"epsilon": 0.1, "alpha": 0.3},
    },
    "FGSM examples alone": {
        "optimizer": "adam",
        "learningRate": 0.01,
        "adversarial": {"epsilon": 0.05, "alpha": 0},
    },
}


def loss_of(model, pixels, labels):
    logits = model(pixels)
    if logits.shape[1] == 1:
        return functional.binary_cross_entropy_with_logits(logits[:, 0], labels.double())
    return functional.cross_entropy(logits, labels)


def objective(model, pixels, labels, adversarial):
    if not adversarial:
        return loss_of(model, pixels, labels)
    x = pixels.clone().requires_grad_()
    (slope,) = torch.autograd.grad(loss_of(model, x, labels), x)
    attacked = (pixels + adversarial["epsilon"] * slope.sign()).clamp(0, 1)
    alpha = adversarial["alpha"]
    return alpha * loss_of(model, pixels, labels) + (1 - alpha) * loss_of(model, attacked, labels)


def train(model, pixels, labels, options):
    weights = [p for p in model.parameters() if p.dim() > 1]
    biases = [p for p in model.parameters() if p.dim() == 1]
    groups = [{"params": weights, "weight_decay": options.get("weightDecay", 0)}, {"params": biases}]
    if options["optimizer"] == "adam":
        optimizer = torch.optim.Adam(groups, options["learningRate"])
    else:
        optimizer = torch.optim.SGD(groups, options["learningRate"], options["momentum"])
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, STEPS)
    losses = []
    for _ in range(STEPS):
        optimizer.zero_grad()
        loss = objective(model, pixels, labels, options.get("adversarial"))
        loss.backward()
        optimizer.step()
        if options.get("schedule") == "cosine":
            schedule.step()
        if "maxNorm" in options:
            for weight in weights:
                weight.data.renorm_(2, 0, options["maxNorm"])
        losses.append(loss.item())
    return losses


def encode(tensor):
    return base64.b64encode(tensor.contiguous().numpy().tobytes()).decode()


def by_first_value(model, tensors):
    """One number per parameter, ordered by the parameters' first values, so that layout does not matter."""
    first = torch.cat([p.flatten() for p in model.parameters()])
    assert len(first.unique()) == len(first)
    return encode(torch.cat([t.flatten() for t in tensors]).detach().float()[first.argsort()])


def main():
    torch.manual_seed(1)
    torch.set_num_threads(1)
    levels = torch.randint(256, (COUNT, HEIGHT, WIDTH, 3), dtype=torch.uint8)
    pixels = levels.permute(0, 3, 1, 2).double() / 255
    models = networks()

    gradients = {}
    for name, model in models.items():
        example = (pixels[:1].float(),)
        torch.onnx.export(model, example, FIXTURES / f"{name}.onnx", opset_version=17, dynamo=False)
        labels = torch.arange(COUNT) % max(model[-1].out_features, 2)
        loss = loss_of(model.double(), pixels, labels)
        slopes = torch.autograd.grad(loss, list(model.parameters()))
        gradients[name] = {"loss": loss.item(), "gradient": by_first_value(model, slopes)}

    runs = {}
    for name, options in RUNS.items():
        model = copy.deepcopy(models["plain"])
        losses = train(model, pixels, torch.arange(COUNT) % CLASSES, options)
        final = by_first_value(models["plain"], model.parameters())
        runs[name] = {"options": options, "losses": losses, "parameters": final}

    images = {"width": WIDTH, "height": HEIGHT, "levels": [encode(image) for image in levels]}
    reference = {"torch": torch.__version__, "images": images, "gradients": gradients, "runs": runs}
    (FIXTURES / "pytorch.json").write_text(json.dumps(reference, indent=2) + "\n")


if __name__ == "__main__":
    main()
