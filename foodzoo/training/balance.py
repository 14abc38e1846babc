"""The `balance` task: even out ResNet's channels so that it survives int8. The function stays the same.

One int8 scale serves a whole tensor, so a few loud channels leave the rest no levels. ReLU commutes
with a positive factor, so a channel can be turned down in its batch norm and up again in the next weights.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from foodzoo.inference.predictor import load_batch
from foodzoo.models.foldable import values
from foodzoo.parallel import batched
from foodzoo.runtime import mx
from foodzoo.training.examples import gather
from foodzoo.training.recipe import Job, Stage


def _links(body: Any) -> Iterator[tuple[list[Any], list[Any]]]:
    """(the batch norms that write some channels, the convolutions that read them)."""
    writers, readers = [body["bn1"]], []
    for block in (block for number in range(1, 5) for block in body[f"layer{number}"]):
        readers.append(block.conv1)
        if block.downsample is not None:
            yield writers, [*readers, block.downsample[0]]
            writers, readers = [block.downsample[1]], []
        writers.append(block.bn3)
        yield [block.bn1], [block.conv2]
        yield [block.bn2], [block.conv3]


def balance(job: Job, stage: Stage, net: Any) -> None:
    links = list(_links(net.body))
    peaks: dict[Any, np.ndarray] = {}

    def note_peak(conv: Any, inputs: Any) -> None:
        peaks[conv] = np.maximum(peaks.get(conv, 0), inputs[0].asnumpy().max(axis=(0, 2, 3)))

    hooks = [conv.register_forward_pre_hook(note_peak) for _, readers in links for conv in readers]
    for samples in batched(gather(job, stage, net, "train").samples, 8):
        net(load_batch([sample.path for sample in samples], net))
    for hook in hooks:
        hook.detach()
    for writers, readers in links:
        peak = np.max([peaks[conv] for conv in readers], axis=0)
        # The square root shares the unevenness between the activations and the weights.
        factor = np.sqrt(np.maximum(peak / peak.max(), 1e-3))
        for parameter in (parameter for norm in writers for parameter in (norm.gamma, norm.beta)):
            parameter.set_data(mx.nd.array(values(parameter) / factor))
        for conv in readers:
            conv.weight.set_data(mx.nd.array(values(conv.weight) * factor[:, None, None]))
