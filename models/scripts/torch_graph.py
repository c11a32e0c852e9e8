"""Runs a bundled ONNX file in PyTorch, so that attacks and gradients use the committed weights."""

import json
from pathlib import Path
from typing import Any

import onnx
import torch
from networks import Classifier
from onnx import helper, numpy_helper
from onnx_file import METADATA_KEY
from torch import Tensor, nn
from torch.nn import functional


def apply(operator: str, inputs: list[Tensor], attributes: dict[str, Any]) -> Tensor:
    """Covers what export.py writes: symmetric padding, and Gemm with transposed weights."""
    match operator, inputs:
        case "Cast", [x]:
            return x
        case "Relu", [x]:
            return x.relu()
        case "Add", [a, b]:
            return a + b
        case "Flatten", [x]:
            return x.flatten(1)
        case "GlobalAveragePool", [x]:
            return x.mean((2, 3), keepdim=True)
        case "MaxPool", [x]:
            return functional.max_pool2d(x, attributes["kernel_shape"], attributes["strides"])
        case "Gemm", [x, weights, bias]:
            return functional.linear(x, weights, bias)
        case "Conv", [x, weights, bias]:
            strides, pads = attributes["strides"], attributes["pads"][:2]
            return functional.conv2d(x, weights, bias, strides, pads, groups=attributes["group"])
    raise ValueError(f"No rule for {operator} with {len(inputs)} inputs")


class Graph(nn.Module):
    def __init__(self, graph: onnx.GraphProto, dtype: torch.dtype) -> None:
        super().__init__()
        self.nodes = graph.node
        self.names = [initializer.name for initializer in graph.initializer]
        arrays = (numpy_helper.to_array(initializer) for initializer in graph.initializer)
        self.weights = nn.ParameterList(torch.tensor(array, dtype=dtype) for array in arrays)
        self.requires_grad_(False)

    def forward(self, image: Tensor) -> Tensor:
        values = {"image": image, **dict(zip(self.names, self.weights, strict=True))}
        for node in self.nodes:
            attributes = {item.name: helper.get_attribute_value(item) for item in node.attribute}
            inputs = [values[name] for name in node.input]
            values[node.output[0]] = apply(node.op_type, inputs, attributes)
        return values["logits"]


def load(path: Path, dtype: torch.dtype = torch.float32) -> Classifier:
    model = onnx.load(path)
    metadata = {entry.key: entry.value for entry in model.metadata_props}
    normalize = json.loads(metadata[METADATA_KEY])["normalize"]
    return Classifier(Graph(model.graph, dtype), normalize["mean"], normalize["std"]).eval()
