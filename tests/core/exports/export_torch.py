"""Exports networks with random weights through both of PyTorch's exporters: export_torch.py FOLDER [NAME...]."""

import sys
from pathlib import Path

import onnx
import torch
from reference import LABEL, random_image, write_reference
from torch import nn
from torch.nn import functional
from torch_networks import NETWORKS, SMALL

MEAN, STD = 0.45, 0.25
# These end in a softmax, log-softmax or sigmoid, so their logits are those of their last layer.
FINAL = ("lenet", "blocks", "linear")
# The older exporter cannot write these with an open image size, or not in opset 11.
FIXED_SIZE = ("vgg11_bn", "timm_mobilenetv4_hybrid_medium")

# Variant -> options of torch.onnx.export. Only the small networks get all of them.
VARIANTS = {
    "dynamo": {"dynamo": True},
    "traced-11": {"dynamo": False, "opset_version": 11, "dynamic_axes": {"image": {0: "n", 2: "h", 3: "w"}}},
    "traced": {"dynamo": False},
    "traced-7": {"dynamo": False, "opset_version": 7},
    "traced-9": {"dynamo": False, "opset_version": 9, "do_constant_folding": False},
    "traced-batch-4": {"dynamo": False, "opset_version": 14},
    "dynamo-23": {"dynamo": True, "opset_version": 23, "dynamic_shapes": ({0: torch.export.Dim.DYNAMIC},)},
    "dynamo-plain": {"dynamo": True, "optimize": False, "external_data": False},
}


def randomise(network, shape):
    """Gives every scale, shift and running statistic a value of its own, with activations of a sensible size."""
    for name, parameter in network.named_parameters():
        if parameter.squeeze().dim() <= 1 and parameter.dim() != 2:
            nn.init.uniform_(parameter, *((-0.2, 0.2) if "bias" in name else (0.4, 1.0)))
        else:
            nn.init.kaiming_normal_(parameter)
    norms = [module for module in network.modules() if isinstance(module, nn.modules.batchnorm._BatchNorm)]
    network.eval()
    for norm in norms:
        norm.momentum = 1.0
        norm.train()
    if norms:
        with torch.no_grad():
            network((torch.rand(4, *shape) - MEAN) / STD)
    for norm in norms:
        norm.running_var += 0.2
    network.eval()


def expected(network, name, image):
    """In float64, so that the figures measure our error alone."""
    pixels = torch.from_numpy(image).double().requires_grad_()
    last = [module for module in network.modules() if isinstance(module, nn.Linear)][-1:] if name in FINAL else []
    captured = []
    hooks = [module.register_forward_hook(lambda _, __, output: captured.append(output)) for module in last]
    scores = network.double()((pixels.permute(2, 0, 1)[None] - MEAN) / STD)
    logits = captured[0] if captured else scores
    if logits.numel() == 1:
        functional.binary_cross_entropy_with_logits(logits, torch.full_like(logits, LABEL)).backward()
    else:
        functional.cross_entropy(logits, torch.tensor([LABEL])).backward()
    for hook in hooks:
        hook.remove()
    network.float()
    return logits.detach().numpy(), pixels.grad.numpy()


def strip_provenance(path):
    """The newer exporter records stack traces, with the paths of the machine."""
    model = onnx.load(path, load_external_data=False)
    for part in (model.graph, *model.graph.node, *model.graph.value_info, *model.graph.initializer):
        part.ClearField("metadata_props")
    path.write_bytes(model.SerializeToString())


def export(folder, name):
    torch.manual_seed(0)
    build, shape = NETWORKS[name]
    network = build()
    randomise(network, shape)
    image = random_image(shape[1], shape[2], shape[0])
    logits, gradient = expected(network, name, image)
    options = {"normalize": {"mean": MEAN, "std": STD}, "inputSize": shape[1:]}
    large = ("dynamo", "traced" if name in FIXED_SIZE else "traced-11")
    for variant in VARIANTS if name in SMALL else large:
        if (name, variant) == ("rarities", "traced-9"):
            continue  # Opset 9 cannot express this network, and onnxruntime refuses what PyTorch writes for it.
        path = folder / f"{name}.{variant}.onnx"
        example = torch.zeros(4 if variant in ("traced-batch-4", "dynamo-23") else 1, *shape)
        try:
            torch.onnx.export(network, (example,), path, input_names=["image"], verbose=False, **VARIANTS[variant])
        except Exception as error:
            print(f"{path.name}: PyTorch cannot export this: {str(error)[-300:]!r}")
            continue
        strip_provenance(path)
        write_reference(path, options, image, logits, gradient)


if __name__ == "__main__":
    torch.set_num_threads(1)
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    for chosen in sys.argv[2:] or NETWORKS:
        export(Path(sys.argv[1]), chosen)
