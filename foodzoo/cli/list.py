"""List the zoo's models."""

from argparse import ArgumentParser, Namespace

from foodzoo.report.tables import aligned
from foodzoo.zoo.config import download_note, get_model_list, zoo_config


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("pattern", nargs="?", default="*", help="such as '*food101'")


def run(args: Namespace) -> int:
    configs = map(zoo_config, get_model_list(args.pattern))
    print(aligned([("MODEL", "DOWNLOAD", "WHAT IT IS"), *((c.name, download_note(c), c.summary) for c in configs)]))
    return 0
