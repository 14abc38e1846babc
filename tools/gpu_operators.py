#!/usr/bin/env python
"""Print the operators that have a GPU kernel in a checkout of MXNet 1.9.1: tests/models/gpu_operators.txt."""

import re
import sys
import textwrap
from pathlib import Path

names = set()
for path in Path(sys.argv[1], "src/operator").rglob("*.cu"):
    source = path.read_text(errors="replace")
    names |= set(re.findall(r"NNVM_REGISTER_OP\((\w+)\)(?:(?!NNVM_REGISTER_OP)[\s\S])*?Compute(?:Ex)?<gpu>", source))
    if "CreateOp<gpu>" in source and (twin := path.with_suffix(".cc")).exists():  # the older way to register
        names |= set(re.findall(r"MXNET_REGISTER_OP_PROPERTY\((\w+),", twin.read_text(errors="replace")))
print(textwrap.fill(" ".join(sorted(name for name in names if not re.match("_backward|_np", name))), 120))
