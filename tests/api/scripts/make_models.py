"""Writes the tiny models in tests/fixtures/api/models. Needs numpy and onnx."""

import json
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

FOLDER = Path(__file__).parents[2] / "fixtures/api/models"
FLATTEN = helper.make_node("Flatten", ["image"], ["flat"])


def model_of(nodes, shape, weights=(), metadata=None):
    image = helper.make_tensor_value_info("image", TensorProto.FLOAT, shape)
    output = helper.make_tensor_value_info(nodes[-1].output[0], TensorProto.FLOAT, [1, "classes"])
    graph = helper.make_graph(nodes, "test", [image], [output], list(weights))
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    if metadata:
        helper.set_model_props(model, {"fgsm-wasm": json.dumps(metadata)})
    return model


def mirror(channels):
    """Its logits are its input, so a test can read what a model sees."""
    return model_of([FLATTEN], [1, channels, "height", "width"])


def linear(classes, metadata=None):
    """Takes 8 by 6 in colour. The weight of input i for class k is sin((k + 1) * (i + 1)) / 4."""
    weights = np.sin(np.outer(np.arange(1, classes + 1), np.arange(1, 3 * 6 * 8 + 1))) / 4
    nodes = [FLATTEN, helper.make_node("Gemm", ["flat", "weights"], ["logits"], transB=1)]
    return model_of(nodes, [1, 3, 6, 8], [numpy_helper.from_array(weights.astype(np.float32), "weights")], metadata)


FOLDER.mkdir(parents=True, exist_ok=True)
DESCRIBED = {"version": 1, "labels": ["cat", "dog", "owl"], "normalize": {"mean": [0.5], "std": [0.5]}}
for name, model in {
    "mirror-grey": mirror(1),
    "mirror-colour": mirror(3),
    "linear": linear(3),
    "binary": linear(1),
    "described": linear(3, DESCRIBED),
}.items():
    onnx.save(model, FOLDER / f"{name}.onnx")

WEIGHTS = "split 1.data"
(FOLDER / WEIGHTS).unlink(missing_ok=True)
onnx.save(linear(3), FOLDER / "split.onnx", save_as_external_data=True, location=WEIGHTS)
