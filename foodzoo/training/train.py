"""Running a recipe from start to finish, into a model folder."""

import json
import shutil
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout

from foodzoo import runtime
from foodzoo.data.labels import is_non_food, label_key
from foodzoo.errors import UsageError, WeightsError
from foodzoo.files import read_text, write_text
from foodzoo.models.foldable import tensors_of
from foodzoo.runtime import mx
from foodzoo.training.examples import labelled
from foodzoo.training.loop import read_checkpoint, write_checkpoint
from foodzoo.training.recipe import Job, Recipe, Stage, read_stage
from foodzoo.training.tasks import TASKS
from foodzoo.zoo import store
from foodzoo.zoo.config import ModelConfig, Weights, backbone, load_config
from foodzoo.zoo.folders import write_model
from foodzoo.zoo.parameters import load_into, parameters
from foodzoo.zoo.registry import body_of, build, model_tensors
from foodzoo.zoo.tensors import Tensors, read_tensors, under

WORK = "training"
GLUONCV_NAMES = {
    "alexnet": "alexnet",
    "googlenet": "googlenet",
    "googlenet_gap": "googlenet",
    "resnet50": "resnet50_v1b",
}


def _imagenet(source: str, architecture: str) -> Tensors:
    """GluonCV's ImageNet weights: a `.params` file, or a name in its model store."""
    if architecture not in GLUONCV_NAMES:
        raise UsageError(f"GluonCV has no ImageNet weights for {architecture}")
    zoo = runtime.import_gluoncv().model_zoo
    net = zoo.get_model(GLUONCV_NAMES[architecture])
    try:
        # Through GluonCV's own network, which reads both of Gluon's namings and refuses another network's file.
        path = source if source.endswith(".params") else zoo.model_store.get_model_file(source)
        net.load_parameters(path, ignore_extra=True, cast_dtype=True)
    except (OSError, ValueError, RuntimeError, AssertionError) as error:
        raise WeightsError(
            f"can't load {source!r} as GluonCV's {GLUONCV_NAMES[architecture]}; pass a copy of that file as --parent"
        ) from error
    return under("body.", tensors_of(net))


def _start(config: ModelConfig, recipe: Recipe, job: Job) -> tuple[Tensors, list[Weights]]:
    """The tensors that training starts from, and how a finished model refers to those that it leaves unchanged."""
    tensors: Tensors = {}
    entries = []
    for role in config.members:
        tensors |= under(f"{role}.", model_tensors(config.member(role), job.root))
    if recipe.parent:
        parent = load_config(recipe.parent)
        inherited = model_tensors(parent, job.root)
        anew = {recipe.reset, None if parent.classes == config.classes else "output"}
        tensors |= {name: t for name, t in inherited.items() if name.split(".")[0] not in anew}
        if recipe.shares_body:
            entries = [Weights(model=parent.name)]
        elif parent.folder is None:
            # A model that is trained further can't refer to itself, and the zoo's own weights may improve.
            entries = [Weights(backbone=e.backbone) for e in parent.weights or [] if e.backbone]
    elif recipe.imagenet:
        tensors |= _imagenet(recipe.imagenet, config.architecture)
    elif recipe.backbone:
        tensors |= read_tensors(store.fetch(backbone(recipe.backbone), job.root))
        entries = [Weights(backbone=recipe.backbone)]
    return tensors, entries


def _classes(recipe: Recipe, job: Job) -> list[str]:
    names = [str(s.label) for data in recipe.stages[-1].data if data.named for s in labelled(job, data, "train")]
    names = [name for name in names if not is_non_food(name)]
    return list({label_key(name): name for name in sorted(names) + (recipe.classes_from_data or [])}.values())


def _stored_plan(path: Path) -> list[Any]:
    """A field that stages have gained since the run began takes its default, so that the run still resumes."""
    try:
        start, *stages = json.loads(read_text(path))
        return [start, *(asdict(read_stage(stage)) for stage in stages)]
    except (AttributeError, TypeError, ValueError) as error:
        raise UsageError(f"{path} is damaged, or from a newer foodzoo: {error}") from error


