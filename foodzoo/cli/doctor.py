"""Check the installation, and say how to mend it."""

from argparse import ArgumentParser, Namespace

from foodzoo.cli import options
from foodzoo.report.tables import aligned


def configure(parser: ArgumentParser) -> None:
    options.add_root(parser)


def run(args: Namespace) -> int:
    from foodzoo.zoo.diagnosis import diagnose

    facts, faults = diagnose(args.root)
    print(aligned(list(facts.items())), *(f"fault: {fault}" for fault in faults), sep="\n")
    return int(bool(faults))
