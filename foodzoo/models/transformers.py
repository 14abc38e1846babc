"""DINOv2 and SigLIP 2's two towers, on one transformer encoder. Tokens are laid out as (T, N, width)."""

import numpy as np

from foodzoo.models.base import Body, HybridBlock, Stages, nn
from foodzoo.runtime import Ops, Tensor, mx

HEAD_WIDTH = 64


def _dense(units: int, in_units: int) -> HybridBlock:
    return nn.Dense(units, in_units=in_units, flatten=False)


def _norm(width: int) -> HybridBlock:
    return nn.LayerNorm(epsilon=1e-6, in_channels=width)


def unit_length(F: Ops, x: Tensor) -> Tensor:
    return F.broadcast_div(x, F.sqrt(F.sum(x * x, axis=-1, keepdims=True) + 1e-12))


class MLP(HybridBlock):
    """The residual feed-forward half of a layer."""

    #: The two forms of GELU differ by under 0.0005, and only the erf form fuses with the layer before it.
    #: Engines that round more than that anyway turn this off.
    exact = True

    def __init__(self, width: int, tanh_gelu: bool) -> None:
        super().__init__()
        self.norm, self.expand, self.contract = _norm(width), _dense(4 * width, width), _dense(width, 4 * width)
        self.tanh_gelu = tanh_gelu

    def hybrid_forward(self, F: Ops, x: Tensor) -> Tensor:
        h = self.expand(self.norm(x))
        if self.tanh_gelu and self.exact:  # (1 + tanh(u)) / 2 is sigmoid(2u), which is quicker
            h = h * F.Activation(h * (h * h * 0.0713548163 + 1.5957691216), "sigmoid")
        else:
            h = F.LeakyReLU(h, act_type="gelu")
        return x + self.contract(h)


class Layer(HybridBlock):
    def __init__(self, width: int, tanh_gelu: bool) -> None:
        super().__init__()
        self.heads = width // HEAD_WIDTH
        self.norm, self.qkv, self.project = _norm(width), _dense(3 * width, width), _dense(width, width)
        self.mlp = MLP(width, tanh_gelu)

    def hybrid_forward(self, F: Ops, x: Tensor) -> Tensor:
        qkv = self.qkv(self.norm(x))
        attention = F.softmax(F.contrib.interleaved_matmul_selfatt_qk(qkv, heads=self.heads), axis=-1)
        mixed = F.contrib.interleaved_matmul_selfatt_valatt(qkv, attention, heads=self.heads)
        return self.mlp(x + self.project(mixed))


def encoder(width: int, depth: int, tanh_gelu: bool) -> Stages:
    return Stages(layers=Stages(**{str(n): Layer(width, tanh_gelu) for n in range(depth)}), norm=_norm(width))


def bicubic_matrix(source: int, target: int) -> np.ndarray:
    """(target, source): one axis of PyTorch's bicubic resize, which DINOv2's positions were trained with."""
    centres = (np.arange(target) + 0.5) * source / target - 0.5
    taps = np.floor(centres)[:, None] + np.arange(-1, 3)
    d, a = np.abs(taps - centres[:, None]), -0.75
    weights = np.where(d <= 1, (a + 2) * d**3 - (a + 3) * d**2 + 1, a * (d**3 - 5 * d**2 + 8 * d - 4))
    matrix = np.zeros((target, source), np.float32)
    np.add.at(matrix, (np.arange(target)[:, None], taps.clip(0, source - 1).astype(int)), weights)
    return matrix


class Positions(HybridBlock):
    """(N, T, width) embeddings -> tokens that know their place."""

    def __init__(self, count: int, width: int) -> None:
        super().__init__()
        self.positions = self.params.get("positions", shape=(count, width))

    def hybrid_forward(self, F: Ops, x: Tensor, positions: Tensor) -> Tensor:
        return F.broadcast_add(F.transpose(x, (1, 0, 2)), F.expand_dims(positions, 1))


class Patches(Positions):
    """(N, 3, H, W) -> one token a patch."""

    def __init__(self, patch: int, grid: int, width: int) -> None:
        super().__init__(grid * grid, width)
        self.patches = nn.Conv2D(width, patch, patch, in_channels=3)

    def hybrid_forward(self, F: Ops, x: Tensor, positions: Tensor) -> Tensor:
        tokens = F.transpose(F.reshape(self.patches(x), (0, 0, -1)), (2, 0, 1))
        return F.broadcast_add(tokens, F.expand_dims(positions, 1))


