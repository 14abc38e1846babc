import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from helpers import COLOURS, dish, picture, tiny_config, write_dishes

import foodzoo
from foodzoo.data.input import Input
from foodzoo.data.layouts import read_dataset
from foodzoo.evaluation.outcomes import run_model
from foodzoo.evaluation.scores import score
from foodzoo.models.base import Graph
from foodzoo.models.foldable import tensors_of
from foodzoo.runtime import import_gluoncv, mx
from foodzoo.training.classify import cross_entropy
from foodzoo.training.dishes import cell_targets
from foodzoo.training.loop import read_checkpoint, train_step
from foodzoo.training.recipe import Data, Job, OutOfTime, Recipe, Stage, read_recipe
from foodzoo.training.scenes import Scenes
from foodzoo.training.sources import read_sources
from foodzoo.training.tasks import TASKS
from foodzoo.training.train import train
from foodzoo.zoo.config import load_config, zoo_config
from foodzoo.zoo.parameters import load_into
from foodzoo.zoo.registry import build, model_tensors


def job_for(data, out, ctx=None):
    return Job(data, out / "training", ctx or [mx.cpu(1)])


def scored(model, data):
    return score(run_model(foodzoo.Predictor(model), read_dataset(data)))


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    root = tmp_path_factory.mktemp("corpus")
    write_dishes(root / "dishes", 12)
    write_dishes(root / "unseen", 4, first_seed=100)
    (root / "nonfood").mkdir()
    for seed in range(10):
        picture(seed).convert("L").save(root / "nonfood" / f"{seed}.png")
    return root


CLASSIFY = Stage("classify", [Data("dishes")], steps=40, batch=12, rate=0.003, min_crop=0.8)


@pytest.mark.parametrize("name", foodzoo.get_model_list())
def test_every_recipe_of_the_zoo_reads(name):
    config = zoo_config(name)
    assert config.recipes
    for recipe in config.recipes:
        assert {stage.task for stage in read_recipe(config, recipe).stages} <= set(TASKS)


@pytest.mark.parametrize(
    "stage",
    [
        CLASSIFY,
        replace(CLASSIFY, freeze="embed"),
        replace(CLASSIFY, freeze="pool", cache=2, rate=0.05),
        Stage("head", [Data("dishes")]),
        Stage("svm", [Data("dishes")]),
    ],
    ids=["whole", "frozen start", "cached", "head", "svm"],
)
def test_a_classifier_learns_and_its_folder_loads(stage, corpus, tmp_path):
    recipe = Recipe([stage, Stage("temperature", [Data("dishes")])])
    train(tiny_config("dinov2"), recipe, job_for(corpus, tmp_path))
    assert scored(tmp_path, corpus / "unseen")["recognition"]["top1"] > 0.9


def test_a_stopped_run_resumes_to_the_same_weights(corpus, tmp_path):
    config, recipe = tiny_config("dinov2"), Recipe([replace(CLASSIFY, steps=4)], storage="float32")
    whole = train(config, recipe, job_for(corpus, tmp_path / "whole"))
    for _ in range(2):
        with pytest.raises(OutOfTime):
            train(config, recipe, replace(job_for(corpus, tmp_path / "parts"), deadline=0))
    resumed = model_tensors(train(config, recipe, job_for(corpus, tmp_path / "parts")))
    for name, tensor in model_tensors(whole).items():
        np.testing.assert_allclose(resumed[name], tensor, atol=1e-5)
    with pytest.raises(foodzoo.UsageError, match="another model, recipe"):
        train(config, Recipe([replace(CLASSIFY, steps=5)]), job_for(corpus, tmp_path / "parts"))


def test_a_run_resumes_after_stages_gain_a_field(corpus, tmp_path):
    config, recipe, job = tiny_config("dinov2"), Recipe([replace(CLASSIFY, steps=2)]), job_for(corpus, tmp_path)
    with pytest.raises(OutOfTime):
        train(config, recipe, replace(job, deadline=0))
    plan = json.loads((job.work / "plan.json").read_text())
    (job.work / "plan.json").write_text("[")
    with pytest.raises(foodzoo.UsageError, match="damaged"):
        train(config, recipe, job)
    del plan[1]["even_prior"], plan[1]["data"][0]["shifted"]
    (job.work / "plan.json").write_text(json.dumps(plan))
    assert train(config, recipe, job).weights


def test_two_devices_match_one(tiny):
    batch = [np.stack([picture(seed, (56, 56)) for seed in range(5)]), np.eye(3, dtype=np.float32)[[0, 1, 2, 0, 1]]]
    results = []
    for ctx in ([mx.cpu(0)], [mx.cpu(1), mx.cpu(2)]):
        net = foodzoo.get_model(tiny["dinov2"], ctx=ctx)
        objective = Graph(lambda F, x, y, net=net: cross_entropy(F, net(x), y), net)
        objective.hybridize()
        before = tensors_of(net)
        train_step(objective, mx.gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 0.1}), batch, ctx)
        results.append(tensors_of(net))
    assert not np.allclose(before["output.weight"], results[0]["output.weight"])
    for name, tensor in results[0].items():
        np.testing.assert_allclose(results[1][name], tensor, atol=1e-4)


def test_batch_norm_folds_away(corpus, tmp_path):
    config = tiny_config("alexnet", input=Input(224, "stretch"), options={"rank": 8})
    recipe = Recipe(
        [replace(CLASSIFY, steps=3, size=96, optimizer="sgd"), Stage("temperature", [Data("dishes")])],
        options={"training_form": True},
        storage="float32",
    )
    job = replace(job_for(corpus, tmp_path), engine="onnxruntime")
    train(config, recipe, job)
    unfolded = build(replace(config, options={"rank": 8, "training_form": True}))
    load_into(unfolded, read_checkpoint(job, "stage-2"), [mx.cpu()])
    folded = foodzoo.get_model(tmp_path)
    images = foodzoo.load_batch([picture(1), picture(2)], folded)
    assert not any("norm" in name for name in tensors_of(folded))
    np.testing.assert_allclose(folded(images).asnumpy(), unfolded(images).asnumpy(), atol=1e-4)


