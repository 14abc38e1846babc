"""Hub checkpoints -> Gluon's parameter names and layouts.

Only exact operations are used, so that a converted file has the same SHA-256 on every machine.
"""

import re
from collections.abc import Callable

import numpy as np

from foodzoo.zoo.tensors import Tensors, under

HEAD_WIDTH = 64


def _dense(source: Tensors, old: str, new: str, scale: np.ndarray | None = None) -> Tensors:
    weight, bias = source[f"{old}.weight"], source[f"{old}.bias"]
    if scale is not None:
        weight, bias = weight * scale[:, None], bias * scale
    return {f"{new}.weight": weight, f"{new}.bias": bias}


def _norm(source: Tensors, old: str, new: str) -> Tensors:
    return {f"{new}.gamma": source[f"{old}.weight"], f"{new}.beta": source[f"{old}.bias"]}


def _interleaved(source: Tensors, query_key_value: list[str], new: str) -> Tensors:
    """One layer whose rows run query, key, value for each head in turn, as MXNet's attention wants."""
    joined = {}
    for kind in ("weight", "bias"):
        parts = [source[f"{name}.{kind}"] for name in query_key_value]
        by_head = np.stack([part.reshape(-1, HEAD_WIDTH, *part.shape[1:]) for part in parts], axis=1)
        joined[f"{new}.{kind}"] = by_head.reshape(-1, *parts[0].shape[1:])
    return joined


def _layers(source: Tensors, prefix: str) -> list[tuple[str, str]]:
    numbers = {name.removeprefix(prefix).split(".")[0] for name in source if name.startswith(prefix)}
    return [(f"{prefix}{number}", f"encoder.layers.{number}") for number in sorted(numbers)]


def timm_resnet(source: Tensors) -> Tensors:
    norms = {name.removesuffix(".running_mean") for name in source if name.endswith(".running_mean")}
    renamed = {name: tensor for name, tensor in source.items() if not re.search(r"^fc\.|num_batches", name)}
    for norm in norms:
        renamed[f"{norm}.gamma"], renamed[f"{norm}.beta"] = renamed.pop(f"{norm}.weight"), renamed.pop(f"{norm}.bias")
    return under("body.", renamed)


def dinov2(source: Tensors) -> Tensors:
    positions = source["embeddings.position_embeddings"][0]
    tensors = {
        "embed.class_token": source["embeddings.cls_token"] + positions[0],
        "embed.positions": positions[1:],
        **_dense(source, "embeddings.patch_embeddings.projection", "embed.patches"),
        **_norm(source, "layernorm", "encoder.norm"),
    }
    for old, new in _layers(source, "encoder.layer."):
        attention = [f"{old}.attention.attention.{part}" for part in ("query", "key", "value")]
        tensors |= _interleaved(source, attention, f"{new}.qkv")
        # Layer scale is a constant factor a channel, so it goes into the layer before it.
        tensors |= _dense(
            source, f"{old}.attention.output.dense", f"{new}.project", source[f"{old}.layer_scale1.lambda1"]
        )
        tensors |= _dense(source, f"{old}.mlp.fc1", f"{new}.mlp.expand")
        tensors |= _dense(source, f"{old}.mlp.fc2", f"{new}.mlp.contract", source[f"{old}.layer_scale2.lambda1"])
        tensors |= _norm(source, f"{old}.norm1", f"{new}.norm") | _norm(source, f"{old}.norm2", f"{new}.mlp.norm")
    return under("body.", tensors)


def _siglip_mlp(source: Tensors, old: str, norm: str, new: str) -> Tensors:
    return (
        _norm(source, f"{old}.{norm}", f"{new}.mlp.norm")
        | _dense(source, f"{old}.mlp.fc1", f"{new}.mlp.expand")
        | _dense(source, f"{old}.mlp.fc2", f"{new}.mlp.contract")
    )


def _siglip_encoder(source: Tensors, tower: str, final_norm: str) -> Tensors:
    tensors = _norm(source, f"{tower}.{final_norm}", "encoder.norm")
    tensors["embed.positions"] = source[f"{tower}.embeddings.position_embedding.weight"]
    for old, new in _layers(source, f"{tower}.encoder.layers."):
        tensors |= _interleaved(source, [f"{old}.self_attn.{part}_proj" for part in "qkv"], f"{new}.qkv")
        tensors |= _dense(source, f"{old}.self_attn.out_proj", f"{new}.project")
        tensors |= _norm(source, f"{old}.layer_norm1", f"{new}.norm") | _siglip_mlp(source, old, "layer_norm2", new)
    return tensors


def siglip_vision(source: Tensors) -> Tensors:
    head = "vision_model.head"
    tensors = _siglip_encoder(source, "vision_model", "post_layernorm")
    tensors |= _dense(source, "vision_model.embeddings.patch_embedding", "embed.patches")
    tensors |= _dense(source, f"{head}.attention.out_proj", "pool.project") | _siglip_mlp(
        source, head, "layernorm", "pool"
    )
    tensors["pool.probe"] = source[f"{head}.probe"]
    for kind in ("weight", "bias"):
        parts = np.split(source[f"{head}.attention.in_proj_{kind}"], 3)
        tensors |= {f"pool.{name}.{kind}": part for name, part in zip(("query", "key", "value"), parts, strict=True)}
    return under("body.", tensors)


def siglip_text(source: Tensors) -> Tensors:
    return _siglip_encoder(source, "text_model", "final_layer_norm") | _dense(source, "text_model.head", "pool.project")


def siglip_tokens(source: Tensors) -> Tensors:
    """The 256,000 token embeddings, apart from the tower, so that a menu reads only its own rows."""
    return {"tokens": source["text_model.embeddings.token_embedding.weight"].astype(np.float16)}


CONVERTERS: dict[str, Callable[[Tensors], Tensors]] = {
    converter.__name__: converter for converter in (timm_resnet, dinov2, siglip_vision, siglip_text, siglip_tokens)
}