class DinoPatches(Patches):
    """Patches after a class token, with the 37x37 stored positions resized to the grid in use."""

    STORED = 37

    def __init__(self, grid: int, width: int) -> None:
        super().__init__(14, self.STORED, width)
        self.grid = grid
        self.class_token = self.params.get("class_token", shape=(1, 1, width))
        self.resizer = self.params.get_constant("resizer", mx.nd.array(bicubic_matrix(self.STORED, grid)))

    def hybrid_forward(self, F: Ops, x: Tensor, positions: Tensor, class_token: Tensor, resizer: Tensor) -> Tensor:  # type: ignore[override]
        table = F.reshape(F.transpose(positions, (1, 0)), (0, self.STORED, self.STORED))
        for _axis in range(2):
            table = F.transpose(
                F.FullyConnected(table, resizer, no_bias=True, num_hidden=self.grid, flatten=False), (0, 2, 1)
            )
        tokens = super().hybrid_forward(F, x, F.transpose(F.reshape(table, (0, -1)), (1, 0)))
        first = F.broadcast_add(F.slice_axis(tokens, axis=0, begin=0, end=1) * 0, class_token)
        return F.concat(first, tokens, dim=0)


def token(F: Ops, tokens: Tensor, index: int) -> Tensor:
    """(T, N, width) -> (N, width)."""
    return F.reshape(F.slice_axis(tokens, axis=0, begin=index, end=index + 1), (-3, 0))


def dinov2_tokens(size: int = 224, width: int = 384, depth: int = 12) -> dict[str, HybridBlock]:
    return {"embed": DinoPatches(size // 14, width), "encoder": encoder(width, depth, tanh_gelu=False)}


def dinov2(size: int = 224, width: int = 384, depth: int = 12) -> Body:
    """The class token beside the mean of the patch tokens, as DINOv2's own linear probe reads them."""

    def pool(F: Ops, tokens: Tensor) -> Tensor:
        return F.concat(token(F, tokens, 0), F.mean(F.slice_axis(tokens, axis=0, begin=1, end=None), axis=0), dim=1)

    return Body(Stages(**dinov2_tokens(size, width, depth), pool=nn.HybridLambda(pool)), 2 * width)


class AttentionPool(HybridBlock):
    """SigLIP's head: one learnt probe attends to every token. -> (N, width), of length 1."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.heads = width // HEAD_WIDTH
        self.probe = self.params.get("probe", shape=(1, 1, width))
        self.query, self.key, self.value, self.project = (_dense(width, width) for _ in range(4))
        self.mlp = MLP(width, tanh_gelu=True)

    def hybrid_forward(self, F: Ops, tokens: Tensor, probe: Tensor) -> Tensor:
        by_head = (0, 0, self.heads, HEAD_WIDTH)
        products = F.reshape(F.broadcast_mul(self.key(tokens), self.query(probe)), by_head)
        attention = F.softmax(F.sum(products, axis=3, keepdims=True) / HEAD_WIDTH**0.5, axis=0)
        mixed = F.sum(F.broadcast_mul(attention, F.reshape(self.value(tokens), by_head)), axis=0)
        return unit_length(F, self.mlp(self.project(F.reshape(mixed, (0, -1)))))


def siglip_vision(size: int = 224, width: int = 768, depth: int = 12) -> Body:
    stages = Stages(
        embed=Patches(16, size // 16, width), encoder=encoder(width, depth, True), pool=AttentionPool(width)
    )
    return Body(stages, width)


def siglip_text(length: int = 64, width: int = 768, depth: int = 12) -> Stages:
    """(N, length, width) token embeddings -> (N, width), of length 1. The last token stands for the text."""
    last = nn.HybridLambda(lambda F, tokens: token(F, tokens, length - 1))
    pool = Stages(last=last, project=_dense(width, width), unit=nn.HybridLambda(unit_length))
    return Stages(embed=Positions(length, width), encoder=encoder(width, depth, True), pool=pool)
