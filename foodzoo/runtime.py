"""The one place that imports MXNet and GluonCV, and that picks threads and devices.

`runtime.mx` imports MXNet on first use, so that `import foodzoo` stays quick.
"""

import ctypes
import importlib
import importlib.abc
import importlib.metadata
import importlib.util
import logging
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, TypeAlias

from foodzoo.errors import FoodzooError, UsageError

Tensor: TypeAlias = Any  # an NDArray or a Symbol; MXNet has no type stubs
Ops: TypeAlias = Any  # mx.nd or mx.sym
Context: TypeAlias = Any

log = logging.getLogger("foodzoo")

ENGINES = ("mxnet", "onnxruntime", "openvino")
PRECISIONS = ("auto", "float32", "int8", "float16")
MXNET_BUILDS = ("mxnet", "mxnet-cu112")
# In dependency order. Each is loaded by path, so that libmxnet then finds it by name.
CUDA_LIBRARIES = (
    "cuda_runtime/lib/libcudart.so.11.0",
    "cuda_nvrtc/lib/libnvrtc.so.11.2",
    "nvtx/lib/libnvToolsExt.so.1",
    "cublas/lib/libcublasLt.so.11",
    "cublas/lib/libcublas.so.11",
    "cufft/lib/libcufft.so.10",
    "curand/lib/libcurand.so.10",
    "cusolver/lib/libcusolver.so.11",
    "nccl/lib/libnccl.so.2",
    "cudnn/lib/libcudnn.so.8",
)


def thread_count() -> int:
    """OMP_NUM_THREADS if it is set, else the cores that this process may use."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    if asked.isdigit() and int(asked) > 0:
        return int(asked)
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def installed_builds() -> list[str]:
    return [name for name in MXNET_BUILDS if any(importlib.metadata.distributions(name=name))]


class _BeforeMXNet(importlib.abc.MetaPathFinder):
    """Readies the process at the moment that anyone, the user included, imports MXNet."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> None:
        if name != "mxnet":
            return
        import numpy

        builds = installed_builds()
        if len(builds) > 1:
            raise FoodzooError(
                "mxnet and mxnet-cu112 are both installed and have overwritten each other; run "
                "`pip uninstall -y mxnet mxnet-cu112`, then `pip install mxnet==1.9.1` (or mxnet-cu112==1.9.1)"
            )
        # MXNet 1.9.1 uses this alias, which numpy 1.24 removed.
        vars(numpy).setdefault("bool", bool)
        if builds == ["mxnet-cu112"]:
            for folder in sys.path:
                for library in (Path(folder, "nvidia", name) for name in CUDA_LIBRARIES):
                    if library.exists():
                        ctypes.CDLL(str(library))


def prepare_process() -> None:
    # Left alone, MXNet takes half the cores.
    os.environ.setdefault("OMP_NUM_THREADS", str(thread_count()))
    os.environ.setdefault("MXNET_SUBGRAPH_VERBOSE", "0")
    sys.meta_path.insert(0, _BeforeMXNet())


def import_mxnet() -> Any:
    try:
        return importlib.import_module("mxnet")
    except (OSError, ImportError, AttributeError) as error:
        raise FoodzooError(f"MXNet does not import ({error}); `foodzoo doctor` gives the fix") from error


def __getattr__(name: str) -> Any:
    if name == "mx":
        return import_mxnet()
    raise AttributeError(name)


@cache
def gluoncv_module(name: str) -> Any:
    """One module of GluonCV, without its packages' `__init__` files, which are slow and need libGL."""
    import_mxnet()
    package = importlib.util.find_spec("gluoncv")
    assert package and package.origin
    folders = name.split(".")[:-1]
    for depth in range(len(folders) + 1):
        bare = ModuleType(".".join(["_bare_gluoncv", *folders[:depth]]))
        bare.__path__ = [str(Path(package.origin).parent.joinpath(*folders[:depth]))]
        sys.modules.setdefault(bare.__name__, bare)
    return importlib.import_module(f"_bare_gluoncv.{name}")


