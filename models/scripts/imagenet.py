"""The pretrained ImageNet network, its preprocessing and its class names."""

from collections import Counter

import timm
import torch
from networks import Classifier
from PIL import Image
from timm.data import ImageNetInfo  # type: ignore[attr-defined]
from torch import Tensor
from torchvision.transforms import functional as transforms

SOURCE = "timm/mobilenetv4_conv_small.e2400_r224_in1k"
SIZE = 224
CROP = 0.875

# Classes whose first WordNet name is ambiguous or misleading, by index.
CLEARER_NAMES = {
    7: "rooster",
    21: "kite (bird)",
    134: "crane (bird)",
    263: "Pembroke Welsh corgi",
    264: "Cardigan Welsh corgi",
    281: "tabby cat",
    296: "polar bear",
    323: "monarch butterfly",
    339: "sorrel horse",
    383: "ring-tailed lemur",
    387: "red panda",
    408: "amphibious vehicle",
    412: "dustbin",
    428: "wheelbarrow",
    436: "station wagon",
    437: "lighthouse",
    468: "taxi",
    517: "crane (machine)",
    553: "filing cabinet",
    589: "hair dryer",
    608: "jeans",
    612: "rickshaw",
    628: "ocean liner",
    639: "tank suit",
    673: "computer mouse",
    680: "bottle teat",
    681: "notebook computer",
    717: "pickup truck",
    724: "pirate ship",
    726: "carpenter's plane",
    738: "flowerpot",
    751: "racing car",
    769: "ruler",
    800: "slot machine",
    850: "teddy bear",
    881: "upright piano",
    897: "washing machine",
    989: "rose hip",
    998: "ear of corn",
}


def network() -> Classifier:
    body = timm.create_model(f"hf-hub:{SOURCE}", pretrained=True)
    return Classifier(body, mean=(0.485, 0.456, 0.406), std=(0.229, 0.224, 0.225)).eval()


def labels() -> tuple[str, ...]:
    """One short name a class. They differ from each other, so a name can stand for its class."""
    info = ImageNetInfo("imagenet-1k")
    names = [info.index_to_description(index).split(",")[0] for index in range(1000)]
    names = [CLEARER_NAMES.get(index, name) for index, name in enumerate(names)]
    [(commonest, count)] = Counter(name.lower() for name in names).most_common(1)
    if count > 1:
        raise ValueError(f"{count} classes are named {commonest!r}")
    return tuple(names)


def fit(photo: Image.Image) -> Tensor:
    """Scales and crops a photo as timm does for this network; uint8, CHW."""
    bicubic = transforms.InterpolationMode.BICUBIC
    scaled = transforms.resize(photo.convert("RGB"), int(SIZE / CROP), bicubic)
    return torch.as_tensor(transforms.pil_to_tensor(transforms.center_crop(scaled, SIZE)))
