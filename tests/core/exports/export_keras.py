"""Exports Keras networks with random weights through tf2onnx: export_keras.py FOLDER [NAME...]."""

import subprocess
import sys
import tempfile
from pathlib import Path

import keras
import numpy as np
import onnx
import tensorflow as tf
import tf2onnx
from keras import layers
from keras.src.applications.convnext import ConvNeXt
from reference import LABEL, random_image, write_reference

CLASSES = 10


def application(name, size=64, **options):
    build = getattr(keras.applications, name)
    return lambda: build(weights=None, input_shape=(size, size, 3), classes=CLASSES, **options)


def sequential(shape, *stack):
    return keras.Sequential([keras.Input(shape), *stack, layers.Dense(CLASSES, activation="softmax")])


def lenet():
    first = [layers.Rescaling(1 / 255), layers.Conv2D(4, 5, activation="relu"), layers.MaxPooling2D()]
    second = [layers.Conv2D(6, 3, padding="same", activation="tanh"), layers.AveragePooling2D(2)]
    return sequential((16, 20, 1), *first, *second, layers.Flatten(), layers.Dropout(0.5))


def blocks():
    return sequential(
        (12, 16, 3),
        layers.Normalization(mean=[120, 110, 100], variance=[3000, 3100, 3200]),
        layers.ZeroPadding2D(((0, 1), (0, 1))),
        layers.Conv2D(8, 3, strides=2, activation="hard_silu"),
        layers.BatchNormalization(),
        layers.SeparableConv2D(8, 3, padding="same", depth_multiplier=2, activation="swish"),
        layers.LayerNormalization(),
        layers.Dense(8, activation="gelu"),
        layers.AveragePooling2D(3, 2, padding="same"),
        layers.Conv2D(6, 2, padding="same", dilation_rate=2, activation="selu"),
        layers.GlobalMaxPooling2D(),
    )


NETWORKS = {
    "lenet": lenet,
    "mlp": lambda: sequential((6, 6), layers.Rescaling(1 / 255), layers.Flatten(), layers.Dense(12, activation="elu")),
    "blocks": blocks,
    "vgg16": application("VGG16", 32),
    "resnet50v2": application("ResNet50V2"),
    "densenet121": application("DenseNet121"),
    "inception_v3": application("InceptionV3", 75),
    "mobilenet": application("MobileNet", alpha=0.25),
    "mobilenet_v2": application("MobileNetV2", alpha=0.35),
    "mobilenet_v3": application("MobileNetV3Small"),
    "efficientnet_b0": application("EfficientNetB0"),
    # One block in each stage, because tf2onnx takes minutes over a whole ConvNeXt.
    "convnext_small": lambda: ConvNeXt(
        [1] * 4, [16, 16, 32, 32], weights=None, input_shape=(32, 32, 3), classes=CLASSES
    ),
}


def randomise(network, shape):
    """Gives every scale, shift and running statistic a value of its own, with activations of a sensible size."""
    random = np.random.default_rng(0)
    for weight in network.trainable_weights:
        if len(weight.shape) == 1:
            weight.assign(random.uniform(*((-0.2, 0.2) if weight.name in ("bias", "beta") else (0.4, 1)), weight.shape))
        else:
            fan_in = np.prod(weight.shape[:2] if weight.shape[-1] == 1 else weight.shape[:-1])
            weight.assign(random.normal(0, np.sqrt(2 / fan_in), weight.shape))
    norms = [layer for layer in network.layers if isinstance(layer, layers.BatchNormalization)]
    for norm in norms:
        norm.momentum = 0.0
    if norms:
        network(random.uniform(0, 255, (4, *shape)).astype(np.float32), training=True)
    for norm in norms:
        norm.moving_variance.assign_add(np.full(norm.moving_variance.shape, 0.2, np.float32))
    # Without a norm layer, as in VGG, the logits would be in the hundreds.
    if not norms and network.name == "vgg16":
        network.layers[1].kernel.assign(network.layers[1].kernel / 255)


def expected(network, image):
    """The softmax is switched off meanwhile, so that the file keeps it and the reference does not."""
    last = network.layers[-1]
    softmax, last.activation = last.activation, keras.activations.linear
    pixels = tf.constant(image)
    with tf.GradientTape() as tape:
        tape.watch(pixels)
        logits = network(tf.reshape(pixels * 255, (1, *network.input_shape[1:])))
        loss = tf.nn.sparse_softmax_cross_entropy_with_logits([LABEL], logits)
    last.activation = softmax
    return logits.numpy(), tape.gradient(loss, pixels).numpy()


def export(folder, name):
    # Otherwise Keras wraps each grouped convolution in an XLA call, which tf2onnx cannot convert.
    tf.config.run_functions_eagerly(name.startswith("convnext"))
    network = NETWORKS[name]()
    shape = network.input_shape[1:]
    randomise(network, shape)
    image = random_image(*(*shape, 1)[:3])
    reference = ({"normalize": "bytes"}, image, *expected(network, image))
    path = folder / f"keras_{name}.export.onnx"
    # Keras's own ONNX export leaves out the statistics of a Normalization layer. The way through a SavedModel does not.
    direct = not any(isinstance(layer, layers.Normalization) for layer in network._flatten_layers())
    if direct:
        network.export(str(path), format="onnx", verbose=False)
    else:
        with tempfile.TemporaryDirectory() as saved:
            network.export(saved, verbose=False)
            subprocess.run(
                [sys.executable, "-m", "tf2onnx.convert", "--saved-model", saved, "--output", path], check=True
            )
        # The description names the temporary folder.
        model = onnx.load(path)
        model.graph.doc_string = ""
        onnx.save(model, path)
    write_reference(path, *reference)
    if direct and network.count_params() < 10_000:
        path = folder / f"keras_{name}.opset-10.onnx"
        signature = [tf.TensorSpec((None, *shape))]
        tf2onnx.convert.from_function(tf.function(lambda x: network(x)), signature, opset=10, output_path=str(path))
        write_reference(path, *reference)


if __name__ == "__main__":
    tf.config.threading.set_intra_op_parallelism_threads(1)
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    for chosen in sys.argv[2:] or NETWORKS:
        export(Path(sys.argv[1]), chosen)
