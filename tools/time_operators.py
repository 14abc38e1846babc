#!/usr/bin/env python
"""Print where a model's processor time goes, in milliseconds a photo: MXNet's slowest operators, and all the rest."""

import argparse
import json
import os
import tempfile
import time
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("model")
parser.add_argument("photos", nargs="+", type=Path)
args = parser.parse_args()
# One core, and each operator on its own, so that their times add up.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MXNET_EXEC_BULK_EXEC_INFERENCE="0")
os.environ["MXNET_EXEC_BULK_EXEC_TRAIN"] = "0"
os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])

import foodzoo  # noqa: E402
from foodzoo.runtime import mx  # noqa: E402

predictor = foodzoo.Predictor(args.model)
predictor(args.photos[0])
started = time.process_time()
count = len(predictor(args.photos))
whole = (time.process_time() - started) * 1000 / count
with tempfile.TemporaryDirectory() as work:
    mx.profiler.set_config(profile_memory=False, profile_api=False, aggregate_stats=True, filename=f"{work}/trace")
    mx.profiler.set_state("run")
    for photo in args.photos:  # one by one, so that no decoding interrupts an operator
        predictor(photo)
    mx.profiler.set_state("stop")
    operators = json.loads(mx.profiler.dumps(format="json"))["Time"]["operator"]
    mx.profiler.dump()
costs = sorted(
    ((times["Total"] / count, name) for name, times in operators.items() if name != "WaitForVar"), reverse=True
)
in_operators, shown = sum(cost for cost, _ in costs), costs[:5]
others = (in_operators - sum(cost for cost, _ in shown), "other operators")
for cost, name in [*shown, others, (whole - in_operators, "decoding, resizing and Python"), (whole, "in all")]:
    print(f"{cost:6.1f}  {name}")
