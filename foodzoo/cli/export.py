"""Write a model as ONNX, or as MXNet's symbol and parameters."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from foodzoo.cli import options


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("model", help="a zoo name or a model folder")
    parser.add_argument(
        "--out", type=Path, required=True, metavar="FILE", help="NAME.onnx, or else a prefix for MXNet's files"
    )
    parser.add_argument("--force", action="store_true", help="replace existing files")
    options.add_names(parser)
    options.add_root(parser)


def run(args: Namespace) -> int:
    from foodzoo.inference.export import export, targets
    from foodzoo.zoo.registry import get_model

    net = get_model(args.model, True, "cpu", args.root, options.menu(args), args.namer)
    for path in targets(net, args.out):
        options.require_new(path, args.force)
    export(net, args.out)
    print(*targets(net, args.out), sep="\n")
    return 0
