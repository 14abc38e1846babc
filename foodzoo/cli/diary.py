"""Turn a camera roll into a food diary: one HTML page, and the same rows as CSV."""

from argparse import ArgumentParser, Namespace
from datetime import timedelta
from pathlib import Path

from foodzoo.cli import options
from foodzoo.errors import UsageError
from foodzoo.zoo.config import DEFAULT_MODEL


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="photos, or folders of them")
    parser.add_argument(
        "--out", type=Path, default=Path("diary.html"), metavar="FILE", help="the page; the CSV goes beside it"
    )
    parser.add_argument("--force", action="store_true", help="replace an existing page and CSV")
    parser.add_argument(
        "--gap", type=int, default=45, metavar="MINUTES", help="a longer pause starts a new meal (default: 45)"
    )
    parser.add_argument("--model", default=DEFAULT_MODEL, help="a model that finds dishes (default: %(default)s)")
    options.add_predictor(parser)


def run(args: Namespace) -> int:
    if args.out.suffix.lower() not in (".html", ".htm") or not 0 <= args.gap <= 1440:
        raise UsageError("--out must end in .html, and --gap is from 0 to 1440 minutes")
    table = args.out.with_suffix(".csv")
    for path in (args.out, table):
        options.require_new(path, args.force)
    paths = options.photo_paths(args.paths)

    from foodzoo.inference.predictor import Predictor
    from foodzoo.parallel import progress
    from foodzoo.report.diary import make_diary, write_diary

    predictor = Predictor(args.model, **options.predictor_options(args))
    if predictor.net.threshold is None:
        raise UsageError(f"{args.model} can't tell food from other photos; pass it as --namer, not as --model")
    diary = make_diary(
        options.logging_errors(progress(predictor.stream(paths), len(paths))), timedelta(minutes=args.gap)
    )
    write_diary(diary, args.out)
    print(f"{len(diary.meals)} meals from {diary.food_photos} of {diary.photos} photos: {args.out}, {table}")
    return int(bool(diary.failures))
