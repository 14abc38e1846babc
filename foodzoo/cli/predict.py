"""Find and name the food in photos."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from foodzoo.cli import options
from foodzoo.report.tables import aligned, printable, write_csv
from foodzoo.zoo.config import DEFAULT_MODEL

if TYPE_CHECKING:
    from foodzoo.inference.results import Result

COLUMNS = ("source", "is_food", "kind", "label", "score", "x1", "y1", "x2", "y2", "error")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="photos, or folders of them")
    parser.add_argument("--model", default=DEFAULT_MODEL, help="a zoo name or a model folder (default: %(default)s)")
    parser.add_argument("--top", type=int, default=5, metavar="K", help="names to give for the main dish")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print one line of JSON a photo")
    form.add_argument("--csv", action="store_true", help="print one row for each name and box")
    form.add_argument("--out", type=Path, metavar="FILE", help="write JSON lines; run it again to resume")
    parser.add_argument("--draw", type=Path, metavar="DIR", help="save each photo with its boxes and names")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    options.add_predictor(parser)


def _csv_rows(result: "Result") -> list[tuple[object, ...]]:
    start, no_box = (result.source, {True: "true", False: "false", None: ""}[result.is_food]), ("",) * 4
    rows: list[tuple[object, ...]] = [
        (*start, "top", guess["label"], guess["score"], *no_box, "") for guess in result.top
    ]
    rows += [(*start, b["kind"], b["label"], b["score"], *b["xyxy"], "") for b in result.to_dict().get("boxes", [])]
    return rows or [(*start, "", "", "", *no_box, result.error or "")]


def _readable(result: "Result") -> str:
    names = ", ".join(f"{guess['label']} {guess['score']:.0%}" for guess in result.top) or "no dish"
    heading = printable(f"{result.source}: {'not food' if result.is_food is False else names}")
    boxes = result.to_dict()["boxes"]
    rows = [
        ("", b["label"], f"{b['score']:.0%}", b["kind"], "({:.0f}, {:.0f}) to ({:.0f}, {:.0f})".format(*b["xyxy"]))
        for b in boxes
    ]
    return f"{heading}\n{aligned(rows)}".rstrip()


def _results(args: Namespace, paths: list[Path], settings: dict[str, Any]) -> Iterator["Result"]:
    if args.scheduler:
        from foodzoo.inference.cluster import stream_on_cluster

        return stream_on_cluster(args.scheduler, paths, settings)
    from foodzoo.inference.predictor import Predictor

    return Predictor(**settings).stream(paths) if paths else iter(())


def run(args: Namespace) -> int:
    from foodzoo.inference.resume import open_journal
    from foodzoo.parallel import ahead, progress
    from foodzoo.report.drawing import save_drawing
    from foodzoo.zoo.config import load_config

    paths, settings = (
        options.photo_paths(args.paths),
        options.predictor_options(args) | {"model": args.model, "top": args.top},
    )
    weights, failures, journal = load_config(args.model).weights, 0, None

    def drawn(result: "Result") -> "Result":
        if not result.error:
            save_drawing(result, args.draw)
        return result

    with ExitStack() as stack:
        if args.out:
            same = {key: settings[key] for key in ("model", "classes", "namer", "top", "threshold")}
            journal = stack.enter_context(open_journal(args.out, same | {"weights": weights, "folder": Path.cwd()}))
            paths, failures = journal.remaining(paths), journal.failures
        results = options.logging_errors(_results(args, paths, settings))
        results = ahead(drawn, results, depth=4) if args.draw else results
        if args.csv:
            write_csv(sys.stdout, [COLUMNS])
        # A bar would garble results that go to the same terminal.
        for result in progress(results, len(paths)) if journal or not sys.stdout.isatty() else results:
            failures += bool(result.error)
            if journal:
                journal.add(result)
            elif args.csv:
                write_csv(sys.stdout, _csv_rows(result))
            elif args.json or not result.error:
                print(result.to_json() if args.json else _readable(result), flush=True)
    return int(failures > 0)
