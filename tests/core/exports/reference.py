"""Writes what a framework computes for one image, beside the ONNX file, for compare.ts."""

import base64
import json

import numpy as np

LABEL = 1


def random_image(height, width, channels):
    return np.random.default_rng(1).random((height, width, channels), dtype=np.float32)


def write_reference(path, options, image, logits, gradient):
    """`image` and `gradient` are [height, width, channels]; the gradient is that of the cross-entropy for LABEL."""

    def packed(array):
        return base64.b64encode(np.ascontiguousarray(array, dtype="<f4").tobytes()).decode()

    height, width, _ = image.shape
    arrays = {"image": packed(image), "logits": packed(logits), "gradient": packed(gradient)}
    record = {"options": options, "width": width, "height": height, "label": LABEL, **arrays}
    path.with_suffix(".json").write_text(json.dumps(record, indent=2) + "\n")
