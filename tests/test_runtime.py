import subprocess
import sys

import pytest

import foodzoo
from foodzoo import runtime


def test_import_is_quick_and_leaves_mxnet_ready():
    code = (
        "import sys, os, foodzoo; assert 'mxnet' not in sys.modules; import mxnet; print(os.environ['OMP_NUM_THREADS'])"
    )
    assert int(subprocess.check_output([sys.executable, "-c", code])) == runtime.thread_count()


def test_two_builds_are_an_error_with_the_repair(monkeypatch):
    monkeypatch.setattr(runtime, "installed_builds", lambda: list(runtime.MXNET_BUILDS))
    with pytest.raises(foodzoo.FoodzooError, match="pip uninstall -y mxnet mxnet-cu112"):
        runtime._BeforeMXNet().find_spec("mxnet", None)


def test_a_card_that_runs_no_kernel_is_not_used(monkeypatch, caplog):
    monkeypatch.setattr(runtime.mx.context, "num_gpus", lambda: 1)
    monkeypatch.setattr(runtime, "_runs_kernels", lambda context: False)
    monkeypatch.setattr(runtime.log, "handlers", [caplog.handler])
    assert runtime.usable_gpus.__wrapped__() == () and "--engine onnxruntime" in caplog.text


def test_gluoncv_imports_beside_torch_2(tmp_path):
    (tmp_path / "torch.py").write_text("__version__ = '2.4.0'\nclass Tensor: pass")
    code = "import torch, foodzoo; foodzoo.runtime.import_gluoncv(); import torch; print(torch.__version__)"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path) == b"2.4.0\n"
