"""FGSM, iterative FGSM and PGD in PyTorch: the reference for the library, and a training step."""

import torch
from torch import Tensor, nn
from torch.nn.functional import one_hot


def log_odds_against(logits: Tensor, labels: Tensor) -> Tensor:
    """Rises with the cross-entropy, but keeps its gradient when the softmax saturates."""
    is_label = one_hot(labels, logits.shape[1]).bool()
    return logits.masked_fill(is_label, -torch.inf).logsumexp(1) - logits[is_label]


def ascend(
    network: nn.Module,
    pixels: Tensor,
    labels: Tensor,
    *,
    epsilon: float,
    steps: int,
    step_size: float,
    random_start: bool = False,
) -> Tensor:
    """Takes sign steps up the loss, inside the epsilon ball and [0, 1]."""
    low, high = (pixels - epsilon).clamp(min=0), (pixels + epsilon).clamp(max=1)
    x = pixels.clone()
    if random_start:
        x = (x + torch.empty_like(x).uniform_(-epsilon, epsilon)).clamp(low, high)
    for _ in range(steps):
        x.requires_grad_()
        (slope,) = torch.autograd.grad(log_odds_against(network(x), labels).sum(), x)
        x = (x.detach() + step_size * slope.sign()).clamp(low, high)
    return x
