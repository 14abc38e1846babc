"""Measuring the zoo's models on the corpus, into their records: int8 ranges, the default precision, and scores."""

from pathlib import Path
from typing import Any

from foodzoo.data.dataset import shuffled
from foodzoo.data.layouts import read_dataset
from foodzoo.evaluation.outcomes import combined, run_model
from foodzoo.evaluation.scores import score
from foodzoo.inference import int8
from foodzoo.inference.predictor import Predictor, load_batch
from foodzoo.parallel import batched
from foodzoo.training.ship import set_section
from foodzoo.zoo.config import ModelConfig, load_config
from foodzoo.zoo.registry import get_model

BOX_SETS = ("uecfood100", "boxes/canteen-trays", "boxes/table-scenes")
#: What int8 may cost before it stops being the default.
ALLOWED_LOSS = {"top1": 0.5, "food_or_not": 0.5, "box_accuracy": 1.0}
HEADLINES = {
    "top1": ("recognition", "top1_per_class"),
    "top5": ("recognition", "top5_per_class"),
    "top10": ("recognition", "top10_per_class"),
    "handed_on": ("recognition", "handed_on"),
    "calibration_error": ("recognition", "calibration_error"),
    "food_or_not": ("food", "balanced"),
    "box_precision": ("localisation", "precision"),
    "box_recall": ("localisation", "recall"),
    "box_accuracy": ("localisation", "accuracy"),
    "named_accuracy": ("joint", "accuracy"),
}


def _test_sets(config: ModelConfig) -> list[str]:
    if config.architecture in ("dishnet", "googlenet_gap"):
        return ["food-101", "nonfood", *BOX_SETS]
    if config.architecture == "locrec":
        return ["food-101", BOX_SETS[0]]
    return ["indian" if config.name.endswith("indian") else "food-101"]


def calibrate(name: str, corpus: Path, photos: int = 64) -> None:
    """Find the int8 ranges on training photos. Layers that match the record's `keep_float` stay in float."""
    config, net = load_config(name), get_model(name, ctx="cpu")
    sets = _test_sets(config)[:3]
    samples = [
        s for path in sets for s in shuffled(read_dataset(corpus / path, "train").samples)[: photos // len(sets)]
    ]
    batches = [load_batch([s.path for s in part], net) for part in batched(samples, 4) if len(part) == 4]
    chosen = int8.choices(config.int8)
    set_section(config, "int8", chosen | {"ranges": int8.calibrate(net, batches, chosen.get("keep_float", []))})


def _scores(config: ModelConfig, corpus: Path, precision: str) -> dict[str, dict[str, Any]]:
    predictor = Predictor(config.name, precision=precision, ctx="cpu")
    runs = {Path(path).name: run_model(predictor, read_dataset(corpus / path)) for path in _test_sets(config)}
    if "nonfood" in runs:
        runs["food against non-food"] = combined([runs["food-101"], runs["uecfood100"], runs.pop("nonfood")])
    scores = {}
    for name, outcomes in runs.items():
        record = score(outcomes)
        shares = {key: record[part][field] for key, (part, field) in HEADLINES.items() if field in record.get(part, {})}
        shares = {"food_or_not": shares["food_or_not"]} if "food_or_not" in shares else shares
        scores[name] = {"photos": record["photos"]} | {key: round(100 * share, 2) for key, share in shares.items()}
        scores[name]["ran_as"] = record["ran_as"]
    return scores


def measure(name: str, corpus: Path) -> None:
    """Score the test splits. A model with ranges runs in both precisions, and the comparison sets its default."""
    config = load_config(name)
    if not config.int8.get("ranges"):
        set_section(config, "scores", _scores(config, corpus, "auto"))
        return
    exact, rounded = (_scores(config, corpus, precision) for precision in ("float32", "int8"))
    pairs = {
        (data, key): [exact[data][key], rounded[data][key]]
        for data in exact
        for key in ALLOWED_LOSS
        if key in exact[data]
    }
    default = all(before - after <= ALLOWED_LOSS[key] for (_, key), (before, after) in pairs.items())
    compared = {f"{key} on {data}": pair for (data, key), pair in pairs.items()}
    set_section(config, "int8", config.int8 | {"default": default, "float32_and_int8": compared})
    set_section(config, "scores", rounded if default else exact)
