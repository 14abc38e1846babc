#!/usr/bin/env python
"""Update the zoo in a checkout. After new weights: `weights`, `calibrate`, `measure`, `tables`."""

import argparse
from pathlib import Path

from foodzoo.report.zoo_tables import with_tables
from foodzoo.training.measure import calibrate, measure
from foodzoo.training.ship import ship_menus, ship_weights

ROOT = Path(__file__).resolve().parents[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    steps = parser.add_subparsers(dest="step", required=True)
    steps.add_parser("weights", help="make a trained folder the zoo's model").add_argument("folder", type=Path)
    for name, job in (("calibrate", "find int8 ranges on training photos"), ("measure", "score the test splits")):
        step = steps.add_parser(name, help=job)
        step.add_argument("models", nargs="+")
        step.add_argument("--corpus", type=Path, required=True)
    steps.add_parser("menus", help="embed the names of zoo_configs/labels")
    steps.add_parser("tables", help="refill the docs' tables from the records")
    args = parser.parse_args()
    if args.step == "weights":
        ship_weights(args.folder)
    elif args.step == "menus":
        ship_menus()
    elif args.step == "tables":
        for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
            page.write_text(with_tables(page.read_text("utf-8")), "utf-8")
    else:
        for model in args.models:
            (calibrate if args.step == "calibrate" else measure)(model, args.corpus)


if __name__ == "__main__":
    main()
