"""Scores for people: a table for the terminal, and a page with the papers' figures."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from foodzoo.data.photos import load_photo
from foodzoo.evaluation.outcomes import Outcomes
from foodzoo.report.drawing import data_url, draw

Record = dict[str, Any]
RATES = ("precision", "recall", "accuracy")


def _shares(section: Record, *names: str, suffix: str = "") -> str:
    return ", ".join(
        f"{name.replace('_', '-')} {100 * section[name + suffix]:.1f}" for name in names if name + suffix in section
    )


def _interval(section: Record, of: str) -> str:
    return (
        f" ({of} 95%: {100 * section['interval'][0]:.1f} to {100 * section['interval'][1]:.1f})"
        if "interval" in section
        else ""
    )


def summary(record: Record) -> Iterator[tuple[str, str]]:
    """The record's headline figures, in percent, as (what, figures)."""
    rate = f", {record['photos_per_second']:.1f} a second, {record['ran_as']}" if record["photos_per_second"] else ""
    yield "photos", f"{record['photos']}{rate}"
    names, joint = record.get("recognition", {}), record.get("joint", {})
    lacking = {key.replace("_", " "): n for key, n in (names | joint).items() if key.endswith("lacks")}
    yield (
        "left out",
        ", ".join(f"{n} {why}" for why, n in (record["left_out"] | lacking).items() if n and "boxes of" not in why)
        or "none",
    )
    if "top1" in names:
        yield "mean per class", _shares(names, "top1", "top5", "top10", suffix="_per_class") + _interval(names, "top1")
        yield f"over {names['photos']} photos", _shares(names, "top1", "top5", "top10", "handed_on")
        yield "calibration error", f"{names['calibration_error']:.3f}"
    if food := record.get("food"):
        yield "food or not", _shares(food, "food", "non_food", "balanced") + _interval(food, "balanced")
    if boxes := record.get("localisation"):
        yield f"{boxes['boxes']} boxes, IoU 0.5", _shares(boxes, *RATES) + _interval(boxes, "accuracy")
    if joint:
        yield "box and name", _shares(joint, *RATES, "voc_map") + _interval(joint, "accuracy")
        yield "  mean per class", _shares(joint, *RATES, suffix="_per_class")
        yield "  names it lacks", f"{joint['boxes_of_classes_that_the_model_lacks']} boxes, counted as missed"
    if grid := record.get("grid"):
        yield (
            "best t, s, e",
            "{threshold}, {min_size}, {expansion}: ".format(**grid[0]) + _shares(grid[0], "accuracy", "mean_accuracy"),
        )


def _curves(records: Sequence[Record]) -> Iterator[str]:
    from foodzoo.report.plots import as_data_url, panels

    if ranks := {r["model"]: r["recognition"]["by_rank"] for r in records if "by_rank" in r.get("recognition", {})}:
        lines = {model: (range(1, len(shares) + 1), shares) for model, shares in ranks.items()}
        yield as_data_url(panels({"Accuracy by rank": lines}, "rank", "mean per class, %"))
    if curves := {r["model"]: r["localisation"]["by_iou"] for r in records if "localisation" in r}:
        plots = {
            rate.title(): {model: ([*map(float, by)], [at[rate] for at in by.values()]) for model, by in curves.items()}
            for rate in RATES
        }
        yield as_data_url(panels(plots, "IoU", "%"))


def _thumbnail(path: str) -> str:
    image = load_photo(path, 110).image
    image.thumbnail((110, 110))
    return data_url(image)


def _examples(outcomes: Outcomes) -> list[str]:
    pairs = outcomes.pairs[:: len(outcomes.pairs) // 8 + 1] if outcomes.has_boxes and outcomes.classes else []
    return [data_url(draw(sample.path, result, 400, sample.boxes)) for sample, result in pairs]


def write_report(path: Path, scored: Sequence[tuple[Outcomes, Record]]) -> None:
    from foodzoo.report.pages import write_page

    sets: dict[str, list[Record]] = {}
    for outcomes, record in scored:
        sets.setdefault(record["data"], []).append(
            record | {"summary": list(summary(record)), "examples": _examples(outcomes)}
        )
    curves = {name: list(_curves(records)) for name, records in sets.items()}
    write_page("evaluation.html", path, sets=sets, curves=curves, thumbnail=_thumbnail)
