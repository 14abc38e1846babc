"""Score models on data sets in Food-101's or UEC's layout, COCO JSON, PASCAL VOC or class folders."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from foodzoo.cli import options
from foodzoo.errors import UsageError
from foodzoo.files import write_text
from foodzoo.report.tables import aligned, printable
from foodzoo.zoo.config import DEFAULT_MODEL

if TYPE_CHECKING:
    from foodzoo.evaluation.outcomes import Outcomes


def configure(parser: ArgumentParser) -> None:
    several = {"nargs": "+", "action": "extend", "default": []}
    parser.add_argument("--model", **several, help=f"zoo names or model folders (default: {DEFAULT_MODEL})")  # type: ignore[arg-type]
    parser.add_argument("--data", **several, type=Path, required=True, help="several are also scored combined")  # type: ignore[arg-type]
    parser.add_argument("--boxes", **several, type=Path, metavar="FILE", help="also score these COCO results files")  # type: ignore[arg-type]
    parser.add_argument("--split", choices=("train", "val", "test"), help="default: test, and val for --grid-search")
    parser.add_argument("--json", action="store_true", help="print one line of JSON for each model and data set")
    parser.add_argument("--out", type=Path, metavar="DIR", help="write report.html and report.json")
    parser.add_argument("--force", action="store_true", help="replace an existing report")
    parser.add_argument("--grid-search", action="store_true", help="try every t, s and e of the activation map")
    parser.add_argument(
        "--merge", action="store_true", help="merge the boxes inside one true box, for sets that box whole plates"
    )
    parser.add_argument("--darken", type=float, default=1.0, metavar="F", help="multiply every pixel by F first")
    options.add_predictor(parser)


def _outcomes(args: Namespace) -> Iterator["Outcomes"]:
    from foodzoo.data.layouts import read_dataset
    from foodzoo.evaluation.outcomes import combined, read_results, run_model
    from foodzoo.inference.predictor import Predictor

    datasets = [read_dataset(path, args.split or ("val" if args.grid_search else "test")) for path in args.data]
    for source in (args.model or ([] if args.boxes else [DEFAULT_MODEL])) + args.boxes:
        predictor = None if isinstance(source, Path) else Predictor(source, **options.predictor_options(args))
        parts = []
        for dataset in datasets:
            parts.append(run_model(predictor, dataset, args.darken) if predictor else read_results(source, dataset))
            yield parts[-1]
        if len(parts) > 1:
            yield combined(parts)


def run(args: Namespace) -> int:
    if not 0 < args.darken <= 1:
        raise UsageError("--darken is above 0, and 1 at most")
    for name in ("report.html", "report.json") if args.out else ():
        options.require_new(args.out / name, args.force)

    from foodzoo.evaluation.scores import score
    from foodzoo.report.evaluation import summary, write_report

    scored = []
    for outcomes in _outcomes(args):
        record = score(outcomes, args.merge, args.grid_search)
        scored.append((outcomes, record))
        table = aligned([("", *row) for row in summary(record)])
        print(
            json.dumps(record) if args.json else printable(f"{outcomes.model} on {outcomes.data}") + f"\n{table}",
            flush=True,
        )
    if args.out:
        write_text(args.out / "report.json", json.dumps([record for _, record in scored], indent=1))
        write_report(args.out / "report.html", scored)
    return int(
        any(outcomes.left_out["unreadable photos"] or outcomes.left_out["missing photos"] for outcomes, _ in scored)
    )
