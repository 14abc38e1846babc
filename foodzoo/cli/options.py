"""Options that several verbs share."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from foodzoo.data.labels import read_menu
from foodzoo.errors import UsageError
from foodzoo.runtime import ENGINES, PRECISIONS, log

if TYPE_CHECKING:
    from foodzoo.inference.results import Result


def add_root(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--root", type=Path, metavar="DIR", help="the weight cache (default: FOODZOO_HOME, else the platform's)"
    )


def add_hardware(parser: ArgumentParser) -> None:
    parser.add_argument("--device", help="cpu, gpu, gpu:1 or gpu:0,gpu:1 (default: a GPU if one works)")
    parser.add_argument("--engine", choices=ENGINES, default="mxnet")
    add_root(parser)


def add_names(parser: ArgumentParser) -> None:
    parser.add_argument("--menu", type=Path, metavar="FILE", help="your own dishes, one name a line")
    parser.add_argument(
        "--namer", metavar="MODEL", help="a classifier, such as a taught one, that names dishnet's boxes"
    )


def add_predictor(parser: ArgumentParser) -> None:
    add_names(parser)
    parser.add_argument(
        "--threshold", type=float, metavar="P", help="the least score of a box, or of a classifier's name"
    )
    parser.add_argument("--precision", choices=PRECISIONS, default="auto")
    add_hardware(parser)


def menu(args: Namespace) -> list[str] | None:
    return read_menu(args.menu) if args.menu else None


def predictor_options(args: Namespace) -> dict[str, Any]:
    same_name = {name: getattr(args, name) for name in ("namer", "threshold", "engine", "precision", "root")}
    return same_name | {"classes": menu(args), "ctx": args.device, "errors": "report"}


def photo_paths(paths: Sequence[Path]) -> list[Path]:
    from foodzoo.data.folders import expand

    if found := list(expand(paths)):
        return found  # type: ignore[return-value]
    raise UsageError(f"there is no photo in {', '.join(map(str, paths))}")


def logging_errors(results: Iterable["Result"]) -> Iterator["Result"]:
    for result in results:
        if result.error:
            log.error("%s", result.error)
        yield result


def require_new(path: Path, force: bool) -> None:
    if not force and path.exists() and not (path.is_dir() and not any(path.iterdir())):
        raise UsageError(f"{path} exists; choose another --out, or pass --force to replace it")