@pytest.mark.parametrize("name", ["alexnet_food101", "googlenet_food101", "resnet50_food101"])
def test_the_papers_recipe_starts_from_a_gluoncv_file(name, corpus, tmp_path):
    config = replace(zoo_config(name), classes=[*COLOURS])
    recipe = read_recipe(config, "paper")
    source = import_gluoncv().model_zoo.get_model(recipe.imagenet)
    source.initialize()
    source(mx.nd.zeros((1, 3, 224, 224)))
    source.save_parameters(file := str(tmp_path / "imagenet.params"))
    recipe = replace(recipe, imagenet=file, stages=[replace(recipe.stages[0], steps=1, batch=2, rate=1e-9)])
    job = job_for(corpus / "dishes", tmp_path / "out")
    train(config, recipe, job)
    given, trained = tensors_of(source), read_checkpoint(job, "stage-1")
    for weight in (key for key in trained if key.startswith("body.") and key.endswith(".weight")):
        np.testing.assert_allclose(trained[weight], given[weight.removeprefix("body.")], atol=1e-3)


def test_a_start_from_another_network_is_refused(tiny, corpus, tmp_path):
    config = tiny_config("googlenet")
    mx.nd.save(file := str(tmp_path / "other.params"), {"some.weight": mx.nd.ones(1)})
    with pytest.raises(foodzoo.WeightsError, match="as GluonCV's googlenet"):
        train(config, Recipe([CLASSIFY], imagenet=file), job_for(corpus, tmp_path / "a"))
    with pytest.raises(foodzoo.UsageError, match="not those of a googlenet"):
        train(config, Recipe([CLASSIFY], parent=str(tiny["dinov2"])), job_for(corpus, tmp_path / "b"))


def test_dishnet_learns_own_boxes(corpus, tmp_path):
    data = [Data("dishes.json", complete=True), Data("nonfood", 0.3, label="non-food")]
    stages = [Stage("boxes", data, cache=300, steps=150, rate=0.01), Stage("dish_names", data, cache=300)]
    stages.append(Stage("dish_names", data, cache=100, settings={"close_ups": 5, "names_only": True}))
    train(tiny_config("dishnet"), Recipe(stages, classes_from_data=["food"]), job := job_for(corpus, tmp_path))
    before, after = (read_checkpoint(job, f"stage-{number}") for number in (2, 3))
    assert {name for name in after if (after[name] != before[name]).any()} == {"output.weight", "output.bias"}
    assert set(load_config(tmp_path).classes) == {*COLOURS, "food"}
    assert scored(tmp_path, corpus / "unseen.json")["joint"]["recall"] > 0.7


def test_a_set_that_leaves_dishes_unboxed_has_no_known_background(corpus):
    for complete in (False, True):
        stage = Stage("boxes", [Data("dishes.json", complete=complete)])
        maker = Scenes(read_sources(job_for(corpus, corpus), stage, "train"), 112)
        targets = np.stack([cell_targets(maker.draw(np.random.default_rng(seed)), 8) for seed in range(20)])
        assert (targets[..., 7].mean() > 0.85) == complete


@pytest.mark.parametrize("task", ["activation", "classify"])
def test_the_localiser_trains_by_either_recipe(task, corpus, tmp_path):
    config = tiny_config("googlenet_gap", classes=["non-food", "food"])
    data = [Data("dishes.json", label="food"), Data("nonfood", label="non-food", proposals=2)]
    stage = Stage(task, data, steps=2, batch=4, optimizer="sgd", settings={"map_weight": 1})
    train(config, Recipe([stage], options={"training_rank": 4}), job_for(corpus, tmp_path))
    [result] = foodzoo.predict(dish("peas", 0)[0], tmp_path)
    assert result.heat.shape == (4, 4) and np.isfinite(result.heat).all()


@pytest.mark.parametrize(("name", "task"), [("ensemble", "ensemble"), ("cascade", "threshold")])
def test_a_model_of_members_fits_and_stands_alone(name, task, tiny, corpus, tmp_path):
    shutil.copytree(tiny[name], tmp_path / "source")
    train(load_config(tmp_path / "source"), Recipe([Stage(task, [Data("dishes")])]), job_for(corpus, tmp_path / "out"))
    shutil.rmtree(tmp_path / "source")
    net = foodzoo.get_model(tmp_path / "out")
    fitted = json.loads((tmp_path / "out/training/metrics.jsonl").read_text())
    if name == "ensemble":
        assert net.shares.data().sum().asscalar() == pytest.approx(1)
    else:
        assert net.sure.data().asscalar() == pytest.approx(fitted["threshold"])


def test_the_verb_trains_a_yaml_and_spares_other_folders(cli, corpus, tmp_path):
    stage = {"task": "classify", "steps": 3, "batch": 4}
    tiny_config("dinov2", recipes={"quick": {"stages": [stage]}}).save(tmp_path)
    command = ("train", tmp_path / "model.yaml", "--data", corpus / "dishes", "--out")
    assert cli(*command, tmp_path / "run", "--minutes", 0)[1].startswith("out of time")
    assert cli(*command, tmp_path / "run")[0] == 0
    assert (tmp_path / "run/training/curve.png").exists() and foodzoo.get_model(tmp_path / "run").classes == [*COLOURS]
    status, _, errors = cli(*command, corpus)
    assert status == 2 and "already holds other files" in errors
