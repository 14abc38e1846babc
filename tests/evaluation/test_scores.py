import json
import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from foodzoo.data.dataset import Sample
from foodzoo.data.labels import label_index
from foodzoo.evaluation.outcomes import Outcomes
from foodzoo.evaluation.recognition import calibration_error
from foodzoo.evaluation.scores import score
from foodzoo.inference.results import Result

CLASSES = ["apple_pie", "pho", "cup"]


def scored(pairs, **options):
    has_boxes = bool(pairs[0][0].boxes)
    return score(
        Outcomes("m", "d", pairs, Counter(), CLASSES, label_index(CLASSES), frozenset({"cup"}), has_boxes), **options
    )


def named(label, probabilities, is_food=True):
    return Sample(Path("a.jpg"), label), Result("a.jpg", is_food=is_food, probabilities=np.float32(probabilities))


def boxed(truth, found, **fields):
    result = Result(
        "a.jpg", 100, 100, True, xyxy=np.float32([*found]).reshape(-1, 4), confidence=np.ones(len(found)), **fields
    )
    result.class_id = np.array([CLASSES.index(name) for name in found.values()], int)
    result.kinds = ["tableware" if name == "cup" else "food" for name in found.values()]
    return Sample(Path("a.jpg"), boxes=[*truth], box_labels=[*truth.values()]), result


def test_names_meet_by_spelling_and_nothing_is_hidden():
    pairs = [named("Apple Pie", [0.9, 0.1, 0])] * 3 + [named("pho", [0.6, 0.4, 0]), named("tacos", [1, 0, 0])]
    names = scored(pairs)["recognition"]
    assert (names["top1"], names["top1_per_class"], names["top5"]) == (0.75, 0.5, 1)
    assert (names["photos"], names["photos_of_classes_that_the_model_lacks"]) == (4, 1)


def test_food_called_non_food_is_a_miss_at_every_rank():
    record = scored([named("apple_pie", [0, 0, 0], False), named("pho", [0, 1, 0]), named("nonfood", [0, 0, 0], False)])
    assert record["recognition"]["top10"] == 0.5 and record["food"]["balanced"] == 0.75


def test_calibration_error():
    assert calibration_error(np.array([0.9] * 4 + [0.5] * 4), np.array([1, 1, 0, 0] * 2)) == pytest.approx(0.2)


def test_tableware_counts_only_where_it_is_labelled():
    dish, cup, other = (0, 0, 50, 50), (60, 60, 70, 70), (80, 0, 90, 10)
    found = {dish: "apple_pie", cup: "cup"}
    record = scored([boxed({dish: "pho"}, found)])
    assert (record["localisation"]["accuracy"], record["joint"]["accuracy"]) == (1, 0)
    assert scored([boxed({dish: "pho", other: "cup"}, found)])["localisation"]["accuracy"] == pytest.approx(1 / 3)


def test_merging_joins_the_foods_of_one_plate():
    pair = boxed({(0, 0, 90, 90): "plate"}, {(0, 0, 40, 90): "pho", (50, 0, 90, 90): "pho"})
    assert [scored([pair], merge=merge)["localisation"]["accuracy"] for merge in (False, True)] == [0, 1]


def test_the_grid_search_finds_the_expansion():
    heat = np.zeros((14, 14), np.float32)
    heat[4:10, 4:10] = 1
    grid = scored([boxed({(7, 7, 93, 93): "pho"}, {}, heat=heat)], search=True)["grid"]
    assert len(grid) == 180 and grid[0]["expansion"] >= 0.8 and grid[0]["accuracy"] == 1


def test_the_verb_reports_several_models_sets_and_baselines(cli, tiny, dishes, tmp_path):
    coco = dishes.with_suffix(".json")
    (tmp_path / "oracle.json").write_text(json.dumps(json.loads(coco.read_text())["annotations"]))
    models = ("--model", tiny["dishnet"], tiny["dinov2"], "--boxes", tmp_path / "oracle.json")
    status, printed, _ = cli("eval", *models, "--data", coco, coco, "--json", "--out", tmp_path)
    records = [json.loads(line) for line in printed.splitlines()]
    assert status == 0 and [record["photos"] for record in records] == [18, 18, 36] * 3
    assert records[-1]["localisation"]["accuracy"] == 1 and "top1" in records[3]["recognition"]
    assert "data:image/png" in (tmp_path / "report.html").read_text()


def test_an_unreadable_photo_is_counted(cli, tiny, dishes, tmp_path):
    (shutil.copytree(dishes, tmp_path / "set") / "peas/bad.jpg").touch()
    status, printed, errors = cli("eval", "--model", tiny["dinov2"], "--data", tmp_path / "set", "--darken", 0.5)
    assert status == 1 and "1 unreadable photos" in printed and "bad.jpg" in errors
