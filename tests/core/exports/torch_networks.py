"""The PyTorch networks that are exported: name -> (constructor, input shape as channels, height, width)."""

import torch
from torch import nn
from torch.nn import functional

CLASSES = 10


def torchvision_model(name, size=64, **options):
    def build():
        import torchvision

        return torchvision.models.get_model(name, num_classes=CLASSES, **options)

    return build, (3, size, size)


def timm_model(name, size=64, **options):
    def build():
        import timm

        return timm.create_model(name, num_classes=CLASSES, **options)

    return build, (3, size, size)


class LeNet(nn.Module):
    """As the tutorials write it, with view(), dropout and a final log-softmax."""

    def __init__(self):
        super().__init__()
        self.first, self.second = nn.Conv2d(1, 4, 5), nn.Conv2d(4, 6, 3)
        self.hidden, self.last = nn.Linear(6 * 2 * 3, 12), nn.Linear(12, CLASSES)

    def forward(self, x):
        x = functional.max_pool2d(functional.relu(self.first(x)), 2)
        x = functional.avg_pool2d(torch.tanh(self.second(x)), 2)
        x = functional.dropout(functional.relu(self.hidden(x.view(x.size(0), -1))), training=self.training)
        return functional.log_softmax(self.last(x), dim=1)


class Blocks(nn.Module):
    """One block of each modern family, a few channels wide."""

    def __init__(self):
        from timm.layers import Conv2dSame
        from timm.layers.pool2d_same import MaxPool2dSame
        from timm.models.convnext import ConvNeXtBlock
        from torchvision.models import densenet, shufflenetv2
        from torchvision.ops import Conv2dNormActivation, SqueezeExcitation

        super().__init__()
        self.features = nn.Sequential(
            Conv2dSame(3, 8, 3, stride=2),
            nn.Hardswish(),
            shufflenetv2.InvertedResidual(8, 8, 1),
            shufflenetv2.InvertedResidual(8, 8, 1),
            densenet._DenseBlock(2, 8, 2, 2, 0),
            Conv2dNormActivation(12, 8, groups=4, activation_layer=nn.SiLU),
            SqueezeExcitation(8, 4, scale_activation=nn.Hardsigmoid),
            ConvNeXtBlock(8, mlp_ratio=2, use_grn=True),
            MaxPool2dSame(3, 2),
            nn.AdaptiveAvgPool2d(1),
        )
        self.head = nn.Linear(8, CLASSES)

    def forward(self, x):
        return self.head(self.features(x).squeeze(3).squeeze(2)).softmax(-1)


def mlp():
    hidden = [nn.Linear(48, 16), nn.BatchNorm1d(16), nn.ELU(), nn.Linear(16, 12), nn.LayerNorm(12), nn.GELU("tanh")]
    return nn.Sequential(nn.Flatten(), *hidden, nn.Linear(12, CLASSES))


def rarities():
    """Layers that no family has, but that people use."""
    return nn.Sequential(
        nn.Upsample(scale_factor=2, mode="bilinear"),
        nn.Conv2d(3, 8, 3, padding=2, dilation=2, padding_mode="reflect"),
        nn.GroupNorm(2, 8),
        nn.PReLU(8),
        nn.MaxPool2d(3, 2, ceil_mode=True),
        nn.Conv2d(8, 6, (2, 4), padding="same"),
        nn.InstanceNorm2d(6, affine=True),
        nn.Mish(),
        nn.LocalResponseNorm(3),
        nn.AvgPool2d(3, 2, 1, ceil_mode=True, count_include_pad=False),
        nn.Conv2d(6, 6, 3, padding=1, padding_mode="circular"),
        nn.LeakyReLU(0.1),
        nn.MaxPool2d(5),
        nn.Flatten(),
        nn.Linear(6, CLASSES),
    )


SMALL = {
    "lenet": (LeNet, (1, 16, 20)),
    "mlp": (mlp, (3, 4, 4)),
    "linear": (lambda: nn.Sequential(nn.Flatten(), nn.Linear(36, 1), nn.Sigmoid()), (1, 6, 6)),
    "blocks": (Blocks, (3, 12, 16)),
    "rarities": (rarities, (3, 8, 10)),
}

TORCHVISION = {
    # At this size its adaptive pool does not divide evenly, which only the newer exporter can write.
    "alexnet": torchvision_model("alexnet", 160),
    "vgg11_bn": torchvision_model("vgg11_bn", 224),
    "resnet18": torchvision_model("resnet18"),
    "resnext50": torchvision_model("resnext50_32x4d"),
    "densenet121": torchvision_model("densenet121"),
    "googlenet": torchvision_model("googlenet", aux_logits=False, init_weights=False, transform_input=True),
    "inception_v3": torchvision_model("inception_v3", 107, aux_logits=False, init_weights=False),
    "squeezenet1_1": torchvision_model("squeezenet1_1"),
    "mobilenet_v2": torchvision_model("mobilenet_v2"),
    "mobilenet_v3": torchvision_model("mobilenet_v3_small"),
    "efficientnet_b0": torchvision_model("efficientnet_b0"),
    "regnet_y": torchvision_model("regnet_y_400mf"),
    "shufflenet_v2": torchvision_model("shufflenet_v2_x0_5"),
    "mnasnet": torchvision_model("mnasnet0_5"),
    "convnext_tiny": torchvision_model("convnext_tiny"),
}

TIMM = {
    f"timm_{name}": timm_model(name)
    for name in (
        "mobilenetv1_100",
        "mobilenetv4_conv_small",
        "mobilenetv4_hybrid_medium",
        "tf_efficientnet_lite0",
        "resnest14d",
        "ghostnet_050",
        "convnext_atto",
        "convnextv2_atto",
    )
}

NETWORKS = SMALL | TORCHVISION | TIMM
