"""From a config to a block with its weights."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from foodzoo import runtime
from foodzoo.data.labels import checked_menu, label_index, label_key
from foodzoo.errors import UsageError
from foodzoo.models import convnets, transformers
from foodzoo.models.base import Body, Classifier
from foodzoo.models.cascade import Cascade
from foodzoo.models.dishnet import DishNet
from foodzoo.models.ensemble import Ensemble
from foodzoo.models.localiser import GoogLeNetGAP
from foodzoo.models.pipelines import LocaliseAndRecognise, NamedDishes
from foodzoo.runtime import Context, mx
from foodzoo.zoo import menus, store
from foodzoo.zoo.config import ModelConfig, backbone, load_config, require_weights, zoo_config
from foodzoo.zoo.parameters import load_into, parameters
from foodzoo.zoo.tensors import Tensors, read_tensors, under

BODIES: dict[str, Callable[..., Body]] = {
    "alexnet": convnets.alexnet,
    "googlenet": convnets.googlenet,
    "resnet50": convnets.resnet50,
    "dinov2": transformers.dinov2,
    "siglip": transformers.siglip_vision,
}
MODELS: dict[str, Callable[..., Any]] = {
    "googlenet_gap": GoogLeNetGAP,
    "locrec": LocaliseAndRecognise,
    "ensemble": Ensemble,
    "cascade": Cascade,
    "dishnet": DishNet,
    "named_dishes": NamedDishes,
}


def build(config: ModelConfig, nested: bool = False) -> Any:
    """The model's block, with no values in its parameters yet."""
    if config.architecture not in BODIES | MODELS:
        raise UsageError(f"{config.name}: unknown architecture {config.architecture!r}")
    if nested and len(config.members) and config.architecture != "ensemble":
        raise UsageError(f"{config.name} can't be a member of another model")
    members = {role: build(config.member(role), nested=True) for role in config.members}
    try:
        if config.architecture in BODIES:
            net = Classifier(config.classes, config.input, BODIES[config.architecture](**config.options))
        else:
            net = MODELS[config.architecture](config.classes, config.input, **members, **config.options)
    except (TypeError, AttributeError) as error:
        raise UsageError(f"{config.name}: its options or members don't fit {config.architecture}: {error}") from error
    net.config = config
    return net


def model_tensors(config: ModelConfig, root: str | Path | None = None) -> Tensors:
    """Every stored tensor of a model and its members, under the names of the model's parameters."""
    require_weights(config)
    tensors: Tensors = {}
    for role in config.members:
        tensors |= under(f"{role}.", model_tensors(config.member(role), root))
    for entry in config.weights or []:
        if entry.model:
            tensors |= body_of(model_tensors(zoo_config(entry.model), root))
        elif entry.backbone:
            tensors |= read_tensors(store.fetch(backbone(entry.backbone), root))
        else:
            tensors |= read_tensors(store.checked(config.file(str(entry.file)), entry.sha256))
    return tensors


def body_of(tensors: Tensors) -> Tensors:
    return {name: tensor for name, tensor in tensors.items() if name.startswith("body.")}


def _with_menu(config: ModelConfig, classes: list[str], ctx: list[Context], root: str | Path | None) -> Any:
    if config.architecture == "dishnet":
        return _named_dishes(config, _with_menu(zoo_config(menus.NAMER), classes, ctx, root), ctx, root)
    if config.architecture != "siglip":
        raise UsageError(f"{config.name} has a fixed list of classes; dishnet and {menus.NAMER} take a menu")
    rows = menus.embeddings(classes, root)  # first, so that the two towers are never in memory together
    tensors = model_tensors(config, root)
    # The length of the model's own rows is its fitted temperature.
    weight = rows * np.linalg.norm(tensors["output.weight"], axis=1).mean()
    # SigLIP was trained on whole, stretched photos. The zoo's entry crops only to share a batch in the cascade.
    whole = replace(config.input, resize="stretch")
    head = {"output.weight": weight, "output.bias": np.zeros(len(classes))}
    return _frozen(replace(config, classes=classes, input=whole, synonyms={}, scores={}), tensors | head, ctx)


def _named_dishes(config: ModelConfig, namer: Any, ctx: list[Context], root: str | Path | None) -> Any:
    # Twice the finder's size, so that the crops of small dishes keep their detail.
    spec = replace(config.input, size=2 * config.input.size)
    known = label_index(config.classes, config.synonyms)
    reads_names_only = namer.config.name == menus.NAMER
    hints = [known.get(label_key(name), -1) for name in namer.classes] if reads_names_only else []
    net = NamedDishes(namer.classes, spec, _frozen(config, model_tensors(config, root), ctx), namer, hints)
    net.config = replace(config, classes=namer.classes, input=spec, synonyms={})
    return net


def _frozen(config: ModelConfig, tensors: Tensors, ctx: list[Context]) -> Any:
    net = build(config)
    _keep_gradients(net, False)
    load_into(net, tensors, ctx)
    return net


def _keep_gradients(net: Any, keep: bool) -> None:
    for parameter in parameters(net).values():
        if not isinstance(parameter, mx.gluon.Constant):
            parameter.grad_req = "write" if keep else "null"


def get_model(
    name: str | Path,
    pretrained: bool = True,
    ctx: Context | str | Sequence[Context] | None = None,
    root: str | Path | None = None,
    classes: Sequence[str] | None = None,
    namer: str | Path | None = None,
    trainable: bool = True,
) -> Any:
    """A zoo model or a model folder, as a hybridized float block.

    `classes` is a menu for the models that take one, and for any classifier with `pretrained=False`.
    `namer` is a classifier, such as a taught model, that names dishnet's boxes.
    A block that is not `trainable` keeps no gradients, which halves its memory.
    """
    config, contexts = load_config(name), runtime.contexts(ctx)
    menu = None if classes is None else checked_menu(classes)
    if namer is not None:
        if config.architecture != "dishnet" or not pretrained:
            raise UsageError(f"only a trained dishnet takes a namer, and {config.name} is not one")
        net = _named_dishes(config, get_model(namer, True, contexts, root, menu, trainable=False), contexts, root)
    elif not pretrained:
        net = build(replace(config, classes=menu or config.classes, weights=None, int8={}))
        load_into(net, {}, contexts, partial=True)
        # One pass settles the shapes that Gluon infers.
        net(mx.nd.zeros((1, net.input.size, net.input.size, 3), ctx=contexts[0]))
    elif menu:
        net = _with_menu(config, menu, contexts, root)
    else:
        net = _frozen(config, model_tensors(config, root), contexts)
    _keep_gradients(net, trainable)
    net.hybridize()
    return net