@contextmanager
def hidden(module: str) -> Iterator[None]:
    """Inside the block, importing `module` fails as if it were not installed."""
    real = sys.modules.get(module)
    sys.modules[module] = None  # type: ignore[assignment]
    try:
        yield
    finally:
        del sys.modules[module]
        if real:
            sys.modules[module] = real


def import_gluoncv() -> Any:
    """All of GluonCV. It refuses to load beside torch 2, so its check is told that torch is absent."""
    import_mxnet()
    try:
        with hidden("torch"):
            return importlib.import_module("gluoncv")
    except ImportError as error:
        raise FoodzooError(f"GluonCV does not import ({error}); `foodzoo doctor` gives the fix") from error


def _onednn_may_use(sets: str) -> bool:
    limit = os.environ.get("DNNL_MAX_CPU_ISA") or os.environ.get("MKLDNN_MAX_CPU_ISA") or "ALL"
    return bool(re.search(f"ALL|AMX|{sets}", limit.upper()))


def has_bfloat16() -> bool:
    """Whether oneDNN has bfloat16 instructions here. Without them it is slower than float32."""
    return sys.platform == "linux" and "avx512_bf16" in Path("/proc/cpuinfo").read_text() and _onednn_may_use("BF16")


def has_vnni() -> bool:
    """Whether oneDNN will use VNNI here. Without it, int8 sums can saturate."""
    from numpy.core._multiarray_umath import __cpu_features__  # type: ignore[import-not-found]

    return bool(__cpu_features__.get("AVX512VNNI")) and _onednn_may_use("VNNI|BF16")


def _runs_kernels(context: Context) -> bool:
    mx = import_mxnet()
    try:
        return bool((mx.nd.ones(1, ctx=context) + 1).asscalar() == 2)
    except mx.MXNetError:
        return False


@cache
def usable_gpus() -> tuple[Context, ...]:
    """The GPUs on which a kernel really runs; `num_gpus()` also counts cards too new for the build."""
    mx = import_mxnet()
    try:
        present = [mx.gpu(index) for index in range(mx.context.num_gpus())]
    except mx.MXNetError:  # the CUDA build without a working driver
        return ()
    usable = tuple(gpu for gpu in present if _runs_kernels(gpu))
    if len(usable) < len(present):
        log.warning("MXNet's CUDA build can't drive a GPU of this machine; `--engine onnxruntime` can")
    return usable


def named_contexts(ctx: Context | str | Sequence[Context | str] | None) -> list[Context]:
    """None, a context, "gpu:0,gpu:1" or a list of those -> a list of contexts, which may not exist."""
    mx = import_mxnet()
    if ctx is None:
        return []
    if isinstance(ctx, mx.Context):
        return [ctx]
    if isinstance(ctx, list | tuple):
        return [context for part in ctx for context in named_contexts(part)]
    named = [re.fullmatch(r"(cpu|gpu)(?::(\d+))?", part.strip()) for part in str(ctx).split(",")]
    if not all(named):
        raise UsageError(f"unknown device {ctx!r}; expected cpu, gpu, gpu:1 or a list such as gpu:0,gpu:1")
    return [mx.Context(match[1], int(match[2] or 0)) for match in named if match]


def contexts(ctx: Context | str | Sequence[Context | str] | None = None) -> list[Context]:
    """The named contexts if they all work; with none named, the first usable GPU or else the CPU."""
    named = named_contexts(ctx)
    for context in named:
        if context.device_type == "gpu" and context not in usable_gpus():
            raise UsageError(f"{context} is missing, or this MXNet build can't drive it; see `foodzoo doctor`")
    return named or list(usable_gpus()[:1]) or [import_mxnet().cpu()]


def optional(module: str, extra: str) -> Any:
    """A module that one of foodzoo's extras installs."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise FoodzooError(
            f"this needs {module}; install foodzoo with its `{extra}` extra: foodzoo[{extra}]"
        ) from error
