"""The networks that are trained here. Each takes pixels in [0, 1]."""

from torch import Tensor, nn


class Classifier(nn.Module):
    """A network behind its normalisation, which the ONNX file keeps as metadata."""

    def __init__(self, body: nn.Module, mean: tuple[float, ...], std: tuple[float, ...]) -> None:
        super().__init__()
        self.body = body
        self.mean = mean
        self.std = std

    def forward(self, pixels: Tensor) -> Tensor:
        mean, std = (pixels.new_tensor(values).view(-1, 1, 1) for values in (self.mean, self.std))
        logits: Tensor = self.body((pixels - mean) / std)
        return logits


def digit_network() -> Classifier:
    """Shared by `mnist` and `mnist-robust`, so that only their training differs."""
    body = nn.Sequential(
        nn.Conv2d(1, 16, 5, padding=2),
        nn.ReLU(inplace=True),
        nn.MaxPool2d(2),
        nn.Conv2d(16, 32, 5, padding=2),
        nn.ReLU(inplace=True),
        nn.MaxPool2d(2),
        nn.Flatten(),
        nn.Linear(32 * 7 * 7, 128),
        nn.ReLU(inplace=True),
        nn.Linear(128, 10),
    )
    return Classifier(body, mean=(0.0,), std=(1.0,))


def conv_block(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, 3, padding=1, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


def cifar10_network() -> Classifier:
    body = nn.Sequential(
        conv_block(3, 32),
        conv_block(32, 32),
        nn.MaxPool2d(2),
        conv_block(32, 64),
        conv_block(64, 64),
        nn.MaxPool2d(2),
        conv_block(64, 128),
        conv_block(128, 128),
        nn.MaxPool2d(2),
        conv_block(128, 128),
        nn.AdaptiveAvgPool2d(1),
        nn.Flatten(),
        nn.Linear(128, 10),
    )
    return Classifier(body, mean=(0.4914, 0.4822, 0.4465), std=(0.247, 0.2435, 0.2616))
