"""Moving stored tensors into a block's parameters."""

from typing import Any

from foodzoo.errors import WeightsError
from foodzoo.runtime import Context, mx
from foodzoo.zoo.tensors import Tensors


def parameters(block: Any) -> dict[str, Any]:
    """A block's parameters by structural name, which is the same in every process."""
    return dict(block._collect_params_with_prefix())


def load_into(block: Any, tensors: Tensors, ctx: list[Context], partial: bool = False) -> None:
    """Give every parameter its tensor. With `partial`, those that have none are initialised at random."""
    for name, parameter in parameters(block).items():
        if name in tensors:
            try:
                value = mx.nd.array(tensors[name])
                parameter._load_init(value, ctx)
            except AssertionError as error:
                raise WeightsError(
                    f"the stored {name} has shape {tensors[name].shape}, not {parameter.shape}"
                ) from error
        elif partial or isinstance(parameter, mx.gluon.Constant):
            parameter.initialize(default_init=mx.init.Xavier(magnitude=2), ctx=ctx)
        else:
            raise WeightsError(f"the weights lack {name}, so they are not this architecture's")
