"""Trains one bundled model and leaves its checkpoint in the cache, for export.py."""

import argparse

import torch
from paths import checkpoint_file
from recipes import RECIPES, Recipe
from torch import nn
from torch.nn.functional import cross_entropy

BATCH = 100


def train(recipe: Recipe) -> nn.Module:
    torch.manual_seed(0)
    examples = recipe.examples("train")
    network = recipe.network()
    network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    steps = recipe.epochs * len(examples) // BATCH
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=recipe.weight_decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, recipe.peak_rate, total_steps=steps, pct_start=0.15, anneal_strategy="linear"
    )
    for epoch in range(1, recipe.epochs + 1):
        correct = 0
        for rows in torch.randperm(len(examples)).split(BATCH):
            batch = examples[rows]
            done = schedule.last_epoch / steps
            with torch.autocast("cpu", torch.bfloat16):
                pixels = recipe.perturb(network, batch.pixels(), batch.labels, done)
                logits = network(pixels.contiguous(memory_format=torch.channels_last))
                loss = cross_entropy(logits, batch.labels)
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            optimiser.step()
            schedule.step()
            correct += int((logits.argmax(1) == batch.labels).sum())
        print(f"epoch {epoch}: {correct / len(examples):.2%} of the training batches", flush=True)
    return network


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=RECIPES)
    name = parser.parse_args().name
    torch.save(train(RECIPES[name]).state_dict(), checkpoint_file(name))
