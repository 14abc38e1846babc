#!/usr/bin/env python
"""`foodzoo download`, as a script."""

import sys

from foodzoo.cli import script

sys.argv.insert(1, "download")
script()
