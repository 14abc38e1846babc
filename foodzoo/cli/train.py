"""Run a model's recipe. Run the same command again to resume."""

import time
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from foodzoo import runtime
from foodzoo.cli import options
from foodzoo.zoo.config import load_config


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("model", help="a zoo name, a model folder or a YAML file")
    parser.add_argument("--data", type=Path, required=True, metavar="DIR", help="where the recipe's data paths start")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the model folder to write")
    parser.add_argument("--recipe", help="default: the model's first")
    parser.add_argument("--parent", help="start from this model, or from a .params file of GluonCV's")
    parser.add_argument("--minutes", type=float, help="save and stop after this long")
    parser.add_argument("--cache", type=Path, metavar="DIR", help="keep features here, to share them between runs")
    options.add_hardware(parser)


def run(args: Namespace) -> int:
    from foodzoo.report.plots import plot_training
    from foodzoo.training.recipe import Job, OutOfTime, read_recipe
    from foodzoo.training.train import WORK, train

    config = load_config(args.model)
    recipe = read_recipe(config, args.recipe)
    if args.parent:
        imagenet, parent = (args.parent, None) if args.parent.endswith(".params") else (None, args.parent)
        recipe = replace(recipe, backbone=None, parent=parent, imagenet=imagenet, shares_body=False)
    job = Job(args.data, args.out / WORK, runtime.contexts(args.device), args.root, args.engine, cache=args.cache)
    if args.minutes is not None:
        job.deadline = time.monotonic() + 60 * args.minutes
    try:
        train(config, recipe, job, plot_training)
        print(f"the model is in {args.out}")
    except OutOfTime:
        print(f"out of time in stage {job.stage} of {len(recipe.stages)}; run the same command again to go on")
    return 0
