"""Writes a network as ONNX with this project's metadata, and reads such a file back."""

import io
import json
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import torch
from networks import Classifier
from onnx import helper, numpy_helper
from torch import Tensor

METADATA_KEY = "fgsm-wasm"


def halve_weights(graph: onnx.GraphProto) -> None:
    """Stores each kernel and matrix as float16 behind a Cast. The arithmetic stays float32."""
    for initializer in graph.initializer:
        if len(initializer.dims) < 2:
            continue
        name, half_name = initializer.name, f"{initializer.name}.half"
        half = numpy_helper.to_array(initializer).astype(np.float16)
        initializer.CopyFrom(numpy_helper.from_array(half, half_name))
        cast = helper.make_node("Cast", [half_name], [name], to=onnx.TensorProto.FLOAT)
        graph.node.insert(0, cast)


def write(path: Path, network: Classifier, size: int, labels: tuple[str, ...], crop: float, filter_: str) -> None:
    exported = io.BytesIO()
    # The tracing exporter folds batch normalisation into the convolutions.
    torch.onnx.export(
        network.body.eval(),
        (torch.zeros(1, len(network.mean), size, size),),
        exported,  # type: ignore[arg-type]
        input_names=["image"],
        output_names=["logits"],
        dynamic_axes={"image": {0: "batch"}, "logits": {0: "batch"}},
        opset_version=17,
        dynamo=False,
    )
    model = onnx.load_from_string(exported.getvalue())
    halve_weights(model.graph)
    metadata = {
        "version": 1,
        "labels": labels,
        "normalize": {"mean": network.mean, "std": network.std},
        "resize": {"crop": crop, "filter": filter_},
    }
    helper.set_model_props(model, {METADATA_KEY: json.dumps(metadata, separators=(",", ":"))})
    onnx.checker.check_model(model, full_check=True)
    path.parent.mkdir(exist_ok=True)
    onnx.save(model, path)


def runtime_logits(path: Path, pixels: Tensor) -> Tensor:
    """Classifies pixels in [0, 1] with onnxruntime, going by the file alone."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    session = onnxruntime.InferenceSession(path, options)
    normalize = json.loads(session.get_modelmeta().custom_metadata_map[METADATA_KEY])["normalize"]
    mean, std = (torch.tensor(normalize[key]).view(-1, 1, 1) for key in ("mean", "std"))
    batches = ((pixels - mean) / std).split(50)
    outputs = [session.run(None, {"image": batch.numpy()})[0] for batch in batches]
    return torch.from_numpy(np.concatenate(outputs))