def _claim(job: Job, config: ModelConfig, recipe: Recipe) -> None:
    """Refuse to resume from finished stages that belong to another model, recipe or data."""
    start = [config.name, config.classes, str(job.data.resolve()), recipe.backbone, recipe.parent, recipe.imagenet]
    plan = json.loads(json.dumps([start, *map(asdict, recipe.stages)]))
    path = job.work / "plan.json"
    begun = max((int(file.stem.split("-")[1]) for file in job.work.glob("stage-*.safetensors")), default=-1)
    if path.exists() and _stored_plan(path)[: begun + 1] != plan[: begun + 1]:
        raise UsageError(f"{job.work.parent} holds a run of another model, recipe or data set; choose another --out")
    write_text(path, json.dumps(plan))


def _network(config: ModelConfig, tensors: Tensors, job: Job) -> Any:
    mx.random.seed(0)
    net = build(config)
    # A convolution's weights also fit the training form that wraps it.
    wrapped = {name: name.replace(".conv.", ".") for name in parameters(net)}
    if tensors and not tensors.keys() & {name for pair in wrapped.items() for name in pair if "body." in name}:
        raise UsageError(f"the weights that the recipe starts from are not those of a {config.architecture}")
    load_into(
        net, {new: tensors[old] for new, old in wrapped.items() if old in tensors} | tensors, job.ctx, partial=True
    )
    if any(parameter._deferred_init for parameter in parameters(net).values()):
        net(mx.nd.zeros((1, net.input.size, net.input.size, 3), ctx=job.ctx[0]))
    return net


def _run(config: ModelConfig, recipe: Recipe, job: Job, out: Path, plot: Callable[[Path], None]) -> ModelConfig:
    if recipe.classes_from_data is not None:
        config = replace(config, classes=_classes(recipe, job), synonyms={})
    config = replace(
        config, input=replace(config.input, **recipe.input), options=config.options | recipe.architecture_options
    )
    _claim(job, config, recipe)
    tensors, entries = _start(config, recipe, job)
    shared = {name: tensor for name, tensor in tensors.items() if name.split(".")[0] in config.members}
    for entry in entries:
        shared |= (
            body_of(tensors) if entry.model else read_tensors(store.fetch(backbone(str(entry.backbone)), job.root))
        )
    training_config = replace(config, options=config.options | recipe.options, int8={})
    stage: Stage
    for job.stage, stage in enumerate(recipe.stages, 1):
        if stage.task not in TASKS:
            raise UsageError(f"unknown task {stage.task!r}; there are {', '.join(TASKS)}")
        done = read_checkpoint(job, f"stage-{job.stage}")
        if done is None:
            net = _network(training_config, tensors, job)
            try:
                TASKS[stage.task](job, stage, net)
            finally:
                plot(job.work)
            done = tensors_of(net)
            write_checkpoint(job, f"stage-{job.stage}", done)
            (job.work / f"stage-{job.stage}-partial.safetensors").unlink(missing_ok=True)
        tensors = done
    final = tensors_of(_network(training_config, tensors, job), fold=True)
    own = {name: t for name, t in final.items() if name not in shared or not np.array_equal(t, shared[name])}
    if recipe.standalone:
        own, entries = final, []
    for role in config.members:
        if (member := config.member(role)).folder and member.folder != out / config.members[role]:
            shutil.copytree(
                member.folder, out / config.members[role], dirs_exist_ok=True, ignore=shutil.ignore_patterns(WORK)
            )
    return write_model(replace(config, weights=entries, int8={}, scores={}, speed=None), own, out, recipe.storage)


def train(
    config: ModelConfig, recipe: Recipe, job: Job, plot: Callable[[Path], None] = lambda work: None
) -> ModelConfig:
    """Run the stages that `job.work` has not finished, and write the model folder above it."""
    out = job.work.parent
    if not job.work.is_dir() and out.exists() and any(out.iterdir()):
        raise UsageError(f"{out} already holds other files; choose another --out")
    job.work.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(job.work / "lock", timeout=0):
            return _run(config, recipe, job, out, plot)
    except Timeout as error:
        raise UsageError(f"another process is training into {out}") from error
