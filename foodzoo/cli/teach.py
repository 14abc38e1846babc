"""Learn your own dishes from one folder of photos each."""

import tempfile
from argparse import ArgumentParser, Namespace
from pathlib import Path

from foodzoo import runtime
from foodzoo.cli import options
from foodzoo.errors import UsageError
from foodzoo.report.tables import printable
from foodzoo.zoo.config import FOLDER_CONFIG


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("photos", type=Path, help="one folder a dish, with three photos or more in each")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the model folder to write")
    parser.add_argument("--force", action="store_true", help="replace the model in --out")
    parser.add_argument(
        "--backbone", default="dinov2_s14_food101", help="or siglip2_b16_food101, which also reads the names"
    )
    options.add_hardware(parser)


def run(args: Namespace) -> int:
    if args.out.is_file():
        raise UsageError(f"{args.out} is a file, and --out names a folder")
    options.require_new(args.out, args.force)

    from foodzoo.training.recipe import Job
    from foodzoo.training.teach import teach

    with tempfile.TemporaryDirectory() as work:
        job = Job(args.photos, Path(work), runtime.contexts(args.device), args.root, args.engine)
        lesson = teach(job, args.backbone, args.out)
    lines = [f"{len(lesson.classes)} dishes from {lesson.photos} photos: {args.out / FOLDER_CONFIG}"]
    lines += [f"left out: {count} {reason}" for reason, count in lesson.left_out.items()]
    lines += [f"cross-validated accuracy: {lesson.accuracy:.1%}"]
    lines += [f"confused: {true} taken for {said} ({count})" for (true, said), count in lesson.confusions]
    lines += [f"misfiled? {sample.path} looks like {said}" for sample, said in lesson.misfiled]
    print(*map(printable, lines), sep="\n")
    return int(bool(lesson.left_out["unreadable photos"]))
