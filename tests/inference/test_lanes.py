import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest
from helpers import picture
from threadpoolctl import threadpool_info

import foodzoo
from foodzoo.inference.lanes import Lanes, shares
from foodzoo.parallel import WhileAnyInside, ahead
from foodzoo.runtime import mx

PHOTOS = [picture(seed) for seed in range(40)]


def test_the_lanes_share_out_every_core():
    assert [shares(cores) for cores in (1, 2, 6, 16)] == [[1], [1, 1], [2, 2, 1, 1], [4] * 4]


@pytest.mark.parametrize("engine", ["mxnet", "openvino"])
@pytest.mark.parametrize("name", ["dishnet", "cascade"])
def test_every_lane_gives_the_same_answers_in_order(name, engine, tiny, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    predictor = foodzoo.Predictor(tiny[name], engine=engine, ctx="cpu")
    alone = [predictor(photo)[0].to_dict() for photo in PHOTOS]
    assert len({ctx for _, ctx in predictor.engine._runners}) == 1
    assert [result.to_dict() for result in predictor(PHOTOS)] == alone
    assert len({ctx for _, ctx in predictor.engine._runners}) > 1


def test_lanes_work_at_once_and_give_blas_its_threads_back(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    lanes, both, before = Lanes([mx.cpu()], split=True), threading.Barrier(2), threadpool_info()

    def meet(ctx):
        both.wait(30)
        return ctx, {pool["num_threads"] for pool in threadpool_info() if "mxnet" in pool["filepath"]} - {1}

    assert dict(ahead(lanes.run, [meet, meet])) == dict.fromkeys(lanes.contexts, set())
    assert threadpool_info() == before


def test_a_setting_holds_until_the_last_user_leaves():
    events = []

    @contextmanager
    def setting():
        events.append("on")
        yield
        events.append("off")

    shared = WhileAnyInside(setting)
    with shared:
        with shared:
            pass
        assert events == ["on"]
    assert events == ["on", "off"]


AFTER_A_FORK = """
import os, sys, numpy, foodzoo

predictor = foodzoo.Predictor(sys.argv[1])
photos = [numpy.full((9, 9, 3), level, "uint8") for level in range(40)]
before = [result.top for result in predictor(photos)]
for _ in range(3):
    os.waitpid(os.fork() or os._exit(0), 0)
    assert [result.top for result in predictor(photos)] == before
"""


def test_the_parent_goes_on_after_a_fork(tiny):
    assert subprocess.run([sys.executable, "-c", AFTER_A_FORK, tiny["dishnet"]], timeout=120).returncode == 0
