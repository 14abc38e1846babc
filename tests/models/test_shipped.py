"""The zoo's own models: they run on a second device, and hold their accuracy on real photos."""

import json
from pathlib import Path

import numpy as np
import pytest
from helpers import picture
from PIL import Image
from skimage import data

import foodzoo
from foodzoo.data.layouts import read_dataset
from foodzoo.evaluation.outcomes import combined, run_model
from foodzoo.evaluation.scores import score
from foodzoo.inference.graphs import trace
from foodzoo.models.base import RoutedModel
from foodzoo.runtime import mx
from foodzoo.training.negatives import drawn_non_food
from foodzoo.zoo.config import downloads, zoo_config

#: Far enough under each model's score that a few hundred photos' noise does not reach them.
TOP1_FLOORS = {
    "alexnet_food101": 0.40,
    "foodnet_ensemble": 0.67,
    "googlenet_food101": 0.52,
    "resnet50_food101": 0.67,
    "locrec_googlenet_food101": 0.48,
    "locrec_resnet50_food101": 0.62,
    "dishnet": 0.72,
    "dinov2_s14_food101": 0.78,
    "cascade_food101": 0.85,
    "siglip2_b16_food101": 0.86,
}


def marked(name):
    needed = [part.name for part in downloads(zoo_config(name))]
    marks = [pytest.mark.download] * bool(needed) + [pytest.mark.siglip] * any("siglip" in part for part in needed)
    return pytest.param(name, marks=marks)


TRAINED = [marked(name) for name in foodzoo.get_model_list() if zoo_config(name).weights is not None]


@pytest.mark.parametrize("name", TRAINED)
def test_it_runs_hybridized_on_a_second_device_with_operators_that_gpus_have(name):
    net = foodzoo.get_model(name, ctx=mx.cpu(1))
    batch = foodzoo.load_batch([picture(0), picture(1)], net)
    for images in (batch, batch.astype("float32")[:1]):
        outputs = net(images)
        for output in outputs if isinstance(outputs, tuple | list) else [outputs]:
            assert output.context == mx.cpu(1) and len(output) == len(images) and np.isfinite(output.asnumpy()).all()
    graphs = [trace(member) for member in (net._children.values() if isinstance(net, RoutedModel) else [net])]
    used = {node["op"] for graph in graphs for node in json.loads(graph.symbol.tojson())["nodes"]} - {"null"}
    assert used <= set(Path(__file__).with_name("gpu_operators.txt").read_text().split())


@pytest.mark.parametrize("name", map(marked, TOP1_FLOORS))
def test_food101_floor(name, sample):
    record = score(run_model(foodzoo.Predictor(name), read_dataset(sample / "food-101")))
    assert record["recognition"]["top1_per_class"] >= TOP1_FLOORS[name]


@pytest.mark.parametrize(
    ("name", "food", "recall"),
    [("googlenet_gap_food", 0.9, 0.65), pytest.param("dishnet", 0.96, 0.8, marks=pytest.mark.download)],
)
def test_food_and_box_floors(name, food, recall, sample):
    predictor = foodzoo.Predictor(name)
    meals, others = (run_model(predictor, read_dataset(sample / folder)) for folder in ("uecfood100", "nonfood"))
    assert score(combined([meals, others]))["food"]["balanced"] >= food
    assert score(meals)["localisation"]["recall"] >= recall


@pytest.mark.download
def test_dishnet_sees_no_food_where_there_is_none():
    rng = np.random.default_rng(12345)
    noise, grey = rng.integers(0, 256, (300, 400, 3), dtype=np.uint8), Image.new("RGB", (400, 300), "grey")
    photos = [data.chelsea(), data.astronaut(), data.page(), noise, grey, *(drawn_non_food(rng) for _ in range(6))]
    assert [(result.is_food, result.top, result.labels) for result in foodzoo.predict(photos)] == [(False, [], [])] * 11


@pytest.mark.download
def test_dishnet_takes_the_quickstarts_espresso_for_coffee():
    assert foodzoo.predict([data.coffee()])[0].top[0]["label"] == "coffee"


@pytest.mark.download
def test_the_engines_agree_on_real_photos(sample):
    photos = [each.path for each in read_dataset(sample / "food-101").samples]

    def answers(**options):
        return np.array([result.top[0]["label"] for result in foodzoo.predict(photos, "dinov2_s14_food101", **options)])

    exact = answers(precision="float32")
    assert min(np.mean(answers(engine=engine) == exact) for engine in ("onnxruntime", "openvino")) >= 0.98


@pytest.mark.parametrize("name", [*map(marked, ("googlenet_gap_food", "foodnet_ensemble", "dishnet"))])
def test_it_exports_to_onnx(name, cli, tmp_path):
    assert cli("export", name, "--out", tmp_path / "model.onnx")[:2] == (0, f"{tmp_path / 'model.onnx'}\n")
