#!/usr/bin/env python
"""`foodzoo train`, as a script."""

import sys

from foodzoo.cli import script

sys.argv.insert(1, "train")
script()
