#!/usr/bin/env python
"""`foodzoo eval`, as a script."""

import sys

from foodzoo.cli import script

sys.argv.insert(1, "eval")
script()
