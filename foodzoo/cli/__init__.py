"""The command line: argument parsing and printing only, one verb a module.

A verb has `configure(parser)` and `run(args)`, which returns the exit status. It imports what it
needs inside `run`, so that `--help` and `list` answer without MXNet.
"""

import argparse
import logging
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from foodzoo import __version__
from foodzoo.errors import FoodzooError, UsageError
from foodzoo.report.tables import printable
from foodzoo.runtime import log

VERBS = ("predict", "diary", "teach", "list", "info", "download", "eval", "train", "export", "doctor")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("foodzoo", description="Find and name the food in photos.")
    parser.add_argument("--version", action="version", version=__version__)
    verbs = parser.add_subparsers(required=True, metavar="VERB")
    for name in VERBS:
        verb = import_module(f"foodzoo.cli.{name}")
        own = verbs.add_parser(name, help=verb.__doc__, description=verb.__doc__)
        own.set_defaults(run=verb.run)
        verb.configure(own)
    return parser


class _OneLine(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return f"foodzoo: {printable(record.getMessage())}"


def main(arguments: Sequence[str] | None = None) -> int:
    args = _parser().parse_args(arguments)
    handler = logging.StreamHandler()
    handler.setFormatter(_OneLine())
    log.handlers, log.propagate = [handler], False
    log.setLevel(logging.INFO)
    try:
        status = args.run(args)
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes once more as it exits
        return 128 + signal.SIGPIPE
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except (FoodzooError, OSError) as error:
        log.error("%s", error)
        return 2 if isinstance(error, UsageError) else 1


def script() -> None:
    """The `foodzoo` command. Its output is UTF-8 whatever the locale, as JSON must be."""
    sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    sys.exit(main())
