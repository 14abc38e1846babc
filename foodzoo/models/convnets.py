"""The papers' three convolutional bodies, on GluonCV's architectures and under its parameter names."""

from foodzoo.models.base import Body, Stages, nn
from foodzoo.models.foldable import Factored, Normed
from foodzoo.runtime import gluoncv_module

GOOGLENET_TO_14X14 = (
    *("conv1", "maxpool1", "conv2", "conv3", "maxpool2", "inception3a", "inception3b", "maxpool3"),
    *("inception4a", "inception4b", "inception4c", "inception4d", "inception4e"),
)


def _pooled() -> Stages:
    # Global, so that training can start at a low resolution.
    return Stages(average=nn.GlobalAvgPool2D(), flatten=nn.Flatten())


def googlenet_stages(*names: str) -> dict[str, object]:
    net = gluoncv_module("model_zoo.googlenet").GoogLeNet()
    return {name: getattr(net, name) for name in names}


def googlenet() -> Body:
    stages = googlenet_stages(*GOOGLENET_TO_14X14, "maxpool4", "inception5a", "inception5b")
    return Body(Stages(**stages, pool=_pooled()), 1024)


def resnet50() -> Body:
    resnet = gluoncv_module("model_zoo.resnetv1b")
    net = resnet.ResNetV1b(resnet.BottleneckV1b, [3, 4, 6, 3])
    names = ("conv1", "bn1", "relu", "maxpool", "layer1", "layer2", "layer3", "layer4")
    return Body(Stages(**{name: getattr(net, name) for name in names}, pool=_pooled()), 2048)


def alexnet(rank: int | None = None, training_form: bool = False) -> Body:
    """With `rank`, each 4096-wide layer is two factors. The training form adds batch norm and takes any size."""
    layers = {}
    for index, layer in enumerate(gluoncv_module("model_zoo.alexnet").AlexNet().features):
        if rank and isinstance(layer, nn.Dense):
            expand = nn.Dense(4096, activation="relu")
            layer = Factored(nn.Dense(rank, use_bias=False), Normed(expand) if training_form else expand)
        elif training_form and isinstance(layer, nn.Conv2D):
            layer = Normed(layer)
        elif training_form and isinstance(layer, nn.Flatten):
            layer = nn.HybridLambda(lambda F, x: F.flatten(F.contrib.AdaptiveAvgPooling2D(x, output_size=6)))
        elif training_form and isinstance(layer, nn.Dropout):
            continue  # a short run underfits, and dropout only slows it
        layers[str(index)] = layer
    return Body(Stages(features=Stages(**layers)), 4096)
